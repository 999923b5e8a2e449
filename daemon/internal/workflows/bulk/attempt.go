package bulk

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// attempt is one try of an item's steps, in a worker's tab.
type attempt struct {
	*replay.Player
	worker *worker
	index  int
	// firstWrite is the step that first may have changed something, or 0.
	firstWrite int
	// overtaken says that another run has sent the item.
	overtaken bool
}

func (w *worker) newAttempt(index int, it item) *attempt {
	w.mu.Lock()
	flow := startingAt(w.Flows[it.Script], it.URL)
	actor := run.Actor{Dispatcher: w.Dispatcher, Caller: flow.RightsFor(w.Caller), Session: w.place.session, Timeout: w.Timeout}
	w.mu.Unlock()
	if w.place.number > 0 {
		actor.Caller.Session, actor.Caller.Browser = w.place.session, w.place.choice
	}
	a := &attempt{Player: w.Replays.NewPlayer(actor, flow), worker: w, index: index}
	a.Save = a.save
	// A look that is refused fails no item, since the item's own tab has not strayed.
	a.Confine = func(page *engine.Page) { w.scope.confine(page, func(*action.Error) {}) }
	return a
}

func (a *attempt) hasSent() bool { return a.firstWrite > 0 }

func (a *attempt) play(ctx context.Context, it item) error {
	w := a.worker
	if err := a.claim(run.ItemResult{}); err != nil {
		return err
	}
	if err := a.resolveValues(it); err != nil {
		return err
	}
	w.outOfScope.Store(nil)
	err := a.Perform(ctx, "item", func(ctx context.Context, call *action.Call) error {
		call.Target = a.Flow.Name
		if err := a.readyTab(ctx, call); err != nil {
			return err
		}
		return a.Play(ctx, call)
	})
	a.FindPopups()
	if len(a.Tabs) > 1 {
		w.Sessions.CloseTabs(ctx, w.place.session, a.Tabs[1:]...)
	}
	if refusal := w.outOfScope.Load(); refusal != nil {
		return refusal
	}
	return err
}

func (a *attempt) resolveValues(it item) (err error) {
	w, given := a.worker, map[string]any{}
	w.mu.Lock()
	secrets := w.secrets[a.index]
	w.mu.Unlock()
	w.Policy.Learn(slices.Collect(maps.Values(secrets))...)
	for _, values := range []workflow.Values{it.Vars, secrets} {
		for name, value := range values {
			if variable := a.Flow.Variable(name); variable != nil {
				given[variable.Name] = value
			}
		}
	}
	a.Values, err = a.Flow.Resolve(given, w.Vault.Stored)
	// No stored secret or default may stand in for a value that was given.
	if err != nil || slices.ContainsFunc(it.Withheld, func(name string) bool { return given[name] == nil }) {
		return action.Errorf(action.BadRequest, "Its secret values did not outlast the restart. Give them to resume_run as vars, with retry.")
	}
	return nil
}

// readyTab gives the item the worker's tab, with nothing left in it that would hold up the first step.
func (a *attempt) readyTab(ctx context.Context, call *action.Call) error {
	w := a.worker
	if err := w.openTab(ctx, call); err != nil {
		return err
	}
	a.Tabs = []string{w.tab}
	return a.With(ctx, call, 0, func(ctx context.Context, page *engine.Page) error {
		page.DismissDialog(ctx)
		page.BypassCache()
		w.scope.confine(page, w.outOfScope.Store)
		return nil
	})
}

// save puts on the disk that the item is sending, before its first write. That is taken back only if this write was refused.
func (a *attempt) save(at replay.Position) error {
	w := a.worker
	switch {
	case at.Sent && !a.hasSent():
		if err := a.claim(run.ItemResult{Status: sending, Sent: true}); err != nil {
			return err
		}
		a.firstWrite = at.Step
	case !at.Sent && a.hasSent() && a.firstWrite == at.Step:
		a.firstWrite = 0
		w.mu.Lock()
		defer w.mu.Unlock()
		return w.record(a.index, run.ItemResult{Status: pending})
	}
	if refusal := w.outOfScope.Load(); refusal != nil && !at.Sent {
		return refusal
	}
	return nil
}

// claim saves the item's state, or ends its steps if another run has sent it.
func (a *attempt) claim(state run.ItemResult) error {
	if !a.overtaken {
		isOurs, err := a.worker.claim(a.index, state)
		if isOurs || err != nil {
			return err
		}
		a.overtaken = true
	}
	return halted("Another run has sent it.")
}

func (a *attempt) failedWith(failure *action.Error, sent bool) run.ItemResult {
	message := a.worker.Policy.Hide(strings.SplitN(failure.Message, "\n", 2)[0])
	if a.Step > 0 {
		message = fmt.Sprintf("Step %d, %s: %s", a.Step, a.Sentence, message)
	}
	return run.ItemResult{
		Status: failed, Code: failure.Code, Message: message, Outputs: a.Outputs, Sent: sent, Refused: sent && a.WasTurnedDown(),
	}
}
