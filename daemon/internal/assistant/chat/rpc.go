package chat

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"architect-tool/engine/launch"
)

const (
	longestMessage = 64 << 20
	keptOutput     = 400
)

var errEnded = errors.New("the program ended")

// message is any message of JSON-RPC.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

// Error adds the cause, such as a wrong key, which the protocol's libraries put behind "Internal error".
func (e *rpcError) Error() string {
	cause := e.Data
	if members, isObject := cause.(object); isObject {
		if cause = members["details"]; cause == nil {
			cause = members["message"]
		}
	}
	if words, _ := cause.(string); !strings.Contains(e.Message, words) {
		return e.Message + ": " + words
	}
	return e.Message
}

// program is a child that speaks JSON-RPC, one message a line.
type program struct {
	child *launch.Child
	// outbox keeps a program that does not read from holding anyone up.
	outbox chan message
	// silent is closed once all that it wrote has been read.
	silent chan struct{}

	mu      sync.Mutex
	last    int
	pending map[string]chan message
	// listener gets its requests and notifications, in order. It may be nil.
	listener func(message)
	// output is the end of what it wrote to stderr.
	output string
}

func startProgram(cmd *exec.Cmd) (*program, error) {
	p := &program{outbox: make(chan message, 256), silent: make(chan struct{}), pending: map[string]chan message{}}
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
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = childOutput, p, time.Second
	if p.child, err = launch.StartChild(cmd); err != nil {
		_ = output.Close()
		return nil, err
	}
	go p.read(output)
	go func() {
		p.write(input)
		<-p.child.Exited
		time.AfterFunc(time.Second, func() { _ = output.Close() }) // A helper of its may hold the other end.
	}()
	return p, nil
}

// write goes on until the program ends, or an empty message asks for its input to be closed.
func (p *program) write(input io.WriteCloser) {
	defer input.Close()
	for encoder := json.NewEncoder(input); ; {
		select {
		case next := <-p.outbox:
			if next.Version == "" || encoder.Encode(next) != nil {
				return
			}
		case <-p.child.Exited:
			return
		}
	}
}

func (p *program) read(output io.Reader) {
	defer close(p.silent)
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, longestMessage)
	for lines.Scan() {
		var got message
		if json.Unmarshal(lines.Bytes(), &got) != nil {
			continue // A banner, or a line of its log.
		}
		p.mu.Lock()
		listener, waiter := p.listener, p.pending[string(got.ID)]
		if got.Method == "" {
			delete(p.pending, string(got.ID))
		}
		p.mu.Unlock()
		switch {
		case got.Method == "" && waiter != nil:
			waiter <- got
		case got.Method != "" && listener != nil:
			listener(got)
		case got.Method != "":
			p.decline(got)
		}
	}
}

func (p *program) listen(listener func(message)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listener = listener
}

func (p *program) post(next message) {
	select {
	case p.outbox <- next:
	default: // It has stopped reading, and its turn times out.
	}
}

func (p *program) notify(method string, params object) {
	p.post(message{Version: "2.0", Method: method, Params: json.RawMessage(encoded(params))})
}

func (p *program) reply(to message, result object) {
	p.post(message{Version: "2.0", ID: to.ID, Result: json.RawMessage(encoded(result))})
}

// decline answers a request for something that we do not offer, such as files or a terminal.
func (p *program) decline(request message) {
	if request.ID != nil {
		p.post(message{Version: "2.0", ID: request.ID, Error: &rpcError{Code: -32601, Message: "Method not found"}})
	}
}

// send makes a request, and returns where its answer will come.
func (p *program) send(method string, params object) <-chan message {
	answer := make(chan message, 1)
	p.mu.Lock()
	p.last++
	id := fmt.Sprint(p.last)
	p.pending[id] = answer
	p.mu.Unlock()
	p.post(message{Version: "2.0", ID: json.RawMessage(id), Method: method, Params: json.RawMessage(encoded(params))})
	return answer
}

func (p *program) await(ctx context.Context, answer <-chan message, result any) error {
	var got message
	select {
	case got = <-answer:
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-p.silent:
		if len(answer) == 0 {
			return errEnded
		}
		got = <-answer
	}
	if got.Error != nil {
		return got.Error
	}
	return json.Unmarshal([]byte(cmp.Or(string(got.Result), "null")), result)
}

func (p *program) call(ctx context.Context, method string, params object, result any) error {
	return p.await(ctx, p.send(method, params), result)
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
	case <-p.silent:
		return false
	default:
		return true
	}
}

// stop closes its input, which asks it to end, and then insists.
func (p *program) stop() {
	p.post(message{})
	select {
	case <-p.child.Exited:
	case <-time.After(time.Second):
		p.child.Kill()
	}
}
