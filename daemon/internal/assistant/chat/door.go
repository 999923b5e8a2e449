package chat

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"architect-tool/action"
	"architect-tool/internal/version"
	"architect-tool/schema"
)

const (
	// serverName is also that of our entry in an agent's own settings, so it takes that one's place.
	serverName = "architect"
	// personWait is how long a call waits for a card. Agents give a call up after a minute, and
	// nothing may be done after that.
	personWait = 25 * time.Second
)

// door is the MCP server through which an agent's program reaches the actions. Its port and its
// token belong to one turn, and end with it.
type door struct {
	url, token string
	// isKnown is set once the agent has asked for the tools.
	isKnown atomic.Bool
}

func (t *turn) openDoor() (*door, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d := &door{url: "http://" + listener.Addr().String() + "/mcp", token: rand.Text()}
	tools := server.NewStreamableHTTPServer(t.toolServer(d), server.WithStateLess(true), server.WithDisableStreaming(true))
	web := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+d.token)) != 1 || t.ctx.Err() != nil {
			http.Error(w, "The token is not this turn's.", http.StatusUnauthorized)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, action.MaxRequestBytes)
		tools.ServeHTTP(w, r)
	})}
	go func() { _ = web.Serve(listener) }() // It returns when the server is closed.
	context.AfterFunc(t.ctx, func() { _ = web.Close() })
	return d, nil
}

func (t *turn) toolServer(d *door) *server.MCPServer {
	specs, hooks := t.tools(), &server.Hooks{}
	hooks.AddBeforeListTools(func(context.Context, any, *mcp.ListToolsRequest) { d.isKnown.Store(true) })
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *mcp.CallToolRequest) {
		// The library refuses a tool that is not listed, and the dispatcher knows more than are.
		if asked := &request.Params; !slices.ContainsFunc(specs, func(spec action.Spec) bool { return spec.Name == asked.Name }) {
			asked.RawArguments, _ = json.Marshal(object{"action": asked.Name, "params": asked.Arguments})
			asked.Name = "execute"
		}
	})
	tools := server.NewMCPServer(serverName, version.String(), server.WithToolCapabilities(false), server.WithHooks(hooks))
	for _, spec := range specs {
		tool := mcp.NewToolWithRawSchema(spec.Name, spec.Summary, schema.Encode(schema.Input(spec)))
		if spec.Effect == action.Reads {
			tool.Annotations.ReadOnlyHint = new(true)
		}
		tools.AddTool(tool, t.serveTool)
	}
	return tools
}

func (t *turn) serveTool(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	// The agent's rounds cannot be seen from here, so calls that overlap count as one.
	t.change(func() {
		if t.calling++; t.calling == 1 {
			t.rounds++
		}
		if t.rounds > mostRounds {
			t.cancel(errRounds)
		}
	})
	defer t.change(func() { t.calling-- })
	t.awaitAnnouncement()
	ctx, cancel := context.WithTimeout(ctx, personWait)
	defer cancel()
	arguments := request.Params.RawArguments
	if len(arguments) == 0 {
		arguments = []byte(encoded(request.Params.Arguments))
	}
	reply := t.useTool(ctx, callOf(request.Params.Name, arguments))
	result := &mcp.CallToolResult{IsError: reply.Error != nil, Content: []mcp.Content{mcp.NewTextContent(cmp.Or(reply.Text, "Done."))}}
	for _, image := range reply.Images {
		result.Content = append(result.Content, mcp.NewImageContent(base64.StdEncoding.EncodeToString(image.Data), image.MIMEType))
	}
	return result, nil
}
