package engine

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"architect-tool/engine/outline"
)

// NavigateWith is Navigate with a login, if one is given, for the address's own challenge. Giving it is input to the site.
func (p *Page) NavigateWith(ctx context.Context, address string, login Login) (r *Report, err error) {
	if login.Username+login.Password == "" {
		return p.Navigate(ctx, address)
	}
	if err = p.rules.Input(address); err == nil {
		login.Username, err = p.rules.Resolve(login.Username, address)
	}
	if err == nil {
		login.Password, err = p.rules.Resolve(login.Password, address)
	}
	parsed, invalid := url.Parse(address)
	if err = cmp.Or(err, invalid, p.awaitAttached(ctx)); err != nil {
		return nil, err
	}
	p.rules.Sensitive(login.Password)
	login.origin, login.tried = parsed.Scheme+"://"+parsed.Host, map[fetch.RequestID]bool{}
	defer p.offerLogin(&login)()
	return p.Navigate(ctx, address)
}

// Navigate opens an address and gives its outline.
func (p *Page) Navigate(ctx context.Context, url string) (*Report, error) {
	// Whoever asks for a page wants the site's, and not the cache's.
	p.browser.update(func() { p.revalidates = true })
	defer p.browser.update(func() { p.revalidates = false })
	return p.travel(ctx, func() error {
		arrived, err := call(ctx, p.Tab, p.session, page.Navigate, page.NavigateParams{URL: url})
		switch {
		case isRefusal(err) && strings.Contains(err.Error(), "invalid URL"):
			return fail(BadRequest, "Give one such as https://example.com.", "That is not a valid address.")
		case err != nil:
			return err
		case arrived.IsDownload:
			return p.waitUntil(ctx, within(ctx, time.Second), p.hasDownloaded)
		case arrived.ErrorText != "" && !strings.Contains(arrived.ErrorText, "HTTP_RESPONSE_CODE"):
			return p.unreachable(url, arrived.ErrorText)
		case arrived.LoaderID != "":
			return p.waitUntil(ctx, within(ctx, time.Second), func() bool { return p.main.loader == arrived.LoaderID })
		}
		return nil
	})
}

// Restore loads the address at which a lost tab was. If that fails, the page says so.
func (t *Tab) Restore(ctx context.Context, url string) {
	ctx, cancel := context.WithDeadline(ctx, within(ctx, 15*time.Second))
	defer cancel()
	arrived, _ := call(ctx, t, t.session, page.Navigate, page.NavigateParams{URL: url})
	_ = t.waitUntil(ctx, within(ctx, time.Second), func() bool { return t.main.loader == arrived.LoaderID })
}

// Reload loads the page again.
func (p *Page) Reload(ctx context.Context) (*Report, error) {
	return p.travel(ctx, func() error {
		if p.Info().URL == recoveryURL {
			return p.step(ctx, 0)
		}
		p.browser.update(func() { p.main.reach(requested) })
		_, err := call(ctx, p.Tab, p.session, page.Reload, page.ReloadParams{})
		return err
	})
}

// Step goes back (-1) or forward (+1) in the tab's history.
func (p *Page) Step(ctx context.Context, by int) (*Report, error) {
	return p.travel(ctx, func() error { return p.step(ctx, by) })
}

func (p *Page) step(ctx context.Context, by int) error {
	var history page.GetNavigationHistoryResult
	if err := p.await(ctx, p.session.Send(page.GetNavigationHistory.Method, nil), &history); err != nil {
		return err
	}
	var pages []*page.NavigationEntry
	index := by - 1
	for i, entry := range history.Entries {
		if entry.URL == recoveryURL {
			continue
		}
		if pages = append(pages, entry); i <= int(history.CurrentIndex) {
			index++
		}
	}
	if index < 0 || index >= len(pages) || index == 0 && isBlank(pages[0].URL) {
		return fail(NotFound, "Use navigate.", "The tab's history has no page in that direction.")
	}
	if err := p.rules.Open(pages[index].URL); err != nil {
		return err
	}
	p.browser.update(func() { p.main.reach(requested) })
	_, err := call(ctx, p.Tab, p.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: pages[index].ID})
	return err
}

