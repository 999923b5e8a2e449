package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// A page does not say who is signed in. That is taken to be whoever last signed in, in a run or in a demonstration.

func signInKey(caller action.Caller, flow *workflow.Workflow) string {
	return fmt.Sprintf("signed-in/%s/%s/", caller.Browser.Profile, policy.Domain(flow.Start()))
}

// account is a digest of the values, but for the secret ones, that the sign-in enters.
func account(flow *workflow.Workflow, valueOf func(*workflow.Variable) string) string {
	var values []string
	for _, step := range flow.Steps {
		for _, name := range step.Placeholders() {
			if variable := flow.Variable(name); step.SignsIn && variable != nil && !variable.Secret {
				values = append(values, valueOf(variable))
			}
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}

func shownAccount(flow *workflow.Workflow) string {
	return account(flow, func(variable *workflow.Variable) string { return variable.Example })
}

// noteSignIn remembers who signed in during a demonstration, if anyone did.
func (r *Replays) noteSignIn(caller action.Caller, flow *workflow.Workflow) error {
	if !slices.ContainsFunc(flow.Steps, func(step workflow.Step) bool { return step.SignsIn }) {
		return nil
	}
	return r.Runner.Store.Put(signInKey(caller, flow), shownAccount(flow))
}

func (p *Player) ownAccount() string {
	return account(p.Flow, func(variable *workflow.Variable) string { return p.Values[variable.Name] })
}

func (p *Player) isSignedInAsItself() bool {
	last, err := store.All[string](p.replays.Runner.Store, signInKey(p.Caller, p.Flow))
	return err == nil && cmp.Or(append(last, shownAccount(p.Flow))...) == p.ownAccount()
}

// pastSignIn is the index of the step to go on with. That is the one after the sign-in, if the page asks for none and shows
// that step's element.
func (p *Player) pastSignIn(ctx context.Context, call *action.Call, index int) (int, error) {
	steps := p.Flow.Steps
	after := index + slices.IndexFunc(steps[index:], func(step workflow.Step) bool { return !step.SignsIn })
	if after <= index {
		return index, nil
	}
	shows := func(step workflow.Step) bool {
		best, err := p.search(ctx, call, step.Tab, slices.Concat([]match.Target{*step.Target}, step.Learned), match.Stakes{})
		return err == nil && best.Found != nil && !best.Found.Hidden
	}
	mayPass := steps[index].Target != nil && steps[after].Target != nil
	for wait := p.patience(p.deadline()); mayPass && !shows(steps[index]) && p.before.Wall == ""; {
		if !p.before.Busy && shows(steps[after]) {
			if p.isSignedInAsItself() {
				return after, nil
			}
			return index, cmp.Or(p.moveTo(index, false), error(unsure("The browser is signed in under another name. Sign out there first.")))
		}
		mayPass = wait.wait(ctx, p.before.Survey)
	}
	if after > index+1 {
		return index, nil
	}
	// The last of its steps is about to be sent.
	return index, p.replays.Runner.Store.Put(signInKey(p.Caller, p.Flow), p.ownAccount())
}
