package engine

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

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

// judge tells of a new tab if it is a stray.
func (b *Browser) judge(id target.ID) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	first := b.firstVisit(ctx, id)
	b.showing.Lock()
	isOurs := b.shown[id]
	delete(b.shown, id)
	b.showing.Unlock()
	if first == nil || isOurs {
		return
	}
	url := cmp.Or(first.UserTypedURL, first.URL)
	scheme, _, _ := strings.Cut(url, ":")
	isAddress := scheme == "http" || scheme == "https" || scheme == "file"
	switch {
	// A link in a page, a bookmark and a typed address each have a kind of their own.
	case isAddress && first.TransitionType == page.TransitionTypeAutoToplevel:
		b.options.Strayed(b, Stray{string(id), url})
	case b.options.Headless && startPage.MatchString(url):
		b.options.Strayed(b, Stray{Target: string(id)})
	}
}

var startPage = regexp.MustCompile(`^(chrome|edge|brave)://new-?tab`)

// firstVisit waits for a tab's first page, or gives nil. It asks often, since a page that passes on to another replaces the entry.
func (b *Browser) firstVisit(ctx context.Context, id target.ID) *page.NavigationEntry {
	attached, err := cdp.Call(ctx, b.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return nil
	}
	defer send(b.root, target.DetachFromTarget, target.DetachFromTargetParams(attached))
	tab := b.conn.Session(string(attached.SessionID))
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
