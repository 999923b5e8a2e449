package session

import (
	"context"
	"fmt"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/engine"
)

func (m *Manager) sharingActions() []action.Action {
	return []action.Action{
		action.New(action.Spec{
			Name: "share_tab", Group: "sessions", Effect: action.OwnerOnly,
			Summary: "Let a session use a tab that the person opened. It becomes the current one, and is never closed.",
			Detail:  "With no session, every agent's tabs lists it, and the first to select it has it.",
		}, m.share),
		action.New(action.Spec{
			Name: "unshare_tab", Group: "sessions", Effect: action.OwnerOnly, WhileStopped: true,
			Summary: "Take back a tab that was shared.",
		}, m.unshare),
	}
}

type sharedTab struct {
	Tab string `json:"tab" doc:"An id from sessions." is:"positional"`
}

type shareInput struct {
	sharedTab
	Session string `json:"session_id,omitempty" is:"positional"`
}

// personsTab finds a tab that no session has, and its browser.
func (m *Manager) personsTab(id string) (*instance, *engine.Browser, engine.TargetInfo, error) {
	for _, in := range m.allInstances() {
		browser := in.running()
		if browser == nil {
			continue
		}
		others := m.others(browser)
		if i := slices.IndexFunc(others, func(tab engine.TargetInfo) bool { return personsID(tab) == id }); i >= 0 {
			return in, browser, others[i], nil
		}
	}
	return nil, nil, engine.TargetInfo{}, action.Errorf(action.NotFound, "The person has no tab %.40q.", id).WithHint("sessions lists their tabs.")
}

func (m *Manager) share(ctx context.Context, call *action.Call, in shareInput) (*action.Done, error) {
	instance, browser, tab, err := m.personsTab(in.Tab)
	if err == nil {
		_, err = m.Policy.Address(action.Caller{Role: action.Agent}, tab.URL)
	}
	if err != nil {
		return nil, err
	}
	call.Tab, call.URL = in.Tab, tab.URL
	if in.Session == "" {
		m.offer(tab, true)
		return &action.Done{Message: fmt.Sprintf("Any agent may now select tab %s.", in.Tab)}, nil
	}
	isChosen := keyOf(instance.choice) == m.settingsKey()
	m.mu.Lock()
	s := m.named(in.Session, action.Caller{})
	elsewhere := len(s.slots) > 0 && m.instances[keyOf(s.choice)] != instance
	if len(s.slots) == 0 {
		s.choice, s.pinned = instance.choice, !isChosen
	}
	m.mu.Unlock()
	if elsewhere {
		return nil, action.Errorf(action.BadRequest, "That session works in another browser or profile.").WithHint("Open the page there, and share that tab.")
	}
	slot, err := s.borrow(ctx, browser, tab, action.Caller{Role: action.Agent})
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	s.current, s.closed = slot, ""
	m.mu.Unlock()
	s.save()
	return &action.Done{Message: fmt.Sprintf("Tab %s is now the current tab of %s.", in.Tab, in.Session)}, nil
}

func (m *Manager) offer(tab engine.TargetInfo, offered bool) {
	defer m.announce()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.offered[tab.Target] = policy.Domain(tab.URL); !offered {
		delete(m.offered, tab.Target)
	}
}

// isOffered is false once the person has taken the tab to another site. The caller holds the lock.
func (m *Manager) isOffered(target, url string) bool {
	site, offered := m.offered[target]
	return offered && site == policy.Domain(url)
}

func (m *Manager) unshare(ctx context.Context, call *action.Call, in sharedTab) (*action.Done, error) {
	var lent *slot
	m.mu.Lock()
	for _, s := range m.sessions {
		if slot := s.slot(in.Tab); slot != nil && slot.borrowed {
			s.remove(slot)
			lent = slot
		}
	}
	m.mu.Unlock()
	if lent != nil {
		_ = lent.close(ctx) // One that is borrowed is only let go of.
		lent.session.save()
	} else if _, _, tab, err := m.personsTab(in.Tab); err != nil {
		return nil, err
	} else {
		m.offer(tab, false)
	}
	call.Tab = in.Tab
	return &action.Done{Message: fmt.Sprintf("Tab %s is the person's alone.", in.Tab)}, nil
}

// mayUse reports whether the caller may list and take one of the person's tabs.
func (t *Turn) mayUse(target, url string) bool {
	m := t.Session.manager
	m.mu.Lock()
	offered := m.isOffered(target, url)
	m.mu.Unlock()
	return offered || t.seesPersonsTabs()
}
