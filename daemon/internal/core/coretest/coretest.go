// Package coretest wires up the core for tests that need no browser.
package coretest

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/home"
)

// P is an action's parameters.
type P = map[string]any

// Owner and Agent are two callers in the same session.
var (
	Owner = action.Caller{Role: action.Owner, Client: "cli", Session: "s"}
	Agent = action.Caller{Role: action.Agent, Client: "app", Session: "s", Bound: true}
)

// Core is a daemon with no features and no API.
type Core struct {
	*run.Runner
	// Close ends it as a shutdown does, so that another can be opened in its home.
	Close func()

	t    *testing.T
	life context.Context
}

// Open makes a core in a home, for the length of a test.
func Open(t *testing.T, dir home.Dir) *Core {
	t.Helper()
	hub, log, unexpected := events.NewHub(), slog.New(slog.DiscardHandler), func(notice string) { t.Error(notice) }
	rules, err := policy.Open(dir, hub, "0", unexpected)
	if err != nil {
		t.Fatal(err)
	}
	state, logged, err := store.OpenBoth(dir, unexpected)
	if err != nil {
		t.Fatal(err)
	}
	entries := journal.Open(logged, hub, log, rules.Hide)
	sessions := session.Open(session.Parts{
		Home: dir, Store: state, Tabs: logged, Policy: rules, Journal: entries, Events: hub, Log: log,
		Notices: func(action.Role) []string { return nil },
	})
	dispatcher := &action.Dispatcher{Turns: sessions, Policy: rules, Journal: entries, Log: log}
	life, end := context.WithCancel(context.Background())
	c := &Core{
		Runner: &run.Runner{Home: dir, Store: state, Policy: rules, Sessions: sessions, Dispatcher: dispatcher, Events: hub, Log: log},
		t:      t, life: life,
		Close: sync.OnceFunc(func() {
			end()
			sessions.Close()
			_, _ = state.Close(), logged.Close() // All was committed as it happened.
		}),
	}
	t.Cleanup(c.Close)
	return c
}

// Serve takes up the stored runs of some kinds, and offers some actions beside those on runs.
func (c *Core) Serve(actions []action.Action, kinds ...run.Kind) {
	c.Dispatcher.Register(append(actions, c.Actions()...)...)
	c.Open(c.life, kinds...)
}

// Expect runs an action, and fails the test unless it ends with that code. No code is success.
func (c *Core) Expect(code action.Code, by action.Caller, name string, params P) action.Reply {
	c.t.Helper()
	reply := c.Dispatcher.Execute(c.t.Context(), by, action.Request{Action: name, Params: params})
	var got action.Code
	if reply.Error != nil {
		got = reply.Error.Code
	}
	if got != code {
		c.t.Fatalf("%s %v: want the code %q, got %q:\n%s", name, params, code, got, reply.Text)
	}
	return reply
}
