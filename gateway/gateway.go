// Package gateway is `mcp --http`: the one listener that may face the world. It runs apart from the
// daemon, lets in issued tokens only, and has no route to Studio or to anything of the owner's.
package gateway

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/mcpproxy"
)

// DefaultAddress is where it listens unless it is told otherwise.
const DefaultAddress = "127.0.0.1:7421"

// Options say where and how to listen.
type Options struct {
	// Address is host:port, or either alone.
	Address string
	// PublicURL names the tunnel or proxy in front.
	PublicURL         string
	CertFile, KeyFile string
	MCP               mcpproxy.Options
}

type gateway struct {
	*front
	// daemon is the owner's connection. It passes on OAuth's routes and journals refusals, and runs no action.
	daemon   *client.Client
	mcp      *mcpproxy.HTTP
	failures *failures
}

// Serve listens until ctx ends. ready is told the addresses of /mcp.
func Serve(ctx context.Context, o Options, ready func(local, public string)) error {
	front, err := frontOf(o)
	if err != nil {
		return err
	}
	g := &gateway{front: front, failures: newFailures()}
	if g.mcp, err = mcpproxy.NewHTTP(ctx, o.MCP); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", front.address)
	if err != nil {
		return action.Errorf(action.Internal, "It cannot listen on %s: %v.", front.address, errors.Unwrap(err)).WithHint("Give --http another address or port.")
	}
	defer listener.Close()
	owner := o.MCP.Client
	owner.Name, owner.Role, owner.Session, owner.Passing = "gateway", action.Owner, "gateway", true
	if g.daemon, err = client.New(owner); err == nil {
		err = g.daemon.Connect(ctx)
	}
	if err != nil {
		return err
	}
	defer g.daemon.Close()
	ready(front.urls(listener.Addr()))
	if front.certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*front.certificate}, MinVersion: tls.VersionTLS12})
	}
	server := &http.Server{
		Handler: g.routes(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: log.New(io.Discard, "", 0), // Scanners fail handshakes all day.
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (g *gateway) routes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/mcp", g.withToken(g.mcp.Serve))
	routes.Handle("/mcp/{$}", g.withToken(g.mcp.Serve))
	for _, route := range []string{"POST /execute", "GET /events"} {
		routes.Handle(route, g.withToken(func(w http.ResponseWriter, r *http.Request, _ action.Identity) {
			g.daemon.Pass(w, r, r.URL.Path, bearerOf(r), nil)
		}))
	}
	routes.Handle(extensionRoute, g.pairing())
	for _, route := range oauthRoutes {
		routes.HandleFunc(route, g.oauth)
	}
	routes.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		write(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		write(w, http.StatusNotFound, action.Failure(nil, action.Errorf(action.NotFound, "There is no such route.").WithHint("MCP is at /mcp.")))
	})
	return g.guarded(routes)
}
