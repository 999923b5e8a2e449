package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/coder/acp-go-sdk"

	"architect-tool/engine/launch"
)

const keptOutput = 400

// The library ends a connection on a message of 10 MB, and when 1,024 updates wait for their handler.
const longestMessage, mostWaiting = 10<<20 - 1, 256

var errEnded = errors.New("the program ended")

// program is a child that speaks the Agent Client Protocol on its standard input and output.
type program struct {
	child *launch.Child
	input io.Closer
	conn  *acp.Connection
	// waiting has a token for each update that has been read and not yet handled.
	waiting chan struct{}

	mu sync.Mutex
	// listener gets its requests and updates. It may be nil.
	listener acp.MethodHandler
	// output is the end of what it wrote to stderr.
	output string
}

func startProgram(cmd *exec.Cmd) (*program, error) {
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// A pipe of our own, which Wait leaves open, so that what came just before the end is still read.
	output, childOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childOutput.Close()
	p := &program{input: input, waiting: make(chan struct{}, mostWaiting)}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = childOutput, p, time.Second
	if p.child, err = launch.StartChild(cmd); err != nil {
		_ = output.Close()
		return nil, err
	}
	messages, feed := io.Pipe()
	p.conn = acp.NewConnection(p.handle, input, messages)
	p.conn.SetLogger(slog.New(slog.DiscardHandler)) // It would log the agent's words.
	go p.pace(output, feed)
	go func() {
		<-p.child.Exited
		time.AfterFunc(time.Second, func() { _ = output.Close() }) // A helper of its may hold the other end.
	}()
	return p, nil
}

// pace passes on the program's messages no faster than they are handled.
func (p *program) pace(output io.Reader, feed io.WriteCloser) {
	// The library may drop an answer that the end follows at once.
	defer time.AfterFunc(100*time.Millisecond, func() { _ = feed.Close() })
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, 8*longestMessage)
	for lines.Scan() {
		var message struct{ Method string }
		if json.Unmarshal(lines.Bytes(), &message) != nil {
			continue // A banner, or a line of its log.
		}
		if message.Method == acp.ClientMethodSessionUpdate {
			if len(lines.Bytes()) >= longestMessage {
				continue // It repeats a tool's result, such as a picture.
			}
			p.waiting <- struct{}{}
		}
		_, _ = feed.Write(append(bytes.Clone(lines.Bytes()), '\n'))
	}
}

func (p *program) handle(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	if method == acp.ClientMethodSessionUpdate {
		defer func() { <-p.waiting }()
	}
	p.mu.Lock()
	listener := p.listener
	p.mu.Unlock()
	if listener == nil {
		return nil, acp.NewMethodNotFound(method)
	}
	return listener(ctx, method, params)
}

func (p *program) listen(listener acp.MethodHandler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listener = listener
}

// answer is the outcome of a request.
type answer[T any] struct {
	result T
	err    error
}

// send makes a request, and returns where its answer will come. A program that does not read holds nobody up.
func send[T any](p *program, method string, params any) <-chan answer[T] {
	answered := make(chan answer[T], 1)
	go func() {
		result, err := acp.SendRequest[T](p.conn, context.Background(), method, params)
		if refusal, ok := errors.AsType[*acp.RequestError](err); ok && isBrokenPipe(refusal) {
			err = errEnded
		}
		answered <- answer[T]{result, err}
	}()
	return answered
}

// isBrokenPipe tells the library's own failures, which it words as an internal error with a cause, from the agent's.
func isBrokenPipe(refusal *acp.RequestError) bool {
	var data struct{ Error string }
	_ = json.Unmarshal(refusal.Data, &data)
	return strings.HasPrefix(data.Error, "peer disconnected") || strings.HasPrefix(data.Error, "write ")
}

func await[T any](ctx context.Context, answered <-chan answer[T]) (result T, err error) {
	select {
	case got := <-answered:
		return got.result, got.err
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
}

// wordsOf is a refusal with its cause, such as a wrong key, which the protocol's libraries put behind "Internal error".
func wordsOf(refusal *acp.RequestError) string {
	var cause string
	var data struct{ Details, Message string }
	_, _ = json.Unmarshal(refusal.Data, &cause), json.Unmarshal(refusal.Data, &data) // It is the one or the other.
	cause = cmp.Or(cause, data.Details, data.Message)
	if strings.Contains(refusal.Message, cause) {
		return refusal.Message
	}
	return refusal.Message + ": " + cause
}

func (p *program) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output += string(text)
	p.output = p.output[max(0, len(p.output)-keptOutput):]
	return len(text), nil
}

// lastWords is what it last wrote to stderr.
func (p *program) lastWords() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(p.output, ""))
}

func (p *program) isAlive() bool {
	select {
	case <-p.conn.Done():
		return false
	case <-p.child.Exited:
		return false
	default:
		return true
	}
}

// stop closes its input, which asks it to end, and then insists.
func (p *program) stop() {
	go p.input.Close() // On Windows, closing waits for a write that the program does not read.
	select {
	case <-p.child.Exited:
	case <-time.After(time.Second):
		p.child.Kill()
	}
}
