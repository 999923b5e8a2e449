package workflow

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"architect-tool/engine"
)

func TestAValueStaysData(t *testing.T) {
	values := Values{"v": `a"b'c {{w}} &/`, "n": "12", "w": "never"}
	for template, want := range map[[2]string]string{
		{"text", "<{{ v }}>"}:                  `<a"b'c {{w}} &/>`,
		{"url", "https://x.example/?q={{v}}"}:  "https://x.example/?q=a%22b%27c%20%7B%7Bw%7D%7D%20%26%2F",
		{"selector", `[title="{{v}}"]`}:        `[title="a\"b'c {{w}} &/"]`,
		{"selector", "text={{v}}"}:             `text=a"b'c {{w}} &/`,
		{"selector", "#row-{{v}}"}:             `#row-a\"b\'c\ \{\{w\}\}\ \&\/`,
		{"expr", "f({{n}}, '{{w}}', {{w}})"}:   `f(12, 'never', "never")`,
		{"text", "{{secret.KEY}} {{unknown}}"}: "{{secret.KEY}} {{unknown}}",
	} {
		if got := values.Params(map[string]any{template[0]: template[1]})[template[0]]; got != want {
			t.Errorf("%s %s is %s, want %s", template[0], template[1], got, want)
		}
	}
}

func FuzzFill(f *testing.F) {
	for _, seed := range []string{"plain", `"]; x`, `\`, "a&b=c#d", "${x}`", "</script>\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if value != strings.ToValidUTF8(value, "") || len(value) > 500 {
			return
		}
		filled := Values{"v": value}.Params(map[string]any{"url": "https://x.example/?q={{v}}&r=1", "selector": `role=button[name="{{v}}"]`, "expr": `"{{v}}"`})
		if parsed, err := url.Parse(filled["url"].(string)); err != nil || parsed.Query().Get("q") != value || parsed.Query().Get("r") != "1" {
			t.Errorf("the address is %s", filled["url"])
		}
		if selector, err := engine.ParseSelector(filled["selector"].(string)); err != nil || *selector.Name != value {
			t.Errorf("the selector is %s: %v", filled["selector"], err)
		}
		if script := filled["expr"].(string); strings.ContainsAny(script[1:len(script)-1], "\"'`$<\n") {
			t.Errorf("the script is %s", strconv.Quote(script))
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"variables":["a",{"name":"b","secret":true}],"steps":[{"action":"type","params":{"text":"{{a}}"},"target":{"name":"x"},"expect":{"kind":"text_present","text":"y"}}]} // note`))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := Parse(data)
		if err != nil {
			return
		}
		again, err := Parse(w.Encode())
		if err != nil || len(again.Sentences()) != len(w.Steps) {
			t.Errorf("what was read cannot be read again: %v\n%s", err, w.Encode())
		}
	})
}

func TestACheckOfARefIsRefused(t *testing.T) {
	_, err := Parse([]byte(`{"name": "a", "steps": [{"action": "reload", "expect": [{"kind": "locator_hidden", "value": "@e1"}]}]}`))
	if err == nil || !strings.Contains(err.Error(), "checks the ref @e1") {
		t.Fatal(err)
	}
}

func TestAWaitSaysWhatItIsFor(t *testing.T) {
	for key, want := range map[string]string{"text": "Wait for “paid”", "url": "Wait for the address “paid”", "selector": "Wait for “paid”"} {
		if got := (Step{Action: "wait_for", Params: map[string]any{key: "paid"}}).Sentence(); got != want {
			t.Errorf("with %s: %s", key, got)
		}
	}
}
