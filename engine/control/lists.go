package control

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
	"architect-tool/engine/outline"
)

const (
	// fillWait is how long a list that is still empty may take to fill.
	fillWait  = time.Second
	mostStray = 100
)

func (c *Control) setSelect(ctx context.Context, values []string) error {
	want, err := ask[string](ctx, c, "selectNative", Arguments{"values": values, "whole": c.Whole, "append": c.Append})
	// A list may be a menu of commands, such as "Add a filter", which acts and goes back to its prompt, perhaps after a request.
	hasActed := false
	return c.readBack(ctx, func(now Field) bool {
		if !hasActed && now.Obeyed && now.Value == c.Value && now.Value != want {
			hasActed = true
			c.page.Say("~ %s acted on the choice, and shows %s again", c.subject, c.shown(c.Value))
		}
		return now.Value == want || hasActed
	}, err)
}

// list is a list of the page's own while options are chosen in it.
type list struct {
	*Control
	// Buttons says that it is a group with nothing to open, and Single that those are radio buttons.
	Open, Buttons, Single bool
	Chips                 []string
	// search is its box to search in, and searched says that something was typed there.
	search   int
	searched bool
	// clicked says that it was pressed to open it, and isEmpty that no option came of that.
	clicked, isEmpty bool
	// several says that it has been seen to take several, though it may show no chip yet.
	several bool
}

type offered struct {
	Line             outline.Line
	Label            string
	Chosen, Multiple bool
}

// setList opens a list and presses its options. Several values are those of a list that takes several, or a path through a menu.
func (c *Control) setList(ctx context.Context, values []string) error {
	l, err := ask[list](ctx, c, "beginList", nil)
	if l.Control = c; err != nil {
		return err
	}
	if l.Single && len(values) != 1 {
		return fault.New(fault.BadRequest, "Give one value.", "%s takes one option.", c.subject)
	}
	if len(values) == 1 && values[0] == "" && c.Kind == Text && len(l.Chips) == 0 {
		return c.setText(ctx, "")
	}
	chosen, err := l.chooseAll(ctx, values)
	if fault.KindOf(err) == fault.NotFound && l.takesAnyText(values) {
		return c.setText(ctx, values[0])
	}
	if err == nil && !c.Append {
		err = l.keepOnly(ctx, chosen)
	}
	if kind := fault.KindOf(err); l.Buttons || kind == fault.DialogOpen || errors.Is(err, fault.ErrReplaced) {
		return err
	}
	if err != nil && l.searched && l.search == c.Line.ID && len(chosen) == 0 {
		c.restore(ctx)
	}
	c.closePopup(ctx)
	if l.clicked && l.isEmpty {
		return fault.AsFinal(fault.New(fault.NotFound, seePage, "%s was clicked, but shows no options.", c.subject))
	}
	return err
}

// takesAnyText reports whether the list may only be suggestions.
func (l *list) takesAnyText(values []string) bool {
	return l.Kind == Text && !l.Choose && len(values) == 1 && len(l.Chips) == 0 && !l.several
}

func (l *list) chooseAll(ctx context.Context, values []string) (chosen []offered, err error) {
	if len(l.Chips) > 0 || l.Buttons {
		values = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" && !l.Single })
	}
	for i, value := range values {
		option, err := l.choose(ctx, value, len(values) > 1)
		if err != nil && (option.Line.ID == 0 || i < len(values)-1) && (l.searched || !l.Open || i > 0) {
			err = fault.AsFinal(err)
		}
		if err != nil {
			return chosen, err
		}
		chosen = append(chosen, option)
	}
	for i, option := range slices.Backward(chosen) {
		if shown, err := l.confirm(ctx, func() (bool, error) { return l.shows(ctx, option) }); err != nil {
			return chosen, err
		} else if !shown && i == len(chosen)-1 {
			return chosen, fault.New(fault.ValueRejected, seePage, "The option was clicked, but %s does not show it as chosen.", l.subject)
		} else if !shown {
			return chosen, fault.New(fault.ValueRejected, "Give one value.", "%s takes one option, and has kept only the last.", l.subject)
		}
	}
	return chosen, nil
}

