package observe

import (
	"cmp"
	"fmt"
	"os"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/internal/home"
)

// longestKnownNotice is the most lines of an old trace that a run must see again. It does not say which were a list's rows.
const longestKnownNotice = 3

// Upgrade gives the workflows that were taught before steps had outcomes those of their demonstrations. It does so once in a home.
func (o *Observer) Upgrade() {
	mark := o.Home.Path("traces", ".outcomes")
	if _, err := os.Stat(mark); err == nil {
		return
	}
	for _, name := range o.Library.Names() {
		if err := o.upgrade(name); err != nil {
			o.Log.Warn("a workflow goes on with the checks that it had", "workflow", name, "error", err)
		}
	}
	if os.MkdirAll(o.Home.Path("traces"), 0o700) == nil {
		_ = home.WriteFile(mark, nil) // Doing it again changes nothing.
	}
}

func (o *Observer) upgrade(name string) error {
	folders := runFolders(o.Home, name)
	if len(folders) == 0 {
		return nil
	}
	w, err := o.Library.Load(name)
	if err != nil {
		return err
	}
	shown, err := readTrace(folders[len(folders)-1])
	if err != nil || !adoptOutcomes(w, shown) {
		return err
	}
	return o.Library.Save(w, "Learned from its demonstration how its steps end well")
}

// adoptOutcomes changes no step's values or element, so the person's edits stay. A step whose checks they have dropped gets none.
func adoptOutcomes(w *workflow.Workflow, shown *trace) (changed bool) {
	pairs, constant := align(elementsOf(w.Steps), elementsOf(draftOf(shown, nil).Steps)), map[int]bool{}
	for ours, theirs := range pairs {
		constant[theirs] = len(w.Steps[ours].Placeholders()) == 0 && !cmp.Or(w.Steps[ours].Target, &match.Target{}).Varies()
	}
	again := draftOf(shown, constant).Steps
	for ours, theirs := range pairs {
		step, outcomes := &w.Steps[ours], again[theirs].Outcomes
		if again[theirs].LeadsOn && !step.LeadsOn {
			step.LeadsOn, changed = true, true
		}
		if t, shown := step.Target, again[theirs].Target; t != nil && shown != nil && t.Fit != "" && t.Besides != shown.Besides {
			t.Besides, changed = shown.Besides, true
		}
		if len(step.Outcomes) > 0 || len(outcomes) == 0 || !step.AwaitsWrite() {
			continue
		}
		if shown := &outcomes[0]; len(shown.Says) > longestKnownNotice {
			shown.Says, shown.Allows = nil, append(shown.Allows, shown.Says...)
		}
		step.Outcomes, changed = outcomes, true
	}
	return changed
}

// elementsOf names each step by what no edit of its values changes.
func elementsOf(steps []workflow.Step) (names []string) {
	for _, step := range steps {
		name := fmt.Sprint(step.Action, step.Params["key"])
		if step.Target != nil {
			name += fmt.Sprint(step.Target.Looks.Path, step.Target.Looks.At)
		}
		names = append(names, name)
	}
	return names
}
