package engine

import (
	"context"
	"errors"
	"slices"

	"architect-tool/engine/input"
)

// ErrFilled is the outcome of [Page.FillEmpty] for a field that has a value.
var ErrFilled = fail(ValueRejected, "Use type to replace it.", "It is filled already.")

// mostUnusable is how many fields in a row may prove out of reach, each after a wait, before the rest are given up.
const mostUnusable = 3

// FillEmpty sets those controls that have no value yet, and goes on past one that fails. It picks only
// options that are named in full, and takes back a text that a field has cut or changed.
// There is an outcome for each fill, nil if the field holds its value.
func (p *Page) FillEmpty(ctx context.Context, fills []Fill) (r *Report, outcomes []error, err error) {
	outcomes, p.wholeOptions = make([]error, len(fills)), true
	typed := make([][]expectation, len(fills))
	r, err = p.act(ctx, func() error {
		var halt error
		unusable := 0
		for i, fill := range fills {
			if outcomes[i] = halt; halt != nil {
				continue
			}
			p.typed = nil
			outcomes[i] = p.fillEmpty(ctx, fill)
			typed[i], p.Filled = slices.Clone(p.typed), append(p.Filled, p.Target)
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
		if outcomes[i] == nil {
			outcomes[i] = p.verify(ctx, typed[i])
		}
	}
	return r, outcomes, err
}

func (p *Page) fillEmpty(ctx context.Context, fill Fill) error {
	var target element
	var before field
	changed := false
	err := p.withField(ctx, fill.Selector, func(found element, f field) error {
		if target, before = found, f; f.Filled {
			return ErrFilled
		}
		err := p.setEmpty(ctx, target, f, fill)
		if changed = p.sent; err != nil && changed {
			p.takeBack(ctx, target, f, err)
		}
		return err
	})
	if !changed || KindOf(err) == DialogOpen || errors.Is(err, errReplaced) {
		return err
	}
	// The next field may depend on this one, as a town does on its country. Most text has no such effect, and gets no wait.
	isBusy, unread := ask[bool](ctx, p, target.world, "leave", arguments{"id": target.id})
	isPlain := slices.Contains([]string{"text", "area", "picker", "select"}, before.Kind) && (!before.Lists || before.Kind == "select")
	if isPlain && !isBusy && unread == nil && len(locked(p.Tab, p.underway)) == 0 {
		return err
	}
	if _, unsettled := p.settle(ctx); err == nil && KindOf(unsettled) == DialogOpen {
		return unsettled
	}
	if before.Lists || before.Kind == "choice" {
		p.closeList(ctx, target)
	}
	return err
}

func (p *Page) setEmpty(ctx context.Context, target element, f field, fill Fill) error {
	fill.Choose = f.Kind == "text" && f.Lists
	err := p.set(ctx, target, f, fill)
	switch {
	case fill.Choose && KindOf(err) == NotFound && len(fill.Values) == 1:
		return p.typeText(ctx, target, f, fill.Values[0], false) // Its list may only be suggestions.
	case f.Line.Role == "switch" && KindOf(err) == ValueRejected:
		// One whose label reads "No Yes" has taken the click for a no.
		if p.focus(ctx, target, nil) == nil && p.pressIn(ctx, target, input.Space) == nil && p.current(ctx, target).Checked {
			return nil
		}
	}
	return err
}

// current is a field as it is now, and empty if it is gone or cannot be read.
func (p *Page) current(ctx context.Context, target element) field {
	now, _ := ask[field](ctx, p, target.world, "readBack", arguments{"id": target.id})
	return now
}

// takeBack removes a text that is not the one meant.
func (p *Page) takeBack(ctx context.Context, target element, before field, failure error) {
	if slices.Contains([]string{"text", "area", "rich"}, before.Kind) && KindOf(failure) != OutcomeUnknown {
		if now := p.current(ctx, target); now.Kind != "" {
			_ = p.typeText(ctx, target, now, "", false) // The failure that led here is the one to tell.
		}
	}
	p.typed = nil
}

// closeList shuts a list that has stayed open. If that fails, the next field says what covers it.
func (p *Page) closeList(ctx context.Context, target element) {
	if p.current(ctx, target).Expanded && p.await(ctx, p.device().Press(input.Escape), nil) == nil {
		_, _ = p.settle(ctx)
	}
}
