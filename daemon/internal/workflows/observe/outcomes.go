package observe

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// passing is how long a line may show and be only a sign of work. A result that comes this long after the next deed is not waited for.
const passing = 1500 * time.Millisecond

func isAcceptedPost(request event) bool {
	isRead := slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, request.Method)
	return !isRead && request.Channel == "" && request.Status >= http.StatusOK && request.Status < http.StatusBadRequest
}

// isWrite tells a site's own server on another host from its statistics, which are only ever posted.
func isWrite(post event, page string) bool {
	return workflow.IsSameSite(post.URL, page) || len(post.Carried) > 0 || post.Method != http.MethodPost
}

// setDraftsAside takes from each entry what the page posted while it was typed, if a later press has sent the same values.
func setDraftsAside(all []*deed) {
	for i, d := range all {
		isDraft := func(post event) bool {
			// A post with no value, beside a text that is sent later, is the page's own business.
			kept := post.Carried
			if len(kept) == 0 && d.kind() == "text" {
				kept = []string{d.Node}
			}
			return post.Method == http.MethodPost && len(kept) > 0 && slices.ContainsFunc(all[i+1:], func(later *deed) bool {
				return (later.Type != "fill" || later.submit) && later.hasSent(kept)
			})
		}
		if d.isUnsentFill() && len(d.posts) > 0 && !slices.ContainsFunc(d.posts, func(post event) bool { return !isDraft(post) }) {
			d.drafts, d.posts, d.writes = d.posts, nil, 0
		}
	}
}

func (d *deed) hasSent(nodes []string) bool {
	return slices.ContainsFunc(d.posts, func(post event) bool {
		return workflow.IsSameSite(post.URL, d.URL) && len(workflow.Without(nodes, post.Carried)) == 0
	})
}

// draftsOf are the requests that a step may send and need not.
func (w *draft) draftsOf(i int) (writes []workflow.Write) {
	for _, post := range w.deeds[i].drafts {
		writes = append(writes, w.dataAt(i).WriteTo(post.Method, post.URL, w.deeds[i].URL))
	}
	return writes
}

// outcomesOf is what came of a deed, if it wrote.
func (w *draft) outcomesOf(i int) []workflow.Outcome {
	d, states := w.deeds[i], w.statesAfter(i)
	if outcomes := w.linkOutcomes(i, states); outcomes != nil {
		return outcomes
	}
	if len(d.posts) == 0 || d.Type == "navigate" || d.writes == 0 && !d.changedText() {
		return nil
	}
	data := w.dataAt(i)
	outcome := workflow.Outcome{Writes: w.writesOf(i, data), Leaves: d.moved() && !workflow.IsSamePage(d.URL, d.arrived), Walled: d.walled}
	if i+1 < len(w.deeds) && w.deeds[i+1].Encounter != nil {
		outcome.LeadsOn = w.deeds[i+1].Fresh || outcome.Leaves
	}
	said, others := w.linesAfter(i)
	if d.writes > 0 {
		outcome.Row, outcome.Proofs = states, w.proofsOf(i, outcome.LeadsOn, data.WithoutRestated(said, d.removed))
		// A state such as "Low" goes by the number that has moved.
		if outcome.MovesNumber() {
			outcome.Row = nil
		}
		// A row that is alone in its list is no message.
		cells := w.noteList(i, &outcome)
		said, others = workflow.Without(said, cells), append(others, workflow.Among(said, cells)...)
	}
	outcome.Says, outcome.Allows = data.Wordings(data.WithoutRestated(said, d.removed)), data.Wordings(others)
	outcome.Turns = data.Turns(outcome.Says, d.removed)
	outcome.Told = slices.ContainsFunc(said, func(line string) bool {
		hasValue := slices.ContainsFunc(w.values, func(v match.Value) bool { return workflow.IsTelling(v.Text) && v.IsIn(line) })
		return (hasValue || slices.Contains(d.noticed, line)) && slices.Contains(outcome.Says, data.Wording(line))
	})
	for _, post := range d.posts {
		outcome.Echoes = append(outcome.Echoes, workflow.Echoed(post.Echoes, outcome.Says)...)
	}
	// What a search finds is all data.
	if outcome.LeadsOn && (d.Type == "fill" && w.searched(i, i+1) || d.Encounter != nil && d.Wall != "") {
		outcome.Says, outcome.Turns, outcome.Proofs, outcome.Proved = nil, nil, nil, true
		outcome.Adds, outcome.Landing, outcome.NewRow = nil, nil, nil
	}
	return []workflow.Outcome{outcome}
}

// noteList keeps how a list tells of a write. It gives the cells of its row, in a list that it has led to.
func (w *draft) noteList(i int, outcome *workflow.Outcome) (cells []string) {
	var found workflow.Listing
	d := w.deeds[i]
	if outcome.Landing = w.landingOf(i); outcome.Landing == nil {
		outcome.NewRow, found = w.newRowOf(i, outcome.LeadsOn)
	}
	if outcome.NewRow != nil {
		w.answers = append(w.answers, workflow.Answer{Form: d.URL, Writes: outcome.Writes, Tally: found.Tally(d.URL)})
		if !outcome.NewRow.Doubtful {
			return workflow.Lines(found.Row(found.Own[0]))
		}
	}
	outcome.Adds = w.addedBy(i, outcome.Landing != nil)
	outcome.Lengthens = !outcome.LeadsOn && w.lengthens(i, outcome.Landing != nil, len(outcome.Adds) > 0)
	row, own := workflow.NewRowOf(w.enteredFor(i), d.stored.Lists, d.added)
	if outcome.Landing != nil && len(own.Own) == 1 && !row.Doubtful {
		return workflow.Lines(own.Row(own.Own[0]))
	}
	return nil
}

