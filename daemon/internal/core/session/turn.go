package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/engine"
)

// Turn is what a call holds while it runs.
type Turn struct {
	Session *Session
	// Tab is set for a page action.
	Tab *engine.Tab

	call *action.Call
	held *holdings
}

// Pages lends a tab's page to a call, under its caller's rules. An empty tab is the current one.
type Pages interface {
	Look(ctx context.Context, call *action.Call, tab string, use func(context.Context, *engine.Page) error) error
}

// holdings are shared by a call and its steps, and released when the outermost ends.
type holdings struct {
	taken    map[any]bool
	releases []func()
	// waitsBetweenSteps says that the work makes way for the person at points of its own choosing.
	waitsBetweenSteps bool
}

func (h *holdings) take(what any, acquire func() error, release func()) error {
	if h.taken[what] {
		return nil
	}
	if err := acquire(); err != nil {
		return err
	}
	h.taken[what], h.releases = true, append(h.releases, release)
	return nil
}

func (h *holdings) release() {
	for _, release := range slices.Backward(h.releases) {
		release()
	}
	h.releases = nil
	clear(h.taken)
}

// Of is the turn of a call that is running.
func Of(call *action.Call) *Turn { return call.Turn.(*Turn) }

// Take gives a call its session and, for a page action, its tab.
func (m *Manager) Take(ctx context.Context, call *action.Call) (func(), error) {
	turn := &Turn{call: call, held: &holdings{taken: map[any]bool{}}}
	if call.Turn = turn; call.Parent != nil {
		turn.held = Of(call.Parent).held
	}
	if call.Spec.Quiet && !call.Spec.Page {
		return func() {}, nil
	}
	if !call.Spec.Quiet && !call.Spec.Verbatim && call.Caller.Token == "" && !call.InBackground() {
		for _, notice := range m.Notices(call.Caller.Role) {
			call.Note("%s", notice)
		}
	}
	moved := ""
	if call.Parent == nil && !call.InBackground() {
		moved = m.FollowSettings(call.Session, call.Caller)
	}
	m.mu.Lock()
	s := m.named(call.Session, call.Caller)
	returns := !s.idleSince(time.Now()).IsZero()
	s.calls++
	s.used, s.left, s.restored, turn.Session = time.Now(), false, false, s
	m.mu.Unlock()
	if !call.Spec.Verbatim && (moved == movedNotice || moved != "" && call.Spec.Page) {
		call.Note("%s", moved)
	}
	s.limitTo(call.Caller.Sites)
	if returns {
		m.tellGroups()
	}
	release := func() {
		if call.Parent == nil {
			turn.held.release()
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		s.used = time.Now()
		if s.calls--; s.calls+s.connections+s.holds+len(s.slots) == 0 && s.closed == "" && m.sessions[s.name] == s {
			delete(m.sessions, s.name)
		}
	}
	if call.Spec.Page {
		id, _ := call.Params["tab"].(string)
		_, leaves := call.Params["url"]
		err := turn.yieldToPerson(ctx, id)
		if err == nil {
			err = turn.enter(ctx, id, leaves && call.Spec.Effect == action.Navigates)
		}
		if err == nil {
			err = turn.yieldToPerson(ctx, id) // They may have taken it while this call waited for its turn.
		}
		if err != nil {
			release()
			return nil, err
		}
	}
	return release, nil
}

// choice is the session's browser, as this caller would start it.
func (t *Turn) choice() (action.BrowserChoice, error) {
	m, s, asked := t.Session.manager, t.Session, t.call.Caller.Browser
	wanted, err := m.resolve(asked)
	if err != nil {
		return wanted, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if keyOf(wanted) != keyOf(s.choice) && len(s.slots) > 0 {
		switch {
		case !namesBrowser(asked):
			wanted.Mode, wanted.Profile, wanted.UserDataDir, wanted.Address = s.choice.Mode, s.choice.Profile, s.choice.UserDataDir, s.choice.Address
			wanted.Pool = s.choice.Pool
		case slices.ContainsFunc(s.slots, func(slot *slot) bool { return slot.tab != nil }):
			return wanted, action.Errorf(action.BadRequest, "The session %s has tabs open in another browser or profile.", s.name).WithHint("Name another session with --session, or close its tabs first.")
		default:
			s.slots, s.current = nil, nil
		}
	}
	if keyOf(wanted) == keyOf(s.choice) && len(s.slots) > 0 {
		wanted.ChromePath = cmp.Or(wanted.ChromePath, s.choice.ChromePath)
	}
	if len(s.slots) == 0 {
		s.pinned = namesBrowser(asked)
	}
	s.choice = wanted
	return wanted, nil
}

// Browser starts the session's browser if need be, and keeps it from being relaunched under the call.
func (t *Turn) Browser(ctx context.Context) (*engine.Browser, error) {
	choice, err := t.choice()
	if err != nil {
		return nil, err
	}
	in := t.Session.manager.instanceFor(choice)
	if choice.Window == action.WindowVisible && !t.held.taken[in] {
		if _, err := in.show(ctx, choice); err != nil {
			return nil, err
		}
	}
	if err := t.held.take(in, func() error { return in.gate.Acquire(ctx, 1) }, func() { in.gate.Release(1) }); err != nil {
		return nil, action.Errorf(action.BrowserUnavailable, "The browser is being reopened.").WithHint("Try again in a moment.")
	}
	return in.ensure(ctx, choice)
}

// enter waits for a tab's turn. leaves says that the call will take the tab to another page.
func (t *Turn) enter(ctx context.Context, id string, leaves bool) error {
	browser, err := t.Browser(ctx)
	if err != nil {
		return err
	}
	slot, err := t.find(ctx, browser, id, leaves)
	if err != nil {
		return err
	}
	m := t.Session.manager
	t.call.Tab = slot.id
	if !t.call.Spec.Urgent || slot.live() == nil {
		if err := t.held.take(slot, func() error { return wait(ctx, slot.turn) }, func() { <-slot.turn }); err != nil {
			return action.Errorf(action.Timeout, "Tab %s is still busy with an earlier action, so this one was not started.", slot.id).WithHint("Try again, or use reload to interrupt it.")
		}
	}
	if err := t.revive(ctx, slot, leaves); err != nil {
		return err
	}
	m.mu.Lock()
	t.Session.last = slot
	m.mu.Unlock()
	if !leaves {
		t.call.URL = t.Tab.Site()
	}
	return nil
}

func wait(ctx context.Context, turn chan struct{}) error {
	select {
	case turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// live is the slot's tab, if it still has one. It does not wait for the news of a tab's end.
func (slot *slot) live() *engine.Tab {
	m := slot.session.manager
	m.mu.Lock()
	tab := slot.tab
	m.mu.Unlock()
	if tab != nil && tab.Fate() != engine.Alive {
		slot.session.Changed(tab)
		return nil
	}
	return tab
}

// revive reopens a tab that was lost, and says so. Input that was meant for the old page is not sent.
func (t *Turn) revive(ctx context.Context, slot *slot, leaves bool) error {
	m := t.Session.manager
	if t.Tab = slot.live(); t.Tab == nil {
		m.mu.Lock()
		closed := t.Session.slot(slot.id) == nil
		m.mu.Unlock()
		if closed {
			return errClosed(slot.id)
		}
		browser, err := t.Browser(ctx)
		if err == nil {
			err = slot.reopen(ctx, browser, !leaves)
		}
		if err != nil {
			return err
		}
		if t.Tab = slot.live(); t.Tab == nil {
			return action.Errorf(action.BrowserUnavailable, "The browser ended as the tab was opened.").WithHint("Try again.")
		}
	}
	m.mu.Lock()
	lost := slot.lost
	told := fmt.Sprintf("%s. Tab %s was reopened at its address; its refs and anything unsaved are gone.", lost, slot.id)
	if slot.lost = ""; slot.survived {
		told = fmt.Sprintf("%s. Tab %s is as it was, but its refs are gone.", lost, slot.id)
	}
	m.mu.Unlock()
	switch {
	case lost == "":
	case leaves:
		t.call.Note("%s.", lost)
	case t.call.Spec.Effect == action.ChangesPage:
		return action.Errorf(action.BrowserUnavailable, "%s This action was not done.", told).WithHint("Look at the page with read_page, then go on.")
	default:
		t.call.Note("%s", told)
	}
	return nil
}

func errClosed(id string) error {
	return action.Errorf(action.TabClosed, "Tab %s was closed.", id).WithHint("navigate opens a new one; tabs lists and selects the others.")
}

// find is the slot that a call means. A session's first tab is opened as it is needed.
func (t *Turn) find(ctx context.Context, browser *engine.Browser, id string, leaves bool) (*slot, error) {
	s, m := t.Session, t.Session.manager
	if id != "" {
		return t.named(ctx, browser, id)
	}
	if err := wait(ctx, s.opening); err != nil {
		return nil, err
	}
	defer func() { <-s.opening }()
	m.mu.Lock()
	current := s.current
	m.mu.Unlock()
	if current != nil {
		current.live()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.current == nil && s.closed != "" && !leaves {
		return nil, errClosed(s.closed)
	}
	if s.current == nil {
		if s.closed != "" {
			t.call.Note("Tab %s was closed, so this is a new one.", s.closed)
		}
		s.current, s.closed = s.add(m.nextTab()), ""
	}
	return s.current, nil
}

// named finds a tab by its id, among those that the caller may use.
func (t *Turn) named(ctx context.Context, browser *engine.Browser, id string) (*slot, error) {
	s, m := t.Session, t.Session.manager
	m.mu.Lock()
	own, anothers := s.slot(id), false
	for _, other := range m.sessions {
		anothers = anothers || other.slot(id) != nil
	}
	m.mu.Unlock()
	switch {
	case own != nil:
		return own, nil
	case anothers:
		return nil, action.Errorf(action.Forbidden, "Tab %s belongs to another session.", id).WithHint("tabs lists your own.")
	}
	if browser != nil {
		for _, other := range m.others(browser) {
			if personsID(other) != id {
				continue
			}
			if !t.mayUse(other.Target, other.URL) {
				return nil, action.Errorf(action.Forbidden, "That tab is the person's own.").WithHint("Ask them to share it, in Studio or the extension.")
			}
			return s.borrow(ctx, browser, other, t.call.Caller)
		}
	}
	var number int
	if _, err := fmt.Sscanf(id, "t%d", &number); err == nil && number > 0 && number <= m.tabs.Last() {
		return nil, errClosed(id)
	}
	return nil, action.Errorf(action.NotFound, "There is no tab %.40q.", id).WithHint("tabs lists them.")
}

func (t *Turn) seesPersonsTabs() bool {
	return t.call.Caller.Role == action.Owner || t.call.Caller.SeesTabs || t.Session.manager.Policy.State().ShareTabs
}

func personsID(tab engine.TargetInfo) string {
	return "p" + strings.ToLower(tab.Target[:min(len(tab.Target), 8)])
}

// borrow adds one of the person's tabs to the session.
func (s *Session) borrow(ctx context.Context, browser *engine.Browser, tab engine.TargetInfo, by action.Caller) (*slot, error) {
	if _, err := s.manager.Policy.Address(by, tab.URL); err != nil {
		return nil, err
	}
	s.manager.mu.Lock()
	slot := s.add(personsID(tab))
	slot.url, slot.target, slot.borrowed = tab.URL, tab.Target, true
	s.manager.mu.Unlock()
	err := slot.reopen(ctx, browser, true)
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	if err != nil {
		s.remove(slot)
		return nil, err
	}
	delete(s.manager.offered, tab.Target)
	return slot, nil
}

// Yield gives up the tabs that the call and those around it hold, for work that goes on beside them.
func (t *Turn) Yield() { t.held.release() }

// Address is where the session's current tab is, or "". It starts no browser.
func (t *Turn) Address() string {
	t.Session.manager.mu.Lock()
	defer t.Session.manager.mu.Unlock()
	if t.Session.current == nil {
		return ""
	}
	return t.Session.current.url
}

// CurrentTab is the id of the session's current tab, or "".
func (t *Turn) CurrentTab() string {
	t.Session.manager.mu.Lock()
	defer t.Session.manager.mu.Unlock()
	if t.Session.current == nil {
		return ""
	}
	return t.Session.current.id
}

// IsAwake reports whether the session's current tab has its page, and would not have to be reopened.
func (t *Turn) IsAwake() bool {
	t.Session.manager.mu.Lock()
	current := t.Session.current
	t.Session.manager.mu.Unlock()
	return current != nil && current.live() != nil
}

// Show puts a tab, or the current one, before the person. It is the one thing that takes the focus.
// Where there can be no window, the reply says so.
func (t *Turn) Show(ctx context.Context, id string) error {
	err := t.handOver(ctx, id)
	if ctx.Err() != nil || err != nil && action.AsError(err).Code != action.BrowserUnavailable {
		return cmp.Or(err, ctx.Err())
	} else if err != nil {
		t.call.Note("The tab could not be shown (%s) The request is in Studio.", action.AsError(err).Message)
	}
	return nil
}

func (t *Turn) handOver(ctx context.Context, id string) error {
	choice, err := t.choice()
	if err != nil {
		return err
	}
	t.held.release() // A relaunch waits for every action, this one's parent included.
	if _, err := t.Session.manager.instanceFor(choice).show(ctx, choice); err != nil {
		return err
	}
	if err := t.enter(ctx, id, false); err != nil {
		return err
	}
	defer t.held.release()
	return t.Tab.BringToFront(ctx)
}
