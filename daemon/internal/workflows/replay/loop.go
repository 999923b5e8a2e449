package replay

import (
	"context"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/workflow"
)

// A loop keeps no place in its list. It does the first row that is not in the ledger, turns the page when there is none,
// and goes through the list again until it finds none at all. So rows may come, go and move, and a run may be cut short anywhere.

// longestGrowth is how many rows running may each add another to the list, before the loop is taken to feed itself.
const longestGrowth = 25

// loop goes on with the loop of a step, and gives the index of the step to do next.
func (p *Player) loop(ctx context.Context, call *action.Call, index int) (next int, err error) {
	w := p.walkAt(index)
	if row := p.row(); row != nil && row.Index == index {
		if err := p.finishRow(ctx, call, w); err != nil {
			return index, err
		}
	}
	if isThere, err := p.reach(ctx, call, w); err != nil {
		return index, err
	} else if !isThere {
		return p.startOver(ctx, call, w)
	}
	if p.options.Dry {
		return p.countRows(ctx, call, w)
	}
	for !p.isAtLimit(w) {
		due := slices.IndexFunc(w.records, func(record listing.Record) bool { return p.isDue(w, record) })
		if err := p.leaveOutDoubtful(w); err != nil {
			return index, err
		} else if due >= 0 {
			return index + 1, p.beginRow(w, w.records[due])
		}
		hasMore, err := p.turn(ctx, call, w)
		switch {
		case err != nil:
			return index, err
		case !hasMore && w.hasDone && w.mayHaveShifted && !p.keepsToPage(w):
			return p.startOver(ctx, call, w)
		case !hasMore:
			if err := p.noteAbsences(w); err != nil {
				return index, err
			}
			return p.endLoop(w)
		}
	}
	p.count.AtLimit = true
	p.noteCutShort()
	return p.endLoop(w)
}

func (p *Player) isAtLimit(w *walk) bool {
	limit := w.loop.Limit
	if p.options.Trial {
		limit = 1
	}
	return limit > 0 && p.ledger.done[w.scope] >= limit
}

// isDue also counts a row that an earlier run has finished.
func (p *Player) isDue(w *walk, record listing.Record) bool {
	if w.IsIn(p.ledger.own.of(w.scope), record) || w.IsIn(&w.passed, record) {
		return false
	}
	switch earlier := p.ledger.earlier.of(w.scope); {
	case !p.options.OnlyNew || w.onlyLeadsOn:
		return true
	case w.MayBeIn(earlier, record, p.opensRows(w)),
		w.HasOnlyText(record) && earlier.MayBeAnother(record.Print, w.shown) && p.wasFinished(w, record):
		w.doubtful = append(w.doubtful, record)
	case !p.wasFinished(w, record):
		return true
	case p.isOutermost():
		p.count.Earlier++
	}
	w.passed.Alias(record.Exact())
	return false
}

// opensRows reports whether a step of a loop presses a link that is named after its row.
func (p *Player) opensRows(w *walk) bool {
	return slices.ContainsFunc(p.Flow.Steps[w.index:p.Flow.Steps.End(w.index)], func(step workflow.Step) bool {
		return step.Target != nil && step.Target.Role == "link" && workflow.HasPlaceholder(step.Target.Name)
	})
}

// wasFinished reports whether an earlier run has done a row, or the person did when they showed it.
func (p *Player) wasFinished(w *walk, record listing.Record) bool {
	return w.IsIn(p.ledger.earlier.of(w.scope), record) || w.IsIn(&w.taught, record)
}

// isOutermost reports whether the run is in no row.
func (p *Player) isOutermost() bool {
	return !slices.ContainsFunc(p.Within, func(frame Frame) bool { return frame.Row != nil })
}

func (p *Player) beginRow(w *walk, record listing.Record) error {
	switch {
	case w.loop.Limit == 0 && p.ledger.done[w.scope] >= listing.MostRows:
		return action.Errorf(action.BadRequest, "The loop has done %d rows, and there are more.", listing.MostRows).
			WithHint("Give it a higher limit, or run it again with only_new.")
	case w.growth >= longestGrowth:
		w.growth = 0
		return unsure("Each of the last %d rows has added another to the list, so the loop may never end.", longestGrowth)
	}
	// One that has not been seen since it was done may turn up on another page, with another status.
	if last, isSought := p.Last[w.scope]; isSought && last.Figures != 0 && len(last.IDs) == 0 {
		if err := p.ledger.add(&entry{sighting: sighting{Scope: w.scope, Print: last.Print, IsAlias: true}}, nil); err != nil {
			return err
		}
	}
	delete(p.Last, w.scope)
	p.push(Frame{Index: w.index, Row: &record, Scope: w.scope, Headings: w.page.Headings, URL: w.page.URL, Tabs: len(p.Tabs)})
	return nil
}

// noteActed marks the rows in hand as having had something done for them.
func (p *Player) noteActed() {
	for i, frame := range p.Within {
		if w := p.walks[frame.Scope]; frame.Row != nil {
			if p.Within[i].Acted = true; w != nil {
				w.isStale, w.hasLeft = true, w.hasLeft || !strings.EqualFold(p.before.URL, frame.URL)
			}
		}
	}
}

// noteCutShort marks the rows in hand as having rows of their own left to do.
func (p *Player) noteCutShort() {
	for i := range p.Within {
		p.Within[i].IsCutShort = true
	}
}

