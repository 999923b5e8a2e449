package session

import (
	"context"

	"architect-tool/engine/cdp"
	"architect-tool/engine/launch"
	"architect-tool/internal/config"
)

// startSpare launches an unseen browser with a profile that lasts as long as it does.
func (m *Manager) startSpare(ctx context.Context) (transport cdp.Transport, end func(), err error) {
	settings, _ := config.Load(m.Home) // A broken file gives the defaults.
	process, end, err := launch.StartSpare(ctx, launch.Options{Path: settings.ChromePath, Log: m.BrowserLog})
	if err != nil {
		return nil, nil, err
	}
	return process.Transport, end, nil
}
