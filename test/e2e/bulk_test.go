package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/test/kit"
)

const entryScript = `{"name": "enter", "variables": ["title"], "steps": [
	{"action": "navigate", "params": {"url": "SITE/form"}},
	{"action": "type", "params": {"selector": "input", "text": "{{title}}"}},
	{"action": "click", "params": {"selector": "button"}}]}`

// depot is an app that counts what it is sent, with a person who has a script for it.
type depot struct {
	*kit.Install
	site *kit.Site
	c    kit.Caller

	mu      sync.Mutex
	arrived map[string]int
	// open and most count the pages that are being served, now and at most, by address.
	open, most map[string]int
	delay      time.Duration
	walled     bool
}

func newDepot(t *testing.T) *depot {
	d := &depot{Install: install(t), site: kit.NewSite(t, nil), arrived: map[string]int{}, open: map[string]int{}, most: map[string]int{}}
	d.site.HandleFunc("/form", func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		d.open[r.URL.RawQuery]++
		d.most[r.URL.RawQuery] = max(d.most[r.URL.RawQuery], d.open[r.URL.RawQuery])
		delay, walled := d.delay, d.walled
		d.mu.Unlock()
		time.Sleep(delay)
		d.with(func() { d.open[r.URL.RawQuery]-- })
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if w.Header().Set("Cache-Control", "no-store"); walled {
			fmt.Fprint(w, `<p><input type=password hidden><input type=password></p><script>setInterval(async () => (await (await fetch('/walled')).text()) === 'false' && location.reload(), 200)</script>`)
			return
		}
		fmt.Fprintf(w, `<input><button onclick="fetch('/save', {method: 'POST', body: new URLSearchParams({title: document.querySelector('input').value})})">Save</button>
			<a href=/elsewhere>Away</a> <a href="%s/elsewhere" target=_blank>Out</a><p id=note>=1+1</p>`, d.site.Other)
	})
	d.site.HandleFunc("/walled", func(w http.ResponseWriter, _ *http.Request) { d.with(func() { fmt.Fprint(w, d.walled) }) })
	d.site.HandleFunc("/save", func(w http.ResponseWriter, r *http.Request) {
		var delay time.Duration
		if title := r.FormValue("title"); strings.HasPrefix(title, "refuse") {
			w.WriteHeader(http.StatusUnprocessableEntity)
		} else {
			d.with(func() { d.arrived[title], delay = d.arrived[title]+1, d.delay })
		}
		time.Sleep(delay)
	})
	d.c = d.Caller(action.Owner, "bulk")
	d.c.Do("tabs", nil)
	d.script("enter", entryScript)
	return d
}

func (d *depot) with(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
}

func (d *depot) script(name, text string) {
	d.file(filepath.Join(".architect-tool", "scripts", name+".json"), strings.ReplaceAll(text, "SITE", d.site.URL))
}

func (d *depot) file(name, text string) string {
	path := filepath.Join(d.User, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		d.T.Fatal(err)
	}
	return path
}

func (d *depot) rows(count int) string {
	var text strings.Builder
	text.WriteString("Title,Shelf,Supplier,Due,Price\n")
	for n := range count {
		fmt.Fprintf(&text, "crate %d,B%d,Harbour Freight,2026-03-%02d,%d.50\n", n+1, n%40, n%28+1, n%900)
	}
	return d.file("rows.csv", text.String())
}

func (d *depot) count() (all int) {
	d.with(func() { all = len(d.arrived) })
	return all
}

func titled(titles ...string) (items []P) {
	for _, title := range titles {
		items = append(items, P{"vars": P{"title": title}})
	}
	return items
}

type bulkRun struct {
	ID                             string `json:"run_id"`
	Status                         string
	Done, Failed, Unknown, Pending int
	File                           string `json:"results_file"`
	Unfinished                     []struct {
		Item int
		Code action.Code
	}
}

