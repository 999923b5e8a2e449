package forms

import (
	"slices"
	"strings"

	"architect-tool/engine"
)

// A heading over a whole form may be a job's title or a firm's name as well as "Recruiter". The rest of the form tells which.

var (
	// onlyOfSelf is what nobody is asked about another.
	onlyOfSelf   = pattern(`\b(password|passwort|mot de passe|contrasena|resume|cover letter|how can we help|[ei]nquiry)\b`)
	mostlyOfSelf = pattern(`\b(newsletter|current (company|employer))\b`)
	aMessage     = pattern(`^(message|nachricht|mensaje|question)$`)
	// joins is a button with which people put themselves on a list, and acts one with which they do anything else for themselves.
	joins = pattern(`^(subscribe|sign (me )?(up|in)|log ?in|join|register|create (my |an? |your )?account|book|reserve|rsvp|donate|` +
		`download|get|request|pay|place (my |your )?order|anmelden|registrieren|s inscrire|registrarse)\b`)
	applies       = pattern(`\b(apply|application|bewerb\w+|postuler)\b`)
	knownLanguage = pattern(`\b(name|phone|address|city|your|vorname|nom|nombre)\b`)
	// goesOn is the button of one step among many, whose heading is a section's, however large it is.
	goesOn = pattern(`^(next|continue|save|add|update|weiter|suivant|continuer|siguiente|continuar)\b`)
)

// evidence is what a form as a whole says of whom it is about.
type evidence struct {
	form engine.Form
	// details are the fields that ask for a name, an address or the like.
	details []engine.FormField
	// isSure says that it asks or does what is only ever the person's, and isLikely what mostly is.
	isSure, isLikely  bool
	isApplication     bool
	asksEmail         bool
	isInKnownLanguage bool
}

func evidenceOf(form engine.Form) evidence {
	button := folded(form.Button)
	e := evidence{form: form, isSure: joins().MatchString(button), isLikely: applies().MatchString(button)}
	for _, field := range form.Fields {
		asked := wordingOf(field.Label)
		if asked.isKnown() {
			e.details = append(e.details, field)
		}
		e.isSure = e.isSure || onlyOfSelf().MatchString(asked.meaning) || field.Type == "password"
		e.isLikely = e.isLikely || mostlyOfSelf().MatchString(asked.exact) || asked.isKnown() && saysOwn().MatchString(asked.exact)
		e.isApplication = e.isApplication || asked.meaning == "resume" && applies().MatchString(button)
		e.isInKnownLanguage = e.isInKnownLanguage || knownLanguage().MatchString(asked.exact)
		e.asksEmail = e.asksEmail || asked.meaning == "email"
	}
	if e.details == nil {
		e.details = slices.DeleteFunc(slices.Clone(form.Fields), func(field engine.FormField) bool { return field.Type == "search" })
	}
	return e
}

// headingsOf are all that stand over a field, from the outermost.
func (e evidence) headingsOf(field engine.FormField) []string {
	inner := slices.DeleteFunc(sectionsOf(field), func(section string) bool { return section == "" || slices.Contains(e.form.Above, section) })
	return slices.DeleteFunc(slices.Concat(e.form.Above, inner), e.isRemark)
}

// isRemark finds running text, such as a hint, that names nobody.
func (e evidence) isRemark(text string) bool {
	if !slices.Contains(e.form.Notes, text) {
		return false
	}
	said := wordingOf(text)
	isSentence := len(strings.Fields(said.exact)) > 3 || strings.ContainsAny(text, "0123456789@")
	return isSentence && !strings.ContainsAny(text, "?？") && !introduces().MatchString(said.exact)
}

var introduces = pattern(`\b(who|whom|whose|their|his|her|some(one|body)|person|about (your|the)|(details|name|address) (of|for)|` +
	`s (contact )?(details|information|name|address))\b| (details|information|contact)( below)?$|^(\w+ ){1,3}you (are|were|\w+ed)\b`)

func (e evidence) isTitle(heading string) bool {
	isUnder := func(field engine.FormField) bool { return slices.Contains(sectionsOf(field), heading) }
	return slices.Contains(e.form.Above, heading) || !slices.ContainsFunc(e.details, func(field engine.FormField) bool { return !isUnder(field) })
}

// vouchesFor reports whether a title leaves the form the person's.
func (e evidence) vouchesFor(title string, about subject) bool {
	isPageTitle := title == e.form.Title
	isAbove := isPageTitle || slices.Contains(e.form.Above, title)
	switch {
	case about == aboutPurpose, isAbove && e.isApplication:
		return true
	case about == aboutLife:
		return false
	case about == aboutAnother:
		return e.isSure && strings.HasSuffix(folded(title), " form")
	case e.isSure, isPageTitle && e.form.Hosted:
		return true
	case !isAbove:
		return false
	case e.isLikely || e.hasSections(title) || ofAnAdvert().MatchString(folded(title)):
		return true
	}
	return isPageTitle && e.standsAlone()
}

// hasSections reports whether there are headings under a title, which then is no section itself. "Contact details" could be anyone's.
func (e evidence) hasSections(title string) bool {
	return slices.ContainsFunc(e.form.Fields, func(field engine.FormField) bool {
		headings := e.headingsOf(field)
		return len(headings) > 0 && headings[len(headings)-1] != title && !ofAnyone().MatchString(folded(headings[len(headings)-1]))
	})
}

var ofAnyone = pattern(`^((contact|details|information|info|address|name|and) ?)+$`)

// standsAlone reports whether the page is a form of its own with a name, and not one step that is headed by whom it asks about.
func (e evidence) standsAlone() bool {
	if goesOn().MatchString(folded(e.form.Button)) {
		return false
	}
	// The standard keeps these attributes for what is the user's own.
	isUndeclared := func(field engine.FormField) bool { return field.Autocomplete == "" || field.Autocomplete == "off" }
	return !slices.ContainsFunc(e.details, isUndeclared) || e.asksEmail && strings.Contains(folded(e.form.Title), " ")
}

// isNamespace reports whether a word in the fields' names is only the form's own prefix.
func (e evidence) isNamespace(word string, isUnderSelf bool) bool {
	lacksIt := func(field engine.FormField) bool { return !strings.Contains(strings.ToLower(nameOf(field)), word) }
	// A message is no detail of anyone's, so a prefix that it has too names the form.
	isMessage := func(field engine.FormField) bool {
		return aMessage().MatchString(wordingOf(field.Label).meaning) && !lacksIt(field)
	}
	isOwn := e.isSure || isUnderSelf || slices.ContainsFunc(e.form.Fields, isMessage)
	return len(e.form.Fields) > 1 && !slices.ContainsFunc(e.details, lacksIt) && isOwn && e.asksEmail
}
