package session

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/engine"
)

const (
	savedPrefix = "session:"
	mostTabs    = 100
)

// Session is a caller's tabs. It implements [engine.Owner].
type Session struct {
	manager      *Manager
	name, client string
	// choice is the browser that it is bound to while it has tabs.
	choice action.BrowserChoice
	// pinned says that a caller named that browser, so a change of the settings does not move it.
	pinned bool
	// token is the id of the issued token that made it, if one did.
	token string
	slots []*slot
	// current is where actions go, and last where the latest one went.
	current, last *slot
	// closed names the current tab once someone else has closed it. No other takes its place.
	closed string
	// opening lets one call at a time open a tab.
	opening chan struct{}

	connections, calls, holds int
	used                      time.Time
	// left says that a front end was connected, and has not called since it went.
	left bool
	// restored says that it is from before the daemon's start, and has not called since.
	restored bool
	// told is what it has been told once, such as a site's rule.
	told map[string]bool
	// sites are those of the last limited caller that used it.
	sites atomic.Pointer[[]string]
}

// slot is a tab's place in a session. It outlives the tab when that crashes or the browser ends.
type slot struct {
	session    *Session
	id         string
	target     string
	url, title string
	// borrowed tabs are the person's, and are never closed.
	borrowed bool
	tab      *engine.Tab
	// lost says why the tab went, until the session has been told.
	lost string
	// survived says that the tab was still there when it was taken up again.
	survived bool
	turn     chan struct{}
	// takeover is set from when the person takes the tab over until its session has heard that they handed it back.
	takeover *takeover
}

func (s *Session) add(id string) *slot {
	added := &slot{session: s, id: id, url: "about:blank", turn: make(chan struct{}, 1)}
	s.slots = append(s.slots, added)
	return added
}

func (s *Session) slot(id string) *slot {
	if i := slices.IndexFunc(s.slots, func(one *slot) bool { return one.id == id }); i >= 0 {
		return s.slots[i]
	}
	return nil
}

func (s *Session) remove(gone *slot) {
	s.slots = slices.DeleteFunc(s.slots, func(one *slot) bool { return one == gone })
	if s.current == gone {
		s.current, s.closed = nil, gone.id
	}
	if s.last == gone {
		s.last = nil
	}
}

// Opened adds a popup to the session.
func (s *Session) Opened(popup *engine.Tab) {
	s.manager.mu.Lock()
	s.add(popup.ID).tab = popup
	s.manager.mu.Unlock()
	s.Changed(popup)
}

// Changed follows a tab's address and its end.
func (s *Session) Changed(tab *engine.Tab) {
	m, info, fate := s.manager, tab.Info(), tab.Fate()
	m.mu.Lock()
	defer m.mu.Unlock()
	slot := s.slot(tab.ID)
	if slot == nil || slot.tab != tab || m.life.Err() != nil {
		return
	}
	switch fate {
	case engine.Alive:
		slot.url, slot.target = info.URL, info.Target
	case engine.Closed:
		slot.tab = nil
		s.remove(slot)
	case engine.Crashed:
		slot.tab, slot.lost = nil, "The tab crashed"
	case engine.Withdrawn:
		slot.tab, slot.lost = nil, "The browser took the tab out of the extension's reach"
	case engine.Lost:
		if slot.tab, slot.lost = nil, "The browser ended unexpectedly, and was started again"; s.choice.Mode == extensionMode {
			slot.lost = "The link to the browser broke, and is back"
		}
	}
	go s.save()
}

// SyntheticInput journals a script's input on a site where agents may only use real input.
func (s *Session) SyntheticInput(tab *engine.Tab, url, event string) {
	m := s.manager
	if m.Policy.ModeFor(action.Caller{Role: action.Agent}, url) != policy.Input {
		return
	}
	go m.Journal.Record(journal.Entry{
		Time: time.Now(), Client: "page", Session: s.name, Action: "possible_bypass", Site: journal.SiteOf(url), Tab: tab.ID, Status: action.StatusOK,
		Message: fmt.Sprintf("A script sent a synthetic %.20s event outside any action, on a cdp_only site: a possible bypass.", event),
	})
}

