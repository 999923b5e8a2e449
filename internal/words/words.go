// Package words splits text into words, and knows which wordings mean the same.
package words

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

const (
	spaced = `\p{Latin}\p{Cyrillic}\p{Greek}\p{N}`
	// Each character of these scripts is a word, since they have no spaces.
	unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}`
)

// Signs that change a meaning stay: C++, -5, $10. It compiles on first use, to keep the program's start short.
var word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\B-\d|[` + unspaced + spaced + `])[` + spaced + `\p{M}]*[+#]*|[\p{L}\p{M}]+|[\p{Sc}%&]`)
})

// Fold is text as it is compared: whatever its case and spacing.
func Fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
}

// Split gives the folded words of a text, without its punctuation and pictures.
func Split(text string) []string { return word().FindAllString(Fold(text), -1) }

// Unaccented is for where "prenom" may stand for "prénom".
func Unaccented(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}