func (p *Player) finishRow(ctx context.Context, call *action.Call, w *walk) error {
	frame := *p.row()
	if frame.Acted || p.ledger.parents[frame.Row.Key()] {
		if err := p.enterRow(w, "", !frame.IsCutShort); err != nil {
			return err
		}
	}
	if p.dropRow(ctx, call); !w.IsIn(p.ledger.own.of(w.scope), *frame.Row) {
		if w.passed.Alias(frame.Row.Exact()); p.isOutermost() {
			p.count.Unmet++
		}
	}
	return p.Save(p.Position)
}

// enterRow puts the row in hand in the ledger. With a reason, it is left out. lasts says that later runs are to skip it too.
func (p *Player) enterRow(w *walk, reason string, lasts bool) error {
	frame := *p.row()
	// It is there already if the daemon ended just after this.
	if !w.IsIn(p.ledger.own.of(w.scope), *frame.Row) {
		lasting := &sighting{Scope: w.scope, Print: frame.Row.Print, IsAlias: p.wasFinished(w, *frame.Row)}
		if lasts = lasts && !p.options.Rehearse; !lasts {
			lasting = nil
		}
		if err := p.ledger.add(p.entryOf(frame, reason), lasting); err != nil {
			return err
		}
	}
	p.Last[w.scope] = Finished{*frame.Row, lasts}
	w.hasDone, w.isStale, p.insists = true, true, false
	w.forgetPages()
	return nil
}

// leaveOut gives the row in hand up, and the index of its loop. One that may have been done is not sent again by a later run.
func (p *Player) leaveOut(ctx context.Context, call *action.Call, reason string, mayBeDone bool) (int, error) {
	w := p.walkAt(p.row().Index)
	if p.insists {
		w.lacking = append(w.lacking, *p.row().Row)
	}
	if err := p.enterRow(w, reason, mayBeDone || p.hasSent()); err != nil {
		return p.Step - 1, err
	}
	p.dropRow(ctx, call)
	p.noteCutShort()
	return w.index, nil
}

// dropRow lets go of the row in hand, and closes the tabs that it opened.
func (p *Player) dropRow(ctx context.Context, call *action.Call) {
	p.FindPopups()
	frame := p.pop()
	clear(p.held)
	for _, id := range p.Tabs[min(frame.Tabs, len(p.Tabs)):] {
		call.Step(ctx, "tabs", map[string]any{"op": "close", "tab": id}) // It may have closed itself.
		p.retired = append(p.retired, id)
		delete(p.engines, id)
	}
	p.Tabs, p.picked = p.Tabs[:min(frame.Tabs, len(p.Tabs))], nil
}

// lackingScope is that of a list's rows which are known not to have the control.
func (w *walk) lackingScope() listing.Mark { return listing.ScopeOf(w.scope, "lacking") }

// passOver leaves a row that does not have the control with which its steps begin, and gives the index of its loop.
func (p *Player) passOver(ctx context.Context, call *action.Call) int {
	frame := *p.row()
	w := p.walkAt(frame.Index)
	if !p.wasFinished(w, *frame.Row) && !w.IsIn(p.ledger.earlier.of(w.lackingScope()), *frame.Row) {
		w.lacking = append(w.lacking, *frame.Row)
	}
	p.dropRow(ctx, call)
	if w.passed.Alias(frame.Row.Exact()); p.isOutermost() {
		p.count.Lacking++
	}
	return frame.Index
}

// endLoop goes through the list once more if no new row had the control. That has more likely changed, so the run then pauses.
func (p *Player) endLoop(w *walk) (int, error) {
	delete(p.walks, w.scope)
	if len(w.lacking) > 0 && p.ledger.done[w.scope]+p.ledger.leftOut == 0 && p.isOutermost() {
		p.insists, p.count, p.walkAt(w.index).isLost = true, run.RowCount{}, true
		return w.index, nil
	}
	for _, record := range w.lacking {
		if err := p.ledger.add(nil, &sighting{Scope: w.lackingScope(), Print: record.Print}); err != nil {
			return w.index, err
		}
	}
	delete(p.Starts, w.scope)
	delete(p.Last, w.scope)
	return p.Flow.Steps.Next(w.index), nil
}

// turn reports whether there is more of the list.
func (p *Player) turn(ctx context.Context, call *action.Call, w *walk) (bool, error) {
	w.pages[listing.Sign(w.page)] = true
	if len(w.pages) > listing.MostPages {
		return false, action.Errorf(action.BadRequest, "The list has more than %d pages with nothing to do.", listing.MostPages).
			WithHint("Narrow it down first.")
	}
	w.isStale = true
	turned, err := p.readerOf(call, w).Turn(ctx)
	if err != nil || turned.IsEnd || w.pages[listing.Sign(turned.List)] {
		return false, p.noteUnended(err)
	}
	w.mayHaveShifted = true
	return true, p.takeNext(w, turned)
}

// hasSent reports whether something may have been done on the site for the row in hand.
func (p *Player) hasSent() bool {
	return p.Sent && !isHarmless(p.current()) || p.Firm > p.row().Index+1
}

// abandonRow keeps a later run from sending again what one that ends in the middle of a row may have sent.
func (p *Player) abandonRow() {
	if p.ledger == nil || p.isOutermost() {
		return
	}
	// The row may be that of a workflow which has called this one. The run still ends where it stands.
	at, flow, values, callers := p.Position, p.Flow, p.Values, p.callers
	defer func() { p.Position, p.Flow, p.Values, p.callers = at, flow, values, callers }()
	for p.row() == nil {
		if p.Sent && !isHarmless(p.current()) {
			p.Firm = p.Step
		}
		p.Sent, p.Step = false, p.Within[len(p.Within)-1].Index+1
		p.comeBack()
	}
	if p.hasSent() {
		_ = p.enterRow(p.walkAt(p.row().Index), "The run ended in the middle of it, so look on the site.", true) // Its reason says so too.
	}
}
