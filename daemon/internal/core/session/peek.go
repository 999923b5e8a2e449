package session

import (
	"context"
	"slices"

	"architect-tool/action"
)

// TabsOf lists the tabs that an agent may use. It starts no browser and asks no page.
func (m *Manager) TabsOf(agent action.Caller) (tabs []TabInfo) {
	choice, _ := m.resolve(agent.Browser) // Its first action will say what is wrong.
	m.mu.Lock()
	if s := m.sessions[agent.Session]; s != nil && len(s.slots) > 0 {
		tabs, choice = s.describe(), s.choice
	}
	in := m.instances[keyOf(choice)]
	m.mu.Unlock()
	if in == nil || !agent.SeesTabs && !m.Policy.State().ShareTabs {
		return tabs
	}
	if browser := in.running(); browser != nil {
		tabs = append(tabs, slices.DeleteFunc(m.personsTabs(browser), func(tab TabInfo) bool { return m.Policy.MayOpen(tab.URL) != nil })...)
	}
	return tabs
}

// Borrowed names the person's tabs that a session has.
func (m *Manager) Borrowed(session string) (tabs []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[session]; s != nil {
		for _, slot := range s.slots {
			if slot.borrowed {
				tabs = append(tabs, slot.id)
			}
		}
	}
	return tabs
}

// ShowPersons puts one of the person's own tabs in front, without attaching to it.
func (m *Manager) ShowPersons(ctx context.Context, id string) error {
	_, browser, tab, err := m.personsTab(id)
	if err != nil {
		return err
	}
	return browser.BringToFront(ctx, tab)
}

// String is the tab's line in a list.
func (t TabInfo) String() string { return t.line() }

// SessionOf names the session that has a tab, or is "".
func (m *Manager) SessionOf(tab string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, s := range m.sessions {
		if s.slot(tab) != nil {
			return name
		}
	}
	return ""
}
