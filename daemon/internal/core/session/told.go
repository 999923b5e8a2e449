package session

// IsNews reports whether the session has yet to be told something, and counts it as told. In the
// background nothing is news, since no agent would read it.
func (t *Turn) IsNews(text string) bool {
	s := t.Session
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	if s.told[text] || t.call.InBackground() {
		return false
	}
	if s.told == nil {
		s.told = map[string]bool{}
	}
	s.told[text] = true
	return true
}