// enterThroughKills checks that each row arrived once, or else was reported. It gives how many were.
func (d *depot) enterThroughKills(rows, kills int) (unknown int) {
	dice := rand.New(rand.NewPCG(1, 2))
	id := P{"run_id": kit.Result[bulkRun](d.c.Do("dispatch", P{"script": "enter", "items_file": d.rows(rows), "concurrency": 4, "wait": 0})).ID}
	for kill := range kills {
		for goal := (kill + 1) * rows / (kills + 2); d.count() < goal; {
			seen := d.count()
			kit.Eventually(d.T, "another row", func() bool { return d.count() > seen })
		}
		time.Sleep(time.Duration(dice.IntN(60)) * time.Millisecond)
		kit.Kill(d.Daemon().PID)
		kit.Eventually(d.T, "the browser end", func() bool { return len(kit.Processes("--user-data-dir="+d.User)) == 0 })
		d.c.Fail(action.RunHalted, "run_status", id).Has("daemon ended")
		d.c.Do("resume_run", P{"run_id": id["run_id"], "wait": 0})
	}
	run := kit.Result[bulkRun](d.c.Try("run_status", P{"run_id": id["run_id"], "wait": 1800}))
	reported := map[string]bool{}
	for _, item := range run.Unfinished {
		if reported[fmt.Sprint("crate ", item.Item)] = true; item.Code != action.OutcomeUnknown {
			d.T.Errorf("item %d is %s", item.Item, item.Code)
		}
	}
	d.with(func() {
		for n := range rows {
			if title := fmt.Sprint("crate ", n+1); d.arrived[title] > 1 || d.arrived[title] == 0 && !reported[title] {
				d.T.Errorf("%s arrived %d times", title, d.arrived[title])
			}
		}
	})
	if run.Done+run.Unknown != rows || run.Unknown > 4*kills || (run.Status == "done") != (run.Unknown == 0) {
		d.T.Errorf("it ended as %+v", run)
	}
	return run.Unknown
}

func TestKillsLeaveNoDuplicateAndNoUnreportedGap(t *testing.T) {
	t.Parallel()
	newDepot(t).enterThroughKills(70, 5)
}

func TestDispatchFromTheCommandLine(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.script("retitle", `{"name":"retitle","variables":["url","title"],"steps":[{"action":"navigate","params":{"url":"{{url}}"}},
		{"action":"type","params":{"selector":"input","text":"{{title}}"}},{"action":"click","params":{"selector":"button"}},{"action":"extract","params":{"selector":"#note"},"returns":"note"}]}`)
	d.Run(0, words("script list"), "retitle {url, title}")
	d.Run(0, words("script show retitle"), "2. Type {{title}}")
	d.Run(0, []string{"script", "run", "enter", "--var", "title=a=b"}, "Done")

	d.with(func() { d.delay = 150 * time.Millisecond })
	pages := "Pages for March;\r\n\r\n Title ;URL\r\n"
	for n, title := range []string{"007", "Caf\xe9", "=cmd()", `"a;b"`, "e", "f"} {
		pages += fmt.Sprintf("%s;%s/form?page=%d\r\n", title, d.site.URL, n/4)
	}
	d.file("pages.csv", pages)
	command := words("dispatch --script retitle --items-file pages.csv --concurrency 3 --encoding windows-1252")
	if d.Run(0, append(command, "--dry-run"), "6 items, of 24 steps"); d.site.Hits("/form") != 1 {
		t.Fatal("a dry run touched the site")
	}
	d.Run(0, append(command, "--output", "out.csv"), "6 of 6 items are done")
	d.with(func() {
		if got := fmt.Sprint(d.arrived, d.most["page=0"]); got != "map[007:1 =cmd():1 Café:1 a;b:1 a=b:1 e:1 f:1] 1" {
			t.Errorf("arrived, and most tabs on one page: %s", got)
		}
	})
	if results, _ := os.ReadFile(filepath.Join(d.User, "out.csv")); !strings.Contains(string(results), "3,6,done,,,retitle,"+d.site.URL+"/form?page=0,'=cmd(),'=1+1") {
		t.Errorf("the results are:\n%s", results)
	}
	d.Run(0, words("agent-status"), `item 2 (row 5) done {"note":"=1+1"}`)
	if tabs := d.Run(0, words("tabs")); strings.Count(tabs, "http://") != 1 {
		t.Errorf("tabs were left open:\n%s", tabs)
	}
	d.Run(1, append(command, "--output", "out.csv"), "not there yet")
	for text, told := range map[string]string{"url,name\nx,y\n": "no column for title", "url,title\nexample.com,a\nexample.com,b,c\n": "row 3 has 3 cells", "url,title\nexample.com,a\njavascript:x,b\n": "Row 3 of pages.csv"} {
		d.file("pages.csv", text)
		d.Run(1, command, told, "Nothing was run")
	}

	// Rows for one form do run side by side.
	if d.c.Do("dispatch", P{"script": "enter", "items": titled(words("g h i j k l m n")...), "concurrency": 4}); d.most[""] < 2 {
		t.Error("one form was filled by one tab at a time")
	}
}

