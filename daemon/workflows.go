package daemon

import (
	"log/slog"
	"slices"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/studio"
	"architect-tool/daemon/internal/workflows/bulk"
	"architect-tool/daemon/internal/workflows/export"
	"architect-tool/daemon/internal/workflows/learn"
	"architect-tool/daemon/internal/workflows/observe"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/task"
	"architect-tool/daemon/internal/workflows/trigger"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/internal/home"
)

// workflows are the features that teach, keep and run steps.
type workflows struct {
	library  *workflow.Library
	observer *observe.Observer
	replays  *replay.Replays
	bulk     *bulk.Bulk
	triggers *trigger.Triggers
	tasks    *task.Tasks
	learner  *learn.Learner
	exports  export.Exports
}

func (f *features) openWorkflows(dir home.Dir, hub *events.Hub, logOf func(subsystem string) *slog.Logger) {
	w := &f.workflows
	w.library = &workflow.Library{Home: dir, Policy: f.policy, Events: hub}
	w.observer = &observe.Observer{
		Home: dir, Policy: f.policy, Sessions: f.sessions, Pages: f.browse, Library: w.library, Events: hub, Log: logOf("teaching"),
	}
	w.observer.Recover()
	w.replays = &replay.Replays{
		Runner: f.runner, Dispatcher: &f.dispatcher, Policy: f.policy, Vault: f.vault, Library: w.library, Pages: f.browse, Log: logOf("runs"),
		Model: f.models, Tallies: f.log,
	}
	w.observer.OnTaught = w.replays.NoteTaught
	w.bulk = &bulk.Bulk{
		Home: dir, Store: f.store, Policy: f.policy, Vault: f.vault, Sessions: f.sessions, Library: w.library,
		Runner: f.runner, Replays: w.replays, Dispatcher: &f.dispatcher, Events: hub, Log: logOf("runs"),
	}
	w.triggers = &trigger.Triggers{
		Store: f.store, Policy: f.policy, Vault: f.vault, Library: w.library,
		Runner: f.runner, Replays: w.replays, Bulk: w.bulk, Events: hub, Log: logOf("runs"),
	}
	w.library.Deleting, w.library.Edited, w.library.Arranged = w.triggers.Retire, w.triggers.FollowEdit, w.triggers.Arranged
	w.replays.MayAskModel, w.replays.ScheduledFile = w.triggers.MayAskModel, w.triggers.ScheduledFile
	w.exports = export.Exports{Library: w.library, Policy: f.policy, WithSchedule: w.triggers.Export}
	w.observer.Upgrade()
	w.tasks = &task.Tasks{
		Home: dir, Store: f.store, Policy: f.policy, Vault: f.vault, Library: w.library, Runner: f.runner, Dispatcher: &f.dispatcher,
		NewStepper: func(tabs []string) task.Stepper { return w.replays.Stepper(tabs) },
	}
	w.learner = learn.Open(f.log, f.policy, w.library, logOf("learning"))
	w.library.ByHand, w.learner.OnTaught = w.learner.ByHand, w.replays.NoteTaught
}

func (w *workflows) actions() []action.Action {
	return slices.Concat(w.observer.Actions(), w.library.Actions(), w.exports.Actions(), w.replays.Actions(),
		w.bulk.Actions(), w.triggers.Actions())
}

// lessons are the unsaved demonstrations, as Studio knows them.
func (w *workflows) lessons() []studio.Lesson {
	lessons := []studio.Lesson{}
	for _, status := range w.observer.All() {
		lessons = append(lessons, studio.Lesson(status))
	}
	return lessons
}
