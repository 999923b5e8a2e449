package config

import (
	"errors"
	"os"
	"strings"
	"testing"

	"architect-tool/internal/home"
)

func homeWith(t testing.TB, config, env string) home.Dir {
	dir := home.Dir(t.TempDir())
	if err := errors.Join(os.WriteFile(dir.Path(FileName), []byte(config), 0o600), os.WriteFile(dir.Path(EnvName), []byte(env), 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestVariablesComeFromTheEnvironmentAndThenTheFile(t *testing.T) {
	t.Setenv("WHO", "shell")
	got, err := Load(homeWith(t, "\uFEFF{\r\n// mine\r\n\"profile\": \"${WHO}-${WHAT}\", \"headless\": true,\r\n}", "# note\r\nWHO=file\r\nexport WHAT=\"work\"\r\n"))
	if err != nil || got.Profile != "shell-work" || got.Window != "headless" {
		t.Fatalf("%+v (%v)", got, err)
	}
}

var faulty = map[string]string{
	"{\n\n  \"timeout\": \"soon\"\n}":            "duration",
	"{\n\n  \"profile\": \"${NOT_SET_HERE}\"\n}": "NOT_SET_HERE",
	"{\n\n  \"profile\": \"caf\xe9\"\n}":         "UTF-8",
	"{\n\n  \"encoding\": \"ansi\"\n}":           "windows-1252",
	"{\n\n  \"brwser\": 1\n}":                    `"browser"`,
	"{\n\n  \"profile\" \"x\"\n}":                "",
	"{\n\n  \"version\": 99, \"new\": 1\n}":      "newer",
}

func TestAFaultNamesItsLine(t *testing.T) {
	for text, want := range faulty {
		if _, err := Load(homeWith(t, text, "")); err == nil || !strings.Contains(err.Error(), "line 3") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestNoEncodingIsGuessed(t *testing.T) {
	const config = `{"profile": "${WHO}"}`
	if got, err := Load(homeWith(t, config, "# caf\xe9\nWHO=work\n")); err != nil || got.Profile != "work" {
		t.Errorf("a comment's bytes matter: %+v (%v)", got, err)
	}
	for _, dir := range []home.Dir{homeWith(t, config, "WHO=caf\xe9\n"), homeWith(t, "{\x00}\x00", "")} {
		if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), "line 1: this is not UTF-8") {
			t.Error(err)
		}
	}
}

func TestInitLoadsAndSetKeepsComments(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if created, err := Init(dir); len(created) != 2 || err != nil {
		t.Fatalf("%v (%v)", created, err)
	}
	first, _ := os.ReadFile(dir.Path(FileName))
	if err := Set(dir, "profile", "work"); err != nil || Set(dir, "browser", "nonsense") == nil {
		t.Fatal(err)
	}
	want := Default()
	want.Profile = "work"
	now, _ := os.ReadFile(dir.Path(FileName))
	if got, err := Load(dir); got != want || err != nil || strings.Count(string(now), "//") < strings.Count(string(first), "//")-1 {
		t.Fatalf("%+v (%v) from %s", got, err, now)
	}
}

func FuzzLoad(f *testing.F) {
	for text := range faulty {
		f.Add(text, "A='b\nNOT_SET_HERE=1")
	}
	f.Fuzz(func(t *testing.T, config, env string) {
		got, err := Load(homeWith(t, config, env))
		if _, explained := errors.AsType[*Error](err); err != nil && (!explained || got != Default()) {
			t.Fatalf("%+v (%v)", got, err)
		}
	})
}
