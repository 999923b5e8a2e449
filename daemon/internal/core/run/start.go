package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

type startInput struct {
	workflow.Named
	Vars   map[string]any `json:"vars,omitempty" alias:"variables" is:"secret"`
	Origin string         `json:"origin,omitempty" doc:"Replaces the scheme, host and port where it starts, such as https://staging.example.com." is:"rare"`
	waiting
}

func (r *Runner) start(ctx context.Context, call *action.Call, in startInput) (*Run, error) {
	call.Target = in.Name
	p, err := r.prepare(call, in)
	if err != nil {
		return nil, err
	}
	j, err := r.open(ctx, call, p)
	if err != nil {
		return nil, err
	}
	return r.await(ctx, j, in.Waits(), false)
}

// open makes a run of a plan, and sets it going in a tab that no other run has.
func (r *Runner) open(ctx context.Context, call *action.Call, p plan) (*job, error) {
	r.opening.Lock()
	defer r.opening.Unlock()
	tab, err := r.freeTab(ctx, call)
	if err != nil {
		return nil, err
	}
	j := r.add(call, Run{Workflow: p.Flow.Name, Step: 1, Steps: len(p.Flow.Steps), Site: journal.SiteOf(call.URL)})
	p.ID = j.ID
	saved := p
	saved.Values = maps.Clone(p.Values)
	for name, value := range p.Values {
		if p.Flow.Variable(name).Secret || r.Policy.IsSecret(value) {
			r.Policy.Learn(value)
			delete(saved.Values, name)
			saved.Withheld = append(saved.Withheld, name)
		}
	}
	if err := r.Store.Put(planPrefix+j.ID, saved); err != nil {
		_ = r.update(j, func() { j.end(failed, action.Internal, "It could not be saved.") })
		return nil, err
	}
	session.Of(call).Yield()
	_ = r.update(j, func() {
		j.Tabs, j.replay = []string{tab}, &replay{Runner: r, job: j, plan: p}
		r.launch(j, guidance{})
	})
	return j, nil
}

// prepare makes every check that can be made before the first step.
func (r *Runner) prepare(call *action.Call, in startInput) (p plan, err error) {
	if err := refuseAsStep(call); err != nil {
		return p, err
	}
	if p.Flow, err = r.Library.Load(in.Name); err != nil {
		return p, err
	}
	if p.Values, err = p.Flow.Resolve(in.Vars, r.Vault.Stored); err != nil {
		return p, err
	}
	if in.Origin != "" {
		if err = p.Flow.MoveTo(policy.Complete(in.Origin)); err != nil {
			return p, err
		}
	}
	p.Caller, p.Timeout = rightsFor(p.Flow, call.Caller), cmp.Or(call.Timeout, action.DefaultTimeout)
	if err = p.Flow.CheckSteps(call, p.Values); err != nil {
		return p, err
	}
	for _, step := range p.Flow.Steps {
		spec, _ := action.Lookup(r.Dispatcher.Specs(), step.Action)
		if spec == nil {
			continue
		}
		action.Visit(spec.Params, p.Values.Params(step.Params), func(field action.Field, value string) {
			var refused error
			if field.URL {
				value, refused = r.Policy.Address(p.Caller, value)
				call.URL = cmp.Or(call.URL, value)
			} else if field.Path && step.Action == "set_files" {
				_, refused = r.Policy.ExistingFile(p.Caller, value)
			}
			err = cmp.Or(err, refused)
		})
	}
	// Asked now, the person's answer lets a front end simply repeat the call.
	if err == nil && r.changesPages(p.Flow) {
		if err = r.Policy.MayChange(p.Caller); err == nil && call.URL != "" {
			err = r.Policy.Require(p.Caller, call.URL, policy.Input)
		}
	}
	return p, err
}

// rightsFor is the caller as whom a workflow's steps run.
func rightsFor(flow *workflow.Workflow, caller action.Caller) action.Caller {
	if flow.Author == workflow.ByAgent || flow.Author == workflow.Imported {
		caller.Role = action.Agent
	}
	return caller
}

func (r *Runner) changesPages(flow *workflow.Workflow) bool {
	return slices.ContainsFunc(flow.Steps, func(step workflow.Step) bool {
		spec, err := action.Lookup(r.Dispatcher.Specs(), step.Action)
		return err == nil && spec.Effect == action.ChangesPage
	})
}

