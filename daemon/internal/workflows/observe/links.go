package observe

import (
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

func (w *draft) mayBeWritingLink(i int) bool {
	d, press := w.deeds[i], w.pressOf(i)
	if !w.deeds[press].isPress() || len(d.posts) > 0 || d.left == "" {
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

// linkMessage is the line by which the site told how such a link went, or "". One that names its record counts most.
func (w *draft) linkMessage(i int) (message string, namesRecord bool) {
	if !w.mayBeWritingLink(i) {
		return "", false
	}
	d, views := w.deeds[i], w.viewsAt(i)
	isLast, earlier := i+1 == len(w.deeds), slices.Concat(append(views, w.linesBefore(i))...)
	news := w.dataAt(i).WithoutRestated(workflow.Without(d.added, slices.Concat(d.listed, d.hovered, w.readBefore(i))), earlier)
	// The little that is new to a page needs no mark.
	if len(views) == 0 || len(news) > shortNews {
		news = workflow.Among(news, d.noticed)
	}
	record := match.RecordOf(sightOf(w.deeds[w.pressOf(i)]))
	for _, line := range news {
		if slices.ContainsFunc(record, func(cell string) bool { return isTelling(cell) && strings.Contains(line, cell) }) {
			return line, true
		}
	}
	// A link that is not led on may only have unfolded its record, for the next step.
	if d.redirectedFrom == "" && !isLast {
		news = workflow.Among(news, d.noticed)
	}
	// A list that was not seen before may have marked its count.
	news = slices.DeleteFunc(news, func(line string) bool {
		return workflow.IsPassing(line) || len(numberPattern.FindAllString(line, 2)) > 1
	})
	// A page that is only on the way, and was not seen before, may have such a line at any time.
	if len(news) == 0 || !isLast && len(views) == 0 {
		return "", false
	}
	// A message's title and its buttons say less than its text.
	return slices.MaxFunc(news, func(a, b string) int { return len(a) - len(b) }), false
}

// linkOutcomes are those of a plain link that has written, as its row or its message shows. The message is one of its checks.
func (w *draft) linkOutcomes(i int, states []string) []workflow.Outcome {
	d := w.deeds[i]
	if len(d.posts) > 0 || d.left == "" || !workflow.IsSamePage(d.URL, d.arrived) {
		states = nil
	}
	if message, _ := w.linkMessage(i); message == "" && len(states) == 0 {
		return nil
	}
	return []workflow.Outcome{{Writes: []workflow.Write{}, Row: states, Walled: d.walled}}
}
