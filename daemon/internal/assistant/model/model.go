// Package model talks to the language model that the person has set up: any server that speaks
// one of OpenAI's APIs, Anthropic's or Ollama's. Without one it sends nothing anywhere.
package model

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

const (
	// defaultPatience allows for a local model that has to be loaded first.
	defaultPatience = 90 * time.Second
	usualRetries    = 3
)

// provider is a service's name and address, and the variable in which its key is usually kept.
type provider struct{ name, address, variable string }

var providers = map[string]provider{
	"openai":     {"OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"},
	"openrouter": {"OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
	"anthropic":  {"Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"},
	"gemini":     {"Google", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"},
	"deepseek":   {"DeepSeek", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"},
	"ollama":     {name: "Ollama", address: "http://127.0.0.1:11434/v1"},
	"lmstudio":   {name: "LM Studio", address: "http://127.0.0.1:1234/v1"},
	"llamacpp":   {name: "llama.cpp", address: "http://127.0.0.1:8080/v1"},
}

// The values of [Message.Role].
const (
	User      = "user"
	Assistant = "assistant"
	// Tool is the outcome of a tool call.
	Tool = "tool"
)

// Message is one part of a conversation.
type Message struct {
	Role, Text string
	// Thought is the assistant's reasoning, as far as it can be read.
	Thought string
	// Calls are the tools that the assistant asks for.
	Calls []ToolCall
	// Answers is the ID of the call whose outcome this is, and Failed and Images belong to that.
	Answers string
	Failed  bool
	Images  []action.Image

	reasoning *reasoning
}

// Size is about how much of a model's context the message takes, in bytes.
func (m Message) Size() int {
	size := len(m.Text) + len(m.Thought) + len(m.Images)*pictureTokens*bytesPerToken
	for _, call := range m.Calls {
		size += len(call.Name) + len(call.Arguments)
	}
	return size
}

// ToolCall is a model's wish to run an action. Arguments should be JSON, and may not be.
type ToolCall struct{ ID, Name, Arguments string }

// Request is a conversation for the model to go on with.
type Request struct {
	System   string
	Messages []Message
	Tools    []action.Spec
	// OnText and OnThought get the reply as it comes. They may be nil.
	OnText, OnThought func(piece string)
	// OnWait hears that the server is busy, and will be asked again after a time. It may be nil.
	OnWait func(time.Duration)
}

// Models gives the model of a home.
type Models struct {
	Home  home.Dir
	Vault *secret.Vault

	dialects sync.Map
}

// Ready reports whether the person has set a model up. It may still be set up wrongly.
func (m *Models) Ready() bool {
	chosen, err := config.ReadModel(m.Home)
	return chosen != nil || err != nil
}

// Name is that of the model, or "".
func (m *Models) Name() string {
	chosen, _ := config.ReadModel(m.Home) // Its first use will say what is wrong.
	return cmp.Or(chosen, &config.Model{}).Name
}

// Ask puts one question to the model, and returns its answer. Its errors are worded for the person.
func (m *Models) Ask(ctx context.Context, system, question string) (string, error) {
	client, err := m.Client()
	if err != nil {
		return "", err
	}
	return client.ask(ctx, system, question)
}

func (c *Client) ask(ctx context.Context, system, question string) (string, error) {
	reply, err := c.Complete(ctx, Request{System: system, Messages: []Message{{Role: User, Text: question}}})
	return strings.TrimSpace(reply.Text), err
}

// Client reads the settings afresh.
func (m *Models) Client() (*Client, error) {
	chosen, err := m.chosen()
	if err != nil {
		return nil, err
	}
	return m.clientOf(chosen)
}

func (m *Models) chosen() (config.Model, error) {
	chosen, err := config.ReadModel(m.Home)
	if err != nil {
		return config.Model{}, action.Errorf(action.BadRequest, "%v", err).
			WithHint("Mend the file, or set the model up again under Settings in Studio.")
	}
	if chosen == nil {
		return config.Model{}, ErrNoModel
	}
	return *chosen, nil
}

func (m *Models) clientOf(chosen config.Model) (*Client, error) {
	key, _, err := m.keyOf(chosen)
	if err != nil {
		return nil, err
	}
	client := &Client{
		BaseURL: addressOf(chosen), Name: chosen.Name, MaxTokens: chosen.MaxTokens, Header: http.Header{}, Key: key, Retries: usualRetries,
		provider: chosen.Provider, dialect: dialect{api: apiOf(chosen)}, dialects: &m.dialects,
	}
	client.Patience, _ = action.ParseTimeout(chosen.Timeout) // It was checked, or is not given.
	if client.dialect.api == Anthropic {
		client.Header.Set("Anthropic-Version", "2023-06-01")
		client.Header.Set("X-Api-Key", key)
	} else if key != "" {
		client.Header.Set("Authorization", "Bearer "+key)
	}
	return client, nil
}

// apiOf is the API to try first. Another address than OpenAI's own may be any compatible server.
func apiOf(chosen config.Model) API {
	switch address := addressOf(chosen); {
	case chosen.Provider == "anthropic":
		return Anthropic
	case address == providers["openai"].address:
		return Responses
	case chosen.Provider == "ollama", strings.HasSuffix(address, ":11434/v1"):
		return Ollama
	}
	return Completions
}

// keyOf looks in the config, then among the keys that were kept for this address, then in .env.
func (m *Models) keyOf(chosen config.Model) (key, source string, err error) {
	if chosen.APIKey != "" {
		return strings.TrimSpace(chosen.APIKey), "config", nil
	}
	if key, err = m.Vault.Key(addressOf(chosen)); key != "" || err != nil {
		return key, "keychain", err
	}
	key, err = config.Variable(m.Home, cmp.Or(providers[chosen.Provider].variable, "MODEL_API_KEY"))
	if err != nil {
		return "", "", action.Errorf(action.BadRequest, "%v", err).WithHint("Mend the file.")
	}
	if key == "" {
		return "", "", nil
	}
	return strings.TrimSpace(key), "env", nil
}

func addressOf(chosen config.Model) string {
	return APIRoot(cmp.Or(chosen.BaseURL, providers[chosen.Provider].address))
}

// APIRoot forgives an address that is a bare server, or a whole endpoint.
func APIRoot(address string) string {
	address = strings.TrimRight(address, "/")
	for _, endpoint := range []string{"/chat/completions", "/responses", "/messages", "/api/chat"} {
		if root, found := strings.CutSuffix(address, endpoint); found {
			return root
		}
	}
	if strings.Count(address, "/") == len("//") {
		return address + "/v1"
	}
	return address
}

// argumentsOf is a call's arguments as an object, which is all that a server takes back.
func argumentsOf(call ToolCall) json.RawMessage {
	var members map[string]any
	if json.Unmarshal([]byte(call.Arguments), &members) != nil || members == nil {
		return json.RawMessage("{}")
	}
	return json.RawMessage(call.Arguments)
}
