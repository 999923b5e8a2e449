package e2e

import (
	"fmt"
	"os"
	"testing"

	"architect-tool/test/kit"
)

func TestRulesOnTheCommandLine(t *testing.T) {
	t.Parallel()
	in, site := install(t), kit.NewSite(t, map[string]string{"/": `<p class=row>One`, "/empty": `<p>None`})
	in.Run(0, words("rules list"), "google-docs", "never checked")
	for name, content := range map[string]string{
		"local.json":  fmt.Sprintf(`{"domains": "127.0.0.1", "example": %q, "hints": "Mind the gap.", "adapter": {"items": ".row", "item_fields": [{"name": "text"}]}}`, site.URL),
		"broken.json": `{"domains": `,
	} {
		if err := os.WriteFile(in.Home.Path("rules", name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	in.Run(0, words("rules show 127.0.0.1"), "Mind the gap.")
	in.Run(0, words("rules check local"), `text: in 1 of 1 items, such as "One"`)
	in.Run(1, words("rules check local "+site.URL+"/empty"), "NOT_FOUND")
	in.Run(0, words("rules schema"), `"item_fields"`)
	in.Run(0, words("doctor"), "broken.json, line 1")
	in.Run(0, words("remember colour teal --tags taste"))
	in.Run(0, words("recall teal"), "colour")
	// Here --session is the global flag. As a conversation's name it would be refused for its length.
	in.Run(0, words("set-policy --read-only"))
	in.Run(1, words(fmt.Sprintf("ask-chatgpt hello --session %0150d", 0)), "read-only")
}

func TestBridgesOverMCP(t *testing.T) {
	t.Parallel()
	node(install(t), "bridges.mjs")
}
