package workflow

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
)

// A write has worked if what came of it is like what came of it in the demonstration. That needs no word of any language.

const (
	mostOutcomes = 5
	// longNotice is the most lines that tell how a write went. More are a new page.
	longNotice = 8
	// shortForm is the fewest lines of a form: a title, a label and a button.
	shortForm = 3
)

// Outcome is what came of a step that wrote, without its data.
type Outcome struct {
	Writes []Write `json:"writes"`
	// Says are the lines that it brought up, and Allows others that came and went or came late.
	Says      []string `json:"says,omitempty" doc:"The page's new lines, with … for their data."`
	Allows    []string `json:"allows,omitempty"`
	Row       []string `json:"row,omitempty" doc:"What the row that was picked came to show."`
	Leaves    bool     `json:"leaves,omitempty" doc:"It led to another address."`
	Told      bool     `json:"told,omitempty" doc:"Its lines have a message, and are more than the page that it led to."`
	Adds      []string `json:"adds,omitempty" doc:"The variables whose values a list came to show once more."`
	Lengthens bool     `json:"lengthens,omitempty" doc:"A list grew by a row."`
	Landing   *Landing `json:"landing,omitempty"`
	NewRow    *NewRow  `json:"new_row,omitempty" doc:"For a list that comes only as the answer."`
	Proofs    []Proof  `json:"proofs,omitempty" doc:"Where its values came to show."`
	// Echoes are the fields of its writes whose values those lines have.
	Echoes []Field `json:"echoes,omitempty"`
	// Turns say which of those lines came of an earlier one, and how.
	Turns map[string]Turn `json:"turns,omitempty"`
	// Walled says whether it ended on a page that asks who the person is, where that is known.
	Walled *bool `json:"walled,omitempty"`
	// LeadsOn says that it brought up what the next step uses.
	LeadsOn bool `json:"leads_on,omitempty"`
	// Proved says that this is all the proof it needs, as for a search or a sign-in, whose page is all data.
	Proved bool `json:"proved,omitempty"`
	// Checked says that its lines were not kept, and that its step's checks stand for them.
	Checked bool `json:"checked,omitempty"`
}

// Write is a request that changes something, with how it was answered.
type Write struct {
	Method    string   `json:"method"`
	Path      string   `json:"path" doc:"With * for its data."`
	Elsewhere bool     `json:"elsewhere,omitempty" doc:"It goes to another site."`
	Doubtful  bool     `json:"doubtful,omitempty" doc:"It may be only the site's statistics, so a run need not make it."`
	Carries   []string `json:"carries,omitempty" doc:"The variables whose values it had."`
	Verbatim  []Field  `json:"verbatim,omitempty" doc:"Its fields that had a variable just as it was typed."`
	Status    int      `json:"status"`
	Flags     []string `json:"flags,omitempty" doc:"The keys of its answer, with their verdicts."`
}

// Answered is the write with its answer. A verdict that is only one of the run's values is left out.
func (d Data) Answered(write Write, status int, flags []string) Write {
	write.Status = status
	for _, flag := range flags {
		if key, verdict, _ := strings.Cut(flag, "="); IsTelling(verdict) && d[match.Fold(verdict)] {
			flag = key
		}
		write.Flags = append(write.Flags, flag)
	}
	return write
}

// WriteTo is a request from a page as a write, with no answer yet.
func (d Data) WriteTo(method, address, page string) Write {
	parsed, err := url.Parse(address)
	if err != nil {
		parsed = &url.URL{}
	}
	parts := strings.Split(parsed.Path, "/")
	for i, part := range parts {
		if part != "" && d.Wording(part) != strings.Join(wordsIn(part), " ") {
			parts[i] = "*"
		}
	}
	return Write{Method: method, Path: strings.Join(parts, "/"), Elsewhere: !IsSameSite(address, page)}
}

func (w Write) isKin(other Write) bool {
	return w.Method == other.Method && w.Elsewhere == other.Elsewhere
}

// IsLike reports whether two writes ask the same of a site.
func (w Write) IsLike(other Write) bool {
	return w.isKin(other) && slices.EqualFunc(strings.Split(w.Path, "/"), strings.Split(other.Path, "/"), func(a, b string) bool {
		return a == b || a == "*" || b == "*"
	})
}

