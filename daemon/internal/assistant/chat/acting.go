package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/schema"
)

type object = map[string]any

// extraTools are listed for a chat though not for AI apps, and spareTools the other way round.
var (
	extraTools = []string{"create_doc", "update_doc", "process_page", "autofill"}
	spareTools = []string{"observe_start", "confirm_interaction_mode", "get_action_log"}
)

// tools are the actions that an agent is shown. They are the same in both modes, so that it can plan with them.
func (a *Assistant) tools() []action.Spec {
	specs := slices.Clone(a.Dispatcher.Specs())
	for i, spec := range specs {
		specs[i].Listed = spec.Listed && !slices.Contains(spareTools, spec.Name) || slices.Contains(extraTools, spec.Name)
	}
	listed, _ := schema.Select(specs, nil) // No group is named.
	return listed
}

// call is an action that an agent asks for.
type call struct {
	name   string
	params object
	// fault is why its parameters could not be read.
	fault error
}

func callOf(name string, arguments []byte) call {
	asked := call{name: name}
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(strings.TrimSpace(string(arguments)), "{}")))
	decoder.UseNumber()
	if decoder.Decode(&asked.params) != nil || decoder.More() {
		asked.fault = action.Errorf(action.BadRequest, "The parameters of %.64s are not one JSON object.", name).WithHint("Write them again, with quotes and line breaks in text escaped.")
	}
	return asked
}

// meant is the call under its declared names, and out of execute. One that is wrong is left for the dispatcher to explain.
func (c call) meant(specs []action.Spec) (call, *action.Spec) {
	spec, err := action.Lookup(specs, c.name)
	if err != nil {
		return c, &action.Spec{}
	}
	c.name = spec.Name
	checked, err := spec.Check(c.params)
	if err != nil {
		return c, spec
	}
	if spec.Forwards {
		c.name, _ = checked["action"].(string)
		c.params, _ = checked["params"].(object)
		return c.meant(specs)
	}
	c.params = maps.Clone(checked)
	return c, spec
}

func (c call) text(param string) string {
	text, _ := c.params[param].(string)
	return text
}

// useTool runs a call that came as a tool call.
func (t *turn) useTool(ctx context.Context, asked call) action.Reply {
	t.change(func() { t.talk.ToolUser = t.harness.Name })
	return t.act(ctx, asked, t.add(Part{Kind: kindAction, Status: waiting, Action: clip(asked.name, 64)}))
}

// act runs an action with the turn's rights, and shows it on a badge. ctx bounds the wait for the person.
func (t *turn) act(ctx context.Context, asked call, badge *Part) action.Reply {
	t.acting.RLock()
	defer t.acting.RUnlock()
	if t.ctx.Err() != nil {
		return action.Failure(nil, errOver)
	}
	asked, spec := asked.meant(t.Dispatcher.Specs())
	t.change(func() {
		t.busy++
		badge.Action, badge.Status = clip(asked.name, 64), running
		t.talk.touch(badge)
	})
	defer t.change(func() { t.busy-- })
	reply := t.dispatch(asked)
	if reply.Error != nil && reply.Error.Question != nil {
		t.settle(badge, waiting, "")
		if err := t.askSite(ctx, *reply.Error.Question); err != nil {
			reply = action.Failure(nil, err)
		} else {
			t.settle(badge, running, "")
			reply = t.dispatch(asked)
		}
	}
	if limit := policy.MayStore(t.caller); limit != nil && reply.Error != nil && strings.Contains(reply.Error.Message, action.AsError(limit).Message) {
		inPlan := strings.NewReplacer(action.AsError(limit).Message, "Plan mode only reads pages and manages tabs: this needs Build mode.")
		reply.Text, reply.Error = inPlan.Replace(reply.Text), action.Errorf(reply.Error.Code, "%s", inPlan.Replace(reply.Error.Message))
	}
	if t.ctx.Err() == nil {
		t.show(badge, asked, spec, reply)
	}
	return reply
}

