package outline

import (
	"fmt"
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
		return e.Line.Describe(e.Document.Ref(e.Line.ID)) + e.Text, nil
	}
	return e.Text, nil
}

// Body is content that may take several replies.
type Body struct {
	Heading string
	// Arrival is set when the content is that of a page to which the action led.
	Arrival *Consequence
	Entries []Entry
	// Fenced content is the page's own text, and Flat content has no groups.
	Fenced, Flat bool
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
	start, consequences := len(r.lines), len(r.Consequences)
	rest, _ := r.writeEntries(body, budget-Tokens(body.Heading))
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
	missing := fmt.Sprintf("%d more lines", len(rest))
	if body.Next != nil {
		missing = "the rest of this long page"
	}
	r.Say(`Not shown: %s. Go on with read_page {"cursor":%q}, or search with find.`, missing, r.Cursor)
}

// writeEntries adds entries until the budget is spent, but at least one, and returns the rest.
func (r *Report) writeEntries(body *Body, budget int) (rest []Entry, spent int) {
	var open []string
	for i, e := range body.Entries {
		text, consequence := e.render()
		var headers []string
		if e.Line != nil && !body.Flat {
			headers = openGroups(open, e.Line.Groups)
			open, text = e.Line.Groups, strings.Repeat("  ", len(e.Line.Groups))+text
		}
		spent += Tokens(strings.Join(headers, "\n")+text) + 1
		if spent > budget && i > 0 {
			return body.Entries[i:], spent
		}
		if e.joined && i > 0 {
			r.lines[len(r.lines)-1] += text
			continue
		}
		r.lines = append(append(r.lines, headers...), text)
		if consequence != nil {
			r.Consequences = append(r.Consequences, *consequence)
		} else if e.Line != nil && e.Line.ID != 0 {
			r.Elements = append(r.Elements, e.Line.Element(e.Document.Ref(e.Line.ID)))
		}
	}
	return nil, spent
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
