package replay

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// A loop keeps no place in its list. It does the first row that is not in the ledger, turns the page when there is none,
// and goes through the list again until it finds none at all. So rows may come, go and move, and a run may be cut short anywhere.

// longestGrowth is how many rows running may each add another to the list, before the loop is taken to feed itself.
const longestGrowth = 25

// walk is what a run remembers of a list between rows. None of it is needed after a restart.
type walk struct {
	listing.Knower
	index int
	loop  workflow.Loop
	// page and records are the latest reading of the list's page in hand.
	page    engine.List
	records []listing.Record
	// hasArrived is false until the first page has been read, and isLost says that the tab can no longer be trusted to show it.
	hasArrived, isLost bool
	// isStale says that a step has been done since the reading, and hasLeft that one led to another page.
	isStale, hasLeft bool
	// met are all the rows that it has read, passed those with nothing to do, and pages those read since a row was done.
	met, passed, pages listing.Set
	// These are about the pass in hand: it has done a row, and the list may have shifted under it.
	hasDone, mayHaveShifted bool
	// last is the row that was just finished, until it has been seen again.
	last   *finished
	growth int
	// lacks says why some rows were passed over, if no earlier run had done them.
	lacks string
}

type finished struct {
	*entry
	record listing.Record
	among  []listing.Record
}

// scopeOf sets a list apart by its loop, the address that leads to it, and the row that it belongs to.
func (p *Player) scopeOf(index int) listing.Mark {
	steps, address, name := p.Flow.Steps, "", ""
	if from := p.approachOf(index); from >= 0 {
		address, _ = p.paramsOf(steps[from])["url"].(string)
	}
	if len(p.callers) > 0 {
		name = strings.ToLower(p.Flow.Name)
	}
	earlierLoops := slices.DeleteFunc(slices.Clone(steps[:index]), func(step workflow.Step) bool { return step.ForEach == nil })
	var outer listing.Mark
	for _, frame := range p.Within {
		if frame.Row != nil && frame.Index != index {
			outer = cmp.Or(frame.Row.Marks[:]...)
		}
	}
	return listing.ScopeOf(name, len(earlierLoops), address, outer)
}

// approachOf is the index of the step that opens the way to a loop's list, within the loop around it, or -1.
func (p *Player) approachOf(index int) int {
	steps := p.Flow.Steps
	for from, depth := index-1, steps[index].Depth; from > steps.LoopAround(index); from-- {
		if depth = min(depth, steps[from].Depth); steps[from].Action == "navigate" && steps[from].Depth == depth {
			return from
		}
	}
	return -1
}

func (p *Player) walkAt(index int) *walk {
	var scope listing.Mark
	if at := slices.IndexFunc(p.rows(), func(frame Frame) bool { return frame.Index == index }); at >= 0 {
		scope = p.rows()[at].Scope
	} else {
		scope = p.scopeOf(index)
	}
	if p.walks == nil {
		p.walks = map[listing.Mark]*walk{}
	}
	if p.walks[scope] == nil {
		w := &walk{index: index, loop: *p.Flow.Steps[index].ForEach, met: listing.Set{}, passed: listing.Set{}, pages: listing.Set{}}
		w.Scope, p.walks[scope] = scope, w
	}
	return p.walks[scope]
}

