package sites

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/pages/browse"
	"architect-tool/engine"
	"architect-tool/schema"
)

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema,omitempty"`
}

// toolsOf leaves out the page's hints, such as that a tool only reads: nothing here relies on them.
func toolsOf(listed engine.Tools) (tools []tool, text []string) {
	tools = []tool{}
	for _, one := range listed.Tools {
		t := tool{Name: one.Name, Description: one.Description}
		line := compact(t.Name) + ": " + compact(t.Description)
		if json.Valid([]byte(one.Schema)) {
			t.Schema = json.RawMessage(one.Schema)
			line += " " + compact(t.Schema)
		}
		tools, text = append(tools, t), append(text, line)
	}
	return tools, text
}

func toolNames(listed engine.Tools) string {
	var names []string
	for _, one := range listed.Tools[:min(len(listed.Tools), mostNamed)] {
		names = append(names, compact(one.Name))
	}
	if listed.Count > len(names) {
		names = append(names, fmt.Sprintf("and %d more", listed.Count-len(names)))
	}
	return strings.Join(names, ", ")
}

type toolHealth struct {
	Available bool `json:"available"`
	Native    bool `json:"native" doc:"The browser's own implementation is there."`
	Polyfill  bool `json:"polyfill" doc:"The page has brought one."`
	Secure    bool `json:"secure_context"`
	Tools     int  `json:"tools"`
}

func healthOf(listed engine.Tools) *toolHealth {
	return &toolHealth{listed.Native || listed.Polyfill, listed.Native, listed.Polyfill, listed.Secure, listed.Count}
}

func (h *toolHealth) Text() string {
	through := "the browser's own implementation"
	switch {
	case !h.Available && !h.Secure:
		return "WebMCP is not available: it needs an https page, or one on this computer."
	case !h.Available:
		return "WebMCP is not available: the page has no polyfill, and this browser has it switched off (--enable-features=WebMCP) or is too old."
	case h.Native && h.Polyfill:
		through = "a polyfill over " + through
	case h.Polyfill:
		through = "the page's polyfill"
	}
	return fmt.Sprintf("WebMCP works here, through %s. Tools on this page: %d.", through, h.Tools)
}

type toolList struct {
	*engine.Report
	Tools []tool `json:"tools"`
}

type toolInput struct {
	Name  string         `json:"name" alias:"tool" is:"positional"`
	Input map[string]any `json:"input,omitempty" alias:"arguments,args" is:"secret,positional"`
	browse.OnPage
}

type toolResult struct {
	*engine.Report
	Output string `json:"output" doc:"What the tool returned."`
}

func (s *Sites) toolActions() []action.Action {
	return []action.Action{
		browse.Declare(s.Browse, reads("get_webmcp_health", "Whether WebMCP works on this page, and through what."),
			func(ctx context.Context, _ *action.Call, page *engine.Page, _ browse.OnPage) (*toolHealth, error) {
				listed, err := page.Tools(ctx)
				if err != nil {
					return nil, err
				}
				return healthOf(listed), nil
			}),
		browse.Declare(s.Browse, reads("list_webmcp_tools", "The tools that the page offers, with their inputs."), listTools),
		browse.Declare(s.Browse, action.Spec{
			Name: "execute_webmcp_tool", Group: group, Effect: action.ChangesPage, Summary: "Run one of the page's tools.",
			Detail: "It needs the site's interaction mode as a click does, whatever the page says of the tool.",
		}, runTool),
		browse.Declare(s.Browse, reads("probe_page_capabilities", "What the page offers: WebMCP tools, declared forms and actions, familiar controls, and the APIs that it calls."), probe),
	}
}

func listTools(ctx context.Context, _ *action.Call, page *engine.Page, _ browse.OnPage) (*toolList, error) {
	listed, err := page.Tools(ctx)
	if err != nil {
		return nil, err
	}
	tools, text := toolsOf(listed)
	if len(tools) == 0 {
		return &toolList{page.Tell(healthOf(listed).Text(), "", false), tools}, nil
	}
	return &toolList{page.Tell(fmt.Sprintf("%d of %d tools, for execute_webmcp_tool {name, input}:", len(tools), listed.Count), lines(text), true), tools}, nil
}

func runTool(ctx context.Context, _ *action.Call, page *engine.Page, in toolInput) (*toolResult, error) {
	listed, err := page.Tools(ctx)
	if err != nil {
		return nil, err
	}
	named := slices.DeleteFunc(slices.Clone(listed.Tools), func(t engine.Tool) bool { return t.Name != in.Name })
	switch {
	case len(listed.Tools) == 0:
		return nil, action.Errorf(action.NotFound, "The page has no tools. %s", healthOf(listed).Text()).WithHint("Use its controls instead.")
	case len(named) == 0:
		return nil, action.Errorf(action.NotFound, "The page has no tool %.130q.", in.Name).WithHint("It has %s.", toolNames(listed))
	case len(named) > 1:
		return nil, action.Errorf(action.Ambiguous, "%d frames of the page have a tool of that name.", len(named)).WithHint("Open the frame that you mean as a page.")
	}
	// The browser does not hold the input to the schema, so a tool would run without what it needs.
	var wants struct{ Required []string }
	_ = json.Unmarshal([]byte(named[0].Schema), &wants) // A schema is optional.
	if missing := slices.DeleteFunc(wants.Required, func(name string) bool { _, has := in.Input[name]; return has }); len(missing) > 0 {
		return nil, action.Errorf(action.BadRequest, "The tool's input lacks %.300s. It was not run.", compact(missing)).WithHint("list_webmcp_tools shows its schema.")
	}
	if in.Input == nil {
		in.Input = map[string]any{}
	}
	report, output, err := page.RunTool(ctx, listed, named[0], schema.Encode(in.Input))
	if report == nil {
		return nil, err
	}
	return &toolResult{report, output}, err
}
