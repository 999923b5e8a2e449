package control

import (
	"context"
	"strings"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

var truths = map[string]bool{
	"true": true, "yes": true, "on": true, "1": true, "checked": true,
	"false": false, "no": false, "off": false, "0": false, "unchecked": false,
}

func truthOf(value string) (truth, known bool) {
	truth, known = truths[strings.ToLower(strings.TrimSpace(value))]
	return truth, known
}

// setRadio takes true for this button, or the label of one of its group.
func (c *Control) setRadio(ctx context.Context, value string) error {
	if value != "true" && (value != "false" || c.Checked) {
		err := c.setList(ctx, []string{value})
		if truth, known := truthOf(value); fault.KindOf(err) != fault.NotFound || !known || !truth && c.Checked {
			return err
		}
	}
	return c.setCheck(ctx, value)
}

func (c *Control) setCheck(ctx context.Context, value string) error {
	want, known := truthOf(value)
	if !known {
		return fault.New(fault.BadRequest, "Give true or false.", "%s is a %s.", c.subject, c.Line.Role)
	}
	if c.Checked == want {
		return nil
	}
	holds := func(now Field) bool { return now.Checked == want }
	changed := func() (bool, error) {
		after, err := c.read(ctx)
		return after == nil || holds(*after), err
	}
	if err := c.click(ctx, c.Line.ID); err != nil {
		return err
	}
	took, err := c.confirm(ctx, changed)
	// A switch whose label reads "No Yes" takes a click for one side of it.
	if err == nil && !took && c.Line.Role == "switch" && !c.hasReacted(ctx) {
		if _, err := c.strike(ctx, input.Space); err == nil {
			took, _ = c.confirm(ctx, changed)
		}
	}
	if err == nil && !took {
		return fault.New(fault.ValueRejected, seePage, "%s was clicked, but did not change.", c.subject)
	}
	c.holds = holds
	return err
}

// hasReacted reports whether the page has shown something, such as a question, since the action began.
func (c *Control) hasReacted(ctx context.Context) bool {
	now, err := c.read(ctx)
	return err != nil || now == nil || now.Grew
}
