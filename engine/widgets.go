package engine

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

// Checkboxes, sliders and custom lists take no text. They are worked as a person would work them.

const mostSliderSteps = 1000

var truths = map[string]bool{
	"true": true, "yes": true, "on": true, "1": true, "checked": true, "false": false, "no": false, "off": false, "0": false, "unchecked": false,
}

func (p *Page) tick(ctx context.Context, target element, f field, value string) error {
	want, known := truths[strings.ToLower(strings.TrimSpace(value))]
	if f.Kind == "radio" && (!known || !want && f.Checked) {
		// The value may name this button or another of its group.
		return p.choose(ctx, target, f, []string{value})
	}
	if !known {
		return fail(BadRequest, "Give true or false.", "%s is a %s.", p.subject, f.Line.Role)
	}
	if f.Checked == want {
		return nil
	}
	if err := p.click(ctx, target, Click{}); err != nil {
		return err
	}
	return p.confirm(ctx, func() (bool, error) {
		after, err := ask[*field](ctx, p, target.world, "readBack", arguments{"id": target.id})
		if after != nil && after.Checked == want {
			p.typed = append(p.typed, expectation{target, p.subject, *after})
		}
		return after == nil || after.Checked == want, err
	}, "%s was clicked, but did not change.")
}

// confirm checks a control at once and, failing that, when the page has settled.
func (p *Page) confirm(ctx context.Context, took func() (bool, error), complaint string) error {
	ok, err := took()
	if err == nil && !ok {
		if _, err = p.settle(ctx); err == nil {
			ok, err = took()
		}
	}
	if err == nil && !ok {
		return fail(ValueRejected, "See what the page says about it.", complaint, p.subject)
	}
	return err
}

// slide moves a custom slider by its arrow keys, which is the one way that all of them know.
func (p *Page) slide(ctx context.Context, target element, f field, value string) error {
	want, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil {
		return fail(BadRequest, "Give a number.", "%s is a %s.", p.subject, f.Line.Role)
	}
	if err := p.focus(ctx, target, nil); err != nil {
		return err
	}
	keys := [][2]input.Key{{input.Left, input.Right}, {input.Down, input.Up}}
	if f.Line.Role == "spinbutton" {
		keys = keys[1:] // Left and right lead to the other parts of a date.
	}
	for n := 0; n < mostSliderSteps && len(keys) > 0 && math.Abs(f.Number-want) > 1e-9; n++ {
		rising := want > f.Number
		key := keys[0][0]
		if p.sent = true; rising {
			key = keys[0][1]
		}
		if err := p.await(ctx, p.device().Press(key), nil); err != nil {
			return err
		}
		after, err := ask[*field](ctx, p, target.world, "readBack", arguments{"id": target.id})
		if err != nil || after == nil {
			return fault.AsFinal(err)
		}
		if after.Number == f.Number || after.Number > f.Number != rising {
			keys = keys[1:]
		} else if want > after.Number != rising && (f.Filled || f.Line.Role != "spinbutton") {
			keys = nil // It has stepped over the value.
		}
		f = *after
	}
	if math.Abs(f.Number-want) > 1e-9 {
		return p.rejected(f)
	}
	return nil
}

// choose picks options of a custom list by opening it and clicking them.
func (p *Page) choose(ctx context.Context, widget element, f field, values []string) error {
	w, subject := widget.world, p.subject
	shows := func(option offered) func() (bool, error) {
		return func() (bool, error) {
			return ask[bool](ctx, p, w, "showsChoice", arguments{"id": widget.id, "option": option.Line.ID, "label": option.Line.Name})
		}
	}
	var first offered
	for i, value := range values {
		open, err := ask[bool](ctx, p, w, "isOpen", arguments{"id": widget.id})
		if err == nil && !open {
			err = p.openList(ctx, widget, f)
		}
		if err != nil && !p.sent {
			return err
		}
		var option offered
		if err == nil {
			option, err = p.offer(ctx, widget, f, value)
		}
		// Not every list says that it takes several. An empty one is simply tried.
		if err == nil && i > 0 && !option.Multiple && !p.wholeOptions {
			err = fail(BadRequest, "Give one value.", "%s takes one option; the first was chosen.", subject)
		}
		if err == nil && (!option.Chosen || !option.Multiple || p.wholeOptions) {
			err = p.click(ctx, element{w, option.Line.ID}, Click{})
		}
		if err != nil && (option.Line.ID == 0 || i < len(values)-1) {
			return fault.AsFinal(err)
		}
		if err == nil {
			err = p.confirm(ctx, shows(option), "The option was clicked, but %s does not show it as chosen.")
		}
		if i == 0 {
			first = option
		} else if err == nil && !option.Multiple {
			err = p.confirm(ctx, shows(first), "%s takes one option, and has kept only the last.")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// openList clicks a list. One that has no room for a click beside what it draws opens by its key.
func (p *Page) openList(ctx context.Context, widget element, f field) error {
	err := p.click(ctx, widget, Click{})
	if err == nil {
		_, err = p.settle(ctx)
	}
	isShut := KindOf(err) == NotInteractable
	if err == nil && f.Kind == "choice" && f.Lists {
		isShut = p.current(ctx, widget).Collapsed
	}
	if isShut && f.Lists && p.focus(ctx, widget, nil) == nil {
		return p.pressIn(ctx, widget, input.Down)
	}
	return err
}

// pressIn presses a key in the control that was just focused, and waits for what comes of it.
func (p *Page) pressIn(ctx context.Context, target element, key input.Key) error {
	p.sent = true
	err := p.judge(ctx, target.world, p.device().Press(key))
	if err == nil {
		_, err = p.settle(ctx)
	}
	return err
}

type offered struct {
	Line             Line
	Chosen, Multiple bool
}

// offer finds an option. A list that lacks it may fill slowly, or as the person types.
func (p *Page) offer(ctx context.Context, widget element, f field, value string) (offered, error) {
	find := func() (offered, error) {
		return ask[offered](ctx, p, widget.world, "option", arguments{"id": widget.id, "value": value, "whole": p.wholeOptions})
	}
	option, err := find()
	if KindOf(err) == NotFound && f.Kind == "text" {
		if err = p.typeText(ctx, widget, f, value, false); err == nil {
			_, err = p.settle(ctx)
		}
		if p.typed = nil; err == nil {
			option, err = find()
		}
	}
	for until := within(ctx, time.Second); time.Now().Before(until); option, err = find() {
		if failure, ok := errors.AsType[*Error](err); !ok || !failure.Transient || pause(ctx, 50*time.Millisecond) != nil {
			break
		}
	}
	return option, err
}