// Seen is what has come of a step in a run.
type Seen struct {
	Writes []Write
	// Sent are the fields of those.
	Sent []Field
	// Text is the page's, and News are the lines that the step has brought up, passing ones too.
	Text string
	News []string
	// Lasting are those of the news that are still there, and are not known to be data.
	Lasting []string
	Gone    []string
	Alerts  []string
	Data    Data
	Left    bool
	// IsProved says that the step's own values have come or gone as they should.
	IsProved bool
	// IsCounted says that this was seen against the page before. A value that is only there may be an older record's.
	IsCounted bool
	// Views are the texts that this page had before the step, if the run has seen it.
	Views []string
	// Unadded says why a list is not known to have gained what it should.
	Unadded string
	// IsTallied says that this list has come only as the write's answer.
	IsTallied bool
	Stored    Stored
	// Held is what the form's fields had before they were set, by placeholder. Filled is what they had as it was sent.
	Held   map[string]string
	Filled []string
	// Signs are those that the step has brought up, or nil if that is not known.
	Signs []string
	// ValuesOf gives the run's values for some placeholders, but for the empty ones.
	ValuesOf func([]string) []string
	// MayBeOnAnotherPage says that the site has given its message, and that its list goes on.
	MayBeOnAnotherPage bool
	Picked             Picked
	// RowIsDone says that a loop's row has left its list, or has come to show a value of the run's.
	RowIsDone bool
	// MayBeIdle says that the step only sets a value, which may have been so already.
	MayBeIdle bool
	// PicksRecord says that a variable chooses what the page goes on to show.
	PicksRecord bool
	// OpensForm says that the next step sets a value, and OpensTab that this one presses a tab.
	OpensForm, OpensTab bool
	IsAtRest            bool
}

// Outcome is what was seen, to be known another time.
func (s Seen) Outcome() Outcome {
	accepted := slices.DeleteFunc(slices.Clone(s.Writes), func(w Write) bool { return w.Status == 0 || w.Status >= http.StatusBadRequest })
	return Outcome{Writes: accepted, Says: s.Data.Wordings(s.Lasting), Row: s.Picked.States, Leaves: s.Left}
}

// Knows reports whether a line is one that the outcome has.
func (o Outcome) Knows(line string, data Data) bool {
	return slices.ContainsFunc(slices.Concat(o.Says, o.Allows), func(wording string) bool { return data.fits(line, wording) })
}

// Unlike says how what was seen differs from the outcome, or gives "".
func (o Outcome) Unlike(seen Seen) string {
	answer, hasWritten := o.unlikeAnswers(seen.Writes)
	if answer == "" && seen.MayBeIdle && !hasWritten {
		return ""
	} else if answer == "" && len(certain(o.Writes)) == 0 {
		return o.unlikeRow(seen)
	}
	strange := slices.DeleteFunc(slices.Clone(seen.Lasting), func(line string) bool { return o.Knows(line, seen.Data) })
	quoted := ""
	if len(strange) > 0 {
		quoted = fmt.Sprintf(" The page says %.200q.", strange[max(0, slices.IndexFunc(strange, seen.isAlert))])
	}
	switch row, against := o.unlikeRow(seen), o.against(seen); {
	case answer != "":
		if len(seen.Picked.States) == 0 {
			row = ""
		}
		return strings.TrimSpace(row + quoted + " " + answer)
	case !hasWritten && o.isOpen(seen):
		return ""
	case !hasWritten:
		return "Nothing was sent to the site, though something was when it was shown." + quoted
	case o.Leaves && !seen.Left:
		return "The page did not move on, though it did when it was shown." + quoted
	case row != "":
		return row + quoted
	case seen.Unadded != "" && o.needsNewRow(seen):
		return seen.Unadded + quoted
	case against != "":
		return against + quoted
	case o.Checked, o.Proved, seen.RowIsDone && !slices.ContainsFunc(strange, seen.isAlert), o.showsAnotherRecord(seen,
		strange), o.isWordedAlike(seen, strange):
		return ""
	case quoted == "":
		return fmt.Sprintf("The page does not say %q, as it did when it was shown.", o.absent(seen)[0])
	}
	return "It did not end as it did when it was shown." + quoted
}

