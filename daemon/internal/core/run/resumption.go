package run

import (
	"architect-tool/action"
)

// Resumption is the input of resume_run. Each kind of run takes a part of it.
type Resumption struct {
	Named
	Selector string         `json:"selector,omitempty" doc:"The element that the step means, such as a candidate's ref." alias:"ref,element,target" is:"positional"`
	Point    bool           `json:"point,omitempty" doc:"Ask the person to point at the element."`
	Retry    bool           `json:"retry,omitempty" doc:"Do a step again that was sent. For a dispatch: the items that failed before they sent anything."`
	Items    []int          `json:"items,omitempty" doc:"For a dispatch: the numbers of items to do again, even if they were sent."`
	Budget   int            `json:"action_budget,omitempty" doc:"For a dispatch: a new total."`
	Anyway   bool           `json:"anyway,omitempty" doc:"Send a write that was held as it is, in later runs too." is:"rare"`
	Skip     bool           `json:"skip,omitempty" doc:"Take the step as done. For a dispatch: the items that are named."`
	SkipRow  bool           `json:"skip_row,omitempty" doc:"Leave the rest of the loop's row out, and go on with the next."`
	Worked   bool           `json:"worked,omitempty" doc:"With skip: it did work, so an outcome like this one counts as done from now on."`
	Whole    bool           `json:"whole,omitempty" doc:"None of the controls beside the loop's list leads to more rows." is:"rare"`
	Follows  *bool          `json:"follows,omitempty" doc:"The answer to the question at which it paused."`
	Vars     map[string]any `json:"vars,omitempty" doc:"Values to correct, or secret ones after a restart." is:"secret"`
	Answer   string         `json:"answer,omitempty" doc:"For ask_human: the person's words for the agent." is:"secret"`
	Waiting
}

// NotPaused is the answer for a run that is not paused. One that is running is only waited for, unless changes would be lost on it.
func (in Resumption) NotPaused(run Run) error {
	if run.IsOver() {
		return action.Errorf(action.BadRequest, "That run is %s already.", run.Status).WithHint("Start another with run_workflow.")
	}
	if len(in.Vars) == 0 && len(in.Items) == 0 && in.Budget == 0 {
		return nil
	}
	return action.Errorf(action.BadRequest, "That run is not paused, so nothing was changed.").
		WithHint("run_status waits for it, and stop_run ends it.")
}

// ResumedBy is as whom a run goes on. What follows from an agent's values or choices is done with an agent's rights,
// and a limited caller cannot set off what it could not have started.
func ResumedBy(by, startedBy action.Caller) (action.Caller, error) {
	if !by.Includes(startedBy) {
		return startedBy, action.Errorf(action.Forbidden, "That run may do more than this connection may.").
			WithHint("Ask the person to resume it.")
	}
	if by.Role != action.Owner {
		startedBy.Role = action.Agent
	}
	return startedBy, nil
}
