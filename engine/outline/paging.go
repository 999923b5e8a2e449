package outline

import (
	"fmt"
	"slices"
	"strings"
)

// Document is the source of some lines. It makes a ref when a line is written, so lines that nobody reads use none.
type Document interface {
	// Ref is the ref of an element, or "" for the id 0.
	Ref(id int) string
}

// Entry is one line of a reply: a line of a document, a change to one, an event, or plain text.
type Entry struct {
	Document Document
	Line     *Line
	Change   *Change
	Event    *Consequence
	// Text follows the Line, if there is one.
	Text string
	// joined continues the text before it on the same line.
	joined bool
	// silent is for programs alone.
	silent bool
}

// line is the one that the entry shows, or that has appeared. It may be empty.
func (e Entry) line() Line {
	switch {
	case e.Line != nil:
		return *e.Line
	case e.Change != nil && e.Change.Type == Appeared && e.Change.Line != nil:
		return *e.Change.Line
	}
	return Line{}
}

func (e Entry) isSilent() bool { return e.silent || e.line().Covered }

func countLines(entries []Entry) int {
	return len(filter(entries, func(e Entry) bool { return !e.isSilent() }))
}

// unfolded is the entry with a line of its own.
func (e Entry) unfolded() Entry {
	if e.Line != nil {
		line := *e.Line
		line.Covered, line.Note, e.Line = false, "", &line
	}
	return e
}

// render gives the entry's text, and the consequence that it tells of, if any.
func (e Entry) render() (string, *Consequence) {
	switch {
	case e.Event != nil:
		return e.Event.Text, e.Event
	case e.Change != nil:
		consequence := e.Change.consequence(e.Document)
		return consequence.Text, &consequence
	case e.Line != nil:
		return e.Line.folded().Describe(e.Document.Ref(e.Line.ID)) + e.Text, nil
	}
	return e.Text, nil
}

// Body is content that may take several replies.
type Body struct {
	Heading string
	// Arrival is set when the content is that of a page to which the action led.
	Arrival *Consequence
	Entries []Entry
	// Fenced content is the page's own text, and Flat content has neither groups nor folded rows.
	Fenced, Flat bool
	// IsPage says that it is the outline of a whole tab.
	IsPage bool
	// Next is where a long document goes on after the entries.
	Next *Position
}

// Position is a place in the lines of a document or, if Root is not 0, of that element.
type Position struct {
	Document     Document
	Root, Offset int
}

// WriteBody adds as much of a body as the budget allows. The rest is given to keep, which returns its cursor.
func (r *Report) WriteBody(body *Body, budget int, keep func(*Body) string) {
	if body.Heading != "" {
		r.Say("%s", body.Heading)
	}
	if body.Arrival != nil {
		r.Consequences = append(r.Consequences, *body.Arrival)
	}
	r.isPage = r.isPage || body.IsPage
	start, consequences := len(r.lines), len(r.Consequences)
	rest, _ := r.writeEntries(body, budget-Tokens(body.Heading))
	if !body.Fenced && len(rest) > 0 && isInFence(r.lines[start:]) {
		r.lines, rest = append(r.lines, FenceClose), append([]Entry{{Text: FenceOpen}}, rest...)
		rest[1].joined = false
	}
	if len(r.Consequences) == consequences {
		r.Content = strings.Join(r.lines[start:], "\n")
	}
	if body.Fenced {
		r.lines = append(r.lines[:start], Fence(r.Content))
	}
	if len(rest) == 0 && body.Next == nil {
		return
	}
	r.Cursor = keep(&Body{Entries: rest, Fenced: body.Fenced, Flat: body.Flat, Next: body.Next})
	missing := fmt.Sprintf("%d more lines", countLines(rest))
	if body.Next != nil {
		missing = "the rest of this long page"
	}
	r.Say(`Not shown: %s. Go on with read_page {"cursor":%q}, or search with find.`, missing, r.Cursor)
}

// isInFence reports whether some lines end in the middle of a page's text.
func isInFence(lines []string) bool {
	for _, line := range slices.Backward(lines) {
		if line == FenceOpen || line == FenceClose {
			return line == FenceOpen
		}
	}
	return false
}

// writeEntries adds entries until the budget is spent, but at least one, and returns the rest.
func (r *Report) writeEntries(body *Body, budget int) (rest []Entry, spent int) {
	w := writer{isFlat: body.Flat}
	for i, e := range body.Entries {
		if body.Flat {
			e = e.unfolded()
		}
		lines, consequence := w.linesOf(e)
		if len(lines) > 0 {
			spent += Tokens(strings.Join(lines, "\n")) + 1
		}
		if spent > budget && i > 0 && len(lines) > 0 {
			return body.Entries[i:], spent
		}
		if e.joined && i > 0 {
			r.lines[len(r.lines)-1] += lines[0]
			continue
		}
		r.lines = append(r.lines, lines...)
		r.note(e, consequence)
	}
	return nil, spent
}

// note keeps for programs what an entry has told.
func (r *Report) note(e Entry, consequence *Consequence) {
	if consequence != nil {
		r.Consequences = append(r.Consequences, *consequence)
	}
	if e.Line != nil && e.Line.ID != 0 {
		r.Elements = append(r.Elements, e.Line.Element(e.Document.Ref(e.Line.ID)))
	}
	if e.Line != nil && e.Line.key != "" {
		r.fixtures = append(r.fixtures, e)
	}
}

// writer knows what the lines so far have said: the groups that are open, and the latest note.
type writer struct {
	isFlat bool
	groups []string
	note   string
}

// linesOf are an entry's own line, unless it is silent, after the headers and the note that it needs.
func (w *writer) linesOf(e Entry) (lines []string, _ *Consequence) {
	text, consequence := e.render()
	note, indent := e.line().Note, ""
	hasNote := note != "" && note != w.note
	if e.isSilent() && !hasNote {
		return nil, consequence
	}
	if e.Line != nil && !w.isFlat {
		lines, indent = openGroups(w.groups, e.Line.Groups), strings.Repeat("  ", len(e.Line.Groups))
		w.groups = e.Line.Groups
	}
	if hasNote {
		lines, w.note = append(lines, indent+note), note
	}
	if !e.isSilent() {
		lines = append(lines, indent+text)
	}
	return lines, consequence
}

func openGroups(open, wanted []string) (headers []string) {
	shared := 0
	for shared < min(len(open), len(wanted)) && open[shared] == wanted[shared] {
		shared++
	}
	for depth := shared; depth < len(wanted); depth++ {
		if wanted[depth] != "" {
			headers = append(headers, strings.Repeat("  ", depth)+wanted[depth]+":")
		}
	}
	return headers
}
