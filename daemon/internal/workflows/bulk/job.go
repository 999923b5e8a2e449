package bulk

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
)

// job is one run of many items.
type job struct {
	bulk   *Bulk
	handle *run.Handle
	// live is dropped when the run ends. The items are then read from the database when they are needed.
	live atomic.Pointer[batch]
	// secrets are the items' values that are not saved. They outlast the batch, since a run that has ended can be resumed.
	secrets map[int]workflow.Values
}

// batch is the run's items and their results.
func (j *job) batch() (*batch, error) {
	if b := j.live.Load(); b != nil {
		return b, nil
	}
	return j.bulk.loadBatch(j.handle)
}

// restore pauses a run that a restart cut short.
func (s *Bulk) restore(h *run.Handle) run.Job {
	j, record := &job{bulk: s, handle: h}, h.Record()
	if record.IsOver() {
		return j
	}
	b, err := s.loadBatch(h)
	if err != nil {
		h.Conclude(j.ending(run.Failed, action.Internal, action.AsError(err).Message))
		return j
	}
	b.tally = record.Tally
	if record.Status == run.Running {
		b.tally.ResultsFile = b.saveResults()
	}
	b.recount()
	j.live.Store(b)
	_ = h.Update(func(r *run.Record) { r.Tally = b.tally }) // They can be counted again.
	if record.Status == run.Running || record.Code == action.NeedsHuman {
		hint := fmt.Sprintf(`resume_run {"run_id":%q} goes on with the rest, and repeats nothing that was sent.`, h.ID)
		h.Conclude(run.Outcome{Status: run.Paused, Code: action.RunHalted, Reason: run.Interrupted, Hint: hint})
	}
	return j
}

func (j *job) Start() error {
	b := j.live.Load()
	if err := b.insert(); err != nil {
		j.live.Store(nil)
		return err
	}
	j.launch(b)
	return nil
}

func (j *job) launch(b *batch) {
	j.handle.Launch(func(ctx context.Context) run.Outcome {
		b.work(ctx)
		if j.handle.IsShuttingDown() {
			return run.Outcome{Status: run.Stopped}
		}
		outcome := j.wrapUp(ctx, b)
		if outcome.IsFinal() {
			j.live.Store(nil)
		}
		return outcome
	})
}

// wrapUp writes the results once the tabs have come to rest, and says how the run stands.
func (j *job) wrapUp(ctx context.Context, b *batch) run.Outcome {
	file := b.saveResults()
	b.mu.Lock()
	tally, cause, atLogin := b.tally, b.halted, b.atLogin
	b.mu.Unlock()
	tally.ResultsFile = file
	if atLogin != nil && ctx.Err() == nil && tally.Pending > 0 {
		atLogin.Show(ctx, atLogin.Tabs[0])
	} else {
		b.closeTabs(ctx)
	}
	_ = j.handle.Update(func(r *run.Record) { r.Tally = tally }) // The outcome saves it again.
	switch {
	case tally.Done+tally.Skipped == tally.Total:
		return run.Outcome{Status: run.Done}
	case cause != nil && cause.Code == action.Stopped:
		return j.ending(run.Stopped, cause.Code, cause.Message)
	case tally.Pending > 0:
		return j.pause(b, cmp.Or(cause, whyNoFurther(tally)), atLogin)
	case tally.Failed == 0:
		return j.ending(run.Failed, action.OutcomeUnknown, "")
	}
	return j.ending(run.Failed, action.RunHalted, "")
}

func whyNoFurther(tally run.Tally) *action.Error {
	if len(tally.Lost) > 0 {
		return halted("No browser of the pool is left.").WithHint("Bring one back.")
	}
	return halted("It could not go on.")
}

// pause waits for resume_run or, if a player stands at a login, for the person.
func (j *job) pause(b *batch, cause *action.Error, atLogin *replay.Player) run.Outcome {
	outcome := run.Outcome{Status: run.Paused, Code: run.PauseCode(cause.Code), Reason: cause.Message}
	if atLogin == nil {
		outcome.Hint = fmt.Sprintf(`%s resume_run {"run_id":%q} goes on with the rest.`, cause.Hint, j.handle.ID)
		return outcome
	}
	wait := atLogin.LoginWait()
	outcome.Hint, outcome.Watch = run.PersonHint(j.handle.ID), func(ctx context.Context) {
		if wait(ctx) {
			j.handle.IfStillPaused(ctx, func() { j.launch(b) })
		}
	}
	return outcome
}

func (j *job) ending(status string, code action.Code, reason string) run.Outcome {
	return run.Outcome{Status: status, Code: code, Reason: reason, Hint: j.hintAtEnd()}
}

func (j *job) hintAtEnd() string {
	return fmt.Sprintf(`resume_run {"run_id":%q} does what is left; with "retry":true also the failures that sent nothing. `+
		`Check the others on the site, and name those to do again in "items".`, j.handle.ID)
}

func (j *job) Stop(ctx context.Context) string {
	if b := j.live.Swap(nil); b != nil {
		b.closeTabs(ctx)
	}
	return j.hintAtEnd()
}

// Unfinished implements [run.ItemLister].
func (j *job) Unfinished(r run.Run) []run.ItemResult {
	if r.Done == r.Total {
		return nil
	}
	b, err := j.batch()
	if err != nil {
		return nil // The counts stand without them.
	}
	return b.unfinished(r)
}

func (j *job) Report(r run.Run) (*run.Run, error) {
	if !r.IsHalted() {
		return r.WithText(textOf(r)), nil
	}
	verb := map[string]string{run.Paused: "paused", run.Stopped: "was stopped", run.Failed: "ended with items that are not done"}[r.Status]
	message := strings.TrimSpace(fmt.Sprintf("The run %s %s. %s", r.ID, verb, r.Reason))
	return r.WithText(textOf(r)), action.Errorf(r.Code, "%s", message).WithHint("%s", r.Hint)
}

func textOf(r run.Run) string {
	lines := []string{r.Summary()}
	if r.Status == run.Running {
		lines[0] += fmt.Sprintf(` run_status {"run_id":%q} waits on, agent_status gives results, and stop_run ends it.`, r.ID)
	} else if r.ResultsFile != "" {
		lines[0] += " The results are in " + r.ResultsFile
	}
	for i, result := range r.Unfinished {
		if i == 25 || result.Status == pending && r.Pending > 5 {
			return strings.Join(append(lines, "… agent_status and the results file have the rest."), "\n")
		}
		lines = append(lines, lineOf(result))
	}
	return strings.Join(lines, "\n")
}
