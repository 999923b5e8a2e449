package chat

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
)

// An agent opens pages freely, in tabs where the person may be working too. So a page is loaded afresh, in the tab that has it
// already if there is one, and never over what the person has entered.

const inputWait = 3 * time.Second

// substitute is what was done in the place of a call, and why, for its badge.
type substitute struct{ action, reason string }

func opensPage(asked call) bool {
	return asked.name == "navigate" || asked.name == "reload" || asked.name == "tabs" && asked.text("op") == "new"
}

func (t *turn) openPage(asked call) (action.Reply, substitute) {
	tab, isThere := t.tabNamed(asked.text("tab")), asked.name == "reload"
	address, err := t.Policy.Address(t.caller, asked.text("url"))
	if err != nil && !isThere {
		return t.execute(asked.name, asked.params), substitute{}
	}
	// Loading a tab of the person's again may end an upload or a call, so a new one is always new beside theirs.
	open := t.tabAt(address)
	if open.ID != "" && (asked.text("tab") == "" || open.ID == tab.ID) && (asked.name != "tabs" || !open.Persons) {
		tab, isThere = open, t.execute("tabs", object{"op": "select", "tab": open.ID}).Error == nil
	}
	hasInput := (isThere || asked.name == "navigate") && t.hasPersonsInput(tab)
	switch {
	case asked.name == "tabs" && (hasInput || !isThere):
	case hasInput && isThere:
		reply := t.execute("read_page", object{"tab": tab.ID})
		reply.Text = fmt.Sprintf("Tab %s was NOT loaded again, since that would lose what the person has entered there. It may be out of date: "+
			`say so, or open a fresh copy with tabs {"op":"new","url":…}.`+"\n%s", tab.ID, reply.Text)
		return reply, substitute{"read_page", "It was not loaded again, since you would lose what you entered there. It may be out of date."}
	case hasInput:
		reply := t.execute("tabs", object{"op": "new", "url": address})
		reply.Text = fmt.Sprintf("Tab %s holds what the person has entered, so this went to a new tab.\n%s", tab.ID, reply.Text)
		return reply, substitute{reason: "It went to a new tab, so that you keep what you entered in the other."}
	case isThere && asked.name != "reload":
		return t.loadAgain(tab.ID, address), substitute{}
	}
	return t.execute(asked.name, asked.params), substitute{}
}

// loadAgain does not use reload, which could send a form again.
func (t *turn) loadAgain(tab, address string) action.Reply {
	// Going to the fragment at which a page is loads nothing.
	if bare, _, hasFragment := strings.Cut(address, "#"); hasFragment {
		if reply := t.execute("navigate", object{"tab": tab, "url": bare, "max_tokens": 1}); reply.Error != nil {
			return reply
		}
	}
	reply := t.execute("navigate", object{"tab": tab, "url": address})
	if reply.Error == nil {
		reply.Text = fmt.Sprintf("That page was already open in tab %s, which was loaded again and is now the current tab.\n%s", tab, reply.Text)
	}
	return reply
}

// tabAt is the tab that has a page open, the current one before others. It is empty if none has.
func (t *turn) tabAt(address string) (found session.TabInfo) {
	for _, tab := range t.tabs() {
		if isSamePage(tab.URL, address) && (found.ID == "" || tab.Current) {
			found = tab
		}
	}
	return found
}

func isSamePage(first, second string) bool {
	plain := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" {
			return ""
		}
		parsed.Host, parsed.Path = strings.ToLower(parsed.Host), cmp.Or(parsed.Path, "/")
		return parsed.String()
	}
	return plain(first) != "" && plain(first) == plain(second)
}

// hasPersonsInput takes a tab of theirs that does not say to have some.
func (t *turn) hasPersonsInput(tab session.TabInfo) (has bool) {
	if tab.ID == "" || tab.Asleep {
		return false
	}
	ctx, cancel := context.WithTimeout(t.ctx, inputWait)
	defer cancel()
	err := t.look(ctx, tab.ID, func(ctx context.Context, page *engine.Page) (err error) {
		has, err = page.HasPersonsInput(ctx)
		return err
	})
	return has || err != nil && (tab.Persons || tab.Taken)
}
