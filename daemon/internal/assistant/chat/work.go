package chat

import (
	"fmt"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
)

// work is the runs that this turn or an earlier one began in its session, and that are not over.
func (t *turn) work() []run.Run {
	return t.Runner.Runs(func(r run.Run) bool {
		return r.Session == t.caller.Session && r.Client == t.caller.Client && r.Ended.IsZero()
	})
}

// workLeft tells the person of what goes on after a turn that is done, or is "".
func (t *turn) workLeft() string {
	var names []string
	for _, r := range t.work() {
		if r.Workflow != "" && (r.Status == running || r.Time.After(t.started)) { // A request to the person has a card.
			names = append(names, fmt.Sprintf("“%s” is still %s.", r.Workflow, r.Status))
		}
	}
	if names == nil {
		return ""
	}
	return clip(strings.Join(names, " "), 600) + " You can follow it or stop it under Workflows in Studio."
}

// stopWork ends the runs that the turn began. Stop also ends those of earlier turns, which this one
// may have resumed or been waiting for.
func (t *turn) stopWork(status string) {
	t.acting.Lock() // An action in hand may be about to begin one.
	defer t.acting.Unlock()
	var stopping sync.WaitGroup
	for _, r := range t.work() {
		if status == stopped || r.Time.After(t.started) {
			stopping.Go(func() {
				t.Dispatcher.Execute(t.Life, t.caller, action.Request{Action: "stop_run", Params: object{"run_id": r.ID}})
			})
		}
	}
	stopping.Wait()
}
