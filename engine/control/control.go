// Package control sets the value of any control on a page, and checks that it was taken.
//
// The page's script recognises a control as one kind, reads it and lists its options (pagejs/src/controls).
// This package has the driver of each kind, which works it as a person would.
package control

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/engine/fault"
	"architect-tool/engine/input"
	"architect-tool/engine/outline"
)

// Kind says how a control takes its value. It is empty for something that takes none.
type Kind string

// The kinds of control.
const (
	Text     Kind = "text"
	Area     Kind = "area"
	Number   Kind = "number"
	Picker   Kind = "picker"
	Date     Kind = "date"
	Check    Kind = "check"
	Radio    Kind = "radio"
	Select   Kind = "select"
	List     Kind = "list"
	Tags     Kind = "tags"
	Slider   Kind = "slider"
	File     Kind = "file"
	Rich     Kind = "rich"
	Block    Kind = "block"
	Code     Kind = "code"
	Terminal Kind = "terminal"
	Split    Kind = "split"
	Cell     Kind = "cell"
	Colour   Kind = "colour"
)

// A driver sets a control. It gets one value, unless it takes several.
type driver struct {
	set     func(c *Control, ctx context.Context, values []string) error
	several bool
}

func one(set func(*Control, context.Context, string) error) driver {
	return driver{set: func(c *Control, ctx context.Context, values []string) error { return set(c, ctx, values[0]) }}
}

func driverOf(kind Kind) driver {
	return map[Kind]driver{
		Text: one((*Control).setText), Area: one((*Control).setText), Number: one((*Control).setNumber),
		Picker: one((*Control).setPicker), Colour: one((*Control).setColour),
		Check: one((*Control).setCheck), Radio: one((*Control).setRadio), Slider: one((*Control).setSlider),
		Rich: one((*Control).setRich), Block: one((*Control).setBlocks), Code: one((*Control).setCode), Terminal: one((*Control).setTerminal),
		Cell:   one((*Control).setCell),
		Select: {(*Control).setSelect, true}, List: {(*Control).setList, true}, Tags: {(*Control).setTags, true},
		File: {(*Control).setFiles, true}, Split: {(*Control).setParts, true}, Date: {(*Control).setDates, true},
	}[kind]
}

// Request is a value for a control, and how to give it.
type Request struct {
	// Values has several for a list that takes several, a path through a menu, or the ends of a range.
	Values []string
	// HTML is the one value as formatted text, for a rich editor.
	HTML string
	// Append keeps what is there. Choose picks from a list, even where typing is possible.
	Append, Choose bool
	// AtStart has what is appended to a text go before it.
	AtStart bool
	// Leave takes the focus away afterwards, which is when many pages take a value in.
	Leave bool
	// Toggle says that it is only for a checkbox, a switch or a radio button.
	Toggle bool
	// Whole keeps a part of an option's label from choosing it.
	Whole bool
}

// Arguments are those of a method of the page's script.
type Arguments = map[string]any

// Page is the document that holds a control. Ids are those of its script.
type Page interface {
	// Ask calls a method of the script, and decodes its answer.
	Ask(ctx context.Context, method string, arguments Arguments, answer any) error
	// Describe gives the control that an element stands for, if input may go to it. Focused does so for the focus.
	Describe(ctx context.Context, id int) (Field, error)
	Focused(ctx context.Context) (Field, error)
	Click(ctx context.Context, id int, how input.Click) error
	// Focus gives an element the keyboard. The next Type is cancelled if it goes anywhere else.
	Focus(ctx context.Context, id int, how Arguments) error
	Type(ctx context.Context, strokes ...input.Stroke) error
	// Send types into whatever has the focus.
	Send(ctx context.Context, strokes ...input.Stroke) error
	// MayEnter fails if the rules keep the Enter key from the focus.
	MayEnter(ctx context.Context) error
	// Settle waits for what the input so far has started.
	Settle(ctx context.Context) error
	// Resolve is the text to type for what was asked, which may name a stored secret.
	Resolve(ctx context.Context, asked string, into *Field) (string, error)
	Attach(ctx context.Context, into Field, paths []string) error
	// Changed notes that the script has changed the page, as input would.
	Changed()
	// Say adds a line to the reply.
	Say(format string, args ...any)
}

// Control is one control while it is set. Its Field is how it was before.
type Control struct {
	Field
	Request
	page Page
	// subject is how errors name it.
	subject string
	// holds says whether the control still has the value, once that has been read back.
	holds func(Field) bool
	parts []*Control
	// isResolved says that its value is a part of one whose secrets have been put in.
	isResolved bool
	// These say where a part stands among the others, which share one picker.
	isLaterPart, hasLaterPart bool
}

// New readies a control for a request.
func New(page Page, field Field, subject string, request Request) *Control {
	return &Control{Field: field, Request: request, page: page, subject: subject}
}

