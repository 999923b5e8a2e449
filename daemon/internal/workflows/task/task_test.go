package task

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/coretest"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

type P = coretest.P

// site is a page of text that stands in for the browser. Each step that is sent shows the next of its texts.
type site struct {
	Stepper
	page engine.Survey
	next []string
	sent int
}

func (s *site) Use(*action.Call, []workflow.Variable, workflow.Values) {}
func (s *site) Tabs() []string                                         { return []string{"t1"} }
func (s *site) HasLostPage() bool                                      { return false }
func (s *site) Forget()                                                {}
func (s *site) WasRefused(workflow.Step, replay.Attempt) bool          { return false }

func (s *site) With(context.Context, *action.Call, int, func(context.Context, *engine.Page) error) error {
	return errors.ErrUnsupported
}

func (s *site) Look(context.Context, *action.Call, int) (engine.Survey, error) { return s.page, nil }

func (s *site) Aim(_ context.Context, _ *action.Call, step workflow.Step) (map[string]any, []run.Candidate, error) {
	return maps.Clone(step.Params), nil, nil
}

func (s *site) Send(context.Context, *action.Call, workflow.Step, map[string]any) replay.Attempt {
	if s.sent < len(s.next) {
		s.page.Text = s.next[s.sent]
	}
	s.sent++
	return replay.Attempt{}
}

func (s *site) Verify(ctx context.Context, call *action.Call, step workflow.Step, _ replay.Attempt) error {
	return s.Check(ctx, call, step)
}

func (s *site) Check(_ context.Context, _ *action.Call, step workflow.Step) error {
	for _, check := range step.Expect {
		if !strings.Contains(s.page.Text, check.Value) {
			return action.Errorf(action.RunHalted, "It does not hold.")
		}
	}
	return nil
}

func serve(t *testing.T, dir home.Dir, s *site) *coretest.Core {
	c := coretest.Open(t, dir)
	s.page.URL = "https://example.com/"
	tasks := &Tasks{
		Home: dir, Store: c.Store, Policy: c.Policy, Runner: c.Runner, Dispatcher: c.Dispatcher, NewStepper: func([]string) Stepper { return s },
	}
	type input struct {
		URL string `json:"url,omitempty"`
		Key string `json:"key,omitempty"`
	}
	report := func(context.Context, *action.Call, input) (*engine.Report, error) {
		return &engine.Report{Tab: "t1"}, nil
	}
	c.Serve(append(tasks.Actions(),
		action.New(action.Spec{Name: "navigate", Effect: action.Reads}, report),
		action.New(action.Spec{Name: "press_key", Effect: action.ChangesPage, Page: true}, report),
	), tasks.Kind())
	return c
}

func expectState(t *testing.T, c *coretest.Core, want string) {
	t.Helper()
	var s State
	_ = json.Unmarshal(c.Expect("", coretest.Agent, "get_task", nil).Result, &s)
	if got := strings.TrimSpace(s.Status + " " + s.Pause); got != want {
		t.Fatalf("want the task %s, got %s", want, got)
	}
}

func press(key string) P { return P{"action": "press_key", "params": P{"key": key}} }

func TestATaskThatGetsNowherePauses(t *testing.T) {
	s := &site{next: []string{"It is 10:00:01", "It is 10:00:02", "It is 10:00:03"}, page: engine.Survey{Text: "It is 10:00:00"}}
	c := serve(t, home.Dir(t.TempDir()), s)
	c.Expect("", coretest.Agent, "start_task", P{"goal": "Order"})
	c.Expect("", coretest.Agent, "run_task_step", press("Tab"))
	c.Expect("", coretest.Agent, "run_task_step", press("Tab"))
	c.Expect(action.RunHalted, coretest.Agent, "run_task_step", press("Tab"))
	expectState(t, c, "paused repeating")
	c.Expect(action.RunHalted, coretest.Agent, "run_task_step", press("End"))
	if s.sent != 3 {
		t.Fatalf("%d steps were sent", s.sent)
	}

	c.Expect("", coretest.Agent, "resume_task", nil)
	for i := range mostIdleSteps - 1 {
		c.Expect("", coretest.Agent, "run_task_step", press(fmt.Sprint("F", i+1)))
	}
	c.Expect(action.RunHalted, coretest.Agent, "run_task_step", press("End"))
	expectState(t, c, "paused no_progress")
}

func TestATaskIsDoneOnlyWhenACheckPasses(t *testing.T) {
	c := serve(t, home.Dir(t.TempDir()), &site{next: []string{"Saved"}})
	saved := P{"kind": "text_present", "value": "Saved", "complete_on_pass": true}
	c.Expect("", coretest.Agent, "start_task", P{"goal": "Order"})
	c.Expect(action.RunHalted, coretest.Agent, "verify_task_step", saved)
	c.Expect("", coretest.Agent, "run_task_step", press("Enter"))
	expectState(t, c, "active")
	c.Expect("", coretest.Agent, "verify_task_step", saved)
	expectState(t, c, "done")
	c.Expect(action.BadRequest, coretest.Agent, "run_task_step", press("Enter"))
}

func TestAPlannedStepIsSentOnceEvenAcrossARestart(t *testing.T) {
	dir, s := home.Dir(t.TempDir()), &site{next: []string{"Saving"}}
	c := serve(t, dir, s)
	c.Expect("", coretest.Agent, "start_task", P{"goal": "Order"})
	step := P{"objective": "Send it", "action": press("Enter"), "verification": P{"kind": "text_present", "value": "Saved"}}
	c.Expect("", coretest.Agent, "set_task_plan", P{"steps": []P{step}})
	c.Expect(action.RunHalted, coretest.Agent, "run_planned_step", nil)
	c.Close()

	c = serve(t, dir, s)
	c.Expect(action.RunHalted, coretest.Agent, "run_planned_step", nil)
	s.page.Text = "Saved"
	c.Expect("", coretest.Agent, "run_planned_step", nil)
	expectState(t, c, "done")
	if s.sent != 1 {
		t.Errorf("it was sent %d times", s.sent)
	}
}

func TestATaskIsARun(t *testing.T) {
	c := serve(t, home.Dir(t.TempDir()), &site{})
	var s State
	_ = json.Unmarshal(c.Expect("", coretest.Agent, "start_task", P{"goal": "Order"}).Result, &s)
	c.Expect("", coretest.Agent, "run_status", P{"run_id": s.ID})
	c.Expect("", coretest.Agent, "stop_run", P{"run_id": s.ID})
	expectState(t, c, "cancelled")
}

func TestTheTasksOfAnEarlierReleaseBecomeRuns(t *testing.T) {
	dir := home.Dir(t.TempDir())
	c := coretest.Open(t, dir)
	earlier := P{"task_id": "k1", "goal": "Order", "status": "paused", "pause": "no_progress", "reason": "Stuck.", "steps": 5, "session": "s"}
	if err := c.Store.Put("task:k1", earlier); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		c.Close()
		c = serve(t, dir, &site{})
		expectState(t, c, "paused no_progress")
		if listed := c.Expect("", coretest.Agent, "list_tasks", nil).Text; strings.Count(listed, "Order") != 1 {
			t.Fatal(listed)
		}
	}
}
