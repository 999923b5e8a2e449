package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// fewRemoved is how many vanished lines get one each, and maxRemoved how many a program is told of.
	fewRemoved, maxRemoved = 3, 12
	// removedNames is the room for their names in the line that sums them up, in bytes.
	removedNames = 120
)

// The types of [Consequence].
const (
	Appeared    = "appeared"
	Disappeared = "disappeared"
	Changed     = "changed"
	Navigated   = "navigated"
	Network     = "network"
	DialogShown = "dialog"
	TabChanged  = "tab"
	Downloaded  = "download"
	Validation  = "validation"
	Failed      = "error"
)

// Consequence is one thing that happened on a page.
type Consequence struct {
	Type string `json:"type" enum:"appeared,disappeared,changed,navigated,network,dialog,tab,download,validation,error,dom-churn,layout-shift"`
	Text string `json:"text" doc:"Its line in the reply."`
	Ref  string `json:"ref,omitempty"`
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	URL  string `json:"url,omitempty"`
	// Method and Status are a request's, Tab is one that opened or closed, and Path is a download's.
	Method  string `json:"method,omitempty"`
	Status  int    `json:"status,omitempty"`
	Tab     string `json:"tab,omitempty"`
	Path    string `json:"path,omitempty"`
	Notice  bool   `json:"notice,omitempty" doc:"It is a message, such as an alert."`
	Earlier bool   `json:"earlier,omitempty" doc:"It happened before this call."`
}

// Change is a difference between two views of a document. One that is about no single line has only a note.
type Change struct {
	Type         string
	Line, Before *Line
	Note         string
}

// consequence words the change.
func (c Change) consequence(document Document) Consequence {
	if c.Line == nil && c.Type == Changed {
		return Consequence{Type: c.Type, Text: "~ " + c.Note}
	}
	if c.Line == nil {
		return Consequence{Type: c.Type, Text: c.Type + ": " + c.Note}
	}
	line, ref := *c.Line, document.Ref(c.Line.ID)
	result := Consequence{Type: c.Type, Ref: ref, Role: line.Role, Name: line.Name, Notice: line.Notice && c.Type != Disappeared}
	switch c.Type {
	case Appeared:
		result.Text = "+ " + line.folded().Describe(ref)
		if line.Place == inDialog {
			result.Text += " [dialog]"
		}
	case Disappeared:
		line.State = ""
		result.Text = "- " + line.Describe(ref)
	case Validation:
		result.Text = "invalid: " + line.Describe(ref) + " " + Quote(c.Note)
	default:
		result.Text = "~ " + difference(*cmp.Or(c.Before, &line), line).Describe(ref)
	}
	return result
}

// difference is a line under its old name, whose state says only what has changed.
func difference(before, after Line) Line {
	state := stateChanges(before.State, after.State)
	if before.Name != after.Name {
		state = append([]string{"->", Quote(after.Name)}, state...)
	}
	after.Name, after.State = before.Name, strings.Join(state, " ")
	return after
}

// stateChanges are the words that a state has gained, and the opposites of those that it has lost.
func stateChanges(before, after string) []string {
	old, now := statePattern.FindAllString(before, -1), statePattern.FindAllString(after, -1)
	changes := slices.DeleteFunc(slices.Clone(now), func(word string) bool { return slices.Contains(old, word) })
	for _, word := range old {
		key, _, hasValue := strings.Cut(word, "=")
		remains := func(other string) bool { return other == word || hasValue && strings.HasPrefix(other, key+"=") }
		switch {
		case slices.ContainsFunc(now, remains):
		case key == "value":
			changes = append(changes, `value=""`)
		case opposites[word] != "":
			changes = append(changes, opposites[word])
		}
	}
	return changes
}

var opposites = map[string]string{
	"checked": "unchecked", "pressed": "not-pressed", "selected": "unselected", "disabled": "enabled", "invalid": "valid",
	"current": "not-current", "readonly": "editable", "required": "optional", "mixed": "not-mixed",
}

// sumUpRemoved says in one line what vanished in bulk. It has no refs, since one that has gone says so when it is used.
func sumUpRemoved(entries []Entry) []Entry {
	isRemoval := func(e Entry) bool { return e.Change != nil && e.Change.Type == Disappeared }
	removed := filter(entries, isRemoval)
	if len(removed) <= fewRemoved {
		return entries
	}
	entries = filter(entries, func(e Entry) bool { return !isRemoval(e) })
	for _, e := range removed[:min(len(removed), maxRemoved)] {
		e.silent = true
		entries = append(entries, e)
	}
	var names []string
	for _, e := range removed {
		line := e.Change.Line
		if name := Quote(Clip(cmp.Or(line.Name, line.Row), 40)); name != `""` && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if len(strings.Join(names, ", ")) > removedNames {
			names[len(names)-1] = "…"
			break
		}
	}
	text := strings.TrimSuffix(fmt.Sprintf("- %d lines: %s", len(removed), strings.Join(names, ", ")), ": ")
	return append(entries, Entry{Event: &Consequence{Type: Disappeared, Text: text}})
}
