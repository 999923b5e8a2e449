package daemon_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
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

var launching sync.Mutex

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

// start runs the daemon, and has it launch its browser while the switches are set.
func (w *web) start(switches ...any) {
	const variable = "ARCHITECT_TOOL_BROWSER_ARGS"
	launching.Lock()
	defer launching.Unlock()
	defer os.Setenv(variable, os.Getenv(variable))
	_ = os.Setenv(variable, "--disable-background-networking --disable-component-update --no-proxy-server --ignore-certificate-errors "+
		fmt.Sprint(switches...)+" --host-resolver-rules=MAP * "+w.address)
	w.stop = serve(w.home)
	w.owner = callerOn(w.t, w.home, action.Owner, "person", action.BrowserChoice{})
	w.owner.Go("about:blank")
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
