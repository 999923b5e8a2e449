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

const (
	// leeway is how much later than when it was shown a request may come that need not come at all.
	leeway = 700 * time.Millisecond
	// unseenWithin is how many milliseconds a page may take to send what no demonstration has seen it send.
	unseenWithin = 4500
)

// vigil is the wait for that. With no method, it is for any post to the site.
type vigil struct {
	workflow.Awaited
	page string
	// values are the run's own, which it should have.
	values []string
	// due is when it should have left, and until when its answer should have come.
	due, until time.Time
	// came is that answer.
	came workflow.Write
}

// awaitSent says what speaks against a step in what its page sends late or by another way.
// It notes what would have been right, for someone to say that it was.
func (p *Player) awaitSent(ctx context.Context, step workflow.Step, meanwhile func()) error {
	tab := p.engines[p.tabID(step.Tab)]
	if p.otherAwaited = nil; tab == nil {
		return nil
	} else if step.Awaits == nil && !p.mayWriteUnseen(step, tab) {
		return nil
	} else if step.Awaits == nil {
		step.Awaits = &workflow.Awaited{Write: workflow.Write{Status: http.StatusOK, Doubtful: true}, After: unseenWithin}
	}
	for v := p.vigilFor(step); ; {
		isOver, verdict := v.judge(ctx, tab, v.among(tab.SentSince(p.sentAt)))
		if isOver && verdict != nil {
			p.otherAwaited = new(step.Awaits.Allowing(v.came))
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
	v := &vigil{Awaited: *step.Awaits, page: p.before.URL}
	v.values = slices.DeleteFunc(p.valuesOf(v.Carries), func(value string) bool { return !workflow.IsTelling(value) })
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

// learnAwaited keeps that what came of the step in hand was good.
func (p *Player) learnAwaited(teacher action.Caller) {
	if p.otherAwaited == nil {
		return
	}
	p.teach(teacher, p.Step-1, func(w *workflow.Workflow) string {
		w.Steps[p.Step-1].Awaits = p.otherAwaited
		return fmt.Sprintf("Learned another way in which step %d reaches its site", p.Step)
	})
}

func enteredBy(step workflow.Step) string {
	return fmt.Sprint(cmp.Or(step.Params["text"], step.Params["value"]))
}

// among are those of a tab's requests that are the awaited one. While there is time, it must have its address and the run's values.
func (v *vigil) among(sent []engine.Request) []engine.Request {
	var own, alike, carrying []engine.Request
	for _, r := range sent {
		write := workflow.Data{}.WriteTo(r.Method, r.URL, v.page)
		isAlike := v.IsLike(write) || v.Method == "" && r.IsPosted() && r.Method != engine.OnSocket && !write.Elsewhere
		isKin := write.Method != http.MethodGet && write.Elsewhere == v.Elsewhere
		if !isAlike && !isKin {
			continue
		}
		switch hasValues := len(v.values) > 0 && slices.ContainsFunc(v.values, workflow.CarriedBy(r.URL+" "+r.RequestBody)); {
		case isAlike && (hasValues || len(v.values) == 0):
			own = append(own, r)
		case hasValues:
			carrying = append(carrying, r)
		// A page may spell a value in its own way. But a socket has many messages, whatever a step has done.
		case isAlike && r.Method != engine.OnSocket:
			alike = append(alike, r)
		}
	}
	if len(own) > 0 || time.Now().Before(v.due) {
		return own
	}
	return append(alike, carrying...)
}

// judge goes by the latest, since a page may try again, or ask again.
func (v *vigil) judge(ctx context.Context, tab *engine.Tab, sent []engine.Request) (isOver bool, verdict error) {
	now := time.Now()
	if len(sent) == 0 && v.Doubtful {
		return now.After(v.due), nil
	} else if len(sent) == 0 {
		return now.After(v.due), unsure("The page has not sent this to its site, as it did when you showed the task.")
	}
	latest := sent[len(sent)-1]
	started, wait, _ := latest.Times()
	isQuiet := now.After(started.Add(wait+stillFor)) || now.After(v.until)
	switch {
	case latest.WasHeld():
		return true, nil // The watch says why.
	case latest.Pending():
		return now.After(v.until), unknownOutcome(silenceOf(latest))
	case latest.Replies < v.Replies && now.Before(started.Add(wait+leeway)):
		return false, nil
	case isUnanswered(latest):
		return isQuiet, unknownOutcome(silenceOf(latest))
	}
	v.came = workflow.Write{Status: latest.Status, Flags: tab.Flags(ctx, latest)}
	against := v.Against(v.came)
	if against == "" {
		return true, nil
	}
	return isQuiet || v.Method != http.MethodGet, unsure("%s", against)
}
