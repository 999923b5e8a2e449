package daemon_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestTextInAnyScriptIsReadBack(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<input id=a value=old><textarea id=b>old</textarea><div id=c contenteditable>old</div><input id=d type=email value=a@b>`)
	for _, text := range []string{"héllo wörld", "你好，世界", "مرحبا", "नमस्ते", "👩‍👩‍👧 ok", `"quoted" <b>&amp; \n`, "x"} {
		for _, id := range []string{"a", "b", "c"} {
			c.Type("#"+id, text)
			c.Is(fmt.Sprintf(`(%s.value ?? %[1]s.innerText) === %q`, id, text), "true")
		}
	}
	c.Do("type", P{"selector": "#d", "text": ".org", "append": true}).Has(`value="a@b.org"`)
	c.Type("#b", "one\r\ntwo").Has(`value="one\ntwo"`)
	c.Do("insert_text", P{"text": "!"}).Has(`two!`)
	c.Type("#a", "").Has(`value=""`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#a", "text": "two\nlines"})
}

func TestCutAndReformattedValues(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<form onsubmit="say('sent'); return false"><input id=short maxlength=5></form><input id=n type=number><input id=fixed readonly value=x>
		<input id=phone oninput="value = value.replace(/\D/g, '').replace(/(\d{3})(\d{3})(\d+)/, '($1) $2-$3')">
		<input id=cents oninput="value = (value.replace(/\D/g, '') / 100).toFixed(2)">
		<input id=undone oninput="setTimeout(() => this.value = 'mine', 100)">`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#short", "text": "abcdefgh", "submit": true}).
		Has(`made it "abcde"`, `holds "" again`).Lacks(`"sent"`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#n", "text": "many"})
	c.Fail(action.ValueRejected, "type", P{"selector": "#cents", "text": "1234"}).Has("12.34")
	c.Fail(action.ValueRejected, "type", P{"selector": "#undone", "text": "yours"}).Has(`"mine"`)
	c.Fail(action.NotInteractable, "type", P{"selector": "#fixed", "text": "y"}).Has("read-only")
	c.Type("#phone", "5551234567").Has(`reformatted the text as "(555) 123-4567"`)
}

func TestEditorThatKeepsItsOwnModel(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<div id=editor contenteditable role=textbox aria-label=Body></div><script>
		let model = ['draft'];
		function render() {
			editor.replaceChildren(...model.map((text) => { const p = document.createElement('p'); p.append(text || document.createElement('br')); return p }));
			getSelection().collapse(editor.lastChild, 1); undo.takeRecords();
		}
		const undo = new MutationObserver(render); undo.observe(editor, {subtree: true, childList: true, characterData: true}); render();
		editor.onkeydown = (e) => { if (e.key === 'Enter') window.sent = true };
		editor.onbeforeinput = (e) => {
			e.preventDefault();
			if (!getSelection().isCollapsed) model = [''];
			if (e.inputType === 'insertParagraph') model.push('');
			if (e.inputType === 'insertText') model[model.length - 1] += e.data;
			render();
		}</script>`)
	c.Type("label=Body", "First one\nSecond one").Has("First one", "Second one")
	c.Is("[model, !!window.sent]", `[["First one","Second one"],false]`)
}

func TestDatesRangesAndSliders(t *testing.T) {
	site := kit.NewSite(t, map[string]string{"/": `<input id=day type=date max=2030-01-01><input id=at type=time><input id=range type=range max=50 step=5><input id=tint type=color>
		<div id=slider role=slider tabindex=0 aria-valuemin=0 aria-valuemax=20 aria-valuenow=4 style="width:99px;height:9px"
			onkeydown="ariaValueNow = Math.min(20, +ariaValueNow + 2 * ((event.key === 'ArrowRight') - (event.key === 'ArrowLeft')))"></div>
		<script>let changes = 0; onchange = () => changes++</script>`})
	for locale, dayFirst := range map[string]string{"en_US": "false", "de_DE": "true"} {
		t.Run(locale, func(t *testing.T) {
			t.Setenv("LANGUAGE", locale)
			t.Setenv("LANG", locale+".UTF-8")
			c := callerOn(t, private(t), action.Owner, "s", action.BrowserChoice{})
			c.Go(site.URL)
			c.Is(`new Date(2026, 2, 31).toLocaleDateString().startsWith('31')`, dayFirst)
			c.Type("#day", "2026-03-04").Has(`value="2026-03-04"`)
			c.Type("#at", "14:30").Has(`value="14:30"`)
			c.Type("#range", "35").Has(`value="35"`)
			c.Type("#tint", "#AA00FF").Has(`#aa00ff`)
			c.Is("changes", "4")
			c.Type("#slider", "12").Has(`value="12"`)
			c.Fail(action.ValueRejected, "type", P{"selector": "#day", "text": "4.3.2026"}).Has("2026-03-31", `holds "2026-03-04"`)
			c.Fail(action.ValueRejected, "type", P{"selector": "#day", "text": "2031-01-01"})
			c.Fail(action.ValueRejected, "type", P{"selector": "#range", "text": "99"}).Has("50")
			c.Fail(action.ValueRejected, "type", P{"selector": "#slider", "text": "99"}).Has("from 0 to 20", `holds "12"`)
		})
	}
}

