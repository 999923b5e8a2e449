package forms

import (
	"fmt"
	"slices"
	"strings"
)

// A wrong answer is far worse than none. So a label must say what an answer's label says, whole:
// having it as a part is not enough.

var addressKind = pattern(`\b(billing|shipping)\b`)

// addressParts are what differs between two addresses in one country.
var addressParts = []string{"address-line2", "address-level2", "address-level1", "postal-code"}

// standIns are what may answer for a thing that has no answer of its own.
var standIns = map[string]string{"mobile": "tel", "tel": "mobile", "address-line1": "street-address", "street-address": "address-line1"}

// declared is what the page's autocomplete attribute says, unless the label says otherwise.
func (q question) declared() (meanings []string) {
	tokens := slices.DeleteFunc(strings.Fields(strings.ToLower(q.Autocomplete)), func(token string) bool {
		return strings.HasPrefix(token, "section-") || slices.Contains([]string{"on", "off", "home", "webauthn"}, token)
	})
	if len(tokens) == 0 || q.isAboutAnother() {
		return nil
	}
	whole, last := wordingOf(strings.Join(tokens, " ")).meaning, wordingOf(tokens[len(tokens)-1]).meaning
	isOrganization := strings.HasPrefix(last, "organization")
	saysAnother := q.wording.isKnown() && q.wording.meaning != last && q.wording.meaning != "name" && standIns[q.wording.meaning] != last
	// "Nominee email" says more than "email", whatever the page declares.
	says := strings.Fields(q.wording.meaning)
	saysMore := len(says) > 1 && !slices.Contains(says, "or") && q.wording.meaning != whole && slices.ContainsFunc(says, func(word string) bool { return word == last || word == standIns[last] || word == "name" })
	switch {
	case saysMore && !addressKind().MatchString(q.wording.meaning):
		return nil
	case saysAnother || anyOf(strings.Fields(q.wording.exact), "life") && !isOrganization || q.mayNameAnother(whole):
		return nil
	case slices.Contains(tokens, "work") || slices.Contains(tokens, "fax") || slices.Contains(tokens, "pager"):
		return []string{whole}
	case slices.Contains(tokens, "mobile"):
		return []string{"mobile", last}
	}
	return []string{whole, last}
}

// mayNameAnother finds "Landlord" over a field that is declared a name. In a form in another language, any label is as strange.
func (q question) mayNameAnother(declared string) bool {
	isWhole := slices.Contains(personal, declared) || declared == "street-address"
	isStrange := !q.wording.isKnown() && !allOf(strings.Fields(q.wording.exact), "plain", "self", "roles", "technical")
	return isWhole && isStrange && q.isInKnownLanguage && !strings.Contains(q.wording.meaning, declared)
}

type answerTest func(*answer) bool

func meaning(wanted ...string) (tests []answerTest) {
	for _, one := range wanted {
		tests = append(tests, func(a *answer) bool { return a.pattern == nil && one != "" && a.wording.meaning == one })
	}
	return tests
}

