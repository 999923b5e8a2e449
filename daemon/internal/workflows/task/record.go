package task

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/schema"
)

// recordable are the actions that go into a task's workflow.
var recordable = []string{
	"navigate", "back", "forward", "reload", "click", "double_click", "right_click", "click_and_wait", "hover", "drag", "type", "select", "check",
	"fill_form", "press_key", "insert_text", "set_files", "handle_dialog", "wait_for", "extract",
}

// describe gives a step as a demonstration would record it, before it changes the page. It turns
// the selectors in params into refs, so that what is acted on is what was described.
func (w *work) describe(ctx context.Context, step workflow.Step, params map[string]any) ([]workflow.Step, error) {
	if !slices.Contains(recordable, step.Action) {
		return nil, nil
	}
	kept, filled := step.Fields(), workflow.Step{Action: step.Action, Params: params}.Fields()
	for i := range kept {
		one := &kept[i]
		one.Params, one.Expect = maps.Clone(one.Params), nil
		delete(one.Params, "tab")
		delete(one.Params, "max_tokens")
		for key, target := range map[string]**match.Target{"selector": &one.Target, "to": &one.To} {
			selector, _ := filled[i].Params[key].(string)
			if selector == "" || *target != nil || step.Action == "wait_for" {
				continue
			}
			described, ref, err := w.meet(ctx, *one, selector)
			if err != nil && step.Action == "fill_form" {
				continue // The field may come only once an earlier one is set.
			} else if err != nil {
				return nil, err
			}
			if *target = &described; step.Action != "fill_form" {
				params[key] = ref
			}
			delete(one.Params, key)
			delete(one.Params, "intent")
		}
	}
	return kept, nil
}

func (w *work) meet(ctx context.Context, step workflow.Step, text string) (target match.Target, ref string, err error) {
	kind := ""
	if step.Action == "extract" {
		kind = map[bool]string{true: "list", false: "value"}[step.Params["list"] == true]
	}
	var met engine.Encounter
	if err = w.stepper.With(ctx, w.call, step.Tab, func(ctx context.Context, page *engine.Page) error {
		selector, err := engine.ParseSelector(text)
		if err == nil {
			met, ref, err = page.Encounter(ctx, selector, kind)
		}
		return err
	}); err != nil {
		return target, "", err
	}
	target, _ = match.Describe(met, w.knownValues(), false).Without(func(text string) bool { return w.redact(text) != text })
	return target, ref, nil
}

// knownValues are those that an element may follow: the given variables, and what has been typed.
func (w *work) knownValues() (values []match.Value) {
	for _, v := range w.Flow.Variables {
		if text, has := w.values[v.Name]; has && !v.Secret && (!slices.Contains(w.Literals, v.Name) || w.hasEntered(v.Name)) {
			values = append(values, match.Value{Name: v.Name, Text: text})
		}
	}
	return values
}

// keep adds steps that were done to the task's workflow, and labels their variables.
func (w *work) keep(steps []workflow.Step) {
	for _, step := range steps {
		for _, name := range step.Placeholders() {
			variable := w.Flow.Variable(name)
			if variable == nil {
				continue
			}
			if step.Target != nil && step.Params["text"] != nil || step.Target != nil && step.Action == "select" {
				variable.Label = cmp.Or(variable.Label, step.Target.Name, step.Target.Looks.Label, step.Target.Looks.Field)
				variable.Secret = variable.Secret || step.Target.Looks.Type == "password" || w.Flow.IsNamedAsSecret(*variable)
			}
			if variable.Secret = variable.Secret || w.ts.Policy.IsSecret(w.values[variable.Name]); variable.Secret {
				variable.Example, variable.Default = "", nil
			}
		}
		if step.Action == "extract" && step.Returns == "" {
			step.Returns = fmt.Sprint("value_", len(w.Flow.Steps)+1)
		}
		step = w.storable(step)
		for _, key := range []string{"selector", "to", "wait_for"} {
			text, _ := step.Params[key].(string)
			if selector, err := engine.ParseSelector(text); err == nil && selector.IsRef() {
				w.Gap = cmp.Or(w.Gap, fmt.Sprintf("Step %d names an element by a ref alone, which means nothing later.", w.Steps))
			}
		}
		if strings.Contains(string(schema.Encode(step)), "[hidden]") {
			w.Gap = cmp.Or(w.Gap, fmt.Sprintf("Step %d depends on a secret that is not a variable.", w.Steps))
		}
		w.Flow.Steps = append(w.Flow.Steps, step)
	}
}

