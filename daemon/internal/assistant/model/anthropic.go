package model

import (
	"cmp"
	"encoding/json"
	"strings"

	"architect-tool/schema"
)

// anthropicTokens is the limit when none is set, since this API demands one.
const anthropicTokens = 8192

func (c *Client) anthropicBody(request Request) object {
	type turn struct {
		Role    string   `json:"role"`
		Content []object `json:"content"`
	}
	var turns []turn
	for _, message := range request.Messages {
		role, blocks := message.Role, anthropicBlocks(message)
		if role == Tool {
			role = User
		}
		if last := len(turns) - 1; last >= 0 && turns[last].Role == role {
			turns[last].Content = append(turns[last].Content, blocks...)
		} else if len(blocks) > 0 {
			turns = append(turns, turn{role, blocks})
		}
	}
	body := object{"model": c.Name, "stream": true, "max_tokens": cmp.Or(c.MaxTokens, anthropicTokens), "messages": turns}
	if request.System != "" {
		body["system"] = request.System
	}
	if len(request.Tools) > 0 {
		tools, _ := schema.Tools("anthropic", request.Tools) // The format exists.
		body["tools"] = json.RawMessage(tools)
	}
	return body
}

func anthropicBlocks(message Message) []object {
	blocks := []object{}
	if strings.TrimSpace(message.Text) != "" { // An empty block is refused.
		blocks = append(blocks, object{"type": "text", "text": message.Text})
	}
	for _, image := range message.Images {
		blocks = append(blocks, object{"type": "image", "source": object{"type": "base64", "media_type": image.MIMEType, "data": image.Data}})
	}
	for _, call := range message.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": argumentsOf(call)})
	}
	if message.Role == Tool {
		return []object{{"type": "tool_result", "tool_use_id": message.Answers, "content": blocks, "is_error": message.Failed}}
	}
	return blocks
}

type anthropicPiece struct {
	Type, Text, Thinking, ID, Name string
	Input                          json.RawMessage
	PartialJSON                    string `json:"partial_json"`
	StopReason                     string `json:"stop_reason"`
}

func (a *answer) takeAnthropic(data []byte) error {
	var event struct {
		anthropicPiece
		Index   int
		Delta   anthropicPiece
		Block   anthropicPiece `json:"content_block"`
		Content []anthropicPiece
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	a.say(event.Block.Text+event.Delta.Text, event.Block.Thinking+event.Delta.Thinking)
	if event.Block.Type == "tool_use" {
		a.beginCall(event.Index, ToolCall{ID: event.Block.ID, Name: event.Block.Name})
	}
	if place, begun := a.slots[event.Index]; begun {
		a.calls[place].Arguments += event.Delta.PartialJSON
	}
	for i, block := range event.Content { // The reply was not streamed.
		if a.say(block.Text, block.Thinking); block.Type == "tool_use" {
			a.beginCall(i, ToolCall{block.ID, block.Name, string(block.Input)})
		}
	}
	reason := event.StopReason + event.Delta.StopReason
	a.finished, a.cut = a.finished || reason != "", a.cut || reason == "max_tokens" || reason == "model_context_window_exceeded"
	a.withheld = a.withheld || reason == "refusal"
	switch event.Type {
	case "error":
		return &refusal{said: complaintIn(data)}
	case "message", "message_stop":
		a.finished = true
		return errEnd
	}
	return nil
}
