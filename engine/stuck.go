package engine

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

const (
	stuckAfter = 700 * time.Millisecond
	// recoveryURL is an empty page that shares its process with no site.
	recoveryURL = "about:blank#stuck"
)

// unstick ends the scripts of a page that does not answer, until the tab has left it.
func (t *Tab) unstick(ctx context.Context) (stop func()) {
	if locked(t, func() bool { return t.main.stage == navigating }) {
		t.session.Send(page.StopLoading.Method, nil)
	}
	if locked(t, func() bool { return t.epoch == 0 && t.opener == nil && !t.borrowed && t.main.url == "about:blank" }) {
		return func() {} // No script has run here.
	}
	probe, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	if _ = send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Wait(probe, nil); probe.Err() == nil {
		return func() {}
	}
	if t.browser.options.Relayed {
		t.abandonProcess(ctx)
		return func() {}
	}
	stuck := locked(t, func() string { return string(t.main.loader) })
	t.session.Send(runtime.TerminateExecution.Method, nil)
	ctx, stop = context.WithCancel(ctx)
	go func() {
		// A timer may start the loop again.
		for pause(ctx, stuckAfter) == nil && locked(t, func() bool { return string(t.main.loader) == stuck }) {
			t.session.Send(runtime.TerminateExecution.Method, nil)
		}
	}()
	return stop
}

// abandonProcess leaves a stuck page's process behind, since an extension may not end its scripts.
func (t *Tab) abandonProcess(ctx context.Context) {
	arrived, _ := call(ctx, t, t.session, page.Navigate, page.NavigateParams{URL: recoveryURL})
	_ = t.waitUntil(ctx, within(ctx, 5*time.Second), func() bool { return t.main.loader == arrived.LoaderID && t.main.stage == loaded })
}
