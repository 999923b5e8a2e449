package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/onboarding"
)

// codeAuthRequired is the Agent Client Protocol's error for an agent that is not signed in.
const codeAuthRequired = -32000

// acpAgent is a program that speaks the Agent Client Protocol, version 1.
type acpAgent struct {
	*turn
	child   *process
	session string
	// preface goes before the next message.
	preface string
	own     *ownTools
	// unanswered is the prompt that it is working on, or nil.
	unanswered <-chan message
}

func (t *turn) openACP() (agent, error) {
	folder, err := t.workFolder()
	if err != nil {
		return nil, err
	}
	child, err := t.process(folder)
	if err != nil {
		return nil, err
	}
	a := &acpAgent{turn: t, child: child, own: newOwnTools(t, child.isOpenCode())}
	if err := a.begin(folder); err != nil {
		child.stop()
		return nil, t.explain(child, err)
	}
	child.listen(a.receive) // Only now, since loading a session replays it.
	return a, nil
}

// begin gets a session that has this turn's tools, or else none.
func (a *acpAgent) begin(folder string) error {
	given, servers := withoutTools, []object{}
	var entrance *door
	if takesTools(a.harness) {
		var err error
		if entrance, err = a.openDoor(); err != nil {
			return err
		}
		given, servers = perhapsTools, []object{a.serverAt(entrance)}
	}
	isWarm, err := a.enter(object{"cwd": folder, "mcpServers": servers})
	if refusal, ok := errors.AsType[*rpcError](err); ok && refusal.Code != codeAuthRequired && entrance != nil {
		given = withoutTools
		isWarm, err = a.enter(object{"cwd": folder, "mcpServers": []object{}})
	}
	if given == withoutTools {
		a.writesActions()
	} else if entrance.isKnown.Load() {
		given = withTools
	}
	if !isWarm {
		a.preface = a.instructions(given) + "\n\n" + a.retelling()
	}
	return err
}

func (a *acpAgent) serverAt(d *door) object {
	if a.child.hello.AgentCapabilities.MCPCapabilities.HTTP {
		return object{"type": "http", "name": serverName, "url": d.url, "headers": []object{{"name": "Authorization", "value": "Bearer " + d.token}}}
	}
	self, _ := onboarding.Program() // Without it the agent has no tools, and writes its actions.
	return object{"name": serverName, "command": self, "args": []string{"turn-tools", d.url}, "env": []object{{"name": "ARCHITECT_TURN_TOKEN", "value": d.token}}}
}

// enter takes up the agent's own session if it can, and otherwise makes one.
func (a *acpAgent) enter(params object) (isWarm bool, err error) {
	var made struct{ SessionID string }
	if a.known != "" && a.child.hello.AgentCapabilities.LoadSession {
		params["sessionId"], a.session = a.known, a.known
		if a.child.call(a.ctx, "session/load", params, &made) == nil {
			return true, nil
		}
		delete(params, "sessionId")
	}
	err = a.child.call(a.ctx, "session/new", params, &made)
	a.session = made.SessionID
	return false, err
}

func (a *acpAgent) prompt(ctx context.Context, text string) error {
	a.unanswered = a.child.send("session/prompt", object{"sessionId": a.session, "prompt": []object{{"type": "text", "text": a.preface + text}}})
	a.preface = ""
	a.remember("") // An agent that does not get to the end may not have kept the message.
	var outcome struct{ StopReason string }
	err := a.child.await(ctx, a.unanswered, &outcome)
	if ctx.Err() != nil && err != nil {
		return err
	}
	if a.unanswered = nil; err != nil {
		return a.explain(a.child, err)
	}
	a.remember(a.session)
	reason := map[string]string{
		"max_tokens": "reached its length limit", "max_turn_requests": "reached its own limit of steps", "refusal": "declined to go on", "cancelled": "gave the work up",
	}[outcome.StopReason]
	if reason != "" {
		return action.Errorf(action.RunHalted, "%s %s.", a.harness.Name, reason)
	}
	return nil
}

