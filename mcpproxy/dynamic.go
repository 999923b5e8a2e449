package mcpproxy

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"architect-tool/action"
	"architect-tool/controlapi/client"
)

// firstListWait is how long the first list of tools waits for the daemon, since some apps read only that one.
const firstListWait = 3 * time.Second

// dynamicTools keeps the server's list in step with the actions that the daemon knows only at run time.
type dynamicTools struct {
	server    *server.MCPServer
	call      server.ToolHandlerFunc
	following atomic.Bool
	known     chan struct{}
	once      sync.Once
	listed    []action.Spec
	// groups are those to list in full.
	groups []string
	// through, if set, is followed in the place of a caller's own connection, which may end before the server does.
	through *client.Client
}

// follow goes on until the connection ends. The next call to the daemon takes it up again.
func (d *dynamicTools) follow(ctx context.Context, daemon *client.Client) {
	if d.following.Swap(true) {
		return
	}
	go func() {
		defer d.following.Store(false)
		defer d.once.Do(func() { close(d.known) })
		_ = cmp.Or(d.through, daemon).FollowTools(ctx, d.take) // A call tells of a daemon that cannot be reached.
	}()
}

func (d *dynamicTools) take(specs []action.Spec) {
	specs = slices.DeleteFunc(specs, func(spec action.Spec) bool {
		return !spec.Listed && !slices.ContainsFunc(d.groups, func(group string) bool {
			return slices.Contains([]string{"all", spec.Group}, action.Fold(strings.TrimSpace(group)))
		})
	})
	for _, old := range d.listed {
		if !slices.ContainsFunc(specs, func(spec action.Spec) bool { return spec.Name == old.Name }) {
			d.server.DeleteTools(old.Name)
		}
	}
	for _, spec := range specs {
		if !slices.ContainsFunc(d.listed, func(old action.Spec) bool { return reflect.DeepEqual(old, spec) }) {
			d.server.AddTool(toolOf(spec), d.call)
		}
	}
	d.listed = specs
	d.once.Do(func() { close(d.known) })
}

func (d *dynamicTools) await(ctx context.Context) {
	select {
	case <-d.known:
	case <-time.After(firstListWait):
	case <-ctx.Done():
	}
}
