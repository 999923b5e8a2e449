// Package run is the life of long work: it starts, saves, pauses, resumes and stops it, and remembers what was sent.
// What the work is, a [Job] knows. Runs are in the database, so they outlast the daemon.
package run

import (
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/table"
)

// The states of a run.
const (
	Running = "running"
	Done    = "done"
	Paused  = "paused"
	Failed  = "failed"
	Stopped = "stopped"
)

// Run is how a piece of long work stands, as callers see it.
type Run struct {
	ID     string `json:"run_id"`
	Kind   string `json:"kind,omitempty" doc:"What sort of work it is: replay, bulk, handover, bridge or task."`
	Status string `json:"status" enum:"running,done,paused,failed,stopped"`
	// Workflow names the work. A request to the person has a Message instead.
	Workflow  string         `json:"workflow,omitempty"`
	Step      int            `json:"step,omitempty" doc:"The step that it is at, from 1."`
	Steps     int            `json:"steps,omitempty"`
	Sentence  string         `json:"sentence,omitempty" doc:"That step in plain words."`
	Recording string         `json:"recording,omitempty" doc:"The path of its GIF, or why there is none."`
	Outputs   map[string]any `json:"outputs,omitempty" doc:"The values and lists that it returns."`
	IsWork    bool           `json:"work,omitempty" doc:"It is a bridge's, and has no steps to point at or to skip."`
	Halt
	Tally
	Rows    *RowCount    `json:"rows,omitempty" doc:"How its loop stands."`
	Table   *table.Table `json:"table,omitempty" doc:"The results of its loop, up to 2,000 rows. The results file has all."`
	News    string       `json:"news,omitempty" doc:"What a scheduled run has found that is new."`
	Unclear string       `json:"unclear,omitempty" doc:"For a dispatch that is refused: the parameter that would settle it."`
	Repeats *Repeats     `json:"repeats,omitempty" doc:"For a dispatch that is refused or dry: what its workflow has sent of it before."`
	Message string       `json:"message,omitempty"`
	Answer  string       `json:"answer,omitempty" doc:"What the person wrote, or what a chat answered."`
	Report  string       `json:"report,omitempty" doc:"The outcome of work that is no workflow, in words."`
	Client  string       `json:"client"`
	Session string       `json:"session"`
	Site    string       `json:"site,omitempty"`
	Time    time.Time    `json:"time"`
	Ended   time.Time    `json:"ended,omitzero"`

	text    string
	picture []byte
}

// Halt is why a run does not go on.
type Halt struct {
	Code       action.Code `json:"code,omitempty"`
	Reason     string      `json:"reason,omitempty"`
	Candidates []Candidate `json:"candidates,omitempty" doc:"The elements that come nearest, as they are numbered in the picture."`
	Screenshot string      `json:"screenshot,omitempty" doc:"The path of a picture of the page."`
	Sent       bool        `json:"sent,omitempty" doc:"The step's input was sent, so it is not repeated unasked."`
	Asks       bool        `json:"asks,omitempty" doc:"The reason ends with a question, which resume_run answers with follows."`
	Unlike     bool        `json:"unlike,omitempty" doc:"The step ended in a new way, which resume_run keeps with worked."`
	Held       bool        `json:"held,omitempty" doc:"Its write was kept from leaving. resume_run lets it out with anyway."`
	InRow      string      `json:"in_row,omitempty" doc:"The row of its loop that it is at, which resume_run leaves out with skip_row."`
	Pointing   bool        `json:"pointing,omitempty" doc:"The person is being asked to point at the element."`
	Since      time.Time   `json:"since,omitzero"`
	Hint       string      `json:"hint,omitempty"`
}

// Candidate is an element that could be meant.
type Candidate struct {
	Ref   string `json:"ref"`
	Role  string `json:"role"`
	Name  string `json:"name"`
	Place string `json:"place,omitempty" doc:"Its row or section."`
}

// IsOver reports whether the run has ended, well or not.
func (r Run) IsOver() bool { return r.Status != Running && r.Status != Paused }

// IsHalted reports whether the run is neither running nor done, so that a reply about it is an error.
func (r Run) IsHalted() bool { return r.Status != Running && r.Status != Done }

func (r Run) awaitsPerson() bool {
	return r.Status == Paused && (r.Code == action.NeedsHuman || r.Pointing)
}

// WithText is the run as a reply that reads so.
func (r Run) WithText(text string) *Run {
	r.text = text
	return &r
}

// Text says how the run stands. Why it does not go on is in its error.
func (r Run) Text() string { return r.text }

// Images is the page as it was when the run paused.
func (r Run) Images() []action.Image {
	if r.picture == nil {
		return nil
	}
	return []action.Image{{MIMEType: "image/jpeg", Data: r.picture}}
}
