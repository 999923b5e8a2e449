package chat

import (
	"slices"
	"strings"
	"testing"

	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

func TestAProgramGetsOnlyItsOwnProvidersKey(t *testing.T) {
	environ := []string{"ANTHROPIC_API_KEY=a", "OPENAI_API_KEY=b", "OPENROUTER_API_KEY=c", "GEMINI_API_KEY=d"}
	for want, h := range map[string]config.Harness{
		"d":    {Command: "gemini", Args: []string{"--acp"}},
		"ad":   {Command: "npx", Args: []string{"@zed-industries/claude-code-acp"}},
		"bd":   {Command: "codex-acp"},
		"cd":   {Command: "opencode", Model: "openrouter/some/model"},
		"abcd": {Command: "/usr/local/bin/opencode", Args: []string{"acp"}},
	} {
		one := &turn{Assistant: &Assistant{Parts: Parts{Home: home.Dir(t.TempDir())}}, harness: h}
		got := ""
		for _, pair := range one.inherited(slices.Clone(environ)) {
			_, value, _ := strings.Cut(pair, "=")
			got += value
		}
		if got != want {
			t.Errorf("%s gets the keys %q, want %q", h.Command, got, want)
		}
	}
}
