package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

func TestTokensOnTheCommandLine(t *testing.T) {
	t.Parallel()
	in := install(t)
	token := in.Run(0, words("tokens issue --label laptop --read-only --sites example.com --sites example.org --expires 30d"))
	if !regexp.MustCompile(`^atk_\w{40}\n$`).MatchString(token) {
		t.Fatalf("stdout should be the token alone: %q", token)
	}
	if stdout, _, status := in.Try("", words("tokens issue --label laptop")...); stdout != "" || status == 0 {
		t.Fatalf("a failure left %q where a script takes the token", stdout)
	}
	in.Run(0, words("tokens issue --label phone"))
	listed := in.Run(0, words("tokens list"), "laptop", "read-only", "only on example.com example.org", "until ", "phone")
	in.Run(0, []string{"tokens", "revoke", words(listed)[0]}, `Revoked "laptop"`)
	in.Run(0, words("tokens revoke phone"))
	in.Run(1, words("tokens revoke phone"), "NOT_FOUND")
	in.Run(0, words("tokens list"), "no tokens")
}

func TestTheSDKConnectsByOAuthAndStudioRevokesIt(t *testing.T) {
	t.Parallel()
	in := install(t)
	node(in, "oauth.mjs", in.ServeHTTP())
}

func TestTheExtensionPairsWithADaemonElsewhere(t *testing.T) {
	t.Parallel()
	in := install(t)
	in.Configure(`{"browser": "extension"}`)
	address := in.ServeHTTP()
	in.Env = append(in.Env, kit.Display(t))
	node(in, "pairing.mjs", strings.TrimSuffix(address, "/mcp"))
}

func TestTheRealClaudeConnectsOverHTTP(t *testing.T) {
	t.Parallel()
	in := install(t)
	in.Env = append(in.Env, "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	claude := func(args ...string) string {
		out, _ := in.Command(filepath.Join(kit.Root(), "test", "e2e", "realapps", "node_modules", ".bin", "claude"), args...).CombinedOutput()
		return string(out)
	}
	token := strings.TrimSpace(in.Run(0, words("tokens issue --label claude")))
	added := claude("mcp", "add", "--transport", "http", "--scope", "user", "architect", in.ServeHTTP(), "--header", "Authorization: Bearer "+token)
	if listed := claude("mcp", "list"); !strings.Contains(listed, "Connected") {
		t.Fatal(added, listed)
	}
	in.Run(0, words("tokens revoke claude"))
	if listed := claude("mcp", "list"); strings.Contains(listed, "Connected") {
		t.Fatal(listed)
	}
}
