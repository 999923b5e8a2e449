package task

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

const longestGoal = 500

type named struct {
	ID string `json:"task_id,omitempty" doc:"The session's open task by default." is:"positional"`
}

func (n named) id() string { return n.ID }

type valued struct {
	Vars map[string]any `json:"vars,omitempty" doc:"Values for {{name}} in steps." is:"secret"`
}

type startInput struct {
	Goal string `json:"goal" alias:"objective,description" is:"secret,positional"`
	URL  string `json:"url,omitempty" doc:"Open this first." alias:"start_url" is:"url,positional"`
	valued
}

type workflowInput struct {
	Name   string         `json:"name" alias:"workflow" is:"positional"`
	Vars   map[string]any `json:"vars,omitempty" alias:"variables" is:"secret"`
	Origin string         `json:"origin,omitempty" doc:"Replaces the scheme, host and port where it starts."`
}

type stepInput struct {
	named
	Action any              `json:"action" doc:"An action on a page."`
	Params map[string]any   `json:"params,omitempty" alias:"arguments" is:"secret"`
	Expect []workflow.Check `json:"expect,omitempty" alias:"verification" doc:"What must then hold."`
	valued
}

type verifyInput struct {
	named
	Kind      string `json:"kind" enum:"url_includes,url_equals,title_includes,text_present,text_absent,locator_visible,locator_hidden,interactive_count_at_least"`
	Value     string `json:"value" alias:"text,url,title,selector,locator,count,expected" is:"secret"`
	Completes bool   `json:"complete_on_pass,omitempty" doc:"The task is done if it holds."`
	valued
}

type logInput struct {
	named
	Limit int `json:"limit,omitempty" doc:"The latest 20 by default."`
}

type resumeInput struct {
	named
	OnThisPage bool `json:"on_this_page,omitempty" doc:"Go on although this page asks for a password."`
}

type checkpointInput struct {
	named
	Name string `json:"name,omitempty" alias:"checkpoint,checkpoint_id,label"`
}

type planInput struct {
	named
	Steps []planStep `json:"steps" alias:"plan" is:"secret"`
	valued
}

type plannedInput struct {
	named
	Retry    bool   `json:"retry,omitempty" doc:"Do a step again that was sent."`
	Selector string `json:"selector,omitempty" doc:"The element that the step means." alias:"ref"`
	valued
}

type saveInput struct {
	named
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Variables   []string `json:"variables,omitempty" doc:"A name for each literal text that was typed, in order."`
}

func spec(name, summary string) action.Spec {
	return action.Spec{Name: name, Group: "tasks", Effect: action.Manages, Steps: true, Summary: summary}
}

// offPage is the spec of an action that touches no page.
func offPage(name string, effect action.Effect, summary string) action.Spec {
	return action.Spec{Name: name, Group: "tasks", Effect: effect, WhileStopped: true, Summary: summary}
}

// inTurn declares an action that has its task to itself.
func inTurn[In interface{ id() string }](ts *Tasks, spec action.Spec, handle func(context.Context, *work, In) error) action.Action {
	return action.New(spec, func(ctx context.Context, call *action.Call, in In) (*Reply, error) {
		return ts.on(ctx, call, in.id(), func(ctx context.Context, w *work) error { return handle(ctx, w, in) })
	})
}

// Actions start, step through and keep tasks.
func (ts *Tasks) Actions() []action.Action {
	return []action.Action{
		action.New(spec("start_task", "Start a task in the current tab. It is done only when a check passes, and pauses when it gets nowhere."), ts.start),
		inTurn(ts, spec("observe_task", "The outline of a task's page, and how the task stands."), observe),
		inTurn(ts, spec("run_task_step", "Run one action in a task, and check what it should cause."), runStep),
		inTurn(ts, spec("verify_task_step", "Check a task's page."), verifyStep),
		action.New(offPage("get_task", action.Reads, "How a task stands."), ts.get),
		action.New(offPage("get_task_log", action.Reads, "A task's redacted evidence."), ts.getLog),
		action.New(offPage("list_tasks", action.Reads, "The tasks, latest first."), ts.list),
		action.New(offPage("cancel_task", action.Manages, "End a task without completing it."), ts.cancel),
		inTurn(ts, spec("resume_task", "Go on with a paused task."), func(ctx context.Context, w *work, in resumeInput) error { return w.resume(ctx, in.OnThisPage) }),
		inTurn(ts, spec("create_task_checkpoint", "Note a task's address and its page's fingerprint."), func(ctx context.Context, w *work, in checkpointInput) error {
			if w.run.IsOver() {
				return w.refusal()
			}
			return w.mark(ctx, in.Name)
		}),
		inTurn(ts, spec("restore_task_checkpoint", "Open a checkpoint's address and compare the fingerprint. It undoes nothing."), func(ctx context.Context, w *work, in checkpointInput) error {
			if w.run.IsOver() {
				return w.refusal()
			}
			return w.restore(ctx, in.Name)
		}),
		inTurn(ts, spec("set_task_plan", "Give a task its steps, each with a check."), setPlan),
		inTurn(ts, spec("run_planned_step", "Run the plan's next step. The plan advances only when its check passes."), runPlanned),
		action.New(offPage("save_task_as_workflow", action.Manages, "Save what a task did. Typed text must be variables."), ts.saveWorkflow),
		action.New(spec("start_workflow", "Start a task whose plan is a saved workflow, for run_planned_step."), ts.startWorkflow),
	}
}

