package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
	"architect-tool/schema"
)

// What was shown on one row becomes a loop over all.

// Looping says which steps become a loop, and how that goes.
type Looping struct {
	Step    int    `json:"step" doc:"The step that picked the row, from 1, or a loop that is to be changed." is:"positional"`
	Through int    `json:"through,omitempty" doc:"The last step of the loop; the workflow's last by default."`
	Next    string `json:"next,omitempty" doc:"The selector of Next or Load more, scroll, or none. It is found by itself by default."`
	Limit   int    `json:"limit,omitempty" doc:"Be done after so many rows."`
	Where   *Check `json:"where,omitempty" doc:"Only the rows of which this holds, such as {kind: equals, of: {{row.status}}, value: Unpaid}."`
	// NotNext are added to those that the loop knows.
	NotNext []string `json:"not_next,omitempty" doc:"The names of controls beside the list that do not lead to more rows."`
}

type loopInput struct {
	Named
	Looping
}

func (l *Library) loop(_ context.Context, call *action.Call, in loopInput) (*Shown, error) {
	call.Target = in.Name
	return l.shown(l.Edit(in.Name, func(w *Workflow) (string, error) {
		w.SignedBy(call.Caller)
		note, err := w.MakeLoop(in.Looping)
		return note, cmp.Or(l.MayChange(call.Caller, w.Name), err)
	}))
}

// CanLoop reports whether a step picked a row of a list that no loop around it goes through.
func (s Steps) CanLoop(index int) bool {
	return s[index].Target != nil && s[index].Target.Shown != nil
}

// MakeLoop gives a note for the history.
func (w *Workflow) MakeLoop(in Looping) (note string, err error) {
	first := in.Step - 1
	switch isStep := first >= 0 && first < len(w.Steps); {
	case isStep && w.Steps[first].ForEach != nil:
		note = fmt.Sprintf("Changed the loop of step %d", in.Step)
	case isStep && w.Steps.CanLoop(first):
		if first, err = w.wrapInLoop(first, in.Through); err != nil {
			return "", err
		}
		note = fmt.Sprintf("Added step %d, a loop over every row", first+1)
	default:
		return "", action.Errorf(action.BadRequest, "Step %d of %s was not shown on a row of a list.", in.Step, w.Name).
			WithHint("get_workflow marks the steps that were. If none is, show the task again, or write for_each by hand.")
	}
	loop := w.Steps[first].ForEach
	if loop.Next, loop.Limit = cmp.Or(in.Next, loop.Next), cmp.Or(in.Limit, loop.Limit); in.Next == "none" {
		loop.Next = ""
	}
	if loop.NotNext = append(loop.NotNext, in.NotNext...); in.Where != nil {
		w.Steps.wrap(first+1, w.Steps.End(first), Step{If: in.Where, Tab: w.Steps[first].Tab})
	}
	return note, nil
}

// wrap puts some steps into a block.
func (s *Steps) wrap(from, to int, block Step) {
	block.Depth, block.InElse = (*s)[from].Depth, (*s)[from].InElse
	for i := from; i < to; i++ {
		(*s)[i].InElse = (*s)[i].InElse && (*s)[i].Depth > block.Depth
		(*s)[i].Depth++
	}
	*s = slices.Insert(*s, from, block)
}

// wrapInLoop gives the index of the loop.
func (w *Workflow) wrapInLoop(picked, through int) (int, error) {
	step := w.Steps[picked]
	shown, first, end := *step.Target.Shown, picked, picked
	for end < len(w.Steps) && w.Steps[end].Depth == step.Depth && w.Steps[end].InElse == step.InElse && (through == 0 || end < through) {
		end = w.Steps.End(end)
	}
	if end == picked || through > 0 && end != through {
		return 0, action.Errorf(action.BadRequest, "A loop that begins at step %d cannot end at step %d.", picked+1, through).
			WithHint("Give a later step at the same level as through, or leave that out.")
	}
	// Pointing at the row may be what brought up its commands.
	for first > 0 && w.Steps[first-1].Action == "hover" && w.Steps[first-1].Depth == step.Depth && isInRow(w.Steps[first-1].Target, shown) {
		first--
	}
	// The loop finds its own way back to the list.
	if last := w.Steps[end-1]; end-1 > picked && last.Action == "navigate" && last.Depth == step.Depth {
		w.Steps, end = slices.Delete(w.Steps, end-1, end), end-1
	}
	loop := Loop{Rows: schema.Encode(shown.List), Next: listing.Auto, NotNext: shown.NotNext}
	for n := 2; w.Steps.isOfRow(loop.Name(), picked) || w.hasLoopNamed(loop.Name(), first, end) || w.Variable(loop.Name()) != nil; n++ {
		loop.As = fmt.Sprint("row", n)
	}
	loop.Columns = loop.CellNames(shown.Headings, len(shown.Cells))
	if slices.ContainsFunc(w.Steps[first:end], Step.WasSeenToWrite) {
		loop.Shown = &listing.RecordsOf(engine.List{Rows: []engine.Row{{Cells: shown.Cells, IDs: shown.IDs}}})[0].Print
	}
	g := generaliser{loop, shown, cellValues(loop, shown)}
	w.takeFromCells(g.cells, first, end)
	for i := first; i < end; i++ {
		if err := g.generalise(&w.Steps[i]); err != nil {
			return 0, action.Errorf(action.BadRequest, "Step %d %v, so it cannot be done for other rows.", i+1, err).
				WithHint("Show the task again with a link or a button that each row has.")
		}
	}
	w.Steps.wrap(first, end, Step{ForEach: &loop, Tab: step.Tab})
	return first, nil
}

