package daemon_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

const toolsPage = `<p id=out>Runs: 0</p>
<form toolname=book tooldescription="Book a table" toolautosubmit onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('Booked for ' + this.who.value))">
	<input name=who required toolparamdescription=Name><button id=book>Book</button></form>
<form toolname=order tooldescription="Order a dish" onsubmit="event.preventDefault(); out.textContent = 'Ordered ' + this.dish.value"><input name=dish><button>Order</button></form>
<form toolname=seek tooldescription="Search" toolautosubmit action=/found><input name=q><button>Seek</button></form>
<script>
	let runs = 0
	const tool = (name, execute, more) => document.modelContext.registerTool({name, description: 'Does ' + name, execute, ...more})
	tool('add', ({a, b}) => { out.textContent = 'Runs: ' + ++runs; return {content: [{type: 'text', text: 'Sum ' + (a + b)}]} },
		{annotations: {readOnlyHint: true}, inputSchema: {type: 'object', properties: {a: {type: 'number'}, b: {type: 'number'}}, required: ['a', 'b']}})
	tool('echo', (input) => input)
	tool('throws', () => { out.textContent = 'Runs: ' + ++runs; throw new Error('no stock') })
	tool('refuses', () => ({isError: true, content: [{type: 'text', text: 'sold out'}]}))
	tool('hangs', () => new Promise(() => {}))
</script>`

func TestWebMCP(t *testing.T) {
	t.Parallel()
	const polyfill = `<script src=/polyfill.js></script>`
	for _, way := range []struct{ name, switches, script, health string }{
		{"native", "", "", "through the browser's own"},
		{"polyfill over native", "", polyfill, "a polyfill over"},
		{"polyfill alone", "--disable-features=WebMCP --disable-blink-features=WebMCP", polyfill, "the page's polyfill"},
	} {
		t.Run(way.name, func(t *testing.T) {
			w := newWeb(t)
			if way.switches != "" {
				w.stop()
				w.start(way.switches)
			}
			w.page("shop.test/", way.script+toolsPage)
			w.page("shop.test/found", "<h1>Found it</h1>")
			w.page("plain.test/", "<p>Nothing")
			w.HandleFunc("shop.test/polyfill.js", func(out http.ResponseWriter, r *http.Request) {
				http.ServeFile(out, r, filepath.Join(kit.Root(), "node_modules", "@mcp-b", "global", "dist", "index.iife.js"))
			})
			c := w.agent("user")
			run := func(name string, input P) P { return P{"name": name, "input": input} }
			c.Go("https://plain.test/").Lacks("WebMCP")
			c.Go("https://shop.test/").Has("WebMCP tools", `"add"`)
			c.Do("get_webmcp_health", nil).Has(way.health, "Tools on this page: 8")
			c.Do("list_webmcp_tools", nil).Has(`"add": "Does add"`, `"required":["a","b"]`, `"book"`)

			c.Fail(action.ConfirmationRequired, "execute_webmcp_tool", run("add", P{"a": 1, "b": 2}))
			w.allow("shop.test", "cdp_only")
			c.Fail(action.BadRequest, "execute_webmcp_tool", run("add", P{"a": 1})).Has(`"b"`)
			c.Fail(action.NotFound, "execute_webmcp_tool", run("ad", nil))
			c.Do("execute_webmcp_tool", run("add", P{"a": 1, "b": 2})).Has("<page-content>\nSum 3\n", "Runs: 1")
			c.Do("execute_webmcp_tool", run("echo", P{"text": "`${x}` \" 中"})).Has("`${x}` \\\" 中")
			c.Fail(action.ValueRejected, "execute_webmcp_tool", run("throws", nil)).Has("Runs: 2")
			c.Fail(action.ValueRejected, "execute_webmcp_tool", run("refuses", nil)).Has("sold out")
			c.Do("execute_webmcp_tool", run("book", P{"who": "Ada"})).Has("Booked for Ada")
			c.Do("execute_webmcp_tool", run("order", P{"dish": "Soup"})).Has("NOT been submitted").Lacks("Ordered")
			c.Click("text=Order").Has("Ordered Soup")
			c.Fail(action.OutcomeUnknown, "execute_webmcp_tool", P{"name": "hangs", "timeout": "3s"})

			c.Do("execute_webmcp_tool", run("seek", P{"q": "tea"})).Has("shop.test/found?q=tea", "Found it")
			c.Go("https://shop.test/")

			w.owner.Do("set_policy", P{"blocked_selectors": []string{"#book"}})
			c.Fail(action.Forbidden, "execute_webmcp_tool", run("book", P{"who": "Bo"}))
			w.owner.Do("set_policy", P{"read_only": true})
			c.Fail(action.Forbidden, "execute_webmcp_tool", run("add", P{"a": 1, "b": 2}))
		})
	}
}

func TestProbingAPage(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/plain": "<p>Words", "/api/items/1": "", "/api/items/2": "", "/": toolsPage + `
		<input type=search aria-label=Find><input type=password aria-label=Password><table><tr><th>A<tr><td>1</table><select name=filter><option>All</select>
		<div role=dialog>Hello</div><input type=file hidden><div contenteditable aria-label=Story>Once</div><div class=leaflet-container>Map</div>
		<script type=application/ld+json>{"@graph": [{"potentialAction": {"@type": "SearchAction", "target": {"urlTemplate": "/find?q={q}"}}}]}</script>
		<script>fetch('/api/items/1?token=abc'); fetch('/api/items/2')</script>`})
	c := owner(t)
	c.Go(site.URL)
	c.Do("probe_page_capabilities", nil).Has(
		`WebMCP tool "add"`, `declared form {"name":"book","description":"Book a table","submits":true,"fields":["who"]}`, `JSON-LD action "SearchAction" "/find?q={q}"`,
		"search (2): @e", "login (1)", "tables (1)", "filters (1)", "dialogs (1)", "uploads (1)", "editors (1)", "maps (1)", "API GET "+site.URL+"/api/items/{id} 200 (2)",
	).Lacks("token=abc")
	c.Go(site.URL + "/plain")
	c.Do("probe_page_capabilities", nil).Has("declares no tools")
}
