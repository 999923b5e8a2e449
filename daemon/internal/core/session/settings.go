package session

import (
	"context"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/internal/config"
)

const (
	movedNotice = "The person has chosen another browser or profile in Settings, with other logins. " +
		"Your earlier tabs are gone: open the page again."
	waitingNotice = "The person has chosen another browser or profile in Settings. " +
		"This session keeps the earlier one, with its logins, until its running or paused work has ended."
)

// settingsKey names the browser that the settings choose, or is "" if they cannot be read.
func (m *Manager) settingsKey() string {
	choice, err := m.resolve(action.BrowserChoice{})
	if err != nil {
		return ""
	}
	return keyOf(choice)
}

// isElsewhere reports whether the session has tabs in another browser than the one with a key. The caller holds the lock.
func (s *Session) isElsewhere(key string) bool {
	return key != "" && len(s.slots) > 0 && keyOf(s.choice) != key
}

// FollowSettings takes a session out of a browser that the settings no longer choose, and returns what its agent must hear.
// Work that has begun is never moved, since it would go on as another user.
func (m *Manager) FollowSettings(session string, caller action.Caller) (notice string) {
	if namesBrowser(caller.Browser) {
		return ""
	}
	key := m.settingsKey()
	m.mu.Lock()
	s := m.sessions[session]
	if s == nil || s.pinned || !s.isElsewhere(key) {
		m.mu.Unlock()
		return ""
	}
	if s.holds+s.calls > 0 {
		m.mu.Unlock()
		return waitingNotice
	}
	left, in := slices.Clone(s.slots), m.instances[keyOf(s.choice)]
	for _, slot := range left {
		s.remove(slot)
	}
	m.mu.Unlock()
	m.leave(in, left)
	s.save()
	return movedNotice
}

// leave gives tabs to the person, since they may hold unsaved work. Those that nobody can see are closed.
func (m *Manager) leave(in *instance, slots []*slot) {
	ctx, cancel := context.WithTimeout(m.life, 5*time.Second)
	defer cancel()
	for _, slot := range slots {
		tab := slot.live()
		switch {
		case tab == nil:
		case in.isHeadless():
			_ = tab.Close(ctx) // One that does not close in time ends with its browser.
		default:
			tab.Release()
		}
	}
}

// Overrides reports whether something else than the settings' browser and profile decides which a caller uses.
func Overrides(caller action.Caller, settings config.Config) bool {
	hasAddress := settings.CDPURL != "" || settings.ConnectPort != 0
	return namesBrowser(caller.Browser) || hasAddress || settings.UserDataDir != "" && settings.Browser == "managed"
}

// Holdout is a session that goes on in another browser than the settings choose.
type Holdout struct {
	Client string `json:"client"`
	Reason string `json:"reason" enum:"busy,pinned" doc:"It moves when its work has ended, or it named its browser itself."`
}

// Holdouts are the sessions that will not have moved by their next call.
func (m *Manager) Holdouts() []Holdout {
	key := m.settingsKey()
	m.mu.Lock()
	defer m.mu.Unlock()
	found := []Holdout{}
	for _, s := range m.latestFirst() {
		holdout := Holdout{s.client, "busy"}
		if s.pinned {
			holdout.Reason = "pinned"
		}
		if s.isElsewhere(key) && (s.pinned || s.holds > 0) && !slices.Contains(found, holdout) {
			found = append(found, holdout)
		}
	}
	return found
}
