package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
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
		body["tools"] = toolsAs("anthropic", request.Tools)
	}
	return body
}

func anthropicBlocks(message Message) []object {
	if blocks := withThinking(message); blocks != nil {
		return blocks
	}
	blocks := []object{}
	if strings.TrimSpace(message.Text) != "" { // An empty block is refused.
		blocks = append(blocks, object{"type": "text", "text": message.Text})
	}
	for _, image := range message.Images {
		blocks = append(blocks, object{"type": "image", "source": object{"type": "base64", "media_type": image.MIMEType, "data": image.Data}})
	}
	for _, call := range message.Calls {
		blocks = append(blocks, toolUse(call))
	}
	if message.Role == Tool {
		return []object{{"type": "tool_result", "tool_use_id": message.Answers, "content": blocks, "is_error": message.Failed}}
	}
	return blocks
}

// withThinking is a message as it came, since its thinking must keep its place among the other blocks.
func withThinking(message Message) (blocks []object) {
	calls := message.Calls
	for _, block := range message.reasoningFor(Anthropic).items {
		text, _ := block["text"].(string)
		if block["type"] == "text" && strings.TrimSpace(text) == "" {
			continue
		}
		if block["type"] == "tool_use" && len(calls) > 0 {
			block, calls = toolUse(calls[0]), calls[1:]
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func toolUse(call ToolCall) object {
	return object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": argumentsOf(call)}
}

type anthropicPiece struct {
	Type, Text, Thinking, Signature, ID, Name string
	Input                                     json.RawMessage
	PartialJSON                               string `json:"partial_json"`
	StopReason                                string `json:"stop_reason"`
}

func (a *answer) takeAnthropic(data []byte) error {
	var event struct {
		anthropicPiece
		Index   int
		Delta   anthropicPiece
		Block   withMembers[anthropicPiece] `json:"content_block"`
		Content []withMembers[anthropicPiece]
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	if event.Block.all != nil {
		a.beginBlock(event.Index, event.Block, "")
	}
	a.extendBlock(event.Index, event.Delta)
	for i, block := range event.Content { // The reply was not streamed.
		a.beginBlock(i, block, string(block.known.Input))
	}
	reason := event.StopReason + event.Delta.StopReason
	a.finished, a.cut = a.finished || reason != "", a.cut || reason == "max_tokens"
	a.withheld = a.withheld || reason == "refusal"
	switch {
	case reason == "model_context_window_exceeded":
		return &refusal{status: http.StatusRequestEntityTooLarge}
	case event.Type == "error":
		return refusalIn(0, data)
	case event.Type == "message", event.Type == "message_stop":
		a.finished = true
		return errEnd
	}
	return nil
}

func (a *answer) beginBlock(index int, block withMembers[anthropicPiece], arguments string) {
	a.say(block.known.Text, block.known.Thinking)
	a.kept.items = append(a.kept.items, block.all)
	if block.known.Type == "tool_use" {
		a.beginCall(index, ToolCall{block.known.ID, block.known.Name, arguments})
	}
}

func (a *answer) extendBlock(index int, delta anthropicPiece) {
	a.say(delta.Text, delta.Thinking)
	if place, begun := a.slots[index]; begun {
		a.calls[place].Arguments += delta.PartialJSON
	}
	if index < 0 || index >= len(a.kept.items) || a.kept.items[index] == nil {
		return
	}
	for name, text := range map[string]string{"text": delta.Text, "thinking": delta.Thinking, "signature": delta.Signature} {
		if text != "" {
			appendText(a.kept.items[index], name, text)
		}
	}
}
