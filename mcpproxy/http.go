package mcpproxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/schema"
)

const (
	// sessionLife is how long an MCP session outlasts its last request.
	sessionLife = 30 * time.Minute
	// heartbeat keeps tunnels from closing a stream that is quiet.
	heartbeat = 25 * time.Second
)

// HTTP serves Streamable HTTP to callers that have been identified. Each token has an MCP server to
// itself, so that no session can be reached with another token.
type HTTP struct {
	options Options
	specs   []action.Spec
	life    context.Context

	mu      sync.Mutex
	holders map[string]*holder
}

// holder is the MCP server of one token.
type holder struct {
	http     *server.StreamableHTTPServer
	sessions sessionIDs
	clients  *clients
	// tools is the connection that follows the list of tools, for all the sessions.
	tools *client.Client
	// requests counts those in hand, and lapse ends a holder that has had none for long.
	requests int
	lapse    *time.Timer
}

// NewHTTP readies the server, which lasts as long as ctx.
func NewHTTP(ctx context.Context, o Options) (*HTTP, error) {
	specs, err := schema.Select(action.Catalogue(), o.Tools)
	return &HTTP{options: o, specs: specs, life: ctx, holders: map[string]*holder{}}, err
}

// Serve answers one request.
func (h *HTTP) Serve(w http.ResponseWriter, r *http.Request, who action.Identity) {
	held, release := h.hold(who)
	defer release()
	// The library would open a stream for any session that is named, or for none.
	id, isModern := r.Header.Get(server.HeaderKeySessionID), mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion))
	switch ended, _ := held.sessions.Validate(id); {
	case r.Method != http.MethodGet && r.Method != http.MethodPost && r.Method != http.MethodDelete:
		w.Header().Set("Allow", "GET, POST, DELETE")
		http.Error(w, "Send MCP's messages with POST.", http.StatusMethodNotAllowed)
	case r.Method == http.MethodPost || isModern || !ended:
		held.http.ServeHTTP(w, r)
	case id == "":
		http.Error(w, "Send initialize with POST first, and then its Mcp-Session-Id.", http.StatusBadRequest)
	default:
		http.Error(w, "That session has ended. Send initialize again.", http.StatusNotFound)
	}
}

func (h *HTTP) hold(who action.Identity) (held *holder, release func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if held = h.holders[who.Token]; held == nil {
		held = h.newHolder(who)
		held.lapse = time.AfterFunc(sessionLife, func() { h.endIfIdle(who.Token, held) })
		h.holders[who.Token] = held
	}
	held.requests++
	return held, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		held.requests--
		held.lapse.Reset(sessionLife)
	}
}

func (h *HTTP) endIfIdle(token string, held *holder) {
	h.mu.Lock()
	idle := held.requests == 0 && h.holders[token] == held
	if idle {
		delete(h.holders, token)
	}
	h.mu.Unlock()
	if idle {
		_ = held.http.Shutdown(h.life) // It has no listener of its own that could fail to close.
		held.clients.Purge()
		held.tools.Close()
	}
}

func (h *HTTP) newHolder(who action.Identity) *holder {
	held, base := &holder{clients: newClients()}, h.options.Client
	base.Token, base.ReadOnly, base.Sites, base.Session = who.Token, who.ReadOnly, who.Sites, ""
	// No question is put to this client: whoever sits at it need not be the person.
	p := &proxy{Options: h.options, clientFor: func(ctx context.Context, name string) (*client.Client, error) {
		o, key := agent(base, cmp.Or(name, who.Client), ""), ""
		if session := server.ClientSessionFromContext(ctx); session != nil {
			key = session.SessionID()
		}
		// The newest protocol has no sessions, and a connector may open one for each call. Their
		// clients are told apart by their names.
		if key == "" || who.Audience != "" {
			key, o.Distinct, o.Passing = "named "+o.Name, false, true
			o.Session = SessionOf(o.Name, "named")
		}
		return held.clients.get(key, func() client.Options { return o })
	}}
	following := base
	following.Passing = true
	held.tools, _ = client.New(following) // It fails only for want of a home, which the gateway has found.
	p.dynamic.through = held.tools
	hooks := &server.Hooks{}
	hooks.AddOnUnregisterSession(func(_ context.Context, session server.ClientSession) { held.clients.Remove(session.SessionID()) })
	held.http = server.NewStreamableHTTPServer(p.server(h.life, h.specs, hooks),
		server.WithSessionIdManager(&held.sessions), server.WithSessionIdleTTL(sessionLife), server.WithHeartbeatInterval(heartbeat),
		server.WithMaxRequestBodyBytes(action.MaxRequestBytes), server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
		server.WithDisableLocalhostProtection(true), // The gateway has checked Host and Origin, and knows the tunnel's name.
	)
	return held
}

// sessionIDs implements [server.SessionIdManager]. Unlike the library's, it forgets those that have ended.
type sessionIDs struct{ open sync.Map }

func (s *sessionIDs) Generate() string {
	id := rand.Text()
	s.open.Store(id, true)
	return id
}

func (s *sessionIDs) Validate(id string) (ended bool, err error) {
	_, open := s.open.Load(id)
	return !open, nil
}

func (s *sessionIDs) Terminate(id string) (refused bool, err error) {
	s.open.Delete(id)
	return false, nil
}
