package run

import (
	"context"

	"architect-tool/action"
)

// Launch makes the run a running one, and does work in the background once earlier work has returned.
// Its outcome concludes the run.
func (h *Handle) Launch(work func(context.Context) Outcome) {
	_ = h.Update(func(r *Record) { // On a full disk it still works, until something is to be sent.
		r.Continue()
		ctx, cancel := h.takeOver(h.runner.life)
		earlier, idle := h.idle, make(chan struct{})
		h.idle = idle
		go func() {
			defer close(idle)
			defer cancel()
			<-earlier
			outcome := work(ctx)
			// Of interrupted work, the next daemon or whoever stopped it says how it stands.
			wasInterrupted := ctx.Err() != nil && outcome.Status != Done
			if !wasInterrupted && !h.IsShuttingDown() {
				h.Conclude(outcome)
			}
		}()
	})
}

// takeOver interrupts whatever acts for the run, and gives the context of what follows it. The caller holds the lock.
func (h *Handle) takeOver(parent context.Context) (context.Context, context.CancelFunc) {
	h.cancel()
	ctx, cancel := context.WithCancel(parent)
	h.cancel = cancel
	return ctx, cancel
}

// IsShuttingDown reports whether the daemon is ending, so that the run must be left as it was last saved.
func (h *Handle) IsShuttingDown() bool { return h.runner.life.Err() != nil }

// Conclude pauses or ends the run.
func (h *Handle) Conclude(o Outcome) {
	_ = h.Update(func(r *Record) { // After a restart an unsaved run is paused where it was last saved.
		r.Conclude(o)
		if o.Watch != nil {
			h.watch(o.Watch)
		}
	})
}

// Watch runs a watcher beside the paused run, in the place of any other, until the run goes on or ends.
func (h *Handle) Watch(watcher func(context.Context)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.watch(watcher)
}

func (h *Handle) watch(watcher func(context.Context)) {
	if h.record.Status == Paused {
		ctx, _ := h.takeOver(h.runner.life)
		go watcher(ctx)
	}
}

// IfStillPaused lets a watcher act on the run, unless something else has dealt with it. ctx is the watcher's.
func (h *Handle) IfStillPaused(ctx context.Context, act func()) {
	h.control.Lock()
	defer h.control.Unlock()
	if ctx.Err() == nil && h.Record().Status == Paused {
		act()
	}
}

// Interrupt cancels whatever acts for the run, and waits until its background work has returned or ctx ends.
func (h *Handle) Interrupt(ctx context.Context) {
	h.mu.Lock()
	h.cancel()
	idle := h.idle
	h.mu.Unlock()
	select {
	case <-idle:
	case <-ctx.Done():
	}
}

// Stop ends the run, once its work has let go of the page.
func (h *Handle) Stop(ctx context.Context, reason string) {
	h.Interrupt(ctx)
	h.control.Lock()
	defer h.control.Unlock()
	h.Interrupt(ctx) // Its start, or a resumption, may have set it going during the wait.
	if !h.Record().IsOver() {
		h.Conclude(Outcome{Status: Stopped, Code: action.Stopped, Reason: reason, Hint: h.job.Stop(ctx)})
	}
}
