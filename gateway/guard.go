package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"architect-tool/action"
)

// replyGrace is how long a call whose token has ended may take to say so.
const replyGrace = 2 * time.Second

// guarded refuses what a web page could send: a name rebound to this machine, or another site's request.
func (g *gateway) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch origin, hasOrigin := r.Header["Origin"]; {
		case !g.answersTo(r.Host):
			g.refuse(w, r, action.Errorf(action.Forbidden, "This server does not answer to the name %.80q.", r.Host).WithHint("If that is its tunnel, start it with --public-url."))
		case hasOrigin && !g.isOwnOrigin(origin[0], r) && !isFromExtension(r):
			g.refuse(w, r, action.Errorf(action.Forbidden, "No page of another site may call.").WithHint("Send no Origin."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func bearerOf(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// withToken lets in the holders of issued tokens, for as long as those hold.
func (g *gateway) withToken(serve func(http.ResponseWriter, *http.Request, action.Identity)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		r = r.WithContext(ctx)
		who, ended, err := g.identify(r)
		if err != nil {
			g.refuse(w, r, action.AsError(err))
			return
		}
		if r.Method == http.MethodGet && !who.RenewBy.IsZero() {
			defer time.AfterFunc(time.Until(who.RenewBy), cancel).Stop()
		}
		go func() {
			if <-ended; r.Method == http.MethodPost && ctx.Err() == nil {
				time.Sleep(replyGrace)
			}
			cancel()
		}()
		serve(w, r, who)
	})
}

func (g *gateway) identify(r *http.Request) (who action.Identity, ended <-chan struct{}, err error) {
	const hint = "Connect with OAuth, or send Authorization: Bearer and a token from `architect-tool tokens issue`."
	token := bearerOf(r)
	switch {
	case token == "":
		return who, nil, action.Errorf(action.Unauthorized, "No token was sent.").WithHint(hint)
	case !g.failures.mayTry(r.Context(), g.peerOf(r), token):
		return who, nil, errTooMany()
	case !strings.HasPrefix(token, action.TokenPrefix):
		// The daemon's own tokens end here, whoever has come by them.
		return who, nil, action.Errorf(action.Unauthorized, "That is not an issued token.").WithHint(hint)
	}
	who, ended, err = g.daemon.Identify(r.Context(), token)
	switch {
	case err != nil && action.AsError(err).Code == action.Unauthorized:
	case err != nil:
		err = action.Errorf(action.Internal, "Tokens cannot be checked at the moment, so nobody gets in.").WithHint("Try again later. `architect-tool tokens list` tells the person why.")
	case who.Audience != "" && !g.isOwnOrigin(who.Audience, r):
		err = action.Errorf(action.Unauthorized, "The token was given for another address.").WithHint("Connect again.")
	}
	if err == nil {
		g.failures.remember(token)
	} else if action.AsError(err).Code == action.Unauthorized {
		g.failures.lapse(token)
	}
	return who, ended, err
}

const tooMany action.Code = "TOO_MANY_ATTEMPTS"

func errTooMany() *action.Error {
	return action.Errorf(tooMany, "Too many attempts from this address have failed.").WithHint("Check the token, and wait a little.")
}

// count notes a failure, and reports whether its peer is still within the limit.
func (g *gateway) count(r *http.Request, failure *action.Error) (within bool) {
	peer := g.peerOf(r)
	within, journaled := g.failures.add(peer)
	if !within {
		failure = errTooMany()
	}
	if journaled {
		// The path is the stranger's own text, and may hold a token that was put there by mistake.
		route, _, _ := strings.Cut(r.URL.EscapedPath(), action.TokenPrefix)
		_ = g.daemon.ReportRefusal(context.WithoutCancel(r.Context()), peer, fmt.Sprintf("%.60s", route), failure) // The refusal stands without it.
	}
	return within
}

func (g *gateway) refuse(w http.ResponseWriter, r *http.Request, failure *action.Error) {
	// OAuth begins with a request that has no token, and renews when a good one is refused, so those
	// always get their challenge.
	token := bearerOf(r)
	isGuess := token != "" && !g.failures.wasGood(token)
	if within := g.count(r, failure); !within && failure.Code == action.Unauthorized && isGuess {
		failure = errTooMany()
	}
	status := http.StatusServiceUnavailable
	switch failure.Code {
	case action.Unauthorized:
		challenge := fmt.Sprintf(`Bearer resource_metadata="%s/.well-known/oauth-protected-resource/mcp"`, g.issuerFor(r))
		if status = http.StatusUnauthorized; token != "" {
			challenge += `, error="invalid_token"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
	case action.Forbidden:
		status = http.StatusForbidden
	case tooMany:
		status = http.StatusTooManyRequests
		w.Header().Set("Retry-After", fmt.Sprint(failureEvery.Seconds()))
	}
	// The server would otherwise wait for the rest of a body that never comes.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(10 * time.Second))
	write(w, status, action.Failure(nil, failure))
}

func write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}
