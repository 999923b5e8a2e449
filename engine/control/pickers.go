package control

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
	"architect-tool/engine/outline"
)

// Pickers are what a field opens to be set through: calendars, clocks and palettes.

// mostTurns is enough for a hundred years, a month at a time.
const mostTurns = 1200

// isInline reports whether the control is a picker that is always open.
func (c *Control) isInline() bool { return c.Kind == Date && c.Type == "" }

func (c *Control) openPicker(ctx context.Context) error {
	_, err := ask[any](ctx, c, "notePopups", Arguments{"open": c.isLaterPart})
	if err == nil && !c.isInline() {
		err = c.click(ctx, c.Line.ID)
	}
	if err != nil {
		return err
	}
	return c.page.Settle(ctx)
}

// pick sets a date and a time in the field's picker. It is false if none opens that takes them.
func (c *Control) pick(ctx context.Context, want Moment) (picked bool, err error) {
	if want.Day == 0 {
		err = c.openPicker(ctx)
	} else if picked, err = c.pickDate(ctx, want); !picked {
		return false, err
	}
	if err != nil || want.Clock == "" {
		return picked, err
	}
	inside, err := c.picker(ctx)
	clock := c.within(Field{Parts: slices.DeleteFunc(inside.Parts, func(part Field) bool { return part.Unit == "" || part.Unit == "year" })})
	if err != nil || !clock.isDated() {
		return picked, err
	}
	at, _ := time.Parse("15:04", want.Clock[:5]) // ParseMoment has checked it.
	if inside.Period != nil {
		want.Clock = at.Format("03") + want.Clock[2:]
	}
	err = clock.setMoment(ctx, Moment{Clock: want.Clock})
	if err == nil && inside.Period != nil && inside.Period.Name != at.Format("PM") {
		err = c.click(ctx, inside.Period.ID)
	}
	if err == nil {
		err = c.confirmPick(ctx, clock.parts[len(clock.parts)-1], inside.Confirm)
	}
	return true, err
}

// picker is what there is to set in one, with its button to confirm that, and the AM or PM that a press turns.
type picker struct {
	Parts   []Field
	Confirm int
	Period  *outline.Line
}

func (c *Control) picker(ctx context.Context) (picker, error) {
	if _, err := ask[bool](ctx, c, "findPopup", nil); err != nil {
		return picker{}, err
	}
	return ask[picker](ctx, c, "pickerParts", nil)
}

// confirmPick has a picker take in what was typed into its last box.
func (c *Control) confirmPick(ctx context.Context, last *Control, button int) error {
	if button == 0 {
		return last.enter(ctx)
	}
	if _, err := ask[bool](ctx, last, "leave", nil); err != nil {
		return err
	}
	return c.click(ctx, button)
}

// pickDate opens the field's calendar, and presses the day. It is false if no calendar opens.
func (c *Control) pickDate(ctx context.Context, want Moment) (bool, error) {
	if err := c.openPicker(ctx); err != nil {
		return false, err
	}
	step, err := c.turnTo(ctx, want)
	return step != nil, err
}

type calendarStep struct {
	ID, Months        int
	TakesYear, Chosen bool
}

// turnTo turns the calendar to a day, and presses that. It gives the last step, or nil if no calendar shows.
func (c *Control) turnTo(ctx context.Context, want Moment) (*calendarStep, error) {
	for turns, stalls, distance := 0, 0, 0; turns < mostTurns && stalls < 2; turns++ {
		step, err := ask[*calendarStep](ctx, c, "calendarStep", Arguments{"year": want.Year, "month": want.Month, "day": want.Day})
		if err != nil || step == nil {
			return step, fault.AsFinal(err)
		}
		if step.Months == 0 {
			return step, c.click(ctx, step.ID)
		}
		if err := c.turn(ctx, *step, want.Year); err != nil {
			return step, fault.AsFinal(err)
		}
		if turns > 0 && step.Months*step.Months >= distance {
			stalls++
		}
		distance = step.Months * step.Months
	}
	const hint = "Click the field, and choose there."
	return nil, fault.AsFinal(fault.New(fault.ValueRejected, hint, "The calendar of %s could not be turned to that month.", c.subject))
}

