package mcp

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"architect-tool/engine/launch"
	"architect-tool/internal/config"
	"architect-tool/internal/version"
)

const (
	// grace is how long a server has to end by itself once its input is closed.
	grace      = time.Second
	keptOutput = 400
)

// inherited is all that a server gets of the daemon's environment, which may hold other programs' keys.
var inherited = strings.Fields(`PATH HOME USER LOGNAME SHELL TERM LANG LC_ALL TZ TMPDIR HTTP_PROXY HTTPS_PROXY NO_PROXY
	APPDATA LOCALAPPDATA USERPROFILE USERNAME HOMEDRIVE HOMEPATH SYSTEMDRIVE SYSTEMROOT PROGRAMFILES COMSPEC PATHEXT TEMP TMP`)

func environment(declared config.Server) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !slices.Contains(inherited, strings.ToUpper(name))
	})
	for name, value := range declared.Env {
		env = append(env, fmt.Sprint(name, "=", value))
	}
	return env
}

// masking keeps the values of a server's environment, which are often keys, out of what it prints.
type masking struct {
	out  io.Writer
	mask *strings.Replacer
}

func masked(out io.Writer, declared config.Server) io.Writer {
	var pairs []string
	for _, value := range declared.Env {
		if text := fmt.Sprint(value); len(text) >= 6 {
			pairs = append(pairs, text, "[hidden]")
		}
	}
	return masking{out, strings.NewReplacer(pairs...)}
}

func (m masking) Write(text []byte) (int, error) {
	_, err := io.WriteString(m.out, m.mask.Replace(string(text)))
	return len(text), err
}

// process is one life of a server.
type process struct {
	*client.Client
	child *launch.Child

	mu sync.Mutex
	// output is the end of what it wrote to stderr.
	output string
}

// spawn starts the program. The library could, but would not see to it that it ends with the daemon.
func spawn(declared config.Server, log io.Writer) (*process, error) {
	p, cmd := &process{}, exec.Command(declared.Command, declared.Args...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = declared.Folder, environment(declared), masked(io.MultiWriter(p, log), declared), grace
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// A pipe of our own, which Wait leaves open, so that an answer just before the end is still read.
	output, serverOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer serverOutput.Close()
	cmd.Stdout = serverOutput
	if p.child, err = launch.StartChild(cmd); err != nil {
		_ = output.Close()
		return nil, err
	}
	go func() {
		<-p.child.Exited
		time.AfterFunc(grace, func() { _ = output.Close() })
	}()
	p.Client = client.NewClient(transport.NewIO(output, input, nil))
	return p, nil
}

// greet shakes hands, and returns the server's instructions.
func (p *process) greet(ctx context.Context) (string, error) {
	if err := p.Start(context.WithoutCancel(ctx)); err != nil {
		return "", err
	}
	// Asking for a later revision means a probe first, which some servers never answer.
	hello, err := p.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: mcp.ProtocolVersion20251125, ClientInfo: mcp.Implementation{Name: "architect-tool", Version: version.String()},
	}})
	if err != nil {
		return "", err
	}
	return hello.Instructions, nil
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output += string(text)
	p.output = p.output[max(0, len(p.output)-keptOutput):]
	return len(text), nil
}

// lastWords is a sentence on what it wrote to stderr, or "".
func (p *process) lastWords() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if words := strings.TrimSpace(strings.ToValidUTF8(p.output, "")); words != "" {
		return fmt.Sprintf(" It last wrote %q.", words)
	}
	return ""
}

func (p *process) isAlive() bool {
	select {
	case <-p.child.Exited:
		return false
	default:
		return true
	}
}

// stop closes its input, which is how MCP asks a server to end, and then insists.
func (p *process) stop() {
	_ = p.Close()
	p.killUnless(p.child.Exited)
}

// killUnless ends it by force, unless something happens soon.
func (p *process) killUnless(happened <-chan struct{}) {
	select {
	case <-happened:
	case <-time.After(grace):
		p.child.Kill()
	}
}
