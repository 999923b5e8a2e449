//go:build linux

package install

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

func TestTheBundleIsValidAndServesMCP(t *testing.T) {
	p := newPerson(t)
	folder := p.path("Claude Extensions")
	p.run("unzip", "-q", release(t, "architect-tool.mcpb"), "-d", folder)
	tool(t, filepath.Join(kit.Root(), "test/install/node_modules/.bin/mcpb"), "validate", folder+"/manifest.json").Has("passes")
	read(t, folder, "THIRD-PARTY-NOTICES.txt").Has("cdproto")
	for _, arch := range processors {
		isBuild(t, folder+"/server/macos-"+arch+"/architect-tool", "darwin", arch, false)
		isBuild(t, folder+"/server/linux-"+arch+"/architect-tool", "linux", arch, false)
	}

	type start struct {
		Command string
		Args    []string
	}
	var manifest struct {
		Version string
		Server  struct {
			Config struct {
				start
				Overrides map[string]start `json:"platform_overrides"`
			} `json:"mcp_config"`
		}
	}
	check(t, json.Unmarshal([]byte(read(t, folder, "manifest.json").Text), &manifest))
	commandOf := func(s start) (words []string) {
		for _, word := range append([]string{s.Command}, s.Args...) {
			words = append(words, strings.ReplaceAll(word, "${__dirname}", folder))
		}
		return words
	}
	onWindows := commandOf(manifest.Server.Config.Overrides["win32"])
	if isBuild(t, onWindows[0], "windows", "amd64", false); manifest.Version != version || onWindows[1] != "mcp" {
		t.Errorf("the manifest says %+v", manifest)
	}

	// As Claude Desktop is reported to unpack it on macOS.
	p.run("find", folder, "-type", "f", "-exec", "chmod", "600", "{}", "+")
	server := p.converse(commandOf(manifest.Server.Config.start)...)
	ask := func(method, params string) kit.Said {
		return server(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %q, "method": %[1]q, "params": %s}`, method, params))
	}
	ask("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "claude-ai", "version": "1"}}`).
		Has(version)
	ask("tools/call", fmt.Sprintf(`{"name": "navigate", "arguments": {"url": %q}}`, p.site.URL)).Has("Sign in")
}
