package task

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

const mostVars = 200

func checkName(name string) error {
	if !workflow.IsVariableName(name) {
		return action.Errorf(action.BadRequest, "%.70q cannot be the name of a variable.", name).WithHint("Use up to 64 letters, digits, _ and -.")
	}
	return nil
}

func checkVars(vars map[string]any) error {
	if len(vars) > mostVars {
		return action.Errorf(action.TooLarge, "vars has at most %d values.", mostVars).WithHint("Give only those that the steps use.")
	}
	for name, value := range vars {
		switch value.(type) {
		case nil, map[string]any, []any:
			return action.Errorf(action.BadRequest, "The variable %.64q must be text.", name).WithHint(`Give vars like {"customer":"Maple Dairy"}.`)
		}
		if err := checkName(name); err != nil {
			return err
		}
	}
	return nil
}

// set takes values for variables. They are kept in memory only.
func (w *work) set(vars map[string]any) error {
	if err := checkVars(vars); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		if w.Flow.Variable(name) == nil {
			w.Flow.Variables = append(w.Flow.Variables, workflow.Variable{Name: name})
		}
		variable, value := w.Flow.Variable(name), fmt.Sprint(vars[name])
		if old, had := w.values[variable.Name]; had && old != value && w.hasEntered(variable.Name) {
			w.Gap = cmp.Or(w.Gap, fmt.Sprintf("The variable %s had two values, and a run gives it one.", variable.Name))
		}
		if w.values[variable.Name] = value; variable.Secret {
			w.ts.Policy.Learn(value)
		}
	}
	w.stepper.Use(w.call, w.Flow.Variables, w.values)
	return nil
}

// withoutLiterals puts a variable in the place of each text that a step types outright.
func (w *work) withoutLiterals(step workflow.Step) workflow.Step {
	step = step.WithTyped(func(text string) string {
		if workflow.HasPlaceholder(text) {
			return text
		}
		name := w.Flow.NameFor("", "typed")
		w.Flow.Variables, w.Literals, w.values[name] = append(w.Flow.Variables, workflow.Variable{Name: name}), append(w.Literals, name), text
		return "{{" + name + "}}"
	})
	w.stepper.Use(w.call, w.Flow.Variables, w.values)
	return step
}

// hasValuesFor keeps a step from typing, or looking for, a variable's bare name.
func (w *work) hasValuesFor(step workflow.Step) error {
	for _, name := range (workflow.Step{Params: step.Params, Expect: step.Expect, Target: step.Target}).Uses() {
		variable := w.Flow.Variable(name)
		if variable == nil && step.Target != nil && !slices.Contains(step.Placeholders(), name) {
			continue // The page's own wording has braces.
		}
		if variable != nil {
			if _, has := w.values[variable.Name]; has || variable.Secret && w.ts.Vault.Stored(variable.Name) != "" {
				continue
			}
		}
		return action.Errorf(action.BadRequest, "The step needs a value for {{%s}}. Nothing was done.", name).
			WithHint(`Add "vars":{%q:"…"}. Values are not kept over a restart of the daemon.`, name)
	}
	return nil
}

func (w *work) hasEntered(name string) bool {
	return slices.ContainsFunc(w.Flow.Steps, func(step workflow.Step) bool {
		return slices.ContainsFunc(step.Placeholders(), func(used string) bool { return strings.EqualFold(used, name) })
	})
}
