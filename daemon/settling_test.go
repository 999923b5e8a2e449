package daemon_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func slow(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(600 * time.Millisecond)
		fmt.Fprint(w, body)
	}
}

func TestAnActionWaitsForWhatItStarted(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<style>#panel{height:0;overflow:hidden;transition:height .3s .2s} #panel.open{height:50px}</style>
		<button id=late onclick="say('Loading'); fetch('/slow').then((r) => r.text()).then(say)">Late</button>
		<button id=xhr onclick="const x = new XMLHttpRequest(); x.open('POST', '/slow'); x.onload = () => setTimeout(say, 50, 'xhr done'); x.send()">XHR</button>
		<button id=body onclick="fetch('/trickle').then((r) => r.text()).then(say)">Body</button>
		<input oninput="clearTimeout(this.t); this.t = setTimeout(() => fetch('/slow').then(() => say('found ' + this.value)), 300)">
		<button id=slide onclick="panel.className = 'open'">Slide</button><div id=panel><a href=#>Inside</a></div>
		<button id=toast onclick="flash.textContent = 'Saved'; setTimeout(() => flash.textContent = '', 400)">Toast</button><div id=flash role=alert></div>
		<button id=throws onclick="null.x">Throw</button><button id=idle>Idle</button>
		<button id=style onclick="className = 'on'">Style</button><button id=long onclick="setTimeout(() => {}, 4000)">Export</button>`})
	site.Handle("/slow", slow("the result"))
	site.HandleFunc("/trickle", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		slow("whole body")(w, r)
	})
	c := owner(t)
	c.Go(site.URL).Lacks("Inside")
	c.Click("#late").Has("the result", "GET /slow 200").Lacks("Loading", "pending")
	c.Click("#xhr").Has("xhr done", "POST /slow 200")
	c.Click("#body").Has("whole body")
	c.Type("input", "figs").Has("found figs")
	c.Click("#slide").Has(`link "Inside"`)
	c.Click("#toast").Has(`"Saved" (briefly)`)
	c.Click("#throws").Has("page error", "TypeError")
	c.Click("#idle").Has("Nothing changed on the page")
	c.Click("#style").Has("did react")
	c.Click("#long").Has("set a timer")
}

func TestAClockThatAnActionStartsIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<button onclick="setInterval(() => say('Tick'), 1050)">Start</button>`)
	c.Click("button").Has("set a timer").Lacks("Tick")
}

func TestARestlessPageIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<p id=clock></p><div id=holder></div><script>let count = 0;
		setInterval(() => clock.textContent = new Date().toISOString(), 50);
		const draw = () => { holder.innerHTML = '<button onclick="say(\'count \' + ++count)">Add</button>'; setTimeout(draw, 200) }; draw();
		(function spin() { requestAnimationFrame(spin) })();
		new EventSource('/held'); setTimeout(() => setInterval(() => fetch('/held?poll'), 400), 600)</script>`})
	site.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-r.Context().Done():
		case <-time.After(700 * time.Millisecond):
		}
	})
	c := owner(t)
	add := c.Go(site.URL).Ref(`button "Add"`)
	for n := 1; n <= 25; n++ {
		c.Click(add).Has(fmt.Sprintf(`"count %d"`, n)).Lacks(time.Now().UTC().Format("2006-01-"), "pending", "/held", `"appeared","text":"+ @`)
		time.Sleep(37 * time.Millisecond)
	}
}

func TestACounterIsNeverTakenForAClock(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<div id=box>0<p><b id=left>9</b> left</p></div><button onclick="left.textContent--; score++">Take</button><p id=drawn>score 0</p><script>let score = 0;
		setInterval(() => box.firstChild.data++, 20); setInterval(() => drawn.textContent = 'score ' + score, 30)</script>`)
	for n := 1; n <= 5; n++ {
		told := c.Click("button").Has(fmt.Sprintf(`-> "%d left"`, 9-n)).Text
		told += c.Do("wait_for", P{"text": fmt.Sprint("score ", n)}).Text
		if !strings.Contains(told, fmt.Sprintf(`-> "score %d"`, n)) {
			t.Fatalf("the score was not told:\n%s", told)
		}
	}
}

func TestWhatIsLateIsNamedAndThenLeadsTheNextReply(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<button id=a onclick="fetch('/report').then((r) => r.text()).then(say).then(() => fetch('/shown'))">Run</button><button id=b>Other</button>`})
	_, release := site.Hold("/report", "Report ready")
	c := owner(t)
	c.Go(site.URL)
	c.Do("click", P{"selector": "#a", "timeout": "3s"}).Has("Still pending: GET /report")
	c.Fail(action.Timeout, "wait_for", P{"text": "Report ready", "timeout_ms": 200}).Has(`button "Run"`)
	release()
	kit.Eventually(t, "the report", func() bool { return site.Hits("/shown") > 0 })
	c.Click("#b").Has("Since the last call:\nGET /report 200\n+ \"Report ready\"\nNow:\nNothing changed")
}

