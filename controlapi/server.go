// Package controlapi is the daemon's HTTP interface, on loopback. docs/api.md describes its routes.
package controlapi

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"os"
	"sync"

	"github.com/go-chi/chi/v5"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/internal/version"
	"architect-tool/schema"
)

// Daemon is what the API serves.
type Daemon interface {
	Execute(ctx context.Context, caller action.Caller, request action.Request) action.Reply
	Specs() []action.Spec
	// DynamicSpecs are the actions that are known only at run time.
	DynamicSpecs() []action.Spec
	// Join notes a front end that stays connected, and returns the session that it gets.
	Join(caller action.Caller, distinct bool) (session string, leave func())
	// Refused journals an attempt to connect from elsewhere that was turned away.
	Refused(peer, route string, failure action.Error)
	// Stop ends the daemon soon. With onlyIfIdle it may decline.
	Stop(onlyIfIdle bool) bool
}

// Server is the API of one daemon.
type Server struct {
	Daemon Daemon
	Events *events.Hub
	// Studio is the files of Studio's page.
	Studio fs.FS
	// Extension takes the WebSocket of the browser extension's host.
	Extension http.HandlerFunc
	// Paired takes that of an extension elsewhere, which holds the token with an id.
	Paired func(w http.ResponseWriter, r *http.Request, token string)
	// Port is the one that it listens on.
	Port   string
	Issued Issued
	// OAuth are the routes that `mcp --http` shows to the world.
	OAuth http.Handler

	tokens, codes tokens
}

// Handler is the routes behind their guards.
func (s *Server) Handler() http.Handler {
	routes := chi.NewRouter()
	routes.Use(s.local)
	routes.NotFound(func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, action.Errorf(action.NotFound, "There is no such route.").WithHint("Send actions to POST /execute; GET /openapi.json describes the rest."))
	})
	routes.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		write(w, http.StatusMethodNotAllowed, action.Failure(nil, action.Errorf(action.BadRequest, "This route does not take %s.", r.Method).WithHint("Send actions to POST /execute.")))
	})
	routes.Get("/health", func(w http.ResponseWriter, _ *http.Request) {
		write(w, http.StatusOK, map[string]any{"status": "ok", "version": version.String(), "pid": os.Getpid()})
	})
	openAPI := sync.OnceValue(func() json.RawMessage { return schema.OpenAPI(s.Daemon.Specs(), version.String()) })
	routes.Get("/openapi.json", func(w http.ResponseWriter, _ *http.Request) { write(w, http.StatusOK, openAPI()) })
	routes.Get("/studio/*", s.studioFiles())
	routes.Post("/studio/token", s.tradeCode)

	routes.Post("/execute", s.as(action.Agent, s.execute))
	routes.Get("/events", s.as(action.Agent, func(w http.ResponseWriter, r *http.Request, caller action.Caller) {
		s.whileHeld(w, r, caller, func(r *http.Request) { s.events(w, r, caller) })
	}))
	routes.Get("/identity", s.identity)
	routes.Post("/refusals", s.as(action.Owner, s.refusal))
	routes.Handle("/public/*", s.as(action.Owner, func(w http.ResponseWriter, r *http.Request, _ action.Caller) {
		http.StripPrefix("/public", s.OAuth).ServeHTTP(w, r)
	}))
	routes.Get("/tools", s.as(action.Agent, func(w http.ResponseWriter, _ *http.Request, _ action.Caller) {
		write(w, http.StatusOK, s.Daemon.DynamicSpecs())
	}))
	routes.Post("/join", s.as(action.Owner, s.join))
	routes.Get("/extension", s.extension)
	routes.Post("/studio/code", s.as(action.Owner, s.issueCode))
	routes.Post("/shutdown", s.as(action.Owner, func(w http.ResponseWriter, r *http.Request, _ action.Caller) {
		write(w, http.StatusOK, map[string]bool{"stopping": s.Daemon.Stop(r.URL.Query().Has("if_idle"))})
	}))
	return routes
}

func (s *Server) execute(w http.ResponseWriter, r *http.Request, caller action.Caller) {
	body, err := io.ReadAll(io.LimitReader(r.Body, action.MaxRequestBytes+1))
	if err != nil {
		refuse(w, action.Errorf(action.BadRequest, "The request was cut short.").WithHint("Send it again."))
		return
	}
	// A client that is still sending too much would otherwise see a broken connection, and not the reason.
	_, _ = io.CopyN(io.Discard, r.Body, 8*action.MaxRequestBytes)
	request, err := action.ParseRequest(body)
	var reply action.Reply
	if err != nil {
		reply = action.Failure(request.ID, err)
	} else {
		reply = s.Daemon.Execute(r.Context(), caller, request)
	}
	write(w, statusOf(reply.Error), reply)
}

var statuses = map[action.Code]int{
	action.BadRequest: http.StatusBadRequest, action.UnknownAction: http.StatusNotFound, action.TooLarge: http.StatusRequestEntityTooLarge,
	action.Unauthorized: http.StatusUnauthorized, action.Forbidden: http.StatusForbidden, action.ConfirmationRequired: http.StatusForbidden,
	action.Stopped: http.StatusLocked, action.NotFound: http.StatusNotFound, action.ValueRejected: http.StatusUnprocessableEntity,
	action.TabClosed: http.StatusGone, action.Timeout: http.StatusGatewayTimeout, action.OutcomeUnknown: http.StatusBadGateway,
	action.BrowserUnavailable: http.StatusServiceUnavailable, action.Internal: http.StatusInternalServerError,
}

func statusOf(failure *action.Error) int {
	if failure == nil {
		return http.StatusOK
	}
	if status, ok := statuses[failure.Code]; ok {
		return status
	}
	return http.StatusConflict // The page is not in a state that allows it.
}

func refuse(w http.ResponseWriter, failure *action.Error) {
	if failure.Code == action.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	write(w, statusOf(failure), action.Failure(nil, failure))
}

func write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // The client has gone.
}
