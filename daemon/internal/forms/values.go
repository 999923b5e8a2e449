package forms

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"architect-tool/engine"
)

var errNoOption = errors.New("is none of its options")

// sameOptions are the spellings of an option that lists differ in.
var sameOptions = [][]string{
	{"true", "yes", "y", "on", "checked", "agree", "i agree", "ja", "oui", "si", "是"},
	{"false", "no", "n", "off", "unchecked", "nein", "non", "否"},
	{"united states", "united states of america", "usa", "us", "u s", "u s a"},
	{"united kingdom", "uk", "u k", "gb", "great britain"},
	{"female", "woman", "f"},
	{"male", "man", "m"},
}

func usualSpelling(text string) string {
	text = folded(text)
	for _, spellings := range sameOptions {
		if slices.Contains(spellings, text) {
			return spellings[0]
		}
	}
	return text
}

var bracketed = pattern(`\s*\([^)]*\)\s*$`)

// optionFor finds the one option that a text names, whole.
func optionFor(options []engine.FormOption, text string) (engine.FormOption, bool) {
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
			return !hasDigits && folded(text) != "" && usualSpelling(o.Label) == usualSpelling(text) && !endsInSign(o.Label, text)
		},
		func(o engine.FormOption) bool {
			return compact(bracketed().ReplaceAllString(o.Label, "")) == compact(text)
		},
	} {
		found := slices.DeleteFunc(slices.Clone(options), func(o engine.FormOption) bool { return !fits(o) })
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

// optionsFor finds the options that an answer names. Where several may be chosen, one text can list them.
func optionsFor(field engine.FormField, values []string) (chosen []engine.FormOption, err error) {
	several := field.Type == "multiselect" || field.Type == "checkboxes"
	if _, whole := optionFor(field.Options, values[0]); several && len(values) == 1 && !whole {
		values = strings.FieldsFunc(values[0], func(r rune) bool { return r == ',' || r == ';' || r == '\n' })
	}
	if len(values) > 1 && !several {
		return nil, errors.New("is a list, and the field takes one option")
	}
	for _, value := range values {
		option, found := optionFor(field.Options, strings.TrimSpace(value))
		if !found {
			return nil, errNoOption
		}
		if !slices.Contains(chosen, option) {
			chosen = append(chosen, option)
		}
	}
	if len(chosen) == 0 {
		return nil, errNoOption
	}
	return chosen, nil
}

// 03/04/2026 is not among them, since it is two different days.
var (
	dateLayouts = []string{time.DateOnly, "2006/1/2", "2 January 2006", "2 Jan 2006", "January 2, 2006", "Jan 2, 2006", "January 2 2006", "2.1.2006"}
	dateHint    = pattern(`(?i)\b(dd|mm|yyyy)([-/. ](dd|mm|yyyy)){2}\b`)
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

// textFor writes an answer as a field takes it. Its error completes "The answer …".
func textFor(field engine.FormField, values []string) (string, error) {
	text := strings.Join(values, ", ")
	day, isDay := parseTime(text, dateLayouts)
	clock, isClock := parseTime(text, timeLayouts)
	hint := dateHint().FindString(field.Label + " " + field.Placeholder)
	switch {
	case strings.Contains(text, "{{secret."):
	case field.Type == "checkbox":
		if text = usualSpelling(text); text != "true" && text != "false" {
			return "", errors.New("is neither yes nor no")
		}
	case field.Type == "date" && isDay:
		text = day.Format(time.DateOnly)
	case field.Type == "date":
		return "", errors.New("is not a date such as 2026-03-31")
	case field.Type == "time" && isClock:
		text = clock.Format("15:04")
	case hint != "" && isDay:
		text = day.Format(strings.NewReplacer("dd", "02", "mm", "01", "yyyy", "2006").Replace(strings.ToLower(hint)))
	case (field.Type == "number" || field.Type == "range") && !isNumber(text):
		return "", errors.New("is not a number")
	case field.Type == "email" && !strings.Contains(text, "@"):
		return "", errors.New("is not an email address")
	case field.MaxLength > 0 && len(utf16.Encode([]rune(text))) > field.MaxLength:
		return "", fmt.Errorf("is longer than the %d characters that the field takes", field.MaxLength)
	}
	return text, nil
}
