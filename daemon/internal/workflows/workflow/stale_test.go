package workflow

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"architect-tool/engine"
)

const shopPage = "https://shop.example/orders"

func isHeld(values Values, path, body string) bool {
	flow := Workflow{Variables: []Variable{{Name: "firm", Example: "Acme Ltd"}, {Name: "note", Example: "Urgent"}}}
	step := Step{Outcomes: []Outcome{{Writes: []Write{{Method: "POST", Path: "/orders/*", Carries: []string{"{{firm}}"}}}}}}
	for _, swap := range flow.Swaps(step, values) {
		if swap.MissedBy(engine.Request{Method: "POST", URL: "https://shop.example" + path, RequestBody: body}, shopPage) != "" {
			return true
		}
	}
	return false
}

func TestAWriteWithTheDemonstrationsValueIsHeld(t *testing.T) {
	other := Values{"firm": "Müller & Co"}
	for body, want := range map[string]bool{
		"firm=Acme+Ltd":        true,
		`{"firm":"ACME LTD"}`:  true,
		"firm=Acme%20Ltd&x=%":  true,
		`{"Acme Ltd":1}`:       false,
		"Acme+Ltd=1":           false,
		"firm=17":              false,
		"firm=Acme+Ltda":       false,
		"Acme Ltd,Müller & Co": false,
		`["Acme Ltd","<b>M\u00fcller</b> &amp; Co"]`: false,
	} {
		if isHeld(other, "/orders/7", body) != want {
			t.Errorf("%s: want %v", body, want)
		}
	}
	if isHeld(other, "/drafts", "firm=Acme+Ltd") || isHeld(Values{"firm": "Bolt", "note": "Was Acme Ltd"}, "/orders/7", "note=Was+Acme+Ltd") {
		t.Error("a write was held that has its own reason for the value")
	}
}

func TestAWriteWhoseValueThePageHasChangedIsHeld(t *testing.T) {
	flow := Workflow{Variables: []Variable{{Name: "entry", Example: "14"}}}
	step := Step{Outcomes: []Outcome{{Writes: []Write{{Method: "POST", Path: "/orders", Verbatim: []Field{{"n", "{{entry}}"}}}}}}}
	for _, c := range []struct {
		typed, body string
		isHeld      bool
	}{
		{"250", "n=99", true}, {"250", `{"n":99}`, true}, {"12.5", "n=12%2C50", false}, {"3", "n=1&n=3", false}, {"3", "m=4", false},
		{"Hi Bob\nSee you", "n=Hi+Bob", true}, {"Café Münch", "n=Caf%E9+M%FCnch", false}, {"tom & jerry", "n=TOM+%26amp%3B+JERRY", false},
		{"5 March 2027", "n=2027-03-05", false}, {"https://example.com", "n=example.com", false},
	} {
		sent := engine.Request{Method: "POST", URL: shopPage, RequestBody: c.body}
		instead := flow.Swaps(step, Values{"entry": c.typed})[0].MissedBy(sent, shopPage)
		if instead != "" != c.isHeld {
			t.Errorf("%q as %s: %q", c.typed, c.body, instead)
		}
	}
}

func FuzzAWriteWithTheNewValueLeaves(f *testing.F) {
	for _, seed := range []string{"Müller & Co", "100% <b>", "two\nlines", `a\nb "c"`, "山田 太郎", "1+1%41", "A+0&0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		value = strings.ToValidUTF8(value, "")
		asJSON, _ := json.Marshal([]string{"Acme Ltd", value})
		for _, body := range []string{string(asJSON), url.Values{"was": {"Acme Ltd"}, "firm": {value}}.Encode()} {
			if isHeld(Values{"firm": value}, "/orders/7", body) {
				t.Errorf("%s was held", body)
			}
		}
	})
}
