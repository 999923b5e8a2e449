package forms

import (
	"fmt"
	"slices"
	"strings"

	"architect-tool/engine"
)

// A wrong answer is far worse than none. So a label must say what an answer's label says, whole:
// having it as a part is not enough.

var (
	// otherPeople are those whose details a form may ask for beside the person's, and other times and places.
	otherPeople = pattern(`\b(emergency|kin|spouse|partner|wife|husband|mother|father|parents?|guardians?|child|children|dependa?e?nts?|siblings?|friends?|` +
		`references?|referees?|recipients?|beneficiar(y|ies)|witness|doctor|physician|landlord|manager|supervisor|guarantor|co (applicant|signer)|companions?|pets?|plus one|` +
		`(guest|passenger|travell?er|attendee|driver|person) #?[2-9]|their|his|her|previous|former|maiden|second|secondary|alternat(e|ive)|additional (contact|guest|person)s?|notfall\w*)\b|紧急`)
	// otherThings have a name and an address of their own.
	otherThings = pattern(`\b(company|employer|employment|business|organi[sz]ation|school|university|education|bank|venue|event|product|project|vehicle|property|work|office|fax)\b`)
	// titles are headings of a whole form, such as "Parent survey", which say nothing of whose a field is.
	titles      = pattern(`\b(form|survey|application|registration|register|questionnaire|sign up|feedback|rsvp|request)\b`)
	addressKind = pattern(`\b(billing|shipping)\b`)
	sectionTail = pattern(`( (details?|information|info|section|street-address))+$`)
)

// standIns are what may answer for a thing that has no answer of its own.
var standIns = map[string]string{"mobile": "tel", "tel": "mobile", "address-line1": "street-address", "street-address": "address-line1"}

// question is a field, read for matching.
type question struct {
	engine.FormField
	wording wording
	// sections are the meanings of its heading and groups, from the nearest.
	sections []string
	// foreign is the section that makes it someone else's, or "".
	foreign string
}

func questionOf(field engine.FormField) question {
	q := question{FormField: field, wording: wordingOf(field.Label)}
	for _, section := range slices.Backward(strings.Split(field.Section, " > ")) {
		words := folded(section)
		if words == "" || titles().MatchString(words) && !strings.Contains(words, "emergency") {
			continue
		}
		meaning := wordingOf(section).meaning
		q.sections = append(q.sections, meaning, sectionTail().ReplaceAllString(meaning, ""))
		if q.foreign == "" && (otherPeople().MatchString(words) || otherThings().MatchString(words) && q.asksWhoOrWhere()) {
			q.foreign = section
		}
	}
	return q
}

// asksWhoOrWhere reports whether a company or a school would have an answer of its own to it.
func (q question) asksWhoOrWhere() bool {
	ownAnywhere := []string{"organization", "organization-title", "linkedin", "github", "resume", "given-name", "family-name"}
	return !slices.Contains(ownAnywhere, q.wording.meaning)
}

// isAboutAnother reports whether its label or its section turns from the person to someone or something else.
func (q question) isAboutAnother() bool {
	return q.foreign != "" || otherPeople().MatchString(q.wording.exact)
}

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
	switch {
	case saysAnother || otherThings().MatchString(q.wording.exact) && !isOrganization && last != "email":
		return nil
	case slices.Contains(tokens, "work") || slices.Contains(tokens, "fax") || slices.Contains(tokens, "pager"):
		return []string{whole}
	case slices.Contains(tokens, "mobile"):
		return []string{"mobile", last}
	}
	return []string{whole, last}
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
		if !q.wording.isKnown() || otherPeople().MatchString(q.wording.exact) {
			tests = slices.Concat(tests, same, meaning(q.wording.meaning))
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
	if q.foreign != "" {
		return nil, fmt.Sprintf("It is under %q, and no answer is for that.", q.foreign)
	}
	return nil, ""
}

// withFullName adds the name that a first and a last name make, where there is none.
func withFullName(answers []*answer) []*answer {
	part := func(name string) []string {
		if at := slices.IndexFunc(answers, meaning(name)[0]); at >= 0 {
			return answers[at].Values
		}
		return nil
	}
	first, last := part("given-name"), part("family-name")
	if slices.ContainsFunc(answers, meaning("name")[0]) || len(first) != 1 || len(last) != 1 {
		return answers
	}
	return append(slices.Clone(answers), &answer{Label: "First name and last name", Values: []string{first[0] + " " + last[0]}, wording: wording{meaning: "name"}})
}

// questionsOf reads a form's fields. Beside a last name, or with such an autocomplete name, "Name" is only a part.
func questionsOf(form engine.Form) []question {
	questions := make([]question, len(form.Fields))
	for i, field := range form.Fields {
		questions[i] = questionOf(field)
	}
	asWritten := slices.Clone(questions)
	for i, q := range asWritten {
		beside := func(name string) bool {
			return slices.ContainsFunc(asWritten, func(other question) bool { return other.Section == q.Section && other.wording.meaning == name })
		}
		switch {
		case q.wording.plain != "name":
		case strings.HasSuffix(q.Autocomplete, "given-name"), beside("family-name") && !beside("given-name"):
			questions[i].wording = wordingOf("first name")
		case strings.HasSuffix(q.Autocomplete, "family-name"), beside("given-name") && !beside("family-name"):
			questions[i].wording = wordingOf("last name")
		}
	}
	return questions
}