func (t *turn) execute(name string, params object) action.Reply {
	return t.Dispatcher.Execute(t.ctx, t.caller, action.Request{Action: name, Params: params})
}

func (t *turn) dispatch(asked call) action.Reply {
	if asked.fault != nil {
		return action.Failure(nil, asked.fault)
	}
	tab := t.alreadyOpen(asked)
	if tab == "" || t.execute("tabs", object{"op": "select", "tab": tab}).Error != nil {
		return t.execute(asked.name, asked.params)
	}
	reply := t.execute("read_page", object{"tab": tab})
	reply.Text = fmt.Sprintf("That page was already open in tab %s, which is now the current tab.\n%s", tab, reply.Text)
	return reply
}

// alreadyOpen is the tab that has the page which a call would open, or "".
func (t *turn) alreadyOpen(asked call) string {
	opens := asked.name == "navigate" && asked.text("tab") == "" || asked.name == "tabs" && asked.text("op") == "new"
	address, err := t.Policy.Address(t.caller, asked.text("url"))
	if !opens || err != nil {
		return ""
	}
	found := ""
	for _, tab := range t.tabs() {
		if isSamePage(tab.URL, address) && (found == "" || tab.Current) {
			found = tab.ID
		}
	}
	return found
}

func isSamePage(first, second string) bool {
	plain := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" {
			return ""
		}
		parsed.Host, parsed.Path = strings.ToLower(parsed.Host), cmp.Or(parsed.Path, "/")
		return parsed.String()
	}
	return plain(first) != "" && plain(first) == plain(second)
}

// show puts an action's outcome and its page on its badge.
func (t *turn) show(badge *Part, asked call, spec *action.Spec, reply action.Reply) {
	var place struct{ Tab, Status string }
	_ = json.Unmarshal(reply.Result, &place) // Not every result names a tab.
	id := cmp.Or(place.Tab, asked.text("tab"))
	page := Part{URL: t.Policy.Hide(asked.text("url"))}
	isAboutPage := spec.Page || spec.Steps && spec.Group == "browse" || id != ""
	for _, tab := range t.tabs() {
		if isAboutPage && (tab.ID == id || id == "" && tab.Current) && (reply.Error == nil || page.URL == "") {
			page = Part{Tab: tab.ID, URL: tab.URL, Title: clip(tab.Title, 300)}
		}
	}
	status, reason := done, ""
	if reply.Error != nil {
		if status, reason = failed, clip(reply.Error.Message, 1000); reply.Error.Code == action.OutcomeUnknown {
			status = unknown
		}
	} else if place.Status == running {
		status, reason = unknown, "It was begun, and had not finished when it answered."
	}
	target := clip(t.Policy.Hide(reply.Target), 300)
	t.change(func() {
		badge.Tab, badge.URL, badge.Title = page.Tab, page.URL, page.Title
		badge.Target, badge.Status, badge.Text = target, status, reason
		t.talk.touch(badge)
		if page.Tab != "" && !t.previews.Contains(page.URL) {
			t.capturing.Go(func() { t.capture(page.Tab, page.URL) }) // The tab may be elsewhere by the time the person looks.
		}
	})
}

// runWritten runs the actions of a reply in order, and words their outcomes. It stops at a failure,
// since the rest were written without knowing of it.
func (t *turn) runWritten(written []writtenCall) string {
	outcomes := []string{"The outcomes of your actions follow. They are not the person's words."}
	hasFailed := false
	for i, one := range written {
		text := "Not run, since an earlier action failed."
		if hasFailed {
			t.settle(one.badge, skipped, text)
		} else {
			reply := t.act(t.ctx, one.call, one.badge)
			text, hasFailed = cmp.Or(reply.Text, "Done."), reply.Error != nil
		}
		outcomes = append(outcomes, fmt.Sprintf("[%d] %.64s\n%s", i+1, one.name, defused(text)))
	}
	return strings.Join(outcomes, "\n\n")
}
