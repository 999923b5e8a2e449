package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// settleCap bounds the wait for an action's requests, timers and animations, and loadCap the
	// same for a document that has just been parsed.
	settleCap = 5 * time.Second
	loadCap   = 3 * time.Second
	// parseCap is how long a document may take to arrive before it is read as it stands.
	parseCap = 10 * time.Second
	// imagesCap is the wait for the load event, which pictures can hold up.
	imagesCap = time.Second
	// startCap is how long a navigation that was asked for may take to start. Some never do.
	startCap = 500 * time.Millisecond
	// slice is how long a page waits in one call, so that it is never left waiting for nobody.
	slice = 400 * time.Millisecond
)

// awaitDocument waits until the top document is there to be read.
func (p *Page) awaitDocument(ctx context.Context) error {
	if err := p.awaitAttached(ctx); err != nil {
		return err
	}
	return p.waitUntil(ctx, time.Time{}, func() bool { return !p.main.isArriving() })
}

func (f *frame) isArriving() bool {
	age := time.Since(f.since)
	return f.stage == navigating || f.stage == requested && age < startCap || f.stage == parsing && age < parseCap
}

// waitUntil waits for a condition on the tab's state, or until a time if one is given.
func (t *Tab) waitUntil(ctx context.Context, until time.Time, holds func() bool) error {
	// Some conditions come true by time alone.
	recheck := time.NewTicker(25 * time.Millisecond)
	defer recheck.Stop()
	for {
		changed, obstacle := t.watch()
		if obstacle != nil || locked(t, holds) || !until.IsZero() && time.Now().After(until) {
			return obstacle
		}
		select {
		case <-changed:
		case <-recheck.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// underway lists what the action started outside the page's scripts, and has not ended.
func (t *Tab) underway() []string {
	var pending []string
	for _, request := range t.requests {
		if request.epoch == t.epoch && request.isAwaited() {
			pending = append(pending, request.label(t.main.url))
		}
	}
	for _, f := range t.browser.frames {
		if f.tab == t && f.epoch == t.epoch && (f.isArriving() || f.stage == parsed && time.Since(f.since) < imagesCap) {
			pending = append(pending, "a page that is loading")
		}
	}
	for _, file := range t.browser.downloads {
		if file.tab == t && file.epoch == t.epoch {
			pending = append(pending, "the download of "+quote(file.name))
		}
	}
	for _, news := range t.news {
		if popup := news.popup; popup != nil && news.epoch == t.epoch && popup.isOpening() {
			pending = append(pending, "tab "+popup.ID)
		}
	}
	if time.Now().Before(t.popupDue) {
		pending = append(pending, "a new tab")
	}
	return slices.Compact(pending)
}

func (t *Tab) isOpening() bool {
	return t.fate == Alive && t.dialog == nil && (t.main.loader == "" || t.main.isArriving() || t.isHeld())
}

// settle waits for what the action started, and for nothing else. At the cap it says what is left.
func (p *Page) settle(ctx context.Context) (pending []string, err error) {
	p.quietAt = 0
	until, last := within(ctx, settleCap), within(ctx, time.Hour)
	document := locked(p.Tab, func() string { return string(p.seen) })
	for {
		if err := p.waitUntil(ctx, last, func() bool { return !p.main.isArriving() }); err != nil {
			return nil, err
		}
		if locked(p.Tab, p.main.isArriving) {
			return []string{"the next page"}, nil
		}
		if now := locked(p.Tab, func() string { return string(p.main.loader) }); now != document {
			document, until = now, within(ctx, loadCap)
			// Asking a page that is still fetching its scripts would only mean asking again.
			if err := p.waitUntil(ctx, within(ctx, slice), func() bool { return len(p.underway()) == 0 }); err != nil {
				return nil, err
			}
		}
		// Whatever ends while the page is asked may leave it work, so it must be quiet at both ends.
		before := locked(p.Tab, p.underway)
		requested := locked(p.Tab, func() int { return p.requested })
		scripts, err := p.settleScripts(ctx, min(slice, time.Until(until)))
		if errors.Is(err, errReplaced) {
			scripts, err = []string{"the next page"}, pause(ctx, 5*time.Millisecond)
		}
		if err != nil {
			return nil, err
		}
		outside := locked(p.Tab, p.underway)
		pending = slices.Concat(outside, scripts)
		arriving := locked(p.Tab, func() bool { return p.main.isArriving() || string(p.main.loader) != document })
		quiet := len(pending)+len(before) == 0 && !locked(p.Tab, func() bool { return p.causedSince(requested) })
		if !arriving && (quiet || time.Now().After(until)) || time.Now().After(last) {
			if quiet {
				p.quietAt = requested
			}
			return summary(pending), nil
		}
		if len(scripts) == 0 && len(outside) > 0 {
			// The page is asked again when something ends, since it may start more.
			ended := func() bool { return !slices.Equal(outside, p.underway()) }
			if err := p.waitUntil(ctx, until, ended); err != nil {
				return nil, err
			}
		}
	}
}

// settleScripts gives each visible document a frame, and up to `most` for its timers and animations.
func (p *Page) settleScripts(ctx context.Context, most time.Duration) (pending []string, err error) {
	type state struct {
		Timers                          int
		Animating, Later, Mutated, Grew bool
		Background                      []string
	}
	wait := func(ctx context.Context, w *world) (state, error) {
		return ask[state](ctx, p, w, "settle", arguments{"ms": max(most.Milliseconds(), 0)})
	}
	top, err := p.worldOf(ctx, p.main)
	if err != nil {
		return nil, err
	}
	framed := make(chan []state, 1)
	go func() { framed <- inFrames(ctx, p, locked(p.Tab, p.main.withShown)[1:], wait) }()
	bounded, cancel := p.untilNavigation(ctx, p.main)
	defer cancel()
	own, err := wait(bounded, top)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		err = errReplaced
	}
	p.grew = own.Grew
	for _, one := range append(<-framed, own) {
		p.browser.update(func() {
			if p.disown(one.Background); one.Later {
				p.timerEpoch = p.epoch
			}
		})
		if p.restyled, p.timer = p.restyled || one.Mutated, p.timer || one.Later; one.Timers > 0 {
			pending = append(pending, "a timer or a response")
		}
		if one.Animating {
			pending = append(pending, "an animation")
		}
	}
	return slices.Compact(pending), err
}

// HasSetTimer reports whether the last action left its page with one that was too long to wait for.
func (t *Tab) HasSetTimer() bool {
	return locked(t, func() bool { return t.epoch > 0 && t.timerEpoch == t.epoch })
}

// untilNavigation ends when a frame starts to navigate: the browser then holds calls until it is done.
func (t *Tab) untilNavigation(ctx context.Context, f *frame) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		if t.waitUntil(ctx, time.Time{}, func() bool { return f.stage == navigating }) == nil {
			cancel()
		}
	}()
	return ctx, cancel
}

func summary(pending []string) []string {
	const most = 4
	if len(pending) > most {
		return append(pending[:most], fmt.Sprintf("%d more", len(pending)-most))
	}
	return pending
}
