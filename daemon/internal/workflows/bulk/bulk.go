// Package bulk runs a workflow over many items, in parallel tabs and browsers, and sends no item twice.
package bulk

import (
	"log/slog"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/internal/home"
)

const kindName = "bulk"

// Bulk starts runs of many items, and says what came of each.
type Bulk struct {
	Home       home.Dir
	Store      *store.Store
	Policy     *policy.Policy
	Vault      *secret.Vault
	Sessions   *session.Manager
	Library    *workflow.Library
	Runner     *run.Runner
	Replays    *replay.Replays
	Dispatcher *action.Dispatcher
	Events     *events.Hub
	Log        *slog.Logger

	// claiming lets one item at a time see that no other run has sent its values, and send them.
	claiming sync.Mutex
}

// Kind describes these runs to the runner.
func (s *Bulk) Kind() run.Kind {
	return run.Kind{Name: kindName, Restore: s.restore, Upgrade: s.upgrade, Forget: s.deleteBatch}
}

// Actions start such runs, and follow their items.
func (s *Bulk) Actions() []action.Action {
	studio := func(name, summary string) action.Spec {
		return action.Spec{Name: name, Group: "studio", Effect: action.OwnerOnly, Quiet: true, WhileStopped: true, Summary: summary}
	}
	dispatch := action.New(action.Spec{
		Name: "dispatch", Group: "bulk", Effect: action.Manages, WhileReadOnly: true,
		Summary: "Run a script or workflow over many items, in parallel tabs. No item is sent twice.",
	}, s.dispatch)
	return []action.Action{
		dispatch.Without("tasks"),
		dispatch.Without("script", "items_file", "sheet", "encoding", "columns", "items", "vars", "origin").Preset(action.Preset{
			Name: "run_tasks", Summary: "Queue unlike jobs, as dispatch does. One that failed before it sent anything is tried twice more.",
		}),
		action.New(action.Spec{
			Name: "agent_status", Group: "bulk", Effect: action.Reads, WhileStopped: true, WhileReadOnly: true,
			Summary: "The results of a dispatch, item by item, as they come.",
		}, s.results),
		action.New(studio("studio_rows", "The items of a dispatch, with their values and states."), s.rows),
		action.New(studio("preview_items", "The columns and first rows of a file of items, and which column each variable would take."),
			s.preview),
	}
}

// RunsOf are the runs that use a workflow, and are running or paused.
func (s *Bulk) RunsOf(name string) []*run.Handle {
	return slices.DeleteFunc(s.Runner.OfKind(kindName), func(h *run.Handle) bool {
		b := h.Job().(*job).live.Load()
		return b == nil || !slices.ContainsFunc(b.scripts, func(script string) bool { return strings.EqualFold(script, name) })
	})
}
