package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
)

const (
	// mostInARow is the run of failures at which something must be wrong with all of them.
	mostInARow = 5
	// lookAhead is how far past items whose address is in use a tab looks for work.
	lookAhead = 200
)

// bulkPlan is what is saved once of a run of many items.
type bulkPlan struct {
	ID      string                        `json:"run_id"`
	Flows   map[string]*workflow.Workflow `json:"scripts"`
	Origins []string                      `json:"origins"`
	Caller  action.Caller                 `json:"caller"`
	Timeout time.Duration                 `json:"timeout"`
	Pace    pace                          `json:"pace"`
	// Differing are the withheld variables whose values are not the same for all items.
	Differing []string `json:"differing,omitempty"`
}

// bulk is the working state of such a run. Its lock is taken before the runner's.
type bulk struct {
	*Runner
	bulkPlan
	job   *job
	items [][]byte

	mu      sync.Mutex
	freed   *sync.Cond
	results map[int]ItemResult
	tally   Tally
	seq     int
	// queue is the items still to do, and busy the addresses that tabs are at work on.
	queue []int
	busy  map[string]bool
	// left is how many more items may begin, or negative for all.
	left, inARow int
	// inHand counts the items that have begun. One may come back to the queue.
	inHand int
	// halted is why no further item begins, and walled the tab that met a login wall.
	halted *action.Error
	walled *replay
}

func (r *Runner) newBulk(j *job, p bulkPlan, lines []byte) *bulk {
	b := &bulk{Runner: r, bulkPlan: p, job: j, items: slices.Collect(bytes.Lines(lines)), results: map[int]ItemResult{}, left: -1}
	b.freed = sync.NewCond(&b.mu)
	return b
}

func (b *bulk) item(index int) (it item) {
	_ = json.Unmarshal(b.items[index], &it) // It was encoded here.
	return it
}

// as is a replay through which work is done in the run's name.
func (b *bulk) as() *replay {
	return &replay{Runner: b.Runner, job: b.job, plan: plan{ID: b.ID, Caller: b.Caller, Timeout: b.Timeout}}
}

// launch sets the tabs to work. The caller holds the runner's lock.
func (b *bulk) launch() {
	spent := b.job.Spent
	b.begin(b.job, func(ctx context.Context) {
		b.closeTabs(ctx)
		b.mu.Lock()
		b.queue, b.busy, b.inARow, b.halted, b.walled, b.tally.Spent = nil, map[string]bool{}, 0, nil, nil, spent
		for index := range b.items {
			if cmp.Or(b.results[index].Status, pending) == pending {
				b.queue = append(b.queue, index)
			}
		}
		b.recount()
		places := b.places()
		tabs := min(b.Pace.Concurrency, (len(b.queue)+len(places)-1)/len(places))
		b.tally.Lost = nil
		b.mu.Unlock()
		scope := b.scope()
		defer scope.release()
		var all sync.WaitGroup
		needed, enough := context.WithCancel(ctx)
		defer enough()
		for _, at := range places {
			for range tabs {
				all.Go((&lane{bulk: b, place: at, scope: scope}).worker(ctx, needed, enough))
			}
		}
		all.Wait()
		b.conclude(ctx)
	})
}

// next waits for an item whose address no other tab is at, and takes its steps from the budget.
func (b *bulk) next(ctx context.Context) (index int, it item, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for ; len(b.queue)+b.inHand > 0 && b.halted == nil && ctx.Err() == nil; b.freed.Wait() {
		for at, index := range b.queue[:min(len(b.queue), lookAhead)] {
			if it = b.item(index); b.busy[it.URL] {
				continue
			}
			// An item that could not be finished is not begun.
			steps := len(startingAt(b.Flows[it.Script], it.URL).Steps)
			if b.left == 0 {
				b.halted = action.Errorf(action.RunHalted, "The trial is over. See that it went well before you run the rest.")
			} else if b.Pace.Budget > 0 && b.tally.Spent+steps > b.Pace.Budget {
				b.halted = action.Errorf(action.RunHalted, "Its action_budget of %d steps is spent.", b.Pace.Budget).WithHint("Give a larger action_budget to go on.")
			}
			if b.halted != nil {
				return 0, it, false
			}
			b.inHand++
			copy(b.queue[1:], b.queue[:at])
			b.queue, b.left, b.tally.Spent, b.busy[it.URL] = b.queue[1:], b.left-1, b.tally.Spent+steps, it.URL != ""
			return index, it, true
		}
	}
	return 0, it, false
}

