package engine

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
)

// Stray is a tab that another program had the browser open, as Mail does with a link.
type Stray struct {
	Target string
	// URL is the address that was asked for. It is empty for a bare window, which a click on the browser's icon asks for.
	URL string
}

// arrival is a new tab that no page has opened. How it came is known only once it shows a page, and the site's must
// not be that page: a link may work only once, or sign its reader in.
type arrival struct {
	url string
	// withheld says that it was given an empty page in the place of the site's.
	withheld bool
}

// withhold answers the first request of such a tab itself, and says whether it did. The caller holds the lock.
func (b *Browser) withhold(e pausedRequest) bool {
	var arrived *arrival
	for id, one := range b.arrivals {
		isOwn := id == target.ID(e.Frame) && e.Request.Headers["Referer"] == "" && !startPage.MatchString(one.url)
		if isOwn || one.url == e.Request.URL {
			arrived = one
		}
	}
	if arrived == nil || e.Request.Method != http.MethodGet {
		return false
	}
	arrived.withheld = true
	headers := []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}}
	send(b.root, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: e.ID, ResponseCode: http.StatusOK, ResponseHeaders: headers, Body: []byte(emptyPage),
	})
	return true
}

// emptyPage asks its site for no icon either.
const emptyPage = `<!doctype html><link rel=icon href="data:,">`

// judge tells of a new tab if it is a stray, and otherwise lets it have its page.
func (b *Browser) judge(id target.ID) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var first *page.NavigationEntry
	attached, err := cdp.Call(ctx, b.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	tab := b.conn.Session(string(attached.SessionID))
	if err == nil {
		defer send(b.root, target.DetachFromTarget, target.DetachFromTargetParams(attached))
		first = b.firstVisit(ctx, id, tab)
	}
	var arrived *arrival
	b.update(func() {
		arrived = b.arrivals[id]
		delete(b.arrivals, id)
	})
	b.showing.Lock()
	isOurs := b.shown[id]
	delete(b.shown, id)
	b.showing.Unlock()
	if first == nil {
		return
	}
	url := cmp.Or(first.UserTypedURL, first.URL)
	scheme, _, _ := strings.Cut(url, ":")
	isAddress := scheme == "http" || scheme == "https" || scheme == "file"
	switch {
	// A link in a page, a bookmark and a typed address each have a kind of their own.
	case !isOurs && isAddress && first.TransitionType == page.TransitionTypeAutoToplevel:
		b.options.Strayed(b, Stray{string(id), url})
	case !isOurs && b.options.Headless && startPage.MatchString(url):
		b.options.Strayed(b, Stray{Target: string(id)})
	case arrived.withheld:
		_, _ = cdp.Call(ctx, tab, page.Reload, page.ReloadParams{}) // It may have been closed.
	}
}

var startPage = regexp.MustCompile(`^(chrome|edge|brave)://new-?tab`)

// firstVisit waits for a tab's first page, or gives nil.
func (b *Browser) firstVisit(ctx context.Context, id target.ID, tab cdp.Session) *page.NavigationEntry {
	for isOpen := true; isOpen && pause(ctx, 5*time.Millisecond) == nil; {
		var history page.GetNavigationHistoryResult
		// It is refused while one page gives way to the next.
		err := tab.Call(ctx, page.GetNavigationHistory.Method, nil, &history)
		if err == nil && len(history.Entries) > 0 && history.Entries[0].URL != "" {
			return history.Entries[0]
		}
		b.update(func() { isOpen = b.targets[id] != nil && b.conn.Err() == nil })
	}
	return nil
}

// IsEmpty reports whether the browser has no tab but the blank one that it starts with.
func (b *Browser) IsEmpty() bool {
	b.mu.Lock()
	hasOwned := len(b.tabs) > 0
	b.mu.Unlock()
	return !hasOwned && len(b.Others()) == 0
}
