package match

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"architect-tool/engine"
)

type change func(*engine.Sight)

func button(name string, changes ...change) engine.Sight {
	s := engine.Sight{Kind: "press", Role: "button", Name: name, Looks: engine.Looks{Tag: "button"}}
	for _, apply := range changes {
		apply(&s)
	}
	return s
}

// inRow puts a control in a row of a list, whose other row is Hill Farm's.
func inRow(runs ...string) change {
	return func(s *engine.Sight) {
		s.Levels = append(s.Levels, engine.Level{Runs: runs, Declared: true, Twin: true, Peers: [][]string{{"Hill Farm", "hill@example.com"}}})
	}
}

func inOnlyRow(runs ...string) change {
	return func(s *engine.Sight) { s.Levels = []engine.Level{{Runs: runs, Declared: true}} }
}

func under(captions ...string) change { return func(s *engine.Sight) { s.Captions = captions } }
func beside(runs ...string) change    { return func(s *engine.Sight) { s.Looks.Near = runs } }
func marked(marks ...string) change   { return func(s *engine.Sight) { s.Looks.Marks = marks } }
func id(value string) change          { return func(s *engine.Sight) { s.Looks.ID = value } }
func drawn(value string) change       { return func(s *engine.Sight) { s.Looks.Icon = value } }
func command(value string) change     { return func(s *engine.Sight) { s.Looks.Command = value } }
func pressed(value string) change     { return func(s *engine.Sight) { s.Looks.Pressed = value } }
func link(s *engine.Sight)            { s.Role, s.Looks.Tag, s.Looks.Href = "link", "a", "#" }

// chosen is the index of the sight that a target picks, or -1.
func chosen(target Target, values []Value, sights ...engine.Sight) int {
	return chosenAt(Stakes{}, target, values, sights...)
}

func chosenAt(stakes Stakes, target Target, values []Value, sights ...engine.Sight) int {
	page := engine.Survey{Sights: slices.Clone(sights)}
	for i, s := range sights {
		page.Sights[i].Looks.Path = strings.Repeat("/", i)
		page.Text += strings.Join(s.Captions, "\n") + "\n"
	}
	if found := target.withValues(values).Choose(page, stakes).Found; found != nil {
		return len(found.Looks.Path)
	}
	return -1
}

