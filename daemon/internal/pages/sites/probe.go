package sites

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/pages/browse"
	"architect-tool/engine"
)

const mostEndpoints = 40

type endpoint struct {
	Method string `json:"method"`
	URL    string `json:"url" doc:"Without its query, and with {id} for the parts that look like one."`
	Calls  int    `json:"calls"`
	Status int    `json:"status,omitempty" doc:"The latest."`
}

type capabilities struct {
	*engine.Report
	Tools []tool `json:"webmcp_tools"`
	engine.Traits
	Endpoints []endpoint `json:"endpoints"`
}

func probe(ctx context.Context, call *action.Call, page *engine.Page, _ browse.OnPage) (*capabilities, error) {
	traits, err := page.Traits(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := page.Tools(ctx)
	if err != nil {
		call.Note("%s", reasonOf(err))
	}
	found := &capabilities{Traits: traits, Endpoints: endpointsOf(page.OwnRequests())}
	found.Tools, _ = toolsOf(listed)
	var text []string
	for _, t := range found.Tools {
		text = append(text, fmt.Sprintf("WebMCP tool %s: %.200s", compact(t.Name), compact(t.Description)))
	}
	for _, form := range traits.Forms {
		text = append(text, "declared form "+compact(form))
	}
	for _, declared := range traits.Actions {
		text = append(text, "JSON-LD action "+compact(declared.Type)+" "+compact(declared.Target))
	}
	for _, pattern := range traits.Patterns {
		text = append(text, fmt.Sprintf("%s (%d): %s", pattern.Kind, pattern.Count, pattern.First))
	}
	for _, e := range found.Endpoints {
		text = append(text, fmt.Sprintf("API %s %s %d (%d)", e.Method, e.URL, e.Status, e.Calls))
	}
	if len(text) == 0 {
		found.Report = page.Tell("The page declares no tools or actions, has no familiar controls, and has called no API.", "", false)
	} else {
		found.Report = page.Tell("", lines(text), true)
	}
	return found, nil
}

var idSegment = regexp.MustCompile(`^(\d+|[0-9a-fA-F-]{16,})$`)

// endpointsOf groups what the page's scripts have asked for since it loaded.
func endpointsOf(requests []engine.Request) []endpoint {
	endpoints := []endpoint{}
	for _, request := range requests {
		address, err := url.Parse(request.URL)
		if err != nil || !slices.Contains([]string{"fetch", "xhr", "eventsource"}, request.Type) {
			continue
		}
		segments := strings.Split(address.EscapedPath(), "/")
		for i, segment := range segments {
			segments[i] = idSegment.ReplaceAllString(segment, "{id}")
		}
		general := fmt.Sprintf("%s://%s%.200s", address.Scheme, address.Host, strings.Join(segments, "/"))
		at := slices.IndexFunc(endpoints, func(e endpoint) bool { return e.Method == request.Method && e.URL == general })
		if at < 0 {
			at, endpoints = len(endpoints), append(endpoints, endpoint{Method: request.Method, URL: general})
		}
		endpoints[at].Calls++
		endpoints[at].Status = cmp.Or(request.Status, endpoints[at].Status)
	}
	return endpoints[:min(len(endpoints), mostEndpoints)]
}
