package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

func TestTheRealClaudeAndCodexListTheServer(t *testing.T) {
	t.Parallel()
	in := install(t)
	bin := filepath.Join(kit.Root(), "test", "e2e", "realapps", "node_modules", ".bin")
	in.Env = append(in.Env, "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	_ = os.MkdirAll(filepath.Join(in.User, ".codex"), 0o700)
	_ = os.WriteFile(filepath.Join(in.User, ".codex", "config.toml"), []byte("check_for_update_on_startup = false\n\n[analytics]\nenabled = false\n"), 0o600)
	for id, app := range map[string]struct{ program, state string }{"claude-code": {"claude", "Connected"}, "codex": {"codex", "enabled"}} {
		list := func() string {
			out, err := in.Command(filepath.Join(bin, app.program), "mcp", "list").CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %v\n%s", app.program, err, out)
			}
			return string(out)
		}
		in.Run(0, []string{"connect", id}, "is set up")
		if out := list(); !strings.Contains(out, program) || !strings.Contains(out, app.state) {
			t.Errorf("%s lists:\n%s", app.program, out)
		}
		in.Run(0, []string{"disconnect", id})
		if out := list(); strings.Contains(out, program) {
			t.Errorf("%s still lists:\n%s", app.program, out)
		}
	}
	in.Run(2, words("connect emacs"), "claude-desktop")
}
