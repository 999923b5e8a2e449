package workflow

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"architect-tool/daemon/internal/workflows/match"
)

func TestShowing(t *testing.T) {
	for _, c := range []struct {
		row, value string
		shows      bool
	}{
		{"Messe\tTeam", "messe", true},
		{"Messebau\tTeam", "Messe", false},
		{"Umzug nach B…\tTeam", "Umzug nach Bonn", true},
		{"Umzug nach B\tTeam", "Umzug nach Bonn", false},
		{"1.200,00 €", "1200", true},
		{"1 200,50 €", "1200.5", true},
		{"Runde\t2:30 PM", "14:30", true},
		{"Gamma\t7:30", "7,5", true},
		{"12.5", "12.50", true},
		{"7", "007", true},
		{"12.50", "50", false},
		{"Tanaka\t2\t午前", "2", true},
		{"Lager\t5 minutes ago", "5", false},
		{"17. April 2031", "2031-04-17", true},
		{"04/17/31", "17 April 2031", true},
		{"17. Dezember 2031", "2031-12-17", true},
		{"18.04.2031", "2031-04-17", false},
		{"17.06.2031", "2031-04-17", false},
		{"17.04.2030", "2031-04-17", false},
		{"20.11.2031\t17 h", "2031-04-17", false},
	} {
		if Showing(c.value)(c.row) != c.shows {
			t.Errorf("%q in %q: want %v", c.value, c.row, c.shows)
		}
	}
}

func TestWriting(t *testing.T) {
	for value, texts := range map[string]map[string]bool{
		"Anna":        {"anna": true, "Annabel": false, "Anna Maria": false},
		"example.com": {"https://example.com": true},
		"5":           {"€5.00": true, "5.99": false},
		"03012345":    {"(030) 123 45": true, "(030) 123 46": false},
	} {
		for text, isIt := range texts {
			if Writing(value)(text) != isIt {
				t.Errorf("%q as %q: want %v", value, text, isIt)
			}
		}
	}
}

func TestAClockMovesNoTotal(t *testing.T) {
	total := Proof{Kind: "total", Values: []string{"25"}, Texts: []string{""}}
	seen := Seen{Views: []string{"Balance\n$100.00\n10:41"}, ValuesOf: slices.Clone[[]string]}
	for balance, hasMoved := range map[string]bool{"$100.00": false, "$75.00": true} {
		if seen.Stored.Lines = []string{"Balance", balance, "10:42"}; total.Against(seen) == "" != hasMoved {
			t.Errorf("%s: %q", balance, total.Against(seen))
		}
	}
}

func TestNoShownListIsTooOddForItsRow(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab12 .,:\t…前")))
	rapid.Check(t, func(t *rapid.T) {
		rows, value := rapid.SliceOfN(text, 0, 4).Draw(t, "rows"), text.Draw(t, "value")
		lines := Lines(strings.Join(rows, "\n"))
		row, found := NewRowOf([]match.Value{{Name: "one", Text: value}, {Name: "two", Text: "2"}}, [][]string{rows}, lines)
		if row != nil && (len(row.Places) == 0 || found.HasGained(strings.Join(rows, "\n"), lines)) {
			t.Fatalf("%+v", row)
		}
	})
}

// answers plays the lists with which a site answers one form, and says of each whether it proves its write.
type answers struct {
	row  NewRow
	last Tally
}

func shownWith(value string, lists ...[]string) *answers {
	found := ListingOf(lists, []string{value})
	return &answers{NewRow{Places: found.Places()}, found.Tally("")}
}

func (a *answers) prove(value string, lists ...[]string) bool {
	found, last := ListingOf(lists, []string{value}), a.last
	a.last = found.Tally("")
	a.last.IsReceipt = a.last.Replaces(last)
	return a.row.Unproved(found, a.last, &last, false) == ""
}

func TestOnlyAListThatHasGainedARowProvesIt(t *testing.T) {
	name := rapid.SampledFrom([]string{"Intern", "Messe", "Umzug Nord", "17"})
	rapid.Check(t, func(t *rapid.T) {
		rows, shown := rapid.SliceOfN(name, 0, 6).Draw(t, "rows"), name.Draw(t, "shown")
		add := func(value string) { rows = slices.Insert(rows, rapid.IntRange(0, len(rows)).Draw(t, "place"), value) }
		add(shown)
		site := shownWith(shown, rows)
		for _, value := range rapid.SliceOfN(name, 1, 6).Draw(t, "values") {
			isTaken := rapid.Bool().Draw(t, "is taken")
			if isTaken {
				add(value)
			}
			if site.prove(value, rows) != isTaken {
				t.Fatalf("%q in %q: want %v", value, rows, isTaken)
			}
		}
	})
}

func TestListsThatChangeInOtherWays(t *testing.T) {
	of := strings.Fields
	monday, tuesday := of("Lager Büro Intern"), of("Umzug Messe")
	grouped := shownWith("Messe", monday, tuesday)
	if grouped.prove("Intern", monday, tuesday) || !grouped.prove("Lager", monday, tuesday, of("Lager")) {
		t.Error("a row of another day was taken for the new one, or the other way round")
	}
	latest := shownWith("Messe", of("Messe Büro Intern"))
	if !latest.prove("Umzug", of("Umzug Kantine Werbung")) || latest.prove("Umzug", of("Umzug Kantine Werbung")) {
		t.Error("a list of the latest rows was taken for a receipt")
	}
	states := shownWith("Messe", []string{"7 Büro offen", "8 Messe offen 1 minute ago"})
	if states.prove("Messe", []string{"7 Büro bezahlt", "8 Messe bezahlt 2 hours ago"}) {
		t.Error("a row with a new state was taken for a new row")
	}
	if !states.prove("Messe", []string{"9 Messe offen"}) {
		t.Error("the first row of a new week proved nothing")
	}
}
