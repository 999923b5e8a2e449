package session

import (
	"context"
	"time"

	"architect-tool/engine"
	"architect-tool/engine/launch"
	"architect-tool/internal/config"
)

// On macOS a browser that we started stands in for the person's own while it runs: their links and Dock clicks may go to it.
// So it runs no longer than it is of use, and what was not meant for it is handed on.

// tending is how that is done.
type tending struct {
	every time.Duration
	// emptyFor is how long a browser may have no tab.
	emptyFor time.Duration
	handOn   func(process *launch.Process, ctx context.Context, url string) error
}

var usualTending = tending{every: 2 * time.Second, emptyFor: 10 * time.Second, handOn: (*launch.Process).HandOn}

// tend returns when the browser has gone.
func (in *instance) tend(browser *engine.Browser, isHidden bool) {
	m := in.manager
	ticker := time.NewTicker(m.tending.every)
	defer ticker.Stop()
	for lastHadTabs := time.Now(); ; {
		select {
		case <-browser.Done():
			return
		case <-ticker.C:
		}
		if !browser.IsEmpty() {
			lastHadTabs = time.Now()
		}
		// A window with tabs is the person's to close, since they may be typing in it.
		in.endIf(func() bool {
			isEmpty := time.Since(lastHadTabs) >= m.tending.emptyFor && browser.IsEmpty()
			return in.running() == browser && (isEmpty || isHidden && m.isIdle(in))
		})
	}
}

// handOn leaves the tab open, and empty, if the person's browser did not take its address.
func (m *Manager) handOn(browser *engine.Browser, process *launch.Process, stray engine.Stray) {
	ctx, cancel := context.WithTimeout(m.life, 10*time.Second)
	defer cancel()
	if err := m.tending.handOn(process, ctx, stray.URL); err != nil {
		m.Log.Warn("a link was not handed on to the person's browser", "error", err)
		return
	}
	browser.CloseOther(ctx, stray.Target)
}

// isIdle reports whether no session has used a browser for as long as an idle one is kept.
func (m *Manager) isIdle(in *instance) bool {
	settings, _ := config.Load(m.Home) // A broken file gives the defaults.
	m.mu.Lock()
	defer m.mu.Unlock()
	isAnyones := false
	for _, s := range m.sessions {
		if m.instances[keyOf(s.choice)] != in || len(s.slots) == 0 {
			continue
		}
		if s.holds > 0 || s.calls > 0 || time.Since(s.used) < time.Duration(settings.IdleMinutes)*time.Minute {
			return false
		}
		isAnyones = true
	}
	return isAnyones
}

// endIf ends the browser if that is due while no action is using it. Its tabs reopen when they are next used.
func (in *instance) endIf(isDue func() bool) {
	if !isDue() || !in.gate.TryAcquire(everyone) {
		return
	}
	defer in.gate.Release(everyone)
	if isDue() {
		in.manager.suspend(in, "The browser was closed while it was idle")
		in.stop()
	}
}
