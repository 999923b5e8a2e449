package policy

import (
	"cmp"
	"context"

	"architect-tool/action"
	"architect-tool/engine"
)

// Admit makes the checks that need no page, and ties the call to the emergency stop.
func (p *Policy) Admit(ctx context.Context, call *action.Call) (context.Context, context.CancelFunc, error) {
	ctx, release, err := p.underToken(ctx, call)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	done := func() {
		defer release()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.running, call)
		cancel(nil)
	}
	err = cmp.Or(p.enrol(call, cancel), p.switchedOff(call.Caller), withinLimits(call.Caller, call.Spec))
	if err == nil && call.Spec.Effect == action.ChangesPage && !call.Spec.Steps && !call.Spec.Urgent {
		err = p.MayChange(call.Caller)
	}
	action.Visit(call.Spec.Params, call.Params, func(field action.Field, value string) {
		var refused error
		if field.URL {
			call.URL, refused = p.Address(call.Caller, value)
		} else if field.Path {
			_, refused = p.File(call.Caller, value)
		}
		err = cmp.Or(err, refused)
	})
	if err != nil {
		done()
		return nil, nil, err
	}
	return ctx, done, nil
}

// runningCall is how a call is ended from outside.
type runningCall struct {
	caller action.Caller
	cancel context.CancelCauseFunc
}

func (p *Policy) enrol(call *action.Call, cancel context.CancelCauseFunc) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state.Stopped && !call.Spec.WhileStopped {
		return errStopped()
	}
	p.running[call] = runningCall{call.Caller, cancel}
	return nil
}

// Check keeps a caller from a page that it could not have opened. It may still leave it.
func (p *Policy) Check(call *action.Call) error {
	if !call.Spec.Page || call.Spec.Effect == action.Navigates && !call.Spec.Urgent {
		return nil
	}
	_, err := p.Address(call.Caller, call.URL)
	return err
}

// MayChange refuses a change while the policy or the caller is read-only.
func (p *Policy) MayChange(caller action.Caller) error {
	if !p.State().ReadOnly {
		return MayStore(caller)
	}
	if caller.Role == action.Owner {
		return action.Errorf(action.Forbidden, "The browser is read-only: pages can be opened and read, but not changed.").
			WithHint("Switch that off in Studio, or with `architect-tool set-policy --read-only=false`.")
	}
	return action.Errorf(action.Forbidden, "The person has made the browser read-only: pages can be opened and read, but not changed.").
		WithHint("Ask them to switch that off in Studio if the task needs it.")
}

// Blocked are the elements that get no input.
func (p *Policy) Blocked() []engine.Selector {
	blocked, _ := parseBlocked(p.State().BlockedSelectors) // They were checked when they were set.
	return blocked
}

func parseBlocked(selectors []string) ([]engine.Selector, error) {
	parsed := make([]engine.Selector, len(selectors))
	for i, text := range selectors {
		var err error
		if parsed[i], err = engine.ParseSelector(text); err != nil || parsed[i].IsRef() {
			return nil, action.Errorf(action.BadRequest, "blocked_selectors[%d] is not a selector that lasts.", i).WithHint(`Use CSS, XPath, text=…, label=… or role=button[name="Delete"].`)
		}
	}
	return parsed, nil
}