// spend takes the steps of one more try from the budget, if it has them.
func (b *bulk) spend(steps int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.halted != nil || b.Pace.Budget > 0 && b.tally.Spent+steps > b.Pace.Budget {
		return false
	}
	b.tally.Spent += steps
	return true
}

// finish notes how an item ended. halt, if set, stops all tabs from taking another.
func (b *bulk) finish(index int, it item, result ItemResult, unspent int, halt *action.Error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.record(index, result); err != nil {
		halt = action.AsError(err)
	}
	b.inHand--
	switch {
	case result.Status == done:
		b.inARow = 0
	case result.orphaned && result.Status == pending:
		b.putBack(index)
	case !result.orphaned && result.Status != pending:
		b.inARow++
	}
	if b.inARow >= mostInARow && len(b.queue) > 0 && halt == nil {
		halt = action.Errorf(action.RunHalted, "%d items in a row have failed, the last with: %s", b.inARow, result.Message)
	}
	if b.tally.Spent -= unspent; halt != nil && (b.halted == nil || halt.Code == action.NeedsHuman) {
		b.halted = halt
	}
	delete(b.busy, it.URL)
	b.freed.Broadcast()
	if result = b.resultOf(index); result.Status != pending {
		result.Vars = nil
		b.Events.Publish("item", b.job.Session, eventOf(b.ID, result))
	}
	tally := b.tally
	_ = b.update(b.job, func() { b.job.Tally = tally }) // The outcomes are what counts after a restart.
}

// closeTabs closes the tabs of the run, which may be left from before a pause or a restart, and
// lets go of its pool.
func (b *bulk) closeTabs(ctx context.Context) {
	var tabs []string
	b.Runner.mu.Lock()
	tabs, b.job.Tabs = b.job.Tabs, nil
	b.Runner.mu.Unlock()
	for _, at := range b.places() {
		if b.Sessions.CloseTabs(context.WithoutCancel(ctx), at.session, tabs...); at.number > 0 {
			b.Sessions.LetGo(at.choice)
		}
	}
}

// conclude records how a stretch of the run ended.
func (b *bulk) conclude(ctx context.Context) {
	if b.life.Err() != nil {
		return
	}
	j, unwritten := b.job, b.writeResults()
	b.mu.Lock()
	tally, halted, walled := b.tally, b.halted, b.walled
	b.mu.Unlock()
	if tally.ResultsFile = b.Pace.Output; unwritten != nil {
		b.Log.Warn("results were not written", "error", unwritten)
		tally.ResultsFile = ""
	}
	if walled != nil && ctx.Err() == nil && tally.Pending > 0 {
		_ = walled.perform(ctx, "show", false, func(ctx context.Context, call *action.Call) error { return session.Of(call).Show(ctx, walled.tabID(0)) })
	} else {
		b.closeTabs(ctx)
	}
	_ = b.update(j, func() {
		again := fmt.Sprintf(`resume_run {"run_id":%q`, j.ID)
		switch j.Tally = tally; {
		case tally.Done == tally.Total:
			j.Status, j.Halt = done, Halt{}
		case ctx.Err() != nil: // Whoever stopped it says so.
		case halted != nil && halted.Code == action.Stopped:
			j.end(stopped, halted.Code, halted.Message)
		case tally.Pending > 0:
			halted = cmp.Or(halted, tally.whyNoFurther())
			j.Status, j.Halt = paused, haltOf(j, pauseCode(halted.Code), halted.Message)
			if walled != nil {
				b.watch(j, func(ctx context.Context) { b.awaitLogin(ctx, walled) })
			} else {
				j.Hint = fmt.Sprintf(`%s %s} goes on with the rest.`, halted.Hint, again)
			}
		default:
			j.end(failed, map[bool]action.Code{true: action.OutcomeUnknown, false: action.RunHalted}[tally.Failed == 0], "")
		}
	})
}

func (b *bulk) awaitLogin(ctx context.Context, walled *replay) {
	if walled.outlastWall(ctx) {
		_ = b.update(b.job, func() {
			if ctx.Err() == nil && b.job.Status == paused {
				b.launch()
			}
		})
	}
}

// resumeBulk goes on with what is left of a run of many items, also of one that has ended.
func (r *Runner) resumeBulk(ctx context.Context, call *action.Call, j *job, in resumption) (*Run, error) {
	r.opening.Lock()
	err := r.requeue(call, j, in)
	r.opening.Unlock()
	if err != nil {
		return nil, err
	}
	session.Of(call).Yield()
	return r.await(ctx, j, in.Waits(), false)
}