func (ts *Tasks) start(ctx context.Context, call *action.Call, in startInput) (*Reply, error) {
	if strings.TrimSpace(in.Goal) == "" || len(in.Goal) > longestGoal {
		return nil, action.Errorf(action.BadRequest, "A goal is from 1 to %d bytes long.", longestGoal).WithHint("Say in a sentence what is to be done.")
	}
	if err := checkVars(in.Vars); err != nil {
		return nil, err
	}
	name, params := "read_page", map[string]any{}
	if in.URL != "" {
		name, params["url"] = "navigate", in.URL
	} else if session.Of(call).CurrentTab() == "" {
		name, params["url"] = "navigate", "about:blank"
	}
	first := call.Step(ctx, name, params)
	var report engine.Report
	if err := cmp.Or(first.Err(), json.Unmarshal(first.Result, &report)); err != nil {
		return nil, err
	}
	return ts.begin(ctx, call, in.Goal, report.Tab, func(ctx context.Context, w *work) error {
		_ = w.set(in.Vars) // They have been checked.
		w.reply.say("Task %s", w.run.ID)
		w.reply.include(first)
		if address := cmp.Or(in.URL, report.URL); address != "about:blank" {
			w.keep([]workflow.Step{{Action: "navigate", Params: map[string]any{"url": address}}})
		}
		page, _ := w.stepper.Look(ctx, w.call, w.Tab) // The next step says why it cannot be read.
		w.note(ctx, "Start", "ok", page, nil)
		return w.stopAtWall(ctx, page)
	})
}

func (ts *Tasks) startWorkflow(ctx context.Context, call *action.Call, in workflowInput) (*Reply, error) {
	flow, err := ts.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	values, err := flow.Resolve(in.Vars, ts.Vault.Stored)
	if err == nil && in.Origin != "" {
		err = flow.MoveTo(in.Origin)
	}
	if err == nil && slices.ContainsFunc(flow.Steps, func(step workflow.Step) bool { return step.IsBlock() || step.Calls() }) {
		err = action.Errorf(action.BadRequest, "%s has a loop, a condition or a call, and a plan is a straight line.", flow.Name).
			WithHint("Use run_workflow.")
	}
	if err == nil {
		err = flow.CheckSteps(call, values)
	}
	turn := session.Of(call)
	if err == nil && turn.CurrentTab() == "" {
		err = call.Step(ctx, "tabs", map[string]any{"op": "new"}).Err()
	}
	if err != nil {
		return nil, err
	}
	return ts.begin(ctx, call, flow.Name, turn.CurrentTab(), func(ctx context.Context, w *work) error {
		w.follow(flow, values)
		w.note(ctx, "Start", "ok", engine.Survey{}, nil)
		w.reply.say("Task %s. Each run_planned_step does one step.", w.run.ID)
		w.concludePlan(ctx, engine.Survey{})
		return nil
	})
}

func observe(ctx context.Context, w *work, _ named) error {
	read := w.call.Step(ctx, "read_page", map[string]any{"tab": w.stepper.TabID(w.Tab)})
	if w.reply.include(read); read.Error != nil {
		return read.Error
	}
	// A pause is something to observe, and no failure to do so.
	if page, err := w.stepper.Look(ctx, w.call, w.Tab); err == nil && w.ready(ctx) == nil {
		_ = w.stopAtWall(ctx, page)
	}
	w.reply.say("%s", stateOf(w.run.Record, w.progress).line())
	return nil
}

