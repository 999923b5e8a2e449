package run

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/daemon/internal/workflows/workflow"
)

const usualTabs, mostTabs = 3, 16

// pace is how a run of many items is carried out.
type pace struct {
	Concurrency int      `json:"concurrency,omitempty" doc:"How many tabs work at once, up to 16."`
	ScopeLock   bool     `json:"scope_lock,omitempty" doc:"Keep the tabs to the items' URLs or, without those, to the script's origins."`
	Budget      int      `json:"action_budget,omitempty" doc:"The most steps of all tabs together."`
	Limit       int      `json:"limit,omitempty" doc:"Pause after so many items, to try them first."`
	Retries     *int     `json:"retries,omitempty" doc:"How often an item that failed before it sent anything is tried again."`
	Output      string   `json:"output,omitempty" doc:"A new .csv or .json file for the results; by default a CSV in media/results." alias:"results_file" is:"path"`
	Repeat      string   `json:"repeat,omitempty" enum:"none,unsure,all" doc:"Which of the items that the workflow has sent before are sent again. It is needed if there are any."`
	DryRun      bool     `json:"dry_run,omitempty" doc:"Check everything, and touch nothing."`
	Pool        []string `json:"pool,omitempty" doc:"The CDP addresses of browsers, or those of Selenium Grids, to spread the items over, with concurrency tabs in each. Only the person can give them." is:"secret"`
}

type source struct {
	Script   string         `json:"script,omitempty" doc:"A script or workflow, for the items that name none." alias:"name,workflow" is:"positional"`
	File     string         `json:"items_file,omitempty" doc:"CSV, TSV, xlsx, JSON or JSON Lines, with a column for each variable." is:"path,positional"`
	Sheet    string         `json:"sheet,omitempty" doc:"Which of a workbook's."`
	Encoding string         `json:"encoding,omitempty" doc:"That of a text file which is not UTF-8, such as windows-1252; by default the setting."`
	Columns  map[string]any `json:"columns,omitempty" doc:"For a variable whose column has another name: its heading."`
}

type dispatchInput struct {
	source
	Items  []map[string]any `json:"items,omitempty" doc:"Each is {script?, vars, url?}." is:"secret"`
	Vars   map[string]any   `json:"vars,omitempty" doc:"Values for all items." is:"secret"`
	Origin string           `json:"origin,omitempty" doc:"As for run_workflow."`
	pace
	waiting
}

type task struct {
	Script string         `json:"script,omitempty" alias:"workflow"`
	Vars   map[string]any `json:"vars,omitempty"`
	URL    string         `json:"url,omitempty"`
	Steps  []any          `json:"steps,omitempty" doc:"Instead of a script."`
	Action string         `json:"action,omitempty" doc:"One step, with params."`
	Params map[string]any `json:"params,omitempty"`
	Name   string         `json:"name,omitempty" doc:"What to call it in the results." alias:"id"`
}

type tasksInput struct {
	Tasks []task `json:"tasks" alias:"items,jobs" is:"secret,positional"`
	pace
	waiting
}

func (r *Runner) bulkActions() []action.Action {
	spec := func(name, command string, effect action.Effect, summary string) action.Spec {
		return action.Spec{Name: name, Command: command, Group: "bulk", Effect: effect, Summary: summary, WhileStopped: effect == action.Reads, WhileReadOnly: true}
	}
	return []action.Action{
		action.New(spec("dispatch", "", action.Manages, "Run a script or workflow over many items, in parallel tabs. No item is sent twice."), r.dispatch),
		action.New(spec("run_tasks", "", action.Manages, "Queue unlike jobs, as dispatch does. One that failed before it sent anything is tried twice more."), r.runTasks),
		action.New(spec("agent_status", "", action.Reads, "The results of a dispatch, item by item, as they come."), r.results),
		action.New(spec("script_run", "script run", action.Manages, "Run a script once, as run_workflow does."), r.start),
		action.New(studio("studio_failures", "The items of a dispatch that failed."), func(_ context.Context, call *action.Call, in runID) (*Tally, error) {
			j, err := r.find(call.Caller, in.ID)
			if err != nil {
				return nil, err
			}
			b, err := r.bulkOf(j)
			if err != nil {
				return nil, err
			}
			return &Tally{Unfinished: b.unfinished(Run{Status: running})}, nil
		}),
		action.New(studio("preview_items", "The columns and first rows of a file of items, and which column each variable would take."), r.preview),
	}
}

func (r *Runner) dispatch(ctx context.Context, call *action.Call, in dispatchInput) (*Run, error) {
	k := r.newIntake(call, in)
	if (in.File == "") == (len(in.Items) == 0) {
		return nil, action.Errorf(action.BadRequest, "dispatch takes either items or an items_file.").WithHint(`Give items such as [{"vars":{"title":"…"}}], or a file with a column for each variable.`)
	}
	if _, err := k.headings(); err != nil {
		return nil, err
	}
	if in.File != "" {
		if err := k.readFile(k.takeRow); err != nil {
			return nil, err
		}
	}
	for _, given := range in.Items {
		row, _ := sheet.RowOf(given, 0) // It is an object.
		if err := k.takeRow(row); err != nil {
			return nil, err
		}
	}
	in.Concurrency, in.Retries = cmp.Or(in.Concurrency, usualTabs), cmp.Or(in.Retries, new(0))
	return r.startBulk(ctx, k, cmp.Or(in.Script, mixedDispatch), in.pace, in.waiting)
}

