package workflow

import (
	"context"
	"fmt"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
)

// The kinds of question.
const (
	// Follows asks whether the record that a step picks goes with a variable, which had the same words.
	Follows = "follows"
	// Fixed asks whether a variable that had one value in two demonstrations always has it.
	Fixed = "fixed"
)

// Question is what a demonstration could not tell of a step.
type Question struct {
	Kind string `json:"kind" enum:"follows,fixed"`
	// About is a placeholder, so that it follows a new name.
	About string `json:"about" doc:"The variable, as {{name}}."`
}

// Asked is the variable that a step's question is about, or nil if it has none that still makes sense.
func (w *Workflow) Asked(step Step) *Variable {
	if q := step.Question; q == nil || !HasPlaceholder(q.About) || q.Kind == Follows && (step.Target == nil || step.Target.Picked() == "") {
		return nil
	}
	return w.Variable(placeholdersIn(step.Question.About)[0])
}

// Ask puts a step's question into words, or gives "".
func (w *Workflow) Ask(step Step) string {
	variable := w.Asked(step)
	switch {
	case variable == nil:
		return ""
	case step.Question.Kind == Follows:
		return fmt.Sprintf("Should it pick the row of {{%s}}, and not always that of %s?", variable.Name, quoted(step.Target.Picked()))
	}
	return fmt.Sprintf("{{%s}} was %s both times. Is it always that?", variable.Name, quoted(variable.Example))
}

// Answer settles the question of a step.
func (w *Workflow) Answer(index int, yes bool) error {
	if index < 0 || index >= len(w.Steps) || w.Asked(w.Steps[index]) == nil {
		return action.Errorf(action.BadRequest, "Step %d of %s has no open question.", index+1, w.Name).WithHint("get_workflow lists them.")
	}
	step := &w.Steps[index]
	variable, kind := w.Asked(*step), step.Question.Kind
	switch step.Question = nil; {
	case kind == Follows && yes:
		isPart := match.Fold(step.Target.Picked()) != match.Fold(variable.Example)
		if w.follow(index, variable.Name); isPart {
			step.Target.Fit = "words"
		}
	case kind == Fixed && yes:
		w.fix(*variable)
	case kind == Fixed:
		variable.Default = nil
	}
	return nil
}

// fix puts a variable's example in its place.
func (w *Workflow) fix(variable Variable) {
	for i, step := range w.Steps {
		w.Steps[i] = step.replacing(map[string]string{variable.Name: variable.Example})
	}
	w.Variables = slices.DeleteFunc(w.Variables, func(other Variable) bool { return other.Name == variable.Name })
}

type answerInput struct {
	Named
	Step int  `json:"step" doc:"From 1." is:"positional"`
	Yes  bool `json:"yes,omitempty" doc:"The answer is no without it."`
}

func (l *Library) answer(_ context.Context, call *action.Call, in answerInput) (*Shown, error) {
	call.Target = in.Name
	return l.shown(l.Answer(call.Caller, in.Name, in.Step-1, in.Yes))
}

// Answer settles a question in a workflow's file.
func (l *Library) Answer(caller action.Caller, name string, index int, yes bool) (*Workflow, error) {
	return l.Edit(name, func(w *Workflow) (string, error) {
		if err := l.MayChange(caller, w.Name); err != nil {
			return "", err
		}
		w.SignedBy(caller)
		return fmt.Sprintf("Answered the question of step %d", index+1), w.Answer(index, yes)
	})
}
