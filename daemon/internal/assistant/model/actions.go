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
	Provider string `json:"provider" enum:"openai,openrouter,anthropic,ollama,lmstudio,llamacpp,openai-compatible,none" is:"positional"`
	BaseURL  string `json:"base_url,omitempty" doc:"Unset, the provider's usual address."`
	Key      string `json:"api_key,omitempty" alias:"key" doc:"Unset, the one that was kept for this address, or the one in .env." is:"secret"`
}

type choice struct {
	server
	Name string `json:"name,omitempty" alias:"model" is:"positional"`
	Test bool   `json:"test,omitempty" doc:"Ask it for one word first, and change nothing if that fails."`
}

func (c choice) Waits() time.Duration {
	if c.Test {
		return defaultPatience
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

type trial struct{}

func (trial) Waits() time.Duration { return defaultPatience }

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
		action.New(spec("test_model", "Ask the AI model for one word, to see that it works.", false), m.test),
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

func (m *Models) set(ctx context.Context, call *action.Call, in choice) (*status, error) {
	old, _ := config.ReadModel(m.Home) // A setting that cannot be read is replaced.
	if in.Provider == "none" {
		if err := m.save(nil); err != nil || old == nil {
			return m.status(), err
		}
		err := m.Vault.SetKey(addressOf(*old), "")
		return m.status(), err
	}
	chosen, err := in.checked(in.Name)
	if err != nil {
		return nil, err
	}
	if old != nil && addressOf(*old) == addressOf(chosen) {
		chosen.Timeout, chosen.MaxTokens, chosen.APIKey = old.Timeout, old.MaxTokens, cmp.Or(chosen.APIKey, old.APIKey)
	}
	if in.Test {
		client, err := m.clientOf(chosen)
		if err == nil {
			err = prove(ctx, client)
		}
		if err != nil {
			return nil, err
		}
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

func (m *Models) test(ctx context.Context, call *action.Call, _ trial) (*action.Done, error) {
	client, err := m.Client()
	if err == nil {
		err = prove(ctx, client)
	}
	if err != nil {
		return nil, err
	}
	return &action.Done{Message: fmt.Sprintf("It works. The model answered in %.1f s.", time.Since(call.Started).Seconds())}, nil
}

func prove(ctx context.Context, client *Client) error {
	answer, err := client.ask(ctx, "", "Reply with the one word: ready")
	if err == nil && answer == "" {
		return action.Errorf(action.NeedsHuman, "The model answered, but said nothing.").WithHint("Choose one that is made for chat.")
	}
	return err
}
