package browse

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/pages/har"
	"architect-tool/engine"
	"architect-tool/internal/sensitive"
)

const mostBody, mostArchived = 1 << 20, 50 << 20

type networkInput struct {
	ID     int    `json:"id,omitempty" doc:"One request, with its headers and bodies." is:"positional"`
	Filter string `json:"filter,omitempty" doc:"A part of the URL, or a pattern with *." alias:"url"`
	Limit  int    `json:"limit,omitempty" doc:"How many of the latest; 50 by default."`
	Output string `json:"output,omitempty" doc:"Save them all in this .har file." alias:"har,path" is:"path"`
	onPage
}

type networkResult struct {
	*engine.Report
	Requests []engine.Request `json:"requests"`
	Body     string           `json:"body,omitempty" doc:"The response to the one request, up to 1 MB."`
	Path     string           `json:"path,omitempty"`
}

type interceptInput struct {
	Op          string  `json:"op,omitempty" enum:"block,answer,clear,list" doc:"By default answer if there is a body or a status, and otherwise block."`
	URL         string  `json:"url,omitempty" doc:"A part of the URL, or a pattern with *." alias:"pattern" is:"positional"`
	Status      int     `json:"status,omitempty"`
	Body        *string `json:"body,omitempty" is:"secret"`
	ContentType string  `json:"content_type,omitempty"`
	onPage
}

func (b *Browse) network() []action.Action {
	return []action.Action{
		page(b, action.Spec{
			Name: "network", Group: "inspect", Effect: action.Reads, Aliases: []string{"network_requests"},
			Summary: "The tab's latest requests, one with its bodies, or all as a HAR file. Credential headers need js_first.",
		}, network),
		page(b, action.Spec{
			Name: "intercept", Group: "inspect", Effect: action.ChangesPage,
			Summary: "Block the tab's requests to a URL, or answer them. Answering needs js_first.",
		}, intercept),
	}
}

func network(ctx context.Context, v *visit, in networkInput) (*networkResult, error) {
	all := slices.DeleteFunc(v.Requests(), func(r engine.Request) bool {
		return in.ID != 0 && r.Number != in.ID || !engine.MatchURL(in.Filter, r.URL)
	})
	switch {
	case in.ID != 0 && len(all) == 0:
		return nil, action.Errorf(action.NotFound, "There is no request %d among the tab's latest.", in.ID).WithHint("network lists them.")
	case in.Output != "":
		return archive(ctx, v, all[max(0, len(all)-limited(in.Limit, len(all))):], in.Output)
	case in.ID != 0:
		return exchange(ctx, v, all[0])
	}
	shown := all[max(0, len(all)-limited(in.Limit, 50)):]
	lines := make([]string, len(shown))
	for i := range shown {
		shown[i].URL = sensitive.HideValues(shown[i].URL)
		lines[i], shown[i].RequestHeaders, shown[i].ResponseHeaders, shown[i].RequestBody = shown[i].Line(), nil, nil, ""
	}
	return &networkResult{Report: v.Tell(counted(len(shown), len(all), "requests"), strings.Join(lines, "\n"), false), Requests: shown}, nil
}

// withoutCredentials is a request and its answer as the caller may see them. Its credentials belong to the site that it went to.
func (v *visit) withoutCredentials(request engine.Request, body string) (engine.Request, string) {
	isOpen := v.seesSecrets(request.URL)
	if !isOpen {
		body = sensitive.HideInJSON(body)
	}
	hidden := func(headers map[string]string) map[string]string {
		headers = maps.Clone(headers)
		for name, value := range headers {
			if sensitive.IsCredentialHeader(name) && !isOpen {
				value = sensitive.Hidden
			}
			headers[name] = sensitive.HideValues(value) // A referrer or a redirect is an address.
		}
		return headers
	}
	request.URL, request.RequestBody = sensitive.HideValues(request.URL), sensitive.HideValues(request.RequestBody)
	request.RequestHeaders, request.ResponseHeaders = hidden(request.RequestHeaders), hidden(request.ResponseHeaders)
	return request, body
}

