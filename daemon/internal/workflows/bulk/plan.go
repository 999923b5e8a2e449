package bulk

import (
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

// plan is what is saved once of a run of many items.
type plan struct {
	ID      string                        `json:"run_id"`
	Flows   map[string]*workflow.Workflow `json:"scripts"`
	Origins []string                      `json:"origins"`
	Caller  action.Caller                 `json:"caller"`
	Timeout time.Duration                 `json:"timeout"`
	Options options                       `json:"pace"`
	// Differing are the withheld variables whose values are not the same for all items.
	Differing []string `json:"differing,omitempty"`
	// Known is the last of the sent rows against which the items were checked.
	Known int64 `json:"known,omitempty"`
	// Skipped are the items that were left out then, with what had become of each.
	Skipped map[int]string `json:"skipped,omitempty"`
	// Insisted are the items that someone has asked for by number, whatever other runs have sent.
	Insisted map[int]bool `json:"insisted,omitempty"`
}

// The names of runs whose items name their own scripts.
const mixedDispatch, mixedTasks = "dispatch", "tasks"

// followRename gives the one script of a run the name that the run has now.
func (p *plan) followRename(name string) {
	if len(p.Flows) > 1 || name == mixedDispatch || name == mixedTasks {
		return
	}
	for _, flow := range p.Flows {
		flow.Name = name
	}
}

// withAddresses is a copy of the plan with each browser's address converted.
func (p plan) withAddresses(convert func(string) (string, error)) (_ plan, err error) {
	p.Options.Pool = slices.Clone(p.Options.Pool)
	for i, address := range p.Options.Pool {
		if p.Options.Pool[i], err = convert(address); err != nil {
			return p, err
		}
	}
	p.Caller.Browser.Address, err = convert(p.Caller.Browser.Address)
	return p, err
}