func TestADispatchPausesAndIsHeldToItsLimits(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	resume := func(run bulkRun, more P) kit.Reply {
		more["run_id"] = run.ID
		return d.c.Try("resume_run", more)
	}
	agent := d.Caller(action.Agent, "agent")
	if agent.Fail(action.ConfirmationRequired, "dispatch", P{"script": "enter", "items": titled("a")}); d.site.Hits("/form") != 0 {
		t.Fatal("an item began before its site was confirmed")
	}

	run := kit.Result[bulkRun](d.c.Fail(action.RunHalted, "dispatch", P{"script": "enter", "items": titled("a", "b", "c", "d"), "action_budget": 7}).Has("action_budget", "2 of 4", "item 3 RUN_HALTED"))
	resume(run, P{"action_budget": 12}).Has("4 of 4")
	run = kit.Result[bulkRun](d.c.Fail(action.RunHalted, "dispatch", P{"script": "enter", "items": titled("e", "f", "g"), "limit": 1}).Has("1 of 3"))
	resume(run, P{}).Has("3 of 3")

	run = kit.Result[bulkRun](d.c.Fail(action.RunHalted, "dispatch", P{"script": "enter", "concurrency": 1, "items": titled("refuse1", "refuse2", "refuse3", "refuse4", "refuse5", "h")}).Has("5 items in a row", "status 422"))
	saves := d.site.Hits("/save")
	// What was sent is not sent again, unless it is named.
	if resume(run, P{"retry": true}).Has("1 of 6", "5 failed"); d.site.Hits("/save") != saves+1 {
		t.Errorf("%d more writes", d.site.Hits("/save")-saves)
	}
	if resume(run, P{"items": []int{2}}); d.site.Hits("/save") != saves+2 {
		t.Error("the named item was not done again")
	}

	d.with(func() { d.walled = true })
	run = kit.Result[bulkRun](d.c.Fail(action.NeedsHuman, "dispatch", P{"script": "enter", "items": titled("i", "j", "k"), "concurrency": 2, "timeout": "4s"}).Has("3 are left"))
	d.with(func() { d.walled = false })
	d.c.Do("run_status", P{"run_id": run.ID}).Has("3 of 3")

	for _, link := range []string{"Away", "Out"} {
		d.script("stray", `{"steps": [{"action": "navigate", "params": {"url": "SITE/form"}}, {"action": "click", "params": {"selector": "text=`+link+`"}}]}`)
		item := P{}
		if link == "Away" {
			item["url"] = d.site.URL + "/form?page=1"
		}
		if d.c.Fail(action.RunHalted, "dispatch", P{"script": "stray", "items": []P{item}, "scope_lock": true}).Has("item 1 FORBIDDEN", "scope lock"); d.site.Hits("/elsewhere") != 0 {
			t.Fatalf("%s left the scope", link)
		}
	}
	d.with(func() {
		for title, times := range d.arrived {
			if times != 1 {
				t.Errorf("%s arrived %d times", title, times)
			}
		}
	})
}

func TestTasksAreRetriedOnlyWhereThatIsSafe(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.site.HandleFunc("/flaky", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><p id="+map[bool]string{true: "up", false: "down"}[d.site.Hits("/flaky") > 1]+">Ready")
	})
	read := []P{{"action": "navigate", "params": P{"url": d.site.URL + "/flaky"}}, {"action": "extract", "params": P{"selector": "#up"}, "returns": "state"}}
	output := filepath.Join(d.User, "out.json")
	d.c.Fail(action.RunHalted, "run_tasks", P{"output": output, "tasks": []P{{"steps": read}, {"script": "enter", "vars": P{"title": "refuse"}}, {"url": d.site.URL + "/form", "action": "get_page_text"}}}).Has("2 of 3")
	var results []struct {
		Status  string
		Outputs map[string]string
	}
	data, _ := os.ReadFile(output)
	if err := json.Unmarshal(data, &results); err != nil || results[0].Outputs["state"] != "Ready" || results[1].Status != "failed" || !strings.Contains(results[2].Outputs["result"], "Away") || d.site.Hits("/save") != 1 {
		t.Errorf("%d writes, and %v in:\n%s", d.site.Hits("/save"), err, data)
	}
}

