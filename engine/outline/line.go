// Package outline is the model of what a page shows, and how that is written for an agent: its lines, the changes
// between two views of it, and replies that keep to a budget. It needs no browser.
package outline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Line is an element as the page's script describes it, or a run of text when it has no role.
type Line struct {
	ID                     int
	Role, Name, State, Row string
	Groups                 []string
	List, Nth              int
	// Place is dialog, above, below, or empty in the viewport.
	Place  string
	Bounds []int
	Score  float64
	// Covered says that another line or a note says this one. Note goes before it, once for lines that follow one another.
	Covered bool
	Note    string
	// Whole is all the text of its row, for a line that stands for that. Such a line has a note.
	Whole *string
	// Fixture is where a link leads, or "-", for a line that may be in a menu. Notice marks a message.
	Fixture string
	Notice  bool
	// Holder stands for the element of a text that has changed, since a text has no ID.
	Holder int

	// key and follows are set by [Number].
	key, follows string
}

// folded is the line as it stands for its row.
func (line Line) folded() Line {
	if line.Whole != nil && line.Note != "" {
		line.Row = *line.Whole
	}
	return line
}

// Element is an element of a reply, for programs.
type Element struct {
	Ref    string `json:"ref"`
	Role   string `json:"role"`
	Name   string `json:"name"`
	State  string `json:"state,omitempty"`
	Row    string `json:"row,omitempty"`
	Bounds []int  `json:"bounds,omitempty" doc:"x, y, width and height in the viewport."`
}

// Element is the line as a program gets it.
func (line Line) Element(ref string) Element {
	return Element{Ref: ref, Role: line.Role, Name: line.Name, State: line.State, Row: line.Row, Bounds: line.Bounds}
}

// A row's text is in brackets, so it must not be able to close them.
var bracketless = strings.NewReplacer("(", "[", ")", "]")

// Describe is the line as an agent reads it.
func (line Line) Describe(ref string) string {
	parts := []string{ref, line.Role, Quote(line.Name)}
	if line.Row != "" {
		parts = append(parts, "("+bracketless.Replace(line.Row)+")")
	}
	parts = append(parts, line.State)
	if box := line.Bounds; len(box) == 4 {
		parts = append(parts, fmt.Sprintf("at %d,%d %dx%d", box[0], box[1], box[2], box[3]))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// statePattern matches one word of a state, such as `checked` or `value="a b"`.
var statePattern = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]|[^\s"\[])+`)

// HasState reports whether a word, such as disabled, is part of the line's state.
func (line Line) HasState(word string) bool {
	return slices.Contains(statePattern.FindAllString(line.State, -1), word)
}

// Label names an element for the journal: never its value, nor its row.
func (line Line) Label() string {
	if line.Name == "" {
		return line.Role
	}
	return line.Role + " " + Quote(Clip(line.Name, 60))
}

// spokenRoles are the everyday words for the roles that are not that already.
var spokenRoles = map[string]string{
	"textbox": "field", "spinbutton": "field", "searchbox": "search box", "combobox": "list", "listbox": "list",
	"radio": "option", "menuitem": "menu item",
}

// Spoken is the element as a person would speak of it.
func (line Line) Spoken() string {
	role := cmp.Or(spokenRoles[line.Role], line.Role, "element")
	name := fmt.Sprintf("the %s “%s”", role, Clip(line.Name, 80))
	if line.Name == "" {
		name = "an unnamed " + role
	}
	if line.Row != "" {
		name += " (" + bracketless.Replace(Clip(line.Row, 80)) + ")"
	}
	return name
}
