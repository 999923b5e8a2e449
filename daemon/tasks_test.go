package daemon_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

const taskDesk = `<title>Order desk</title><h1>Orders</h1><label>Customer <input id=customer></label>
<button id=add onclick="fetch('/orders', {method: 'POST', body: customer.value}).then(() => list.insertAdjacentHTML('beforeend', '<li>' + customer.value + ' <button onclick=say(this.parentNode.firstChild.data+\'shipped\')>Ship</button>'))">Add</button>
<button id=dead>Dead</button><button id=dud>Dud</button><p id=gone hidden>Gone</p><a href=/login?next=/done>Account</a>
<ul id=list><li>Oak Mill <button>Ship</button><li>Pine Yard <button>Ship</button></ul>` + say

func taskSite(t *testing.T) *kit.Site {
	return kit.NewSite(t, map[string]string{"/": taskDesk, "/orders": "", "/done": "<p>All done", "/login": `<label>Password <input id=pw type=password></label>`})
}

type taskState struct {
	ID                        string `json:"task_id"`
	Status, Pause, Screenshot string
	Passed                    int `json:"passed_steps"`
}

func taskIs(c kit.Caller, status, pause string) {
	c.T.Helper()
	if got := kit.Result[taskState](c.Do("get_task", nil)); got.Status != status || got.Pause != pause {
		c.T.Fatalf("the task is %+v, want %s %s", got, status, pause)
	}
}

func clickStep(selector string) P { return P{"action": "click", "params": P{"selector": selector}} }
func typeStep(selector, text string) P {
	return P{"action": "type", "params": P{"selector": selector, "text": text}}
}
func textCheck(text string) P { return P{"kind": "text_present", "value": text} }

// neverStored fails if a text is in a daemon's database or scripts.
func neverStored(t *testing.T, dir home.Dir, texts ...string) {
	t.Helper()
	files, _ := filepath.Glob(dir.Path("*.db*"))
	copies, _ := filepath.Glob(dir.Path("backups", "*.db*"))
	scripts, _ := filepath.Glob(dir.Path("scripts", "*.json"))
	if len(files) == 0 {
		t.Fatal("there is no database")
	}
	for _, path := range slices.Concat(files, copies, scripts) {
		data, _ := os.ReadFile(path)
		for _, text := range texts {
			if at := strings.Index(string(data), text); at >= 0 {
				t.Errorf("%s holds %q: %q", path, text, data[max(0, at-200):min(len(data), at+100)])
			}
		}
	}
}

func TestTaskChecksOfEveryKind(t *testing.T) {
	t.Parallel()
	c, site := owner(t), taskSite(t)
	c.Do("start_task", P{"goal": "Look around", "url": site.URL}).Has(`button "Add"`)
	for kind, values := range map[string][2]any{
		"url_includes": {"127.0.0.1", "/other"}, "url_equals": {site.URL, site.URL + "/x"}, "title_includes": {"desk", "shop"}, "text_present": {"Oak Mill", "Gone"},
		"text_absent": {"Gone", "Oak Mill"}, "locator_visible": {"#add", "#gone"}, "locator_hidden": {"#gone", "#add"}, "interactive_count_at_least": {7, 8},
	} {
		c.Do("verify_task_step", P{"kind": kind, "value": values[0]}).Has("Passed")
		c.Fail(action.RunHalted, "verify_task_step", P{"kind": kind, "value": values[1], "complete_on_pass": true, "timeout": "2s"}).Has("check failed")
	}
	for kind, value := range map[string]string{"text_absent": " ", "interactive_count_at_least": "many", "locator_hidden": "@e999"} {
		c.Fail(action.BadRequest, "verify_task_step", P{"kind": kind, "value": value, "complete_on_pass": true})
	}
	c.Fail(action.BadRequest, "run_task_step", P{"action": "start_task", "params": P{"goal": "x"}})
	c.Fail(action.BadRequest, "run_task_step", typeStep("#customer", "{{nobody}}")).Has("needs a value")
	taskIs(c, "active", "")
	c.Do("observe_task", nil).Has(`button "Add"`, "is active")
	c.Do("verify_task_step", P{"kind": "text_present", "text": "Orders", "complete_on_pass": true})
	taskIs(c, "done", "")
	c.Fail(action.BadRequest, "run_task_step", clickStep("#add")).Has("done already")
}

