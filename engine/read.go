package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/engine/outline"
)

// Find ranks the page's elements against a description. terms are its words, each followed by its synonyms.
func (p *Page) Find(ctx context.Context, query string, terms [][]string, limit int) (*Report, error) {
	return p.look(ctx, func() (*outline.Body, error) {
		found, err := askShown[[]Line](ctx, p, "find", arguments{"query": query, "terms": terms, "limit": limit})
		entries := entriesOf(found)
		if len(entries) == 0 && p.unsearched > 0 {
			return &outline.Body{Heading: "Nothing fits that in the part of the page that could be searched."}, err
		}
		if err != nil || len(entries) == 0 {
			return &outline.Body{Heading: "Nothing on the page fits that. Try other words, or read_page."}, err
		}
		slices.SortStableFunc(entries, func(a, b outline.Entry) int { return cmp.Compare(b.Line.Score, a.Line.Score) })
		best := entries[0].Line.Score
		entries = slices.DeleteFunc(entries, func(e outline.Entry) bool { return e.Line.Score < 0.6*best })
		return &outline.Body{Entries: entries[:min(len(entries), limit)], Flat: true}, nil
	})
}

func entriesOf(found []answered[[]Line]) (entries []outline.Entry) {
	for _, one := range found {
		for i := range one.value {
			entries = append(entries, outline.Entry{Document: one.world, Line: &one.value[i]})
		}
	}
	return entries
}

// Markdown gives the main content of the page, or an element's.
func (p *Page) Markdown(ctx context.Context, selector *Selector) (*Report, error) {
	type document struct {
		Title, Text string
		Cut         bool
	}
	return p.look(ctx, func() (*outline.Body, error) {
		var parts []answered[document]
		var err error
		if selector == nil {
			parts, err = askShown[document](ctx, p, "markdown", nil)
		} else {
			err = p.withScope(ctx, selector, func(w *world, scope arguments) (err error) {
				if w, scope, err = p.intoFrame(ctx, w, scope); err != nil {
					return err
				}
				parts = []answered[document]{{world: w}}
				parts[0].value, err = ask[document](ctx, p, w, "markdown", scope)
				return err
			})
		}
		if err != nil {
			return nil, err
		}
		body := &outline.Body{Fenced: true, Heading: "page " + quote(clip(parts[0].value.Title, 150)) + " " + clip(p.Info().URL, mostURL)}
		var texts []string
		for _, part := range parts {
			if part.value.Text, err = p.textOf(ctx, part.world.frame, part.value.Text); err != nil {
				return nil, err
			}
			if texts = append(texts, part.value.Text); part.value.Cut {
				body.Heading += " (only its first 2 million characters)"
			}
		}
		body.Entries = outline.Split(strings.TrimSpace(strings.Join(texts, "\n\n")))
		return body, nil
	})
}

// HTML gives the markup of the page, or an element's.
func (p *Page) HTML(ctx context.Context, selector *Selector) (*Report, error) {
	return p.look(ctx, func() (*outline.Body, error) {
		var html string
		err := p.withScope(ctx, selector, func(w *world, scope arguments) (err error) {
			if w, scope, err = p.intoFrame(ctx, w, scope); err == nil {
				html, err = ask[string](ctx, p, w, "html", scope)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		return &outline.Body{Fenced: true, Entries: outline.Split(html)}, nil
	})
}

// Inspect lists controls with their bounds. scope is page, focused or composer.
func (p *Page) Inspect(ctx context.Context, scope string) (*Report, error) {
	return p.look(ctx, func() (*outline.Body, error) {
		entries, err := p.inspect(ctx, scope)
		return &outline.Body{Entries: entries, Flat: true}, err
	})
}

func (p *Page) inspect(ctx context.Context, scope string) ([]outline.Entry, error) {
	var found []answered[[]Line]
	err := p.inTop(ctx, func(w *world) error { return w.revealListeners(ctx) })
	if err == nil && (scope == "page" || scope == "viewport") {
		found, err = askShown[[]Line](ctx, p, "inspect", arguments{"scope": scope})
	} else if err == nil {
		found = make([]answered[[]Line], 1)
		if found[0].world, _, err = p.focusedField(ctx, nil); err == nil {
			found[0].value, err = ask[[]Line](ctx, p, found[0].world, "inspect", arguments{"scope": scope})
		}
	}
	for _, one := range found {
		p.boundsInViewport(ctx, one.world, one.value)
	}
	return entriesOf(found), err
}

// boundsInViewport moves bounds from a frame's coordinates to the tab's.
func (p *Page) boundsInViewport(ctx context.Context, w *world, lines []Line) {
	if len(lines) == 0 || w.frame.parent == nil {
		return
	}
	origin, _ := p.outward(ctx, w.frame, Point{}, nil)
	for _, line := range lines {
		line.Bounds[0] += int(origin.X)
		line.Bounds[1] += int(origin.Y)
	}
}

// Match is an element that a selector matches, visible or not.
type Match struct {
	outline.Element
	Tag        string            `json:"tag"`
	Text       string            `json:"text"`
	Visible    bool              `json:"visible"`
	Attributes map[string]string `json:"attributes"`
}

type described struct {
	Line       Line
	Tag, Text  string
	Visible    bool
	Attributes map[string]string
}

// Query describes what a selector matches right now, up to limit, and counts all of it.
func (p *Page) Query(ctx context.Context, selector Selector, limit int) (r *Report, all []Match, count int, err error) {
	type answer struct {
		Count    int
		Elements []described
	}
	all = []Match{}
	r, err = p.look(ctx, func() (*outline.Body, error) {
		var found []answered[answer]
		var err error
		if !selector.IsRef() {
			found, err = askShown[answer](ctx, p, "query", arguments{"selector": selector, "limit": limit})
		} else if target, unknown := p.elementOf(selector.ref); unknown == nil {
			var one described
			if one, err = ask[described](ctx, p, target.world, "describe", arguments{"id": target.id}); err == nil {
				found = []answered[answer]{{target.world, answer{1, []described{one}}}}
			} else if KindOf(err) == RefStale {
				err = nil
			}
		}
		if err != nil {
			return nil, err
		}
		body := &outline.Body{Flat: true}
		for _, one := range found {
			count += one.value.Count
			for _, d := range one.value.Elements[:min(len(one.value.Elements), limit-len(all))] {
				p.boundsInViewport(ctx, one.world, []Line{d.Line})
				all = append(all, Match{d.Line.Element(one.world.Ref(d.Line.ID)), d.Tag, d.Text, d.Visible, d.Attributes})
				d.Line.Bounds = nil
				body.Entries = append(body.Entries, outline.Entry{Document: one.world, Line: &d.Line, Text: d.details()})
			}
		}
		if body.Heading = fmt.Sprintf("Matches: %d", count); count > len(all) {
			body.Heading += fmt.Sprintf(" (the first %d; raise limit for more)", len(all))
		}
		return body, nil
	})
	return r, all, count, err
}

func (d described) details() string {
	tag := []string{d.Tag}
	for _, name := range slices.Sorted(maps.Keys(d.Attributes)) {
		tag = append(tag, name+"="+quote(clip(d.Attributes[name], 80)))
	}
	details := " <" + strings.Join(tag, " ") + ">"
	if !d.Visible {
		details += " hidden"
	}
	return details
}
