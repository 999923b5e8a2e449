package e2e

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/test/kit"
)

var counter = map[string]string{"/": `<title>Counter</title><button onclick="this.append('+')">Add</button><script>document.write('cookies: ' + document.cookie)</script>`}

func TestTenFrontEndsShareOneDaemonAndOneBrowser(t *testing.T) {
	in, site := install(t), kit.NewSite(t, counter)
	var all sync.WaitGroup
	for n := range 10 {
		all.Go(func() {
			args, stdin := []string{"navigate", site.URL, "--session", fmt.Sprint(n)}, ""
			if n%2 == 0 {
				args, stdin = words("daemon"), fmt.Sprintf(`{"action":"navigate","session":"%d","params":{"url":%q}}`, n, site.URL)
			}
			if stdout, stderr, _ := in.Try(stdin, args...); !strings.Contains(stdout, "Add") {
				t.Errorf("front end %d: %s%s", n, stdout, stderr)
			}
		})
	}
	all.Wait()
	log, _ := os.ReadFile(in.Home.Path("logs", "daemon.log"))
	if daemons, browsers := strings.Count(string(log), "msg=started"), kit.Browsers(in.User); daemons != 1 || len(browsers) != 1 {
		t.Fatalf("%d daemons and %d browsers", daemons, len(browsers))
	}
	if tabs := strings.Count(in.Run(0, words("sessions")), "Counter"); tabs != 10 {
		t.Errorf("%d tabs", tabs)
	}
}

func TestLoginsOutlastAStop(t *testing.T) {
	in, site := install(t), kit.NewSite(t, counter)
	in.Run(0, []string{"navigate", site.URL})
	in.Run(0, []string{"evaluate", `document.cookie = 'lasting=1; max-age=9999'; document.cookie = 'session=2'`})
	in.Run(0, words("daemon stop"))
	in.Run(1, words("daemon status"), "stopped")
	in.Run(0, words("read-page"), "restarted", "lasting=1", "session=2")
	if sessions := in.Run(0, words("sessions")); strings.Count(sessions, "Counter") != 1 {
		t.Errorf("old tabs came back by themselves:\n%s", sessions)
	}
	if pin, _ := os.ReadFile(in.Home.Path("profiles", "default", "architect-tool.json")); !strings.Contains(string(pin), "key_store") {
		t.Errorf("the profile is not pinned: %s", pin)
	}
}

func TestKillsLeaveNoOrphanAndAreTold(t *testing.T) {
	in, site := install(t), kit.NewSite(t, counter)
	c := in.Caller(action.Owner, "s")
	ref := c.Go(site.URL).Ref("button")
	kit.Kill(kit.Browsers(in.User)[0].PID)
	kit.Eventually(t, "the loss", func() bool { return strings.Contains(c.Do("tabs", nil).Text, "reopens") })
	c.Fail(action.BrowserUnavailable, "click", P{"selector": ref}).Has("browser ended", "not done")
	c.Fail(action.RefStale, "click", P{"selector": ref})
	for range 20 {
		front := in.Command(program, "mcp")
		_, _ = front.StdinPipe()
		if err := front.Start(); err != nil {
			t.Fatal(err)
		}
		c.Click("button").Has(`"Add+"`)
		_, _ = front.Process.Kill(), front.Wait()
		kit.Kill(in.Daemon().PID)
		kit.Eventually(t, "the browser end with its daemon", func() bool { return len(kit.Processes("--user-data-dir="+in.User)) == 0 })
		if fresh := c.Do("read_page", nil).Has("daemon was restarted").Ref("button"); fresh == ref {
			t.Fatal("a ref was given twice")
		}
	}
}

func TestADaemonKilledMidActionLeavesAnUnknownOutcome(t *testing.T) {
	in, site := install(t), kit.NewSite(t, map[string]string{"/": `<button onclick="fetch('/order', {method: 'POST'})">Order</button>`})
	arrived, _ := site.Hold("/order", "")
	c := in.Caller(action.Owner, "s")
	c.Go(site.URL)
	daemon := in.Daemon().PID
	go func() {
		<-arrived
		kit.Kill(daemon)
	}()
	order := P{"selector": "button", "request_id": "one"}
	c.Fail(action.OutcomeUnknown, "click", order)
	c.Fail(action.OutcomeUnknown, "click", order).Has("not repeated")
	if c.Do("get_action_log", nil).Has("click 127.0.0.1 OUTCOME_UNKNOWN"); site.Hits("/order") != 1 {
		t.Errorf("%d orders", site.Hits("/order"))
	}
}

