package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

// evidence is what is known of a step's effect.
type evidence struct {
	before, now engine.Survey
	report      engine.Report
	// writes are the requests since the step that change something on its site.
	writes []engine.Request
	// counts are how many elements each selector of the checks shows.
	counts map[string]int
	// news are the lines that the step has brought up, passing ones too.
	news []string
	// values are the run's own, which are no words of the page's.
	values        []match.Value
	rowHasChanged bool
	// isReloaded says that the tab has a new page, on which no message is left from the time before.
	isReloaded bool
	// opensList says that the news are a dropdown's choices, of which one may be "Failed".
	opensList bool
	// mayBeOnAnotherPage says that the values need not show, since the site has told of the write and its list goes on.
	mayBeOnAnotherPage bool
	// alerted are the messages of the page's alerts, and notices the lines that it marks as messages.
	alerted, notices []string
	// blocked says why its form was not sent, if it was not.
	blocked string
	// troubled is what the page has said to have gone wrong, while its write was awaited.
	troubled string
	// unlike says how all this differs from the step's good outcomes, which know some lines by the run's data.
	unlike   string
	outcomes []workflow.Outcome
	data     workflow.Data
}

func count(page engine.Survey, text string) int {
	if len(workflow.Gist(text)) == 0 {
		return strings.Count(page.Text, text)
	}
	// Cutting a long page into words is slow, and most pages do not have the text at all.
	folded := match.Fold(page.Text)
	isMissing := func(word string) bool { return !strings.Contains(folded, word) }
	if !slices.ContainsFunc(workflow.Spellings(text), func(gist []string) bool { return !slices.ContainsFunc(gist, isMissing) }) {
		return 0
	}
	return max(workflow.Occurrences(match.Words(page.Text), text), workflow.Occurrences(match.Words(workflow.Unglued(page.Text)), text))
}

func (e *evidence) accepted() bool {
	return slices.ContainsFunc(e.writes, func(r engine.Request) bool { return r.Status >= 200 && r.Status < 400 })
}

func isRefused(r engine.Request) bool {
	return r.Status >= 400 || r.Status == 0 && !r.Pending() && r.Error != "" && !strings.Contains(r.Error, "ABORTED")
}

func (e *evidence) refused() *engine.Request {
	if at := slices.IndexFunc(e.writes, isRefused); at >= 0 {
		return &e.writes[at]
	}
	return nil
}

// shows reports whether a check holds on one state of the page.
func (e *evidence) shows(c workflow.Check, page engine.Survey) bool {
	switch c.Kind {
	case "url_includes":
		return strings.Contains(strings.ToLower(page.URL), strings.ToLower(c.Value))
	case "url_equals":
		return strings.TrimSuffix(page.URL, "/") == strings.TrimSuffix(c.Value, "/")
	case "title_includes":
		return strings.Contains(match.Fold(page.Title), match.Fold(c.Value))
	case "text_present":
		// "Unsaved changes" and "Not saved" are no sign of "Saved".
		if c.Sign && !c.Data {
			return workflow.Says(page.Text, c.Value)
		}
		return strings.Contains(match.Fold(page.Text), match.Fold(c.Value)) || count(page, c.Value) > 0 && len(match.Words(c.Value)) <= len(workflow.Gist(c.Value))
	case "text_absent":
		return !strings.Contains(match.Fold(page.Text), match.Fold(c.Value))
	case "text_disappears":
		return count(page, c.Value) == 0
	}
	return false
}

// isBeyondSurvey reports whether a check says that something is not there, on a page of which a part was not read.
func isBeyondSurvey(c workflow.Check, page engine.Survey) bool {
	switch c.Kind {
	case "text_absent", "text_disappears":
		return page.Unsearched || page.Cut
	case "locator_hidden":
		return page.Unsearched
	}
	return false
}

func (e *evidence) holds(c workflow.Check) bool {
	if c.Compares() {
		holds, err := c.Compare(workflow.Notations{})
		return holds && err == nil
	}
	return e.isSo(c) != c.Not
}

// isOfNewRow reports whether a check is that a value comes to show, after a write whose outcome is judged too.
func (e *evidence) isOfNewRow(c workflow.Check) bool {
	return c.Data && !c.Not && len(e.outcomes) > 0 && (c.Kind == "text_present" || c.Kind == "text_appears")
}

