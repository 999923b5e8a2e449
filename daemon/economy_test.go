package daemon_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/test/kit"
)

func step(name string, params P, marks ...string) P {
	one := P{"action": name, "params": params}
	for _, mark := range marks {
		one[mark] = true
	}
	return one
}

func stockTable(names ...string) string {
	rows := ""
	for i, name := range names {
		rows += fmt.Sprintf(`<tr><td><input type=checkbox %s><td><a href=#>%s</a><td>%d kg<td><button onclick="say('edit %[2]s')">Edit</button>
			<button aria-label="Delete %[2]s" onclick="this.closest('tr').remove()">x</button>`, map[bool]string{true: "checked"}[i == 7], name, i)
	}
	return say + "<table>" + rows + "</table>"
}

var stock = strings.Split("Oats,Rye,Net Weight,Acme Ltd,Barley,Millet,Spelt,Maize,Rice,Teff,Sorghum,Quinoa", ",")

func TestALongListIsALineARowAndLosesNoFact(t *testing.T) {
	t.Parallel()
	c, page := open(t, stockTable(stock...))
	page.Has(`button "Edit" (Oats`, `Each also has checkbox "", button "Edit", button "Delete …"`, `link "Rye" (1 kg)`)
	if strings.Count(page.Text, `button "Edit"`) != 3 || !strings.Contains(page.Text, `checkbox "" (Maize) checked`) {
		t.Fatalf("want the first row, the note, and the row that differs:\n%s", page.Text)
	}
	if count := len(kit.Result[engine.Report](page).Elements); count != 4*len(stock) {
		t.Errorf("a program gets %d elements", count)
	}
	c.Do("read_page", P{"structure": "flat"}).Has(`button "Edit" (Teff`).Lacks("Each also has")

	c.Click(`role=button[name="Edit"][row="Teff"]`).Has("edit Teff")
	c.Click(`role=button[name="Edit"][row="Rye 1 kg"]`).Has("edit Rye")
	c.Click(`role=button[name="Edit"][row="acme" i]`).Has("edit Acme Ltd")
	c.Fail(action.Ambiguous, "click", P{"selector": `role=button[name="Edit"][row="kg" i]`})
	for _, row := range []string{"Weight", "Acme", "1"} {
		c.Do("probe_selector", P{"selector": fmt.Sprintf(`role=button[row=%q]`, row)}).Has("Matches: 0")
	}
	if gone := c.Click(`role=button[name="Delete" i][row="Rice"]`).Has(`- 4 lines: `, `Rice`); strings.Count(gone.Text, "\n") > 0 {
		t.Errorf("what has gone takes several lines:\n%s", gone.Text)
	}
}

func TestAMenuIsSentOnceAndKeepsItsRefs(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, nil)
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<!doctype html><nav>")
		for _, name := range stock {
			fmt.Fprintf(w, `<a href="/%s" aria-current=%t>%[1]s</a> `, name, r.URL.Path == "/"+name)
		}
		fmt.Fprintf(w, `<a href="/edit%s">Edit</a></nav><aside><button>Delete</button></aside><h1>At %[1]s</h1>`, r.URL.Path)
	})
	c := owner(t)
	first := c.Go(site.URL + "/Oats")
	second := c.Click(first.Ref(`link "Rye"`)).Has("12 lines as before", `link "Rye" current`, `link "Edit"`, `button "Delete"`)
	if strings.Contains(second.Text, "Barley") {
		t.Fatalf("the menu came again:\n%s", second.Text)
	}
	// These two are another record's now.
	for _, pattern := range []string{`link "Edit"`, `button "Delete"`} {
		c.Fail(action.RefStale, "click", P{"selector": first.Ref(pattern), "timeout": "300ms"})
	}
	c.Click(first.Ref(`link "Barley"`)).Has("At /Barley")
	c.Do("read_page", nil).Has(first.Ref(`link "Teff"`) + ` link "Teff"`)
	c.Go(site.URL + "/Barley").Lacks("as before")

	unseen := callerOn(t, shared, action.Owner, t.Name()+"2", action.BrowserChoice{})
	defer unseen.Try("cleanup_sessions", P{"session_id": t.Name() + "2"})
	steps := []P{step("navigate", P{"url": site.URL + "/Oats"}), step("click", P{"selector": "text=Rye"})}
	unseen.Do("batch", P{"steps": steps}).Has(`link "Teff"`, "At /Rye").Lacks("as before")
}

func TestABatchTellsItsNetChangeAndAllThatItRead(t *testing.T) {
	t.Parallel()
	c, page := open(t, `<button id=more onclick="n.textContent++">More</button><p id=n>0</p>
		<p id=long>`+strings.Repeat("Some words. ", 400)+`</p>
		<button id=menu onclick="panel.hidden = !panel.hidden">Menu</button><p id=panel hidden>Inside the panel</p>`)
	tab := kit.Result[engine.Report](page).Tab
	c.Do("tabs", P{"op": "new"})
	more, menu := step("click", P{"selector": "#more"}), step("click", P{"selector": "#menu"})
	steps := []P{more, menu, step("click", P{"selector": "#banner"}, "optional"), more, step("extract", P{"selector": "#n"}), menu, more}
	want := "[1] click ok\n[2] click ok\n[3] click skipped\nNothing matches #banner.\n[4] click ok\n" +
		"[5] extract ok\n<page-content>\n2\n</page-content>\n[6] click ok\n[7] click ok\nIn all:\n~ \"0\" -> \"3\""
	if got := c.Do("batch", P{"steps": steps, "tab": tab}).Text; got != want {
		t.Errorf("got:\n%s", got)
	}
	c.Do("tabs", P{"op": "select", "tab": tab})
	quiet := []P{step("reload", nil, "quiet"), step("click", P{"selector": "#menu"}, "quiet"), more}
	if got := c.Do("batch", P{"steps": quiet}).Text; got != "[1] reload ok\n[2] click ok\n[3] click ok\nIn all:\n~ \"0\" -> \"1\"" {
		t.Errorf("got:\n%s", got)
	}
	long := []P{step("extract", P{"selector": "#long"}), step("extract", P{"selector": "#panel"})}
	cut := c.Do("batch", P{"steps": long, "max_tokens": 300}).Has("</page-content>\nNot shown")
	c.Do("read_page", P{"cursor": cut.Find(`"cursor":"(c\d+)"`)}).Has("<page-content>\nSome", "Inside the panel")
}