func (r *Runner) runTasks(ctx context.Context, call *action.Call, in tasksInput) (*Run, error) {
	k := r.newIntake(call, dispatchInput{pace: in.pace})
	if len(in.Tasks) == 0 {
		return nil, action.Errorf(action.BadRequest, "tasks is empty.").WithHint("Give each as {script, vars}, {steps} or {action, params}.")
	}
	for i, t := range in.Tasks {
		if failure := action.AsError(k.takeTask(i, t)); failure != nil {
			return nil, action.Errorf(failure.Code, "Task %d: %s", i+1, failure.Message).WithHint("%s", failure.Hint)
		}
	}
	in.Concurrency, in.Retries = cmp.Or(in.Concurrency, 1), cmp.Or(in.Retries, new(2))
	return r.startBulk(ctx, k, mixedTasks, in.pace, in.waiting)
}

func (k *intake) takeTask(index int, t task) error {
	if t.Action != "" {
		t.Steps = append(t.Steps, map[string]any{"action": t.Action, "params": t.Params, "returns": "result"})
	}
	if t.Steps != nil {
		variables := []any{}
		for name := range t.Vars {
			variables = append(variables, name)
		}
		flow, err := workflow.FromObject(map[string]any{"variables": variables, "steps": t.Steps})
		if err != nil {
			return action.Errorf(action.BadRequest, "Its steps are not valid: %v. Nothing was run.", err).WithHint("A step is {action, params}.")
		}
		// No file's name has a colon.
		t.Script = fmt.Sprintf("%d: %s", index+1, cmp.Or(t.Name, flow.Steps[len(flow.Steps)-1].Action))
		flow.Name = t.Script
		if err := k.know(t.Script, flow); err != nil {
			return err
		}
	}
	flow, err := k.script(cmp.Or(t.Script, t.Name))
	if err != nil {
		return err
	}
	given := map[string]any{}
	if variable := flow.Variable("url"); variable != nil && t.URL != "" {
		given[variable.Name] = t.URL
	}
	for name, value := range t.Vars {
		given[name] = value
	}
	return k.add(item{Script: cmp.Or(t.Script, t.Name), URL: t.URL}, flow, given)
}

func (r *Runner) checkPace(call *action.Call, p *pace) (err error) {
	if p.Concurrency < 1 || p.Concurrency > mostTabs || p.Budget < 0 || p.Limit < 0 || *p.Retries < 0 || *p.Retries > 10 {
		return action.Errorf(action.BadRequest, "concurrency is from 1 to %d and retries at most 10, and no number may be negative.", mostTabs).WithHint("Nothing was run.")
	}
	if p.Output == "" {
		return nil
	}
	if p.Output, err = r.Policy.FileToWrite(call.Caller, p.Output); err != nil {
		return err
	}
	_, missing := os.Lstat(p.Output)
	if folder, err := os.Stat(filepath.Dir(p.Output)); missing == nil || err != nil || !folder.IsDir() || !slices.Contains([]string{".csv", ".json"}, strings.ToLower(filepath.Ext(p.Output))) {
		return action.Errorf(action.BadRequest, "The results cannot go to %s. Nothing was run.", p.Output).WithHint("Name a .csv or .json file that is not there yet, in a folder that is.")
	}
	return nil
}

func (r *Runner) startBulk(ctx context.Context, k *intake, name string, p pace, wait waiting) (*Run, error) {
	call := k.call
	call.Target = name
	if err := cmp.Or(refuseAsStep(call), checkPool(call.Caller, &p), r.checkPace(call, &p)); err != nil {
		return nil, err
	}
	if p.Repeat == "" && k.repeats.New < k.count && !p.DryRun {
		refusal := action.Errorf(action.BadRequest, "%s Nothing was run.", k.repeats.sentence()).WithHint("%s", repeatHint)
		return &Run{Status: failed, Workflow: name, Repeats: &k.repeats}, refusal
	}
	unconfirmed, err := k.confirm(!p.DryRun)
	if err != nil {
		return nil, err
	}
	tally := Tally{Total: k.count, Pending: k.count - len(k.plan.Skipped), Skipped: len(k.plan.Skipped)}
	if p.DryRun {
		return &Run{Status: done, Workflow: name, Report: k.dryReport(p, unconfirmed), Tally: tally, Repeats: &k.repeats}, nil
	}
	j := r.add(call, Run{Workflow: name, Tally: tally})
	k.plan.ID, k.plan.Pace = j.ID, p
	k.plan.Pace.Output = cmp.Or(p.Output, filepath.Join(r.Policy.MediaOf(call.Caller), "results", j.ID+".csv"))
	if err := r.saveBulk(k.plan, k.lines.Bytes()); err != nil {
		_ = r.update(j, func() { j.end(failed, action.Internal, "It could not be saved.") })
		return nil, err
	}
	b := r.newBulk(j, k.plan, k.lines.Bytes())
	j.secrets, b.left = k.secrets, cmp.Or(p.Limit, -1)
	session.Of(call).Yield()
	_ = r.update(j, func() {
		j.bulk = b
		b.launch()
	})
	return r.await(ctx, j, wait.Waits(), false)
}

// dryReport says what a run would do.
func (k *intake) dryReport(p pace, unconfirmed []string) string {
	report := fmt.Sprintf("Checked, and nothing was run: %s, of %s in all, on %.500s.",
		action.Count(k.count-len(k.plan.Skipped), "item"), action.Count(k.steps, "step"), cmp.Or(strings.Join(k.plan.Origins, ", "), "no site"))
	if k.repeats.New < k.count {
		report += " " + k.repeats.sentence()
	}
	if k.repeats.New < k.count && p.Repeat == "" {
		report += " " + repeatHint
	}
	if len(unconfirmed) > 0 {
		report += " The person will be asked about " + strings.Join(unconfirmed, ", ") + "."
	}
	if p.Budget > 0 && p.Budget < k.steps {
		report += " The action_budget is too small for all of them."
	}
	return report
}
