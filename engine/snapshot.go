package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"architect-tool/engine/outline"
)

// Read gives the outline of the page or of a part of it.
func (p *Page) Read(ctx context.Context, selector *Selector, flat bool) (*Report, error) {
	p.reading = true
	// A whole outline says all that a list of changes would.
	if selector != nil {
		if err := p.catchUp(ctx, "refresh"); err != nil {
			return nil, p.explain(err)
		}
	}
	var body *outline.Body
	err := p.withScope(ctx, selector, func(w *world, scope arguments) (err error) {
		if w, scope, err = p.intoFrame(ctx, w, scope); err != nil {
			return err
		}
		body, err = p.snapshot(ctx, w, scope)
		return err
	})
	if err != nil {
		return nil, p.explain(err)
	}
	body.Flat = flat
	return p.report(body, nil), nil
}

// intoFrame turns a scope that is an iframe into the whole of that frame's document.
func (p *Page) intoFrame(ctx context.Context, w *world, scope arguments) (*world, arguments, error) {
	id, scoped := scope["id"].(int)
	if !scoped {
		return w, scope, nil
	}
	line, err := ask[Line](ctx, p, w, "line", scope)
	if err != nil || line.Role != "iframe" {
		return w, scope, err
	}
	if inner := w.framesOf(ctx, []int{id})[0]; inner != nil {
		w, err = p.worldOf(ctx, inner)
		return w, arguments{}, err
	}
	return w, scope, nil
}

// snapshot reads a document, or the part that scope names, with the frames in it.
func (p *Page) snapshot(ctx context.Context, w *world, scope arguments) (*outline.Body, error) {
	whole := len(scope) == 0
	if whole && locked(p.Tab, w.frame.isPDF) {
		return p.pdfBody(ctx, w)
	}
	if _, continued := scope["offset"]; !continued {
		if err := w.revealListeners(ctx); err != nil {
			return nil, err
		}
	}
	asked := arguments{"unread": p.unread && !p.reading}
	maps.Copy(asked, scope)
	answer, err := ask[struct {
		Title  string
		Lines  []Line
		Next   *int
		Modal  bool
		Missed []outline.Change
	}](ctx, p, w, "outline", asked)
	if err != nil {
		return nil, err
	}
	body := &outline.Body{Entries: p.withFrames(ctx, w, answer.Lines, whole)}
	if answer.Next != nil {
		root, _ := scope["id"].(int)
		body.Next = &outline.Position{Document: w, Root: root, Offset: *answer.Next}
	}
	if whole && w.frame == p.main {
		if isNew := p.head(body, "page "+quote(clip(answer.Title, 150))); !isNew {
			p.earlier = append(p.earlier, changesIn(w, answer.Missed)...)
		}
		outline.Number(body.Entries, originOf(p.Info().URL))
		if p.sumsUp && !answer.Modal {
			p.menus.SumUp(body.Entries, w.inherit)
		}
		body.Entries, body.IsPage = outline.Arrange(body.Entries, answer.Modal, p.budget), true
	}
	return body, nil
}

func originOf(address string) string {
	parts := strings.SplitN(address, "/", 4)
	return strings.Join(parts[:min(len(parts), 3)], "/")
}

// head gives the top document's content its heading, and says whether that document is new to the caller.
func (p *Page) head(body *outline.Body, name string) bool {
	url, isNew := p.markSeen()
	p.browser.update(p.forgetMoves)
	body.Heading = name + " " + clip(url, mostURL)
	if isNew && p.sent {
		body.Arrival = &Consequence{Type: outline.Navigated, URL: url, Text: body.Heading}
	}
	return isNew
}

// withFrames puts the outline of each iframe after its line.
func (p *Page) withFrames(ctx context.Context, w *world, lines []Line, whole bool) []outline.Entry {
	var ids []int
	for _, line := range lines {
		if line.Role == "iframe" {
			ids = append(ids, line.ID)
		}
	}
	frames := w.framesOf(ctx, ids)
	if whole {
		w.show(frames)
	}
	inner := inFrames(ctx, p, frames, func(ctx context.Context, w *world) (*outline.Body, error) {
		if locked(p.Tab, w.frame.isPDF) {
			return &outline.Body{Fenced: true}, nil
		}
		return p.snapshot(ctx, w, arguments{})
	})
	var entries []outline.Entry
	for i := range lines {
		line := &lines[i]
		entries = append(entries, outline.Entry{Document: w, Line: line})
		if line.Role != "iframe" {
			continue
		}
		n := slices.Index(ids, line.ID)
		if inner[n] == nil {
			line.State = "(not read: use read_page with this ref)"
			continue
		}
		if inner[n].Fenced {
			line.State = "(a PDF: read_page with this ref reads it, and pdf saves it)"
		} else if inner[n].Next != nil {
			line.State = "(long: only its viewport is shown; find searches all of it)"
		}
		for _, e := range inner[n].Entries {
			// The iframe's own line stands as the header of this nameless group.
			e.Line.Groups = slices.Concat(line.Groups, []string{""}, e.Line.Groups)
			e.Line.Place, e.Line.List = cmp.Or(line.Place, e.Line.Place), 0
			entries = append(entries, e)
		}
	}
	return entries
}
