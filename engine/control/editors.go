package control

import (
	"cmp"
	"context"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
)

const (
	mostUndos = 30
	// echoWait is how long a terminal's program may take to show what it was sent.
	echoWait = time.Second
)

var tagPattern = regexp.MustCompile(`<[^>]*>`)

// setRich types into an editor. One that spoils the lines of typed text is given it as a paste.
func (c *Control) setRich(ctx context.Context, text string) error {
	if c.HTML != "" {
		return c.setFormatted(ctx, text)
	}
	want := c.wanted(text)
	holds := func(now Field) bool { return Holds(now.Value, want) }
	if !strings.Contains(text, "\n") {
		return c.typeText(ctx, text, holds)
	}
	after, missed, err := c.write(ctx, text, c.paragraphs(input.Whole))
	if err == nil && after != nil && !holds(*after) && !c.Append {
		after, err = c.paste(ctx, Arguments{"text": text})
	}
	switch {
	case err != nil:
		return err
	case after == nil:
		return c.gone(missed)
	case !holds(*after):
		return c.refuse(ctx, *after)
	}
	c.accept(*after, want, holds)
	return nil
}

func (c *Control) paste(ctx context.Context, content Arguments) (*Field, error) {
	if err := c.page.Focus(ctx, c.Line.ID, Arguments{"caret": c.caret()}); err != nil {
		return nil, err
	}
	c.page.Changed()
	if _, err := ask[any](ctx, c, "paste", content); err != nil {
		return nil, err
	}
	return c.read(ctx)
}

// setFormatted pastes HTML. A block editor makes blocks of it, beside or in the place of the one that had the focus.
func (c *Control) setFormatted(ctx context.Context, source string) error {
	plain := html.UnescapeString(tagPattern.ReplaceAllString(c.HTML, ""))
	after, err := c.paste(ctx, Arguments{"text": source, "html": c.HTML})
	if err != nil {
		return err
	}
	took, err := c.confirm(ctx, func() (bool, error) {
		if after, err = c.read(ctx); err != nil || c.Kind == Rich && after != nil {
			return err == nil && Significant(after.Value) == Significant(c.wanted(plain)), err
		}
		return ask[bool](ctx, c, "editorsHold", Arguments{"text": plain})
	})
	if err == nil && !took {
		return c.refuse(ctx, *cmp.Or(after, &Field{}))
	}
	return err
}

// setBlocks gives each line a block of its own, which the Enter key starts.
func (c *Control) setBlocks(ctx context.Context, text string) error {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if len(lines) == 1 || c.HTML != "" || c.AtStart {
		return c.setRich(ctx, text)
	}
	block := c
	for i, line := range lines {
		if err := block.setRich(ctx, line); err != nil || i == len(lines)-1 {
			return err
		}
		next, err := block.startBlock(ctx)
		if err != nil {
			return fault.AsFinal(err)
		}
		if next.Line.ID == block.Line.ID && next.Value == "" && line != "" {
			const format = "The Enter key after line %d emptied %s, so that line may have been sent."
			return fault.AsFinal(fault.New(fault.OutcomeUnknown, seePage, format, i+1, c.subject))
		}
		// Where Enter only breaks the line, it is an ordinary editor.
		if next.Line.ID == c.Line.ID {
			c.Append, text = false, c.wanted(text)
			return c.setRich(ctx, text)
		}
		if !next.isEditor() || next.Value != "" {
			const format = "%s took %d of %d lines, and then the Enter key started no new block."
			return fault.AsFinal(fault.New(fault.ValueRejected, seePage, format, c.subject, i+1, len(lines)))
		}
		block = c.within(next)
		c.parts = append(c.parts, block)
	}
	return nil
}

