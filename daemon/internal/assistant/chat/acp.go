package chat

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"

	"architect-tool/action"
	"architect-tool/onboarding"
)

// codeAuthRequired is the Agent Client Protocol's error for an agent that is not signed in.
const codeAuthRequired = -32000

// acpAgent is a program that speaks the Agent Client Protocol, version 1.
type acpAgent struct {
	*turn
	child   *process
	session acp.SessionId
	// preface goes before the next message.
	preface string
	own     *ownTools
	// unanswered is the prompt that it is working on, or nil.
	unanswered <-chan answer[acp.PromptResponse]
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
	given, servers := withoutTools, []acp.McpServer{}
	var entrance *door
	if takesTools(a.harness) {
		var err error
		if entrance, err = a.openDoor(); err != nil {
			return err
		}
		given, servers = perhapsTools, []acp.McpServer{a.serverAt(entrance)}
	}
	isWarm, err := a.enter(folder, servers)
	if refusal, ok := errors.AsType[*acp.RequestError](err); ok && refusal.Code != codeAuthRequired && entrance != nil {
		given = withoutTools
		isWarm, err = a.enter(folder, []acp.McpServer{})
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

func (a *acpAgent) serverAt(d *door) acp.McpServer {
	if a.child.hello.AgentCapabilities.McpCapabilities.Http {
		headers := []acp.HttpHeader{{Name: "Authorization", Value: "Bearer " + d.token}}
		return acp.McpServer{Http: &acp.McpServerHttpInline{Type: "http", Name: serverName, Url: d.url, Headers: headers}}
	}
	self, _ := onboarding.Program() // Without it the agent has no tools, and writes its actions.
	env := []acp.EnvVariable{{Name: "ARCHITECT_TURN_TOKEN", Value: d.token}}
	return acp.McpServer{Stdio: &acp.McpServerStdio{Name: serverName, Command: self, Args: []string{"turn-tools", d.url}, Env: env}}
}

// enter takes up the agent's own session if it can, and otherwise makes one.
func (a *acpAgent) enter(folder string, servers []acp.McpServer) (isWarm bool, err error) {
	if a.known != "" && a.child.hello.AgentCapabilities.LoadSession {
		a.session = acp.SessionId(a.known)
		load := acp.LoadSessionRequest{Cwd: folder, McpServers: servers, SessionId: a.session}
		if _, err := await(a.ctx, send[any](a.child.program, acp.AgentMethodSessionLoad, load)); err == nil {
			return true, nil
		}
	}
	create := acp.NewSessionRequest{Cwd: folder, McpServers: servers}
	made, err := await(a.ctx, send[acp.NewSessionResponse](a.child.program, acp.AgentMethodSessionNew, create))
	a.session = made.SessionId
	return false, err
}

func (a *acpAgent) prompt(ctx context.Context, text string) error {
	message := acp.PromptRequest{SessionId: a.session, Prompt: []acp.ContentBlock{acp.TextBlock(a.preface + text)}}
	a.unanswered = send[acp.PromptResponse](a.child.program, acp.AgentMethodSessionPrompt, message)
	a.preface = ""
	a.remember("") // An agent that does not get to the end may not have kept the message.
	outcome, err := await(ctx, a.unanswered)
	if ctx.Err() != nil && err != nil {
		return err
	}
	if a.unanswered = nil; err != nil {
		return a.explain(a.child, err)
	}
	a.remember(string(a.session))
	reason := map[acp.StopReason]string{
		acp.StopReasonMaxTokens: "reached its length limit", acp.StopReasonMaxTurnRequests: "reached its own limit of steps",
		acp.StopReasonRefusal: "declined to go on", acp.StopReasonCancelled: "gave the work up",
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
		ctx, cancel := context.WithTimeout(a.Life, grace)
		defer cancel()
		go func() { // It may have stopped reading.
			_ = a.child.conn.SendNotification(ctx, acp.AgentMethodSessionCancel, acp.CancelNotification{SessionId: a.session})
		}()
		_, err = await(ctx, a.unanswered)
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
	if refusal, ok := errors.AsType[*acp.RequestError](err); ok {
		words := t.masked(wordsOf(refusal))
		if refusal.Code == codeAuthRequired {
			return action.Errorf(action.NeedsHuman, "%s says: %s", name, words).WithHint("Sign in to it in its own program first.")
		}
		return action.Errorf(action.RunHalted, "%s failed: %s", name, words)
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

// receive takes the agent's updates and requests for permission. We offer it no files and no terminal.
func (a *acpAgent) receive(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	var news acp.SessionNotification
	var asked acp.RequestPermissionRequest
	switch {
	case method == acp.ClientMethodSessionUpdate && json.Unmarshal(params, &news) == nil && news.SessionId == a.session:
		a.show(news.Update)
		return nil, nil
	case method == acp.ClientMethodSessionRequestPermission && json.Unmarshal(params, &asked) == nil:
		return acp.RequestPermissionResponse{Outcome: a.decide(asked)}, nil
	}
	return nil, acp.NewMethodNotFound(method)
}

func (a *acpAgent) show(update acp.SessionUpdate) {
	switch begun, changed := update.ToolCall, update.ToolCallUpdate; {
	case update.AgentMessageChunk != nil:
		a.say(textOf(update.AgentMessageChunk.Content))
	case update.AgentThoughtChunk != nil:
		a.think(textOf(update.AgentThoughtChunk.Content))
	case begun != nil:
		call := toolCall{string(begun.ToolCallId), begun.Title, string(begun.Kind), string(begun.Status), begun.RawInput}
		a.own.note(call, firstText(begun.Content))
	case changed != nil:
		call := acp.ToolCallUpdate{
			ToolCallId: changed.ToolCallId, Title: changed.Title, Kind: changed.Kind, Status: changed.Status, RawInput: changed.RawInput,
		}
		a.own.note(toolCallOf(call), firstText(valueOf(changed.Content)))
	}
}

func toolCallOf(c acp.ToolCallUpdate) toolCall {
	return toolCall{string(c.ToolCallId), valueOf(c.Title), string(valueOf(c.Kind)), string(valueOf(c.Status)), valueOf(c.RawInput)}
}

func valueOf[T any](patch acp.Patch[T]) T {
	value, _ := patch.Value()
	return value
}

func textOf(block acp.ContentBlock) string {
	if block.Text == nil {
		return ""
	}
	return block.Text.Text
}

func firstText(content []acp.ToolCallContent) string {
	if len(content) == 0 || content[0].Content == nil {
		return ""
	}
	return textOf(content[0].Content.Content)
}

// decide prefers the answers that hold once, so that nothing is approved behind the cards' back.
func (a *acpAgent) decide(wanted acp.RequestPermissionRequest) acp.RequestPermissionOutcome {
	asked := a.own.request(toolCallOf(wanted.ToolCall))
	asked.isOurRule = a.child.isOpenCode()
	kinds := []acp.PermissionOptionKind{acp.PermissionOptionKindRejectOnce, acp.PermissionOptionKindRejectAlways}
	if a.own.permit(asked) {
		kinds = []acp.PermissionOptionKind{acp.PermissionOptionKindAllowOnce, acp.PermissionOptionKindAllowAlways}
	}
	for _, kind := range kinds {
		at := slices.IndexFunc(wanted.Options, func(option acp.PermissionOption) bool { return option.Kind == kind })
		if at >= 0 && a.ctx.Err() == nil {
			return acp.NewRequestPermissionOutcomeSelected(wanted.Options[at].OptionId)
		}
	}
	return acp.NewRequestPermissionOutcomeCancelled()
}