func TestTaskPausesInARut(t *testing.T) {
	t.Parallel()
	c := owner(t)
	c.Do("start_task", P{"goal": "Get stuck", "url": taskSite(t).URL})
	// Typing changes no text of the page, and is progress all the same.
	for i := range 6 {
		c.Do("run_task_step", typeStep("#customer", fmt.Sprint("name ", i)))
	}
	c.Do("run_task_step", clickStep("#dead"))
	c.Do("run_task_step", clickStep("#dead"))
	c.Fail(action.RunHalted, "run_task_step", clickStep("#dead")).Has("same action")
	taskIs(c, "paused", "repeating")
	c.Fail(action.RunHalted, "run_task_step", clickStep("#add"))
	c.Is("list.children.length", "2")
	c.Do("resume_task", nil)
	for _, selector := range []string{"#dead", "#dud", "#dead", "#dud"} {
		c.Do("run_task_step", clickStep(selector))
	}
	c.Fail(action.RunHalted, "run_task_step", clickStep("h1")).Has("5 steps changed nothing")
	taskIs(c, "paused", "no_progress")
	c.Do("cancel_task", nil)
	taskIs(c, "cancelled", "")
	c.Fail(action.BadRequest, "resume_task", nil)
}

func TestTaskPausesAtALoginAndKeepsRedactedEvidence(t *testing.T) {
	t.Parallel()
	dir, site := private(t), taskSite(t)
	c := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	c.Do("start_task", P{"goal": "Open the account", "url": site.URL})
	c.Do("run_task_step", typeStep("#customer", "Maple Dairy"))
	add := clickStep("#add")
	add["expect"], add["timeout"] = textCheck("Maple Dairy was invoiced"), "3s"
	failed := kit.Result[taskState](c.Fail(action.RunHalted, "run_task_step", add).Has("did not follow"))
	if picture, _ := os.ReadFile(failed.Screenshot); http.DetectContentType(picture) != "image/jpeg" {
		t.Fatalf("no picture at %q", failed.Screenshot)
	}
	// The login page's address has the wanted one in it.
	account := clickStep("text=Account")
	account["expect"] = P{"kind": "url_includes", "value": "/done"}
	c.Fail(action.NeedsHuman, "run_task_step", account).Lacks("Passed")
	taskIs(c, "paused", "login")
	c.Fail(action.NeedsHuman, "verify_task_step", P{"kind": "url_includes", "value": "/done", "complete_on_pass": true})
	c.Fail(action.NeedsHuman, "resume_task", nil)
	c.Do("resume_task", P{"on_this_page": true})
	c.Do("run_task_step", typeStep("#pw", "tulip-garden-9"))
	c.Do("get_task_log", nil).Has("Click “Add”: RUN_HALTED", failed.Screenshot, "NEEDS_HUMAN").Lacks("Maple", "tulip", "next=")
	neverStored(t, dir, "Maple", "tulip")

	c.Do("cancel_task", nil)
	c.Fail(action.NeedsHuman, "start_task", P{"goal": "Again", "url": site.URL + "/login"})
	c.Go(site.URL + "/done")
	c.Do("verify_task_step", P{"kind": "text_present", "value": "All done", "complete_on_pass": true})
	taskIs(c, "done", "")
}

func TestTaskCheckpointsClaimOnlyTheAddress(t *testing.T) {
	t.Parallel()
	c, site := owner(t), taskSite(t)
	c.Do("start_task", P{"goal": "Wander", "url": site.URL})
	c.Fail(action.NotFound, "restore_task_checkpoint", nil)
	c.Do("create_task_checkpoint", P{"name": "empty"})
	c.Do("run_task_step", clickStep("#add"))
	c.Do("create_task_checkpoint", P{"name": "added"})
	c.Do("run_task_step", P{"action": "navigate", "params": P{"url": site.URL + "/done"}})
	c.Do("restore_task_checkpoint", P{"name": "added"}).Has("fingerprint differs", "Nothing was undone")
	c.Do("restore_task_checkpoint", P{"name": "empty"}).Has("fingerprint matches")
	c.Is("location.pathname", `"/"`)
}

