package replay

import (
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

// A page whose request was held may wait for its answer for ever. After a yes, the way to the step is then gone again.

// isUntouched reports whether the tab is still on the page of the step in hand, and has sent nothing since that began.
func (p *Player) isUntouched() bool {
	tab := p.engines[p.tabID(p.current().Tab)]
	if tab == nil || p.Sent || !tab.Remembers(p.before.requests) || tab.Info().URL != p.before.URL {
		return false
	}
	return !slices.ContainsFunc(requestsAfter(tab, p.before.requests), isPosted)
}

// wasNotOffered reports whether a step failed for want of an element that it could use.
func (p *Player) wasNotOffered(err error) bool {
	if err == nil || p.Sent || p.watch.hasHeld() {
		return false
	}
	return slices.Contains([]action.Code{action.RunHalted, action.NotInteractable}, action.AsError(err).Code)
}

// harmlessWayTo is the index of the step that opens the way to another, if all on that way can be done again, or -1.
func (p *Player) harmlessWayTo(index int) int {
	from := p.approachOf(index)
	isAside := func(step workflow.Step) bool { return step.Depth+step.Tab > 0 }
	if from < 0 || p.Firm > from || slices.ContainsFunc(p.Flow.Steps[from:index+1], isAside) {
		return -1
	}
	// The person may have done a step that the run then skipped.
	if slices.ContainsFunc(p.Flow.Steps[from:index], func(step workflow.Step) bool { return mayWrite(step) && !isHarmless(step) }) {
		return -1
	}
	return from
}
