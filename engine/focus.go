package engine

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
)

// Active lists the tabs that are in front in their windows, where the browser says.
func (b *Browser) Active(ctx context.Context) map[string]bool {
	all, _ := cdp.Call(ctx, b.root, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "tab"}, {Type: "page"}}})
	active := map[string]bool{}
	for _, strip := range all.TargetInfos {
		inFront := isActive(strip)
		for _, page := range all.TargetInfos {
			if inFront && page.Type == "page" && (page.ParentID == strip.TargetID || page.ParentID == "" && page.URL == strip.URL) {
				active[string(page.TargetID)] = true
			}
		}
	}
	return active
}

func isActive(strip *target.Info) bool {
	state, _ := cdp.Decode[struct {
		Active bool `json:"tabActive"`
	}](strip.EmbedderData)
	return state.Active
}

// Window is the id of the window that holds a tab, or 0.
func (b *Browser) Window(ctx context.Context, targetID string) int {
	window, _ := cdp.Call(ctx, b.root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: target.ID(targetID)})
	return int(window.WindowID)
}