// writesOf are a deed's writes or, if it surely made none, the requests that may be some.
func (w *draft) writesOf(i int, data workflow.Data) (writes []workflow.Write) {
	d := w.deeds[i]
	sendsForm := slices.ContainsFunc(d.posts, func(post event) bool { return post.Opens })
	for _, post := range d.posts {
		// What a script posts beside a form is a draft or a count, whose inner words differ by chance.
		if sendsForm {
			post.Flags = slices.DeleteFunc(slices.Clone(post.Flags), func(flag string) bool {
				return strings.HasPrefix(flag, engine.InnerVerdict) && strings.Contains(flag, ".")
			})
		}
		write := data.Answered(data.WriteTo(post.Method, post.URL, d.URL), post.Status, post.Flags)
		write.Carries, write.Verbatim = w.variablesIn(i, post), w.verbatimIn(post)
		if write.Doubtful = !isWrite(post, d.URL); !write.Doubtful || d.writes == 0 {
			writes = append(writes, write)
		}
	}
	return writes
}

// statesAfter are the texts that a deed has put into the row which was picked last.
func (w *draft) statesAfter(i int) []string {
	d, pick := w.deeds[i], w.pickBefore(i)
	if pick == nil {
		return nil
	}
	cells, opensEditor := match.NewAt(sightOf(pick), d.picked), i+1 < len(w.deeds) && w.deeds[i+1].Fresh
	if opensEditor || len(cells) == len(d.picked) {
		return nil
	}
	added, _ := workflow.Difference(d.removed, d.added)
	return w.valuesAndDates().States(workflow.Among(cells, workflow.Without(added, d.hovered)))
}

// variablesIn leaves out a value that the step's own element shows, and so may have sent whatever the variable holds.
func (w *draft) variablesIn(i int, post event) (placeholders []string) {
	shown := cmp.Or(w.Steps[i].Target, &match.Target{})
	for _, v := range w.values {
		entry, isShown := w.deeds[w.entered[v.Name]], slices.ContainsFunc(append(shown.Texts(), shown.Name), v.IsIn)
		if len(entry.Values) > 0 && slices.Contains(post.Carried, entry.Node) && !isShown {
			placeholders = append(placeholders, "{{"+v.Name+"}}")
		}
	}
	return placeholders
}

func (w *draft) verbatimIn(post event) (fields []workflow.Field) {
	for _, v := range w.values {
		if entry := w.deeds[w.entered[v.Name]]; slices.Contains(post.Verbatim, entry.Node) && slices.Equal(entry.Values, []string{v.Text}) {
			fields = append(fields, workflow.Field{Name: cmp.Or(entry.Sight.Looks.Field, entry.Sight.Looks.ID), Held: "{{" + v.Name + "}}"})
		}
	}
	return fields
}

func (w *draft) valuesAndDates() workflow.Data {
	data := workflow.Data{}
	for _, v := range w.values {
		data.Add(v.Text)
	}
	for _, e := range w.events {
		data.Add(e.Dates...)
	}
	return data
}

// dataAt are the words that a page may have from the values, the picked rows and the day.
func (w *draft) dataAt(i int) workflow.Data {
	data := w.valuesAndDates()
	for _, d := range w.deeds[:i+1] {
		data.Add(match.RecordOf(sightOf(d))...)
	}
	return data
}

// linesAfter are the lines that a write brought up and left, without its lists' rows or what had been read before.
// others passed, came with the pointer, or came just after the next deed.
func (w *draft) linesAfter(i int) (said, others []string) {
	d, end := w.deeds[i], len(w.events)
	if i+1 < len(w.deeds) {
		end = w.deeds[i+1].position
	}
	came, listed := map[string]time.Time{}, []string{}
	for at, e := range w.events[min(d.position, end):] {
		if e.Time.Before(d.Time) {
			continue
		}
		isLate := d.position+at >= end
		if isLate && e.Time.Sub(w.deeds[i+1].Time) > passing {
			break
		}
		for _, line := range e.Removed {
			if since, isNew := came[line]; isNew && !isLate && e.Time.Sub(since) < passing {
				said, others = slices.DeleteFunc(said, func(one string) bool { return one == line }), append(others, line)
			}
		}
		listed = append(listed, e.Listed...)
		for _, line := range e.news() {
			if isLate || e.Hovered || workflow.IsPassing(line) || slices.Contains(d.hovered, line) || w.isRevealed(i+1, line) {
				others = append(others, line)
			} else {
				said, came[line] = append(said, line), e.Time
			}
		}
	}
	// What had been read is no news, but an alert among it may well come again.
	// A heading may come before the rows that repeat it.
	read := append(w.readBefore(i), workflow.Repeated(said, listed)...)
	return workflow.Without(said, read), append(others, workflow.Among(said, read)...)
}

// isRevealed reports whether a line has what the pointer brought up for the deed after a hover.
func (w *draft) isRevealed(hover int, line string) bool {
	if hover+1 >= len(w.deeds) || w.deeds[hover].Type != "hover" {
		return false
	}
	name := sightOf(w.deeds[hover+1]).Name
	return name != "" && strings.Contains(line, name)
}

// news are the lines that an event brought up outside any list.
func (e event) news() []string {
	if e.Type == "alert" {
		return workflow.Lines(e.Text)
	}
	return workflow.Without(e.Added, e.Listed)
}

// readBefore are the lines that came before a deed, and by no write.
func (w *draft) readBefore(i int) (lines []string) {
	for _, d := range w.deeds[:i] {
		if d.writes == 0 || d.Type == "navigate" {
			lines = append(lines, d.added...)
		}
	}
	return lines
}
