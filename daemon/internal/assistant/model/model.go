// Package model talks to the language model that the person has set up: any server that speaks
// OpenAI's chat completions, or Anthropic's. Without one it sends nothing anywhere.
package model

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

// defaultPatience allows for a local model that has to be loaded first.
const defaultPatience = 90 * time.Second

// provider is where a service is, and the variable in which its key is usually kept.
type provider struct{ address, variable string }

var providers = map[string]provider{
	"openai":     {"https://api.openai.com/v1", "OPENAI_API_KEY"},
	"openrouter": {"https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
	"anthropic":  {"https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"},
	"ollama":     {address: "http://127.0.0.1:11434/v1"},
	"lmstudio":   {address: "http://127.0.0.1:1234/v1"},
	"llamacpp":   {address: "http://127.0.0.1:8080/v1"},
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
	// Calls are the tools that the assistant asks for.
	Calls []ToolCall
	// Answers is the ID of the call whose outcome this is, and Failed and Images belong to that.
	Answers string
	Failed  bool
	Images  []action.Image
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
}

// Models gives the model of a home.
type Models struct {
	Home  home.Dir
	Vault *secret.Vault
}

// Ready reports whether the person has set a model up. It may still be set up wrongly.
func (m *Models) Ready() bool {
	chosen, err := config.ReadModel(m.Home)
	return chosen != nil || err != nil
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
	chosen, err := config.ReadModel(m.Home)
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "%v", err).WithHint("Mend the file, or set the model up again under Settings in Studio.")
	}
	if chosen == nil {
		return nil, action.Errorf(action.NotFound, "No AI model is set up.").WithHint("Choose one under Settings in Studio, or set model in config.jsonc.")
	}
	return m.clientOf(*chosen)
}

func (m *Models) clientOf(chosen config.Model) (*Client, error) {
	key, _, err := m.keyOf(chosen)
	if err != nil {
		return nil, err
	}
	client := &Client{
		BaseURL: addressOf(chosen), Name: chosen.Name, Anthropic: chosen.Provider == "anthropic",
		MaxTokens: chosen.MaxTokens, Header: http.Header{}, Key: key,
	}
	client.Patience, _ = action.ParseTimeout(chosen.Timeout) // It was checked, or is not given.
	if client.Anthropic {
		client.Header.Set("Anthropic-Version", "2023-06-01")
		client.Header.Set("X-Api-Key", key)
	} else if key != "" {
		client.Header.Set("Authorization", "Bearer "+key)
	}
	return client, nil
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
	for _, endpoint := range []string{"/chat/completions", "/messages"} {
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
