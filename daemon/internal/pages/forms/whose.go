package forms

import (
	"slices"
	"strings"

	"architect-tool/engine"
)

// Forms ask about other people in the very words that they use for the person, and no list of those people could be complete.
// So a field is the person's only if all that stands over it is known to be about them, or about nobody.

var (
	saysOwn = pattern(`\b(your?|yourself|my|me|applicant)\b`)
	// ofNobody is wording that is the person's to answer under anyone's heading.
	ofNobody = pattern(`^i |\b(relation(ship)?|comments?|message|newsletter|terms)\b`)
	// ofAnything is wording that means something else under each heading.
	ofAnything = pattern(`^((start|end|starting) )?(date|year|month|time)$|^(from|to|title|description|location|type|status|size|number|notes)$`)
	confirms   = pattern(`\b(confirm\w*|re ?enter|re ?type|repeat|again|verify)\b`)
	// bringsIn is a label that may bring in someone, to whom the fields after it then belong.
	bringsIn = pattern(`\b(name|contact( person)?)$|^(name of|who|whom|next of) `)
)

var (
	// personal are the details by which a section shows that it describes a person.
	personal = []string{"name", "given-name", "family-name", "email", "tel", "mobile", "bday", "age", "sex"}
	// ofLife are the details that stay the person's under "Work experience".
	ofLife = []string{"organization", "organization-title", "linkedin", "github", "resume"}
)

// mostFollowers is how many bare fields after "Emergency contact name" are taken to go with it.
const mostFollowers = 3

// question is a field, read for matching.
type question struct {
	engine.FormField
	wording wording
	// sections are the meanings of its headings and groups, from the nearest.
	sections []string
	// foreign is the text that may make it someone else's, or "".
	foreign string
	// subject is that of foreign, or else that of the nearest heading which is about anyone.
	subject subject
	// isOwn says that the form calls it the person's.
	isOwn bool
	// isUnheaded says that it is under nothing but the form's title.
	isUnheaded bool
	// isInKnownLanguage says that its form has labels which the synonyms know.
	isInKnownLanguage bool
	// rival is its rivalry.
	rival string
}

func sectionsOf(field engine.FormField) []string { return strings.Split(field.Section, " > ") }

// questionsOf reads a form's fields.
func questionsOf(form engine.Form) []question {
	e := evidenceOf(form)
	isTitle := map[string]bool{}
	questions := make([]question, len(form.Fields))
	for i, field := range form.Fields {
		headings := e.headingsOf(field)
		for _, heading := range headings {
			if _, isJudged := isTitle[heading]; !isJudged {
				isTitle[heading] = e.isTitle(heading)
			}
		}
		questions[i] = questionOf(field, headings, isTitle, e)
	}
	markPeople(questions)
	markFollowers(questions)
	narrowNames(questions)
	for i, q := range questions {
		questions[i].rival = q.rivalry()
	}
	markSecondPeople(questions)
	return questions
}

func questionOf(field engine.FormField, headings []string, isTitle map[string]bool, e evidence) question {
	q := question{FormField: field, wording: wordingOf(field.Label), subject: aboutNothing, isInKnownLanguage: e.isInKnownLanguage}
	q.isOwn = saysOwn().MatchString(q.wording.exact)
	q.isUnheaded = !slices.ContainsFunc(headings, func(heading string) bool { return !isTitle[heading] })
	for _, section := range slices.Backward(sectionsOf(field)) {
		if heading := wordingOf(section); heading.exact != "" {
			q.sections = append(q.sections, heading.meaning, heading.topic())
		}
	}
	if part, _ := q.datePart(); part != "" && len(headings) > 0 && wordingOf(headings[len(headings)-1]).meaning == q.sections[0] {
		headings = headings[:len(headings)-1] // That one is its label.
	}
	q.climb(headings, isTitle, e)
	if given := q.giveaway(e); q.foreign == "" && given != "" {
		q.foreign, q.subject, q.isOwn = given, aboutAnother, false
	}
	return q
}

// climb goes up through the headings until one says whose the field is.
func (q *question) climb(headings []string, isTitle map[string]bool, e evidence) {
	for _, heading := range slices.Backward(headings) {
		about := subjectOf(wordingOf(heading))
		switch {
		case about == aboutNothing, about == aboutLife && q.isOfLife():
			continue
		case about == aboutRole:
			q.subject = about
			continue
		case about == aboutSelf:
			q.isOwn = q.isOwn || !isTitle[heading] || len(headings) > 1
		case q.isOwn && (isTitle[heading] || slices.Contains(personal, q.wording.meaning)):
		case !isTitle[heading] || !e.vouchesFor(heading, about):
			q.foreign, q.subject = heading, about
		}
		return
	}
}

