// Package meta holds the actions that are about other actions.
package meta

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/engine/outline"
	"architect-tool/schema"
)

const mostSteps = 100

type step struct {
	Action string         `json:"action" alias:"name" is:"positional"`
	Params map[string]any `json:"params,omitempty" alias:"arguments" is:"positional"`
}

// Actions describe and run the dispatcher's other actions.
func Actions(dispatcher *action.Dispatcher, rulebook func() string) []action.Action {
	return []action.Action{
		action.New(action.Spec{
			Name: "batch", Group: "browse", Effect: action.ChangesPage, Listed: true, Steps: true, WhileReadOnly: true,
			Summary: "Run several actions in one call. Stops at the first failure.",
			Detail:  fmt.Sprintf("Up to %d steps. All are checked before the first runs, and no other call uses their tab in between.", mostSteps),
		}, batch),
		action.New(action.Spec{
			Name: "capabilities", Group: "daemon", Effect: action.Reads, Listed: true, WhileStopped: true,
			Summary: "List further actions (hover, drag, upload, back, network, pdf, adapters, bridges…), or explain one.",
		}, func(_ context.Context, call *action.Call, in topic) (*described, error) {
			specs := slices.Clone(dispatcher.Specs())
			if in.Name != "" {
				// There may be hundreds of these, so they are described only when they are asked for.
				for _, known := range dispatcher.Dynamic() {
					if action.Fold(known.Name) == action.Fold(in.Name) {
						specs = append(specs, known.Spec)
					}
				}
				return describe(specs, call.Caller, in.Name)
			}
			all, err := describe(specs, call.Caller, "")
			if err == nil {
				all.Rulebook = rulebook()
				all.text = all.Rulebook + "\n" + all.text
			}
			return all, err
		}),
		// The dispatcher forwards this one, so its handler is never reached.
		action.New[step, action.Done](action.Spec{
			Name: "execute", Group: "daemon", Effect: action.ChangesPage, Listed: true, Forwards: true,
			Summary: "Call any action that capabilities lists.",
			Detail:  "The reply is that action's own.",
		}, nil),
	}
}

type topic struct {
	Name string `json:"name,omitempty" doc:"An action or a group." alias:"action,group" is:"positional"`
}

type described struct {
	Actions  []action.Spec `json:"actions"`
	Rulebook string        `json:"rulebook,omitempty"`

	text string
}

func (d *described) Text() string { return d.text }

func describe(all []action.Spec, caller action.Caller, name string) (*described, error) {
	specs := slices.DeleteFunc(action.Public(all), func(s action.Spec) bool { return s.Effect == action.OwnerOnly && caller.Role != action.Owner })
	if spec, err := action.Lookup(specs, name); err == nil {
		lines := []string{spec.Usage(), strings.TrimSpace(spec.Summary + " " + spec.Detail)}
		for _, param := range spec.Params {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("- %s (%s) %s", param.Name, param.Type, param.Description)))
		}
		return &described{Actions: []action.Spec{*spec}, text: strings.Join(lines, "\n")}, nil
	} else if name != "" && !slices.Contains(schema.Groups(specs), name) {
		return nil, err
	}
	result := &described{}
	lines := []string{"Call these with execute {action, params}. Page actions also take tab and max_tokens, and any takes timeout."}
	for _, group := range schema.Groups(specs) {
		if name != "" && group != name {
			continue
		}
		lines = append(lines, "["+group+"]")
		for _, spec := range specs {
			if spec.Group != group {
				continue
			}
			result.Actions = append(result.Actions, spec)
			spec.Params = slices.DeleteFunc(slices.Clone(spec.Params), func(f action.Field) bool { return spec.Page && (f.Name == "tab" || f.Name == "max_tokens") })
			if line := spec.Usage(); spec.Listed && name == "" {
				lines = append(lines, line)
			} else {
				lines = append(lines, line+": "+spec.Summary)
			}
		}
	}
	result.text = strings.Join(lines, "\n")
	return result, nil
}

type steps struct {
	Steps     []step `json:"steps" is:"positional"`
	MaxTokens int    `json:"max_tokens,omitempty" doc:"The size of the whole reply." is:"rare"`
}

