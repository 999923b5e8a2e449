package run_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/coretest"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/internal/home"
)

type P = coretest.P

var owner, agent = coretest.Owner, coretest.Agent

type work = func(context.Context, *run.Handle) run.Outcome

// job does the same work at its start and at each resumption.
type job struct {
	handle *run.Handle
	work   work
}

func (j *job) Start() error {
	j.handle.Launch(func(ctx context.Context) run.Outcome { return j.work(ctx, j.handle) })
	return nil
}

func (j *job) Resume(_ context.Context, _ *action.Call, in run.Resumption) error {
	if now := j.handle.Record(); now.Status != run.Paused {
		return in.NotPaused(now.Run)
	}
	return j.Start()
}

func (j *job) Stop(context.Context) string        { return "" }
func (j *job) Report(r run.Run) (*run.Run, error) { return run.ReportSteps(r) }

var paused = run.Outcome{Status: run.Paused, Code: action.RunHalted, Reason: "It is unsure."}

// serve opens a core whose action "order" starts a run of some work.
func serve(t *testing.T, dir home.Dir, do work) *coretest.Core {
	c := coretest.Open(t, dir)
	newJob := func(h *run.Handle) run.Job { return &job{h, do} }
	start := func(ctx context.Context, call *action.Call, in run.Waiting) (*run.Run, error) {
		h, err := c.Start(call, run.Run{Kind: "order", Workflow: "Order", Step: 1, Steps: 2}, newJob)
		if err != nil {
			return nil, err
		}
		return h.Await(ctx, call, in)
	}
	restore := func(h *run.Handle) run.Job {
		if h.Record().Status == run.Running {
			h.Conclude(paused)
		}
		return newJob(h)
	}
	c.Serve([]action.Action{action.New(action.Spec{Name: "order", Effect: action.Manages}, start)}, run.Kind{Name: "order", Restore: restore})
	return c
}

func runOf(t *testing.T, reply action.Reply) (r run.Run, named P) {
	t.Helper()
	if err := json.Unmarshal(reply.Result, &r); err != nil {
		t.Fatal(err)
	}
	return r, P{"run_id": r.ID}
}

func sendAndHang(ctx context.Context, h *run.Handle) run.Outcome {
	_ = h.Update(func(r *run.Record) { r.Sent = true })
	<-ctx.Done()
	return run.Outcome{Status: run.Failed}
}

func TestLongWorkGoesOnAfterItsCallerStopsWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := serve(t, home.Dir(t.TempDir()), func(context.Context, *run.Handle) run.Outcome {
			time.Sleep(time.Minute)
			return run.Outcome{Status: run.Done}
		})
		began := time.Now()
		r, named := runOf(t, c.Expect("", agent, "order", nil))
		if r.Status != run.Running || time.Since(began) != 40*time.Second {
			t.Fatalf("it was %s after %v", r.Status, time.Since(began))
		}
		c.Expect(action.BadRequest, agent, "resume_run", P{"run_id": r.ID, "vars": P{"amount": 12}})
		if r, _ = runOf(t, c.Expect("", agent, "run_status", named)); r.Status != run.Done || time.Since(began) != time.Minute {
			t.Fatalf("it was %s after %v", r.Status, time.Since(began))
		}
		c.Expect(action.BadRequest, agent, "stop_run", named)
		c.Expect(action.BadRequest, agent, "resume_run", named)
	})
}

func TestAStoppedRunSaysThatItsStepWasSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := serve(t, home.Dir(t.TempDir()), sendAndHang)
		_, named := runOf(t, c.Expect("", agent, "order", nil))
		c.Expect("", agent, "stop_run", named)
		r, _ := runOf(t, c.Expect(action.Stopped, agent, "run_status", named))
		if r.Unknown != 1 || !strings.Contains(r.Reason, "may have taken effect") {
			t.Errorf("%+v", r)
		}
	})
}

func TestWhatWasSentOutlastsARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := home.Dir(t.TempDir())
		c := serve(t, dir, sendAndHang)
		_, named := runOf(t, c.Expect("", agent, "order", nil))
		c.Close()
		c = serve(t, dir, func(context.Context, *run.Handle) run.Outcome { return run.Outcome{Status: run.Done} })
		if r, _ := runOf(t, c.Expect(action.RunHalted, agent, "run_status", named)); !r.Sent || r.Status != run.Paused {
			t.Fatalf("%+v", r)
		}
		if r, _ := runOf(t, c.Expect("", agent, "resume_run", named)); r.Sent || r.Status != run.Done {
			t.Fatalf("%+v", r)
		}
	})
}

func TestAStopAlsoEndsWhatWasSetGoingWhileItWaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hasLetGo := false
		c := serve(t, home.Dir(t.TempDir()), func(ctx context.Context, h *run.Handle) run.Outcome {
			<-ctx.Done()
			h.Launch(func(ctx context.Context) run.Outcome {
				<-ctx.Done()
				hasLetGo = true
				return paused
			})
			return paused
		})
		_, named := runOf(t, c.Expect("", agent, "order", nil))
		if r, _ := runOf(t, c.Expect("", agent, "stop_run", named)); !hasLetGo || r.Status != run.Stopped {
			t.Errorf("it is %s, and its work has let go: %v", r.Status, hasLetGo)
		}
	})
}

func TestAWatcherEndsWithThePause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hasActed, hasEnded := false, false
		c := serve(t, home.Dir(t.TempDir()), func(_ context.Context, h *run.Handle) run.Outcome {
			outcome := paused
			outcome.Watch = func(ctx context.Context) {
				<-ctx.Done()
				h.IfStillPaused(ctx, func() { hasActed = true })
				hasEnded = true
			}
			return outcome
		})
		_, named := runOf(t, c.Expect(action.RunHalted, agent, "order", nil))
		c.Expect("", agent, "stop_run", named)
		synctest.Wait()
		if hasActed || !hasEnded {
			t.Errorf("the watcher has acted: %v, and ended: %v", hasActed, hasEnded)
		}
	})
}

func TestARunIsItsSessionsAndTheOwners(t *testing.T) {
	c := serve(t, home.Dir(t.TempDir()), func(context.Context, *run.Handle) run.Outcome { return paused })
	r, named := runOf(t, c.Expect(action.RunHalted, agent, "order", nil))
	stranger := agent
	stranger.Session = "other"
	for _, name := range []string{"run_status", "resume_run", "stop_run"} {
		c.Expect(action.NotFound, stranger, name, named)
	}
	if strings.Contains(c.Expect("", stranger, "list_runs", nil).Text, r.ID) ||
		!strings.Contains(c.Expect("", owner, "list_runs", nil).Text, r.ID) {
		t.Error("it is not listed for the owner alone")
	}
}

func TestThePersonMustBeThroughTwiceRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		looks := 0
		flickers := func(context.Context) (bool, error) { looks++; return looks != 2, nil }
		if !run.AwaitPerson(t.Context(), flickers) || looks != 4 {
			t.Errorf("it looked %d times", looks)
		}
		began := time.Now()
		if run.AwaitPerson(t.Context(), func(context.Context) (bool, error) { return false, nil }) || time.Since(began) != run.PersonTimeout {
			t.Errorf("it waited for %v", time.Since(began))
		}
	})
}

func TestAResumptionNeverGainsRights(t *testing.T) {
	if as, err := run.ResumedBy(agent, owner); err != nil || as.Role != action.Agent {
		t.Errorf("an agent resumes the owner's run as %s: %v", as.Role, err)
	}
	reader := agent
	reader.ReadOnly = true
	if _, err := run.ResumedBy(reader, agent); err == nil {
		t.Error("a read-only caller resumed a run that writes")
	}
}
