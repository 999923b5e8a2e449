package desktop

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"architect-tool/internal/home"
)

func TestANotesTextIsNeverPartOfAScript(t *testing.T) {
	const text = `" & (do shell script "x") $(y) <b>`
	for _, system := range []string{"darwin", "windows"} {
		cmd := notifier(t.Context(), system, Note{Text: text})
		holders := slices.DeleteFunc(slices.Concat(cmd.Args, cmd.Env), func(part string) bool { return !strings.Contains(part, text) })
		if len(holders) != 1 || strings.TrimPrefix(holders[0], "NOTE_TEXT=") != text {
			t.Errorf("on %s it is in %q", system, holders)
		}
	}
}

func TestOnMacOSARequestIsAnAlertThatStays(t *testing.T) {
	for waits, seconds := range map[bool]string{true: "86400", false: "15"} {
		args := notifier(t.Context(), "darwin", Note{Text: "Sign in", Waits: waits}).Args
		if line := strings.Join(args, " "); !strings.Contains(line, "display alert") || args[len(args)-1] != seconds {
			t.Errorf("waits: %v, %s", waits, line)
		}
	}
}

func TestEachSystemsLoginItem(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it would change this user's registry; test/wine has a Windows of its own")
	}
	user := t.TempDir()
	item := LoginItem{UserHome: user, Settings: user, Program: filepath.Join(user, "R&D 100%", "architect-tool"), Home: home.Dir("/h")}
	for system, want := range map[string]string{"darwin": "R&amp;D 100%", "windows": "R&D 100%%", "linux": "R&D 100%%"} {
		item.System = system
		path, _ := item.file()
		err := item.Set(true)
		if text, _ := os.ReadFile(path); err != nil || !item.Enabled() || !strings.Contains(string(text), want) {
			t.Errorf("on %s: %s (%v)", system, text, err)
		}
		if err := item.Set(false); err != nil || item.Enabled() {
			t.Errorf("on %s it stays (%v)", system, err)
		}
	}
}
