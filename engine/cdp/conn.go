package cdp

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// Conn is one connection to a browser, shared by all of its sessions.
type Conn struct {
	transport Transport
	onEvent   func(Event)
	lastID    atomic.Int64
	queued    chan struct{} // wakes the writer
	done      chan struct{}

	mu      sync.Mutex
	pending map[int64]*Pending
	queue   []outgoing
	parents map[string]string // session → the session through which it was attached
	err     error
}

type outgoing struct {
	id  int64
	msg []byte
}

// NewConn takes over t. onEvent, which may be nil, runs on the reading
// goroutine in wire order, before any later reply is delivered. It may Send,
// but it must not wait for a reply.
func NewConn(t Transport, onEvent func(Event)) *Conn {
	c := &Conn{
		transport: t,
		onEvent:   onEvent,
		queued:    make(chan struct{}, 1),
		done:      make(chan struct{}),
		pending:   map[int64]*Pending{},
		parents:   map[string]string{},
	}
	go c.read()
	go c.write()
	return c
}

// Session addresses an attached target; "" is the browser itself.
func (c *Conn) Session(id string) Session { return Session{ID: id, conn: c} }

// Done is closed when the connection has ended, before pending calls fail.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err is nil until Done is closed, and then an ErrClosed with its cause.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close ends the connection and its transport. Calls still queued are not sent.
func (c *Conn) Close() error { return c.end(ErrClosed) }

func (c *Conn) end(cause error) error {
	c.mu.Lock()
	if c.err != nil {
		c.mu.Unlock()
		return nil
	}
	c.err = cause
	close(c.done)
	for _, p := range c.pending {
		p.finish(nil, cause)
	}
	c.pending, c.queue = nil, nil
	c.mu.Unlock()
	return c.transport.Close()
}

func (c *Conn) broke(cause error) {
	_ = c.end(fmt.Errorf("%w: %w", ErrClosed, cause))
}

func (c *Conn) enqueue(p *Pending, msg []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		p.finish(nil, c.err)
		return
	}
	c.pending[p.id] = p
	c.queue = append(c.queue, outgoing{p.id, msg})
	select {
	case c.queued <- struct{}{}:
	default:
	}
}

// take removes a call from the books. Whoever takes it finishes it.
func (c *Conn) take(id int64) *Pending {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.pending[id]
	delete(c.pending, id)
	return p
}

// next skips calls that have been given up, so that a browser waking from a
// freeze does not act on them.
func (c *Conn) next() (msg []byte, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.queue) > 0 {
		head := c.queue[0]
		c.queue[0] = outgoing{}
		c.queue = c.queue[1:]
		if c.pending[head.id] != nil {
			return head.msg, true
		}
	}
	return nil, false
}

func (c *Conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.queued:
		}
		for msg, ok := c.next(); ok; msg, ok = c.next() {
			if err := c.transport.Send(msg); err != nil {
				c.broke(err)
				return
			}
		}
	}
}

func (c *Conn) read() {
	for {
		msg, err := c.transport.Receive()
		if err != nil {
			c.broke(err)
			return
		}
		c.deliver(msg)
	}
}

// deliver drops what it cannot read, unless it can tell which call to fail.
func (c *Conn) deliver(msg []byte) {
	var e envelope
	err := unmarshal(msg, &e)
	switch {
	case e.ID != 0:
		c.deliverReply(e, err)
	case e.Method != "" && err == nil:
		// The event goes first: a caller woken by ErrDetached then finds
		// its owner's state up to date.
		if c.onEvent != nil {
			c.onEvent(Event{SessionID: e.SessionID, Method: e.Method, Params: e.Params})
		}
		c.trackSessions(e)
	}
}

func (c *Conn) deliverReply(e envelope, unreadable error) {
	switch p := c.take(e.ID); {
	case p == nil:
	case unreadable != nil:
		p.finish(nil, fmt.Errorf("%s: unreadable reply: %w", p.method, unreadable))
	case e.Error != nil:
		e.Error.Method = p.method
		p.finish(nil, e.Error)
	default:
		p.finish(e.Result, nil)
	}
}

func (c *Conn) trackSessions(e envelope) {
	attached := e.Method == "Target.attachedToTarget"
	if !attached && e.Method != "Target.detachedFromTarget" {
		return
	}
	named, err := Decode[struct {
		SessionID string `json:"sessionId"`
	}](e.Params)
	if err != nil || named.SessionID == "" {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if attached {
		c.parents[named.SessionID] = e.SessionID
	} else {
		c.detach(named.SessionID)
	}
}

// detach fails the calls of a session and of its frames and workers: the
// browser answers none of them, and announces only the session at the top.
func (c *Conn) detach(session string) {
	delete(c.parents, session)
	for id, p := range c.pending {
		if p.session == session {
			delete(c.pending, id)
			p.finish(nil, ErrDetached)
		}
	}
	for child, parent := range c.parents {
		if parent == session {
			c.detach(child)
		}
	}
}
