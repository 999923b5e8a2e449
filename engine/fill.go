package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"architect-tool/engine/control"
	"architect-tool/engine/input"
	"architect-tool/engine/outline"
)

// field is a control as the page describes it for filling.
type field struct {
	Line Line
	// Kind says how it takes a value, and is empty for something that takes none.
	Kind, Value                  string
	Checked, Sensitive, Suggests bool
	Multiple, Disabled, Frame    bool
	Filled, Lists                bool
	Expanded, Collapsed          bool
	Number                       float64
	// Boxes is how many one-character fields it is the first of, and Spread what they hold.
	Boxes  int
	Spread string
	// Grew says that the page has added something since the action began.
	Grew bool
	// Catches says that it cannot be seen, and hears the keys for something that draws its own text.
	Catches bool
}

// took reports whether the field holds a value. Only what a person can check may be reformatted.
func (f field) took(want string) bool {
	if f.Kind == "select" || f.Sensitive && strings.ContainsFunc(want, func(r rune) bool { return !strings.ContainsRune("0123456789 -", r) }) {
		return f.Value == want
	}
	return control.Holds(f.Value, want)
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
			p.Filled = append(p.Filled, p.Target)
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
	if err == nil && r.Text() == "" {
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
	if told.Final = true; all > 1 {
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
	enter := input.Enter
	w, focused, err := p.focusedField(ctx, &enter)
	if err == nil && (element{w, focused.Line.ID}) != p.acted {
		if err = p.catchUp(ctx, "refresh"); err == nil {
			err = p.focus(ctx, p.acted, nil)
		}
		if err == nil {
			_, _, err = p.focusedField(ctx, &enter)
		}
		if err == nil {
			return p.judge(ctx, p.acted.world, p.device().Press(enter))
		}
	}
	if err != nil {
		return p.interrupted(err, 0, 1, true)
	}
	p.sent = true
	return p.await(ctx, p.device().Press(enter), nil)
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
		p.Target, p.acted = f.Line.Label(), element{found.world, f.Line.ID}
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
		want, err := ask[string](ctx, p, target.world, "selectNative", arguments{"id": target.id, "values": fill.Values, "whole": p.wholeOptions})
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
	if control.Spaced(f.Value) != control.Spaced(want) && !f.Sensitive {
		p.caused = append(p.caused, outline.Entry{Event: &Consequence{Type: outline.Changed, Text: fmt.Sprintf("~ %s reformatted the text as %s", p.subject, quote(clip(f.Value, 200)))}})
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
