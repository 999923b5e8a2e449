package replay

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// Which of a run's steps write, and what their writes may carry.

// commits reports whether a step wrote when it was shown.
func commits(step workflow.Step) bool {
	return len(step.Outcomes) > 0 || step.AwaitsWrite() || step.NeedsAwaited()
}

// isJudged reports whether a step sends something, and is done only if that ends as it did when it was shown.
func isJudged(step workflow.Step) bool { return len(step.Outcomes) > 0 && !setsValue(step) }

// stakes are those of the step in hand.
func (p *Player) stakes(step workflow.Step) match.Stakes {
	at := max(p.Step-1, 0)
	// A task with no write to be seen keeps its work where none can be held, such as in the browser's storage.
	leadsToWrite := slices.ContainsFunc(p.Flow.Steps[at:], commits)
	isHarmless := !mayWrite(step) && (step.LeadsOn && leadsToWrite || setsValue(step))
	return match.Stakes{Harmless: isHarmless, OtherData: leadByValue(p.Flow.Steps[:at])}
}

// leadByValue reports whether some steps pick a record by a variable, or send one and so may bring up its page.
func leadByValue(steps []workflow.Step) bool {
	first := slices.IndexFunc(steps, func(step workflow.Step) bool {
		signsIn := step.SignsIn || step.Target != nil && step.Target.Wall != ""
		return !signsIn && (len(step.Placeholders()) > 0 || step.Target != nil && step.Target.Varies())
	})
	return first >= 0 && slices.ContainsFunc(steps[first:], func(step workflow.Step) bool { return !setsValue(step) })
}

// watch is the check on the writes of the step in hand.
type watch struct {
	off  bool
	stop func()
	// These are what the writes are checked against.
	swaps       []workflow.Swap
	known       *workflow.KnownWrites
	page        string
	values      []match.Value
	checksShape bool
	// held has the variables whose values each strange write had, and none for a write that was held for coming after one.
	held [][]string
	// heldAt are their addresses, which become drafts once the step's own write has shown them to be that.
	heldAt []string
	drafts atomic.Pointer[[]string]
	// missed is the value for want of which a write was held, and strange a write that was held as unlike any that was shown.
	missed  atomic.Pointer[miss]
	strange atomic.Pointer[workflow.Write]
	// served says that the step's last write has left, after which a strange one is the site's background traffic.
	served bool
	// paused says that the step is over, and that the person may be using the page.
	paused bool
	// judging keeps a write from being let out while the step's verdict is given.
	judging sync.Mutex
}

// miss is a variable, and in words what a write had in its place.
type miss struct{ variable, instead string }

func (w *watch) hasHeld() bool {
	return w != nil && (w.missed.Load() != nil || w.strange.Load() != nil)
}

func (w *watch) pauseIfHeld() bool {
	w.judging.Lock()
	defer w.judging.Unlock()
	w.paused = w.hasHeld()
	return w.paused
}

func (w *watch) isHeldDraft(r engine.Request) bool {
	return w != nil && r.WasHeld() && slices.Contains(*cmp.Or(w.drafts.Load(), new([]string)), r.URL)
}

func (w *watch) end() {
	if w != nil && w.stop != nil {
		w.stop()
	}
}

// watchWrites checks each write of a step before it leaves.
func (p *Player) watchWrites(step workflow.Step) {
	w, swaps, tab, page := p.watch, p.Flow.Swaps(step, p.Values), p.engines[p.tabID(step.Tab)], p.before.URL
	// A reason quotes only the start of a value, which would pass the redactor.
	swaps = slices.DeleteFunc(swaps, func(swap workflow.Swap) bool {
		return swap.IsQuoted() && p.replays.Policy.Hide(p.Values[swap.Variable]) != p.Values[swap.Variable]
	})
	checksShape := p.bold && !onlySets(step) || step.WasSeenToWrite() && !setsValue(step)
	if len(swaps) == 0 && !checksShape || tab == nil || w.off || w.stop != nil {
		return
	}
	known := p.Flow.KnownWrites(step, p.dataWords(), page, p.stakes(step).OtherData)
	known.AddBackground(tab.Requests())
	w.swaps, w.known, w.page, w.checksShape, w.values = swaps, known, page, checksShape, p.namedValues()
	w.stop = tab.CheckWrites(w.mayLeave)
}

func (w *watch) mayLeave(request engine.Request) bool {
	w.judging.Lock()
	defer w.judging.Unlock()
	for _, swap := range w.swaps {
		if instead := swap.MissedBy(request, w.page); instead != "" {
			w.missed.Store(&miss{swap.Variable, instead})
			return false
		}
	}
	write, isLast, isStrange := w.known.Judge(request)
	if w.paused {
		strange := w.strange.Load()
		return strange == nil || !strange.IsLike(write)
	}
	switch {
	case isStrange && w.checksShape && !w.served:
		w.strange.CompareAndSwap(nil, &write)
		w.held = append(w.held, w.valuesIn(request.RequestBody))
	case isLast && w.missed.Load() == nil && areDraftsOf(w.valuesIn(request.URL+" "+request.RequestBody), w.held):
		w.drafts.Store(new(slices.Clone(w.heldAt)))
		w.strange.Store(nil)
	case w.hasHeld():
		w.held = append(w.held, nil)
	}
	// What comes after one that was held is held too, or only a part of the step would be done.
	if w.hasHeld() {
		w.heldAt = append(w.heldAt, request.URL)
		return false
	}
	w.served = w.served || isLast
	return true
}

func (w *watch) valuesIn(sent string) (names []string) {
	isCarried := workflow.CarriedBy(sent)
	for _, value := range w.values {
		if isCarried(value.Text) {
			names = append(names, value.Name)
		}
	}
	return names
}

// areDraftsOf reports whether each write that was held had some of the values that the step's own has, and no other.
// Whether a page keeps a draft as its field is left depends on timing, and nothing is lost with one.
func areDraftsOf(own []string, held [][]string) bool {
	return !slices.ContainsFunc(held, func(values []string) bool { return len(values) == 0 || len(workflow.Without(values, own)) > 0 })
}

// unlessHeld gives the step's verdict, which a write that was held overrules. The watch then stays on, since a page may try again.
func (p *Player) unlessHeld(step workflow.Step, verdict error) error {
	if !p.watch.pauseIfHeld() {
		p.watch.end()
		return verdict
	}
	p.outcome, p.otherAnswer = nil, nil
	if !slices.ContainsFunc(requestsAfter(p.engines[p.tabID(step.Tab)], p.before.requests), isPosted) {
		_ = p.setSent(false) // If that is not saved, the step only counts as unsure.
	}
	if missed := p.watch.missed.Load(); missed != nil {
		return unsure("The page tried to send %s. That was held back.", missed.instead)
	}
	strange := p.watch.strange.Load()
	return unsure("The page tried to send something other than it did when the task was shown (%s %.100s). That was held back.",
		strange.Method, strange.Path)
}

// learnHeld keeps that the write which an earlier try held was right after all.
func (p *Player) learnHeld(index int, earlier *watch, teacher action.Caller) {
	allow := func(w *workflow.Workflow) string {
		if missed := earlier.missed.Load(); missed != nil {
			w.Steps[index].Forgive(missed.variable)
			return fmt.Sprintf("Learned that step %d may send another value than it was given", index+1)
		}
		w.Steps[index].Also = append(w.Steps[index].Also, *earlier.strange.Load())
		return fmt.Sprintf("Learned another request that step %d may send", index+1)
	}
	p.teach(teacher, index, allow)
	allow(p.Flow)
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