type outcome struct {
	Action string          `json:"action"`
	Status string          `json:"status" enum:"ok,error"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *action.Error   `json:"error,omitempty"`

	text string
}

type outcomes struct {
	Steps        []outcome         `json:"steps" doc:"Those that ran."`
	Consequences []json.RawMessage `json:"consequences" doc:"Those of all steps."`

	budget int
	images []action.Image
}

func (o *outcomes) Images() []action.Image { return o.images }

// shares divides the budget evenly among the steps, and passes on what a short one does not need.
// The last step shows the page as it now is, so it counts as much as all the others.
func (o *outcomes) shares() []int {
	needs, order := make([]int, len(o.Steps)), make([]int, len(o.Steps))
	for i, step := range o.Steps {
		needs[i], order[i] = outline.Tokens(step.text)+strings.Count(step.text, "\n")+1, i
	}
	last := len(needs) - 1
	slices.SortStableFunc(order[:last], func(a, b int) int { return cmp.Compare(needs[a], needs[b]) })
	left := o.budget - min(needs[last], o.budget/2)
	for done, i := range order[:last] {
		needs[i] = min(needs[i], left/(last-done))
		left -= needs[i]
	}
	needs[last] = min(needs[last], o.budget/2) + left
	return needs
}

func (o *outcomes) Text() string {
	if len(o.Steps) == 0 {
		return ""
	}
	texts := make([]string, len(o.Steps))
	for i, left := range o.shares() {
		step := o.Steps[i]
		lines := strings.Split(step.text, "\n")
		kept := 0
		for ; kept < len(lines) && (left > 0 || kept == 0); kept++ {
			left -= outline.Tokens(lines[kept]) + 1
		}
		texts[i] = strings.TrimSpace(fmt.Sprintf("[%d] %s %s\n%s", i+1, step.Action, step.Status, strings.Join(lines[:kept], "\n")))
		if kept < len(lines) {
			if strings.Count(texts[i], outline.FenceOpen) > strings.Count(texts[i], outline.FenceClose) {
				texts[i] += "\n" + outline.FenceClose
			}
			texts[i] += fmt.Sprintf("\n… %d more lines were cut; a larger max_tokens keeps them.", len(lines)-kept)
		}
	}
	return strings.Join(texts, "\n")
}

func batch(ctx context.Context, call *action.Call, in steps) (*outcomes, error) {
	if len(in.Steps) == 0 || len(in.Steps) > mostSteps {
		return nil, action.Errorf(action.BadRequest, "A batch has from 1 to %d steps.", mostSteps).WithHint("Split it.")
	}
	for i, step := range in.Steps {
		if err := call.CheckStep(step.Action, step.Params); err != nil {
			failure := action.AsError(err)
			return nil, action.Errorf(failure.Code, "Step %d: %s No step was run.", i+1, failure.Message).WithHint("%s", failure.Hint)
		}
	}
	result := &outcomes{Consequences: []json.RawMessage{}, budget: cmp.Or(in.MaxTokens, engine.DefaultBudget)}
	for i, step := range in.Steps {
		reply := call.Step(ctx, step.Action, step.Params)
		var caused struct{ Consequences []json.RawMessage }
		_ = json.Unmarshal(reply.Result, &caused) // Not every action has any.
		result.Consequences, result.images = append(result.Consequences, caused.Consequences...), append(result.images, reply.Images...)
		result.Steps = append(result.Steps, outcome{step.Action, reply.Status, reply.Result, reply.Error, reply.Text})
		if reply.Error == nil {
			continue
		}
		result.Steps[i].text = strings.TrimSpace(strings.Replace(reply.Text, reply.Error.Text(), "", 1))
		failure := action.Errorf(reply.Error.Code, "Step %d of %d: %s", i+1, len(in.Steps), reply.Error.Message)
		// A question leads a front end to repeat the whole call, which is safe only if nothing has run.
		if failure.Hint = reply.Error.Hint; i == 0 {
			failure.Question = reply.Error.Question
		} else {
			failure.Hint = strings.TrimSpace(fmt.Sprintf("%s The %d before it are done: do not send them again.", failure.Hint, i))
		}
		return result, failure
	}
	return result, nil
}
