package onboarding

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type failer interface{ Fatalf(string, ...any) }

func write(t failer, path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o640)); err != nil {
		t.Fatalf("%v", err)
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func machine(t *testing.T, system string) Machine {
	root, folder := t.TempDir(), `my "apps"`
	if runtime.GOOS == "windows" {
		folder = "my 'apps'" // It allows no other quotes in a name.
	}
	m := Machine{OS: system, Home: filepath.Join(root, "user"), Root: root, Program: filepath.Join(root, folder, "architect-tool"), BackupDir: filepath.Join(root, "backups")}
	write(t, m.Program, "")
	return m
}

func fileOf(m Machine, id string) string {
	status, _ := m.App(id)
	return status.File
}

func TestEachAppsFileOnEachSystem(t *testing.T) {
	settings := map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "AppData/Roaming"}
	for system, folder := range settings {
		zed := map[string]string{"windows": folder + "/Zed"}[system]
		if zed == "" {
			zed = ".config/zed"
		}
		for id, want := range map[string][2]string{
			"claude-desktop": {folder + "/Claude/claude_desktop_config.json", "mcpServers"}, "cursor": {".cursor/mcp.json", "mcpServers"},
			"windsurf": {".codeium/windsurf/mcp_config.json", "mcpServers"}, "continue": {".continue/mcpServers/architect.json", "mcpServers"},
			"claude-code": {".claude.json", `"stdio"`}, "codex": {".codex/config.toml", "[mcp_servers.architect]"}, "vscode": {folder + "/Code/User/mcp.json", `"servers"`},
			"gemini": {".gemini/settings.json", "mcpServers"}, "zed": {zed + "/settings.json", "context_servers"}, "opencode": {".config/opencode/opencode.json", `"local"`},
		} {
			m := machine(t, system)
			path := filepath.Join(m.Home, want[0])
			if status, err := m.Connect(id); err != nil || status.State != Connected || !strings.Contains(read(path), want[1]) {
				t.Errorf("%s on %s: %v, and %s holds %q", id, system, err, status.File, read(path))
			}
			if _, err := m.Disconnect(id); err != nil || exists(path) {
				t.Errorf("%s on %s left %q (%v)", id, system, read(path), err)
			}
		}
	}
}

func TestConnectThenDisconnectGivesTheSameBytes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(r, "part") }
		m, id := machine(t, "linux"), pick("zed", "codex", "claude-desktop")
		end, indent := pick("\n", "\r\n"), pick("  ", "\t", "    ", "")
		note, comma, key := "", "", "mcpServers"
		if id == "zed" {
			note, comma, key = pick("", "// a } note"+end, "/* é */"), pick("", ","), "context_servers"
		}
		servers := pick("", `"`+key+`": {},`, `"`+key+`": {`+end+indent+indent+`"other": {"command": "x"}`+comma+end+indent+`},`)
		text := pick("", "{}", note+"{"+end+indent+note+servers+end+indent+`"size": 1.50, "name": "\u00e9"`+comma+end+"}") + pick("", end)
		if id == "codex" {
			text = pick("", "# mine"+end) + pick("", `model = "x"`+end) + pick("", "[mcp_servers.other]"+end+indent+`command = 'y' # why`+end) + pick("", "[tui]"+end+"a = 1")
		}
		path := fileOf(m, id)
		write(r, path, pick("", "\uFEFF")+text)
		_, err := m.Connect(id)
		once := read(path)
		if again, _ := m.Connect(id); err != nil || again.Changed || read(path) != once || strings.HasPrefix(once, "\uFEFF") {
			r.Fatalf("%v: %q became %q", err, text, once)
		}
		if strings.Contains(text, "\r\n") && len(text) > 4 && strings.Count(once, "\n") != strings.Count(once, "\r\n") {
			r.Fatalf("the line ends changed: %q", once)
		}
		if _, err := m.Disconnect(id); err != nil || strings.TrimPrefix(read(path), "\uFEFF") != text {
			r.Fatalf("%v: %q came back as %q", err, text, read(path))
		}
	})
}

