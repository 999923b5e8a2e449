package run

import (
	"context"

	"architect-tool/action"
)

// Job is the work of one run. It changes the run through its [Handle]. Start, Resume and Stop never overlap.
type Job interface {
	// Start saves what a restart needs, and sets the work going.
	Start() error
	// Resume goes on as resume_run asks, or refuses. The run may be in any state.
	Resume(ctx context.Context, call *action.Call, in Resumption) error
	// Stop lets go of what the job holds, once its work has been interrupted.
	// It gives the hint for the stopped run, or "" for the usual one.
	Stop(ctx context.Context) (hint string)
	// Report words the run for a reply, with an error if it is halted.
	Report(run Run) (*Run, error)
}

// ItemLister is a job of many items. Whoever waits for it is told which are not done.
type ItemLister interface {
	Unfinished(run Run) []ItemResult
}

// Kind is one sort of long work.
type Kind struct {
	// Name is saved with each run, so it never changes.
	Name string
	// Restore makes the job of a stored run, ended ones too. It pauses or ends a run that cannot simply go on.
	Restore func(*Handle) Job
	// Upgrade converts what an earlier release stored, before any job is restored. It may be nil.
	Upgrade func() error
	// Forget deletes what else is kept of a run that is pruned. It may be nil.
	Forget func(id string)
	// AsksPerson says that a run is a card in Studio for as long as it lasts.
	AsksPerson bool
	// Stepwise says that a run works only during its caller's calls, each a [Turn]. Many such runs are simply left open,
	// so they hold no session, are in no list of runs, and may be pruned before they end.
	Stepwise bool
}

// Outcome is how a job's work came to a halt or to its end.
type Outcome struct {
	// Status is any state but Running.
	Status       string
	Code         action.Code
	Reason, Hint string
	Candidates   []Candidate
	// Asks says that the reason ends with a question.
	Asks bool
	// Unlike says that a step ended in a new way, which could be learned.
	Unlike bool
	// Held says that a write was kept from leaving.
	Held bool
	// InRow names the row of a loop at which it paused.
	InRow string
	// Watch runs beside a paused run until that goes on or ends. It may be nil.
	Watch func(context.Context)
}

// IsFinal reports whether the run ends with it.
func (o Outcome) IsFinal() bool { return o.Status != Paused }