func runStep(ctx context.Context, w *work, in stepInput) error {
	step, err := stepOf(in.Action, in.Params, in.Expect)
	if err = cmp.Or(err, w.ready(ctx), w.set(in.Vars)); err != nil {
		return err
	}
	w.ByAgent = w.ByAgent || w.call.Caller.Role != action.Owner
	return w.take(ctx, step)
}

func verifyStep(ctx context.Context, w *work, in verifyInput) error {
	// A task that is stuck may have reached its goal all the same.
	if err := w.ready(ctx); err != nil && (w.run.Status == run.Stopped || w.Pause == atLogin || w.Pause == forPerson) {
		return err
	}
	if err := w.set(in.Vars); err != nil {
		return err
	}
	return w.check(ctx, workflow.Check{Kind: in.Kind, Value: in.Value}, in.Completes)
}

func setPlan(_ context.Context, w *work, in planInput) error {
	if w.run.IsOver() {
		return w.refusal()
	}
	if err := w.set(in.Vars); err != nil {
		return err
	}
	return w.setPlan(in.Steps)
}

func runPlanned(ctx context.Context, w *work, in plannedInput) error {
	if err := cmp.Or(w.ready(ctx), w.set(in.Vars)); err != nil {
		return err
	}
	return w.advance(ctx, in.Retry, in.Selector)
}

func (ts *Tasks) get(_ context.Context, call *action.Call, in named) (*details, error) {
	t, err := ts.find(call, in.ID)
	if err != nil {
		return nil, err
	}
	record := t.handle.Record()
	saved := progressOf(record)
	d := &details{State: stateOf(record, saved), Checkpoints: saved.Checkpoints, isOver: record.IsOver()}
	for _, one := range saved.Plan {
		d.Objectives = append(d.Objectives, one.Objective)
	}
	return d, nil
}

func (ts *Tasks) getLog(_ context.Context, call *action.Call, in logInput) (*taskLog, error) {
	t, err := ts.find(call, in.ID)
	if err != nil {
		return nil, err
	}
	log := progressOf(t.handle.Record()).Log
	return &taskLog{t.handle.ID, log[max(0, len(log)-cmp.Or(max(in.Limit, 0), 20)):]}, nil
}

func (ts *Tasks) list(_ context.Context, call *action.Call, _ action.None) (*listing, error) {
	states := []State{}
	for _, h := range ts.Runner.OfKind(kindName) {
		if record := h.Record(); call.Caller.Reaches(record.Session) {
			states = append(states, stateOf(record, progressOf(record)))
		}
	}
	slices.SortFunc(states, func(a, b State) int { return b.Updated.Compare(a.Updated) })
	return &listing{states}, nil
}

func (ts *Tasks) cancel(ctx context.Context, call *action.Call, in named) (*Reply, error) {
	t, err := ts.find(call, in.ID)
	if err != nil {
		return nil, err
	}
	t.handle.Interrupt(ctx)
	return t.inTurn(ctx, call, func(ctx context.Context, w *work) error {
		if w.run.IsOver() {
			return w.refusal()
		}
		w.end(ctx, cancellation, engine.Survey{})
		w.reply.say("What it did on the site stays done.")
		return nil
	})
}

func (ts *Tasks) saveWorkflow(ctx context.Context, call *action.Call, in saveInput) (shown *workflow.Shown, err error) {
	_, err = ts.on(ctx, call, in.ID, func(_ context.Context, w *work) error {
		flow, err := w.asWorkflow(in.Variables)
		if err != nil {
			return err
		}
		if flow.Name, flow.Description = in.Name, cmp.Or(in.Description, w.redact(w.Goal)); w.ByAgent {
			flow.Author = workflow.ByAgent
		}
		flow.SignedBy(call.Caller)
		replaces := ts.Library.Has(in.Name)
		if err := ts.Library.MayChange(call.Caller, in.Name); err != nil {
			return err
		}
		if err := ts.Library.Save(flow, "Saved from a task"); err != nil {
			return err
		}
		if shown = ts.Library.Show(flow); replaces {
			call.Note("It replaces a workflow of that name, which undo_workflow brings back.")
		}
		if w.run.Status != run.Done {
			call.Note("The task is %s: no check has shown that these steps reach its goal.", statusOf(w.run.Status))
		}
		return nil
	})
	call.Target = in.Name
	return shown, err
}
