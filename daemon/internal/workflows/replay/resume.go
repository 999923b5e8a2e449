package replay

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// Resume sets a paused run going, or asks the person to point first.
func (j *job) Resume(_ context.Context, call *action.Call, in run.Resumption) error {
	record := j.handle.Record()
	if in.Selector != "" && !record.IsOver() {
		if _, err := engine.ParseSelector(in.Selector); err != nil {
			return action.Errorf(action.BadRequest, "%v", err).WithHint("Give a candidate's ref, or any selector.")
		}
	}
	if record.Status != run.Paused {
		return in.NotPaused(record.Run)
	}
	p := j.player.Load()
	caller, err := run.ResumedBy(call.Caller, p.Caller)
	if err != nil {
		return err
	}
	if err := p.checkGuidance(in, record.Run); err != nil {
		return err
	}
	if in.Follows != nil && record.Asks {
		if err := p.answer(call.Caller, *in.Follows); err != nil {
			return err
		}
	}
	if in.Whole {
		p.learnEnd(call.Caller, record.Rows.Beside)
	}
	if err := j.accept(call, p, caller, in); err != nil {
		return err
	}
	if in.Skip && in.Worked && record.Unlike {
		p.learnOutcome(call.Caller)
		p.learnAwaited(call.Caller)
	}
	if in.Point {
		_ = j.handle.Update(func(r *run.Record) { r.Pointing = true }) // It is of no use after a restart.
		j.handle.Watch(j.pointingWatcher(p))
	} else {
		told := guidance{selector: in.Selector, retry: in.Retry, skip: in.Skip, asItIs: in.Anyway && record.Held, teacher: call.Caller}
		if in.SkipRow {
			told = guidance{leftOut: cmp.Or(record.Reason, "It was left out."), mayBeDone: record.Code == action.OutcomeUnknown}
		}
		j.launch(p, told)
	}
	return nil
}

// accept takes the values and rights with which a paused run is to go on, once they are saved.
func (j *job) accept(call *action.Call, p *Player, caller action.Caller, in run.Resumption) (err error) {
	next := j.plan(p)
	next.Caller = caller
	if next.Values, err = p.corrected(in.Vars, j.withheld); err != nil {
		return err
	}
	outdated, err := p.outdatedBy(call, next.Values, in)
	if err != nil {
		return err
	}
	if next.Caller.Browser.Address, err = j.replays.Vault.UnsealAddress(caller.Browser.Address); err != nil {
		return err
	}
	withheld, err := j.replays.savePlan(j.handle, next)
	if err != nil {
		return err
	}
	p.Caller, j.withheld = next.Caller, withheld
	p.rebind(next.Values)
	p.outdated = slices.Compact(slices.Sorted(slices.Values(append(outdated, p.outdated...))))
	return nil
}

// checkGuidance refuses what does not fit the step at which the run stands.
func (p *Player) checkGuidance(in run.Resumption, paused run.Run) error {
	step, named := p.current(), in.Selector != "" || in.Point
	isUnended := step.ForEach != nil && paused.Rows != nil && len(paused.Rows.Beside) > 0
	needsNone := step.Target == nil && step.Params["selector"] == nil && !isUnended || in.Skip
	onlyChecks := p.Sent && !named && !in.Retry && !in.Skip
	switch {
	case in.Whole && (!isUnended || named):
		return action.Errorf(action.BadRequest, "whole is only for a run that asks where its list ends, and goes with no element.").
			WithHint("Leave whole out.")
	case in.SkipRow && p.row() == nil:
		return action.Errorf(action.BadRequest, "The run is at no row of a loop.").WithHint("Leave skip_row out.")
	case in.SkipRow:
	case named && needsNone:
		return action.Errorf(action.BadRequest, "Step %d needs no element.", p.Step).WithHint("Leave selector and point out.")
	case named && p.Sent && !in.Retry:
		return action.Errorf(action.BadRequest, "Step %d was sent already, and an element would send it again.", p.Step).
			WithHint(`Add "retry":true if that is meant.`)
	case named && p.pageLost:
		return action.Errorf(action.BadRequest, "The page was loaded anew, so what the run had entered is gone.").
			WithHint("Resume it with no element first, so that it enters that again.")
	case onlyChecks && (p.pageLost || len(step.Expect) == 0):
		return action.Errorf(action.OutcomeUnknown, "Step %d was sent, and whether it took effect cannot be checked.", p.Step).
			WithHint("%s", paused.Hint)
	}
	return nil
}

// corrected are the run's values, with those that a resumption gives.
func (p *Player) corrected(vars map[string]any, withheld []string) (workflow.Values, error) {
	given, own := map[string]any{}, p.outermost()
	for name, value := range own.values {
		given[name] = value
	}
	for name, value := range vars {
		if variable := own.flow.Variable(name); variable != nil {
			name = variable.Name
		}
		given[name] = value
	}
	// No stored secret or default may stand in for a value that was given, and lost in a restart.
	for _, name := range withheld {
		if given[name] == nil {
			return nil, action.Errorf(action.BadRequest, "The value of %s is secret, and so did not outlast the restart.", name).
				WithHint("Give it again in vars.")
		}
	}
	return own.flow.Resolve(given, p.replays.Vault.Stored)
}

// outdatedBy lists the steps to do again, because the page holds what they made of a value that is now corrected.
func (p *Player) outdatedBy(call *action.Call, values workflow.Values, in run.Resumption) (again []int, err error) {
	old := maps.Clone(values)
	if maps.Copy(old, p.outermost().values); len(p.callers) > 0 && !maps.Equal(old, values) {
		return nil, action.Errorf(action.BadRequest, "The run is inside another workflow, so its values cannot be corrected.").
			WithHint("Nothing was changed. End this run with stop_run, and start another with the right value.")
	}
	differs := func(step workflow.Step) bool { return !reflect.DeepEqual(step.With(old), step.With(values)) }
	past := p.Step - 1
	if p.Sent && !in.Retry {
		past++
	}
	inReach, reopens := true, false
	for index, step := range slices.Backward(p.Flow.Steps[:past]) {
		if asksPerson(step) {
			continue
		}
		inReach = inReach && IsRepeatable(step) && !reopens && step.Depth == p.current().Depth && step.InElse == p.current().InElse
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
func (p *Player) stepsBetween(from, to int) (indexes []int) {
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
func (p *Player) reenter(ctx context.Context, call *action.Call) error {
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
