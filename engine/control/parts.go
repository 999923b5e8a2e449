package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

// setParts sets a control of several: each from a value of its own, as the ends of a range are, or all from one.
func (c *Control) setParts(ctx context.Context, values []string) error {
	if len(values) == len(c.Parts) {
		return c.setEach(ctx, values)
	}
	if len(values) != 1 {
		return fault.New(fault.BadRequest, "Give one value for each.", "%s has %d parts.", c.subject, len(c.Parts))
	}
	return c.spread(ctx, values[0])
}

func (c *Control) isDated() bool {
	return len(c.Parts) > 1 && !slices.ContainsFunc(c.Parts, func(part Field) bool { return part.Unit == "" })
}

// spillsOver reports whether a value is for all the boxes of which this is one.
func (c *Control) spillsOver(value string) bool {
	if c.isDated() {
		return len(ParseMoment(value, c.Months)) > 0
	}
	return len(c.Parts) > 1 && c.MaxLength > 0 && utf8.RuneCountInString(value) > c.MaxLength
}

func (c *Control) spread(ctx context.Context, value string) error {
	if readings := ParseMoment(value, c.Months); c.isDated() && len(readings) > 1 {
		return c.unreadable(errDayOrMonth, "2026-03-31")
	} else if c.isDated() && len(readings) == 1 {
		return c.setMoment(ctx, readings[0])
	}
	pieces := divide(value, c.Parts)
	if pieces == nil {
		const hint = "Check its length, or give a list with a value for each."
		return fault.New(fault.ValueRejected, hint, "The value does not fit the %d boxes of %s.", len(c.Parts), c.subject)
	}
	return c.setEach(ctx, pieces)
}

// divide cuts a value for some boxes: at its own separators, by their lengths, or into single characters.
func divide(value string, boxes []Field) []string {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("-./():", r) }
	groups := strings.FieldsFunc(value, isSeparator)
	isTooLong := func(i int) bool {
		return boxes[i].MaxLength > 0 && utf8.RuneCountInString(groups[i]) > boxes[i].MaxLength
	}
	fits := len(groups) == len(boxes)
	for i := 0; fits && i < len(boxes); i++ {
		fits = !isTooLong(i)
	}
	if fits {
		return groups
	}
	rest := []rune(strings.Join(groups, ""))
	var pieces []string
	for _, box := range boxes {
		size := box.MaxLength
		if len(boxes) == utf8.RuneCountInString(strings.Join(groups, "")) {
			size = 1
		}
		size = min(size, len(rest))
		pieces, rest = append(pieces, string(rest[:size])), rest[size:]
	}
	if len(rest) > 0 {
		return nil
	}
	return pieces
}

func (c *Control) setEach(ctx context.Context, values []string) error {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	// The ends of a range must not cross on their way.
	isRange := len(values) == 2 && (c.Parts[0].Kind == Slider || c.Parts[0].Type == "range") && c.Parts[0].Unit == ""
	if first, err := strconv.ParseFloat(values[0], 64); err == nil && isRange && first > c.Parts[1].position() {
		slices.Reverse(order)
	}
	for n, i := range order {
		part := c.within(c.Parts[i], values[i])
		part.isLaterPart, part.hasLaterPart, part.Leave = n > 0, n < len(order)-1, true
		if now, err := part.read(ctx); err == nil && now != nil {
			part.Value, part.Min, part.Max = now.Value, now.Min, now.Max // The parts before it may have changed these.
		}
		err := part.setPart(ctx)
		if err != nil && n < len(order)-1 {
			return fault.AsFinal(err)
		} else if err != nil {
			return err
		}
		c.parts = append(c.parts, part)
	}
	return nil
}

// setPart types keys into a box that passes the focus on by itself. Any other part is a control like the rest.
func (c *Control) setPart(ctx context.Context) error {
	value := c.Values[0]
	isSection := c.Kind == Slider && c.Unit != ""
	if value == "" || !isSection && (c.Kind != Text && c.Kind != Number || utf8.RuneCountInString(value) > 1) {
		return c.Set(ctx)
	}
	holds := func(now Field) bool {
		number, err := strconv.ParseFloat(value, 64)
		if c.Unit == "dayPeriod" && now.Number != nil {
			return *now.Number > 0 == (value == "PM")
		}
		return strings.EqualFold(now.Value, value) || err == nil && now.isAt(number)
	}
	keys := value
	if c.Unit == "dayPeriod" {
		keys = value[:1]
	}
	err := c.page.Focus(ctx, c.Line.ID, Arguments{"caret": map[bool]string{false: "all"}[isSection], "near": c.isLaterPart})
	if err == nil {
		err = c.page.Type(ctx, input.KeyByKey(keys)...)
	}
	if err != nil {
		return err
	}
	after, err := c.read(ctx)
	if c.holds = holds; err != nil || after == nil || holds(*after) {
		return err
	}
	if isSection && c.Unit != "dayPeriod" {
		c.Field = Field{Line: c.Line, Kind: c.Kind, Number: after.Number, Value: after.Value}
		return c.setSlider(ctx, value)
	}
	return c.rejected(*after)
}

