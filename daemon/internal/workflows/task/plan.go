package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

const mostPlanned = 100

// planned is a step of a plan.
type planned struct {
	Objective string        `json:"objective"`
	Step      workflow.Step `json:"step"`
	// Follows marks a step that runs in whichever tab the task is using by then.
	Follows bool `json:"follows,omitempty"`
}

type planStep struct {
	Objective    string           `json:"objective"`
	Action       any              `json:"action" doc:"{action, params}, or an action's name."`
	Params       map[string]any   `json:"params,omitempty" doc:"With an action's name."`
	Verification []workflow.Check `json:"verification" alias:"expect,verify" doc:"A check, or several."`
}

// stepOf reads an action that is given by its name, or as a whole step.
func stepOf(given any, params map[string]any, checks []workflow.Check) (step workflow.Step, err error) {
	switch given := given.(type) {
	case string:
		step = workflow.Step{Action: given, Params: params}
	case map[string]any:
		step, err = action.Decode[workflow.Step](given)
	}
	if _, isWhole := given.(map[string]any); err != nil || step.Action == "" || step.Calls() || step.Tab != 0 || step.Optional ||
		isWhole && params != nil {
		return step, action.Errorf(action.BadRequest, "action is an action's name, or {action, params}.").WithHint(`Write it like {"action":"click","params":{"selector":"text=Save"}}.`)
	}
	step.Expect = append(step.Expect, checks...)
	return step, nil
}

// setPlan checks every step before it replaces the plan.
func (w *work) setPlan(given []planStep) error {
	if len(given) > mostPlanned {
		return action.Errorf(action.TooLarge, "A plan has at most %d steps.", mostPlanned).WithHint("Split the task.")
	}
	steps := make([]workflow.Step, len(given))
	for i, one := range given {
		step, err := stepOf(one.Action, one.Params, one.Verification)
		if err == nil {
			steps[i], err = w.declared(step)
		}
		if err == nil && len(step.Expect) == 0 {
			err = action.Errorf(action.BadRequest, "It has no verification.").WithHint(`Give one such as {"kind":"text_present","value":"Saved"}.`)
		}
		if failure := action.AsError(err); failure != nil {
			return action.Errorf(failure.Code, "Step %d: %s The plan was not set.", i+1, failure.Message).WithHint("%s", failure.Hint)
		}
	}
	for i := range steps {
		steps[i] = w.withoutLiterals(steps[i])
	}
	plan := make([]planned, len(steps))
	for i, step := range steps {
		plan[i] = planned{fmt.Sprintf("%.300s", w.redact(given[i].Objective)), w.storable(step), true}
	}
	w.adopt(plan, steps, w.call.Caller.Role != action.Owner)
	w.reply.say("The plan has %s.", action.Count(len(plan), "step"))
	return nil
}

func (w *work) adopt(plan []planned, exact []workflow.Step, byAgent bool) {
	if w.Pause == forPerson {
		w.run.Continue()
		w.Pause = ""
	}
	w.Plan, w.exact, w.Passed, w.run.Sent, w.attempt, w.rewinds, w.ByAgent = plan, exact, 0, false, nil, false, w.ByAgent || byAgent
}

// follow makes a workflow's steps the plan.
func (w *work) follow(flow *workflow.Workflow, values workflow.Values) {
	plan := make([]planned, len(flow.Steps))
	for i, step := range flow.Steps {
		spec, _ := action.Lookup(w.ts.Dispatcher.Specs(), step.Action)
		if spec != nil {
			step.Action = spec.Name
		}
		plan[i] = planned{Objective: step.Sentence(), Step: step}
	}
	w.adopt(plan, nil, flow.Author == workflow.ByAgent || flow.Author == workflow.Imported)
	w.Flow.Variables, w.values = flow.Variables, values
	for _, variable := range flow.Variables {
		if variable.Secret {
			w.ts.Policy.Learn(values[variable.Name])
		}
	}
}

func (w *work) plannedSteps() []workflow.Step {
	if w.exact != nil {
		return w.exact
	}
	steps := make([]workflow.Step, len(w.Plan))
	for i, one := range w.Plan {
		steps[i] = one.Step
	}
	return steps
}

