package controlapi

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"architect-tool/action"
)

// Issued knows the tokens that the person has issued.
type Issued interface {
	Identify(ctx context.Context, token string) (action.Identity, error)
	// Hold gives a context that ends when the token with an id no longer holds.
	Hold(ctx context.Context, id string) (context.Context, context.CancelFunc, error)
}

func bearerOf(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func (s *Server) identify(r *http.Request) (action.Identity, error) {
	token := bearerOf(r)
	if strings.HasPrefix(token, action.TokenPrefix) {
		return s.Issued.Identify(r.Context(), token)
	}
	caller, known := s.tokens.callerOf(token)
	if !known {
		return action.Identity{}, action.Errorf(action.Unauthorized, "The token is missing or is not this daemon's.").
			WithHint("Send Authorization: Bearer and the agent_token from daemon.json, which changes at each start.")
	}
	return action.Identity{Caller: caller}, nil
}

// whileHeld serves a request that may stay open, for no longer than the caller's token holds.
func (s *Server) whileHeld(w http.ResponseWriter, r *http.Request, caller action.Caller, serve func(*http.Request)) {
	if caller.Token == "" {
		serve(r)
		return
	}
	ctx, release, err := s.Issued.Hold(r.Context(), caller.Token)
	if err != nil {
		refuse(w, action.AsError(err))
		return
	}
	defer release()
	serve(r.WithContext(ctx))
}

// identity tells `mcp --http` who holds a token, and by hanging up when it no longer holds.
func (s *Server) identity(w http.ResponseWriter, r *http.Request) {
	who, err := s.identify(r)
	if err != nil {
		refuse(w, action.AsError(err))
		return
	}
	s.whileHeld(w, r, who.Caller, func(r *http.Request) {
		write(w, http.StatusOK, who)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
}

// refusal journals an attempt that `mcp --http` turned away.
func (s *Server) refusal(w http.ResponseWriter, r *http.Request, _ action.Caller) {
	var told struct {
		Peer, Route string
		Error       action.Error
	}
	if json.NewDecoder(io.LimitReader(r.Body, 1<<12)).Decode(&told) != nil {
		refuse(w, action.Errorf(action.BadRequest, "A refusal has a peer, a route and an error.").WithHint("Send them as JSON."))
		return
	}
	s.Daemon.Refused(told.Peer, told.Route, told.Error)
	write(w, http.StatusOK, struct{}{})
}

// extension takes a browser: from the host on this machine, or from elsewhere with a token that may bring one.
func (s *Server) extension(w http.ResponseWriter, r *http.Request) {
	switch who, err := s.identify(r); {
	case err != nil:
		refuse(w, action.AsError(err))
	case who.Role == action.Owner:
		s.Extension(w, r)
	case !who.BringsBrowser:
		// Whoever is the browser sees all that every agent types, so an agent's token is not enough.
		refuse(w, action.Errorf(action.Forbidden, "This token may not bring a browser.").WithHint("Issue one with `architect-tool tokens issue --label <name> --allow-browser`."))
	default:
		s.whileHeld(w, r, who.Caller, func(r *http.Request) { s.Paired(w, r, who.Token) })
	}
}
