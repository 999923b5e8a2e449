package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// A page does not say who is signed in. That is taken to be whoever a run last signed in as, or else whoever showed the task.

func (p *Player) signInKey() string {
	return fmt.Sprintf("signed-in/%s/%s/", p.Caller.Browser.Profile, policy.Domain(p.Flow.Start()))
}

// account is a digest of the values, but for the secret ones, that the sign-in enters.
func (p *Player) account(valueOf func(*workflow.Variable) string) string {
	var values []string
	for _, step := range p.Flow.Steps {
		for _, name := range step.Placeholders() {
			if variable := p.Flow.Variable(name); step.SignsIn && variable != nil && !variable.Secret {
				values = append(values, valueOf(variable))
			}
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}

func (p *Player) ownAccount() string {
	return p.account(func(variable *workflow.Variable) string { return p.Values[variable.Name] })
}

func (p *Player) isSignedInAsItself() bool {
	last, err := store.All[string](p.replays.Runner.Store, p.signInKey())
	shown := p.account(func(variable *workflow.Variable) string { return variable.Example })
	return err == nil && cmp.Or(append(last, shown)...) == p.ownAccount()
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
		best, err := p.search(ctx, call, step.Tab, slices.Concat([]match.Target{*step.Target}, step.Learned))
		return err == nil && best.Found != nil && !best.Found.Hidden
	}
	mayPass := steps[index].Target != nil && steps[after].Target != nil && p.isSignedInAsItself()
	for wait := p.patience(time.Now().Add(p.Timeout)); mayPass && !shows(steps[index]) && p.before.Wall == ""; {
		if !p.before.Busy && shows(steps[after]) {
			return after, nil
		}
		mayPass = wait.wait(ctx, p.before.Survey)
	}
	if after > index+1 {
		return index, nil
	}
	// The last of its steps is about to be sent.
	return index, p.replays.Runner.Store.Put(p.signInKey(), p.ownAccount())
}
