package observe

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

type taskInput struct {
	Task string `json:"task" alias:"name,task_name" is:"positional"`
}

type tuple struct {
	Action     string `json:"action"`
	Role       string `json:"role"`
	Name       string `json:"name"`
	Tag        string `json:"tag"`
	SeenInRuns int    `json:"seen_in_runs"`
}

type analysis struct {
	Task       string         `json:"task"`
	Runs       int            `json:"runs"`
	Common     []tuple        `json:"common_target_tuples" doc:"What was done to which element in every run."`
	Others     []tuple        `json:"other_target_tuples" doc:"What only some runs have."`
	StepCounts []int          `json:"candidate_step_counts" doc:"How many steps each run comes to."`
	SeenInRuns map[string]int `json:"seen_in_runs" doc:"For each action and element, in how many runs."`
	Unreadable []string       `json:"unreadable,omitempty"`
}

func (t tuple) String() string {
	return fmt.Sprintf("%s %s %q", t.Action, cmp.Or(t.Role, t.Tag), t.Name)
}

func (a *analysis) Text() string {
	lines := []string{fmt.Sprintf("%s: %s, of %v steps.", a.Task, action.Count(a.Runs, "run"), a.StepCounts)}
	for _, t := range slices.Concat(a.Common, a.Others) {
		lines = append(lines, fmt.Sprintf("%s, in %d of %d", t, t.SeenInRuns, a.Runs))
	}
	return strings.Join(append(lines, a.Unreadable...), "\n")
}

// tracesOf reads a task's runs, oldest first, and says which could not be read.
func (o *Observer) tracesOf(folders []string) (traces []*trace, unreadable []string) {
	for _, folder := range folders {
		if t, err := readTrace(folder); err != nil {
			unreadable = append(unreadable, fmt.Sprintf("%s was left out: %v.", filepath.Base(folder), err))
		} else {
			traces = append(traces, t)
		}
	}
	return traces, unreadable
}

func (o *Observer) analyze(_ context.Context, _ *action.Call, in taskInput) (*analysis, error) {
	if err := workflow.CheckName(in.Task); err != nil {
		return nil, err
	}
	traces, unreadable := o.tracesOf(runFolders(o.Home, in.Task))
	if len(traces) == 0 {
		return nil, action.Errorf(action.NotFound, "There is no trace of %q. %s", in.Task, strings.Join(unreadable, " ")).WithHint("observe_start records one.")
	}
	a := &analysis{Task: in.Task, Runs: len(traces), Common: []tuple{}, Others: []tuple{}, SeenInRuns: map[string]int{}, Unreadable: unreadable}
	var all []tuple
	for _, t := range traces {
		steps, seen := draftOf(t, nil).Steps, map[string]bool{}
		a.StepCounts = append(a.StepCounts, len(steps))
		for _, step := range slices.DeleteFunc(steps, func(step workflow.Step) bool { return step.Target == nil }) {
			one := tuple{Action: step.Action, Role: step.Target.Role, Name: step.Target.Name, Tag: step.Target.Looks.Tag}
			if key := one.String(); !seen[key] {
				if seen[key], a.SeenInRuns[key] = true, a.SeenInRuns[key]+1; a.SeenInRuns[key] == 1 {
					all = append(all, one)
				}
			}
		}
	}
	for _, one := range all {
		if one.SeenInRuns = a.SeenInRuns[one.String()]; one.SeenInRuns == a.Runs {
			a.Common = append(a.Common, one)
		} else {
			a.Others = append(a.Others, one)
		}
	}
	return a, nil
}
