// Package studio holds the actions behind Studio: its state, the first run, AI apps and settings.
package studio

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
	"architect-tool/internal/notice"
	"architect-tool/internal/system"
	"architect-tool/internal/version"
	"architect-tool/onboarding"
)

const progressKey = "studio:progress"

// Lesson is how a demonstration stands.
type Lesson struct {
	Status     string   `json:"status" enum:"idle,observing,done_received,cancelled"`
	Task       string   `json:"task,omitempty" doc:"Empty when there is no demonstration."`
	Session    string   `json:"session,omitempty"`
	Tab        string   `json:"tab,omitempty"`
	EventCount int      `json:"event_count"`
	Gaps       []string `json:"gaps" doc:"What could not be recorded."`
	Steps      []string `json:"steps" doc:"The steps so far, in plain words."`
	Recovered  bool     `json:"recovered,omitempty" doc:"The daemon ended before it was saved, so the person should say whether to keep it."`
}

// Connection is an app's request to connect from elsewhere.
type Connection struct {
	Code      string    `json:"code" doc:"The one that the app's page shows."`
	App       string    `json:"app" doc:"What it calls itself, which proves nothing."`
	ReturnsTo string    `json:"returns_to" doc:"Who gets the access."`
	ReadOnly  bool      `json:"read_only,omitempty" doc:"It asks only to read."`
	Time      time.Time `json:"time"`
}

// Setup is what Studio's actions work with.
type Setup struct {
	Home     home.Dir
	Store    *store.Store
	Policy   *policy.Policy
	Journal  *journal.Journal
	Sessions *session.Manager
	Runner   *run.Runner
	Events   *events.Hub
	Log      *slog.Logger
	Notices  *notice.Board
	// Connecting are the apps that ask to connect from elsewhere.
	Connecting func() []Connection
	// Lessons are the demonstrations that have not been saved.
	Lessons func() []Lesson
	// PagesPort is where the practice site is served, or 0.
	PagesPort func() int
	// Link gives an address that opens Studio once.
	Link func(action.Caller) string
	// Checks are those of the files and settings that only their feature can judge.
	Checks []func() error
	// Documents are those that agents have written: the address of each, by its file.
	Documents func() map[string]string

	window questionWindow
	// unwellAt is when a check last failed. A call that failed before then is explained by the check, for as long as that does.
	unwellAt atomic.Int64
}

// Start begins to announce cards, and to refuse the AI apps that are switched off.
func (s *Setup) Start(ctx context.Context) {
	s.window.life, s.Policy.ShowCards = ctx, s.showCards
	s.Policy.IsSwitchedOff = func(client string) bool { return onboarding.IsSwitchedOff(s.Home, client) }
	go s.notify(ctx)
	go s.keepGoodSettings(ctx)
}

// progress is what Studio remembers.
type progress struct {
	Step     int      `json:"step" doc:"The step of the first run that is showing, from 0."`
	Finished bool     `json:"finished"`
	Seen     []string `json:"seen" doc:"The help that has been dismissed."`
	Theme    string   `json:"theme" enum:"system,light,dark"`
}

type state struct {
	session.Overview
	Version     string            `json:"version"`
	Policy      policy.State      `json:"policy"`
	Cards       []policy.Card     `json:"cards"`
	Notices     []notice.Notice   `json:"notices" doc:"What happened to the daemon's own files."`
	Connecting  []Connection      `json:"connecting" doc:"The apps that ask to connect from elsewhere."`
	Handovers   []run.Run         `json:"handovers"`
	Runs        []run.Run         `json:"runs" doc:"The workflows that are running or paused."`
	Lessons     []Lesson          `json:"lessons" doc:"The demonstrations that have not been saved."`
	Progress    progress          `json:"progress"`
	PracticeURL string            `json:"practice_url"`
	Names       map[string]string `json:"names" doc:"What to call each client."`
}

func owners(name, summary string, quiet bool) action.Spec {
	return action.Spec{Name: name, Group: "studio", Effect: action.OwnerOnly, Summary: summary, Quiet: quiet, WhileStopped: true}
}

// Actions are Studio's.
func (s *Setup) Actions() []action.Action {
	return slices.Concat([]action.Action{
		action.New(owners("studio_state", "All that Studio shows, but for the log.", true), s.state),
		action.New(owners("save_studio_progress", "Remember where the person is in Studio.", true),
			func(_ context.Context, _ *action.Call, in progress) (*progress, error) {
				return &in, s.Store.Put(progressKey, in)
			}),
		action.New(owners("check_health", "The health list.", true), s.health),
		action.New(owners("self_test", "Run the main job on the practice site, and save a report in Downloads.", false), s.selfTest),
	}, s.appActions(), s.browserActions(), s.watchActions(), s.settingActions(), s.fileActions(), s.keptActions())
}

func (s *Setup) state(ctx context.Context, call *action.Call, _ action.None) (*state, error) {
	s.window.noteLook(call.Caller)
	now := &state{
		Overview: *s.Sessions.Overview(ctx, call.Caller), Version: version.String(), Policy: s.Policy.State(), Cards: s.Policy.Cards(),
		Handovers: s.Runner.Handovers(), Runs: s.Runner.Live(), Lessons: s.Lessons(), Connecting: s.Connecting(),
		Progress: progress{Seen: []string{}, Theme: "system"}, PracticeURL: s.practiceURL(), Notices: s.Notices.All(), Names: map[string]string{},
	}
	if saved, _ := store.All[progress](s.Store, progressKey); len(saved) > 0 {
		now.Progress = saved[0]
	}
	for client := range s.Journal.Contacts() {
		_, now.Names[client] = onboarding.AppOfClient(client)
	}
	for _, connected := range now.Sessions {
		_, now.Names[connected.Client] = onboarding.AppOfClient(connected.Client)
	}
	return now, nil
}

type health struct {
	Checks  []onboarding.Check `json:"checks"`
	Stopped bool               `json:"stopped"`
	Faults  []string           `json:"faults,omitempty" doc:"What the daemon's features find wrong with their files. It is among the checks too."`
}

type healthInput struct {
	Afresh bool `json:"afresh,omitempty" doc:"Start the browser on trial, even if it has started before."`
}

func (s *Setup) health(ctx context.Context, call *action.Call, in healthInput) (*health, error) {
	situation := onboarding.Situation{
		Home: s.Home, Browser: call.Caller.Browser, Afresh: in.Afresh, Stopped: s.Policy.State().Stopped, Tied: system.EndsWithStarter(),
		LastStart: s.Sessions.LastFailure(call.Caller.Browser),
	}
	for _, check := range s.Checks {
		if err := check(); err != nil {
			situation.Faults = append(situation.Faults, action.AsError(err).Message)
		}
	}
	checks := onboarding.Health(ctx, situation)
	if slices.ContainsFunc(checks, func(c onboarding.Check) bool { return c.Level == onboarding.Failed }) {
		s.unwellAt.Store(time.Now().UnixNano())
	}
	config.KeepIfGood(s.Home)
	return &health{checks, situation.Stopped, situation.Faults}, nil
}
