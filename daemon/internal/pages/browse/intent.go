package browse

import (
	"context"

	"architect-tool/action"
	"architect-tool/engine"
)

// Memory learns from what is done on pages.
type Memory interface {
	// Act runs an action on the element that an intent or a selector means, and remembers it.
	Act(ctx context.Context, call *action.Call, page *engine.Page, intent, selector string, act func(selector string) error) error
	// Saw is told how each page action ended. from is the address at which it began.
	Saw(call *action.Call, page *engine.Page, from string, err error)
}

type intended struct {
	Selector string `json:"selector,omitempty" or:"intent" alias:"ref" is:"positional"`
	Intent   string `json:"intent,omitempty" doc:"Reusable name."`
}

func (in intended) act(ctx context.Context, v *visit, act func(selector string) (*engine.Report, error)) (report *engine.Report, err error) {
	if in.Intent == "" {
		return act(in.Selector)
	}
	err = v.browse.Memory.Act(ctx, v.call, v.Page, in.Intent, in.Selector, func(selector string) (err error) {
		report, err = act(selector)
		return err
	})
	return report, err
}
