package daemon_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestNoValueReachesALog(t *testing.T) {
	t.Parallel()
	dir := private(t)
	c := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	site := kit.NewSite(t, map[string]string{"/": say + `<label>Customer <input id=c></label><label>Size <select id=s><option>S</select></label>
		<button id=add onclick="say('Error: ' + c.value.toUpperCase().slice(1) + ' is unknown')">Add</button><button id=dud>Dud</button>
		<a href=#>The Zebulon ”Quux Company</a>`})
	const customer = `Zebulon ”Quux`
	start := []P{{"action": "navigate", "params": P{"url": site.URL}}, typeStep("#c", "{{customer}}")}
	appears := []P{{"kind": "text_appears", "value": "{{customer}}"}}
	for _, last := range []P{
		{"action": "click", "params": P{"selector": "#dud"}, "expect": appears},
		{"action": "click", "params": P{"selector": "#add"}, "expect": []P{{"kind": "confirmation"}}},
		{"action": "click", "params": P{"selector": "text={{customer}}"}, "expect": []P{{"kind": "url_includes", "value": "{{customer}}"}}},
		{"action": "click", "params": P{"selector": "text=No {{customer}}"}},
		{"action": "select", "params": P{"selector": "#s", "value": "{{customer}}"}},
	} {
		c.Do("save_workflow", P{"name": "Add", "variables": []string{"customer"}, "steps": append(start[:2:2], last)})
		if reply := c.Try("run_workflow", P{"name": "Add", "vars": P{"customer": customer}, "timeout": "1500ms"}); reply.Error == nil {
			t.Fatalf("%v passed", last)
		}
	}
	c.Do("start_task", P{"goal": "Add one", "url": site.URL, "vars": P{"customer": customer}})
	c.Do("run_task_step", typeStep("#c", "{{customer}}"))
	c.Fail(action.RunHalted, "run_task_step", P{"action": "click", "params": P{"selector": "#add"}, "expect": P{"kind": "confirmation"}, "timeout": "1500ms"})
	c.Fail(action.RunHalted, "verify_task_step", P{"kind": "url_includes", "value": "{{customer}}", "timeout": "1500ms"}).Has("Zebulon")
	c.Do("get_task_log", nil).Has("The check failed").Lacks("ebulon", "EBULON", "Quux", "QUUX")

	c.Do("get_action_log", P{"limit": 100}).Has("this did not follow", `link "text={{customer}}"`).Lacks("ebulon", "EBULON", "Quux", "QUUX")
	path := filepath.Join(t.TempDir(), "log.csv")
	c.Do("export_action_log", P{"output": path})
	if exported, _ := os.ReadFile(path); len(exported) == 0 || strings.Contains(strings.ToLower(string(exported)), "quux") {
		t.Fatalf("%s", exported)
	}
}
