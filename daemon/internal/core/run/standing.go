package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/workflow"
)

const (
	standingPrefix = "standing:"
	mostPinned     = 20
	// toolPrefix keeps workflows apart from the actions.
	toolPrefix = "workflow_"
)

// Standing is what the person has arranged for a workflow. It is not in the workflow's file, so
// that none can arrange it for itself.
type Standing struct {
	Name     string         `json:"name"`
	Pinned   bool           `json:"pinned" doc:"AI apps see it as a tool of its own."`
	Schedule *Schedule      `json:"schedule,omitempty"`
	Spare    map[string]any `json:"spare_vars,omitempty" doc:"The schedule's values for variables that an edit took out."`
}

type pinInput struct {
	workflow.Named
	Pinned *bool `json:"pinned,omitempty" doc:"true by default."`
}

type renameInput struct {
	workflow.Named
	To string `json:"to" doc:"Its new name." is:"positional"`
}

type entry struct {
	workflow.Summary
	Pinned   bool      `json:"pinned"`
	Tool     string    `json:"tool" doc:"Its name as a tool."`
	Schedule *Schedule `json:"schedule,omitempty"`
	LastRun  *Run      `json:"last_run,omitempty"`
}

type shelf struct {
	Workflows []entry `json:"workflows"`
}

type studioView struct {
	*workflow.Shown
	Runs    []Run             `json:"runs"`
	Secrets map[string]string `json:"secrets" doc:"For each secret variable that has a kept secret, the site of that."`
}

// Text says how the workflow can be started.
func (s *Standing) Text() string {
	tool, schedule := "is not a tool of its own", "has no schedule"
	if s.Pinned {
		tool = "is a tool of its own in AI apps"
	}
	if s.Schedule != nil {
		schedule = fmt.Sprintf("runs every %s, next at %s", s.Schedule.Every, s.Schedule.Next.Local().Format("2006-01-02 15:04"))
	}
	return fmt.Sprintf("%q %s, and %s.", s.Name, tool, schedule)
}

func (r *Runner) standings() []Standing {
	all, err := store.All[Standing](r.Store, standingPrefix)
	if err != nil {
		r.Log.Warn("schedules could not be read", "error", err)
	}
	return all
}

func (r *Runner) standingOf(name string) Standing {
	all := r.standings()
	if at := slices.IndexFunc(all, func(s Standing) bool { return strings.EqualFold(s.Name, name) }); at >= 0 {
		return all[at]
	}
	return Standing{Name: name}
}

// Arranged reports whether a workflow is scheduled or pinned.
func (r *Runner) Arranged(name string) bool {
	s := r.standingOf(name)
	return s.Pinned || s.Schedule != nil
}

// arrange changes a workflow's standing.
func (r *Runner) arrange(name string, change func(*Standing)) (*Standing, error) {
	r.arranging.Lock()
	defer r.arranging.Unlock()
	s := r.standingOf(name)
	change(&s)
	var value any
	if s.Pinned || s.Schedule != nil {
		value = s
	}
	defer r.Events.Publish("workflows", events.Everyone, nil)
	return &s, r.Store.Put(standingPrefix+strings.ToLower(name), value)
}

// usersOf are the runs of a workflow that are running or paused.
func (r *Runner) usersOf(name string) []*job {
	return r.jobsThat(func(j *job) bool {
		if j.bulk == nil {
			return j.replay != nil && strings.EqualFold(j.Workflow, name)
		}
		return slices.ContainsFunc(j.bulk.scripts, func(script string) bool { return strings.EqualFold(script, name) })
	})
}

// Retire readies a workflow for its deletion: it ends its runs, and drops its standing, which another of its
// name must not inherit.
func (r *Runner) Retire(ctx context.Context, call *action.Call, name string) error {
	users := r.usersOf(name)
	if slices.ContainsFunc(users, func(j *job) bool { return !call.Caller.Reaches(j.Session) }) {
		return action.Errorf(action.Forbidden, "Someone else is in the middle of a run of %q, so it was not deleted.", name).
			WithHint("Try again when that has ended, or ask the person.")
	}
	if _, err := r.arrange(name, func(s *Standing) { *s = Standing{} }); err != nil {
		return err
	}
	for _, j := range users {
		r.halt(ctx, j, "Its workflow was deleted.")
		run, _ := r.snapshot(j)
		call.Note("Its run was stopped: %s", run.line())
	}
	return nil
}

func (r *Runner) standingActions() []action.Action {
	spec := func(name, summary string) action.Spec {
		return action.Spec{Name: name, Group: "workflows", Effect: action.OwnerOnly, WhileStopped: true, Summary: summary}
	}
	return []action.Action{
		action.New(spec("pin_workflow", "Show a workflow to AI apps as a tool of its own."), r.pin),
		action.New(spec("schedule_workflow", "Run a workflow by itself, while the daemon is running."), r.schedule),
		action.New(spec("rename_workflow", "Give a workflow another name. It keeps its runs, its schedule and its tool."), r.rename),
		action.New(studio("studio_workflows", "The library as Studio shows it."), r.shelf),
		action.New(studio("studio_workflow", "One workflow with its runs."), r.view),
	}
}

func (r *Runner) view(_ context.Context, _ *action.Call, in workflow.Named) (*studioView, error) {
	w, err := r.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	view := &studioView{r.Library.Show(w), r.Runs(func(run Run) bool { return strings.EqualFold(run.Workflow, w.Name) }), map[string]string{}}
	for _, variable := range w.Variables {
		if site := r.Vault.SiteOf(variable.Name); variable.Secret && site != "" {
			view.Secrets[variable.Name] = site
		}
	}
	return view, nil
}