// Set gives the control its value, and reads that back. A value that is refused is taken out again.
func (c *Control) Set(ctx context.Context) error {
	if err := c.resolve(ctx); err != nil {
		return err
	}
	if c.Kind == "" && c.Lists && !c.Choose && len(c.Values) == 1 {
		c.Choose, _ = ask[bool](ctx, c, "hidesOption", Arguments{"value": c.Values[0]}) // With no answer, it takes no value.
	}
	driver := driverOf(c.drivenAs())
	switch {
	case c.Toggle && c.Kind != Check && c.Kind != Radio:
		return fault.New(fault.NotInteractable, "Use type, select or click.", "%s is a %s, which cannot be ticked.", c.subject, c.Line.Role)
	case driver.set == nil:
		const hint = "Use click for buttons and links; inspect lists the fields."
		return fault.New(fault.NotInteractable, hint, "%s is a %s, which takes no value.", c.subject, c.Line.Role)
	case c.AtStart && !slices.Contains([]Kind{Text, Area, Number, Rich, Block, Code}, c.drivenAs()):
		return fault.New(fault.BadRequest, "Give its whole value instead.", "%s has no text to put something before.", c.subject)
	case len(c.Values) != 1 && !driver.several:
		return fault.New(fault.BadRequest, "Give one value.", "%s takes one value.", c.subject)
	case len(c.Values) == 1 && c.Kind != Split && c.spillsOver(c.Values[0]):
		return c.spread(ctx, c.Values[0])
	}
	return driver.set(c, ctx, c.Values)
}

// resolve puts stored secrets in the place of their names, in a value that is to be typed.
func (c *Control) resolve(ctx context.Context) error {
	if len(c.Values) != 1 || c.isResolved || c.Choose || slices.Contains([]Kind{"", Select, List, File}, c.Kind) {
		return nil
	}
	text, err := c.page.Resolve(ctx, c.Values[0], &c.Field)
	if err == nil && c.HTML != "" && c.Sensitive {
		return fault.New(fault.BadRequest, "Type it without markdown.", "A secret is never formatted.")
	}
	// The boxes over which it is spread are sensitive too.
	for i := 0; i < len(c.Parts) && err == nil && c.Sensitive; i++ {
		_, err = c.page.Resolve(ctx, c.Values[0], &c.Parts[i])
	}
	c.Values = []string{text}
	return err
}

// drivenAs is the control's kind, unless the request says that a box for text is to be used as a list, or the reverse.
func (c *Control) drivenAs() Kind {
	isFinished := c.Leave || c.Choose || len(c.Values) != 1
	switch {
	case c.Kind == Tags && (!isFinished || c.Sensitive):
		return Text
	case c.Kind == Text && c.Lists && isFinished && !c.Searches && !c.Sensitive:
		return List
	case c.Choose && (c.Kind == Text || c.Kind == Radio || c.Kind == "" && c.Lists):
		return List
	}
	return c.Kind
}

// Verify fails if the page has since undone the value. Completing it is not undoing it.
func (c *Control) Verify(ctx context.Context) error {
	for _, part := range c.parts {
		if err := part.Verify(ctx); err != nil {
			return err
		}
	}
	if c.holds == nil {
		return nil
	}
	now, err := c.read(ctx)
	switch {
	case err != nil || now == nil || c.holds(*now):
		return nil
	case c.Kind == Check || c.Kind == Radio:
		return fault.New(fault.ValueRejected, seePage, "%s changed, and then changed back.", c.subject)
	}
	return c.rejected(*now)
}

// Last is the id of the element in which the value ends.
func (c *Control) Last() int {
	if len(c.parts) > 0 {
		return c.parts[len(c.parts)-1].Line.ID
	}
	return c.Line.ID
}

// within is another control that this one is set through.
func (c *Control) within(field Field, values ...string) *Control {
	field.Sensitive = field.Sensitive || c.Sensitive
	inner := New(c.page, field, c.subject, Request{Values: values, Whole: c.Whole, Leave: c.Leave})
	inner.isResolved = len(c.Values) == 1
	return inner
}

func ask[T any](ctx context.Context, c *Control, method string, arguments Arguments) (answer T, err error) {
	all := Arguments{"id": c.Line.ID}
	maps.Copy(all, arguments)
	err = c.page.Ask(ctx, method, all, &answer)
	return answer, err
}

// read is the control as it is now, or nil if it is gone.
func (c *Control) read(ctx context.Context) (*Field, error) {
	return ask[*Field](ctx, c, "readBack", Arguments{"kind": c.Kind})
}

func (c *Control) click(ctx context.Context, id int) error {
	return c.page.Click(ctx, id, input.Click{})
}

// confirm checks something at once and, failing that, when the page has settled.
func (c *Control) confirm(ctx context.Context, took func() (bool, error)) (bool, error) {
	ok, err := took()
	if err == nil && !ok {
		if err = c.page.Settle(ctx); err == nil {
			ok, err = took()
		}
	}
	return ok, err
}

const (
	seePage     = "See what the page says about it."
	checkFormat = "Check its length and format. If the page has taken the text in some other way, do not repeat it."
)

func (c *Control) rejected(now Field) error {
	return fault.New(fault.ValueRejected, checkFormat, "%s did not keep the value. It holds %s.", c.subject, c.shown(now.Value))
}

func (c *Control) shown(value string) string {
	if c.Sensitive {
		return fmt.Sprintf("%d hidden characters", len([]rune(value)))
	}
	return outline.Quote(outline.Clip(value, 300))
}

// accept notes how to tell that the control still has its value, and says so if the page has written it otherwise.
func (c *Control) accept(now Field, want string, holds func(Field) bool) {
	c.holds = holds
	if strings.TrimSpace(now.Value) != strings.TrimSpace(want) && !c.Sensitive {
		c.page.Say("~ %s reformatted the text as %s", c.subject, outline.Quote(outline.Clip(now.Value, 200)))
	}
}

func (c *Control) setFiles(ctx context.Context, paths []string) error {
	return c.page.Attach(ctx, c.Field, paths)
}
