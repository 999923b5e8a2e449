package model

import (
	"net/http"
	"regexp"
	"slices"
)

// API is a way of talking to a model.
type API int

// The APIs. Most servers speak OpenAI's chat completions.
const (
	Completions API = iota
	Responses
	Anthropic
	Ollama
)

// wire is how an API's requests are written, and its replies read.
type wire struct {
	path string
	body func(*Client, Request) object
	take func(*answer, []byte) error
}

var wires = map[API]wire{
	Completions: {"/chat/completions", (*Client).completionsBody, (*answer).takeCompletion},
	Responses:   {"/responses", (*Client).responsesBody, (*answer).takeResponse},
	Anthropic:   {"/messages", (*Client).anthropicBody, (*answer).takeAnthropic},
	Ollama:      {"/api/chat", (*Client).ollamaBody, (*answer).takeOllama},
}

// dialect is what one model on one server asks for. Models change faster than any list of them, so it is learned from their replies.
type dialect struct {
	api API
	// isReferred says that chat completions sent us to the responses API.
	isReferred bool
	// noEffort switches reasoning off, without which OpenAI's newer models take no tools in chat completions.
	noEffort bool
	// echoesThoughts puts reasoning_content in every message of the assistant's, as DeepSeek demands.
	echoesThoughts bool
	// noEncryption is for a model of the responses API that has no reasoning to encrypt.
	noEncryption bool
}

// reasoning is what a provider returned with a message, and wants back unchanged while the turn lasts.
type reasoning struct {
	api API
	// items are the whole message, in an API that makes it of blocks.
	items []object
	// members go beside the message's text, and ofCalls beside each of its calls.
	members object
	ofCalls map[int]object
}

func (m Message) reasoningFor(api API) reasoning {
	if m.reasoning == nil || m.reasoning.api != api {
		return reasoning{}
	}
	return *m.reasoning
}

var (
	aboutReasoning = regexp.MustCompile(`signature|reasoning|thinking|encrypted|not persisted`)
	aboutLack      = regexp.MustCompile(`missing|passed back|required`)
)

// adapt changes the dialect, or the messages, as a refusal asks. It reports whether that is worth another request.
func (d *dialect) adapt(r *refusal, messages []Message) bool {
	isUnserved := r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed
	hasReasoning := slices.ContainsFunc(messages, func(m Message) bool { return m.reasoning != nil })
	isLacking := r.fits(aboutLack)
	switch {
	case r.status/100 != 4, r.status == http.StatusTooManyRequests:
		return false
	case d.api == Completions && r.mentions("/responses") && !d.isReferred:
		d.api, d.isReferred = Responses, true
	case d.api == Completions && r.mentions("reasoning_effort") && !d.noEffort:
		d.noEffort = true
	case d.api == Completions && r.mentions("reasoning_content") && isLacking && !d.echoesThoughts:
		d.echoesThoughts = true
	case d.api == Responses && r.mentions("encrypted content is not supported") && !d.noEncryption:
		d.noEncryption = true
	case r.fits(aboutReasoning) && !isLacking && (hasReasoning || d.echoesThoughts):
		// Claude's thinking is bound to all that came before it, so it is void once that has been shortened.
		d.echoesThoughts = false
		for i := range messages {
			messages[i].reasoning = nil
		}
	case d.api == Responses && d.isReferred && isUnserved: // A proxy that passes on chat completions alone.
		d.api, d.noEffort = Completions, true
	case d.api == Ollama && isUnserved && !r.mentions("model"):
		d.api = Completions
	default:
		return false
	}
	return true
}
