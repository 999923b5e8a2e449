package workflow

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func dataOf(texts ...string) Data {
	data := Data{}
	data.Add(texts...)
	return data
}

var posted = Write{Method: "POST", Path: "/book", Status: 200}

// seenWith is a write that was answered as shown, and brought up some lines.
func seenWith(value string, lines ...string) Seen {
	return Seen{Writes: []Write{posted}, Text: strings.Join(lines, "\n"), News: lines, Lasting: lines, Data: dataOf(value)}
}

func TestOnlyTheShownWordingIsASuccess(t *testing.T) {
	for shown, c := range map[string]struct{ same, refusals []string }{
		"Seat 12 is yours, Ada":  {[]string{"Seat 7B is yours, Bo Ray"}, []string{"Seat 7 is not yours, Bo Ray", "This event is sold out"}},
		"1 ticket for Ada":       {[]string{"3 tickets for Bo Ray"}, []string{"No tickets for Bo Ray", "0 tickets for Bo Ray"}},
		"Platz 12 gehört Ada":    {[]string{"Platz 9 gehört Bo Ray"}, []string{"Platz 9 ist vergeben", "Ausverkauft"}},
		"Asiento 12 para Ada":    {[]string{"Asiento 1 para Bo Ray"}, []string{"Sin asiento para Bo Ray"}},
		"Место 12 ждёт вас, Ada": {[]string{"Место 3 ждёт вас, Bo Ray"}, []string{"Место 3 занято"}},
		"Ada様の座席12を確保しました":       {[]string{"Bo Ray様の座席3を確保しました"}, []string{"Bo Ray様の座席3を確保できませんでした"}},
	} {
		good := seenWith("Ada", "Town hall", shown).Outcome()
		for _, line := range c.same {
			if unlike := good.Unlike(seenWith("Bo Ray", "Town hall", line)); unlike != "" {
				t.Errorf("%s: %s", line, unlike)
			}
		}
		for _, line := range c.refusals {
			if unlike := good.Unlike(seenWith("Bo Ray", "Town hall", line)); !strings.Contains(unlike, line) {
				t.Errorf("%s is not quoted: %q", line, unlike)
			}
		}
		if good.Unlike(seenWith("Bo Ray", "Town hall")) == "" {
			t.Errorf("a page without %q is like it", shown)
		}
	}
}

func TestAValuesWordsAreDataOnlyTogether(t *testing.T) {
	good := seenWith("Lamp", "Ticket 4 saved").Outcome()
	if good.Unlike(seenWith("The door does not shut", "Ticket 5 not saved")) == "" {
		t.Error("a refusal passed for its value's sake")
	}
}

func TestAControlThatSavesItselfIsJudgedOnceItHas(t *testing.T) {
	good, refused := seenWith("Red", "Zapisano").Outcome(), seenWith("Blue", "Brak dostępu")
	if refused.MayBeIdle = true; good.Unlike(refused) == "" || good.Unlike(Seen{MayBeIdle: true}) != "" {
		t.Error("want a refusal to count, and no write to be needed")
	}
}

func TestAnswersAreCompared(t *testing.T) {
	with := func(status int, flags ...string) Write {
		return Write{Method: "POST", Path: "/book", Status: status, Flags: flags}
	}
	for name, c := range map[string]struct {
		shown, now Write
		isLike     bool
	}{
		"another success":       {with(200), with(201), true},
		"a field more":          {with(200, "{}", "id", "name"), with(200, "{}", "id", "name", "note"), true},
		"errors beside data":    {with(200, "{}", "data"), with(200, "{}", "data", "errors"), false},
		"a page for data":       {with(200, "{}", "id"), with(200), false},
		"another code":          {with(200, "{}", "code=0"), with(200, "{}", "code"), false},
		"an inner verdict":      {with(200, "{}", "data", "/data.ok=true"), with(200, "{}", "data", "/data.ok=false"), false},
		"a word of failure":     {with(200, "{}", "id", "name"), with(200, "{}", "errors", "id", "name", "!errors"), false},
		"another word":          {with(200, "/=ok"), with(200, "/=denied"), false},
		"data for a word":       {with(200, "/=ok"), with(200, "{}"), false},
		"a word for a text":     {with(200, "/=text"), with(200, "/=nothing"), true},
		"another address":       {with(200), Write{Method: "POST", Path: "/v2/book", Status: 200}, true},
		"no redirect":           {with(303), with(200), false},
		"no answer":             {with(200), with(0), false},
		"another verdict":       {with(200, "ok=true"), with(200, "ok=false"), false},
		"errors, and no data":   {with(200, "data"), with(200, "errors"), false},
		"only a post elsewhere": {with(200), Write{Method: "POST", Path: "/book", Status: 200, Elsewhere: true}, false},
	} {
		if unlike := (Outcome{Writes: []Write{c.shown}}).Unlike(Seen{Writes: []Write{c.now}}); unlike == "" != c.isLike {
			t.Errorf("%s: %q", name, unlike)
		}
	}
}

func TestWhatIsWordedInThreeWaysIsData(t *testing.T) {
	step := Step{Outcomes: []Outcome{seenWith("Ada", "Booked", "Try the soup").Outcome()}}
	for _, tip := range []string{"Mind the gap", "Wear a hat"} {
		step.Learn(seenWith("Ada", "Booked", tip).Outcome())
	}
	if good := step.Outcomes[1]; good.Unlike(seenWith("Bo", "Booked", "Shut the door")) != "" || good.Unlike(seenWith("Bo", "Full")) == "" {
		t.Errorf("%+v", step.Outcomes)
	}
}

func TestAnyOutcomeIsLikeItself(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("abAB1 ….-é保")))
	rapid.Check(t, func(t *rapid.T) {
		value, lines := text.Draw(t, "value"), rapid.SliceOfN(text, 0, 5).Draw(t, "lines")
		seen := seenWith(value, lines...)
		seen.Lasting = nil
		if unlike := seenWith(value, lines...).Outcome().Unlike(seen); unlike != "" {
			t.Fatal(unlike)
		}
	})
}

func TestOnlyAPlainConfirmationStandsInForAnother(t *testing.T) {
	good := seenWith("Lamp", "Ticket sent").Outcome()
	for line, isAlike := range map[string]bool{
		"Your ticket was submitted": true, "Ticket sent to nobody: the desk is shut": false, "Ticket removed": false,
		"Test ticket sent": false,
	} {
		if unlike := good.Unlike(seenWith("Door", line)); (unlike == "") != isAlike {
			t.Errorf("%s: %q", line, unlike)
		}
	}
}
