package run

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/session"
)

const (
	defaultWait = 40 * time.Second
	mostPending = 20
	mostMessage = 1000
)

type waiting struct {
	Wait *float64 `json:"wait,omitempty" doc:"Seconds to wait before returning; 40 by default." is:"rare"`
}

func (w waiting) Waits() time.Duration {
	if w.Wait == nil {
		return defaultWait
	}
	return time.Duration(min(*w.Wait, action.MaxTimeout.Seconds()) * float64(time.Second))
}

type request struct {
	Message string `json:"message" is:"secret,positional"`
	Tab     string `json:"tab,omitempty" is:"rare"`
	waiting
}

type runID struct {
	ID string `json:"run_id" is:"positional"`
}

type statusQuery struct {
	runID
	Patient *bool `json:"patient,omitempty" doc:"Wait on while the person signs in or points; true by default." is:"rare"`
	waiting
}

type historyQuery struct {
	Workflow string `json:"name,omitempty" doc:"Only this workflow's." alias:"workflow" is:"positional"`
	Limit    int    `json:"limit,omitempty" doc:"20 by default."`
}

type history struct {
	Runs []Run `json:"runs" doc:"Latest first."`
}

// line is the run in a list.
func (r *Run) line() string {
	line := fmt.Sprintf("%s %s %q %s", r.ID, r.Time.Format(time.DateTime), r.Workflow, r.Status)
	switch {
	case r.Total > 0:
		return line + ": " + r.summary()
	case r.Status != done:
		return line + fmt.Sprintf(" at step %d of %d. %s", r.Step, r.Steps, r.Reason)
	}
	return line
}

