package task

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// declared checks a step, and gives it under the declared names of its action and parameters.
func (w *work) declared(step workflow.Step) (workflow.Step, error) {
	spec, err := action.Lookup(w.ts.Dispatcher.Specs(), step.Action)
	if err != nil {
		return step, err
	}
	if !spec.Page {
		return step, action.Errorf(action.BadRequest, "%s is not an action on a page, so it cannot be a task's step.", spec.Name).WithHint("Call it directly. A step takes tab to work in another tab.")
	}
	params, isAimed := maps.Clone(step.Params), step.Target != nil && step.Target.Kind != "dialog"
	if isAimed {
		params = map[string]any{"selector": "@e1"}
		maps.Copy(params, step.Params)
	}
	if step.Params, err = spec.Check(params); err != nil {
		return step, err
	}
	if step.Action = spec.Name; isAimed {
		delete(step.Params, "selector")
	}
	return step, checkChecks(step.Expect)
}

// checkChecks refuses the checks that would hold on any page.
func checkChecks(checks []workflow.Check) error {
	for _, c := range checks {
		takesNone := slices.Contains([]string{"confirmation", "page_reacts", "request_succeeds", "no_request_fails"}, c.Kind)
		least, _ := strconv.Atoi(c.Value)
		selector, unreadable := engine.ParseSelector(c.Value)
		switch {
		case takesNone || workflow.HasPlaceholder(c.Value):
		case strings.TrimSpace(c.Value) == "":
			return action.Errorf(action.BadRequest, "The check %s has no value.", c.Kind).WithHint(`Write it like {"kind":"text_present","value":"Saved"}.`)
		case c.Kind == "interactive_count_at_least" && least < 1:
			return action.Errorf(action.BadRequest, "The value of %s is a whole number from 1.", c.Kind).WithHint("Say how many controls the page must have.")
		case strings.HasPrefix(c.Kind, "locator_") && (unreadable != nil || selector.IsRef()):
			return action.Errorf(action.BadRequest, "The value of %s is a selector other than a ref.", c.Kind).WithHint(`Use CSS, //xpath, text=…, label=… or role=button[name="Save"].`)
		}
	}
	return nil
}

// take runs a step that the agent has just chosen.
func (w *work) take(ctx context.Context, step workflow.Step) error {
	step, err := w.declared(step)
	if err != nil {
		return err
	}
	variables, literals := len(w.Flow.Variables), len(w.Literals)
	step = w.withoutLiterals(step)
	recorded := len(w.Flow.Steps)
	step.Tab = w.Tab
	err = w.perform(ctx, step, false)
	if len(w.Flow.Steps) == recorded {
		w.Flow.Variables, w.Literals = w.Flow.Variables[:variables], w.Literals[:literals]
	}
	return err
}

// perform sends a step, checks it and judges what came of it. isPlanned says that it is the plan's next.
func (w *work) perform(ctx context.Context, step workflow.Step, isPlanned bool) error {
	if w.Steps >= workflow.MostSteps {
		return action.Errorf(action.TooLarge, "A task takes at most %d steps.", workflow.MostSteps).WithHint("Verify or cancel this one, and start another.")
	}
	if err := w.hasValuesFor(step); err != nil {
		return err
	}
	tab := w.Tab
	if id, _ := step.Params["tab"].(string); id != "" {
		step.Tab = w.stepper.TabNumber(id)
	}
	// A page that cannot be read can still be left, or have its dialog answered.
	before, err := w.stepper.Look(ctx, w.call, step.Tab)
	leaves := slices.Contains([]string{"navigate", "back", "forward", "reload"}, step.Action)
	if err != nil && !leaves && step.Action != "handle_dialog" {
		return err
	}
	if w.Tab = step.Tab; err != nil {
		w.stepper.Forget()
	}
	if !leaves {
		if err := w.stopAtWall(ctx, before, step); err != nil {
			return err
		}
	}
	params, nearest, err := w.stepper.Aim(ctx, w.call, step)
	if params == nil && err == nil {
		w.reply.say("It is optional, and was passed over.")
		return nil
	}
	for _, c := range nearest {
		w.reply.say("%s %s %q", c.Ref, c.Role, c.Name)
	}
	if failure := action.AsError(err); failure != nil && failure.Hint == "" {
		err = failure.WithHint("This step was not done. Look with observe_task.")
	}
	identity := fmt.Sprint(step.Action, params, step.Target)
	kept := []workflow.Step{step}
	if err == nil {
		kept, err = w.describe(ctx, step, params)
	}
	var sent replay.Attempt
	if err == nil {
		sent, err = w.send(ctx, step, params, isPlanned)
	}
	// What the rules or the request itself stopped says nothing of the page.
	if code := cmp.Or(action.AsError(err), &action.Error{}).Code; code == action.BadRequest || code == action.ConfirmationRequired {
		w.Tab = tab
		return err
	}
	w.Steps++
	isDone := err == nil
	if isDone {
		w.keep(kept)
		err = w.verify(ctx, step, sent)
	} else if sent.Reply.Error != nil && !w.stepper.WasRefused(step, sent) && !replay.IsRepeatable(step) {
		w.Gap = cmp.Or(w.Gap, fmt.Sprintf("Whether step %d took effect is not known.", w.Steps))
	}
	after, _ := w.stepper.Look(ctx, w.call, step.Tab) // One that asks a question or has closed has changed.
	changed := hasChanged(before, after, sent.Reply)
	w.reply.Changed = &changed
	if isDone && changed && kept == nil && !isRead(step) {
		w.Gap = cmp.Or(w.Gap, fmt.Sprintf("Step %d, %s, changed the page in a way that is not recorded.", w.Steps, step.Action))
	}
	outcome := map[bool]string{true: "ok", false: "unchanged"}[changed]
	if len(kept) != 1 {
		kept = []workflow.Step{step}
	}
	if err = w.judge(ctx, step, kept[0].Sentence(), outcome, after, err); w.run.Status == run.Paused || isPlanned && err == nil {
		return err
	}
	if stuck := w.count(ctx, identity, changed, after); stuck != nil {
		if err != nil {
			w.reply.say("%s", action.AsError(err).Message)
		}
		return stuck
	}
	return err
}

