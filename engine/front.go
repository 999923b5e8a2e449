package engine

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
	"architect-tool/engine/x11"
)

// The browser focuses a window when a page opens something in it, and when the tab in front there is
// clicked. Nothing that the page would not notice prevents that, so it is undone.

const (
	// The browser, the window manager and a page's focus() each act in their own time, so the front is
	// watched until it has been right for calmRounds. A desktop that will not obey gets mostRounds.
	frontRound = 10 * time.Millisecond
	calmRounds = 15
	mostRounds = 60
	frontWait  = 3 * time.Second
)

// front is what the person had before them as a tab's latest action began.
type front struct {
	desktop x11.Desktop
	focused x11.Window
	// strips and window are the browser's answers about all its tabs, and about this one's window.
	strips, window *cdp.Pending
	// watch lasts while the front is being kept. yield ends it.
	watch context.Context
	yield context.CancelFunc
}

var stripsOnly = target.GetTargetsParams{Filter: target.Filter{{Type: "tab"}}}

// findDesktop asks the browser, since one that we attached to need not be on our own desktop.
func (t *Tab) findDesktop(ctx context.Context) {
	if t.browser.options.Headless || t.browser.options.Elsewhere {
		return
	}
	var all systeminfo.GetProcessInfoResult
	_ = t.browser.root.Call(ctx, systeminfo.GetProcessInfo.Method, nil, &all)
	for _, process := range all.ProcessInfo {
		if process.Type == "browser" {
			desktop := x11.Of(int(process.ID))
			t.browser.update(func() { t.front.desktop = desktop })
		}
	}
}

// noteFront remembers the front as an action begins, for any popup that follows. If the action may
// click, which focuses the window, it keeps the front too. It does not wait for the browser.
func (t *Tab) noteFront(clicks bool) {
	b := t.browser
	if b.options.Headless {
		return
	}
	before := locked(t, func() front { return t.front })
	watching := before.watch != nil && before.watch.Err() == nil
	if watching && !clicks {
		return // What the last click noted still holds.
	}
	// While the last action is still being undone, what is in front may be its doing.
	if focused, browsers := before.desktop.Focused(); !watching || focused != 0 && !browsers {
		before.focused = focused
	}
	if watching {
		before.yield()
	} else {
		before.window = send(b.root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: t.target})
	}
	before.strips = send(b.root, target.GetTargets, stripsOnly)
	before.watch, before.yield = context.WithCancel(context.Background())
	epoch := locked(t, func() int { t.front = before; return t.epoch + 1 })
	if !clicks {
		before.yield()
		return
	}
	// The click may land before it is known whether it will need undoing.
	givenBack := locked(t, t.takeFront)
	go func() {
		defer givenBack()
		t.undoClick(before, epoch)
	}()
}

// yieldFront stops keeping the front, which is about to change for the person's sake. It says whether that was being kept.
func (b *Browser) yieldFront() (wasKept bool) {
	b.update(func() {
		for _, tab := range b.tabs {
			if tab.front.yield != nil {
				wasKept = wasKept || tab.front.watch.Err() == nil
				tab.front.yield()
			}
		}
	})
	return wasKept
}

// BringToFront shows the tab to the person.
func (t *Tab) BringToFront(ctx context.Context) error {
	wasKept, root := t.browser.yieldFront(), t.browser.root
	window, err := cdp.Call(ctx, root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: t.target})
	if err == nil && isMinimized(window.Bounds) {
		normal := &browser.Bounds{WindowState: browser.WindowStateNormal}
		send(root, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: normal})
	}
	activate := func() {
		_, err = cdp.Call(ctx, root, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.target})
	}
	if activate(); !wasKept {
		return err
	}
	// The undoing of a click may still be on its way through the window manager.
	desktop := locked(t, func() x11.Desktop { return t.front.desktop })
	untilCalm(ctx, func() bool {
		focused, browsers := desktop.Focused()
		if focused != 0 && !browsers {
			activate()
		}
		return focused != 0 && !browsers
	})
	return err
}

// undoClick watches over one action in a tab that is in front in its window.
func (t *Tab) undoClick(before front, epoch int) {
	defer before.yield()
	b, ctx := t.browser, before.watch
	var strips target.GetTargetsResult
	var own browser.GetWindowForTargetResult
	if before.strips.Wait(ctx, &strips) != nil || before.window.Wait(ctx, &own) != nil || before.focused == 0 && !isMinimized(own.Bounds) {
		return
	}
	// Only its address and its window tie a page to its place in the strip.
	url := t.Info().URL
	if !slices.ContainsFunc(strips.TargetInfos, func(strip *target.Info) bool {
		return isActive(strip) && strip.URL == url && b.Window(ctx, string(strip.TargetID)) == int(own.WindowID)
	}) {
		return
	}
	undo := func() bool { return b.putBack(ctx, before, own.WindowID, isMinimized(own.Bounds)) }
	_ = t.waitUntil(ctx, time.Now().Add(frontWait), func() bool { return t.epoch >= epoch })
	// Once the click is undone, whatever else the action waits for is no reason to go on.
	for locked(t, func() bool { return t.acting && t.epoch == epoch }) && !undo() && pause(ctx, frontRound) == nil {
	}
	untilCalm(ctx, undo)
}

