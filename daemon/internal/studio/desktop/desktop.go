// Package desktop does the few things that need the person's desktop: notifications, and starting
// at login.
package desktop

import (
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/internal/home"
)

const title = "Architect Tool"

// LoginItem starts the daemon when the person logs in.
type LoginItem struct {
	// System is as runtime.GOOS. UserHome and Settings are the person's home and configuration folders.
	System, UserHome, Settings string
	Program                    string
	Home                       home.Dir
}

// runCommand is what Windows' registry can run with no console, or "" if a script is needed: the build that has no console
// may be missing, and a command cannot name another home.
func (l LoginItem) runCommand() string {
	studio := filepath.Join(filepath.Dir(l.Program), "architect-tool-studio.exe")
	if l.System != "windows" || !exists(studio) || string(l.Home) != filepath.Join(l.UserHome, ".architect-tool") {
		return ""
	}
	return `"` + studio + `" daemon start`
}

func (l LoginItem) file() (path, content string) {
	switch l.System {
	case "darwin":
		// Unless it is interactive, the system slows it and its browser down.
		return filepath.Join(l.UserHome, "Library", "LaunchAgents", "architect-tool.plist"), fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>architect-tool</string>
<key>ProgramArguments</key><array><string>%s</string><string>serve</string><string>--background</string></array>
<key>EnvironmentVariables</key><dict><key>%s</key><string>%s</string></dict>
<key>RunAtLoad</key><true/>
<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`, html.EscapeString(l.Program), home.Variable, html.EscapeString(string(l.Home)))
	case "windows":
		startup := filepath.Join(l.Settings, "Microsoft", "Windows", "Start Menu", "Programs", "Startup")
		escaped := strings.NewReplacer("%", "%%").Replace
		return filepath.Join(startup, "architect-tool.cmd"),
			fmt.Sprintf("@chcp 65001 >nul\r\n@set \"%s=%s\"\r\n@\"%s\" daemon start >nul\r\n", home.Variable, escaped(string(l.Home)), escaped(l.Program))
	}
	// A desktop entry is unescaped twice: as a string, and then as a command line.
	quoted := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`).Replace
	return filepath.Join(l.Settings, "autostart", "architect-tool.desktop"),
		fmt.Sprintf("[Desktop Entry]\nType=Application\nName=%s\nExec=env \"%s=%s\" \"%s\" daemon start\nNoDisplay=true\n", title, home.Variable, quoted(string(l.Home)), quoted(l.Program))
}

// files are the forms that the item may have on the disk. In Windows' folder a shortcut does as well as a script.
func (l LoginItem) files() []string {
	path, _ := l.file()
	if stem, isScript := strings.CutSuffix(path, ".cmd"); isScript {
		return []string{path, stem + ".lnk"}
	}
	return []string{path}
}

// Enabled reports whether the item is there.
func (l LoginItem) Enabled() bool { return slices.ContainsFunc(l.files(), exists) || hasRunCommand() }

// Set adds or removes the item.
func (l LoginItem) Set(enabled bool) error {
	err := setRunCommand("")
	for _, path := range l.files() {
		if exists(path) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	if err != nil || !enabled {
		return err
	}
	if command := l.runCommand(); command != "" {
		return setRunCommand(command)
	}
	path, content := l.file()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return home.WriteFile(path, []byte(content))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
