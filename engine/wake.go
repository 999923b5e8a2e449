package engine

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/target"
)

// wake loads a tab that the browser had discarded before we attached. It would never answer.
func (t *Tab) wake(ctx context.Context) {
	t.findDesktop(ctx)
	if locked(t, func() bool { return t.opener != nil || isBlank(t.info().URL) }) {
		return // A tab that is new may have no process yet either.
	}
	// The browser says so before it replies, whatever the page is doing.
	if t.session.Call(ctx, inspector.Enable.Method, nil, nil) != nil || locked(t, func() bool { return t.main.stage != requested }) {
		return
	}
	// Only being shown makes it whole. Reloaded, it has no size, cannot be captured, and sends its form again.
	b := t.browser
	before := locked(t, func() front { return t.front })
	before.focused, _ = before.desktop.Focused()
	before.strips = send(b.root, target.GetTargets, stripsOnly)
	before.window = send(b.root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: t.target})
	send(b.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.target})
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The front goes back even if the caller cannot wait.
		ctx, cancel := context.WithTimeout(context.Background(), frontWait)
		defer cancel()
		b.giveFrontBack(ctx, t, before)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (s source) onNoProcess(protocol.Empty) {
	if s.session == s.Tab.session && s.main.loader == "" {
		s.main.reach(requested)
	}
}
