package gateway

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
)

const tokenRoute = "/oauth/token" //nolint:gosec // It is a path.

// oauthRoutes are spelled out, since they reach the daemon with the owner's rights.
var oauthRoutes = []string{
	"GET /.well-known/oauth-protected-resource", "GET /.well-known/oauth-protected-resource/mcp",
	"GET /.well-known/oauth-authorization-server", "GET /.well-known/oauth-authorization-server/mcp",
	"POST /oauth/register", "GET /oauth/authorize", "GET /oauth/wait", "POST /oauth/token", "POST /oauth/revoke",
}

func (g *gateway) oauth(w http.ResponseWriter, r *http.Request) {
	// A stranger may not keep a request open by sending it slowly, nor have its headers dropped on the way.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(30 * time.Second))
	r.Header.Del("Connection")
	var refresh string
	if r.URL.Path == tokenRoute {
		form, _ := url.ParseQuery(string(peek(&r.Body))) // The daemon says what is wrong with it.
		if refresh = form.Get("refresh_token"); !g.failures.mayTry(r.Context(), g.peerOf(r), refresh) {
			g.refuse(w, r, errTooMany())
			return
		}
	}
	r.Header.Set(client.IssuerHeader, g.issuerFor(r))
	r.Header.Set(client.PeerHeader, g.peerOf(r))
	g.daemon.Pass(w, r, "/public"+r.URL.Path, "", func(answer *http.Response) error {
		switch {
		case answer.StatusCode == http.StatusBadRequest || answer.StatusCode == http.StatusTooManyRequests:
			g.failures.lapse(refresh)
			g.count(r, action.Errorf(action.Unauthorized, "An OAuth request was not valid."))
		case answer.StatusCode == http.StatusOK && r.URL.Path == tokenRoute:
			g.rememberGrant(answer)
		}
		return nil
	})
}

// rememberGrant spares an app's new tokens the limit, which they would otherwise meet every hour.
func (g *gateway) rememberGrant(answer *http.Response) {
	var grant struct {
		Access  string `json:"access_token"`
		Refresh string `json:"refresh_token"`
	}
	if json.Unmarshal(peek(&answer.Body), &grant) == nil {
		g.failures.remember(grant.Access)
		g.failures.remember(grant.Refresh)
	}
}

// peek reads the start of a body, and leaves all of it to be read.
func peek(body *io.ReadCloser) []byte {
	start, _ := io.ReadAll(io.LimitReader(*body, 16<<10)) // Its next reader finds it cut short.
	*body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), *body), *body}
	return start
}