func TestIdentity(t *testing.T) {
	const none = -1
	maple, hill := inRow("Maple Dairy", "maple@example.com"), inRow("Hill Farm", "hill@example.com")
	page := func(sights ...engine.Sight) []engine.Sight { return sights }
	for name, c := range map[string]struct {
		shown engine.Sight
		later []engine.Sight
		want  int
	}{
		"a synonym":                 {button("Delete", id("go")), page(button("Edit"), button("Remove", id("go"))), 1},
		"a synonym, and no more":    {button("Trash"), page(button("Edit"), button("Delete")), none},
		"a wider command":           {button("Delete", id("go")), page(button("Delete all", id("go"))), none},
		"a wider command in German": {button("Sperren", id("go")), page(button("Alle sperren", id("go"))), none},
		"the opposite in Japanese":  {button("保存", id("go")), page(button("保存しない", id("go"))), none},
		"two of its name":           {button("Save"), page(button("Save"), button("Save")), none},
		"its row, moved":            {button("Delete", maple), page(button("Delete", hill), button("Delete", maple)), 1},
		"its row, gone":             {button("Delete", maple), page(button("Delete", hill)), none},
		"a longer name":             {button("Delete", maple), page(button("Delete", inRow("Maple Dairy 2", "maple@example.com"))), none},
		"a namesake":                {button("Delete", maple), page(button("Delete", inRow("Maple Dairy", "other@example.com"))), none},
		"another in the only row": {
			button("Sperren", link, inOnlyRow("Lager Nord")),
			page(button("Sperren", link, inOnlyRow("Hafenmauer"))), none,
		},
		"another on the only card": {button("Suspend", beside("North depot")), page(button("Suspend", beside("Tram shelter"))), none},
		"a card in another section": {
			button("Edit", maple, under("Maple Dairy", "Current")),
			page(button("Edit", maple, under("Maple Dairy", "Last year")), button("Add", under("Current"))), none,
		},
		"a card that became a row": {button("Edit", maple, under("Maple Dairy", "Current")), page(button("Edit", maple, under("Current"))), 0},
		"wording and id swapped":   {button("Save", id("keep")), page(button("Save", id("drop")), button("Cancel", id("keep"))), none},
		"wording and command swapped": {
			button("Sperren", command("a")),
			page(button("Sperren", command("b")), button("Ändern", command("a"))), none,
		},
		"icon and command swapped": {
			button("", drawn("x"), command("a")),
			page(button("", drawn("x"), command("b")), button("", drawn("y"), command("a"))), none,
		},
		"a command that many share": {button("Save", command("a")), page(button("Cancel", command("a")), button("Save", command("a"))), 1},
		"its word in a link's class": {
			button("Insert link", marked("link")),
			page(button("Insert link"), button("Upgrade", link, marked("link"))), 0,
		},
		"an icon that lost some marks": {
			button("", drawn("old"), marked("calendar", "next", "month"), beside("March"), among("Year")),
			page(button("", drawn("y"), marked("next"), among("Month"))), 0,
		},
		"another arrow": {
			button("next", drawn("a"), marked("next")),
			page(button("Next year", drawn("b"), marked("next", "year"))), none,
		},
		"an arrow to another record": {
			button("next", drawn("a"), marked("next")),
			page(button("Next customer", drawn("b"), marked("next"))), none,
		},
		"a toggle as it was":            {button("Follow", pressed("false")), page(button("Follow", pressed("false"))), 0},
		"a toggle that is on already":   {button("Follow", pressed("false")), page(button("Follow", pressed("true"))), none},
		"a button that became a toggle": {button("Follow"), page(button("Follow", pressed("false"))), 0},
	} {
		if got := chosen(Describe(engine.Encounter{Sight: c.shown}, nil, false), nil, c.later...); got != c.want {
			t.Errorf("%s: chose %d, want %d", name, got, c.want)
		}
	}
}

func among(names ...string) change { return func(s *engine.Sight) { s.Looks.Fellows = names } }

func TestRowFollowsValue(t *testing.T) {
	target := Describe(engine.Encounter{Sight: button("Delete", inRow("Maple Dairy"))}, []Value{{"firm", "Maple Dairy"}}, false)
	if got := chosen(target, []Value{{"firm", "Hill Farm"}}, button("Delete", inRow("Maple Dairy")), button("Delete", inRow("Hill Farm"))); got != 1 {
		t.Errorf("chose %d for %+v", got, target)
	}
}

func TestAResultIsNotTheThingThatItNames(t *testing.T) {
	target := Describe(engine.Encounter{Sight: button("North: Maple Dairy, supplier", link)}, []Value{{"firm", "Maple Dairy"}}, true)
	if got := chosen(target, []Value{{"firm", "Hill Farm"}}, button("Hill Farm"), button("South: Hill Farm, client", link)); got != 1 {
		t.Errorf("chose %d for %+v", got, target)
	}
}

func TestQuestionMustNameTheRecord(t *testing.T) {
	yes := func(firm string) engine.Sight { return button("Yes", beside("Delete "+firm+"?")) }
	target := Describe(engine.Encounter{Sight: yes("Maple Dairy")}, nil, true)
	target.Continue(yes("Maple Dairy"), Target{Row: []string{"Maple Dairy"}}, nil, true)
	if own, other := chosen(target, nil, yes("Maple Dairy")), chosen(target, nil, yes("Hill Farm")); own != 0 || other != -1 {
		t.Errorf("chose %d for its own record and %d for another", own, other)
	}
}

