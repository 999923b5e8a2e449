// Package handover is ask_human: a run that shows a tab to the person, and lasts until they are done.
package handover

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
)

const (
	maxPending      = 20
	maxMessageBytes = 1000
	kindName        = "handover"
)

// Kind is that of a request to the person. One that a restart finds waiting simply waits on.
var Kind = run.Kind{Name: kindName, Restore: newJob, AsksPerson: true}

type request struct {
	Message string `json:"message" is:"secret,positional"`
	Tab     string `json:"tab,omitempty" is:"rare"`
	run.Waiting
}

// Actions start requests.
func Actions(runner *run.Runner) []action.Action {
	spec := action.Spec{
		Name: "ask_human", Group: "runs", Effect: action.Manages, WhileReadOnly: true, Listed: true,
		Summary: "Show the tab to the person and wait while they sign in, solve a challenge or decide.",
	}
	return []action.Action{action.New(spec, func(ctx context.Context, call *action.Call, in request) (*run.Run, error) {
		return ask(ctx, runner, call, in)
	})}
}

func ask(ctx context.Context, runner *run.Runner, call *action.Call, in request) (*run.Run, error) {
	if err := run.RefuseAsStep(call); err != nil {
		return nil, err
	}
	if strings.TrimSpace(in.Message) == "" || len(in.Message) > maxMessageBytes {
		return nil, action.Errorf(action.BadRequest, "The message is from 1 to %d bytes long.", maxMessageBytes).
			WithHint("Say in a sentence what the person should do.")
	}
	if len(runner.Handovers()) >= maxPending {
		return nil, action.Errorf(action.TooLarge, "%d requests are already waiting for the person.", maxPending).
			WithHint("Wait for those, or end them with stop_run.")
	}
	if err := session.Of(call).Show(ctx, in.Tab); err != nil {
		return nil, err
	}
	h, err := runner.Start(call, run.Run{Kind: kindName, Message: runner.Policy.Hide(in.Message), Site: journal.SiteOf(call.URL)}, newJob)
	if err != nil {
		return nil, err
	}
	return h.Await(ctx, call, in.Waiting)
}

type job struct {
	handle *run.Handle
	// answer is never saved, since it may be a code that the person was sent.
	answer atomic.Pointer[string]
}

func newJob(h *run.Handle) run.Job { return &job{handle: h} }

func (j *job) Start() error {
	_ = j.handle.Update(func(*run.Record) {}) // On a full disk it still works, but would not outlast a restart.
	return nil
}

func (j *job) Resume(_ context.Context, _ *action.Call, in run.Resumption) error {
	if !j.handle.Record().IsOver() {
		j.answer.Store(&in.Answer)
		j.handle.Conclude(run.Outcome{Status: run.Done})
	}
	return nil
}

func (j *job) Stop(context.Context) string { return "" }

func (j *job) Report(r run.Run) (*run.Run, error) {
	switch r.Status {
	case run.Running:
		const waiting = `Waiting for the person. run_status {"run_id":%q} waits on; ` +
			`if they tell you that they are done, resume_run ends the wait.`
		return r.WithText(fmt.Sprintf(waiting, r.ID)), nil
	case run.Done:
		if answer := j.answer.Load(); answer != nil {
			r.Answer = *answer
		}
		return r.WithText(strings.TrimSpace("The person is done. read_page shows what they did. " + r.Answer)), nil
	}
	return &r, action.Errorf(action.Stopped, "The request was ended without being done.").WithHint("Ask the person how to go on.")
}
