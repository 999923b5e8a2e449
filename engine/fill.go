package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
	"time"
)

const mostSliderSteps = 1000

// field is a control as the page describes it for filling.
type field struct {
	Line Line
	// Kind says how it takes a value, and is empty for something that takes none.
	Kind, Value                  string
	Checked, Sensitive, Suggests bool
	Multiple, Disabled, Frame    bool
	Number                       float64
	// Boxes is how many one-character fields it is the first of, and Spread what they hold.
	Boxes  int
	Spread string
	// Grew says that the page has added something since the action began.
	Grew bool
}

// took reports whether the field holds a value. Only what a person can check may be reformatted.
func (f field) took(want string) bool {
	if f.Kind == "select" || f.Sensitive && strings.ContainsFunc(want, func(r rune) bool { return !strings.ContainsRune("0123456789 -", r) }) {
		return f.Value == want
	}
	return holds(f.Value, want)
}

// Fill is a value for a control of any kind.
type Fill struct {
	Selector Selector
	// Values has several only for a list that takes several.
	Values []string
	// Append keeps the text that is there. Choose picks from a list, even where typing is possible.
	Append, Choose bool
	// Leave takes the focus away afterwards, which is when many pages take a value in.
	Leave bool
}

// expectation is a value that was read back, and is checked again once the page has settled.
type expectation struct {
	target  element
	subject string
	want    field
}

// Fill sets controls in order, each in the way that suits it, and presses Enter if submit is set.
// It stops at the first that fails, so nothing is submitted with a wrong value.
func (p *Page) Fill(ctx context.Context, fills []Fill, submit bool) (*Report, error) {
	r, err := p.act(ctx, func() error {
		for i, fill := range fills {
			err := p.withField(ctx, fill.Selector, func(target element, f field) error { return p.set(ctx, target, f, fill) })
			isLast := i == len(fills)-1
			if err == nil && fill.Leave && (!isLast || !submit) {
				_, err = ask[any](ctx, p, p.acted.world, "leave", arguments{"id": p.acted.id})
			}
			// The next field may depend on this one, as a town does on its country.
			if err == nil && !isLast {
				_, err = p.settle(ctx)
			}
			if err != nil {
				return p.interrupted(err, i, len(fills), submit)
			}
		}
		if !submit {
			return nil
		}
		// The last field has only just been read back.
		if err := p.verify(ctx, p.typed[:max(len(p.typed)-1, 0)]); err != nil {
			return err
		}
		return p.submit(ctx)
	})
	if err == nil && !submit {
		err = p.verify(ctx, p.typed)
	}
	if err == nil && len(r.lines) == 0 {
		r.Say("It had that value already.")
	}
	return r, err
}

// interrupted says how far a form got. A dialog or a new page is a failure when work is left.
func (p *Page) interrupted(err error, done, all int, submit bool) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok || all == 1 && !submit {
		return err
	}
	told := *failure
	if told.final = true; all > 1 {
		told.Message = fmt.Sprintf("Field %d of %d: %s", done+1, all, failure.Message)
		told.Hint = strings.TrimSpace(fmt.Sprintf("%s The %d before it are set, and the rest were not tried.", failure.Hint, done))
	}
	if submit && p.sent {
		told.Hint += " Nothing was submitted."
	}
	return &told
}

// submit presses Enter, but only in the field that was filled last.
func (p *Page) submit(ctx context.Context) error {
	enter := namedKeys["enter"]
	w, focused, err := p.focusedField(ctx, &enter)
	if err == nil && (element{w, focused.Line.ID}) != p.acted {
		if err = p.catchUp(ctx, "refresh"); err == nil {
			err = p.focus(ctx, p.acted, nil)
		}
		if err == nil {
			_, _, err = p.focusedField(ctx, &enter)
		}
		if err == nil {
			return p.judge(ctx, p.acted.world, p.strike(enter))
		}
	}
	if err != nil {
		return p.interrupted(err, 0, 1, true)
	}
	p.sent = true
	return p.await(ctx, p.strike(enter), nil)
}

// focus gives an element the keyboard, and has the guards cancel keys that go anywhere else.
func (p *Page) focus(ctx context.Context, target element, how arguments) error {
	argument := arguments{"id": target.id}
	maps.Copy(argument, how)
	if _, err := ask[any](ctx, p, target.world, "focus", argument); err != nil {
		return err
	}
	_, err := p.outward(ctx, target.world.frame, Point{}, arguments{"keys": true})
	return err
}

func (p *Page) withField(ctx context.Context, selector Selector, use func(element, field) error) error {
	return p.withTarget(ctx, selector, func(found element) error {
		f, err := ask[field](ctx, p, found.world, "field", arguments{"id": found.id, "blocked": p.rules.Blocked()})
		if err == nil {
			_, err = p.outward(ctx, found.world.frame, Point{}, arguments{"blocked": p.rules.Blocked()})
		}
		if err != nil {
			return err
		}
		p.Target, p.acted = f.Line.label(), element{found.world, f.Line.ID}
		return use(p.acted, f)
	})
}

