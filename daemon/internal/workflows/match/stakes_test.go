package match

import (
	"testing"

	"architect-tool/engine"
)

func unique(s *engine.Sight)   { s.Looks.Unique = []string{"id", "href"} }
func inDialog(s *engine.Sight) { s.Dialog = true }

func leadingTo(query string) change {
	return func(s *engine.Sight) {
		s.Role, s.Looks.Tag, s.Looks.Href, s.Looks.Query = "link", "a", "/page.php", query
	}
}

func TestAHarmlessStepNeedsLessProof(t *testing.T) {
	const always, ifHarmless, never = "always", "if harmless", "never"
	cancel := among("Cancel")
	for name, c := range map[string]struct {
		shown, later engine.Sight
		taken        string
	}{
		"the same":                    {button("Sichern", id("keep")), button("Sichern", id("keep")), always},
		"new words, its own id":       {button("Sichern", id("keep"), unique), button("Übernehmen", id("keep")), ifHarmless},
		"new words, an id of several": {button("Sichern", id("keep")), button("Übernehmen", id("keep")), never},
		"a word more":                 {button("Sperren", id("go")), button("Alle sperren", id("go")), ifHarmless},
		"a word more, and no witness": {button("Sperren"), button("Alle sperren"), never},
		"an arrow that says more":     {button("next", marked("next")), button("Next month", marked("next")), ifHarmless},
		"its words and nothing else":  {button("Send", cancel), button("Send", among("Search")), ifHarmless},
		"a dialog's one new button":   {button("Ok", inDialog, cancel), button("Einfügen", inDialog, cancel), ifHarmless},
		"a page's one new button":     {button("Ok", cancel), button("Einfügen", cancel), never},
		"its address":                 {button("Edit", leadingTo("?do=edit"), unique), button("Source", leadingTo("?do=edit")), ifHarmless},
		"another query":               {button("Edit", leadingTo("?do=edit"), unique), button("Source", leadingTo("?do=drop")), never},
		"another record's link":       {button("Order 13", leadingTo("?0"), unique), button("Order 14", leadingTo("?0")), never},
	} {
		target := Describe(engine.Encounter{Sight: c.shown}, nil, false)
		strict, bold := chosenAt(Stakes{}, target, nil, c.later) == 0, chosenAt(Stakes{Harmless: true}, target, nil, c.later) == 0
		if strict != (c.taken == always) || bold != (c.taken != never) {
			t.Errorf("%s: taken is %v for a write and %v for a harmless step, want %s", name, strict, bold, c.taken)
		}
	}
}

func TestNoGuessStandsInForWhatIsHidden(t *testing.T) {
	target := Describe(engine.Encounter{Sight: button("Edit", marked("edit"))}, nil, false)
	hidden := button("Edit", marked("edit"), func(s *engine.Sight) { s.Hidden = true })
	if got := chosenAt(Stakes{Harmless: true}, target, nil, button("Edit columns", marked("edit")), hidden); got != 1 {
		t.Errorf("chose %d", got)
	}
}

func TestTextBesideAButtonMayBeAnotherRecordsOnlyByAValue(t *testing.T) {
	target, later := Describe(engine.Encounter{Sight: button("停止", beside("北倉庫"))}, nil, false), button("停止", beside("停留所"))
	if fixed, led := chosen(target, nil, later), chosenAt(Stakes{OtherData: true}, target, nil, later); fixed != -1 || led != 0 {
		t.Errorf("chose %d on the same page, and %d where a value had led", fixed, led)
	}
}

func TestALabelThatIsARecordsNameFollowsASearch(t *testing.T) {
	box := func(label string) engine.Sight {
		return engine.Sight{Kind: "check", Role: "checkbox", Name: label, Looks: engine.Looks{Tag: "input", Near: []string{label}}}
	}
	target := Describe(engine.Encounter{Sight: box("Noor Haddad")}, []Value{{"who", "Haddad"}}, true)
	if got := chosen(target, []Value{{"who", "Petrov"}}, box("Noor Haddad"), box("Ivan Petrov")); got != 1 {
		t.Errorf("chose %d for %+v", got, target)
	}
}

func TestAWrittenTargetGoesByItsRole(t *testing.T) {
	if got := chosen(Target{Role: "button", Name: "Delete"}, nil, button("Delete", link), button("Delete", under("Files"))); got != 1 {
		t.Errorf("chose %d", got)
	}
}
