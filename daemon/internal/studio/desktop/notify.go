package desktop

import (
	"bytes"
	"context"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Note is something to tell the person.
type Note struct {
	Text string
	// Waits says that work has stopped until they act.
	Waits bool
}

// The text reaches each script as an argument or a variable, never as part of its source.
const toast = `$t = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$x = $t::GetTemplateContent('ToastText02'); $lines = $x.GetElementsByTagName('text')
$lines.Item(0).InnerText = $env:NOTE_TITLE; $lines.Item(1).InnerText = $env:NOTE_TEXT
$t::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show($x)`

// A script's notification is Script Editor's on macOS: it shows only if that app was allowed to, and a click opens that app.
// An alert needs no permission.
const alert = `on run argv
display alert (item 1 of argv) message (item 2 of argv) buttons {"Later", "Open"} giving up after (item 3 of argv as integer)
end run`

// NotifiesInWindow reports whether a system's notes are windows, which stay until they are answered or withdrawn.
func NotifiesInWindow(system string) bool { return system == "darwin" }

// Notify shows a note, until ctx ends at the latest. It reports whether the person asked for Studio.
func Notify(ctx context.Context, system string, note Note) (wantsStudio bool, err error) {
	if !NotifiesInWindow(system) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
	}
	answer, err := notifier(ctx, system, note).Output()
	return bytes.Contains(answer, []byte("button returned:Open")), err
}

func notifier(ctx context.Context, system string, note Note) *exec.Cmd {
	switch system {
	case "darwin":
		seconds := "15"
		if note.Waits {
			seconds = "86400"
		}
		return exec.CommandContext(ctx, "/usr/bin/osascript", "-e", alert, title, note.Text, seconds)
	case "windows":
		powershell := os.Getenv("SystemRoot") + `\System32\WindowsPowerShell\v1.0\powershell.exe`
		cmd := exec.CommandContext(ctx, powershell, "-NoProfile", "-NonInteractive", "-Command", toast)
		cmd.Env = append(os.Environ(), "NOTE_TITLE="+title, "NOTE_TEXT="+note.Text)
		return cmd
	}
	// Notification servers read the body as markup.
	return exec.CommandContext(ctx, "notify-send", "--app-name", title, "--", title, html.EscapeString(note.Text))
}

// StudioCommand opens Studio, given the plain build's path.
func StudioCommand(program string) *exec.Cmd {
	if real, err := filepath.EvalSymlinks(program); err == nil && exists(real+"-studio") {
		program = real + "-studio"
	}
	return exec.Command(program, "studio")
}
