package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestTeachingInStudio(t *testing.T) {
	t.Parallel()
	in := install(t)
	in.Env = append(in.Env, kit.Display(t))
	node(in, "teach.mjs")
}

func TestTheWeeklyInvoicesInStudio(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in := install(t)
	in.Env = append(in.Env, kit.Display(t))
	node(in, "weekly.mjs")
}

func TestALargeLibraryInStudio(t *testing.T) {
	t.Parallel()
	node(install(t), "library.mjs")
}

func visit(name, url string) P {
	return P{"name": name, "variables": []string{"page"}, "steps": []P{{"action": "navigate", "params": P{"url": url + "/{{page}}"}}}}
}

func TestAScheduleRunsUnderItsNewName(t *testing.T) {
	t.Parallel()
	in, site := install(t), kit.NewSite(t, map[string]string{"/report": "Report"})
	c := in.Caller(action.Owner, "s")
	c.Do("save_workflow", visit("Old", site.URL))
	c.Fail(action.BadRequest, "schedule_workflow", P{"name": "Old", "every": "day"}).Has("needs a value for page")
	c.Do("schedule_workflow", P{"name": "Old", "every": "hour", "vars": P{"page": "report"}})
	c.Do("rename_workflow", P{"name": "Old", "to": "New"}).Has(`"New" is not a tool of its own, and runs every hour`)
	makeDue(in)
	kit.Eventually(t, "the run", func() bool { return strings.Contains(c.Do("list_runs", nil).Text, `"New" done`) })
	if hits := site.Hits("/report"); hits != 1 {
		t.Errorf("it ran %d times", hits)
	}
}

func TestStudioOverwritesNoWorkflowOrFile(t *testing.T) {
	t.Parallel()
	in := install(t)
	in.Run(0, words("daemon start")) // So that Downloads is this person's.
	c := in.Caller(action.Owner, "s")
	for _, name := range words("first second") {
		c.Do("save_workflow", visit(name, "http://127.0.0.1"))
	}
	c.Fail(action.BadRequest, "rename_workflow", P{"name": "first", "to": "Second"}).Has("already")
	c.Fail(action.BadRequest, "rename_workflow", P{"name": "first", "to": "../out"})
	c.Do("rename_workflow", P{"name": "first", "to": "First"})
	c.Do("list_workflows", nil).Has("First", "second").Lacks("first")

	for _, file := range []string{"First.json", "First (2).json"} {
		c.Do("export_workflow", P{"name": "First"})
		if _, err := os.Stat(filepath.Join(in.User, "Downloads", file)); err != nil {
			t.Error(err)
		}
	}
	for _, name := range []string{"../config.jsonc", "a/b", ".", ""} {
		c.Fail(action.BadRequest, "keep_attachment", P{"name": name, "data": "YQ=="})
	}
}
