// Package session gives each caller its own tabs in a shared browser, lets one action at a time use
// a tab, and brings tabs back after a crash.
package session

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/engine"
	"architect-tool/engine/launch"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

// quietAfter is when a session whose caller keeps no connection counts as gone.
const quietAfter = 5 * time.Minute

// Parts are what a Manager works with.
type Parts struct {
	Home home.Dir
	// Store keeps the person's choices, and Tabs what changes as pages load.
	Store, Tabs *store.Store
	Policy      *policy.Policy
	Journal     *journal.Journal
	Events      *events.Hub
	Log         *slog.Logger
	BrowserLog  io.Writer
	// Notices returns, once, what the next caller of a role should be told.
	Notices func(action.Role) []string
}

// Manager implements [action.Turns].
type Manager struct {
	Parts
	refs, tabs *store.Counter
	dial       dialer
	system     *launch.System
	tending    tending
	life       context.Context
	end        context.CancelFunc

	// mu guards the maps, and the fields of every session and slot.
	mu        sync.Mutex
	sessions  map[string]*Session
	instances map[string]*instance
	// offered are the targets of the person's tabs that any agent may take, each with the site that it was on.
	offered map[string]string
	relay   relay
	// saving keeps writes of a session in order.
	saving sync.Mutex
	guards atomic.Int32
	// applying keeps an older decision on popups from overtaking a newer one.
	applying sync.Mutex
}

// Open takes up the sessions that the last daemon left. Their tabs reopen when they are next used.
func Open(parts Parts) *Manager {
	m := &Manager{
		Parts: parts, dial: dial, tending: usualTending, refs: parts.Tabs.Counter("ref", 200), tabs: parts.Tabs.Counter("tab", 5),
		sessions: map[string]*Session{}, instances: map[string]*instance{}, offered: map[string]string{},
	}
	m.life, m.end = context.WithCancel(context.Background())
	saved, err := store.All[savedSession](m.Tabs, savedPrefix)
	if err != nil {
		m.Log.Error("sessions could not be read", "error", err)
	}
	for _, one := range saved {
		m.sessions[one.Name] = m.restore(one)
	}
	m.Policy.Changed = m.applyPolicy
	go m.sweepRegularly()
	return m
}

func (m *Manager) allInstances() []*instance {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.instances))
}

func (m *Manager) guardsPopups() bool {
	return m.guards.Load() > 0 || len(m.Policy.State().Allowlist) > 0 || m.hasLimitedSession()
}

// GuardPopups has a popup's first request stopped too, as an allowlist does, until it is released.
func (m *Manager) GuardPopups() (release func()) {
	m.guards.Add(1)
	m.applyPolicy()
	return func() {
		m.guards.Add(-1)
		m.applyPolicy()
	}
}

func (m *Manager) applyPolicy() {
	m.applying.Lock()
	defer m.applying.Unlock()
	m.tellLimits()
	for _, in := range m.allInstances() {
		if browser := in.running(); browser != nil {
			browser.GuardPopups(m.guardsPopups())
			if m.Policy.State().Stopped {
				browser.EndScripts()
			}
		}
	}
}

// Close ends the browsers that were started here. Sessions stay saved.
func (m *Manager) Close() {
	m.end()
	for _, in := range m.allInstances() {
		in.stop()
	}
	m.refs.Close()
	m.tabs.Close()
}

func (m *Manager) announce() {
	m.Events.Publish("sessions", "", nil)
	m.tellGroups()
}

// named returns a session, making it if it is new. The caller holds the lock.
func (m *Manager) named(name string, caller action.Caller) *Session {
	if m.sessions[name] == nil {
		m.sessions[name] = &Session{manager: m, name: name, used: time.Now(), opening: make(chan struct{}, 1)}
	}
	s := m.sessions[name]
	s.client = cmp.Or(s.client, caller.Client) // It may have been made for a client that had not called yet.
	s.token = cmp.Or(s.token, caller.Token)
	return s
}