// freeTab is the session's current tab, or a new one while another run is at work there. A run that
// is paused there ends, since its page is about to be left.
func (r *Runner) freeTab(ctx context.Context, call *action.Call) (id string, err error) {
	turn := session.Of(call)
	id = turn.CurrentTab()
	r.mu.Lock()
	there := slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool { return j.isOver() || !slices.Contains(j.Tabs, id) })
	taken := slices.ContainsFunc(there, func(j *job) bool { return j.Status == running })
	r.mu.Unlock()
	if id == "" || taken {
		if err := call.Step(ctx, "tabs", map[string]any{"op": "new"}).Err(); err != nil {
			return "", err
		}
		return turn.CurrentTab(), nil
	}
	for _, j := range there {
		r.halt(ctx, j, "Another run then took its tab.")
		call.Note("The paused run %s was in this tab, and has been stopped.", j.ID)
	}
	return id, nil
}

type resumption struct {
	runID
	Selector string         `json:"selector,omitempty" doc:"The element that the step means, such as a candidate's ref." alias:"ref,element,target" is:"positional"`
	Point    bool           `json:"point,omitempty" doc:"Ask the person to point at the element."`
	Retry    bool           `json:"retry,omitempty" doc:"Do a step again that was sent. For a dispatch: the items that failed before they sent anything."`
	Items    []int          `json:"items,omitempty" doc:"For a dispatch: the numbers of items to do again, even if they were sent."`
	Budget   int            `json:"action_budget,omitempty" doc:"For a dispatch: a new total."`
	Skip     bool           `json:"skip,omitempty" doc:"Take the step as done."`
	Vars     map[string]any `json:"vars,omitempty" doc:"Values to correct, or secret ones after a restart." is:"secret"`
	Answer   string         `json:"answer,omitempty" doc:"For ask_human: the person's words for the agent." is:"secret"`
	waiting
}

// guidance is what a paused run is told.
type guidance struct {
	selector    string
	retry, skip bool
	// teacher is who named the element.
	teacher action.Caller
}

func (r *Runner) resume(ctx context.Context, call *action.Call, in resumption) (*Run, error) {
	j, err := r.find(call.Caller, in.ID)
	if err != nil {
		return nil, err
	}
	if err := refuseAsStep(call); err != nil {
		return nil, err
	}
	run, _ := r.snapshot(j)
	if call.Target = run.Workflow; run.Total > 0 {
		return r.resumeBulk(ctx, call, j, in)
	} else if run.Workflow == "" {
		_ = r.update(j, func() { j.Status, j.Answer = done, in.Answer })
		return r.await(ctx, j, 0, false)
	}
	if in.Selector != "" {
		if _, err := engine.ParseSelector(in.Selector); err != nil {
			return nil, action.Errorf(action.BadRequest, "%v", err).WithHint("Give a candidate's ref, or any selector.")
		}
	}
	session.Of(call).Yield()
	var refusal error
	_ = r.update(j, func() {
		if j.Status != paused {
			return
		}
		if refusal = mayResume(call.Caller, j.caller()); refusal != nil {
			return
		}
		if j.IsWork {
			refusal = j.worker.resume(in)
		} else if refusal = j.replay.accept(call.Caller, in); refusal == nil && in.Point {
			j.Pointing = true
			r.watch(j, j.replay.awaitPointing)
		} else if refusal == nil {
			r.launch(j, guidance{in.Selector, in.Retry, in.Skip, call.Caller})
		}
	})
	if run.isOver() {
		refusal = action.Errorf(action.BadRequest, "That run is %s already.", run.Status).WithHint("Start another with run_workflow.")
	}
	if refusal != nil {
		return &run, refusal
	}
	return r.await(ctx, j, in.Waits(), in.Point)
}

// mayResume keeps a limited caller from setting off what it could not have started.
func mayResume(by, startedBy action.Caller) error {
	if !by.Includes(startedBy) {
		return action.Errorf(action.Forbidden, "That run may do more than this connection may.").WithHint("Ask the person to resume it.")
	}
	return nil
}

// caller is as whom a paused workflow or work runs. The caller holds the lock.
func (j *job) caller() action.Caller {
	if j.IsWork {
		return j.worker.as.Caller
	}
	return j.replay.Caller
}

