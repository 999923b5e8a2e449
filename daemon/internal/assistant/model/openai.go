package model

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"

	"architect-tool/schema"
)

func (c *Client) openAIBody(request Request) object {
	var messages, pictures []object
	if request.System != "" {
		messages = append(messages, object{"role": "system", "content": request.System})
	}
	for i, message := range request.Messages {
		messages = append(messages, openAIMessage(message))
		for _, image := range message.Images {
			address := "data:" + image.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
			pictures = append(pictures, object{"type": "image_url", "image_url": object{"url": address}})
		}
		// Only a user's message holds pictures, and it must not come between the outcomes of calls.
		if lastOutcome := i+1 == len(request.Messages) || request.Messages[i+1].Role != Tool; lastOutcome && pictures != nil {
			messages, pictures = append(messages, object{"role": User, "content": pictures}), nil
		}
	}
	body := object{"model": c.Name, "stream": true, "messages": messages}
	if c.MaxTokens > 0 && c.BaseURL == providers["openai"].address {
		body["max_completion_tokens"] = c.MaxTokens
	} else if c.MaxTokens > 0 {
		body["max_tokens"] = c.MaxTokens
	}
	if len(request.Tools) > 0 {
		tools, _ := schema.Tools("openai", request.Tools) // The format exists.
		body["tools"] = json.RawMessage(tools)
	}
	return body
}

func openAIMessage(message Message) object {
	written := object{"role": message.Role, "content": message.Text}
	if message.Role == Tool {
		written["tool_call_id"] = message.Answers
	}
	var calls []object
	for _, call := range message.Calls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": string(argumentsOf(call))}})
		written["tool_calls"] = calls
	}
	return written
}

type openAIPiece struct {
	Content, Refusal, Reasoning string
	ReasoningContent            string `json:"reasoning_content"`
	ToolCalls                   []struct {
		Index    int
		ID       string
		Function struct {
			Name      string
			Arguments json.RawMessage
		}
	} `json:"tool_calls"`
}

func (a *answer) takeOpenAI(data []byte) error {
	if string(data) == "[DONE]" {
		a.finished = true
		return errEnd
	}
	var chunk struct {
		Error   any
		Choices []struct {
			Delta        openAIPiece
			Message      *openAIPiece
			FinishReason string `json:"finish_reason"`
		}
	}
	if err := json.Unmarshal(data, &chunk); err != nil {
		return err
	}
	if chunk.Error != nil {
		return &refusal{said: complaintIn(data)}
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	piece := cmp.Or(choice.Message, &choice.Delta)
	a.say(piece.Content+piece.Refusal, cmp.Or(piece.ReasoningContent, piece.Reasoning))
	for _, call := range piece.ToolCalls {
		// Some servers number every call 0, and tell them apart by id alone.
		_, begun := a.slots[call.Index]
		isNew := call.ID != "" && !slices.ContainsFunc(a.calls, func(known ToolCall) bool { return known.ID == call.ID })
		if !begun || choice.Message != nil || isNew && call.Function.Name != "" {
			a.beginCall(call.Index, ToolCall{ID: call.ID})
		}
		var arguments string
		if json.Unmarshal(call.Function.Arguments, &arguments) != nil {
			arguments = string(call.Function.Arguments) // An object, where the format has text.
		}
		current := &a.calls[a.slots[call.Index]]
		current.Name, current.Arguments = cmp.Or(current.Name, call.Function.Name), current.Arguments+arguments
	}
	if choice.FinishReason == "error" {
		return &refusal{}
	}
	a.withheld = a.withheld || choice.FinishReason == "content_filter"
	a.finished = a.finished || choice.FinishReason != "" || choice.Message != nil
	a.cut = a.cut || choice.FinishReason == "length"
	return nil
}
