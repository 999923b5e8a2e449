package daemon

import (
	"context"
	"slices"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/bridges/chatsite"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/bridges/mcp"
	"architect-tool/daemon/internal/bridges/memory"
	"architect-tool/daemon/internal/bridges/wordpress"
	"architect-tool/internal/home"
)

// bridges are the features that reach beyond the page. A new built-in one is added in openBridges and in actions.
type bridges struct {
	hub     *hub.Hub
	memory  *memory.Memory
	chats   *chatsite.Chats
	plugins *mcp.Plugins

	wordpress *wordpress.WordPress
}

// openBridges starts and reads nothing: each bridge does so at its first call.
func (f *features) openBridges(ctx context.Context, dir home.Dir, feed *events.Hub, tell func(notice string)) {
	b := &f.bridges
	b.hub = &hub.Hub{Events: feed}
	b.memory = memory.New(b.hub, dir, f.policy, tell)
	b.chats = chatsite.New(b.hub, chatsite.Parts{Store: f.store, Policy: f.policy, Pages: f.browse, Runner: f.runner, Sites: f.policy.Sites})
	b.plugins = &mcp.Plugins{Life: ctx, Home: dir, Hub: b.hub, Policy: f.policy, Events: feed, Log: rotated(dir, "mcp.log")}
	b.wordpress = wordpress.New(b.hub, wordpress.Parts{
		Home: dir, Store: f.store, Policy: f.policy, Sessions: f.sessions, Pages: f.browse, Runner: f.runner,
	})
	builtin := []*hub.Bridge{b.memory.Bridge, b.chats.Bridge, b.wordpress.Bridge}
	for _, one := range builtin {
		b.plugins.Taken = append(b.plugins.Taken, one.Name)
	}
	b.hub.Bridges = func() ([]*hub.Bridge, error) {
		declared, err := b.plugins.Bridges()
		return slices.Concat(builtin, declared), err
	}
}

func (b *bridges) actions() []action.Action {
	return slices.Concat(b.hub.Actions(), b.memory.Actions(), b.chats.Actions(), b.wordpress.Actions())
}

func (b *bridges) close() {
	b.plugins.Close()
	b.memory.Close()
}
