package task

import (
	"context"
	"encoding/json"
	"errors"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
)

// work is one call's turn at a task.
type work struct {
	*task
	run *run.Turn
	// call is the caller's, in the task's session.
	call  *action.Call
	reply *Reply
}

// on finds a task, and gives a call its turn.
func (ts *Tasks) on(ctx context.Context, call *action.Call, id string, do func(context.Context, *work) error) (*Reply, error) {
	t, err := ts.find(call, id)
	if err != nil {
		return nil, err
	}
	return t.inTurn(ctx, call, do)
}

// inTurn gives a call the task's turn, and saves what it did. The reply comes with an error too.
func (t *task) inTurn(ctx context.Context, call *action.Call, do func(context.Context, *work) error) (*Reply, error) {
	ctx, turn, err := t.handle.TakeTurn(ctx)
	if errors.Is(err, run.ErrBusy) {
		return nil, action.Errorf(action.Timeout, "The task is still busy with an earlier call, so this one was not started.").
			WithHint("Try again, or use cancel_task.")
	} else if err != nil {
		return nil, err
	}
	defer turn.End()
	w := &work{task: t, run: turn, call: new(*call), reply: &Reply{}}
	w.call.Session, call.Target = turn.Session, turn.ID
	if turn.Status != run.Paused {
		t.Pause = "" // It may have been stopped as a run.
	}
	t.stepper.Use(call, t.Flow.Variables, t.values)
	err = do(ctx, w)
	t.rewinds = t.stepper.HasLostPage() || t.rewinds
	if unsaved := w.save(); unsaved != nil {
		call.Note("The task could not be saved, and would not outlast a restart.")
	}
	w.reply.State = stateOf(turn.Record, t.progress)
	return w.reply, err
}

func (w *work) save() (err error) {
	w.run.Tabs = w.stepper.Tabs()
	if w.run.State, err = json.Marshal(w.progress); err != nil {
		return err
	}
	return w.run.Save()
}
