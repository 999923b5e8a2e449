package model

import (
	"cmp"
	"encoding/json"
	"maps"
)

// Ollama's own API. Its chat completions cannot ask for a context, and drop the person's message from the usual 4,096 tokens.

const (
	// Another size loads the model again, so the context grows by doubling.
	leastContext, mostContext = 16_384, 65_536
	replyTokens               = 4096
	pictureTokens             = 2000
	// bytesPerToken is on the low side, since outlines and JSON take more tokens than prose.
	bytesPerToken = 3
)

// tokensNeeded estimates the context for a request and its reply.
func (c *Client) tokensNeeded(request Request) int {
	bytes := len(request.System) + len(toolsAs("openai", request.Tools))/2 // They are written with indents.
	for _, message := range request.Messages {
		bytes += message.Size()
	}
	return bytes/bytesPerToken + min(cmp.Or(c.MaxTokens, replyTokens), leastContext)
}

func (c *Client) ollamaBody(request Request) object {
	var messages []object
	if request.System != "" {
		messages = append(messages, object{"role": "system", "content": request.System})
	}
	names := map[string]string{}
	for _, message := range request.Messages {
		for _, call := range message.Calls {
			names[call.ID] = call.Name
		}
		messages = append(messages, ollamaMessage(message, names[message.Answers]))
	}
	context := leastContext
	for needed := c.tokensNeeded(request); context < needed; {
		context *= 2
	}
	options := object{"num_ctx": context}
	if c.MaxTokens > 0 {
		options["num_predict"] = c.MaxTokens
	}
	// A model whose own limit is lower must refuse, and not lose the start of the conversation.
	body := object{"model": c.Name, "stream": true, "messages": messages, "options": options, "truncate": false, "shift": false}
	if len(request.Tools) > 0 {
		body["tools"] = toolsAs("openai", request.Tools)
	}
	return body
}

func ollamaMessage(message Message, tool string) object {
	written := object{"role": message.Role, "content": message.Text}
	maps.Copy(written, message.reasoningFor(Ollama).members)
	if message.Role == Tool {
		written["tool_call_id"], written["tool_name"] = message.Answers, tool
	}
	var images [][]byte
	for _, image := range message.Images {
		images = append(images, image.Data)
		written["images"] = images
	}
	var calls []object
	for _, call := range message.Calls {
		calls = append(calls, object{"id": call.ID, "function": object{"name": call.Name, "arguments": argumentsOf(call)}})
		written["tool_calls"] = calls
	}
	return written
}

func (a *answer) takeOllama(data []byte) error {
	var line struct {
		Error   json.RawMessage
		Done    bool
		Reason  string `json:"done_reason"`
		Message struct {
			Content, Thinking string
			Calls             []completionCall `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(data, &line); err != nil {
		return err
	}
	if isGiven(line.Error) {
		return refusalIn(0, data)
	}
	a.say(line.Message.Content, line.Message.Thinking)
	if line.Message.Thinking != "" {
		appendText(a.kept.members, "thinking", line.Message.Thinking)
	}
	for _, call := range line.Message.Calls {
		a.beginCall(len(a.calls), ToolCall{call.ID, call.Function.Name, string(call.Function.Arguments)})
	}
	if !line.Done {
		return nil
	}
	a.finished, a.cut = true, line.Reason == "length"
	return errEnd
}
