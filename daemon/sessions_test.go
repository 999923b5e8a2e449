package daemon_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

type tab struct {
	ID, URL, Title   string
	Current, Focused bool
}

type overview struct {
	Sessions []struct {
		ID, State string
		Windows   []int
		Tabs      []tab
	}
	Persons []tab `json:"persons_tabs"`
	Browser string
}

func tabsOf(c kit.Caller) []tab { return kit.Result[struct{ Tabs []tab }](c.Do("tabs", nil)).Tabs }

func TestAgentsKeepToTheirOwnTabs(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<button onclick="say(location.hash + ' ' + (window.n = -~window.n))">Go</button>`})
	dir, person, first := guarded(t)
	second := callerOn(t, dir, action.Agent, "second", action.BrowserChoice{})
	var running sync.WaitGroup
	for name, c := range map[string]kit.Caller{"a": first, "b": first, "c": second} {
		id := kit.Result[struct{ Tab string }](c.Do("tabs", P{"op": "new", "url": site.URL + "#" + name})).Tab
		running.Go(func() {
			for n := 1; n <= 15; n++ {
				if reply := c.Try("click", P{"selector": "button", "tab": id}); !strings.Contains(reply.Text, fmt.Sprintf(`"#%s %d"`, name, n)) {
					t.Errorf("click %d in %s: %s", n, name, reply.Text)
				}
			}
		})
	}
	running.Wait()
	theirs := tabsOf(second)[0].ID
	first.Fail(action.Forbidden, "read_page", P{"tab": theirs})
	first.Fail(action.Forbidden, "tabs", P{"op": "close", "tab": theirs})
	first.Fail(action.RefStale, "click", P{"selector": second.Do("read_page", nil).Ref("button")})
	first.Fail(action.Forbidden, "cleanup_sessions", P{"session_id": "second"})
	first.Do("sessions", nil).Lacks("second")
	first.Do("get_action_log", P{"limit": 500}).Lacks(`"second"`)
	if reply := first.Execute(t.Context(), action.Request{Action: "tabs", Session: "second"}); reply.Error == nil || reply.Error.Code != action.Forbidden {
		t.Errorf("an agent chose another session: %s", reply.Text)
	}
	if seen := kit.Result[overview](person.Do("sessions", nil).Has("second")); len(tabsOf(first)) != 2 || len(seen.Persons) != firstTabs() {
		t.Errorf("the tabs are %+v", seen)
	}
	first.Do("tabs", P{"op": "close"})
	first.Do("read_page", nil).Has("#")
}

func TestIdleSessionsAreReclaimedOrClosed(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<h1>Kept</h1>`})
	dir := private(t)
	_ = os.WriteFile(dir.Path("config.jsonc"), []byte(`{"max_idle_sessions": 2}`), 0o600)
	person := kit.NewCaller(t, client.Options{Home: dir, Role: action.Owner, Session: "cli", Passing: true})
	states := func() (all string) {
		for _, s := range kit.Result[overview](person.Do("sessions", nil)).Sessions {
			all += s.ID + ":" + s.State + " "
		}
		return all
	}
	visit := func(name string) kit.Caller {
		c := kit.NewCaller(t, client.Options{Home: dir, Session: name, Bound: true, Distinct: true})
		c.Go(site.URL)
		return c
	}
	leave := func(c kit.Caller, state string) {
		c.Close()
		kit.Eventually(t, state, func() bool { return strings.Contains(states(), state) })
	}
	waiting := visit("waiting")
	run := kit.Result[struct {
		ID     string `json:"run_id"`
		Status string
	}](waiting.Do("ask_human", P{"message": "Please sign in", "wait": 0}))
	leave(waiting, "waiting:active")
	twin := visit("one")
	leave(visit("one"), "one-2:idle")
	leave(twin, "one:idle")
	leave(visit("two"), "two:idle")
	kit.Eventually(t, "the oldest close", func() bool { return !strings.Contains(states(), "one-2") })

	back := kit.NewCaller(t, client.Options{Home: dir, Session: "one", Bound: true, Distinct: true})
	back.Do("read_page", nil).Has("Kept")
	back.Fail(action.NotFound, "resume_run", P{"run_id": run.ID})
	person.Do("cleanup_sessions", nil).Has("Closed: two.")
	person.Do("cleanup_sessions", P{"only_idle": false}).Has("Closed: one.", "Kept: waiting")
	person.Do("resume_run", P{"run_id": run.ID, "answer": "All yours"})
	if waiting.Do("run_status", P{"run_id": run.ID}).Has("done", "All yours"); run.Status != "running" {
		t.Errorf("the request was %s", run.Status)
	}
}

