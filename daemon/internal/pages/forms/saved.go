package forms

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/internal/config"
	"architect-tool/schema"
)

type planInput struct {
	File   string `json:"file,omitempty" or:"forms" doc:"What detect-forms --json printed." alias:"path,input" is:"path,positional"`
	Forms  any    `json:"forms,omitempty" doc:"The result itself, or its forms." alias:"result,form" is:"secret"`
	Submit bool   `json:"submit,omitempty" doc:"End with submit_form, unless a required field is left."`
}

// plainWorkflow is as much of a workflow's file as a plan needs.
type plainWorkflow struct {
	Version int         `json:"version"`
	Name    string      `json:"name"`
	Steps   []plainStep `json:"steps"`
}

// planned is a workflow. Its text tells what is left in comments, so that the whole can be saved and run.
type planned struct {
	plainWorkflow
	Left []Left `json:"left"`
}

func (p *planned) Text() string {
	var text strings.Builder
	for _, one := range p.Left {
		fmt.Fprintf(&text, "// Left %q: %s\n", one.Label, one.Reason)
	}
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(p.plainWorkflow) // It holds only texts and lists.
	return strings.TrimSpace(text.String())
}

func (f *Forms) plan(_ context.Context, call *action.Call, in planInput) (*planned, error) {
	page, err := f.saved(call.Caller, in)
	if err != nil {
		return nil, err
	}
	answers, err := f.answers()
	if err != nil {
		return nil, err
	}
	result := &planned{plainWorkflow: plainWorkflow{Version: 1, Name: "Fill a form", Steps: []plainStep{}}, Left: []Left{}}
	decisions, weights := decide(page, answers, nil), map[*engine.Form]int{}
	var open []*decision
	for _, d := range decisions {
		// A saved form does not say which site it is on, so only a secret with one site can be planned.
		if len(d.inputs) > 0 && len(d.answer.secrets) > 0 && (len(d.answer.Sites) != 1 || !d.useSecretOf(d.answer.Sites[0])) {
			d.inputs, d.reason = nil, "Its answer is a secret that is not kept for exactly one site."
		}
		if len(d.inputs) > 0 && d.isPrivateFrom(call.Caller) && !strings.HasPrefix(d.inputs[0].values[0], "{{secret.") {
			d.inputs, d.reason = nil, "Its answer is private, and a plan would show it."
		}
		if len(d.inputs) > 0 {
			weights[d.form]++
			continue
		}
		if result.Left = append(result.Left, d.left()); d.Required && !d.Filled && !d.Locked {
			open = append(open, d)
		}
	}
	for _, one := range stepsFor(decisions, true) {
		result.Steps = append(result.Steps, one.plainStep)
	}
	if in.Submit && len(decisions) > 0 && page.Next == "" && !page.MorePages {
		if main := mainOf(decisions, open, weights); len(main.missing) == 0 && !main.isUnclear {
			result.Steps = append(result.Steps, plainStep{Action: "submit_form", Params: map[string]any{"selector": main.selector}})
		}
	}
	return result, nil
}

// isPrivateFrom also guards against a made-up form, with which an agent could ask for any answer.
func (d *decision) isPrivateFrom(caller action.Caller) bool {
	return d.Sensitive || d.answer.Hidden || caller.Role != action.Owner && isGuarded(d.answer.Label)
}

// saved reads a result of detect_forms: the whole reply, its result, or its forms.
func (f *Forms) saved(caller action.Caller, in planInput) (page engine.Forms, err error) {
	const hint = "Save one with `architect-tool detect-forms --json > form.json`."
	if in.File != "" {
		path, err := f.Policy.ExistingFile(caller, in.File)
		if err != nil {
			return page, err
		}
		if in.Forms, err = config.ReadObject(path); err != nil {
			return page, action.Errorf(action.BadRequest, "%v", err).WithHint(hint)
		}
	}
	given, isObject := in.Forms.(map[string]any)
	if result, isReply := given["result"].(map[string]any); isReply {
		given = result
	} else if !isObject {
		given = map[string]any{"forms": in.Forms}
	}
	if json.Unmarshal(schema.Encode(given), &page) != nil || page.Forms == nil {
		return page, action.Errorf(action.BadRequest, "That is not a result of detect_forms.").WithHint(hint)
	}
	// One that was written by hand may say less.
	for _, form := range page.Forms {
		for i, field := range form.Fields {
			if field.Value != "" && !slices.Contains([]string{"select", "range", "color", "checkbox"}, field.Type) {
				form.Fields[i].Filled = true
			}
		}
	}
	return page, nil
}