// undoPopup gives the front back if a popup is an action's. The caller holds the lock.
func (t *Tab) undoPopup(popup *Tab) {
	if !t.acting || t.front.strips == nil {
		return
	}
	// The action waits, so that the next one does not take the popup for the person's choice.
	before, until := t.front, time.Now().Add(frontWait)
	t.popupDue = until
	givenBack := popup.takeFront()
	go func() {
		ctx, cancel := context.WithDeadline(context.Background(), until)
		defer cancel()
		t.browser.giveFrontBack(ctx, popup, before)
		givenBack()
		t.browser.update(func() {
			if t.popupDue.Equal(until) {
				t.popupDue = time.Time{}
				t.notify()
			}
		})
	}()
}

// giveFrontBack undoes a tab's coming to the front.
func (b *Browser) giveFrontBack(ctx context.Context, popup *Tab, before front) {
	// A popup is announced before it has a window.
	window := b.Window(ctx, string(popup.target))
	for window == 0 && popup.Fate() == Alive && pause(ctx, time.Millisecond) == nil {
		window = b.Window(ctx, string(popup.target))
	}
	covered, hide := b.placeBefore(ctx, browser.WindowID(window), before)
	untilCalm(ctx, func() bool {
		// Selecting a tab focuses its window, so that comes first.
		selected := b.reselect(ctx, covered)
		return b.putBack(ctx, before, browser.WindowID(window), hide) || selected
	})
}

// untilCalm repeats undo, which says whether it found anything to do.
func untilCalm(ctx context.Context, undo func() bool) {
	for round, calm := 0, 0; round < mostRounds && calm < calmRounds && ctx.Err() == nil; round++ {
		if calm++; undo() {
			calm = 0
		}
		_ = pause(ctx, frontRound)
	}
}

// putBack takes the focus from a window, and says whether it had to.
func (b *Browser) putBack(ctx context.Context, before front, window browser.WindowID, hide bool) bool {
	hidden := hide && b.minimize(ctx, window)
	return ctx.Err() == nil && before.desktop.GiveBack(before.focused) || hidden
}

// placeBefore says which tab was in front in a window, and whether the window was out of sight:
// minimized, or not yet there.
func (b *Browser) placeBefore(ctx context.Context, window browser.WindowID, before front) (active target.ID, unseen bool) {
	var strips target.GetTargetsResult
	var openers browser.GetWindowForTargetResult
	if window == 0 || before.strips.Wait(ctx, &strips) != nil || before.window.Wait(ctx, &openers) != nil {
		return "", false
	}
	// Each window has a tab in front. An older browser does not say which, so all are asked about.
	candidates := slices.DeleteFunc(slices.Clone(strips.TargetInfos), func(strip *target.Info) bool { return !isActive(strip) })
	if len(candidates) == 0 {
		candidates = strips.TargetInfos
	}
	unseen = true
	for _, strip := range candidates {
		if b.Window(ctx, string(strip.TargetID)) == int(window) {
			if unseen = false; isActive(strip) {
				active = strip.TargetID
			}
		}
	}
	if window == openers.WindowID {
		unseen = isMinimized(openers.Bounds)
	}
	return active, unseen
}

// reselect puts a tab in front in its window, and says whether it had to.
func (b *Browser) reselect(ctx context.Context, id target.ID) bool {
	if id == "" {
		return false
	}
	now, _ := cdp.Call(ctx, b.root, target.GetTargets, stripsOnly)
	if !slices.ContainsFunc(now.TargetInfos, func(strip *target.Info) bool { return strip.TargetID == id && !isActive(strip) }) {
		return false
	}
	_, err := cdp.Call(ctx, b.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: id})
	return err == nil
}

// minimize has the desktop pass the focus back to whoever had it, and says whether it had to.
func (b *Browser) minimize(ctx context.Context, window browser.WindowID) bool {
	now, err := cdp.Call(ctx, b.root, browser.GetWindowBounds, browser.GetWindowBoundsParams{WindowID: window})
	if err != nil || isMinimized(now.Bounds) {
		return false
	}
	_, err = cdp.Call(ctx, b.root, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window, Bounds: &browser.Bounds{WindowState: browser.WindowStateMinimized}})
	return err == nil
}

func isMinimized(bounds *browser.Bounds) bool {
	return bounds != nil && bounds.WindowState == browser.WindowStateMinimized
}
