package observe

import (
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// newRowOf is the row that a write put in a list which a run cannot look at beforehand, or nil.
func (w *draft) newRowOf(i int, leadsOn bool) (*workflow.NewRow, workflow.Listing) {
	d := w.deeds[i]
	row, found := workflow.NewRowOf(w.enteredFor(i), d.stored.Lists, d.added)
	isRecordsPage := w.dataAt(i).LandingAt(d.arrived, w.addressesTo(i)) == nil
	// A page that asks whether to go on names the command that was chosen, and is the same each time.
	isTyped := func(v match.Value) bool { return w.deeds[w.entered[v.Name]].kind() == "text" }
	isQuestion := w.isStage(i) && !slices.ContainsFunc(w.enteredFor(i), isTyped)
	if row == nil || found.MayBeFound(leadsOn) || isQuestion || isRecordsPage || w.hasSeenList(i, found) {
		return nil, workflow.Listing{}
	}
	return row, found
}

// hasSeenList reports whether the page to which a write led had its list before, and not just the form in its place.
func (w *draft) hasSeenList(i int, found workflow.Listing) bool {
	_, gone := workflow.Difference(w.linesBefore(i), w.linesBefore(i+1))
	form := slices.DeleteFunc(gone, func(line string) bool {
		return !slices.ContainsFunc(w.deeds[1:i+1], func(d *deed) bool { return d.uses([]string{line}) })
	})
	others := workflow.Lines(strings.Join(found.Others(), "\n"))
	return slices.ContainsFunc(w.viewsAt(i), func(view []string) bool {
		if len(others) > 0 {
			return 2*len(workflow.Among(others, view)) > len(others)
		}
		return len(form) == 0 || len(workflow.Without(form, view)) > 0 || sightOf(w.deeds[i]).Dialog
	})
}