// exchange shows one request whole.
func exchange(ctx context.Context, v *visit, request engine.Request) (*networkResult, error) {
	body, err := v.Body(ctx, request)
	if err != nil {
		return nil, err
	}
	request, body = v.withoutCredentials(request, body)
	var text strings.Builder
	section := func(title string, headers map[string]string, body string) {
		fmt.Fprintf(&text, "%s:\n", title)
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			fmt.Fprintf(&text, "%s: %s\n", name, headers[name])
		}
		fmt.Fprintf(&text, "\n%s\n\n", body)
	}
	section("Request", request.RequestHeaders, request.RequestBody)
	section("Response", request.ResponseHeaders, body)
	report := v.Tell(request.Line(), strings.TrimSpace(text.String()), true)
	body = strings.ToValidUTF8(body[:min(len(body), mostBody)], "")
	return &networkResult{Report: report, Requests: []engine.Request{request}, Body: body}, nil
}

// archive saves requests as a HAR file. A file does not pass the redactor, so that is done here.
func archive(ctx context.Context, v *visit, requests []engine.Request, output string) (*networkResult, error) {
	exchanges, room := make([]har.Exchange, len(requests)), mostArchived
	for i, request := range requests {
		body, isBody, err := v.ResponseText(ctx, request)
		if err != nil {
			return nil, err
		}
		if !isBody || len(body) > min(mostBody, room) {
			body, isBody = "", false
		}
		if exchanges[i].Request, body = v.withoutCredentials(request, body); isBody {
			exchanges[i].Body, room = &body, room-len(body)
		}
	}
	file := action.Reply{Result: har.Encode(exchanges)}
	v.browse.Policy.Redact(v.call, &file)
	if filepath.Ext(output) == "" {
		output += ".har"
	}
	path, err := v.save(output, file.Result)
	if err != nil {
		return nil, err
	}
	heading := fmt.Sprintf("Saved %s to %s", action.Count(len(requests), "request"), path)
	if !v.Remembers(0) {
		heading += ". The tab has not kept its earliest."
	}
	return &networkResult{Report: v.Tell(heading, "", false), Requests: []engine.Request{}, Path: path}, nil
}

func intercept(_ context.Context, v *visit, in interceptInput) (*engine.Report, error) {
	if in.Op == "" && (in.Body != nil || in.Status != 0) {
		in.Op = "answer"
	}
	var err error
	switch rule := (engine.Interception{Pattern: in.URL}); {
	case in.Op == "clear":
		v.StopIntercepting(in.URL)
	case in.Op == "list" || in.Op == "" && in.URL == "":
	case in.URL == "":
		err = action.Errorf(action.BadRequest, "%s needs a url.", in.Op).WithHint("Give a part of it, or a pattern with *.")
	case in.Op == "answer":
		if rule.Answer, err = answerOf(v, in); err == nil {
			err = v.Intercept(rule)
		}
	default:
		if err = v.Input(v.Site()); err == nil {
			err = v.Intercept(rule)
		}
	}
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, rule := range v.Interceptions() {
		if rule.Answer == nil {
			lines = append(lines, "Blocking "+rule.Pattern)
		} else {
			lines = append(lines, fmt.Sprintf("Answering %s with %d, on sites that have js_first", rule.Pattern, rule.Answer.Status))
		}
	}
	return v.Tell("", cmp.Or(strings.Join(lines, "\n"), "Nothing is intercepted."), false), nil
}

func answerOf(v *visit, in interceptInput) (*engine.Answer, error) {
	answer := &engine.Answer{Status: cmp.Or(in.Status, 200), ContentType: in.ContentType, Body: *cmp.Or(in.Body, new(""))}
	if answer.Status < 200 || answer.Status > 599 {
		return nil, action.Errorf(action.BadRequest, "status is from 200 to 599.").WithHint("Leave it out for 200.")
	}
	if trimmed := strings.TrimSpace(answer.Body); answer.ContentType == "" && strings.IndexAny(trimmed, "{[") == 0 {
		answer.ContentType = "application/json"
	}
	answer.ContentType = cmp.Or(answer.ContentType, "text/html; charset=utf-8")
	// An answer is code on whichever site takes it in, so each must allow scripts when it is given.
	rules, caller := v.browse.Policy, v.call.Caller
	answer.May = func(site string) bool {
		return rules.ModeFor(caller, site) == policy.Scripts && rules.MayChange(caller) == nil
	}
	return answer, v.Scripts(v.Site())
}
