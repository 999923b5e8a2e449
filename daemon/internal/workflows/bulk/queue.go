package bulk

import (
	"cmp"
	"context"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
)

const (
	// maxFailuresInARow is the number at which something must be wrong with all items.
	maxFailuresInARow = 5
	// lookAhead is how far past items whose address is in use a tab looks for work.
	lookAhead = 200
)

// refill queues the items that are pending, and says how many they are.
func (b *batch) refill() int {
	spent := b.handle.Record().Spent
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue, b.busy, b.failuresInARow, b.halted, b.atLogin = nil, map[string]bool{}, 0, nil, nil
	b.tally.Spent, b.tally.Lost = spent, nil
	for index := range b.items {
		if cmp.Or(b.results[index].Status, pending) == pending {
			b.queue = append(b.queue, index)
		}
	}
	b.recount()
	return len(b.queue)
}

// next waits for an item whose address no other tab is at, and takes its steps from the budget.
func (b *batch) next(ctx context.Context) (index int, it item, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for ; len(b.queue)+b.inProgress > 0 && b.halted == nil && ctx.Err() == nil; b.freed.Wait() {
		for at, index := range b.queue[:min(len(b.queue), lookAhead)] {
			if it = b.item(index); b.busy[it.URL] {
				continue
			}
			// An item that could not be finished is not begun.
			steps := len(startingAt(b.Flows[it.Script], it.URL).Steps)
			if b.left == 0 {
				b.halted = halted("The trial is over. See that it went well before you run the rest.")
			} else if b.Options.Budget > 0 && b.tally.Spent+steps > b.Options.Budget {
				b.halted = halted("Its action_budget of %d steps is spent.", b.Options.Budget).WithHint("Give a larger action_budget to go on.")
			}
			if b.halted != nil {
				return 0, it, false
			}
			b.inProgress++
			copy(b.queue[1:], b.queue[:at])
			b.queue, b.left, b.tally.Spent, b.busy[it.URL] = b.queue[1:], b.left-1, b.tally.Spent+steps, it.URL != ""
			return index, it, true
		}
	}
	return 0, it, false
}

// spend takes the steps of one more try from the budget, if it has them.
func (b *batch) spend(steps int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.halted != nil || b.Options.Budget > 0 && b.tally.Spent+steps > b.Options.Budget {
		return false
	}
	b.tally.Spent += steps
	return true
}

// finish notes how an item ended.
func (b *batch) finish(index int, it item, end ending) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.record(index, end.ItemResult); err != nil {
		end.halt = action.AsError(err)
	}
	b.inProgress--
	b.tally.Spent -= end.unspent
	switch {
	case end.Status == done:
		b.failuresInARow = 0
	case end.Status == skipped:
		b.refund()
	case end.browserLost && end.Status == pending:
		b.queue = slices.Insert(b.queue, 0, index)
		b.refund()
	case !end.browserLost && end.Status != pending:
		b.failuresInARow++
	}
	if b.failuresInARow >= maxFailuresInARow && len(b.queue) > 0 && end.halt == nil {
		end.halt = halted("%d items in a row did not get through, the last with: %s", b.failuresInARow, end.Message)
	}
	if end.halt != nil && (b.halted == nil || end.halt.Code == action.NeedsHuman) {
		b.halted = end.halt
	}
	delete(b.busy, it.URL)
	b.freed.Broadcast()
	b.announce(index)
}

// refund lets another item of a trial begin in the place of one that was not tried. The caller holds the lock.
func (b *batch) refund() {
	if b.left >= 0 {
		b.left++
	}
}

// itemEvent is how an item ended, without its values or what the page said of them.
type itemEvent struct {
	ID string `json:"run_id"`
	run.ItemResult
}

// announce tells of an item's result, and of the new counts. The caller holds the lock.
func (b *batch) announce(index int) {
	if result := b.resultOf(index); result.Status != pending {
		result.Message, result.URL, result.Vars, result.Outputs = "", "", nil, nil
		b.Events.Publish("item", b.session, itemEvent{b.handle.ID, result})
	}
	_ = b.handle.Update(func(r *run.Record) { r.Tally = b.tally }) // The results are what counts after a restart.
}

func halted(format string, args ...any) *action.Error {
	return action.Errorf(action.RunHalted, format, args...)
}
