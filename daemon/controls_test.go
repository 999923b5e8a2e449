package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func fillIn(c kit.Caller, selector string, value any) kit.Reply {
	c.T.Helper()
	return c.Do("fill_form", P{"fields": []P{{"selector": selector, "value": value}}})
}

func TestDatesAndNumbersAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<input id=day type=date><input id=sum type=number step=any value=3><input id=us placeholder=MM/DD/YYYY>
		<p id=born><input aria-label=Day maxlength=2><select aria-label=Month><option value=0>January<option value=1>February</select>
		<input aria-label=Year maxlength=4></p><p id=sort><input maxlength=2><input maxlength=2><input maxlength=2></p>`)
	for _, text := range []string{"31/01/2024", "31.01.2024", "31 Jan 2024"} {
		c.Type("#day", "")
		c.Type("#day", text).Has(`value="2024-01-31"`)
		c.Type("#us", text)
		c.Is("us.value", `"01/31/2024"`)
	}
	c.Fail(action.ValueRejected, "type", P{"selector": "#day", "text": "04/03/2026"}).Has("may be the day")
	c.Type("#sum", "12,5").Has(`value="12.5"`)
	c.Type("#sum", "1.234,5").Has(`value="1234.5"`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#sum", "text": "1,234"}).Has("thousands or decimals")
	fillIn(c, "#born", "13 Feb 1990")
	c.Type("#sort :first-child", "12-34-56")
	c.Is(`[sum, ...born.children, ...sort.children].map((field) => field.value).join()`, `"1234.5,13,1,1990,12,34,56"`)
}

func TestACalendarIsTurnedToItsDay(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<input id=due class=datepicker readonly onclick="draw()"><div id=pop style="position:absolute"></div><script>
		const shown = new Date(2026, 0, 1), turn = (by) => { shown.setMonth(shown.getMonth() + by); draw() };
		const pick = (day) => { due.value = [day, shown.getMonth() + 1, shown.getFullYear()].join('.'); pop.innerHTML = '' };
		const draw = () => pop.innerHTML = '<button class=prev onclick=turn(-1)>‹</button>' +
			shown.toLocaleString('en', {month: 'long', year: 'numeric'})
			+ '<button class=next onclick=turn(1)>›</button><p>' + Array.from({length: 28}, (_, i) =>
				'<button onclick=pick(' + (i + 1) + ')' + (i == 9 ? ' disabled' : '') + '>' + (i + 1) + '</button>').join('')</script>`)
	c.Type("#due", "14 Nov 2025").Has(`value="14.11.2025"`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#due", "text": "2026-02-10"}).Has("does not offer that day")
	c.Is("due.value", `"14.11.2025"`)
}

// codeEditor draws its own lines, and closes brackets as they are typed.
const codeEditor = `<div id=box style="font-family:monospace;width:300px;height:99px;white-space:pre" onclick="keys.focus()">
	<textarea id=keys style="position:absolute;opacity:0;width:1px"></textarea><div id=lines></div></div><script>
	let code = 'old', all = false;
	const put = (text) => { code = (all ? '' : code) + text; all = false; draw() };
	const draw = () => lines.replaceChildren(...code.split('\n').map((line) =>
		Object.assign(document.createElement('div'), {textContent: line})));
	keys.onkeydown = (e) => { if (e.key === 'a' && e.ctrlKey) { all = true; e.preventDefault() } if (e.key === 'ArrowRight') all = false };
	keys.oninput = (e) => { put(e.data.replace(/{$/, '{}')); keys.value = '' };
	keys.onpaste = (e) => { e.preventDefault(); put(e.clipboardData.getData('text/plain').replace('secret', '')) };
	keys.oncopy = (e) => e.clipboardData.setData('text/plain', all ? code : ''); draw()</script>`

func TestACodeEditorGetsItsTextExactly(t *testing.T) {
	t.Parallel()
	c, page := open(t, codeEditor)
	editor := page.Ref(`textbox "" code value="old"`)
	c.Type(editor, "if (a) {\n    b('c');\n}").Has(`value="if (a) {\n    b('c');\n}"`)
	c.Do("type", P{"selector": "#box", "text": "\nend", "append": true})
	c.Fail(action.ValueRejected, "type", P{"selector": editor, "text": "a secret"})
	c.Is("code", `"if (a) {\n    b('c');\n}\nend"`)
	c.Click(editor)
	c.Do("press_key", P{"key": "Control+A"})
	c.Do("insert_text", P{"text": "x {\n  y"})
	c.Do("get_page_text", nil).Has("```\nx {\n  y\n```")
}

