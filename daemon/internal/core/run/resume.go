package run

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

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

// tooLate refuses changes to a run that is not paused, which would go on without them.
func (in resumption) tooLate() error {
	if len(in.Vars) == 0 && len(in.Items) == 0 && in.Budget == 0 {
		return nil
	}
	return action.Errorf(action.BadRequest, "That run is not paused, so nothing was changed.").
		WithHint("run_status waits for it, and stop_run ends it.")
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
	call.Target = run.Workflow
	switch {
	case run.Total > 0:
		return r.resumeBulk(ctx, call, j, in)
	case run.Workflow == "":
		_ = r.update(j, func() { j.Status, j.Answer = done, in.Answer })
		return r.await(ctx, j, 0, false)
	case run.isOver():
		return &run, action.Errorf(action.BadRequest, "That run is %s already.", run.Status).WithHint("Start another with run_workflow.")
	}
	if in.Selector != "" {
		if _, err := engine.ParseSelector(in.Selector); err != nil {
			return nil, action.Errorf(action.BadRequest, "%v", err).WithHint("Give a candidate's ref, or any selector.")
		}
	}
	session.Of(call).Yield()
	var refusal error
	_ = r.update(j, func() { refusal = r.proceed(call, j, in) })
	if refusal != nil {
		return &run, refusal
	}
	return r.await(ctx, j, in.Waits(), in.Point)
}

// proceed sets a paused replay or work going. The caller holds the lock.
func (r *Runner) proceed(call *action.Call, j *job, in resumption) error {
	if j.Status != paused {
		return in.tooLate()
	}
	if err := mayResume(call.Caller, j.caller()); err != nil {
		return err
	}
	if j.IsWork {
		return j.worker.resume(in)
	}
	if err := j.replay.accept(call, in); err != nil {
		return err
	}
	if in.Point {
		j.Pointing = true
		r.watch(j, j.replay.awaitPointing)
	} else {
		r.launch(j, guidance{in.Selector, in.Retry, in.Skip, call.Caller})
	}
	return nil
}

// mayResume keeps a limited caller from setting off what it could not have started.
func mayResume(by, startedBy action.Caller) error {
	if !by.Includes(startedBy) {
		return action.Errorf(action.Forbidden, "That run may do more than this connection may.").WithHint("Ask the person to resume it.")
	}
	return nil
}

// resumedBy is as whom a run goes on. What follows from an agent's values or choices is done with its rights.
func resumedBy(by, startedBy action.Caller) action.Caller {
	if by.Role != action.Owner {
		startedBy.Role = action.Agent
	}
	return startedBy
}

// caller is as whom a paused workflow or work runs. The caller holds the lock.
func (j *job) caller() action.Caller {
	if j.IsWork {
		return j.worker.as.Caller
	}
	return j.replay.Caller
}

// accept takes the values and rights with which a paused run is to go on, once they are saved.
func (p *replay) accept(call *action.Call, in resumption) error {
	if err := p.checkGuidance(in); err != nil {
		return err
	}
	values, err := p.corrected(in.Vars)
	if err != nil {
		return err
	}
	outdated, err := p.outdatedBy(call, values, in)
	if err != nil {
		return err
	}
	next := p.plan
	next.Caller = resumedBy(call.Caller, p.Caller)
	if next.Caller.Browser.Address, err = p.unseal(next.Caller.Browser.Address); err != nil {
		return err
	}
	next.Values = values
	if err := p.savePlan(&next); err != nil {
		return err
	}
	p.Values, p.Caller, p.Withheld = next.Values, next.Caller, next.Withheld
	p.outdated = slices.Compact(slices.Sorted(slices.Values(append(outdated, p.outdated...))))
	return nil
}

