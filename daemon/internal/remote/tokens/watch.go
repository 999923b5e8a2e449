package tokens

import (
	"context"
	"errors"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/internal/tokenstore"
)

// recheck is how often a token in use is looked up again, since another machine may revoke it.
const recheck = 2 * time.Second

// watches has a watch for each token that is in use.
type watches struct {
	mu   sync.Mutex
	byID map[string]*watch
}

type watch struct {
	context.Context
	end   context.CancelCauseFunc
	users int
}

func errEnded(how string) error {
	return action.Errorf(action.Stopped, "The token of this connection %s.", how).WithHint("Ask the person.")
}

// Hold gives a context that ends, with the reason as its cause, when a token no longer holds.
func (t *Tokens) Hold(ctx context.Context, id string) (context.Context, context.CancelFunc, error) {
	// The watch comes first, so that a revocation during the check is not missed.
	w, isNew := t.watches.join(id)
	if isNew {
		go t.follow(id, w)
	}
	if _, err := t.check(ctx, id); err != nil {
		t.watches.leave(id, w)
		return nil, nil, err
	}
	held, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(w, func() { cancel(context.Cause(w)) })
	return held, sync.OnceFunc(func() {
		stop()
		cancel(nil)
		t.watches.leave(id, w)
	}), nil
}

// check says when the token is to be checked again.
func (t *Tokens) check(ctx context.Context, id string) (again time.Duration, err error) {
	token, err := t.find(ctx, tokenstore.ID, id)
	switch {
	case errors.Is(err, tokenstore.ErrNotFound):
		return 0, errEnded("has been revoked")
	case err != nil:
		return 0, errEnded("cannot be checked, since its database cannot be reached")
	case isPast(token.Expires):
		return 0, errEnded("has expired")
	case token.Expires.IsZero():
		return recheck, nil
	}
	return min(recheck, time.Until(token.Expires)), nil
}

func (t *Tokens) follow(id string, w *watch) {
	for again := recheck / 4; ; {
		select {
		case <-w.Done():
			return
		case <-time.After(again):
		}
		var err error
		// Cancelling a query costs its connection, so one that has begun is seen through.
		if again, err = t.check(context.Background(), id); err != nil {
			t.watches.end(id, w, err)
		}
	}
}

func (all *watches) join(id string) (w *watch, isNew bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID = map[string]*watch{}
	}
	if w = all.byID[id]; w == nil {
		w, isNew = &watch{}, true
		w.Context, w.end = context.WithCancelCause(context.Background())
		all.byID[id] = w
	}
	w.users++
	return w, isNew
}

func (all *watches) leave(id string, w *watch) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if w.users--; w.users == 0 && all.byID[id] == w {
		w.end(nil)
		delete(all.byID, id)
	}
}

// end ends a token's watch: whichever it has, or only the one that is given.
func (all *watches) end(id string, only *watch, reason error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if w := all.byID[id]; w != nil && (only == nil || only == w) {
		w.end(reason)
		delete(all.byID, id)
	}
}
