package workflow

import (
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
)

// A step may run another workflow.

// Callee is the name of the workflow that a step runs.
func (s Step) Callee() string {
	name, _ := s.Params["name"].(string)
	return name
}

// Arguments are the variables that a step gives the workflow which it runs.
func (s Step) Arguments() map[string]any {
	vars, _ := s.Params["vars"].(map[string]any)
	return vars
}

// Callees are all the workflows that one runs, by the names that its steps and theirs give them.
func (l *Library) Callees(w *Workflow) (map[string]*Workflow, error) {
	all := map[string]*Workflow{}
	return all, l.addCallees(all, w, []string{w.Name})
}

func (l *Library) addCallees(all map[string]*Workflow, w *Workflow, callers []string) error {
	for i, step := range w.Steps {
		if !step.Calls() {
			continue
		}
		refusal := func(cause, hint string) error {
			return action.Errorf(action.BadRequest, "Step %d of %s %s. Nothing was run or saved.", i+1, w.Name, cause).WithHint("%s", hint)
		}
		name, chain := step.Callee(), append(slices.Clone(callers), step.Callee())
		if slices.ContainsFunc(callers, func(caller string) bool { return strings.EqualFold(caller, name) }) || len(callers) > deepest {
			return refusal(fmt.Sprintf("goes round in a circle, or more than %d deep: %s", deepest, strings.Join(chain, " → ")), "Take it out.")
		}
		callee, isKnown := all[name]
		if !isKnown {
			var err error
			if callee, err = l.Load(name); err != nil {
				return refusal("runs another workflow. "+strings.TrimSuffix(action.AsError(err).Message, "."), action.AsError(err).Hint)
			}
			if err := l.addCallees(all, callee, chain); err != nil {
				return err
			}
		}
		if cause := w.misfit(step, callee); cause != "" {
			return refusal(cause, callee.usage())
		}
		all[name] = callee
	}
	return nil
}

// misfit says what is wrong with the values that a step gives a workflow, or gives "".
func (w *Workflow) misfit(step Step, callee *Workflow) string {
	for key := range step.Params {
		if key != "name" && key != "vars" {
			return fmt.Sprintf("gives run_workflow %.40q, and a step may give it only name and vars", key)
		}
	}
	if _, err := callee.Resolve(step.Arguments(), func(name string) string { return name }); err != nil {
		return "does not fit: " + strings.TrimSuffix(action.AsError(err).Message, ". Nothing was run.")
	}
	for name, value := range step.Arguments() {
		for _, used := range placeholdersIn(fmt.Sprint(value)) {
			if own := w.Variable(used); IsStoredSecret(used) || own != nil && own.Secret && !callee.Variable(name).Secret {
				return fmt.Sprintf("gives the secret {{%s}} to a variable that would not keep it", used)
			}
		}
	}
	return ""
}
