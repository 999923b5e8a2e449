package daemon_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

func TestIntentFindsItsElementOrDoesNothing(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/":         `<label>Note <textarea id=note></textarea></label><button id=save onclick="say('saved ' + note.value)">Save</button><button onclick="say('deleted')">Delete</button>` + say,
		"/redesign": `<div><button class=a onclick="say('deleted')">Delete</button><label>Note <textarea class=n></textarea></label><button class=b onclick="say('saved')">Save</button></div>` + say,
		"/renamed":  `<button id=keep onclick="say('kept')">Archive forever</button><button onclick="say('deleted')">Delete</button>` + say,
	})
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	stop := serve(dir)
	defer func() { stop() }()
	c, save := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{}), P{"intent": "Save the note"}
	ref := c.Go(site.URL).Ref(`textbox "Note"`)
	c.Fail(action.BadRequest, "click", nil).Has("selector is missing")
	c.Fail(action.NotFound, "click", save).Has("No element is remembered")
	c.Do("type", P{"intent": "note", "selector": ref, "text": "quince jam"})
	c.Do("click", P{"intent": "save the note", "selector": "#save"})
	c.Close()
	stop()
	neverStored(t, dir, "quince", `"@e`)

	stop = serve(dir)
	c = callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	c.Go(site.URL + "/redesign")
	c.Do("type", P{"intent": "note", "text": "plum"})
	c.Is("document.querySelector('.n').value", `"plum"`)
	c.Do("click", save).Has(`Remembered: button "Save"`, "saved")
	c.Do("click", P{"intent": "save the note", "selector": "#save"}).Has("Remembered")
	// Another selector may mean another element, so the memory does not stand in for it.
	c.Fail(action.NotFound, "click", P{"intent": "save the note", "selector": "#save-other"})
	c.Go(site.Other + "/redesign")
	c.Fail(action.NotFound, "click", save).Has("No element is remembered")

	c.Go(site.URL + "/renamed")
	for range 4 {
		c.Do("get_selector_cache", nil).Lacks(", disabled")
		c.Fail(action.NotFound, "click", save).Has("nothing was done")
	}
	c.Is("out.textContent", `""`)
	c.Do("get_selector_cache", P{"host": "127.0.0.1"}).Has(`click "save the note": button "Save", hits 2, failures 4, disabled`).Lacks("plum", "@e")
	c.Go(site.URL)
	c.Fail(action.NotFound, "click", save).Has("disabled")
	c.Do("click", P{"intent": "save the note", "selector": "#save"})
	c.Go(site.URL + "/renamed")
	c.Do("click", P{"intent": "save the note", "selector": "#keep"}).Has("kept")
	c.Do("click", save).Has("Archive forever")
	c.Do("forget_intent", P{"host": "127.0.0.1", "intent": "save the note"})
	c.Fail(action.NotFound, "click", save)
}

func TestIntentKeepsNoTypedTextAndYieldsToASelector(t *testing.T) {
	t.Parallel()
	c := owner(t)
	c.Go(taskSite(t).URL)
	c.Type("#customer", "Rowan Bakery")
	ship := c.Click("#add").Ref(`button "Ship"`)
	c.Do("click", P{"intent": t.Name(), "selector": "#list li:first-child button"})
	c.Do("click", P{"intent": t.Name(), "selector": ship}).Has("Rowan Bakery shipped", "not remembered")
	c.Fail(action.NotFound, "click", P{"intent": t.Name()})
	c.Do("get_selector_cache", nil).Lacks("Rowan")
}

type candidateList struct {
	Candidates []struct {
		ID   string `json:"candidate_id"`
		Name string
		Seen int
	}
}

func TestCandidateComesOfThreeRepetitions(t *testing.T) {
	t.Parallel()
	dir, site := home.Dir(filepath.Join(t.TempDir(), "home")), taskSite(t)
	stop := serve(dir)
	defer func() { stop() }()
	c := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	offered := func(c kit.Caller, want int) candidateList {
		t.Helper()
		reply := c.Do("script_candidates", nil)
		found := kit.Result[candidateList](reply)
		if len(found.Candidates) != want {
			t.Fatalf("want %d candidates, got:\n%s", want, reply.Text)
		}
		return found
	}
	for i := range 3 {
		offered(c, 0)
		page := c.Go(site.URL)
		c.Do("fill_form", P{"fields": []P{{"selector": page.Ref(`textbox "Customer"`), "value": fmt.Sprint("Larch Hall ", i)}}})
		c.Do("read_page", nil)
		c.Click(page.Ref(`button "Add"`))
	}
	c.Close()
	stop()
	neverStored(t, dir, "Larch", `"@e`)
	stop = serve(dir)
	c = callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	c.Do("script_candidates", nil).Has("seen 3 times", "Open "+site.URL+"; Type {{customer}} into “Customer”; Click “Add”")
	offered(callerOn(t, dir, action.Agent, "other", action.BrowserChoice{}), 0)
	one := offered(c, 1).Candidates[0]
	c.Do("save_candidate", P{"candidate_id": one.ID})
	for range 3 {
		c.Do("run_workflow", P{"name": one.Name, "vars": P{"customer": "Cedar Inn"}})
	}
	c.Is("list.lastChild.firstChild.data", `"Cedar Inn "`)
	offered(c, 0)

	// A loop on one page is offered once, and not in each of its rotations.
	for range 6 {
		c.Click("#dead")
		c.Click("#dud")
	}
	if one = offered(c, 1).Candidates[0]; one.Seen != 6 {
		t.Fatalf("the loop was seen %d times", one.Seen)
	}
	c.Do("dismiss_candidate", P{"candidate_id": one.ID})
	offered(c, 0)
	c.Fail(action.NotFound, "save_candidate", P{"candidate_id": one.ID})
}

func TestCandidateComesOfADispatch(t *testing.T) {
	t.Parallel()
	c, site := callerOn(t, private(t), action.Owner, "person", action.BrowserChoice{}), taskSite(t)
	steps := func(text, button string) []P {
		return []P{{"action": "navigate", "params": P{"url": site.URL}}, typeStep("#customer", text), clickStep(button)}
	}
	var items, tasks []P
	for _, name := range []string{"Alder Shop", "Beech Cafe", "Hazel Farm"} {
		items, tasks = append(items, P{"vars": P{"who": name}}), append(tasks, P{"steps": steps(name, "#add")})
	}
	c.Do("save_workflow", P{"name": "saved", "variables": []string{"who"}, "steps": steps("{{who}}", "#dud")})
	c.Do("dispatch", P{"script": "saved", "items": items})
	c.Do("script_candidates", nil).Has("seen 3 times", `in "saved" already`)
	c = callerOn(t, private(t), action.Owner, "person", action.BrowserChoice{})
	c.Do("run_tasks", P{"tasks": tasks, "concurrency": 3})
	c.Do("script_candidates", nil).Has("seen 3 times", "Type {{customer}} into “Customer”; Click “Add”").Lacks("Alder")
}
