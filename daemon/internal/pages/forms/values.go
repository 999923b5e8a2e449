package forms

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"architect-tool/engine"
)

var errNoOption = errors.New("is none of its options")

//go:embed options.txt
var optionsFile string

// sameOptions are the spellings of an option that lists differ in, the usual one first, by the meaning of the field.
var sameOptions = sync.OnceValue(func() map[string][][]string {
	all := map[string][][]string{}
	for line := range strings.Lines(optionsFile) {
		if asked, options, _ := strings.Cut(strings.TrimSpace(line), ": "); line[0] != '#' {
			for option := range strings.SplitSeq(options, "; ") {
				all[asked] = append(all[asked], strings.Split(option, ", "))
			}
		}
	}
	return all
})

func (q question) usualSpelling(text string) string {
	words := folded(text)
	known := slices.Concat(sameOptions()[q.wording.meaning], sameOptions()["any"])
	for _, declared := range q.declared() {
		known = slices.Concat(sameOptions()[declared], known)
	}
	for _, spellings := range known {
		if slices.ContainsFunc(spellings, func(one string) bool { return strings.EqualFold(one, words) }) {
			return spellings[0]
		}
	}
	return text
}

// spellingsOf are those to try where the options cannot be seen, the likeliest first.
func (q question) spellingsOf(text string) []string {
	usual := q.usualSpelling(text)
	if text == "true" || text == "false" || sameOptions()[q.wording.meaning] != nil {
		return slices.Compact([]string{usual, text})
	}
	return slices.Compact([]string{text, usual})
}

var bracketed = pattern(`\s*\([^)]*\)\s*$`)

// optionFor finds the one option that a text names, whole.
func (q question) optionFor(text string) (engine.FormOption, bool) {
	usual := folded(q.usualSpelling(text))
	// A number is a label's, since values are often only positions. Its sign and its point count.
	hasDigits := strings.ContainsAny(text, "0123456789")
	compact := func(text string) string {
		return strings.ToLower(strings.NewReplacer(" ", "", "–", "-").Replace(text))
	}
	for _, fits := range []func(engine.FormOption) bool{
		func(o engine.FormOption) bool { return o.Label == text },
		func(o engine.FormOption) bool { return compact(o.Label) == compact(text) },
		func(o engine.FormOption) bool { return !isNumber(text) && strings.EqualFold(o.Value, text) },
		func(o engine.FormOption) bool {
			return !hasDigits && usual != "" && folded(q.usualSpelling(o.Label)) == usual && !endsInSign(o.Label, text)
		},
		func(o engine.FormOption) bool {
			return compact(bracketed().ReplaceAllString(o.Label, "")) == compact(text)
		},
	} {
		found := slices.DeleteFunc(slices.Clone(q.Options), func(o engine.FormOption) bool { return !fits(o) })
		// Lists often repeat their popular options at the top.
		if len(found) > 0 {
			return found[0], !slices.ContainsFunc(found, func(o engine.FormOption) bool { return o != found[0] })
		}
	}
	return engine.FormOption{}, false
}

// endsInSign tells the blood group A from A-.
func endsInSign(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.HasSuffix(text, "-") || strings.HasSuffix(text, "−") })
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// listed are the items of a text such as "English, French". One without any is its own.
func listed(text string) []string {
	items := linesOf(strings.NewReplacer(",", "\n", ";", "\n").Replace(text))
	if items == nil {
		return []string{text}
	}
	return items
}

// isClause tells the rest of a sentence, as in "Yes, but only remotely", from one more item of a list.
func isClause(text string) bool { return len(strings.Fields(text)) > 2 }

