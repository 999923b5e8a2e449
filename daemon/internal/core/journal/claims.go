package journal

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"architect-tool/action"
)

// Whole replies hold page text, so they stay in memory, up to this size. The journal has the outcome
// of older ones.
const mostRemembered = 4 << 20

type claimKey struct{ session, requestID string }

type claim struct {
	call  *action.Call
	name  string
	done  chan struct{}
	reply *action.Reply
	size  int
}

type claims struct {
	mu    sync.Mutex
	byKey map[claimKey]*claim
	order []claimKey
	size  int
}

// take returns the claim that stands, or makes the call's own.
func (c *claims) take(call *action.Call) (standing *claim, own bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := claimKey{call.Session, call.RequestID}
	if c.byKey[key] != nil {
		return c.byKey[key], false
	}
	if c.byKey == nil {
		c.byKey = map[claimKey]*claim{}
	}
	c.byKey[key] = &claim{call: call, name: call.Spec.Name, done: make(chan struct{})}
	return c.byKey[key], true
}

// settle ends a call's claim, and keeps its reply for repeats if it is to be kept.
func (c *claims) settle(call *action.Call, reply action.Reply, keep bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := claimKey{call.Session, call.RequestID}
	held := c.byKey[key]
	if held == nil || held.call != call {
		return
	}
	defer close(held.done)
	if held.call = nil; !keep {
		delete(c.byKey, key)
		return
	}
	held.reply, held.size = &reply, 500+len(reply.Text)+len(reply.Result)
	for _, image := range reply.Images {
		held.size += len(image.Data)
	}
	for c.order, c.size = append(c.order, key), c.size+held.size; c.size > mostRemembered && len(c.order) > 1; c.order = slices.Delete(c.order, 0, 1) {
		c.size -= c.byKey[c.order[0]].size
		delete(c.byKey, c.order[0])
	}
}

// Claim returns the first outcome of a repeated request, or nil for a new one.
func (j *Journal) Claim(ctx context.Context, call *action.Call) (*action.Reply, error) {
	for {
		standing, own := j.claims.take(call)
		if own {
			return j.recorded(call)
		}
		if standing.name != call.Spec.Name {
			return nil, reused(standing.name)
		}
		select {
		case <-standing.done:
		case <-ctx.Done():
			return nil, action.Errorf(action.Timeout, "The first call with this request_id is still running.").WithHint("Repeat it later for its outcome.")
		}
		if standing.reply != nil {
			return new(*standing.reply), nil
		}
	}
}

func reused(first string) error {
	return action.Errorf(action.BadRequest, "This request_id was used for %s.", first).WithHint("Give each request its own.")
}

// recorded is the outcome of a request whose reply is no longer in memory.
func (j *Journal) recorded(call *action.Call) (*action.Reply, error) {
	entries, err := j.read("session = ? AND request_id = ? AND request_id != '' LIMIT 1", call.Session, call.RequestID)
	if err == nil && len(entries) == 0 {
		return nil, nil
	}
	j.claims.settle(call, action.Reply{}, false)
	if err != nil {
		return nil, err
	}
	first := entries[0]
	switch {
	case first.Action != call.Spec.Name:
		return nil, reused(first.Action)
	case first.Status == statusRunning:
		first.Code, first.Message = action.OutcomeUnknown, "How it ended could not be recorded."
	case first.Status == action.StatusOK:
		text := "This request was done at " + first.Time.Format(time.DateTime) + ", and was not repeated. read_page shows the page now."
		return &action.Reply{Status: action.StatusOK, Result: json.RawMessage(`{"repeated":true}`), Text: text}, nil
	}
	return nil, action.Errorf(first.Code, "%s", first.Message).WithHint("That is the first outcome of this request_id; it was not repeated.")
}
