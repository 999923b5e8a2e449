package controlapi

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
)

// tokens maps each token to its caller. It is keyed by hash, so that a lookup's time says nothing.
type tokens struct{ callers sync.Map }

func (t *tokens) grant(caller action.Caller) (token string, revoke func()) {
	token = rand.Text()
	key := sha256.Sum256([]byte(token))
	t.callers.Store(key, caller)
	return token, func() { t.callers.Delete(key) }
}

func (t *tokens) callerOf(token string) (action.Caller, bool) {
	stored, _ := t.callers.Load(sha256.Sum256([]byte(token)))
	caller, known := stored.(action.Caller)
	return caller, known
}

// take is callerOf for a token that works once.
func (t *tokens) take(token string) (action.Caller, bool) {
	stored, _ := t.callers.LoadAndDelete(sha256.Sum256([]byte(token)))
	caller, known := stored.(action.Caller)
	return caller, known
}

// Grant makes a token that lasts as long as the daemon.
func (s *Server) Grant(caller action.Caller) string {
	token, _ := s.tokens.grant(caller)
	return token
}

// local refuses what a web page could send: a name rebound to this machine, or another site's request.
func (s *Server) local(next http.Handler) http.Handler {
	hosts := []string{"127.0.0.1:" + s.Port, "localhost:" + s.Port}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		origin, hasOrigin := r.Header["Origin"]
		if !slices.Contains(hosts, strings.ToLower(r.Host)) || hasOrigin && origin[0] != "http://"+r.Host {
			refuse(w, action.Errorf(action.Forbidden, "Only programs on this machine may call, and no web page.").WithHint("Use the url in daemon.json, and send no Origin."))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// as lets in callers who have at least a role.
func (s *Server) as(least action.Role, handle func(http.ResponseWriter, *http.Request, action.Caller)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		who, err := s.identify(r)
		switch caller := who.Caller; {
		case err != nil:
			refuse(w, action.AsError(err))
		case least == action.Owner && caller.Role != action.Owner:
			refuse(w, action.Errorf(action.Forbidden, "Only the person can do that.").WithHint("Ask them."))
		default:
			handle(w, r, caller)
		}
	}
}

// join gives a front end a token for the caller that it describes. The token ends with the request,
// which is how the daemon knows that the front end has gone.
func (s *Server) join(w http.ResponseWriter, r *http.Request, _ action.Caller) {
	var asked struct {
		action.Caller
		Present  bool `json:"present"`
		Distinct bool `json:"distinct"`
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, 1<<16))
	if err != nil || json.Unmarshal(body, &asked) != nil || asked.Session == "" || len(asked.Session) > 200 || asked.Role != action.Owner && asked.Role != action.Agent {
		refuse(w, action.Errorf(action.BadRequest, "Joining needs a role, and a session of at most 200 characters.").WithHint("Use a shorter name."))
		return
	}
	asked.Session = asked.Own(asked.Session)
	s.whileHeld(w, r, asked.Caller, func(r *http.Request) {
		if asked.Present {
			var leave func()
			asked.Session, leave = s.Daemon.Join(asked.Caller, asked.Distinct)
			defer leave()
		}
		token, revoke := s.tokens.grant(asked.Caller)
		defer revoke()
		write(w, http.StatusOK, map[string]string{"token": token, "session": asked.Session})
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
}
