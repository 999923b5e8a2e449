package daemon_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func once(t *testing.T, reply kit.Reply, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if count := strings.Count(reply.Text, part); count != 1 {
			t.Fatalf("%q is there %d times:\n%s", part, count, reply.Text)
		}
	}
}

func TestEveryRefOfAClickableWorks(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a lamp with a linen shade ", 5)
	c, page := open(t, say+`<style>.card, tr, a { cursor: pointer }</style>
		<div class=card onclick="say('lamp')"><div>Lamp, `+long+`</div><div>More of `+long+`</div><div>In stock</div></div>
		<div class=card onclick="say('inbox')" style="display:flex"><span>Inbox</span><span>14</span></div>
		<table onclick="event.target.localName === 'a' && say('opened ' + event.target.textContent)">
		<tr><td><a>R-1</a><td><td>Late<tr><td><a>R-2</a><td>Fragile<td>Sent</table>
		<ul ondblclick="say(event.target.textContent)"><li><span tabindex=0>a.txt</span><li><span tabindex=-1>b.txt</span></ul>
		<i class="fa fa-trash" aria-hidden=true style="display:inline-block;width:16px;height:16px;cursor:pointer" onclick="say('binned')"></i>
		<button aria-label=Close onclick="say('closed')">×</button><p>Close the door behind you`)
	once(t, page, "Lamp, a lamp", "More of", "Fragile")
	c.Click(page.Ref(`clickable "Lamp`)).Has(`"lamp"`)
	page.Has(`"R-1 | | Late"`, `"R-2 | Fragile | Sent"`)
	c.Click(page.Ref(`link "R-2"`)).Has("opened R-2")
	c.Do("click", P{"selector": page.Ref(`clickable "b.txt"`), "double": true}).Has(`"b.txt"`)
	c.Click(page.Ref(`clickable "" hint="trash"`)).Has("binned")
	for selector, want := range map[string]string{
		"text=Inbox 14": "inbox", `role=clickable[name="Inbox 14"]`: "inbox", `role=link[name="R-1"]`: "opened R-1", "text=Close": "closed",
	} {
		c.Do("evaluate", P{"expr": "say('')"})
		c.Click(selector).Has(want)
	}
}

func TestWhatIsPlacedOutOfAStowedBoxShows(t *testing.T) {
	t.Parallel()
	c, page := open(t, say+`<button onclick="panel.hidden = false">Publish</button>
		<div style="position:fixed;top:-9999px;width:200px">Parked<div id=panel hidden style="position:fixed;top:0;right:0">
			<button onclick="say('published')">Really publish</button></div></div>
		<div style="height:0;overflow:hidden">Shut<p style="position:absolute;top:99px">Escaped</p></div>
		<div style="position:relative;height:0;overflow:hidden"><p style="position:absolute">Clipped</p></div>
		<div style="position:fixed;left:0;width:200px;height:99px;transform:translateX(-100%)"><p style="position:fixed">Drawer</p></div>`)
	page.Has("Escaped").Lacks("Parked", "Shut", "Clipped", "Drawer")
	c.Click("text=Publish").Has(`button "Really publish"`)
	c.Do("get_page_text", nil).Has("Really publish", "Escaped").Lacks("Parked", "Clipped")
	c.Click("text=Really publish").Has("published")
}

func TestWhatIsHiddenOnlyFromScreenReadersShows(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<div id=app><p aria-hidden=true>Total 42</p>
		<button onclick="app.ariaHidden = true; veil.hidden = false">Ask</button></div>
		<div id=veil hidden role=dialog style="position:fixed;inset:0;background:#fff">Sure?</div>`)
	page.Has("Total 42")
	c.Click("text=Ask")
	c.Do("read_page", nil).Has("Sure?").Lacks("Total 42")
}

func TestStateThatIsOnlyDrawn(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<style>.pill { width: 40px; height: 20px; border-radius: 10px; cursor: pointer }
		.pill i { display: block; width: 18px; height: 18px }</style>
		<div><span>Dark</span><div class="pill toggle" onclick="classList.toggle('is-on')"></div></div>
		<div><span>Loud</span><div class=pill onclick="firstChild.style.marginLeft = '22px'"><i></i></div></div>
		<div><svg class=icon-locked width=12 height=12></svg><div title=Points>8</div><a href=/ title=Home>Home</a></div>
		<canvas width=300 height=200></canvas>
		<table><tr><th>Item<th>Count<th>Price<tr><td>Nail<td><input value=1><td><input value=2></table>`)
	page.Has(`img "locked"`, `"8" title="Points"`, `canvas ""`, `textbox "Count" (Nail)`, `textbox "Price" (Nail)`).Lacks(`title="Home"`)
	c.Click(page.Ref(`switch "" \(Dark\)`)).Has("checked")
	c.Click(page.Ref(`switch "" \(Loud\)`)).Has("checked")
	c.Type("label=Price", "5").Has(`"Price" (Nail) value="5"`)
}

