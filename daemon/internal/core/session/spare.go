package session

import (
	"context"
	"os"

	"architect-tool/engine/cdp"
	"architect-tool/engine/launch"
	"architect-tool/internal/config"
)

// startSpare launches an unseen browser with a profile that lasts as long as it does.
func (m *Manager) startSpare(ctx context.Context) (transport cdp.Transport, end func(), err error) {
	dir, err := os.MkdirTemp("", "architect-spare-")
	if err != nil {
		return nil, nil, err
	}
	remove := func() {
		for _, folder := range append(launch.ConfinedCopies(dir), dir) {
			_ = os.RemoveAll(folder) // It holds nothing of the person's.
		}
	}
	settings, _ := config.Load(m.Home) // A broken file gives the defaults.
	process, err := launch.Start(ctx, launch.Options{Path: settings.ChromePath, UserDataDir: dir, Headless: true, Log: m.BrowserLog})
	if err != nil {
		remove()
		return nil, nil, err
	}
	return process.Transport, func() { process.Stop(0); remove() }, nil
}