func (e *evidence) isSo(c workflow.Check) bool {
	var was, is int
	if strings.HasPrefix(c.Kind, "text_") {
		was, is = count(e.before, c.Value), count(e.now, c.Value)
	}
	// A new row may have only the start of a value.
	if e.isOfNewRow(c) && workflow.CutShort(e.now.Text, c.Value) > workflow.CutShort(e.before.Text, c.Value) {
		return true
	}
	if isBeyondSurvey(c, e.now) {
		return false
	}
	switch c.Kind {
	case "text_present":
		return e.shows(c, e.now) || is > 0 && c.Data || slices.ContainsFunc(e.news, func(line string) bool { return c.Sign && match.Fold(line) == match.Fold(c.Value) })
	case "text_appears":
		return is-was >= max(c.By, 1) || c.Value == "" || c.By == 0 && is > 0 && (e.accepted() || e.before.URL != e.now.URL)
	case "text_disappears":
		is -= e.cameWithin(c.Value)
		return is == 0 || was-is >= max(c.By, 1)
	case "locator_visible":
		return e.counts[c.Value] > 0
	case "locator_hidden":
		return e.counts[c.Value] == 0
	case "interactive_count_at_least":
		least, _ := strconv.Atoi(c.Value)
		return e.counts[controls] >= least
	case "confirmation":
		// A message that is still up from the step before cannot come up again.
		return slices.ContainsFunc(e.news, e.confirms) || e.accepted() && len(e.news) == 0 && slices.ContainsFunc(e.now.Alerts, e.confirms)
	case "page_says":
		return e.says(c.Value)
	case "page_reacts":
		return !e.report.Unchanged || e.before.Text != e.now.Text
	case "row_changes":
		return e.rowHasChanged
	case "request_succeeds":
		return e.accepted()
	case "no_request_fails":
		return e.refused() == nil && !slices.ContainsFunc(e.writes, func(r engine.Request) bool { return r.Pending() })
	}
	return e.shows(c, e.now)
}

// cameWithin is how often a text has come as a part of one of the run's values, as an old name does in a new one.
func (e *evidence) cameWithin(text string) (times int) {
	for _, v := range e.values {
		if len(v.Text) > len(text) && count(engine.Survey{Text: v.Text}, text) > 0 {
			times = max(times, count(e.now, v.Text)-count(e.before, v.Text))
		}
	}
	return times
}

// says reports whether a step has brought up a wording. The time before may have left the same one.
func (e *evidence) says(wording string) bool {
	isAmong := func(lines ...string) bool { return e.data.IsWorded(strings.Join(lines, "\n"), wording) }
	return isAmong(e.news...) || e.accepted() && isAmong(e.now.Text) || e.isReloaded && isAmong(slices.Concat(e.notices, e.now.Alerts)...)
}

// own is a line without the run's values, which may be any words.
func (e *evidence) own(line string) string { return match.Generalise(line, e.values) }

func (e *evidence) confirms(line string) bool { return workflow.IsConfirmation(e.own(line)) }

// trouble is what the page says has gone wrong, unless the demonstration showed the same.
func (e *evidence) trouble(checks []workflow.Check) string {
	if e.troubled != "" {
		return e.troubled
	}
	if request := e.refused(); request != nil && slices.ContainsFunc(checks, func(c workflow.Check) bool { return strings.Contains(c.Kind, "request") }) {
		refusal := fmt.Sprintf("The site refused it (status %d).", request.Status)
		return strings.Replace(refusal, "refused it (status 0)", "did not answer", 1) + e.quote()
	}
	wasShown := func(line string) bool {
		isIts := func(c workflow.Check) bool {
			return match.Fold(c.Value) == match.Fold(line) || c.Kind == "page_says" && e.data.IsWorded(line, c.Value)
		}
		return slices.ContainsFunc(checks, isIts) ||
			slices.ContainsFunc(e.outcomes, func(good workflow.Outcome) bool { return good.Knows(line, e.data) })
	}
	// Many a site answers a refused form with status 200, and the same page again.
	for _, line := range e.now.Complaints {
		if len(e.writes) > 0 && len(e.news) <= 8 && !slices.Contains(e.before.Complaints, line) && !wasShown(line) && !e.confirms(line) {
			return fmt.Sprintf("The page says %q.", line)
		}
	}
	for _, line := range e.news {
		isNotice := slices.Contains(e.now.Alerts, line) || e.before.URL == e.now.URL && len(e.news) <= 4 && !e.opensList
		if isNotice && workflow.IsTrouble(e.own(line)) && !wasShown(line) {
			return fmt.Sprintf("The page says %q.", line)
		}
	}
	return ""
}

