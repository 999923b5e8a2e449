package chat

import (
	"slices"
	"strings"

	"architect-tool/internal/config"
)

// providerKeys are the variables that hold the keys of model providers, by provider.
var providerKeys = map[string]string{"openai": "OPENAI_API_KEY", "openrouter": "OPENROUTER_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}

// providersOf are those that a program is known to get its model from. One that chooses among them by the
// keys it finds gets all, since without its own it would send the pages to another provider.
func providersOf(h config.Harness) []string {
	if provider, _, isNamed := strings.Cut(h.Model, "/"); isNamed {
		return []string{provider}
	}
	switch {
	case slices.ContainsFunc(wellKnown, func(name string) bool { return runs(h, strings.ToLower(name)) }):
		return []string{"openai", "openrouter", "anthropic"}
	case runs(h, "claude"):
		return []string{"anthropic"}
	case runs(h, "codex"):
		return []string{"openai"}
	}
	return nil
}

// isAnothersKey reports whether a variable holds the key of a provider that a program does not use.
func isAnothersKey(h config.Harness, variable string) bool {
	for provider, key := range providerKeys {
		if strings.EqualFold(variable, key) {
			return !slices.Contains(providersOf(h), provider)
		}
	}
	return false
}
