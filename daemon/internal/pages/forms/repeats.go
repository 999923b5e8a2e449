package forms

import (
	"slices"
	"strings"
)

// What a form asks twice, it mostly asks about two people.

// markSecondPeople takes a section that asks for a name over again to be someone else's, all of it.
func markSecondPeople(questions []question) {
	for at, q := range questions {
		isFirstInSection := !slices.ContainsFunc(questions[:at], func(other question) bool { return other.Section == q.Section && other.rival == q.rival })
		if q.Section == "" || !q.asksAnyName() || !isFirstInSection || !isOutdone(questions, at) {
			continue
		}
		for i, other := range questions {
			if other.Section == q.Section && other.foreign == "" && !saysOwn().MatchString(other.wording.exact) {
				questions[i].foreign, questions[i].subject = q.nearestSection(), aboutAnother
			}
		}
	}
}

// rivalry is what two questions share if they ask the same. It is "" for one that may well be asked twice.
func (q question) rivalry() string {
	if confirms().MatchString(q.wording.exact) || q.Type == "checkbox" && q.wording.isKnown() {
		return ""
	}
	if q.Type == "file" { // A form may offer a box to write in beside it.
		return strings.Join([]string{q.foreign, q.Type, q.wording.meaning}, "\n")
	}
	if part, date := q.datePart(); part != "" {
		return strings.Join([]string{q.foreign, date, part}, "\n")
	}
	kind := addressKind().FindString(wordingOf(q.Section + " " + q.Autocomplete).meaning)
	return strings.Join([]string{q.foreign, kind, q.wording.meaning}, "\n")
}

// isOutdone reports whether another of a form's questions asks the same, and has as good a claim to be about the person.
// That is one that is called theirs, or else the first, as of a list of passengers.
func isOutdone(questions []question, at int) bool {
	q, key := questions[at], questions[at].rival
	for i, other := range questions {
		switch {
		case i == at || key == "" || other.rival != key:
		case other.isOwn != q.isOwn:
			if other.isOwn {
				return true
			}
		case i < at:
			return true
		}
	}
	return false
}