func (p *Page) set(ctx context.Context, target element, f field, fill Fill) error {
	chooses := f.Kind == "select" || f.Kind == "choice" || fill.Choose && (f.Kind == "text" || f.Kind == "")
	if len(fill.Values) != 1 && !chooses {
		return fail(BadRequest, "Give one value.", "%s takes one value.", p.subject)
	}
	switch {
	case f.Kind == "select":
		want, err := ask[string](ctx, p, target.world, "selectNative", arguments{"id": target.id, "values": fill.Values})
		return p.readBack(ctx, target, want, err)
	case chooses:
		return p.choose(ctx, target, f, fill.Values)
	case f.Kind == "file":
		return fail(BadRequest, "Use set_files.", "%s takes files.", p.subject)
	case f.Kind == "":
		return fail(NotInteractable, "Use click for buttons and links; inspect lists the fields.", "%s is a %s, which takes no value.", p.subject, f.Line.Role)
	}
	value, err := p.resolve(ctx, fill.Values[0], target, &f)
	if err != nil {
		return err
	}
	switch f.Kind {
	case "picker":
		want, err := ask[string](ctx, p, target.world, "setPicker", arguments{"id": target.id, "value": strings.TrimSpace(value)})
		return p.readBack(ctx, target, want, err)
	case "check", "radio":
		return p.tick(ctx, target, f, value)
	case "slider":
		return p.slide(ctx, target, f, value)
	}
	return p.typeText(ctx, target, f, value, fill.Append)
}

// readBack checks a value that the page's script has just set.
func (p *Page) readBack(ctx context.Context, target element, want string, err error) error {
	if err != nil {
		// Its handlers may have opened a dialog or left the page.
		p.sent = p.sent || KindOf(err) == DialogOpen || errors.Is(err, errReplaced) || ctx.Err() != nil
		return err
	}
	p.sent = true
	after, err := ask[*field](ctx, p, target.world, "readBack", arguments{"id": target.id})
	if err != nil || after == nil {
		return err
	}
	if after.Value != want {
		return p.rejected(*after)
	}
	p.expect(target, want, *after)
	return nil
}

func (p *Page) expect(target element, want string, f field) {
	p.typed = append(p.typed, expectation{target, p.subject, f})
	if spaced(f.Value) != spaced(want) && !f.Sensitive {
		p.caused = append(p.caused, entry{told: &Consequence{Type: Changed, Text: fmt.Sprintf("~ %s reformatted the text as %s", p.subject, quote(clip(f.Value, 200)))}})
	}
}

// verify fails if the page has since undone a value. Completing it is not undoing it.
func (p *Page) verify(ctx context.Context, values []expectation) error {
	for _, typed := range values {
		bounded, cancel := p.untilNavigation(ctx, typed.target.world.frame)
		now, err := ask[*field](bounded, p, typed.target.world, "readBack", arguments{"id": typed.target.id})
		cancel()
		if err != nil || now == nil {
			continue
		}
		p.subject = typed.subject
		want := typed.want.Value
		if now.Checked != typed.want.Checked {
			return fail(ValueRejected, "See what the page says about it.", "%s changed, and then changed back.", p.subject)
		}
		if completed := now.Suggests && want != "" && strings.HasPrefix(now.Value, want); !completed && !now.took(want) {
			return p.rejected(*now)
		}
	}
	return nil
}

func (p *Page) rejected(f field) error {
	held := quote(clip(f.Value, 300))
	if f.Sensitive {
		held = fmt.Sprintf("%d hidden characters", len([]rune(f.Value)))
	}
	return fail(ValueRejected, "Check its length and format. If the page has taken the text in some other way, do not repeat it.", "%s did not keep the value. It holds %s.", p.subject, held)
}

// asFinal marks a failure that came with input still to send. A dialog or a new page is then no
// ordinary result, and nothing is tried again.
func asFinal(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return &Error{Kind: failure.Kind, Message: failure.Message, Hint: failure.Hint, final: true}
	}
	return err
}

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
	keys := [][2]string{{"arrowleft", "arrowright"}, {"arrowdown", "arrowup"}}
	for n := 0; n < mostSliderSteps && len(keys) > 0 && math.Abs(f.Number-want) > 1e-9; n++ {
		rising := want > f.Number
		key := keys[0][0]
		if p.sent = true; rising {
			key = keys[0][1]
		}
		if err := p.await(ctx, p.strike(namedKeys[key]), nil); err != nil {
			return err
		}
		after, err := ask[*field](ctx, p, target.world, "readBack", arguments{"id": target.id})
		if err != nil || after == nil {
			return asFinal(err)
		}
		if after.Number == f.Number || after.Number > f.Number != rising {
			keys = keys[1:]
		} else if want > after.Number != rising {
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
	for i, value := range values {
		open, err := ask[bool](ctx, p, w, "isOpen", arguments{"id": widget.id})
		if err == nil && !open {
			if err = p.click(ctx, widget, Click{}); err == nil {
				_, err = p.settle(ctx)
			}
		}
		if err != nil && !p.sent {
			return err
		}
		var option offered
		if err == nil {
			option, err = p.offer(ctx, widget, f, value)
		}
		if err == nil && i > 0 && !option.Multiple {
			err = fail(BadRequest, "Give one value.", "%s takes one option; the first was chosen.", subject)
		}
		if err == nil && (!option.Chosen || !option.Multiple) {
			err = p.click(ctx, element{w, option.Line.ID}, Click{})
		}
		if err != nil && (option.Line.ID == 0 || i < len(values)-1) {
			return asFinal(err)
		}
		if err == nil {
			err = p.confirm(ctx, func() (bool, error) {
				return ask[bool](ctx, p, w, "showsChoice", arguments{"id": widget.id, "option": option.Line.ID, "label": option.Line.Name})
			}, "The option was clicked, but %s does not show it as chosen.")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type offered struct {
	Line             Line
	Chosen, Multiple bool
}

// offer finds an option. A list that lacks it may fill slowly, or as the person types.
func (p *Page) offer(ctx context.Context, widget element, f field, value string) (offered, error) {
	find := func() (offered, error) {
		return ask[offered](ctx, p, widget.world, "option", arguments{"id": widget.id, "value": value})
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
		if failure, ok := errors.AsType[*Error](err); !ok || !failure.transient || pause(ctx, 50*time.Millisecond) != nil {
			break
		}
	}
	return option, err
}
