package run

import (
	"slices"

	"architect-tool/action"
)

func (r *Runner) all() []*Handle {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.handles)
}

// Find gives the run of an id, if the caller reaches its session.
func (r *Runner) Find(caller action.Caller, id string) (*Handle, error) {
	for _, h := range r.all() {
		if h.ID == id && caller.Reaches(h.Record().Session) {
			return h, nil
		}
	}
	return nil, action.Errorf(action.NotFound, "There is no run %.40q.", id).WithHint("list_runs lists them.")
}

// OfKind lists the runs of a kind, oldest first.
func (r *Runner) OfKind(name string) []*Handle {
	return slices.DeleteFunc(r.all(), func(h *Handle) bool { return h.kind.Name != name })
}

// Select lists the background runs that fit, oldest first.
func (r *Runner) Select(fits func(Record) bool) []*Handle {
	return slices.DeleteFunc(r.all(), func(h *Handle) bool { return h.kind.Stepwise || !fits(h.Record()) })
}

// Runs says how the background runs that fit stand, latest first.
func (r *Runner) Runs(fits func(Run) bool) []Run {
	runs := []Run{}
	for _, h := range slices.Backward(r.all()) {
		if run := h.Record().Run; !h.kind.Stepwise && fits(run) {
			runs = append(runs, run)
		}
	}
	return runs
}

func (r *Runner) asksPerson(run Run) bool { return r.kinds[run.Kind].AsksPerson }

// Handovers are the requests that wait for the person.
func (r *Runner) Handovers() []Run {
	return r.Runs(func(run Run) bool { return r.asksPerson(run) && !run.IsOver() })
}

// Live are the other runs that are running or paused.
func (r *Runner) Live() []Run {
	return r.Runs(func(run Run) bool { return !r.asksPerson(run) && !run.IsOver() })
}