// tests are the ways in which an answer may fit, the surest first.
func (q question) tests() []answerTest {
	var tests []answerTest
	for _, section := range q.sections {
		tests = append(tests, meaning(section+" "+q.wording.meaning, section+" "+standIns[q.wording.meaning])...)
	}
	same := []answerTest{
		func(a *answer) bool { return a.pattern == nil && a.Label == q.Label && a.wording == q.wording },
		func(a *answer) bool {
			return a.pattern == nil && q.wording.exact != "" && a.wording.exact == q.wording.exact
		},
	}
	byPattern := func(label string) answerTest {
		return func(a *answer) bool { return a.pattern != nil && a.pattern.MatchString(label) }
	}
	if q.foreign != "" {
		// Wording such as "Relationship" is asked only of another, and "Phone" of anyone.
		tests = append(tests, meaning(wordingOf(q.foreign).topic()+" "+q.wording.meaning)...)
		if q.holdsAnywhere() {
			tests = slices.Concat(tests, same, meaning(q.wording.meaning))
		}
		if !q.wording.isKnown() && q.subject != aboutAnother {
			tests = append(tests, byPattern(q.Label))
		}
		return append(tests, func(a *answer) bool { return byPattern(q.foreign+" "+q.Label)(a) && !byPattern(q.Label)(a) })
	}
	declared := q.declared()
	if len(declared) > 0 && addressKind().MatchString(declared[0]) {
		tests = append(tests, meaning(declared[0])...)
	}
	tests = append(append(tests, same...), byPattern(q.Label), func(a *answer) bool {
		return a.pattern == nil && q.wording.plain != "" && a.wording.plain == q.wording.plain
	})
	meanings := append([]string{q.wording.meaning}, declared...)
	if general := strings.TrimSpace(addressKind().ReplaceAllString(q.wording.meaning, "")); general != q.wording.meaning && wordingOf(general).isKnown() {
		meanings = append(meanings, general)
	}
	for _, one := range slices.Clone(meanings) {
		meanings = append(meanings, standIns[one])
	}
	return append(tests, meaning(meanings...)...)
}

// answerFor finds the one answer that fits. Without one, doubt says why if there is more to say than that.
func (q question) answerFor(answers []*answer) (found *answer, doubt string) {
	kind := q.separateAddress(answers)
	if kind != "" {
		answers = slices.DeleteFunc(slices.Clone(answers), func(a *answer) bool { return slices.Contains(addressParts, a.wording.meaning) })
	}
	for _, fits := range q.tests() {
		for _, one := range answers {
			switch {
			case !fits(one):
			case found == nil:
				found = one
			case found.pattern == nil && !slices.Equal(found.Values, one.Values):
				return nil, fmt.Sprintf("Both %q and %q could answer it.", found.Label, one.Label)
			}
		}
		if found != nil {
			return found, ""
		}
	}
	if q.foreign != "" && !q.holdsAnywhere() {
		return nil, fmt.Sprintf("It belongs with %q, which may not be about the person, and no answer is for that.", q.foreign)
	}
	if kind != "" {
		return nil, fmt.Sprintf("The %s address is another one, and has no answer for this.", kind)
	}
	return nil, ""
}

// separateAddress is "billing" or "shipping" if the question is a part of such an address, and that has a street of its own.
// Its gaps must not be filled from the usual address.
func (q question) separateAddress(answers []*answer) string {
	kind := addressKind().FindString(wordingOf(q.Label + " " + q.Section + " " + q.Autocomplete).meaning)
	asked := append(q.declared(), strings.TrimSpace(addressKind().ReplaceAllString(q.wording.meaning, "")))
	street := func(prefix string) string {
		for _, a := range answers {
			if a.wording.meaning == prefix+"street-address" || a.wording.meaning == prefix+"address-line1" {
				return folded(strings.Join(a.Values, " "))
			}
		}
		return ""
	}
	if own := street(kind + " "); own == "" || own == street("") || !slices.ContainsFunc(asked, func(one string) bool { return slices.Contains(addressParts, one) }) {
		return ""
	}
	return kind
}

// withWholeNames adds the name that a first and a last name make, and the one on a card, where there is none.
func withWholeNames(answers []*answer) []*answer {
	answers = slices.Clone(answers)
	of := func(name string) *answer {
		if at := slices.IndexFunc(answers, meaning(name)[0]); at >= 0 {
			return answers[at]
		}
		return nil
	}
	isOne := func(a *answer) bool { return a != nil && len(a.Values) == 1 }
	if first, last := of("given-name"), of("family-name"); of("name") == nil && isOne(first) && isOne(last) {
		whole := []string{first.Values[0] + " " + last.Values[0]}
		answers = append(answers, &answer{Label: "First name and last name", Values: whole, wording: wording{meaning: "name"}})
	}
	if name := of("name"); of("cc-name") == nil && isOne(name) && !name.Hidden {
		answers = append(answers, &answer{Label: name.Label, Values: name.Values, wording: wording{meaning: "cc-name"}})
	}
	return answers
}
