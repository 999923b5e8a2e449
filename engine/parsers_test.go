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

func TestDownloadNamesStayInTheirFolder(t *testing.T) {
	for name, want := range map[string]string{"../../x": "_.._x", "..": "download", ".bashrc": "bashrc", "a\u202egnp.exe": "a_gnp.exe", `c:\x`: "c__x", "résumé.pdf": "résumé.pdf"} {
		if got := cleanName(name); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}
