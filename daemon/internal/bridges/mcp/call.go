package mcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/engine/outline"
	"architect-tool/schema"
)

// mostShown is how much of an answer a reply's text holds, in bytes.
const mostShown = 24_000

// answer is what a tool returned.
type answer struct {
	Content    string `json:"content"`
	Structured any    `json:"structured,omitempty"`
	Cached     bool   `json:"cached,omitempty"`

	images []action.Image
}

func (a *answer) Images() []action.Image { return a.images }

// Text marks the answer as data, since a server may pass on what it has read anywhere.
func (a *answer) Text() string {
	switch {
	case a.Content == "":
		return "The tool ran, and returned no text."
	case len(a.Content) <= mostShown:
		return outline.Fence(a.Content)
	}
	return fmt.Sprintf("%s\nNot shown: %d more bytes, which result.content has. Ask the tool for less.", outline.Fence(strings.ToValidUTF8(a.Content[:mostShown], "")), len(a.Content)-mostShown)
}

func (s *server) action(spec action.Spec) action.Action {
	declared := action.New(spec, func(ctx context.Context, call *action.Call, _ action.None) (*answer, error) {
		return hub.Use(ctx, s.bridge, call, func(ctx context.Context) (*answer, error) { return s.call(ctx, call) })
	})
	declared.Params = append([]action.Field{}, spec.Params...)
	return declared
}

func (s *server) call(ctx context.Context, call *action.Call) (*answer, error) {
	// That a tool only reads is no more than its server's word.
	if err := policy.MayStore(call.Caller); err != nil {
		return nil, err
	}
	if len(call.Caller.Sites) > 0 {
		return nil, action.Errorf(action.Forbidden, "This connection is limited to some sites, and another MCP server cannot be kept to them.").WithHint("Only the person can allow more.")
	}
	p, err := s.running(ctx)
	if err != nil {
		return nil, err
	}
	t := find(s.known(), call.Spec.Name)
	if t == nil {
		return nil, s.errNoTool(call.Spec.Name)
	}
	arguments, err := t.arguments(call.Params)
	if err != nil {
		return nil, err
	}
	if t.spec.Effect != action.Reads {
		if err := s.plugins.Policy.MayChange(call.Caller); err != nil {
			return nil, err
		}
		defer s.bridge.Cache.Clear()
		return s.send(ctx, p, t, arguments)
	}
	got, since, err := hub.Cached(&s.bridge.Cache, t.name+string(schema.Encode(arguments)), time.Duration(s.CacheSeconds)*time.Second,
		func() (*answer, error) { return s.send(ctx, p, t, arguments) })
	if err != nil || since.IsZero() {
		return got, err
	}
	call.Note("From the cache, %s old.", time.Since(since).Round(time.Second))
	kept := *got
	kept.Cached = true
	return &kept, nil
}

func (s *server) errNoTool(name string) error {
	var names []string
	for _, t := range s.known() {
		names = append(names, t.spec.Name)
	}
	return action.Errorf(action.UnknownAction, "The MCP server %s has no tool for %q.", s.Name, name).
		WithHint("The nearest is %s; list_bridges lists them.", cmp.Or(action.Nearest(name, names), "none"))
}

// send calls a tool, once. Whatever goes wrong after that is reported, and never tried again.
func (s *server) send(ctx context.Context, p *process, t *tool, arguments map[string]any) (*answer, error) {
	if arguments == nil {
		arguments = map[string]any{}
	}
	// A server that has stopped reading would hold the write for ever, so it is ended soon after the deadline.
	returned := make(chan struct{})
	defer close(returned)
	defer context.AfterFunc(ctx, func() { p.killUnless(returned) })()
	result, err := p.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: t.name, Arguments: arguments}})
	_, broke := errors.AsType[*transport.Error](err)
	switch {
	case ctx.Err() != nil && err != nil && t.spec.Effect == action.Reads:
		return nil, action.Errorf(action.Timeout, "%s did not answer in time.", t.spec.Name).WithHint("Allow a longer timeout.")
	case ctx.Err() != nil && err != nil:
		return nil, action.Errorf(action.OutcomeUnknown, "%s did not answer in time, so whether it took effect is not known.", t.spec.Name).WithHint("Check before you repeat it with a longer timeout.")
	case broke:
		p.stop()
		return nil, action.Errorf(action.OutcomeUnknown, "The MCP server %s ended during the call, so whether that took effect is not known.%s", s.Name, p.lastWords()).
			WithHint("Its next call starts it again. Check before you repeat this one.")
	case err != nil:
		return nil, action.Errorf(action.ValueRejected, "%s failed: %.1000q.", t.spec.Name, err).WithHint("Report that to the person, or correct the parameters.")
	}
	got := answerOf(result)
	if result.IsError {
		return got, action.Errorf(action.ValueRejected, "%s reported a failure.", t.spec.Name).WithHint("Report that to the person, or correct the parameters.")
	}
	return got, nil
}

func answerOf(result *mcp.CallToolResult) *answer {
	got := &answer{Structured: result.StructuredContent}
	var texts []string
	for _, block := range result.Content {
		switch block := block.(type) {
		case mcp.TextContent:
			texts = append(texts, block.Text)
		case mcp.ImageContent:
			if data, err := base64.StdEncoding.DecodeString(block.Data); err == nil {
				got.images = append(got.images, action.Image{MIMEType: block.MIMEType, Data: data})
			} else {
				texts = append(texts, "(a picture that cannot be read)")
			}
		case mcp.ResourceLink:
			texts = append(texts, strings.TrimSpace(block.Name+" "+block.URI))
		case mcp.EmbeddedResource:
			if text, isText := block.Resource.(mcp.TextResourceContents); isText {
				texts = append(texts, text.Text)
			} else {
				texts = append(texts, "(a file that is not text, left out)")
			}
		default:
			texts = append(texts, "(content that is neither text nor a picture, left out)")
		}
	}
	if got.Content = strings.Join(texts, "\n"); got.Content == "" && got.Structured != nil {
		got.Content = string(schema.Encode(got.Structured))
	}
	return got
}