func (q question) isOfLife() bool { return slices.Contains(ofLife, q.wording.meaning) }

// markPeople finds the sections that describe someone else, by what they ask.
func markPeople(questions []question) {
	described, hasOwnName := map[string]bool{}, false
	for _, q := range questions {
		described[q.foreign] = described[q.foreign] || slices.Contains(personal, q.wording.meaning)
		hasOwnName = hasOwnName || q.isOwn && q.asksAnyName()
	}
	for i, q := range questions {
		switch {
		case q.foreign != "" && q.subject != aboutLife && described[q.foreign]:
			questions[i].subject = aboutAnother
		case q.foreign == "" && q.subject == aboutRole && hasOwnName && !q.isOwn && !q.isUnheaded:
			questions[i].foreign, questions[i].subject = q.nearestSection(), aboutAnother
		}
	}
}

func (q question) nearestSection() string {
	sections := sectionsOf(q.FormField)
	return sections[len(sections)-1]
}

// holdsAnywhere reports whether a foreign question still asks what its label alone says.
// "Relationship" and a school's "Degree" do. A child's "Allergies" and a former job's "Start date" do not.
func (q question) holdsAnywhere() bool {
	words := q.wording.exact
	switch {
	case q.wording.isKnown():
		return q.subject != aboutAnother && q.isOfLife() && !strings.HasPrefix(q.wording.meaning, "organization")
	case ofAnything().MatchString(q.wording.plain) || dateParts[words] != "":
		return false
	}
	namesItsOwner := ownerIn(words) != "" || strings.Contains(q.wording.meaning, wordingOf(q.foreign).topic())
	return q.subject != aboutAnother || namesItsOwner || ofNobody().MatchString(words) || saysOwn().MatchString(words)
}

func (q question) asksName() bool {
	return q.wording.meaning == "given-name" || q.wording.meaning == "family-name"
}

func (q question) asksAnyName() bool { return q.wording.meaning == "name" || q.asksName() }

// isAboutAnother reports whether its label or its section turns from the person to someone or something else.
func (q question) isAboutAnother() bool {
	words := strings.TrimPrefix(q.wording.exact, "what s ")
	isQualified := !q.wording.isKnown() && ownerIn(q.wording.plain) != ""
	return q.foreign != "" && !q.holdsAnywhere() || isQualified || thirdParty().MatchString(words) || strings.Contains(words, " s ")
}

// bringsInAnother reports whether its label asks who someone else is. A company may be the person's own, and a maiden name is a riddle.
func (q question) bringsInAnother() bool {
	words := q.wording.exact
	switch {
	case q.Type != "text" || strings.Contains(words, "maiden") || !bringsIn().MatchString(words):
		return false
	case q.wording.isKnown():
		return strings.Contains(words, "employer")
	}
	return !allOf(strings.Fields(words), "plain", "self", "roles", "technical")
}

// markFollowers gives the "Phone" right after "Emergency contact name" to that contact.
func markFollowers(questions []question) {
	for i, leader := range questions {
		if !leader.bringsInAnother() {
			continue
		}
		for j := i + 1; j < min(len(questions), i+1+mostFollowers); j++ {
			q := &questions[j]
			if q.Section != leader.Section || saysOwn().MatchString(q.wording.exact) || q.asksAnyName() && j > i+1 {
				break
			}
			if q.foreign == "" && q.wording.isKnown() && (!q.isOfLife() || !leader.isOfLife()) {
				q.foreign, q.subject = leader.Label, aboutAnother
			}
		}
	}
}

// narrowNames makes "Name" a part of a name: beside the other part, or with such an autocomplete name.
func narrowNames(questions []question) {
	asWritten := slices.Clone(questions)
	for i, q := range asWritten {
		beside := func(name string) bool {
			return slices.ContainsFunc(asWritten, func(other question) bool { return other.Section == q.Section && other.wording.meaning == name })
		}
		underName := len(q.sections) > 0 && q.sections[0] == "name"
		switch {
		case underName && (q.wording.plain == "first" || q.wording.plain == "middle" || q.wording.plain == "last"):
			questions[i].wording = wordingOf(q.wording.plain + " name")
		case !slices.Contains([]string{"name", "nom", "nombre"}, q.wording.plain):
		case strings.HasSuffix(q.Autocomplete, "given-name"), beside("family-name") && !beside("given-name"):
			questions[i].wording = wordingOf("first name")
		case strings.HasSuffix(q.Autocomplete, "family-name"), beside("given-name") && !beside("family-name"):
			questions[i].wording = wordingOf("last name")
		}
	}
}
