package observe

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"architect-tool/engine"
)

const site = "https://example.com/"

func on(what, kind, role, name string, values ...string) event {
	met := &engine.Encounter{Sight: engine.Sight{Kind: kind, Role: role, Name: name, Looks: engine.Looks{Tag: "input", Opens: role == "combobox"}}}
	return event{Observed: engine.Observed{Type: what, Node: name, Encounter: met, Values: values}}
}

func click(role, name string) event  { return on("click", "press", role, name) }
func typed(name, value string) event { return on("fill", "text", "textbox", name, value) }
func key(name string) event          { return event{Observed: engine.Observed{Type: "key", Key: name}} }
func appears(lines ...string) event {
	return event{Observed: engine.Observed{Type: "page"}, Added: lines}
}

func goes(lines ...string) event {
	return event{Observed: engine.Observed{Type: "page"}, Removed: lines}
}

func enterIn(field string) event {
	e := on("key", "text", "textbox", field)
	e.Key = "Enter"
	return e
}

func atCaret(value string) event {
	e := typed("", value)
	e.Caret, e.Append = true, true
	return e
}

func notes(lines ...string) event {
	e := appears(lines...)
	e.Noticed = lines
	return e
}

var write = event{Observed: engine.Observed{Type: "request", Method: "POST", Status: 200}}

func traceOf(events ...event) *trace {
	t := &trace{meta: meta{Task: "task", StartURL: site}}
	for i, e := range events {
		if e.URL, e.Time = site, t.Started.Add(time.Duration(i+1)*100*time.Millisecond); e.Type == "request" {
			t.requests = append(t.requests, e)
		} else {
			t.events = append(t.events, e)
		}
	}
	return t
}

func TestStepsAndVariables(t *testing.T) {
	for name, c := range map[string]struct {
		events           []event
		steps, variables string
	}{
		"a press into a field":     {[]event{on("click", "text", "textbox", "City"), typed("City", "Oslo")}, "type", "city=Oslo"},
		"a value that is redone":   {[]event{typed("City", "Olso"), typed("Street", "High"), typed("City", "Oslo")}, "type type", "street=High city=Oslo"},
		"Tab between fields":       {[]event{typed("City", "Oslo"), key("Tab"), typed("Street", "High")}, "type type", "city=Oslo street=High"},
		"Enter in a field":         {[]event{typed("City", "Oslo"), key("Enter")}, "type", "city=Oslo"},
		"Enter on a suggestion":    {[]event{typed("City", "Os"), appears("Oslo", "Ostend"), enterIn("City")}, "type press_key", "city=Os"},
		"a stray press":            {[]event{click("generic", "Welcome"), key("Escape"), click("button", "Save")}, "click", ""},
		"a repeated value":         {[]event{typed("Email", "a@example.com"), typed("Repeat email", "a@example.com")}, "type type", "email=a@example.com"},
		"an item of a dropdown":    {[]event{click("combobox", "Country"), appears("Norway"), click("treeitem", "Norway")}, "click click", "country=Norway"},
		"an item of a tree":        {[]event{click("treeitem", "Europe"), appears("Norway"), click("treeitem", "Norway")}, "click click", ""},
		"a dropdown's search box":  {[]event{click("combobox", "Country"), typed("", "Norw")}, "click type", "country=Norw"},
		"the press that places it": {[]event{click("generic", "Code"), atCaret("one")}, "click insert_text", "value=one"},

		"typing in a code editor": {[]event{click("generic", "Code"), key("ControlOrMeta+a"), atCaret("one"), key("Enter"), atCaret("two")},
			"click press_key insert_text press_key insert_text", "value=one second_value=two"},
	} {
		w := compile(traceOf(c.events...), nil, false)
		var steps, variables []string
		for _, step := range w.Steps[1:] {
			steps = append(steps, step.Action)
		}
		for _, v := range w.Variables {
			variables = append(variables, v.Name+"="+v.Example)
		}
		if strings.Join(steps, " ") != c.steps || strings.Join(variables, " ") != c.variables {
			t.Errorf("%s: steps %v, variables %v", name, steps, variables)
		}
	}
}

func TestChecksOfLastStep(t *testing.T) {
	save := click("button", "Save")
	for name, c := range map[string]struct {
		events []event
		want   string
	}{
		"a confirmation":         {[]event{save, write, appears("Saved")}, "no_request_fails, says saved"},
		"one with no request":    {[]event{save, appears("Order 12 saved")}, "page_says order … saved"},
		"a marked message":       {[]event{typed("City", "Oslo"), save, notes("Oslo steht")}, "text_appears {{city}}, page_says … steht"},
		"a marked count":         {[]event{save, goes("2 Einträge"), notes("3 Einträge")}, ""},
		"a denied one":           {[]event{save, appears("Nicht gespeichert")}, "text_present Nicht gespeichert"},
		"a value that is listed": {[]event{typed("City", "Oslo"), save, appears("Oslo")}, "text_appears {{city}}"},
		"a form that is sent":    {[]event{save, write, goes("Weekly digest")}, "request_succeeds, no_request_fails"},
		"a list that closes":     {[]event{save, goes("Austria")}, "text_disappears Austria"},
		"what a part brought up": {[]event{typed("Country", "Norw"), click("option", "Norway"), appears("×Norway")}, ""},
		"a passing message":      {[]event{save, write, appears("Saving…")}, "request_succeeds, no_request_fails"},
	} {
		steps := compile(traceOf(c.events...), nil, false).Steps
		var checks []string
		for _, check := range steps[len(steps)-1].Expect {
			checks = append(checks, strings.TrimSpace(check.Kind+" "+check.Value))
		}
		for _, outcome := range steps[len(steps)-1].Outcomes {
			for _, wording := range outcome.Says {
				checks = append(checks, "says "+wording)
			}
		}
		if got := strings.Join(checks, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAWriteThatComesLateIsStillThePresses(t *testing.T) {
	shown := traceOf(click("button", "Approve"), on("click", "text", "textbox", "City"), write, typed("City", "Oslo"))
	if steps := compile(shown, nil, false).Steps; len(steps[1].Outcomes) == 0 {
		t.Errorf("no outcome in %+v", steps[1])
	}
}

func TestARecordsOwnTextIsNoCheck(t *testing.T) {
	opened := appears("Simmer gently.")
	shown := traceOf(typed("Dish", "Soup"), appears("Soup", "All dishes"), enterIn("Dish"), opened, click("button", "Add"))
	shown.events[3].URL += "?dish=Soup"
	if got := compile(shown, nil, false).Steps[2].Expect; len(got) != 1 || got[0].Value != "{{dish}}" {
		t.Errorf("it checks %+v", got)
	}
}

// Pairs are of equals and in order, and a list with some members left out is paired in full.
func TestAlign(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		all := make([]string, dice.IntN(12))
		for i := range all {
			all[i] = string(rune('a' + dice.IntN(4)))
		}
		some := slices.DeleteFunc(slices.Clone(all), func(string) bool { return dice.IntN(3) == 0 })
		pairs, last := align(all, some), -1
		for i := range all {
			if j, paired := pairs[i]; paired && (j <= last || all[i] != some[j]) {
				t.Fatalf("%v and %v: %v", all, some, pairs)
			} else if paired {
				last = j
			}
		}
		if len(pairs) != len(some) {
			t.Fatalf("%v and %v: only %v", all, some, pairs)
		}
	}
}
