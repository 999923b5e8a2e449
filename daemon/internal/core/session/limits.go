package session

import (
	"cmp"
	"slices"
)

// MayOpen applies the policy to every document of the session's tabs.
func (s *Session) MayOpen(url string) error {
	return cmp.Or(s.manager.Policy.MayOpen(url), s.manager.Policy.WithinSites(s.limitedTo(), url))
}

func (s *Session) limitedTo() []string {
	if sites := s.sites.Load(); sites != nil {
		return *sites
	}
	return nil
}

// limitTo keeps the session's tabs to a caller's sites. That lasts beyond the call, since a page
// can go elsewhere long after the action that set it off.
func (s *Session) limitTo(sites []string) {
	if len(sites) > 0 && !slices.Equal(s.limitedTo(), sites) {
		s.sites.Store(&sites)
		s.manager.applyPolicy()
	}
}

func (m *Manager) hasLimitedSession() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		if s.limitedTo() != nil {
			return true
		}
	}
	return false
}