func (l *list) shows(ctx context.Context, option offered) (bool, error) {
	return ask[bool](ctx, l.Control, "showsChoice", Arguments{"option": option.Line.ID, "label": option.Label})
}

// choose presses one option, unless that would take it back.
func (l *list) choose(ctx context.Context, value string, ofSeveral bool) (option offered, err error) {
	if at := slices.IndexFunc(l.Chips, func(chip string) bool { return strings.EqualFold(chip, value) }); at >= 0 {
		return offered{Label: l.Chips[at]}, nil
	}
	if err := l.open(ctx); err != nil {
		return option, err
	}
	for attempt := 0; ; attempt++ {
		option, err = l.offer(ctx, value)
		if fault.KindOf(err) == fault.NotFound && l.searched && (ofSeveral || l.several || len(l.Chips) > 0) && isTransient(err) {
			return offered{Label: value}, l.within(Field{Line: outline.Line{ID: l.search}}).enter(ctx)
		}
		if err != nil || option.Chosen && (option.Multiple || l.Buttons) {
			return option, err
		}
		// A list may still be drawing itself anew.
		err = l.click(ctx, option.Line.ID)
		if isStale := fault.KindOf(err) == fault.RefStale && !errors.Is(err, fault.ErrReplaced); attempt == 2 || !isStale && !isTransient(err) {
			break
		}
	}
	if err == nil && ofSeveral {
		err = l.page.Settle(ctx)
	}
	return option, err
}

func isTransient(err error) bool {
	failure, ok := errors.AsType[*fault.Error](err)
	return ok && failure.Transient
}

// look notes how the list stands, and follows it through a re-render.
func (l *list) look(ctx context.Context) (open, shut bool, err error) {
	state, err := ask[struct {
		ID, Search          int
		Open, Shut, Several bool
	}](ctx, l.Control, "listState", nil)
	if err == nil {
		l.Line.ID, l.search, l.several = state.ID, state.Search, l.several || state.Several
	}
	return state.Open, state.Shut, err
}

// open clicks a list that is shut. One that has no room for a click, or ignores it, opens by its key.
func (l *list) open(ctx context.Context) error {
	if l.Buttons {
		return nil
	}
	open, shut, err := l.look(ctx)
	for presses := 0; err == nil && !open && (presses == 0 || presses == 1 && shut); presses++ {
		if err = l.click(ctx, l.Line.ID); err == nil {
			l.clicked, err = true, l.page.Settle(ctx)
		}
		if err == nil {
			open, shut, err = l.look(ctx)
		}
	}
	hasKey := l.Suggests || l.Kind == List && len(l.Chips) > 0
	if !open && hasKey && (err == nil || fault.KindOf(err) == fault.NotInteractable) && l.page.Focus(ctx, l.Line.ID, nil) == nil {
		if _, err = l.strike(ctx, input.Down); err == nil {
			err = l.page.Settle(ctx)
		}
		if err == nil {
			_, _, err = l.look(ctx)
		}
	}
	return err
}

// offer finds an option: among those that show, by searching for it, or by scrolling.
func (l *list) offer(ctx context.Context, value string) (offered, error) {
	find := func(how Arguments) (offered, error) {
		how["value"] = value
		return ask[offered](ctx, l.Control, "option", how)
	}
	option, unsearched := find(Arguments{"whole": true})
	if fault.KindOf(unsearched) != fault.NotFound {
		return option, unsearched
	}
	if l.search != 0 {
		if err := l.searchFor(ctx, value); err != nil {
			return option, err
		}
	}
	how := Arguments{"whole": l.Whole || l.takesAnyText([]string{value}), "scroll": true}
	option, err := find(how)
	for until := time.Now().Add(fillWait); isTransient(err) && time.Now().Before(until) && l.page.Settle(ctx) == nil; {
		option, err = find(how)
	}
	l.isEmpty = isTransient(err) && isTransient(unsearched) && !l.searched
	// What it has is of more help than what the search has left.
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Transient && !isTransient(unsearched) {
		known, _ := errors.AsType[*fault.Error](unsearched)
		failure.Hint = known.Hint
	}
	return option, err
}

