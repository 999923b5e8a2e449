// Package events keeps the latest things that happened in the daemon, for front ends to follow.
package events

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"architect-tool/action"
)

const (
	// Capacity is how many events are kept.
	Capacity = 2048
	// Now, as the number of the last event seen, skips the past.
	Now = -1
	// Everyone, as an event's session, shows it to all callers.
	Everyone = "*"
)

// Event is one thing that happened.
type Event struct {
	// Seq grows by one with each event. It starts from the clock, so that the numbers of one
	// daemon are above those of the one before.
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
	Kind string    `json:"kind"`
	// Session is empty for an event that only the owner sees.
	Session string          `json:"session,omitempty"`
	Data    json.RawMessage `json:"data"`
}

// Page is the events after some number.
type Page struct {
	Events []Event `json:"events"`
	// Next is the number to ask after next time.
	Next int64 `json:"next"`
	// Missed says that events have been lost since that number: read the state afresh.
	Missed bool `json:"missed,omitempty"`
	// Restarted says why: the number is from an earlier daemon.
	Restarted bool `json:"restarted,omitempty"`
}

// Hub is a ring of events. Publishing never waits for a reader.
type Hub struct {
	mu           sync.Mutex
	ring         []Event
	origin, last int64
	published    chan struct{}
}

// NewHub makes an empty hub.
func NewHub() *Hub {
	origin := time.Now().UnixMicro()
	return &Hub{ring: make([]Event, Capacity), origin: origin, last: origin, published: make(chan struct{})}
}

// Publish adds an event. With an empty session only the owner sees it. Data that has no JSON form
// is sent as null.
func (h *Hub) Publish(kind, session string, data any) {
	encoded, _ := json.Marshal(data)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.last++
	h.ring[h.last%Capacity] = Event{Seq: h.last, Time: time.Now(), Kind: kind, Session: session, Data: encoded}
	close(h.published)
	h.published = make(chan struct{})
}

// Wait returns what the caller may see after a number, waiting for it until ctx ends. After 0 come
// all the events that are kept. After [Now] come none, at once, with the number to go on from.
func (h *Hub) Wait(ctx context.Context, caller action.Caller, after int64) Page {
	for {
		page, published := h.read(caller, after)
		if len(page.Events) > 0 || page.Missed || after == Now {
			return page
		}
		select {
		case <-published:
			after = page.Next
		case <-ctx.Done():
			return page
		}
	}
}

func (h *Hub) read(caller action.Caller, after int64) (Page, <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	page := Page{Events: []Event{}, Next: h.last}
	dropped := max(h.origin, h.last-Capacity)
	switch {
	case after == Now:
		after = h.last
	case after == 0:
		after = dropped
	case after < dropped || after > h.last:
		page.Missed, page.Restarted = true, after < h.origin || after > h.last
		after = dropped
	}
	for seq := after + 1; seq <= h.last; seq++ {
		event := h.ring[seq%Capacity]
		if caller.Reaches(event.Session) && event.Session != "" || event.Session == Everyone || caller.Role == action.Owner {
			page.Events = append(page.Events, event)
		}
	}
	return page, h.published
}
