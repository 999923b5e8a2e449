package model

import (
	"cmp"
	"encoding/json"

	"architect-tool/schema"
)

// OpenAI's responses API, the only one in which its newer models both reason and use tools.

func (c *Client) responsesBody(request Request) object {
	input := []object{}
	for _, message := range request.Messages {
		input = append(input, responseItems(message)...)
	}
	// Nothing is stored there, so the reasoning travels with the conversation, encrypted.
	body := object{"model": c.Name, "stream": true, "store": false, "input": input}
	if !c.dialect.noEncryption {
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	if request.System != "" {
		body["instructions"] = request.System
	}
	if c.MaxTokens > 0 {
		body["max_output_tokens"] = c.MaxTokens
	}
	var tools []object
	for _, spec := range request.Tools {
		// Strict, the default, would have the model fill in every optional parameter.
		tool := object{"type": "function", "name": spec.Name, "description": spec.Summary, "parameters": schema.Input(spec), "strict": false}
		tools = append(tools, tool)
		body["tools"] = tools
	}
	return body
}

func responseItems(message Message) (items []object) {
	if kept := message.reasoningFor(Responses).items; kept != nil {
		return kept
	}
	if message.Role == Tool {
		return []object{{"type": "function_call_output", "call_id": message.Answers, "output": outputOf(message)}}
	}
	if message.Text != "" {
		items = append(items, object{"role": message.Role, "content": message.Text})
	}
	for _, call := range message.Calls {
		items = append(items, object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": string(argumentsOf(call))})
	}
	return items
}

func outputOf(outcome Message) any {
	if len(outcome.Images) == 0 {
		return outcome.Text
	}
	parts := []object{{"type": "input_text", "text": outcome.Text}}
	for _, image := range outcome.Images {
		parts = append(parts, object{"type": "input_image", "image_url": dataAddress(image)})
	}
	return parts
}

type responseItem struct {
	Type, Name, Arguments string
	CallID                string `json:"call_id"`
	Content               []struct{ Text, Refusal string }
}

type response struct {
	Status     string
	Error      json.RawMessage
	Output     []withMembers[responseItem]
	Incomplete struct{ Reason string } `json:"incomplete_details"`
}

func (a *answer) takeResponse(data []byte) error {
	var event struct {
		response
		Type, Delta string
		Item        withMembers[responseItem]
		Response    response
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	switch event.Type {
	case "response.output_text.delta", "response.refusal.delta":
		a.say(event.Delta, "")
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		a.say("", event.Delta)
	case "response.output_item.done":
		a.takeItem(event.Item)
	case "response.completed", "response.incomplete", "response.failed":
		return a.endResponse(event.Response)
	case "error":
		return refusalIn(0, data)
	case "": // The reply was not streamed.
		return a.endResponse(event.response)
	}
	return nil
}

func (a *answer) takeItem(item withMembers[responseItem]) {
	a.kept.items = append(a.kept.items, item.all)
	if item.known.Type == "function_call" {
		a.beginCall(len(a.calls), ToolCall{item.known.CallID, item.known.Name, item.known.Arguments})
	}
	if item.known.Type == "message" && a.text.Len() == 0 {
		for _, part := range item.known.Content {
			a.say(cmp.Or(part.Text, part.Refusal), "")
		}
	}
}

func (a *answer) endResponse(whole response) error {
	if isGiven(whole.Error) || whole.Status == "failed" {
		return refusalIn(0, whole.Error)
	}
	if len(a.kept.items) == 0 {
		for _, item := range whole.Output {
			a.takeItem(item)
		}
	}
	a.finished, a.withheld = true, whole.Incomplete.Reason == "content_filter"
	a.cut = whole.Status == "incomplete"
	return errEnd
}
