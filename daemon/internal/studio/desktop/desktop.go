// Package desktop does the few things that need the person's desktop: notifications, and starting
// at login.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"architect-tool/internal/home"
)

const title = "Architect Tool"

// The text reaches each script as an argument or a variable, never as part of its source.
const toast = `$t = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$x = $t::GetTemplateContent('ToastText02'); $lines = $x.GetElementsByTagName('text')
$lines[0].InnerText = $env:NOTE_TITLE; $lines[1].InnerText = $env:NOTE_TEXT
$t::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show($x)`

// Notify shows a system notification.
func Notify(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	switch runtime.GOOS {
	case "darwin":
		return exec.CommandContext(ctx, "osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", title, text).Run()
	case "windows":
		cmd := exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-WindowStyle", "Hidden", "-Command", toast)
		cmd.Env = append(os.Environ(), "NOTE_TITLE="+title, "NOTE_TEXT="+text)
		return cmd.Run()
	}
	// Notification servers read the body as markup.
	return exec.CommandContext(ctx, "notify-send", "--app-name", title, "--", title, html.EscapeString(text)).Run()
}

// LoginItem starts the daemon when the person logs in.
type LoginItem struct {
	// System is as runtime.GOOS. UserHome and Settings are the person's home and configuration folders.
	System, UserHome, Settings string
	Program                    string
	Home                       home.Dir
}

const makeShortcut = `$s = (New-Object -ComObject WScript.Shell).CreateShortcut($env:ITEM_PATH)
$s.TargetPath = $env:ITEM_TARGET; $s.Arguments = 'daemon start'; $s.Save()`

// windowless is the build that Windows starts with no console, or "" if a shortcut to it will not do:
// it may be missing, and a shortcut cannot name another home.
func (l LoginItem) windowless() string {
	studio := filepath.Join(filepath.Dir(l.Program), "architect-tool-studio.exe")
	if _, err := os.Stat(studio); err != nil || string(l.Home) != filepath.Join(l.UserHome, ".architect-tool") {
		return ""
	}
	return studio
}

func (l LoginItem) file() (path, content string) {
	switch l.System {
	case "darwin":
		return filepath.Join(l.UserHome, "Library", "LaunchAgents", "architect-tool.plist"), fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>architect-tool</string>
<key>ProgramArguments</key><array><string>%s</string><string>serve</string><string>--background</string></array>
<key>EnvironmentVariables</key><dict><key>%s</key><string>%s</string></dict>
<key>RunAtLoad</key><true/>
</dict></plist>
`, html.EscapeString(l.Program), home.Variable, html.EscapeString(string(l.Home)))
	case "windows":
		startup := filepath.Join(l.Settings, "Microsoft", "Windows", "Start Menu", "Programs", "Startup")
		if l.windowless() != "" {
			return filepath.Join(startup, "architect-tool.lnk"), ""
		}
		escaped := strings.NewReplacer("%", "%%").Replace
		return filepath.Join(startup, "architect-tool.cmd"),
			fmt.Sprintf("@chcp 65001 >nul\r\n@set \"%s=%s\"\r\n@\"%s\" daemon start >nul\r\n", home.Variable, escaped(string(l.Home)), escaped(l.Program))
	}
	// A desktop entry is unescaped twice: as a string, and then as a command line.
	quoted := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`).Replace
	return filepath.Join(l.Settings, "autostart", "architect-tool.desktop"),
		fmt.Sprintf("[Desktop Entry]\nType=Application\nName=%s\nExec=env \"%s=%s\" \"%s\" daemon start\nNoDisplay=true\n", title, home.Variable, quoted(string(l.Home)), quoted(l.Program))
}

// Enabled reports whether the item is there.
func (l LoginItem) Enabled() bool {
	path, _ := l.file()
	_, err := os.Stat(path)
	return err == nil
}

// Set adds or removes the item.
func (l LoginItem) Set(enabled bool) error {
	path, content := l.file()
	if !enabled {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if filepath.Ext(path) == ".lnk" {
		cmd := exec.Command("powershell", "-NoProfile", "-NonInteractive", "-Command", makeShortcut)
		cmd.Env = append(os.Environ(), "ITEM_PATH="+path, "ITEM_TARGET="+l.windowless())
		return cmd.Run()
	}
	return home.WriteFile(path, []byte(content))
}
