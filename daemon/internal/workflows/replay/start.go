package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// ScheduleClient is the client of the runs that a schedule starts.
const ScheduleClient = "schedule"

// Request is the input of run_workflow.
type Request struct {
	workflow.Named
	Vars   map[string]any `json:"vars,omitempty" alias:"variables" is:"secret"`
	Origin string         `json:"origin,omitempty" doc:"Replaces the scheme, host and port where it starts, such as https://staging.example.com." is:"rare"`
	options
	run.Waiting
}

// options say which rows a run does, and what becomes of its results.
type options struct {
	OnlyNew  bool   `json:"only_new,omitempty" doc:"Skip the rows of its loops that earlier runs finished."`
	Trial    bool   `json:"trial,omitempty" doc:"Do only the first row." is:"rare"`
	Rehearse bool   `json:"rehearse,omitempty" doc:"If its steps only read and download, later runs do its rows again." is:"rare"`
	Dry      bool   `json:"dry_run,omitempty" doc:"Only count the rows that its loop would do, and frame them on the page." is:"rare"`
	Output   string `json:"output,omitempty" doc:"Save the results as a table, in this .csv, .xlsx or .json file." is:"path,rare"`
	Append   bool   `json:"append,omitempty" doc:"Add them to what that file has." is:"rare"`
	Notify   bool   `json:"notify,omitempty" doc:"For the owner: show a notification if something is new or changed." is:"rare"`
	Record   string `json:"record,omitempty" doc:"Save a recording of the run in this .gif file." alias:"gif,video" is:"path,rare"`
}

// Start runs a workflow, and waits as long as was asked.
func (r *Replays) Start(ctx context.Context, call *action.Call, in Request) (*run.Run, error) {
	call.Target = in.Name
	p, err := r.prepare(call, in)
	if err != nil {
		return nil, err
	}
	h, err := r.open(ctx, call, p)
	if err != nil {
		return nil, err
	}
	return h.Await(ctx, call, in.Waiting)
}

// open makes a run of a plan, and sets it going in a tab that no other run has.
func (r *Replays) open(ctx context.Context, call *action.Call, p plan) (*run.Handle, error) {
	r.opening.Lock()
	defer r.opening.Unlock()
	if err := r.errOverlap(p); err != nil {
		return nil, err
	}
	tab, err := r.freeTab(ctx, call, p)
	if err != nil {
		return nil, err
	}
	r.takeRows(ctx, call, p)
	first := run.Run{Kind: KindName, Workflow: p.Flow.Name, Step: 1, Steps: len(p.Flow.Steps), Site: journal.SiteOf(call.URL)}
	return r.Runner.Start(call, first, func(h *run.Handle) run.Job {
		return r.newJob(h, p, Position{Step: 1, Tabs: []string{tab}, Nesting: newNesting()})
	})
}

// rivals are the runs whose rows a plan would take for new.
func (r *Replays) rivals(p plan) []*run.Handle {
	return r.Runner.Select(func(other run.Record) bool {
		isInRows := !other.IsOver() && other.Rows != nil && !other.Rows.Dry
		return p.OnlyNew && !p.Dry && isInRows && strings.EqualFold(other.Workflow, p.Flow.Name)
	})
}

// isAtWork reports whether a run may not be stopped for another.
func isAtWork(h *run.Handle) bool {
	other := h.Record()
	return other.Status == run.Running || IsUnsettled(other.Run)
}

// takeRows stops the paused runs which, if they went on, would do a row a second time.
func (r *Replays) takeRows(ctx context.Context, call *action.Call, p plan) {
	for _, h := range r.rivals(p) {
		h.Stop(ctx, "A later run took over its rows.")
		call.Note("The paused run %s had rows still to do, and has been stopped.", h.ID)
	}
}

// errOverlap keeps a run from taking for new the rows that another is at work on.
func (r *Replays) errOverlap(p plan) error {
	if !slices.ContainsFunc(r.rivals(p), isAtWork) {
		return nil
	}
	return action.Errorf(action.BadRequest, "Another run of %s is in the middle of its rows, so which are new is not known.", p.Flow.Name).
		WithHint("Let that finish, or stop it.")
}

// prepare makes every check that can be made before the first step.
func (r *Replays) prepare(call *action.Call, in Request) (p plan, err error) {
	if err := run.RefuseAsStep(call); err != nil {
		return p, err
	}
	if p.Flow, err = r.Library.Load(in.Name); err != nil {
		return p, err
	}
	if p.Values, err = p.Flow.Resolve(in.Vars, r.Vault.Stored); err != nil {
		return p, err
	}
	if p.Callees, err = r.Library.Callees(p.Flow); err != nil {
		return p, err
	}
	if err = cmp.Or(p.moveTo(in.Origin), r.takeOptions(call, &p, in)); err != nil {
		return p, err
	}
	p.Caller, p.Timeout = call.Caller, cmp.Or(call.Timeout, action.DefaultTimeout)
	changesPages := false
	for _, flow := range p.flows() {
		values := map[bool]workflow.Values{true: p.Values, false: flow.Examples()}[flow == p.Flow]
		if err = flow.CheckSteps(call, values); err != nil {
			return p, err
		}
		p.Caller, changesPages = flow.RightsFor(p.Caller), changesPages || flow.ChangesPages(r.Dispatcher.Specs())
	}
	if err = r.checkPlaces(call, p); err != nil || !changesPages {
		return p, err
	}
	// Asked now, the person's answer lets a front end simply repeat the call.
	if err = r.Policy.MayChange(p.Caller); err != nil || call.URL == "" {
		return p, err
	}
	return p, r.Policy.Require(p.Caller, call.URL, policy.Input)
}

