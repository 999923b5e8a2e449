package onboarding

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func in(folder, path string) []string { return []string{filepath.Join(folder, path)} }

// subfolders lists by prefix, not by glob: a home folder may have [ in its name.
func subfolders(folder, prefix string) []string {
	var found []string
	entries, _ := os.ReadDir(folder)
	for _, e := range entries {
		if e.IsDir() && strings.HasPrefix(e.Name(), prefix) {
			found = append(found, filepath.Join(folder, e.Name()))
		}
	}
	return found
}

func claudePackages(m Machine) []string {
	if m.OS != "windows" {
		return nil
	}
	return subfolders(filepath.Join(m.localAppData(), "Packages"), "Claude_")
}

func claudeDesktopFolders(m Machine) []string {
	return append(claudePackages(m), filepath.Join(m.appData(), "Claude"))
}

// claudeDesktopFiles prefers the private file of the packaged (MSIX) app. Until that very file exists Windows shows
// the app the ordinary one, and creating it would hide the servers that the person has there.
func claudeDesktopFiles(m Machine) []string {
	const name = "claude_desktop_config.json"
	ordinary := filepath.Join(m.appData(), "Claude", name)
	var files []string
	for _, pkg := range claudePackages(m) {
		file := filepath.Join(pkg, "LocalCache/Roaming/Claude", name)
		if !exists(file) && exists(ordinary) {
			file = ordinary
		}
		files = append(files, file)
	}
	if files == nil {
		return []string{ordinary}
	}
	return slices.Compact(files)
}

// isClaudeDesktop goes by the folder too, since Claude Code's program has the same name.
func isClaudeDesktop(program string) bool {
	path := "/" + strings.ToLower(strings.Join(segments(program), "/"))
	if strings.HasSuffix(path, "/claude.exe") {
		return strings.Contains(path, "/windowsapps/claude_") || strings.Contains(path, "/anthropicclaude/")
	}
	return strings.HasSuffix(path, "/claude.app/contents/macos/claude") ||
		strings.HasSuffix(path, "/claude-desktop") ||
		strings.HasSuffix(path, "/electron") && strings.Contains(path, "/claude-desktop/")
}

// windsurfFiles covers the app under both of its names.
func windsurfFiles(m Machine) []string {
	windsurf := m.inHome(".codeium/windsurf")
	devin := m.inHome(".config/devin")
	if m.OS != "darwin" {
		devin = filepath.Join(m.appData(), "devin")
	}
	var files []string
	if exists(windsurf) || !exists(devin) {
		files = in(windsurf, "mcp_config.json")
	}
	if exists(devin) {
		file, older := filepath.Join(devin, "mcp_config.json"), filepath.Join(devin, "config.json")
		if !exists(file) && lookup(peek(older), "mcpServers") != nil {
			file = older
		}
		files = append(files, file)
	}
	return files
}

func continueFolder(m Machine) string { return m.folder("CONTINUE_GLOBAL_DIR", m.inHome(".continue")) }

// vscodeFiles has a file for each profile that does not share the default one's servers.
func vscodeFiles(m Machine) []string {
	user := filepath.Join(m.appData(), "Code/User")
	var storage struct {
		UserDataProfiles []struct {
			Location        string
			UseDefaultFlags struct{ MCP bool }
		}
	}
	if text, err := os.ReadFile(filepath.Join(user, "globalStorage/storage.json")); err == nil {
		_ = json.Unmarshal(text, &storage) // Without it, every profile gets the entry.
	}
	skip := map[string]bool{"builtin": true}
	for _, profile := range storage.UserDataProfiles {
		skip[profile.Location] = profile.UseDefaultFlags.MCP
	}
	files := in(user, "mcp.json")
	for _, profile := range subfolders(filepath.Join(user, "profiles"), "") {
		if !skip[filepath.Base(profile)] {
			files = append(files, filepath.Join(profile, "mcp.json"))
		}
	}
	return files
}

func zedFiles(m Machine) []string {
	switch m.OS {
	case "windows":
		return in(m.appData(), "Zed/settings.json")
	case "darwin":
		return in(m.Home, ".config/zed/settings.json")
	}
	return in(m.xdgConfig(), "zed/settings.json")
}

// openCodeFiles picks one of the two files that OpenCode merges: the one with
// the entry, or else the one that wins.
func openCodeFiles(m Machine) []string {
	plain := filepath.Join(m.xdgConfig(), "opencode/opencode.json")
	commented := plain + "c"
	for _, file := range []string{commented, plain} {
		if doc := peek(file); lookup(doc, "mcp", entryName) != nil || lookup(doc, "mcp", "servers", entryName) != nil {
			return []string{file}
		}
	}
	if exists(commented) {
		return []string{commented}
	}
	return []string{plain}
}

// peek reads a JSON file to choose between files; one that fails holds nothing.
func peek(file string) map[string]any {
	s, _ := readSettings(file, looseJSON)
	return s.doc
}

// hasProgram also looks where installers put things, since a desktop program
// does not get the shell's PATH.
func (m Machine) hasProgram(a app) bool {
	var places []string
	for _, program := range a.programs {
		if m.onPath(program) != "" {
			return true
		}
		for _, bin := range []string{".local/bin", ".npm-global/bin", ".bun/bin", ".volta/bin", ".opencode/bin"} {
			places = append(places, filepath.Join(m.Home, bin, program), filepath.Join(m.Home, bin, program+".exe"))
		}
		for _, bin := range []string{"opt/homebrew/bin", "usr/local/bin"} {
			places = append(places, filepath.Join(m.Root, bin, program))
		}
	}
	switch m.OS {
	case "darwin":
		for _, bundle := range a.bundles {
			places = append(places, filepath.Join(m.Root, "Applications", bundle+".app"), m.inHome("Applications/"+bundle+".app"))
		}
	case "windows":
		local := m.localAppData()
		for _, install := range a.installs {
			places = append(places, filepath.Join(local, install), filepath.Join(local, "Programs", install),
				filepath.Join(m.folder("ProgramFiles", local), install))
		}
		if a.id == "claude-desktop" {
			places = append(places, claudePackages(m)...)
		}
	}
	return slices.ContainsFunc(places, exists)
}

// hasSettings reports whether the app has left anything behind. What Connect
// created does not count.
func (m Machine) hasSettings(a app, files []string, c connection) bool {
	var traces []string
	if a.folders != nil {
		traces = a.folders(m)
	}
	for _, file := range files {
		if a.folders == nil {
			traces = append(traces, filepath.Dir(file))
		}
		traces = append(traces, file)
	}
	found := false
	for _, trace := range traces {
		_ = filepath.WalkDir(trace, func(path string, _ fs.DirEntry, err error) error {
			if found = found || err == nil && !c.created(path); found {
				return fs.SkipAll
			}
			return nil
		})
	}
	return found
}
