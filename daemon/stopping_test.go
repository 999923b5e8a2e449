package daemon_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/test/kit"
)

// inBackground starts a call, and gives what waits for its reply.
func inBackground(c kit.Caller, name string, params P) (reply func() kit.Reply) {
	ended := make(chan kit.Reply, 1)
	go func() { ended <- c.Try(name, params) }()
	return func() kit.Reply { return <-ended }
}

func wantUnsure(t *testing.T, reply kit.Reply) {
	t.Helper()
	if reply.Error == nil || reply.Error.Code != action.OutcomeUnknown || strings.Count(reply.Error.Message, "emergency stop") != 1 {
		t.Fatalf("want an unknown outcome that names the stop, got:\n%s", reply.Text)
	}
}

// wantSilence fails if a path that was asked for every 20 ms is asked for again.
func wantSilence(t *testing.T, site *kit.Site, path string) {
	t.Helper()
	time.Sleep(200 * time.Millisecond) // What had left is still counted.
	before := site.Hits(path)
	time.Sleep(300 * time.Millisecond)
	if more := site.Hits(path) - before; more > 0 {
		t.Fatalf("%s had %d more requests", path, more)
	}
}

func TestStopEndsScriptsAndWhatTheyLeftBehind(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/": `<input id=draft><button id=add onclick="fetch('/clicks', {method: 'POST'})">Add</button><iframe src=/frame></iframe>
			<form method=post action=/order><button id=order>Order</button></form><script>onbeforeunload = () => draft.value || undefined</script>`,
		"/frame": "", "/order": "Thank you",
	})
	_, person, agent := guarded(t)
	allow(person, "127.0.0.1", "js_first")
	awaitLoop := func(path string) { kit.Eventually(t, path, func() bool { return site.Hits(path) > 2 }) }
	agent.Go(site.URL)

	agent.Type("#draft", "kept")
	agent.Is(`[...document.querySelectorAll('input')].map((field) => field.value)`, `["kept"]`)
	person.Do("emergency_stop", nil)
	person.Do("clear_emergency_stop", nil)
	agent.Do("read_page", nil).Has("kept").Lacks("reloaded")

	loop := `(async () => { for (;;) { add.click(); await new Promise((next) => setTimeout(next, 20)) } })()`
	reply := inBackground(agent, "evaluate", P{"expr": loop})
	awaitLoop("/clicks")
	person.Do("emergency_stop", nil)
	wantSilence(t, site, "/clicks")
	wantUnsure(t, reply().Has("The page was reloaded"))
	person.Do("clear_emergency_stop", nil)
	agent.Do("wait_for", P{"selector": "#add"})

	agent.Do("evaluate", P{"expr": `frames[0].eval("setInterval(() => fetch('/framed'), 20)");
		new Worker(URL.createObjectURL(new Blob(["setInterval(() => fetch('" + origin + "/worker'), 20)"])));
		open().eval("setInterval(() => fetch('" + origin + "/popup'), 20)")`})
	left := []string{"/framed", "/worker", "/popup"}
	for _, path := range left {
		awaitLoop(path)
	}
	person.Do("emergency_stop", nil)
	person.Do("clear_emergency_stop", nil)
	for _, path := range left {
		wantSilence(t, site, path)
	}
	agent.Do("read_page", nil).Has("The page was reloaded")

	agent.Click("#order")
	agent.Do("evaluate", P{"expr": `setInterval(() => fetch('/receipt'), 20)`})
	awaitLoop("/receipt")
	person.Do("emergency_stop", nil)
	wantSilence(t, site, "/receipt")
	person.Do("clear_emergency_stop", nil)
	agent.Do("read_page", nil).Has("which was not sent again", "This page was closed")
	if orders := site.Hits("/order"); orders != 1 {
		t.Fatalf("the form was sent %d times", orders)
	}
}

func TestStopEndsAToolAndAScriptThatNeverYields(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<h1>Shop</h1><script>document.modelContext.registerTool({name: 'buy', description: 'Buys',
		execute: () => new Promise(() => setInterval(() => fetch('/tool'), 20))})</script>`})
	_, person, _ := guarded(t)
	calls := map[string]func() func() kit.Reply{
		"/tool": func() func() kit.Reply { return inBackground(person, "execute_webmcp_tool", P{"name": "buy"}) },
		"/endless": func() func() kit.Reply {
			loop := `for (;;) { const request = new XMLHttpRequest(); request.open('GET', '/endless', false); request.send() }`
			return inBackground(person, "evaluate", P{"expr": loop})
		},
	}
	site.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "ok") })
	for path, start := range calls {
		person.Go(site.URL)
		reply := start()
		kit.Eventually(t, path, func() bool { return site.Hits(path) > 2 })
		person.Do("emergency_stop", nil)
		wantUnsure(t, reply().Has("to end"))
		// An extension cannot interrupt a script, so the browser ends the process that the tab has left, in its own time.
		kit.Eventually(t, "the end of "+path, func() bool {
			before := site.Hits(path)
			time.Sleep(300 * time.Millisecond)
			return site.Hits(path) == before
		})
		person.Do("clear_emergency_stop", nil)
	}
}

func TestInputThatStopCatchesAfterItWasSentIsUnsure(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<button id=add onclick="fetch('/basket', {method: 'POST'})">Add</button>`})
	arrived, _ := site.Hold("/basket", "")
	_, person, agent := guarded(t)
	agent.Go(site.URL)
	reply := inBackground(agent, "click", P{"selector": "#add"})
	<-arrived
	person.Do("emergency_stop", nil)
	wantUnsure(t, reply().Has("The input was sent", "Do not repeat it").Lacks("context canceled"))
	agent.Fail(action.Stopped, "click", P{"selector": "#add"})
	person.Do("clear_emergency_stop", nil)
	person.Do("get_action_log", nil).Find(`(click .*OUTCOME_UNKNOWN)`)
}
