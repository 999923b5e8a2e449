package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/extension"
	"architect-tool/test/kit"
)

// installExtension sets the extension up for the browser in the person's folder "own", and returns its folder.
func installExtension(in *kit.Install) string {
	return strings.TrimSpace(in.Run(0, []string{"extension", "install", "--user-data-dir", filepath.Join(in.User, "own")}, "Load unpacked"))
}

// everyday is a person's browser that has the extension, and was started with no debugging switch.
type everyday struct {
	*kit.Install
	display, folders string
	browser          *exec.Cmd
	owner            kit.Caller
}

func newEveryday(t *testing.T, otherExtensions ...string) *everyday {
	e := &everyday{Install: install(t), display: kit.Display(t)}
	e.folders = strings.Join(append(otherExtensions, installExtension(e.Install)), ",")
	e.owner = e.caller(action.Owner, "cli")
	return e
}

func (e *everyday) caller(role action.Role, session string) kit.Caller {
	return kit.NewCaller(e.T, client.Options{Home: e.Home, Program: e.Program, Role: role, Session: session, Browser: action.BrowserChoice{Mode: "extension"}})
}

// open starts the browser at an address. Chromium can drop a request that is under way as it loads an extension
// which may block requests, so a page on disk waits for that before it goes on to a site.
func (e *everyday) open(address string) {
	if strings.HasPrefix(address, "http") {
		lobby := e.T.TempDir()
		onward := fmt.Appendf(nil, "clearInterval(asking); location.replace(%q)", address)
		defer func() { _ = os.WriteFile(filepath.Join(lobby, "on.js"), onward, 0o600) }()
		const asks = `<body><script>var asking = setInterval(() => document.body.append(
			Object.assign(document.createElement('script'), {src: 'on.js?' + Date.now()})), 100)</script>`
		address = filepath.Join(lobby, "lobby.html")
		_ = os.WriteFile(address, []byte(asks), 0o600)
	}
	e.browser = kit.OwnBrowser(e.display, filepath.Join(e.User, "own"), e.folders, address)
	e.browser.Env = append(e.browser.Env, "HOME="+e.User)
	kit.Background(e.T, e.browser)
	e.awaitLink()
}

// awaitLink starts no daemon: that is left to the extension.
func (e *everyday) awaitLink() {
	e.T.Helper()
	kit.Eventually(e.T, "the extension connect", func() bool {
		_, err := client.Find(e.T.Context(), e.Home)
		return err == nil && strings.Contains(string(e.owner.Try("extension_state", nil).Result), `"connected":true`)
	})
}

func (e *everyday) xdotool(args ...string) string {
	out, _ := kit.On(e.display, "xdotool", args...).Output()
	return strings.TrimSpace(string(out))
}

func (e *everyday) awaitFront(title string) {
	e.T.Helper()
	kit.Eventually(e.T, title+" in front", func() bool { return strings.HasPrefix(e.xdotool("getactivewindow", "getwindowname"), title) })
}

// hosts are the native hosts that this browser has started.
func (e *everyday) hosts() (found []int) {
	for _, process := range kit.Processes(e.Program + " extension host") {
		if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process.PID)); strings.Contains(string(stat), fmt.Sprintf(" %d ", e.browser.Process.Pid)) {
			found = append(found, process.PID)
		}
	}
	return found
}

