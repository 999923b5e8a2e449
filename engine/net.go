package engine

import (
	"context"
	"slices"
	"time"

	"architect-tool/engine/outline"
)

// briefPatience is how long an element may take to appear if its step can do without it.
const briefPatience = 400 * time.Millisecond

// Series is several actions that are reported as one. Each tells only its events and what it read,
// and [Page.Conclude] tells what they have done to a tab in all. One goroutine uses it at a time.
type Series struct {
	tabs []*netChange
	// Quiet leaves what the next actions do out of that, and Optional has them wait only briefly for their elements.
	Quiet, Optional bool
}

// netChange is what a series has done to one tab, and has not told.
type netChange struct {
	tab     *Tab
	changes outline.Net
	// isUnknown says that the reader does not know the page, so only its outline will do. isHushed says that they asked not to be told.
	isUnknown, isHushed bool
	// arrival is the outline of the page that it last came to, as of the action that epoch counts.
	arrival *outline.Body
	heading string
	epoch   int
}

type seriesKey struct{}

// WithSeries has the actions under a context be part of a series.
func WithSeries(ctx context.Context, s *Series) context.Context {
	return context.WithValue(ctx, seriesKey{}, s)
}

// Tabs are the ids of those of which there is something to tell. evenHushed counts a page that a quiet action came to.
func (s *Series) Tabs(evenHushed bool) (ids []string) {
	for _, net := range s.tabs {
		if net.isUnknown = net.isUnknown || net.isHushed && evenHushed; net.isUnknown || len(net.changes) > 0 {
			ids = append(ids, net.tab.ID)
		}
	}
	return ids
}

func (s *Series) of(t *Tab) *netChange {
	at := slices.IndexFunc(s.tabs, func(net *netChange) bool { return net.tab == t })
	if at < 0 {
		at, s.tabs = len(s.tabs), append(s.tabs, &netChange{tab: t, epoch: locked(t, func() int { return t.epoch })})
	}
	net := s.tabs[at]
	// Something else has acted there, such as a run.
	if locked(t, func() bool { return t.epoch != net.epoch }) {
		net.restart(false)
	}
	return net
}

// Join makes the action a part of its context's series, if that has one. isRead says that anyone reads its reply.
func (p *Page) Join(ctx context.Context, isRead bool) {
	p.unread = !isRead
	if series, _ := ctx.Value(seriesKey{}).(*Series); series != nil {
		p.net, p.quiet, p.optional = series.of(p.Tab), series.Quiet, series.Optional
	}
}

func (n *netChange) restart(isQuiet bool) {
	n.changes, n.arrival, n.isUnknown, n.isHushed = nil, nil, !isQuiet, isQuiet
}

// tally adds the changes of a look to the series. Those of a quiet action only undo what would have been told.
func (p *Page) tally(entries []outline.Entry) {
	if p.net == nil || !slices.ContainsFunc(entries, outline.Entry.IsNetted) {
		return
	}
	told := slices.Clone(p.net.changes)
	if p.net.changes.Add(entries); p.quiet {
		p.net.changes = slices.DeleteFunc(p.net.changes, func(e outline.Entry) bool { return !slices.Contains(told, e) })
	}
	p.net.arrival = nil
}

// withhold is a reply without what the series will tell.
func (p *Page) withhold(reply outline.Reply) outline.Reply {
	net := p.net
	if slices.ContainsFunc(reply.Changes, outline.Entry.IsNetted) {
		reply.Reaction = outline.Unreported
	}
	reply.Earlier = slices.DeleteFunc(slices.Clone(reply.Earlier), outline.Entry.IsNetted)
	reply.Changes = slices.DeleteFunc(slices.Clone(reply.Changes), outline.Entry.IsNetted)
	switch body := reply.Body; {
	case body == nil || !body.IsPage:
	case p.reading && !p.quiet:
		*net = netChange{tab: net.tab, epoch: net.epoch}
	case !p.reading:
		net.restart(p.quiet)
		net.arrival, net.heading, reply.Body = body, body.Heading, &outline.Body{Heading: body.Heading, Entries: messagesIn(body)}
	}
	return reply
}

// messagesIn are a new page's, as changes. The next step may leave it, and with it what the site has said of this one.
func messagesIn(body *outline.Body) (messages []outline.Entry) {
	const most = 5
	for _, e := range body.Entries {
		if e.Line != nil && e.Line.Notice && len(messages) < most {
			messages = append(messages, outline.Entry{Document: e.Document, Change: &outline.Change{Type: outline.Appeared, Line: e.Line}})
		}
	}
	return messages
}

// Conclude tells what a series has done to the tab: the changes, or the outline of the page that it has come to.
func (p *Page) Conclude(ctx context.Context, s *Series) *Report {
	net := s.of(p.Tab)
	body := net.arrival
	if net.isUnknown && body == nil {
		p.sumsUp = true
		// A page that does not answer, as with a dialog open, has been told of by its step.
		_ = p.inTop(ctx, func(w *world) (err error) { body, err = p.snapshot(ctx, w, arguments{}); return err })
	}
	switch {
	case net.isUnknown && body != nil:
		if body.Arrival = nil; body.Heading == net.heading {
			body.Heading = ""
		}
		return p.report(body, nil)
	case net.isUnknown:
		return p.Tell("The page could not be read. read_page shows it.", "", false)
	}
	p.caused = net.changes
	return p.report(nil, nil)
}
