package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/model"
)

// loop is a model as an agent: the built-in one, or OpenClaw's gateway, which speaks as a model does.
type loop struct {
	*turn
	client   *model.Client
	hasTools bool
	context  modelContext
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
	return &loop{t, client, takesTools(t.harness), modelContext{messages: spoken, first: len(spoken)}}
}

func (t *turn) openBuiltin() (agent, error) {
	client, err := t.Models.Client()
	if err != nil {
		return nil, err
	}
	return t.loopOn(client), nil
}

// openGateway sends no session key, so the gateway keeps nothing, and has the whole history each time.
// A request is never repeated, since the agent behind it may have acted on the first.
func (t *turn) openGateway() agent {
	return t.loopOn(&model.Client{
		BaseURL: model.APIRoot(t.harness.URL), Name: "openclaw/default", Header: t.harness.Header(), Key: t.harness.Auth.Secret, Patience: usualPatience,
		Advice: "Check its url and auth in config.jsonc, and that gateway.http.endpoints.chatCompletions.enabled is true in OpenClaw's settings.",
	})
}

func (l *loop) prompt(ctx context.Context, text string) error {
	l.context.add(model.Message{Role: model.User, Text: text})
	for {
		reply, err := l.complete(ctx)
		if err != nil {
			return err
		}
		l.context.add(reply)
		if len(reply.Calls) == 0 {
			return nil
		}
		for _, asked := range reply.Calls {
			outcome := l.useTool(ctx, callOf(asked.Name, []byte(asked.Arguments)))
			l.context.add(model.Message{
				Role: model.Tool, Answers: asked.ID, Text: cmp.Or(outcome.Text, "Done."), Failed: outcome.Error != nil, Images: outcome.Images,
			})
		}
		if l.countRound() >= mostRounds {
			return errRounds
		}
	}
}

// complete asks the model, with less each time that it is too much.
func (l *loop) complete(ctx context.Context) (model.Message, error) {
	for {
		reply, err := l.client.Complete(ctx, l.request())
		isTooLong := errors.Is(err, model.ErrTooLong) && reply.Text == ""
		wasWhole := !l.context.isShortened
		switch {
		case isTooLong && l.context.shorten():
			if wasWhole {
				l.note("This has become too long for the model, so it no longer sees the oldest parts in full.")
			}
		// A list of the actions takes a quarter of the room of their tools.
		case l.hasTools && (errors.Is(err, model.ErrNoTools) || isTooLong && l.context.isAtStart()):
			l.hasTools = false
			l.writesActions()
		default:
			return reply, err
		}
	}
}

func (l *loop) request() model.Request {
	request := model.Request{System: l.instructions(withoutTools), Messages: l.context.messages, OnText: l.say, OnThought: l.think}
	request.OnWait = func(wait time.Duration) { l.note("The model is busy. Trying again in %s.", model.InWords(wait)) }
	if l.hasTools {
		request.System, request.Tools = l.instructions(withTools), l.tools()
	}
	return request
}

func (l *loop) close() {}
