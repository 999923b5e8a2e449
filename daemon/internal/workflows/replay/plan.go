package replay

import (
	"maps"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/workflows/workflow"
)

// plan is what a run needs after a restart, beside its position.
type plan struct {
	Flow    *workflow.Workflow            `json:"workflow"`
	Values  workflow.Values               `json:"values"`
	Caller  action.Caller                 `json:"caller"`
	Timeout time.Duration                 `json:"timeout"`
	Callees map[string]*workflow.Workflow `json:"callees,omitempty"`
	options
	// Withheld are the variables whose values are secret, and so were not saved.
	Withheld []string `json:"withheld,omitempty"`
}

// flows are the run's own workflow, and all that it calls.
func (p plan) flows() []*workflow.Workflow {
	return append([]*workflow.Workflow{p.Flow}, slices.Collect(maps.Values(p.Callees))...)
}

func (p plan) hasLoop() bool {
	return slices.ContainsFunc(p.flows(), func(flow *workflow.Workflow) bool { return flow.Steps.FirstLoop() >= 0 })
}

// savePlan saves a plan without its secret values, and says which those are.
func (r *Replays) savePlan(h *run.Handle, p plan) (withheld []string, err error) {
	public := maps.Clone(p.Values)
	for name, value := range p.Values {
		if p.Flow.Variable(name).Secret || r.Policy.IsSecret(value) || slices.Contains(p.Withheld, name) {
			r.Policy.Learn(value)
			delete(public, name)
			withheld = append(withheld, name)
		}
	}
	// Those that a restart has lost are still withheld.
	for _, name := range p.Withheld {
		if !slices.Contains(withheld, name) {
			withheld = append(withheld, name)
		}
	}
	p.Values, p.Withheld = public, withheld
	if p.Caller.Browser.Address, err = r.Vault.SealAddress(p.Caller.Browser.Address); err != nil {
		return nil, err
	}
	return withheld, h.SavePlan(p)
}

// SealPlans encrypts the browsers' keys that an earlier release stored in the clear, and reports whether there were any.
func (r *Replays) SealPlans() (hadKeys bool, err error) {
	for _, h := range r.Runner.OfKind(KindName) {
		if h.Record().IsOver() {
			continue
		}
		if p, _ := run.LoadPlan[plan](h); p.Flow != nil && secret.MayHoldKey(p.Caller.Browser.Address) {
			if _, err := r.savePlan(h, p); err != nil {
				return true, err
			}
			hadKeys = true
		}
	}
	return hadKeys, nil
}