// quote is the page's own word on a step, after a space, or "".
// It is a marked message, or else a sentence about a value, or the longest of a few lines.
func (e *evidence) quote() string {
	const few = 3
	news := slices.DeleteFunc(slices.Clone(e.news), func(line string) bool {
		return e.data.Wording(line) == "" || slices.ContainsFunc(e.outcomes, func(good workflow.Outcome) bool { return good.Knows(line, e.data) })
	})
	aboutValue := slices.DeleteFunc(slices.Clone(news), func(line string) bool {
		return e.own(line) == line || len(strings.Fields(line)) <= few
	})
	said := slices.Concat(workflow.Among(news, slices.Concat(e.now.Complaints, e.now.Alerts, e.notices)), aboutValue)
	if len(news) <= few {
		slices.SortStableFunc(news, func(a, b string) int { return len(b) - len(a) })
		said = append(said, news...)
	}
	if len(said) == 0 {
		return ""
	}
	return fmt.Sprintf(" The page says %.200q.", said[0])
}

// stillSays reports whether a step's message is up from the time before, where its values or its row show that it has worked again.
func (e *evidence) stillSays(c workflow.Check, checks []workflow.Check) bool {
	isProof := func(c workflow.Check) bool {
		return c.Data && !c.Sign && c.Kind != "text_present" || c.Kind == "row_changes"
	}
	hasProof := slices.ContainsFunc(checks, isProof) || len(e.outcomes) > 0 && len(e.outcomes[0].Row) > 0
	return c.Kind == "page_says" && hasProof && len(workflow.Among(e.news, e.now.Alerts)) == 0 && e.data.IsWorded(e.now.Text, c.Value)
}

// unmet is the first thing that does not hold, in words, or "".
func (e *evidence) unmet(checks []workflow.Check) string {
	var signs []string
	signed, vacuous := false, false
	for _, c := range checks {
		switch {
		case e.mayBeOnAnotherPage && e.isOfNewRow(c):
		case !c.Sign && !e.holds(c) && (c.Not || !e.stillSays(c, checks)):
			return c.Sentence()
		case !c.Sign:
		// A sign that held before the step is no sign of it.
		case !c.Data && e.shows(c, e.before):
			vacuous = vacuous || c.Kind != "text_absent" && c.Kind != "text_disappears" || len(signs) == 0
		default:
			signs, signed = append(signs, c.Sentence()), signed || e.holds(c) || e.stillSays(c, checks)
		}
	}
	if vacuous && (len(signs) == 0 || e.accepted()) && e.holds(workflow.Check{Kind: "page_reacts"}) || signed || len(signs) == 0 && !vacuous {
		return ""
	}
	return cmp.Or(strings.Join(signs, ", or "), "the page reacts")
}

// readReport notes what the step showed only in passing, and says why its form was not sent, if it was not.
func (e *evidence) readReport() (blocked string) {
	for _, caused := range e.report.Consequences {
		isBrief := caused.Type == outline.Appeared && !caused.Earlier && strings.HasSuffix(caused.Text, "(briefly)")
		switch {
		case caused.Type == outline.Validation && !caused.Earlier:
			blocked = "The form was not sent: " + caused.Text
		case isBrief:
			e.news = append(e.news, caused.Name)
		case caused.Type == outline.DialogShown && caused.Role == "alert":
			e.news, e.alerted = append(e.news, workflow.Lines(caused.Name)...), append(e.alerted, workflow.Lines(caused.Name)...)
		}
	}
	return blocked
}

func (e *evidence) countVisible(ctx context.Context, page *engine.Page, checks []workflow.Check) (err error) {
	for _, c := range checks {
		if c.Kind == "interactive_count_at_least" {
			c.Value = controls
		} else if !strings.HasPrefix(c.Kind, "locator_") {
			continue
		}
		if e.counts[c.Value], err = page.CountVisible(ctx, c.Value); err != nil {
			return err
		}
		e.now.Unsearched = e.now.Unsearched || page.LeftFramesOut()
	}
	return nil
}

func (e *evidence) noteNewText() {
	added, _ := workflow.Difference(workflow.Lines(e.before.Text), workflow.Lines(e.now.Text))
	for _, line := range added {
		if !slices.Contains(e.news, line) && !workflow.IsPassing(line) {
			e.news = append(e.news, line)
		}
	}
}
