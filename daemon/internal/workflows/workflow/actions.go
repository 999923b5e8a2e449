package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/internal/home"
)

// Summary is a workflow in a list.
type Summary struct {
	Name        string     `json:"name"`
	Description string     `json:"description,omitempty"`
	Site        string     `json:"site,omitempty"`
	Author      string     `json:"author,omitempty"`
	Variables   []Variable `json:"variables"`
	Steps       int        `json:"steps"`
	Problem     string     `json:"problem,omitempty" doc:"Why its file cannot be used."`

	line, start string
}

type summaries struct {
	Workflows []Summary `json:"workflows"`

	none string
}

// Text gives full lines while they fit a reply, and then names alone.
func (l *summaries) Text() string {
	var lines, rest []string
	size := 0
	for _, w := range l.Workflows {
		if size += len(w.line); size < 7000 {
			lines = append(lines, w.line)
		} else {
			rest = append(rest, w.Name)
		}
	}
	if rest != nil {
		lines = append(lines, fmt.Sprintf("And %d more, which get_workflow describes: %.3000s", len(rest), strings.Join(rest, "; ")))
	}
	return cmp.Or(strings.Join(lines, "\n"), l.none)
}

// Summaries list the workflows, and what is wrong with those that cannot be used.
func (l *Library) Summaries() []Summary { return l.summarise(l.Names()) }

func (l *Library) summarise(names []string) []Summary {
	all := []Summary{}
	for _, name := range names {
		w, err := l.Load(name)
		if err != nil {
			problem := action.AsError(err).Message
			all = append(all, Summary{Name: name, Variables: []Variable{}, Problem: problem, line: name + ": " + problem})
			continue
		}
		site := policy.Domain(w.Start())
		line := strings.TrimSpace(fmt.Sprintf("%s: %s on %s. %.200s", w.Signature(), action.Count(len(w.Steps), "step"), cmp.Or(site, "any site"), w.Description))
		all = append(all, Summary{name, w.Description, site, w.Author, append([]Variable{}, w.Variables...), len(w.Steps), "", line, w.Start()})
	}
	return all
}

// Shown is a workflow with its steps in plain words.
type Shown struct {
	Name      string     `json:"name"`
	Variables []Variable `json:"variables"`
	Workflow  *Workflow  `json:"workflow" doc:"As its file holds it, and as save_workflow takes it."`
	Sentences []Sentence `json:"sentences"`
	Loops     bool       `json:"loops,omitempty" doc:"It has a loop, or runs a workflow that has."`
	History   []Version  `json:"history" doc:"Its earlier versions, latest first."`
}

// Text is the workflow as a numbered list.
func (s *Shown) Text() string {
	lines := []string{strings.TrimSpace(s.Workflow.Signature() + " " + s.Workflow.Description)}
	for i, sentence := range s.Sentences {
		indent := strings.Repeat("  ", sentence.Depth)
		if sentence.Otherwise {
			lines = append(lines, indent[2:]+"Otherwise:")
		}
		lines = append(lines, fmt.Sprintf("%s%d. %s", indent, i+1, sentence.Text))
		if sentence.CanLoop && sentence.Depth == 0 &&
			!slices.ContainsFunc(s.Sentences[:i], func(earlier Sentence) bool { return earlier.CanLoop }) {
			lines[len(lines)-1] += " (make_loop does it for every row)"
		}
		if sentence.Question != "" {
			lines = append(lines, "   Ask the person, for answer_question: "+sentence.Question)
		}
	}
	return strings.Join(lines, "\n")
}

// Show puts a workflow into words.
func (l *Library) Show(w *Workflow) *Shown {
	callees, _ := l.Callees(w) // A run says what is wrong with those.
	loops := slices.ContainsFunc(append(slices.Collect(maps.Values(callees)), w),
		func(one *Workflow) bool { return one.Steps.FirstLoop() >= 0 })
	return &Shown{w.Name, append([]Variable{}, w.Variables...), w, w.Sentences(), loops, l.history(w.Name)}
}

func (l *Library) shown(w *Workflow, err error) (*Shown, error) {
	if err != nil {
		return nil, err
	}
	return l.Show(w), nil
}

