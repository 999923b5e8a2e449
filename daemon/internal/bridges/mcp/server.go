package mcp

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/internal/config"
)

const (
	// startWait allows for a first start that downloads the server.
	startWait = 2 * time.Minute
	// checkWait is how long a list of bridges waits for one of them.
	checkWait = 10 * time.Second
	logHint   = "Tell the person: its entry is under mcpServers in config.jsonc, and its output in logs/mcp.log."
)

// server is one entry of the config. It implements [hub.Service].
type server struct {
	config.Server
	plugins *Plugins
	bridge  *hub.Bridge
	// life ends when the entry changes or the daemon ends.
	life  context.Context
	end   context.CancelFunc
	woken sync.Once

	mu sync.Mutex
	// latest is its present or last life, and is nil before the first and after a stop.
	latest       *attempt
	tools        []tool
	instructions string
}

// attempt is one start. It belongs to no call, so a slow one goes on after its caller has given up.
type attempt struct {
	cancel context.CancelFunc
	// done is closed once process or err is set.
	done    chan struct{}
	process *process
	err     error
}

func (a *attempt) isOver() bool {
	select {
	case <-a.done:
		return a.err != nil || !a.process.isAlive()
	default:
		return false
	}
}

// running is the server's process, which it starts if there is none or the last has died.
func (s *server) running(ctx context.Context) (*process, error) {
	if s.Problem != nil {
		return nil, action.Errorf(action.BadRequest, "%v", s.Problem).WithHint("Ask the person to correct that.")
	}
	s.mu.Lock()
	if s.latest == nil || s.latest.isOver() {
		starting, cancel := context.WithTimeout(s.life, startWait)
		next := &attempt{cancel: cancel, done: make(chan struct{})}
		s.latest = next
		go func() {
			defer close(next.done)
			defer cancel()
			next.process, next.err = s.start(starting)
		}()
	}
	latest := s.latest
	s.mu.Unlock()
	select {
	case <-latest.done:
		return latest.process, latest.err
	case <-ctx.Done():
		return nil, action.Errorf(action.Timeout, "The MCP server %s is still starting, so it was not called.", s.Name).WithHint("Try again in a moment.")
	}
}

func (s *server) start(ctx context.Context) (*process, error) {
	p, err := spawn(s.Server, s.plugins.Log)
	if err != nil {
		return nil, action.Errorf(action.NotFound, "The MCP server %s could not be started: %v.", s.Name, err).WithHint("Ask the person to check its command and cwd in config.jsonc. A whole path is surest.")
	}
	p.OnNotification(func(news mcp.JSONRPCNotification) {
		if news.Method == mcp.MethodNotificationToolsListChanged {
			go func() { _ = s.learnTools(s.life, p) }() // Failing that, the old list stands.
		}
	})
	instructions, err := p.greet(ctx)
	if err == nil {
		err = s.learnTools(ctx, p)
	}
	if err != nil {
		if p.stop(); errors.Is(err, transport.ErrTransportClosed) {
			err = errors.New("it ended at once")
		}
		return nil, action.Errorf(action.Internal, "The MCP server %s did not start: %v.%s", s.Name, err, p.lastWords()).WithHint(logHint)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.instructions = instructions
	return p, nil
}

func (s *server) learnTools(ctx context.Context, p *process) error {
	if !p.IsInitialized() || p.GetServerCapabilities().Tools == nil {
		return nil
	}
	listed, err := p.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if tools := toolsOf(s.Server, listed.Tools); !reflect.DeepEqual(tools, s.tools) {
		s.tools = tools
		s.plugins.announce()
	}
	return nil
}

// Check asks it for its tools. One that was stopped stays so; any other is started if need be.
func (s *server) Check(ctx context.Context) hub.Health {
	s.mu.Lock()
	isResting := s.latest == nil && s.tools != nil
	s.mu.Unlock()
	if isResting {
		return hub.Health{Status: hub.Idle, Detail: "Its next call starts it."}
	}
	ctx, cancel := context.WithTimeout(ctx, checkWait)
	defer cancel()
	p, err := s.running(ctx)
	if err != nil && ctx.Err() != nil {
		return hub.Health{Status: hub.Idle, Detail: "It is still starting."}
	} else if err != nil {
		return hub.Health{Status: hub.Failing, Detail: action.AsError(err).Message}
	}
	if s.learnTools(ctx, p) != nil {
		return hub.Health{Status: hub.Failing, Detail: fmt.Sprintf("It does not answer; stop_bridge lets it start afresh.%s", p.lastWords())}
	}
	return hub.Health{Status: hub.Ready}
}

// Rules are the server's own instructions.
func (s *server) Rules() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.instructions == "" {
		return nil
	}
	return []string{s.instructions}
}

// Specs are those of its tools, once it has been started.
func (s *server) Specs() (specs []action.Spec) {
	for _, t := range s.known() {
		specs = append(specs, t.spec)
	}
	return specs
}

func (s *server) known() []tool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tools
}

// Stop ends the process, unless another session is using it.
func (s *server) Stop(_ context.Context, _ *action.Call, alone bool) {
	if alone {
		s.halt()
	}
}

func (s *server) halt() {
	s.mu.Lock()
	latest := s.latest
	s.latest = nil
	s.mu.Unlock()
	if latest == nil {
		return
	}
	latest.cancel()
	if <-latest.done; latest.err == nil {
		latest.process.stop()
	}
}

// retire ends it for good.
func (s *server) retire() {
	s.end()
	s.halt()
}
