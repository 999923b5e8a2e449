package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/model"
)

// loop is a model as an agent: the built-in one, or OpenClaw's gateway, which speaks as a model does.
type loop struct {
	*turn
	client   *model.Client
	hasTools bool
	messages []model.Message
}

func (t *turn) loopOn(client *model.Client) *loop {
	client.Name = cmp.Or(t.harness.Model, client.Name)
	if patience, err := action.ParseTimeout(t.harness.Timeout); err == nil {
		client.Patience = patience
	}
	if !takesTools(t.harness) {
		t.writesActions()
	}
	spoken := slices.DeleteFunc(slices.Clone(t.past), func(m model.Message) bool { return m.Text == "" })
	return &loop{t, client, takesTools(t.harness), spoken}
}

func (t *turn) openBuiltin() (agent, error) {
	client, err := t.Models.Client()
	if err != nil {
		return nil, err
	}
	return t.loopOn(client), nil
}

// openGateway sends no session key, so the gateway keeps nothing, and has the whole history each time.
func (t *turn) openGateway() agent {
	return t.loopOn(&model.Client{
		BaseURL: model.APIRoot(t.harness.URL), Name: "openclaw/default", Header: t.harness.Header(), Key: t.harness.Auth.Secret, Patience: usualPatience,
		Advice: "Check its url and auth in config.jsonc, and that gateway.http.endpoints.chatCompletions.enabled is true in OpenClaw's settings.",
	})
}

func (l *loop) prompt(ctx context.Context, text string) error {
	l.messages = append(l.messages, model.Message{Role: model.User, Text: text})
	for {
		reply, err := l.complete(ctx)
		if err != nil {
			return err
		}
		if l.messages = append(l.messages, reply); len(reply.Calls) == 0 {
			return nil
		}
		for _, asked := range reply.Calls {
			outcome := l.useTool(ctx, callOf(asked.Name, []byte(asked.Arguments)))
			l.messages = append(l.messages, model.Message{
				Role: model.Tool, Answers: asked.ID, Text: cmp.Or(outcome.Text, "Done."), Failed: outcome.Error != nil, Images: outcome.Images,
			})
		}
		if l.countRound() >= mostRounds {
			return errRounds
		}
	}
}

func (l *loop) complete(ctx context.Context) (model.Message, error) {
	request := model.Request{System: l.instructions(withoutTools), Messages: l.messages, OnText: l.say, OnThought: l.think}
	if l.hasTools {
		request.System, request.Tools = l.instructions(withTools), l.tools()
	}
	reply, err := l.client.Complete(ctx, request)
	if errors.Is(err, model.ErrNoTools) && l.hasTools {
		l.hasTools = false
		l.writesActions()
		return l.complete(ctx)
	}
	return reply, err
}

func (l *loop) close() {}