func TestThreeAgentsShareTheExtension(t *testing.T) {
	t.Parallel()
	e, site := newEveryday(t), kit.NewSite(t, map[string]string{
		"/": counter["/"], "/mine": "<title>Mine</title>",
		"/files": `<form method=post enctype=multipart/form-data action=/upload><input id=hidden name=f type=file multiple hidden><button id=send>Send</button></form>
			<button id=maker onclick="Object.assign(document.forms[0].appendChild(document.createElement('input')), {type: 'file', name: 'f'}).click()">Attach</button> <a href=/report>Report</a>`,
	})
	site.HandleFunc("POST /upload", func(w http.ResponseWriter, r *http.Request) {
		parts, _ := r.MultipartReader()
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			data, _ := io.ReadAll(part)
			fmt.Fprintf(w, "%s=%x ", part.FileName(), data)
		}
	})
	site.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		fmt.Fprint(w, "content")
	})
	e.open(site.URL + "/mine")
	e.awaitFront("Mine")
	e.owner.Do("confirm_interaction_mode", P{"domain": "127.0.0.1", "mode": "cdp_only"})

	t.Run("at once, and one of them ends abruptly", func(t *testing.T) {
		node(e.Install, "crowd.mjs", site.URL)
		if hosts := e.hosts(); len(hosts) != 1 {
			t.Errorf("the hosts are %v", hosts)
		}
		e.awaitFront("Mine")
	})
	agent := e.caller(action.Agent, "agent")
	t.Run("uploads", func(*testing.T) {
		path := func(name string) string { return e.Home.Path("media", name) }
		for _, name := range words("a b c") {
			_ = os.WriteFile(path(name), []byte(name+"\x00\xff"), 0o600)
		}
		agent.Go(site.URL + "/files")
		agent.Do("set_files", P{"selector": "#hidden", "files": []string{path("a"), path("b")}})
		agent.Do("set_files", P{"selector": "#maker", "files": []string{path("c")}})
		agent.Click("#send").Has("a=6100ff b=6200ff c=6300ff")
	})
	t.Run("downloads", func(t *testing.T) {
		agent.Go(site.URL + "/files")
		agent.Click("text=Report").Has(e.Home.Path("downloads", "report.csv"))
		// The bubble for the agent's download may take the keyboard, so the address is not typed.
		e.open(site.URL + "/report")
		kit.Eventually(t, "the person's download in its usual place", func() bool {
			data, _ := os.ReadFile(filepath.Join(e.User, "Downloads", "report.csv"))
			return string(data) == "content"
		})
		agent.Do("read_page", nil).Lacks("downloaded")
		if taken, _ := os.ReadDir(e.Home.Path("downloads")); len(taken) != 1 {
			t.Errorf("the daemon has %v", taken)
		}
	})
	t.Run("messages above a megabyte, both ways", func(t *testing.T) {
		long := strings.Repeat("aé世🙂", 300_000)
		e.owner.Go(site.URL)
		if back := kit.Result[struct{ Value string }](e.owner.Do("evaluate", P{"expr": `"` + long + `"`})).Value; back != long {
			t.Errorf("%d bytes came back as %d", len(long), len(back))
		}
	})
	t.Run("the browser's own pages", func(*testing.T) {
		e.owner.Fail(action.BrowserUnavailable, "navigate", P{"url": "chrome://version"}).Has("lets no extension drive")
		e.owner.Go(site.URL).Has("Add")
	})
	t.Run("no script runs in an empty page, which has the extension's origin", func(*testing.T) {
		e.owner.Do("confirm_interaction_mode", P{"domain": "127.0.0.1", "mode": "js_first"})
		agent.Go(site.URL)
		popup := agent.Do("evaluate", P{"expr": "void window.open('/')"}).Find(`new tab (t\d+)`)
		agent.Do("navigate", P{"tab": popup, "url": "about:blank"})
		agent.Fail(action.Forbidden, "evaluate", P{"tab": popup, "expr": "void window.open('/popup.html')"})
	})
}

func TestTheExtensionComesBackByItself(t *testing.T) {
	t.Parallel()
	e, site := newEveryday(t), kit.NewSite(t, counter)
	e.open("about:blank")
	e.owner.Do("confirm_interaction_mode", P{"domain": "127.0.0.1", "mode": "cdp_only"})
	agent, other := e.caller(action.Agent, "agent"), e.caller(action.Agent, "other")
	tab := kit.Result[struct{ Tab string }](agent.Go(site.URL)).Tab
	pressed := "Add"
	goesOn := func() {
		t.Helper()
		agent.Do("read_page", P{"tab": tab}).Has(`"` + pressed + `"`)
		pressed += "+"
		agent.Click("button").Has(pressed)
		other.Fail(action.Forbidden, "read_page", P{"tab": tab})
	}
	signal := func(name string) {
		for _, process := range kit.Processes(filepath.Join(e.User, "own")) {
			_ = exec.Command("kill", name, fmt.Sprint(process.PID)).Run()
		}
	}

	signal("-STOP")
	asleep := agent.Try("read_page", P{"timeout": "2s"})
	if signal("-CONT"); asleep.Error == nil {
		t.Errorf("a sleeping browser answered: %s", asleep.Text)
	}
	goesOn()

	first := e.hosts()[0]
	kit.Kill(first)
	kit.Eventually(t, "another host", func() bool { return len(e.hosts()) == 1 && e.hosts()[0] != first })
	e.awaitLink()
	goesOn()

	crashed := e.Daemon().PID
	kit.Kill(crashed)
	kit.Eventually(t, "the extension start another daemon", func() bool {
		daemon, err := client.Find(t.Context(), e.Home)
		return err == nil && daemon.PID != crashed
	})
	goesOn()

	other.Go(site.URL + "/?other")
	e.Run(0, words("daemon stop"))
	goesOn()
	tabs := func() (sessions, persons int) {
		seen := kit.Result[struct {
			Sessions []struct{ Tabs []any }
			Persons  []any `json:"persons_tabs"`
		}](e.owner.Do("sessions", nil))
		for _, session := range seen.Sessions {
			sessions += len(session.Tabs)
		}
		return sessions, len(seen.Persons)
	}
	if sessions, persons := tabs(); sessions != 2 || persons != 1 {
		t.Errorf("the sessions have %d tabs, and the person %d", sessions, persons)
	}
	other.Do("tabs", P{"op": "close"})
	if sessions, persons := tabs(); sessions != 1 || persons != 1 {
		t.Errorf("after closing one, the sessions have %d tabs, and the person %d", sessions, persons)
	}

	kit.End(e.browser)
	kit.Eventually(t, "the link end", func() bool {
		return strings.Contains(string(e.owner.Do("extension_state", nil).Result), `"connected":false`)
	})
	agent.Fail(action.BrowserUnavailable, "read_page", P{"timeout": "2s"}).Has("open their browser")
	e.open("about:blank")
	pressed = "Add"
	goesOn()
}

