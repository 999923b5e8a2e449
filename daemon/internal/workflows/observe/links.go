package observe

import (
	"net/url"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// Some sites write with a plain link. It then leads on to another address, or loads the list of its row again.

// pressOf is the deed that set off another: the press before the answer to its question, or else itself.
func (w *draft) pressOf(i int) int {
	if d := w.deeds[i]; d.Type == "dialog" && d.Checked {
		return i - 1
	}
	return i
}

// startsSearch reports whether a press is on the button of a search that was just typed. A site may tidy the address of one, but
// keeps its query. After a write it leads on so as to be rid of that.
func (w *draft) startsSearch(i int) bool {
	typed, button, target := w.deeds[i-1], sightOf(w.deeds[i]), w.Steps[i].Target
	isOfForm := button.Role == "button" && button.Looks.Follows && target != nil && !target.PicksRow()
	arrived, err := url.Parse(w.deeds[i].arrived)
	field := sightOf(typed).Looks.Field
	isKept := err == nil && arrived.Query().Has(field) && slices.Equal(arrived.Query()[field], typed.Values)
	return isOfForm && typed.isUnsentFill() && (isKept || sightOf(typed).Role == "searchbox")
}

func (w *draft) mayBeWritingLink(i int) bool {
	d, press := w.deeds[i], w.pressOf(i)
	if !w.deeds[press].isPress() || len(d.posts) > 0 || d.left == "" || w.startsSearch(press) {
		return false
	}
	// A site may only complete an address, with a slash or a name.
	if arrived := strings.SplitN(d.arrived, "?", 2)[0]; d.redirectedFrom != "" {
		return arrived == d.redirectedFrom || !strings.HasPrefix(arrived, d.redirectedFrom)
	}
	target := w.Steps[press].Target
	if target == nil || !target.PicksRow() {
		return false
	}
	isCommand := target.Name != "" && !workflow.HasPlaceholder(target.Name) && target.Name != target.Row[0]
	return isCommand && workflow.IsSamePage(d.URL, d.arrived) &&
		slices.ContainsFunc(w.linesBefore(i+1), func(line string) bool { return strings.Contains(line, target.Name) })
}

// linkMessage is the lines by which the site told how such a link went.
func (w *draft) linkMessage(i int) (lines []string, namesRecord bool) {
	if !w.mayBeWritingLink(i) {
		return nil, false
	}
	d, views := w.deeds[i], w.viewsAt(i)
	isLast, earlier := i+1 == len(w.deeds), slices.Concat(append(views, w.linesBefore(i))...)
	news := w.dataAt(i).WithoutRestated(workflow.Without(d.added, slices.Concat(d.listed, d.hovered, w.readBefore(i))), earlier)
	// The little that is new to a page needs no mark, unless the link has only unfolded it for the next step.
	marked, unfolds := workflow.Among(news, d.noticed), d.redirectedFrom == "" && !isLast && w.deeds[i+1].uses(news)
	if len(marked) > 0 || len(views) == 0 || len(news) > shortNews || unfolds {
		news = marked
	}
	record := match.RecordOf(sightOf(w.deeds[w.pressOf(i)]))
	for _, line := range news {
		hasRecord := slices.ContainsFunc(record, func(cell string) bool { return workflow.IsTelling(cell) && strings.Contains(line, cell) })
		// A list that was not seen before may have marked its count.
		isCount := len(views) == 0 && len(workflow.NumbersIn(line)) > 1
		if hasRecord || !workflow.IsPassing(line) && !isCount {
			lines, namesRecord = append(lines, line), namesRecord || hasRecord
		}
	}
	// A page that is only on the way, and was not seen before, may have such a line at any time.
	if !namesRecord && !isLast && len(views) == 0 {
		return nil, false
	}
	return lines, namesRecord
}

// uses reports whether a deed's element shows in any of some lines.
func (d *deed) uses(lines []string) bool {
	name := sightOf(d).Name
	return name != "" && slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, name) })
}

// linkChecks need all of that message, since a refusal has the same title and buttons, and leads to the same address.
func (w *draft) linkChecks(i int) (checks []workflow.Check, namesRecord bool) {
	lines, namesRecord := w.linkMessage(i)
	for _, wording := range w.dataAt(i).Wordings(lines) {
		checks = append(checks, workflow.Check{Kind: "page_says", Value: wording})
	}
	return checks, namesRecord && len(checks) > 0
}

// linkOutcomes are those of a plain link that has written, as its row or its message shows. The message is among its checks.
func (w *draft) linkOutcomes(i int, states []string) []workflow.Outcome {
	d := w.deeds[i]
	if len(d.posts) > 0 || d.left == "" || !workflow.IsSamePage(d.URL, d.arrived) {
		states = nil
	}
	if told, _ := w.linkChecks(i); len(told) == 0 && len(states) == 0 {
		return nil
	}
	return []workflow.Outcome{{Writes: []workflow.Write{}, Row: states, Walled: d.walled}}
}