func (h *history) Text() string {
	lines := make([]string, len(h.Runs))
	for i, run := range h.Runs {
		lines[i] = run.line()
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no runs.")
}

type picture struct {
	Data []byte `json:"data" doc:"A JPEG."`
}

// Actions start and follow runs.
func (r *Runner) Actions() []action.Action {
	return slices.Concat([]action.Action{
		action.New(action.Spec{
			Name: "run_workflow", Group: "workflows", Effect: action.Manages, WhileReadOnly: true, Listed: true,
			Summary: "Replay a workflow, with no model. It checks each step, and pauses when it is unsure.",
			Detail:  "It runs in the session's current tab. timeout bounds each step.",
		}, r.start),
		action.New(action.Spec{
			Name: "ask_human", Group: "runs", Effect: action.Manages, WhileReadOnly: true, Listed: true, Summary: "Show the tab to the person and wait while they sign in, solve a challenge or decide.",
		}, r.ask),
		action.New(action.Spec{Name: "run_status", Group: "runs", Effect: action.Reads, WhileStopped: true, Summary: "How a run stands, after waiting for it to end."},
			func(ctx context.Context, call *action.Call, in statusQuery) (*Run, error) {
				j, err := r.find(call.Caller, in.ID)
				if err != nil {
					return nil, err
				}
				session.Of(call).Yield()
				return r.await(ctx, j, in.Waits(), in.Patient == nil || *in.Patient)
			}),
		action.New(action.Spec{
			Name: "resume_run", Group: "runs", Effect: action.Manages, WhileReadOnly: true, Summary: "Go on with a paused run, with the element that it was unsure of. For ask_human, say that the person is done.",
			Detail: "The workflow learns the element once the step has worked. A step that was sent is only checked again, unless retry is set.",
		}, r.resume),
		action.New(action.Spec{Name: "stop_run", Group: "runs", Effect: action.Manages, WhileReadOnly: true, WhileStopped: true, Summary: "End a run."}, r.stop),
		action.New(action.Spec{Name: "list_runs", Group: "runs", Effect: action.Reads, WhileStopped: true, Summary: "The latest runs of workflows."},
			func(_ context.Context, call *action.Call, in historyQuery) (*history, error) {
				runs := r.Runs(func(run Run) bool {
					return run.Workflow != "" && call.Caller.Reaches(run.Session) && (in.Workflow == "" || strings.EqualFold(run.Workflow, in.Workflow))
				})
				return &history{runs[:min(len(runs), cmp.Or(max(in.Limit, 0), 20))]}, nil
			}),
		action.New(studio("run_picture", "The page as it was when a run paused or failed."), func(_ context.Context, call *action.Call, in runID) (*picture, error) {
			j, err := r.find(call.Caller, in.ID)
			if err != nil {
				return nil, err
			}
			data, err := os.ReadFile(r.picturePath(j.ID))
			if err != nil {
				return nil, action.Errorf(action.NotFound, "That run has no picture.").WithHint("One is taken only when a run pauses or fails.")
			}
			return &picture{data}, nil
		}),
	}, r.bulkActions(), r.standingActions())
}

// refuseAsStep keeps a run from starting or steering another, whose end it would not wait for.
func refuseAsStep(call *action.Call) error {
	if call.InBackground() {
		return action.Errorf(action.BadRequest, "%s cannot be called from inside a run.", call.Spec.Name).WithHint("Put its steps in this workflow; ask_human may be a step of its own.")
	}
	return nil
}

func studio(name, summary string) action.Spec {
	return action.Spec{Name: name, Group: "studio", Effect: action.OwnerOnly, Quiet: true, WhileStopped: true, Summary: summary}
}

func (r *Runner) ask(ctx context.Context, call *action.Call, in request) (*Run, error) {
	if err := refuseAsStep(call); err != nil {
		return nil, err
	}
	if strings.TrimSpace(in.Message) == "" || len(in.Message) > mostMessage {
		return nil, action.Errorf(action.BadRequest, "The message is from 1 to %d bytes long.", mostMessage).WithHint("Say in a sentence what the person should do.")
	}
	if len(r.Handovers()) >= mostPending {
		return nil, action.Errorf(action.TooLarge, "%d requests are already waiting for the person.", mostPending).WithHint("Wait for those, or end them with stop_run.")
	}
	if err := session.Of(call).Show(ctx, in.Tab); err != nil {
		return nil, err
	}
	j := r.add(call, Run{Message: r.Policy.Hide(in.Message), Site: journal.SiteOf(call.URL)})
	_ = r.update(j, func() {}) // On a full disk it still works, but would not outlast a restart.
	return r.await(ctx, j, in.Waits(), true)
}

func (r *Runner) stop(ctx context.Context, call *action.Call, in runID) (*Run, error) {
	j, err := r.find(call.Caller, in.ID)
	if err != nil {
		return nil, err
	}
	r.halt(ctx, j, "It was stopped.")
	run, _ := r.snapshot(j)
	if run.Status != stopped {
		return &run, action.Errorf(action.BadRequest, "That run is %s already.", run.Status).WithHint("There is nothing to stop.")
	}
	call.Note("The run is stopped.")
	return &run, nil
}

// StopAllOf ends every run that a caller reaches, paused ones too.
func (r *Runner) StopAllOf(ctx context.Context, caller action.Caller, reason string) {
	for _, j := range r.jobsThat(func(j *job) bool { return !j.isOver() && caller.Reaches(j.Session) }) {
		r.halt(ctx, j, reason)
	}
}

// halt ends a run, once its replay has let go of the page.
func (r *Runner) halt(ctx context.Context, j *job, reason string) {
	r.mu.Lock()
	j.interrupt()
	idle := j.idle
	r.mu.Unlock()
	select {
	case <-idle:
	case <-ctx.Done():
	}
	r.mu.Lock()
	b := j.bulk
	r.mu.Unlock()
	if b != nil {
		b.closeTabs(ctx)
	}
	relaunched := false
	_ = r.update(j, func() {
		// Its start, or a resumption, may have set it going during the wait.
		j.interrupt()
		if relaunched = j.idle != idle && ctx.Err() == nil; !relaunched {
			j.end(stopped, action.Stopped, reason)
		}
	})
	if relaunched {
		r.halt(ctx, j, reason)
	}
}

// end closes a run that did not get through. The caller holds the lock.
func (j *job) end(status string, code action.Code, reason string) {
	if j.Status == paused {
		reason = j.Reason + " " + reason
	} else if j.Sent {
		reason += " This step had been sent, and may have taken effect."
	}
	j.Status, j.Code, j.Reason, j.Candidates = status, code, reason, nil
	j.Hint = fmt.Sprintf("%s had been done before it. Look at the page before you run it again.", action.Count(max(j.Step-1, 0), "step"))
	if j.Total > 0 {
		j.Hint = fmt.Sprintf(`resume_run {"run_id":%q} does what is left; with "retry":true also the failures that sent nothing. Check the others on the site, and name those to do again in "items".`, j.ID)
	}
}