func TestOnlyTheExtensionGetsIn(t *testing.T) {
	t.Parallel()
	var told sync.Map
	site := kit.NewSite(t, nil)
	site.HandleFunc("/told/{who}", func(_ http.ResponseWriter, r *http.Request) {
		said, _ := io.ReadAll(r.Body)
		told.Store(r.PathValue("who"), string(said))
	})
	stranger := t.TempDir()
	e := newEveryday(t, stranger)
	e.Run(0, words("daemon start"))
	daemon := e.Daemon()
	tell := func(who string) string {
		return fmt.Sprintf(`(body) => fetch('%s/told/%s', {method: 'POST', mode: 'no-cors', body})`, site.URL, who)
	}
	knock := func(who string) string {
		return fmt.Sprintf(`{const tell = %s; Object.assign(new WebSocket('%s/extension?browser=x&claim=always'), {onopen: () => tell('got in'), onerror: () => tell('refused')})}`, tell(who), strings.Replace(daemon.URL, "http", "ws", 1))
	}
	manifest, _ := json.Marshal(P{"manifest_version": 3, "name": "Stranger", "version": "1", "permissions": []string{"nativeMessaging"}, "background": P{"service_worker": "worker.js"}})
	_ = os.WriteFile(filepath.Join(stranger, "manifest.json"), manifest, 0o600)
	_ = os.WriteFile(filepath.Join(stranger, "worker.js"), fmt.Appendf(nil, `%s
		chrome.runtime.connectNative('architect_tool').onDisconnect.addListener(() => (%s)(chrome.runtime.lastError.message));
		chrome.runtime.sendMessage('%s', {name: 'request', given: [{path: '/health'}]}).then((answer) => 'got ' + answer, () => 'refused').then(%s)`,
		knock("socket"), tell("host"), extension.ID(), tell("message")), 0o600)
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<script>"+knock("page")+"</script>") })
	e.open(site.URL)
	for who, want := range map[string]string{"page": "refused", "socket": "refused", "host": "forbidden", "message": "refused"} {
		kit.Eventually(t, "the try of the "+who, func() bool { _, done := told.Load(who); return done })
		if said, _ := told.Load(who); !strings.Contains(said.(string), want) {
			t.Errorf("the %s: %s", who, said)
		}
	}
	e.Run(1, []string{"extension", "host", "chrome-extension://" + strings.Repeat("a", 32) + "/"}, "Only the Architect Tool extension")
	asAgent, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, daemon.URL+"/extension?browser=x&claim=always", nil)
	asAgent.Header.Set("Authorization", "Bearer "+daemon.AgentToken)
	response, err := http.DefaultClient.Do(asAgent)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("an agent's token: %v, %v", response, err)
	}

	e.Run(0, []string{"extension", "uninstall", "--user-data-dir", filepath.Join(e.User, "own")})
	if left, _ := filepath.Glob(filepath.Join(e.User, "own", "NativeMessagingHosts", "*")); len(left) > 0 || extension.Installed(e.Home) {
		t.Errorf("left behind: %v", left)
	}
}

func TestATaskShownInTheOwnBrowserReplays(t *testing.T) {
	t.Parallel()
	e, site := newEveryday(t), kit.NewSite(t, map[string]string{
		"/": `<title>Order</title><form method=post action=/order><label>Customer <input name=customer autofocus></label> <label><input type=checkbox name=gift> Gift</label> <button>Place order</button></form>`,
	})
	site.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><title>Placed</title><h1>Order placed</h1><p>for %s, gift %s", r.FormValue("customer"), r.FormValue("gift"))
	})
	e.open("about:blank")
	e.owner.Go(site.URL)
	e.owner.Do("observe_start", P{"task": "order", "start": true})
	e.awaitFront("Order")
	at := func(selector string) []string {
		return kit.Result[struct{ Value []string }](e.owner.Do("evaluate", P{"expr": `((box) => [screenX + (outerWidth - innerWidth) / 2 + box.x + box.width / 2, screenY + outerHeight - innerHeight + box.y + box.height / 2 - 2].map((n) => '' + Math.round(n)))(document.querySelector('` + selector + `').getBoundingClientRect())`})).Value
	}
	click := func(selector string) {
		e.xdotool(append(append([]string{"mousemove"}, at(selector)...), "click", "1")...)
	}
	click("[name=customer]")
	e.xdotool("type", "Ada")
	click("[name=gift]")
	click("button")
	e.awaitFront("Placed")
	e.owner.Do("observe_stop", nil).Has("customer")
	e.owner.Do("run_workflow", P{"name": "order", "vars": P{"customer": "Grace"}})
	e.owner.Do("read_page", nil).Has("for Grace, gift on")
}

func TestTheExtensionsPopupAndGroups(t *testing.T) {
	t.Parallel()
	node(install(t), "extension.mjs")
}