func TestACodeEditorMayDrawItsTextLater(t *testing.T) {
	t.Parallel()
	c, page := open(t, strings.Replace(codeEditor, "all = false; draw()", "all = false; setTimeout(draw, 40)", 1))
	c.Click(page.Ref(`textbox "" code value="old"`))
	c.Do("insert_text", P{"text": " and new"}).Has(`value="old and new"`)
}

func TestAFieldThatFeedsAScreen(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<pre id=shell aria-hidden=true>> </pre><textarea id=keys></textarea><script>
		keys.onkeydown = (e) => { if (e.key.length === 1) { e.preventDefault(); shell.append(e.key) } };
		keys.oninput = (e) => shell.append(e.data)</script>`)
	c.Type("#keys", "make all").Has("> make all")
	c.Is("shell.textContent", `"> make all"`)
}

func TestEditorsKeepLinesAndTakeMarkdown(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<div id=blocks><p contenteditable role=document aria-label=Block></p></div><div id=rich contenteditable></div>
		<div id=flat contenteditable oninput="textContent = textContent; getSelection().collapse(this, childNodes.length)">kept</div><script>
		blocks.onkeydown = (e) => { if (e.key === 'Enter') { e.preventDefault(); blocks.appendChild(e.target.cloneNode()).focus() } }</script>`)
	c.Type(page.Ref(`textbox "Block"`), "one\ntwo\nthree")
	c.Do("type", P{"text": "3"})
	c.Is("[...blocks.children].map((block) => block.textContent)", `["one","two","3"]`)
	c.Do("type", P{"selector": "#rich", "text": "# Plan\n\n- **a** <b>\n- c", "markdown": true})
	c.Is("[rich.querySelector('h1').textContent, rich.querySelector('li strong').parentNode.textContent]", `["Plan","a <b>"]`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#flat", "text": "one\ntwo"})
	c.Is("flat.textContent", `"kept"`)
}

func TestControlsThatAreDrawnAnewAsTheyChange(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<style>.choice { cursor: pointer }</style><div id=app></div>
		<input id=last oninput="if (value.length === 4) this.remove()"><script>
		const state = {count: 1, a: true, b: true, size: 'Small'};
		function draw() {
			app.innerHTML = '<label>Count <input id=count type=number value=' + state.count + '></label>'
				+ ['a', 'b'].map((name) => '<label><input type=checkbox name=' + name + (state[name] ? ' checked>' : '>') + 'Box ' + name +
					'</label>').join('')
				+ '<div><div class=choice onclick="nextSibling.hidden = false">' + state.size + ' ▾</div><div hidden>'
				+ ['Small', 'Large'].map((size) => '<div class=choice onclick="state.size = textContent; draw()">' + size + '</div>').join('') +
					'</div></div>';
		}
		app.oninput = ({target}) => { state[target.name || 'count'] = target.name ? target.checked : target.value;
			draw(); target.name || count.focus() };
		draw()</script>`)
	c.Type(page.Ref(`spinbutton "Count"`), "250")
	c.Do("fill_form", P{"fields": []P{{"selector": "label=Box a", "value": false}, {"selector": "label=Box b", "value": false}}}).
		Has(`"Box a" unchecked`, `"Box b" unchecked`).Lacks("Since the last call")
	fillIn(c, page.Ref(`clickable "Small ▾"`), "Large").Has("Large ▾")
	c.Is("state", `{"count":"250","a":false,"b":false,"size":"Large"}`)
	c.Type("#last", "1234").Has("the page moved on")
}

func TestEnterWaitsForWhatTypingStarted(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<form onsubmit="say('sent ' + known); return false">
		<input oninput="clearTimeout(timer); timer = setTimeout(() => known = value, 300)"></form><script>let timer, known = 'nothing'</script>`)
	c.Do("type", P{"selector": "input", "text": "Oslo", "submit": true}).Has("sent Oslo")
}

