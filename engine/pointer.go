package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	protocol "github.com/chromedp/cdproto/input"

	"architect-tool/engine/cdp"
	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

type (
	// Point is a place in a viewport, in CSS pixels.
	Point = input.Point
	// Click says how to click.
	Click = input.Click
)

// Click presses an element.
func (p *Page) Click(ctx context.Context, selector Selector, how Click) (*Report, error) {
	return p.act(ctx, func() error {
		return p.withTarget(ctx, selector, func(target element) error { return p.click(ctx, target, how) })
	})
}

// ClickAt presses whatever is at a point.
func (p *Page) ClickAt(ctx context.Context, point Point, how Click) (*Report, error) {
	return p.act(ctx, func() error {
		f, inner := p.main, point
		for p.subject = "The point"; ; {
			w, err := p.worldOf(ctx, f)
			if err = cmp.Or(err, p.permit(f)); err != nil {
				return err
			}
			found, err := ask[struct {
				Line  Line
				Inner *Point
			}](ctx, p, w, "at", arguments{"point": inner, "blocked": p.rules.Blocked()})
			if err != nil {
				return err
			}
			if found.Inner == nil {
				p.Target, p.acted = found.Line.Label(), element{w, found.Line.ID}
				return p.press(ctx, w, point, how)
			}
			if f, inner = w.framesOf(ctx, []int{found.Line.ID})[0], *found.Inner; f == nil {
				return fail(NotInteractable, "Try again.", "The frame at that point is still loading.")
			}
		}
	})
}

// Dismiss presses an empty spot, which closes a menu or a panel.
func (p *Page) Dismiss(ctx context.Context, inDialog bool) (*Report, error) {
	var spot Point
	err := p.inTop(ctx, func(w *world) (err error) {
		spot, err = ask[Point](ctx, p, w, "bareSpot", arguments{"inDialog": inDialog})
		return err
	})
	if err != nil {
		return nil, p.explain(err)
	}
	return p.ClickAt(ctx, spot, Click{})
}

// Hover moves the pointer onto an element.
func (p *Page) Hover(ctx context.Context, selector Selector) (*Report, error) {
	return p.act(ctx, func() error {
		return p.withTarget(ctx, selector, func(target element) error {
			point, err := p.aim(ctx, target, toHover)
			if err != nil {
				return err
			}
			p.sent = true
			p.land(point)
			return p.await(ctx, p.device().Move(point), nil)
		})
	})
}

// purpose is what the pointer goes to an element for.
type purpose int

const (
	toPress purpose = iota
	toHover
	toDrop
)

// aim finds the point of the tab at which input reaches an element, through the frames around it.
// For a press it also arms the guard in each of them.
func (p *Page) aim(ctx context.Context, target element, what purpose) (Point, error) {
	how := arguments{"blocked": p.rules.Blocked(), "press": what == toPress, "check": true}
	own := arguments{"id": target.id, "scroll": target.world.frame.parent != nil, "hover": what == toHover}
	maps.Copy(own, how)
	aimed, err := ask[struct {
		Point Point
		Line  Line
	}](ctx, p, target.world, "aim", own)
	if err != nil {
		return Point{}, err
	}
	if p.acted.world == nil {
		p.Target, p.acted = aimed.Line.Label(), target
	}
	return p.outward(ctx, target.world.frame, aimed.Point, how)
}

// outward turns a point in a frame into one in the tab.
func (p *Page) outward(ctx context.Context, f *frame, point Point, how arguments) (Point, error) {
	for ; f.parent != nil; f = f.parent {
		w, err := p.worldOf(ctx, f.parent)
		if err != nil {
			return point, err
		}
		argument := arguments{"point": point}
		maps.Copy(argument, how)
		if argument["id"], err = w.ownerOf(ctx, f, false); err != nil {
			return point, err
		}
		if point, err = ask[Point](ctx, p, w, "throughFrame", argument); err != nil {
			return point, err
		}
	}
	return point, nil
}

func (p *Page) click(ctx context.Context, target element, how Click) error {
	point, err := p.aim(ctx, target, toPress)
	if KindOf(err) == NotInteractable && p.hoverRow(ctx, target) {
		point, err = p.aim(ctx, target, toPress)
	}
	if err != nil {
		return err
	}
	return p.press(ctx, target.world, point, how)
}

// hoverRow moves the pointer onto an element's row, as a person does to bring out its commands.
func (p *Page) hoverRow(ctx context.Context, target element) bool {
	spot, err := ask[*Point](ctx, p, target.world, "hoverSpot", arguments{"id": target.id})
	if err != nil || spot == nil {
		return false
	}
	point, err := p.outward(ctx, target.world.frame, *spot, nil)
	return err == nil && p.await(ctx, p.device().Move(point), nil) == nil
}

// press clicks at a point for which the guard is armed.
func (p *Page) press(ctx context.Context, w *world, point Point, how Click) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p.land(point)
	return p.judge(ctx, w, p.device().Click(point, how))
}