func (l *list) searchFor(ctx context.Context, value string) error {
	l.searched = true
	err := l.page.Focus(ctx, l.search, Arguments{"caret": "all", "near": true})
	if err == nil {
		err = l.page.Type(ctx, input.Quickly(value)...)
	}
	if err == nil {
		err = l.page.Settle(ctx)
	}
	if err == nil {
		_, err = ask[bool](ctx, l.Control, "findPopup", nil)
	}
	return err
}

// keepOnly takes back what was chosen before, in a list that takes several.
func (l *list) keepOnly(ctx context.Context, chosen []offered) error {
	kept := make([]string, len(chosen))
	for i, option := range chosen {
		kept[i] = option.Label
	}
	arguments := Arguments{"kept": kept, "chips": len(l.Chips) > 0, "options": l.Kind != Tags && !l.Single}
	for last, n := "", 0; n < mostStray; n++ {
		stray, err := ask[*struct {
			ID    int
			Label string
		}](ctx, l.Control, "stray", arguments)
		if err != nil || stray == nil {
			return ignoringGone(err)
		}
		if stray.Label == last {
			break
		}
		if err = l.click(ctx, stray.ID); err == nil {
			err = l.page.Settle(ctx)
		}
		if last = stray.Label; err != nil {
			return fault.AsFinal(err)
		}
	}
	return fault.New(fault.ValueRejected, "Remove the others with click.", "%s has the value, but has kept what it had before too.", l.subject)
}

// ignoringGone takes it for no failure that the page has removed a list once the choice was made.
func ignoringGone(err error) error {
	if fault.KindOf(err) == fault.RefStale {
		return nil
	}
	return err
}

// enter has a field take its text in. The key is one that sends no form.
func (c *Control) enter(ctx context.Context) error {
	err := c.page.Focus(ctx, c.Line.ID, Arguments{"near": true})
	if err == nil {
		err = c.page.MayEnter(ctx)
	}
	if err != nil {
		return err
	}
	return c.page.Type(ctx, input.Stroke{Key: input.QuietEnter})
}

func (c *Control) hasTag(ctx context.Context, tag string) bool {
	shown, _ := c.confirm(ctx, func() (bool, error) { return ask[bool](ctx, c, "showsChoice", Arguments{"label": tag}) })
	return shown
}

// setTags types each tag, and has the field take it in.
func (c *Control) setTags(ctx context.Context, values []string) error {
	l, err := ask[list](ctx, c, "beginList", nil)
	if l.Control = c; err != nil {
		return err
	}
	var tags []offered
	for tag := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if tag = strings.TrimSpace(tag); tag == "" {
			continue
		}
		if tags = append(tags, offered{Label: tag}); slices.Contains(l.Chips, tag) {
			continue
		}
		l.search = c.Line.ID
		if err = l.searchFor(ctx, tag); err == nil {
			err = c.enter(ctx)
		}
		switch {
		case err != nil:
			return fault.AsFinal(err)
		case c.hasTag(ctx, tag):
		case len(tags) == 1 && len(l.Chips) == 0:
			return c.setText(ctx, strings.Join(values, ", ")) // It is only called a field of tags.
		default:
			c.restore(ctx)
			return fault.New(fault.ValueRejected, seePage, "%s did not take tag %d.", c.subject, len(tags))
		}
	}
	if c.Append {
		return nil
	}
	return l.keepOnly(ctx, tags)
}
