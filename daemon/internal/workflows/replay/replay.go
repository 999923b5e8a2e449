// Package replay plays a workflow's steps: it finds each element, sends the action, and checks what came of it.
// A [Player] does that for whoever holds it, and run_workflow makes a run of one.
package replay

import (
	"log/slog"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/workflow"
)

// KindName is the kind of a single run of a workflow.
const KindName = "replay"

// Replays starts runs of workflows, and makes players.
type Replays struct {
	Runner     *run.Runner
	Dispatcher *action.Dispatcher
	Policy     *policy.Policy
	Vault      *secret.Vault
	Library    *workflow.Library
	Pages      session.Pages
	// Tallies keeps how lists last came. A run can do without.
	Tallies *store.Store
	Log     *slog.Logger
	Model   Model
	// MayAskModel reports whether the person lets the model repair a workflow.
	MayAskModel func(name string) bool
	// ScheduledFile is the one that a workflow's schedule adds its new rows to, or "", with the schedule's values.
	ScheduledFile func(name string) (file string, vars map[string]any)

	// opening lets one run at a time choose its tab.
	opening sync.Mutex
	// turns let one run at a time send a write whose list is tallied.
	turns sync.Map
}

// Kind describes these runs to the runner.
func (r *Replays) Kind() run.Kind {
	return run.Kind{Name: KindName, Restore: r.restore, Forget: r.forget}
}

// Actions start a run.
func (r *Replays) Actions() []action.Action {
	start := action.New(action.Spec{
		Name: "run_workflow", Group: "workflows", Effect: action.Manages, WhileReadOnly: true, Listed: true,
		Summary: "Replay a workflow, with no model. It checks each step, and pauses when it is unsure. " +
			"save_workflow {name} makes one of what you have just done by hand.",
		Detail: "It runs in the session's current tab. timeout bounds each step. A loop's rows and what they returned are in result.table.",
	}, r.Start)
	return []action.Action{
		start,
		action.New(action.Spec{
			Name: "point_loop", Group: "studio", Effect: action.OwnerOnly, Summary: "Let the person point at a loop's rows, or at its pager.",
		}, r.pointLoop),
		start.Preset(action.Preset{
			Name: "script_run", Command: "script run", Group: "bulk", Summary: "Run a script once, as run_workflow does.",
		}),
	}
}