func TestTaskPlanAdvancesOnlyOnAPassAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	dir, site := home.Dir(filepath.Join(t.TempDir(), "home")), taskSite(t)
	stop := serve(dir)
	defer func() { stop() }()
	c := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	c.Do("start_task", P{"goal": "Add an order", "url": site.URL})
	c.Fail(action.BadRequest, "set_task_plan", P{"steps": []P{{"objective": "x", "action": clickStep("#add"), "verification": []P{}}}}).Has("no verification")
	c.Do("set_task_plan", P{"steps": []P{
		{"objective": "Enter Maple Dairy", "action": typeStep("#customer", "Maple Dairy"), "verification": P{"kind": "locator_visible", "value": "#add"}},
		{"objective": "Add it", "action": "click", "params": P{"selector": "#add"}, "verification": textCheck("All done")},
	}})
	c.Do("run_planned_step", nil).Has("Next, 2 of 2: Add it")
	for range 2 {
		c.Fail(action.RunHalted, "run_planned_step", P{"timeout": "3s"}).Has("Step 2 of 2 has not passed", "not repeated")
	}
	c.Fail(action.BadRequest, "verify_task_step", P{"kind": "text_present", "value": "Orders", "complete_on_pass": true})
	c.Close()
	stop()
	neverStored(t, dir, "Maple")
	stop = serve(dir)
	c = callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	c.Fail(action.RunHalted, "run_planned_step", P{"timeout": "20s"}).Has("Step 2 of 2 has not passed")
	c.Go(site.URL + "/done")
	c.Do("run_planned_step", nil).Has("task is done")
	if site.Hits("/orders") != 1 {
		t.Fatalf("the order was sent %d times", site.Hits("/orders"))
	}
}

func TestTaskBecomesAWorkflowAndIsSteppedThrough(t *testing.T) {
	t.Parallel()
	c, site := owner(t), taskSite(t)
	field := c.Do("start_task", P{"goal": "Ship an order", "url": site.URL}).Ref(`textbox "Customer"`)
	c.Do("run_task_step", P{"action": "fill_form", "params": P{"fields": []P{{"selector": field, "value": "Birch Farm"}}}})
	ship := c.Do("run_task_step", clickStep("#add")).Ref(`button "Ship"`)
	c.Do("run_task_step", clickStep(ship))
	c.Do("verify_task_step", P{"kind": "text_present", "value": "Birch Farm shipped", "complete_on_pass": true})
	name := P{"name": t.Name()}
	c.Fail(action.BadRequest, "save_task_as_workflow", name).Has("literal text", `["customer"]`)
	c.Fail(action.NotFound, "get_workflow", name)
	c.Do("save_task_as_workflow", P{"name": t.Name(), "variables": []string{"customer"}}).Has("Type {{customer}} into “Customer”", "Click “Ship” in the row of {{customer}}").Lacks("Birch", "@e")
	defer c.Do("delete_workflow", name)

	c.Do("run_workflow", P{"name": t.Name(), "vars": P{"customer": "Elm Store"}})
	c.Is("out.textContent", `"Elm Store shipped"`)

	c.Fail(action.BadRequest, "start_workflow", name).Has("needs a value")
	c.Do("start_workflow", P{"name": t.Name(), "vars": P{"customer": "Ash Works"}}).Has("Next, 1 of 4")
	for passed := 1; passed <= 4; passed++ {
		if got := kit.Result[taskState](c.Do("run_planned_step", nil)); got.Passed != passed || (got.Status == "done") != (passed == 4) {
			t.Fatalf("after %d steps the task is %+v", passed, got)
		}
	}
	c.Is("out.textContent", `"Ash Works shipped"`)
}

