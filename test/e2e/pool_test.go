package e2e

import (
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
	"architect-tool/test/kit"
)

// grid gives each of its browsers a path on one host, as a Selenium Grid does, and can lose one.
type grid struct {
	// addresses are the browsers'. At url it also gives out the last one for a WebDriver session.
	addresses []string
	url       string
	sessions  atomic.Int32
	// cut ends a browser's connections, and down keeps new ones out.
	cut  []chan struct{}
	down []atomic.Bool
	open atomic.Int32
}

func newGrid(t *testing.T, size int) *grid {
	g, routes := &grid{down: make([]atomic.Bool, size)}, http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	for i := range size {
		port, dir := ownBrowser(install(t))
		active, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		browser := &url.URL{Scheme: "http", Host: "127.0.0.1:" + port, Path: words(string(active))[1]}
		path, cut := fmt.Sprintf("/session/key-of-%d/se/cdp", i), make(chan struct{})
		g.addresses, g.cut = append(g.addresses, strings.Replace(server.URL, "http", "ws", 1)+path), append(g.cut, cut)
		routes.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if g.down[i].Load() {
				http.NotFound(w, r)
				return
			}
			g.open.Add(1)
			defer g.open.Add(-1)
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			go func() {
				select {
				case <-cut:
					cancel()
				case <-ctx.Done():
				}
			}()
			(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL, r.Out.Host = browser, "" }}).ServeHTTP(w, r.WithContext(ctx))
		})
	}
	g.url = server.URL + "/wd/hub"
	routes.HandleFunc("GET /wd/hub/status", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"value": {"ready": true, "nodes": []}}`) })
	routes.HandleFunc("POST /wd/hub/session", func(w http.ResponseWriter, _ *http.Request) {
		if !g.sessions.CompareAndSwap(0, 1) {
			http.Error(w, `{"value": {"error": "session not created", "message": "No slot is free.\nBuild info"}}`, http.StatusInternalServerError)
			return
		}
		// The host is one that only the Grid could reach.
		fmt.Fprintf(w, `{"value": {"sessionId": "s1", "capabilities": {"se:cdp": "ws://node.invalid:4444/session/key-of-%d/se/cdp"}}}`, size-1)
	})
	routes.HandleFunc("DELETE /wd/hub/session/s1", func(http.ResponseWriter, *http.Request) { g.sessions.Store(0) })
	return g
}

func (g *grid) lose(browser int) {
	g.down[browser].Store(true)
	g.cut[browser] <- struct{}{}
}

type pooled struct {
	ID                             string `json:"run_id"`
	Status                         string
	Done, Failed, Unknown, Pending int
	Lost                           []string `json:"lost_browsers"`
}

func numbered(name string, count int) (titles []string) {
	for n := range count {
		titles = append(titles, fmt.Sprint(name, n))
	}
	return titles
}

func TestAPoolOfBrowsers(t *testing.T) {
	t.Parallel()
	d, g := newDepot(t), newGrid(t, 2)
	// gated starts with a page that answers only once both browsers have asked for it.
	gated := func(name string) (bothThere func(), release func()) {
		arrived, release := d.site.Hold("/"+name, "Go on")
		d.script(name, strings.Replace(entryScript, `"steps": [`, `"steps": [{"action": "navigate", "params": {"url": "SITE/`+name+`"}},`, 1))
		return func() { <-arrived; <-arrived }, release
	}
	dispatch := func(script string, titles []string) kit.Reply {
		return d.c.Try("dispatch", P{"script": script, "items": titled(titles...), "pool": g.addresses, "concurrency": 1, "wait": 120})
	}
	eachArrivedOnce := func(titles []string) {
		t.Helper()
		d.with(func() {
			for _, title := range titles {
				if d.arrived[title] != 1 {
					t.Errorf("%s arrived %d times", title, d.arrived[title])
				}
			}
		})
	}
	var meanwhile sync.WaitGroup
	defer meanwhile.Wait()

	d.Caller(action.Agent, "agent").Fail(action.Forbidden, "dispatch", P{"script": "enter", "items": titled("x"), "pool": g.addresses}).Has("Only the person")
	d.Run(1, []string{"dispatch", "enter", d.rows(1), "--pool", "ftp://key@host"}, "Address 1")

	t.Log("the items are spread")
	bothThere, release := gated("spread")
	meanwhile.Go(func() { bothThere(); release() })
	run := kit.Result[pooled](dispatch("spread", numbered("spread", 6)))
	if results := string(d.c.Do("agent_status", P{"run_id": run.ID}).Result); run.Done != 6 || !strings.Contains(results, `"browser":1`) || !strings.Contains(results, `"browser":2`) {
		t.Fatalf("%+v: %s", run, results)
	}
	eachArrivedOnce(numbered("spread", 6))
	kit.Eventually(t, "the pool let go of", func() bool { return g.open.Load() == 0 })
	if len(kit.Processes("--user-data-dir="+d.User)) > 0 {
		t.Fatal("a browser was started here")
	}

	t.Log("an item that had sent nothing goes to the browser that is left")
	bothThere, release = gated("lost")
	meanwhile.Go(func() { bothThere(); g.lose(1); release() })
	reply := dispatch("lost", numbered("lost", 6)).Has("6 of 6", "Browser 2 (127.0.0.1:").Lacks("key-of")
	if run = kit.Result[pooled](reply); run.Status != "done" || len(run.Lost) != 1 {
		t.Fatalf("%+v", run)
	}
	eachArrivedOnce(numbered("lost", 6))

	t.Log("one that was sent is not repeated, and with no browser left the run pauses")
	sent, answer := d.site.Hold("/held", "")
	defer answer()
	d.site.HandleFunc("/post", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><input><button onclick="fetch('/held', {method: 'POST'})">Save</button>`)
	})
	d.script("post", strings.Replace(entryScript, "/form", "/post", 1))
	meanwhile.Go(func() { <-sent; g.lose(0); answer() })
	if run = kit.Result[pooled](dispatch("post", numbered("post", 3)).Has("No browser of the pool is left")); run.Status != "paused" || run.Unknown != 1 || run.Pending != 2 {
		t.Fatalf("%+v", run)
	}
	g.down[1].Store(false)
	if run = kit.Result[pooled](d.c.Try("resume_run", P{"run_id": run.ID, "wait": 120})); run.Done != 2 || run.Unknown != 1 || d.site.Hits("/held") != 3 {
		t.Fatalf("%+v, with %d posts", run, d.site.Hits("/held"))
	}

	t.Log("from the command line, with one that is down from the start")
	d.Run(0, []string{"dispatch", "enter", d.rows(4), "--pool", strings.Join(g.addresses, ",")}, "4 of 4")

	t.Log("a Grid is asked for a browser, and gets it back")
	d.Run(0, []string{"dispatch", "enter", d.rows(4), "--pool", g.url, "--pool", g.url, "--repeat", "all"}, "4 of 4", "gave no browser. No slot is free.")
	kit.Eventually(t, "the Grid's session end", func() bool { return g.sessions.Load() == 0 })

	t.Log("the path that a browser names for a download is not touched")
	d.site.HandleFunc("/notes.txt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		fmt.Fprint(w, "notes")
	})
	steps := []P{{"action": "navigate", "params": P{"url": d.site.URL + "/form"}}, {"action": "navigate", "params": P{"url": d.site.URL + "/notes.txt"}}}
	d.c.Do("run_tasks", P{"tasks": []P{{"steps": steps}}, "pool": g.addresses[1:], "wait": 120})
	if moved, _ := os.ReadDir(d.Home.Path("downloads")); len(moved) > 0 || d.site.Hits("/notes.txt") == 0 {
		t.Fatalf("%v was taken from the browser's machine", moved)
	}
	d.c.Do("get_action_log", P{"limit": 500}).Lacks("key-of")
}
