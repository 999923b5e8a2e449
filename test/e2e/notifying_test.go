package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

// withDesktop starts a daemon, and gives a way to read the notifications that it has sent.
func withDesktop(t *testing.T) (in *kit.Install, announced func() string) {
	if runtime.GOOS != "linux" {
		t.Skip("it stands in for notify-send")
	}
	in, tools := install(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "notify-send"), []byte("#!/bin/sh\necho \"$*\" >>\"$HOME/announced\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	in.Env = append(in.Env, "PATH="+tools+":"+os.Getenv("PATH"))
	in.Run(0, words("daemon start"))
	return in, func() string {
		text, _ := os.ReadFile(filepath.Join(in.User, "announced"))
		return string(text)
	}
}

func TestAnAgentsQuestionIsAnnouncedOnTheDesktop(t *testing.T) {
	t.Parallel()
	in, announced := withDesktop(t)
	in.Caller(action.Agent, "app").Fail(action.ConfirmationRequired, "confirm_interaction_mode", P{"domain": "shop.test", "mode": "cdp_only"})
	kit.Eventually(t, "the notification", func() bool { return strings.Contains(announced(), "shop.test") })
}

func TestAScheduleAnnouncesOnlyWhatIsNew(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in, announced := withDesktop(t)
	site, c := kit.NewSite(t, nil), in.Caller(action.Owner, "s")
	var invoices atomic.Int32
	site.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><ul>")
		for n := range invoices.Load() {
			fmt.Fprintf(w, "<li>INV-%d", 1001+n)
		}
	})
	loop := P{"for_each": P{"rows": "ul"}, "steps": []P{{"action": "hover", "params": P{"selector": "li"}}, {"action": "get_page_text"}}}
	c.Do("save_workflow", P{"name": "Invoices", "steps": []P{{"action": "navigate", "params": P{"url": site.URL}}, loop}})
	c.Do("schedule_workflow", P{"name": "Invoices", "every": "week", "notify": true})
	for runs, count := range []int32{2, 2, 3} {
		invoices.Store(count)
		makeDue(in)
		kit.Eventually(t, "the run", func() bool { return strings.Count(c.Do("list_runs", nil).Text, `"Invoices" done`) > runs })
	}
	kit.Eventually(t, "the last notification", func() bool { return strings.Contains(announced(), "1 new row.") })
	if told := announced(); strings.Count(told, "\n") != 2 || !strings.Contains(told, "2 new rows.") {
		t.Errorf("want one for the first run and one for the third, got:\n%s", told)
	}
}
