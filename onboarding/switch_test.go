package onboarding

import (
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/internal/home"
)

func TestAnAppIsSwitchedOffEvenIfItsEntryMustStay(t *testing.T) {
	m := machine(t, "darwin")
	dir := home.Dir(filepath.Dir(m.BackupDir))
	if _, err := m.Connect("claude-desktop"); err != nil {
		t.Fatal(err)
	}
	m.Processes = func() []string { return []string{"/Applications/Claude.app/Contents/MacOS/Claude"} }
	status, err := m.SwitchOff("claude-desktop")
	if err == nil || !strings.Contains(err.Error(), "can no longer use the browser") || !status.SwitchedOff {
		t.Fatalf("%+v, %v", status, err)
	}
	if !IsSwitchedOff(dir, "claude-ai") || IsSwitchedOff(dir, "claude-code") {
		t.Error("the wrong app is off")
	}
	if status, err = m.Connect("claude-desktop"); err != nil || status.SwitchedOff || IsSwitchedOff(dir, "claude-ai") {
		t.Errorf("it did not come back on: %+v, %v", status, err)
	}
}
