package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// DefaultBudget is the size of a reply, in tokens, when none is asked for.
const DefaultBudget = 3000

const (
	// frameWait is how long an iframe may take to answer before it is left out.
	frameWait  = 1500 * time.Millisecond
	mostFrames = 16
)

// Rules are what the caller may do on a page. The engine knows only when to ask.
type Rules interface {
	// Input decides whether input may go to a frame at this address.
	Input(url string) error
	// Scripts decides whether a script may run with a page's own rights.
	Scripts(url string) error
	// Open decides whether the caller may go to an address.
	Open(url string) error
	// Blocked are the elements that must get no input.
	Blocked() []Selector
	// Resolve is the text to type for what was asked, in a frame at this address.
	Resolve(text, url string) (string, error)
	// Walls are the signs by which the site at an address shows that it needs the person.
	Walls(url string) []Wall
	// Sensitive is told of values that must not be repeated.
	Sensitive(values ...string)
}

// Page is one action's use of a tab.
type Page struct {
	*Tab
	rules  Rules
	budget int
	// Target is what was acted on, such as `button "Save"`.
	Target string
	// Filled names each control that was set, in the same way.
	Filled []string

	// subject is how errors name the element.
	subject string
	// earlier happened before the action, and caused during it.
	earlier, caused []entry
	// acted is the element that got input, and sent whether any input may have arrived.
	acted element
	sent  bool
	// scrolled counts what came into view as new.
	scrolled bool
	// silent actions have a result of their own, so need not say that nothing changed.
	silent bool
	// wholeOptions keeps a part of an option's label from choosing it.
	wholeOptions bool
	// secrets are the values that have been seen in sensitive fields.
	secrets []string
	// restyled and timer say what a page did that leaves no mark on its outline.
	restyled, timer bool
	// quietAt is how many requests the tab had made when the action was found to have settled, or 0.
	quietAt int
	typed   []expectation
}

// Use starts an action on the tab. budget is the size of its reply in tokens, or 0.
func (t *Tab) Use(rules Rules, budget int) *Page {
	if budget <= 0 {
		budget = DefaultBudget
	}
	t.keepDrawing()
	return &Page{Tab: t, rules: rules, budget: budget}
}

// inTop runs use in the top document once that can be read, and again if it is replaced meanwhile.
func (p *Page) inTop(ctx context.Context, use func(*world) error) error {
	for {
		err := p.awaitDocument(ctx)
		var w *world
		if err == nil {
			w, err = p.worldOf(ctx, p.main)
		}
		if err == nil {
			err = use(w)
		}
		if !errors.Is(err, errReplaced) {
			return err
		}
		if err := pause(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
}

// inFrames runs use in iframes side by side. One that fails or is slow gives the zero value.
func inFrames[T any](ctx context.Context, p *Page, frames []*frame, use func(context.Context, *world) (T, error)) []T {
	results := make([]T, len(frames))
	var running sync.WaitGroup
	for i, f := range frames {
		if f == nil || locked(p.Tab, func() bool { return time.Now().Before(f.stuckUntil) || f.stage == navigating }) {
			continue
		}
		running.Go(func() {
			bounded, cancel := context.WithTimeout(ctx, frameWait)
			defer cancel()
			w, err := p.worldOf(bounded, f)
			if err == nil {
				results[i], err = use(bounded, w)
			}
			if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
				p.browser.update(func() { f.stuckUntil = time.Now().Add(10 * time.Second) })
			}
		})
	}
	running.Wait()
	return results
}

type answered[T any] struct {
	world *world
	value T
}

// askShown asks the top document and each visible frame the same thing.
func askShown[T any](ctx context.Context, p *Page, method string, argument arguments) ([]answered[T], error) {
	return askEach[T](ctx, p, method, func(*world) arguments { return argument })
}

// askEach is askShown with an argument for each document.
func askEach[T any](ctx context.Context, p *Page, method string, argumentFor func(*world) arguments) ([]answered[T], error) {
	one := func(ctx context.Context, w *world) (answered[T], error) {
		value, err := ask[T](ctx, p, w, method, argumentFor(w))
		if err != nil {
			return answered[T]{}, err
		}
		return answered[T]{w, value}, nil
	}
	var top answered[T]
	if err := p.inTop(ctx, func(w *world) (err error) { top, err = one(ctx, w); return err }); err != nil {
		return nil, err
	}
	framed := inFrames(ctx, p, locked(p.Tab, p.main.withShown)[1:], one)
	return append([]answered[T]{top}, slices.DeleteFunc(framed, func(a answered[T]) bool { return a.world == nil })...), nil
}

// framesOf finds the child frames whose elements have these ids. It gives nil for one that has none.
func (w *world) framesOf(ctx context.Context, ids []int) []*frame {
	frames := make([]*frame, len(ids))
	if len(ids) == 0 {
		return frames
	}
	children := locked(w.frame.tab, func() []*frame { return slices.Clone(w.frame.children) })
	for _, refresh := range []bool{false, true} {
		for _, child := range children {
			if !slices.Contains(frames[:min(len(frames), mostFrames)], nil) {
				return frames
			}
			if id, err := w.ownerOf(ctx, child, refresh); err == nil && slices.Contains(ids[:min(len(ids), mostFrames)], id) {
				frames[slices.Index(ids, id)] = child
			}
		}
	}
	return frames
}

// show records which child frames are visible.
func (w *world) show(frames []*frame) {
	w.frame.tab.browser.update(func() {
		w.frame.shown = slices.DeleteFunc(slices.Clone(frames), func(f *frame) bool { return f == nil })
	})
}
