package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"
)

// A search covers every visible frame, at any depth. One that does not answer is counted, and is never taken as empty.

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
				p.browser.update(f.markStuck)
			}
		})
	}
	running.Wait()
	return results
}

// markStuck has actions pass the frame over until it answers again.
func (f *frame) markStuck() {
	f.stuckUntil = time.Now().Add(10 * time.Second)
	ctx, cancel := context.WithDeadline(context.Background(), f.stuckUntil)
	ping := send(f.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	go func() {
		defer cancel()
		if ping.Wait(ctx, nil) == nil {
			f.tab.browser.update(func() { f.stuckUntil = time.Time{} })
		}
	}()
}

// hasContent is false for a frame that is gone, that awaits its first document, or that shows one of the browser's own.
func (f *frame) hasContent() bool {
	if f.tab.browser.frames[f.id] != f || f.failed || strings.HasPrefix(f.url, "chrome") {
		return false
	}
	return f.stage != navigating || !isBlank(f.url)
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
	type searched struct {
		answered[T]
		frames []*frame
	}
	one := func(ctx context.Context, w *world) (searched, error) {
		value, err := ask[T](ctx, p, w, method, argumentFor(w))
		if err != nil {
			return searched{}, err
		}
		frames, err := p.visibleFrames(ctx, w)
		if err != nil {
			return searched{}, err
		}
		return searched{answered[T]{w, value}, frames}, nil
	}
	var top searched
	if err := p.inTop(ctx, func(w *world) (err error) { top, err = one(ctx, w); return err }); err != nil {
		return nil, err
	}
	p.unsearched = 0
	all := []answered[T]{top.answered}
	for level := top.frames; len(level) > 0; {
		var below []*frame
		for i, inner := range inFrames(ctx, p, level, one) {
			if inner.world != nil {
				all, below = append(all, inner.answered), append(below, inner.frames...)
			} else if locked(p.Tab, level[i].hasContent) {
				p.unsearched++
			}
		}
		level = below
	}
	return all, nil
}

// LeftFramesOut reports whether a visible frame did not answer the latest search.
func (p *Page) LeftFramesOut() bool { return p.unsearched > 0 }

func (p *Page) unsearchedNote() string {
	if p.unsearched == 1 {
		return "A frame of the page did not answer, and was not searched."
	}
	return fmt.Sprintf("%d frames of the page did not answer, and were not searched.", p.unsearched)
}

// visibleFrames are a document's child frames that can be seen, in the viewport or not, in the order of their elements.
func (p *Page) visibleFrames(ctx context.Context, w *world) ([]*frame, error) {
	children := locked(p.Tab, func() []*frame { return slices.Clone(w.frame.children) })
	if len(children) == 0 || locked(p.Tab, w.frame.isPDF) {
		return nil, nil
	}
	for refresh := false; ; refresh = true {
		ids := make([]int, len(children))
		for i, child := range children {
			ids[i], _ = w.ownerOf(ctx, child, refresh) // A frame that has gone has no element.
		}
		answer, err := ask[struct {
			Visible []int
			Stale   bool
		}](ctx, p, w, "visibleFrames", arguments{"ids": ids})
		if err != nil {
			return nil, err
		}
		if answer.Stale && !refresh {
			continue
		}
		var frames []*frame
		for _, index := range answer.Visible {
			frames = append(frames, children[index])
		}
		return frames, nil
	}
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
			if !slices.Contains(frames, nil) {
				return frames
			}
			if id, err := w.ownerOf(ctx, child, refresh); err == nil && slices.Contains(ids, id) {
				frames[slices.Index(ids, id)] = child
			}
		}
	}
	return frames
}

// show records which child frames the outline has.
func (w *world) show(frames []*frame) {
	w.frame.tab.browser.update(func() {
		w.frame.shown = slices.DeleteFunc(slices.Clone(frames), func(f *frame) bool { return f == nil })
	})
}
