package control

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

// mostKeyByKey is the longest text that is tried again one key at a time.
const mostKeyByKey = 200

func (c *Control) setText(ctx context.Context, text string) error {
	if c.Kind != Area {
		if text = strings.TrimRight(text, "\n"); strings.Contains(text, "\n") {
			return fault.New(fault.ValueRejected, "Leave out the line breaks.", "%s holds one line only.", c.subject)
		}
	}
	want := c.wanted(text)
	return c.typeText(ctx, text, func(now Field) bool {
		// Only what a person can check may be reformatted.
		if c.Sensitive && strings.Trim(want, "0123456789 -") != "" {
			return now.Value == want
		}
		return Holds(now.Value, want)
	})
}

func (c *Control) wanted(text string) string {
	return c.joinedTo(c.Value, text)
}

func (c *Control) joinedTo(before, text string) string {
	switch c.caret() {
	case "start":
		return text + before
	case "end":
		return before + text
	}
	return text
}

// caret is where the text goes: at the start, at the end, or in the place of all.
func (c *Control) caret() string {
	switch {
	case !c.Append:
		return "all"
	case c.AtStart:
		return "start"
	}
	return "end"
}

// typeText replaces or extends the text, in ever slower ways until the field holds it.
func (c *Control) typeText(ctx context.Context, text string, holds func(Field) bool) error {
	want := c.wanted(text)
	for strokes, isFirst := input.Quickly, true; ; isFirst = false {
		after, missed, err := c.write(ctx, text, strokes)
		switch {
		case err != nil:
			return err
		case after == nil:
			return c.gone(missed)
		case holds(*after):
			c.accept(*after, want, func(now Field) bool {
				return holds(now) || now.Suggests && want != "" && strings.HasPrefix(now.Value, after.Value)
			})
			return nil
		case c.wasTakenOtherwise(ctx, text, *after):
			return nil
		case isFirst && !after.Shown && c.becomesTwin(ctx):
		case isFirst && !c.Append && (after.Replaced || c.isEditor() && missed == nil && after.Value != ""):
			strokes = input.Whole // Each key costs it the caret.
		case isFirst && !c.Append && missed == nil && after.understandsOnlyKeys(want):
			strokes = input.KeyByKey
		default:
			return c.refuse(ctx, *after)
		}
	}
}

// becomesTwin goes on in the input that has taken the field's place, if one has.
func (c *Control) becomesTwin(ctx context.Context) bool {
	twin, _ := ask[int](ctx, c, "twin", nil)
	c.Line.ID = cmp.Or(twin, c.Line.ID)
	return twin != 0
}

// understandsOnlyKeys reports whether a mask may have spoilt a text. A page that has reacted must not get it twice.
func (f Field) understandsOnlyKeys(want string) bool {
	return !f.Grew && len(want) <= mostKeyByKey && (f.Value == "" || !strings.HasPrefix(want, f.Value))
}

// write types text, and reads the field back. A page may move the focus on as soon as a field is full,
// so keys that `missed` are no error: what the field holds decides.
func (c *Control) write(ctx context.Context, text string, way func(string) []input.Stroke) (after *Field, missed, err error) {
	if err := c.page.Focus(ctx, c.Line.ID, Arguments{"caret": c.caret()}); err != nil {
		return nil, nil, err
	}
	switch {
	case text != "":
		missed = c.page.Type(ctx, way(text)...)
	case c.Append || c.Value == "":
		_, err = ask[string](ctx, c, "verdict", nil) // It lifts the guard.
	default:
		missed = c.page.Type(ctx, input.Stroke{Key: input.Backspace})
	}
	if kind := fault.KindOf(missed); missed != nil && kind != fault.NotInteractable && kind != fault.OutcomeUnknown {
		return nil, nil, missed
	}
	if c.page.Changed(); err == nil {
		after, err = c.read(ctx)
	}
	return after, missed, err
}

// gone is the outcome for a field that the page has removed, which it may do once the value is complete.
func (c *Control) gone(missed error) error {
	if missed == nil {
		c.page.Say("~ %s took the value, and the page moved on", c.subject)
	}
	return fault.AsFinal(missed)
}

