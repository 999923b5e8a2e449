package engine

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"architect-tool/engine/cdp"
	"architect-tool/engine/control"
	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

// mostKeyByKey is the longest text that is tried again one key at a time.
const mostKeyByKey = 200

// Press sends a key to an element, or to whatever has the focus.
func (p *Page) Press(ctx context.Context, selector *Selector, key input.Key) (*Report, error) {
	return p.act(ctx, func() error {
		if selector != nil {
			err := p.withField(ctx, *selector, func(target element, _ field) error {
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
	return p.await(ctx, p.device().Press(key), nil)
}

// focusedField follows the focus down through frames. With a key, the rules must let it go there.
func (p *Page) focusedField(ctx context.Context, key *input.Key) (*world, field, error) {
	argument := arguments{}
	if key != nil {
		argument = arguments{"blocked": p.rules.Blocked(), "submits": key.Name() == "Enter"}
	}
	for f := p.main; ; {
		w, err := p.worldOf(ctx, f)
		if err != nil {
			return nil, field{}, err
		}
		focused, err := ask[field](ctx, p, w, "focusedField", argument)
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
		w, before, err := p.focusedField(ctx, &input.Key{})
		if err != nil {
			return err
		}
		if before.Line.ID == 0 || before.Kind != "text" && before.Kind != "area" && before.Kind != "rich" {
			return fail(NotInteractable, "Click a field first, or use type with a selector.", "No text field has the focus.")
		}
		p.Target, p.acted = before.Line.Label(), element{w, before.Line.ID}
		p.subject = w.Ref(before.Line.ID)
		if text, err = p.resolve(ctx, text, p.acted, &before); err != nil {
			return err
		}
		p.sent = true
		if err := p.insertAtCaret(ctx, text, before); err != nil {
			return err
		}
		after, err := ask[*field](ctx, p, w, "readBack", arguments{"id": before.Line.ID})
		// A field that empties itself is the way in to an editor that draws its own text.
		if err != nil || after == nil || after.Value+before.Value == "" && after.Kind == "area" && after.Grew {
			return err
		}
		if strings.Contains(control.Significant(after.Value), control.Significant(text)) && (after.Value != before.Value || after.Value == text || text == "") {
			return nil
		}
		return p.rejected(*after)
	})
}

// insertAtCaret begins with a real key where that is what a spreadsheet opens its cell for. A code
// editor would close a bracket or a quote, so those are never struck.
func (p *Page) insertAtCaret(ctx context.Context, text string, into field) error {
	if first, size := utf8.DecodeRuneInString(text); into.Catches && text != "" && unicode.IsPrint(first) && !strings.ContainsRune("([{<'\"` ", first) {
		if err := p.await(ctx, p.device().Press(input.KeyFor(first)), nil); err != nil || size == len(text) {
			return err
		}
		text = text[size:]
	}
	return p.await(ctx, p.insert(text, into.Kind == "rich"), nil)
}

// resolve is the text to type. A field that gets a stored secret is sensitive from then on.
func (p *Page) resolve(ctx context.Context, asked string, target element, into *field) (string, error) {
	text, err := p.rules.Resolve(asked, locked(p.Tab, target.world.frame.site))
	if err == nil && text != asked {
		into.Sensitive = true
		_, err = ask[any](ctx, p, target.world, "conceal", arguments{"id": target.id})
	}
	if into.Sensitive {
		p.rules.Sensitive(text)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

// insert sends text whole. In an editor each line is a paragraph, made without the Enter key, which
// would send a message.
func (p *Page) insert(text string, paragraphs bool) (last *cdp.Pending) {
	if paragraphs {
		return p.device().Type(input.Lines(text, input.Whole, input.NewParagraph)...)
	}
	return p.device().Type(input.Whole(text)...)
}

// write types into the focused field. The last character is a real key, for pages that listen for
// keys; the rest goes in at once unless slowly is set.
func (p *Page) write(ctx context.Context, text string, into field, slowly bool) (*cdp.Pending, error) {
	if text == "" {
		return p.device().Press(input.Backspace), nil
	}
	var last *cdp.Pending
	if slowly {
		for _, r := range text {
			if unicode.IsPrint(r) {
				last = p.device().Press(input.KeyFor(r))
			} else {
				last = p.insert(string(r), into.Kind == "rich")
			}
			if err := p.await(ctx, last, nil); err != nil {
				return nil, err
			}
		}
		return last, nil
	}
	end, size := utf8.DecodeLastRuneInString(text)
	if end >= utf8.RuneSelf || !unicode.IsPrint(end) {
		return p.insert(text, into.Kind == "rich"), nil
	}
	if len(text) > size {
		p.insert(text[:len(text)-size], into.Kind == "rich")
	}
	return p.device().Press(input.KeyFor(end)), nil
}

// typeText replaces or extends a field's text, and reads it back.
func (p *Page) typeText(ctx context.Context, target element, f field, text string, extend bool) error {
	if f.Kind == "text" && strings.Contains(strings.TrimRight(text, "\n"), "\n") {
		return fail(ValueRejected, "Leave out the line breaks.", "%s holds one line only.", p.subject)
	} else if f.Kind == "text" {
		text = strings.TrimRight(text, "\n")
	}
	if f.Boxes > 1 && utf8.RuneCountInString(text) > 1 {
		return p.typeCode(ctx, target, f, text)
	}
	want, caret := text, "all"
	if extend {
		want, caret = f.Value+text, "end"
	}
	for slowly := false; ; slowly = true {
		if err := p.focus(ctx, target, arguments{"caret": caret}); err != nil {
			return err
		}
		if text == "" && (extend || f.Value == "") {
			_, err := ask[string](ctx, p, target.world, "verdict", nil)
			return err
		}
		p.sent = true
		last, err := p.write(ctx, text, f, slowly)
		if err == nil {
			err = p.judge(ctx, target.world, last)
		}
		// A page may move the focus on as soon as a field is full. What the field holds decides.
		if kind := KindOf(err); err != nil && kind != NotInteractable && kind != OutcomeUnknown {
			return err
		}
		after, unread := ask[*field](ctx, p, target.world, "readBack", arguments{"id": target.id})
		if unread != nil || after == nil {
			return cmp.Or(unread, err)
		}
		if after.took(want) {
			p.expect(target, want, *after)
			return nil
		}
		// Masks and some editors only understand single keys. A page that has reacted must not get the text twice.
		if slowly || extend || err != nil || after.Grew || len(text) > mostKeyByKey || after.Value != "" && strings.HasPrefix(want, after.Value) {
			return p.rejected(*after)
		}
	}
}

// typeCode spreads a code over a row of one-character boxes.
func (p *Page) typeCode(ctx context.Context, first element, f field, code string) error {
	characters := []rune(code)
	if len(characters) > f.Boxes {
		return fail(ValueRejected, "Check its length.", "%s takes %d characters.", p.subject, f.Boxes)
	}
	for box, character := range characters {
		err := p.focus(ctx, first, arguments{"caret": "all", "box": box})
		if err == nil {
			err = p.judge(ctx, first.world, p.device().Press(input.KeyFor(character)))
		}
		if err != nil && box > 0 && box < len(characters)-1 {
			return fault.AsFinal(err)
		} else if err != nil {
			return err
		}
	}
	after, err := ask[*field](ctx, p, first.world, "readBack", arguments{"id": first.id})
	if err == nil && after != nil && !strings.EqualFold(after.Spread, code) {
		after.Value = after.Spread
		return p.rejected(*after)
	}
	return err
}
