package forms

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"architect-tool/engine"
	"architect-tool/home"
)

func withAnswers(t *testing.T, text string) *Forms {
	f := &Forms{Home: home.Dir(t.TempDir())}
	if err := os.WriteFile(f.Home.Path(answersFile), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestWhichAnswerAFieldGets(t *testing.T) {
	answers, err := withAnswers(t, "\uFEFF"+`{
		"First name": "Ada", "Last name": "King", "Phone": "123", "Email": "a@b.c", "Address": "1 Lane", "City": "Bath", "Company": "Engines", "Country": "UK",
		"Date of birth": "1815-12-10", "Job title": "Analyst", "Billing ZIP": "B1", "postal-code": "P1", "Fax": null, "Relationship": "Son", "Blood group": "A-", "Children": 2,
		"Emergency contact": {"Name": "Byron"}, "/notice period/": "A month", "Transfer from savings to checking": "5", "Website": "a.example", "URL": "b.example",
	}`).answers()
	if err != nil {
		t.Fatal(err)
	}
	// Each is section > label [autocomplete] and its options, and then the value that it should get.
	for asked, want := range map[string]string{
		"Name": "Ada King", "Your full name:": "Ada King", "What's your surname?": "King", "3. Please enter your e-mail address (required)": "a@b.c", "Re-enter email": "a@b.c",
		"Mobile number": "123", "Contact number": "123", "Contact phone": "123", "Name of company": "Engines", "Address line 1": "1 Lane", "Prénom": "Ada", "电话": "123",
		"DOB (DD/MM/YYYY)": "10/12/1815", "What is your notice period, in weeks?": "A month", "Woonplaats [shipping address-level2]": "Bath", "Shipping city": "Bath",
		"Billing address > Postcode": "B1", "Delivery address > Postcode": "P1", "Code [billing postal-code]": "B1", "Name [given-name]": "Ada", "Website": "a.example",
		"Emergency contact details > Full name": "Byron", "Name of emergency contact": "Byron", "Emergency contact > Relationship": "Son", "Parent survey > Email": "a@b.c",
		"Employment > Job title": "Analyst", "Country|United States|United Kingdom (+44)|UK": "UK", "Blood group|A|A+|A-": "A-", "Children|1|2": "2",

		"Emergency contact's phone [tel]": "", "Emergency contact > Phone [tel]": "", "Spouse's first name": "", "Work phone [tel]": "", "Number [work tel]": "", "Phone extension": "",
		"Company name of your previous employer": "", "Company address": "", "Company > Name": "", "Company > Phone": "", "Company [name]": "Engines", "Username [email]": "",
		"City of birth": "", "Country code": "", "Address line 2": "", "Email subject": "", "Pet's name": "", "File name": "", "Title": "", "Fax [tel]": "", "Homepage": "",
		"Reference 1 > Email": "", "Previous address > City": "", "Passenger 2 > Last name": "", "Transfer from checking to savings": "", "Phone (emergency)": "", "": "", "?": "",
		"Country|Ukraine": "", "Blood group|A|A+": "", "Children|1-2|12": "", "IP address": "", "Guest name": "", "Their email [email]": "",
	} {
		parts := strings.Split(asked, "|")
		field := engine.FormField{Type: "text", Label: parts[0]}
		if section, label, found := strings.Cut(field.Label, " > "); found {
			field.Section, field.Label = section, label
		}
		field.Label, field.Autocomplete, _ = strings.Cut(strings.TrimSuffix(field.Label, "]"), " [")
		for _, label := range parts[1:] {
			field.Type, field.Options = "select", append(field.Options, engine.FormOption{Label: label})
		}
		d := decide(engine.Forms{Forms: []engine.Form{{Fields: []engine.FormField{field}}}}, answers)[0]
		if d.shown != want || (d.reason == "") != (want != "") {
			t.Errorf("%s got %q (%s), want %q", asked, d.shown, d.reason, want)
		}
	}
	var rows []string
	for _, d := range decide(engine.Forms{Forms: []engine.Form{{Fields: []engine.FormField{{Label: "Name"}, {Label: "Surname"}, {Label: "Name"}}}}}, answers) {
		rows = append(rows, d.shown)
	}
	if !slices.Equal(rows, []string{"Ada", "King", ""}) {
		t.Errorf("a list of people got %q", rows)
	}
}

func TestEditingAnswersKeepsComments(t *testing.T) {
	const text = "// top\r\n{\r\n  // about a\r\n  \"a\": \"1\", // after a\r\n  \"b\" /* in b */ : [1, 2] /* late */,\r\n  \"c\": true // last\r\n}\r\n"
	f := withAnswers(t, text)
	rapid.Check(t, func(t *rapid.T) {
		_ = os.WriteFile(f.Home.Path(answersFile), []byte(text), 0o600)
		want := map[string][]string{"a": {"1"}, "b": {"1", "2"}, "c": {"true"}}
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			change := answerChange{Label: rapid.SampledFrom([]string{"a", "b", "c", `d"\`, "é //"}).Draw(t, "label"), Answer: []string{"x" + rapid.String().Draw(t, "answer")}}
			change.Remove = want[change.Label] != nil && rapid.Bool().Draw(t, "remove")
			if _, err := f.setAnswer(context.Background(), nil, change); err != nil {
				t.Fatal(err)
			}
			if want[change.Label] = change.Answer; change.Remove {
				delete(want, change.Label)
			}
		}
		answers, err := f.answers()
		if err != nil || len(answers) != len(want) || slices.ContainsFunc(answers, func(a *answer) bool { return !slices.Equal(a.Values, want[a.Label]) }) {
			t.Fatalf("got %v, %v, want %v", answers, err, want)
		}
		saved, _ := os.ReadFile(f.Home.Path(answersFile))
		for _, comment := range []string{"// top\r\n", "// about a", "// after a", "/* late */", "// last"} {
			if !strings.Contains(string(saved), comment) {
				t.Fatalf("%q is gone from %s", comment, saved)
			}
		}
	})
}
