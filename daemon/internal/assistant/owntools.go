package assistant

import (
	"cmp"
	"strings"
	"time"
)

// ownTools follows the calls that an agent's program tells of. Ours get their badges when they arrive.
type ownTools struct {
	*turn
	calls  map[string]toolCall
	badges map[string]*Part
}

func newOwnTools(t *turn) *ownTools { return &ownTools{t, map[string]toolCall{}, map[string]*Part{}} }

// merged adds what is known of a call, since news of one holds only what changed.
func (o *ownTools) merged(news toolCall) toolCall {
	known := o.calls[news.ToolCallID]
	news.Title, news.Kind = cmp.Or(news.Title, known.Title), cmp.Or(news.Kind, known.Kind)
	if len(news.RawInput) <= len("{}") {
		news.RawInput = known.RawInput
	}
	return news
}

func (o *ownTools) request(asked toolCall) request {
	asked = o.merged(asked)
	return request{title: asked.Title, kind: asked.Kind, input: asked.RawInput}
}

// note takes news of a call, and of why it failed if it did.
func (o *ownTools) note(news toolCall, reason string) {
	id := news.ToolCallID
	known, isKnown := o.calls[id]
	o.calls[id] = o.merged(news)
	o.change(func() {})
	if !isKnown && strings.Contains(strings.ToLower(news.Title), serverName) {
		select {
		case o.announced <- struct{}{}:
		default:
		}
	} else if !isKnown {
		o.badges[id] = o.add(Part{Kind: kindAction, Action: clip(cmp.Or(news.Title, "a tool of its own"), 64), Status: running})
	}
	switch badge := o.badges[id]; {
	case badge == nil, news.Status == known.Status:
	case news.Status == "completed" && o.calls[id].Title != "invalid": // OpenCode's name for a tool that it has not got.
		o.settle(badge, done, "")
	case news.Status == "completed", news.Status == "failed", news.Status == "error":
		o.settle(badge, failed, clip(reason, 1000))
		// An agent that keeps trying such a tool would otherwise never stop.
		if o.countRound() > mostRounds {
			o.cancel(errRounds)
		}
	}
}

// awaitAnnouncement lets the text that the agent wrote before a call, which travels another way, come first.
func (t *turn) awaitAnnouncement() {
	select {
	case <-t.announced:
	case <-time.After(200 * time.Millisecond):
	}
}