// Named is the input of an action on one workflow.
type Named struct {
	Name string `json:"name" alias:"workflow,task" is:"positional"`
}

type getInput struct {
	Named
	Path string `json:"path,omitempty" doc:"Also write it to this new file." is:"path"`
	JSON bool   `json:"as_json,omitempty" doc:"Give its JSON as the text, to change and save."`
}

type saveInput struct {
	Name        string         `json:"name,omitempty" is:"positional"`
	Description string         `json:"description,omitempty"`
	Variables   []any          `json:"variables,omitempty" doc:"Names, or objects with name, example, secret and default."`
	Steps       []any          `json:"steps,omitempty" doc:"Objects with action, params and perhaps target and expect."`
	Workflow    map[string]any `json:"workflow,omitempty" doc:"All of it at once, as get_workflow gives it."`
	Path        string         `json:"path,omitempty" doc:"Import this: ours, Chrome Recorder's or a .side." alias:"file" is:"path"`
	Import      string         `json:"import,omitempty" doc:"The text of a file to import." is:"secret"`
	Last        int            `json:"last,omitempty" doc:"With no steps: keep so many actions, and not those since the last navigate."`
}

type varyInput struct {
	Named
	Step     int    `json:"step" doc:"From 1." is:"positional"`
	Variable string `json:"variable,omitempty" doc:"Its name." is:"positional"`
	Part     string `json:"part,omitempty" doc:"What names the record: some words of what was picked, or another text of its row."`
}

type siteInput struct {
	URL string `json:"url,omitempty" doc:"The current tab's by default." alias:"domain,site" is:"positional"`
}

// Actions manage the library.
func (l *Library) Actions() []action.Action {
	spec := func(name string, effect action.Effect, summary string) action.Spec {
		return action.Spec{Name: name, Group: "workflows", Effect: effect, Summary: summary, WhileStopped: true, Listed: name == "list_workflows"}
	}
	list := action.New(spec("list_workflows", action.Reads, "The tasks that the person has taught, with their variables."), l.list)
	get := action.New(spec("get_workflow", action.Reads, "A workflow's steps in plain words, its JSON and its history."), l.get)
	return []action.Action{
		list,
		action.New(spec("list_presets", action.Reads, "The built-in workflows, for run_workflow: searches, articles and chats."),
			func(context.Context, *action.Call, action.None) (*summaries, error) {
				return &summaries{l.presetSummaries(), "The person's own workflows replace them all; list_workflows lists those."}, nil
			}),
		action.New(spec("recommend_workflows", action.Reads, "The workflows for the current site, nearest page first. It runs nothing."), l.recommend),
		get,
		list.Preset(action.Preset{
			Name: "script_list", Command: "script list", Group: "bulk", Summary: "The scripts and workflows, as list_workflows gives them.",
		}),
		get.Preset(action.Preset{Name: "script_show", Command: "script show", Group: "bulk", Summary: "A script, as get_workflow gives it."}),
		action.New(spec("save_workflow", action.Manages,
			"Save or import a workflow or, with only a name, what was just done in the tab. The version that it replaces is kept."), l.put),
		action.New(spec("make_variable", action.Manages, "Turn the text that a step picked, such as a row's, into a variable."), l.vary),
		action.New(spec("make_loop", action.Manages, "Have a workflow do for every row of a list what was shown on one."), l.loop),
		action.New(spec("answer_question", action.Manages, "Answer what a demonstration could not tell of a step."), l.answer),
		action.New(spec("undo_workflow", action.Manages, "Take back a workflow's last change, what it learned, or its deletion."),
			func(_ context.Context, call *action.Call, in Named) (*Shown, error) {
				call.Target = in.Name
				if err := l.MayChange(call.Caller, in.Name); err != nil {
					return nil, err
				}
				if err := l.undo(call.Caller, in.Name); err != nil {
					return nil, err
				}
				return l.shown(l.Load(in.Name))
			}),
		action.New(spec("delete_workflow", action.Manages, "Delete a workflow, and stop its runs."), func(ctx context.Context, call *action.Call, in Named) (*action.Done, error) {
			call.Target = in.Name
			if err := l.MayChange(call.Caller, in.Name); err != nil {
				return nil, err
			}
			if err := l.delete(ctx, call, in.Name); err != nil {
				return nil, err
			}
			return &action.Done{Message: "Deleted. undo_workflow brings it back."}, nil
		}),
	}
}

