package engine

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
)

const (
	stuckAfter = 700 * time.Millisecond
	// refuge is an empty page that shares its process with no site.
	refuge = "about:blank#stuck"
)

// unstick ends the scripts of a page that does not answer, until the tab has left it.
func (p *Page) unstick(ctx context.Context) (stop func()) {
	if locked(p.Tab, func() bool { return p.main.stage == navigating }) {
		p.session.Send(page.StopLoading.Method, nil)
	}
	ping := func() *cdp.Pending { return send(p.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) }
	probe, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	if _ = ping().Wait(probe, nil); probe.Err() == nil {
		return func() {}
	}
	if p.browser.options.Relayed {
		p.takeRefuge(ctx)
		return func() {}
	}
	stuck := locked(p.Tab, func() string { return string(p.main.loader) })
	p.session.Send(runtime.TerminateExecution.Method, nil)
	ctx, stop = context.WithCancel(ctx)
	go func() {
		// A timer may start the loop again.
		for pause(ctx, stuckAfter) == nil && locked(p.Tab, func() bool { return string(p.main.loader) == stuck }) {
			p.session.Send(runtime.TerminateExecution.Method, nil)
		}
	}()
	return stop
}

// takeRefuge leaves a stuck page's process behind, since an extension may not end its scripts.
func (p *Page) takeRefuge(ctx context.Context) {
	arrived, _ := call(ctx, p.Tab, p.session, page.Navigate, page.NavigateParams{URL: refuge})
	_ = p.waitUntil(ctx, within(ctx, 5*time.Second), func() bool { return p.main.loader == arrived.LoaderID && p.main.stage == loaded })
}
