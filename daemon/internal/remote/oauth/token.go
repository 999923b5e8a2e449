package oauth

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"time"

	"architect-tool/daemon/internal/remote/tokens"
)

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	if r.ParseForm() != nil {
		refuse(w, "invalid_request", "Send a form of at most 16 kB.")
		return
	}
	form := r.PostForm
	if problem := checkResource(form, issuerOf(r)); problem != nil {
		refuse(w, problem.Code, problem.Description)
		return
	}
	var grant tokens.Grant
	var err error
	switch form.Get("grant_type") {
	case "authorization_code":
		grant, err = s.tradeCode(r.Context(), form)
	case "refresh_token":
		grant, err = s.Tokens.Renew(r.Context(), form.Get("client_id"), form.Get("refresh_token"))
	default:
		refuse(w, "unsupported_grant_type", "grant_type is authorization_code or refresh_token.")
		return
	}
	switch {
	case errors.Is(err, tokens.ErrNoGrant):
		refuse(w, "invalid_grant", "The code or token is wrong, used, expired or revoked, or is not this client's. Connect again.")
	case err != nil:
		unavailable(w)
	default:
		write(w, http.StatusOK, answerOf(grant))
	}
}

func answerOf(grant tokens.Grant) object {
	scope, life := scopeAll, tokens.AccessLife
	if grant.ReadOnly {
		scope = scopeRead
	}
	if !grant.Expires.IsZero() {
		life = min(life, time.Until(grant.Expires))
	}
	return object{"access_token": grant.Access, "token_type": "Bearer", "expires_in": int(life.Seconds()), "refresh_token": grant.Refresh, "scope": scope}
}

func unavailable(w http.ResponseWriter) {
	write(w, http.StatusServiceUnavailable, fault{"temporarily_unavailable", "The database of tokens cannot be reached."})
}

// tradeCode gives a token for a code, once. A code that comes twice may have been stolen, so what
// it gave is revoked.
func (s *Server) tradeCode(ctx context.Context, form url.Values) (tokens.Grant, error) {
	sum := sha256.Sum256([]byte(form.Get("code_verifier")))
	fits := func(r *request) bool {
		sameRedirect := !form.Has("redirect_uri") || form.Get("redirect_uri") == r.redirect
		return r.grantCode != "" && r.grantCode == form.Get("code") && r.client == form.Get("client_id") && sameRedirect &&
			r.challenge == base64.RawURLEncoding.EncodeToString(sum[:])
	}
	var asked request
	if !s.edit(fits, func(r *request) { asked, r.used = *r, true }) {
		return tokens.Grant{}, tokens.ErrNoGrant
	}
	if asked.used {
		_ = s.Tokens.Revoke(ctx, asked.granted) // It may be gone already.
		return tokens.Grant{}, tokens.ErrNoGrant
	}
	grant, err := s.Tokens.Grant(ctx, asked.client, asked.App, asked.issuer, asked.limits)
	s.edit(fits, func(r *request) { r.granted, r.used = grant.ID, err == nil })
	return grant, err
}

func (s *Server) revoke(w http.ResponseWriter, r *http.Request) {
	if s.Tokens.GiveUp(r.Context(), r.PostFormValue("token")) != nil {
		unavailable(w)
	}
}
