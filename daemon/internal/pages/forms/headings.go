package forms

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed own.txt
var ownFile string

// wordClasses maps each word of own.txt to its class.
var wordClasses = sync.OnceValue(func() map[string]string {
	classes := map[string]string{}
	for line := range strings.Lines(ownFile) {
		class, words, _ := strings.Cut(line, ":")
		for _, word := range strings.Fields(words) {
			if line[0] != '#' && classes[word] == "" {
				classes[word] = class
			}
		}
	}
	return classes
})

// isOf reports whether a word is of one of some classes. Numbers and letters only count things.
func isOf(word string, classes ...string) bool {
	isCount := len(word) == 1 || !strings.ContainsFunc(word, unicode.IsLetter)
	return isCount || slices.Contains(classes, wordClasses()[word])
}

func allOf(words []string, classes ...string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !isOf(word, classes...) })
}

func anyOf(words []string, class string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return wordClasses()[word] == class })
}

// subject is whom or what a heading is about, as far as its wording tells.
type subject int

const (
	// aboutUnknown has a word that could be anything: a job's title, a firm, or someone else.
	aboutUnknown subject = iota
	// aboutSelf is "Your details", and aboutRole "Passenger".
	aboutSelf
	aboutRole
	// aboutNothing is "Contact details", which are those of whomever the heading above it names.
	aboutNothing
	// aboutLife is "Work experience".
	aboutLife
	// aboutPurpose is "Book a table": what the person is here to do.
	aboutPurpose
	// aboutAnother is built as one speaks of someone else, whoever that is: "Your …", "… details", "Refer a …".
	aboutAnother
)

var (
	asksForSelf = pattern(`^(who are you|who you are|(angaben )?zur person|your location)$`)
	// oneMore is a second of something that would otherwise be the person's.
	oneMore    = pattern(`\b(other|additional|further) (contact|address)|^((send )?to|for)$|\pL\pL #?[2-9]\b`)
	numbersUp  = pattern(`\b(step|part|section|page|schritt|etape|paso) \d`)
	thirdParty = pattern(`\b(who|whom|whose|their|they|them|his|her|some(one|body)|person(ne|a)?s?|people|else|behalf)\b|` +
		`\bfor (your|my) |^(register|sign up|enroll?) (your|my|an?) | s (contact )?(details|information)\b`)
	ownErrand = pattern(`^(apply|book|reserve|order|buy|request|get|claim|download|try|start|join|become|subscribe|sign (up|in)|log in|` +
		`register|enroll?|donate|make|create|schedule|plan|ask|leave|write|contact(ez)?|talk|speak|let s|say|stay|keep|welcome|we|need|have)\b|` +
		`\b(us|our)\b|^send (an? |your )?(message|enquiry|inquiry)`)
	namesForm = pattern(`\b(form|survey|application|registration|questionnaire|sign up|feedback|rsvp|request|[ei]nquiry|checkout|` +
		`newsletter|booking|reservation|subscription|membership|donation|waitlist|petition|quote|login|support|` +
		`\w*(formular|anmeldung|registrierung|bewerbung|anfrage|bestellung)|kasse|formulaire|inscription|candidature|commande|` +
		`formulario|registro|inscripcion|solicitud|contactanos|contattaci|iscrizione|aanmelden|cadastro)` +
		`( (for|to|of|fur|zum|zur|de|pour|\d+)\b.*)?$|注册|报名|申请|联系我们`)
	ofAnother = pattern(`^(your|my|ihre?|votre|vos|tus?|sus?) |\b(about|of) (your|my|the) |^\w+ (an?|another|new|your|the) |^(add|new) |` +
		` (details|information|info|contacts?|address(es)?|name|\d)( form)?$|^(details|name|address) (of|for) |` +
		`^(\w+ ){1,3}you (are|re|were|have|want|wish|would|\w+ed)\b|` +
		`^(most recent|previous|prior|former|last|next|current|second|other|additional|alternat(e|ive))\b`)
	ofAnAdvert = pattern(`^about (the|this) (company|team|role|job|position|event|product)$`)
)

func subjectOf(heading wording) subject {
	text := heading.exact
	words := strings.Fields(text)
	switch {
	case asksForSelf().MatchString(text):
		return aboutSelf
	case isOneMore(words):
		return aboutAnother
	case allOf(words, "plain", "self", "roles"):
		return ownSubject(words)
	case ofAnAdvert().MatchString(text):
		return aboutUnknown
	case allOf(words, "plain", "self", "life") && !strings.HasSuffix(text, " us"):
		return aboutLife
	case heading.isKnown():
		return aboutNothing
	case thirdParty().MatchString(text):
		return aboutAnother
	case ownErrand().MatchString(text) && !strings.Contains(text, "about ") && !strings.HasPrefix(text, "contact "):
		return aboutPurpose
	case ofAnother().MatchString(text):
		return aboutAnother
	case namesForm().MatchString(text), strings.HasPrefix(text, "contact our "):
		return aboutPurpose
	}
	return aboutUnknown
}

// isOneMore finds "Passenger 2", "Additional guest" and "Your patient".
func isOneMore(words []string) bool {
	for i := 1; i < len(words); i++ {
		isRole := wordClasses()[words[i]] == "roles"
		// One becomes a member, and anything else that is done to "a member" is done to another.
		if isRole && slices.Contains(words[1:i], "a") {
			return !slices.Contains(words[:i], "become") && !slices.Contains(words[:i], "as")
		}
		if isRole && (wordClasses()[words[i-1]] == "self" || slices.Contains([]string{"other", "additional", "further", "a"}, words[i-1])) {
			return !ownErrand().MatchString(words[0])
		}
	}
	text := strings.Join(words, " ")
	return oneMore().MatchString(text) && !numbersUp().MatchString(text) && len(words) <= 4
}

func ownSubject(words []string) subject {
	switch {
	case anyOf(words, "self"):
		return aboutSelf
	case anyOf(words, "roles"):
		return aboutRole
	}
	return aboutNothing
}