func TestAVisibleBrowserKeepsThePersonsFocus(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/":     `<title>Agent</title><body style="background:red">` + say + `<input><button onclick="requestAnimationFrame(() => say('clicked ' + (window.n = -~window.n)))">Go</button><a href=/new target=_blank>New</a>`,
		"/mine": `<title>Mine</title><h1>Private</h1>`,
	})
	display := kit.Display(t)
	dir := privateOn(t, display)
	agent := callerOn(t, dir, action.Agent, "agent", action.BrowserChoice{})
	person := callerOn(t, dir, action.Owner, "cli", action.BrowserChoice{Display: []string{display}})
	allow(person, "127.0.0.1", "cdp_only")
	front := func() string {
		title, _ := kit.On(display, "xdotool", "getactivewindow", "getwindowname").Output()
		return string(title)
	}
	first := kit.Result[struct{ Tab string }](agent.Go(site.URL)).Tab
	person.Do("open_browser", P{"url": site.URL + "/mine"})
	kit.Eventually(t, "the person's tab in front", func() bool { return strings.HasPrefix(front(), "Mine") })
	if kept := agent.Do("read_page", P{"tab": first}).Has(`button "Go"`); extensionDisplay == "" {
		kept.Has("reopened with a window")
	}

	work := func(n int) {
		agent.Type("input", fmt.Sprint("text ", n))
		agent.Click("button").Has(fmt.Sprint("clicked ", n))
		if !isRed(picture(t, agent.Do("screenshot", nil)), 400, 300) {
			t.Fatal("the picture is not of the agent's tab")
		}
	}
	agent.Do("tabs", P{"op": "new", "url": site.URL})
	work(1)
	popup := agent.Click("a").Find(`new tab (t\d+)`)
	kit.Eventually(t, "the person's tab in front again", func() bool { return strings.HasPrefix(front(), "Mine") })
	agent.Do("tabs", P{"op": "close", "tab": popup})
	seen := kit.Result[overview](person.Do("sessions", nil))
	if !strings.HasPrefix(front(), "Mine") || len(seen.Persons) != 1+firstTabs() || !seen.Persons[firstTabs()].Focused || seen.Browser != "visible" {
		t.Fatalf("%q is in front: %+v", front(), seen)
	}
	if err := kit.On(display, "xdotool", "getactivewindow", "windowminimize", "--sync").Run(); err != nil {
		t.Fatal(err)
	}
	work(2)
	if front() != "" {
		t.Fatalf("%q came to the front", front())
	}

	mine := seen.Persons[firstTabs()].ID
	agent.Do("tabs", nil).Lacks("Mine")
	agent.Fail(action.Forbidden, "read_page", P{"tab": mine})
	agent.Do("ask_human", P{"message": "Your turn", "wait": 0}).Has("Waiting")
	kit.Eventually(t, "the hand-over", func() bool { return strings.HasPrefix(front(), "Agent") })

	// The person closes the tab, and then the window.
	_ = kit.On(display, "xdotool", "key", "ctrl+w").Run()
	kit.Eventually(t, "the tab close", func() bool { return len(tabsOf(agent)) == 1 })
	agent.Fail(action.TabClosed, "click", P{"selector": "button"})
	person.Do("share_tab", P{"tab": mine, "session_id": "agent"})
	agent.Do("read_page", nil).Has("Private")
	agent.Do("tabs", P{"op": "close"}).Has("left open")
	person.Do("sessions", nil).Has("Mine")
	_ = kit.On(display, "xdotool", "key", "ctrl+shift+w").Run()
	kit.Eventually(t, "the browser close", func() bool { return kit.Result[overview](person.Do("sessions", nil)).Browser == "closed" })
	if reply := agent.Try("click", P{"selector": "button"}); reply.Error == nil || !strings.Contains(reply.Text, "closed") && !strings.Contains(reply.Text, "ended") {
		t.Fatalf("the closed window was not told: %s", reply.Text)
	}
	t.Cleanup(openOwnBrowser(dir, display))
	agent.Go(site.URL).Has(`button "Go"`)
}

