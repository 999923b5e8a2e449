package assistant

import (
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/session"
)

// tabs are those that the agent may use now.
func (t *turn) tabs() []session.TabInfo { return t.Sessions.TabsOf(t.caller) }

// lend makes the tab that the person has in front the current one, and returns what the agent must
// hear if that fails. handBack lets go of all the person's tabs that were taken since.
func (t *turn) lend() (problem string, handBack func()) {
	held := t.Sessions.Borrowed(t.caller.Session)
	asOwner := func(name string, params object) error {
		return t.Dispatcher.Execute(t.Life, t.owner, action.Request{Action: name, Params: params}).Err()
	}
	var err error
	if t.front != "" && t.Sessions.SessionOf(t.front) == t.caller.Session {
		err = t.execute("tabs", object{"op": "select", "tab": t.front}).Err()
	} else if t.front != "" {
		err = asOwner("share_tab", object{"tab": t.front, "session_id": t.caller.Session})
	}
	if err != nil {
		problem = "The tab that the person is looking at cannot be used: " + action.AsError(err).Message
	}
	return problem, func() {
		t.capturing.Wait()
		for _, tab := range t.Sessions.Borrowed(t.caller.Session) {
			if !slices.Contains(held, tab) && !t.leavesWork {
				_ = asOwner("unshare_tab", object{"tab": tab}) // It fails only for a tab that has gone.
			}
		}
	}
}
