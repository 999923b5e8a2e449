package model

import (
	"cmp"
	"fmt"
	"strings"

	"architect-tool/action"
)

// answer is a reply that is coming in.
type answer struct {
	Request
	text, thought strings.Builder
	calls         []ToolCall
	// slots maps the server's numbers for tool calls to places in calls.
	slots                   map[int]int
	kept                    reasoning
	finished, cut, withheld bool
}

func newAnswer(request Request, api API) *answer {
	return &answer{Request: request, slots: map[int]int{}, kept: reasoning{api: api, members: object{}, ofCalls: map[int]object{}}}
}

func (a *answer) say(text, thought string) {
	a.thought.WriteString(thought)
	a.text.WriteString(text)
	if thought != "" && a.OnThought != nil {
		a.OnThought(thought)
	}
	if text != "" && a.OnText != nil {
		a.OnText(text)
	}
}

func (a *answer) beginCall(slot int, call ToolCall) {
	a.slots[slot] = len(a.calls)
	call.ID = cmp.Or(call.ID, fmt.Sprintf("call%03d%02d", len(a.Messages), len(a.calls)))
	a.calls = append(a.calls, call)
}

func (a *answer) message() Message {
	return Message{Role: Assistant, Text: a.text.String(), Thought: a.thought.String(), Calls: a.calls, reasoning: &a.kept}
}

// shortfall says why a reply that came without a fault is not whole.
func (a *answer) shortfall() error {
	switch {
	case !a.finished:
		return errBrokenOff
	case a.withheld:
		return action.Errorf(action.Forbidden, "The model's provider cut the answer off, because of what it was about.").
			WithHint("Put it another way, or choose another model.")
	case a.cut:
		return action.Errorf(action.TooLarge, "The model reached its length limit before it had finished.").WithHint("Ask for less at a time.")
	}
	return nil
}