func TestWaiting(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<p id=spinner>Busy</p><button onclick="setTimeout(() => { spinner.remove(); say('Ready now'); location.hash = 'done' }, 1600)">Go</button>`)
	c.Do("click_and_wait", P{"selector": "button", "text": "ready now"}).Has(`+ "Ready now"`, `- "Busy"`).Lacks("Nothing changed")
	c.Do("wait_for_selector", P{"selector": "#spinner", "state": "detached"})
	c.Do("wait_for", P{"url": "*#done"})
	c.Do("wait_for", P{"selector": "button"}).Has(`button "Go"`)
	c.Fail(action.BadRequest, "wait_for", nil)
}

func TestNavigation(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/":     `<title>One</title><a href=/two>Next</a><form method=post action=/post><button>Post</button></form><a href=/empty>Empty</a><button onclick="history.pushState(0, '', '/spa')">Push</button>`,
		"/two":  `<title>Two</title>` + say + `<script>fetch('/slow').then((r) => r.text()).then(say)</script>`,
		"/jump": `<script>setTimeout(() => location = 'OTHER/two', 100)</script>`,
	})
	site.Handle("/slow", slow("filled in"))
	site.Handle("/post", http.RedirectHandler("/two", http.StatusSeeOther))
	site.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	c := owner(t)
	next := c.Go(site.URL).Ref(`link "Next"`)
	c.Fail(action.NotFound, "back", nil)
	if arrived := c.Click(next).Has(`page "Two"`, "filled in"); kit.Result[struct{ Consequences []struct{ Type string } }](arrived).Consequences[0].Type != "navigated" {
		t.Fatalf("no navigated consequence in %s", arrived.Result)
	}
	c.Fail(action.RefStale, "click", P{"selector": next})
	c.Do("back", nil).Has(`page "One"`)
	c.Do("forward", nil).Has(`page "Two"`, "filled in")
	c.Do("reload", nil).Has(`page "Two"`)
	c.Go(site.URL)
	c.Click("text=Empty").Has("Nothing changed")
	c.Click("text=Push").Has("url: " + site.URL + "/spa")
	c.Click("text=Post").Has(`page "Two"`, "POST /post 303")
	c.Go(site.URL + "/jump").Has(site.Other + "/two")
	c.Go(site.URL + "/missing").Has("GET /missing 404")
	c.Fail(action.NotFound, "navigate", P{"url": "http://no-such-site.invalid/"}).Has("no site has that name")
	c.Fail(action.BadRequest, "navigate", P{"url": "http://"})
	site.Hold("/never", "")
	c.Fail(action.Timeout, "navigate", P{"url": site.URL + "/never", "timeout": "1s"}).Has("has not answered")
	c.Go(site.URL).Has(`page "One"`)
}

func TestDialogs(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/": say + `<button onclick="say('answer ' + confirm('Really delete?'))">Delete</button><button onclick="say(prompt('Name?'))">Name</button>
			<button onclick="onbeforeunload = (e) => e.preventDefault()">Edit</button><a href=/alert>Leave</a>`,
		"/alert": `<script>alert('Welcome')</script><h1>Loaded</h1>`,
	})
	c := owner(t)
	c.Go(site.URL+"/alert").Has(`alert dialog "Welcome"`, "Loaded")
	c.Go(site.URL)
	c.Fail(action.NotFound, "handle_dialog", P{"accept": true})
	c.Click("text=Delete").Has(`confirm dialog "Really delete?"`)
	c.Fail(action.DialogOpen, "read_page", nil).Has("Really delete?")
	c.Do("handle_dialog", P{"accept": false}).Has("answer false")
	c.Click("text=Name")
	c.Do("handle_dialog", P{"accept": true, "text": "Ada"}).Has(`"Ada"`)
	c.Click("text=Edit")
	c.Fail(action.DialogOpen, "navigate", P{"url": site.URL + "/alert"}).Has("beforeunload")
	c.Do("handle_dialog", P{"accept": false})
	c.Click("text=Leave").Has("beforeunload")
	c.Do("handle_dialog", P{"accept": true}).Has("Loaded")
}

func TestPopupsBelongToTheirOpener(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/":      say + `<a href="OTHER/page" target=_blank>New tab</a><button onclick="window.open('/login', '', 'width=400,height=400')">Sign in</button><script>onmessage = (e) => say(e.data)</script>`,
		"/page":  `<h1>Second</h1>`,
		"/login": `<button onclick="opener.postMessage('signed in'); window.close()">Allow</button>`,
	})
	c := owner(t)
	c.Go(site.URL)
	second := c.Click("text=New tab").Has(site.Other + "/page").Find(`new tab (t\d+)`)
	c.Do("read_page", P{"tab": second}).Has("Second")
	popup := c.Click("text=Sign in").Find(`new tab (t\d+)`)
	c.Do("click", P{"selector": "text=Allow", "tab": popup})
	kit.Eventually(t, "the popup close", func() bool { return c.Try("read_page", P{"tab": popup}).Error != nil })
	c.Do("wait_for", P{"text": "signed in"}).Has("tab " + popup + " closed")
	c.Fail(action.TabClosed, "read_page", P{"tab": popup})
}

func TestDownloads(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<a href=/file>Same</a> <a href=/file target=_blank>Blank</a> <a download="../../.evil" href="data:text/plain,content">Sly</a>`})
	site.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		fmt.Fprint(w, "content")
	})
	c := owner(t)
	c.Go(site.URL)
	seen := map[string]bool{}
	for _, reply := range []kit.Reply{c.Click("text=Same"), c.Click("text=Blank"), c.Click("text=Sly"), c.Go(site.URL + "/file")} {
		path := reply.Lacks("new tab").Find(`downloaded ".*" \(7 bytes\) to (.*)`)
		if data, _ := os.ReadFile(path); string(data) != "content" || filepath.Dir(path) != shared.Path("downloads") || seen[path] || filepath.Base(path)[0] == '.' {
			t.Errorf("%s holds %q", path, data)
		}
		seen[path] = true
	}
}

