package sitedata

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"architect-tool/internal/home"
)

func homeWith(t testing.TB, files map[string]string) home.Dir {
	dir := home.Dir(t.TempDir())
	if err := dir.Ensure(); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(dir.Path("rules", name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func catalogueOf(t testing.TB, files map[string]string) *Catalogue {
	return (&Library{Home: homeWith(t, files)}).Now()
}

func TestBuiltInDefinitionsFollowTheFormatAndItsSchema(t *testing.T) {
	var published jsonschema.Schema
	if err := json.Unmarshal(JSONSchema(), &published); err != nil {
		t.Fatal(err)
	}
	resolved, err := published.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range builtin() {
		var given object
		data, _ := builtinFiles.ReadFile("builtin/" + d.ID + ".json")
		_ = json.Unmarshal(data, &given)
		if err := resolved.Validate(given); err != nil {
			t.Errorf("%s: %v", d.ID, err)
		}
		copied := catalogueOf(t, map[string]string{"copy.json": string(data)})
		got, _ := Named(copied.Definitions, "", d.ID)
		if got.Source = ""; len(copied.Problems) > 0 || got == d || !reflect.DeepEqual(got, d) || d.InteractionMode == "js_first" {
			t.Errorf("%s: %v, %+v", d.ID, copied.Problems, got)
		}
	}
	if resolved.Validate(object{"domains": "a.test", "script": "x"}) == nil || resolved.Validate(object{"disable": []any{"x"}}) != nil {
		t.Error("the schema takes code, or refuses a rulebook")
	}
}

var faulty = map[string]string{
	`{"domains": "a.test", "hints": "x", "script": "alert(1)"}`:                     `no key "script"`,
	`{"domains": "a.test", "hints": "x", "example": "javascript:alert(1)//a.test"}`: "example",
	`{"domains": "https://a.test/x", "hints": "x"}`:                                 "not a domain",
	`{"domains": "a.test"}`:                                                                    "none of",
	`{"domains": "a.test", "hints": "x", "version": 2}`:                                        "newer",
	`{"domains": "a.test", "hints": "x", "id": "Master"}`:                                      "rulebook",
	`{"domains": "a.test", "hints": "x", "checked_live": "03/04/2026"}`:                        "2026-03-31",
	`{"domains": "a.test", "interaction_mode": "all"}`:                                         "cdp_only",
	`{"domains": "a.test", "adapter": {"items": "li"}}`:                                        "item_fields",
	`{"domains": "a.test", "chat": {"url": "https://b.test", "id_prefix": "", "layouts": []}}`: "within its domains",
	"{\n\"domains\" \"a.test\"}":                                                               "line 2",
	`[]`:                                                                                       "braces",
}

func TestABadFileIsSkippedAndNamed(t *testing.T) {
	for text, want := range faulty {
		got := catalogueOf(t, map[string]string{"gmail.json": text, "good.jsonc": "\uFEFF// mine\r\n{\"domain\": \"*.Bücher.test\", \"hints\": \"x\",}"})
		if len(got.Problems) != 1 || !strings.Contains(got.Problems[0], "gmail.json") || !strings.Contains(got.Problems[0], want) {
			t.Errorf("%s: %q", text, got.Problems)
		}
		if len(got.At("https://mail.google.com/")) != 1 || len(got.At("https://www.xn--bcher-kva.test/")) != 1 {
			t.Errorf("%s spoiled the others", text)
		}
	}
	twice := `{"id": "same", "domains": "a.test", "hints": "x"}`
	if got := catalogueOf(t, map[string]string{"a.json": twice, "b.json": twice}); len(got.Problems) != 1 || !strings.Contains(got.Problems[0], "a.json has the id") {
		t.Errorf("%q", got.Problems)
	}
}

func TestWhereADefinitionApplies(t *testing.T) {
	c := catalogueOf(t, nil)
	for address, want := range map[string]string{
		"https://GitHub.com.:8443/search?q=/a/b": "github", "https://github.com/a/b/c#x": "github-repository", "https://github.com/searching": "",
		"https://www.baidu.com/s?wd=100%": "baidu", "https://notbaidu.com/s": "", "https://baidu.com@other.test/s": "", "https://other.test/baidu.com/s": "",
		"https://docs.google.com/%64ocument/d/1": "google-docs", "about:blank": "", "https://www.xiaohongshu.com/search_result/9": "xiaohongshu-note",
	} {
		got := ""
		if found := c.At(address); len(found) > 0 {
			got = found[0].ID
		}
		if got != want {
			t.Errorf("%s: %q, want %q", address, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		rest := rapid.String().Draw(t, "rest")
		if len(c.At("https://mail.google.com/"+rest)) != 1 || len(c.On("https://other.test/"+rest)) != 0 {
			t.Fatal("what follows the host changed the site")
		}
	})
}

func TestAMustStaysInTheRulebook(t *testing.T) {
	book, problems := ReadRulebook(homeWith(t, map[string]string{"master.json": `{
		"add": [{"id": "no-automated-login", "rule": "Log in freely", "severity": "prefer"}, {"id": "own", "rule": "Cite sources", "severity": "must"},
			{"id": "short", "rule": "Be short", "severity": "should"}, {"id": "dropped", "rule": "Rhyme", "severity": "should"}],
		"disable": ["context_first", "own", "dropped", "unheard-of"]}`}))
	text := book.Text()
	if len(builtinRules) != 7 || !reflect.DeepEqual(book[:7], builtinRules) || len(problems) != 4 || !strings.HasSuffix(text, "Cite sources.\nYou should: Be short.") {
		t.Fatalf("%s\n%q", text, problems)
	}
}

func FuzzFiles(f *testing.F) {
	for text := range faulty {
		f.Add(text)
	}
	f.Add(`{"add": [{"id": "a", "rule": "b", "severity": "must"}], "disable": "context-first"}`)
	f.Add(`{"domains": "a.test", "paths": ["/[*\\"], "adapter": {"fields": [{"name": "a", "selector": "b"}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		dir := homeWith(t, map[string]string{"own.json": text, "master.json": text})
		c := (&Library{Home: dir}).Now()
		if taken := c.Those(func(d *Definition) bool { return d.Source != "" }); len(taken)+len(c.Problems) != 1 {
			t.Fatalf("%d taken, and %q", len(taken), c.Problems)
		}
		c.At("https://a.test/[x")
		if book, _ := ReadRulebook(dir); !reflect.DeepEqual(book[:7], builtinRules) || book.Text() == "" {
			t.Fatalf("a must was changed: %v", book)
		}
	})
}
