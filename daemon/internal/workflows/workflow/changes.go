package workflow

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// changeFrom says in a line what an edit has changed, for the history.
func (w *Workflow) changeFrom(old *Workflow) string {
	return cmp.Or(variablesChange(old, w), stepsChange(old.Steps, w.Steps),
		map[bool]string{true: "Edited", false: "Changed its description"}[old.Description == w.Description])
}

func variablesChange(old, w *Workflow) string {
	if len(old.Steps) != len(w.Steps) {
		return ""
	}
	for from, to := range Renamed(old, w) {
		return fmt.Sprintf("Renamed %s to {{%s}}", quoted(cmp.Or(old.Variable(from).Label, old.Variable(from).Name)), to)
	}
	for _, now := range w.Variables {
		if was := old.Variable(now.Name); was == nil {
			return fmt.Sprintf("Made it ask for {{%s}}", now.Name)
		} else if !reflect.DeepEqual(*was, now) {
			return fmt.Sprintf("Changed {{%s}}", now.Name)
		}
	}
	return ""
}

func stepsChange(old, now Steps) string {
	at := 0
	for at < min(len(old), len(now)) && old[at].Sentence() == now[at].Sentence() && reflect.DeepEqual(old[at].Expect, now[at].Expect) {
		at++
	}
	isMoved := func(step Step) bool { return step.Sentence() == old[at].Sentence() }
	switch {
	case len(now) < len(old):
		return fmt.Sprintf("Removed step %d: %s", at+1, old[at].Sentence())
	case len(now) > len(old):
		return fmt.Sprintf("Added step %d: %s", at+1, now[at].Sentence())
	case at == len(now):
		return ""
	case isMoved(now[at]):
		return fmt.Sprintf("Changed the checks of step %d", at+1)
	case slices.ContainsFunc(now[at+1:], isMoved):
		return fmt.Sprintf("Moved step %d down: %s", at+1, old[at].Sentence())
	}
	return fmt.Sprintf("Changed step %d to: %s", at+1, now[at].Sentence())
}
