package forms

import (
	"slices"
	"strings"

	"architect-tool/engine"
)

// Forms ask about other people in the very words that they use for the person. What is around a field says whose it is.

const surelyOthers = `emergency contacts?|kin|spouse|referees?|references?( #?\d|$)|friends?$|friend s|recipients?|beneficiar(y|ies)|guarantors?|nominees?|colleagues?|co ?workers?|` +
	`who(m)? (should|shall|can|may|do) we|person to|some(one|body) (else|we|who|to)|(people|persons?) who|notfall\w*|urgence|personnes? a (prevenir|contacter)|emergencia`

var (
	// otherPeople are those whose details a form may ask for beside the person's, and other times and places.
	otherPeople = pattern(`\b(` + surelyOthers + `|emergency|partner|wife|husband|mother|father|parents?|guardians?|child|children|kids?|son|daughter|dependa?e?nts?|siblings?|` +
		`friends?|references?|referr(er|al|ing|ed)|relatives?|witness|doctor|gp|physician|dentist|vet|landlord|manager|supervisor|advis[eo]r|teacher|agent|lawyer|solicitor|attorney|` +
		`sponsor|carer|caregiver|assistant|invitees?|invite|teammates?|receiver|payee|deceased|roommates?|co ?(applicant|signer|author|owner|founder)s?|joint|companions?|pets?|dogs?|cats?|baby|plus one|gift|send to|` +
		`(guest|passenger|travell?er|attendee|driver|person|applicant|member|participant|tenant|adult|contact|author|player|ticket) #?[2-9]|` +
		`their|they|his|her|previous|prior|former|old|maiden|birthplace|place of birth|second|secondary|third|alternat(e|ive)|` +
		`(additional|other|another) (contact|guest|person|driver|party|passenger|member)s?|ehepartner|empfanger|kindes|erziehungsberechtigte\w*|vermieter|conjoint|destinataire|enfants?|garant|conyuge|destinatario|hij[oa]s?)\b|紧急|配偶|推荐人|监护人`)
	// otherThings have a name and an address of their own.
	otherThings = pattern(`\b(company|employer|employment|business|organi[sz]ation|school|college|university|education|bank|venue|event|product|project|vehicle|property|` +
		`work|experience|office|fax|destination|hotel|incident|accident|team)\b`)
	// A heading over a whole form may be a job's title, or say who it is for. Few words in it count.
	othersInTitle = pattern(`\b(` + surelyOthers + `)\b`)
	othersInName  = pattern(`\b(` + surelyOthers + `|emergency|friend|reference|guardian)\d*\b`)
	humps         = pattern(`(\p{Ll})(\p{Lu})`)
	ofAnAdvert    = pattern(`^about the (company|team|role|job|position|event|product)$`)
	formTitle     = pattern(`\b(form|survey|application|registration|register|questionnaire|sign up|feedback|rsvp|request)\b`)

	// subject finds X in "X's details" and "About the X". Unless X is one of ownSubjects, it is taken for another.
	subject     = pattern(`^(?:(?:step|part|section) )?(?:\d+ )?(?:(.+?)(?: s)? (?:details|information|info)|about (?:the|your) (.+)|add (?:a |an )?(?:new )?(?:contact|user|member|person|customer|employee))$`)
	ownSubjects = pattern(`\b(your?|my|personal|contact|basic|general|account|applicant|candidate|billing|shipping|delivery|mailing|login|sign|additional|other|more|further|required|optional|` +
		`address|location|profile|customer|user|member(ship)?|payment|card|registration|registrant|application|booking|order|attendee|participant|student|patient|guest|passenger|travell?er|` +
		`driver|employee|volunteer|sender|donor|buyer|professional|demographic|identity|background|main|primary|job|social|online|home|residential|residence|communication|checkout|reservation|travel|trip|visitor|respondent|client|the|these|following|some|enter)$`)
	saysOwn = pattern(`\b(your?|yourself|my|me|applicant)\b`)
	// ownHeading is "About you" or "Your details", though not "Your horse".
	ownHeading = pattern(`\b(about (you|me)|yourself|applicant|(your|my) (own |personal |contact )*(details|information|info|name|address|profile|account|data))\b|^you$`)
	// ofNobody is wording that is the person's to answer under anyone's heading.
	ofNobody = pattern(`^i |\b(relation(ship)?|comments?|message|newsletter|terms)\b`)
	// ofAnything is wording that means something else under each heading.
	ofAnything = pattern(`^((start|end|starting) )?(date|year|month|time)$|^(from|to|title|description|location|type|status|size|number|notes)$`)
	confirms   = pattern(`\b(confirm\w*|re ?enter|re ?type|repeat|again|verify)\b`)
)

const (
	// mostFollowers is how many bare fields after "Emergency contact name" are taken to go with it.
	mostFollowers = 3
	// longestHeading is how many words name a thing. More are a sentence that happens to mention it.
	longestHeading = 6
)

// question is a field, read for matching.
type question struct {
	engine.FormField
	wording wording
	// sections are the meanings of its headings and groups, from the nearest.
	sections []string
	// foreign is the text that makes it someone else's, or "".
	foreign string
	// isOwn says that the form calls it the person's.
	isOwn bool
	// isUnheaded says that it is under nothing but the form's title.
	isUnheaded bool
	// rival is its rivalry.
	rival string
}

