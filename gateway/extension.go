package gateway

import (
	"net/http"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/extension"
)

const (
	extensionRoute = "/extension"
	// A browser's WebSocket can send no Authorization, so the extension offers two subprotocols: this
	// one, which is chosen, and its token after tokenProtocol.
	pairingProtocol, tokenProtocol = "architect.1", "bearer."
	protocolHeader                 = "Sec-WebSocket-Protocol"
)

func isFromExtension(r *http.Request) bool {
	return r.URL.Path == extensionRoute && r.Header.Get("Origin") == "chrome-extension://"+extension.ID()
}

// pairing passes the extension's WebSocket to the daemon. A WebSocket is not told why it was
// refused, so the extension may also ask with a plain request.
func (g *gateway) pairing() http.HandlerFunc {
	pass := g.withToken(func(w http.ResponseWriter, r *http.Request, _ action.Identity) {
		offered := strings.Contains(r.Header.Get(protocolHeader), pairingProtocol)
		g.daemon.Pass(w, r, extensionRoute, bearerOf(r), func(answer *http.Response) error {
			if answer.StatusCode == http.StatusForbidden {
				g.count(r, action.Errorf(action.Forbidden, "The token may not bring a browser."))
			} else if offered && answer.StatusCode == http.StatusSwitchingProtocols {
				answer.Header.Set(protocolHeader, pairingProtocol)
			}
			return nil
		})
	})
	return func(w http.ResponseWriter, r *http.Request) {
		if isFromExtension(r) {
			w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
			if r.Method == http.MethodOptions {
				w.Header().Set("Access-Control-Allow-Headers", "Authorization")
				return
			}
		}
		for protocol := range strings.SplitSeq(r.Header.Get(protocolHeader), ",") {
			if token, isToken := strings.CutPrefix(strings.TrimSpace(protocol), tokenProtocol); isToken {
				r.Header.Set("Authorization", "Bearer "+token)
			}
		}
		pass.ServeHTTP(w, r)
	}
}