// wasTakenOtherwise reports whether a field has handed its text on: to a screen, to a tag, or to the boxes after it.
func (c *Control) wasTakenOtherwise(ctx context.Context, text string, after Field) bool {
	if strings.TrimSpace(text) == "" || c.isEditor() {
		return false
	}
	if len(c.Parts) > 1 && c.joined(ctx) == Significant(text) {
		return true
	}
	if !after.Grew {
		return false
	}
	if echoes, _ := ask[bool](ctx, c, "echoes", Arguments{"text": text}); echoes && (c.Kind == Area || c.Value == "") {
		return true
	}
	return c.Kind == Tags && after.Value == "" && c.hasTag(ctx, strings.Trim(text, ",; "))
}

// refuse puts back what the field held before, and says what became of the text.
func (c *Control) refuse(ctx context.Context, after Field) error {
	if after.Value == c.Value || !c.restore(ctx) {
		return c.rejected(after)
	}
	const format = "%s did not keep the value, but made it %s. It holds %s again."
	return fault.New(fault.ValueRejected, checkFormat, format, c.subject, c.shown(after.Value), c.shown(c.Value))
}

func (c *Control) restore(ctx context.Context) bool {
	// An editor's own undo brings its formatting back too.
	if c.isEditor() && c.undo(ctx) {
		return true
	}
	undoing := c.within(c.Field)
	undoing.Value = " " // Whatever it is, it is to be replaced.
	after, _, err := undoing.write(ctx, c.Value, c.paragraphs(input.Whole))
	return err == nil && after != nil && after.Value == c.Value
}

// paragraphs types each line in a way. In an editor each is a paragraph, made without the Enter key, which would send a message.
func (c *Control) paragraphs(way func(string) []input.Stroke) func(string) []input.Stroke {
	if !c.isEditor() {
		return way
	}
	return func(text string) []input.Stroke { return input.Lines(text, way, input.NewParagraph) }
}

// Insert puts text at the caret, as pasting would.
func (c *Control) Insert(ctx context.Context, asked string) error {
	text, err := c.page.Resolve(ctx, asked, &c.Field)
	if err != nil {
		return err
	}
	if c.Kind == Terminal {
		c.Append = true
		return c.setTerminal(ctx, text)
	}
	if err := c.insert(ctx, text); err != nil {
		return err
	}
	// A busy editor draws its text some frames later.
	var after *Field
	took, err := c.confirm(ctx, func() (_ bool, err error) {
		after, err = c.read(ctx)
		return after == nil || c.hasInserted(ctx, text, *after), err
	})
	if took || err != nil {
		return err
	}
	return c.rejected(*after)
}

func (c *Control) hasInserted(ctx context.Context, text string, after Field) bool {
	// A code editor draws only some of its lines, and those at the caret are among them.
	sought := text
	if c.Kind == Code {
		sought = lastLine(text)
	}
	isThere := strings.Contains(Significant(after.Value), Significant(sought)) && (after.Value != c.Value || after.Value == text || text == "")
	return c.Catches && after.Grew || isThere && keepsLines(after.Value, sought) || c.wasTakenOtherwise(ctx, text, after)
}

func (c *Control) insert(ctx context.Context, text string) error {
	if c.page.Changed(); c.Kind == Code {
		_, err := ask[any](ctx, c, "paste", Arguments{"text": text})
		return err
	}
	var strokes []input.Stroke
	// A spreadsheet opens its cell for a real key. It might close a bracket or a quote, so those are never struck.
	first, size := utf8.DecodeRuneInString(text)
	if c.Catches && text != "" && unicode.IsPrint(first) && !strings.ContainsRune("([{<'\"` ", first) {
		strokes, text = []input.Stroke{{Key: input.KeyFor(first)}}, text[size:]
	}
	if text != "" || strokes == nil {
		strokes = append(strokes, c.paragraphs(input.Whole)(text)...)
	}
	return c.page.Send(ctx, strokes...)
}

func lastLine(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(cmp.Or(lines[len(lines)-1], text))
}

// keepsLines reports whether a field has at least the line breaks that were put into it.
func keepsLines(got, put string) bool {
	return strings.Count(got, "\n") >= strings.Count(strings.TrimSpace(put), "\n")
}