func TestABatchHasConditionsAndLoops(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	c, _ := open(t, stockTable(stock[:5]...))
	heavy := P{"kind": "contains", "of": "{{row}}", "value": "l"}
	loop := P{"for_each": P{"rows": "tr"}, "steps": []P{{
		"if": heavy, "steps": []P{step("click", P{"selector": "text=x"})}, "else": []P{step("extract", P{"selector": "a"})},
	}}}
	c.Fail(action.BadRequest, "batch", P{"steps": []P{step("click", P{"selector": "text=Oats"}), {"if": heavy}}}).Has("No step was run")
	c.Do("batch", P{"steps": []P{loop}}).Has("5 rows done", `[4] extract ok in the row "Rye"`, "In all:\n- 8 lines: ")
	c.Is(`document.querySelectorAll('tr').length`, "3")
	missing := P{"if": P{"kind": "text_present", "value": "Rye"}, "steps": []P{step("click", P{"selector": "#absent"})}}
	c.Fail(action.NotFound, "batch", P{"steps": []P{missing}}).Has("Step 2 of 2")
}

func TestWhatWasDoneByHandIsSavedInOneCall(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<label>Note <input></label><label>PIN <input></label><ul>
		<li>Oats <button onclick="save('oats')">Book</button><li>Rye <button onclick="save('rye')">Book</button></ul><script>
		const save = async (what) =>
			say(await (await fetch('/save', {method: 'POST', body: what + document.querySelector('input').value})).text())
		</script>`})
	var got []string
	site.HandleFunc("/save", func(w http.ResponseWriter, r *http.Request) {
		body := make([]byte, r.ContentLength)
		_, _ = r.Body.Read(body)
		got = append(got, string(body))
		fmt.Fprint(w, map[bool]string{true: "Ei käy", false: "Varaus on tehty"}[strings.HasSuffix(string(body), "late")])
	})
	address := strings.Replace(site.URL, "127.0.0.1", "byhand.localhost", 1)
	owner(t).Do("confirm_interaction_mode", P{"domain": "byhand.localhost", "mode": "cdp_only"})
	agent := callerOn(t, shared, action.Agent, t.Name()+"agent", action.BrowserChoice{})
	page := agent.Go(address)
	agent.Fail(action.BadRequest, "save_workflow", P{"name": "book"})
	fields := []P{{"selector": page.Ref(`textbox "Note"`), "value": "early"}, {"selector": page.Ref(`textbox "PIN"`), "value": "pin-4711"}}
	agent.Do("fill_form", P{"fields": fields})
	agent.Click(page.Ref(`button "Book" \(Rye`))
	agent.Do("save_workflow", P{"name": "book"}).Has("note", `[row="Rye"]`).Lacks("pin-4711", "@e")
	defer agent.Do("delete_workflow", P{"name": "book"})
	agent.Go(address).Has("run_workflow does these on this site in one call: book")
	agent.Go(address).Lacks("run_workflow")
	agent.Do("run_workflow", P{"name": "book", "vars": P{"note": "noon", "pin": "pin-0815"}})
	agent.Fail(action.RunHalted, "run_workflow", P{"name": "book", "vars": P{"note": "late", "pin": "pin-0815"}})
	if strings.Join(got, " ") != "ryeearly ryenoon ryelate" {
		t.Errorf("the site got %q", got)
	}
}

func TestABatchKeepsWhatEachStepWasTold(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/": `<form method=post action=/taken><button>Save</button></form><p id=a>1</p><p id=b>2</p><p id=said role=alert></p>
			<button id=up onclick="a.textContent++; said.textContent = 'Could not count'">Up</button>
			<button id=down onclick="b.textContent--">Down</button>
			<ul><li>Acme (UK) <button>Delete</button><li>Weight: 72 kg <button>Delete</button></ul>`,
		"/taken": `<h1>Customers</h1><p class=error>That name is taken</p>`,
	})
	c, home := owner(t), step("navigate", P{"url": site.URL})
	click := func(selector string, marks ...string) P { return step("click", P{"selector": selector}, marks...) }
	c.Do("batch", P{"steps": []P{home, click("text=Save"), home, click("#up", "quiet")}}).Has("That name is taken", "Could not count")
	c.Go(site.URL)
	c.Do("batch", P{"steps": []P{click("#up"), click("#down")}}).Has(`"1" -> "2"`, `"2" -> "1"`)
	c.Do("probe_selector", P{"selector": `role=button[row="Acme"]`}).Has("Matches: 0")
	c.Do("probe_selector", P{"selector": `role=button[row="Weight"]`}).Has("Matches: 1")
}
