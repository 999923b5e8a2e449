package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/test/kit"
)

// withMoods adds the script "moody", for a form whose site stores each title and then answers as the title says.
func (d *depot) withMoods() (hanging <-chan struct{}) {
	came, presses := make(chan struct{}, 10), map[string]bool{}
	d.site.HandleFunc("/moody", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel=icon href=data:,><input><button onclick="const title = document.querySelector('input').value;
			const body = new URLSearchParams({title, press: Math.random()});
			fetch('/mood', {method: 'POST', body, signal: AbortSignal.timeout(title == 'abort' ? 700 : 1e6)})">Save</button>`)
	})
	d.site.HandleFunc("/mood", func(w http.ResponseWriter, r *http.Request) {
		title := r.FormValue("title")
		if title == "invalid" {
			w.WriteHeader(http.StatusUnprocessableEntity)
			return
		}
		// The browser sends a dropped request again by itself if its connection was not new, so presses are counted.
		d.with(func() {
			if !presses[r.FormValue("press")] {
				d.arrived[title]++
			}
			presses[r.FormValue("press")] = true
		})
		switch title {
		case "drop":
			panic(http.ErrAbortHandler)
		case "gateway":
			w.WriteHeader(http.StatusGatewayTimeout)
		case "stop", "stop one":
			came <- struct{}{}
			<-r.Context().Done()
		case "hang", "abort":
			<-r.Context().Done()
		}
	})
	d.steps("moody", strings.Replace(openForm, "form", "moody", 1), typeTitle, pressSave)
	return came
}

func TestAWriteThatTheBrowserSentAgainIsNotDone(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	var posts atomic.Int32
	d.site.HandleFunc("/shaky", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && posts.Add(1) == 1 {
			time.Sleep(500 * time.Millisecond) // The site stores the order, and then falls over.
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, `<!doctype html><link rel=icon href=data:,><form method=post><input name=title><button>Save</button></form>`)
	})
	d.steps("shaky", strings.Replace(openForm, "form", "shaky", 1), typeTitle, pressSave)
	d.c.Fail(action.OutcomeUnknown, "run_workflow", P{"name": "shaky", "vars": P{"title": "one"}}).Has("the site may have it twice")
	if d.c.Do("run_workflow", P{"name": "shaky", "vars": P{"title": "two"}}); posts.Load() != 3 {
		t.Errorf("the site had %d posts", posts.Load())
	}
}

func TestAWriteWithNoAnswerIsUnknown(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	hanging := d.withMoods()
	items := titled("drop", "gateway", "fine", "hang", "invalid")
	run := kit.Result[bulkRun](d.c.Try("dispatch", P{"script": "moody", "items": items, "timeout": "5s", "wait": 120}))
	results, _ := os.ReadFile(run.File)
	if run.Done != 1 || run.Unknown != 3 || run.Failed != 1 || strings.Count(string(results), ",unknown,OUTCOME_UNKNOWN,") != 3 {
		t.Fatalf("%+v:\n%s", run, results)
	}
	d.c.Try("resume_run", P{"run_id": run.ID, "retry": true}).Has("3 may or may not have taken effect")
	d.c.Fail(action.BadRequest, "dispatch", P{"script": "moody", "items": items}).
		Has("1 done already, 3 sent with an unknown outcome, and 1 new")
	d.expectArrived("drop:1 fine:1 gateway:1 hang:1")

	t.Log("a single run")
	d.with(func() { clear(d.arrived) })
	for _, title := range words("drop gateway") {
		run = kit.Result[bulkRun](d.c.Fail(action.OutcomeUnknown, "run_workflow", P{"name": "moody", "vars": P{"title": title}}))
		if d.c.Fail(action.OutcomeUnknown, "resume_run", P{"run_id": run.ID}); run.Unknown != 1 {
			t.Errorf("%s: %+v", title, run)
		}
	}
	d.c.Fail(action.RunHalted, "run_workflow", P{"name": "moody", "vars": P{"title": "invalid"}}).Has("status 422")
	checked := strings.Replace(pressSave, "}}", `}, "expect": [{"kind": "no_request_fails"}]}`, 1)
	d.steps("checked", strings.Replace(openForm, "form", "moody", 1), typeTitle, checked)
	d.c.Fail(action.OutcomeUnknown, "run_workflow", P{"name": "checked", "vars": P{"title": "abort"}})

	t.Log("a stop after the write has left")
	for name, params := range map[string]P{
		"dispatch":     {"script": "moody", "items": titled("stop"), "wait": 0},
		"run_workflow": {"name": "moody", "vars": P{"title": "stop one"}, "wait": 0},
	} {
		id := idOf(d.c.Do(name, params))
		<-hanging
		if run = kit.Result[bulkRun](d.c.Do("stop_run", P{"run_id": id})); run.Unknown != 1 || run.Failed != 0 {
			t.Errorf("%s: %+v", name, run)
		}
	}
	d.expectArrived("abort:1 drop:1 gateway:1 stop:1 stop one:1")
}
