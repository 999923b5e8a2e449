package run

import (
	"context"
	"os"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
)

const defaultWait = 40 * time.Second

// Waiting is part of the input of an action that waits for a run.
type Waiting struct {
	Wait *float64 `json:"wait,omitempty" doc:"Seconds to wait before returning; 40 by default." is:"rare"`
}

// Waits is how long the caller waits, which the dispatcher adds to the call's deadline.
func (w Waiting) Waits() time.Duration {
	if w.Wait == nil {
		return defaultWait
	}
	return time.Duration(min(*w.Wait, action.MaxTimeout.Seconds()) * float64(time.Second))
}

// Await waits while the run is running, for as long as was asked, and gives the reply that says how it stands.
func (h *Handle) Await(ctx context.Context, call *action.Call, wait Waiting) (*Run, error) {
	return h.await(ctx, call, wait, false)
}

// await also waits, if patient, while the person signs in or points.
func (h *Handle) await(ctx context.Context, call *action.Call, wait Waiting, patient bool) (*Run, error) {
	session.Of(call).Yield()
	limit, isLate := time.After(wait.Waits()), h.kind.Stepwise // Nothing would change a stepwise run meanwhile.
	for {
		h.mu.Lock()
		run, changed := h.record.clone().Run, h.changed
		h.mu.Unlock()
		isUnderWay := run.Status == Running || patient && run.awaitsPerson()
		if isLate || !isUnderWay {
			return h.job.Report(h.detailed(run))
		}
		select {
		case <-changed:
		case <-limit:
			isLate = true
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// detailed adds what is too large for a record.
func (h *Handle) detailed(run Run) Run {
	if run.Screenshot != "" && run.Status == Paused {
		run.picture, _ = os.ReadFile(run.Screenshot) // The reason stands without it.
	}
	if lister, hasItems := h.job.(ItemLister); hasItems {
		run.Unfinished = lister.Unfinished(run)
	}
	return run
}

// reply is the run as it stands, for a call that has an error or a note of its own.
func (h *Handle) reply() *Run {
	run, _ := h.job.Report(h.Record().Run)
	return run
}
