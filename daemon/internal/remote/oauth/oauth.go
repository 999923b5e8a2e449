// Package oauth is the authorization server for apps that take no API key: OAuth 2.1 with PKCE,
// discovery and registration. The person consents in Studio or on the command line, and never on
// one of these pages, which anyone can open.
package oauth

import (
	"encoding/json"
	"net/http"
	"sync"

	"architect-tool/controlapi/client"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/remote/tokens"
)

const (
	mostBody = 16 << 10
	// The scopes: all that an agent may do, or only reading.
	scopeAll, scopeRead = "browser", "browser:read"
)

// Server holds the requests that wait for the person, and the codes that have been given out.
type Server struct {
	Tokens *tokens.Tokens
	Events *events.Hub

	mu       sync.Mutex
	requests []*request
}

// Handler serves the routes that `mcp --http` passes on.
func (s *Server) Handler() http.Handler {
	routes := http.NewServeMux()
	for _, suffix := range []string{"", "/mcp"} {
		routes.HandleFunc("GET /.well-known/oauth-protected-resource"+suffix, describeResource)
		routes.HandleFunc("GET /.well-known/oauth-authorization-server"+suffix, describeServer)
	}
	routes.HandleFunc("POST /oauth/register", register)
	routes.HandleFunc("GET /oauth/authorize", s.authorize)
	routes.HandleFunc("GET /oauth/wait", s.wait)
	routes.HandleFunc("POST /oauth/token", s.token)
	routes.HandleFunc("POST /oauth/revoke", s.revoke)
	return http.MaxBytesHandler(routes, mostBody)
}

// issuerOf is the address under which the request reached `mcp --http`, which has checked it.
func issuerOf(r *http.Request) string { return r.Header.Get(client.IssuerHeader) }

type object = map[string]any

func describeResource(w http.ResponseWriter, r *http.Request) {
	write(w, http.StatusOK, object{
		"resource": issuerOf(r) + "/mcp", "resource_name": "Architect Tool", "authorization_servers": []string{issuerOf(r)},
		"scopes_supported": []string{scopeAll}, "bearer_methods_supported": []string{"header"},
	})
}

func describeServer(w http.ResponseWriter, r *http.Request) {
	issuer := issuerOf(r)
	write(w, http.StatusOK, object{
		"issuer": issuer, "authorization_endpoint": issuer + "/oauth/authorize", "token_endpoint": issuer + "/oauth/token",
		"registration_endpoint": issuer + "/oauth/register", "revocation_endpoint": issuer + "/oauth/revoke",
		"response_types_supported": []string{"code"}, "grant_types_supported": grantTypes, "scopes_supported": []string{scopeAll, scopeRead},
		"code_challenge_methods_supported": []string{"S256"}, "authorization_response_iss_parameter_supported": true,
		"token_endpoint_auth_methods_supported": []string{"none"}, "revocation_endpoint_auth_methods_supported": []string{"none"},
	})
}

var grantTypes = []string{"authorization_code", "refresh_token"}

// fault is a refusal in OAuth's form.
type fault struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func refuse(w http.ResponseWriter, code, description string) {
	write(w, http.StatusBadRequest, fault{code, description})
}

func write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}
