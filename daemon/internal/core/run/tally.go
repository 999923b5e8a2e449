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
	text += counted(part{t.Skipped, "skipped as sent before"}, part{t.Failed, "failed"},
		part{t.Unknown, "may or may not have taken effect"}, part{t.Pending, "are left"})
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
	Lists   map[string]List   `json:"lists,omitempty" doc:"What belongs to the lists among its outputs."`
	Seq     int               `json:"seq,omitempty" doc:"The order in which results came."`
	Browser int               `json:"browser,omitempty" doc:"Which of a pool's had it, from 1."`
}

// Repeats counts a dispatch's items by what their workflow has done with the same values before.
type Repeats struct {
	Done   int `json:"done"`
	Unsure int `json:"unsure" doc:"They were sent, and may or may not have taken effect."`
	New    int `json:"new"`
}

// RowCount is how the outermost loops of a run stand.
type RowCount struct {
	Done    int `json:"done"`
	Earlier int `json:"earlier,omitempty" doc:"Rows that an earlier run had finished."`
	Unmet   int `json:"unmet,omitempty" doc:"Rows for which a condition left nothing to do."`
	Lacking int `json:"lacking,omitempty" doc:"Rows that do not have the control which the loop begins with."`
	LeftOut int `json:"left_out,omitempty" doc:"Rows that were left out at a pause."`
	// Due and Pages are a dry run's.
	Due     int  `json:"due,omitempty" doc:"For a dry run: the rows that it would do."`
	Pages   int  `json:"pages,omitempty"`
	Dry     bool `json:"dry,omitempty"`
	AtLimit bool `json:"at_limit,omitempty" doc:"It stopped at its limit, so there may be more."`
	// Beside is set where a run has paused for that, and by a dry one.
	Beside []string `json:"beside,omitempty" doc:"The controls beside the list that may lead to more rows, and were not pressed."`
}

// Summary is the counts as a sentence.
func (c RowCount) Summary() string {
	text := action.Count(c.Done, "row") + " done"
	if c.Dry {
		text = fmt.Sprintf("%s to do, on %s", action.Count(c.Due, "row"), action.Count(c.Pages, "page"))
	}
	if c.Dry && len(c.Beside) > 0 {
		text += fmt.Sprintf(", unless one of %q leads to more", c.Beside)
	}
	if c.AtLimit {
		text += ", which is the limit"
	}
	return text + counted(part{c.Earlier, "done by an earlier run"}, part{c.Unmet, "did not meet the condition"},
		part{c.Lacking, "did not have the control"}, part{c.LeftOut, "left out"}) + "."
}

type part struct {
	count int
	words string
}

func counted(parts ...part) (text string) {
	for _, one := range parts {
		if one.count > 0 {
			text += fmt.Sprintf(", %d %s", one.count, one.words)
		}
	}
	return text
}

// List is what extract gives of a list besides its rows.
type List struct {
	Headings    []string   `json:"headings,omitempty"`
	Links       [][]string `json:"links,omitempty"`
	DecimalMark string     `json:"decimal_mark,omitempty"`
}
