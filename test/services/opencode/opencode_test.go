// Package opencode chats with the real OpenCode in the extension's real side panel.
package opencode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

func TestTheSidePanelWithOpenCode(t *testing.T) {
	dir, err := kit.Isolate()
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	program, here := filepath.Join(dir, "architect-tool"), filepath.Join(kit.Root(), "test", "services", "opencode")
	if err == nil {
		err = kit.Build(program)
	}
	if err != nil {
		t.Fatal(err)
	}
	display, in := kit.Display(t), kit.NewInstall(t, program)
	// It is found on the PATH, and kept from the network.
	in.Env = append(in.Env, display, "PATH="+filepath.Join(here, "node_modules", ".bin")+":"+os.Getenv("PATH"), "OPENCODE_PURE=1", "DO_NOT_TRACK=1", "npm_config_offline=true")
	for _, what := range strings.Fields("AUTOUPDATE MODELS_FETCH SHARE LSP_DOWNLOAD DEFAULT_PLUGINS CLAUDE_CODE") {
		in.Env = append(in.Env, "OPENCODE_DISABLE_"+what+"=1")
	}
	dataDir := filepath.Join(in.User, "own-browser")
	folder := strings.TrimSpace(in.Run(0, []string{"extension", "install", "--user-data-dir", dataDir}))
	browser := kit.OwnBrowser(display, dataDir, folder, "--remote-debugging-port=0", "about:blank")
	browser.Env = in.Env
	kit.Background(t, browser)
	script := in.Command("node", filepath.Join(here, "panel.mjs"), dataDir)
	script.Stdout, script.Stderr = t.Output(), t.Output()
	if err := script.Run(); err != nil {
		t.Fatal(err)
	}
}
