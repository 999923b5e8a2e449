package engine

import (
	"context"

	"architect-tool/engine/control"
	"architect-tool/engine/input"
)

// Press sends a key to an element, or to whatever has the focus.
func (p *Page) Press(ctx context.Context, selector *Selector, key input.Key) (*Report, error) {
	return p.act(ctx, func() error {
		if selector != nil {
			err := p.withField(ctx, selector, func(target element, _ control.Field) error {
				_, err := ask[any](ctx, p, target.world, "focus", arguments{"id": target.id})
				if err == nil {
					_, err = ask[string](ctx, p, target.world, "verdict", nil) // A shortcut may move the focus.
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		return p.pressFocused(ctx, key)
	})
}

func (p *Page) pressFocused(ctx context.Context, key input.Key) error {
	w, focused, err := p.focusedField(ctx, &key)
	if err != nil {
		return err
	}
	if p.sent = true; p.acted.world == nil && focused.Line.ID != 0 {
		p.Target, p.acted = focused.Line.Label(), element{w, focused.Line.ID}
	}
	return p.await(ctx, p.device().Press(key.At(focusOf(focused))), nil)
}

func focusOf(field control.Field) input.Focus {
	switch {
	case field.Kind == control.Terminal:
		return input.InTerminal
	case field.TakesText() && !field.Catches:
		return input.InText
	}
	return input.Elsewhere
}

// focusedField follows the focus down through frames. With a key, the rules must let it go there.
func (p *Page) focusedField(ctx context.Context, key *input.Key) (*world, control.Field, error) {
	argument := arguments{}
	if key != nil {
		argument = arguments{"blocked": p.rules.Blocked(), "submits": key.Name() == "Enter"}
	}
	for f := p.main; ; {
		w, err := p.worldOf(ctx, f)
		if err != nil {
			return nil, control.Field{}, err
		}
		focused, err := ask[control.Field](ctx, p, w, "focusedField", argument)
		if err == nil && focused.Frame {
			if f = w.framesOf(ctx, []int{focused.Line.ID})[0]; f != nil {
				continue
			}
			err = fail(NotInteractable, "Try again.", "The focus is in a frame that is still loading.")
		}
		if err == nil && key != nil {
			err = p.permit(f)
		}
		return w, focused, err
	}
}

// InsertText puts text at the caret, as pasting would.
func (p *Page) InsertText(ctx context.Context, text string) (*Report, error) {
	return p.act(ctx, func() error {
		return p.withField(ctx, nil, func(target element, f control.Field) error {
			if !f.TakesText() {
				return fail(NotInteractable, "Click a field first, or use type with a selector.", "No text field has the focus.")
			}
			return p.control(target, f, control.Request{}).Insert(ctx, text)
		})
	})
}
