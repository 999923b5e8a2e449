package session

import (
	"context"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/engine"
)

// personWait is how long a call waits for its tab to be handed back. It leaves time to act within the usual timeout.
const personWait = 20 * time.Second

// takeover is the person's spell in a session's tab.
type takeover struct {
	// from is the tab's address at its start.
	from string
	over chan struct{}
}

// The caller of these two holds the lock.
func (slot *slot) isTakenOver() bool { return slot.takeover != nil && !isClosed(slot.takeover.over) }

func (s *Session) isHeld() bool {
	return s.holds > 0 || slices.ContainsFunc(s.slots, (*slot).isTakenOver)
}

// slotOf finds a tab in any session. The caller holds the lock.
func (m *Manager) slotOf(id string) (*slot, error) {
	for _, s := range m.sessions {
		if slot := s.slot(id); slot != nil {
			return slot, nil
		}
	}
	return nil, action.Errorf(action.TabClosed, "That tab has been closed.").WithHint("Choose another one.")
}

// SetTakenOver has actions on a tab wait for the person, or go on. It returns the tab's address.
func (m *Manager) SetTakenOver(id string, taken bool) (url string, err error) {
	defer m.announce()
	m.mu.Lock()
	defer m.mu.Unlock()
	slot, err := m.slotOf(id)
	switch {
	case err != nil:
		return "", err
	case taken == slot.isTakenOver():
	case !taken:
		close(slot.takeover.over)
	case slot.takeover != nil: // The session has yet to hear of the last one.
		slot.takeover = &takeover{slot.takeover.from, make(chan struct{})}
	default:
		slot.takeover = &takeover{slot.url, make(chan struct{})}
	}
	slot.session.used = time.Now()
	return slot.url, nil
}

// TakenOver is a tab that the person has taken over.
func (m *Manager) TakenOver(id string) (*engine.Tab, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	slot, err := m.slotOf(id)
	if err != nil {
		return nil, err
	}
	if !slot.isTakenOver() || slot.tab == nil {
		return nil, action.Errorf(action.Forbidden, "That tab is not yours just now.").WithHint("Take it over first.")
	}
	return slot.tab, nil
}

// yieldToPerson waits while the person has a tab, or the current one. Input is not sent to another page than it was meant for.
func (t *Turn) yieldToPerson(ctx context.Context, id string) error {
	s, m := t.Session, t.Session.manager
	m.mu.Lock()
	slot := s.current
	if id != "" {
		slot = s.slot(id)
	}
	if slot == nil || slot.takeover == nil || t.held.waitsBetweenSteps {
		m.mu.Unlock()
		return nil
	}
	spell := slot.takeover
	m.mu.Unlock()
	patience := personWait
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)*2/3)
	}
	select {
	case <-spell.over:
	case <-ctx.Done():
	case <-time.After(patience):
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if slot.isTakenOver() {
		return action.Errorf(action.NeedsHuman, "The person has taken this tab over, so this was not done.").
			WithHint("Repeat the call to go on waiting for them. Do not do the work in another tab.")
	}
	if t.call.Spec.Quiet { // Its notes reach nobody.
		return nil
	}
	slot.takeover = nil
	if t.call.Spec.Effect == action.ChangesPage && slot.url != spell.from {
		return action.Errorf(action.RefStale, "The person took this tab over, and handed it back on another page. This was not done.").
			WithHint("Look at the page with read_page, then go on.")
	}
	t.call.Note("The person took this tab over for a while, and may have changed the page.")
	return nil
}

// AwaitHandBack is for a run between two steps, where it can wait for as long as the person has one of its session's tabs.
// Its actions then never wait themselves, since half a step would leave a write unjudged. It reports whether the person
// has had a tab, and whether they left it on another page. hasArrived says that the last step has made sure of the page.
func (t *Turn) AwaitHandBack(ctx context.Context, hasArrived bool) (wasTaken, hasMoved bool) {
	s, m := t.Session, t.Session.manager
	t.held.waitsBetweenSteps = true
	m.mu.Lock()
	for _, slot := range s.slots {
		if slot.takeover != nil && hasArrived {
			slot.takeover.from = slot.url
		}
	}
	m.mu.Unlock()
	for ctx.Err() == nil {
		m.mu.Lock()
		isTaken := slices.ContainsFunc(s.slots, (*slot).isTakenOver)
		m.mu.Unlock()
		if !isTaken {
			break
		}
		t.Yield()                          // The browser may have to be reopened with a window.
		time.Sleep(100 * time.Millisecond) // The tab may also be closed, which tells nobody.
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, slot := range s.slots {
		if slot.takeover != nil && !slot.isTakenOver() {
			wasTaken, hasMoved, slot.takeover = true, hasMoved || slot.url != slot.takeover.from, nil
		}
	}
	return wasTaken, hasMoved
}
