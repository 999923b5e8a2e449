package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
)

// keptRows is how many rows of a long list are shown beyond the viewport before it is folded.
const keptRows = 3

// Read gives the outline of the page or of a part of it.
func (p *Page) Read(ctx context.Context, selector *Selector, flat bool) (*Report, error) {
	// A whole outline says all that a list of changes would.
	if selector != nil {
		if err := p.catchUp(ctx, "refresh"); err != nil {
			return nil, p.explain(err)
		}
	}
	var body *remainder
	err := p.withScope(ctx, selector, func(w *world, scope arguments) (err error) {
		if w, scope, err = p.intoFrame(ctx, w, scope); err != nil {
			return err
		}
		body, err = p.outline(ctx, w, scope)
		return err
	})
	if err != nil {
		return nil, p.explain(err)
	}
	body.flat = flat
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

// outline reads a document, or the part that scope names, with the frames in it.
func (p *Page) outline(ctx context.Context, w *world, scope arguments) (*remainder, error) {
	whole := len(scope) == 0
	if _, continued := scope["offset"]; !continued {
		if err := w.revealListeners(ctx); err != nil {
			return nil, err
		}
	}
	answer, err := ask[struct {
		Title string
		Lines []Line
		Next  *int
		Modal bool
	}](ctx, p, w, "outline", scope)
	if err != nil {
		return nil, err
	}
	body := &remainder{entries: p.withFrames(ctx, w, answer.Lines, whole)}
	if answer.Next != nil {
		next := maps.Clone(scope)
		next["offset"] = *answer.Next
		body.more = func(ctx context.Context, p *Page) (*remainder, error) { return p.outline(ctx, w, next) }
	}
	if whole && w.frame == p.main {
		url, isNew := p.markSeen()
		p.browser.update(p.forgetMoves)
		body.heading = "page " + quote(clip(answer.Title, 150)) + " " + clip(url, mostURL)
		if isNew && p.sent {
			body.arrival = &Consequence{Type: Navigated, URL: url, Text: body.heading}
		}
		body.entries = arrange(body.entries, answer.Modal, p.budget)
	}
	return body, nil
}

// withFrames puts the outline of each iframe after its line.
func (p *Page) withFrames(ctx context.Context, w *world, lines []Line, whole bool) []entry {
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
	inner := inFrames(ctx, p, frames, func(ctx context.Context, w *world) (*remainder, error) { return p.outline(ctx, w, arguments{}) })
	var entries []entry
	for i := range lines {
		line := &lines[i]
		entries = append(entries, entry{world: w, line: line})
		if line.Role != "iframe" {
			continue
		}
		n := slices.Index(ids, line.ID)
		if inner[n] == nil {
			line.State = "(not read: use read_page with this ref)"
			continue
		}
		if inner[n].more != nil {
			line.State = "(long: only its viewport is shown; find searches all of it)"
		}
		for _, e := range inner[n].entries {
			// The iframe's own line stands as the header of this nameless group.
			e.line.Groups = slices.Concat(line.Groups, []string{""}, e.line.Groups)
			e.line.Place, e.line.List = cmp.Or(line.Place, e.line.Place), 0
			entries = append(entries, e)
		}
	}
	return entries
}

// arrange puts dialogs first and then the viewport. When the page will not fit, long lists give way
// to what comes after them.
func arrange(entries []entry, modal bool, budget int) []entry {
	at := func(place string) []entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.line.Place != place })
	}
	cost := 0
	for _, e := range entries {
		cost += 7 + Tokens(e.line.Name+e.line.Row+e.line.State)
	}
	below, above := at("below"), at("above")
	var folded []entry
	if cost > budget {
		below, folded = fold(below, folded)
		above, folded = fold(above, folded)
	}
	arranged := at("dialog")
	section := func(title string, entries []entry) {
		if len(entries) > 0 && title != "" {
			arranged = append(arranged, entry{text: "[" + title + "]"})
		}
		arranged = append(arranged, entries...)
	}
	if modal && len(arranged) > 0 {
		section("behind the dialog", at(""))
	} else {
		section("", at(""))
	}
	section("below the viewport", below)
	section("above the viewport", above)
	section("folded rows", folded)
	return arranged
}

// fold moves all but the first rows of each long list to folded, and leaves a note in their place.
func fold(entries, folded []entry) (kept, _ []entry) {
	first, last := map[int]int{}, map[int]int{}
	for _, e := range entries {
		first[e.line.List] = cmp.Or(first[e.line.List], e.line.Nth)
		last[e.line.List] = e.line.Nth
	}
	noted := map[int]bool{}
	for _, e := range entries {
		list := e.line.List
		hidden := last[list] - first[list] + 1 - keptRows
		if list == 0 || hidden < 2*keptRows || e.line.Nth < first[list]+keptRows {
			kept = append(kept, e)
			continue
		}
		if !noted[list] {
			noted[list], kept = true, append(kept, entry{text: fmt.Sprintf("[… %d more rows like these, folded]", hidden)})
		}
		folded = append(folded, e)
	}
	return kept, folded
}
