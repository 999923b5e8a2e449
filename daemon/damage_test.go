package daemon_test

import (
	"os"
	"path/filepath"
	"testing"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/internal/notice"
	"architect-tool/test/kit"
)

func TestDamageLosesNoScheduleAndIsToldToThePerson(t *testing.T) {
	t.Parallel()
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	stop := serve(dir)
	person, agent := callerOn(t, dir, action.Owner, "cli", action.BrowserChoice{}), callerOn(t, dir, action.Agent, "app", action.BrowserChoice{})
	person.Do("save_workflow", P{"name": "look", "steps": []P{{"action": "navigate", "params": P{"url": "https://example.com"}}}})
	person.Do("schedule_workflow", P{"name": "look", "every": "week"})
	person.Do("pin_workflow", P{"name": "look"})
	agent.Do("remember", P{"key": "colour", "value": "teal"})
	stop()
	for _, name := range []string{"architect.db", "state.db", "memory.db"} {
		_ = os.WriteFile(dir.Path(name), []byte("not a database, but a long enough text"), 0o600)
	}

	stop = serve(dir)
	agent.Do("recall", P{"key": "colour"}).Has("Tell the person", "teal")
	person.Do("get_policy", nil).Has("Lost: the list of past activity", "schedules", "notes", "Nothing was lost")
	person.Do("studio_workflows", nil).Has(`"pinned":true`, `"every":"week"`)
	stop()

	t.Cleanup(serve(dir))
	if cards := kit.Result[struct{ Notices []notice.Notice }](person.Do("studio_state", nil)).Notices; len(cards) != 3 {
		t.Errorf("Studio shows %v", cards)
	}
	person.Do("check_health", nil).Has("Lost: the list of past activity")
	agent.Fail(action.Forbidden, "dismiss_notices", nil)
	person.Do("dismiss_notices", nil)
	person.Do("studio_state", nil).Lacks("Lost:")
}
