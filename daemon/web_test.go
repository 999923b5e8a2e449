package daemon_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

// web is a daemon whose browser finds every host on one local server, so that the built-in site data
// is tested as it is.
type web struct {
	*http.ServeMux
	t       *testing.T
	home    home.Dir
	address string
	stop    func()
	owner   kit.Caller
}

func newWeb(t *testing.T) *web {
	w := &web{ServeMux: http.NewServeMux(), t: t, home: home.Dir(filepath.Join(t.TempDir(), "home"))}
	server := httptest.NewUnstartedServer(w)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	w.address = server.Listener.Addr().String()
	t.Cleanup(func() {
		w.stop()
		server.CloseClientConnections()
		server.Close()
	})
	w.start()
	return w
}

// start runs the daemon, and has it launch its browser with the switches.
func (w *web) start(switches ...string) {
	w.stop = serve(w.home)
	browser := browserWith(append(switches, "--ignore-certificate-errors", "--host-resolver-rules=MAP * "+w.address)...)
	w.owner = callerOn(w.t, w.home, action.Owner, "person", browser)
	w.owner.Go("about:blank")
}

// browserWith is a browser with more switches. Our own environment would give them to other tests' browsers too.
func browserWith(switches ...string) action.BrowserChoice {
	const variable = "ARCHITECT_TOOL_BROWSER_ARGS"
	return action.BrowserChoice{Display: []string{variable + "=" + os.Getenv(variable) + " " + strings.Join(switches, " ")}}
}

func (w *web) agent(session string) kit.Caller {
	return callerOn(w.t, w.home, action.Agent, session, action.BrowserChoice{})
}

func (w *web) allow(domain, mode string) {
	w.owner.Do("confirm_interaction_mode", P{"domain": domain, "mode": mode})
}

// page serves markup at a host and path.
func (w *web) page(pattern, markup string) {
	w.HandleFunc(pattern, func(out http.ResponseWriter, _ *http.Request) { writePage(out, markup) })
}

func writePage(out http.ResponseWriter, markup string) {
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(out, "<!doctype html>"+markup)
}

func writeIn(t *testing.T, dir home.Dir, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(dir.Path(name)), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := home.WriteFile(dir.Path(name), []byte(content)); err != nil {
		t.Fatal(err)
	}
}
