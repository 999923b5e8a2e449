package action

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func checked(line string) (string, error) {
	request, err := ParseRequest([]byte(line))
	if err != nil {
		return "", err
	}
	spec, err := Lookup(Catalogue(), request.Action)
	if err != nil {
		return "", err
	}
	params, err := paramsOf(&request, spec)
	if err == nil {
		params, err = spec.Check(params)
	}
	encoded, _ := json.Marshal(params)
	return spec.Name + " " + string(encoded), err
}

func TestRequestsAreReadAsTheyWereMeant(t *testing.T) {
	for line, want := range map[string]string{
		`{"name":"browser_Click","arguments":{"REF":"@e1","double":"true"}}`:               `click {"double":true,"selector":"@e1"}`,
		"\uFEFF" + `{"action":"insertText","params":{"text":12345678901234567890}}`:        `insert_text {"text":"12345678901234567890"}`,
		`{"action":"get-page-info","params":{"maxTokens":"50","cursor":null}}`:             `read_page {"max_tokens":50}`,
		`{"action":"fill_form","params":{"fields":"[{\"ref\":\"a\",\"value\":true}]"}}`:    `fill_form {"fields":[{"selector":"a","value":["true"]}]}`,
		`{"action":"navigate","params":{"url":"x","timeout":5000,"request_id":"once"}}   `: `navigate {"url":"x"}`,
	} {
		if got, err := checked(line); got != want || err != nil {
			t.Errorf("%s is %s (%v), want %s", line, got, err, want)
		}
	}
}

func TestBadRequestsNameTheCauseAndNoValue(t *testing.T) {
	for line, want := range map[string]string{
		`{"action":"type","params":{"text":"private"`: "not valid JSON",
		`["private"]`:                                  "not a JSON object",
		`{"params":{"text":"private"}}`:                "action is missing",
		`{"action":"tpye"}`:                            "nearest is type",
		`{"action":"type","params":{"txt":"private"}}`: `nearest is "text"`,
		`{"action":"type","params":{"ref":"a","selector":"b","text":"private"}}`:    "twice",
		`{"action":"type","params":{"selector":"b","text":"x","submit":"private"}}`: "true or false",
		`{"action":"tabs","params":{"op":"private"}}`:                               "one of list",
		`{"action":"type","params":"private"}`:                                      "must be an object",
	} {
		_, err := checked(line)
		if err == nil || !strings.Contains(AsError(err).Text(), want) || strings.Contains(AsError(err).Text(), "private") {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}

func FuzzRequests(f *testing.F) {
	for _, spec := range Catalogue() {
		for _, field := range spec.Params {
			f.Add(`{"id":1,"action":"` + spec.Name + `","params":{"` + field.Name + `":"[1]"}}`)
		}
	}
	f.Add(`{"action":"batch","params":{"steps":[{"action":"click","params":{"ref":1e999}}]}}`)
	f.Fuzz(func(t *testing.T, line string) {
		first, err := checked(line)
		if err != nil {
			if failure := AsError(err); failure.Code == Internal || failure.Hint == "" {
				t.Fatalf("%q: %+v", line, failure)
			}
			return
		}
		// What has been accepted means the same when it is sent again.
		name, params, _ := strings.Cut(first, " ")
		if second, err := checked(`{"action":"` + name + `","params":` + params + `}`); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%q was %s, and then %s (%v)", line, first, second, err)
		}
	})
}
