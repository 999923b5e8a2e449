package run

import (
	"context"
	"errors"
	"time"

	"architect-tool/action"
)

// ErrBusy says that an earlier call has kept the run's turn for too long.
var ErrBusy = errors.New("the run is busy with an earlier call")

// Turn is one call's time with a stepwise run. The call changes this copy of the record, and others see what it saves.
type Turn struct {
	Record
	handle *Handle
	cancel context.CancelFunc
}

// TakeTurn waits until no other call has the run. The context that it gives ends when the run is interrupted.
func (h *Handle) TakeTurn(ctx context.Context) (context.Context, *Turn, error) {
	select {
	case h.turn <- struct{}{}:
	case <-time.After(action.DefaultTimeout):
		return nil, nil, ErrBusy
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	ctx, cancel := h.takeOver(ctx)
	return ctx, &Turn{Record: h.record.clone(), handle: h, cancel: cancel}, nil
}

// Save saves the turn's record. Of a run that is over, only the job's own state changes.
func (t *Turn) Save() error {
	h := t.handle
	h.mu.Lock()
	defer h.mu.Unlock()
	t.Used = time.Now()
	if h.record.IsOver() {
		h.record.State, h.record.Used = t.State, t.Used
		return h.save()
	}
	return h.update(func(r *Record) { *r = t.clone() })
}

// End lets the next call have the run.
func (t *Turn) End() {
	t.cancel()
	<-t.handle.turn
}
