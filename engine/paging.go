package engine

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// remainder is content that may take several replies.
type remainder struct {
	cursor  string
	heading string
	// arrival is set when the content is that of a page to which the action led.
	arrival *Consequence
	entries []entry
	// fenced content is the page's own text, and flat content has no groups.
	fenced, flat bool
	// more fetches what follows the entries.
	more func(context.Context, *Page) (*remainder, error)
}

var fencePattern = regexp.MustCompile(`(?i)<(\s*/?\s*page-content)`)

// Fence marks text as the page's, in a way that the text cannot undo.
func Fence(text string) string {
	return FenceOpen + "\n" + fencePattern.ReplaceAllString(text, "&lt;$1") + "\n" + FenceClose
}

func (p *Page) printBody(r *Report, body *remainder, budget int) {
	if body.heading != "" {
		r.Say("%s", body.heading)
	}
	if body.arrival != nil {
		r.Consequences = append(r.Consequences, *body.arrival)
	}
	start, told := len(r.lines), len(r.Consequences)
	rest, _ := p.print(r, body, budget-Tokens(body.heading))
	if len(r.Consequences) == told {
		r.Content = strings.Join(r.lines[start:], "\n")
	}
	if body.fenced {
		r.lines = append(r.lines[:start], Fence(r.Content))
	}
	if len(rest) == 0 && body.more == nil {
		return
	}
	r.Cursor = "c" + strconv.Itoa(p.browser.options.NextRef())
	p.browser.update(func() {
		next := &remainder{cursor: r.Cursor, entries: rest, fenced: body.fenced, flat: body.flat, more: body.more}
		p.cursors = append(slices.Clone(p.cursors[max(0, len(p.cursors)+1-mostCursors):]), next)
	})
	missing := fmt.Sprintf("%d more lines", len(rest))
	if body.more != nil {
		missing = "the rest of this long page"
	}
	r.Say(`Not shown: %s. Go on with read_page {"cursor":%q}, or search with find.`, missing, r.Cursor)
}

// print adds entries to the report until the budget is spent, and returns the rest.
func (p *Page) print(r *Report, body *remainder, budget int) (rest []entry, spent int) {
	var open []string
	start := len(r.lines)
	for i, e := range body.entries {
		text, told := p.render(e)
		var headers []string
		if e.line != nil && told == nil && !body.flat {
			headers = openGroups(open, e.line.Groups)
			open, text = e.line.Groups, strings.Repeat("  ", len(e.line.Groups))+text
		}
		if spent += Tokens(strings.Join(headers, "\n")+text) + 1; spent > budget && i > 0 {
			return body.entries[i:], spent
		}
		if e.joined && len(r.lines) > start {
			r.lines[len(r.lines)-1] += text
			continue
		}
		r.lines = append(append(r.lines, headers...), text)
		if told != nil {
			told.Text, told.Earlier = text, e.earlier
			r.Consequences = append(r.Consequences, *told)
		} else if e.line != nil && e.line.ID != 0 {
			r.Elements = append(r.Elements, p.elementFor(e.world, *e.line))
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

// Continue gives the next part of a reply that was cut.
func (p *Page) Continue(ctx context.Context, cursor string) (*Report, error) {
	body := locked(p.Tab, func() *remainder {
		if i := slices.IndexFunc(p.cursors, func(r *remainder) bool { return r.cursor == cursor }); i >= 0 {
			return p.cursors[i]
		}
		return nil
	})
	if body == nil {
		return nil, fail(NotFound, "Read the page again, without a cursor.", "That cursor is not one of this page's latest.")
	}
	for len(body.entries) == 0 && body.more != nil {
		next, err := body.more(ctx, p)
		if err != nil {
			return nil, p.explain(err)
		}
		next.flat, next.heading, body = body.flat, "", next
	}
	r := p.report(body, nil)
	if len(r.lines) == 0 {
		r.Say("There is no more.")
	}
	return r, nil
}

// Tell reports lines that need nothing from the page. fenced says that they are its raw text.
func (p *Page) Tell(heading, text string, fenced bool) *Report {
	body := &remainder{heading: heading, fenced: fenced}
	if text != "" {
		body.entries = pieces(text)
	}
	return p.report(body, nil)
}
