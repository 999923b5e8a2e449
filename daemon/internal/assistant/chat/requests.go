package chat

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
)

// mostDetail is how much of a request's parameters a card shows, in bytes.
const mostDetail = 20_000

// request is an agent's wish to use a tool.
type request struct {
	toolCall
	// isOurRule says that it is asked only because we told the agent to ask.
	isOurRule bool
}

// ourTool is how agents name a tool of ours.
var ourTool = regexp.MustCompile(`^(?:Tool: |mcp[_.:]+)?` + serverName + `[_.:/]+ ?(\w+)$|^(\w+) \(` + serverName + ` MCP Server\)$`)

func (c toolCall) alters() bool {
	return slices.Contains([]string{"execute", "edit", "delete", "move"}, c.Kind)
}

// actionOf is the action that a call is for, or "" for a tool of the agent's own.
func (t *turn) actionOf(c toolCall) string {
	found := ourTool.FindStringSubmatch(c.Title)
	if found == nil || c.alters() {
		return ""
	}
	spec, err := action.Lookup(t.Dispatcher.Specs(), cmp.Or(found[1], found[2]))
	if err != nil {
		return ""
	}
	return spec.Name
}

// allows has the person decide on an agent's request.
func (t *turn) allows(asked request) bool {
	part := Part{
		Text:    fmt.Sprintf("%s wants to use a tool of its own, outside the browser: “%s”.", t.harness.Name, clip(asked.Title, 300)),
		Detail:  clip(string(asked.RawInput), mostDetail),
		Choices: []Choice{{ID: "allow", Label: "Allow"}, {ID: "deny", Label: "Don't allow", Refuses: true}},
	}
	name := t.actionOf(asked.toolCall)
	switch {
	case name != "" && (t.options().ApproveBrowser || asked.isOurRule && t.caller.ReadOnly): // Plan mode refuses it anyway.
		return true
	case name != "":
		part.Text, part.Detail = t.worded(callOf(name, asked.RawInput))
		part.Choices = slices.Insert(part.Choices, 1, Choice{ID: allBrowser, Label: "Allow all browser actions"})
	case asked.alters() && t.caller.ReadOnly:
		t.add(Part{Kind: kindPermission, Status: refused, Text: part.Text + " " + planLabel + " does not allow that."})
		return false
	}
	return t.ask(t.ctx, card{isBrowser: name != ""}, part) == allowed && t.ctx.Err() == nil
}

// worded is a call as a card shows it, with the names of its controls and site for refs and a tab's id.
func (t *turn) worded(asked call) (text, detail string) {
	ctx, cancel := context.WithTimeout(t.ctx, 10*time.Second)
	defer cancel()
	asked, spec := asked.meant(t.Dispatcher.Specs())
	text = fmt.Sprintf("%s wants to use “%s”", t.harness.Name, strings.ReplaceAll(clip(asked.name, 64), "_", " "))
	place := " in the browser."
	if spec.Page {
		tab := t.tabNamed(asked.text("tab"))
		if name := t.nameOf(ctx, tab, asked.text("selector")); name != "" {
			text += " on " + name
			delete(asked.params, "selector")
		}
		if site := policy.Domain(tab.URL); site != "" && asked.text("url") == "" {
			place = " at " + site + "."
		}
	}
	t.nameRefs(ctx, asked.params, t.tabNamed(""))
	if spec.Page {
		delete(asked.params, "tab")
	}
	if len(asked.params) > 0 {
		detail = clip(encoded(asked.params), mostDetail)
	}
	return text + place, detail
}

// tabNamed is the current tab for "". One that the agent does not have is empty.
func (t *turn) tabNamed(id string) session.TabInfo {
	for _, tab := range t.tabs() {
		if tab.ID == id || id == "" && tab.Current {
			return tab
		}
	}
	return session.TabInfo{}
}

// nameRefs replaces the refs in parameters, at any depth. Other selectors stay, since an earlier step
// may change what they mean.
func (t *turn) nameRefs(ctx context.Context, value any, tab session.TabInfo) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			t.nameRefs(ctx, item, tab)
		}
	case object:
		if id, isGiven := value["tab"].(string); isGiven {
			tab = t.tabNamed(id)
		}
		for key, member := range value {
			text, _ := member.(string)
			if selector, _ := engine.ParseSelector(text); selector.IsRef() && slices.Contains([]string{"selector", "ref", "to"}, key) {
				value[key] = t.nameOf(ctx, tab, text) + " at " + cmp.Or(policy.Domain(tab.URL), "no known site")
			} else {
				t.nameRefs(ctx, member, tab)
			}
		}
	}
}

// nameOf is what a person would call the element of a selector. It is "" if only the selector itself can say.
func (t *turn) nameOf(ctx context.Context, tab session.TabInfo, text string) string {
	selector, err := engine.ParseSelector(text)
	if err != nil {
		return ""
	}
	if t.Sessions.SessionOf(tab.ID) == t.caller.Session { // Looking at another would take it.
		var name string
		err := t.look(ctx, tab.ID, func(ctx context.Context, page *engine.Page) (err error) {
			name, err = page.Name(ctx, selector)
			return err
		})
		if err == nil {
			return name
		}
	}
	if selector.IsRef() {
		return "something that cannot be found on the page"
	}
	return ""
}

// look lends a tab's page, under the agent's rules and outside the action log.
func (t *turn) look(ctx context.Context, tab string, use func(context.Context, *engine.Page) error) error {
	actor := run.Actor{Dispatcher: t.Dispatcher, Caller: t.caller, Timeout: action.DefaultTimeout}
	return actor.Peek(ctx, func(ctx context.Context, call *action.Call) error { return t.Pages.Look(ctx, call, tab, use) })
}
