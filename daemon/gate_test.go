package daemon_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestNoPageIsFetchedInAdvancePastTheGate(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, nil)
	rules := func(name string) string {
		return fmt.Sprintf(`{"prefetch": [{"urls": ["%s/out?%s", "/ahead?%[2]s"]}], "prerender": [{"urls": ["/ahead?rendered"]}]}`, site.Other, name)
	}
	site.HandleFunc("/rules", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/speculationrules+json")
		fmt.Fprint(w, rules("header"))
	})
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Speculation-Rules", `"/rules"`)
		fmt.Fprintf(w, `<!doctype html><script type=speculationrules>%s</script><link rel=prefetch href=%s/out><link rel=prerender href=%[2]s/out>
			<a href=/ahead?script>Next</a><button onclick="add()">More</button><script>function add() {
				document.head.append(Object.assign(document.createElement('script'), {type: 'speculationrules', textContent: %q}));
				setTimeout(() => fetch('/later'), 300)
			}</script>`, rules("script"), site.Other, rules("added"))
	})
	_, person, agent := guarded(t)
	person.Do("set_policy", P{"allowlist": []string{site.URL}})
	agent.Go(site.URL)
	agent.Click("button").Has("/later")
	if site.Hits("/out")+site.Hits("/ahead") > 0 {
		t.Fatalf("%d pages off the list were fetched, and %d on it", site.Hits("/out"), site.Hits("/ahead"))
	}
}

func TestAServiceWorkerCannotAnswerForASiteOffTheAllowlist(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/": `<a id=link href=OTHER/app>a</a> <a id=popup href=OTHER/app target=_blank>b</a><iframe src=OTHER/app></iframe>`,
		"/install": say + `<script>navigator.serviceWorker.register('/worker.js');
			navigator.serviceWorker.ready.then(() => say('installed'))</script>`,
	})
	site.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onfetch = (event) => event.request.url.endsWith('/app') &&
			event.respondWith(fetch('/answered').then(() => new Response('Offline app', {headers: {'Content-Type': 'text/html'}})))`)
	})
	_, person, agent := guarded(t)
	agent.Go(site.Other + "/install")
	agent.Do("wait_for", P{"text": "installed"})
	agent.Go(site.Other + "/app").Has("Offline app")
	person.Do("set_policy", P{"allowlist": []string{site.URL}})
	agent.Go(site.URL)
	routes := []string{"#link", "#popup"}
	if extensionDisplay != "" {
		routes = routes[:1] // An extension has no hold on a new tab that makes no request.
	}
	for _, route := range routes {
		told := agent.Try("click", P{"selector": route}).Text
		kit.Eventually(t, "the refusal of "+route, func() bool {
			told += agent.Do("find", P{"query": "zebra"}).Text
			return strings.Contains(told, "localhost is not among")
		})
	}
	if answered := site.Hits("/answered"); answered != 1 {
		t.Fatalf("the worker answered %d times under the allowlist", answered-1)
	}
}

func TestAnAllowedPopupLoadsOnceUnderAnAllowlist(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<form method=post action=/print target=_blank rel=opener>
		<input type=hidden name=copies value=3><button>Print</button></form>`})
	site.HandleFunc("/print", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `<!doctype html>%s <script>document.write(opener ? 'linked' : 'alone')</script>`, body)
	})
	_, person, agent := guarded(t)
	agent.Go(site.URL)
	person.Do("set_policy", P{"allowlist": []string{site.URL}})
	popup := agent.Click("button").Find(`new tab (t\d+)`)
	agent.Do("read_page", P{"tab": popup}).Has("copies=3 linked").Lacks("sent again")
	agent.Fail(action.Forbidden, "navigate", P{"url": site.Other, "tab": popup})
	if prints := site.Hits("/print"); prints != 1 {
		t.Fatalf("the form was sent %d times", prints)
	}
}

func TestAPagesWorkersStart(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<script>new Worker('/sum.js').onmessage = (event) => say(event.data)</script>`})
	site.HandleFunc("/sum.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `postMessage('Total ' + 6 * 7)`)
	})
	c := owner(t)
	c.Go(site.URL).Lacks("Still pending: GET /sum.js")
	c.Do("wait_for", P{"text": "Total 42"})
}

func TestThePersonsOwnNewTabsLoadUnderAnAllowlist(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/own":  `<title>Own</title><a href=OTHER/news target=_blank autofocus>News</a>`,
		"/news": `<title>News</title>`,
	})
	d := newDesk(t)
	d.person.Do("open_browser", P{"url": site.URL + "/own"})
	d.awaitFront("Own")
	d.person.Do("set_policy", P{"allowlist": []string{site.URL}})
	d.agent.Click("#count")
	d.awaitFront("Own")
	d.xdotool("key", "Return")
	d.awaitFront("News")
}