func TestTablesKeepTheirColumns(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<table><thead><tr><th><th>Day<th colspan=2>Hours<th>Note<tbody>
		<tr><td rowspan=2>May<td>Mon<td>8<td>12<td>busy<tr><td>Tue<td colspan=2>shut<td>flood<tr><td><td>Wed<td><td>9<td>late</table>`)
	page.Has(`"| Day | Hours | | Note"`, `"May | Tue | shut | | flood"`, `"| Wed | | 9 | late"`)
	c.Do("get_page_text", nil).Has("| May | Tue | shut | | flood |")
	rows := kit.Result[struct{ Rows [][]string }](c.Do("extract", P{"selector": "table", "list": true})).Rows
	if fmt.Sprint(rows[1]) != "[May Tue shut  flood]" {
		t.Errorf("the second row is %q", rows[1])
	}
}

func TestCodeKeepsItsWhiteSpace(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<div contenteditable style="white-space:pre;font-family:monospace"><div>for x:</div><div>    go()</div></div>
		<textarea>a:
    b: 1</textarea><pre>fig    4
<b>plum</b>  12</pre><p>loose    prose
		here</p>`)
	page.Has(`"for x:\n    go()"`, `"a:\n    b: 1"`, `"fig    4\nplum  12"`, `"loose prose here"`)
	c.Do("get_page_text", nil).Has("for x:\n    go()", "a:\n    b: 1", "fig    4\nplum  12")
}

func TestColumnsAreNotMixedAtTheFold(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<body style="margin:0;display:flex"><div><p style="height:2000px">Buyer<p>Buyer's town</div>
		<div><p style="height:2000px">Seller`+strings.Repeat("<p>Seller's terms and what follows from them", 30)+`</div>`)
	page.Has("\"Buyer\"\n\"Buyer's town\"\n\"Seller\"\n")
	c.Do("read_page", P{"max_tokens": 200}).Has("[after \"Buyer\"]\n\"Buyer's town\"\n[after \"Seller\"]\n\"Seller's terms")
}

func TestARowsTextIsSaidOnce(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<div id=mails></div><div id=homes></div><script>
		mails.innerHTML = ['Ann', 'Bo'].map((who) => '<div style="cursor:pointer"><input type=checkbox><button>Star</button><div>' + who +
			'</div><div>'
			+ 'What ' + who + ' wrote'.repeat(40) + '</div></div>').join('');
		const draw = (main) => homes.innerHTML = ['Hill', 'Dale', 'Moor'].map((home, i) => '<div><div>' + home + '</div>'
			+ (i == main ? '<div>Main</div><p>' : '<p><button onclick="draw(' + i + ')">Prefer</button>') + '</p></div>').join('');
		draw(0)</script>`)
	once(t, page, "What Ann", "What Bo", `checkbox "" (Bo)`, `button "Star" (Bo)`)
	c.Click(page.Ref(`button "Prefer" \(Dale`)).Has(`button "Prefer" (Hill)`, `+ "Main"`).Lacks("order is now", "Moor")
}

func TestAReplyHasAllThatIsNewInItsPlace(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<button id=cards onclick="view.innerHTML = rows('Fir', 'Paid', 'Oak', 'Late')">Cards</button>
		<button id=more onclick="view.innerHTML = rows('Ash', 'Late', 'Fir', 'Paid', 'Oak', 'Late')">More</button>
		<button id=flat onclick="loose.innerHTML = '<p>Elm<p>Open'">Flat</button><div id=view></div><main id=loose><p>Yew<p>Open</main><script>
		const rows = (...cells) => cells.map((cell, i) => i % 2 ? '<div>' + cell + '</div></div>' : '<div><div>' + cell + '</div>').join('');
		view.innerHTML = rows('Box', 'Late', 'Pine', 'Paid')</script>`)
	c.Click("#cards").Has("+ \"Fir\"\n+ \"Paid\"\n+ \"Oak\"\n+ \"Late\"")
	if text := c.Click("#more").Text; text != "+ \"Ash\"\n+ \"Late\"" {
		t.Errorf("a new first row was told as:\n%s", text)
	}
	c.Click("#flat").Has("+ \"Elm\"\n+ \"Open\"")
}

func TestRefsLastThroughAChangeOfTheHash(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<div id=app></div><script>
		const draw = (at) => app.innerHTML = '<main><h1>' + at + '</h1><button>Delete</button></main><nav>'
		+ ['Bills', 'Staff'].map((to) => '<div style="cursor:pointer" onclick="location.hash = textContent; draw(textContent)">' + to +
			'</div>').join('')
		+ '</nav>'; draw('Home')</script>`)
	c.Click(page.Ref(`clickable "Bills"`)).Lacks(`clickable "Staff"`)
	c.Click(page.Ref(`clickable "Staff"`)).Has(`heading "Staff"`)
	c.Fail(action.RefStale, "click", P{"selector": page.Ref(`button "Delete"`)})
}

