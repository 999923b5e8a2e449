package engine

import (
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
)

// The extension speaks the protocol as a browser does, and has these few commands and events more.

const (
	// eventWithdrawn says that the browser has taken a tab out of the extension's reach.
	eventWithdrawn = "Architect.targetWithdrawn"
	// eventTabsChanged says that a tab, a window or the focus has changed.
	eventTabsChanged = "Architect.tabsChanged"
)

// Limits are what the extension refuses on its own.
type Limits struct {
	Allowlist []string `json:"allowlist"`
	ReadOnly  bool     `json:"read_only"`
	Stopped   bool     `json:"stopped"`
}

// Group is the tabs that the extension keeps together under one title.
type Group struct {
	Session string   `json:"session"`
	Title   string   `json:"title"`
	Idle    bool     `json:"idle"`
	Targets []string `json:"targets"`
}

// SetLimits takes effect before any later command.
func (b *Browser) SetLimits(limits Limits) { b.root.Send("Architect.setLimits", limits) }

// SetGroups says how all the groups should stand.
func (b *Browser) SetGroups(groups []Group) {
	b.root.Send("Architect.setGroups", map[string]any{"groups": groups})
}

// reloadMethod is for the reload that ends a script, which the extension must let through during a stop.
func (b *Browser) reloadMethod() string {
	if b.options.Relayed {
		return "Architect.reload"
	}
	return page.Reload.Method
}

// letGo has the extension detach from a popup, to each of which it attaches at once.
func (b *Browser) letGo(id target.ID) {
	if b.options.Relayed {
		b.root.Send("Architect.letGo", map[string]any{"targetId": id})
	}
}

// forgetDownload takes a file that has been moved off the person's list of downloads.
func (b *Browser) forgetDownload(guid string) {
	if b.options.Relayed {
		b.root.Send("Architect.forgetDownload", map[string]any{"guid": guid})
	}
}
