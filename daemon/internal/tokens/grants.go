package tokens

import (
	"context"
	"errors"
	"fmt"
	"time"

	"architect-tool/action"
	"architect-tool/tokenstore"
)

// AccessLife is how long a token that came from OAuth works before it must be renewed.
const AccessLife = time.Hour

const refreshPrefix = "atr_"

// ErrNoGrant means that a refresh token is wrong, used, revoked or expired.
var ErrNoGrant = errors.New("the refresh token is not valid")

// Grant is a token that came from OAuth, with the one that renews it.
type Grant struct {
	tokenstore.Terms
	Access, Refresh string
}

func renewed(token tokenstore.Token) (tokenstore.Token, Grant) {
	grant := Grant{token.Terms, newSecret(action.TokenPrefix), newSecret(refreshPrefix)}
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
	token, grant := renewed(tokenstore.Token{Terms: terms, Client: client})
	return grant, t.change(ctx, func(ctx context.Context, s tokenstore.Store) error { return s.Add(ctx, token) })
}

// Renew trades a refresh token for a new pair. The old pair stops working.
func (t *Tokens) Renew(ctx context.Context, client, refresh string) (Grant, error) {
	old, err := t.find(ctx, tokenstore.RefreshHash, hashOf(refresh))
	if err == nil && (old.Client != client || isPast(old.Expires)) {
		return Grant{}, ErrNoGrant
	}
	next, grant := renewed(old)
	if err == nil {
		err = t.change(ctx, func(ctx context.Context, s tokenstore.Store) error { return s.Replace(ctx, old.Hash, next) })
	}
	if errors.Is(err, tokenstore.ErrNotFound) {
		err = ErrNoGrant
	}
	return grant, err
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