// moveTo also moves the called workflows that start on the same site.
func (p plan) moveTo(origin string) error {
	site := policy.Domain(p.Flow.Start())
	for _, flow := range p.flows() {
		if origin != "" && (flow == p.Flow || site != "" && policy.Domain(flow.Start()) == site) {
			if err := flow.MoveTo(policy.Complete(origin)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Replays) takeOptions(call *action.Call, p *plan, in Request) (err error) {
	given := in.options
	p.options = given
	p.Notify = given.Notify && call.Caller.Role == action.Owner
	p.Rehearse = given.Rehearse && onlyFetches(p.Flow.Steps)
	// Finished rows never come again, so those in a file stay there, and a schedule's file gets all of its own list.
	skips, writer := given.OnlyNew && !p.Rehearse && p.Flow.Steps.FirstLoop() >= 0, call.Caller
	if file, vars := r.ScheduledFile(p.Flow.Name); skips && given.Output == "" && in.Origin == "" {
		if scheduled, err := p.Flow.Resolve(vars, r.Vault.Stored); err == nil && maps.Equal(scheduled, p.Values) {
			given.Output, writer.Role = file, action.Owner
		}
	}
	if p.Append = (given.Append || skips) && given.Output != ""; given.Output != "" {
		p.Output, err = r.Policy.FileToWrite(writer, given.Output)
		err = cmp.Or(table.CheckPath(given.Output), err)
	}
	if given.Dry {
		err = cmp.Or(err, checkDry(p.Flow))
	}
	if given.Record != "" && err == nil {
		p.Record, err = r.recordingPath(call, given.Record)
	}
	return err
}

// checkPlaces refuses the addresses and files that the steps may not use, and gives the call the first address.
func (r *Replays) checkPlaces(call *action.Call, p plan) (err error) {
	for _, step := range p.Flow.Steps {
		spec, _ := action.Lookup(r.Dispatcher.Specs(), step.Action)
		if spec == nil || step.Calls() {
			continue
		}
		if step.Download != nil && step.Download.Folder != "" {
			_, refused := r.Policy.FileToWrite(p.Caller, step.Download.Folder)
			err = cmp.Or(err, refused)
		}
		action.Visit(spec.Params, p.Values.Params(step.Params), func(field action.Field, value string) {
			var refused error
			if strings.HasPrefix(value, "{{") || field.Path && workflow.HasPlaceholder(value) {
				return // Only the run can know it, and its step is checked as any call is.
			}
			if field.URL {
				value, refused = r.Policy.Address(p.Caller, value)
				call.URL = cmp.Or(call.URL, value)
			} else if field.Path && step.Action == "set_files" {
				_, refused = r.Policy.ExistingFile(p.Caller, value)
			}
			err = cmp.Or(err, refused)
		})
	}
	return err
}

// freeTab is the session's current tab, or a new one while another run is at work there. A run that
// is paused there ends, since its page is about to be left, unless nobody may have seen it yet.
func (r *Replays) freeTab(ctx context.Context, call *action.Call, p plan) (id string, err error) {
	turn := session.Of(call)
	id = turn.CurrentTab()
	there := r.Runner.Select(func(other run.Record) bool { return !other.IsOver() && slices.Contains(other.Tabs, id) })
	if id == "" || slices.ContainsFunc(there, isAtWork) || r.opensItsPage(p, p.Flow) && r.wouldLoseInput(ctx, call, id) {
		if err := call.Step(ctx, "tabs", map[string]any{"op": "new"}).Err(); err != nil {
			return "", err
		}
		return turn.CurrentTab(), nil
	}
	for _, h := range there {
		h.Stop(ctx, "Another run then took its tab.")
		call.Note("The paused run %s was in this tab, and has been stopped.", h.ID)
	}
	return id, nil
}

// opensItsPage reports whether a workflow loads an address before it works on the page in its tab.
func (r *Replays) opensItsPage(p plan, flow *workflow.Workflow) bool {
	for _, step := range flow.Steps {
		switch spec, _ := action.Lookup(r.Dispatcher.Specs(), step.Action); {
		case step.Calls():
			return r.opensItsPage(p, p.Callees[step.Callee()])
		case step.Target != nil || step.Params["selector"] != nil || step.ForEach != nil:
			return false
		case spec != nil && spec.Name == "navigate":
			return true
		}
	}
	return false
}

// wouldLoseInput reports whether an agent's run would open its first page over what the person has entered in a tab.
func (r *Replays) wouldLoseInput(ctx context.Context, call *action.Call, tab string) (has bool) {
	if call.Caller.Role == action.Owner || !session.Of(call).IsAwake() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	defer session.Of(call).Yield()
	_ = r.Pages.Look(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) { // A page that is stuck may be left.
		has, err = page.HasPersonsInput(ctx)
		return err
	})
	return has
}

// IsUnsettled reports whether a run that nobody watched waits to be told if its step worked.
func IsUnsettled(r run.Run) bool {
	return r.Client == ScheduleClient && r.Status == run.Paused && r.Sent
}
