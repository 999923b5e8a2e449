package run

import (
	"context"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
)

const (
	// PersonTimeout is how long a paused run watches for the person. After that it takes resume_run.
	PersonTimeout = 30 * time.Minute
	personPoll    = 400 * time.Millisecond
)

// Actor works in the background in a caller's name. What it does meets the same policy, turn and journal as any call.
type Actor struct {
	Dispatcher *action.Dispatcher
	Caller     action.Caller
	Session    string
	// Timeout bounds each step.
	Timeout time.Duration
}

// Perform does work, which the journal lists under a name.
func (a Actor) Perform(ctx context.Context, name string, work func(context.Context, *action.Call) error) error {
	return a.perform(ctx, action.Spec{Name: name}, work)
}

// Peek is Perform for a look that the journal leaves out.
func (a Actor) Peek(ctx context.Context, look func(context.Context, *action.Call) error) error {
	return a.perform(ctx, action.Spec{Name: "watch", Quiet: true}, look)
}

func (a Actor) perform(ctx context.Context, spec action.Spec, work func(context.Context, *action.Call) error) error {
	spec.Effect, spec.WhileReadOnly, spec.Steps = action.Manages, true, true
	unlisted := action.New(spec, func(ctx context.Context, call *action.Call, _ action.None) (*action.None, error) {
		defer session.Of(call).Yield()
		return nil, work(ctx, call)
	})
	return a.Dispatcher.Perform(ctx, a.Caller, action.Request{Session: a.Session, Timeout: a.Timeout.String()}, unlisted).Err()
}

// Show brings a tab before the person, if it can. The run's card is in Studio in any case.
func (a Actor) Show(ctx context.Context, tab string) {
	_ = a.Perform(ctx, "show", func(ctx context.Context, call *action.Call) error { return session.Of(call).Show(ctx, tab) })
}

// AwaitPerson waits until the person has been seen, twice running, to be through, and says whether they were.
// An error of isThrough ends the wait.
func AwaitPerson(ctx context.Context, isThrough func(context.Context) (bool, error)) bool {
	ctx, cancel := context.WithTimeout(ctx, PersonTimeout)
	defer cancel()
	for streak := 0; streak < 2; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(personPoll):
		}
		through, err := isThrough(ctx)
		if err != nil {
			return false
		}
		streak++
		if !through {
			streak = 0
		}
	}
	return true
}
