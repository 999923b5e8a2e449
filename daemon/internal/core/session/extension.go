package session

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/engine"
	"architect-tool/engine/cdp"
	"architect-tool/internal/extension"
	"architect-tool/onboarding"
)

const (
	extensionMode = "extension"
	chosenKey     = "extension:browser"
	// extensionWait covers a browser that is starting, and a worker that its next alarm wakes.
	extensionWait = 15 * time.Second
)

// relay is what the manager keeps about the browser that comes through the extension.
type relay struct {
	// arriving lets one browser at a time connect.
	arriving sync.Mutex
	// telling keeps what the extension is told in order. groups is what it heard last.
	telling sync.Mutex
	groups  []engine.Group
}

func (m *Manager) relayed() *instance {
	return m.instanceFor(action.BrowserChoice{Mode: extensionMode})
}

// ServeExtension takes a browser that comes through the extension. Agents must never find
// themselves in another of the person's profiles, so only the one that was chosen gets in, unless
// the person's own act stands behind it: claim is if_free for an extension just installed, and
// always for Connect.
func (m *Manager) ServeExtension(w http.ResponseWriter, r *http.Request) {
	m.admit(w, r, r.URL.Query().Get("browser"))
}

// admit gives the browser, or nil if it did not get in.
func (m *Manager) admit(w http.ResponseWriter, r *http.Request, id string) *engine.Browser {
	m.relay.arriving.Lock()
	defer m.relay.arriving.Unlock()
	in, claim := m.relayed(), r.URL.Query().Get("claim")
	chosen, _ := store.All[string](m.Store, chosenKey)
	if len(chosen) > 0 && chosen[0] != id && claim != "always" && (claim != "if_free" || in.running() != nil) {
		http.Error(w, "Another browser is in use.", http.StatusConflict)
		return nil
	}
	transport, err := cdp.AcceptWebSocket(w, r)
	if err == nil {
		if in.stop(); len(chosen) > 0 && chosen[0] != id {
			// Their tabs must not be reopened under another profile's logins.
			m.closeSessions(func([]*Session) []*Session { return m.inExtension() })
		}
		err = cmp.Or(m.adopt(in, transport, isPaired(id)), m.Store.Put(chosenKey, id))
	}
	if err != nil {
		m.Log.Warn("the extension did not connect", "error", err)
		return nil
	}
	return in.running()
}

func (m *Manager) adopt(in *instance, transport cdp.Transport, elsewhere bool) error {
	ctx, cancel := context.WithTimeout(m.life, extensionWait)
	defer cancel()
	options := m.engineOptions(nil, false)
	options.Relayed, options.TabsChanged = true, m.announce
	options.Elsewhere = elsewhere
	browser, err := engine.Connect(ctx, transport, options)
	if err != nil {
		return err
	}
	m.relay.telling.Lock()
	browser.SetLimits(m.limits())
	in.mu.Lock()
	in.browser, m.relay.groups = browser, nil
	in.mu.Unlock()
	m.relay.telling.Unlock()
	m.applyPolicy()
	go func() {
		select {
		case <-browser.Done():
		case <-m.life.Done():
			browser.Disconnect()
		}
		m.announce()
	}()
	m.announce()
	return nil
}

// awaitExtension waits for a browser, which only the person can start.
func (in *instance) awaitExtension(ctx context.Context) (*engine.Browser, error) {
	if browser := in.running(); browser != nil {
		return browser, nil
	}
	if !extension.Installed(in.manager.Home) && !in.manager.expectsPaired() {
		return nil, action.Errorf(action.BrowserUnavailable, "The browser extension has not been set up.").
			WithHint("The person sets it up in Studio, under Sites, or with `architect-tool extension install`.")
	}
	wait := extensionWait
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, time.Until(deadline)*3/4)
	}
	for until := time.Now().Add(wait); ctx.Err() == nil && time.Now().Before(until); time.Sleep(10 * time.Millisecond) {
		if browser := in.running(); browser != nil {
			return browser, nil
		}
	}
	return nil, action.Errorf(action.BrowserUnavailable, "The person's browser is closed, or its extension is disconnected.").
		WithHint("Ask them to open their browser, and to press Connect in the Architect Tool extension if it shows.")
}

func (m *Manager) limits() engine.Limits {
	policy := m.Policy.State()
	return engine.Limits{Allowlist: policy.Allowlist, ReadOnly: policy.ReadOnly, Stopped: policy.Stopped}
}

func (m *Manager) tellLimits() {
	m.relay.telling.Lock()
	defer m.relay.telling.Unlock()
	if browser := m.relayed().running(); browser != nil {
		browser.SetLimits(m.limits())
	}
}

// tellGroups has the extension show the sessions as they now stand.
func (m *Manager) tellGroups() {
	m.relay.telling.Lock()
	defer m.relay.telling.Unlock()
	browser := m.relayed().running()
	if browser == nil {
		return
	}
	groups := []engine.Group{}
	m.mu.Lock()
	for _, s := range m.inExtension() {
		group := engine.Group{Session: s.name, Title: s.title(), Idle: !s.idleSince(time.Now()).IsZero()}
		for _, slot := range s.slots {
			if !slot.borrowed && slot.target != "" {
				group.Targets = append(group.Targets, slot.target)
			}
		}
		groups = append(groups, group)
	}
	m.mu.Unlock()
	if !reflect.DeepEqual(groups, m.relay.groups) {
		m.relay.groups = groups
		browser.SetGroups(groups)
	}
}

// inExtension lists the sessions that have tabs there, by name. The caller holds the lock.
func (m *Manager) inExtension() []*Session {
	sessions := slices.DeleteFunc(m.latestFirst(), func(s *Session) bool { return s.choice.Mode != extensionMode || len(s.slots) == 0 })
	slices.SortFunc(sessions, func(a, b *Session) int { return strings.Compare(a.name, b.name) })
	return sessions
}

// title names a session for the person.
func (s *Session) title() string {
	if id, name := onboarding.AppOfClient(s.client); id != "" {
		return name + " · " + s.name
	}
	if s.client == "assistant" {
		return "The assistant"
	}
	return s.name
}
