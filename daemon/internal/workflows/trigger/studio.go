package trigger

import (
	"context"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/workflow"
)

type entry struct {
	workflow.Summary
	Pinned   bool      `json:"pinned"`
	Repairs  bool      `json:"model_repairs"`
	Tool     string    `json:"tool" doc:"Its name as a tool."`
	Schedule *Schedule `json:"schedule,omitempty"`
	LastRun  *run.Run  `json:"last_run,omitempty"`
}

type overview struct {
	Workflows []entry `json:"workflows"`
}

type studioView struct {
	*workflow.Shown
	Runs    []run.Run         `json:"runs"`
	Secrets map[string]string `json:"secrets" doc:"For each secret variable that has a kept secret, the site of that."`
}

func (t *Triggers) view(_ context.Context, _ *action.Call, in workflow.Named) (*studioView, error) {
	w, err := t.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	view := &studioView{t.Library.Show(w), t.runsOf(w.Name), map[string]string{}}
	for _, variable := range w.Variables {
		if site := t.Vault.SiteOf(variable.Name); variable.Secret && site != "" {
			view.Secrets[variable.Name] = site
		}
	}
	return view, nil
}

func (t *Triggers) overview(context.Context, *action.Call, action.None) (*overview, error) {
	all := &overview{Workflows: []entry{}}
	for _, summary := range t.Library.Summaries() {
		settings := t.settingsOf(summary.Name)
		one := entry{Summary: summary, Pinned: settings.Pinned, Tool: toolName(summary.Name), Schedule: settings.Schedule}
		one.Repairs = settings.Repairs
		if runs := slices.DeleteFunc(t.runsOf(summary.Name), func(r run.Run) bool { return r.Rows != nil && r.Rows.Dry }); len(runs) > 0 {
			one.LastRun = &runs[0]
		}
		all.Workflows = append(all.Workflows, one)
	}
	return all, nil
}

func (t *Triggers) runsOf(name string) []run.Run {
	return t.Runner.Runs(func(r run.Run) bool { return strings.EqualFold(r.Workflow, name) })
}
