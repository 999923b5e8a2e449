package task

import (
	"cmp"
	"encoding/json"
	"time"

	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/workflow"
)

// State is how a task stands.
type State struct {
	ID      string    `json:"task_id"`
	Goal    string    `json:"goal"`
	Status  string    `json:"status" enum:"active,paused,done,cancelled"`
	Pause   string    `json:"pause,omitempty" enum:"repeating,no_progress,login,person" doc:"Why it is paused."`
	Reason  string    `json:"reason,omitempty"`
	Steps   int       `json:"steps" doc:"How many it has taken."`
	Planned int       `json:"planned,omitempty" doc:"How many steps its plan has."`
	Passed  int       `json:"passed_steps,omitempty" doc:"How many of those have passed."`
	Next    string    `json:"next,omitempty" doc:"The objective of the next one."`
	Session string    `json:"session"`
	Updated time.Time `json:"updated"`
}

// progress is what a task saves in its run, which itself has the status, the tabs and whether the plan's next step was sent.
// It holds no typed text.
type progress struct {
	Goal  string `json:"goal"`
	Steps int    `json:"steps"`
	// Pause is why the run is paused, if it is.
	Pause string `json:"pause,omitempty"`
	// Tab is the number of the one in use.
	Tab         int          `json:"tab,omitempty"`
	Log         []Evidence   `json:"log"`
	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`
	// OpenWall is the login page on which the task has been told to go on.
	OpenWall string `json:"open_wall,omitempty"`

	Plan []planned `json:"plan,omitempty"`
	// Passed is the index of the plan's next step.
	Passed int `json:"passed_steps,omitempty"`
	// ByAgent says that steps which the person did not write are among its own.
	ByAgent bool `json:"by_agent,omitempty"`

	// Flow is what has been done, as a workflow. Literals are its variables that stand in for text
	// which was given outright, and Gap is why it would not repeat the task.
	Flow     workflow.Workflow `json:"flow"`
	Literals []string          `json:"literals,omitempty"`
	Gap      string            `json:"gap,omitempty"`
}

// progressOf is what a task last saved, which can be read while it is at work.
func progressOf(record run.Record) (saved progress) {
	_ = json.Unmarshal(record.State, &saved) // Before its first turn has ended it has none.
	return saved
}

// statusOf is a run's status in the words of tasks.
func statusOf(status string) string {
	return cmp.Or(map[string]string{run.Running: "active", run.Stopped: "cancelled"}[status], status)
}

func stateOf(record run.Record, p progress) State {
	s := State{
		ID: record.ID, Goal: p.Goal, Status: statusOf(record.Status), Steps: p.Steps, Planned: len(p.Plan), Passed: p.Passed,
		Session: record.Session, Updated: cmp.Or(record.Used, record.Time),
	}
	if record.Status == run.Paused {
		s.Pause, s.Reason = p.Pause, record.Reason
	}
	if p.Passed < len(p.Plan) {
		s.Next = p.Plan[p.Passed].Objective
	}
	return s
}
