package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"architect-tool/engine/outline"
)

// compare has a document, and the visible frames in it, say what changed since the last look.
func (p *Page) compare(ctx context.Context, w *world, method string) ([]outline.Entry, error) {
	argument := arguments{"scrolled": p.scrolled, "unread": p.unread}
	if p.acted.world == w {
		argument["target"] = p.acted.id
	}
	answer, err := ask[struct {
		Changes []outline.Change
		Frames  []int
	}](ctx, p, w, method, argument)
	if err != nil {
		return nil, err
	}
	if locked(p.Tab, w.frame.isPDF) {
		return nil, nil // All that it has is the browser's viewer.
	}
	frames := w.framesOf(ctx, answer.Frames)
	w.show(frames)
	framed := inFrames(ctx, p, frames, func(ctx context.Context, inner *world) ([]outline.Entry, error) { return p.compare(ctx, inner, method) })
	return append(changesIn(w, answer.Changes), slices.Concat(framed...)...), nil
}

func changesIn(w *world, changes []outline.Change) []outline.Entry {
	entries := make([]outline.Entry, len(changes))
	for i := range changes {
		entries[i] = outline.Entry{Document: w, Change: &changes[i]}
	}
	return entries
}

// catchUp notes what the page has done since the last look. A new document is only named.
func (p *Page) catchUp(ctx context.Context, method string) error {
	return p.inTop(ctx, func(w *world) error {
		entries, err := p.compare(ctx, w, method)
		if err != nil {
			return err
		}
		if url, isNew := p.markSeen(); isNew {
			if entries = nil; p.net != nil {
				p.net.restart(p.quiet)
			}
			if !isBlank(url) {
				entries = []outline.Entry{{Event: &Consequence{Type: outline.Navigated, URL: url, Text: "the tab is now at " + clip(url, mostURL)}}}
			}
		}
		if p.tally(entries); p.sent || p.sentBefore {
			p.caused = append(p.caused, entries...)
		} else {
			p.earlier = append(p.earlier, entries...)
		}
		return nil
	})
}

// markSeen says whether the top document is another than the one that was last looked at.
func (p *Page) markSeen() (url string, isNew bool) {
	p.browser.update(func() {
		url, isNew, p.seen = p.main.url, p.seen != p.main.loader, p.main.loader
	})
	return url, isNew
}

func (p *Page) setActing(acting bool) {
	p.browser.update(func() {
		if p.acting = acting; acting {
			p.epoch++
		} else {
			p.actedAt = time.Now()
			if p.net != nil {
				p.net.epoch = p.epoch
			}
			p.disownLate()
		}
	})
}

// act sends input, waits for what it caused, and reports that. A failure after the input was sent
// comes with the report too.
func (p *Page) act(ctx context.Context, input func() error) (*Report, error) {
	p.noteFront(true)
	if err := p.catchUp(ctx, "begin"); err != nil {
		return nil, p.explain(err)
	}
	p.setActing(true)
	defer p.setActing(false)
	p.interceptFiles()
	return p.conclude(ctx, input())
}

// conclude waits for the page to settle, and reports. failure is how the input ended.
func (p *Page) conclude(ctx context.Context, failure error) (*Report, error) {
	if failure != nil && !p.sent {
		if ctx.Err() == nil && KindOf(failure) != DialogOpen {
			_ = p.catchUp(ctx, "end") // It disarms the guard; the failure is what matters.
		}
		return p.report(nil, nil), p.explain(failure)
	}
	pending, err := p.settle(ctx)
	var body *outline.Body
	if err == nil {
		body, err = p.lookAfter(ctx, pending)
	}
	// A dialog or a closed tab is something that the input caused, and no failure of it.
	ordinary := func(err error) bool {
		if failure, ok := errors.AsType[*Error](err); ok && failure.Final {
			return false
		}
		return err == nil || errors.Is(err, errReplaced) || KindOf(err) == DialogOpen || KindOf(err) == TabClosed && p.Fate() == Closed
	}
	if p.Fate() == Closed {
		p.caused = append(p.caused, outline.Entry{Event: &Consequence{Type: outline.TabChanged, Tab: p.ID, Text: fmt.Sprintf("this tab, %s, closed", p.ID)}})
	}
	if ordinary(failure) {
		failure = nil
	}
	if failure == nil && !ordinary(err) {
		failure = err
	}
	if kind := KindOf(failure); failure != nil && (ctx.Err() != nil || kind == "" && !isRule(failure) || kind == Unavailable || kind == TabClosed) {
		failure = unsure("The input was sent", p.explain(failure))
	}
	return p.report(body, pending), failure
}

// unsure is the failure of something that has left, and whose end was not seen.
func unsure(sent string, cause error) *Error {
	const hint = "Do not repeat it before you have checked, with read_page, whether it took effect."
	if errors.Is(cause, context.Canceled) {
		return fail(OutcomeUnknown, hint, "%s, but its outcome is not known.", sent)
	}
	return fail(OutcomeUnknown, hint, "%s, but its outcome is not known. %s", sent, cause)
}

// Interrupted is how an action failed. One that was cancelled once its input had left is of unknown outcome.
func (p *Page) Interrupted(ctx context.Context, err error) error {
	if err == nil || !p.sent || KindOf(err) == OutcomeUnknown || !errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	return unsure("The input was sent", ctx.Err())
}

// isRule tells an error of the caller's own rules from one of the connection.
func isRule(err error) bool {
	_, ok := errors.AsType[interface {
		error
		Text() string
	}](err)
	return ok
}

// lookAfter gathers what changed, or the outline when the tab has gone to another document.
func (p *Page) lookAfter(ctx context.Context, pending []string) (body *outline.Body, err error) {
	if len(pending) > 0 && locked(p.Tab, func() bool { return p.main.stage == navigating }) {
		return nil, nil // The browser holds every call until the navigation ends.
	}
	err = p.inTop(ctx, func(w *world) error {
		if locked(p.Tab, func() bool { return p.seen != p.main.loader }) {
			p.sumsUp = true
			body, err = p.snapshot(ctx, w, arguments{})
			return err
		}
		if p.grew {
			if err := w.revealListeners(ctx); err != nil {
				return err
			}
		}
		entries, err := p.compare(ctx, w, "end")
		p.tally(entries)
		p.caused = append(p.caused, entries...)
		return err
	})
	return body, err
}

// explain words a deadline that has passed.
func (p *Page) explain(err error) error {
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if locked(p.Tab, func() bool { return p.main.stage == navigating }) {
		return fail(Timeout, "Allow a longer timeout, or navigate elsewhere.", "The site has not answered in time.")
	}
	return fail(Timeout, "reload or navigate recovers the tab.", "The page is not responding.")
}

// look runs something that only reads. What happened since the last call leads its reply.
func (p *Page) look(ctx context.Context, read func() (*outline.Body, error)) (*Report, error) {
	if err := p.catchUp(ctx, "refresh"); err != nil {
		return nil, p.explain(err)
	}
	body, err := read()
	r := p.report(body, nil)
	r.Unsearched = p.unsearched
	if p.unsearched > 0 {
		r.Say("%s Try again in a moment.", p.unsearchedNote())
	}
	return r, p.explain(err)
}
