package task

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
)

// Reply is how a task stands after a call, and what the call did.
type Reply struct {
	State
	Result     json.RawMessage `json:"result,omitempty" doc:"That of the action that was run."`
	Changed    *bool           `json:"changed,omitempty" doc:"The step changed the page."`
	Verified   *bool           `json:"passed,omitempty" doc:"The checks held."`
	Screenshot string          `json:"screenshot,omitempty" doc:"The path of a picture of the page, after a failure."`
	Checkpoint *Checkpoint     `json:"checkpoint,omitempty"`
	SameURL    *bool           `json:"url_matches,omitempty" doc:"The tab is at the checkpoint's address."`
	SamePage   *bool           `json:"fingerprint_matches,omitempty" doc:"It also has the checkpoint's title and text."`

	lines  []string
	images []action.Image
}

// Text is what the call has to say. An agent is not told again what it knows.
func (r *Reply) Text() string { return strings.Join(r.lines, "\n") }

// Images are those of the action that was run.
func (r *Reply) Images() []action.Image { return r.images }

func (r *Reply) say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// include passes on what an action returned. Its error is told separately.
func (r *Reply) include(step action.Reply) {
	text := step.Text
	if step.Error != nil {
		text = strings.TrimSpace(strings.Replace(text, step.Error.Text(), "", 1))
	}
	if r.Result, r.images = step.Result, step.Images; text != "" {
		r.lines = append(r.lines, text)
	}
}

func (s State) line() string {
	line := fmt.Sprintf("%s %q is %s after %s. %s", s.ID, s.Goal, s.Status, action.Count(s.Steps, "step"), s.Reason)
	if s.Planned > 0 {
		line = fmt.Sprintf("%s Plan: %d of %d passed.", strings.TrimSpace(line), s.Passed, s.Planned)
	}
	return strings.TrimSpace(line)
}

type details struct {
	State
	Objectives  []string     `json:"objectives,omitempty"`
	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`

	isOver bool
}

func (d *details) Text() string {
	lines := []string{d.line()}
	if d.Next != "" && !d.isOver {
		lines = append(lines, "Next: "+d.Next)
	}
	for _, c := range d.Checkpoints {
		lines = append(lines, fmt.Sprintf("Checkpoint %q at %.200s", c.Name, c.URL))
	}
	return strings.Join(lines, "\n")
}

type listing struct {
	Tasks []State `json:"tasks" doc:"Latest first."`
}

func (l *listing) Text() string {
	if len(l.Tasks) == 0 {
		return "There are no tasks."
	}
	var lines []string
	for _, s := range l.Tasks[:min(len(l.Tasks), 20)] {
		lines = append(lines, s.line())
	}
	if len(l.Tasks) > len(lines) {
		lines = append(lines, fmt.Sprintf("… and %d older ones.", len(l.Tasks)-len(lines)))
	}
	return strings.Join(lines, "\n")
}

type taskLog struct {
	ID      string     `json:"task_id"`
	Entries []Evidence `json:"entries" doc:"Oldest first."`
}

func (l *taskLog) Text() string {
	var lines []string
	if len(l.Entries) > 0 && l.Entries[0].Number > 1 {
		lines = append(lines, fmt.Sprintf("… %d earlier entries; limit gives up to %d.", l.Entries[0].Number-1, mostEvidence))
	}
	for _, e := range l.Entries {
		parts := []string{fmt.Sprintf("%d. %s: %s", e.Number, e.What, e.Outcome), e.Message, e.Screenshot}
		lines = append(lines, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
	}
	return strings.Join(lines, "\n")
}