func TestSigningInWithNoDebugging(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<script>document.write('cookie: ' + document.cookie)</script>`, "/login": `<script>document.cookie = 'in=yes'; fetch('/done')</script>`})
	dir := private(t)
	person := callerOn(t, dir, action.Owner, "cli", action.BrowserChoice{Display: []string{kit.Display(t)}})
	person.Go(site.URL)
	person.Is("navigator.webdriver", "false")
	person.Do("sign_in", P{"url": site.URL + "/login"})
	kit.Eventually(t, "the login", func() bool { return site.Hits("/done") > 0 })
	for _, process := range kit.Browsers(string(dir)) {
		if strings.Contains(process.Command, "remote-debugging") {
			t.Errorf("the browser can be debugged: %s", process.Command)
		}
	}
	person.Fail(action.NeedsHuman, "read_page", nil)
	person.Do("open_browser", nil)
	person.Do("read_page", nil).Has("sign in", "cookie: in=yes")
}

func TestProfilesKeepTheirOwnLogins(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": ""})
	dir := private(t)
	usual, work := callerOn(t, dir, action.Owner, "a", action.BrowserChoice{}), callerOn(t, dir, action.Owner, "b", action.BrowserChoice{Profile: "work"})
	usual.Do("profile_create", P{"name": "work"})
	usual.Fail(action.BadRequest, "profile_create", P{"name": "../out"})
	usual.Fail(action.NotFound, "profile_delete", P{"name": ".."})
	work.Go(site.URL)
	work.Do("cookies", P{"name": "who", "value": "worker"})
	usual.Go(site.URL)
	usual.Do("cookies", nil).Lacks("worker")
	callerOn(t, dir, action.Owner, "a", action.BrowserChoice{Profile: "work"}).Fail(action.BadRequest, "read_page", nil)
	usual.Fail(action.BadRequest, "profile_delete", P{"name": "work"})
	work.Do("tabs", P{"op": "close"})
	usual.Do("profile_delete", P{"name": "work"})
	usual.Do("profile_list", nil).Has("default").Lacks("work")
}

func TestACrashedTabComesBack(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<button>Here</button>`)
	c.Try("navigate", P{"url": "chrome://crash", "timeout": "3s"})
	kit.Eventually(t, "the crash", func() bool { return strings.Contains(c.Do("tabs", nil).Text, "reopens") })
	c.Fail(action.BrowserUnavailable, "click", P{"selector": "button"}).Has("crashed", "not done")
	c.Click("button")
}

func TestDamagedFilesAreSetAside(t *testing.T) {
	t.Parallel()
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	stop := serve(dir)
	c := callerOn(t, dir, action.Owner, "cli", action.BrowserChoice{})
	c.Do("set_policy", P{"allowlist": "example.com"})
	stop()
	whole, _ := os.ReadFile(dir.Path("architect.db"))
	for name, damaged := range map[string][]byte{"header": []byte("not a database, but a long enough text"), "pages": append(whole[:4096:4096], bytes.Repeat([]byte{0xff}, len(whole)-4096)...)} {
		_ = os.WriteFile(dir.Path("architect.db"), damaged, 0o600)
		stop = serve(dir)
		aside := c.Do("get_policy", nil).Has("damaged", "example.com").Find(`aside as (\S+),`)
		if kept, _ := os.ReadFile(aside); !bytes.Equal(kept, damaged) {
			t.Errorf("the file with the damaged %s was not kept", name)
		}
		c.Do("get_action_log", nil).Has("get_policy").Lacks("damaged")
		stop()
	}
	_ = os.WriteFile(dir.Path("policy.json"), []byte(`{"allowlist": [`), 0o600)
	t.Cleanup(serve(dir))
	c.Fail(action.Stopped, "navigate", P{"url": "about:blank"})
	c.Do("clear_emergency_stop", nil).Has("permissions file was damaged")
}
