package daemon_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func greeter(t *testing.T, c kit.Caller, site *kit.Site) {
	t.Helper()
	steps := []P{{"action": "navigate", "params": P{"url": site.URL + "/{{name}}"}}}
	c.Do("save_workflow", P{"name": "greet", "variables": []string{"name"}, "steps": steps})
}

func itemsFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "items.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALegacyEncodingIsNamedAndNeverGuessed(t *testing.T) {
	t.Parallel()
	c := callerOn(t, private(t), action.Owner, "files", action.BrowserChoice{})
	site := kit.NewSite(t, map[string]string{"/Wałęsa": "Hello", "/Café": "Hello", "/Zoë": "Hello"})
	greeter(t, c, site)
	polish, mac := itemsFile(t, "name\nWa\xb3\xeasa\n"), itemsFile(t, "name\nCaf\x8e\n")

	c.Fail(action.BadRequest, "dispatch", P{"script": "greet", "items_file": polish}).Has("line 2 is not UTF-8", "the setting encoding")
	c.Fail(action.BadRequest, "dispatch", P{"script": "greet", "items_file": polish, "encoding": "polish"}).Has("no encoding", "windows-1250")
	c.Do("preview_items", P{"script": "greet", "items_file": polish}).Has(`"row":"Wałęsa"`, `"count":0`)

	c.Do("set_settings", P{"encoding": "windows-1250"})
	c.Do("dispatch", P{"script": "greet", "items_file": polish})
	c.Do("dispatch", P{"script": "greet", "items_file": mac, "encoding": "macintosh"})
	c.Do("dispatch", P{"script": "greet", "items_file": itemsFile(t, "name\nZoë\n")})
	for _, path := range []string{"/Wałęsa", "/Café", "/Zoë"} {
		if site.Hits(path) != 1 {
			t.Errorf("%s was opened %d times", path, site.Hits(path))
		}
	}
}

func TestAValueThatAllItemsShareCountsForEach(t *testing.T) {
	t.Parallel()
	c := callerOn(t, private(t), action.Owner, "files", action.BrowserChoice{})
	steps := []P{{"action": "navigate", "params": P{"url": "about:blank"}}, {"action": "type", "params": P{"selector": "input", "text": "{{name}}{{note}}"}}}
	c.Do("save_workflow", P{"name": "note", "variables": []string{"name", "note"}, "steps": steps})
	c.Fail(action.TooLarge, "dispatch", P{
		"script": "note", "items_file": itemsFile(t, "name\n"+strings.Repeat("a\n", 1000)), "vars": P{"note": strings.Repeat("x", 1<<20)}, "dry_run": true,
	}).Has("over 50 MB")
}
