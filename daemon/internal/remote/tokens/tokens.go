// Package tokens issues the tokens with which agents elsewhere connect, and decides whether one
// still holds.
package tokens

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
	"architect-tool/internal/tokenstore"
)

// databaseWait is how long a database may take before it counts as out of reach.
const databaseWait = 5 * time.Second

// Tokens are the issued tokens. Their database is opened at the first use.
type Tokens struct {
	Home   home.Dir
	Events *events.Hub
	// Ended clears away what the holder of the token with an id has left behind.
	Ended func(ctx context.Context, id string)

	opening sync.Mutex
	store   tokenstore.Store
	address string

	watches watches
}

// open gives the database that the config names now.
func (t *Tokens) open(ctx context.Context) (tokenstore.Store, error) {
	auth, err := config.ReadAuth(t.Home)
	if err != nil {
		return nil, err
	}
	address := auth.Database
	if address == "" {
		address = t.Home.Path("tokens.db")
	} else if !strings.Contains(address, "://") {
		return nil, errors.New("auth.database must start with postgres:// or mongodb://")
	}
	t.opening.Lock()
	defer t.opening.Unlock()
	if t.store != nil && t.address != address {
		go t.store.Close()
		t.store = nil
	}
	if t.store == nil {
		t.store, err = tokenstore.Open(ctx, address)
		t.address = address
	}
	return t.store, err
}

// use does work on the database. It does not wait for a driver that overlooks the deadline, as
// happens when a server stops answering on an open connection.
func use[T any](ctx context.Context, t *Tokens, work func(context.Context, tokenstore.Store) (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	bounded, cancel := context.WithTimeout(ctx, databaseWait)
	defer cancel()
	done := make(chan outcome, 1)
	go func() {
		var got outcome
		store, err := t.open(bounded)
		if got.err = err; err == nil {
			got.value, got.err = work(bounded, store)
		}
		done <- got
	}()
	var got outcome
	select {
	case got = <-done:
	case <-bounded.Done():
		got.err = errors.New("it does not answer")
	}
	if got.err == nil || errors.Is(got.err, tokenstore.ErrNotFound) || errors.Is(got.err, tokenstore.ErrTaken) {
		return got.value, got.err
	}
	return got.value, action.Errorf(action.Internal, "The database of tokens cannot be reached, so nobody gets in: %.300v", got.err).
		WithHint("Check that it is running, and auth.database in config.jsonc.")
}

func (t *Tokens) find(ctx context.Context, key tokenstore.Key, value string) (tokenstore.Token, error) {
	return use(ctx, t, func(ctx context.Context, s tokenstore.Store) (tokenstore.Token, error) {
		return s.Find(ctx, key, value)
	})
}

func (t *Tokens) change(ctx context.Context, work func(context.Context, tokenstore.Store) error) error {
	_, err := use(ctx, t, func(ctx context.Context, s tokenstore.Store) (struct{}, error) { return struct{}{}, work(ctx, s) })
	if err == nil {
		t.Events.Publish("tokens", "", nil)
	}
	return err
}

// Close closes the database, if it was opened.
func (t *Tokens) Close() {
	if t.opening.TryLock() {
		defer t.opening.Unlock()
		if t.store != nil {
			go t.store.Close() // It waits for queries, which a lost server never ends.
			t.store = nil
		}
	}
}

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func newSecret(prefix string) string { return prefix + strings.ToLower(rand.Text()+rand.Text()[:14]) }

func newTerms(label string) tokenstore.Terms {
	return tokenstore.Terms{ID: strings.ToLower(rand.Text()[:10]), Label: label, Created: time.Now().UTC().Truncate(time.Second)}
}

func isPast(moment time.Time) bool { return !moment.IsZero() && !time.Now().Before(moment) }

// Identify says who holds a token.
func (t *Tokens) Identify(ctx context.Context, secret string) (action.Identity, error) {
	token, err := t.find(ctx, tokenstore.Hash, hashOf(secret))
	switch {
	case errors.Is(err, tokenstore.ErrNotFound):
		err = action.Errorf(action.Unauthorized, "The token is wrong, or has been revoked.").WithHint("Ask the person for a new one.")
	case err != nil:
		// The cause names the team's servers, which is not for a stranger to read.
		err = action.Errorf(action.Internal, "Tokens cannot be checked at the moment, so nobody gets in.").WithHint("Try again later. `architect-tool tokens list` tells the person why.")
	case isPast(token.Expires) || isPast(token.RenewBy):
		err = action.Errorf(action.Unauthorized, "The token has expired.").WithHint("Renew it, or ask the person for a new one.")
	}
	if err != nil {
		return action.Identity{}, err
	}
	caller := action.Caller{Role: action.Agent, Client: token.Label, Token: token.ID, ReadOnly: token.ReadOnly, Sites: token.Sites}
	caller.Session = caller.Own("default")
	return action.Identity{Caller: caller, Audience: token.Audience, BringsBrowser: token.Browser, RenewBy: token.RenewBy}, nil
}

// Revoke ends a token, and what is being done with it.
func (t *Tokens) Revoke(ctx context.Context, id string) error {
	err := t.change(ctx, func(ctx context.Context, s tokenstore.Store) error { return s.Delete(ctx, id) })
	if err == nil {
		t.watches.end(id, nil, errEnded("has been revoked"))
		t.Ended(context.WithoutCancel(ctx), id)
	}
	return err
}
