package engine

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
)

// Active lists the tabs that are in front in their windows, where the browser says.
func (b *Browser) Active(ctx context.Context) map[string]bool {
	all, _ := cdp.Call(ctx, b.root, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "tab"}, {Type: "page"}}})
	active := map[string]bool{}
	for _, strip := range all.TargetInfos {
		state, _ := cdp.Decode[struct {
			Active bool `json:"tabActive"`
		}](strip.EmbedderData)
		for _, page := range all.TargetInfos {
			if state.Active && page.Type == "page" && (page.ParentID == strip.TargetID || page.ParentID == "" && page.URL == strip.URL) {
				active[string(page.TargetID)] = true
			}
		}
	}
	return active
}

// Window is the id of the window that holds a tab, or 0.
func (b *Browser) Window(ctx context.Context, targetID string) int {
	window, _ := cdp.Call(ctx, b.root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: target.ID(targetID)})
	return int(window.WindowID)
}

// noteFront remembers which tabs are in front as an action begins. The action does not wait for it.
func (t *Tab) noteFront() {
	if t.browser.options.Headless {
		return
	}
	front := sync.OnceValue(func() map[string]bool {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		return t.browser.Active(ctx)
	})
	go front()
	t.browser.update(func() { t.front = front })
}

// giveFrontBack undoes the browser's habit of putting a new tab in front of the person's.
func (b *Browser) giveFrontBack(popup *Tab, front map[string]bool) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	window := b.Window(ctx, string(popup.target))
	for id := range front {
		if id != string(popup.target) && b.Window(ctx, id) == window {
			send(b.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: target.ID(id)})
		}
	}
}
