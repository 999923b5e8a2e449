package forms

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"architect-tool/daemon/internal/core/secret"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

func withAnswers(t *testing.T, text string) *Forms {
	dir := home.Dir(t.TempDir())
	f := &Forms{Home: dir, Vault: &secret.Vault{Home: dir, Learn: func(_, _ string) {}}}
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
	// Each is a field, and the value that it should get.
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
		d := decide(engine.Forms{Forms: []engine.Form{{Fields: []engine.FormField{fieldOf(asked)}}}}, answers, nil)[0]
		if d.shown != want || (d.reason == "") != (want != "") {
			t.Errorf("%s got %q (%s), want %q", asked, d.shown, d.reason, want)
		}
	}
}

// fieldOf reads "section > label [autocomplete]|option|option". After a # in the brackets comes the field's name.
func fieldOf(asked string) engine.FormField {
	parts := strings.Split(asked, "|")
	field := engine.FormField{Type: "text", Label: parts[0]}
	if at := strings.LastIndex(field.Label, " > "); at >= 0 {
		field.Section, field.Label = field.Label[:at], field.Label[at+3:]
	}
	field.Label, field.Autocomplete, _ = strings.Cut(strings.TrimSuffix(field.Label, "]"), " [")
	field.Autocomplete, field.Name, _ = strings.Cut(field.Autocomplete, "#")
	for _, label := range parts[1:] {
		field.Type, field.Options = "select", append(field.Options, engine.FormOption{Label: label})
	}
	return field
}

