package session

import (
	"net/http"
	"slices"
	"strings"

	"architect-tool/daemon/internal/core/store"
)

// pairedPrefix starts the id of a browser that came from elsewhere, which so cannot pass for one here.
const pairedPrefix = "paired "

// ServePaired is [Manager.ServeExtension] for a browser elsewhere that holds the token with an id.
// The browser stays for as long as the request's context lasts.
func (m *Manager) ServePaired(w http.ResponseWriter, r *http.Request, token string) {
	browser := m.admit(w, r, pairedPrefix+token+" "+r.URL.Query().Get("browser"))
	if browser == nil {
		return
	}
	select {
	case <-browser.Done():
	case <-r.Context().Done():
		browser.Disconnect()
	}
}

func isPaired(id string) bool { return strings.HasPrefix(id, pairedPrefix) }

// expectsPaired reports whether the browser that was chosen last is one elsewhere.
func (m *Manager) expectsPaired() bool {
	chosen, _ := store.All[string](m.Store, chosenKey)
	return slices.ContainsFunc(chosen, isPaired)
}
