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
	if err := r.savePlan(&p); err != nil {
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

// savePlan saves a plan without its secret values, and notes in it which those are.
func (r *Runner) savePlan(p *plan) (err error) {
	withheld, values := []string{}, maps.Clone(p.Values)
	for name, value := range p.Values {
		if p.Flow.Variable(name).Secret || r.Policy.IsSecret(value) || slices.Contains(p.Withheld, name) {
			r.Policy.Learn(value)
			delete(values, name)
			withheld = append(withheld, name)
		}
	}
	p.Withheld = withheld
	saved := *p
	saved.Values = values
	if saved.Caller.Browser.Address, err = r.seal(p.Caller.Browser.Address); err != nil {
		return err
	}
	return r.Store.Put(planPrefix+p.ID, saved)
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
// is paused there ends, since its page is about to be left, unless nobody may have seen it yet.
func (r *Runner) freeTab(ctx context.Context, call *action.Call) (id string, err error) {
	turn := session.Of(call)
	id = turn.CurrentTab()
	r.mu.Lock()
	there := slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool { return j.isOver() || !slices.Contains(j.Tabs, id) })
	taken := slices.ContainsFunc(there, func(j *job) bool { return j.Status == running || j.isUnsettled() })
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
