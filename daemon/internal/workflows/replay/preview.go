package replay

import (
	"context"
	"net/http"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// preview is a look at the list to which the next write will lead.
type preview struct {
	list string
	// failed says that the list may well be there, and could not be read.
	failed bool
}

// previewList takes one, unless the run passes that list anyway. It does so before the form is loaded, since a site may void
// a form's token with each page that it serves, and again only if this run's form belongs to another list.
func (p *Player) previewList(ctx context.Context, call *action.Call, index int) {
	at, outcome := p.nextWrite(index)
	if outcome.Landing == nil {
		return
	}
	list, site := outcome.Landing.List, p.known().Text(p.Flow.Start())
	if tab := p.engines[p.tabID(p.Flow.Steps[at].Tab)]; at == index && tab != nil {
		site = tab.Info().URL
		list = outcome.Landing.ListFor(site)
	}
	isSeen := slices.ContainsFunc(p.views, func(v view) bool { return v.url == list })
	isOnItsWay := slices.ContainsFunc(p.Flow.Steps[max(index-1, 0):at], func(step workflow.Step) bool { return step.Params["url"] == list })
	if isSeen || isOnItsWay || list == p.previewed.list || !workflow.IsSameSite(list, site) {
		return
	}
	page, status, err := p.readAside(ctx, call, list)
	p.previewed = preview{list, err != nil || page.Wall != "" && !isWalled(outcome) || status >= http.StatusInternalServerError}
	// A page that leads elsewhere, or is not found, is there only after a write, as a receipt is.
	if !p.previewed.failed && status < http.StatusBadRequest && workflow.IsSamePage(list, page.URL) {
		p.noteView(engine.Survey{URL: list, Text: page.Text})
	}
}

func isWalled(shown workflow.Outcome) bool { return shown.Walled != nil && *shown.Walled }

// readAside surveys the page at an address in a tab of its own, and gives the status of its document.
func (p *Player) readAside(ctx context.Context, call *action.Call, address string) (page engine.Survey, status int, err error) {
	tab, err := session.Of(call).OpenBehind(ctx)
	if err != nil {
		return page, 0, err
	}
	var popups []string
	defer func() {
		for _, id := range append(popups, tab) {
			call.Step(context.WithoutCancel(ctx), "tabs", map[string]any{"op": "close", "tab": id})
		}
	}()
	if p.Confine != nil {
		confine := func(_ context.Context, in *engine.Page) error {
			p.Confine(in)
			return nil
		}
		if err := p.replays.Pages.Look(ctx, call, tab, confine); err != nil {
			return page, 0, err
		}
	}
	if err := call.Step(ctx, "navigate", map[string]any{"url": address, "tab": tab, "max_tokens": unreadTokens}).Err(); err != nil {
		return page, 0, err
	}
	page, err = p.atRest(ctx, nil, func(use pageUse) error {
		return p.replays.Pages.Look(ctx, call, tab, func(ctx context.Context, in *engine.Page) error {
			status, popups = in.Status(), in.Popups()
			return use(ctx, in)
		})
	})
	return page, status, err
}
