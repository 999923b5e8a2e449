package engine

import (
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

// refFor is the ref of an element, which is made the first time that it is shown.
func (t *Tab) refFor(w *world, id int) string {
	if id == 0 {
		return ""
	}
	ref := locked(t, func() int { return w.refs[id] })
	if ref == 0 {
		ref = t.browser.options.NextRef()
		t.browser.update(func() {
			if w.refs[id] = ref; w.frame.world == w {
				t.refs[ref] = element{w, id}
			}
		})
	}
	return refText(ref)
}

func (t *Tab) elementFor(w *world, line Line) Element {
	return Element{Ref: t.refFor(w, line.ID), Role: line.Role, Name: line.Name, State: line.State, Row: line.Row, Bounds: line.Bounds}
}

// A row's text is in brackets, so it must not be able to close them.
var bracketless = strings.NewReplacer("(", "[", ")", "]")

func (t *Tab) describe(w *world, line Line) string {
	parts := []string{t.refFor(w, line.ID), line.Role, quote(line.Name)}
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

// describeChange gives the new line, with what it no longer says.
func (t *Tab) describeChange(w *world, before, after Line) string {
	old, now := statePattern.FindAllString(before.State, -1), statePattern.FindAllString(after.State, -1)
	var state []string
	for _, word := range now {
		if !slices.Contains(old, word) {
			state = append(state, word)
		}
	}
	for _, word := range old {
		key, _, hasValue := strings.Cut(word, "=")
		switch {
		case slices.ContainsFunc(now, func(other string) bool { return other == word || hasValue && strings.HasPrefix(other, key+"=") }):
		case key == "value":
			state = append(state, `value=""`)
		case opposites[word] != "":
			state = append(state, opposites[word])
		}
	}
	if before.Name != after.Name {
		state = append([]string{"->", quote(after.Name)}, state...)
		after.Name = before.Name
	}
	after.State = strings.Join(state, " ")
	return t.describe(w, after)
}

var opposites = map[string]string{
	"checked": "unchecked", "pressed": "not-pressed", "selected": "unselected", "disabled": "enabled", "invalid": "valid",
	"current": "not-current", "readonly": "editable", "required": "optional", "mixed": "not-mixed",
}

// label names an element for the journal: never its value, nor its row.
func (line Line) label() string {
	if line.Name == "" {
		return line.Role
	}
	return line.Role + " " + quote(clip(line.Name, 60))
}
