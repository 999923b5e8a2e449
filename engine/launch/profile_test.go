package launch

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAProfileKeepsToItsBuildAndKeyStore(t *testing.T) {
	dir := t.TempDir()
	brave, edge := program(t, "brave-browser"), program(t, "microsoft-edge")
	open := func(path, desktop string) (*profile, error) {
		return openProfile(Options{Path: path, UserDataDir: filepath.Join(dir, "profile"), Headless: true, Env: []string{"XDG_CURRENT_DESKTOP=" + desktop, busVariable + "=unix:path=/none"}})
	}
	first, err := open(brave, "GNOME")
	if err != nil {
		t.Fatal(err)
	}
	leaveProfile(t, first)
	if again, err := open("", "KDE"); err != nil || again.pin != first.pin {
		t.Errorf("%+v became %+v (%v)", first, again, err)
	}
	if _, err := open(edge, "GNOME"); err == nil || !strings.Contains(err.Error(), "sign it out") {
		t.Errorf("another build opened it: %v", err)
	}
}

// leaveProfile does what a browser that has answered does.
func leaveProfile(t *testing.T, p *profile) {
	t.Helper()
	process := &Process{Path: p.Browser, profile: p}
	if err := errors.Join(os.WriteFile(filepath.Join(p.dataDir, "Last Version"), nil, 0o600), process.Pin()); err != nil {
		t.Fatal(err)
	}
}

// program is a file that can be found and run, and is no browser.
func program(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyABrowserThatHasRunIsPinned(t *testing.T) {
	right, wrong := program(t, "brave"), program(t, "calculator")
	o := Options{UserDataDir: t.TempDir(), Headless: true}
	open := func(path string) *profile {
		o.Path = path
		p, err := openProfile(o)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	expectPinned := func(want string) {
		t.Helper()
		if got := readPin(o.UserDataDir, nil); got.Browser != want || got.Borrowed {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
	never := open(wrong)
	expectPinned("")
	if err := never.write(o.UserDataDir); err != nil { // Earlier programs pinned it at once.
		t.Fatal(err)
	}
	expectPinned("")
	leaveProfile(t, open(right))
	open(wrong)
	expectPinned(right)
}
