package e2e

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/test/kit"
)

var counter = map[string]string{"/": `<title>Counter</title><button onclick="this.append('+')">Add</button><script>document.write('cookies: ' + document.cookie)</script>`}

func TestTenFrontEndsShareOneDaemonAndOneBrowser(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	older, site := install(t), kit.NewSite(t, counter)
	newer := *older
	newer.Program = filepath.Join(t.TempDir(), "architect-tool")
	if err := kit.Build(newer.Program, "-ldflags", "-X architect-tool/internal/version.number=99.0.0"); err != nil {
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

func TestBrowsersThatDoNotStart(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
