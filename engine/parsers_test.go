package engine

import (
	"encoding/json"
	"strings"
	"testing"
)

var selectors = map[string]string{
	` @e12 `:                         `{"kind":"ref","value":"@e12"}`,
	`a[href="text=x"]`:               `{"kind":"css","value":"a[href=\"text=x\"]"}`,
	`(//a)[2]`:                       `{"kind":"xpath","value":"(//a)[2]"}`,
	`Text = Sign in`:                 `{"kind":"text","value":"Sign in"}`,
	`label="Say \"hi\""`:             `{"kind":"label","value":"Say \"hi\"","exact":true}`,
	`role=button[name="a]b"]`:        `{"kind":"role","value":"button","name":"a]b","exact":true}`,
	`role=link[name='x' i][checked]`: `{"kind":"role","value":"link","name":"x","states":{"checked":"true"}}`,
	`role=tab[name=Settings]`:        `{"kind":"role","value":"tab","name":"Settings"}`,
	``:                               "",
	`text=Remove >> nth=0`:           "",
	`@12`:                            "",
	`text=`:                          "",
	`role=[name=x]`:                  "",
	`role=button[name="x"`:           "",
	`role=button[colour=red]`:        "",
}

func TestSelectors(t *testing.T) {
	for text, want := range selectors {
		selector, err := ParseSelector(text)
		if got, _ := json.Marshal(selector); want == "" && KindOf(err) != BadRequest || want != "" && (string(got) != want || err != nil) {
			t.Errorf("%s is %s (%v), want %s", text, got, err, want)
		}
	}
}

func FuzzSelectors(f *testing.F) {
	for text := range selectors {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if selector, err := ParseSelector(text); err != nil && KindOf(err) != BadRequest || err == nil && selector.Value == "" {
			t.Fatalf("%q is %+v (%v)", text, selector, err)
		}
		if len(text) > mostSelector/3 {
			return
		}
		// Any name at all can be quoted.
		quoted := `role=button[name="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"]`
		if selector, err := ParseSelector(quoted); err != nil || *selector.Name != text {
			t.Fatalf("%s is %+v (%v)", quoted, selector, err)
		}
	})
}

func FuzzKeys(f *testing.F) {
	for _, text := range []string{"Enter", "ctrl+shift+k", "Control++", "+", "Shift+1", "é", "Control+", "\xff", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := ParseKey(text); err == nil && (key.name == "" || key.text != "" && key.modifiers&^shift != 0) {
			t.Fatalf("%q is %+v", text, key)
		}
	})
}

func TestAMaskMayReformatButNotChange(t *testing.T) {
	for _, c := range []struct {
		got, want string
		holds     bool
	}{
		{"(555) 123-4567", "5551234567", true}, {"+1 (555) 123-4567", "5551234567", true}, {"AB1 2CD", "ab12cd", true}, {"12/28", "1228", true},
		{"$1,234.50", "1234.5", true}, {"1.234,50 €", "1234.5", true}, {"(___) ___", "", true}, {"a b", " a\u00a0b ", true},
		{"12.34", "1234", false}, {"15", "1.5", false}, {"5", "-5", false}, {"123", "00123", false}, {"hello", "hello!", false},
		{"oldnew", "new", false}, {"", "x", false}, {"x", "", false}, {"caf", "café", false}, {"ok", "👍 ok", false},
	} {
		if holds(c.got, c.want) != c.holds {
			t.Errorf("a field that reads %q after %q: want %v", c.got, c.want, c.holds)
		}
	}
}

func TestDownloadNamesStayInTheirFolder(t *testing.T) {
	for name, want := range map[string]string{"../../x": "_.._x", "..": "download", ".bashrc": "bashrc", "a\u202egnp.exe": "a_gnp.exe", `c:\x`: "c__x", "résumé.pdf": "résumé.pdf"} {
		if got := cleanName(name); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}
