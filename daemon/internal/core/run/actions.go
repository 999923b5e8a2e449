package run

import (
	"cmp"
	"context"
	"os"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
)

// Named is the input of an action on one run.
type Named struct {
	ID string `json:"run_id" is:"positional"`
}

type statusQuery struct {
	Named
	Patient *bool `json:"patient,omitempty" doc:"Wait on while the person signs in or points; true by default." is:"rare"`
	Waiting
}

type historyQuery struct {
	Workflow string `json:"name,omitempty" doc:"Only this workflow's." alias:"workflow" is:"positional"`
	Limit    int    `json:"limit,omitempty" doc:"20 by default."`
}

type history struct {
	Runs []Run `json:"runs" doc:"Latest first."`
}

func (h *history) Text() string {
	lines := make([]string, len(h.Runs))
	for i, run := range h.Runs {
		lines[i] = run.Line()
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no runs.")
}

type picture struct {
	Data []byte `json:"data" doc:"A JPEG."`
}

// Actions follow and steer runs of every kind.
func (r *Runner) Actions() []action.Action {
	return []action.Action{
		action.New(action.Spec{
			Name: "run_status", Group: "runs", Effect: action.Reads, WhileStopped: true, Summary: "How a run stands, after waiting for it to end.",
		}, r.status),
		action.New(action.Spec{
			Name: "resume_run", Group: "runs", Effect: action.Manages, WhileReadOnly: true,
			Summary: "Go on with a paused run, with the element that it was unsure of. For ask_human, say that the person is done.",
			Detail:  "The workflow learns the element once the step has worked. A step that was sent is only checked again, unless retry is set.",
		}, r.resume),
		action.New(action.Spec{
			Name: "stop_run", Group: "runs", Effect: action.Manages, WhileReadOnly: true, WhileStopped: true, Summary: "End a run.",
		}, r.stop),
		action.New(action.Spec{
			Name: "list_runs", Group: "runs", Effect: action.Reads, WhileStopped: true, Summary: "The latest runs of workflows.",
		}, r.list),
		action.New(action.Spec{
			Name: "run_picture", Group: "studio", Effect: action.OwnerOnly, Quiet: true, WhileStopped: true,
			Summary: "The page as it was when a run paused or failed.",
		}, r.picture),
	}
}

// RefuseAsStep keeps a run from starting or steering another, whose end it would not wait for.
func RefuseAsStep(call *action.Call) error {
	if call.InBackground() {
		return action.Errorf(action.BadRequest, "%s cannot be called from inside a run.", call.Spec.Name).
			WithHint("Put its steps in this workflow; ask_human may be a step of its own.")
	}
	return nil
}

func (r *Runner) status(ctx context.Context, call *action.Call, in statusQuery) (*Run, error) {
	h, err := r.Find(call.Caller, in.ID)
	if err != nil {
		return nil, err
	}
	return h.await(ctx, call, in.Waiting, in.Patient == nil || *in.Patient)
}

func (r *Runner) resume(ctx context.Context, call *action.Call, in Resumption) (*Run, error) {
	h, err := r.Find(call.Caller, in.ID)
	if err = cmp.Or(err, RefuseAsStep(call)); err != nil {
		return nil, err
	}
	call.Target = h.Record().Workflow
	session.Of(call).Yield()
	refusal := h.resume(ctx, call, in)
	switch {
	case refusal == nil:
		return h.await(ctx, call, in.Waiting, in.Point)
	case h.Record().Status == Running:
		return nil, refusal // A front end that is given a running run waits on, and would drop the refusal.
	}
	return h.reply(), refusal
}

func (h *Handle) resume(ctx context.Context, call *action.Call, in Resumption) error {
	h.control.Lock()
	defer h.control.Unlock()
	return h.job.Resume(ctx, call, in)
}

func (r *Runner) stop(ctx context.Context, call *action.Call, in Named) (*Run, error) {
	h, err := r.Find(call.Caller, in.ID)
	if err != nil {
		return nil, err
	}
	h.Stop(ctx, "It was stopped.")
	run := h.reply()
	if run.Status != Stopped {
		return run, action.Errorf(action.BadRequest, "That run is %s already.", run.Status).WithHint("There is nothing to stop.")
	}
	call.Note("The run is stopped.")
	return run, nil
}

func (r *Runner) list(_ context.Context, call *action.Call, in historyQuery) (*history, error) {
	runs := r.Runs(func(run Run) bool {
		isWanted := in.Workflow == "" || strings.EqualFold(run.Workflow, in.Workflow)
		return isWanted && !r.asksPerson(run) && call.Caller.Reaches(run.Session)
	})
	return &history{runs[:min(len(runs), cmp.Or(max(in.Limit, 0), 20))]}, nil
}

func (r *Runner) picture(_ context.Context, call *action.Call, in Named) (*picture, error) {
	h, err := r.Find(call.Caller, in.ID)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(h.PicturePath())
	if err != nil {
		return nil, action.Errorf(action.NotFound, "That run has no picture.").WithHint("One is taken only when a run pauses or fails.")
	}
	return &picture{data}, nil
}