func (l *Library) list(context.Context, *action.Call, action.None) (*summaries, error) {
	return &summaries{l.Summaries(), "There are no workflows yet. observe_start lets the person show one."}, nil
}

func (l *Library) recommend(_ context.Context, call *action.Call, in siteInput) (*summaries, error) {
	address := cmp.Or(in.URL, session.Of(call).Address())
	site, err := policy.ParseDomain(address)
	if err != nil {
		return &summaries{[]Summary{}, "No site is open. list_workflows lists them all."}, nil
	}
	bare := func(site string) string { return strings.TrimPrefix(site, "www.") }
	shared := func(w Summary) (n int) {
		for n < min(len(address), len(w.start)) && address[n] == w.start[n] {
			n++
		}
		return n
	}
	fitting := slices.DeleteFunc(append(l.Summaries(), l.presetSummaries()...), func(w Summary) bool { return bare(w.Site) != bare(site) })
	slices.SortStableFunc(fitting, func(a, b Summary) int { return shared(b) - shared(a) })
	return &summaries{fitting, "There is no workflow for " + site + "."}, nil
}

type gotten struct {
	*Shown
	asJSON bool
}

func (g *gotten) Text() string {
	if g.asJSON {
		return string(g.Workflow.Encode())
	}
	return g.Shown.Text()
}

func (l *Library) get(_ context.Context, call *action.Call, in getInput) (*gotten, error) {
	w, err := l.Load(in.Name)
	if err != nil {
		return nil, err
	}
	if call.Target = w.Name; in.Path != "" {
		path, err := l.Policy.FileToWrite(call.Caller, in.Path)
		if err != nil {
			return nil, err
		}
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return nil, action.Errorf(action.BadRequest, "%s is there already.", path).WithHint("Name a new file.")
		}
		if err := home.WriteFile(path, w.Encode()); err != nil {
			return nil, action.Errorf(action.BadRequest, "%s cannot be written: %v.", path, errors.Unwrap(err)).WithHint("Check that its folder is there.")
		}
		call.Note("Written to %s.", path)
	}
	return &gotten{l.Show(w), in.JSON}, nil
}

func (l *Library) put(_ context.Context, call *action.Call, in saveInput) (*Saved, error) {
	recordings, err := l.recordingsIn(call, in)
	if err != nil {
		return nil, err
	} else if recordings != nil {
		return l.importAll(call, in, recordings)
	}
	w, err := l.given(call, in)
	if err != nil {
		return nil, err
	}
	note := "Written"
	if old, err := l.Load(cmp.Or(in.Name, w.Name)); err == nil {
		note = w.changeFrom(old)
	}
	if w.Name, call.Target = cmp.Or(in.Name, w.Name), cmp.Or(in.Name, w.Name); in.Path+in.Import != "" {
		// An import takes a free name, unless it was given one.
		w.Author, note, w.Name = Imported, "Imported", cmp.Or(in.Name, l.freeName(w.Name, nil))
	}
	if err = l.admit(call, w); err == nil {
		err = l.Save(w, note)
	}
	if err != nil {
		return nil, err
	}
	return &Saved{Shown: l.Show(w)}, nil
}

func (l *Library) given(call *action.Call, in saveInput) (w *Workflow, err error) {
	if in.Path != "" {
		path, err := l.Policy.File(call.Caller, in.Path)
		if err != nil {
			return nil, err
		}
		return readFile(path)
	}
	if in.Import == "" && in.Name != "" && in.Steps == nil && in.Workflow == nil && in.Variables == nil {
		return l.doneByHand(call, in)
	}
	if in.Import != "" {
		w, err = Parse([]byte(in.Import))
	} else {
		object := map[string]any{}
		maps.Copy(object, in.Workflow)
		for _, key := range []string{"description", "variables", "steps"} {
			if value := call.Params[key]; value != nil {
				object[key] = value
			}
		}
		w, err = FromObject(object)
	}
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "That is not a valid workflow: %v.", err).
			WithHint(`Nothing was saved. One looks like {"name":"…","variables":["q"],"steps":[{"action":"navigate","params":{"url":"https://example.com/?q={{q}}"}}]}.`)
	}
	return w, nil
}

