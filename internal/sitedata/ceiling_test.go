package sitedata

import "testing"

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
