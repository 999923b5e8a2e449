// Package meta holds the actions that are about other actions.
package meta

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/schema"
)

type forwarded struct {
	Action string         `json:"action" alias:"name" is:"positional"`
	Params map[string]any `json:"params,omitempty" alias:"arguments" is:"positional"`
}

// Actions describe and run the dispatcher's other actions.
func Actions(dispatcher *action.Dispatcher, rulebook func() string, batches *Batches) []action.Action {
	return []action.Action{
		batches.declared(),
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
		action.New[forwarded, action.Done](action.Spec{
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
