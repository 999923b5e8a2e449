package e2e

import (
	"bytes"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"architect-tool/action"
	"architect-tool/test/kit"
)

const (
	openForm  = `{"action": "navigate", "params": {"url": "SITE/form"}}`
	typeTitle = `{"action": "type", "params": {"selector": "input", "text": "{{title}}"}}`
	pressSave = `{"action": "click", "params": {"selector": "button"}}`
	askPerson = `{"action": "ask_human", "params": {"message": "Go on?"}}`
)

func (d *depot) steps(name string, steps ...string) {
	d.script(name, `{"variables": ["title"], "steps": [`+strings.Join(steps, ",")+`]}`)
}

func (d *depot) crash() {
	kit.Kill(d.Daemon().PID)
	kit.Eventually(d.T, "the browser end", func() bool { return len(kit.Processes("--user-data-dir="+d.User)) == 0 })
}

func (d *depot) expectArrived(want string) {
	d.T.Helper()
	got := ""
	d.with(func() { got = fmt.Sprint(d.arrived) })
	if got != "map["+want+"]" {
		d.T.Fatalf("the site has %s, and should have %s", got, want)
	}
}

// alter runs a statement on whichever of the home's databases has the runs.
func alter(in *kit.Install, statement string) {
	in.T.Helper()
	paths, _ := filepath.Glob(in.Home.Path("*.db"))
	for _, path := range paths {
		db, _ := sql.Open("sqlite", "file:"+path+"?_pragma=busy_timeout(10000)")
		_, hasNone := db.Exec("SELECT 1 FROM sent_rows LIMIT 0")
		var err error
		if hasNone == nil {
			_, err = db.Exec(statement)
		}
		if _ = db.Close(); err != nil {
			in.T.Fatal(err)
		}
		if hasNone == nil {
			return
		}
	}
	in.T.Fatal("no database has the runs")
}

// expectNotStored searches all that the daemon has written, but for the browser's profile.
func expectNotStored(in *kit.Install, text string) {
	in.T.Helper()
	_ = filepath.WalkDir(string(in.Home), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == "profiles" {
			return fs.SkipDir
		}
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
			in.T.Errorf("%s has %q", path, text)
		}
		return nil
	})
}

func idOf(reply kit.Reply) string { return kit.Result[bulkRun](reply).ID }

func TestWhatAResumeChangesOutlastsARestart(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.steps("order", askPerson, askPerson, openForm, typeTitle, pressSave)
	id := idOf(d.c.Fail(action.NeedsHuman, "run_workflow", P{"name": "order", "vars": P{"title": "120"}}))
	d.c.Fail(action.NeedsHuman, "resume_run", P{"run_id": id, "vars": P{"title": "12"}})
	d.crash()
	d.c.Do("resume_run", P{"run_id": id})
	d.expectArrived("12:1")

	t.Log("an agent's value keeps the run to an agent's rights")
	id = idOf(d.c.Fail(action.NeedsHuman, "run_workflow", P{"name": "order", "vars": P{"title": "own"}}))
	d.Caller(action.Agent, "bulk").Fail(action.NeedsHuman, "resume_run", P{"run_id": id, "vars": P{"title": "agent's"}})
	d.crash()
	d.c.Fail(action.ConfirmationRequired, "resume_run", P{"run_id": id})
	d.expectArrived("12:1")
}

func TestWhatAResumeCannotSaveIsNotUsed(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.steps("order", askPerson, openForm, typeTitle, pressSave)
	single := idOf(d.c.Fail(action.NeedsHuman, "run_workflow", P{"name": "order", "vars": P{"title": "120"}}))
	many := idOf(d.c.Fail(action.RunHalted, "dispatch", P{"script": "enter", "items": titled("a", "b"), "action_budget": 3}))
	alter(d.Install, `CREATE TRIGGER one BEFORE INSERT ON state WHEN new.key LIKE 'plan:%' BEGIN SELECT raise(ABORT, 'no room'); END;
		CREATE TRIGGER many BEFORE UPDATE ON bulks BEGIN SELECT raise(ABORT, 'no room'); END`)
	d.c.Fail(action.Internal, "resume_run", P{"run_id": single, "vars": P{"title": "12"}})
	d.c.Fail(action.Internal, "resume_run", P{"run_id": many, "action_budget": 6})
	alter(d.Install, "DROP TRIGGER one; DROP TRIGGER many")
	d.c.Do("resume_run", P{"run_id": single})
	d.c.Fail(action.RunHalted, "resume_run", P{"run_id": many}).Has("action_budget of 3")
	d.expectArrived("120:1 a:1")
}

func TestACorrectedValueReplacesTheOneThatWasEntered(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.steps("order", openForm, typeTitle, askPerson, pressSave)
	id := idOf(d.c.Fail(action.NeedsHuman, "run_workflow", P{"name": "order", "vars": P{"title": "120"}}))
	d.c.Do("resume_run", P{"run_id": id, "vars": P{"title": "12"}})
	d.expectArrived("12:1")

	d.steps("late", openForm, typeTitle, pressSave, askPerson)
	id = idOf(d.c.Fail(action.NeedsHuman, "run_workflow", P{"name": "late", "vars": P{"title": "50"}}))
	d.c.Fail(action.BadRequest, "resume_run", P{"run_id": id, "vars": P{"title": "5"}}).Has("Step 2 has used the earlier value")

	arrived, release := d.site.Hold("/slow", "Ready")
	defer release()
	d.steps("slow", strings.Replace(openForm, "form", "slow", 1), typeTitle)
	id = idOf(d.c.Do("run_workflow", P{"name": "slow", "vars": P{"title": "70"}, "wait": 0}))
	<-arrived
	d.c.Fail(action.BadRequest, "resume_run", P{"run_id": id, "vars": P{"title": "7"}}).Has("not paused")
}

func TestAPoolsKeysAreNotStoredInTheClear(t *testing.T) {
	t.Parallel()
	d, g := newDepot(t), newGrid(t, 1)
	id := idOf(d.c.Fail(action.RunHalted, "dispatch", P{"script": "enter", "items": titled("a", "b"), "pool": g.addresses, "limit": 1}))
	d.crash()
	expectNotStored(d.Install, "key-of")
	d.c.Do("resume_run", P{"run_id": id}).Has("2 of 2")
	d.expectArrived("a:1 b:1")

	t.Log("nor are those that an earlier release stored")
	d.Run(0, words("daemon stop"))
	alter(d.Install, `UPDATE bulks SET plan = json_set(plan, '$.pace.pool[0]', '`+g.addresses[0]+`');
		DELETE FROM state WHERE key = 'runs-upgraded'`)
	d.c.Do("list_runs", nil).Has("2 of 2")
	d.Run(0, words("daemon stop"))
	expectNotStored(d.Install, "key-of")
}
