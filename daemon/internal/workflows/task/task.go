// Package task keeps an agent honest on unfamiliar ground: each step is watched, a task is done only
// when a check has passed, and one that goes nowhere pauses. A task is a run that its caller takes forward step by step.
package task

import (
	"context"
	"os"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

const kindName = "task"

// Stepper aims, sends and checks a task's steps in its tabs, as [replay.Stepper] does.
type Stepper interface {
	Use(call *action.Call, variables []workflow.Variable, values workflow.Values)
	Tabs() []string
	TabID(number int) string
	TabNumber(id string) int
	HasLostPage() bool
	Forget()
	With(ctx context.Context, call *action.Call, tab int, use func(context.Context, *engine.Page) error) error
	Look(ctx context.Context, call *action.Call, tab int) (engine.Survey, error)
	Aim(ctx context.Context, call *action.Call, step workflow.Step) (map[string]any, []run.Candidate, error)
	Send(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) replay.Attempt
	WasRefused(step workflow.Step, sent replay.Attempt) bool
	Verify(ctx context.Context, call *action.Call, step workflow.Step, sent replay.Attempt) error
	Check(ctx context.Context, call *action.Call, step workflow.Step) error
}

// Tasks starts tasks, and takes them forward.
type Tasks struct {
	Home       home.Dir
	Store      *store.Store
	Policy     *policy.Policy
	Vault      *secret.Vault
	Library    *workflow.Library
	Runner     *run.Runner
	Dispatcher *action.Dispatcher
	// NewStepper makes the stepper of a task that has these tabs.
	NewStepper func(tabs []string) Stepper
}

// Kind describes tasks to the runner.
func (ts *Tasks) Kind() run.Kind {
	forget := func(id string) { _ = os.RemoveAll(ts.pictures(id)) }
	return run.Kind{Name: kindName, Stepwise: true, Restore: ts.restore, Upgrade: ts.upgrade, Forget: forget}
}

// task is the job of a task's run. It belongs to the call that has the run's turn.
type task struct {
	progress
	ts      *Tasks
	handle  *run.Handle
	stepper Stepper
	values  workflow.Values
	// exact is the plan's steps as they were given, where Plan has lost their typed text.
	exact   []workflow.Step
	attempt *replay.Attempt
	// rewinds says that what the plan had entered may be gone from the page.
	rewinds bool
	stalls  stallCounter
}

func (ts *Tasks) newTask(h *run.Handle, saved progress, tabs []string) *task {
	return &task{progress: saved, ts: ts, handle: h, stepper: ts.NewStepper(tabs), values: workflow.Values{}}
}

// restore takes up a task that an earlier daemon left. It stands as it did, but its page has been loaded anew.
func (ts *Tasks) restore(h *run.Handle) run.Job {
	record := h.Record()
	t := ts.newTask(h, progressOf(record), record.Tabs)
	t.rewinds = true
	return t
}

// begin makes a task in a tab, and gives the call its first turn.
func (ts *Tasks) begin(ctx context.Context, call *action.Call, goal, tab string, do func(context.Context, *work) error) (*Reply, error) {
	h, err := ts.Runner.Start(call, run.Run{Kind: kindName}, func(h *run.Handle) run.Job {
		return ts.newTask(h, progress{Goal: ts.Policy.Hide(goal)}, []string{tab})
	})
	if err != nil {
		return nil, err
	}
	return h.Job().(*task).inTurn(ctx, call, do)
}

// Start does nothing: the call that starts a task takes its first turn.
func (t *task) Start() error { return nil }

// Resume is resume_task.
func (t *task) Resume(ctx context.Context, call *action.Call, in run.Resumption) error {
	namesElement, changesCourse := in.Selector != "" || in.Point, in.Retry || in.Skip
	if namesElement || changesCourse || len(in.Vars) > 0 {
		return action.Errorf(action.BadRequest, "A task is only made active again.").WithHint("Give run_id alone, then take its next step.")
	}
	_, err := t.inTurn(ctx, call, func(ctx context.Context, w *work) error { return w.resume(ctx, false) })
	return err
}

// Stop logs the end of a task that stop_run cancels. If that cannot be done, it ends all the same.
func (t *task) Stop(ctx context.Context) string {
	ctx, turn, err := t.handle.TakeTurn(ctx)
	if err != nil {
		return ""
	}
	defer turn.End()
	if w := (&work{task: t, run: turn, reply: &Reply{}}); !turn.IsOver() {
		w.note(ctx, "End", statusOf(run.Stopped), engine.Survey{}, nil)
		_ = w.save()
	}
	return ""
}

// Report is for the actions on runs. A task's own say more.
func (t *task) Report(r run.Run) (*run.Run, error) {
	record := t.handle.Record()
	record.Run = r
	reply := r.WithText(stateOf(record, progressOf(record)).line())
	if !r.IsHalted() {
		return reply, nil
	}
	return reply, action.Errorf(r.Code, "Task %s is %s.", r.ID, statusOf(r.Status)).WithHint("get_task_log says what it did.")
}

// find gives the task of an id or, without one, the session's open one, or else its latest.
func (ts *Tasks) find(call *action.Call, id string) (*task, error) {
	var open []string
	var found *run.Handle
	for _, h := range ts.Runner.OfKind(kindName) {
		record := h.Record()
		switch {
		case h.ID == id && call.Caller.Reaches(record.Session):
			return h.Job().(*task), nil
		case id != "" || record.Session != call.Session:
		case !record.IsOver():
			found, open = h, append(open, h.ID)
		case found == nil || open == nil && record.Used.After(found.Record().Used):
			found = h
		}
	}
	switch {
	case len(open) > 1:
		return nil, action.Errorf(action.Ambiguous, "This session has %d open tasks: %s.", len(open), strings.Join(open, ", ")).
			WithHint("Give task_id.")
	case found != nil:
		return found.Job().(*task), nil
	case id == "":
		return nil, action.Errorf(action.NotFound, "This session has no task.").WithHint("start_task starts one.")
	}
	return nil, action.Errorf(action.NotFound, "There is no task %.40q.", id).WithHint("list_tasks lists them.")
}
