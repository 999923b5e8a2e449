//go:build linux

package session_test

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/coretest"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

// mac is a core that treats Linux's Chromium as it would a Mac's.
type mac struct {
	*coretest.Core
	person action.Caller
	dir    home.Dir

	mu       sync.Mutex
	handedOn []string
}

func newMac(t *testing.T, browser action.BrowserChoice) *mac {
	kit.Slow(t)
	// The second switch keeps it running with no window, as macOS does.
	t.Setenv("ARCHITECT_TOOL_BROWSER_ARGS", kit.OfflineSwitches+" --keep-alive-for-test")
	m := &mac{dir: home.Dir(t.TempDir()), person: coretest.Owner}
	m.Core, m.person.Browser = serve(t, m.dir), browser
	m.Sessions.ActAsOnMacOS(func(url string) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.handedOn = append(m.handedOn, url)
	})
	return m
}

func (m *mac) handed() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.handedOn)
}

// isRunning asks the daemon too, which learns of an end a moment after the system.
func (m *mac) isRunning() bool {
	return len(kit.Browsers(string(m.dir))) > 0 || m.Sessions.Overview(context.Background(), m.person).Browser != "closed"
}

// openFromOutside gives the running browser an address, by the way that a link from another app takes inside it.
func (m *mac) openFromOutside(t *testing.T, url string) {
	cmd := exec.Command("chromium", "--no-sandbox", "--user-data-dir="+m.dir.Path("profiles", "default"), url)
	cmd.Env = append(os.Environ(), m.person.Browser.Display...)
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
}

func press(t *testing.T, display, title string, keys ...string) {
	t.Helper()
	kit.Eventually(t, "the window "+title, func() bool {
		return kit.On(display, "xdotool", "search", "--onlyvisible", "--name", "^"+title, "windowactivate", "--sync").Run() == nil
	})
	if err := kit.On(display, "xdotool", append([]string{"key", "--delay", "100"}, keys...)...).Run(); err != nil {
		t.Fatal(err)
	}
}

func TestOnMacOSALinkFromAnotherAppIsHandedOn(t *testing.T) {
	kit.Slow(t)
	display := kit.Display(t)
	m := newMac(t, action.BrowserChoice{Display: []string{display}})
	site := kit.NewSite(t, map[string]string{
		"/": `<title>Shop</title><a href=/more target=_blank rel=noreferrer style="position: fixed; inset: 0">More</a>
			<script>navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready).then(() => fetch('/ready'))</script>`,
		"/more": "<title>More</title>", "/mail": "Signed in", "/ready": "",
	})
	site.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write([]byte("onfetch = (event) => event.respondWith(fetch(event.request))"))
	})
	if err := m.Sessions.ShowBrowser(context.Background(), m.person, site.URL); err != nil {
		t.Fatal(err)
	}
	// The middle button opens a tab that has no opener either. A page that has only just been drawn takes no click.
	kit.Eventually(t, "a tab in the background", func() bool {
		press(t, display, "Shop", "shift", "mousemove", "400", "400", "click", "2")
		return site.Hits("/more") > 0
	})
	press(t, display, "Shop", "shift", "click", "1")
	press(t, display, "More", "ctrl+t")
	kit.Eventually(t, "the service worker", func() bool { return site.Hits("/ready") > 0 })
	m.openFromOutside(t, site.URL+"/mail")
	tabs := func() string { return m.Expect("", m.person, "sessions", nil).Text }
	kit.Eventually(t, "the link go", func() bool { return len(m.handed()) > 0 && !strings.Contains(tabs(), "/mail") })
	if got := m.handed(); !slices.Equal(got, []string{site.URL + "/mail"}) || strings.Count(tabs(), site.URL+"/more") < 2 {
		t.Errorf("%q were handed on, which leaves %s", got, tabs())
	}
	if site.Hits("/mail") > 0 {
		t.Error("the link was used in the agent's profile")
	}
	press(t, display, "New Tab", "ctrl+shift+w")
	kit.Eventually(t, "the browser end with its last window", func() bool { return !m.isRunning() })
}

func TestOnMacOSAnIdleHiddenBrowserEnds(t *testing.T) {
	m := newMac(t, action.BrowserChoice{})
	_, leave := m.Sessions.Join(m.person, false)
	defer leave()
	m.Expect("", m.person, "look", nil)
	release := m.Sessions.Hold(m.person.Session, "app")
	m.Sessions.Age(24 * time.Hour)
	if time.Sleep(3 * time.Second); !m.isRunning() {
		t.Fatal("it ended under work that holds its tab")
	}
	release()
	m.Sessions.Age(24 * time.Hour)
	kit.Eventually(t, "the browser end", func() bool { return !m.isRunning() })
	if told := m.Expect("", m.person, "look", nil).Text; !strings.Contains(told, "closed while it was idle") || len(m.handed()) > 0 {
		t.Errorf("the next call is told %q, and %q were handed on", told, m.handed())
	}
}

func TestOnMacOSAPlainSignInEndsWithItsLastWindow(t *testing.T) {
	kit.Slow(t)
	display := kit.Display(t)
	m := newMac(t, action.BrowserChoice{Display: []string{display}})
	site := kit.NewSite(t, map[string]string{"/": "<title>Login</title>"})
	if err := m.Sessions.SignInPlainly(context.Background(), m.person, site.URL); err != nil {
		t.Fatal(err)
	}
	press(t, display, "Login", "shift")
	time.Sleep(7 * time.Second) // It is looked at three times.
	m.Expect(action.NeedsHuman, m.person, "look", nil)
	press(t, display, "Login", "ctrl+shift+w")
	kit.Eventually(t, "the browser end", func() bool { return !m.isRunning() })
	m.Expect("", m.person, "look", nil)
}

// On Linux a hidden browser takes nothing from a second launch, so its tabs are opened through a debugging port.
func TestOnMacOSAHiddenBrowserHandsOnLinksAndWindows(t *testing.T) {
	m, port := newMac(t, action.BrowserChoice{}), kit.FreePort(t)
	t.Setenv("ARCHITECT_TOOL_BROWSER_ARGS", kit.OfflineSwitches+" --remote-debugging-port="+port)
	site := kit.NewSite(t, map[string]string{"/mail": "Mail"})
	m.Expect("", m.person, "look", nil)
	for i, given := range []string{site.URL + "/mail", "chrome://newtab/"} {
		request, _ := http.NewRequest(http.MethodPut, "http://127.0.0.1:"+port+"/json/new?"+given, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		kit.Eventually(t, given+" go", func() bool { return len(m.handed()) > i })
	}
	if got := m.handed(); !slices.Equal(got, []string{site.URL + "/mail", ""}) || site.Hits("/mail") > 0 {
		t.Errorf("%q were handed on, and the link was used %d times", got, site.Hits("/mail"))
	}
}
