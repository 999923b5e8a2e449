package replay

import (
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// What is settled before a step is aimed.

// errQuestion is the pause at a step whose record may or may not go with a value that differs from the one that was shown.
func (p *Player) errQuestion(step workflow.Step) error {
	variable := p.Flow.Asked(step)
	if variable == nil || step.Question.Kind != workflow.Follows || match.Fold(p.Values[variable.Name]) == match.Fold(variable.Example) {
		return nil
	}
	return unsure("The demonstration does not tell which row is meant. %s", p.Flow.Ask(step)).
		WithHint("Ask the person, and give their answer to answer_question.")
}

// answer settles the question of the step in hand, for this run and in the workflow's file.
func (p *Player) answer(caller action.Caller, yes bool) error {
	index := p.Step - 1
	if saved, err := p.replays.Library.Load(p.Flow.Name); err == nil && index < len(saved.Steps) &&
		saved.Ask(saved.Steps[index]) == p.Flow.Ask(p.current()) {
		_, _ = p.replays.Library.Answer(caller, p.Flow.Name, index, yes) // One who may not change it still answers for their run.
	}
	return p.Flow.Answer(index, yes)
}

// errUnread is the pause at a step that needs the result of one that was passed over, or a cell that its row does not have.
func (p *Player) errUnread(step workflow.Step) error {
	names, known := step.Placeholders(), p.known()
	if step.If != nil || p.row() != nil {
		names = step.Uses()
	}
	for _, name := range names {
		if _, isKnown := known.Get(name); isKnown || p.Flow.Variable(name) != nil || workflow.IsStoredSecret(name) {
			continue
		}
		for _, frame := range p.rows() {
			if loop := p.loopOf(frame); loop.Names(name) {
				cells := loop.CellNames(frame.Headings, len(frame.Row.Cells))
				return unsure("It needs {{%s}}, and the row has only {{%s}}.", name, strings.Join(cells, "}}, {{"))
			}
		}
		if step.If != nil || slices.Contains(step.Placeholders(), name) {
			return unsure("It needs {{%s}}, which no earlier step has read.", name)
		}
	}
	return nil
}
