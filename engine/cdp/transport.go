// Package cdp carries the Chrome DevTools Protocol: transports that move whole
// messages, and a connection that pairs replies with calls.
package cdp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"

	"github.com/coder/websocket"
)

// Transport moves whole JSON messages to and from a browser. Send is safe for
// concurrent use, Receive is for one goroutine, and Close interrupts both.
// The caller keeps the slice that Receive returns.
type Transport interface {
	Send(msg []byte) error
	Receive() ([]byte, error)
	Close() error
}

// NewPipe frames messages of any size as --remote-debugging-pipe does: each
// ends with a NUL byte.
func NewPipe(r io.ReadCloser, w io.WriteCloser) Transport {
	return &pipe{
		in:    bufio.NewReaderSize(r, 64<<10),
		out:   bufio.NewWriterSize(w, 64<<10),
		close: sync.OnceValue(func() error { return errors.Join(w.Close(), r.Close()) }),
	}
}

type pipe struct {
	in      *bufio.Reader
	sending sync.Mutex
	out     *bufio.Writer
	close   func() error
}

func (p *pipe) Send(msg []byte) error {
	p.sending.Lock()
	defer p.sending.Unlock()
	// A bufio.Writer keeps its first error, so Flush reports these two.
	_, _ = p.out.Write(msg)
	_ = p.out.WriteByte(0)
	return p.out.Flush()
}

func (p *pipe) Receive() ([]byte, error) {
	msg, err := p.in.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return msg[:len(msg)-1], nil
}

func (p *pipe) Close() error { return p.close() }

// maxWebSocketMessage is above what a browser sends for a full-page
// screenshot or a long PDF.
const maxWebSocketMessage = 1 << 30

// DialWebSocket connects to a browser's ws:// address. ctx bounds only the
// handshake; the connection lives until it is closed.
func DialWebSocket(ctx context.Context, url string) (Transport, error) {
	conn, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // Dial owns the response body.
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxWebSocketMessage)
	return webSocket{conn}, nil
}

// AcceptWebSocket takes a connection that a browser's side has made.
func AcceptWebSocket(w http.ResponseWriter, r *http.Request) (Transport, error) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxWebSocketMessage)
	return webSocket{conn}, nil
}

type webSocket struct{ conn *websocket.Conn }

func (w webSocket) Send(msg []byte) error {
	return w.conn.Write(context.Background(), websocket.MessageText, msg)
}

func (w webSocket) Receive() ([]byte, error) {
	_, msg, err := w.conn.Read(context.Background())
	return msg, err
}

// Close skips the closing handshake, which a frozen browser would hold up.
func (w webSocket) Close() error {
	if err := w.conn.CloseNow(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}