func (w *Workflow) hasLoopNamed(name string, from, to int) bool {
	return slices.ContainsFunc(w.Steps[from:to], func(step Step) bool { return step.ForEach != nil && step.ForEach.Names(name) })
}

// cellValues are the texts of the row that was shown, under their names as variables. Of two that are the same, the first wins.
func cellValues(loop Loop, shown engine.ShownRow) (values []match.Value) {
	for column, cell := range shown.Cells {
		values = append(values, match.Value{Name: loop.Columns[column], Text: cell.Text})
		if cell.Label != "" && cell.Label != cell.Text {
			values = append(values, match.Value{Name: loop.Columns[column] + ".label", Text: cell.Label})
		}
	}
	slices.Reverse(values)
	return values
}

// takeFromCells has a value that was typed from the row come from each row's own cell.
func (w *Workflow) takeFromCells(cells []match.Value, from, to int) {
	const shortest = 3
	for _, variable := range slices.Clone(w.Variables) {
		isUsed := func(step Step) bool { return slices.Contains(step.Uses(), variable.Name) }
		at := slices.IndexFunc(cells, func(cell match.Value) bool { return match.Fold(cell.Text) == match.Fold(variable.Example) })
		if at < 0 || len(variable.Example) < shortest || variable.Kind == "choice" || slices.ContainsFunc(w.Steps[:from], isUsed) {
			continue
		}
		for i := from; i < to; i++ {
			w.Steps[i] = w.Steps[i].Renamed(map[string]string{variable.Name: cells[at].Name})
		}
		if !slices.ContainsFunc(w.Steps, isUsed) {
			w.Variables = slices.DeleteFunc(w.Variables, func(other Variable) bool { return other.Name == variable.Name })
		}
	}
}

// isInRow allows for cells that an earlier step has changed.
func isInRow(t *match.Target, shown engine.ShownRow) bool {
	if t == nil || t.Shown == nil || t.Shown.List.Path != shown.List.Path || !slices.Equal(t.Shown.List.Headings, shown.List.Headings) {
		return false
	}
	if len(shown.Cells) == 0 || slices.Equal(t.Shown.Cells, shown.Cells) {
		return true
	}
	kept := slices.DeleteFunc(slices.Clone(shown.Cells), func(cell engine.Shown) bool { return !slices.Contains(t.Shown.Cells, cell) })
	return 2*len(kept) >= len(shown.Cells)
}

// generaliser puts a loop's variables in the place of what the row that was shown had.
type generaliser struct {
	loop  Loop
	shown engine.ShownRow
	cells []match.Value
}

func (g generaliser) text(text string) string { return match.Generalise(text, g.cells) }

// isState reports whether a cell has one of a few texts that all the rows share out, as "Open" is.
func (g generaliser) isState(cell match.Value) bool {
	column := slices.Index(g.loop.Columns, cell.Name)
	return column >= 0 && column < len(g.shown.Variety) && g.shown.Variety[column] <= fewCommands
}

// isOfRow reports whether a text is a part of one of the row's cells.
func (g generaliser) isOfRow(text string) bool {
	return slices.ContainsFunc(g.cells, func(cell match.Value) bool { return hasWords(cell.Text, text) })
}