func TestAToastBetweenCallsIsTold(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<button>Idle</button><script>(async () => {
		await new Promise((idle) => setTimeout(idle, 700)); for (const markup of [
		'<div role=alert>Card declined</div>', '<div style="position:fixed;top:0">Stock is low</div>']) {
			await fetch('/next'); document.body.insertAdjacentHTML('beforeend', markup);
			await new Promise((shown) => setTimeout(shown, 600)); document.body.lastChild.remove(); await fetch('/gone');
		} })()</script>`})
	next := make(chan struct{}, 1)
	site.HandleFunc("/next", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-next:
		case <-r.Context().Done():
		}
	})
	c := owner(t)
	c.Go(site.URL)
	for n, name := range []string{"read_page", "click"} {
		next <- struct{}{}
		kit.Eventually(t, "the toast go", func() bool { return site.Hits("/gone") > n })
		params := map[string]P{"click": {"selector": "button"}}[name]
		c.Do(name, params).Has("Since the last call:", `+ "`+[]string{"Card declined", "Stock is low"}[n]+`" (briefly)`)
	}
}

func TestClosedRootsAloneAndPagesThatNeverRest(t *testing.T) {
	t.Parallel()
	_, page := open(t, `<wax-seal></wax-seal><div id=feed></div><script>
		document.querySelector('wax-seal').attachShadow({mode: 'closed'}).innerHTML = '<button>Break</button>';
		let n = 0; setInterval(() => feed.innerHTML = ('<p>Tick ' + n++ + '<div style="height:2px"></div>').repeat(30), 2)</script>`)
	page.Has(`button "Break"`, "Tick")
}

func TestEachStepOfABatchGetsAShare(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<button onclick="n++;
		sheet.innerHTML = Array.from({length: 60}, (_, i) => '<p>Sheet ' + n + ' has ' + i).join('')">Next</button>
		<div id=sheet></div><script>let n = 0</script>`)
	var steps []P
	for range 12 {
		steps = append(steps, step("click", P{"selector": "button"}), step("extract", P{"selector": "#sheet p:nth-child(4)"}))
	}
	reply := withinBudget(t, c.Do("batch", P{"steps": steps}), 3300)
	for n := 1; n <= 12; n++ {
		reply.Has(fmt.Sprintf("Sheet %d has 3\n", n))
	}
	if !strings.Contains(reply.Text, `"Sheet 12 has 59"`) || strings.Contains(reply.Text, "Sheet 11 has 59") {
		t.Errorf("want only the last sheet in:\n%s", reply.Text)
	}
}

func TestWhatAPersonCannotReachIsToldApart(t *testing.T) {
	t.Parallel()
	c, page := open(t, say+`<style>td a { position: relative; left: -9999px } tr:hover a { left: 0 }</style>
		<table><tr><td>Draft<td><a href=# onclick="say('binned')">Bin</a></table><button aria-label=Font>Serif</button>
		<div style="position:relative;overflow:hidden;height:40px"><div style="position:absolute;left:110%">Next card</div></div>
		<button onclick="veil.hidden = ask.hidden = false">Ask</button>
		<div id=veil hidden style="position:fixed;inset:0"></div><div id=ask hidden role=dialog style="position:fixed;top:99px">Sure?</div>`)
	page.Has(`button "Font" text="Serif"`).Lacks("Next card")
	c.Click(page.Ref(`link "Bin"`)).Has("binned")
	c.Click("text=Ask")
	c.Do("read_page", nil).Has("[behind the dialog]")
}

func TestWhatNoScrollingReachesIsNotListed(t *testing.T) {
	t.Parallel()
	at := func(place, name string) string {
		return `<div style="position:absolute;width:200px;` + place + `"><button>` + name + `</button></div>`
	}
	site := kit.NewSite(t, map[string]string{
		"/": `<!doctype html><div style="width:3000px;height:3000px"></div>` + at("top:0;left:-220px", "Drawer") +
			at("top:0;left:2500px", "Far") +
			`<div style="position:fixed;inset:auto 0 0;height:30px">` + at("left:100%", "Console") + at("left:0", "Bar") + `</div>` +
			at("top:0;left:0", "Near"),
		"/track": `<div style="overflow:hidden;position:relative;width:600px;height:50px">
			<div style="position:absolute;width:100%;transform:translateX(-200%)">` + at("left:200%", "Third slide"),
		"/rtl": `<!doctype html><body dir=rtl>` + at("right:-220px", "Drawer") + at("right:2500px", "Far"),
	})
	c := owner(t)
	c.Go(site.URL).Has("Far", "Bar").Lacks("Drawer", "Console")
	c.Click("text=Far")
	c.Do("read_page", nil).Has("Near").Lacks("Drawer")
	c.Go(site.URL + "/track").Has("Third slide")
	c.Go(site.URL + "/rtl").Has("Far").Lacks("Drawer")
}
