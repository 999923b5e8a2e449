package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/schema"
)

type object = map[string]any

const needsBuild = "The chat is set to " + planLabel + ", and this needs " + buildLabel + "."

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
	reply, swap := t.dispatch(asked)
	if reply.Error != nil && reply.Error.Question != nil {
		t.settle(badge, waiting, "")
		if err := t.askSite(ctx, *reply.Error.Question); err != nil {
			reply = action.Failure(nil, err)
		} else {
			t.settle(badge, running, "")
			reply, swap = t.dispatch(asked)
		}
	}
	if limit := policy.MayStore(t.caller); limit != nil && reply.Error != nil && strings.Contains(reply.Error.Message, action.AsError(limit).Message) {
		inPlan := strings.NewReplacer(action.AsError(limit).Message, needsBuild)
		reply.Text, reply.Error = inPlan.Replace(reply.Text), action.Errorf(reply.Error.Code, "%s", inPlan.Replace(reply.Error.Message))
	}
	if t.ctx.Err() == nil {
		t.show(badge, asked, spec, reply, swap)
	}
	return reply
}

func (t *turn) execute(name string, params object) action.Reply {
	return t.Dispatcher.Execute(t.ctx, t.caller, action.Request{Action: name, Params: params})
}

func (t *turn) dispatch(asked call) (action.Reply, substitute) {
	if asked.fault != nil {
		return action.Failure(nil, asked.fault), substitute{}
	}
	if opensPage(asked) {
		return t.openPage(asked)
	}
	return t.execute(asked.name, asked.params), substitute{}
}

// show puts an action's outcome and its page on its badge.
func (t *turn) show(badge *Part, asked call, spec *action.Spec, reply action.Reply, swap substitute) {
	var result struct {
		Tab, Status string
		Missing     []string
	}
	_ = json.Unmarshal(reply.Result, &result) // Not every result has these.
	shown := Part{Action: cmp.Or(swap.action, clip(asked.name, 64)), URL: t.Policy.Hide(asked.text("url")), Status: done, Text: swap.reason}
	id := cmp.Or(result.Tab, asked.text("tab"))
	isAboutPage := spec.Page || spec.Steps && spec.Group == "browse" || id != ""
	if tab := t.tabNamed(id); isAboutPage && tab.ID != "" && (reply.Error == nil || shown.URL == "") {
		shown.Tab, shown.URL, shown.Title = tab.ID, tab.URL, clip(tab.Title, 300)
	}
	switch {
	case reply.Error != nil:
		shown.fail(reply.Error)
	case result.Status == running:
		shown.Status, shown.Text = unknown, "It was begun, and had not finished when it answered."
	case reply.Refused != "":
		shown.Blocked = policy.Domain(reply.Refused)
	}
	if asked.name == "autofill" {
		shown.Missing = result.Missing
	}
	shown.Target = clip(t.Policy.Hide(reply.Target), 300)
	t.change(func() {
		shown.Index, shown.Kind = badge.Index, badge.Kind
		*badge = shown
		t.talk.touch(badge)
		if shown.Tab != "" && !t.previews.Contains(shown.URL) {
			t.capturing.Go(func() { t.capture(shown.Tab, shown.URL) }) // The tab may be elsewhere by the time the person looks.
		}
	})
}

func (p *Part) fail(failure *action.Error) {
	p.Status, p.Code, p.Text = failed, failure.Code, clip(failure.Message, 1000)
	p.NeedsBuild = strings.Contains(failure.Message, needsBuild)
	if failure.Code == action.OutcomeUnknown {
		p.Status = unknown
	}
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
