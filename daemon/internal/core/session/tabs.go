package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
)

// TabInfo describes a tab.
type TabInfo struct {
	ID      string `json:"id"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current,omitempty" doc:"Where the session's actions go."`
	Persons bool   `json:"persons,omitempty" doc:"The person opened it."`
	Asleep  bool   `json:"asleep,omitempty" doc:"It went with its browser, and reopens when it is used."`
	Taken   bool   `json:"taken_over,omitempty" doc:"The person is working in it, and actions there wait."`
	Window  int    `json:"window,omitempty"`
	Focused bool   `json:"focused,omitempty" doc:"It is in front in its window."`

	target string
}

func (t TabInfo) line() string {
	line := fmt.Sprintf("%s %s %.200s", t.ID, strconv.Quote(fmt.Sprintf("%.100s", t.Title)), t.URL)
	for _, mark := range []struct {
		set  bool
		word string
	}{{t.Current, "current"}, {t.Persons, "the person's"}, {t.Asleep, "reopens when used"}, {t.Focused, "focused"}, {t.Taken, "taken over"}} {
		if mark.set {
			line += " (" + mark.word + ")"
		}
	}
	return line
}

// describe lists the session's tabs without asking any page. The caller holds the lock.
func (s *Session) describe() []TabInfo {
	tabs := []TabInfo{}
	for _, slot := range s.slots {
		if slot.tab != nil {
			info := slot.tab.Info()
			slot.url, slot.title = info.URL, info.Title
		}
		tabs = append(tabs, TabInfo{
			ID: slot.id, URL: slot.url, Title: slot.title, Current: slot == s.current, Persons: slot.borrowed, Asleep: slot.tab == nil,
			Taken: slot.isTakenOver(), target: slot.target,
		})
	}
	return tabs
}

// others lists the tabs that no session has, or had when the link to the browser broke.
func (m *Manager) others(browser *engine.Browser) []engine.TargetInfo {
	others := browser.Others()
	m.mu.Lock()
	defer m.mu.Unlock()
	taken := map[string]bool{}
	for _, s := range m.sessions {
		for _, slot := range s.slots {
			taken[slot.target] = true
		}
	}
	return slices.DeleteFunc(others, func(other engine.TargetInfo) bool { return taken[other.Target] })
}

func (m *Manager) personsTabs(browser *engine.Browser) (tabs []TabInfo) {
	for _, other := range m.others(browser) {
		tabs = append(tabs, TabInfo{ID: personsID(other), URL: other.URL, Title: other.Title, Persons: true, target: other.Target})
	}
	return tabs
}

type tabsInput struct {
	Op  string `json:"op,omitempty" enum:"list,new,select,close" is:"positional"`
	Tab string `json:"tab,omitempty" alias:"id,tab_id" is:"positional"`
	URL string `json:"url,omitempty" doc:"For new." is:"url"`
}

type tabsResult struct {
	Tabs []TabInfo `json:"tabs"`
	Tab  string    `json:"tab,omitempty" doc:"The current tab."`

	after string
}

func (r *tabsResult) Text() string {
	lines := make([]string, len(r.Tabs))
	for i, tab := range r.Tabs {
		lines[i] = tab.line()
	}
	return strings.TrimSpace(cmp.Or(strings.Join(lines, "\n"), "No tabs are open.") + "\n" + r.after)
}

func (m *Manager) manageTabs(ctx context.Context, call *action.Call, in tabsInput) (*tabsResult, error) {
	turn, result := Of(call), &tabsResult{}
	s := turn.Session
	choice, err := turn.choice()
	if err != nil {
		return nil, err
	}
	browser := m.instanceFor(choice).running()
	// The person's tabs can be listed only once their browser has been reached.
	if browser == nil && (choice.Mode == "attach" || choice.Mode == extensionMode) && turn.seesPersonsTabs() {
		if browser, err = turn.Browser(ctx); err != nil {
			return nil, err
		}
	}
	switch in.Op {
	case "new":
		result.after, err = turn.newTab(ctx, cmp.Or(in.URL, in.Tab))
	case "select":
		err = turn.selectTab(ctx, browser, in.Tab)
	case "close":
		err = turn.closeTab(ctx, browser, in.Tab)
	}
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	if result.Tabs = s.describe(); s.current != nil {
		result.Tab = s.current.id
	}
	m.mu.Unlock()
	if browser != nil {
		isOff := func(tab TabInfo) bool {
			return !turn.mayUse(tab.target, tab.URL) || m.Policy.WithinSites(call.Caller.Sites, tab.URL) != nil
		}
		result.Tabs = append(result.Tabs, slices.DeleteFunc(m.personsTabs(browser), isOff)...)
	}
	return result, nil
}

func (s *Session) addTab() (*slot, error) {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	if len(s.slots) >= mostTabs {
		return nil, action.Errorf(action.TooLarge, "A session has at most %d tabs.", mostTabs).WithHint("Close some first.")
	}
	return s.add(s.manager.nextTab()), nil
}

// newTab opens a tab and makes it the current one. One that cannot reach its address is closed again.
func (t *Turn) newTab(ctx context.Context, url string) (outline string, err error) {
	s, m := t.Session, t.Session.manager
	slot, err := s.addTab()
	if err != nil {
		return "", err
	}
	if err = t.enter(ctx, slot.id, true); err == nil && url != "" {
		reply := t.call.Step(ctx, "navigate", map[string]any{"url": url, "tab": slot.id})
		outline, t.call.Refused, err = reply.Text, reply.Refused, reply.Err()
	}
	if err != nil {
		_ = slot.close(context.WithoutCancel(ctx))
	}
	m.mu.Lock()
	if err != nil {
		s.remove(slot)
	} else {
		s.current, s.closed = slot, ""
	}
	m.mu.Unlock()
	s.save()
	return outline, err
}

func (t *Turn) selectTab(ctx context.Context, browser *engine.Browser, id string) error {
	if id == "" {
		return action.Errorf(action.BadRequest, "select needs a tab.").WithHint(`Use tabs {"op":"select","tab":"t1"}.`)
	}
	slot, err := t.named(ctx, browser, id)
	if err != nil {
		return err
	}
	s := t.Session
	s.manager.mu.Lock()
	s.current, s.closed, t.call.Tab = slot, "", id
	s.manager.mu.Unlock()
	s.save()
	return nil
}

func (t *Turn) closeTab(ctx context.Context, browser *engine.Browser, id string) error {
	s, m := t.Session, t.Session.manager
	m.mu.Lock()
	if id == "" && s.current != nil {
		id = s.current.id
	}
	m.mu.Unlock()
	if id == "" {
		return action.Errorf(action.NotFound, "There is no current tab.").WithHint("Name the tab to close.")
	}
	if err := t.yieldToPerson(ctx, id); err != nil {
		return err
	}
	slot, err := t.named(ctx, browser, id)
	if err == nil {
		err = slot.close(ctx)
	}
	if err != nil {
		return err
	}
	m.mu.Lock()
	if t.call.Tab, t.call.URL = id, slot.url; slot.borrowed {
		t.call.Note("Tab %s is the person's, so it was handed back and left open.", id)
	}
	if s.remove(slot); s.closed == id {
		if s.closed = ""; len(s.slots) > 0 {
			s.current = s.slots[len(s.slots)-1]
		}
	}
	m.mu.Unlock()
	s.save()
	return nil
}
