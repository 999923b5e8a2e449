package bulk

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/daemon/internal/workflows/workflow"
)

const defaultTabs, maxTabs = 3, 16

// options say how a run of many items is carried out.
type options struct {
	Concurrency int      `json:"concurrency,omitempty" doc:"How many tabs work at once, up to 16."`
	ScopeLock   bool     `json:"scope_lock,omitempty" doc:"Keep the tabs to the items' URLs or, without those, to the script's origins."`
	Budget      int      `json:"action_budget,omitempty" doc:"The most steps of all tabs together."`
	Limit       int      `json:"limit,omitempty" doc:"Pause after so many items, to try them first."`
	Retries     *int     `json:"retries,omitempty" doc:"How often an item that failed before it sent anything is tried again."`
	Output      string   `json:"output,omitempty" doc:"A new .csv, .xlsx or .json file for the results." alias:"results_file" is:"path"`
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
	// Tasks are what run_tasks takes in the place of all those.
	Tasks []task `json:"tasks,omitempty" or:"items" alias:"items,jobs" is:"secret,positional"`
	notations
	options
	run.Waiting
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

func (s *Bulk) dispatch(ctx context.Context, call *action.Call, in dispatchInput) (*run.Run, error) {
	k, name := s.newLoader(call, in), cmp.Or(in.Script, mixedDispatch)
	load, tabs, retries := k.loadItems, defaultTabs, 0
	if in.Tasks != nil {
		name, load, tabs, retries = mixedTasks, k.loadTasks, 1, 2
	}
	if err := load(); k.unclear != "" {
		return &run.Run{Kind: kindName, Workflow: name, Status: run.Failed, Unclear: k.unclear}, err
	} else if err != nil {
		return nil, err
	}
	call.Target = name
	in.Concurrency, in.Retries = cmp.Or(in.Concurrency, tabs), cmp.Or(in.Retries, &retries)
	if err := cmp.Or(run.RefuseAsStep(call), checkPool(call.Caller, &in.options), s.checkOptions(call, &in.options)); err != nil {
		return nil, err
	}
	return s.start(ctx, k, name, in.options, in.Waiting)
}

func (k *loader) loadItems() error {
	if (k.in.File == "") == (len(k.in.Items) == 0) {
		return action.Errorf(action.BadRequest, "dispatch takes either items or an items_file.").
			WithHint(`Give items such as [{"vars":{"title":"…"}}], or a file with a column for each variable.`)
	}
	if _, err := k.headings(); err != nil {
		return err
	}
	if k.in.File != "" {
		k.noteEncoding()
	}
	if k.in.Script == "" || len(k.typedHeadings()) > 0 {
		_ = k.eachRow(k.study) // The second reading says what is wrong, and in which row.
	}
	return k.eachRow(k.takeRow)
}

func (k *loader) eachRow(take func(sheet.Row) error) error {
	if k.in.File != "" {
		return k.readFile(take)
	}
	for _, given := range k.in.Items {
		row, _ := sheet.RowOf(given, 0) // It is an object.
		if err := take(row); err != nil {
			return err
		}
	}
	return nil
}

func (k *loader) loadTasks() error {
	if len(k.in.Tasks) == 0 {
		return action.Errorf(action.BadRequest, "tasks is empty.").WithHint("Give each as {script, vars}, {steps} or {action, params}.")
	}
	for i, t := range k.in.Tasks {
		if failure := action.AsError(k.takeTask(i, t)); failure != nil {
			return action.Errorf(failure.Code, "Task %d: %s", i+1, failure.Message).WithHint("%s", failure.Hint)
		}
	}
	return nil
}

func (k *loader) takeTask(index int, t task) error {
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
			return action.Errorf(action.BadRequest, "Its steps are not valid: %v. Nothing was run.", err).
				WithHint("A step is {action, params}.")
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

func (s *Bulk) checkOptions(call *action.Call, o *options) (err error) {
	isTooMany := o.Concurrency > maxTabs || *o.Retries > 10
	if isTooMany || o.Concurrency < 1 || min(o.Budget, o.Limit, *o.Retries) < 0 {
		return action.Errorf(action.BadRequest, "concurrency is from 1 to %d and retries at most 10, and no number may be negative.", maxTabs).
			WithHint("Nothing was run.")
	}
	if o.Output == "" {
		return nil
	}
	if o.Output, err = s.Policy.FileToWrite(call.Caller, o.Output); err != nil {
		return err
	}
	if !isNewFile(o.Output) || table.CheckPath(o.Output) != nil {
		return action.Errorf(action.BadRequest, "The results cannot go to %s. Nothing was run.", o.Output).
			WithHint("Name a .csv, .xlsx or .json file that is not there yet, in a folder that is.")
	}
	return nil
}

func isNewFile(path string) bool {
	_, missing := os.Lstat(path)
	folder, err := os.Stat(filepath.Dir(path))
	return missing != nil && err == nil && folder.IsDir()
}

// start runs the items that have been loaded, unless some were sent before, or it is a dry run.
func (s *Bulk) start(ctx context.Context, k *loader, name string, o options, wait run.Waiting) (*run.Run, error) {
	call, first := k.call, run.Run{Kind: kindName, Workflow: name}
	if o.Repeat == "" && k.repeats.New < k.count && !o.DryRun {
		first.Status, first.Repeats = run.Failed, &k.repeats
		return &first, action.Errorf(action.BadRequest, "%s Nothing was run.", describeRepeats(k.repeats)).WithHint("%s", repeatHint)
	}
	unconfirmed, err := k.confirm(!o.DryRun)
	if err != nil {
		return nil, err
	}
	first.Tally = run.Tally{Total: k.count, Pending: k.count - len(k.plan.Skipped), Skipped: len(k.plan.Skipped)}
	if o.DryRun {
		first.Status, first.Report, first.Repeats = run.Done, k.dryReport(o, unconfirmed), &k.repeats
		return first.WithText(first.Report), nil
	}
	h, err := s.Runner.Start(call, first, func(h *run.Handle) run.Job {
		o.Output = cmp.Or(o.Output, filepath.Join(s.Policy.MediaOf(call.Caller), "results", h.ID+".csv"))
		k.plan.ID, k.plan.Options = h.ID, o
		j, b := &job{bulk: s, handle: h, secrets: k.secrets}, s.newBatch(h, k.plan, bytes.Join(k.lines, nil))
		b.secrets, b.left = k.secrets, cmp.Or(o.Limit, -1)
		j.live.Store(b)
		return j
	})
	if err != nil {
		return nil, err
	}
	return h.Await(ctx, call, wait)
}

// dryReport says what a run would do.
func (k *loader) dryReport(p options, unconfirmed []string) string {
	report := fmt.Sprintf("Checked, and nothing was run: %s, of %s in all, on %.500s.",
		action.Count(k.count-len(k.plan.Skipped), "item"), action.Count(k.steps, "step"), cmp.Or(strings.Join(k.plan.Origins, ", "), "no site"))
	if k.repeats.New < k.count {
		report += " " + describeRepeats(k.repeats)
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
