package sitedata

import (
	"os"
	"testing"

	"architect-tool/internal/home"
)

func TestAFolderOfRulesThatIsOutOfReachLiftsNoLimit(t *testing.T) {
	library := &Library{Home: home.Dir(t.TempDir())}
	if err := os.WriteFile(library.Home.Path("config.jsonc"), []byte(`{"rules_dir": "team"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := library.Now().CeilingAt("https://bank.test/"); got.Mode != noInput || got.Rule != "team" {
		t.Errorf("while the folder is missing, the ceiling is %+v", got)
	}
	if err := os.Mkdir(library.Home.Path("team"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got := library.Now().CeilingAt("https://bank.test/"); got.Mode != "" {
		t.Errorf("once it is back, the ceiling is %+v", got)
	}
}

func TestABrokenFileKeepsItsLimit(t *testing.T) {
	for text, want := range map[string][2]string{
		`{"domains": ["bank.test"], "interaction_mode": "denied", "hint_s": 1, "x": 2}`: {noInput, ""},
		"{\n\"domains\": [\"*.Bank.test\"]\n\"interaction_mode\": \"denied\"}":          {noInput, ""},
		`{"domains": "https://bank.test/pay", "interaction_mode": "cdp_only"}`:          {noScripts, ""},
		`{"domains": "bank.test", "interaction_mode": "deny"}`:                          {noInput, ""},
		`{"domains": "bank.test", "interacton": "denied"}`:                              {noInput, ""},
		`{"sites": "bank.test", "interaction_mode": "denied"}`:                          {noInput, noInput},
		`{"domains": "bank.test", "hints": "Use dark mode", "script": "x"}`:             {"", ""},
		`{"domains": "bank.test", "interaction_mode": "js_first", "script": "x"}`:       {"", ""},
	} {
		c := catalogueOf(t, map[string]string{"bank.json": text})
		got := [2]string{c.CeilingAt("https://www.bank.test/").Mode, c.CeilingAt("https://shop.test/").Mode}
		if got != want || len(c.Problems) != 1 {
			t.Errorf("%s: %q, want %q (%q)", text, got, want, c.Problems)
		}
	}
}

func TestACeilingWithPathsRulesOutScriptsOnAllItsSite(t *testing.T) {
	c := catalogueOf(t, map[string]string{"bank.json": `{"domains": "bank.test", "paths": ["/pay"], "interaction_mode": "denied"}`})
	for address, want := range map[string]string{
		"https://bank.test/pay/1": noInput, "https://bank.test/news": noScripts, "https://docs.google.com/other": noScripts, "https://shop.test/pay": "",
	} {
		if got := c.CeilingAt(address).Mode; got != want {
			t.Errorf("%s: %q, want %q", address, got, want)
		}
	}
}
