package cdp

import (
	"context"
	"fmt"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/go-json-experiment/json"
)

// Session sends calls to the browser or to one attached target. It is a small
// comparable value; calls on the zero Session fail with ErrClosed.
type Session struct {
	ID   string
	conn *Conn
}

// Call runs a typed cdproto command.
func Call[P, R any](ctx context.Context, s Session, cmd protocol.Command[P, R], params P) (R, error) {
	var result R
	err := s.Call(ctx, cmd.Method, params, &result)
	return result, err
}

// Call sends a command and decodes its reply into result. Either of params and
// result may be nil. When ctx ends first, the call is forgotten, and it is
// never sent if it was still in the queue.
func (s Session) Call(ctx context.Context, method string, params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p := s.Send(method, params)
	err := p.Wait(ctx, result)
	if err != nil && s.conn != nil {
		s.conn.take(p.id)
	}
	return err
}

// Send queues a command and returns at once, however stuck the browser is.
// Commands leave in the order of the calls. Nobody needs to wait for the reply.
func (s Session) Send(method string, params any) *Pending {
	p := &Pending{session: s.ID, method: method, done: make(chan struct{})}
	if s.conn == nil {
		p.finish(nil, ErrClosed)
		return p
	}
	p.id = s.conn.lastID.Add(1)
	msg, err := json.Marshal(request{ID: p.id, SessionID: s.ID, Method: method, Params: params}, lenient)
	if err != nil {
		p.finish(nil, fmt.Errorf("%s: encoding the parameters: %w", method, err))
		return p
	}
	s.conn.enqueue(p, msg)
	return p
}

// Pending is a command whose reply may not have come yet.
type Pending struct {
	id              int64
	session, method string

	done   chan struct{}
	result []byte
	err    error
}

func (p *Pending) finish(result []byte, err error) {
	p.result, p.err = result, err
	close(p.done)
}

// Done is closed when Wait would no longer block.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Wait decodes the reply into result, which may be nil. It can be called again,
// also after ctx has ended, and a reply that is there wins over an ended ctx.
func (p *Pending) Wait(ctx context.Context, result any) error {
	select {
	case <-p.done:
	case <-ctx.Done():
		select {
		case <-p.done:
		default:
			return ctx.Err()
		}
	}
	if p.err != nil || result == nil {
		return p.err
	}
	if err := unmarshal(p.result, result); err != nil {
		return fmt.Errorf("%s: decoding the reply: %w", p.method, err)
	}
	return nil
}
