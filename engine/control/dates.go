package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

// mostTurns is enough for a hundred years, a month at a time.
const mostTurns = 1200

var errDayOrMonth = ambiguity("either of the date's first two numbers may be the day")

// setPicker sets one of the browser's own inputs for a date, a time, a colour or a range.
func (c *Control) setPicker(ctx context.Context, text string) error {
	value := strings.TrimSpace(text)
	switch readings := ParseMoment(value, c.Months); {
	case c.Type == "range":
		if plain, err := ParseNumber(value); err == nil {
			value = plain
		}
	case len(readings) > 1:
		return c.unreadable(errDayOrMonth, "2026-03-31")
	case len(readings) == 1:
		value = readings[0].ISO()
	}
	want, err := ask[string](ctx, c, "setPicker", Arguments{"value": value})
	return c.readBack(ctx, want, err)
}

// readBack checks a value that the page's script has just set.
func (c *Control) readBack(ctx context.Context, want string, err error) error {
	// Its handlers may have opened a dialog or left the page.
	if err == nil || fault.KindOf(err) == fault.DialogOpen || errors.Is(err, fault.ErrReplaced) || ctx.Err() != nil {
		c.page.Changed()
	}
	if err != nil {
		return err
	}
	after, err := c.read(ctx)
	if err != nil || after == nil {
		return err
	}
	if c.holds = func(now Field) bool { return now.Value == want }; !c.holds(*after) {
		return c.rejected(*after)
	}
	return nil
}

// pattern is how the field writes a date, by what it says or by the date that it holds.
func (c *Control) pattern() string {
	held := ParseMoment(c.Value, nil)
	if c.Pattern != "" || len(held) != 1 {
		return c.Pattern
	}
	for _, pattern := range []string{"yyyy-mm-dd", "yyyy/mm/dd", "dd.mm.yyyy", "dd/mm/yyyy", "mm/dd/yyyy", "dd-mm-yyyy", "mm-dd-yyyy"} {
		if strings.HasPrefix(c.Value, Moment{held[0].Year, held[0].Month, held[0].Day, ""}.Format(pattern, nil)) {
			return pattern
		}
	}
	return ""
}

// setDate types a date as the field writes it. Where that is not known, or the field takes no keys, its calendar is used.
func (c *Control) setDate(ctx context.Context, text string) error {
	readings, pattern := ParseMoment(text, c.Months), c.pattern()
	takesKeys := c.TakesText() && !c.Locked
	switch {
	case len(readings) > 1 && !takesKeys:
		return c.unreadable(errDayOrMonth, "2026-03-31")
	case len(readings) != 1 || c.Append:
		// What cannot be read with certainty is for the field to read, as if a person had typed it.
		return c.typeDate(ctx, text, text, func(now Field) bool { return Holds(now.Value, text) })
	}
	want := readings[0]
	holds := func(now Field) bool { return slices.ContainsFunc(ParseMoment(now.Value, c.Months), want.within) }
	if takesKeys && pattern != "" && want.Year != 0 && (want.Day != 0 || !strings.ContainsAny(pattern, "dDtT")) {
		written := want.Format(pattern, c.Months)
		return c.typeDate(ctx, text, written, func(now Field) bool { return now.Value == written || holds(now) && !isSwapped(now.Value, written) })
	}
	if want.Day != 0 && (want.Clock == "" || !takesKeys) {
		if picked, err := c.pickDate(ctx, want); picked || err != nil {
			return c.finishPick(ctx, holds, err)
		}
	}
	written := strings.Replace(strings.TrimSpace(text), want.ISO(), strings.Replace(want.ISO(), "T", " ", 1), 1)
	return c.typeDate(ctx, text, written, holds)
}

// isSwapped reports whether a field has read the day as the month: 03/04 has become 04/03.
func isSwapped(got, written string) bool {
	a, b := ParseMoment(got, nil), ParseMoment(written, nil)
	return len(a) == 2 && len(b) == 2 && a[0].Day != b[0].Day
}

func (c *Control) typeDate(ctx context.Context, asked, written string, holds func(Field) bool) error {
	confirms := c.Leave || written != asked
	if confirms {
		if _, err := ask[any](ctx, c, "notePopups", nil); err != nil {
			return err
		}
	}
	if err := c.typeText(ctx, written, holds); err != nil || !confirms {
		return err
	}
	if err := c.page.Settle(ctx); err != nil {
		return err
	}
	// A picker that has opened takes the text in with Enter.
	if open, err := ask[bool](ctx, c, "findPopup", nil); err != nil || !open {
		return err
	}
	_, err := c.strike(ctx, input.QuietEnter)
	return c.finishPick(ctx, holds, err)
}

// pickDate opens the field's calendar, turns it to the month and presses the day. It is false if no calendar opens.
func (c *Control) pickDate(ctx context.Context, want Moment) (bool, error) {
	_, err := ask[any](ctx, c, "notePopups", Arguments{"open": c.isLaterPart})
	if err == nil {
		err = c.click(ctx, c.Line.ID)
	}
	for turns, stalls, distance := 0, 0, 0; err == nil && turns < mostTurns && stalls < 2; turns++ {
		var step *struct{ ID, Months int }
		if err = c.page.Settle(ctx); err == nil {
			step, err = ask[*struct{ ID, Months int }](ctx, c, "calendarStep", Arguments{"year": want.Year, "month": want.Month, "day": want.Day})
		}
		if err != nil || step == nil {
			return turns > 0, fault.AsFinal(err)
		}
		if step.ID != 0 {
			err = c.click(ctx, step.ID)
		}
		if step.Months == 0 {
			return true, err
		}
		if turns > 0 && step.Months*step.Months >= distance {
			stalls++
		}
		distance = step.Months * step.Months
	}
	if err == nil {
		err = fault.New(fault.ValueRejected, "Click the field, and choose there.", "The calendar of %s could not be turned to that month.", c.subject)
	}
	return false, fault.AsFinal(err)
}

// finishPick shuts the picker, and checks the field.
func (c *Control) finishPick(ctx context.Context, holds func(Field) bool, failure error) error {
	var after *Field
	took, err := c.confirm(ctx, func() (took bool, err error) {
		after, err = c.read(ctx)
		return after == nil || holds(*after) || failure != nil, err
	})
	if !c.hasLaterPart {
		c.closePopup(ctx)
	}
	if failure != nil || err != nil {
		return cmp.Or(failure, err)
	}
	if !took && c.TakesText() && !c.Locked {
		return c.refuse(ctx, *after)
	} else if !took {
		return c.rejected(*after)
	}
	c.holds = holds
	return nil
}

// closePopup shuts a list or a picker that has stayed open. If that fails, the next field says what covers it.
func (c *Control) closePopup(ctx context.Context) {
	isOpen := func() bool {
		open, _ := ask[bool](ctx, c, "showsPopup", nil)
		return open
	}
	if isOpen() && c.page.Settle(ctx) == nil && isOpen() && c.page.Send(ctx, input.Stroke{Key: input.Escape}) == nil {
		_ = c.page.Settle(ctx)
	}
}
