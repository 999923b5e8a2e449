package memory

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const mostQueryWords = 32

// spaced sets apart each character of the scripts that put no spaces between words. The index would
// otherwise take a whole sentence for one word.
func spaced(text string) string {
	var out strings.Builder
	for _, r := range norm.NFKC.String(text) {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			out.WriteString(" " + string(r) + " ")
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// terms are a query's words as FTS phrases that also match longer words. Only letters and digits
// get into them, so nothing in a query is ever syntax.
func terms(query string) (phrases []string) {
	words := strings.FieldsFunc(query, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	for _, word := range words[:min(len(words), mostQueryWords)] {
		phrases = append(phrases, `"`+strings.ReplaceAll(spaced(word), `"`, " ")+`"*`)
	}
	return phrases
}

// textOf is all that a value says, without JSON's escapes, which would hide the word after a line break.
func textOf(value any) string {
	var parts []string
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			parts = append(parts, key, textOf(inner))
		}
	case []any:
		for _, inner := range value {
			parts = append(parts, textOf(inner))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(parts, "\n")
}