func TestListsAreScrolledAndTagsReplaced(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<button id=room role=combobox aria-controls=rooms aria-expanded=false onclick="toggle(true)">Pick</button>
		<div id=rooms role=listbox hidden style="height:200px;overflow:auto;position:relative" onscroll="draw()"></div>
		<form onsubmit="say('sent'); return false"><div class=tags style="border:1px solid"><input id=tag style="border:0"></div></form><script>
		const toggle = (open) => { rooms.hidden = !open; room.ariaExpanded = open; draw() };
		const draw = () => rooms.innerHTML = '<div style="height:4000px"></div>' +
			Array.from({length: 12}, (_, i) => i + (rooms.scrollTop / 20 | 0))
			.map((n) => '<div role=option style="position:absolute;top:' + n * 20 + 'px">Room ' + n + '</div>').join('');
		rooms.onclick = (e) => { room.textContent = e.target.textContent; toggle(false) };
		tag.onkeydown = (e) => { if (e.key === 'Enter') { tag.insertAdjacentHTML('beforebegin',
			'<span>' + tag.value + '<b class=remove onclick="parentNode.remove()">×</b></span>'); tag.value = '' } }</script>`)
	c.Do("select", P{"selector": "#room", "value": "Room 150"}).Has(`value="Room 150"`)
	c.Fail(action.NotFound, "select", P{"selector": "#room", "value": "Room 900"})
	fillIn(c, "#tag", []string{"red", "blue"})
	fillIn(c, "#tag", "blue, green")
	c.Is("[room.textContent, tag.parentNode.textContent, out.textContent]", `["Room 150","blue×green×",""]`)
}

func TestCellsSwitchesAndFilesInOneForm(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<table><tr><td id=cell ondblclick="innerHTML = '<input value=' + textContent + '>'; firstChild.focus()"
		onkeydown="if (event.key === 'Enter') textContent = firstChild.value">old<td id=fixed>same</table>
		<div id=lamp class=switch style="width:40px;height:20px" onclick="classList.toggle('on')"></div><input id=upload type=file>
		<button id=erase onclick="textContent = 'Erased'">Erase</button>`)
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	fields := []P{{"selector": "#cell", "value": "new"}, {"selector": "#lamp", "value": true}, {"selector": "#upload", "value": path}}
	c.Do("fill_form", P{"fields": fields})
	c.Fail(action.NotInteractable, "type", P{"selector": "#fixed", "text": "x"}).Has("opened no editor")
	c.Fail(action.NotInteractable, "type", P{"selector": "#erase", "text": "x"})
	c.Is("[cell.innerHTML, lamp.className, upload.files[0].name, erase.textContent]", `["new","switch on","a.txt","Erase"]`)
}

func TestPlainThingsAreNotTakenForWidgets(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<script>const did = []</script>
		<div style="border:1px solid"><div>Milk <button aria-label=Delete onclick="did.push('deleted')"></button></div>
		<input id=todo style="border:0" onkeydown="event.key === 'Enter' && did.push('posted')"></div>
		<div class=tag-editor><input id=title value=Ada onkeydown="event.key === 'Enter' && did.push('saved')"></div>
		<button id=erase onclick="did.push('erased')">Delete account</button>
		<div><div id=archive onclick="did.push('archived')">Archive</div><div hidden><p>One<p>Two</div></div>
		<div><p id=chat contenteditable onkeydown="event.key === 'Enter' && did.push('sent')"></p></div>`)
	c.Fail(action.NotInteractable, "check", P{"selector": "#title"})
	fillIn(c, "#todo", "Call Bo")
	fillIn(c, "#title", "a, b")
	c.Fail(action.NotInteractable, "select", P{"selector": "#erase", "value": "Yes"})
	c.Fail(action.NotInteractable, "type", P{"selector": "#archive", "text": "x"})
	c.Type("#chat", "one\ntwo")
	c.Is("[did, todo.value, title.value]", `[[],"Call Bo","a, b"]`)
}

func TestWhatOnlyLooksLikeSuccess(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<button id=state role=combobox onclick="states.hidden = false">Not approved</button>
		<ul id=states role=listbox hidden onclick="hidden = true"><li role=option>Approved</ul>
		<input id=word value=old oninput="if (value.includes('!')) { out.innerHTML = 'Not allowed: <code>' + value + '</code>'; value = '' }">
		<p id=code><input maxlength=1 value=9><input maxlength=1 value=9><input maxlength=1 value=9></p>
		<p id=clock><input aria-label=Hour maxlength=2><input aria-label=Minute maxlength=2></p>`)
	c.Fail(action.ValueRejected, "select", P{"selector": "#state", "value": "Approved"})
	c.Fail(action.ValueRejected, "type", P{"selector": "#word", "text": "bad!"}).Has(`holds "old" again`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#clock", "text": "2026-03-31 14:30"}).Has("no box for the year")
	c.Type("#code", "12")
	c.Is("[...code.children].map((box) => box.value).join()", `"1,2,"`)
	fillIn(c, "#code", []string{"4", "", "6"})
	c.Is("[...code.children].map((box) => box.value).join()", `"4,,6"`)
}