func (c *Control) setMoment(ctx context.Context, m Moment) error {
	units := map[string]string{}
	if m.Year != 0 {
		units["year"], units["month"] = strconv.Itoa(m.Year), fmt.Sprintf("%02d", m.Month)
	}
	if m.Day != 0 {
		units["day"] = fmt.Sprintf("%02d", m.Day)
	}
	if m.Clock != "" {
		clock := strings.Split(m.Clock+":00", ":")
		units["hour"], units["minute"], units["second"] = clock[0], clock[1], clock[2]
		if hour, _ := strconv.Atoi(clock[0]); slices.ContainsFunc(c.Parts, func(part Field) bool { return part.Unit == "dayPeriod" }) {
			units["hour"], units["dayPeriod"] = fmt.Sprintf("%02d", (hour+11)%12+1), []string{"AM", "PM"}[hour/12]
		}
	}
	// Which days there are depends on the year and the month.
	c.Parts = slices.DeleteFunc(slices.Clone(c.Parts), func(part Field) bool { return units[part.Unit] == "" })
	rank := func(part Field) int { return slices.Index([]string{"day", "month", "year"}, part.Unit) }
	slices.SortStableFunc(c.Parts, func(a, b Field) int { return rank(b) - rank(a) })
	for _, unit := range []string{"year", "month", "day", "hour"} {
		if units[unit] != "" && !slices.ContainsFunc(c.Parts, func(part Field) bool { return part.Unit == unit }) {
			return fault.New(fault.ValueRejected, "Give only what it has boxes for.", "%s has no box for the %s.", c.subject, unit)
		}
	}
	values := make([]string, len(c.Parts))
	for i, part := range c.Parts {
		if values[i] = units[part.Unit]; part.Unit == "year" && part.MaxLength == 2 {
			values[i] = values[i][2:]
		}
		if part.Kind == Select {
			values[i] = part.optionFor(values[i], c.Months)
		}
	}
	return c.setEach(ctx, values)
}

// optionFor is the label that a list for a part of a date has for a number. Its values may count from 0.
func (f Field) optionFor(value string, months [][]string) string {
	number, _ := strconv.Atoi(value) // A period of the day is 0, and is in no list by that number.
	for _, label := range f.Options {
		if shown, err := strconv.Atoi(label); err == nil && shown == number || f.Unit == "month" && monthNamed(label, months) == number {
			return label
		}
	}
	return value
}

// joined is what the boxes hold together.
func (c *Control) joined(ctx context.Context) (all string) {
	for _, part := range c.Parts {
		if now, err := c.within(part).read(ctx); err == nil && now != nil {
			all += Significant(now.Value)
		}
	}
	return all
}

// setCell opens the editor of a grid's cell, sets that, and has the grid take the value in.
func (c *Control) setCell(ctx context.Context, value string) error {
	editor, err := c.openCell(ctx)
	if err != nil {
		return err
	}
	inner := c.within(editor, value)
	if err := inner.Set(ctx); err != nil {
		_ = c.page.Send(ctx, input.Stroke{Key: input.Escape}) // The failure that led here is the one to tell.
		return fault.AsFinal(err)
	}
	var after *Field
	isEditing := func() bool {
		now, _ := inner.read(ctx)
		return now != nil && now.Shown
	}
	if isEditing() {
		err = inner.enter(ctx)
	}
	if err == nil && c.page.Settle(ctx) == nil && isEditing() {
		_, err = ask[bool](ctx, inner, "leave", nil)
	}
	if err != nil {
		return err
	}
	c.holds = func(now Field) bool { return Holds(now.Value, value) }
	took, err := c.confirm(ctx, func() (took bool, err error) {
		after, err = c.read(ctx)
		return after == nil || c.holds(*after), err
	})
	if err == nil && !took {
		return c.rejected(*after)
	}
	return err
}

func (c *Control) openCell(ctx context.Context) (Field, error) {
	before, err := c.page.Focused(ctx)
	if err == nil {
		err = c.page.Click(ctx, c.Line.ID, input.Click{Count: 2})
	}
	for tries := 0; err == nil && tries < 2; tries++ {
		var editor Field
		if tries > 0 {
			err = c.page.Send(ctx, input.Stroke{Key: input.EditCell})
		}
		if err = cmp.Or(err, c.page.Settle(ctx)); err == nil {
			editor, err = c.page.Focused(ctx)
		}
		if err == nil && editor.Kind != "" && editor.Line.ID != before.Line.ID && c.lies(ctx, editor) {
			return editor, nil
		}
	}
	if err == nil {
		err = fault.New(fault.NotInteractable, "Click what opens its editor.", "%s was double-clicked, but opened no editor.", c.subject)
	}
	return Field{}, fault.AsFinal(err)
}

// lies reports whether an editor is where the cell is. A double click may have opened some other form.
func (c *Control) lies(ctx context.Context, editor Field) bool {
	overlaps, _ := ask[bool](ctx, c, "overlaps", Arguments{"other": editor.Line.ID})
	return overlaps
}
