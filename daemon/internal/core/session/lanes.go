package session

import (
	"context"
	"time"
)

// OpenBehind opens a tab that does not become the current one.
func (t *Turn) OpenBehind(ctx context.Context) (id string, err error) { return t.openBehind(ctx) }

// CloseTabs closes some of a session's tabs. Those that are gone already are passed over.
func (m *Manager) CloseTabs(ctx context.Context, session string, ids ...string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, id := range ids {
		m.mu.Lock()
		s, gone := m.sessions[session], (*slot)(nil)
		if s != nil {
			gone = s.slot(id)
		}
		m.mu.Unlock()
		if gone == nil {
			continue
		}
		_ = gone.close(ctx) // A tab that does not close in time is left to the person.
		m.mu.Lock()
		s.remove(gone)
		m.mu.Unlock()
		s.save()
	}
}