// judge waits for guarded input, and asks the guards where it landed.
func (p *Page) judge(ctx context.Context, w *world, last *cdp.Pending) error {
	earlier := p.sent
	p.sent = true
	if err := p.await(ctx, last, nil); err != nil {
		return err
	}
	p.ignoreStrayKeys()
	verdict := "unseen"
	for f := w.frame; f != nil; f = f.parent {
		seen, err := p.verdict(ctx, f, w)
		if err != nil && f == w.frame {
			return err
		}
		if verdict == "unseen" && err == nil {
			verdict = seen
		}
	}
	switch verdict {
	case "missed":
		p.sent = earlier
		return fail(NotInteractable, "Wait for the page to stop changing, then try again.", "%s moved, or lost the focus, as the input arrived. The input was cancelled.", p.subject).ForNow()
	case "unseen":
		return fail(OutcomeUnknown, "Check with read_page before you repeat it.", "The input was sent, but %s was not seen to get it.", p.subject)
	}
	return nil
}

func (p *Page) verdict(ctx context.Context, f *frame, target *world) (string, error) {
	w := target
	if f != target.frame {
		w = locked(p.Tab, func() *world { return f.world })
	}
	if w == nil {
		return "", errReplaced
	}
	bounded, cancel := p.untilNavigation(ctx, f)
	defer cancel()
	seen, err := ask[string](bounded, p, w, "verdict", nil)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		err = errReplaced
	}
	return seen, err
}

// Drag moves one element onto another, for native dragging and for pages that follow the pointer.
func (p *Page) Drag(ctx context.Context, from, to Selector) (*Report, error) {
	return p.act(ctx, func() error {
		var goal element
		if err := p.withTarget(ctx, to, func(found element) (err error) {
			goal = found
			_, err = p.aim(ctx, goal, toDrop)
			return err
		}); err != nil {
			return err
		}
		p.acted = element{}
		return p.withTarget(ctx, from, func(source element) error {
			dropped, err := p.drag(ctx, source, goal, to.String())
			if p.sent && !dropped {
				return fault.AsFinal(err)
			}
			return err
		})
	})
}

func (p *Page) drag(ctx context.Context, source, goal element, goalName string) (dropped bool, err error) {
	start, err := p.aim(ctx, source, toPress)
	if err != nil {
		return dropped, err
	}
	p.browser.update(func() { p.dragged = nil })
	send(p.session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{Enabled: true})
	defer send(p.session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{})
	p.device().Move(start)
	// The button is never left down, whatever goes wrong.
	defer func() {
		if !dropped {
			p.session.Send(protocol.CancelDragging.Method, nil)
			p.device().Up(start)
		}
	}()
	if err := p.judge(ctx, source.world, p.device().Down(start)); err != nil {
		return dropped, err
	}
	p.subject = goalName
	end, err := p.aim(ctx, goal, toDrop)
	if failure, ok := errors.AsType[*Error](err); ok {
		return false, fail(NotInteractable, failure.Hint, "%s", failure.Message)
	} else if err != nil {
		return dropped, err
	}
	// Lists reorder once the pointer is past a row's middle, so it goes a little beyond.
	end.X, end.Y = end.X+2*float64(cmp.Compare(end.X, start.X)), end.Y+2*float64(cmp.Compare(end.Y, start.Y))
	const steps = 10
	var data *protocol.DragData
	for step := 1; step <= steps+1 && data == nil; step++ {
		part := min(float64(step)/steps, 1)
		at := Point{X: start.X + (end.X-start.X)*part, Y: start.Y + (end.Y-start.Y)*part}
		if err := cmp.Or(p.await(ctx, p.device().Drag(at), nil), pause(ctx, 8*time.Millisecond)); err != nil {
			return dropped, err
		}
		data = locked(p.Tab, func() *protocol.DragData { return p.dragged })
	}
	if data != nil {
		for _, event := range []protocol.DispatchDragEventType{"dragEnter", "dragOver", "dragOver", "drop"} {
			dropped = event == "drop"
			if _, err := call(ctx, p.Tab, p.session, protocol.DispatchDragEvent, protocol.DispatchDragEventParams{Type: event, X: end.X, Y: end.Y, Data: data}); err != nil {
				return dropped, err
			}
		}
	}
	p.land(end)
	return true, p.await(ctx, p.device().Up(end), nil)
}

// Position is where a scroll ended, in pixels.
type Position struct {
	Moved int `json:"moved"`
	At    int `json:"at"`
	Of    int `json:"of" doc:"The furthest that it can go."`
}

// Scroll moves the page or the container of an element, by a page if pixels is 0. With no
// direction it brings the element into view.
func (p *Page) Scroll(ctx context.Context, selector *Selector, direction string, pixels int) (r *Report, at Position, err error) {
	r, err = p.act(ctx, func() error {
		return p.withScope(ctx, selector, func(w *world, scope arguments) (err error) {
			if direction != "" {
				if w, scope, err = p.intoFrame(ctx, w, scope); err != nil {
					return err
				}
				scope["direction"], scope["pixels"] = direction, pixels
			}
			at, err = ask[Position](ctx, p, w, "scroll", scope)
			p.sent, p.scrolled, p.silent = err == nil, err == nil, true
			return err
		})
	})
	if err == nil && at.Moved == 0 && direction != "" {
		r.Say("It does not scroll any further that way (%d of %d px).", at.At, at.Of)
	} else if err == nil {
		r.Say("Scrolled to %d of %d px.", at.At, at.Of)
	}
	return r, at, err
}
