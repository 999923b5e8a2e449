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
	reloadsList := workflow.IsSamePage(d.URL, d.arrived) && target != nil && target.PicksRow()
	return d.isPress() && len(d.posts) == 0 && d.left != "" && (d.redirected || reloadsList)
}

// linkMessage is the marked line that such a link has brought up, or "". One that names its record counts most.
func (w *draft) linkMessage(i int) (message string) {
	if !w.mayBeWritingLink(i) {
		return ""
	}
	// A page that is only on the way, and was not seen before, may have such a line at any time.
	d, isNews := w.deeds[i], i+1 == len(w.deeds) || len(w.viewsAt(i)) > 0
	for _, line := range workflow.Without(d.noticed, slices.Concat(d.removed, d.listed, w.readBefore(i))) {
		if slices.ContainsFunc(match.RecordOf(sightOf(d)), func(cell string) bool { return isTelling(cell) && strings.Contains(line, cell) }) {
			return line
		}
		if isNews && message == "" && !workflow.IsPassing(line) {
			message = line
		}
	}
	return message
}
