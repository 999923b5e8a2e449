package meta

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

const skipped = "skipped"

type outcome struct {
	Action string          `json:"action"`
	Status string          `json:"status" enum:"ok,error,skipped"`
	Row    string          `json:"row,omitempty" doc:"That of the loop which it was done for."`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *action.Error   `json:"error,omitempty"`
}

type outcomes struct {
	Steps        []outcome         `json:"steps" doc:"Those that ran."`
	Consequences []json.RawMessage `json:"consequences" doc:"Those of all steps."`
	Outputs      map[string]any    `json:"outputs,omitempty" doc:"What steps returned, by name."`
	Cursor       string            `json:"cursor,omitempty" doc:"Set when the reply was cut."`

	// lines are the steps' own, and then the whole reply's. summary says what its loops did.
	lines   []string
	summary string
	images  []action.Image
}

func (o *outcomes) Images() []action.Image { return o.images }

func (o *outcomes) Text() string { return strings.Join(o.lines, "\n") }

func (o *outcomes) add(number int, row string, s step, reply action.Reply, isSkipped bool) {
	var caused struct{ Consequences []json.RawMessage }
	_ = json.Unmarshal(reply.Result, &caused) // Not every action has any.
	o.Consequences = append(o.Consequences, caused.Consequences...)
	one, text := outcome{s.Action, reply.Status, row, reply.Result, reply.Error}, reply.Text
	switch {
	case isSkipped:
		one.Status, text = skipped, strings.SplitN(reply.Error.Message, "\n", 2)[0]
	case reply.Error != nil:
		text = strings.Replace(text, reply.Error.Text(), "", 1)
	case s.Quiet:
		text = troubleIn(reply)
	default:
		o.images = append(o.images, reply.Images...)
	}
	o.Steps = append(o.Steps, one)
	heading := fmt.Sprintf("[%d] %s %s", number, s.Action, one.Status)
	if row != "" {
		heading += " in the row " + outline.Quote(outline.Clip(row, 60))
	}
	// A loop's summary counts the steps that have nothing to say.
	if text = strings.TrimSpace(text); text != "" || row == "" {
		o.lines = append(o.lines, strings.TrimSpace(heading+"\n"+text))
	}
}

// troubleIn is what even a quiet step tells: messages, and all that is neither a change of the page nor a request that went well.
func troubleIn(reply action.Reply) string {
	var report engine.Report
	_ = json.Unmarshal(reply.Result, &report) // Not every action has one.
	var lines []string
	for _, c := range report.Consequences {
		isRoutine := slices.Contains([]string{outline.Appeared, outline.Disappeared, outline.Changed, outline.Navigated}, c.Type)
		if c.Notice || !isRoutine && !wentWell(c) {
			lines = append(lines, c.Text)
		}
	}
	if len(report.Pending) > 0 {
		lines = append(lines, "Still pending: "+strings.Join(report.Pending, ", "))
	}
	return strings.Join(lines, "\n")
}

// wentWell is true of a request that was accepted with no remark in brackets, and of the line that counts further ones.
func wentWell(c outline.Consequence) bool {
	isAccepted := c.Status > 0 && c.Status < http.StatusBadRequest && !strings.HasSuffix(c.Text, ")")
	return c.Type == outline.Network && (c.URL == "" || isAccepted)
}

// conclude adds what the steps did to each tab in all, and keeps the reply to its budget. What was read comes first.
// After a failure the reader needs the page, even one that a quiet step came to.
func (b *batch) conclude(ctx context.Context, in batchInput, hasFailed bool) {
	o, budget, tabs := &b.result, engine.Budget(in.MaxTokens), b.series.Tabs(hasFailed)
	told := strings.TrimSpace(o.Text() + "\n" + o.summary)
	left := max(budget-outline.Tokens(told), budget/3)
	var net []string
	for _, tab := range tabs {
		// A step has told of a tab that has closed, or of a stop.
		_ = b.Pages.Look(ctx, b.call, tab, func(ctx context.Context, page *engine.Page) error {
			page.SetBudget(left / len(tabs))
			report := page.Conclude(ctx, &b.series)
			heading := "In all:"
			if len(tabs) > 1 {
				heading = "In all, in tab " + tab + ":"
			}
			net, o.Cursor = append(net, heading, report.Text()), cmp.Or(o.Cursor, report.Cursor)
			return nil
		})
	}
	if room := budget - outline.Tokens(strings.Join(net, "\n")); outline.Tokens(told) > room {
		_ = b.Pages.Look(ctx, b.call, in.Tab, func(_ context.Context, page *engine.Page) error { // With no tab to keep the rest, all is told.
			page.SetBudget(room)
			report := page.Tell("", told, false)
			told, o.Cursor = report.Text(), cmp.Or(report.Cursor, o.Cursor)
			return nil
		})
	}
	o.lines = append([]string{cmp.Or(told, "No step had anything to do.")}, net...)
}
