package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/run"
)

const workKindName = "bridge"

// WorkKind is the kind of the runs that [Work] makes.
var WorkKind = run.Kind{Name: workKindName, Restore: restoreWork}

// Work is long work that a bridge does in Go. It is a run like any other, but for this: it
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

// Result is what finished work gives.
type Result struct {
	// Report is what an agent reads.
	Report, Answer string
	Outputs        map[string]any
}

// Progress is how work tells its run where it stands.
type Progress struct {
	update func(change func(*run.Record)) error
}

// Step says which step is in hand, from 1.
func (p *Progress) Step(number int, sentence string) {
	_ = p.update(func(r *run.Record) { r.Step, r.Sentence = number, sentence }) // Only Sent must be on the disk.
}

// Tab names the tab that the work uses, which is the one that the person is shown.
func (p *Progress) Tab(id string) {
	_ = p.update(func(r *run.Record) { r.Tabs = []string{id} })
}

// Sent records whether something that must not be repeated has gone out. Call it before sending,
// and do not send if it fails.
func (p *Progress) Sent(sent bool) error {
	return p.update(func(r *run.Record) { r.Sent = sent })
}

// Finish gives the result, for when Do has returned.
func (p *Progress) Finish(result Result) {
	_ = p.update(func(r *run.Record) { r.Report, r.Answer, r.Outputs = result.Report, result.Answer, result.Outputs })
}

// Run starts the work as a run, and waits as long as was asked. As a step of another run, the work is
// done in place, so that the step is not over before the work is.
func (w Work) Run(ctx context.Context, runner *run.Runner, call *action.Call, wait run.Waiting) (*run.Run, error) {
	first := run.Run{Kind: workKindName, IsWork: true, Workflow: w.Name, Step: 1, Steps: w.Steps, Site: journal.SiteOf(call.URL)}
	if call.InBackground() {
		return w.runInPlace(ctx, call, run.Record{Run: first})
	}
	timeout := cmp.Or(call.Timeout, action.DefaultTimeout)
	h, err := runner.Start(call, first, func(h *run.Handle) run.Job {
		j := &workJob{handle: h, actor: run.Actor{Dispatcher: runner.Dispatcher, Caller: call.Caller, Session: call.Session, Timeout: timeout}}
		j.work.Store(&w)
		return j
	})
	if err != nil {
		return nil, err
	}
	return h.Await(ctx, call, wait)
}

func (w Work) runInPlace(ctx context.Context, call *action.Call, record run.Record) (*run.Run, error) {
	record.Status = run.Running
	err := w.Do(ctx, call, &Progress{func(change func(*run.Record)) error {
		change(&record)
		return nil
	}})
	if err == nil {
		record.Conclude(run.Outcome{Status: run.Done})
		return run.ReportSteps(record.Run)
	}
	// The run around it would take any other code as leave to do the step again.
	if failure := action.AsError(err); record.Sent && failure.Code != action.Stopped {
		err = action.Errorf(action.OutcomeUnknown, "%s", failure.Message).WithHint("It was sent, so look at the page before you repeat it.")
	}
	return nil, err
}

func (w Work) isEndedBy(code action.Code) bool {
	return slices.Contains([]action.Code{action.BadRequest, action.Forbidden, action.NotFound}, code) || slices.Contains(w.Ends, code)
}

// workJob is the job of such a run.
type workJob struct {
	handle *run.Handle
	actor  run.Actor
	// work is dropped when the run ends, with all that its functions hold.
	work atomic.Pointer[Work]
}

// restoreWork ends work that a restart cut short.
func restoreWork(h *run.Handle) run.Job {
	_ = h.Update(func(r *run.Record) { // One that had ended stays as it is.
		code := action.RunHalted
		if r.Sent {
			code = action.OutcomeUnknown
		}
		r.Continue() // Why it had paused no longer matters.
		r.Conclude(run.Outcome{Status: run.Failed, Code: code, Reason: run.Interrupted})
	})
	return &workJob{handle: h}
}

func (j *workJob) Start() error {
	j.launch()
	return nil
}

func (j *workJob) launch() {
	work := j.work.Load()
	j.handle.Launch(func(ctx context.Context) run.Outcome {
		failure := action.AsError(j.actor.Perform(ctx, work.Name, func(ctx context.Context, call *action.Call) error {
			return work.Do(ctx, call, &Progress{j.handle.Update})
		}))
		outcome := j.outcomeOf(work, failure)
		if tabs := j.handle.Record().Tabs; outcome.Watch != nil && ctx.Err() == nil && len(tabs) > 0 {
			j.actor.Show(ctx, tabs[0])
		}
		if outcome.IsFinal() {
			j.work.Store(nil)
		}
		return outcome
	})
}

func (j *workJob) outcomeOf(work *Work, failure *action.Error) run.Outcome {
	if failure == nil {
		return run.Outcome{Status: run.Done}
	}
	outcome := run.Outcome{Status: run.Paused, Code: failure.Code, Reason: failure.Message}
	switch {
	case failure.Code == action.Stopped:
		outcome.Status = run.Stopped
		return outcome
	case work.isEndedBy(failure.Code):
		outcome.Status, outcome.Hint = run.Failed, failure.Hint
		return outcome
	case failure.Code == action.NeedsHuman:
		outcome.Hint, outcome.Watch = run.PersonHint(j.handle.ID), func(ctx context.Context) { j.awaitPerson(ctx, work) }
		return outcome
	case j.handle.Record().Sent:
		outcome.Code = action.OutcomeUnknown
	case failure.Code != action.ConfirmationRequired:
		outcome.Code = action.RunHalted
	}
	next := fmt.Sprintf(`resume_run {"run_id":%q} goes on, and repeats nothing that was sent.`, j.handle.ID)
	outcome.Hint = strings.TrimSpace(failure.Hint + " " + next)
	return outcome
}

// awaitPerson goes on once the person has done what they were needed for.
func (j *workJob) awaitPerson(ctx context.Context, work *Work) {
	isThrough := func(ctx context.Context) (cleared bool, err error) {
		err = j.actor.Peek(ctx, func(ctx context.Context, call *action.Call) error {
			cleared = work.Cleared(ctx, call)
			return nil
		})
		return cleared, err
	}
	if run.AwaitPerson(ctx, isThrough) {
		j.handle.IfStillPaused(ctx, j.launch)
	}
}

// Resume passes over what was sent in any case, so skip may ask for that.
func (j *workJob) Resume(_ context.Context, call *action.Call, in run.Resumption) error {
	record := j.handle.Record()
	if record.Status != run.Paused {
		return in.NotPaused(record.Run)
	}
	if _, err := run.ResumedBy(call.Caller, j.actor.Caller); err != nil {
		return err
	}
	namesElement, changesCourse := in.Selector != "" || in.Point, in.Retry || in.Skip && !record.Sent
	if namesElement || changesCourse || len(in.Vars) > 0 {
		return action.Errorf(action.BadRequest, "%s only goes on from where it is, and never repeats what it has sent.", record.Workflow).
			WithHint("Give run_id alone, or end it with stop_run.")
	}
	j.launch()
	return nil
}

func (j *workJob) Stop(context.Context) string {
	j.work.Store(nil)
	return ""
}

func (j *workJob) Report(r run.Run) (*run.Run, error) { return run.ReportSteps(r) }