// checkGuidance refuses what does not fit the step at which the run stands.
func (p *replay) checkGuidance(in resumption) error {
	j, step := p.job, p.Flow.Steps[p.job.Step-1]
	named := in.Selector != "" || in.Point
	switch {
	case named && (step.Target == nil && step.Params["selector"] == nil || in.Skip):
		return action.Errorf(action.BadRequest, "Step %d needs no element.", j.Step).WithHint("Leave selector and point out.")
	case named && j.Sent && !in.Retry:
		return action.Errorf(action.BadRequest, "Step %d was sent already, and an element would send it again.", j.Step).
			WithHint(`Add "retry":true if that is meant.`)
	case named && p.disturbed:
		return action.Errorf(action.BadRequest, "The page was loaded anew, so what the run had entered is gone.").
			WithHint("Resume it with no element first, so that it enters that again.")
	case j.Sent && !named && !in.Retry && !in.Skip && (p.disturbed || len(step.Expect) == 0):
		return action.Errorf(action.OutcomeUnknown, "Step %d was sent, and whether it took effect cannot be checked.", j.Step).
			WithHint("%s", j.Hint)
	}
	return nil
}

// corrected are the run's values, with those that a resumption gives.
func (p *replay) corrected(vars map[string]any) (workflow.Values, error) {
	given := map[string]any{}
	for name, value := range p.Values {
		given[name] = value
	}
	for name, value := range vars {
		if variable := p.Flow.Variable(name); variable != nil {
			name = variable.Name
		}
		given[name] = value
	}
	// No stored secret or default may stand in for a value that was given, and lost in a restart.
	for _, name := range p.Withheld {
		if given[name] == nil {
			return nil, action.Errorf(action.BadRequest, "The value of %s is secret, and so did not outlast the restart.", name).
				WithHint("Give it again in vars.")
		}
	}
	return p.Flow.Resolve(given, p.Vault.Stored)
}

// outdatedBy lists the steps to do again, because the page holds what they made of a value that is now corrected.
func (p *replay) outdatedBy(call *action.Call, values workflow.Values, in resumption) (again []int, err error) {
	old := maps.Clone(values)
	maps.Copy(old, p.Values)
	differs := func(step workflow.Step) bool { return !reflect.DeepEqual(step.With(old), step.With(values)) }
	past := p.job.Step - 1
	if p.job.Sent && !in.Retry {
		past++
	}
	inReach, reopens := true, false
	for index, step := range slices.Backward(p.Flow.Steps[:past]) {
		if asksPerson(step) {
			continue
		}
		inReach = inReach && IsRepeatable(step) && !reopens
		reopens = step.Action == "navigate"
		switch {
		case !differs(step):
		case inReach:
			again = p.stepsBetween(index, past)
		case slices.ContainsFunc(p.Flow.Steps[past:], differs):
			call.Note("Step %d was done with the earlier value, and is not done again.", index+1)
		default:
			return nil, action.Errorf(action.BadRequest, "Step %d has used the earlier value, and cannot safely be done again.", index+1).
				WithHint("Nothing was changed. End this run with stop_run, and start another with the right value.")
		}
	}
	return again, nil
}

// stepsBetween are the indexes of the steps that act on the page, from one up to another.
func (p *replay) stepsBetween(from, to int) (indexes []int) {
	// A choice needs the press that opens its list.
	if target := p.Flow.Steps[from].Target; target != nil && target.Role == "option" && from > 0 && onlySets(p.Flow.Steps[from-1]) {
		from--
	}
	for index := from; index < to; index++ {
		if !asksPerson(p.Flow.Steps[index]) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func asksPerson(step workflow.Step) bool { return action.Fold(step.Action) == "askhuman" }

// reenter puts corrected values in the place of those that earlier steps entered.
func (p *replay) reenter(ctx context.Context, call *action.Call) error {
	for _, index := range p.outdated {
		if err := p.step(ctx, call, index, false, guidance{}); err != nil {
			failure := action.AsError(err)
			return action.Errorf(failure.Code, "Step %d could not be done again with the new value. %s", index+1, failure.Message).
				WithHint("%s", failure.Hint)
		}
	}
	p.outdated = nil
	return nil
}