func TestOnlyANewerProgramReplacesAnIdleDaemon(t *testing.T) {
	older, site := install(t), kit.NewSite(t, counter)
	newer := *older
	newer.Program = filepath.Join(t.TempDir(), "architect-tool")
	if err := kit.Build(newer.Program, "-ldflags", "-X architect-tool/version.number=99.0.0"); err != nil {
		t.Fatal(err)
	}
	busy := older.Caller(action.Agent, "s")
	busy.Go(site.URL)
	first := older.Daemon()
	if newer.Run(0, words("tabs")); older.Daemon() != first {
		t.Fatal("a daemon in use was replaced")
	}
	busy.Close()
	kit.Eventually(t, "the replacement", func() bool { return newer.Run(0, words("tabs")) != "" && older.Daemon().Version == "99.0.0" })
	second := older.Daemon()
	if older.Run(0, words("tabs")); older.Daemon() != second {
		t.Fatal("an older program replaced the daemon")
	}
}

// ownBrowser starts a browser as a person would for attaching, and returns its port and data folder.
func ownBrowser(in *kit.Install, urls ...string) (port, dir string) {
	dir = filepath.Join(in.User, "own")
	args := append([]string{"--headless=new", "--no-sandbox", "--disable-background-networking", "--disable-component-update", "--remote-debugging-port=0", "--user-data-dir=" + dir}, urls...)
	kit.Background(in.T, in.Command("chromium", args...))
	kit.Eventually(in.T, "the debugging port", func() bool {
		active, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		port, _, _ = strings.Cut(string(active), "\n")
		return strings.Contains(string(active), "/devtools")
	})
	return port, dir
}

func TestAnAttachedBrowserIsLeftAsItWas(t *testing.T) {
	in := install(t)
	site := kit.NewSite(t, map[string]string{
		"/": counter["/"], "/idle": "<title>Idle</title>", "/spin": "<title>Spin</title><script>fetch('/spinning'); setTimeout(() => { for (;;); }, 200)</script>",
		"/own": `<a id=a href="data:text/plain,mine" download=mine.txt></a><script>a.click()</script>`, "/form": `<input type=file onchange="this.files[0].text().then((t) => this.after(t))">`,
	})
	port, dir := ownBrowser(in)
	openTab := func(address string) {
		request, _ := http.NewRequest(http.MethodPut, "http://127.0.0.1:"+port+"/json/new?"+address, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
	}
	for range 49 {
		openTab(site.URL + "/idle")
	}
	openTab(site.Other + "/spin")
	kit.Eventually(t, "the loop", func() bool { return site.Hits("/spinning") > 0 && site.Hits("/idle") == 49 })

	in.Run(0, []string{"navigate", site.URL + "/form", "--connect-port", port})
	_ = os.WriteFile(filepath.Join(in.User, "up.txt"), []byte("exact bytes"), 0o600)
	in.Run(0, words("set-files input up.txt"))
	in.Run(0, []string{"wait-for", "--text", "exact bytes"})
	in.Run(0, []string{"navigate", site.URL, "--cdp-url", "http://127.0.0.1:" + port}, "Add")
	in.Run(0, words("click button"), "Add+")
	if listed := in.Run(0, words("tabs"), "Spin"); strings.Count(listed, "Idle") != 49 || site.Hits("/idle") != 49 {
		t.Errorf("the person's tabs were woken, or not listed:\n%s", listed)
	}
	openTab(site.URL + "/own")
	kit.Eventually(t, "the person's download in its usual place", func() bool {
		data, _ := os.ReadFile(filepath.Join(in.User, "Downloads", "mine.txt"))
		return string(data) == "mine"
	})
	kit.Kill(in.Daemon().PID)
	in.Run(0, words("read-page"), "Add+")
	if in.Run(0, words("daemon stop")); len(kit.Browsers(dir)) != 1 {
		t.Fatal("the person's browser was ended")
	}
}

func TestConsentIsAskedForOnce(t *testing.T) {
	in, site := install(t), kit.NewSite(t, counter)
	port, dir := ownBrowser(in)
	active, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
	var attempts atomic.Int32
	allowed := make(chan struct{})
	relay := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + port})
	prompt := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		attempts.Add(1)
		<-allowed
		relay.ServeHTTP(w, r)
	}))
	everyday := filepath.Join(in.User, ".config", "google-chrome")
	_ = os.MkdirAll(everyday, 0o700)
	_ = os.WriteFile(filepath.Join(everyday, "DevToolsActivePort"), []byte(strings.Replace(string(active), port, prompt.URL[len("http://127.0.0.1:"):], 1)), 0o600)

	for _, session := range words("a b c") {
		in.Run(1, []string{"navigate", site.URL, "--browser", "attach", "--session", session, "--timeout", "1s"}, "NEEDS_HUMAN", "Allow")
	}
	close(allowed)
	for _, session := range words("a b c") {
		in.Run(0, []string{"navigate", site.URL, "--browser", "attach", "--session", session}, "Add")
	}
	if attempts.Load() != 1 {
		t.Errorf("the person was asked %d times", attempts.Load())
	}
	in.Run(1, []string{"navigate", site.URL, "--user-data-dir", everyday, "--session", "d"}, "everyday", "--browser attach")
}

