package session

import (
	"context"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/engine"
	"architect-tool/internal/config"
)

// busyFor is how long after its last call a session still shows as working.
const busyFor = 5 * time.Second

type popupInput struct {
	Target string `json:"target,omitempty" doc:"The debugger's id of the tab to describe."`
}

type popupSession struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	State string `json:"state" enum:"working,waiting,idle"`
	Tabs  int    `json:"tabs"`
}

type popupTab struct {
	ID      string `json:"id"`
	Persons bool   `json:"persons"`
	Offered bool   `json:"offered" doc:"Any agent may take it."`
	Session string `json:"session,omitempty" doc:"The session that has it."`
	User    string `json:"user,omitempty" doc:"That session's title."`
}

type popupState struct {
	Connected bool           `json:"connected"`
	Selected  bool           `json:"selected" doc:"The settings choose the extension."`
	Policy    policy.State   `json:"policy"`
	Sessions  []popupSession `json:"sessions"`
	Tab       *popupTab      `json:"tab,omitempty"`
}

func (m *Manager) popupAction() action.Action {
	return action.New(action.Spec{
		Name: "extension_state", Group: "studio", Effect: action.OwnerOnly, Quiet: true, WhileStopped: true,
		Summary: "All that the extension's popup shows.",
	}, m.popupState)
}

func (m *Manager) popupState(_ context.Context, _ *action.Call, in popupInput) (*popupState, error) {
	settings, _ := config.Load(m.Home) // A broken file gives the defaults.
	browser := m.relayed().running()
	state := &popupState{Connected: browser != nil, Selected: settings.Browser == extensionMode, Policy: m.Policy.State(), Sessions: []popupSession{}}
	var others []engine.TargetInfo
	if browser != nil {
		others = m.others(browser)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(others, func(tab engine.TargetInfo) bool { return tab.Target == in.Target }); i >= 0 {
		state.Tab = &popupTab{ID: personsID(others[i]), Persons: true, Offered: m.isOffered(in.Target, others[i].URL) || state.Policy.ShareTabs}
	}
	for _, s := range m.inExtension() {
		shown := popupSession{s.name, s.title(), "waiting", len(s.slots)}
		if !s.idleSince(time.Now()).IsZero() {
			shown.State = "idle"
		} else if s.calls+s.holds > 0 || time.Since(s.used) < busyFor {
			shown.State = "working"
		}
		state.Sessions = append(state.Sessions, shown)
		for _, slot := range s.slots {
			if in.Target != "" && slot.target == in.Target {
				state.Tab = &popupTab{ID: slot.id, Persons: slot.borrowed, Session: s.name, User: shown.Title}
			}
		}
	}
	return state, nil
}