// optionsFor finds the options that an answer names. Where several may be chosen, one text can list them, and some may be lacking.
func (q question) optionsFor(values []string) (chosen []engine.FormOption, notOffered []string, err error) {
	several := q.Type == "multiselect" || q.Type == "checkboxes"
	_, whole := q.optionFor(values[0])
	isSplit := several && len(values) == 1 && !whole
	if isSplit {
		values = listed(values[0])
	}
	if len(values) > 1 && !several {
		return nil, nil, errors.New("is a list, and the field takes one option")
	}
	for _, value := range values {
		if option, found := q.optionFor(strings.TrimSpace(value)); !found {
			notOffered = append(notOffered, value)
		} else if !slices.Contains(chosen, option) {
			chosen = append(chosen, option)
		}
	}
	if len(chosen) == 0 || isSplit && slices.ContainsFunc(notOffered, isClause) {
		return nil, nil, errNoOption
	}
	return chosen, notOffered, nil
}

// dateFormat is how a form says DD/MM/YYYY, also in German, French, Spanish and Italian.
const dateFormat = `\b(?:(?:(?:dd?|tt|jj|gg)` + dateGap + `mm?|mm?` + dateGap + `dd?)` + dateGap + `(?:yyyy|jjjj|aaaa|yy|aa)|(?:yyyy|jjjj|aaaa)` + dateGap + `mm` + dateGap + `(?:dd|tt|jj))\b`

const dateGap = `(?: ?[-/.] ?| )`

// 03/04/2026 is not among them, since it is two different days.
var (
	dateLayouts = []string{time.DateOnly, "2006/1/2", "2 January 2006", "2 Jan 2006", "January 2, 2006", "Jan 2, 2006", "January 2 2006", "2.1.2006"}
	dateHint    = pattern(`(?i)` + dateFormat)
	dateLetters = strings.NewReplacer("yyyy", "2006", "jjjj", "2006", "aaaa", "2006", "yy", "06", "aa", "06", "dd", "02", "tt", "02", "jj", "02", "gg", "02", "mm", "01", "d", "2", "m", "1")
	timeLayouts = []string{"15:04", "3:04 PM", "3:04PM", "3 PM", "3PM"}
)

func parseTime(text string, layouts []string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

func isDate(text string) bool {
	_, is := parseTime(text, dateLayouts)
	return is
}

func dateHintOf(field engine.FormField) string {
	return dateHint().FindString(field.Label + " " + field.Placeholder + " " + field.DateFormat)
}

// oneLine joins lines with commas, as an address is written, unless they end in a sign of their own.
func oneLine(text string) string {
	return strings.NewReplacer(".\n", ". ", "!\n", "! ", "?\n", "? ", ":\n", ": ", "\n", ", ").Replace(strings.Join(linesOf(text), "\n"))
}

var truths = map[string]string{"Yes": "true", "No": "false"}

// textFor writes an answer as a field takes it. Its error completes "The answer …".
func textFor(field engine.FormField, values []string) (string, error) {
	text := strings.Join(values, ", ")
	day, isDay := parseTime(text, dateLayouts)
	clock, isClock := parseTime(text, timeLayouts)
	hint := dateHintOf(field)
	if field.Type != "textarea" && field.Type != "richtext" && strings.Contains(text, "\n") {
		text = oneLine(text)
	}
	switch {
	case strings.Contains(text, "{{secret."):
	case field.Type == "checkbox":
		if text = truths[question{}.usualSpelling(text)]; text == "" {
			return "", errors.New("is neither yes nor no")
		}
	case field.Type == "date" && isDay:
		text = day.Format(time.DateOnly)
	case field.Type == "date":
		return "", errors.New("is not a date such as 2026-03-31")
	case field.Type == "time" && isClock:
		text = clock.Format("15:04")
	case hint != "" && isDay:
		text = day.Format(layoutOf(hint))
	case hint != "" && dateLike().MatchString(text):
		return "", errors.New("is not a date such as 31 March 1990")
	case (field.Type == "number" || field.Type == "range") && !isNumber(text):
		return "", errors.New("is not a number")
	case field.Type == "email" && !strings.Contains(text, "@"):
		return "", errors.New("is not an email address")
	case field.MaxLength > 0 && len(utf16.Encode([]rune(text))) > field.MaxLength:
		return "", fmt.Errorf("is longer than the %d characters that the field takes", field.MaxLength)
	}
	return text, nil
}