// needsNewRow reports whether nothing else stands for the row that a list gained.
func (o Outcome) needsNewRow(seen Seen) bool {
	var inPicked []string
	for _, proof := range o.Proofs {
		if proof.isInPicked(seen) {
			inPicked = append(inPicked, proof.Values...)
		}
	}
	// That write has changed a row, and added none.
	if !o.Lengthens && len(inPicked) > 0 && len(Without(o.Adds, inPicked)) == 0 {
		return false
	}
	return !seen.MayBeOnAnotherPage && (o.NewRow != nil && seen.IsTallied || (len(o.Adds) > 0 || o.Lengthens) && !o.IsToldBy(seen))
}

func (o Outcome) against(seen Seen) string {
	for _, proof := range o.Proofs {
		if against := proof.Against(seen); against != "" {
			return against
		}
	}
	return ""
}

// isOpen reports whether the tab or the form that a post only fetched is there without one. A site may have kept it.
func (o Outcome) isOpen(seen Seen) bool {
	if o.HasValues() || o.Leaves || o.Told || !seen.IsAtRest {
		return false
	} else if seen.OpensTab {
		return len(o.Says) > 0 && len(o.absent(seen)) == 0
	}
	return (o.LeadsOn || seen.OpensForm) && len(o.Says) >= shortForm && len(o.unsaid(seen.News, seen.Data)) == 0
}

// showsAnotherRecord reports whether the lines that differ are a record's own, on a page that the next step goes on with.
func (o Outcome) showsAnotherRecord(seen Seen, strange []string) bool {
	if !o.LeadsOn || slices.ContainsFunc(strange, seen.isAlert) {
		return false
	}
	return seen.PicksRecord && !o.Leaves || len(o.Says) > longNotice && 3*len(o.absent(seen)) <= len(o.Says)
}

// isRemark reports whether a line is a sentence of the site's own, with nothing of a record's.
func (s Seen) isRemark(line string) bool {
	return isSentence(line) && !s.Data.isIn(line) && listing.WithoutAges(line) == line && !IsConfirmation(line)
}

func (s Seen) isAlert(line string) bool { return slices.Contains(s.Alerts, line) }

// unlikeAnswers compares the answers to the writes. A write whose address has changed is known by its method.
func (o Outcome) unlikeAnswers(now []Write) (unlike string, hasWritten bool) {
	for _, isSame := range []func(Write, Write) bool{Write.IsLike, Write.isKin} {
		for _, one := range now {
			shown := slices.DeleteFunc(slices.Clone(o.Writes), func(w Write) bool { return !isSame(w, one) || w.Elsewhere && !w.IsLike(one) })
			if len(shown) > 0 && !slices.ContainsFunc(shown, func(w Write) bool { return w.answeredOtherwise(one) == "" }) {
				return shown[0].answeredOtherwise(one), true
			}
			hasWritten = hasWritten || len(certain(shown)) > 0
		}
		if hasWritten {
			break
		}
	}
	return "", hasWritten
}

func (o Outcome) unsaid(lines []string, data Data) []string {
	return slices.DeleteFunc(slices.Clone(o.Says), func(wording string) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return data.fits(line, wording) })
	})
}

// absent are the wordings that the page has not, whether as news or from before.
func (o Outcome) absent(seen Seen) []string {
	return slices.DeleteFunc(o.unsaid(seen.News, seen.Data), func(wording string) bool { return seen.Data.IsWorded(seen.Text, wording) })
}

