package workflow

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"architect-tool/daemon/internal/core/table"
)

func drawSteps(t *rapid.T, depth int) string {
	steps := make([]string, rapid.IntRange(1, 3).Draw(t, "steps"))
	for i := range steps {
		switch kind := rapid.IntRange(0, min(depth, 1)*3).Draw(t, "kind"); kind {
		case 1:
			steps[i] = fmt.Sprintf(`{"forEach": {"rows": "tr"}, "steps": %s}`, drawSteps(t, depth-1))
		case 2:
			steps[i] = fmt.Sprintf(`{"if": {"kind": "text_present", "text": "<"}, "steps": %s, "else": %s}`, drawSteps(t, depth-1),
				drawSteps(t, depth-1))
		default:
			steps[i] = `{"name": "reload"}`
		}
	}
	return "[" + strings.Join(steps, ",") + "]"
}

func TestBlocksOutlastTheirFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, err := Parse([]byte(`{"steps": ` + drawSteps(t, 3) + `}`))
		if err != nil {
			t.Fatal(err)
		}
		again, err := Parse(w.Encode())
		if err != nil || !reflect.DeepEqual(again.Sentences(), w.Sentences()) {
			t.Fatal(err, string(w.Encode()))
		}
		for i := range w.Steps {
			if next := w.Steps.Next(i); next <= i && next != w.Steps.LoopAround(i) || next < len(w.Steps) && next > i &&
				w.Steps[next].Depth > w.Steps[i].Depth {
				t.Fatalf("step %d leads to %d", i, next)
			}
		}
	})
}

func TestBlocksThatMakeNoSenseAreRefused(t *testing.T) {
	const body = `"steps": [{"action": "reload"}]`
	for step, cause := range map[string]string{
		`{"for_each": {"rows": "tr"}}`:                                                               "must have steps",
		`{"for_each": {"rows": "@e1"}, ` + body + `}`:                                                "by a ref",
		`{"for_each": {"rows": "tr"}, "steps": [{"action": "reload", "prams": {}}]}`:                 "prams",
		`{"if": {"kind": "more", "value": "3"}, ` + body + `}`:                                       "compares nothing",
		`{"if": {"kind": "equals", "of": "{{row.a}}", "value": "3"}, ` + body + `}`:                  "not among the variables",
		`{"if": {"kind": "page_reacts"}, ` + body + `}`:                                              "what a step caused",
		strings.Repeat(`{"for_each": {"rows": "tr"}, "steps": [`, 2000) + strings.Repeat("]}", 2000): "nested",
	} {
		if _, err := Parse([]byte(`{"steps": [` + step + `]}`)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60s: %v", step, err)
		}
	}
}

func TestValuesAreComparedAsWhatTheyAre(t *testing.T) {
	for question, want := range map[string]string{
		"Unpaid|equals|unpaid": "true", "Unpaid|equals|Paid": "false", "£12.50|equals|12.5": "true", "007|equals|7": "false",
		"1.234,50|more|999": "true", "9|less|10": "true", "—|less|10": "false", "many|more|3": "error", "1,234|more|5": "error",
		"31/01/2026|before|2026-02-01": "true", "03/04/2026|after|2025-12-31": "true", "03/04/2026|after|2026-03-20": "error",
	} {
		parts := strings.Split(question, "|")
		holds, err := Check{Of: parts[0], Kind: parts[1], Value: parts[2]}.Compare(Notations{})
		if got := map[bool]string{true: fmt.Sprint(holds), false: "error"}[err == nil]; got != want {
			t.Errorf("%s: %s", question, got)
		}
	}
	dayFirst := Notations{Of: table.NotationOf("25/04/2026")}
	if holds, _ := (Check{Of: "03/04/2026", Kind: "after", Value: "2026-03-20"}).Compare(dayFirst); !holds {
		t.Error("its column has the day first")
	}
}
