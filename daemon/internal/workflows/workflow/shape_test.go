package workflow

import (
	"strings"
	"testing"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
)

func TestAWriteOfAnotherShapeIsStrange(t *testing.T) {
	const site = "https://shop.example"
	for _, c := range []struct {
		shown, now           string
		otherData, isStrange bool
	}{
		{"POST /orders/*/archive", "POST /orders/17/archive", false, false},
		{"POST /orders/*/archive", "POST /orders/17/delete", true, true},
		{"POST /orders/*", "DELETE /orders/17", true, true},
		{"POST /firms/acme/notes", "POST /firms/umbrella/notes", false, true},
		{"POST /firms/acme/notes", "POST /firms/umbrella/notes", true, false},
		{"PUT /firms/acme", "PUT /firms/bolt", true, false},
		{"POST /firms/acme", "POST /firms/umbrella", true, false},
		{"POST /firms/save", "POST /firms/drop", true, true},
		{"POST /archive/*", "POST /delete/12", true, true},
		{"POST /orders/*/archive/", "POST /orders/5/delete/", true, true},
		{"POST /orders/*/archive", "POST /orders/5/sperren", false, true},
		{"PUT /users/*/disable", "PUT /users/7/enable", true, true},
		{"POST /save", "POST /ping", false, false},
	} {
		method, path, _ := strings.Cut(c.shown, " ")
		step := Step{Outcomes: []Outcome{{Writes: []Write{{Method: method, Path: path}}}}}
		step.Target = &match.Target{Rivals: []string{"Sperren"}}
		known := (&Workflow{}).KnownWrites(step, Data{"sperren": true}, site+"/firms/umbrella", c.otherData)
		known.AddBackground([]engine.Request{{Method: "POST", URL: site + "/ping"}})
		method, path, _ = strings.Cut(c.now, " ")
		if _, _, isStrange := known.Judge(engine.Request{Method: method, URL: site + path}); isStrange != c.isStrange {
			t.Errorf("%+v: got the opposite", c)
		}
	}
}
