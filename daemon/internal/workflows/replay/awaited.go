package replay

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// A step is not judged before its page has sent what it sent when it was shown, and has had the answer.

// unseenWithin is how many milliseconds a page may take to send what no demonstration has seen it send.
const unseenWithin = 4500

// otherAnswer is what came of that, though it should not have, and when. With no status, nothing was sent.
type otherAnswer struct {
	workflow.Write
	at time.Time
}

// awaitSent says what speaks against a step in what its page sends late or by another way.
func (p *Player) awaitSent(ctx context.Context, step workflow.Step, meanwhile func()) error {
	tab := p.engines[p.tabID(step.Tab)]
	if p.otherAnswer = nil; tab == nil || step.Awaits == nil && !p.mayWriteUnseen(step, tab) {
		return nil
	}
	for v := p.vigilFor(step); ; {
		isOver, verdict := v.judge(ctx, tab)
		if isOver && verdict != nil {
			if step.Awaits != nil {
				p.otherAnswer = &otherAnswer{v.came, time.Now()}
			}
			return verdict
		}
		// The page is given that long to draw the answer, too.
		if err := pause(ctx); isOver || err != nil {
			return err
		}
		meanwhile()
	}
}

// mayWriteUnseen reports whether the demonstration may have ended before its page saved: its last step has set a timer,
// and nothing was seen to store that step's work. Many a message has a timer too, so a loop waits only after typing.
func (p *Player) mayWriteUnseen(step workflow.Step, tab *engine.Tab) bool {
	if p.Step < len(p.Flow.Steps) || step.Returns != "" || step.Download != nil || commits(step) || !tab.HasSetTimer() {
		return false
	}
	wasShown := step.Target != nil && step.Target.Looks.Tag != ""
	return step.Action == "type" || wasShown && p.row() == nil && !slices.ContainsFunc(p.Flow.Steps, commits)
}

func (p *Player) vigilFor(step workflow.Step) *vigil {
	unseen := workflow.Awaited{Write: workflow.Write{Status: http.StatusOK, Doubtful: true}, After: unseenWithin}
	v := &vigil{Awaited: *cmp.Or(step.Awaits, &unseen), page: p.before.URL, since: p.sentAt, data: p.dataWords()}
	v.values = p.valuesOf(v.Carries)
	// A field that had its value already gives the page nothing to send.
	if held, isKnown := p.held[p.Step]; isKnown && held == match.Fold(p.known().Text(enteredBy(step))) {
		v.Doubtful = true
	}
	if v.due = time.Now().Add(v.Delay() + leeway); !v.Doubtful {
		v.due = v.due.Add(v.Delay() + min(stillFor, p.Timeout))
	}
	v.until = v.due.Add(p.Timeout)
	return v
}

// learnAwaited keeps that what came of the step in hand was good, unless someone has put it right by hand since.
func (p *Player) learnAwaited(teacher action.Caller) {
	tab := p.engines[p.tabID(p.current().Tab)]
	if p.otherAnswer == nil || tab == nil || slices.ContainsFunc(tab.SentSince(p.otherAnswer.at), p.mayPutRight) {
		return
	}
	good := p.otherAnswer.Write
	good.Flags = slices.DeleteFunc(good.Flags, func(flag string) bool { return p.replays.Policy.Hide(flag) != flag })
	p.teach(teacher, p.Step-1, func(w *workflow.Workflow) string {
		w.Steps[p.Step-1].Awaits.Learn(good)
		return fmt.Sprintf("Learned another way in which step %d reaches its site", p.Step)
	})
}

// mayPutRight tells a message from a socket's heartbeats by its values.
func (p *Player) mayPutRight(r engine.Request) bool {
	values := p.valuesOf(p.current().Awaits.Carries)
	return r.IsPosted() && (r.Method != engine.OnSocket || slices.ContainsFunc(values, workflow.CarriedBy(r.RequestBody)))
}

func enteredBy(step workflow.Step) string {
	return fmt.Sprint(cmp.Or(step.Params["text"], step.Params["value"]))
}
