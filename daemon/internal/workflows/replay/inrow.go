package replay

import (
	"context"
	"maps"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// In a loop, a step never means something in another row than the one in hand.

// holderOf is the row in which alone a target is sought, or nil.
func (p *Player) holderOf(target *match.Target) *Frame {
	for _, frame := range slices.Backward(p.rows()) {
		if p.loopOf(frame).Holds(target) {
			return &frame
		}
	}
	return nil
}

// lack is the failure of a row's first step, whose control the row does not have.
type lack struct{ error }

func (l lack) Unwrap() error { return l.error }

// mayPassOver reports whether a row may be left for want of a step's control.
func (p *Player) mayPassOver(step workflow.Step) bool {
	return p.row() != nil && !p.row().Acted && !p.insists && !step.Optional
}

// refInRow is the ref of what a selector means in the row in hand, or "" if it means nothing in any row.
func (p *Player) refInRow(ctx context.Context, call *action.Call, step workflow.Step, text string) (ref string, err error) {
	selector, invalid := engine.ParseSelector(text)
	if invalid != nil || selector.IsRef() {
		return "", nil //nolint:nilerr // The step's action says what is wrong with it.
	}
	for _, frame := range slices.Backward(p.rows()) {
		if err = p.With(ctx, call, step.Tab, func(ctx context.Context, page *engine.Page) error {
			place, _, err := p.placeOf(ctx, page, frame)
			if err == nil && place != 0 {
				ref, err = page.MatchInRow(ctx, selector, place)
			}
			return err
		}); err != nil || ref != "" {
			break
		}
	}
	return ref, err
}

// keepToRow narrows the selector of a step that was written by hand.
func (p *Player) keepToRow(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) error {
	text, hasSelector := params["selector"].(string)
	if !hasSelector || step.Target != nil {
		return nil
	}
	ref, err := p.refInRow(ctx, call, step, text)
	if ref != "" {
		params["selector"] = ref
	}
	if failure := action.AsError(err); failure != nil && failure.Code == action.NotFound {
		if err = unsure("The row of %.80q has no %.80s.", p.row().Row.Name, text); p.mayPassOver(step) {
			return lack{err}
		}
	}
	return err
}

// hasRowChanged reports whether the row in hand has gone from its list, or shows something else.
func (p *Player) hasRowChanged(ctx context.Context, page *engine.Page) (bool, error) {
	if p.row() == nil {
		return false, nil
	}
	_, now, err := p.placeOf(ctx, page, *p.row())
	return now == nil || now.Whole != p.row().Row.Whole, err
}

// heldLike is an element that someone has pointed out, as one that each row has.
func (p *Player) heldLike(shown *match.Target, pointed match.Target) match.Target {
	if workflow.HasPlaceholder(shown.Name) {
		pointed.Name = match.Generalise(pointed.Name, p.namedValues())
	}
	return match.Target{Kind: pointed.Kind, Role: pointed.Role, Name: pointed.Name, Row: shown.Row, Frame: pointed.Frame, Looks: pointed.Looks}
}

// isRowDone reports whether the row in hand has gained one of the run's values, or has gone from between its neighbours.
func (p *Player) isRowDone(ctx context.Context, page *engine.Page) (bool, error) {
	frame := *p.row()
	w := p.walkAt(frame.Index)
	list, err := p.readList(ctx, page, w)
	if err != nil {
		return false, ctx.Err() // It is another page than the list's.
	}
	records := listing.RecordsOf(list)
	if at := w.Find(*frame.Row, records); at >= 0 {
		return slices.ContainsFunc(slices.Collect(maps.Values(p.Values)), func(value string) bool {
			hasIt := func(cell engine.Shown) bool { return value != "" && match.Fold(cell.Text) == match.Fold(value) }
			return slices.ContainsFunc(records[at].Cells, hasIt) && !slices.ContainsFunc(frame.Row.Cells, hasIt)
		}), nil
	}
	if frame.Row.Above == 0 && frame.Row.Below == 0 {
		return len(records) == 0 && list.URL == frame.URL && (list.Found || list.Document == w.page.Document), nil
	}
	return slices.ContainsFunc(records, frame.Row.WasBeside), nil
}
