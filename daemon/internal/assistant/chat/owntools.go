package chat

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// ownTools follows the calls that an agent's program tells of. Ours get their badges when they arrive.
type ownTools struct {
	*turn
	// calls and badges are written under the assistant's lock, by the one goroutine that may read them without.
	calls  map[string]toolCall
	badges map[string]*Part
	// ours holds the calls of our tools that have been told of, and are not over.
	ours map[string]bool
}

// newOwnTools is told whether the agent is known to tell of every call.
func newOwnTools(t *turn, announces bool) *ownTools {
	t.announces.Store(announces)
	return &ownTools{t, map[string]toolCall{}, map[string]*Part{}, map[string]bool{}}
}

// merged adds what is known of a call, since news of one holds only what changed.
func (o *ownTools) merged(news toolCall) toolCall {
	known := o.calls[news.ToolCallID]
	news.Title, news.Kind = cmp.Or(news.Title, known.Title), cmp.Or(news.Kind, known.Kind)
	if len(news.RawInput) <= len("{}") {
		news.RawInput = known.RawInput
	}
	return news
}

// request is what a card shows of a call. OpenCode asks for permission a moment before it tells the parameters.
func (o *ownTools) request(asked toolCall) request {
	for until := time.Now().Add(2 * time.Second); ; time.Sleep(beat) {
		o.mu.Lock()
		whole, status := o.merged(asked), o.calls[asked.ToolCallID].Status
		o.mu.Unlock()
		if len(whole.RawInput) > len("{}") || status != "pending" || time.Now().After(until) {
			return request{toolCall: whole}
		}
	}
}

// permit decides on a request. An agent need not tell of a call that it drops after a no.
func (o *ownTools) permit(asked request) bool {
	isAllowed := o.allows(asked)
	o.change(func() {
		if badge := o.badges[asked.ToolCallID]; badge != nil && !isAllowed && badge.Status == running {
			badge.Status, badge.Text = skipped, "It was not allowed."
			o.talk.touch(badge)
		}
	})
	return isAllowed
}

// note takes news of a call, and of why it failed if it did.
func (o *ownTools) note(news toolCall, reason string) {
	id := news.ToolCallID
	known, isKnown := o.calls[id]
	o.change(func() { o.calls[id] = o.merged(news) })
	if !isKnown && o.actionOf(news) != "" {
		o.ours[id] = true
		o.announces.Store(true)
		select {
		case o.announced <- struct{}{}:
		default:
		}
	} else if !isKnown {
		o.change(func() {
			o.badges[id] = o.talk.add(Part{Kind: kindAction, Action: clip(cmp.Or(news.Title, "a tool of its own"), 64), Status: running})
		})
	}
	if slices.Contains([]string{"completed", "failed", "error"}, news.Status) {
		delete(o.ours, id)
	}
	if len(o.announced) > len(o.ours) { // A call that the person refused never arrives.
		select {
		case <-o.announced:
		default:
		}
	}
	switch badge := o.badges[id]; {
	case badge == nil, news.Status == known.Status:
	case news.Status == "completed" && o.calls[id].Title != "invalid": // OpenCode's name for a tool that it has not got.
		o.settle(badge, done, "")
	case news.Status == "completed", news.Status == "failed", news.Status == "error":
		if strings.Contains(reason, "unavailable tool") { // OpenCode goes on to list all that it has.
			reason = "That tool is switched off here."
		}
		o.settle(badge, failed, clip(reason, 1000))
		// An agent that keeps trying such a tool would otherwise never stop.
		if o.countRound() > mostRounds {
			o.cancel(errRounds)
		}
	}
}

// awaitAnnouncement lets the text that the agent wrote before a call, which travels another way, come first.
func (t *turn) awaitAnnouncement() {
	patience := 200 * time.Millisecond
	if t.announces.Load() {
		patience = 5 * time.Second
	}
	select {
	case <-t.announced:
	case <-t.ctx.Done():
	case <-time.After(patience):
	}
}
