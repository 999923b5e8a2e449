package outline

import (
	"fmt"
	"slices"
	"strings"
)

const (
	nothingChanged = "Nothing changed"
	stillPending   = "Still pending: "
)

// Report is what an action has to tell.
type Report struct {
	Tab          string        `json:"tab"`
	URL          string        `json:"url"`
	Title        string        `json:"title"`
	Consequences []Consequence `json:"consequences"`
	Content      string        `json:"content,omitempty" doc:"The outline or text that was read."`
	Elements     []Element     `json:"elements,omitempty" doc:"The elements in content."`
	Pending      []string      `json:"pending,omitempty" doc:"What the action started and had not ended."`
	Unchanged    bool          `json:"unchanged,omitempty" doc:"Input was sent, and the page did not react to it."`
	Unsearched   int           `json:"unsearched,omitempty" doc:"How many visible frames did not answer, and were left out."`
	Cursor       string        `json:"cursor,omitempty" doc:"Set when the reply was cut."`

	lines []string
	// fixtures are the lines of it that may be in a menu, and isPage says that it has a tab's outline.
	fixtures []Entry
	isPage   bool
}

// Text is the report as an agent reads it.
func (r *Report) Text() string { return strings.Join(r.lines, "\n") }

// WordAs gives the report the text of another.
func (r *Report) WordAs(other *Report) {
	r.lines, r.fixtures, r.isPage, r.Cursor = other.lines, other.fixtures, other.isPage, other.Cursor
}

// Say adds a line in the tool's own words.
func (r *Report) Say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// Append adds what a later look found.
func (r *Report) Append(later *Report) {
	if later == nil {
		return
	}
	lines := slices.DeleteFunc(r.lines, func(line string) bool {
		return strings.HasPrefix(line, nothingChanged) || strings.HasPrefix(line, stillPending)
	})
	consequences := slices.Concat(r.Consequences, later.Consequences)
	*r = *later
	r.lines, r.Consequences = slices.Concat(lines, later.lines), consequences
}

// Reply is all that one call has to tell.
type Reply struct {
	// Earlier happened before the call. Changes are what it did to the outline, and Events what else it caused.
	Earlier, Changes, Events []Entry
	// Body is what was read. It stands in place of the changes.
	Body *Body
	// Pending is what the call started and had not ended.
	Pending []string
	// Input says that input was sent, and Reaction what the page did about it that no line shows.
	Input    bool
	Reaction Reaction
}

// Texts are the runs of text, the headings and the links that a reply tells of as new.
func (reply Reply) Texts() (lines []Line) {
	entries := reply.Changes
	if reply.Body != nil && reply.Body.IsPage {
		entries = reply.Body.Entries
	}
	for _, e := range entries {
		line := e.line()
		if e.Change != nil && e.Change.Type == Changed && e.Change.Before != nil && e.Change.Before.Name != e.Change.Line.Name {
			line = *e.Change.Line
		}
		if line.Name != "" && (line.Role == "" || line.Role == "heading" || line.Role == "link") {
			lines = append(lines, line)
		}
	}
	return lines
}

// Reaction is what a page did with input that left its outline as it was.
type Reaction int

// The reactions. Unreported is for an action with a result of its own, which need not say that nothing changed.
const (
	NoReaction Reaction = iota
	Restyled
	SetTimer
	Unreported
)

var reactionText = map[Reaction]string{
	NoReaction: nothingChanged + " on the page.",
	Restyled:   nothingChanged + " in the text or the controls, but the page did react. screenshot shows how it looks.",
	SetTimer:   nothingChanged + " yet, but the page has set a timer. wait_for can wait for the result.",
}

// Write adds a reply of about budget tokens. What does not fit is given to keep, which returns its cursor.
func (r *Report) Write(reply Reply, budget int, keep func(*Body) string) {
	left := budget - 30
	if len(reply.Earlier) > 0 {
		left -= r.writeEarlier(reply.Earlier, left/3)
		if reply.Input || reply.Body != nil {
			r.Say("Now:")
		}
	}
	// Events come last in the reply, but are never what gets cut.
	for _, one := range reply.Events {
		left -= Tokens(one.Event.Text)
	}
	start, body := len(r.lines), reply.Body
	if body == nil {
		body = &Body{Entries: sumUpRemoved(reply.Changes)}
	}
	r.WriteBody(body, max(left, budget/3), keep)
	r.writeEntries(&Body{Entries: reply.Events}, budget)
	r.Pending = reply.Pending
	if len(r.Pending) > 0 {
		r.Say("%s%s. wait_for can wait for the result.", stillPending, strings.Join(r.Pending, ", "))
	}
	if reply.Input && reply.Reaction != Unreported && len(r.lines) == start {
		r.Say("%s", reactionText[reply.Reaction])
		r.Unchanged = reply.Reaction == NoReaction
	}
}

func (r *Report) writeEarlier(entries []Entry, budget int) (spent int) {
	r.Say("Since the last call:")
	first := len(r.Consequences)
	rest, spent := r.writeEntries(&Body{Entries: sumUpRemoved(entries)}, budget)
	for i := first; i < len(r.Consequences); i++ {
		r.Consequences[i].Earlier = true
	}
	if len(rest) > 0 {
		r.Say("… and %d more changes", countLines(rest))
	}
	return spent
}