func (c *Control) turn(ctx context.Context, step calendarStep, year int) (err error) {
	if !step.TakesYear {
		err = c.click(ctx, step.ID)
	} else if field, unknown := c.page.Describe(ctx, step.ID); unknown != nil {
		err = unknown
	} else {
		err = c.within(field, strconv.Itoa(year)).Set(ctx)
	}
	if err != nil {
		return err
	}
	return c.page.Settle(ctx)
}

// showing is how to tell that a date was picked. A calendar with no field marks the day.
func (c *Control) showing(ctx context.Context, want Moment, holds func(Field) bool) func(Field) bool {
	if !c.isInline() {
		return holds
	}
	return func(Field) bool {
		step, _ := ask[*calendarStep](ctx, c, "calendarStep", Arguments{"year": want.Year, "month": want.Month, "day": want.Day})
		return step != nil && step.Chosen
	}
}

var hexColour = regexp.MustCompile(`^#?[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$`)

// setColour types a colour into the box that a palette has for that.
func (c *Control) setColour(ctx context.Context, text string) error {
	colour := "#" + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "#")
	if !hexColour.MatchString(colour) || len(colour) != 7 {
		return c.unreadable(ErrUnreadable, "#1a2b3c")
	}
	_, err := ask[any](ctx, c, "notePopups", nil)
	var inside picker
	if err == nil {
		inside, err = c.picker(ctx)
	}
	if err == nil && len(inside.Parts) == 0 {
		if err = c.openPicker(ctx); err == nil {
			inside, err = c.picker(ctx)
		}
	}
	at := slices.IndexFunc(inside.Parts, func(part Field) bool {
		return !part.Locked && !part.Lists && (part.Value == "" || hexColour.MatchString(part.Value))
	})
	if err == nil && at < 0 {
		err = fault.New(fault.NotInteractable, "Click it, and choose there.", "%s has no box to type a colour in.", c.subject)
	}
	if err == nil {
		box := c.within(inside.Parts[at])
		// Its box may do without the sign.
		holds := func(now Field) bool { return strings.HasPrefix(Significant(now.Value), colour[1:]) }
		if err = box.typeText(ctx, colour, holds); err == nil {
			err = c.confirmPick(ctx, box, inside.Confirm)
		}
	}
	return c.finishPick(ctx, func(Field) bool {
		shown, _ := ask[bool](ctx, c, "showsColour", Arguments{"colour": colour})
		return shown
	}, err)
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
	// The first end of a range may show only once there is a second. It is verified then.
	if took = took || c.hasLaterPart; !took && c.TakesText() && !c.Locked {
		return c.refuse(ctx, *after)
	} else if !took {
		return c.rejected(*after)
	}
	if c.Type != "" && c.Kind == Date {
		c.holds = holds
	}
	return nil
}

// closePopup shuts a list or a picker that has stayed open. If that fails, the next field says what covers it.
func (c *Control) closePopup(ctx context.Context) {
	isOpen := func() bool {
		open, _ := ask[bool](ctx, c, "showsPopup", nil)
		return open
	}
	if isOpen() && c.page.Settle(ctx) == nil && isOpen() && c.escape(ctx) == nil {
		_ = c.page.Settle(ctx)
	}
}

// escape presses that key in the control, or where the focus is if that is in its popup.
func (c *Control) escape(ctx context.Context) error {
	focused, err := c.page.Focused(ctx)
	if err == nil && focused.Line.ID == 0 && c.page.Focus(ctx, c.Line.ID, Arguments{"near": true}) == nil {
		return c.page.Type(ctx, input.Stroke{Key: input.Escape})
	}
	return c.page.Send(ctx, input.Stroke{Key: input.Escape})
}
