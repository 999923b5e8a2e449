// Package forms reads forms, and fills them from the person's answers.
package forms

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/pages/browse"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

const listedOptions = 12

// Forms is what the form actions work with.
type Forms struct {
	Home   home.Dir
	Policy *policy.Policy
	Browse *browse.Browse
	Vault  *secret.Vault
	Model  Model

	// wanted maps the label of a secret answer to the latest site that asked for it in vain.
	wanted sync.Map
}

// Actions are the form actions, and those of the answers' editor.
func (f *Forms) Actions() []action.Action {
	spec := func(name string, effect action.Effect, summary, detail string) action.Spec {
		return action.Spec{Name: name, Group: "forms", Effect: effect, Summary: summary, Detail: detail}
	}
	autofill := spec("autofill", action.ChangesPage, "Fill the page's form from the person's saved answers.",
		"It overwrites nothing and invents nothing, and lists what it left and why. On Google Forms and Typeform it goes page after page.")
	autofill.Page, autofill.Steps = true, true
	plan := spec("plan", action.Reads, "The steps that autofill would take for a saved result of detect_forms. It runs nothing.", "It does not ask the model.")
	list, set := spec("list_answers", action.OwnerOnly, "The answers that forms are filled with.", ""), spec("set_answer", action.OwnerOnly, "Add, change or remove an answer.", "")
	list.Quiet, list.WhileStopped, set.WhileStopped = true, true, true
	return []action.Action{
		browse.Declare(f.Browse, spec("detect_forms", action.Reads, "List each form's fields: label, type, options, value, and whether it is required.", ""), f.detect),
		action.New(autofill, f.autofill),
		browse.Declare(f.Browse, spec("submit_form", action.ChangesPage, "Send a form by its own button.",
			"selector is the form or anything in it; by default the only form, or the one with the focus."), f.submit),
		action.New(plan, f.plan), action.New(list, f.listAnswers), action.New(set, f.setAnswer),
	}
}

func (f *Forms) layout(url string) any {
	for _, definition := range f.Policy.Sites.Now().At(url) {
		if definition.Form != nil {
			return definition.Form
		}
	}
	return nil
}

type scopedInput struct {
	Selector string `json:"selector,omitempty" alias:"ref,form" is:"positional"`
	browse.OnPage
}

func optional(selector string) (*engine.Selector, error) {
	if selector == "" {
		return nil, nil
	}
	parsed, err := engine.ParseSelector(selector)
	return &parsed, err
}

func (f *Forms) read(ctx context.Context, page *engine.Page, selector string) (engine.Forms, error) {
	scope, err := optional(selector)
	if err != nil {
		return engine.Forms{}, err
	}
	return page.Forms(ctx, scope, f.layout)
}

type detected struct {
	*engine.Report
	engine.Forms
}

func (f *Forms) detect(ctx context.Context, _ *action.Call, page *engine.Page, in scopedInput) (*detected, error) {
	found, err := f.read(ctx, page, in.Selector)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, form := range found.Forms {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s form %q %s", form.Ref, form.Name, form.Frame)))
		section := ""
		for _, field := range form.Fields {
			if field.Section == "" && section != "" {
				lines = append(lines, "under no heading:")
			} else if field.Section != section {
				lines = append(lines, fmt.Sprintf("under %q:", field.Section))
			}
			section = field.Section
			lines = append(lines, lineOf(field))
		}
	}
	heading := fmt.Sprintf("%d forms", len(found.Forms))
	if len(found.Forms) == 1 {
		heading = "1 form"
	}
	report := page.Tell(heading, strings.Join(lines, "\n"), false)
	if found.Cut {
		report.Say("There are more fields than these. Give a part of the page as selector.")
	}
	if found.Complaint != "" {
		report.Say("The form says: %q", found.Complaint)
	}
	if found.Next != "" {
		report.Say("More pages follow: answer what is required, click %s and call detect_forms again. Or autofill goes through them.", found.Next)
	} else if found.MorePages {
		report.Say("More pages follow: click an option and call detect_forms again. Or autofill goes through them.")
	}
	report.Content = "" // The forms say it all.
	return &detected{report, found}, nil
}

func lineOf(field engine.FormField) string {
	line := fmt.Sprintf("%s %s %q", field.Ref, field.Type, field.Label)
	if field.Value != "" {
		line += fmt.Sprintf(" value=%.200q", field.Value)
	}
	if field.Required {
		line += " required"
	}
	if field.Invalid != "" {
		line += fmt.Sprintf(" invalid=%.120q", field.Invalid)
	}
	if field.Locked {
		line += " disabled"
	}
	var options []string
	for _, option := range field.Options[:min(len(field.Options), listedOptions)] {
		options = append(options, strings.TrimSpace(fmt.Sprintf("%s %.60q", option.Ref, option.Label)))
	}
	if len(field.Options) > listedOptions {
		options = append(options, fmt.Sprintf("… %d in all", len(field.Options)))
	}
	if len(options) > 0 {
		line += " options=[" + strings.Join(options, ", ") + "]"
	}
	return line
}
