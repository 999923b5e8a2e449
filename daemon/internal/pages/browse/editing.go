package browse

import (
	"context"
	"fmt"

	"architect-tool/action"
	"architect-tool/engine"
)

type processInput struct {
	Code string `json:"code" doc:"A function's body, which may await." alias:"script,expr,function" is:"secret,positional"`
	onPage
}

type editInput struct {
	targeted
	Text       *string        `json:"text,omitempty" is:"secret"`
	HTML       *string        `json:"html,omitempty" doc:"Replaces what is inside it." alias:"inner_html" is:"secret"`
	Attributes map[string]any `json:"attributes,omitempty" doc:"Values by name; null takes one away." alias:"attrs" is:"secret"`
	Remove     bool           `json:"remove,omitempty" alias:"delete"`
	onPage
}

func (b *Browse) editing() []action.Action {
	return []action.Action{
		page(b, action.Spec{
			Name: "process_page", Group: "inspect", Effect: action.Reads,
			Summary: "Run JavaScript on a copy of the page, and return its value.",
			Detail:  "The copy is `document`, without its frames' content, linked styles and passwords. There is no network, no cookies and no files, and 30 s at most. It needs no interaction mode.",
		}, func(ctx context.Context, v *visit, in processInput) (*evaluateResult, error) {
			report, value, err := v.Process(ctx, in.Code, b.Policy.Hide)
			if err != nil {
				return nil, err
			}
			return &evaluateResult{report, value}, nil
		}),
		page(b, action.Spec{
			Name: "edit_page", Group: "inspect", Effect: action.ChangesPage,
			Summary: "Change an element's text, HTML or attributes, or remove it. Needs js_first.",
		}, editPage),
	}
}

func editPage(ctx context.Context, v *visit, in editInput) (*engine.Report, error) {
	const hint = "Give text or html, attributes, or remove: true."
	change := engine.Edit{Text: in.Text, HTML: in.HTML, Remove: in.Remove, Attributes: map[string]string{}}
	for name, value := range in.Attributes {
		switch value.(type) {
		case nil:
			change.Without = append(change.Without, name)
		case map[string]any, []any:
			return nil, action.Errorf(action.BadRequest, "The attribute %.60q needs a text.", name).WithHint("Give null to take it away.")
		default:
			change.Attributes[name] = fmt.Sprint(value)
		}
	}
	changes := in.Text != nil || in.HTML != nil || len(in.Attributes) > 0
	switch {
	case !changes && !in.Remove:
		return nil, action.Errorf(action.BadRequest, "edit_page was given no change.").WithHint(hint)
	case changes && in.Remove, in.Text != nil && in.HTML != nil:
		return nil, action.Errorf(action.BadRequest, "Those changes would undo each other.").WithHint(hint)
	}
	return on(in.Selector, func(selector engine.Selector) (*engine.Report, error) { return v.Edit(ctx, selector, change) })
}