func (c *Control) startBlock(ctx context.Context) (Field, error) {
	err := c.page.Focus(ctx, c.Line.ID, Arguments{"caret": "end"})
	if err == nil {
		// The guard would take the new block for a stranger.
		_, err = ask[string](ctx, c, "verdict", nil)
	}
	if err == nil {
		err = c.page.MayEnter(ctx)
	}
	if err == nil {
		err = c.page.Send(ctx, input.Stroke{Key: input.Enter})
	}
	if err == nil {
		err = c.page.Settle(ctx)
	}
	if err != nil {
		return Field{}, err
	}
	return c.page.Focused(ctx)
}

// undo presses the editor's own undo until it reads as it did.
func (c *Control) undo(ctx context.Context) bool {
	for last, n := "", 0; n < mostUndos; n++ {
		now, err := c.strike(ctx, input.Undo)
		if err != nil || now == nil || n > 0 && now.Value == last {
			return false
		}
		if last = now.Value; last == c.Value {
			return true
		}
	}
	return false
}

// strike presses a key in the control, and reads it back.
func (c *Control) strike(ctx context.Context, key input.Key) (*Field, error) {
	err := c.page.Focus(ctx, c.Line.ID, Arguments{"near": true})
	if err == nil {
		err = c.page.Type(ctx, input.Stroke{Key: key})
	}
	if err != nil {
		return nil, err
	}
	return c.read(ctx)
}

// setCode pastes over the editor's own selection of everything, and copies that to read it back.
func (c *Control) setCode(ctx context.Context, text string) error {
	if err := c.page.Focus(ctx, c.Line.ID, nil); err != nil {
		return err
	}
	before, err := c.copyAll(ctx)
	if err != nil {
		return err
	}
	if before == "" && c.Value != "" {
		const hint = "Click it, and use press_key and insert_text."
		return fault.New(fault.NotInteractable, hint, "%s does not give up its text, so none could be read back. It is as it was.", c.subject)
	}
	text = c.joinedTo(before, text)
	after, err := c.replaceSelection(ctx, text)
	if err != nil {
		return err
	}
	if strings.TrimRight(after, "\n") == strings.TrimRight(text, "\n") {
		_, err = c.strike(ctx, input.Right) // The next key must not replace it all.
		return err
	}
	if after != before {
		if now, err := c.replaceSelection(ctx, before); err == nil {
			after = now
		}
	}
	return c.rejected(Field{Value: after})
}

func (c *Control) copyAll(ctx context.Context) (string, error) {
	if _, err := c.strike(ctx, input.SelectAll); err != nil {
		return "", err
	}
	return ask[string](ctx, c, "copied", nil)
}

func (c *Control) replaceSelection(ctx context.Context, text string) (now string, err error) {
	if text == "" {
		_, err = c.strike(ctx, input.Backspace)
	} else {
		_, err = ask[any](ctx, c, "paste", Arguments{"text": text})
	}
	if err != nil {
		return "", err
	}
	return c.copyAll(ctx)
}

// setTerminal types at the prompt, over what was typed there and not entered. A line break is the Enter key there.
func (c *Control) setTerminal(ctx context.Context, text string) error {
	earlier, err := ask[string](ctx, c, "prompt", Arguments{"text": text})
	if err == nil {
		err = c.page.Focus(ctx, c.Line.ID, nil)
	}
	if c.Append {
		earlier = ""
	}
	if err == nil {
		erasing := slices.Repeat([]input.Stroke{{Key: input.Backspace}}, utf8.RuneCountInString(earlier))
		err = c.page.Type(ctx, append(erasing, input.Lines(text, input.Whole, input.Enter)...)...)
	}
	for until := time.Now().Add(echoWait); err == nil; err = c.page.Settle(ctx) {
		now, err := c.read(ctx)
		if err != nil || now == nil || strings.Contains(Significant(now.Value), Significant(lastLine(text))) {
			return err
		}
		if now.Value == "" || time.Now().After(until) {
			c.page.Say("~ %s got the text, but shows none that can be read; screenshot shows its screen", c.subject)
			return nil
		}
	}
	return err
}