func TestAListThatGoesBackToItsPrompt(t *testing.T) {
	t.Parallel()
	const options = `; value = ''"><option value="">Choose<option>Owner</select>`
	c, _ := open(t, say+`<div id=rules></div><select id=command onchange="rules.innerHTML += '<label>' + value + ' <input></label>'`+options+
		`<select id=refusing onchange="say(value + ' is not served')`+options+
		`<select id=asking onchange="rules.innerHTML += '<label>Sold out. Your email <input></label>'`+options+
		`<select id=leaving onchange="setTimeout(() => leaving.replaceWith('Not allowed'), 200)`+options+
		`<p><select id=redrawn onchange="end.innerHTML = '<h3>Owner</h3>'; parentNode.innerHTML += ''`+options+`</p>`+
		`<select id=popular><option>Tea<option>Milk<option>Tea</select>`+
		`<select id=late onchange="setTimeout((name) => rules.innerHTML += '<h3>' + name + ' (3)</h3>', 200, value)`+options+
		`<div id=end></div><select id=slow onchange="setTimeout(() => { value = ''; end.innerHTML += '<h3>Team</h3>' }, 200)">
			<option value="">Choose<option>Team</select>`)
	c.Do("select", P{"selector": "#slow", "value": "Team"}).Has("acted on the choice")
	c.Do("select", P{"selector": "#redrawn", "value": "Owner"}).Has("acted on the choice")
	c.Do("select", P{"selector": "#late", "value": "Owner"}).Has("acted on the choice", "heading")
	c.Do("select", P{"selector": "#command", "value": "Owner"}).Has("acted on the choice", "textbox")
	c.Do("select", P{"selector": "#popular", "value": "Tea"})
	for _, refusing := range []string{"#refusing", "#asking", "#leaving"} {
		c.Fail(action.ValueRejected, "select", P{"selector": refusing, "value": "Owner"})
	}
}

func TestAListThatIsDrawnAnewKeepsItsRef(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<style>b, i { cursor: pointer; display: block }</style><h1>Trip</h1><div id=seat></div><script>
		const options = ['Aisle', 'Window'].map((name) => '<i onclick="draw(textContent)">' + name + '</i>').join('');
		const draw = (name) => seat.innerHTML = '<b onclick="nextSibling.hidden = false">' + name + ' ▾</b><div hidden>' + options + '</div>';
		draw('Any seat')</script>`)
	list := page.Ref("clickable")
	for _, seat := range []string{"Window", "Aisle"} {
		c.Do("select", P{"selector": list, "value": seat}).Has("~ "+list, seat)
	}
}

func TestControlsWithNoMarkupOfTheirKind(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<div><div id=size style="cursor:pointer" onclick="sizes.hidden = false">Any</div>
		<ul id=sizes hidden style="cursor:pointer" onclick="size.textContent = event.target.textContent; hidden = true"><li>L<li>XL</ul></div>
		<div id=box class=tags style="border:1px solid"><span id=entry contenteditable style="display:inline-block;min-width:90px"></span></div>
		<script>entry.onkeydown = (event) => { if (event.key !== 'Enter') return; event.preventDefault();
			entry.insertAdjacentHTML('beforebegin', '<b>' + entry.textContent + '<i class=remove onclick="parentNode.remove()">×</i></b>');
			entry.textContent = '' }</script>`)
	fillIn(c, "#size", "XL")
	fillIn(c, "#entry", "old")
	fillIn(c, "#entry", []string{"red", "dark blue"})
	c.Is("[size.textContent, box.textContent]", `["XL","red×dark blue×"]`)
}