// travel leaves the page, even one that is stuck, and gives the outline of where that leads.
func (p *Page) travel(ctx context.Context, leave func() error) (*Report, error) {
	if err := p.awaitAttached(ctx); err != nil {
		return nil, err
	}
	if _, obstacle := p.watch(); obstacle != nil {
		return nil, obstacle
	}
	defer p.unstick(ctx)()
	p.noteFront(false)
	p.setActing(true)
	defer p.setActing(false)
	defer p.guardResends()()
	from := locked(p.Tab, func() string { return string(p.main.loader) })
	left := p.Info().URL
	err := leave()
	var pending []string
	if p.sent = err == nil; p.sent {
		p.prepareWorld()
		pending, err = p.settle(ctx)
	}
	if err == nil && locked(p.Tab, func() bool { return p.main.stage == navigating }) {
		err = context.DeadlineExceeded
	}
	if err == nil {
		err = locked(p.Tab, p.arrivalFailure)
	}
	resent := p.noteResent()
	if err != nil {
		stayed := locked(p.Tab, func() bool { return string(p.main.loader) == from })
		if KindOf(err) == DialogOpen && !stayed {
			return p.report(nil, nil), nil
		}
		if err = p.explain(err); KindOf(err) == Timeout || ctx.Err() != nil {
			p.session.Send(page.StopLoading.Method, nil)
		}
		p.sent = false
		if resent {
			return nil, unsure("The form was sent again", err)
		}
		return nil, err
	}
	var body *outline.Body
	if !locked(p.Tab, p.hasDownloaded) || locked(p.Tab, func() bool { return string(p.main.loader) != from }) {
		p.sumsUp = p.Info().URL != left // Whoever opens the same page again wants to see it.
		err = p.inTop(ctx, func(w *world) (err error) { body, err = p.snapshot(ctx, w, arguments{}); return err })
	}
	if KindOf(err) == DialogOpen {
		err = nil
	}
	if err != nil && resent {
		return p.report(body, pending), unsure("The form was sent again", p.explain(err))
	}
	return p.report(body, pending), p.explain(err)
}

// arrivalFailure says why the tab shows the browser's error page, if it does.
func (t *Tab) arrivalFailure() error {
	if t.refusal != nil && t.refusalEpoch == t.epoch {
		t.news = nil
		return t.refusal
	}
	for _, request := range t.requests {
		if request.epoch == t.epoch && request.id == string(t.main.loader) && request.wantsLogin() {
			request.told = true
			return errLogin(request.URL)
		}
		if t.main.failed && request.epoch == t.epoch && request.id == string(t.main.loader) && request.Status == 0 {
			request.told = true
			return unreachable(request.URL, request.Error)
		}
	}
	return nil
}

func (p *Page) unreachable(url, cause string) error {
	return cmp.Or(locked(p.Tab, func() error {
		for _, request := range p.requests {
			request.told = request.told || request.epoch == p.epoch
		}
		return p.arrivalFailure()
	}), unreachable(url, cause))
}

func unreachable(url, cause string) error {
	reason, hint := "the browser could not load it", "Check the address, and try again."
	switch cause = strings.TrimPrefix(cause, "net::"); {
	case strings.Contains(cause, "INVALID_AUTH_CREDENTIALS"):
		return errLogin(url)
	case strings.Contains(cause, "NAME_NOT_RESOLVED"):
		reason, hint = "no site has that name", "Check the spelling, and that this computer is online."
	case strings.Contains(cause, "DISCONNECTED"):
		reason, hint = "this computer is offline", "Try again when it is connected."
	case strings.Contains(cause, "CONNECTION"), strings.Contains(cause, "UNREACHABLE"), strings.Contains(cause, "EMPTY_RESPONSE"):
		reason, hint = "the site does not answer", "Check the address, and that the site is up."
	case strings.Contains(cause, "CERT"), strings.Contains(cause, "SSL"):
		reason, hint = "its connection is not secure", "If the site has no https, write http:// in the address."
	case strings.Contains(cause, "CACHE_MISS"):
		reason, hint = "it was the answer to a form, and the browser has not kept it", "Nothing was sent. reload would send that form again."
	case strings.Contains(cause, "ABORTED"):
		reason = "the navigation was cancelled, or the site sent no page"
	}
	return fail(NotFound, hint, "%s could not be opened: %s (%s).", clip(withoutQuery(url), mostURL), reason, cause)
}
