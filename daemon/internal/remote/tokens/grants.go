package tokens

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/internal/tokenstore"
)

// AccessLife is how long a token that came from OAuth works before it must be renewed.
const AccessLife = time.Hour

const (
	refreshPrefix = "atr_"
	// replayGrace is how long after a renewal an old refresh token may be the app's own second try.
	replayGrace = time.Minute
)

// ErrNoGrant means that a refresh token is wrong, used, revoked or expired.
var ErrNoGrant = errors.New("the refresh token is not valid")

// Grant is a token that came from OAuth, with the one that renews it.
type Grant struct {
	tokenstore.Terms
	Access, Refresh string
}

// lineOf is the part of a refresh token, atr_<id>_<secret>, that stays the same when it is renewed.
func lineOf(refresh string) (line, id string) {
	line, _, _ = strings.Cut(refresh, ".")
	id, _, _ = strings.Cut(strings.TrimPrefix(line, refreshPrefix), "_")
	return line, id
}

func renewed(token tokenstore.Token, line string) (tokenstore.Token, Grant) {
	grant := Grant{token.Terms, newSecret(action.TokenPrefix), newSecret(line + ".")}
	token.LineHash = hashOf(line)
	token.Hash, token.RefreshHash, token.RenewBy = hashOf(grant.Access), hashOf(grant.Refresh), time.Now().Add(AccessLife).UTC()
	return token, grant
}

// Grant issues a token to an OAuth client that the person has allowed.
func (t *Tokens) Grant(ctx context.Context, client, name, audience string, limits Limits) (Grant, error) {
	terms := newTerms("")
	terms.Label, terms.Audience = fmt.Sprintf("%s (%.4s)", name, terms.ID), audience
	if err := limits.Apply(&terms); err != nil {
		return Grant{}, err
	}
	token, grant := renewed(tokenstore.Token{Terms: terms, Client: client}, newSecret(refreshPrefix+terms.ID+"_"))
	return grant, t.change(ctx, func(ctx context.Context, s tokenstore.Store) error { return s.Add(ctx, token) })
}

// Renew trades a refresh token for a new pair. The old pair stops working.
func (t *Tokens) Renew(ctx context.Context, client, refresh string) (Grant, error) {
	old, err := t.find(ctx, tokenstore.RefreshHash, hashOf(refresh))
	if errors.Is(err, tokenstore.ErrNotFound) {
		t.revokeIfReplayed(ctx, refresh)
	} else if err == nil && (old.Client != client || isPast(old.Expires)) {
		return Grant{}, ErrNoGrant
	}
	line, _ := lineOf(refresh)
	next, grant := renewed(old, line)
	if err == nil {
		err = t.change(ctx, func(ctx context.Context, s tokenstore.Store) error { return s.Replace(ctx, old.Hash, next) })
	}
	if errors.Is(err, tokenstore.ErrNotFound) {
		err = ErrNoGrant
	}
	return grant, err
}

// revokeIfReplayed ends a grant whose refresh token was replaced a while ago and comes again. Two
// parties have had it, and the one that renewed may be the thief.
func (t *Tokens) revokeIfReplayed(ctx context.Context, refresh string) {
	line, id := lineOf(refresh)
	token, err := t.find(ctx, tokenstore.ID, id)
	if err == nil && token.LineHash == hashOf(line) && isPast(token.RenewBy.Add(replayGrace-AccessLife)) {
		_ = t.Revoke(ctx, token.ID) // The request is refused either way.
	}
}

// GiveUp revokes a grant for the client that holds either of its tokens. An unknown one is no error.
func (t *Tokens) GiveUp(ctx context.Context, secret string) error {
	for _, key := range []tokenstore.Key{tokenstore.Hash, tokenstore.RefreshHash} {
		token, err := t.find(ctx, key, hashOf(secret))
		if err == nil && token.Client != "" {
			err = t.Revoke(ctx, token.ID)
		}
		if err != nil && !errors.Is(err, tokenstore.ErrNotFound) {
			return err
		}
	}
	return nil
}
