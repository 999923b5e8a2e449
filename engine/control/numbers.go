package control

import (
	"cmp"
	"context"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

const (
	mostSliderSteps = 2000
	// mostStepped is how far a spinner is moved by its arrow keys alone.
	mostStepped = 100
)

func (c *Control) unreadable(cause error, example string) error {
	hint := "Write it like " + example + "."
	if errors.Is(cause, ErrAmbiguous) {
		return fault.New(fault.ValueRejected, hint, "%s still holds %s, since %v.", c.subject, c.shown(c.Value), cause)
	}
	return fault.New(fault.ValueRejected, hint, "%s did not take the value, and holds %s.", c.subject, c.shown(c.Value))
}

// setNumber takes a number as people write it, and types it as the field does.
func (c *Control) setNumber(ctx context.Context, text string) error {
	plain, err := ParseNumber(text)
	if strings.TrimSpace(text) == "" || c.Append || errors.Is(err, ErrUnreadable) && c.Type != "number" {
		return c.setText(ctx, text)
	}
	if err != nil {
		return c.unreadable(err, "1234.5")
	}
	want, _ := strconv.ParseFloat(plain, 64) // ParseNumber has checked it.
	if c.Type != "number" && c.Number != nil && hasDecimalComma(c.Value, *c.Number) {
		plain = strings.Replace(plain, ".", ",", 1)
	}
	return c.typeText(ctx, plain, func(now Field) bool {
		return Holds(now.Value, plain) || now.Number != nil && *now.Number == want && Significant(now.Value) != ""
	})
}

// hasDecimalComma reports whether a number is shown as another one to those who write a decimal point.
func hasDecimalComma(shown string, number float64) bool {
	withPoint, err := strconv.ParseFloat(notInNumber.ReplaceAllString(shown, ""), 64)
	return strings.Contains(shown, ",") && (err != nil || withPoint != number)
}

var notInNumber = regexp.MustCompile(`[^\d.-]`)

// setSlider moves a slider or a spinner by its arrow keys, which is the one way that all of them know.
func (c *Control) setSlider(ctx context.Context, text string) error {
	plain, err := ParseNumber(text)
	if err != nil {
		return c.unreadable(err, "12")
	}
	want, _ := strconv.ParseFloat(plain, 64) // ParseNumber has checked it.
	if c.Min != nil && c.Max != nil && (want < *c.Min || want > *c.Max) {
		const format = "%s goes from %v to %v, and holds %s."
		return fault.New(fault.ValueRejected, "Give a number in that range.", format, c.subject, *c.Min, *c.Max, c.shown(c.Value))
	}
	if err := c.grasp(ctx); err != nil {
		return err
	}
	if err := c.jumpTo(ctx, plain, want); err != nil {
		return fault.AsFinal(err)
	}
	start, err := c.read(ctx)
	if err != nil || start == nil {
		return fault.AsFinal(cmp.Or(err, error(fault.ErrReplaced)))
	}
	now, err := c.slide(ctx, *start, want)
	if err != nil {
		return fault.AsFinal(err)
	}
	c.holds = func(now Field) bool { return now.isAt(want) }
	if now.isAt(want) {
		return nil
	}
	nearest := now.Value
	if c.Number != nil {
		now, _ = c.slide(ctx, now, *c.Number) // What it holds is told either way.
	}
	const format = "%s does not stop at that value; it got as near as %s. It holds %s."
	return fault.New(fault.ValueRejected, "Give one of its steps.", format, c.subject, c.shown(nearest), c.shown(now.Value))
}

// jumpTo types a number into a spinner that may be thousands of steps from it, as a year is. One that takes no digits ignores them.
func (c *Control) jumpTo(ctx context.Context, digits string, want float64) error {
	if c.Line.Role != "spinbutton" || strings.ContainsAny(digits, "-.") {
		return nil
	}
	from := c.position()
	if c.Number == nil && c.Max == nil {
		// The first key shows where an empty one begins.
		first, err := c.strike(ctx, input.Up)
		if err != nil || first == nil {
			return err
		}
		from = first.position()
	}
	if math.Abs(want-from) <= mostStepped && (c.Number != nil || c.Max == nil || *c.Max <= mostStepped) {
		return nil
	}
	// A part that is full passes the focus on, so the guard may cancel the end of a key.
	if err := c.page.Type(ctx, input.KeyByKey(digits)...); err != nil && fault.KindOf(err) != fault.NotInteractable {
		return err
	}
	c.page.Changed()
	return c.grasp(ctx)
}

// grasp gives a slider the keys. One that is only drawn moves the handle that was pressed last.
func (c *Control) grasp(ctx context.Context) error {
	switch {
	case c.Line.Role == "slider" || c.Line.Role == "spinbutton":
		return c.page.Focus(ctx, c.Line.ID, nil)
	case c.Number == nil:
		return fault.New(fault.NotInteractable, "Move it with click_at or press_key.", "%s is a slider that shows no number.", c.subject)
	}
	return c.click(ctx, c.Line.ID)
}

func (f Field) position() float64 {
	if f.Number != nil {
		return *f.Number
	}
	number, _ := strconv.ParseFloat(f.Value, 64) // One with no value is at 0.
	return number
}

func (f Field) isAt(want float64) bool {
	return math.Abs(f.position()-want) < 1e-9 && (f.Number != nil || f.Value != "")
}

// slide steps towards a number, until it is there, has stepped over it, or no key brings it nearer.
func (c *Control) slide(ctx context.Context, now Field, want float64) (Field, error) {
	keys := [][2]input.Key{{input.Left, input.Right}, {input.Down, input.Up}}
	if c.Line.Role == "spinbutton" {
		keys = keys[1:] // Left and right lead to the other parts of a date.
	}
	for n := 0; n < mostSliderSteps && len(keys) > 0 && !now.isAt(want); n++ {
		rising := want > now.position()
		after, err := c.strike(ctx, keys[0][map[bool]int{true: 1}[rising]])
		if err != nil || after == nil {
			return now, err
		}
		switch moved := after.position() - now.position(); {
		case now.Number == nil && after.Number != nil: // The first key only gives it a value.
		case moved == 0 || math.IsNaN(moved) || moved > 0 != rising:
			keys = keys[1:]
		case want > after.position() != rising:
			keys = nil
		}
		now = *after
	}
	return now, nil
}
