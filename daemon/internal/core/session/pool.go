package session

import (
	"context"

	"architect-tool/action"
	"architect-tool/engine"
)

// mayAskConsent reports whether connecting may have to wait for the person. Nobody sits at a pool.
func mayAskConsent(c action.BrowserChoice) bool { return c.Mode == "attach" && c.Pool == "" }

// Reach connects to a browser of a pool, unless it is connected.
func (m *Manager) Reach(ctx context.Context, choice action.BrowserChoice) (*engine.Browser, error) {
	return m.instanceFor(choice).ensure(ctx, choice)
}

// LetGo disconnects from a browser of a pool, which may be paid for by the minute.
func (m *Manager) LetGo(choice action.BrowserChoice) {
	m.mu.Lock()
	in := m.instances[keyOf(choice)]
	delete(m.instances, keyOf(choice))
	m.mu.Unlock()
	if in != nil {
		go in.stop() // It waits for a connection that is still being made.
	}
}
