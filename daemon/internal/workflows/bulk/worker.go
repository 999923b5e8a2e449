package bulk

import (
	"context"
	"slices"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/engine"
)

// worker is one tab of a run of many items.
type worker struct {
	*batch
	place place
	scope *scope
	tab   string
	// browser is set in a pool, and disconnects is how often in a row it has broken off.
	browser     *engine.Browser
	disconnects int
	// outOfScope is the refusal of an address outside the scope, during the item in hand.
	outOfScope atomic.Pointer[action.Error]
}

// ending is how an item ended, and what that means for the others.
type ending struct {
	run.ItemResult
	// unspent is the steps that it did not come to.
	unspent int
	// halt, if set, stops all tabs from taking another.
	halt *action.Error
	// browserLost says that it failed by no fault of its own.
	browserLost bool
}

// work takes items until none is left. It then ends needed, so that nobody waits on for a browser.
func (w *worker) work(ctx, needed context.Context, enough func()) {
	for w.connect(needed) {
		index, it, ok := w.next(ctx)
		if !ok {
			enough()
			return
		}
		end := w.process(ctx, index, it)
		end.Browser = w.place.number
		w.disconnects++
		if !end.browserLost {
			w.disconnects = 0
		}
		w.finish(index, it, end)
	}
}

// process takes an item as far as it safely goes.
func (w *worker) process(ctx context.Context, index int, it item) ending {
	for tries := 0; ; tries++ {
		a := w.newAttempt(index, it)
		failure := action.AsError(a.play(ctx, it))
		end := ending{unspent: len(a.Flow.Steps) - a.Step}
		switch {
		case a.overtaken:
			end.ItemResult = skippedAs(unknown)
			return end
		case failure == nil:
			end.ItemResult = run.ItemResult{Status: done, Sent: a.hasSent(), Outputs: a.Outputs, Lists: a.Lists}
			return end
		}
		retries := w.judge(ctx, a, failure, &end)
		if tries >= retries || !w.spend(a.Step) {
			return end
		}
	}
}

// The failures that are no item's own, and those after which a tab is of no more use.
var (
	interruptions = []action.Code{action.Stopped, action.NeedsHuman, action.ConfirmationRequired, action.Internal}
	tabLosses     = []action.Code{action.BrowserUnavailable, action.TabClosed, action.DialogOpen}
)

// judge fills in the ending of an attempt that failed, and says how often in all such an item may be tried again.
func (w *worker) judge(ctx context.Context, a *attempt, failure *action.Error, end *ending) (retries int) {
	interrupted := ctx.Err() != nil || slices.Contains(interruptions, failure.Code)
	tabLost := a.HasLostPage() || slices.Contains(tabLosses, failure.Code)
	end.browserLost = w.hasLostBrowser(ctx)
	// What a tab did as it was lost, or hung, may not have been heard of.
	sent := a.hasSent() && (tabLost || end.browserLost || replay.IsInconclusive(failure.Code) || !a.HasNotWritten())
	if tabLost || end.browserLost {
		w.Sessions.CloseTabs(ctx, w.place.session, w.tab)
		w.tab = ""
	}
	if end.browserLost {
		end.ItemResult = withoutBrowser(sent)
		return 0
	}
	if interrupted && ctx.Err() == nil {
		end.halt = failure
	}
	if failure.Code == action.NeedsHuman && !tabLost && len(a.Tabs) > 0 {
		w.mu.Lock()
		w.atLogin = a.Player
		w.mu.Unlock()
	}
	end.ItemResult = a.failedWith(failure, sent)
	wasCutShort := interrupted || tabLost || replay.IsInconclusive(failure.Code)
	switch {
	case sent && (wasCutShort || a.LostAnAnswer()):
		end.Status, end.Code = unknown, action.OutcomeUnknown
	case interrupted:
		end.ItemResult = run.ItemResult{Status: pending}
	// After any input it is left to the caller, since a careless site stores by a plain link.
	case a.hasSent() || failure.Code == action.Forbidden || failure.Code == action.BadRequest:
	case tabLost:
		return max(*w.Options.Retries, 2)
	default:
		return *w.Options.Retries
	}
	return 0
}

// openTab gives the worker a tab, if it has none.
func (w *worker) openTab(ctx context.Context, call *action.Call) error {
	if w.tab != "" {
		return nil
	}
	tab, err := session.Of(call).OpenBehind(ctx)
	if err != nil {
		return err
	}
	w.tab = tab
	_ = w.handle.Update(func(r *run.Record) { r.Tabs = append(r.Tabs, tab) }) // Then a restart leaves it open.
	return nil
}
