package replay

import (
	"slices"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// pick is an element in a row of a list, with that row.
type pick struct {
	sight engine.Sight
	row   workflow.Pick
}

// notePick is told of each element that a step is about to use. target has the run's values.
func (p *Player) notePick(target match.Target, s engine.Sight) {
	if p.picked = append(p.picked, match.RecordOf(s)...); target.PicksRow() {
		p.pick = &pick{s, workflow.Pick{Name: target.Row[0], Texts: match.TextsAround(s), Page: p.before.Text}}
	}
}

// pickedRow is how the row stands that the run picked last.
func (p *Player) pickedRow(page engine.Data) (row workflow.Picked) {
	if p.pick == nil {
		return row
	}
	row.Name, row.Texts, row.Rows = p.pick.row.Name, p.pick.row.Texts, p.pick.row.Among(page.Records)
	row.IsAsItWas = slices.ContainsFunc(row.Rows, func(cells []string) bool { return len(match.NewAt(p.pick.sight, cells)) == 0 })
	if len(row.Rows) > 0 {
		data := workflow.Data{}
		data.Add(page.Dates...)
		for _, value := range p.Values {
			data.Add(value)
		}
		row.States = data.States(match.NewAt(p.pick.sight, row.Rows[0]))
	}
	return row
}
