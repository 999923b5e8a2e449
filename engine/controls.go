package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"architect-tool/engine/control"
	"architect-tool/engine/input"
	"architect-tool/engine/outline"
)

// hands work the controls of one document for their drivers, under the action's rules. They implement [control.Page].
type hands struct {
	p *Page
	w *world
}

func (h hands) Ask(ctx context.Context, method string, argument arguments, answer any) error {
	encoded, err := ask[json.RawMessage](ctx, h.p, h.w, method, argument)
	if err != nil || encoded == nil {
		return err
	}
	return json.Unmarshal(encoded, answer)
}

func (h hands) Describe(ctx context.Context, id int) (control.Field, error) {
	return ask[control.Field](ctx, h.p, h.w, "field", arguments{"id": id, "blocked": h.p.rules.Blocked()})
}

func (h hands) Focused(ctx context.Context) (control.Field, error) {
	focused, err := ask[control.Field](ctx, h.p, h.w, "focusedField", nil)
	if err != nil || focused.Kind == "" {
		return focused, err
	}
	return h.Describe(ctx, focused.Line.ID)
}

func (h hands) Click(ctx context.Context, id int, how Click) error {
	return h.p.click(ctx, element{h.w, id}, how)
}

// Focus also has the guards of the frames around cancel keys that go to them.
func (h hands) Focus(ctx context.Context, id int, how arguments) error {
	argument := arguments{"id": id, "blocked": h.p.rules.Blocked()}
	maps.Copy(argument, how)
	middle, err := ask[Point](ctx, h.p, h.w, "focus", argument)
	if err == nil {
		middle, err = h.p.outward(ctx, h.w.frame, middle, arguments{"keys": true})
	}
	if err == nil {
		h.p.land(middle)
	}
	return err
}

// lead sends all strokes but the last. The page has its turn after each key.
func (h hands) lead(ctx context.Context, strokes []input.Stroke) error {
	for _, stroke := range strokes[:len(strokes)-1] {
		h.p.sent = true
		if sent := h.p.device().Type(stroke); stroke.Text == "" {
			if err := h.p.await(ctx, sent, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h hands) Type(ctx context.Context, strokes ...input.Stroke) error {
	if err := h.lead(ctx, strokes); err != nil {
		return err
	}
	return h.p.judge(ctx, h.w, h.p.device().Type(strokes[len(strokes)-1]))
}

func (h hands) Send(ctx context.Context, strokes ...input.Stroke) error {
	if err := h.lead(ctx, strokes); err != nil {
		return err
	}
	h.p.sent = true
	return h.p.await(ctx, h.p.device().Type(strokes[len(strokes)-1]), nil)
}

func (h hands) MayEnter(ctx context.Context) error {
	_, _, err := h.p.focusedField(ctx, &input.Enter)
	return err
}

func (h hands) Settle(ctx context.Context) error {
	_, err := h.p.settle(ctx)
	return err
}

// Resolve makes a field that gets a stored secret sensitive from then on.
func (h hands) Resolve(ctx context.Context, asked string, into *control.Field) (string, error) {
	text, err := h.p.rules.Resolve(asked, locked(h.p.Tab, h.w.frame.site))
	if err == nil && text != asked {
		into.Sensitive = true
		_, err = ask[any](ctx, h.p, h.w, "conceal", arguments{"id": into.Line.ID})
	}
	if into.Sensitive {
		h.p.rules.Sensitive(text)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

func (h hands) Attach(ctx context.Context, into control.Field, named []string) error {
	paths, err := h.p.reachable(named)
	if err != nil {
		return err
	}
	return h.p.fillFiles(ctx, element{h.w, into.Line.ID}, into, paths)
}

func (h hands) Changed() { h.p.sent = true }

func (h hands) Say(format string, args ...any) {
	h.p.caused = append(h.p.caused, outline.Entry{Event: &Consequence{Type: outline.Changed, Text: fmt.Sprintf(format, args...)}})
}
