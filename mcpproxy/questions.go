package mcpproxy

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"architect-tool/action"
	"architect-tool/controlapi/client"
)

const answerField = "answer"

// ask has the app put a refusal's question to the person. The call then comes again, with the answer.
func (p *proxy) ask(refusal action.Reply) *mcp.CallToolResult {
	question := refusal.Error.Question
	labels := make([]string, len(question.Choices))
	for i, choice := range question.Choices {
		labels[i] = choice.Label
	}
	state := rand.Text()
	p.questions.Store(state, refusal)
	return server.NewInputRequestBuilder(state).Elicit(answerField, mcp.ElicitationParams{
		Message: question.Text,
		RequestedSchema: map[string]any{
			"type": "object", "required": []string{answerField},
			"properties": map[string]any{answerField: map[string]any{"type": "string", "title": "Your answer", "enum": labels}},
		},
	}).ToolResult()
}

// takeAnswer records the person's answer, if the call has one, as the owner. It returns the reply to
// give instead of trying again, when they did not say yes.
func (p *proxy) takeAnswer(ctx context.Context, request mcp.CallToolRequest) *action.Reply {
	asked, known := p.questions.LoadAndDelete(request.Params.RequestState)
	if !known {
		return nil
	}
	refusal := asked.(action.Reply)
	choices := refusal.Error.Question.Choices
	chosen := -1
	if answer := server.ElicitationResponse(request.Params.InputResponses, answerField); answer != nil {
		content, _ := answer.Content.(map[string]any)
		chosen = slices.IndexFunc(choices, func(choice action.Choice) bool {
			return answer.Action == mcp.ElicitationResponseActionAccept && content[answerField] == choice.Label ||
				answer.Action == mcp.ElicitationResponseActionDecline && choice.Refuses
		})
	}
	if chosen < 0 {
		return &refusal
	}
	o := p.Client
	o.Name, o.Role, o.Session, o.Passing = "elicitation", action.Owner, "cli", true
	owner, err := client.New(o)
	if err != nil {
		return new(action.Failure(nil, err))
	}
	defer owner.Close()
	if recorded := owner.Execute(ctx, action.Request{Action: choices[chosen].Action, Params: choices[chosen].Params}); recorded.Error != nil {
		return &recorded
	}
	if choices[chosen].Refuses {
		return new(action.Failure(nil, action.Errorf(action.Forbidden, "The person said no.").WithHint("Do not ask again. The site can still be read.")))
	}
	return nil
}
