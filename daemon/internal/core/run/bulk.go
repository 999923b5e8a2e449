package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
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
	// Known is the last of the sent rows against which the items were checked.
	Known int64 `json:"known,omitempty"`
	// Skipped are the items that were left out then, with what had become of each.
	Skipped map[int]string `json:"skipped,omitempty"`
	// Insisted are the items that someone has asked for by number, whatever other runs have sent.
	Insisted map[int]bool `json:"insisted,omitempty"`
}

// The names of runs whose items name their own scripts.
const mixedDispatch, mixedTasks = "dispatch", "tasks"

// followRename gives the one script of a run the name that the run has now.
func (p *bulkPlan) followRename(name string) {
	if len(p.Flows) > 1 || name == mixedDispatch || name == mixedTasks {
		return
	}
	for _, flow := range p.Flows {
		flow.Name = name
	}
}

// bulk is the working state of such a run. Its lock is taken before the runner's.
type bulk struct {
	*Runner
	bulkPlan
	job   *job
	items [][]byte
	// scripts are the names of its workflows, which can be read without its lock.
	scripts []string
	// tracked are the scripts whose rows are remembered.
	tracked map[string]bool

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
	b.tracked = map[string]bool{}
	for script, flow := range p.Flows {
		b.scripts, b.tracked[script] = append(b.scripts, flow.Name), r.isTracked(flow)
	}
	for index, earlier := range p.Skipped {
		b.results[index] = skippedAs(earlier)
	}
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
	case result.Status == skipped && b.left >= 0:
		b.left++
	case result.Status == skipped:
	case result.orphaned && result.Status == pending:
		b.putBack(index)
	case !result.orphaned && result.Status != pending:
		b.inARow++
	}
	if b.inARow >= mostInARow && len(b.queue) > 0 && halt == nil {
		halt = action.Errorf(action.RunHalted, "%d items in a row did not get through, the last with: %s", b.inARow, result.Message)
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

// saveResults writes the results file and gives its path, or "" if it could not be written.
func (b *bulk) saveResults() string {
	if err := b.writeResults(); err != nil {
		b.Log.Warn("results were not written", "error", err)
		return ""
	}
	return b.Pace.Output
}

// conclude records how a stretch of the run ended.
func (b *bulk) conclude(ctx context.Context) {
	if b.life.Err() != nil {
		return
	}
	j, file := b.job, b.saveResults()
	b.mu.Lock()
	tally, halted, walled := b.tally, b.halted, b.walled
	b.mu.Unlock()
	tally.ResultsFile = file
	if walled != nil && ctx.Err() == nil && tally.Pending > 0 {
		_ = walled.perform(ctx, "show", false, func(ctx context.Context, call *action.Call) error { return session.Of(call).Show(ctx, walled.tabID(0)) })
	} else {
		b.closeTabs(ctx)
	}
	_ = b.update(j, func() {
		again := fmt.Sprintf(`resume_run {"run_id":%q`, j.ID)
		switch j.Tally = tally; {
		case tally.Done+tally.Skipped == tally.Total:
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
		return in.tooLate()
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
	if err := b.accept(call.Caller, in); err != nil {
		return err
	}
	r.reopen(j)
	return r.update(j, func() {
		if j.bulk = b; j.Status == paused {
			b.launch()
		}
	})
}

// accept takes what a resumption changes, once all of it is saved. The caller holds the bulk's lock.
func (b *bulk) accept(by action.Caller, in resumption) error {
	secrets, err := b.secretsWith(in)
	if err != nil {
		return err
	}
	next, err := b.withAddresses(b.unseal)
	if err != nil {
		return err
	}
	next.Caller, next.Pace.Budget = resumedBy(by, next.Caller), cmp.Or(max(in.Budget, 0), next.Pace.Budget)
	if in.Retry {
		next.Flows = b.refreshedScripts()
	}
	next.Insisted = map[int]bool{}
	maps.Copy(next.Insisted, b.Insisted)
	for _, number := range in.Items {
		next.Insisted[number-1] = true
	}
	var again []int
	for index, result := range b.results {
		if in.Retry && result.Status == failed && !result.Sent || slices.Contains(in.Items, index+1) {
			again = append(again, index)
		}
	}
	if err := b.saveResumption(next, again); err != nil {
		return err
	}
	for _, index := range again {
		b.note(index, ItemResult{Item: index + 1, Status: pending})
	}
	b.Caller, b.Pace, b.Flows, b.Insisted = next.Caller, next.Pace, next.Flows, next.Insisted
	b.job.secrets, b.left = secrets, -1
	return nil
}

// secretsWith are the items' secret values, with those that a restart had lost. No other value can be changed.
func (b *bulk) secretsWith(in resumption) (map[int]workflow.Values, error) {
	secrets := map[int]workflow.Values{}
	for index, values := range b.job.secrets {
		secrets[index] = maps.Clone(values)
	}
	for name, value := range in.Vars {
		differs := slices.Contains(b.Differing, name)
		if differs && len(in.Items) != 1 {
			return nil, action.Errorf(action.BadRequest, "The items had different values for %s.", name).
				WithHint("Give it for one item at a time, or dispatch the rest anew.")
		}
		taken := false
		for index := range b.items {
			if differs && in.Items[0] != index+1 || !slices.Contains(b.item(index).Withheld, name) {
				continue
			}
			if secrets[index] == nil {
				secrets[index] = workflow.Values{}
			}
			secrets[index][name], taken = fmt.Sprint(value), true
		}
		if !taken {
			return nil, action.Errorf(action.BadRequest, "A dispatch takes back only its secret values, and %.64s is none.", name).
				WithHint("To change an item, dispatch it anew.")
		}
	}
	return secrets, nil
}

// refreshedScripts are the scripts with what they have learned since the run began, and no other change.
func (b *bulk) refreshedScripts() map[string]*workflow.Workflow {
	flows := map[string]*workflow.Workflow{}
	for name, was := range b.Flows {
		flow := *was
		flow.Steps, flows[name] = slices.Clone(was.Steps), &flow
		now, err := b.Library.Load(flow.Name)
		for i := 0; err == nil && len(now.Steps) == len(flow.Steps) && i < len(flow.Steps); i++ {
			if len(now.Steps[i].Learned) > 0 && now.Steps[i].Sentence() == flow.Steps[i].Sentence() {
				flow.Steps[i].Learned, flow.Author = now.Steps[i].Learned, cmp.Or(now.Author, flow.Author)
			}
		}
	}
	return flows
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
	file := j.ResultsFile
	if err == nil && j.Status == running {
		file = b.saveResults()
	}
	_ = r.update(j, func() {
		if err != nil {
			j.end(failed, action.Internal, action.AsError(err).Message)
			return
		}
		b.tally = j.Tally
		b.tally.ResultsFile = file
		b.recount()
		if j.Tally, j.bulk = b.tally, b; j.Status == running || j.Code == action.NeedsHuman {
			j.Status, j.Halt = paused, haltOf(j, action.RunHalted, "The daemon ended during the run.")
			j.Hint = fmt.Sprintf(`resume_run {"run_id":%q} goes on with the rest, and repeats nothing that was sent.`, j.ID)
		}
	})
}