func sectionsOf(field engine.FormField) []string { return strings.Split(field.Section, " > ") }

// questionsOf reads a form's fields.
func questionsOf(form engine.Form) []question {
	covered, all := map[string]int{}, 0
	for _, field := range form.Fields {
		if field.Type == "search" {
			continue
		}
		all++
		for _, section := range sectionsOf(field) {
			covered[section]++
		}
	}
	questions := make([]question, len(form.Fields))
	for i, field := range form.Fields {
		questions[i] = questionOf(field, func(section string) bool { return covered[section] >= all })
	}
	markFollowers(questions)
	narrowNames(questions)
	for i, q := range questions {
		questions[i].rival = q.rivalry()
	}
	markSecondPeople(questions)
	return questions
}

func questionOf(field engine.FormField, isTitle func(section string) bool) question {
	q := question{FormField: field, wording: wordingOf(field.Label), isUnheaded: true}
	q.isOwn = saysOwn().MatchString(q.wording.exact)
	for _, section := range slices.Backward(sectionsOf(field)) {
		heading := wordingOf(section)
		if heading.exact == "" {
			continue
		}
		q.isUnheaded = q.isUnheaded && isTitle(section)
		q.sections = append(q.sections, heading.meaning, heading.topic())
		switch {
		case q.foreign != "", q.isOwn && isTitle(section):
		case q.turnsAway(heading, isTitle(section)):
			q.foreign = section
		case !isTitle(section):
			q.isOwn = q.isOwn || ownHeading().MatchString(heading.exact)
		}
	}
	// Its author's name for it, or its example, may give away what its label does not.
	for _, hint := range []string{spelledOut(field.Name), field.Placeholder} {
		if q.foreign == "" && !q.isOwn && q.wording.isKnown() && !strings.Contains(hint, "@") && othersInName().MatchString(folded(hint)) {
			q.foreign = hint
		}
	}
	return q
}

func spelledOut(name string) string { return folded(humps().ReplaceAllString(name, "$1 $2")) }

// turnsAway reports whether a heading makes the question one about someone or something else.
func (q question) turnsAway(heading wording, isTitle bool) bool {
	words, topic := heading.exact, heading.topic()
	about := subject().FindStringSubmatch(words)
	// "Previous address", "Company" and "Passenger 2" say nothing else.
	isBare := topic != "" && (otherPeople().FindString(topic) == topic || otherThings().FindString(topic) == topic)
	switch {
	case isTitle && formTitle().MatchString(words):
		return strings.Contains(words, "emergency contact")
	case isTitle && (!isBare && about == nil || ofAnAdvert().MatchString(words)):
		return othersInTitle().MatchString(words)
	case otherPeople().MatchString(words):
		return true
	case otherThings().MatchString(words) && strings.Count(words, " ") < longestHeading:
		return q.asksWhoOrWhere()
	case about == nil:
		return false
	}
	return q.wording.isKnown() && !ownSubjects().MatchString(about[1]+about[2])
}

// holdsAnywhere reports whether a foreign question still asks what its label alone says.
// "Relationship" and a school's "Degree" do. A child's "Allergies" and a former job's "Start date" do not.
func (q question) holdsAnywhere() bool {
	words := q.wording.exact
	switch {
	case otherPeople().MatchString(words):
		return true
	case q.wording.isKnown() || ofAnything().MatchString(q.wording.plain):
		return false
	}
	return otherThings().MatchString(folded(q.foreign)) || ofNobody().MatchString(words) || saysOwn().MatchString(words)
}

func (q question) asksName() bool {
	return q.wording.meaning == "given-name" || q.wording.meaning == "family-name"
}

// asksWhoOrWhere reports whether a company or a school would have an answer of its own to it.
func (q question) asksWhoOrWhere() bool {
	ownAnywhere := []string{"organization", "organization-title", "linkedin", "github", "resume", "bday", "sex", "nationality"}
	return !q.asksName() && !slices.Contains(ownAnywhere, q.wording.meaning)
}

// isAboutAnother reports whether its label or its section turns from the person to someone or something else.
func (q question) isAboutAnother() bool {
	return q.foreign != "" || otherPeople().MatchString(q.wording.exact) || strings.Contains(strings.TrimPrefix(q.wording.exact, "what s "), " s ")
}

// markFollowers gives the "Phone" right after "Emergency contact name" to that contact.
func markFollowers(questions []question) {
	for i, leader := range questions {
		words := leader.wording.exact
		namesSomeone := slices.Contains(strings.Fields(words), "name") || othersInTitle().FindString(words) == words
		if !namesSomeone || !otherPeople().MatchString(words) || strings.Contains(words, "maiden") {
			continue
		}
		for j := i + 1; j < min(len(questions), i+1+mostFollowers); j++ {
			q := &questions[j]
			if q.Section != leader.Section || q.isOwn || q.asksName() && j > i+1 || q.wording.meaning == "name" && j > i+1 {
				break
			}
			if q.foreign == "" && q.wording.isKnown() {
				q.foreign = leader.Label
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
