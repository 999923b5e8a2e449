package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAProfileKeepsToItsBuildAndKeyStore(t *testing.T) {
	dir := t.TempDir()
	brave, edge := filepath.Join(dir, "brave-browser"), filepath.Join(dir, "microsoft-edge")
	for _, path := range []string{brave, edge} {
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	open := func(path, desktop string) (*profile, error) {
		return openProfile(Options{Path: path, UserDataDir: filepath.Join(dir, "profile"), Headless: true, Env: []string{"XDG_CURRENT_DESKTOP=" + desktop, busVariable + "=unix:path=/none"}})
	}
	first, err := open(brave, "GNOME")
	if err != nil {
		t.Fatal(err)
	}
	if again, err := open("", "KDE"); err != nil || again.pin != first.pin {
		t.Errorf("%+v became %+v (%v)", first, again, err)
	}
	if _, err := open(edge, "GNOME"); err == nil || !strings.Contains(err.Error(), "sign it out") {
		t.Errorf("another build opened it: %v", err)
	}
}
