package daemon_test

import (
	"fmt"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestFramesAreOneOutlineAndClicksLandInThem(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/":      `<button>Top</button><div style="height:1500px"></div><iframe title=Form src="OTHER/form" style="margin-left:130px;border:9px solid;padding:7px" width=600 height=400></iframe>`,
		"/form":  `<label>Name <input></label><button onclick="say('middle')">Send</button>` + say + `<iframe src="SELF/inner" style="margin:40px"></iframe>`,
		"/inner": `<div style="height:400px"></div><button onclick="say('deep')">Inner</button>` + say,
	})
	c := owner(t)
	page := c.Go(site.URL).Has(`button "Top"`, `iframe "Form"`, `textbox "Name"`, `button "Send"`)
	c.Click(page.Ref(`button "Inner"`)).Has(`+ "deep"`)
	c.Click("text=Send").Has(`+ "middle"`)
	c.Type("label=Name", "Ada").Has(`value="Ada"`)
	c.Do("press_key", P{"key": "x"}).Has(`value="Adax"`)
	c.Do("find", P{"query": "inner button"}).Has(`button "Inner"`)
	c.Do("read_page", P{"selector": "iframe[title]"}).Has(`button "Send"`).Lacks(`"Top"`)
}

func TestShadowRootsAndSlots(t *testing.T) {
	t.Parallel()
	c, page := open(t, say+`<div id=a></div><x-closed id=b></x-closed><div id=c><button onclick="say('slot')">Slotted</button></div>
		<div><template shadowrootmode=closed><button onclick="say('declared')">Declared</button></template></div>
		<button onclick="late()">More</button><script>
		const fill = (host, mode, name) => host.attachShadow({mode}).innerHTML = '<button onclick="say(\''+name+'\')">'+name+'</button>';
		customElements.define('x-closed', class extends HTMLElement { constructor() { super(); fill(this, 'closed', this.id ? 'Closed' : 'Late') } });
		fill(a, 'open', 'Open'); c.attachShadow({mode: 'closed'}).innerHTML = '<b>Around <slot></slot></b>';
		function late() { document.body.append(document.createElement('x-closed')) }</script>`)
	page.Has(`"Around"`)
	for name, said := range map[string]string{"Open": "Open", "Closed": "Closed", "Slotted": "slot", "Declared": "declared"} {
		c.Click(page.Ref(`button "` + name + `"`)).Has(`"` + said + `"`)
	}
	c.Click("text=More").Has(`button "Late"`)
	c.Click(`role=button[name="Late"]`).Has(`"Late"`)
}

func TestCoveredAndFarAwayTargets(t *testing.T) {
	t.Parallel()
	c, page := open(t, say+`<button style="position:fixed;bottom:10px" onclick="say('under')">Under</button>
		<div style="position:fixed;bottom:0;left:0;right:0;height:60px;background:#ccc">We use cookies</div>
		<header style="position:sticky;top:0;height:120px;background:#eee">Bar</header>
		<label style="position:relative"><input type=checkbox style="position:absolute;opacity:0;z-index:-1"><span style="padding:20px;background:red">Agree</span></label>
		<input type=checkbox id=gone hidden><label for=gone>Hidden box</label><button disabled>Off</button>
		<div style="height:4000px"></div><button onclick="say('far')">Far</button><div style="height:20px"></div><div style="height:300px"></div>`)
	c.Fail(action.NotInteractable, "click", P{"selector": "text=Under"}).Has("We use cookies")
	c.Fail(action.NotInteractable, "click", P{"selector": "text=Off", "timeout": "1s"}).Has("disabled")
	c.Is("out.textContent", `""`)
	c.Click("text=Far").Has(`"far"`)
	c.Click(page.Ref(`checkbox "Agree"`)).Has("checked")
	c.Click(page.Ref(`checkbox "Hidden box"`)).Has("checked")
}

func TestInputThatWouldMissIsCancelled(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<button id=safe onclick="say('safe')" onmousemove="trap.hidden = false">Safe</button>
		<button id=trap hidden style="position:fixed;inset:0;width:100%;height:100%" onmousedown="say('trap')" onclick="say('trap')">Delete all</button>`)
	c.Fail(action.NotInteractable, "click", P{"selector": "#safe"}).Has("Delete all")
	c.Is("out.textContent", `""`)
}

func TestARewrittenDocumentIsStillGuarded(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<button onclick="document.write('<button onclick=this.append(1)>Again</button>'); document.close()">Rewrite</button>`)
	c.Click(c.Click("button").Ref(`button "Again"`)).Has(`"Again1"`)
}

func TestContentUnderAListenerIsRead(t *testing.T) {
	t.Parallel()
	_, page := open(t, `<div id=app><section><input aria-label=Inside></section></div><script>app.addEventListener('click', () => {})</script>`)
	page.Has(`textbox "Inside"`).Lacks("clickable")
}

func TestSelectors(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<ul><li>Ada <button onclick="say('ada')">Delete</button><li>Bo <button onclick="say('bo')">Delete</button></ul>
		<button hidden>Save</button><button onclick="say('save')">Save</button><button onclick="say('both')">Save and send</button><p>An interactive page</p>`)
	choice := c.Fail(action.Ambiguous, "click", P{"selector": "text=Delete"}).Has(`button "Delete" (Ada)`)
	c.Click(choice.Ref(`button "Delete" \(Bo\)`)).Has(`"bo"`)
	c.Click("text=Save").Has(`"save"`)
	c.Click("text=and send").Has(`"both"`)
	c.Click(`role=button[name="Save"]`).Has(`"save"`)
	c.Click(`//li[1]/button`).Has(`"ada"`)
	c.Fail(action.NotFound, "click", P{"selector": "text=active", "timeout": "1s"})
	c.Fail(action.BadRequest, "click", P{"selector": "button:nope("})
	c.Fail(action.RefStale, "click", P{"selector": "@e99999999"})
}