// advance runs the plan's next step, or checks it again if it was sent before.
func (w *work) advance(ctx context.Context, retry bool, selector string) error {
	if w.Passed >= len(w.Plan) {
		return action.Errorf(action.BadRequest, "Task %s has no planned step left.", w.run.ID).WithHint("set_task_plan gives it a plan.")
	}
	if w.ByAgent {
		w.call.Caller.Role = action.Agent
	}
	w.run.Sent = w.run.Sent && !retry
	if w.rewinds && !w.run.Sent && selector == "" {
		// Sending a form that has been emptied would be wrong.
		from, lost := replay.Rewind(w.plannedSteps(), w.Passed)
		if from < w.Passed {
			w.reply.say("What had been entered may be gone, so the plan goes back to step %d.", from+1)
		}
		if w.Passed, w.rewinds = from, false; lost {
			return action.Errorf(action.RunHalted, "The page was loaded anew, and what earlier steps entered cannot safely be entered again. Nothing was done.").
				WithHint("See that the form is complete, then use run_planned_step.")
		}
	}
	w.rewinds = false
	step := w.plannedSteps()[w.Passed]
	if w.Plan[w.Passed].Follows {
		step.Tab = w.Tab
	}
	if selector != "" {
		if step.Target == nil && step.Params["selector"] == nil || w.run.Sent {
			return action.Errorf(action.BadRequest, "Step %d needs no element now.", w.Passed+1).WithHint("Leave selector out, or add retry to do a step again that was sent.")
		}
		step.Params = workflow.Values{}.Params(step.Params)
		step.Target, step.Learned, step.Params["selector"] = nil, nil, selector
	}
	var err error
	switch {
	case step.Action == "ask_human":
		return w.pause(ctx, forPerson, "The person is to do this: "+w.values.Text(fmt.Sprint(step.Params["message"])), engine.Survey{})
	case w.run.Sent:
		err = w.recheck(ctx, step)
	default:
		err = w.perform(ctx, step, true)
	}
	if failure := action.AsError(err); failure != nil {
		told := *failure
		told.Message = fmt.Sprintf("Step %d of %d has not passed. %s", w.Passed+1, len(w.Plan), failure.Message)
		if w.run.Sent && w.run.Status == run.Running {
			told.Hint = `It was sent, and is not repeated unasked: run_planned_step checks it again, and "retry":true does it again. set_task_plan replaces the plan.`
		}
		return &told
	}
	w.Passed, w.run.Sent, w.attempt, w.stalls = w.Passed+1, false, nil, stallCounter{}
	w.concludePlan(ctx, engine.Survey{})
	return nil
}

func (w *work) recheck(ctx context.Context, step workflow.Step) error {
	if err := w.hasValuesFor(step); err != nil {
		return err
	}
	// Without the page from before the step, only what the page shows now can be checked.
	isBlind := w.attempt == nil || w.attempt.Reply.Error != nil
	if len(step.Expect) == 0 || isBlind && slices.ContainsFunc(step.Expect, func(c workflow.Check) bool { return c.Sign || !isOfState(c) }) {
		return action.Errorf(action.OutcomeUnknown, "Whether it took effect cannot be checked.").WithHint("Look with observe_task.")
	}
	var err error
	if isBlind {
		err = w.stepper.Check(ctx, w.call, step)
	} else {
		err = w.verify(ctx, step, *w.attempt)
	}
	page, unread := w.stepper.Look(ctx, w.call, step.Tab)
	return w.judge(ctx, step, "Check again that "+w.expected(step), "", page, cmp.Or(err, unread))
}

// isOfState reports whether a check is about how the page is, and not about how it has changed.
func isOfState(c workflow.Check) bool {
	return strings.HasPrefix(c.Kind, "url_") || strings.HasPrefix(c.Kind, "locator_") || slices.Contains([]string{"title_includes", "text_present", "text_absent", "interactive_count_at_least"}, c.Kind)
}

// concludePlan names the next step, or ends a task whose whole plan has passed.
func (w *work) concludePlan(ctx context.Context, page engine.Survey) {
	if w.Passed < len(w.Plan) {
		w.reply.say("Next, %d of %d: %s", w.Passed+1, len(w.Plan), w.Plan[w.Passed].Objective)
	} else if len(w.Plan) > 0 {
		w.end(ctx, completion, page)
	}
}