func TestSelects(t *testing.T) {
	t.Parallel()
	var options strings.Builder
	for n := range 250 {
		fmt.Fprintf(&options, "<option value=v%d>Land %d", n, n)
	}
	c, page := open(t, `<select aria-label=Land>`+options.String()+`</select><select id=many multiple><option>Red<option>Green<option disabled>Blue</select>
		<select id=twins><option value=1>Paris<option value=2>Paris<option value=3>Female</select>
		<button id=fruit role=combobox aria-label=Fruit aria-expanded=false aria-controls=fruits onclick="ariaExpanded = true; setTimeout(() => fruits.hidden = false, 100)">Pick</button>
		<ul id=fruits role=listbox hidden onclick="fruit.textContent = event.target.textContent; fruit.ariaExpanded = false; hidden = true"><li role=option>Fig<li role=option data-value=p>Pear</ul>
		<ul id=dead role=listbox><li role=option>Ignored</ul>`)
	page.Has("250 in all").Lacks("Land 200")
	c.Do("find", P{"query": "Land 231"}).Has(`has option "Land 231"`)
	c.Do("select", P{"selector": "label=Land", "value": "Land 231"}).Has(`value="Land 231"`)
	c.Do("select", P{"selector": "label=Land", "value": "v249"}).Has(`value="Land 249"`)
	c.Do("select", P{"selector": "#many", "value": []string{"green", "Red"}}).Has(`value="Red, Green"`)
	c.Fail(action.NotInteractable, "select", P{"selector": "#many", "value": "Blue"})
	c.Fail(action.Ambiguous, "select", P{"selector": "#twins", "value": "Paris"}).Has(`(value "2")`)
	c.Fail(action.NotFound, "select", P{"selector": "#twins", "value": "male"}).Has(`"Female"`)
	c.Do("select", P{"selector": "#fruit", "value": "p"}).Has(`value="Pear"`)
	c.Fail(action.ValueRejected, "select", P{"selector": "#dead", "value": "Ignored"})
}

func TestFillFormAndBlockedSubmit(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<form onsubmit="say(new URLSearchParams(new FormData(this))); return false">
		<label>Name <input name=name required maxlength=4></label><label>News <input type=checkbox name=news></label><label>Size <select name=size><option>S<option>L</select></label>
		<fieldset><legend>Pay</legend><label><input type=radio name=pay value=card checked> Card</label><label><input type=radio name=pay value=cash> Cash</label></fieldset>
		<button>Order</button></form>`)
	c.Click("text=Order").Has(`invalid: `, `textbox "Name"`, "fill")
	field := func(selector string, value any) P { return P{"selector": selector, "value": value} }
	c.Do("fill_form", P{"fields": []P{field("label=Name", "Ada"), field("label=News", true), field("label=Size", "L"), field("fieldset", "Cash")}}).Has(`"Ada"`, `"Cash" checked`)
	c.Do("fill_form", P{"fields": []P{field("label=News", true)}}).Has("already")
	c.Click("text=Order").Has("name=Ada&news=on&size=L&pay=cash")
	c.Fail(action.ValueRejected, "fill_form", P{"fields": []P{field("label=Size", "S"), field("label=Name", "Grace"), field("label=News", false)}, "submit": true}).
		Has("Field 2 of 3", "Nothing was submitted").Lacks("size=S")
}

func TestKeysAndShortcuts(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<input id=a value=abc><input id=b><script>onkeydown = (e) => say([e.ctrlKey, e.shiftKey, e.key, e.code, e.isTrusted].join())</script>`)
	c.Do("shortcut", P{"key": "k", "ctrl": true, "shift": true}).Has("true,true,K,KeyK,true")
	c.Do("press_key", P{"key": "Control+A", "selector": "#a"})
	c.Do("press_key", P{"key": "Backspace"}).Has(`value=""`)
	c.Do("press_key", P{"key": "Tab"})
	c.Do("inspect", P{"scope": "focused"}).Has(`hint="b"`)
	c.Fail(action.BadRequest, "press_key", P{"key": "hello"})
}

