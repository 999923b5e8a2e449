package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"architect-tool/action"
	"architect-tool/internal/config"
)

const mostKeyBytes = 2000

type server struct {
	Provider string `json:"provider" enum:"openai,openrouter,anthropic,gemini,deepseek,ollama,lmstudio,llamacpp,openai-compatible,none" is:"positional"`
	BaseURL  string `json:"base_url,omitempty" doc:"Unset, the provider's usual address."`
	Key      string `json:"api_key,omitempty" alias:"key" doc:"Unset, the one that was kept for this address, or the one in .env." is:"secret"`
}

type choice struct {
	server
	Name string `json:"name,omitempty" alias:"model" is:"positional"`
	Test bool   `json:"test,omitempty" doc:"Test it first, and change nothing if that fails."`
}

func (c choice) Waits() time.Duration {
	if c.Test {
		return testTime
	}
	return 0
}

type status struct {
	Provider string `json:"provider"`
	Name     string `json:"name"`
	BaseURL  string `json:"base_url"`
	KeyFrom  string `json:"key_from" doc:"config, keychain, env, or empty for no key."`
	Problem  string `json:"problem,omitempty"`
}

func (s *status) Text() string {
	text := "No AI model is set up."
	if s.Provider != "none" {
		text = fmt.Sprintf("Provider: %s\nModel: %s\nAddress: %s\nKey: %s", s.Provider, s.Name, s.BaseURL, cmp.Or(s.KeyFrom, "none"))
	}
	return strings.TrimSpace(text + "\n" + s.Problem)
}

type offered struct {
	Models []string `json:"models"`
}

func (o *offered) Text() string {
	return cmp.Or(strings.Join(o.Models, "\n"), "The provider lists no models.")
}

type trial struct {
	Provider string `json:"provider,omitempty" enum:"openai,openrouter,anthropic,gemini,deepseek,ollama,lmstudio,llamacpp,openai-compatible" doc:"Unset, the model that is set up."`
	Name     string `json:"name,omitempty" alias:"model"`
	BaseURL  string `json:"base_url,omitempty"`
	Key      string `json:"api_key,omitempty" alias:"key" is:"secret"`
}

func (trial) Waits() time.Duration { return testTime }

// Actions set the model up. They are the person's, since they decide where pages' text is sent.
func (m *Models) Actions() []action.Action {
	spec := func(name, summary string, quiet bool) action.Spec {
		return action.Spec{Name: name, Group: "assistant", Effect: action.OwnerOnly, Summary: summary, Quiet: quiet, WhileStopped: true}
	}
	return []action.Action{
		action.New(spec("get_model", "Which AI model is set up.", true),
			func(context.Context, *action.Call, action.None) (*status, error) { return m.status(), nil }),
		action.New(spec("set_model", "Choose the AI model, and keep its key in the keychain. The provider none forgets both.", false), m.set),
		action.New(spec("list_models", "The models that a provider offers.", true), m.list),
		action.New(spec("test_model", "Have the AI model call a tool and read its outcome. It saves nothing.", false), m.test),
	}
}

func (m *Models) status() *status {
	now := &status{Provider: "none"}
	chosen, err := config.ReadModel(m.Home)
	if chosen != nil {
		now = &status{Provider: cmp.Or(chosen.Provider, "openai-compatible"), Name: chosen.Name, BaseURL: chosen.BaseURL}
		_, now.KeyFrom, err = m.keyOf(*chosen)
	}
	if err != nil {
		now.Problem = action.AsError(err).Message
	}
	return now
}

func (s server) checked(name string) (config.Model, error) {
	chosen := config.Model{Provider: s.Provider, Name: strings.TrimSpace(name), BaseURL: strings.TrimSpace(s.BaseURL), APIKey: strings.TrimSpace(s.Key)}
	if err := chosen.Check(); err != nil {
		return chosen, action.Errorf(action.BadRequest, "That cannot work: %v.", err).WithHint("Nothing was changed.")
	}
	if len(chosen.APIKey) > mostKeyBytes || strings.ContainsFunc(chosen.APIKey, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return chosen, action.Errorf(action.BadRequest, "That is not a key: it is too long, or has spaces or unusual letters in it.").WithHint("Copy it again.")
	}
	return chosen, nil
}

// completed is a choice with what is already set for its server.
func (m *Models) completed(at server, name string) (config.Model, error) {
	chosen, err := at.checked(name)
	if old, _ := config.ReadModel(m.Home); old != nil && addressOf(*old) == addressOf(chosen) {
		chosen.Timeout, chosen.MaxTokens, chosen.APIKey = old.Timeout, old.MaxTokens, cmp.Or(chosen.APIKey, old.APIKey)
	}
	return chosen, err
}

func (m *Models) set(ctx context.Context, call *action.Call, in choice) (*status, error) {
	if in.Provider == "none" {
		old, _ := config.ReadModel(m.Home) // A setting that cannot be read is replaced.
		if err := m.save(nil); err != nil || old == nil {
			return m.status(), err
		}
		err := m.Vault.SetKey(addressOf(*old), "")
		return m.status(), err
	}
	chosen, err := m.completed(in.server, in.Name)
	if err != nil {
		return nil, err
	}
	if in.Test {
		verdict, err := m.prove(ctx, chosen)
		if err != nil {
			return nil, err
		}
		call.Note("%s", verdict.Message)
	}
	if chosen.APIKey != "" {
		if err := m.Vault.SetKey(addressOf(chosen), chosen.APIKey); err != nil {
			return nil, err
		}
	}
	call.Target, chosen.APIKey = chosen.Name, ""
	err = m.save(chosen)
	return m.status(), err
}

func (m *Models) save(value any) error {
	if err := config.Set(m.Home, config.ModelKey, value); err != nil {
		return action.Errorf(action.BadRequest, "%v", err).WithHint("The model was not changed.")
	}
	return nil
}

func (m *Models) list(ctx context.Context, _ *action.Call, in server) (*offered, error) {
	if in.Provider == "none" {
		return &offered{[]string{}}, nil
	}
	chosen, err := in.checked("list")
	if err != nil {
		return nil, err
	}
	client, err := m.clientOf(chosen)
	if err != nil {
		return nil, err
	}
	names, err := client.List(ctx)
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	return &offered{names}, nil
}

func (m *Models) test(ctx context.Context, _ *action.Call, in trial) (*verdict, error) {
	chosen, err := m.chosen()
	if in.Provider != "" {
		chosen, err = m.completed(server{in.Provider, in.BaseURL, in.Key}, in.Name)
	}
	if err != nil {
		return nil, err
	}
	return m.prove(ctx, chosen)
}
