package run

import (
	"fmt"
	"strings"

	"architect-tool/action"
)

// Tally is how a run of many items stands.
type Tally struct {
	Total   int `json:"total,omitempty" doc:"How many items it has."`
	Done    int `json:"done,omitempty"`
	Failed  int `json:"failed,omitempty"`
	Unknown int `json:"unknown,omitempty" doc:"Items that were sent, and may or may not have taken effect. It is 1 for a single run whose step is such."`
	Pending int `json:"pending,omitempty"`
	Skipped int `json:"skipped,omitempty" doc:"Items that were left out, since another run had sent them."`
	// Spent is how many steps have been taken.
	Spent       int          `json:"actions_used,omitempty"`
	ResultsFile string       `json:"results_file,omitempty"`
	Lost        []string     `json:"lost_browsers,omitempty" doc:"The browsers of a pool that were given up on, and why."`
	Unfinished  []ItemResult `json:"unfinished,omitempty" doc:"The items that are not done, up to 2,000. The results file has all."`
}

// Summary is the counts as a sentence.
func (t Tally) Summary() string {
	text := fmt.Sprintf("%d of %d items are done", t.Done, t.Total)
	for _, part := range []struct {
		count int
		words string
	}{
		{t.Skipped, "skipped as sent before"}, {t.Failed, "failed"}, {t.Unknown, "may or may not have taken effect"}, {t.Pending, "are left"},
	} {
		if part.count > 0 {
			text += fmt.Sprintf(", %d %s", part.count, part.words)
		}
	}
	return strings.Join(append([]string{text + "."}, t.Lost...), " ")
}

// ItemResult is what became of an item.
type ItemResult struct {
	Item    int               `json:"item" doc:"Its number, from 1."`
	Row     int               `json:"row,omitempty" doc:"Its row or line in the file."`
	Status  string            `json:"status" enum:"pending,sending,done,failed,unknown,skipped"`
	Code    action.Code       `json:"code,omitempty"`
	Message string            `json:"message,omitempty"`
	Sent    bool              `json:"sent,omitempty" doc:"It may have changed something, so it is not tried again unasked."`
	Refused bool              `json:"refused,omitempty" doc:"The site turned down all that it sent."`
	Script  string            `json:"script,omitempty"`
	URL     string            `json:"url,omitempty"`
	Vars    map[string]string `json:"vars,omitempty"`
	Outputs map[string]any    `json:"outputs,omitempty"`
	Seq     int               `json:"seq,omitempty" doc:"The order in which results came."`
	Browser int               `json:"browser,omitempty" doc:"Which of a pool's had it, from 1."`
}

// Repeats counts a dispatch's items by what their workflow has done with the same values before.
type Repeats struct {
	Done   int `json:"done"`
	Unsure int `json:"unsure" doc:"They were sent, and may or may not have taken effect."`
	New    int `json:"new"`
}