func TestAnEditorThatDrawsAPartSaysSo(t *testing.T) {
	t.Parallel()
	editor := func(id string, room int) string {
		return fmt.Sprintf(`<div id=%s style="font:16px/20px monospace;height:60px;overflow:auto"><textarea style="position:absolute;opacity:0">
			</textarea><div style="height:%dpx"><div>a = 1</div><div>b = 2</div><div>c = 3</div></div></div>`, id, room)
	}
	c, first := open(t, editor("long", 900)+editor("short", 60))
	const partly = "only the lines in view"
	if strings.Count(first.Text, partly) != 1 {
		t.Errorf("want one editor marked:\n%s", first.Text)
	}
	c.Do("get_page_text", nil).Has(partly)
	c.Do("extract", P{"selector": "#long"}).Has("c = 3", partly)
	c.Do("extract", P{"selector": "#short"}).Has("c = 3").Lacks(partly)
}

func TestAFarNumberIsTypedIntoASpinner(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<script>let steps = 0, typed = ''</script><span id=year role=spinbutton tabindex=0 aria-valuenow=2026 onkeydown="
		textContent = ariaValueNow = event.key > '9' ? (steps++, ariaValueNow - 1) : typed += event.key">2026</span>`)
	fillIn(c, "#year", "1066")
	c.Is("[year.textContent, steps]", `["1066",0]`)
}

func TestAListSaysThatItIsEmpty(t *testing.T) {
	t.Parallel()
	_, first := open(t, `<ul role=listbox aria-label=Towns><li>No results found</ul>`)
	first.Has("No results found")
}

func TestAListOnABigPageOffersOnlyItsOwn(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+strings.Repeat("<div><i></i><i></i>&nbsp;</div>", 900)+`<p><button onclick="say('wrong')">Remove</button>
		<div><div id=action role=combobox onclick="list.hidden = false">Choose</div>
		<div id=list hidden style="position:absolute;cursor:pointer"><div style="height:900px">Keep</div><div>Move</div></div></div>`)
	c.Fail(action.NotFound, "select", P{"selector": "#action", "value": "Remove"}).Has(`"Keep", "Move"`).Lacks("wrong")
}

// Only some rows of a long list are measured, to learn which are in view.
func TestEachRowInViewOfALongListIsFollowed(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"", "display:grid;grid-template-columns:repeat(5,1fr)", "columns:3"} {
		c, _ := open(t, `<style>b { display: none } .on b { display: inline } p { height: 250px; margin: 0; break-inside: avoid }</style>
			<button style="position:fixed;z-index:1;right:0" onclick="list.className = 'on'">Show</button>
			<div id=list style="`+layout+`"></div><script>
			list.innerHTML = Array.from({ length: 1500 }, (_, n) => '<p><b>Crate ' + n + '</b></p>').join('');
			list.children[760].scrollIntoView()</script>`)
		c.Click("text=Show").Has("Crate 760").Lacks("Crate 700")
	}
}

func TestAColumnIsNotNamedByItsScripts(t *testing.T) {
	t.Parallel()
	_, first := open(t, `<table><tr><th>Firm<th><script>var sorts = true</script>Town<tr><td>Acme<td><input></table>`)
	first.Has(`textbox "Town"`).Lacks("sorts")
}

func TestTheFirstTagOfAListThatTakesSeveral(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<div id=box><input id=entry role=combobox aria-controls=tags onclick="tags.hidden = false" oninput="tags.hidden = true"
		onkeydown="if (event.key === 'Enter') { box.prepend(Object.assign(document.createElement('b'), { textContent: value })); value = '' }">
		</div><ul id=tags role=listbox aria-multiselectable=true hidden><li role=option>Small</ul>`)
	fillIn(c, "#entry", []string{"later"})
	c.Is("[box.textContent.trim(), entry.value]", `["later",""]`)
}

func TestTheFocusMayBeInAFrameThatIsAllEditor(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<iframe id=frame srcdoc="<body contenteditable>old</body>"></iframe>`)
	c.Click("text=old")
	c.Do("type", P{"text": "Dear"})
	c.Do("insert_text", P{"text": " Ada"})
	c.Is("frame.contentDocument.body.innerText", `"Dear Ada"`)
}

func TestAHandleKeepsItsRefWhileItShowsItsNumber(t *testing.T) {
	t.Parallel()
	c, first := open(t, say+`<div id=knob style="width:20px;height:20px;cursor:pointer" onclick="say('held')"></div>`)
	c.Do("evaluate", P{"expr": "knob.textContent = 20"})
	c.Click(first.Ref("clickable")).Has("held")
}
