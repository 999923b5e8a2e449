package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// patience is how long an element may take to appear, or to become usable.
const patience = 2500 * time.Millisecond

type match struct {
	element
	line Line
}

type matches struct {
	visible, hidden           int
	firstVisible, firstHidden []match
}

func (p *Page) search(ctx context.Context, selector Selector) (matches, error) {
	type answer struct {
		Visible, Hidden int
		Lines           []Line
	}
	var all matches
	found, err := askShown[answer](ctx, p, "match", arguments{"selector": selector})
	for _, one := range found {
		all.visible += one.value.Visible
		all.hidden += one.value.Hidden
		into := &all.firstHidden
		if one.value.Visible > 0 {
			into = &all.firstVisible
		}
		for _, line := range one.value.Lines {
			*into = append(*into, match{element{one.world, line.ID}, line})
		}
	}
	return all, err
}

// locate finds the one element that a selector means. A hidden one counts if it has no rival,
// so that whoever needs it visible can say so.
func (p *Page) locate(ctx context.Context, selector Selector) (element, error) {
	p.subject = selector.String()
	if selector.IsRef() {
		return p.elementOf(selector.ref)
	}
	found, err := p.search(ctx, selector)
	switch {
	case err != nil:
		return element{}, err
	case p.unsearched > 0 && found.visible == 0:
		return element{}, fail(NotFound, "Try again in a moment, or reload the page.",
			"%s Nothing that shows in the rest matches %s.", p.unsearchedNote(), selector).ForNow()
	case p.unsearched > 0 && found.visible == 1:
		return element{}, fail(Ambiguous, "Use this ref if it is the one that you mean, or try again in a moment.",
			"%s %s may match there, as well as:%s", p.unsearchedNote(), selector, p.candidates(found.firstVisible)).ForNow()
	case found.visible == 1:
		return found.firstVisible[0].element, nil
	case found.visible > 1:
		return element{}, fail(Ambiguous, "Use the ref of the one that you mean.", "%s matches %d elements:%s", selector, found.visible,
			p.candidates(found.firstVisible))
	case found.hidden == 1:
		return found.firstHidden[0].element, nil
	case found.hidden > 1:
		return element{}, fail(NotInteractable, "Open or hover whatever reveals the one that you mean.", "%s matches %d elements, all hidden.", selector, found.hidden).ForNow()
	}
	return element{}, fail(NotFound, "Use find or read_page to see what is there.", "Nothing matches %s.", selector).ForNow()
}

func (p *Page) candidates(found []match) string {
	var text strings.Builder
	for _, one := range found[:min(len(found), 8)] {
		text.WriteString("\n" + one.world.describe(one.line))
	}
	return text.String()
}

func (p *Page) elementOf(ref int) (element, error) {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	if found, ok := p.refs[ref]; ok {
		return found, nil
	}
	for _, other := range p.browser.tabs {
		if _, ok := other.refs[ref]; ok && other.owner == p.owner {
			return element{}, fail(RefStale, fmt.Sprintf("Pass tab: %q.", other.ID), "%s is in tab %s, and this is tab %s.", refText(ref), other.ID, p.ID)
		}
	}
	return element{}, fail(RefStale, "Use read_page or find for a current ref.", "%s is not on this page.", refText(ref))
}

// withElement runs use on the selector's element, and again while it fails in a way that may pass.
// It is never repeated once it has sent input.
func (p *Page) withElement(ctx context.Context, selector Selector, use func(element) error) error {
	until := within(ctx, patience)
	if p.optional {
		until = within(ctx, briefPatience)
	}
	p.sent, p.sentBefore = false, p.sent
	defer func() { p.sent, p.sentBefore = p.sent || p.sentBefore, false }()
	for attempt := 0; ; attempt++ {
		found, err := p.locate(ctx, selector)
		if err == nil {
			err = use(found)
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.Final || time.Now().After(until) || p.sent {
			return err
		}
		// A re-render hands a ref to a new node at the next look. Nothing else revives one.
		stale := failure.Kind == RefStale
		if !failure.Transient && (!stale || selector.IsRef() && attempt >= 2) {
			return err
		}
		if !stale || attempt >= 2 {
			if err := pause(ctx, 50*time.Millisecond); err != nil {
				return err
			}
		}
		if err := p.catchUp(ctx, "refresh"); err != nil {
			return err
		}
	}
}

// withTarget is withElement for input: the rules must allow it in the element's frame.
func (p *Page) withTarget(ctx context.Context, selector Selector, use func(element) error) error {
	return p.withElement(ctx, selector, func(found element) error {
		if err := p.permit(found.world.frame); err != nil {
			return err
		}
		p.takeStill(ctx, found)
		p.noteLocator(ctx, selector, found)
		return use(found)
	})
}

func (p *Page) noteLocator(ctx context.Context, selector Selector, found element) {
	if _, isNoted := p.Locators[selector.String()]; isNoted || !selector.IsRef() || p.unread {
		return
	}
	if p.Locators == nil {
		p.Locators = map[string]string{}
	}
	p.Locators[selector.String()], _ = ask[string](ctx, p, found.world, "locator", arguments{"id": found.id}) // The action says what is wrong.
}

func (p *Page) permit(f *frame) error { return p.rules.Input(locked(p.Tab, f.site)) }

// withScope is withElement for an optional selector: without one, use gets the top document.
func (p *Page) withScope(ctx context.Context, selector *Selector, use func(w *world, id arguments) error) error {
	if selector != nil {
		return p.withElement(ctx, *selector, func(found element) error { return use(found.world, arguments{"id": found.id}) })
	}
	return p.inTop(ctx, func(w *world) error { return use(w, arguments{}) })
}

// Name is an element as a person would speak of it, with its row if it has rivals. It does not wait,
// and leaves the page's news for the next report.
func (p *Page) Name(ctx context.Context, selector Selector) (string, error) {
	found, err := p.locate(ctx, selector)
	if err != nil {
		return "", err
	}
	line, err := ask[Line](ctx, p, found.world, "line", arguments{"id": found.id})
	if err != nil {
		return "", err
	}
	return line.Spoken(), nil
}
