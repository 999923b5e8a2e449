package replay

import (
	"context"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// A dry run goes as far as its first loop, counts the rows that it would do, and frames those of the first page.

// checkDry refuses a workflow whose list cannot be reached without doing something.
func checkDry(flow *workflow.Workflow) error {
	loop := flow.Steps.FirstLoop()
	if loop < 0 {
		return action.Errorf(action.BadRequest, "%s has no loop, so there are no rows to count.", flow.Name).WithHint("Leave dry_run out.")
	}
	isDeed := func(step workflow.Step) bool { return !isHarmless(step) && (mayWrite(step) || step.Download != nil) }
	if deed := slices.IndexFunc(flow.Steps[:loop], isDeed); deed >= 0 {
		return action.Errorf(action.BadRequest, "Step %d may change something on the way to the list, so its rows cannot be counted.", deed+1).
			WithHint("Use trial, which does one row.")
	}
	return nil
}

// countRows gives the index past the last step, where the run ends.
func (p *Player) countRows(ctx context.Context, call *action.Call, w *walk) (int, error) {
	var onFirstPage []int
	p.count.Due, p.count.Pages = 0, 0
	for hasMore := true; hasMore; {
		var due []int
		for i, record := range w.records {
			if p.isDue(w, record) && p.meetsCondition(w, record) {
				due = append(due, i+1)
			}
			w.passed.Alias(record.Exact())
		}
		if p.count.Due, p.count.Pages = p.count.Due+len(due), p.count.Pages+1; p.count.Pages == 1 {
			onFirstPage = due
			p.markRows(ctx, call, w, due)
			p.onSight(ctx, call, p, p.Flow.Steps[w.index])
		}
		var err error
		if hasMore, err = p.turn(ctx, call, w); err != nil {
			return w.index, err
		}
	}
	if w.loop.Limit > 0 && p.count.Due > w.loop.Limit {
		p.count.Due, p.count.AtLimit = w.loop.Limit, true
	}
	if start := p.Starts[w.scope]; start != "" && p.count.Pages > 1 && p.open(ctx, call, w.index, start) == nil {
		_, _ = p.readerOf(call, w).Arrive(ctx) // The count stands without it.
		p.markRows(ctx, call, w, onFirstPage)
	}
	return len(p.Flow.Steps), nil
}

// meetsCondition judges one on the row's cells that all of the loop's steps are under. Any other counts as met.
func (p *Player) meetsCondition(w *walk, record listing.Record) bool {
	steps := p.Flow.Steps
	p.push(Frame{Index: w.index, Row: &record, Scope: w.scope, Headings: w.page.Headings})
	defer p.pop()
	for at := w.index + 1; steps[at].If != nil && steps[at].If.Compares() && p.errUnread(steps[at]) == nil; {
		holds, err := p.known().Check(*steps[at].If).Compare(p.notationsOf(*steps[at].If))
		if at = steps.Branch(at, holds || err != nil); at == w.index {
			p.count.Unmet++
			return false
		}
	}
	return true
}

func (p *Player) markRows(ctx context.Context, call *action.Call, w *walk, rows []int) {
	pager, _ := listing.PagerSelector(w.loop.Next) // The workflow has been validated.
	_, _ = p.readerOf(call, w).Read(ctx, func(page *engine.Page, _ engine.List) error { return page.MarkList(ctx, rows, pager) })
}