// isWordedAlike compares what the page says. A list that has grown brings lines of its own, and lacks those of an empty one,
// so where the run's values show what happened, it takes one line in the place of another to differ.
func (o Outcome) isWordedAlike(seen Seen, strange []string) bool {
	absent := o.absent(seen)
	isAll := func(lines []string, are func(string) bool) bool {
		return !slices.ContainsFunc(lines, func(line string) bool { return !are(line) })
	}
	switch {
	case len(strange) == 0:
		return len(absent) == 0 || seen.IsProved && !slices.ContainsFunc(absent, func(wording string) bool { return o.isUnturned(wording, seen) })
	case len(absent) > 0:
		// One plain confirmation may take the place of another. A wording has spaces even in a script that has none.
		confirms := func(wording string) bool {
			return IsConfirmation(wording) || IsConfirmation(strings.ReplaceAll(wording, " ", ""))
		}
		saysNoMore := func(line string) bool { return IsConfirmation(line) && onlyConfirms(seen.Data.Wording(line), absent) }
		return isAll(absent, confirms) && isAll(strange, saysNoMore)
	case slices.ContainsFunc(strange, seen.isAlert):
		return false
	}
	hasState := len(o.Row) > 0 && hasAll(seen.Picked.States, o.Row)
	// A record's page may have a line more than another's. A sentence is none of those.
	saysMore := len(seen.Views) == 0 && slices.ContainsFunc(strange, isSentence)
	// Values may show though they are not taken yet. A site then says so, in words of its own.
	remarks := slices.ContainsFunc(strange, seen.isRemark)
	return seen.IsProved && seen.IsCounted && !remarks || hasState || o.IsToldBy(seen) && !saysMore
}

// IsToldBy reports whether a page has brought up all the lines that were shown, and these are more than what it always has.
func (o Outcome) IsToldBy(seen Seen) bool {
	if len(o.Says) == 0 || len(o.unsaid(seen.News, seen.Data)) > 0 {
		return false
	}
	if seen.IsTallied {
		return o.Told
	}
	// Some sites post to fetch the form for the next step.
	if (o.LeadsOn || seen.OpensForm) && !o.HasValues() && len(o.Adds) == 0 {
		return true
	}
	// A page that is new to the run, and shows its values in no list, is its record's.
	if len(seen.Views) == 0 {
		return o.Told || seen.IsProved
	}
	return slices.ContainsFunc(o.Says, func(wording string) bool {
		return !slices.ContainsFunc(seen.Views, func(view string) bool { return seen.Data.IsWorded(view, wording) })
	})
}

// HasValues reports whether its writes had any of the variables.
func (o Outcome) HasValues() bool {
	return slices.ContainsFunc(o.Writes, func(w Write) bool { return len(w.Carries) > 0 })
}

// Writes reports whether a request from a page is one of the step's writes: a post to the site, or to where the demonstration's went.
func (s Step) Writes(request engine.Request, page string) bool {
	return request.IsPosted() && s.isOwn(Data{}.WriteTo(request.Method, request.URL, page))
}

func (s Step) isOwn(write Write) bool {
	return !write.Elsewhere || slices.ContainsFunc(s.Outcomes, func(good Outcome) bool {
		return slices.ContainsFunc(certain(good.Writes), write.IsLike)
	})
}

// Learn adds an outcome that is known to be good. Where three have some lines in common, the others are data.
func (s *Step) Learn(good Outcome) {
	if len(s.Outcomes) == 0 {
		return
	}
	good.Told = s.Outcomes[0].Told && len(good.Says) > 0
	good.LeadsOn, good.Writes = s.Outcomes[0].LeadsOn, slices.DeleteFunc(good.Writes, func(w Write) bool { return !s.isOwn(w) })
	shared := good.Says
	for _, earlier := range s.Outcomes {
		shared = Among(shared, earlier.Says)
	}
	if len(good.Writes) == 0 && len(certain(s.Outcomes[0].Writes)) > 0 {
		return
	}
	// An outcome of which nothing is compared would be like any refusal.
	if len(good.Row) == 0 && (len(good.Says) == 0 || len(certain(good.Writes)) == 0) {
		good.Row = s.Outcomes[0].Row
	}
	if len(s.Outcomes) > 1 && len(shared) > 0 {
		good.Says, good.Told = shared, true
	}
	s.Outcomes = slices.Insert(s.Outcomes[:min(len(s.Outcomes), mostOutcomes-1)], 1, good)
}

// IsUsable is false for an outcome that was written by hand, and has a wording with no words.
func (o Outcome) IsUsable() bool {
	return !slices.ContainsFunc(o.Says, func(wording string) bool { return strings.TrimSpace(wording) == "" })
}
