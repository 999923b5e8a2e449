package session

import (
	"context"
	"slices"
)

// TabFor is a tab for work on one site: the current one if it is there, else another that is, else
// a new one. The session's actions go on where they were.
func (t *Turn) TabFor(ctx context.Context, isThere func(url string) bool) (id string, err error) {
	s, m := t.Session, t.Session.manager
	m.mu.Lock()
	for _, slot := range slices.Backward(s.slots) {
		if isThere(slot.url) && (id == "" || slot == s.current) {
			id = slot.id
		}
	}
	m.mu.Unlock()
	if id != "" {
		return id, nil
	}
	return t.openBehind(ctx)
}

func (t *Turn) openBehind(ctx context.Context) (id string, err error) {
	// The browser is chosen first, since a session with a tab is bound to the one that it has.
	if _, err := t.choice(); err != nil {
		return "", err
	}
	slot, err := t.Session.addTab()
	if err != nil {
		return "", err
	}
	if err = t.enter(ctx, slot.id, true); err != nil {
		t.Session.manager.mu.Lock()
		t.Session.remove(slot)
		t.Session.manager.mu.Unlock()
	}
	t.Session.save()
	return slot.id, err
}
