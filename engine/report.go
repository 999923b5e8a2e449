package engine

import (
	"context"
	"slices"
	"strconv"

	"architect-tool/engine/outline"
)

const (
	mostURL = 300
	// maxCursors is how many cut replies of a page can be continued.
	maxCursors = 4
)

// These are part of most of the engine's own signatures.
type (
	// Line is an element or a run of text.
	Line = outline.Line
	// Report is what an action has to tell.
	Report = outline.Report
	// Consequence is one thing that happened on a page.
	Consequence = outline.Consequence
)

var quote, clip = outline.Quote, outline.Clip

// cursor names the part of a reply that did not fit.
type cursor struct {
	name string
	rest *outline.Body
}

func (p *Page) newReport() *Report {
	info := p.Info()
	return &Report{Tab: p.ID, URL: info.URL, Title: info.Title, Consequences: []Consequence{}}
}

// report tells what happened before the call, what the call caused, and then the body.
func (p *Page) report(body *outline.Body, pending []string) *Report {
	r := p.newReport()
	earlier, events := p.takeNews()
	reply := outline.Reply{
		Earlier: slices.Concat(earlier, p.earlier), Changes: p.caused, Events: events,
		Body: body, Pending: pending, Input: p.sent, Reaction: p.reaction(),
	}
	p.earlier, p.caused = nil, nil
	p.News = append(p.News, reply.Texts()...)
	if p.net == nil {
		r.Write(reply, p.budget, p.keep)
	} else {
		// A program gets each action's own report.
		r.Write(reply, p.budget, func(*outline.Body) string { return "" })
		brief := p.newReport()
		brief.Write(p.withhold(reply), p.budget, p.keep)
		r.WordAs(brief)
	}
	if !p.unread && !p.quiet {
		p.menus.Remember(r)
	}
	return r
}

func (p *Page) reaction() outline.Reaction {
	switch {
	case p.silent:
		return outline.Unreported
	case p.timer:
		return outline.SetTimer
	case p.restyled:
		return outline.Restyled
	}
	return outline.NoReaction
}

// addResult ends a report with an action's own result.
func (p *Page) addResult(r *Report, body *outline.Body) {
	r.WriteBody(body, max(p.budget-outline.Tokens(r.Text()), p.budget/2), p.keep)
}

// keep holds the rest of a reply for [Page.Continue], and returns its cursor.
func (p *Page) keep(rest *outline.Body) string {
	name := "c" + strconv.Itoa(p.browser.options.NextRef())
	p.browser.update(func() {
		p.cursors = append(slices.Clone(p.cursors[max(0, len(p.cursors)+1-maxCursors):]), cursor{name, rest})
	})
	return name
}

// Continue gives the next part of a reply that was cut.
func (p *Page) Continue(ctx context.Context, name string) (*Report, error) {
	body := locked(p.Tab, func() *outline.Body {
		if i := slices.IndexFunc(p.cursors, func(c cursor) bool { return c.name == name }); i >= 0 {
			return p.cursors[i].rest
		}
		return nil
	})
	if body == nil {
		return nil, fail(NotFound, "Read the page again, without a cursor.", "That cursor is not one of this page's latest.")
	}
	for len(body.Entries) == 0 && body.Next != nil {
		scope := arguments{"offset": body.Next.Offset}
		if body.Next.Root != 0 {
			scope["id"] = body.Next.Root
		}
		next, err := p.snapshot(ctx, body.Next.Document.(*world), scope)
		if err != nil {
			return nil, p.explain(err)
		}
		next.Flat, body = body.Flat, next
	}
	r := p.report(body, nil)
	if r.Text() == "" {
		r.Say("There is no more.")
	}
	return r, nil
}

// Tell reports lines that need nothing from the page. fenced says that they are its raw text.
func (p *Page) Tell(heading, text string, fenced bool) *Report {
	body := &outline.Body{Heading: heading, Fenced: fenced}
	if text != "" {
		body.Entries = outline.Split(text)
	}
	return p.report(body, nil)
}