func TestBrowsersThatDoNotStart(t *testing.T) {
	in, site := install(t), kit.NewSite(t, counter)
	script := func(name, body string) string {
		path := filepath.Join(in.User, name)
		_ = os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700)
		return path
	}
	in.Run(1, []string{"navigate", site.URL, "--chrome-path", "/no/such/browser"}, "BROWSER_UNAVAILABLE", "/no/such/browser")
	in.Run(1, []string{"navigate", site.URL, "--connect-port", "1", "--session", "port"}, "No browser answers")
	broken := script("broken", "echo 'error while loading shared libraries: libnss3.so: cannot open' >&2; exit 127")
	if _, stderr, _ := in.Try("", "navigate", site.URL, "--chrome-path", broken); !strings.Contains(stderr, "libnss3.so") || strings.Contains(stderr, "Another browser") {
		t.Errorf("the cause is wrong: %s", stderr)
	}
	// A Snap sees no hidden folder of the home.
	snap := script("confined", `# exec snap run chromium`+"\n"+`case "$*" in *"$HOME/."*) exit 9;; esac; exec chromium "$@"`)
	in.Run(0, []string{"navigate", site.URL, "--chrome-path", snap, "--profile", "snap", "--session", "snap"}, "Add")

	none := install(t)
	none.Env = append(none.Env, "PATH=/nowhere")
	none.Run(1, []string{"navigate", site.URL}, "No supported browser", "Install")
	none.Run(1, words("doctor"), "failed   Browser")
}

func TestAFullDiskIsToldAndOutlived(t *testing.T) {
	in, site := install(t), kit.NewSite(t, counter)
	serve := in.Command(program, "serve")
	log, _ := serve.StderrPipe()
	kit.Background(t, serve)
	_, _ = bufio.NewReader(log).ReadString('\n')
	c := in.Caller(action.Owner, "s")
	c.Go(site.URL)
	// A limit on the size of its files fails the daemon's writes as a full disk does.
	limit := func(size string) {
		if out, err := in.Command("prlimit", "--pid", fmt.Sprint(serve.Process.Pid), "--fsize="+size+":").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	limit("1")
	c.Fail(action.Internal, "click", P{"selector": "button"}).Has("disk is full", "nothing was done")
	c.Do("emergency_stop", nil).Has("could not be saved")
	c.Fail(action.Stopped, "read_page", nil)
	limit("unlimited")
	c.Do("clear_emergency_stop", nil)
	c.Click("button").Has(`"Add" -> "Add+"`)
	if err := client.Stop(context.Background(), in.Home); err != nil {
		t.Fatal(err)
	}
}
