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
	end context.CancelCauseFunc
	// holders end the contexts that rest on the token.
	holders map[context.Context]context.CancelCauseFunc
}

func errEnded(how string) error {
	return action.Errorf(action.Stopped, "The token of this connection %s.", how).WithHint("Ask the person.")
}

// Hold gives a context that ends, with the reason as its cause, when a token no longer holds.
func (t *Tokens) Hold(ctx context.Context, id string) (context.Context, context.CancelFunc, error) {
	// The watch comes first, so that a revocation during the check is not missed.
	held, cancel := context.WithCancelCause(ctx)
	w, isNew := t.watches.join(held, id, cancel)
	if isNew {
		go t.follow(id, w)
	}
	release := sync.OnceFunc(func() {
		cancel(nil)
		t.watches.leave(held, id, w)
	})
	if _, err := t.check(ctx, id); err != nil {
		release()
		return nil, nil, err
	}
	return held, release, nil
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

func (all *watches) join(held context.Context, id string, cancel context.CancelCauseFunc) (w *watch, isNew bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID = map[string]*watch{}
	}
	if w = all.byID[id]; w == nil {
		w, isNew = &watch{holders: map[context.Context]context.CancelCauseFunc{}}, true
		w.Context, w.end = context.WithCancelCause(context.Background())
		all.byID[id] = w
	}
	w.holders[held] = cancel
	return w, isNew
}

func (all *watches) leave(held context.Context, id string, w *watch) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if delete(w.holders, held); len(w.holders) == 0 && all.byID[id] == w {
		w.end(nil)
		delete(all.byID, id)
	}
}

// end ends a token's watch: whichever it has, or only the one that is given.
// Its calls have the reason by the time it returns, and so before their tabs are closed.
func (all *watches) end(id string, only *watch, reason error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if w := all.byID[id]; w != nil && (only == nil || only == w) {
		w.end(reason)
		for _, cancel := range w.holders {
			cancel(reason)
		}
		delete(all.byID, id)
	}
}
