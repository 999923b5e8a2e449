// Package trigger starts workflows in the ways that the person sets up: by a schedule, or as a tool of an AI app.
// It keeps those, and the runs, with a workflow that is edited, renamed or deleted.
package trigger

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/bulk"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
)

const settingsPrefix = "standing:"

// Triggers keeps each workflow's settings, and starts the runs that they ask for.
type Triggers struct {
	Store   *store.Store
	Policy  *policy.Policy
	Vault   *secret.Vault
	Library *workflow.Library
	Runner  *run.Runner
	Replays *replay.Replays
	Bulk    *bulk.Bulk
	Events  *events.Hub
	Log     *slog.Logger

	// editing lets one change of the settings follow another.
	editing sync.Mutex
}

// Settings are what the person has arranged for a workflow. They are not in the workflow's file, so
// that none can arrange them for itself.
type Settings struct {
	Name     string         `json:"name"`
	Pinned   bool           `json:"pinned" doc:"AI apps see it as a tool of its own."`
	Schedule *Schedule      `json:"schedule,omitempty"`
	Repairs  bool           `json:"model_repairs,omitempty" doc:"A model may say which element a changed one has become."`
	Spare    map[string]any `json:"spare_vars,omitempty" doc:"The schedule's values for variables that an edit took out."`
}

// Text says how the workflow can be started.
func (s *Settings) Text() string {
	tool, schedule := "is not a tool of its own", "has no schedule"
	if s.Pinned {
		tool = "is a tool of its own in AI apps"
	}
	if s.Schedule != nil {
		schedule = fmt.Sprintf("runs every %s, next at %s", s.Schedule.Every, s.Schedule.Next.Local().Format("2006-01-02 15:04"))
	}
	text := fmt.Sprintf("%q %s, and %s.", s.Name, tool, schedule)
	if s.Repairs {
		text += " A model may propose its repairs."
	}
	return text
}

func (t *Triggers) all() []Settings {
	all, err := store.All[Settings](t.Store, settingsPrefix)
	if err != nil {
		t.Log.Warn("schedules could not be read", "error", err)
	}
	return all
}

func (t *Triggers) settingsOf(name string) Settings {
	all := t.all()
	if at := slices.IndexFunc(all, func(s Settings) bool { return strings.EqualFold(s.Name, name) }); at >= 0 {
		return all[at]
	}
	return Settings{Name: name}
}

// Arranged reports whether a workflow is scheduled or pinned.
func (t *Triggers) Arranged(name string) bool {
	s := t.settingsOf(name)
	return s.Pinned || s.Schedule != nil
}

// edit changes a workflow's settings.
func (t *Triggers) edit(name string, change func(*Settings)) (*Settings, error) {
	t.editing.Lock()
	defer t.editing.Unlock()
	s := t.settingsOf(name)
	change(&s)
	var value any
	if s.Pinned || s.Schedule != nil || s.Repairs {
		value = s
	}
	defer t.Events.Publish("workflows", events.Everyone, nil)
	return &s, t.Store.Put(settingsPrefix+strings.ToLower(name), value)
}

// Actions are the person's alone.
func (t *Triggers) Actions() []action.Action {
	spec := func(name, summary string) action.Spec {
		return action.Spec{Name: name, Group: "workflows", Effect: action.OwnerOnly, WhileStopped: true, Summary: summary}
	}
	studio := func(name, summary string) action.Spec {
		return action.Spec{Name: name, Group: "studio", Effect: action.OwnerOnly, Quiet: true, WhileStopped: true, Summary: summary}
	}
	return []action.Action{
		action.New(spec("pin_workflow", "Show a workflow to AI apps as a tool of its own."), t.pin),
		action.New(spec("schedule_workflow", "Run a workflow by itself, while the daemon is running."), t.schedule),
		action.New(spec("allow_model_repairs", "Let your model say which element a workflow's changed one has become."), t.allowRepairs),
		action.New(spec("rename_workflow", "Give a workflow another name. It keeps its runs, its schedule and its tool."), t.rename),
		action.New(studio("studio_workflows", "The library as Studio shows it."), t.overview),
		action.New(studio("studio_workflow", "One workflow with its runs."), t.view),
	}
}
