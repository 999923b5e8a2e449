//go:build soak && unix

package apps

import (
	"slices"
	"testing"

	"architect-tool/test/kit"
)

// repaired is a replay that was done after the person had answered its pauses.
const repaired = "REPAIRED"

// releases are where each release of an app is, oldest first.
var releases = []struct {
	app   string
	start func(testing.TB, string) Site
	at    []string
}{
	{"wordpress", startWordpress, []string{"wordpress@bullseye", "wordpress", "wordpress@trixie"}},
	{"dokuwiki", startDokuwiki, []string{"", kit.Tool("dokuwiki@trixie")}},
	{"miniflux", startMiniflux, []string{"miniflux@2.0", "bin"}},
	{"jupyterlab", startJupyterlab, []string{"jupyterlab@3/bin", "bin"}},
}

// TestDrift shows an app's chores on its oldest release, and replays them on each later one. APPS and CASES choose some.
func TestDrift(t *testing.T) {
	var all score
	t.Cleanup(func() {
		t.Logf("in all: %d right, %d after repairs, %d halted, %d false successes",
			all.count(right), all.count(repaired), all.count(halted), all.count(falseSuccess))
		if all.count(falseSuccess) > 0 || all.count(right) == 0 {
			t.Error("want no false success")
		}
	})
	for _, app := range releases {
		if !chosen("APPS", app.app) {
			continue
		}
		t.Run(app.app, func(t *testing.T) {
			t.Parallel()
			// JupyterLab 3 takes the box for a new folder's name away again when it redraws its list.
			c, own := newCaller(t), slices.DeleteFunc(choresOf(app.app), func(one chore) bool { return one.name == "folder" })
			saved := teachAll(c, app.start(t, app.at[0]), own)
			for _, release := range app.at[1:] {
				site := app.start(t, release)
				site.SignIn(c)
				for _, one := range own {
					if lesson, isTaught := saved[one.name]; isTaught {
						all.add(one.tryLater(c, site, lesson))
					}
				}
			}
		})
	}
}

func teachAll(c kit.Caller, site Site, all []chore) map[string]kit.Reply {
	saved := map[string]kit.Reply{}
	site.SignIn(c)
	for _, one := range all {
		c.T.(*testing.T).Run(one.name, func(t *testing.T) {
			teacher := c
			teacher.T = t
			saved[one.name] = one.teach(teacher, site)
		})
	}
	return saved
}

// tryLater replays with the shown values, which the later release's fresh data has not seen.
func (one chore) tryLater(c kit.Caller, site Site, saved kit.Reply) string {
	reply, outcome := one.replay(c, site, saved, one.shown), right
	for answered := []int{}; reply.Error != nil; outcome = repaired {
		c.T.Logf("%s: %.400s", one.name, reply.Text)
		one.explain(c, site, one.shown)
		run := kit.Result[paused](reply)
		answer := run.answer(func() bool { return one.isDone(site, one.shown) })
		if answer == nil || len(slices.DeleteFunc(slices.Clone(answered), func(step int) bool { return step != run.Step })) > 2 {
			return halted
		}
		answer["run_id"], answer["wait"], answered = run.ID, 200, append(answered, run.Step)
		reply = c.Try("resume_run", answer)
	}
	if !one.isDone(site, one.shown) {
		c.T.Logf("%s is not done: %s", one.name, saved.Text)
		return falseSuccess
	}
	return outcome
}

type paused struct {
	ID           string `json:"run_id"`
	Step         int
	Held, Unlike bool
	Candidates   []struct{ Ref string }
}

// answer is the first button of the pause's card, or its first candidate. It is nil where the person would have to do more.
func (run paused) answer(isDone func() bool) P {
	switch {
	case run.Held:
		return P{"anyway": true}
	case run.Unlike && isDone():
		return P{"skip": true, "worked": true}
	case len(run.Candidates) > 0:
		return P{"selector": run.Candidates[0].Ref}
	}
	return nil
}