func TestMenuMayLeaveItsRow(t *testing.T) {
	items := among("Rename", "Duplicate")
	shown := button("Remove", inRow("Maple Dairy"), items)
	target := Describe(engine.Encounter{Sight: shown}, nil, true)
	target.Continue(shown, Target{Row: target.Row}, nil, true)
	for i, s := range []engine.Sight{button("Remove", items), button("Remove", among("Export")), button("Remove", inRow("Hill Farm"), items)} {
		if found := chosen(target, nil, s) == 0; found != (i == 0) {
			t.Errorf("sight %d: found is %v", i, found)
		}
	}
}

func TestPlaceAloneIsNotEnoughOnceSorted(t *testing.T) {
	at := func(y int, firm string) engine.Sight {
		s := button("Go")
		s.Looks.At, s.Levels = []int{0, y}, []engine.Level{{Runs: []string{firm}}}
		return s
	}
	target := Describe(engine.Encounter{Sight: at(20, "Maple"), Rivals: []engine.Sight{at(0, "Hill")}}, nil, false)
	if kept, sorted := chosen(target, nil, at(0, "Hill"), at(20, "Maple")), chosen(target, nil, at(0, "Maple"), at(20, "Hill")); kept != 1 || sorted != -1 {
		t.Errorf("chose %d as it was and %d once sorted", kept, sorted)
	}
}

// Filling the values back in gives the text again.
func TestGeneraliseRoundTrip(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("ann anna dairy 12 120 c++ a.b über 東京 (x) $5")
	some := func(most int) string {
		picked := make([]string, 1+dice.IntN(most))
		for i := range picked {
			picked[i] = words[dice.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	for range 2000 {
		text, values := some(6), []Value{{"one", some(2)}, {"two", some(2)}}
		if pattern := Generalise(text, values); fillIn(pattern, values) != text {
			t.Fatalf("%q with %v became %q", text, values, pattern)
		}
		if pattern := Generalise(values[0].Text, values[:1]); isTelling(values[0].Text) && pattern != "{{one}}" {
			t.Fatalf("%q alone became %q", values[0].Text, pattern)
		}
	}
	if got := Generalise("Joanna and Ann", []Value{{"name", "ann"}}); got != "Joanna and {{name}}" {
		t.Errorf("got %q", got)
	}
}

func TestAQuestionsNumbersDifferOnlyWithItsRecord(t *testing.T) {
	shown := Target{Kind: "dialog", Name: "Delete 2 files?"}
	if shown.Asks("Delete 500 files?", false) || !shown.Asks("Delete 500 files?", true) || shown.Asks("Keep 2 files?", true) {
		t.Error("want other numbers only for a record that varies, and other words never")
	}
}

func TestAQuestionMustNameTheRecordOfItsRun(t *testing.T) {
	for shown, own := range map[string]string{"Delete alice?": "Delete bob?", "Delete account 1041?": "Delete account 1077?"} {
		target := Target{Kind: "dialog", Name: shown}.
			About([]string{"Alice Smith"}, []string{"Alice Smith", "alice", "1041"}, []string{"Bob Ray", "bob", "1077"})
		if !target.Asks(own, true) || target.Asks(shown, true) || target.Asks("Delete account 5?", true) {
			t.Errorf("of %q, want %q taken and no other", shown, own)
		}
	}
}

func TestAQuestionMayHaveACellOfWhichAValueIsAPart(t *testing.T) {
	target := Target{Kind: "dialog", Name: "Delete picnic@bakery.example?", given: []string{"picnic"}}.
		About([]string{"fair"}, []string{"fair@bakery.example"}, []string{"picnic", "picnic@studio.example"})
	for asked, want := range map[string]bool{
		"Delete picnic@studio.example?": true, "Delete picnic@bakery.example?": false,
		"Delete fair@bakery.example?": false, "Keep picnic@studio.example?": false,
	} {
		if target.Asks(asked, true) != want {
			t.Errorf("%q: want %v", asked, want)
		}
	}
}
