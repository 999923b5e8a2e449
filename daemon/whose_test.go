package daemon_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestAutofillNeedsEvidenceThatAFieldIsThePersons(t *testing.T) {
	t.Parallel()
	dir := private(t)
	writeIn(t, dir, "answers.jsonc", `{"First name": "Ada", "Last name": "King", "Email": "a@b.c", "Phone": "123", "Address": "1 Lane",
		"City": "Bath", "Postcode": "B1", "Company": "Engines"}`)
	c := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	field, button := regexp.MustCompile(`\[(-?)([^:\]]+)(?::((?:[^\[\]]|\[\w+\])+))?\]`), regexp.MustCompile(`\{(.+?)\}`)
	site := kit.NewSite(t, nil)
	site.HandleFunc("/page", func(w http.ResponseWriter, r *http.Request) {
		page, _ := url.QueryUnescape(r.URL.RawQuery)
		fmt.Fprint(w, "<!doctype html><meta charset=utf-8>"+page)
	})
	for line := range strings.Lines(formFile(t, "whose.txt")) {
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		var want, got []string
		page := field.ReplaceAllStringFunc(button.ReplaceAllString(line, "<button>$1</button>"), func(written string) string {
			parts := field.FindStringSubmatch(written)
			if parts[1] == "-" {
				want = append(want, parts[2])
			}
			return fmt.Sprintf(`<div><label>%s <input name="%s"></label></div>`, parts[2], parts[3])
		})
		c.Go(site.URL + "/page?" + url.QueryEscape(page))
		// A plan makes autofill's decisions without the time that typing takes.
		reply := c.Do("plan", P{"forms": c.Do("detect_forms", nil).Result})
		for _, left := range kit.Result[filledForm](reply).Left {
			got = append(got, left.Label)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%sleft %v", line, kit.Result[filledForm](reply).Left)
		}
	}
}

func TestAutofillTakesBackAnAnswerThatBreaksTheFieldsRule(t *testing.T) {
	writeIn(t, shared, "answers.jsonc", `{"Postcode": "SW1Y 4JH", "Age": 12, "City": "Bath"}`)
	c, _ := open(t, `<form><label>Postcode <input name=a pattern="\d{5}"></label><label>Age <input name=b type=number min=18></label>
		<label>City <input name=c></label></form>`)
	c.Do("autofill", nil).Has("Filled 1:", `"Postcode": The answer breaks its rule`, `"Age": The answer breaks its rule`)
	c.Is("String(new URLSearchParams(new FormData(document.forms[0])))", `"a=&b=&c=Bath"`)
}