// close cancels the prompt. A program that does not answer that is ended.
func (a *acpAgent) close() {
	var err error
	if a.unanswered != nil {
		a.child.notify("session/cancel", object{"sessionId": a.session})
		ctx, cancel := context.WithTimeout(a.Life, grace)
		defer cancel()
		err = a.child.await(ctx, a.unanswered, new(any))
	}
	a.child.listen(nil)
	if err == nil && a.child.isOpenCode() && a.child.isAlive() {
		a.resting.put(a.child)
	} else {
		a.child.stop()
	}
}

func (t *turn) explain(p *process, err error) error {
	name := t.harness.Name
	if refusal, ok := errors.AsType[*rpcError](err); ok && refusal.Code == codeAuthRequired {
		return action.Errorf(action.NeedsHuman, "%s says: %s", name, t.masked(refusal.Error())).WithHint("Sign in to it in its own program first.")
	}
	if errors.Is(err, errEnded) {
		p.stop()
		words := ""
		if last := p.lastWords(); last != "" {
			words = fmt.Sprintf(" It last wrote “%s”.", t.masked(last))
		}
		return action.Errorf(action.RunHalted, "%s ended unexpectedly.%s", name, words).WithHint("The next message starts it again.")
	}
	return action.Errorf(action.RunHalted, "%s failed: %s", name, t.masked(err.Error()))
}

// masked is an agent's words without the secrets that it was given.
func (t *turn) masked(words string) string {
	secrets := []string{t.harness.Auth.Secret}
	for _, value := range t.harness.Env {
		secrets = append(secrets, fmt.Sprint(value))
	}
	for _, values := range t.harness.Header() {
		secrets = append(secrets, values[0][strings.LastIndex(values[0], " ")+1:]) // Without its scheme.
	}
	for _, secret := range secrets {
		if len(secret) >= 6 {
			words = strings.ReplaceAll(words, secret, "[hidden]")
		}
	}
	return clip(words, 600)
}

type toolCall struct {
	ToolCallID, Title, Kind, Status string
	RawInput                        json.RawMessage
}

func (a *acpAgent) receive(got message) {
	var params struct {
		SessionID string
		Update    struct {
			toolCall
			SessionUpdate string
			Content       json.RawMessage
		}
		ToolCall toolCall
		Options  []permissionOption
	}
	if json.Unmarshal(got.Params, &params) != nil {
		a.child.decline(got)
		return
	}
	switch update := params.Update; {
	case got.Method == "session/request_permission":
		go a.decide(got, params.ToolCall, params.Options)
	case got.Method != "session/update" || params.SessionID != a.session:
		a.child.decline(got)
	case update.SessionUpdate == "agent_message_chunk":
		a.say(textOf(update.Content))
	case update.SessionUpdate == "agent_thought_chunk":
		a.think(textOf(update.Content))
	case update.SessionUpdate == "tool_call", update.SessionUpdate == "tool_call_update":
		a.own.note(update.toolCall, textOf(update.Content))
	}
}

// textOf is the text of a content block, or of the first in a tool call's list.
func textOf(content json.RawMessage) string {
	var block struct{ Text string }
	var list []struct{ Content struct{ Text string } }
	if json.Unmarshal(content, &block) != nil && json.Unmarshal(content, &list) == nil && len(list) > 0 {
		return list[0].Content.Text
	}
	return block.Text
}

type permissionOption struct{ OptionID, Kind string }

// decide prefers the answers that hold once, so that nothing is approved behind the cards' back.
func (a *acpAgent) decide(got message, wanted toolCall, options []permissionOption) {
	asked, verdict := a.own.request(wanted), "reject"
	if asked.isOurRule = a.child.isOpenCode(); a.own.permit(asked) {
		verdict = "allow"
	}
	of := func(kind string) int {
		return slices.IndexFunc(options, func(o permissionOption) bool { return o.Kind == verdict+kind }) + 1
	}
	outcome := object{"outcome": "cancelled"}
	if chosen := cmp.Or(of("_once"), of("_always")); chosen > 0 && a.ctx.Err() == nil {
		outcome = object{"outcome": "selected", "optionId": options[chosen-1].OptionID}
	}
	a.child.reply(got, object{"outcome": outcome})
}