// Join notes a front end that stays connected, and returns its session. With distinct, that is
// another than the one asked for while a twin has it.
func (m *Manager) Join(caller action.Caller, distinct bool) (session string, leave func()) {
	defer m.announce()
	m.mu.Lock()
	defer m.mu.Unlock()
	name := caller.Session
	for n := 2; distinct && m.sessions[name] != nil && m.sessions[name].connections > 0; n++ {
		name = fmt.Sprintf("%s-%d", caller.Session, n)
	}
	s := m.named(name, caller)
	s.connections++
	s.client = caller.Client
	return name, func() {
		m.mu.Lock()
		s.connections--
		s.used, s.left = time.Now(), true
		m.mu.Unlock()
		m.sweep(time.Now())
		m.announce()
	}
}

// Exists reports whether there is a session of that name.
func (m *Manager) Exists(name string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[name] != nil
}

// InUse reports whether replacing the daemon would take tabs from someone who is there.
func (m *Manager) InUse() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		if s.holds > 0 || s.connections > 0 && slices.ContainsFunc(s.slots, func(slot *slot) bool { return slot.tab != nil }) {
			return true
		}
	}
	return false
}

// Hold keeps a session from being closed, until the function that it returns is called.
func (m *Manager) Hold(session, client string) (release func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.named(session, action.Caller{Client: client})
	s.holds++
	return sync.OnceFunc(func() {
		s.manager.mu.Lock()
		defer s.manager.mu.Unlock()
		s.holds--
		s.used = time.Now()
	})
}

// idleSince is when a session went idle, or zero. The caller holds the lock.
func (s *Session) idleSince(now time.Time) time.Time {
	if s.connections > 0 || s.isHeld() || s.calls > 0 || !s.left && now.Sub(s.used) < quietAfter {
		return time.Time{}
	}
	return s.used
}

func (m *Manager) sweepRegularly() {
	ticker := time.NewTicker(15 * time.Second)
	defer ticker.Stop()
	for {
		select {
		case now := <-ticker.C:
			m.sweep(now)
			m.tellGroups()
		case <-m.life.Done():
			return
		}
	}
}

// sweep closes the sessions that have been idle too long, and the oldest of too many.
func (m *Manager) sweep(now time.Time) {
	if m.life.Err() != nil {
		return
	}
	settings, _ := config.Load(m.Home) // A broken file gives the defaults.
	m.closeSessions(func(all []*Session) (closing []*Session) {
		kept := 0
		for _, s := range all {
			since := s.idleSince(now)
			if since.IsZero() {
				continue
			}
			if len(s.slots) == 0 || kept >= settings.MaxIdleSessions || now.Sub(since) >= time.Duration(settings.IdleMinutes)*time.Minute {
				closing = append(closing, s)
			} else {
				kept++
			}
		}
		return closing
	})
}

// closeSessions closes those that pick chooses from all, which come latest first, under the lock.
func (m *Manager) closeSessions(pick func(all []*Session) []*Session) (names []string) {
	m.mu.Lock()
	closing := pick(m.latestFirst())
	var slots []*slot
	for _, s := range closing {
		names, slots = append(names, s.name), append(slots, s.slots...)
		if s.slots, s.current, s.closed = nil, nil, ""; s.connections == 0 && s.calls == 0 {
			delete(m.sessions, s.name)
		}
	}
	m.mu.Unlock()
	ctx, cancel := context.WithTimeout(m.life, 5*time.Second)
	defer cancel()
	for _, slot := range slots {
		_ = slot.close(ctx) // A tab that does not close in time is left to the person.
	}
	for _, s := range closing {
		s.save()
	}
	if len(closing) > 0 {
		m.applyPolicy()
	}
	return names
}

func (m *Manager) latestFirst() []*Session {
	return slices.SortedFunc(maps.Values(m.sessions), func(a, b *Session) int { return cmp.Or(b.used.Compare(a.used), cmp.Compare(a.name, b.name)) })
}

// suspend takes a browser's tabs from their slots before it is closed on purpose.
func (m *Manager) suspend(in *instance, reason string) (open []*slot) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		for _, slot := range s.slots {
			if slot.tab != nil && m.instances[keyOf(s.choice)] == in {
				slot.tab, slot.lost, open = nil, reason, append(open, slot)
			}
		}
	}
	return open
}

// Watched is the tab of that id, or else the one that was used last.
func (m *Manager) Watched(id string) *engine.Tab {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.latestFirst() {
		if slot := s.slot(id); slot != nil {
			return slot.tab
		}
		if id == "" && s.last != nil && s.last.tab != nil {
			return s.last.tab
		}
	}
	return nil
}