func (r *Runner) shelf(context.Context, *action.Call, action.None) (*shelf, error) {
	all := &shelf{Workflows: []entry{}}
	for _, summary := range r.Library.Summaries() {
		standing := r.standingOf(summary.Name)
		one := entry{Summary: summary, Pinned: standing.Pinned, Tool: toolName(summary.Name), Schedule: standing.Schedule}
		if runs := r.Runs(func(run Run) bool { return strings.EqualFold(run.Workflow, summary.Name) }); len(runs) > 0 {
			one.LastRun = &runs[0]
		}
		all.Workflows = append(all.Workflows, one)
	}
	return all, nil
}

func (r *Runner) pin(_ context.Context, call *action.Call, in pinInput) (*Standing, error) {
	w, err := r.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	pinned := in.Pinned == nil || *in.Pinned
	if call.Target = w.Name; pinned && !r.standingOf(w.Name).Pinned && len(r.Tools()) >= mostPinned {
		return nil, action.Errorf(action.TooLarge, "%d workflows are tools already, and AI apps do worse with more.", mostPinned).WithHint("Switch one off. The others still run through run_workflow.")
	}
	return r.arrange(w.Name, func(s *Standing) { s.Pinned = pinned })
}

func (r *Runner) rename(ctx context.Context, call *action.Call, in renameInput) (*Standing, error) {
	w, err := r.Library.Load(in.Name)
	if err = cmp.Or(err, workflow.CheckName(in.To)); err != nil {
		return nil, err
	}
	old, standing := w.Name, r.standingOf(w.Name)
	call.Target = old
	if slices.ContainsFunc(r.Library.Names(), func(name string) bool { return name != old && strings.EqualFold(name, in.To) }) {
		return nil, action.Errorf(action.BadRequest, "There is a workflow called “%s” already.", in.To).WithHint("Choose another name.")
	}
	if len(r.usersOf(old)) > 0 {
		return nil, action.Errorf(action.BadRequest, "“%s” is in the middle of a run.", old).WithHint("Let it finish, or stop it.")
	}
	w.Name = in.To
	moves := []func() error{
		func() error { return r.Library.Save(w, "Renamed from “"+old+"”") },
		func() error { return r.renameSentRows(old, in.To) },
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
	r.renameRuns(old, in.To)
	return r.arrange(in.To, func(s *Standing) { s.Pinned, s.Schedule, s.Spare = standing.Pinned, standing.Schedule, standing.Spare })
}

func (r *Runner) renameRuns(old, name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.jobs {
		if strings.EqualFold(j.Workflow, old) && j.isOver() {
			j.Workflow = name
			_ = r.Store.Put(runPrefix+j.ID, j.progress) // Then it has its old name after a restart.
		}
	}
}

var unsafeInTool = regexp.MustCompile(`[^a-z0-9]+`)

// toolName is short enough for an app's prefixes. Where it loses a part of the name, a mark keeps it distinct.
func toolName(name string) string {
	plain := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(name))
	if slug := strings.Trim(unsafeInTool.ReplaceAllString(plain, "_"), "_"); slug != plain || len(slug) > 19 {
		plain = strings.TrimLeft(fmt.Sprintf("%.14s_%x", slug, sha256.Sum256([]byte(name)))[:min(len(slug), 14)+5], "_")
	}
	return toolPrefix + plain
}

// Tools are the pinned workflows as actions, each with its variables as parameters.
func (r *Runner) Tools() (tools []action.Action) {
	for _, standing := range r.standings() {
		w, err := r.Library.Load(standing.Name)
		if !standing.Pinned || err != nil || slices.ContainsFunc(tools, func(tool action.Action) bool { return action.Fold(tool.Name) == action.Fold(toolName(w.Name)) }) {
			continue
		}
		summary := fmt.Sprintf("Run the person's workflow %q. %.300s", w.Name, w.Description)
		tool := action.New(action.Spec{Name: toolName(w.Name), Group: "workflows", Effect: action.Manages, WhileReadOnly: true, Listed: true, Summary: strings.TrimSpace(summary)},
			func(ctx context.Context, call *action.Call, _ waiting) (*Run, error) {
				in := startInput{Named: workflow.Named{Name: w.Name}, Vars: map[string]any{}}
				for i, variable := range w.Variables {
					in.Vars[variable.Name] = call.Params[parameterName(variable, i)]
				}
				return r.start(ctx, call, in)
			})
		tool.Params = []action.Field{}
		for i, variable := range w.Variables {
			if !variable.Secret || r.Vault.Stored(variable.Name) == "" {
				about := cmp.Or(variable.Label, variable.Name)
				if variable.Example != "" {
					about += fmt.Sprintf(", such as %.60q", variable.Example)
				}
				tool.Params = append(tool.Params, action.Field{Name: parameterName(variable, i), Type: "string", Required: variable.Default == nil, Secret: true, Description: about})
			}
		}
		tools = append(tools, tool)
	}
	return tools
}

// parameterName is the variable's own, unless models' APIs would refuse it or a request has a use for it.
func parameterName(variable workflow.Variable, index int) string {
	if unsafeInTool.MatchString(action.Fold(variable.Name)) || action.Fold(variable.Name) == "wait" {
		return fmt.Sprint("value_", index+1)
	}
	return variable.Name
}
