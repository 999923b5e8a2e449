package daemon_test

import (
	"encoding/json"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestProcessPageWorksOnASealedCopy(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var connections atomic.Int32
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			_ = conn.Close()
		}
	}()
	site := kit.NewSite(t, map[string]string{"/": `<title>Fares</title><table><tr><td>Bath<td>12<tr><td>York<td>30</table><a href=/more>More</a>
		<input id=town><input type=password value=open-sesame><p hidden>open-sesame</p><img src=/pixel onerror="document.title = 'Fares'"><div id=host></div>
		<script>document.cookie = 'sid=1'; town.value = 'Ely'; host.attachShadow({ mode: 'open' }).innerHTML = '<b>Deep</b>'; fetch('/ran')</script>`})
	agent := callerOn(t, shared, action.Agent, t.Name(), action.BrowserChoice{})
	defer agent.Try("tabs", P{"op": "close"})
	agent.Go(site.URL)
	gives := func(code, want string) {
		t.Helper()
		if got := string(kit.Result[struct{ Value json.RawMessage }](agent.Do("process_page", P{"code": code})).Value); got != want {
			t.Fatalf("%s gave %s, want %s", code, got, want)
		}
	}
	gives(`const location = 0; return [...document.querySelector('table').rows].map((row) => +row.cells[1].innerText)`, `[12,30]`)
	gives(`await new Promise((done) => setTimeout(done)); return [town.value, host.shadowRoot.textContent, document.links[0].href, location.pathname]`, `["Ely","Deep","`+site.URL+`/more","/"]`)
	gives(`document.title`, `"Fares"`)
	gives(`return /sesame/.test(document.documentElement.outerHTML + document.querySelector('[type=password]').value)`, `false`)
	gives(`document.body.remove()`, `null`)
	gives(strings.ReplaceAll(`
		const add = (html) => document.body.append(new Range().createContextualFragment(html));
		const tries = [() => fetch('http://HOST'), () => import('http://HOST/a.js'), () => document.cookie, () => localStorage.length, () => new RTCPeerConnection(),
			() => parent.document, () => document.body.appendChild(document.createElement('iframe')).contentWindow.RTCPeerConnection, () => open('http://HOST').focus(),
			() => new Promise((yes, no) => Object.assign(new WebSocket('ws://HOST'), { onopen: yes, onerror: no })),
			() => new Promise((yes, no) => Object.assign(new Worker(URL.createObjectURL(new Blob(['postMessage(1)']))), { onmessage: yes, onerror: no }))];
		add('<img src=http://HOST><link rel=preconnect href=http://HOST><link rel=prefetch href=http://HOST><iframe src=http://HOST></iframe><script src=http://HOST></script>');
		navigator.sendBeacon('http://HOST');
		const ends = await Promise.allSettled(tries.map(async (one) => one()));
		await new Promise((done) => setTimeout(done, 300));
		return ends.flatMap(({ status }, index) => status === 'rejected' ? [] : index)`, "HOST", listener.Addr().String()), `[]`)
	agent.Fail(action.BadRequest, "process_page", P{"code": `window.location = 'http://` + listener.Addr().String() + `'; await new Promise(() => {})`})
	agent.Fail(action.BadRequest, "process_page", P{"code": "return nothing.here"}).Has("ReferenceError")
	agent.Fail(action.BadRequest, "process_page", P{"code": "return ("}).Has("SyntaxError")
	agent.Fail(action.Timeout, "process_page", P{"code": "for (;;);", "timeout": "3s"})
	gives(`return 1`, `1`)
	agent.Do("read_page", nil).Has("York")
	if connections.Load() > 0 || site.Hits("/ran") != 1 || site.Hits("/pixel") != 1 {
		t.Fatalf("%d connections, and the page ran %d times", connections.Load(), site.Hits("/ran"))
	}
}

func TestEditPageNeedsScripts(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<h1 title=old>Old</h1><div id=box></div><p>Advert</p>`})
	address := strings.Replace(site.URL, "127.0.0.1", "edit.localhost", 1)
	person, agent := owner(t), callerOn(t, shared, action.Agent, t.Name()+"-agent", action.BrowserChoice{})
	defer agent.Try("tabs", P{"op": "close"})
	agent.Go(address)
	person.Do("confirm_interaction_mode", P{"domain": "edit.localhost", "mode": "cdp_only"})
	agent.Fail(action.Forbidden, "edit_page", P{"selector": "h1", "text": "New"}).Has("js_first")
	person.Do("confirm_interaction_mode", P{"domain": "edit.localhost", "mode": "js_first"})
	agent.Do("edit_page", P{"selector": "h1", "text": "<i>New</i>", "attributes": P{"title": nil, "data-n": 3}}).Has(`"<i>New</i>"`)
	agent.Do("edit_page", P{"selector": "#box", "html": "<button>Go</button>"}).Has(`button "Go"`)
	agent.Do("edit_page", P{"selector": "text=Advert", "remove": true})
	agent.Fail(action.ValueRejected, "edit_page", P{"selector": "h1", "text": "Half", "attributes": P{"a b": "1"}})
	agent.Fail(action.BadRequest, "edit_page", P{"selector": "h1"})
	agent.Is(`document.body.innerHTML === '<h1 data-n="3">&lt;i&gt;New&lt;/i&gt;</h1><div id="box"><button>Go</button></div>'`, "true")
}
