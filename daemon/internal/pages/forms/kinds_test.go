package forms

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"architect-tool/engine"
)

func shownFor(t *testing.T, file, form string) string {
	answers, err := withAnswers(t, file).answers()
	if err != nil {
		t.Fatal(err)
	}
	var fields []engine.FormField
	for asked := range strings.SplitSeq(form, "; ") {
		kind, rest, hasKind := strings.Cut(asked, "~")
		field := fieldOf(asked)
		if hasKind {
			field = fieldOf(rest)
			field.Type = kind
		}
		fields = append(fields, field)
	}
	var shown []string
	for _, d := range decide(engine.Forms{Forms: []engine.Form{{Fields: fields}}}, answers, nil) {
		shown = append(shown, d.shown)
	}
	return strings.Join(shown, "; ")
}

func TestEachKindOfAnswerFitsItsField(t *testing.T) {
	const address, names = `{"Address": "Flat 2,\r\n12 High St\n"}`, `{"First name": "Ada", "Last name": "King"}`
	for _, one := range [][3]string{
		{`{"DOB": "10/12/1990"}`, "DOB (MM/DD/YYYY)", ""}, {`{"DOB": "10/12/1990"}`, "DOB", ""}, {`{"DOB": "10/12/1990"}`, "DOB > Day", ""},
		{`{"DOB": "25/12/1990"}`, "DOB (MM/DD/YYYY)", "12/25/1990"}, {`{"DOB": "12/25/1990"}`, "date~DOB", "1990-12-25"},
		{`{"DOB (DD/MM/YYYY)": "10/12/1990"}`, "DOB (MM/DD/YYYY)", "12/10/1990"}, {`{"DOB": "10/12/90"}`, "DOB (MM/DD/YYYY)", ""},
		{`{"DOB": "31st March 1990"}`, "DOB > Day; DOB > Month", "31; 3"}, {`{"Phone": "0161 12 11"}`, "Phone", "0161 12 11"},
		{`{"Phone": "1234 12 11"}`, "Phone", "1234 12 11"}, {`{"Start date": "At once"}`, "Start date (DD/MM/YYYY)", "At once"},

		{address, "Address", "Flat 2, 12 High St"}, {address, "Address line 1; Address line 2", "Flat 2; 12 High St"},
		{`{"Address": "A\nB", "Apartment": "7"}`, "Address line 1; Address line 2", "A, B; 7"},
		{`{"Address": "A\nB"}`, "textarea~Address", "A\nB"},

		{`{"Languages": "English, French"}`, "checkboxes~Languages|French|German|English", "English, French"},
		{`{"Languages": ["English", "French"]}`, "checkboxes~Languages|German|English", "English"},
		{`{"Languages": "English, French"}`, "checkboxes~Languages|German", ""}, {`{"Languages": ","}`, "multiselect~Languages", ","},

		{`{"CV": "cv.pdf"}`, "Resume", ""}, {`{"CV": "C:\\My files\\life.tex"}`, "textarea~Resume", ""},
		{`{"CV": "cv.pdf"}`, "file~Resume", "cv.pdf"},
		{`{"CV": "https://a.example/cv.pdf"}`, "Resume", "https://a.example/cv.pdf"}, {`{"CV": "a.example/cv.pdf"}`, "CV", "a.example/cv.pdf"},
		{`{"CV": "cv.pdf"}`, "Resume; file~CV", "; cv.pdf"},

		{names, "Name on card", "Ada King"}, {names, "Card details > Cardholder name", "Ada King"}, {names, "Name [cc-name]", "Ada King"},
		{`{"Name": "Ada King", "Name on card": "A KING"}`, "Name on card", "A KING"}, {names, "Recipient > Name on card", ""},
	} {
		if got := shownFor(t, one[0], one[1]); got != one[2] {
			t.Errorf("%s in %q gave %q, want %q", one[0], one[1], got, one[2])
		}
	}
}

func TestADateIsNeverReadAsAnotherDay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		day := time.Date(1900, 1, 1+rapid.IntRange(0, 60_000).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
		layouts := []string{"02/01/2006", "1/2/2006", "2-1-2006", "2.1.2006", "Jan 2 2006", time.DateOnly}
		text := day.Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		if days := daysOf(text, ""); len(days) == 0 || !days[0].Equal(day) && !days[len(days)-1].Equal(day) {
			t.Fatalf("%s was read as %v", text, days)
		}
	})
}
