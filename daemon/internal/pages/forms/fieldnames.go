package forms

import (
	"slices"
	"strings"

	"architect-tool/engine"
)

// Its author's name for a field may give away what its label does not, as employer_address does.

var (
	humps = pattern(`(\p{Ll})(\p{Lu})`)
	// detail is a word of a name that says what is asked, with whatever is joined to its front.
	detail = pattern(`^(.*?)(name|e?mail|(tele)?phone|tel|mobile|address|addr|street|city|town|zip|postcode|postal|state|country|dob|birth\w*)$`)
	// settles is a word after which the rest of a name is only its form's.
	settles = pattern(`form|frm|field|shipping|billing|delivery|checkout|application|account|profile|regist|signup|login|newsletter`)
	letters = pattern(`\pL+`)
)

func isAbbreviation(word string) bool { return len(word) < 3 || !strings.ContainsAny(word, "aeiouy") }

func spelledOut(name string) string { return folded(humps().ReplaceAllString(name, "$1 $2")) }

func nameOf(field engine.FormField) string {
	if id, isID := strings.CutPrefix(field.Selector, "#"); isID && field.Name == "" {
		return id
	}
	return field.Name
}

// ownerIn finds the word by which a name, a label or a placeholder says whose detail it asks for. It is "" for the person's own.
func ownerIn(text string) string {
	words := letters().FindAllString(spelledOut(text), -1)
	for at, word := range slices.Backward(words) {
		found := detail().FindStringSubmatch(word)
		if found == nil {
			continue
		}
		around := slices.Clone(words[:at])
		if !wordingOf(word).isKnown() {
			around = append(around, found[1])
		}
		// What follows among digits is most often a random id.
		if !strings.ContainsAny(text, "0123456789") {
			around = append(around, words[at+1:]...)
		}
		return lastStranger(around)
	}
	return ""
}

func lastStranger(words []string) string {
	for _, word := range slices.Backward(words) {
		said := wordingOf(word)
		switch {
		case wordClasses()[word] == "roles" || settles().MatchString(word):
			return ""
		case isAbbreviation(word) || isOf(word, "plain", "self", "technical"):
		case !said.isKnown() || said.meaning == "organization":
			return word
		}
	}
	return ""
}

// giveaway is the name or the placeholder that makes a detail someone else's, or "".
func (q question) giveaway(e evidence) string {
	if !q.wording.isKnown() || q.isOfLife() || saysOwn().MatchString(q.wording.exact) {
		return ""
	}
	isForeign := func(owner string) bool { return owner != "" && !strings.Contains(q.wording.exact, owner) }
	if owner := ownerIn(nameOf(q.FormField)); isForeign(owner) && !e.isNamespace(owner, q.isOwn) {
		return nameOf(q.FormField)
	}
	// Most placeholders are examples or advice. Only one that is a label of its own counts.
	example := wordingOf(q.Placeholder)
	isLabel := strings.Count(example.meaning, " ") == 1 && strings.HasSuffix(example.meaning, " "+q.wording.meaning)
	if isLabel && !strings.ContainsAny(q.Placeholder, "@0123456789") && isForeign(ownerIn(example.plain)) {
		return q.Placeholder
	}
	return ""
}
