package chat

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/model"
	"architect-tool/internal/config"
)

// watch tells front ends of changes, and is the only one to end the turn, so that happens once.
func (t *turn) watch() {
	patience, _ := action.ParseTimeout(t.harness.Timeout) // It was checked, or is not given.
	patience = cmp.Or(patience, usualPatience)
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for told, saved := 0, time.Now(); t.ctx.Err() == nil; {
		select {
		case <-t.ctx.Done():
		case <-ticker.C:
		}
		if t.Policy.State().Stopped {
			t.cancel(errHalted)
		}
		t.dropCardsAnsweredElsewhere()
		t.mu.Lock()
		if t.busy > 0 || t.isAsking() {
			t.heard = time.Now()
		}
		if time.Since(t.heard) > patience && t.harness.Type != config.HarnessBuiltin { // A model has a patience of its own.
			t.cancel(action.Errorf(action.Timeout, "%s said nothing for %s.", t.harness.Name, model.InWords(patience)).
				WithHint("It may be waiting for its model, as after a rate limit. Try again."))
		} else if time.Since(t.started) > longestTurn {
			t.cancel(action.Errorf(action.Timeout, "This has taken an hour.").WithHint("Ask it to go on, if it is on the right track."))
		}
		if told != t.talk.Revision {
			told = t.talk.Revision
			t.Events.Publish("chat", "", news{Conversation: t.talk.ID, Turn: t.talk.Turns, Status: running})
		}
		if time.Since(saved) > saveEvery {
			saved = time.Now()
			t.save()
		}
		t.mu.Unlock()
	}
	t.finish(context.Cause(t.ctx))
}

// news is the data of a chat event.
type news struct {
	Conversation string `json:"conversation"`
	Turn         int    `json:"turn"`
	Status       string `json:"status"`
}

func (t *turn) save() {
	if err := t.archive.save(t.talk); err != nil {
		t.Log.Error("a conversation could not be saved", "error", err)
	}
}

func (t *turn) finish(cause error) {
	status, reason := t.endingOf(cause)
	if status == done {
		reason = t.workLeft()
	}
	t.mu.Lock()
	t.write(kindText, t.scanner.flush())
	t.isOver = true
	ending := Part{Status: status, Text: reason}
	if status != done {
		ending.Code = action.AsError(cause).Code
	}
	t.talk.end(ending)
	t.save()
	t.Events.Publish("chat", "", news{t.talk.ID, t.talk.Turns, status})
	t.mu.Unlock()
	close(t.ended)
	if status != done {
		t.stopWork(status)
	}
}

func (t *turn) endingOf(cause error) (status, reason string) {
	if errors.Is(cause, context.Canceled) {
		cause = errClosing
	}
	failure := action.AsError(cause)
	reason = failure.Message
	if failure.Code != action.Internal { // Its hint is for a terminal.
		reason = strings.TrimSpace(reason + " " + failure.Hint)
	}
	switch {
	case failure == errOver:
		return done, ""
	case failure.Code == action.Stopped:
		return stopped, reason
	case failure.Code == action.Timeout:
		return timedOut, reason
	}
	return failed, reason
}
