package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"architect-tool/engine/control"
	"architect-tool/engine/input"
)

// Fill is a value for a control of any kind. With no selector, it is for the one that has the focus.
type Fill struct {
	Selector *Selector
	control.Request
}

// filled is a control that has been set. It is checked again once the page has settled.
type filled struct {
	*control.Control
	world *world
}

func (p *Page) control(target element, f control.Field, request control.Request) filled {
	return filled{control.New(hands{p, target.world}, f, p.subject, request), target.world}
}

// Fill sets controls in order, each in the way that suits it, and presses Enter if submit is set.
// It stops at the first that fails, so nothing is submitted with a wrong value.
func (p *Page) Fill(ctx context.Context, fills []Fill, submit bool) (*Report, error) {
	var done []filled
	r, err := p.act(ctx, func() error {
		for i, fill := range fills {
			isLast := i == len(fills)-1
			one, err := p.set(ctx, fill)
			if err == nil && fill.Leave && (!isLast || !submit) {
				_, err = p.leave(ctx, one)
			}
			// The next field may depend on this one, as a town does on its country.
			if err == nil && !isLast {
				_, err = p.settle(ctx)
			}
			if err != nil {
				return p.interrupted(err, i, len(fills), submit)
			}
			done, p.Filled = append(done, one), append(p.Filled, p.Target)
		}
		if !submit {
			return nil
		}
		return p.submit(ctx, done)
	})
	if err == nil && !submit {
		err = p.verify(ctx, done...)
		p.sayLate(r)
	}
	if err == nil && r.Text() == "" && len(r.Consequences) == 0 {
		r.Say("It had that value already.")
	}
	return r, err
}

// sayLate adds what controls had to say once the page had settled.
func (p *Page) sayLate(r *Report) {
	for _, late := range p.caused {
		r.Say("%s", late.Event.Text)
	}
}

func (p *Page) set(ctx context.Context, fill Fill) (one filled, err error) {
	err = p.withField(ctx, fill.Selector, func(target element, f control.Field) error {
		one = p.control(target, f, fill.Request)
		if f.Catches && len(fill.Values) == 1 {
			return one.Insert(ctx, fill.Values[0])
		}
		return one.Set(ctx)
	})
	return one, err
}

// leave takes the focus from a control, and says whether the page has more to do about it.
func (p *Page) leave(ctx context.Context, one filled) (bool, error) {
	return ask[bool](ctx, p, one.world, "leave", arguments{"id": one.Last()})
}

// interrupted says how far a form got. A dialog or a new page is a failure when work is left.
func (p *Page) interrupted(err error, done, all int, submit bool) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok || all == 1 && !submit {
		return err
	}
	told := *failure
	if told.Final = true; all > 1 {
		told.Message = fmt.Sprintf("Field %d of %d: %s", done+1, all, failure.Message)
		told.Hint = strings.TrimSpace(fmt.Sprintf("%s The %d before it are set, and the rest were not tried.", failure.Hint, done))
	}
	if submit && p.sent {
		told.Hint += " Nothing was submitted."
	}
	return &told
}

// submit waits for what the typing has started, checks the values once more, and presses Enter in the last field.
func (p *Page) submit(ctx context.Context, done []filled) error {
	enter, last := input.Enter, done[len(done)-1]
	w, focused, err := p.focusedField(ctx, &enter)
	if err == nil && (focused.Busy || len(locked(p.Tab, p.underway)) > 0) {
		if _, err = p.settle(ctx); err == nil {
			w, focused, err = p.focusedField(ctx, &enter)
		}
	} else {
		done = done[:len(done)-1] // It has only just been read back.
	}
	if err == nil {
		err = p.verify(ctx, done...)
	}
	hands := hands{p, last.world}
	if err == nil && (w != last.world || last.Last() != focused.Line.ID) {
		if err = p.catchUp(ctx, "refresh"); err == nil {
			err = hands.Focus(ctx, last.Last(), nil)
		}
		if err == nil {
			_, _, err = p.focusedField(ctx, &enter)
		}
		if err == nil {
			return hands.Type(ctx, input.Stroke{Key: enter})
		}
	}
	if err != nil {
		return p.interrupted(err, 0, 1, true)
	}
	return hands.Send(ctx, input.Stroke{Key: enter})
}

// withField runs use on the control that a selector means, or on the one that has the focus.
func (p *Page) withField(ctx context.Context, selector *Selector, use func(element, control.Field) error) error {
	described := func(found element) error {
		f, err := hands{p, found.world}.Describe(ctx, found.id)
		if err == nil {
			_, err = p.outward(ctx, found.world.frame, Point{}, arguments{"blocked": p.rules.Blocked()})
		}
		if err != nil {
			return err
		}
		p.Target, p.acted = f.Line.Label(), element{found.world, f.Line.ID}
		return use(p.acted, f)
	}
	if selector != nil {
		return p.withTarget(ctx, *selector, described)
	}
	w, focused, err := p.focusedField(ctx, &input.Key{})
	if err != nil {
		return err
	}
	if focused.Kind == "" {
		return fail(NotInteractable, "Click a field first, or give a selector.", "No field has the focus.")
	}
	p.subject = w.Ref(focused.Line.ID)
	return described(element{w, focused.Line.ID})
}

// verify fails if the page has since undone a value.
func (p *Page) verify(ctx context.Context, controls ...filled) error {
	for _, one := range controls {
		bounded, cancel := p.untilNavigation(ctx, one.world.frame)
		err := one.Verify(bounded)
		if cancel(); err != nil {
			return err
		}
	}
	return nil
}
