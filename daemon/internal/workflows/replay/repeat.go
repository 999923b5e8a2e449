package replay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

// What may safely be done again.

// onlySets reports whether doing a step twice is the same as doing it once.
func onlySets(step workflow.Step) bool {
	writes := step.AwaitsWrite() || step.NeedsAwaited()
	switch action.Fold(step.Action) {
	case "type", "fillform":
		return !writes && !isSet(step, "submit") && !isSet(step, "append") && !isSet(step, "prepend")
	case "select", "check", "hover", "dismiss", "setfiles", "extract", "waitfor":
		return !writes
	}
	// A choice from a list of the page's own, and the press that opens it.
	return !writes && step.Target != nil && (step.Target.Role == "option" || step.Target.Looks.Opens) && step.Action == "click"
}

// setsValue reports whether a step only gives a control a value, whatever the page then does.
func setsValue(step workflow.Step) bool {
	step.Expect, step.Awaits = nil, nil
	return onlySets(step)
}

// IsRepeatable reports whether doing a step twice is the same as doing it once.
func IsRepeatable(step workflow.Step) bool { return onlySets(step) || step.Action == "navigate" }

// Rewind goes back to where the form in hand began, since sending it half empty would be wrong.
// lost says that a step in between cannot be repeated, so that some of the form stays empty.
func Rewind(steps []workflow.Step, index int) (to int, lost bool) {
	if index >= len(steps) {
		return index, false
	}
	for index > 0 && onlySets(steps[index-1]) {
		index--
	}
	if index > 0 && steps[index-1].Action == "navigate" {
		return index - 1, false
	}
	for _, step := range slices.Backward(steps[:index]) {
		leaves := slices.ContainsFunc(step.Expect, func(c workflow.Check) bool { return c.Kind == "no_request_fails" || strings.HasPrefix(c.Kind, "url_") })
		if step.Action == "navigate" || leaves || isSet(step, "submit") {
			break
		}
		lost = lost || slices.Contains([]string{"type", "select", "check", "fillform", "setfiles"}, action.Fold(step.Action))
	}
	return index, lost
}

// isSet reads a flag of a step as the dispatcher would, however it is spelled.
func isSet(step workflow.Step, flag string) bool {
	for name, value := range step.Params {
		if set, err := strconv.ParseBool(fmt.Sprint(value)); action.Fold(name) == flag && (set || err != nil) {
			return true
		}
	}
	return false
}

// isUndone reports whether a step's refusal means that none of it was done. A script, a page's tool
// or a batch may fail half way; only input is refused before it is sent.
func (p *Player) isUndone(step workflow.Step, code action.Code) bool {
	spec, err := action.Lookup(p.Dispatcher.Specs(), step.Action)
	if err != nil || spec.Name == "batch" || spec.Forwards {
		return false
	}
	// Work in place says OUTCOME_UNKNOWN once it has sent anything.
	return spec.Group == "browse" && spec.Name != "evaluate" || spec.Steps || code == action.Forbidden || code == action.ConfirmationRequired
}

// wasRefused reports whether an action failed before it could take effect.
func wasRefused(code action.Code) bool {
	return slices.Contains([]action.Code{
		action.BadRequest, action.Forbidden, action.ConfirmationRequired, action.NotFound, action.Ambiguous, action.RefStale, action.NotInteractable, action.ValueRejected, action.NeedsHuman,
	}, code)
}
