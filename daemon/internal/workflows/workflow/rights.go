package workflow

import (
	"slices"

	"architect-tool/action"
)

// RightsFor is the caller as whom the workflow's steps run.
func (w *Workflow) RightsFor(caller action.Caller) action.Caller {
	if w.Author == ByAgent || w.Author == Imported {
		caller.Role = action.Agent
	}
	return caller
}

// ChangesPages reports whether any step is an action that changes a page.
func (w *Workflow) ChangesPages(specs []action.Spec) bool {
	return slices.ContainsFunc(w.Steps, func(step Step) bool {
		spec, err := action.Lookup(specs, step.Action)
		return err == nil && spec.Effect == action.ChangesPage
	})
}