// keepChecks gives the last step that was kept the checks that have passed since.
func (w *work) keepChecks(passed workflow.Step) {
	if len(w.Flow.Steps) == 0 || w.Flow.Steps[len(w.Flow.Steps)-1].Tab != passed.Tab {
		return
	}
	last := &w.Flow.Steps[len(w.Flow.Steps)-1]
	for _, c := range w.storable(passed).Expect {
		if !slices.Contains(last.Expect, c) && !strings.Contains(c.Value, "[hidden]") && len(last.Expect) < 20 {
			last.Expect = append(last.Expect, c)
		}
	}
}

// storable is a step with variables where it shows their values, and with no secret.
func (w *work) storable(step workflow.Step) workflow.Step {
	vary := func(text string) string {
		if workflow.HasPlaceholder(text) {
			return text
		}
		return w.redact(text)
	}
	// A site's name and path stay, even where a value happens to be a word of them.
	varyQuery := func(address string) string {
		path := withoutQuery(address)
		return w.ts.Policy.Hide(path) + vary(address[len(path):])
	}
	step.Params, step.Expect = maps.Clone(step.Params), slices.Clone(step.Expect)
	if address, has := step.Params["url"].(string); has {
		step.Params["url"] = varyQuery(address)
	}
	if text, has := step.Params["text"].(string); has {
		step.Params["text"] = vary(text)
	}
	if selector, _ := step.Params["selector"].(string); strings.HasPrefix(selector, "text=") {
		step.Params["selector"] = "text=" + vary(selector[len("text="):])
	}
	for i, c := range step.Expect {
		if strings.HasPrefix(c.Kind, "url_") {
			step.Expect[i].Value = varyQuery(c.Value)
		} else if strings.HasPrefix(c.Kind, "text_") || c.Kind == "title_includes" || strings.HasPrefix(c.Value, "text=") {
			step.Expect[i].Value = vary(c.Value)
		}
	}
	if step.Target != nil {
		target := *step.Target
		target.Name, target.Within, target.Row = w.ts.Policy.Hide(target.Name), w.ts.Policy.Hide(target.Within), slices.Clone(target.Row)
		for i := range target.Row {
			target.Row[i] = w.ts.Policy.Hide(target.Row[i])
		}
		step.Target = &target
	}
	return step
}

// asWorkflow is what the task did. names are for the texts that it typed outright, in order.
func (w *work) asWorkflow(names []string) (*workflow.Workflow, error) {
	steps := w.Flow.Steps
	for len(steps) > 1 && steps[0].Action == "navigate" && steps[1].Action == "navigate" {
		steps = steps[1:]
	}
	switch {
	case w.Gap != "":
		return nil, action.Errorf(action.BadRequest, "A workflow would not repeat this task. %s Nothing was saved.", w.Gap).WithHint("Do the task again without that, or write its steps with save_workflow.")
	case len(steps) == 0:
		return nil, action.Errorf(action.BadRequest, "The task has done nothing that could be saved.").WithHint("Take steps with run_task_step first.")
	}
	var used []string
	for _, step := range steps {
		used = append(used, step.Uses()...)
	}
	flow := &workflow.Workflow{}
	var literals []workflow.Variable
	for _, v := range w.Flow.Variables {
		switch {
		case !slices.ContainsFunc(used, func(name string) bool { return action.Fold(name) == action.Fold(v.Name) }):
		case slices.Contains(w.Literals, v.Name):
			literals = append(literals, v)
		default:
			flow.Variables = append(flow.Variables, v)
		}
	}
	if len(names) != len(literals) {
		return nil, errLiterals(flow, literals)
	}
	renamed := map[string]string{}
	for i, v := range literals {
		if err := checkName(names[i]); err != nil {
			return nil, err
		}
		// Two texts may share a name, as a password and its confirmation do.
		if renamed[v.Name], v.Name = names[i], names[i]; flow.Variable(v.Name) == nil {
			flow.Variables = append(flow.Variables, v)
		}
	}
	for _, step := range steps {
		flow.Steps = append(flow.Steps, step.Renamed(renamed))
	}
	return flow, nil
}

func errLiterals(flow *workflow.Workflow, literals []workflow.Variable) error {
	if len(literals) == 0 {
		return action.Errorf(action.BadRequest, "The task typed no literal text, so variables has nothing to name.").WithHint("Leave variables out.")
	}
	var names []string
	for _, v := range literals {
		v.Name = flow.NameFor(v.Label, "text")
		flow.Variables, names = append(flow.Variables, v), append(names, v.Name)
	}
	return action.Errorf(action.BadRequest, "The task typed literal text in %d places, and a workflow takes typed text only as variables. Nothing was saved.", len(literals)).
		WithHint(`Name them in order: add "variables":%s.`, schema.Encode(names))
}