func (r *Runner) requeue(call *action.Call, j *job, in resumption) error {
	run, _ := r.snapshot(j)
	switch {
	case run.Status == running:
		return nil
	case run.Status == done:
		return action.Errorf(action.BadRequest, "That run is done already.").WithHint("Start another with dispatch.")
	case in.Selector != "" || in.Point || in.Skip:
		return action.Errorf(action.BadRequest, "A dispatch takes no element, and skips nothing.").WithHint("Run the workflow once by itself to teach it, and then resume this with retry.")
	}
	b, err := r.bulkOf(j)
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := mayResume(call.Caller, b.Caller); err != nil {
		return err
	}
	for _, number := range in.Items {
		if status := b.results[number-1].Status; status != failed && status != unknown {
			return action.Errorf(action.BadRequest, "Item %d has not failed.", number).WithHint("run_status lists those that have.")
		}
	}
	if err := b.restoreSecrets(in); err != nil {
		return err
	}
	for index, result := range b.results {
		if in.Retry && result.Status == failed && !result.Sent || slices.Contains(in.Items, index+1) {
			if err := b.record(index, ItemResult{Status: pending}); err != nil {
				return err
			}
		}
	}
	if in.Retry {
		b.refreshScripts()
	}
	if b.Pace.Budget, b.left = cmp.Or(max(in.Budget, 0), b.Pace.Budget), -1; call.Caller.Role != action.Owner {
		b.Caller.Role = action.Agent
	}
	if err := r.savePlan(b.bulkPlan); err != nil {
		return err
	}
	r.reopen(j)
	return r.update(j, func() {
		if j.bulk = b; j.Status == paused {
			b.launch()
		}
	})
}

// restoreSecrets takes the secret values that a restart has lost. No other value can be changed.
func (b *bulk) restoreSecrets(in resumption) error {
	if b.job.secrets == nil {
		b.job.secrets = map[int]workflow.Values{}
	}
	for name, value := range in.Vars {
		if slices.Contains(b.Differing, name) && len(in.Items) != 1 {
			return action.Errorf(action.BadRequest, "The items had different values for %s.", name).WithHint("Give it for one item at a time, or dispatch the rest anew.")
		}
		taken := false
		for index := range b.items {
			if slices.Contains(b.item(index).Withheld, name) && (!slices.Contains(b.Differing, name) || in.Items[0] == index+1) {
				if taken = true; b.job.secrets[index] == nil {
					b.job.secrets[index] = workflow.Values{}
				}
				b.job.secrets[index][name] = fmt.Sprint(value)
			}
		}
		if !taken {
			return action.Errorf(action.BadRequest, "A dispatch takes back only its secret values, and %.64s is none.", name).WithHint("To change an item, dispatch it anew.")
		}
	}
	return nil
}

// refreshScripts takes up what the scripts have learned since the run began, and no other change.
func (b *bulk) refreshScripts() {
	for name, flow := range b.Flows {
		now, err := b.Library.Load(name)
		for i := 0; err == nil && len(now.Steps) == len(flow.Steps) && i < len(flow.Steps); i++ {
			if len(now.Steps[i].Learned) > 0 && now.Steps[i].Sentence() == flow.Steps[i].Sentence() {
				flow.Steps[i].Learned, flow.Author = now.Steps[i].Learned, cmp.Or(now.Author, flow.Author)
			}
		}
	}
}

// reopen makes a run that has ended a paused one.
func (r *Runner) reopen(j *job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.isOver() {
		j.Status, j.Ended, j.release = paused, time.Time{}, r.Sessions.Hold(j.Session, j.Client)
	}
}

// recoverBulk pauses a run of many items that a restart cut short.
func (r *Runner) recoverBulk(j *job) {
	b, err := r.bulkOf(j)
	_ = r.update(j, func() {
		if err != nil {
			j.end(failed, action.Internal, action.AsError(err).Message)
			return
		}
		b.tally = j.Tally
		b.recount()
		if j.Tally, j.bulk = b.tally, b; j.Status == running || j.Code == action.NeedsHuman {
			j.Status, j.Halt = paused, haltOf(j, action.RunHalted, "The daemon ended during the run.")
			j.Hint = fmt.Sprintf(`resume_run {"run_id":%q} goes on with the rest, and repeats nothing that was sent.`, j.ID)
		}
	})
}
