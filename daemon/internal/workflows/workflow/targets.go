package workflow

import (
	"cmp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
)

// Changes to the elements that steps mean.

const mostLearned = 5

func (s Step) targets() []*match.Target {
	targets := []*match.Target{s.Target, s.To}
	for i := range s.Learned {
		targets = append(targets, &s.Learned[i])
	}
	return slices.DeleteFunc(targets, func(t *match.Target) bool { return t == nil })
}

// LearnTarget gives a step another look of its element, and so every step that uses the same control.
func (w *Workflow) LearnTarget(index int, look match.Target) {
	taught := w.Steps[index].Target
	if taught == nil {
		delete(w.Steps[index].Params, "selector")
		w.Steps[index].Target = &look
		return
	}
	for i, step := range w.Steps {
		if step.Target != nil && step.Tab == w.Steps[index].Tab && step.Target.IsSameControl(*taught) {
			w.Steps[i].Learned = append([]match.Target{look}, step.Learned[:min(len(step.Learned), mostLearned-1)]...)
		}
	}
}

// NameForPick names the variable for what a step picks: after its column, or else after what is done with it.
func (w *Workflow) NameForPick(index int) string {
	t := w.Steps[index].Target
	if len(t.Row) == 0 {
		return w.NameFor(t.Within, "thing_to_click")
	}
	deed := strings.Join(Without(match.Words(t.Name), match.Words(t.Row[0])), " ")
	return w.NameFor(cmp.Or(t.Under, "row to "+cmp.Or(deed, "use")), "row")
}

// narrow is [match.Target.Narrow] for a step, and for those after it that pick the same.
func (w *Workflow) narrow(index int, part string) bool {
	picked := w.Steps[index].Target.Picked()
	for _, step := range w.Steps[index:] {
		for _, target := range step.targets() {
			if target.Picked() == picked && !target.Narrow(part) {
				return false // It would go on picking the demonstration's record.
			}
		}
		for i, check := range step.Expect {
			if check.Value == picked {
				step.Expect[i].Value = part
			}
		}
	}
	return true
}

// Vary makes a variable of the text that a step picked, there and wherever later steps use that text.
func (w *Workflow) Vary(index int, name string) {
	w.Variables = append(w.Variables, Variable{Name: name, Example: w.Steps[index].Target.Picked()})
	w.follow(index, name)
}

// follow has a step, and those after it, pick by a variable what it picked by a text.
func (w *Workflow) follow(index int, name string) {
	picked := w.Steps[index].Target.Picked()
	value := []match.Value{{Name: name, Text: picked}}
	for _, step := range w.Steps[index:] {
		for _, target := range step.targets() {
			// A later step may know the same row by another of its texts first.
			if at := slices.Index(target.Row, picked); at > 0 && !target.Varies() {
				target.Row, target.Under = target.Row[at:], target.Columns[picked]
			}
			if target.Picked() == picked {
				target.Vary(name)
			} else if target.Kind == "dialog" {
				target.Name = match.Generalise(target.Name, value)
			}
			target.Within, target.Question = match.Generalise(target.Within, value), match.Generalise(target.Question, value)
		}
		for i, check := range step.Expect {
			if strings.HasPrefix(check.Kind, "text_") && !strings.Contains(check.Value, "{{") {
				step.Expect[i].Value = match.Generalise(check.Value, value)
			}
		}
		step.unword(picked)
	}
}

// unword takes a text that has turned out to be data out of what the page said after the step.
func (s Step) unword(text string) {
	data := Data{}
	data.Add(text)
	// A digit stands in for each gap, and so becomes one again.
	without := func(wording string) string {
		return cmp.Or(data.Wording(strings.ReplaceAll(wording, gap, "1")), wording)
	}
	for n, outcome := range s.Outcomes {
		for i, wording := range outcome.Says {
			outcome.Says[i] = without(wording)
			if outcome.Says[i] != wording {
				delete(outcome.Turns, wording)
			}
		}
		s.Outcomes[n].Row = slices.DeleteFunc(outcome.Row, func(state string) bool { return hasWords(state, text) })
		s.Outcomes[n].Proofs = slices.DeleteFunc(outcome.Proofs, func(p Proof) bool { return hasWords(strings.Join(p.Texts, "\n"), text) })
	}
	for i, check := range s.Expect {
		if check.Kind == "page_says" {
			s.Expect[i].Value = without(check.Value)
		}
	}
}
