package workflow

import (
	"fmt"
	"reflect"
	"slices"

	"architect-tool/action"
)

// Renamed gives the new name of each variable that an edit renamed, by its folded old one. A variable counts as
// renamed only if the steps use it exactly as before.
func Renamed(before, after *Workflow) map[string]string {
	if len(before.Variables) != len(after.Variables) || !slices.EqualFunc(before.unnamedSteps(), after.unnamedSteps(), isSameInput) {
		return nil
	}
	renamed := map[string]string{}
	for i, variable := range before.Variables {
		if after.Variable(variable.Name) == nil {
			renamed[action.Fold(variable.Name)] = after.Variables[i].Name
		}
	}
	return renamed
}

// unnamedSteps are the steps with each variable known by its place in the list.
func (w *Workflow) unnamedSteps() (steps []Step) {
	places := Values{}
	for i, variable := range w.Variables {
		places[variable.Name] = fmt.Sprintf("{{%d}}", i)
	}
	for _, step := range w.Steps {
		steps = append(steps, step.With(places))
	}
	return steps
}

func isSameInput(a, b Step) bool {
	return a.Action == b.Action && reflect.DeepEqual(a.Params, b.Params) && reflect.DeepEqual(a.Target, b.Target)
}
