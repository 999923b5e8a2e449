package control

import "architect-tool/engine/outline"

// Field is a control as the page describes it.
type Field struct {
	Line outline.Line
	Kind Kind
	// Type is that of an input.
	Type, Value string
	// Number, Min and Max are those that a slider or a spinner states.
	Number, Min, Max *float64
	MaxLength        int

	Checked, Sensitive, Multiple    bool
	Disabled, Locked, Filled, Shown bool
	// Suggests says that it offers something as text is typed, and Lists that this is a list of the page's own.
	// Of something that takes no value, Lists says that a press may open one.
	Suggests, Lists bool
	// Searches says that it is a site's search box, where to choose a suggestion is to leave the page.
	Searches bool

	// Pattern is how it says that a date is written, such as DD.MM.YYYY. Months are their names in the page's languages.
	Pattern string
	Months  [][]string
	// Parts are the boxes of a value that is split, and Unit is the part of a date or a time that one takes.
	Parts []Field
	Unit  string
	// Options are the labels of a part that is a select.
	Options []string

	// Grew says that the page has added something since the action began, and Busy that it has more to do.
	Grew, Busy bool
	// Replaced says that a re-render has just put another element in its place.
	Replaced bool
	// Obeyed says that a list shows its prompt again, and the page has added what the choice asked for.
	Obeyed bool
	// Frame says that the focus is in a frame inside the document.
	Frame bool
	// Catches says that it cannot be seen, and hears the keys for a spreadsheet.
	Catches bool
}

// TakesText reports whether it has a caret.
func (f Field) TakesText() bool {
	switch f.Kind {
	case Text, Area, Number, Tags, Rich, Block, Code, Terminal:
		return true
	}
	return f.Kind == Date && f.Type != "button" && f.Type != ""
}

func (f Field) isEditor() bool { return f.Kind == Rich || f.Kind == Block || f.Kind == Code }
