package chat

import (
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
)

// tabs are those that the agent may use now.
func (t *turn) tabs() []session.TabInfo { return t.Sessions.TabsOf(t.caller) }

// lend makes the tab that the person has in front the current one, and returns what the agent must
// hear if that fails. handBack lets go of all the person's tabs that were taken since.
func (t *turn) lend() (problem string, handBack func()) {
	t.lending.Lock()
	defer t.lending.Unlock()
	held := t.Sessions.Borrowed(t.caller.Session)
	var err error
	if t.front != "" && t.Sessions.SessionOf(t.front) == t.caller.Session {
		err = t.execute("tabs", object{"op": "select", "tab": t.front}).Err()
	} else if t.front != "" {
		err = t.asOwner("share_tab", object{"tab": t.front, "session_id": t.caller.Session})
	}
	if err != nil {
		problem = "The tab that the person is looking at cannot be used: " + action.AsError(err).Message
	}
	return problem, func() {
		t.capturing.Wait()
		taken := slices.DeleteFunc(t.Sessions.Borrowed(t.caller.Session), func(tab string) bool { return slices.Contains(held, tab) })
		if inUse := t.handBack(taken, false); inUse {
			go t.handBackLater(taken)
		}
	}
}

func (t *turn) asOwner(name string, params object) error {
	return t.Dispatcher.Execute(t.Life, t.owner, action.Request{Action: name, Params: params}).Err()
}

// handBack lets go of tabs, unless a run may be using them or, if it is late, another turn.
func (t *turn) handBack(tabs []string, isLate bool) (inUse bool) {
	t.lending.Lock()
	defer t.lending.Unlock()
	t.mu.Lock()
	next := t.live()
	t.mu.Unlock()
	if len(tabs) > 0 && (len(t.work()) > 0 || isLate && next != nil) {
		return true
	}
	for _, tab := range t.Sessions.Borrowed(t.caller.Session) {
		if slices.Contains(tabs, tab) {
			_ = t.asOwner("unshare_tab", object{"tab": tab}) // It fails only for a tab that has gone.
		}
	}
	return false
}

func (t *turn) handBackLater(tabs []string) {
	for t.Life.Err() == nil && t.handBack(tabs, true) {
		time.Sleep(time.Second / 2)
	}
}
