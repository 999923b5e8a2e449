package control

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"architect-tool/engine/fault"
)

var withSeconds, withoutSeconds = regexp.MustCompile(`\d:\d\d:\d\d$`), regexp.MustCompile(`(^| )\d\d?:\d\d$`)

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
	return c.readBack(ctx, func(now Field) bool { return now.Value == want }, err)
}

// readBack checks a value that the page's script has just set.
func (c *Control) readBack(ctx context.Context, holds func(Field) bool, err error) error {
	// Its handlers may have opened a dialog or left the page.
	if err == nil || fault.KindOf(err) == fault.DialogOpen || errors.Is(err, fault.ErrReplaced) || ctx.Err() != nil {
		c.page.Changed()
	}
	if err != nil {
		return err
	}
	var after *Field
	_, err = c.confirm(ctx, func() (bool, error) {
		now, err := c.read(ctx)
		// A refusal stands, though the field has gone since.
		after = cmp.Or(now, after)
		return now == nil || holds(*now), err
	})
	if err != nil || after == nil {
		return err
	}
	if c.holds = holds; !holds(*after) {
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

// setDates takes one date, or the two ends of a range that one calendar picks.
func (c *Control) setDates(ctx context.Context, values []string) error {
	if len(values) == 1 {
		return c.setDate(ctx, values[0])
	}
	var ends []Moment
	for _, value := range values {
		ends = append(ends, ParseMoment(value, c.Months)...)
	}
	if len(values) != 2 || len(ends) != 2 {
		return fault.New(fault.BadRequest, "Write each like 2026-03-31.", "%s takes one date, or the two of a range.", c.subject)
	}
	picked, err := c.pickDate(ctx, ends[0])
	if picked && err == nil {
		_, err = c.turnTo(ctx, ends[1])
	}
	return c.finishPick(ctx, func(now Field) bool { return showsRange(now.Value, ends, c.Months) }, err)
}

// showsRange reports whether a text starts with one date and ends with the other.
func showsRange(text string, ends []Moment, months [][]string) bool {
	words := strings.Fields(text)
	says := func(words []string, want Moment) bool {
		return slices.ContainsFunc(ParseMoment(strings.Join(words, " "), months), want.within)
	}
	var starts, finishes bool
	for cut := 1; cut < len(words); cut++ {
		starts, finishes = starts || says(words[:cut], ends[0]), finishes || says(words[cut:], ends[1])
	}
	return starts && finishes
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
	isEnd := c.isLaterPart || c.hasLaterPart
	if takesKeys && !isEnd && pattern != "" && want.Year != 0 && (want.Day != 0 || !strings.ContainsAny(pattern, "dDtT")) {
		written := want.Format(pattern, c.Months)
		return c.typeDate(ctx, text, written, func(now Field) bool {
			return now.Value == written || holds(now) && !isSwapped(now.Value, written)
		})
	}
	if want.Day != 0 && want.Clock == "" || !takesKeys {
		if picked, err := c.pick(ctx, want); picked || err != nil {
			return c.finishPick(ctx, c.showing(ctx, want, holds), err)
		}
	}
	written := strings.Replace(strings.TrimSpace(text), want.ISO(), strings.Replace(want.ISO(), "T", " ", 1), 1)
	if pattern != "" && want.Day != 0 {
		written = want.Format(pattern, c.Months)
	}
	return c.typeDate(ctx, text, written, holds)
}

// isSwapped reports whether a field has read the day as the month: 03/04 has become 04/03.
func isSwapped(got, written string) bool {
	a, b := ParseMoment(got, nil), ParseMoment(written, nil)
	return len(a) == 2 && len(b) == 2 && a[0].Day != b[0].Day
}

// typeDate types, and then has the field take the text in, unless the caller has typed just this and goes on from there.
func (c *Control) typeDate(ctx context.Context, asked, written string, holds func(Field) bool) error {
	if !c.Leave && written == asked {
		return c.typeText(ctx, written, holds)
	}
	if _, err := ask[any](ctx, c, "notePopups", nil); err != nil {
		return err
	}
	if err := c.typeText(ctx, written, holds); err != nil && fault.KindOf(err) != fault.ValueRejected {
		return err
	}
	open, now, err := c.leavePicker(ctx)
	switch {
	case err != nil || now == nil:
		return err
	case holds(*now) || !open:
		return c.finishPick(ctx, holds, nil)
	}
	// Some pickers drop a text when they are left, and take it with Enter.
	c.closePopup(ctx)
	// They also show the day under the pointer in the place of the one that is typed, so the pointer comes here.
	if err = c.openPicker(ctx); err == nil {
		now, err = c.read(ctx)
	}
	if err == nil && now != nil && withSeconds.MatchString(now.Value) && withoutSeconds.MatchString(written) {
		written += ":00"
	}
	if err == nil {
		err = c.typeText(ctx, written, holds)
	}
	if err == nil {
		err = c.enter(ctx)
	}
	return c.finishPick(ctx, holds, err)
}

// leavePicker takes the focus from a field, and says whether that had opened a picker, and what it then holds.
func (c *Control) leavePicker(ctx context.Context) (open bool, now *Field, err error) {
	if err = c.page.Settle(ctx); err == nil {
		open, err = ask[bool](ctx, c, "findPopup", nil)
	}
	if err == nil {
		_, err = ask[bool](ctx, c, "leave", nil)
	}
	if err == nil {
		err = c.page.Settle(ctx)
	}
	if err == nil {
		now, err = c.read(ctx)
	}
	return open, now, err
}
