package e2e

import (
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func makeDue(in *kit.Install) {
	alter(in, `UPDATE state SET value = json_set(value, '$.schedule.next', '2020-01-01T00:00:00Z') WHERE key LIKE 'standing:%'`)
}

func TestAScheduleUsesTheDaemonsBrowser(t *testing.T) {
	t.Parallel()
	in, site := install(t), kit.NewSite(t, map[string]string{"/report": "Report"})
	port, _ := ownBrowser(install(t))
	in.Run(0, []string{"daemon", "start", "--connect-port", port})
	c := in.Caller(action.Owner, "s")
	c.Do("save_workflow", visit("Report", site.URL))
	c.Do("schedule_workflow", P{"name": "Report", "every": "day", "vars": P{"page": "report"}})
	makeDue(in)
	kit.Eventually(t, "the run", func() bool { return strings.Contains(c.Do("list_runs", nil).Text, `"Report" done`) })
	if len(kit.Processes("--user-data-dir="+in.User)) > 0 {
		t.Error("it started a browser of its own")
	}
}

func TestAnInterruptedScheduledRunHoldsUpNoLaterOne(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	hanging := d.withMoods()
	runs := func(part string) func() bool {
		return func() bool { return strings.Contains(d.c.Do("list_runs", nil).Text, part) }
	}
	d.c.Do("schedule_workflow", P{"name": "moody", "every": "day", "vars": P{"title": "stop"}})
	makeDue(d.Install)
	<-hanging
	makeDue(d.Install)
	kit.Eventually(t, "word of the run that was left out", runs("the run before it was still going"))
	d.crash()
	d.c.Do("schedule_workflow", P{"name": "moody", "every": "day", "vars": P{"title": "fine"}})
	makeDue(d.Install)
	kit.Eventually(t, "the next run", runs(`"moody" done`))
	d.c.Do("list_runs", nil).Has(`"moody" paused`)
	d.expectArrived("fine:1 stop:1")
}

func TestASchedulesValuesFollowEditsAndTheirUndoing(t *testing.T) {
	t.Parallel()
	c := install(t).Caller(action.Owner, "s")
	expect := func(want string) {
		t.Helper()
		if got := string(c.Do("studio_workflows", nil).Result); !strings.Contains(got, want) {
			t.Fatalf("want %s in %s", want, got)
		}
	}
	save := func(variables []string, path string) {
		step := P{"action": "navigate", "params": P{"url": "http://127.0.0.1/" + path}}
		c.Do("save_workflow", P{"name": "Visit", "variables": variables, "steps": []P{step}})
	}
	save(words("page tab"), "{{page}}/{{tab}}")
	c.Do("schedule_workflow", P{"name": "Visit", "every": "day", "vars": P{"page": "report", "tab": "2"}})
	save(words("page"), "{{page}}")
	expect(`"vars":{"page":"report"}`)
	save(words("place"), "{{place}}")
	expect(`"vars":{"place":"report"}`)
	c.Do("schedule_workflow", P{"name": "Visit", "every": "day", "vars": P{"place": "summary"}})
	c.Do("undo_workflow", P{"name": "Visit"})
	c.Do("undo_workflow", P{"name": "Visit"})
	expect(`"vars":{"page":"summary","tab":"2"}`)
}

func TestDeletingAWorkflowStopsItsRuns(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	hanging := d.withMoods()
	id := idOf(d.c.Do("dispatch", P{"script": "Moody", "items": titled("a", "stop", "b"), "concurrency": 1, "wait": 0}))
	<-hanging
	d.c.Do("delete_workflow", P{"name": "moody"}).Has("Its run was stopped", "1 of 3")
	d.c.Fail(action.Stopped, "run_status", P{"run_id": id}).Has("Its workflow was deleted")
	d.expectArrived("a:1 stop:1")
}