func isRead(step workflow.Step) bool {
	return slices.Contains([]string{"read_page", "find", "get_page_text", "get_html", "query", "probe_selector", "inspect", "screenshot", "pdf", "scroll", "console", "network"}, step.Action)
}

// send runs the action. That a plan's step was sent is on the disk first, in case the daemon ends.
func (w *work) send(ctx context.Context, step workflow.Step, params map[string]any, isPlanned bool) (sent replay.Attempt, err error) {
	commits := isPlanned && !replay.IsRepeatable(step) && !isRead(step)
	if commits {
		w.run.Sent = true
		if w.save() != nil {
			w.run.Sent = false
			return sent, action.Errorf(action.Internal, "The task cannot be saved, so the step was not done.").WithHint("Free some space on the disk, then try again.")
		}
	}
	if spec, _ := action.Lookup(w.ts.Dispatcher.Specs(), step.Action); spec != nil && spec.Page && params["max_tokens"] == nil {
		params["max_tokens"] = json.Number(strconv.Itoa(engine.DefaultBudget))
	}
	sent = w.stepper.Send(ctx, w.call, step, params)
	if commits {
		w.run.Sent, w.attempt = !w.stepper.WasRefused(step, sent), &sent
	}
	w.reply.include(sent.Reply)
	return sent, sent.Reply.Err()
}

func (w *work) verify(ctx context.Context, step workflow.Step, sent replay.Attempt) error {
	err := w.stepper.Verify(ctx, w.call, step, sent)
	if failure := action.AsError(err); failure != nil && (failure.Hint == "" || failure.Code == action.NeedsHuman) {
		if failure.Code == action.NeedsHuman {
			failure = action.Errorf(action.RunHalted, "It was done, but this did not follow: %s.", cmp.Or(w.expected(step), "the site accepts it"))
		}
		return failure.WithHint("Look with observe_task before you repeat it.")
	}
	return err
}

func (w *work) expected(step workflow.Step) string {
	var sentences []string
	for _, c := range step.Expect {
		sentences = append(sentences, w.values.Check(c).Sentence())
	}
	return strings.Join(sentences, ", and ")
}

// judge logs how a step or a check ended. No check passes on a login page, which has few texts and
// often carries the wanted address in its own.
func (w *work) judge(ctx context.Context, step workflow.Step, what, outcome string, page engine.Survey, err error) error {
	isWalled := w.wallOn(page, step) != nil
	if len(step.Expect) > 0 {
		if w.reply.Verified = new(err == nil && !isWalled); *w.reply.Verified {
			outcome = "passed"
			w.reply.say("Passed.")
			w.keepChecks(step)
		} else {
			outcome = "not verified"
		}
	}
	if w.note(ctx, what, outcome, page, err); isWalled {
		return cmp.Or(w.stopAtWall(ctx, page, step), err, error(w.wallOn(page, step).WithHint("Ask the person to see to it in the tab.")))
	}
	return err
}

// check verifies the page as it stands.
func (w *work) check(ctx context.Context, c workflow.Check, completes bool) error {
	step := workflow.Step{Tab: w.Tab, Expect: []workflow.Check{c}}
	if err := cmp.Or(checkChecks(step.Expect), w.hasValuesFor(step)); err != nil {
		return err
	}
	if completes && w.Passed < len(w.Plan) {
		return action.Errorf(action.BadRequest, "%d of the plan's steps have not passed, so the task cannot be completed.", len(w.Plan)-w.Passed).
			WithHint("Go on with run_planned_step, or drop them with set_task_plan and no steps.")
	}
	err := w.stepper.Check(ctx, w.call, step)
	if failure := action.AsError(err); failure != nil && !w.stepper.HasLostPage() &&
		(failure.Code == action.RunHalted || failure.Code == action.NeedsHuman) {
		err = action.Errorf(action.RunHalted, "The check failed: it is not so that %s.", w.expected(step)).WithHint("observe_task shows the page.")
	} else if failure != nil && failure.Hint == "" {
		w.rewinds, err = true, failure.WithHint("Look with observe_task, then check again.")
	}
	page, unread := w.stepper.Look(ctx, w.call, w.Tab)
	if err = w.judge(ctx, step, "Check that "+c.Sentence(), "", page, cmp.Or(err, unread)); err == nil && completes && !w.run.IsOver() {
		w.end(ctx, completion, page)
	}
	return err
}
