package model

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"architect-tool/action"
	"architect-tool/schema"
)

// OpenAI's chat completions, with what other providers have added to them.

func (c *Client) completionsBody(request Request) object {
	var messages, pictures []object
	if request.System != "" {
		messages = append(messages, object{"role": "system", "content": request.System})
	}
	for i, message := range request.Messages {
		messages = append(messages, c.completionsMessage(message))
		for _, image := range message.Images {
			pictures = append(pictures, object{"type": "image_url", "image_url": object{"url": dataAddress(image)}})
		}
		// Only a user's message holds pictures, and it must not come between the outcomes of calls.
		if lastOutcome := i+1 == len(request.Messages) || request.Messages[i+1].Role != Tool; lastOutcome && pictures != nil {
			messages, pictures = append(messages, object{"role": User, "content": pictures}), nil
		}
	}
	body := object{"model": c.Name, "stream": true, "messages": messages}
	if c.MaxTokens > 0 {
		body["max_tokens"] = c.MaxTokens
	}
	if len(request.Tools) > 0 {
		body["tools"] = toolsAs("openai", request.Tools)
	}
	if c.dialect.noEffort {
		body["reasoning_effort"] = "none"
	}
	return body
}

func toolsAs(format string, specs []action.Spec) json.RawMessage {
	tools, _ := schema.Tools(format, specs) // The format exists.
	return tools
}

func dataAddress(image action.Image) string {
	return "data:" + image.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

func (c *Client) completionsMessage(message Message) object {
	written, kept := object{"role": message.Role, "content": message.Text}, message.reasoningFor(Completions)
	if message.Role == Tool {
		written["tool_call_id"] = message.Answers
	}
	if message.Role == Assistant && c.dialect.echoesThoughts {
		written["reasoning_content"] = message.Thought
	}
	maps.Copy(written, kept.members)
	var calls []object
	for i, call := range message.Calls {
		one := object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": string(argumentsOf(call))}}
		maps.Copy(one, kept.ofCalls[i])
		calls = append(calls, one)
		written["tool_calls"] = calls
	}
	return written
}

// withMembers is a JSON object both as the members that are known, and as all that it has.
type withMembers[T any] struct {
	known T
	all   object
}

func (w *withMembers[T]) UnmarshalJSON(data []byte) error {
	return cmp.Or(json.Unmarshal(data, &w.known), json.Unmarshal(data, &w.all))
}

type completionCall struct {
	Index    int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage
	}
}

type completionPiece struct {
	Content, Refusal, Reasoning string
	ReasoningContent            string                        `json:"reasoning_content"`
	ToolCalls                   []withMembers[completionCall] `json:"tool_calls"`
}

func (a *answer) takeCompletion(data []byte) error {
	if string(data) == "[DONE]" {
		a.finished = true
		return errEnd
	}
	var chunk struct {
		Error   json.RawMessage
		Choices []struct {
			Delta        withMembers[completionPiece]
			Message      *withMembers[completionPiece]
			Error        json.RawMessage
			FinishReason string `json:"finish_reason"`
		}
	}
	if err := json.Unmarshal(data, &chunk); err != nil {
		return err
	}
	if isGiven(chunk.Error) {
		return refusalIn(0, data)
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	piece := cmp.Or(choice.Message, &choice.Delta)
	a.say(piece.known.Content+piece.known.Refusal, cmp.Or(piece.known.ReasoningContent, piece.known.Reasoning))
	keepReasoning(a.kept.members, piece.all)
	for _, call := range piece.known.ToolCalls {
		a.takeCall(call, choice.Message != nil)
	}
	if choice.FinishReason == "error" {
		return refusalIn(0, choice.Error)
	}
	a.withheld = a.withheld || choice.FinishReason == "content_filter"
	a.finished = a.finished || choice.FinishReason != "" || choice.Message != nil
	a.cut = a.cut || choice.FinishReason == "length"
	return nil
}

func isGiven(member json.RawMessage) bool { return len(member) > 0 && string(member) != "null" }

func (a *answer) takeCall(piece withMembers[completionCall], isWhole bool) {
	call := piece.known
	// Some servers number every call 0, and tell them apart by id alone.
	_, begun := a.slots[call.Index]
	isNew := call.ID != "" && !slices.ContainsFunc(a.calls, func(known ToolCall) bool { return known.ID == call.ID })
	if !begun || isWhole || isNew && call.Function.Name != "" {
		a.beginCall(call.Index, ToolCall{ID: call.ID})
	}
	var arguments string
	if json.Unmarshal(call.Function.Arguments, &arguments) != nil {
		arguments = string(call.Function.Arguments) // An object, where the format has text.
	}
	place := a.slots[call.Index]
	current := &a.calls[place]
	current.Name, current.Arguments = cmp.Or(current.Name, call.Function.Name), current.Arguments+arguments
	if a.kept.ofCalls[place] == nil {
		a.kept.ofCalls[place] = object{}
	}
	keepReasoning(a.kept.ofCalls[place], piece.all)
}

// holdsReasoning fits DeepSeek's reasoning_content, OpenRouter's reasoning_details, Gemini's extra_content, and their like.
var holdsReasoning = regexp.MustCompile(`reasoning|thinking|thought|signature|encrypted|extra_content|provider_specific`)

// keepReasoning adds a streamed piece's members to those that came before.
func keepReasoning(kept, piece object) {
	for name, value := range piece {
		if !holdsReasoning.MatchString(name) {
			continue
		}
		switch value := value.(type) {
		case string:
			appendText(kept, name, value)
		case []any:
			blocks, _ := kept[name].([]any)
			for _, block := range value {
				blocks = withBlock(blocks, block)
				kept[name] = blocks
			}
		case object:
			kept[name] = value
		}
	}
}

func appendText(to object, name, text string) {
	earlier, _ := to[name].(string)
	to[name] = earlier + text
}

// withBlock adds a block of reasoning. Its text comes in pieces and its signature last, and is checked against the whole.
func withBlock(blocks []any, next any) []any {
	if len(blocks) == 0 {
		return []any{next}
	}
	last, _ := blocks[len(blocks)-1].(object)
	piece, _ := next.(object)
	signature, _ := last["signature"].(string)
	isSame := func(name string) bool { return string(schema.Encode(last[name])) == string(schema.Encode(piece[name])) }
	isOpen := last != nil && signature == "" && last["data"] == nil
	if !isOpen || piece == nil || piece["data"] != nil || !isSame("type") || !isSame("index") {
		return append(blocks, next)
	}
	for name, value := range piece {
		if text, isText := value.(string); isText && slices.Contains([]string{"text", "summary", "thinking"}, name) {
			appendText(last, name, text)
		} else if value != nil {
			last[name] = value
		}
	}
	return blocks
}