func TestAScriptIsNeverDoneTwiceOrFalsely(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	open, save := `{"action": "navigate", "params": {"url": "SITE/form"}}`, `{"action": "click", "params": {"selector": "button"}}`
	run := func(code action.Code, steps ...string) P {
		d.script("odd", `{"steps": [`+strings.Join(steps, ",")+`]}`)
		return P{"run_id": kit.Result[bulkRun](d.c.Fail(code, "run_workflow", P{"name": "odd", "timeout": "2s"})).ID}
	}
	missing := `{"action": "click", "params": {"selector": "#none"}}`
	id := run(action.RunHalted, open, `{"action": "batch", "params": {"steps": [`+save+`,`+missing+`]}}`)
	if d.c.Fail(action.OutcomeUnknown, "resume_run", id); d.site.Hits("/save") != 1 {
		t.Error("half a batch was repeated")
	}

	id = run(action.RunHalted, open, missing, `{"action": "ask_human", "params": {"message": "Approve?"}}`, save)
	id["skip"] = true
	d.c.Fail(action.NeedsHuman, "resume_run", id).Has("Approve?")

	id = run(action.RunHalted, open, `{"action": "click", "params": {"selector": "#note"}, "expect": {"kind": "page_reacts"}}`)
	d.c.Fail(action.RunHalted, "resume_run", id)
	id["selector"] = "button"
	d.c.Fail(action.BadRequest, "resume_run", id).Has("sent already")

	run(action.BadRequest, open, `{"action": "execute", "params": {"action": "browser_run_workflow", "params": {"name": "odd"}}}`)

	d.site.Handle("/expired", http.RedirectHandler("/wall", http.StatusSeeOther))
	d.site.HandleFunc("/wall", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><input type=password>") })
	d.site.HandleFunc("/edit", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><form method=post action=/expired><button>Save</button></form>")
	})
	if run(action.NeedsHuman, `{"action": "navigate", "params": {"url": "SITE/edit"}}`, save); d.site.Hits("/save") != 1 {
		t.Errorf("%d writes", d.site.Hits("/save"))
	}

	agent := d.Caller(action.Agent, "agent")
	d.c.Do("pin_workflow", P{"name": "enter"})
	agent.Fail(action.Forbidden, "save_workflow", P{"name": "Enter", "steps": []P{{"action": "reload"}}})
	agent.Fail(action.Forbidden, "delete_workflow", P{"name": "enter"})
	d.c.Do("save_workflow", P{"name": "odd", "steps": []P{{"action": "reload"}}})
	agent.Fail(action.Forbidden, "undo_workflow", P{"name": "odd"})
}

func TestASpreadsheetInStudio(t *testing.T) {
	t.Parallel()
	node(install(t), "spreadsheet.mjs")
}

func TestStudioAsksHowAFileReads(t *testing.T) {
	t.Parallel()
	node(install(t), "encodings.mjs")
}

func TestItemsStayInTheirTabWithTheirOwnValues(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	open := P{"action": "navigate", "params": P{"url": d.site.URL + "/form"}}
	tasks := func(steps ...P) P { return P{"tasks": []P{{"steps": append([]P{open}, steps...)}}} }
	for _, step := range []P{{"action": "batch", "params": P{"steps": []P{open}}}, {"action": "tabs", "params": P{"op": "new"}}, {"action": "ask_human", "params": P{"message": "Go?"}}} {
		d.c.Fail(action.BadRequest, "run_tasks", tasks(step)).Has("Nothing was run")
	}
	d.c.Fail(action.BadRequest, "dispatch", P{"script": "enter", "items_file": d.file("sites.csv", "title,URL\na,https://example.com/\n")}).Has("unclear whether")

	// A script that writes and then throws is not tried again, and an error page is no success.
	d.c.Fail(action.RunHalted, "run_tasks", tasks(P{"action": "evaluate", "params": P{"expr": "fetch('/save', {method: 'POST'}).then(() => { throw 1 })"}}))
	if d.c.Fail(action.RunHalted, "run_tasks", P{"retries": 0, "tasks": []P{{"action": "navigate", "params": P{"url": d.site.URL + "/missing"}}}}).Has("status 404"); d.site.Hits("/save") != 1 {
		t.Errorf("%d writes", d.site.Hits("/save"))
	}

	d.script("card", strings.Replace(entryScript, `["title"]`, `[{"name": "title", "default": "none"}]`, 1))
	id := P{"run_id": kit.Result[bulkRun](d.c.Fail(action.RunHalted, "dispatch", P{"script": "card", "items": titled("a", "4111111111111111", "b"), "limit": 1})).ID}
	d.c.Do("stop_run", id)
	d.c.Fail(action.BadRequest, "resume_run", P{"run_id": id["run_id"], "vars": P{"title": "all the same"}})
	d.c.Do("resume_run", id).Has("3 of 3")
	d.with(func() {
		if d.arrived["4111111111111111"] != 1 || d.arrived["none"] != 0 {
			t.Errorf("arrived: %v", d.arrived)
		}
	})
}