func TestHoverDoubleRightAndPointClicks(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<style>nav a{display:none} nav:hover a{display:inline}</style><nav>Menu <a href="#x">Settings</a></nav>
		<div id=box style="position:absolute;left:100px;top:200px;width:80px;height:40px">Box</div>`+say+`<script>
		for (const type of ['click', 'dblclick', 'contextmenu']) box.addEventListener(type, (e) => { e.preventDefault(); say(type) })</script>`)
	page.Has(`clickable "Box"`).Lacks("Settings")
	c.Do("hover", P{"selector": "nav"}).Has(`link "Settings"`)
	c.Do("double_click", P{"selector": "#box"}).Has(`"dblclick"`)
	c.Do("click", P{"selector": "#box", "button": "right"}).Has(`"contextmenu"`)
	c.Do("click_at", P{"x": 120, "y": 210}).Has(`"click"`)
	c.Fail(action.BadRequest, "click_at", P{"x": 9000, "y": 1})
	c.Do("inspect", nil).Has(`clickable "Box" at 100,200 80x40`)
}

func TestDragReordersNativeAndPointerLists(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<style>li{height:40px;user-select:none}</style>
		<ul id=native><li draggable=true>A1<li draggable=true>A2<li draggable=true>A3</ul><ul id=manual><li>B1<li>B2<li>B3</ul><script>
		let held, from, moves;
		native.ondragstart = (e) => { held = e.target; e.dataTransfer.setData('text/plain', 'x') };
		native.ondragover = (e) => e.preventDefault();
		native.ondrop = (e) => e.target.after(held);
		manual.onpointerdown = (e) => { held = e.target; from = e.clientY; moves = 0 };
		manual.onpointermove = (e) => { if (e.buttons && Math.abs(e.clientY - from) > 8) moves++ };
		manual.onpointerup = (e) => { if (moves > 3) e.target.after(held) }</script>`)
	c.Do("drag", P{"selector": "text=A1", "to": "text=A3"}).Has(`order is now "A2", "A3", "A1"`)
	c.Do("drag", P{"selector": "text=B1", "to": "text=B3"}).Has(`order is now "B2", "B3", "B1"`)
}

func TestRecycledRowsRetireTheirRefs(t *testing.T) {
	t.Parallel()
	c, page := open(t, say+`<div id=list style="height:300px;overflow:auto;position:relative"><div style="height:150000px"></div></div><script>
		const rows = Array.from({length: 10}, () => list.appendChild(Object.assign(document.createElement('div'), {className: 'row', style: 'position:absolute;height:30px',
			innerHTML: '<span></span> <button onclick="say(\'deleted \' + this.previousElementSibling.textContent)">Delete</button>'})));
		(list.onscroll = () => rows.forEach((row, i) => { const n = Math.floor(list.scrollTop / 30) + i; row.style.top = n * 30 + 'px'; row.firstChild.textContent = 'Order ' + n }))()</script>`)
	old := page.Ref(`button "Delete" \(Order 2\)`)
	scrolled := c.Do("scroll", P{"selector": "#list", "direction": "down", "amount": 3000}).Has("dom-churn", "Scrolled to 3000")
	c.Fail(action.RefStale, "click", P{"selector": old})
	c.Is("out.textContent + scrollY", `"0"`)
	c.Click(scrolled.Ref(`button "Delete" \(Order 103\)`)).Has("deleted Order 103")
	c.Do("scroll", P{"direction": "top"}).Has("(Order 0)")
}

func TestRefsFollowARerenderButNotAShift(t *testing.T) {
	t.Parallel()
	for _, render := range []string{
		`list.innerHTML = names.map((name) => '<li>' + name + ' <button>Delete</button>').join('')`,
		`names.forEach((name, i) => (list.children[i] ?? list.appendChild(row())).firstChild.data = name + ' '); list.children[names.length]?.remove()`,
	} {
		c, page := open(t, fmt.Sprintf(`<ul id=list></ul><script>let names = ['Ada', 'Bo', 'Cy'];
			const row = () => Object.assign(document.createElement('li'), {innerHTML: 'x<button>Delete</button>'});
			function render() { %s } render();
			list.onclick = (e) => { names.splice([...list.children].indexOf(e.target.parentNode), 1); render() }</script>`, render))
		ada, cy := page.Ref(`button "Delete" \(Ada\)`), page.Ref(`button "Delete" \(Cy\)`)
		c.Click(ada).Has(`- ` + ada)
		c.Fail(action.RefStale, "click", P{"selector": ada})
		c.Click(cy)
		c.Is("names", `["Bo"]`)
	}
}

func TestScrollReportsLayoutShift(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<style>*{overflow-anchor:none}</style><div style="height:900px"></div><div id=ad></div><p style="height:2000px;background:#eee">Story</p>
		<script>addEventListener('scroll', () => setTimeout(() => ad.style.height = '250px', 80), {once: true})</script>`)
	c.Do("scroll", P{"direction": "down", "amount": "800"}).Has("layout-shift", `+ "Story"`)
	c.Fail(action.BadRequest, "scroll", P{"amount": "lots"})
}
