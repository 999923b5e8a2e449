package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/session"
)

// Waiting is part of the input of an action that starts [Work].
type Waiting = waiting

// Work is long work that another feature does in Go. It is a run like any other, but for this: it
// does not outlast the daemon, and there is nothing to point at or to retry.
//
// Its action must be declared with Steps, since the work has no one deadline.
type Work struct {
	// Name stands where a workflow's would.
	Name  string
	Steps int
	// Do does the work, as the caller. After a pause it is called again, and goes on from where it was.
	// NEEDS_HUMAN pauses the run until Cleared. BAD_REQUEST, FORBIDDEN and NOT_FOUND end it, and any
	// other failure pauses it until resume_run.
	Do func(context.Context, *action.Call, *Progress) error
	// Ends are further codes that end it.
	Ends []action.Code
	// Cleared reports whether the person has done what was needed.
	Cleared func(context.Context, *action.Call) bool
}

// Outcome is what finished work gives.
type Outcome struct {
	// Report is what an agent reads.
	Report, Answer string
	Outputs        map[string]any
}

// Progress is how work tells its run where it stands.
type Progress struct {
	record func(change func(*progress)) error
}

// Step says which step is in hand, from 1.
func (p *Progress) Step(number int, sentence string) {
	_ = p.record(func(run *progress) { run.Step, run.Sentence = number, sentence }) // Only Sent must be on the disk.
}

// Tab names the tab that the work uses, which is the one that the person is shown.
func (p *Progress) Tab(id string) {
	_ = p.record(func(run *progress) { run.Tabs = []string{id} })
}

// Sent records whether something that must not be repeated has gone out. Call it before sending,
// and do not send if it fails.
func (p *Progress) Sent(sent bool) error {
	return p.record(func(run *progress) { run.Sent = sent })
}

// Finish gives the outcome, for when Do has returned.
func (p *Progress) Finish(o Outcome) {
	_ = p.record(func(run *progress) { run.Report, run.Answer, run.Outputs = o.Report, o.Answer, o.Outputs })
}

// worker is the working state of such a run.
type worker struct {
	Work
	// as performs in the caller's name.
	as *replay
}

// Do starts work as a run, and waits as long as was asked. As a step of another run, the work is
// done in place, so that the step is not over before the work is.
func (r *Runner) Do(ctx context.Context, call *action.Call, work Work, wait Waiting) (*Run, error) {
	run := Run{Workflow: work.Name, Step: 1, Steps: work.Steps, Site: journal.SiteOf(call.URL)}
	if call.InBackground() {
		return inPlace(ctx, call, work, run)
	}
	j := r.add(call, run)
	session.Of(call).Yield()
	_ = r.update(j, func() {
		as := &replay{Runner: r, job: j, plan: plan{Caller: call.Caller, Timeout: cmp.Or(call.Timeout, action.DefaultTimeout)}}
		j.IsWork, j.worker = true, &worker{work, as}
		j.worker.launch()
	})
	return r.await(ctx, j, wait.Waits(), false)
}

func inPlace(ctx context.Context, call *action.Call, work Work, run Run) (*Run, error) {
	state := progress{Run: run}
	err := work.Do(ctx, call, &Progress{func(change func(*progress)) error { change(&state); return nil }})
	if err == nil {
		state.Status, state.Halt, state.Sentence = done, Halt{}, ""
		return &state.Run, nil
	}
	// The run around it would take any other code as leave to do the step again.
	if failure := action.AsError(err); state.Sent && failure.Code != action.Stopped {
		err = action.Errorf(action.OutcomeUnknown, "%s", failure.Message).WithHint("It was sent, so look at the page before you repeat it.")
	}
	return nil, err
}

// launch sets the work going. The caller holds the lock.
func (w *worker) launch() {
	r, j := w.as.Runner, w.as.job
	r.begin(j, func(ctx context.Context) {
		w.conclude(ctx, w.as.perform(ctx, w.Name, false, func(ctx context.Context, call *action.Call) error {
			return w.Do(ctx, call, &Progress{func(change func(*progress)) error { return r.update(j, func() { change(&j.progress) }) }})
		}))
	})
}

// conclude records how a stretch of the work ended.
func (w *worker) conclude(ctx context.Context, err error) {
	r, j, failure := w.as.Runner, w.as.job, action.AsError(err)
	if r.life.Err() != nil || ctx.Err() != nil && err != nil {
		return // The next daemon, or whoever stopped it, says how it stands.
	}
	if failure != nil && failure.Code == action.NeedsHuman && len(j.Tabs) > 0 {
		_ = w.as.perform(ctx, "show", false, func(ctx context.Context, call *action.Call) error { return session.Of(call).Show(ctx, j.Tabs[0]) })
	}
	_ = r.update(j, func() {
		switch {
		case failure == nil:
			j.Status, j.Halt, j.Sentence = done, Halt{}, ""
		case failure.Code == action.Stopped:
			j.end(stopped, failure.Code, failure.Message)
		case slices.Contains([]action.Code{action.BadRequest, action.Forbidden, action.NotFound}, failure.Code), slices.Contains(w.Ends, failure.Code):
			j.end(failed, failure.Code, failure.Message)
			j.Hint = cmp.Or(failure.Hint, j.Hint)
		case failure.Code == action.NeedsHuman:
			j.Status, j.Halt = paused, haltOf(j, failure.Code, failure.Message)
			r.watch(j, w.awaitPerson)
		default:
			j.Status, j.Halt = paused, haltOf(j, action.RunHalted, failure.Message)
			j.Hint = strings.TrimSpace(fmt.Sprintf(`%s resume_run {"run_id":%q} goes on, and repeats nothing that was sent.`, failure.Hint, j.ID))
			if j.Sent {
				j.Code = action.OutcomeUnknown
			} else if failure.Code == action.ConfirmationRequired {
				j.Code = failure.Code
			}
		}
	})
}

// awaitPerson goes on once what the person was needed for has been seen to be done, twice running.
func (w *worker) awaitPerson(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, personWait)
	defer cancel()
	for clear := 0; clear < 2; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(loginPoll):
		}
		if err := w.as.perform(ctx, "watch", true, func(ctx context.Context, call *action.Call) error {
			if clear++; !w.Cleared(ctx, call) {
				clear = 0
			}
			return nil
		}); err != nil {
			return
		}
	}
	_ = w.as.update(w.as.job, func() {
		if ctx.Err() == nil && w.as.job.Status == paused {
			w.launch()
		}
	})
}

// resume is resume_run for work. What was sent is passed over in any case, so skip may ask for that.
// The caller holds the lock.
func (w *worker) resume(in resumption) error {
	if in.Selector != "" || in.Point || in.Retry || in.Skip && !w.as.job.Sent || len(in.Vars) > 0 {
		return action.Errorf(action.BadRequest, "%s only goes on from where it is, and never repeats what it has sent.", w.Name).WithHint("Give run_id alone, or end it with stop_run.")
	}
	w.launch()
	return nil
}

// abandon ends work that a restart cut short.
func (r *Runner) abandon(j *job) {
	_ = r.update(j, func() {
		code := action.RunHalted
		if j.Status = running; j.Sent {
			code = action.OutcomeUnknown
		}
		j.end(failed, code, "The daemon ended during the run.")
	})
}