func TestABusyPageEndsAtTheDeadlineAndRecovers(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<button onclick="for (;;);">Spin</button>`, "/fine": `<h1>Fine</h1>`})
	c := owner(t)
	other := kit.Result[struct{ Tab string }](c.Go(site.Other + "/fine")).Tab
	c.Do("tabs", P{"op": "new", "url": site.URL})
	for _, recover := range []string{"reload", "navigate"} {
		c.Fail(action.OutcomeUnknown, "click", P{"selector": "button", "timeout": "2s"})
		c.Fail(action.Timeout, "read_page", P{"timeout": "1s"}).Has("reload")
		c.Do("read_page", P{"tab": other}).Has("Fine")
		c.Do(recover, map[string]P{"navigate": {"url": site.URL}}[recover]).Has(`button "Spin"`)
	}
}

func TestBatch(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<input><button onclick="say('got ' + document.querySelector('input').value)">Go</button>`)
	fill, press := step("type", P{"selector": "input", "text": "x"}), step("click", P{"selector": "button"})
	c.Fail(action.BadRequest, "batch", P{"steps": []P{fill, step("click", P{"selecter": "a"})}}).Has("No step was run")
	c.Fail(action.Forbidden, "batch", P{"steps": []P{step("execute", P{"action": "clear_emergency_stop"})}})
	c.Do("batch", P{"steps": []P{fill, press}}).Has(`[2] click ok`, `"got x"`)
	c.Fail(action.RefStale, "batch", P{"steps": []P{step("type", P{"selector": "input", "text": "y"}), step("click", P{"ref": "@e99999999"}), press}}).
		Has("Step 2 of 3", `value="y"`).Lacks("got y")
}

func TestATabInTheBackgroundGetsItsFrames(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<p id=clock></p><script>let drawn = 0;
		(function draw() { clock.textContent = ++drawn; drawn === 600 ? fetch('/drawn') : requestAnimationFrame(draw) })()</script>`})
	c := owner(t)
	c.Do("tabs", P{"op": "new"})
	c.Go(site.URL)
	// At one frame a second, this would take ten minutes.
	kit.Eventually(t, "the frames come", func() bool { return c.Do("query", P{"selector": "p"}).Error == nil && site.Hits("/drawn") > 0 })
}

func TestAnActionWaitsForARenderThatIsDoneInSlices(t *testing.T) {
	t.Parallel()
	c := owner(t)
	c.Go(kit.NewSite(t, map[string]string{"/": `<button onclick="left = 60; port2.postMessage(0)">Orders</button><h1 id=head1>Home</h1>
		<button onclick="new MessageChannel().port1.postMessage(0); head1.textContent = 'Sent'">Elsewhere</button>
		<script>let left; const { port1, port2 } = new MessageChannel();
		port1.onmessage = () => { for (const end = Date.now() + 8; Date.now() < end; );
			if (left--) port2.postMessage(0); else head1.textContent = 'Your orders' }</script>`}).URL)
	c.Click("text=Orders").Has("Your orders")
	c.Click("text=Elsewhere").Has("Sent").Lacks("pending")
}
