package forms

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"architect-tool/engine"
)

// Many forms ask for a date in three fields.

var dateParts = map[string]string{"day": "day", "dd": "day", "month": "month", "mm": "month", "year": "year", "yyyy": "year"}

// datePart says which part of which date a question asks for, if it does.
func (q question) datePart() (part, date string) {
	for _, said := range append([]string{q.wording.meaning}, q.declared()...) {
		if part, isBirth := strings.CutPrefix(strings.Replace(said, "bday ", "bday-", 1), "bday-"); isBirth && dateParts[part] != "" {
			return part, "bday"
		}
	}
	if part = dateParts[q.wording.exact]; part != "" && len(q.sections) > 0 {
		return part, q.sections[0]
	}
	return "", ""
}

// partOfDate finds the date that a question asks a part of, and writes that part as the field has it.
func (q question) partOfDate(answers []*answer) (found *answer, value string) {
	part, date := q.datePart()
	at := slices.IndexFunc(answers, meaning(date)[0])
	if at < 0 || q.isAboutAnother() || len(answers[at].Values) != 1 {
		return nil, ""
	}
	days := daysOf(answers[at].Values[0], answers[at].Label)
	if len(days) == 0 {
		return nil, ""
	}
	if len(days) > 1 {
		return answers[at], answers[at].Values[0] // It is left, with the reason.
	}
	spellings := spellingsOfPart(days[0], part)
	for _, spelling := range spellings {
		if slices.ContainsFunc(q.Options, func(o engine.FormOption) bool { return strings.EqualFold(o.Label, spelling) }) {
			return answers[at], spelling
		}
	}
	if q.MaxLength == 2 || len(q.Placeholder) == 2 || len(q.Label) == 2 {
		return answers[at], spellings[1]
	}
	return answers[at], spellings[0]
}

// spellingsOfPart start with the plain number and the one of two digits.
func spellingsOfPart(day time.Time, part string) []string {
	switch part {
	case "day":
		return []string{strconv.Itoa(day.Day()), day.Format("02")}
	case "month":
		return []string{fmt.Sprint(int(day.Month())), day.Format("01"), day.Format("January"), day.Format("Jan")}
	}
	return []string{day.Format("2006"), day.Format("06")}
}
