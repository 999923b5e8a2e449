package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/tailscale/hujson"

	"architect-tool/action"
	"architect-tool/internal/home"
)

// ModelKey is the setting that holds a [Model].
const ModelKey = "model"

// Model is the language model that the person has set up.
type Model struct {
	Provider string `json:"provider,omitempty" enum:"openai,openrouter,anthropic,gemini,deepseek,ollama,lmstudio,llamacpp,openai-compatible,none"`
	Name     string `json:"name,omitempty" alias:"model,id"`
	BaseURL  string `json:"base_url,omitempty" alias:"url,endpoint"`
	APIKey   string `json:"api_key,omitempty" alias:"key"`
	// Timeout is how long the model may stay silent.
	Timeout   string `json:"timeout,omitempty"`
	MaxTokens int    `json:"max_tokens,omitempty"`
}

// ReadModel reads the model setting. It is nil when there is none.
func ReadModel(dir home.Dir) (*Model, error) {
	doc, err := readDocument(dir.Path(FileName))
	if err != nil || doc.member(ModelKey) == nil {
		return nil, err
	}
	member := doc.member(ModelKey)
	if member.Value.Value.Kind() == 'n' {
		return nil, nil
	}
	model, err := decodeEntry[Model](member.Value, variables(dir), `{"provider": "ollama", "name": "llama3.2"}`)
	if err == nil && model.Provider == "none" {
		return nil, nil
	}
	if err = cmp.Or(err, model.Check()); err != nil {
		return nil, doc.fault(member.Name.StartOffset, "in model, %s", err)
	}
	return &model, nil
}

// Check finds what is missing or cannot work.
func (m Model) Check() error {
	switch {
	case m.BaseURL == "" && (m.Provider == "" || m.Provider == "openai-compatible"):
		return errors.New("name a provider, or give the server's address as base_url")
	case m.BaseURL != "" && !isWebAddress(m.BaseURL):
		return errors.New("the address (base_url) must start with http:// or https://, and hold no password")
	case strings.TrimSpace(m.Name) == "":
		return errors.New("the model's name is missing")
	case m.MaxTokens < 0:
		return errors.New("max_tokens is below 0")
	}
	return checkTimeout(m.Timeout)
}

func checkTimeout(timeout string) error {
	if _, err := action.ParseTimeout(timeout); timeout != "" && err != nil {
		return errors.New(`timeout must be a duration of at most an hour, such as "90s"`)
	}
	return nil
}

func isWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && parsed.User == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// Variable is a variable's value from the environment or .env, or "".
func Variable(dir home.Dir, name string) (string, error) {
	value, _, err := variables(dir)(name)
	return value, err
}

// decodeEntry reads an object of the file into a struct, with the variables in its text filled in.
func decodeEntry[T any](value hujson.Value, lookup lookupFunc, example string) (entry T, err error) {
	object, isObject := value.Value.(*hujson.Object)
	if !isObject {
		return entry, fmt.Errorf("write an object such as %s", example)
	}
	given, err := plain(object)
	if err == nil {
		_, err = expandWithin(given, lookup)
	}
	if err != nil {
		return entry, err
	}
	return action.Decode[T](given)
}

func expandWithin(value any, lookup lookupFunc) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return expand(value, lookup)
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = expandWithin(value[i], lookup)
		}
	case map[string]any:
		for name := range value {
			if value[name], err = expandWithin(value[name], lookup); err != nil {
				break
			}
		}
	}
	return value, err
}