func TestTasksBelongToTheirSessions(t *testing.T) {
	t.Parallel()
	site := taskSite(t)
	mine, theirs := callerOn(t, shared, action.Agent, "task-mine", action.BrowserChoice{}), callerOn(t, shared, action.Agent, "task-theirs", action.BrowserChoice{})
	id := P{"task_id": kit.Result[taskState](mine.Do("start_task", P{"goal": "Mine alone", "url": site.URL})).ID}
	for _, name := range []string{"get_task", "get_task_log", "observe_task", "cancel_task", "resume_task", "run_planned_step"} {
		theirs.Fail(action.NotFound, name, id)
	}
	theirs.Do("list_tasks", nil).Lacks("Mine alone")
	owner(t).Do("observe_task", id).Has(`button "Add"`)
}

func TestTaskFollowsDialogsPopupsAndSecrets(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/":     `<button id=wipe onclick="confirm('Sure?') && say('wiped')">Wipe</button><a href=/form target=_blank>Form</a>` + say,
		"/form": `<label>New password <input id=pw type=password autocomplete=new-password></label><button onclick="say('length ' + pw.value.length)">Set</button>` + say,
	})
	c, name := owner(t), P{"name": t.Name(), "variables": []string{"pw"}}
	c.Do("start_task", P{"goal": "Wipe and set", "url": site.URL})
	c.Do("run_task_step", clickStep("#wipe")).Has("Sure?")
	c.Do("run_task_step", P{"action": "handle_dialog", "params": P{"accept": true}, "expect": textCheck("wiped")})
	tab := c.Do("run_task_step", clickStep("text=Form")).Find(`\b(t\d+)\b`)
	c.Do("run_task_step", P{"action": "type", "params": P{"selector": "#pw", "text": "heron-lake-42", "tab": tab}})
	c.Do("run_task_step", clickStep("text=Set")).Has("length 13")
	c.Do("save_task_as_workflow", name).Has("pw (secret)", "no check has shown").Lacks("heron")
	defer c.Do("delete_workflow", P{"name": t.Name()})
	c.Do("run_task_step", P{"action": "evaluate", "params": P{"expr": "say('by script')"}})
	c.Fail(action.BadRequest, "save_task_as_workflow", name).Has("would not repeat")
	c.Do("cancel_task", nil)

	c.Do("start_workflow", P{"name": t.Name(), "vars": P{"pw": "otter-pond"}})
	for range 5 {
		c.Do("run_planned_step", nil)
	}
	c.Do("run_planned_step", nil).Has("length 10", "task is done")
}

func TestTaskDoesNotPassOverARefusedWrite(t *testing.T) {
	t.Parallel()
	c := owner(t)
	site := kit.NewSite(t, map[string]string{"/": `<button onclick="fetch('/missing', {method: 'POST'})">Send</button>`})
	c.Do("save_workflow", P{"name": t.Name(), "steps": []P{{"action": "navigate", "params": P{"url": site.URL}}, clickStep("text=Send")}})
	defer c.Do("delete_workflow", P{"name": t.Name()})
	c.Do("start_workflow", P{"name": t.Name()})
	c.Do("run_planned_step", nil)
	c.Fail(action.RunHalted, "run_planned_step", nil).Has("refused it (status 404)")
	taskIs(c, "active", "")
}

func TestTaskPlanFillsItsFormAgainAfterTheTabWasLost(t *testing.T) {
	t.Parallel()
	dir, site := home.Dir(filepath.Join(t.TempDir(), "home")), taskSite(t)
	stop := serve(dir)
	defer func() { stop() }()
	c, vars := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{}), P{"vars": P{"who": "Yew Court"}}
	c.Do("start_task", P{"goal": "Add an order", "url": site.URL})
	c.Do("set_task_plan", P{"steps": []P{
		{"objective": "Enter", "action": typeStep("#customer", "{{who}}"), "verification": textCheck("Orders")},
		{"objective": "Add", "action": clickStep("#add"), "verification": textCheck("{{who}}")},
	}})
	c.Do("run_planned_step", vars)
	c.Close()
	stop()
	stop = serve(dir)
	c = callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	c.Fail(action.BadRequest, "run_planned_step", nil).Has("goes back to step 1", "needs a value for {{who}}")
	c.Do("run_planned_step", vars)
	c.Do("run_planned_step", nil).Has("task is done")
	c.Is("list.lastChild.firstChild.data", `"Yew Court "`)
}