func TestUploads(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<input id=files type=file multiple hidden onchange="send(this)">
		<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { send(this) }}).click()">Attach</button><button>Idle</button>
		<script>const send = async (input) => say(await (await fetch('/up', {method: 'POST', body: new Blob([...input.files])})).text())</script>`})
	content := []byte{0, 1, 2, 0xff, '\r', '\n'}
	site.HandleFunc("/up", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, bytes.Count(body, content), " whole of ", len(body))
	})
	one, two := filepath.Join(t.TempDir(), "é 1.bin"), filepath.Join(t.TempDir(), "2.bin")
	for _, path := range []string{one, two} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c := owner(t)
	c.Go(site.URL)
	c.Do("set_files", P{"selector": "#files", "files": []string{one, two}}).Has("2 whole of 12", "POST /up 200")
	c.Click("text=Attach").Has("set_files")
	c.Do("set_files", P{"selector": "text=Attach", "files": one}).Has("1 whole of 6")
	c.Fail(action.ValueRejected, "set_files", P{"selector": "text=Attach", "files": []string{one, two}})
	c.Fail(action.NotInteractable, "set_files", P{"selector": "text=Idle", "files": one})
	c.Fail(action.NotFound, "set_files", P{"selector": "#files", "files": one + "x"})
}

func TestListsWithoutRolesAndOtherWidgetsOptions(t *testing.T) {
	t.Parallel()
	c, _ := open(t, say+`<ul role=listbox onclick="say('shipping changed')"><li role=option>Standard<li role=option>Express</ul>
		<div id=plan onclick="plans.hidden = false">Choose</div><div id=plans hidden onclick="plan.textContent = event.target.textContent; hidden = true"><div>Standard</div><div>Pro</div></div>
		<div id=deaf onclick="sexes.hidden = false">Female</div><ul id=sexes hidden onclick="hidden = true"><li>Male<li>Female</ul>
		<input id=port oninput="ports.innerHTML = '<div>London Heathrow</div><div>London Gatwick</div>'">
		<div id=ports onmousedown="port.value = event.target.textContent; say('picked'); innerHTML = ''"></div>`)
	c.Do("select", P{"selector": "#plan", "value": "Standard"})
	c.Is("plan.textContent + out.textContent", `"Standard"`)
	c.Fail(action.ValueRejected, "select", P{"selector": "#deaf", "value": "Male"})
	c.Do("select", P{"selector": "#port", "value": "London Gatwick"}).Has(`"picked"`)
}

func TestFieldsThatActAsTheyAreFilled(t *testing.T) {
	t.Parallel()
	c, page := open(t, say+`<input id=tags onkeydown="if (event.key === ',') { event.preventDefault(); out.append('[' + value + ']'); value = '' }">
		<input id=fickle type=checkbox onchange="setTimeout(() => this.checked = false, 200)"><input id=pw type=password oninput="value = value.replace(/\W/g, '')">
		<p id=code oninput="event.target.nextSibling?.focus()"><input maxlength=1><input maxlength=1><input maxlength=1></p><input id=fixed readonly value=same,same>
		<form onsubmit="say('submitted'); return false"><input id=agreed type=checkbox checked><button>Go</button></form><button id=danger onclick="this.append('d')">Delete</button>
		<button id=attach onclick="confirm('Attach?')">Attach</button><table><tbody id=cart></table><script>const counts = {Banana: 1, Cherry: 1};
		function draw() { cart.innerHTML = Object.entries(counts).map(([name, n]) => '<tr><td>' + name + '<td><input aria-label=Count value=' + n + ' onchange="counts.' + name +
			' = Math.min(10, value); setTimeout(draw)"><button onclick="counts.' + name + '++; draw()">More</button><td>$' + n * 3).join('') } draw()</script>`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#tags", "text": "red,"})
	c.Is("out.textContent", `"[red]"`)
	c.Fail(action.ValueRejected, "type", P{"selector": "#fickle", "text": true}).Has("changed back")
	c.Fail(action.ValueRejected, "type", P{"selector": "#pw", "text": "Ab!c#12"})
	c.Type("#code :first-child", "123").Has(`value="3"`)
	c.Click("#fixed")
	c.Fail(action.ValueRejected, "insert_text", P{"text": "same"})
	c.Click("#danger")
	c.Do("fill_form", P{"fields": []P{{"selector": "#agreed", "value": true}}, "submit": true}).Has("submitted").Lacks("Deletedd")

	banana, cherry := page.Ref(`textbox "Count" \(Banana`), page.Ref(`textbox "Count" \(Cherry`)
	c.Do("fill_form", P{"fields": []P{{"selector": banana, "value": 3}, {"selector": cherry, "value": 2}}})
	c.Click(page.Ref(`button "More" \(Banana`))
	c.Click(page.Ref(`button "More" \(Banana`))
	c.Do("get_page_text", nil).Has("| Banana | [5] More | $15 |", "[2]")
	c.Fail(action.ValueRejected, "fill_form", P{"fields": []P{{"selector": cherry, "value": 50}}}).Has(`holds "10"`)
	c.Fail(action.DialogOpen, "set_files", P{"selector": "#attach", "files": os.Args[0]})
}
