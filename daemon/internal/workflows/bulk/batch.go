package bulk

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
)

// batch is the items of a run with their results, and the queue from which its tabs take them. Its lock is taken before the run's.
type batch struct {
	*Bulk
	plan
	handle *run.Handle
	// session is the run's own.
	session string
	// lines are the items as they are stored, and items each one of those.
	lines []byte
	items [][]byte
	// scripts are the names of its workflows, which can be read without its lock.
	scripts []string
	// tracked are the scripts whose rows are remembered.
	tracked map[string]bool

	mu    sync.Mutex
	freed *sync.Cond
	// secrets are the values that are not saved, by item.
	secrets map[int]workflow.Values
	results map[int]run.ItemResult
	tally   run.Tally
	seq     int
	// queue is the items still to do, and busy the addresses that tabs are at work on.
	queue []int
	busy  map[string]bool
	// left is how many more items may begin, or negative for all.
	left, failuresInARow int
	// inProgress counts the items that have begun. One may come back to the queue.
	inProgress int
	// halted is why no further item begins, and atLogin the player that met a login wall.
	halted  *action.Error
	atLogin *replay.Player
}

func (s *Bulk) newBatch(h *run.Handle, p plan, lines []byte) *batch {
	b := &batch{
		Bulk: s, plan: p, handle: h, session: h.Record().Session, lines: lines, items: slices.Collect(bytes.Lines(lines)),
		tracked: map[string]bool{}, results: map[int]run.ItemResult{}, left: -1,
	}
	for script, flow := range p.Flows {
		b.scripts, b.tracked[script] = append(b.scripts, flow.Name), s.isTracked(flow)
	}
	for index, earlier := range p.Skipped {
		b.results[index] = skippedAs(earlier)
	}
	b.freed = sync.NewCond(&b.mu)
	return b
}

func (b *batch) item(index int) (it item) {
	_ = json.Unmarshal(b.items[index], &it) // It was encoded here.
	return it
}

// work has the tabs take items until none is left, or none may begin.
func (b *batch) work(ctx context.Context) {
	b.closeTabs(ctx)
	places, queued := b.places(), b.refill()
	tabs := min(b.Options.Concurrency, (queued+len(places)-1)/len(places))
	scope := b.scope()
	defer scope.release()
	var all sync.WaitGroup
	needed, enough := context.WithCancel(ctx)
	defer enough()
	for _, at := range places {
		for range tabs {
			w := &worker{batch: b, place: at, scope: scope}
			all.Go(func() { w.work(ctx, needed, enough) })
		}
	}
	all.Wait()
}

// closeTabs closes the tabs of the run, which may be left from before a pause or a restart, and
// lets go of its pool.
func (b *batch) closeTabs(ctx context.Context) {
	tabs := b.handle.Record().Tabs
	if len(tabs) > 0 {
		_ = b.handle.Update(func(r *run.Record) { r.Tabs = nil }) // Closing them again does no harm.
	}
	for _, at := range b.places() {
		b.Sessions.CloseTabs(context.WithoutCancel(ctx), at.session, tabs...)
		if at.number > 0 {
			b.Sessions.LetGo(at.choice)
		}
	}
}