// loop goes on with the loop of a step, and gives the index of the step to do next.
func (p *Player) loop(ctx context.Context, call *action.Call, index int) (next int, err error) {
	w := p.walkAt(index)
	if row := p.row(); row != nil && row.Index == index {
		if err := p.finishRow(ctx, call, w, ""); err != nil {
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
		if due := slices.IndexFunc(w.records, func(record listing.Record) bool { return p.isDue(w, record) }); due >= 0 {
			return index + 1, p.beginRow(w, w.records[due])
		}
		hasMore, err := p.turn(ctx, call, w)
		switch {
		case err != nil:
			return index, err
		case !hasMore && w.hasDone && w.mayHaveShifted:
			return p.startOver(ctx, call, w)
		case !hasMore:
			return p.endLoop(w)
		}
	}
	p.count.AtLimit = true
	return p.endLoop(w)
}

func (p *Player) isAtLimit(w *walk) bool {
	limit := w.loop.Limit
	if p.options.Trial {
		limit = 1
	}
	return limit > 0 && p.ledger.done[w.Scope] >= limit
}

// isDue also counts a row that an earlier run has finished.
func (p *Player) isDue(w *walk, record listing.Record) bool {
	if w.IsIn(p.ledger.own, record) || w.IsIn(w.passed, record) {
		return false
	}
	if !p.options.OnlyNew || !w.IsIn(p.ledger.earlier, record) {
		return true
	}
	if w.passed.Add(record); len(p.Within) == 0 {
		p.count.Earlier++
	}
	return false
}

func (p *Player) beginRow(w *walk, record listing.Record) error {
	switch {
	case w.loop.Limit == 0 && p.ledger.done[w.Scope] >= listing.MostRows:
		return action.Errorf(action.BadRequest, "The loop has done %d rows, and there are more.", listing.MostRows).
			WithHint("Give it a higher limit, or run it again with only_new.")
	case w.growth >= longestGrowth:
		w.growth = 0
		return unsure("Each of the last %d rows has added another to the list, so the loop may never end.", longestGrowth)
	}
	w.last = nil
	p.push(Frame{Index: w.index, Row: &record, Scope: w.Scope, Headings: w.page.Headings, URL: w.page.URL, Tabs: len(p.Tabs)})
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

// finishRow puts the row in hand in the ledger. With a reason, it is left out.
func (p *Player) finishRow(ctx context.Context, call *action.Call, w *walk, reason string) error {
	frame := *p.row()
	switch {
	case !frame.Acted && reason == "":
		if w.passed.Add(*frame.Row); len(p.Within) == 1 {
			p.count.Unmet++
		}
	case !p.ledger.own[frame.Row.Whole()]: // It is, if the daemon ended just after this.
		one := p.entryOf(frame, reason)
		if err := p.ledger.add(one); err != nil {
			return err
		}
		w.last, w.hasDone, w.isStale = &finished{one, *frame.Row, w.records}, true, true
		clear(w.pages)
		p.insists = false
	}
	p.dropRow(ctx, call)
	return p.Save(p.Position)
}

// dropRow lets go of the row in hand, and closes the tabs that it opened.
func (p *Player) dropRow(ctx context.Context, call *action.Call) {
	p.FindPopups()
	frame := p.pop()
	for _, id := range p.Tabs[min(frame.Tabs, len(p.Tabs)):] {
		call.Step(ctx, "tabs", map[string]any{"op": "close", "tab": id}) // It may have closed itself.
		p.retired = append(p.retired, id)
		delete(p.engines, id)
	}
	p.Tabs, p.picked = p.Tabs[:min(frame.Tabs, len(p.Tabs))], nil
}

// passOver leaves a row that does not have the control with which its steps begin, and gives the index of its loop.
func (p *Player) passOver(ctx context.Context, call *action.Call, reason string) int {
	frame := *p.row()
	w := p.walkAt(frame.Index)
	if w.passed.Add(*frame.Row); len(p.Within) == 1 {
		p.count.Lacking++
	}
	if !w.IsIn(p.ledger.earlier, *frame.Row) {
		w.lacks = reason
	}
	p.dropRow(ctx, call)
	return frame.Index
}

// endLoop is no success where no row at all had the control, since that has more likely changed.
func (p *Player) endLoop(w *walk) (int, error) {
	isNew := !slices.ContainsFunc(w.records, func(record listing.Record) bool { return w.IsIn(p.ledger.earlier, record) })
	if delete(p.walks, w.Scope); w.lacks != "" && isNew && p.ledger.done[w.Scope] == 0 && len(p.rows()) == 0 {
		p.insists, p.count.Lacking = true, 0
		return p.startOverAnew(w.index), nil
	}
	delete(p.Starts, w.Scope)
	return p.Flow.Steps.Next(w.index), nil
}

// startOverAnew has a loop go back to its first page when it is next entered.
func (p *Player) startOverAnew(index int) int {
	p.walkAt(index).isLost = true
	return index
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
		return false, err
	}
	w.mayHaveShifted = true
	return true, p.take(w, turned.List)
}

// take makes a reading the page in hand.
func (p *Player) take(w *walk, list engine.List) error {
	records := w.Records(list)
	strangers, last := w.strangers(records), w.last
	for _, record := range records {
		w.met.Add(record)
	}
	w.page, w.records, w.isStale, w.hasLeft = list, records, false, false
	if last == nil {
		return nil
	}
	marks, passed, at := slices.Clone(last.Marks), listing.Mark(0), w.Find(last.record, last.among, records)
	if last.record.HasYielded(last.among, records) {
		passed = last.record.Whole()
		marks = slices.DeleteFunc(marks, func(mark listing.Mark) bool { return mark == passed })
	}
	switch w.mayHaveShifted = w.mayHaveShifted || at < 0; {
	case at < 0 && passed == 0:
		w.growth = 0
		return nil
	case at >= 0 && records[at].Whole() != last.record.Whole():
		marks = append(marks, marksOf(records[at])...)
		strangers--
	}
	if w.last, w.growth = nil, w.growth+1; strangers <= 0 {
		w.growth = 0
	}
	if slices.Equal(marks, last.Marks) {
		return nil
	}
	return p.ledger.remark(last.entry, marks, passed)
}

func marksOf(record listing.Record) []listing.Mark {
	return slices.DeleteFunc(record.Marks[:], func(mark listing.Mark) bool { return mark == 0 })
}

// strangers is how many of some rows the walk has not met.
func (w *walk) strangers(records []listing.Record) (n int) {
	for _, record := range records {
		if !w.IsIn(w.met, record) {
			n++
		}
	}
	return n
}
