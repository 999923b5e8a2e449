//go:build soak && unix

package apps

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"architect-tool/test/kit"
)

// TestBesidePeers starts the apps for test/bench/apps.mjs, which does the same tasks with each tool. APPS chooses some.
func TestBesidePeers(t *testing.T) {
	if os.Getenv("ROUNDS") == "" {
		t.Skip("`make bench-tasks` runs it, with the peers installed")
	}
	bench := exec.Command("node", filepath.Join(kit.Root(), "test", "bench", "apps.mjs"))
	bench.Env = append(os.Environ(), "PROGRAM="+program, "BED="+serveBed(t, redmine, wordpress, phpmyadmin, roundcube, dokuwiki, mailpit))
	bench.Stdout, bench.Stderr = os.Stdout, os.Stderr
	must(t, bench.Run())
}

// serveBed starts apps for a script. It describes, as JSON, where each one is and where to put queries to it.
func serveBed(t *testing.T, apps ...App) string {
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	bed := map[string]P{}
	for _, app := range apps {
		if !chosen("APPS", app.Name) {
			continue
		}
		site := app.Start(t)
		routes.HandleFunc("/"+app.Name, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, site.Ask(r.FormValue("query"))) })
		bed[app.Name] = P{"url": site.URL, "ask": server.URL + "/" + app.Name, "password": password}
	}
	described, err := json.Marshal(bed)
	must(t, err)
	return string(described)
}
