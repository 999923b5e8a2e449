package run

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"architect-tool/action"
)

// Record is what is saved of a run at each change, all in one write.
type Record struct {
	Run
	// Tabs are the ids of the run's tabs, by their numbers in the steps.
	Tabs []string `json:"tabs,omitempty"`
	// State is the job's own.
	State json.RawMessage `json:"state,omitempty"`
	// Used is when a stepwise run last had a turn.
	Used time.Time `json:"used,omitzero"`
}

func (r *Record) clone() Record {
	copied := *r
	copied.Tabs, copied.Outputs = slices.Clone(r.Tabs), maps.Clone(r.Outputs)
	return copied
}

// Continue makes a paused run a running one. That its step was sent is still known.
func (r *Record) Continue() {
	if !r.IsOver() {
		r.Status, r.Halt = Running, Halt{Sent: r.Sent}
	}
}

// Conclude pauses or ends the run. One that is over stays as it is.
func (r *Record) Conclude(o Outcome) {
	switch {
	case r.IsOver():
		return
	case o.Status == Done && r.Rows != nil && r.Rows.Dry:
		r.Halt, r.Sentence = Halt{Screenshot: r.Screenshot}, "" // It shows the rows.
	case o.Status == Done:
		r.Halt, r.Sentence = Halt{}, ""
	case o.Status == Paused:
		r.Halt = Halt{
			Code: o.Code, Reason: o.Reason, Hint: o.Hint, Candidates: o.Candidates, Asks: o.Asks, Unlike: o.Unlike, Held: o.Held,
			InRow: o.InRow, Sent: r.Sent, Screenshot: r.Screenshot, Since: time.Now(),
		}
	default:
		r.abort(o)
	}
	r.Status = o.Status
	if r.IsOver() {
		r.Ended = time.Now()
	}
}

// abort says why a run did not get through, and what it may have left behind.
func (r *Record) abort(o Outcome) {
	if r.Status == Paused {
		o.Reason = r.Reason + " " + o.Reason
	} else if r.Sent {
		o.Reason += " This step had been sent, and may have taken effect."
	}
	usualHint := fmt.Sprintf("%s had been done before it. Look at the page before you run it again.", action.Count(max(r.Step-1, 0), "step"))
	r.Code, r.Reason, r.Hint, r.Candidates, r.Pointing = o.Code, o.Reason, cmp.Or(o.Hint, usualHint), nil, false
}

// countUnknown counts the step of a run without items, if its effect is not known.
func (r *Record) countUnknown() {
	if r.Total > 0 {
		return
	}
	r.Unknown = 0
	if r.Sent && (r.Code == action.OutcomeUnknown || r.Code == action.Stopped) {
		r.Unknown = 1
	}
}

func (r Record) lastUse() time.Time { return cmp.Or(r.Used, r.Time) }