func TestWhoseAFieldIs(t *testing.T) {
	answers, err := withAnswers(t, `{"First name": "Ada", "Last name": "King", "Email": "a@b.c", "Phone": "123", "Address": "1 Lane", "City": "Bath", "State": "CA", "Company": "Engines",
		"Job title": "Analyst", "Date of birth": "1990-03-04", "Years of experience": 12, "Emergency contact phone": "999", "Gender": "F", "Country": "Germany", "Website": "a.example",
		"Allergies": "Nuts", "Start date": "2027-01-01", "Degree": "BSc"}`).answers()
	if err != nil {
		t.Fatal(err)
	}
	// Each is a form. A field that should get a value has it after an equals sign, and # marks the page's title.
	for _, form := range []string{
		"Name=Ada; Surname=King; Name",
		"# Senior Product Manager > Name=Ada King; Senior Product Manager > Email=a@b.c; Senior Product Manager > Current company=Engines",
		"# Emergency Room Nurse > Email=a@b.c", "# Reference Librarian > Email=a@b.c", "Partner with us > Email=a@b.c", "Contact our team > Email=a@b.c", "Work with us > Phone=123",
		"Event registration > Email=a@b.c", "Event details > Email", "Tell us about yourself > City=Bath", "Step 1: Personal information > City=Bath",
		"Refer a friend > Your name=Ada King; Refer a friend > Friend's name; Refer a friend > Email",
		"Winner > Name; Winner > Email; About you > Name=Ada King; About you > Email=a@b.c",
		"Seller > Name; Purchaser > Name", "Name=Ada King; Proposer > Name; Proposer > Phone", "# About the company > Email=a@b.c", "Guests > Email; Guests > Email", "Email or mobile number [email]=a@b.c", "Name; Your name=Ada King",
		"Passenger 1 > First name=Ada; Passenger 2 > First name; Passenger 3 > Date of birth",
		"Insured's details > Last name; Insured's details > Date of birth", "About the artist > Email", "Add a contact > First name",
		"Name=Ada King; Referee > Address > City; Referee > Contact details > Email", "Name=Ada King; Your referee > Email", "Reference 1 > Phone", "Professional references > Email",
		"Email=a@b.c; Emergency contact name; Relationship; Phone=999", "Manager's name; Email; Your phone=123", "Mother's maiden name; Email=a@b.c",
		"Email=a@b.c; Who should we call if something happens to you? > Name; Who should we call if something happens to you? > Phone",
		"Name=Ada King; Where should we send your gift? > Address", "Name=Ada King; Tell us about your child > First name; Tell us about your child > Gender",
		"Email [#referee_email]; Phone [#emergencyContact[phone]]; City [#your-city]=Bath", "Email [#reference1_email]",
		"Nominee email [email]; Host's mobile [tel]; Bride name [name]; Work email [email]; Landlord [name]",
		"Email=a@b.c; Confirm email=a@b.c; Email confirmation=a@b.c; Phone=123; Mobile=123",
		"Shipping address > City=Bath; Billing address > City=Bath; Previous address > City",
		"Name=Ada King; Work experience > Company=Engines; Work experience > City; Education > Country; Previous employer > Company; Previous employer > Job title",
		"Name=Ada King; Company details > Website; Company details > Company name=Engines; Company details > Name",
		"Date of birth > Day=4; Date of birth > Month|February|March=March; Date of birth > YYYY=1990; End date > Day", "Child > Date of birth > Day", "Birth year=1990; Month of birth|02|03=03",
		"Name > First=Ada; Name > Last=King", "State|Colorado|California=California; Sex|Male|Female=Female; Land|Dänemark|Deutschland=Deutschland",
		"How many years of experience do you have?=12; Years of experience with Go; Best email=a@b.c; Primary phone number (with country code)=123; Preferred name; Email (work)",
		"Email address (we will never share it)=a@b.c; Which city do you live in?=Bath; Company size; Company website; Name of the event; Street name; Last name at birth",
		"Email=a@b.c; Notfallkontakt > Telefon; 紧急联系人 > 姓名",
		"Apply > Full name=Ada King; Apply > Email=a@b.c; Apply > Your horse > Name; Apply > Your horse > Date of birth",
		"First name=Ada; Last name=King; Sureties > Name; Sureties > Email", "First name=Ada; Last name=King; Declaration > Full name=Ada King", "City=Bath; People who know you > Email",
		"Allergies=Nuts; Your child > Allergies", "City=Bath; Previous employment > Start date; Education > Degree=BSc",
		"Nom=King; Prénom=Ada; Personne à prévenir > Téléphone", "Nombre=Ada; Apellidos=King; Pays|France|Allemagne=Allemagne",
		"Geburtsdatum (TT.MM.JJJJ)=04.03.1990", "Date de naissance (jj/mm/aaaa)=04/03/1990", "DOB (M/D/YY)=3/4/90", "DOB (MM / DD / YYYY)=03 / 04 / 1990",
	} {
		var fields []engine.FormField
		var want []string
		title := ""
		for asked := range strings.SplitSeq(form, "; ") {
			if rest, isTitled := strings.CutPrefix(asked, "# "); isTitled {
				asked, title = rest, strings.Split(rest, " > ")[0]
			}
			asked, value, _ := strings.Cut(asked, "=")
			fields, want = append(fields, fieldOf(asked)), append(want, value)
		}
		for i, d := range decide(engine.Forms{Forms: []engine.Form{{Title: title, Fields: fields}}}, answers, nil) {
			if d.shown != want[i] {
				t.Errorf("%s\n\t%q got %q (%s)", form, d.Label, d.shown, d.reason)
			}
		}
	}
}

func TestTwoAddressesAreNotMixed(t *testing.T) {
	answers, _ := withAnswers(t, `{"Address": "1 Lane", "Address line 2": "Flat 4", "City": "Bath", "Phone": "123", "Billing address": "9 Road", "Billing city": "York"}`).answers()
	for asked, want := range map[string]string{
		"Billing address > Apartment": "", "Extra [billing address-line2]": "", "Billing address > City": "York", "Billing address > Phone": "123", "Shipping address > Apartment": "Flat 4",
	} {
		if d := decide(engine.Forms{Forms: []engine.Form{{Fields: []engine.FormField{fieldOf(asked)}}}}, answers, nil)[0]; d.shown != want {
			t.Errorf("%s got %q (%s), want %q", asked, d.shown, d.reason, want)
		}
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