func (g generaliser) generalise(step *Step) error {
	var picked []string
	step.Learned, step.Question = nil, nil
	for _, t := range step.targets() {
		if isInRow(t, g.shown) {
			picked = t.Row
			if err := g.hold(t); err != nil {
				return err
			}
		} else {
			g.follow(t)
		}
	}
	for i, check := range step.Expect {
		switch {
		// A namesake may move up from the next page, so it is the row that must go, and not its words.
		case check.Kind == "text_disappears" && !check.Sign && (slices.Contains(picked, check.Value) || g.isOfRow(check.Value)):
			step.Expect[i] = Check{Kind: "row_changes"}
		case strings.HasPrefix(check.Kind, "text_") && !check.Sign:
			step.Expect[i].Value = g.text(check.Value)
		}
	}
	for _, cell := range g.cells {
		step.unword(cell.Text)
	}
	// What the row showed may be said of each record, and is no sign that the step worked.
	step.Expect = slices.DeleteFunc(step.Expect, func(check Check) bool {
		return check.Sign && !HasPlaceholder(check.Value) && check.Kind != "text_disappears" && g.text(check.Value) != check.Value
	})
	return nil
}

// fewCommands is the most texts that a column of commands or states has.
const fewCommands = 3

// namesRecord reports whether a target's wording is its cell's data, as a title is, and not a command, which the cell shows too.
func namesRecord(t *match.Target) bool {
	cells, column := t.Shown.Cells, t.Shown.Column-1
	if column < 0 || column >= min(len(cells), len(t.Shown.Variety)) || t.Kind != "press" {
		return false
	}
	hasLetter := func(cell engine.Shown) bool { return strings.ContainsFunc(cell.Text, unicode.IsLetter) }
	isData := cells[column].Text == t.Name || !t.Shown.HasTwin && hasWords(cells[column].Text, t.Name)
	isName := !t.Shown.HasTwin && !slices.ContainsFunc(cells[:column], hasLetter) || strings.ContainsFunc(t.Name, unicode.IsDigit)
	return isData && (t.Shown.Variety[column] > fewCommands || t.Role != "button" && isName)
}

// hold keeps a target to the row in hand. Its wording is a command that each row has, or comes from a cell.
func (g generaliser) hold(t *match.Target) error {
	own := ""
	if column := t.Shown.Column - 1; column >= 0 && column < len(g.loop.Columns) {
		own = g.loop.Columns[column]
	}
	isData := namesRecord(t)
	// A record's name is its own cell's. A command may name the record, but never takes its own words from the row.
	cells := slices.DeleteFunc(slices.Clone(g.cells), func(cell match.Value) bool {
		if isData {
			return strings.TrimSuffix(cell.Name, ".label") != own
		}
		isOwn := cell.Name == own && len(Without(match.Words(t.Name), match.Words(cell.Text))) == 0
		return hasWords(cell.Text, t.Name) || t.Shown.HasTwin && (isOwn || g.isState(cell))
	})
	switch {
	case t.Shown.IsItself && t.Kind == "press":
		t.Name, t.Itself, t.Rivals = "", true, nil
	case t.Kind != "value" && !t.Cell:
		if t.Name = match.Generalise(t.Name, cells); isData && !HasPlaceholder(t.Name) {
			return fmt.Errorf("presses %s, which only that row has", quoted(t.Name))
		}
	}
	if t.Row, t.Within = []string{"{{" + g.loop.Name() + "}}"}, ""; t.Kind == "value" && t.Under == "" && g.isOfRow(t.Name) {
		t.Name = ""
	}
	t.Outer, t.Details, t.Columns, t.Under, t.Fit, t.Beside, t.Shown = nil, nil, nil, "", "", false, nil
	t.Besides = ""
	t.Apart, t.Order, t.Elsewhere, t.Scrolled, t.InMenu, t.Looks.Near = "", nil, nil, false, false, nil
	return nil
}

// follow has a target outside the row name the row in hand wherever it named the one that was shown.
func (g generaliser) follow(t *match.Target) {
	t.Within, t.Question = g.text(t.Within), g.text(t.Question)
	// A cell may hold a command's word, as a status does.
	if general := g.text(t.Name); t.Kind == "dialog" || t.Kind == "press" && placeholderPattern.FindString(general) != general {
		t.Name = general
	}
	for i, text := range t.Row {
		t.Row[i] = g.text(text)
	}
	if slices.ContainsFunc(t.Row, func(text string) bool { return !HasPlaceholder(text) && g.isOfRow(text) }) && (t.Beside || t.InMenu) {
		t.Row, t.Beside = nil, false
	}
	if t.Varies() {
		t.Details = nil
	}
}
