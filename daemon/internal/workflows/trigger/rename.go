package trigger

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
)

// liveRunsOf are the runs of a workflow that are running or paused.
func (t *Triggers) liveRunsOf(name string) []*run.Handle {
	single := t.Runner.Select(func(r run.Record) bool {
		return r.Kind == replay.KindName && !r.IsOver() && strings.EqualFold(r.Workflow, name)
	})
	return append(single, t.Bulk.RunsOf(name)...)
}

// Retire readies a workflow for its deletion: it ends its runs, and drops its settings, which another of its
// name must not inherit.
func (t *Triggers) Retire(ctx context.Context, call *action.Call, name string) error {
	live := t.liveRunsOf(name)
	if slices.ContainsFunc(live, func(h *run.Handle) bool { return !call.Caller.Reaches(h.Record().Session) }) {
		return action.Errorf(action.Forbidden, "Someone else is in the middle of a run of %q, so it was not deleted.", name).
			WithHint("Try again when that has ended, or ask the person.")
	}
	if _, err := t.edit(name, func(s *Settings) { *s = Settings{} }); err != nil {
		return err
	}
	for _, h := range live {
		h.Stop(ctx, "Its workflow was deleted.")
		call.Note("Its run was stopped: %s", h.Record().Line())
	}
	return nil
}

type renameInput struct {
	workflow.Named
	To string `json:"to" doc:"Its new name." is:"positional"`
}

func (t *Triggers) rename(ctx context.Context, call *action.Call, in renameInput) (*Settings, error) {
	w, err := t.Library.Load(in.Name)
	if err = cmp.Or(err, workflow.CheckName(in.To)); err != nil {
		return nil, err
	}
	old, settings := w.Name, t.settingsOf(w.Name)
	call.Target = old
	if slices.ContainsFunc(t.Library.Names(), func(name string) bool { return name != old && strings.EqualFold(name, in.To) }) {
		return nil, action.Errorf(action.BadRequest, "There is a workflow called “%s” already.", in.To).WithHint("Choose another name.")
	}
	if len(t.liveRunsOf(old)) > 0 {
		return nil, action.Errorf(action.BadRequest, "“%s” is in the middle of a run.", old).WithHint("Let it finish, or stop it.")
	}
	w.Name = in.To
	moves := []func() error{
		func() error {
			return cmp.Or(t.Library.CopyHistory(old, in.To), t.Library.Save(w, "Renamed from “"+old+"”"))
		},
		func() error {
			return cmp.Or(t.Bulk.RenameSentRows(old, in.To), t.Replays.RenameFinishedRows(old, in.To))
		},
		func() error { return call.Step(ctx, "delete_workflow", map[string]any{"name": old}).Err() },
	}
	// Names that differ only in case are one file, so the old one must go first.
	if strings.EqualFold(old, in.To) {
		slices.Reverse(moves)
	}
	for _, move := range moves {
		if err := move(); err != nil {
			return nil, err
		}
	}
	for _, h := range t.Runner.Select(func(ended run.Record) bool { return ended.IsOver() && strings.EqualFold(ended.Workflow, old) }) {
		_ = h.Rename(in.To) // Then it has its old name after a restart.
	}
	return t.edit(in.To, func(s *Settings) { *s, s.Name = settings, in.To })
}