// reopen gives a slot a tab again. A browser that we only attached to may still have the old one.
func (slot *slot) reopen(ctx context.Context, browser *engine.Browser, load bool) error {
	s, m := slot.session, slot.session.manager
	m.mu.Lock()
	url, target, borrowed := slot.url, slot.target, slot.borrowed
	m.mu.Unlock()
	var tab *engine.Tab
	var err error
	open := slices.ContainsFunc(browser.Others(), func(other engine.TargetInfo) bool { return other.Target == target })
	if open {
		tab, err = browser.Attach(ctx, target, slot.id, s)
	} else if borrowed {
		m.mu.Lock()
		s.remove(slot)
		m.mu.Unlock()
		go s.save()
		return errClosed(slot.id)
	}
	// A tab that cannot be had must not keep its session from going elsewhere.
	if !open || err != nil && !load && !borrowed {
		if tab, err = browser.NewTab(ctx, slot.id, s); err == nil && load && url != "about:blank" {
			tab.Restore(ctx, url)
		}
	}
	if err != nil {
		return unavailable(err)
	}
	if borrowed {
		tab.Borrow()
	}
	m.mu.Lock()
	slot.tab, slot.survived = tab, tab.Info().Target == target
	m.mu.Unlock()
	s.Changed(tab)
	return nil
}

func (slot *slot) close(ctx context.Context) error {
	m := slot.session.manager
	m.mu.Lock()
	tab, borrowed, target, in := slot.tab, slot.borrowed, slot.target, m.instances[keyOf(slot.session.choice)]
	m.mu.Unlock()
	switch {
	case tab == nil && !borrowed && in != nil:
		// A browser that we do not end keeps the tab when the link to it breaks.
		if browser := in.running(); browser != nil {
			browser.CloseOther(ctx, target)
		}
	case tab == nil:
	case borrowed:
		tab.Release()
	default:
		return tab.Close(ctx)
	}
	return nil
}

type savedTab struct {
	ID       string `json:"id"`
	URL      string `json:"url"`
	Target   string `json:"target"`
	Borrowed bool   `json:"borrowed,omitempty"`
}

type savedSession struct {
	Name    string               `json:"name"`
	Client  string               `json:"client"`
	Browser action.BrowserChoice `json:"browser"`
	Tabs    []savedTab           `json:"tabs"`
	Current string               `json:"current"`
	Sites   []string             `json:"sites,omitempty"`
	Pinned  *bool                `json:"pinned"`
	Token   string               `json:"token,omitempty"`
}

func (s *Session) save() {
	m := s.manager
	m.saving.Lock()
	defer m.saving.Unlock()
	m.mu.Lock()
	saved := savedSession{Name: s.name, Client: s.client, Browser: s.choice, Sites: s.limitedTo(), Pinned: new(s.pinned), Token: s.token}
	for _, slot := range s.slots {
		saved.Tabs = append(saved.Tabs, savedTab{slot.id, m.Policy.Hide(slot.url), slot.target, slot.borrowed})
	}
	if s.current != nil {
		saved.Current = s.current.id
	}
	replaced := m.sessions[s.name] != nil && m.sessions[s.name] != s
	m.mu.Unlock()
	var value any
	// A pool's address may hold a key, and its run connects again by itself.
	if len(saved.Tabs) > 0 && saved.Browser.Pool == "" {
		value = saved
	}
	if replaced || m.life.Err() != nil {
		return
	}
	if err := m.Tabs.Put(savedPrefix+s.name, value); err != nil {
		m.Log.Warn("a session could not be saved", "error", err)
	}
	m.announce()
}

func (m *Manager) restore(saved savedSession) *Session {
	s := m.named(saved.Name, action.Caller{Client: saved.Client, Token: saved.Token})
	s.choice, s.restored = saved.Browser, true
	if saved.Pinned != nil {
		s.pinned = *saved.Pinned
	} else {
		// It was saved without that. Only the command line names a browser in one call and not in the next.
		s.pinned = saved.Client == "cli" && keyOf(s.choice) != m.settingsKey()
	}
	s.limitTo(saved.Sites)
	for _, tab := range saved.Tabs {
		slot := s.add(tab.ID)
		slot.url, slot.target, slot.borrowed, slot.lost = tab.URL, tab.Target, tab.Borrowed, "The daemon was restarted"
	}
	s.current = s.slot(saved.Current)
	return s
}
