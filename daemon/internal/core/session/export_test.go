package session

import (
	"context"
	"time"

	"architect-tool/action"
	"architect-tool/engine/cdp"
	"architect-tool/engine/launch"
)

// FailDials stands a function in for every browser.
func (m *Manager) FailDials(fail func(context.Context) error) {
	m.dial = func(ctx context.Context, _ action.BrowserChoice, _ launch.Options) (cdp.Transport, *launch.Process, error) {
		return nil, nil, fail(ctx)
	}
}

// ActAsOnMacOS has browsers tended as they are there. What would be handed on goes to a function.
func (m *Manager) ActAsOnMacOS(handOn func(url string)) {
	m.system = &launch.System{OS: "darwin", IsRoot: launch.ThisSystem().IsRoot}
	m.tending = tending{every: 50 * time.Millisecond, emptyFor: 2 * time.Second}
	m.tending.handOn = func(_ *launch.Process, _ context.Context, url string) error {
		handOn(url)
		return nil
	}
}

// Age makes every session's last call older.
func (m *Manager) Age(by time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		s.used = s.used.Add(-by)
	}
}