func (l *Library) doneByHand(call *action.Call, in saveInput) (*Workflow, error) {
	if l.Has(in.Name) && in.Last == 0 {
		return nil, action.Errorf(action.BadRequest, "There is a workflow %q already, and no steps were given.", in.Name).
			WithHint("Give another name, its steps, or last to replace it with that many of the tab's actions.")
	}
	w, err := l.ByHand(call, in.Last)
	if err == nil {
		w.Description = in.Description
	}
	return w, err
}

func (l *Library) vary(_ context.Context, call *action.Call, in varyInput) (*Shown, error) {
	call.Target = in.Name
	return l.shown(l.Edit(in.Name, func(w *Workflow) (string, error) {
		if in.Step < 1 || in.Step > len(w.Steps) || w.Steps[in.Step-1].Target == nil || w.Steps[in.Step-1].Target.Picked() == "" {
			return "", action.Errorf(action.BadRequest, "Step %d of %s picks no text.", in.Step, w.Name).WithHint("get_workflow numbers the steps.")
		}
		if w.Variable(in.Variable) != nil {
			return "", action.Errorf(action.BadRequest, "%s has a variable %s already.", w.Name, in.Variable).WithHint("Give another name.")
		}
		if texts := w.Steps[in.Step-1].Target.Texts(); in.Part != "" && !w.narrow(in.Step-1, in.Part) {
			return "", action.Errorf(action.BadRequest, "Step %d, or a later one on the same record, shows no %.80q.", in.Step, in.Part).
				WithHint("Give whole words of one of %q.", texts)
		}
		name := w.NameFor(in.Variable, w.NameForPick(in.Step-1))
		w.Vary(in.Step-1, name)
		w.SignedBy(call.Caller)
		return fmt.Sprintf("Made step %d ask for {{%s}}", in.Step, name), l.MayChange(call.Caller, w.Name)
	}))
}

// SignedBy notes who has changed the steps. An agent's hand in them is never forgotten.
func (w *Workflow) SignedBy(caller action.Caller) {
	if caller.Role != action.Owner {
		w.Author = ByAgent
	}
}

// Examples are values with which the steps can be checked.
func (w *Workflow) Examples() Values {
	values := Values{}
	for _, variable := range w.Variables {
		values[variable.Name] = cmp.Or(variable.Example, "1")
	}
	return values
}

// unfit are actions that start or steer runs, and so cannot be part of one.
var unfit = []string{"resume_run", "script_run", "dispatch", "run_tasks", "observe_start", "observe_stop", "start_workflow",
	"run_planned_step"}

// CheckSteps finds the faults of the steps that can be known without running them.
func (w *Workflow) CheckSteps(call *action.Call, values Values) error {
	for i, step := range w.Steps {
		if step.IsBlock() || step.Calls() {
			continue
		}
		params := w.withStandIns(values, step).Params(step.Params)
		if step.Target != nil && step.Target.Kind != "dialog" {
			params["selector"] = "@e1"
		}
		if step.To != nil {
			params["to"] = "@e1"
		}
		err := call.CheckStep(step.Action, params)
		if slices.ContainsFunc(unfit, func(name string) bool { return action.Fold(name) == action.Fold(step.Action) }) {
			err = action.Errorf(action.BadRequest, "%s cannot be a step.", step.Action).WithHint("Put its steps in this workflow.")
		}
		if failure := action.AsError(err); failure != nil {
			return action.Errorf(failure.Code, "Step %d of %s: %s Nothing was run or saved.", i+1, w.Name, failure.Message).WithHint("%s", failure.Hint)
		}
	}
	return nil
}

// withStandIns adds a value for each variable that only a run can know.
func (w *Workflow) withStandIns(values Values, step Step) Values {
	all := Values{}
	for _, name := range step.Placeholders() {
		if w.Variable(name) == nil && !IsStoredSecret(name) {
			all[name] = "1"
		}
	}
	maps.Copy(all, values)
	return all
}
