package replay

import (
	"slices"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// Which of a run's steps write, and what their writes may carry.

// commits reports whether a step wrote when it was shown.
func commits(step workflow.Step) bool {
	return len(step.Outcomes) > 0 || awaitsWrite(step)
}

func awaitsWrite(step workflow.Step) bool {
	return slices.ContainsFunc(step.Expect, func(c workflow.Check) bool { return c.Kind == "no_request_fails" })
}

// stakes are those of the step in hand.
func (p *Player) stakes(step workflow.Step) match.Stakes {
	at := max(p.Step-1, 0)
	// A task with no write to be seen keeps its work where none can be held, such as in the browser's storage.
	leadsToWrite := slices.ContainsFunc(p.Flow.Steps[at:], commits)
	return match.Stakes{Harmless: !mayWrite(step) && (leadsToWrite || setsValue(step)), OtherData: leadByValue(p.Flow.Steps[:at])}
}

// leadByValue reports whether some steps pick a record by a variable, or send one and so may bring up its page.
func leadByValue(steps []workflow.Step) bool {
	first := slices.IndexFunc(steps, func(step workflow.Step) bool {
		return len(step.Placeholders()) > 0 || step.Target != nil && step.Target.Varies()
	})
	return first >= 0 && slices.ContainsFunc(steps[first:], func(step workflow.Step) bool { return !setsValue(step) })
}

// watch is the check on the writes of the step in hand.
type watch struct {
	off  bool
	stop func()
	// missed is the swap for want of which a write was held.
	missed atomic.Pointer[workflow.Swap]
	// surprised says that one was held because its step had been taken for harmless.
	surprised atomic.Bool
}

func (w *watch) hasHeld() bool { return w != nil && (w.missed.Load() != nil || w.surprised.Load()) }

func (w *watch) end() {
	if w != nil && w.stop != nil {
		w.stop()
	}
}

// watchWrites holds any write of a step that has a value of the demonstration's in the place of the run's,
// and every write of a press that was bold.
func (p *Player) watchWrites(step workflow.Step) {
	w, swaps, tab, page := p.watch, p.Flow.Swaps(step, p.Values), p.engines[p.tabID(step.Tab)], p.before.URL
	isBold := p.bold && step.Target.Kind == "press"
	if len(swaps) == 0 && !isBold || tab == nil || w.off || w.stop != nil {
		return
	}
	w.stop = tab.CheckWrites(func(write engine.Request) bool {
		if isBold && step.Writes(write, page) {
			w.surprised.Store(true)
			return false
		}
		at := slices.IndexFunc(swaps, func(swap workflow.Swap) bool { return swap.IsMissedBy(write, page) })
		if at >= 0 {
			w.missed.Store(&swaps[at])
		}
		return at < 0
	})
}

// unlessHeld gives the step's verdict, which a write that was held overrules. The watch then stays on, since a page may try again.
func (p *Player) unlessHeld(step workflow.Step, verdict error) error {
	missed := p.watch.missed.Load()
	if !p.watch.hasHeld() {
		p.watch.end()
		return verdict
	}
	p.outcome = nil
	if !slices.ContainsFunc(requestsAfter(p.engines[p.tabID(step.Tab)], p.before.requests), isPosted) {
		_ = p.setSent(false) // If that is not saved, the step only counts as unsure.
	}
	if missed == nil {
		return unsure("Its element has changed, and now tried to send something, which it did not when it was shown. That was held back.")
	}
	return unsure("The page tried to send the old value of {{%s}}, from when the task was shown. That was held back.", missed.Variable)
}

func isPosted(r engine.Request) bool { return r.IsPosted() }

// HasNotWritten reports whether the run ended on its way to the first step that writes, and nothing has left on the way.
func (p *Player) HasNotWritten() bool {
	done := max(p.Step-1, 0)
	if p.Sent {
		done++
	}
	hasUnseenTabs := len(p.Tabs) > len(p.engines)
	if hasUnseenTabs || !slices.ContainsFunc(p.Flow.Steps[done:], commits) || slices.ContainsFunc(p.Flow.Steps[:done], mayWrite) {
		return false
	}
	for _, tab := range p.engines {
		// A tab forgets its oldest requests.
		if tab.LastMessage().After(p.firstInput) || !tab.Remembers(p.unsent[tab]) {
			return false
		}
	}
	return !slices.ContainsFunc(p.sentSince(), func(r engine.Request) bool {
		isShown := func(step workflow.Step) bool { return step.Writes(r, p.before.URL) }
		return mayHaveStored(r) && (isOwn(r, p.before.URL, p.Values) || slices.ContainsFunc(p.Flow.Steps, isShown))
	})
}

// mayWrite is false only for a step that was seen not to write, or that cannot.
func mayWrite(step workflow.Step) bool {
	wasShown := step.Target != nil && step.Target.Looks.Tag != "" && action.Fold(step.Action) != "handledialog"
	return commits(step) || !wasShown && !IsRepeatable(step)
}
