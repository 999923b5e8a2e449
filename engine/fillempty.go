package engine

import (
	"context"
	"errors"
	"slices"

	"architect-tool/engine/control"
)

// ErrFilled is the outcome of [Page.FillEmpty] for a field that has a value.
var ErrFilled = fail(ValueRejected, "Use type to replace it.", "It is filled already.")

// mostUnusable is how many fields in a row may prove out of reach, each after a wait, before the rest are given up.
const mostUnusable = 3

// FillEmpty sets those controls that have no value yet, and goes on past one that fails. It picks only
// options that are named in full. There is an outcome for each fill, nil if the field holds its value.
func (p *Page) FillEmpty(ctx context.Context, fills []Fill) (r *Report, outcomes []error, err error) {
	outcomes = make([]error, len(fills))
	done := make([]filled, len(fills))
	r, err = p.act(ctx, func() error {
		var halt error
		unusable := 0
		for i, fill := range fills {
			if outcomes[i] = halt; halt != nil {
				continue
			}
			done[i], outcomes[i] = p.fillEmpty(ctx, fill)
			p.Filled = append(p.Filled, p.Target)
			if unusable++; KindOf(outcomes[i]) != NotInteractable {
				unusable = 0
			}
			if ctx.Err() != nil || unusable == mostUnusable || slices.Contains([]Kind{DialogOpen, TabClosed, Unavailable}, KindOf(outcomes[i])) {
				halt = fail(NotInteractable, "", "It was not tried, since an earlier field could not be used.")
			}
		}
		return ctx.Err()
	})
	for i := range fills {
		if outcomes[i] == nil && done[i].Control != nil {
			outcomes[i] = p.verify(ctx, done[i])
		}
	}
	p.sayLate(r)
	return r, outcomes, err
}

func (p *Page) fillEmpty(ctx context.Context, fill Fill) (one filled, err error) {
	fill.Whole = true
	changed := false
	err = p.withField(ctx, fill.Selector, func(target element, f control.Field) error {
		if f.Filled {
			return ErrFilled
		}
		one = p.control(target, f, fill.Request)
		err := one.Set(ctx)
		changed = p.sent
		return err
	})
	if !changed || KindOf(err) == DialogOpen || errors.Is(err, errReplaced) {
		return one, err
	}
	// The next field may depend on this one, as a town does on its country. Most text has no such effect, and gets no wait.
	isBusy, unread := p.leave(ctx, one)
	isPlain := slices.Contains([]control.Kind{control.Text, control.Area, control.Number, control.Picker, control.Select}, one.Kind)
	if isPlain && !one.Lists && !isBusy && unread == nil && len(locked(p.Tab, p.underway)) == 0 {
		return one, err
	}
	if _, unsettled := p.settle(ctx); err == nil && KindOf(unsettled) == DialogOpen {
		return one, unsettled
	}
	return one, err
}
