//go:build unix

// Package grid runs a dispatch over a real Selenium Grid: a hub and two nodes, on loopback.
package grid

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

type P = kit.P

const rows, tabs, lostAfter = 200, 2, 60

const offlineBrowser = `#!/bin/sh
exec chromium --headless --no-sandbox --disable-background-networking --disable-component-update \
	'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' "$@"
`

// A node is told of its driver, so Selenium seeks none and downloads none.
const nodeSettings = `[node]
detect-drivers = false
selenium-manager = false
[[node.driver-configuration]]
display-name = "Chromium"
max-sessions = 1
webdriver-executable = %q
stereotype = '{"browserName": "chrome", "goog:chromeOptions": {"binary": %q}}'
`

var program string

func TestMain(m *testing.M) { kit.WithProgram(m, &program) }

// selenium runs a part of a Grid until the test ends, or until kill takes it down with its browsers.
func selenium(t *testing.T, role string, args ...string) (kill func()) {
	jars, _ := filepath.Glob(filepath.Join(kit.Root(), "test/services/grid/node_modules/@nightwatch/selenium-server/lib/*.jar"))
	if len(jars) == 0 {
		t.Fatal("`make test-services SERVICES=grid` installs Selenium's server")
	}
	java := []string{"-XX:TieredStopAtLevel=1", "-Djava.net.preferIPv4Stack=true", "-jar", jars[0], role}
	cmd := exec.Command("java", append(append(java, "--host", "127.0.0.1", "--tracing", "false"), args...)...)
	cmd.Env = append(os.Environ(), "SE_AVOID_STATS=true", "SE_OFFLINE=true", "SE_AVOID_BROWSER_DOWNLOAD=true")
	log := &strings.Builder{}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	t.Cleanup(func() {
		if kill(); cmd.Wait() != nil && t.Failed() {
			t.Logf("the %s's log ends:\n%s", role, log.String()[max(0, log.Len()-1500):])
		}
	})
	return kill
}

func statusOf(hub string) string {
	answer, err := http.Get(hub + "/status")
	if err != nil {
		return ""
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(answer.Body)
	return strings.Join(strings.Fields(string(body)), "")
}

func startGrid(t *testing.T) (hub string, killNode func()) {
	dir, port := t.TempDir(), kit.FreePort(t)
	browser, settings := filepath.Join(dir, "browser"), filepath.Join(dir, "node.toml")
	driver, err := exec.LookPath("chromedriver")
	if err := cmp.Or(err, os.WriteFile(browser, []byte(offlineBrowser), 0o700),
		os.WriteFile(settings, fmt.Appendf(nil, nodeSettings, driver, browser), 0o600)); err != nil {
		t.Fatal(err)
	}
	hub = "http://127.0.0.1:" + port
	bus := []string{"--publish-events", "tcp://127.0.0.1:" + kit.FreePort(t), "--subscribe-events", "tcp://127.0.0.1:" + kit.FreePort(t)}
	selenium(t, "hub", append(bus, "--port", port)...)
	kit.Eventually(t, "the hub", func() bool { return statusOf(hub) != "" })
	for nodes := 1; nodes <= 2; nodes++ {
		killNode = selenium(t, "node", append(bus, "--port", kit.FreePort(t), "--config", settings, "--grid-url", hub)...)
		kit.Eventually(t, "a node join", func() bool { return strings.Count(statusOf(hub), `"availability":"UP"`) == nodes })
	}
	return hub, killNode
}

func TestRowsOverAGridThatLosesANode(t *testing.T) {
	hub, killNode := startGrid(t)
	var mu sync.Mutex
	arrived := map[string]int{}
	site := kit.NewSite(t, map[string]string{
		"/": `<input><button onclick="fetch('/save?title=' + document.querySelector('input').value, {method: 'POST'})">Save</button>`,
	})
	site.HandleFunc("/save", func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if arrived[r.FormValue("title")]++; len(arrived) == lostAfter {
			killNode() // This row's write has arrived, and may never be answered.
		}
	})
	c := kit.NewInstall(t, program).Caller(action.Owner, "grid")
	c.Do("save_workflow", P{"name": "enter", "variables": []string{"title"}, "steps": []P{
		{"action": "navigate", "params": P{"url": site.URL}}, {"action": "type", "params": P{"selector": "input", "text": "{{title}}"}},
		{"action": "click", "params": P{"selector": "button"}},
	}})
	var items []P
	for n := range rows {
		items = append(items, P{"title": fmt.Sprint("row", n)})
	}
	reply := c.Try("dispatch", P{"script": "enter", "items": items, "pool": []string{hub, hub}, "concurrency": tabs, "wait": 600})
	run := kit.Result[struct {
		Done, Failed, Unknown int
		Lost                  []string `json:"lost_browsers"`
	}](reply)
	t.Log(reply.Text)
	// The request for another browser, after the loss, must not have kept the slot that is left.
	c.Do("dispatch", P{"script": "enter", "items": []P{{"title": "later"}}, "pool": []string{hub}, "wait": 120}).Has("1 of 1")
	mu.Lock()
	defer mu.Unlock()
	// Only a row that the lost node was sending can be unknown.
	if len(run.Lost) != 1 || run.Unknown > tabs || run.Done+run.Unknown != rows || len(arrived) <= run.Done {
		t.Errorf("%+v, and %d rows arrived", run, len(arrived))
	}
	for title, times := range arrived {
		if times > 1 {
			t.Errorf("%s arrived %d times", title, times)
		}
	}
}
