package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"architect-tool/action"
	"architect-tool/engine/cdp"
	"architect-tool/engine/launch"
	"architect-tool/test/kit"
)

// ownBrowser starts a browser as a person would for attaching, and returns its port and data folder.
func ownBrowser(in *kit.Install, more ...string) (port, dir string) {
	dir = filepath.Join(in.User, "own")
	_ = os.MkdirAll(dir, 0o700)
	_ = os.WriteFile(filepath.Join(dir, "Local State"), []byte(`{"internal_only_uis_enabled": true}`), 0o600) // For chrome://discards.
	kit.Background(in.T, in.Command("chromium", append(more, "--headless=new", "--no-sandbox", "--disable-background-networking", "--disable-component-update",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--remote-debugging-port=0", "--user-data-dir="+dir, "about:blank")...))
	kit.Eventually(in.T, "the debugging port", func() bool {
		active, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		port, _, _ = strings.Cut(string(active), "\n")
		return strings.Contains(string(active), "/devtools")
	})
	return port, dir
}

func TestConsentIsAskedForOnce(t *testing.T) {
	t.Parallel()
	const hold = 2 * time.Second // The session package tests minutes of it, on a clock of its own.
	in, site := install(t), kit.NewSite(t, counter)
	var attempts atomic.Int32
	var browser url.URL
	allowed := make(chan struct{})
	prompt := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		attempts.Add(1)
		select {
		case <-allowed:
			(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL, r.Out.Host = &browser, "" }}).ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(prompt.Close)
	everyday := filepath.Join(in.User, ".config", "google-chrome")
	_ = os.MkdirAll(everyday, 0o700)
	_ = os.WriteFile(filepath.Join(everyday, "DevToolsActivePort"), []byte(strings.TrimPrefix(prompt.URL, "http://127.0.0.1:")+"\n/devtools/browser"), 0o600)
	navigate := func(session string) []string {
		return []string{"navigate", site.URL, "--browser", "attach", "--session", session}
	}

	var clients sync.WaitGroup
	for _, session := range words("a b c") {
		clients.Go(func() {
			var since time.Time // The first refusal, by when the handshake has begun.
			for over := false; !over; {
				over = !since.IsZero() && time.Since(since) > hold
				stdout, stderr, status := in.Try("", append(navigate(session), "--timeout", "3s")...)
				if said := stdout + stderr; status != 1 || !strings.Contains(said, "NEEDS_HUMAN") || !strings.Contains(said, "Allow") {
					t.Errorf("client %s was not told to wait: %d, %s", session, status, said)
					return
				}
				if since.IsZero() {
					since = time.Now()
				}
			}
		})
	}
	clients.Wait()

	port, dir := ownBrowser(in)
	active, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
	browser = url.URL{Scheme: "http", Host: "127.0.0.1:" + port, Path: words(string(active))[1]}
	close(allowed)
	for _, session := range words("a b c") {
		in.Run(0, navigate(session), "Add")
		in.Run(0, []string{"click", "button", "--session", session}, "Add+")
	}
	if attempts.Load() != 1 {
		t.Errorf("the person was asked %d times", attempts.Load())
	}
	in.Run(1, []string{"navigate", site.URL, "--user-data-dir", everyday, "--session", "d"}, "everyday", "--browser attach")
}

// person works in their own browser, over a connection that is not the daemon's.
type person struct {
	t    *testing.T
	conn *cdp.Conn
}

func personAt(t *testing.T, port string) person {
	transport, err := launch.Attach(t.Context(), port)
	if err != nil {
		t.Fatal(err)
	}
	conn := cdp.NewConn(transport, func(cdp.Event) {})
	t.Cleanup(func() { _ = conn.Close() })
	return person{t, conn}
}

func (p person) call(method string, params, result any) {
	p.t.Helper()
	if err := p.conn.Session("").Call(p.t.Context(), method, params, result); err != nil {
		p.t.Fatal(err)
	}
}

func (p person) open(address string) target.ID {
	var created target.CreateTargetResult
	p.call(target.CreateTarget.Method, P{"url": address}, &created)
	return created.TargetID
}

// attached lists the titles of the tabs that any debugger is attached to.
func (p person) attached() string {
	var all target.GetTargetsResult
	p.call(target.GetTargets.Method, P{"filter": []P{{"type": "page"}}}, &all)
	var titles []string
	for _, tab := range all.TargetInfos {
		if tab.Attached {
			titles = append(titles, tab.Title)
		}
	}
	slices.Sort(titles)
	return strings.Join(titles, ", ")
}

// openDiscards opens chrome://discards, and returns a way to ask it things. In an expression,
// `browser` is what the page's buttons call, and tab(title) is a row of its table.
func (p person) openDiscards() (holds func(expression string) bool) {
	var joined target.AttachToTargetResult
	p.call(target.AttachToTarget.Method, P{"targetId": p.open("chrome://discards"), "flatten": true}, &joined)
	return func(expression string) bool {
		var answer struct {
			Result struct {
				Value json.RawMessage `json:"value"`
			} `json:"result"`
		}
		script := `(async () => {
			const browser = (await import('chrome://discards/discards.js')).getOrCreateDetailsProvider();
			const {infos} = await browser.getTabDiscardsInfo(), tab = (title) => infos.find((info) => info.title === title);
			const FROZEN = 3, DISCARDED = 5, URGENT = 1;
			return ` + expression + `})()`
		err := p.conn.Session(string(joined.SessionID)).Call(p.t.Context(), runtime.Evaluate.Method, P{"expression": script, "awaitPromise": true}, &answer)
		return err == nil && string(answer.Result.Value) == "true"
	}
}

func TestAnAttachedBrowserIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	in := install(t)
	port, dir := ownBrowser(in)
	isLeftAsItWas(t, in, port, dir, []string{"--connect-port", port}, []string{"--cdp-url", "http://127.0.0.1:" + port})
}

// Here the debugging port is only how the test acts as the person.
func TestABrowserWithTheExtensionIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	in := install(t)
	port, dir := ownBrowser(in, "--load-extension="+installExtension(in))
	isLeftAsItWas(t, in, port, dir, words("--browser extension"), nil)
}

