package session

import (
	"context"
	"os"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/engine/launch"
)

// scratchBrowser starts a headless browser with an empty profile, of which stop leaves nothing.
func (m *Manager) scratchBrowser(ctx context.Context) (_ *engine.Browser, stop func(), err error) {
	choice, err := m.resolve(action.BrowserChoice{Mode: "managed", Window: action.WindowHeadless})
	if err == nil {
		choice.UserDataDir, err = os.MkdirTemp(string(m.Home), "scratch-")
	}
	if err != nil {
		return nil, nil, err
	}
	process, err := launch.Start(ctx, m.launchOptions(choice))
	stop = func() {
		if process != nil {
			process.Stop(0)
		}
		for _, folder := range append(launch.ConfinedCopies(choice.UserDataDir), choice.UserDataDir) {
			_ = os.RemoveAll(folder) // It holds nothing of the person's.
		}
	}
	var browser *engine.Browser
	if err == nil {
		browser, err = engine.Connect(ctx, process.Transport, m.engineOptions(process, true))
	}
	if err != nil {
		stop()
		return nil, nil, unavailable(err)
	}
	return browser, stop, nil
}
