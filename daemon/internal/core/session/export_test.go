package session

import (
	"context"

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
