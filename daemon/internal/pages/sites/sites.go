// Package sites puts the site data to use on pages: rules, adapters, and what pages offer by themselves.
package sites

import (
	"context"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/pages/browse"
	"architect-tool/engine"
	"architect-tool/internal/sitedata"
	"architect-tool/schema"
)

const (
	group = "sites"
	// toolsWait is all that a page which is slow to list its tools may add to navigate.
	toolsWait = 250 * time.Millisecond
	mostNamed = 8
)

// Sites is what the actions work with.
type Sites struct {
	Library *sitedata.Library
	Browse  *browse.Browse

	outcomes outcomes
}

// Actions are those of rules, adapters and WebMCP.
func (s *Sites) Actions() []action.Action {
	return slices.Concat(s.ruleActions(), s.adapterActions(), s.toolActions())
}

func reads(name, summary string) action.Spec {
	return action.Spec{Name: name, Group: group, Effect: action.Reads, Summary: summary}
}

// Introduce tells what is known of a page: its rules and adapter once in a session, and its tools each time.
func (s *Sites) Introduce(ctx context.Context, call *action.Call, page *engine.Page, report *engine.Report) {
	if call.InBackground() {
		return
	}
	var known []string
	definitions := s.Library.Now().At(report.URL)
	for _, d := range definitions {
		if d.IsRule() {
			known = append(known, d.Briefing())
		}
	}
	if slices.ContainsFunc(definitions, hasAdapter) {
		known = append(known, "extract_with_best_adapter reads such pages of "+definitions[0].Domains[0]+" as data.")
	}
	for _, line := range known {
		if session.Of(call).IsNews(line) {
			report.Say("%s", line)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, toolsWait)
	defer cancel()
	if tools, _ := page.Tools(ctx); len(tools.Tools) > 0 { // list_webmcp_tools tells of a failure.
		report.Say("The page has WebMCP tools (list_webmcp_tools, execute_webmcp_tool): %s", toolNames(tools))
	}
}

// compact is JSON on one line, in which a page's text cannot pass for anything else.
func compact(value any) string { return string(schema.Encode(value)) }

func lines(parts []string) string { return strings.Join(parts, "\n") }
