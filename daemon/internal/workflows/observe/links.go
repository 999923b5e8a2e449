package observe

import (
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// Some sites write with a plain link. It then leads on to another address, or loads the list of its row again.

func (w *draft) mayBeWritingLink(i int) bool {
	d, target := w.deeds[i], w.Steps[i].Target
	if !d.isPress() || len(d.posts) > 0 || d.left == "" {
		return false
	}
	// A site may only complete an address, with a slash or a name.
	if arrived := strings.SplitN(d.arrived, "?", 2)[0]; d.redirectedFrom != "" {
		return arrived == d.redirectedFrom || !strings.HasPrefix(arrived, d.redirectedFrom)
	}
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
	// A page that is only on the way, and was not seen before, may have such a line at any time.
	d, views := w.deeds[i], w.viewsAt(i)
	isNews, earlier := i+1 == len(w.deeds) || len(views) > 0, slices.Concat(append(views, w.linesBefore(i))...)
	news := w.dataAt(i).WithoutRestated(workflow.Without(d.added, slices.Concat(d.listed, d.hovered, w.readBefore(i))), earlier)
	// The little that is new to a page needs no mark.
	if len(views) == 0 || len(news) > shortNews {
		news = workflow.Among(news, d.noticed)
	}
	for _, line := range news {
		if slices.ContainsFunc(match.RecordOf(sightOf(d)), func(cell string) bool { return isTelling(cell) && strings.Contains(line, cell) }) {
			return line, true
		}
		// A list that was not seen before may have marked its count.
		if isNews && message == "" && !workflow.IsPassing(line) && len(numberPattern.FindAllString(line, 2)) < 2 {
			message = line
		}
	}
	return message, false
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
