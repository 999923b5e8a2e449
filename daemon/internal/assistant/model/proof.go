package model

import (
	"context"
	"errors"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/config"
)

// A model that answers a word may still refuse tools, or the round after a call. So the test is what the assistant does.

const testTime = 2 * defaultPatience

type verdict struct {
	Message   string `json:"message"`
	UsesTools bool   `json:"uses_tools" doc:"It called the tool, and answered after its outcome."`
}

func (v *verdict) Text() string { return v.Message }

type signInput struct {
	Side string `json:"side" enum:"front,back"`
}

func (m *Models) prove(ctx context.Context, chosen config.Model) (*verdict, error) {
	client, err := m.clientOf(chosen)
	if err != nil {
		return nil, err
	}
	client.Retries = 1
	sign := action.New(action.Spec{Name: "read_sign", Summary: "Read one side of the sign."},
		func(context.Context, *action.Call, signInput) (*action.None, error) { return nil, nil })
	request := Request{Tools: []action.Spec{sign.Spec}, Messages: []Message{
		{Role: User, Text: "Call read_sign for the front. Then reply with the one word that is on it."},
	}}
	reply, err := client.Complete(ctx, request)
	found := &verdict{Message: "It answers, but it ignored the tool that it was given, so it may not manage in the browser."}
	switch {
	case errors.Is(err, ErrNoTools):
		found.Message = "It answers, but it cannot use tools. It will write its actions instead, which goes wrong more often."
		reply.Text, err = client.ask(ctx, "", "Reply with the one word: ready")
	case err == nil && len(reply.Calls) > 0:
		found = &verdict{"It works.", true}
		request.Messages = append(request.Messages, reply)
		for _, call := range reply.Calls {
			request.Messages = append(request.Messages, Message{Role: Tool, Answers: call.ID, Text: "ready"})
		}
		reply, err = client.Complete(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0 {
		return nil, action.Errorf(action.NeedsHuman, "The model answered, but said nothing.").WithHint("Choose one that is made for chat.")
	}
	return found, nil
}