// isLeftAsItWas takes two ways to name the browser.
func isLeftAsItWas(t *testing.T, in *kit.Install, port, dir string, named, renamed []string) {
	const add = `<button onclick="this.append('+')">Add</button>`
	site := kit.NewSite(t, map[string]string{
		"/": counter["/"], "/idle": "<title>Idle</title>", "/discarded": "<title>Discarded</title><script>navigator.sendBeacon('/loaded')</script>" + add,
		"/frozen": `<title>Frozen</title><script>for (const name of ['freeze', 'resume']) document.addEventListener(name, () => navigator.sendBeacon('/' + name))</script>` + add,
		"/spin":   "<title>Spin</title><script>setTimeout(() => { navigator.sendBeacon('/spinning'); for (;;); }, 200)</script>",
		"/own":    `<a id=a href="data:text/plain,mine" download=mine.txt></a><script>a.click()</script>`, "/form": `<input type=file onchange="this.files[0].text().then((t) => this.after(t))">`,
		"/order": `<form id=f method=post action=/receipt></form><script>f.submit()</script>`,
	})
	site.HandleFunc("POST /receipt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, "<!doctype html><title>Receipt</title>")
	})
	own := personAt(t, port)
	own.open(site.URL + "/frozen")
	own.open(site.URL + "/discarded")
	own.open(site.URL + "/order")
	// A site of its own, so that the loop shares no process with another tab.
	own.open(site.Other + "/spin")
	for range 46 {
		own.open(site.URL + "/idle")
	}
	holds := own.openDiscards()
	kit.Eventually(t, "every tab load", func() bool {
		return site.Hits("/spinning") > 0 && site.Hits("/loaded") == 1 && holds(`infos.filter((info) => /^(Idle|Frozen|Discarded|Receipt)$/.test(info.title) && info.loadingState === 2).length === 49`)
	})
	// One at a time, since a discard renumbers the rows.
	for _, title := range words("Discarded Receipt") {
		holds(`await browser.discardById(tab('` + title + `').id, URGENT)`)
		kit.Eventually(t, "the discard", func() bool { return holds(`tab('` + title + `').state === DISCARDED`) })
	}
	holds(`browser.freezeById(tab('Frozen').id)`)
	asleep := func() bool {
		return holds(`tab('Frozen').state === FROZEN && tab('Discarded').state === DISCARDED && tab('Receipt').state === DISCARDED`)
	}
	kit.Eventually(t, "three tabs fall asleep", func() bool { return asleep() && site.Hits("/freeze") == 1 })
	wantAttached := func(titles string) {
		t.Helper()
		kit.Eventually(t, "just these attached: "+titles, func() bool { return own.attached() == titles })
	}

	in.Run(0, append(named, "navigate", site.URL+"/form"))
	_ = os.WriteFile(filepath.Join(in.User, "up.txt"), []byte("exact bytes"), 0o600)
	in.Run(0, words("set-files input up.txt"))
	in.Run(0, []string{"wait-for", "--text", "exact bytes"})
	in.Run(0, append(renamed, "navigate", site.URL), "Add")
	in.Run(0, words("click button"), "Add+")
	for _, list := range words("tabs sessions") {
		if listed := in.Run(0, words(list), `"Spin"`, `"Frozen"`, `"Discarded"`); strings.Count(listed, `"Idle"`) != 46 {
			t.Errorf("%s left tabs out:\n%s", list, listed)
		}
	}
	wantAttached("Counter, Discards") // The second is this test's.
	if !asleep() || site.Hits("/resume") != 0 || site.Hits("/loaded") != 1 || site.Hits("/idle") != 46 {
		t.Fatal("the person's tabs were woken")
	}

	// A sleeping tab wakes when it is shared, and a busy one is not mistaken for it.
	owner, agent := in.Caller(action.Owner, "cli"), in.Caller(action.Agent, "agent")
	owner.Do("confirm_interaction_mode", P{"domain": "127.0.0.1", "mode": "cdp_only"})
	share := func(title string) {
		owner.Do("share_tab", P{"tab": owner.Do("sessions", nil).Find(`(p\w+) "` + title + `"`), "session_id": "agent"})
	}
	for _, title := range words("Frozen Discarded") {
		share(title)
		agent.Click("button").Has(`"Add" -> "Add+"`)
		agent.Do("screenshot", nil)
		wantAttached(map[string]string{"Frozen": "Counter, Discards, Frozen", "Discarded": "Counter, Discarded, Discards"}[title])
		agent.Do("tabs", P{"op": "close"}).Has("left open")
	}
	share("Receipt")
	agent.Do("read_page", nil).Has("ERR_CACHE_MISS")
	if agent.Do("tabs", P{"op": "close"}); site.Hits("/receipt") != 1 {
		t.Error("waking a tab sent its form again")
	}
	share("Spin")
	agent.Fail(action.Timeout, "read_page", P{"timeout": "1s"}).Has("not responding")
	agent.Do("tabs", P{"op": "close"}).Has("left open")
	wantAttached("Counter, Discards")
	if !holds(`document.visibilityState === 'visible'`) {
		t.Error("the person's tab is no longer in front")
	}
	kit.Eventually(t, "the frozen tab resume", func() bool { return site.Hits("/resume") > 0 })
	if got := fmt.Sprint(site.Hits("/frozen"), site.Hits("/loaded"), site.Hits("/spin")); got != "1 2 1" {
		t.Errorf("the frozen, the discarded and the busy tab were loaded %s times", got)
	}

	own.open(site.URL + "/own")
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
