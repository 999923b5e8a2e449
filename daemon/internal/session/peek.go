package session

// TabsOf lists the tabs that an agent in a session may use. It starts no browser and asks no page.
func (m *Manager) TabsOf(session string) []TabInfo {
	m.mu.Lock()
	s := m.sessions[session]
	if s == nil {
		m.mu.Unlock()
		return nil
	}
	tabs, in := s.describe(), m.instances[keyOf(s.choice)]
	m.mu.Unlock()
	if in == nil || !m.Policy.State().ShareTabs {
		return tabs
	}
	if browser := in.running(); browser != nil {
		tabs = append(tabs, personsTabs(browser)...)
	}
	return tabs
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
