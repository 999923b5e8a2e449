package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
)

// Actions manage tabs, sessions and profiles.
func (m *Manager) Actions() []action.Action {
	return slices.Concat([]action.Action{
		action.New(action.Spec{
			Name: "tabs", Group: "browse", Effect: action.Navigates, Listed: true, Aliases: []string{"list_tabs"},
			Summary: "List, open, select or close your tabs.",
			Detail:  "Selecting changes where your actions go. It never takes the person's focus.",
		}, m.manageTabs),
		action.New(action.Spec{
			Name: "sessions", Group: "sessions", Effect: action.Reads, WhileStopped: true,
			Summary: "The sessions, with their windows and tabs.",
		}, func(ctx context.Context, call *action.Call, _ action.None) (*Overview, error) {
			return m.Overview(ctx, call.Caller), nil
		}),
		action.New(action.Spec{
			Name: "cleanup_sessions", Group: "sessions", Effect: action.Manages, WhileReadOnly: true,
			Summary: "Close idle sessions and their tabs now, or one session.",
			Detail:  "A session that is waiting for the person is never closed. An agent closes only idle sessions and its own.",
		}, m.cleanUp),
		m.popupAction(),
	}, m.sharingActions(), m.profileActions())
}

// Info describes a session.
type Info struct {
	ID       string    `json:"id"`
	Client   string    `json:"client"`
	State    string    `json:"state" enum:"connected,active,idle"`
	Working  bool      `json:"working,omitempty" doc:"It has a call or a run under way."`
	Profile  string    `json:"profile,omitempty"`
	LastUsed time.Time `json:"last_used"`
	Windows  []int     `json:"windows"`
	Tabs     []TabInfo `json:"tabs"`
}

// Overview is all that a caller may see of the browsers.
type Overview struct {
	Sessions []Info    `json:"sessions"`
	Persons  []TabInfo `json:"persons_tabs" doc:"Tabs that no session has. Only the owner sees them."`
	Browser  string    `json:"browser" enum:"closed,hidden,visible,signing_in"`
}

// Text lists the sessions.
func (o *Overview) Text() string {
	var lines []string
	list := func(heading string, tabs []TabInfo) {
		lines = append(lines, heading)
		for _, tab := range tabs {
			lines = append(lines, "  "+tab.line())
		}
	}
	for _, s := range o.Sessions {
		list(fmt.Sprintf("%s: %s, %s, windows %v", s.ID, s.Client, s.State, s.Windows), s.Tabs)
	}
	if len(o.Persons) > 0 {
		list("Not in any session:", o.Persons)
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no sessions.")
}

// Overview describes the sessions that a caller may see.
func (m *Manager) Overview(ctx context.Context, caller action.Caller) *Overview {
	overview := &Overview{Sessions: []Info{}, Persons: []TabInfo{}, Browser: "closed"}
	var homes []*instance
	m.mu.Lock()
	for _, s := range m.latestFirst() {
		if !caller.Reaches(s.name) || s.connections+s.holds+len(s.slots) == 0 {
			continue
		}
		info := Info{ID: s.name, Client: s.client, State: "active", Profile: s.choice.Profile, LastUsed: s.used, Windows: []int{}, Tabs: s.describe()}
		info.Working = s.calls+s.holds > 0
		if s.connections > 0 {
			info.State = "connected"
		} else if s.restored && !info.Working || !s.idleSince(time.Now()).IsZero() {
			info.State = "idle"
		}
		overview.Sessions, homes = append(overview.Sessions, info), append(homes, m.instances[keyOf(s.choice)])
	}
	m.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for _, in := range m.allInstances() {
		if state := in.state(); state != "closed" {
			overview.Browser = state
		}
		browser := in.running()
		if browser == nil {
			continue
		}
		active := browser.Active(ctx)
		place := func(tabs []TabInfo) (windows []int) {
			for i := range tabs {
				tabs[i].Window, tabs[i].Focused = browser.Window(ctx, tabs[i].target), active[tabs[i].target]
				if tabs[i].Window != 0 && !slices.Contains(windows, tabs[i].Window) {
					windows = append(windows, tabs[i].Window)
				}
			}
			return windows
		}
		for i := range overview.Sessions {
			if s := &overview.Sessions[i]; homes[i] == in {
				s.Windows = append(s.Windows, place(s.Tabs)...)
			}
		}
		if caller.Role == action.Owner {
			others := m.personsTabs(browser)
			place(others)
			overview.Persons = append(overview.Persons, others...)
		}
	}
	return overview
}

type cleanUpInput struct {
	OnlyIdle *bool  `json:"only_idle,omitempty" doc:"True by default, unless a session is named."`
	Session  string `json:"session_id,omitempty" is:"positional"`
}

type cleanUpResult struct {
	Closed []string `json:"closed"`
	Kept   []string `json:"kept" doc:"In use, or waiting for the person."`
}

func (r *cleanUpResult) Text() string {
	return fmt.Sprintf("Closed: %s. Kept: %s.", cmp.Or(strings.Join(r.Closed, ", "), "none"), cmp.Or(strings.Join(r.Kept, ", "), "none"))
}

func (m *Manager) cleanUp(_ context.Context, call *action.Call, in cleanUpInput) (*cleanUpResult, error) {
	if own := call.Caller.Own(in.Session); in.Session != "" && m.Exists(own) {
		in.Session = own
	}
	if in.Session != "" && !call.Caller.Reaches(in.Session) {
		return nil, action.Errorf(action.Forbidden, "That session is not yours.").WithHint("Leave session_id out.")
	}
	onlyIdle := *cmp.Or(in.OnlyIdle, new(in.Session == ""))
	result := &cleanUpResult{Closed: []string{}, Kept: []string{}}
	closed := m.closeSessions(func(all []*Session) (closing []*Session) {
		for _, s := range all {
			own := s.name == call.Session
			switch idle := !s.idleSince(time.Now()).IsZero(); {
			case !call.Caller.Reaches(s.name) || in.Session != "" && s.name != in.Session || s.connections+s.holds+len(s.slots) == 0:
			case !s.isHeld() && (idle || !onlyIdle && (own || call.Caller.Role == action.Owner)):
				closing = append(closing, s)
			default:
				result.Kept = append(result.Kept, s.name)
			}
		}
		return closing
	})
	if result.Closed = append(result.Closed, closed...); in.Session != "" && len(closed)+len(result.Kept) == 0 {
		return nil, errNoSession(in.Session)
	}
	return result, nil
}

// CloseAllOf closes every session that a caller reaches, in use or not.
func (m *Manager) CloseAllOf(caller action.Caller) {
	m.closeSessions(func(all []*Session) []*Session {
		return slices.DeleteFunc(all, func(s *Session) bool { return !caller.Reaches(s.name) })
	})
}

// OfClients names the sessions of the programs on this machine whose names fit.
func (m *Manager) OfClients(fit func(client string) bool) (names []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, s := range m.sessions {
		if s.token == "" && fit(s.client) {
			names = append(names, name)
		}
	}
	return names
}

// Tokens are the ids of the issued tokens that have tabs, or runs that hold a session.
func (m *Manager) Tokens() (ids []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		if s.token != "" && len(s.slots)+s.holds > 0 && !slices.Contains(ids, s.token) {
			ids = append(ids, s.token)
		}
	}
	return ids
}

func errNoSession(name string) error {
	return action.Errorf(action.NotFound, "There is no session %.80q.", name).WithHint("sessions lists them.")
}
