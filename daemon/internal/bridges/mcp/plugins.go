// Package mcp makes a bridge of each MCP server that the person has declared.
package mcp

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

const usualPerMinute = 300

// Plugins follows mcpServers in the config.
type Plugins struct {
	// Life ends with the daemon.
	Life   context.Context
	Home   home.Dir
	Hub    *hub.Hub
	Policy *policy.Policy
	Events *events.Hub
	// Log gets what the servers write to stderr.
	Log io.Writer
	// Taken are the names of the built-in bridges.
	Taken []string

	mu      sync.Mutex
	servers []*server
}

// current brings the servers into line with the config. While that cannot be read they stay as they are.
func (p *Plugins) current() ([]*server, error) {
	declared, err := config.Servers(p.Home)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil {
		return p.servers, err
	}
	var next []*server
	for _, wanted := range declared {
		if at := slices.IndexFunc(p.servers, func(s *server) bool { return reflect.DeepEqual(s.Server, wanted) }); at >= 0 {
			next = append(next, p.servers[at])
		} else {
			next = append(next, p.add(wanted))
		}
	}
	for _, old := range p.servers {
		if !slices.Contains(next, old) {
			go func() {
				old.retire()
				p.announce()
			}()
		}
	}
	p.servers = next
	return next, nil
}

func (p *Plugins) add(declared config.Server) *server {
	s, name := &server{Server: declared, plugins: p}, declared.Name
	if slices.Contains(p.Taken, action.Fold(name)) {
		name = "mcp-" + name
	}
	s.life, s.end = context.WithCancel(p.Life)
	s.bridge = p.Hub.New(name, "An MCP server.", cmp.Or(declared.CallsPerMinute, usualPerMinute), s)
	return s
}

func (p *Plugins) announce() { p.Events.Publish("bridges", events.Everyone, nil) }

// Bridges are those of the servers that are declared now.
func (p *Plugins) Bridges() (bridges []*hub.Bridge, err error) {
	servers, err := p.current()
	for _, s := range servers {
		bridges = append(bridges, s.bridge)
	}
	return bridges, err
}

// Tools are the tools that are known so far. It waits for no server, but wakes those whose tools
// the person wants listed.
func (p *Plugins) Tools() (actions []action.Action) {
	servers, _ := p.current() // list_bridges and doctor tell of a broken config.
	for _, s := range servers {
		if s.Listed && s.Problem == nil && !p.Policy.State().Stopped {
			s.woken.Do(func() { go s.Check(s.life) })
		}
		for _, spec := range s.Specs() {
			actions = append(actions, s.action(spec))
		}
	}
	return actions
}

// Namespaced is the action for a name that starts like a server's tools. Whether there is such a
// tool shows once the server has started.
func (p *Plugins) Namespaced(name string) *action.Action {
	servers, _ := p.current()
	var owner *server
	for _, s := range servers {
		if strings.HasPrefix(actionName(name), actionName(s.Name)+"_") && (owner == nil || len(s.Name) > len(owner.Name)) {
			owner = s
		}
	}
	if owner == nil || len(name) > mostName {
		return nil
	}
	return new(owner.action(action.Spec{Name: actionName(name), Group: hub.Group, Effect: action.Manages, Open: true}))
}

// Close ends every server, and waits for that.
func (p *Plugins) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var ending sync.WaitGroup
	for _, s := range p.servers {
		ending.Go(s.retire)
	}
	ending.Wait()
}