// accept checks how a paused run is to go on, and takes its new values.
func (p *replay) accept(by action.Caller, in resumption) error {
	j, step := p.job, p.Flow.Steps[p.job.Step-1]
	named := in.Selector != "" || in.Point
	switch {
	case named && (step.Target == nil && step.Params["selector"] == nil || in.Skip):
		return action.Errorf(action.BadRequest, "Step %d needs no element.", j.Step).WithHint("Leave selector and point out.")
	case named && j.Sent && !in.Retry:
		return action.Errorf(action.BadRequest, "Step %d was sent already, and an element would send it again.", j.Step).WithHint(`Add "retry":true if that is meant.`)
	case named && p.disturbed:
		return action.Errorf(action.BadRequest, "The page was loaded anew, so what the run had entered is gone.").WithHint("Resume it with no element first, so that it enters that again.")
	case j.Sent && !named && !in.Retry && !in.Skip && (p.disturbed || len(step.Expect) == 0):
		return action.Errorf(action.OutcomeUnknown, "Step %d was sent, and whether it took effect cannot be checked.", j.Step).WithHint("%s", j.Hint)
	}
	given := map[string]any{}
	for name, value := range p.Values {
		given[name] = value
	}
	for name, value := range in.Vars {
		if variable := p.Flow.Variable(name); variable != nil {
			name = variable.Name
		}
		given[name] = value
	}
	// No stored secret or default may stand in for a value that was given, and lost in a restart.
	if at := slices.IndexFunc(p.Withheld, func(name string) bool { return given[name] == nil }); at >= 0 {
		return action.Errorf(action.BadRequest, "The value of %s is secret, and so did not outlast the restart.", p.Withheld[at]).WithHint("Give it again in vars.")
	}
	values, err := p.Flow.Resolve(given, p.Vault.Stored)
	if err != nil {
		return err
	}
	// What is typed from a value that an agent gave, or into its choice of element, is typed with its rights.
	if p.Values = values; by.Role != action.Owner {
		p.Caller.Role = action.Agent
	}
	for _, variable := range p.Flow.Variables {
		if variable.Secret {
			p.Policy.Learn(values[variable.Name])
		}
	}
	return nil
}

// launch sets a run going. The caller holds the lock.
func (r *Runner) launch(j *job, told guidance) {
	p := j.replay
	r.begin(j, func(ctx context.Context) {
		p.conclude(ctx, p.perform(ctx, "replay", false, func(ctx context.Context, call *action.Call) error {
			call.Target = p.Flow.Name
			return p.play(ctx, call, told)
		}))
	})
}

// begin starts a stretch of a run, once the one before it has let go. The caller holds the lock.
func (r *Runner) begin(j *job, stretch func(context.Context)) {
	j.interrupt()
	ctx, cancel := context.WithCancel(r.life)
	before, idle := j.idle, make(chan struct{})
	j.Status, j.Halt, j.interrupt, j.idle = running, Halt{Sent: j.Sent}, cancel, idle
	go func() {
		defer close(idle)
		<-before
		stretch(ctx)
	}()
}

// watch runs something beside a paused run, until that goes on or ends. The caller holds the lock.
func (r *Runner) watch(j *job, watcher func(context.Context)) {
	j.interrupt()
	ctx, cancel := context.WithCancel(r.life)
	j.interrupt = cancel
	go watcher(ctx)
}

// perform does work as the run's caller, through the dispatcher.
func (p *replay) perform(ctx context.Context, name string, quiet bool, work func(context.Context, *action.Call) error) error {
	p.mu.Lock()
	caller := p.Caller
	p.mu.Unlock()
	spec := action.Spec{Name: name, Effect: action.Manages, WhileReadOnly: true, Steps: true, Quiet: quiet}
	request := action.Request{Session: p.job.Session, Timeout: p.Timeout.String()}
	return p.Dispatcher.Perform(ctx, caller, request, action.New(spec, func(ctx context.Context, call *action.Call, _ action.None) (*action.None, error) {
		defer session.Of(call).Yield()
		return nil, work(ctx, call)
	})).Err()
}

func haltOf(j *job, code action.Code, reason string) Halt {
	h := Halt{Code: code, Reason: reason, Sent: j.Sent, Screenshot: j.Screenshot, Since: time.Now()}
	call := fmt.Sprintf(`resume_run {"run_id":%q`, j.ID)
	switch {
	case code == action.NeedsHuman:
		h.Hint = fmt.Sprintf(`Ask the person to see to it in the tab. run_status {"run_id":%q} waits until they have.`, j.ID)
	case j.Sent:
		h.Hint = "The step was sent, and is not repeated unasked. Look at the page. " + call + `,"skip":true} goes on if it worked, and "retry":true does it again.`
	default:
		h.Hint = "This step was not done. " + call + `} tries it again; add "selector" to say which element is meant, or "point":true to let the person show it.`
	}
	return h
}