func TestLinksAndPermissionsStayAndABackupIsMade(t *testing.T) {
	m := machine(t, "linux")
	real, link := filepath.Join(m.Home, "dotfiles", "mcp.json"), fileOf(m, "cursor")
	write(t, real, `{"mine": 1}`)
	_ = os.MkdirAll(filepath.Dir(link), 0o700)
	_ = os.Symlink(real, link)
	if runtime.GOOS == "windows" && !exists(link) {
		t.Skip("Windows makes a link only with a privilege, and Wine makes none")
	}
	before, _ := os.Stat(real)
	_, err := m.Connect("cursor")
	target, _ := os.Readlink(link)
	if info, _ := os.Stat(real); err != nil || target != real || info.Mode() != before.Mode() || !strings.Contains(read(real), "architect") {
		t.Fatalf("%v: %s -> %q holds %s", err, link, target, read(real))
	}
	backedUp := false
	_ = filepath.WalkDir(m.BackupDir, func(path string, _ os.DirEntry, _ error) error {
		backedUp = backedUp || read(path) == `{"mine": 1}`
		return nil
	})
	if !backedUp {
		t.Error("there is no backup")
	}
}

func TestAFileThatDoesNotParseIsLeftAlone(t *testing.T) {
	for id, text := range map[string]string{"cursor": "{\n  \"a\": oops\n}", "codex": "a = 1\n[broken", "claude-desktop": "{\n  \"mcpServers\": []\n}"} {
		m := machine(t, "linux")
		write(t, fileOf(m, id), text)
		status, err := m.Connect(id)
		if failure, ok := errors.AsType[*Error](err); !ok || failure.Line != 2 || status.State != Unreadable || read(fileOf(m, id)) != text {
			t.Errorf("%s: %v, %+v", id, err, status)
		}
	}
}

func TestDroppedAndMovedEntriesAreRepaired(t *testing.T) {
	for name, spoil := range map[string]func(*Machine){
		"dropped": func(m *Machine) { write(t, fileOf(*m, "cursor"), "{}") },
		"moved": func(m *Machine) {
			_ = os.Rename(m.Program, m.Program+"2")
			m.Program += "2"
		},
	} {
		m := machine(t, "linux")
		_, _ = m.Connect("cursor")
		spoil(&m)
		before, _ := m.App("cursor")
		if after, err := m.Connect("cursor"); before.State != NeedsRepair || after.State != Connected {
			t.Errorf("%s: %s, then %s (%v)", name, before.State, after.State, err)
		}
	}
}

func TestClaudeDesktopsTraps(t *testing.T) {
	packaged := machine(t, "windows")
	path := filepath.Join(packaged.Home, "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json")
	write(t, path, "{}")
	if _, err := packaged.Connect("claude-desktop"); err != nil || !strings.Contains(read(path), "architect") {
		t.Errorf("the packaged app's file holds %q (%v)", read(path), err)
	}
	// The package has its folder for other files, and still reads the ordinary settings.
	fallsBack := machine(t, "windows")
	private := filepath.Join(fallsBack.Home, "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude")
	ordinary := filepath.Join(fallsBack.Home, "AppData/Roaming/Claude/claude_desktop_config.json")
	write(t, filepath.Join(private, "Preferences"), "{}")
	write(t, ordinary, `{"mcpServers": {"mine": {"command": "x"}}}`)
	_, err := fallsBack.Connect("claude-desktop")
	if err != nil || !strings.Contains(read(ordinary), "architect") || exists(filepath.Join(private, filepath.Base(ordinary))) {
		t.Errorf("the person's servers were hidden, or the file holds %q (%v)", read(ordinary), err)
	}
	running, translocated := machine(t, "darwin"), machine(t, "darwin")
	running.Processes = func() []string { return []string{"/Applications/Claude.app/Contents/MacOS/Claude"} }
	translocated.Program = filepath.Join(translocated.Root, "AppTranslocation", "x", "architect-tool")
	for want, m := range map[Kind]Machine{AppRunning: running, TemporaryProgram: translocated} {
		_, err := m.Connect("claude-desktop")
		if failure, ok := errors.AsType[*Error](err); !ok || failure.Kind != want || exists(fileOf(m, "claude-desktop")) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}
