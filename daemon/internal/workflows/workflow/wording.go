package workflow

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
)

// A wording is a line of a page without its data, such as "seat … is booked for …".

const (
	gap      = "…"
	mostSaid = 40
	// longName is the most words of a text of which each may show alone, as a first name does.
	longName = 3
)

// Data are the words, and the pairs of words, that are a run's own. So is any word with a digit, and an age.
type Data map[string]bool

// Add takes in some texts. A sentence counts only in pairs, or its "not" would be data too.
func (d Data) Add(texts ...string) {
	for _, line := range Lines(strings.Join(texts, "\n")) {
		words := wordsIn(line)
		for i, word := range words {
			if len(words) <= longName {
				d[word] = true
			} else if i > 0 {
				d[words[i-1]+" "+word] = true
			}
		}
	}
}

// joints are where a value may start with no space before it: in the next cell, or after a script that has no spaces.
var joints = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\p{Ll})(\p{Lu})|([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])`)
})

// wordsIn spells out a 0 that stands alone, since "0 rows saved" is not "3 rows saved" with other data.
func wordsIn(text string) []string {
	return match.Words(zeros.Replace(" " + joints().ReplaceAllString(text, "$1$3 $2") + " "))
}

// zeros leaves the one that begins a range, as in "rows 0 - 24".
var zeros = strings.NewReplacer(" 0 - ", " 0 - ", " 0 – ", " 0 – ", " 0 ", " zero ")

// marked gives the words of a line, and which of them are data.
func (d Data) marked(line string) (words []string, isData []bool) {
	words = wordsIn(line)
	// Only an age with its measure is surely one. "Today" and "vor dem Speichern" may be the site's own words.
	var ages []string
	if strings.Contains(line, " ago") {
		ages = wordsIn(strings.Join(listing.AgesIn(line), " "))
	}
	isPair := func(i int) bool { return i > 0 && i < len(words) && d[words[i-1]+" "+words[i]] }
	for i, word := range words {
		isNumber := strings.ContainsFunc(word, unicode.IsDigit) || slices.Contains(ages, word)
		isData = append(isData, d[word] || isNumber || isPair(i) || isPair(i+1))
	}
	return words, isData
}

// isIn reports whether a text has any data.
func (d Data) isIn(text string) bool {
	_, isData := d.marked(text)
	return slices.Contains(isData, true)
}

// Wording is that of a line, or "" if it has only data.
func (d Data) Wording(line string) string {
	words, isData := d.marked(line)
	for i := range words {
		if isData[i] {
			words[i] = gap
		}
	}
	wording := strings.Join(slices.CompactFunc(words, func(a, b string) bool { return a == gap && b == gap }), " ")
	if !strings.ContainsFunc(wording, unicode.IsLetter) {
		return ""
	}
	return wording
}

// WithoutRestated are some lines, but for those that differ from one that has gone only in their data, or in their order.
// A count, a total and a trail of visited pages say nothing new.
func (d Data) WithoutRestated(lines, gone []string) []string {
	frameOf := func(line string) string {
		return strings.Join(slices.Sorted(slices.Values(Without(strings.Fields(d.Wording(line)), []string{gap}))), " ")
	}
	frames, earlier := map[string]bool{}, Outcome{Says: d.Wordings(gone)}
	for _, line := range gone {
		frames[frameOf(line)] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return frames[frameOf(line)] || earlier.Knows(line, d) })
}

// Wordings are those of some lines, each once.
func (d Data) Wordings(lines []string) (wordings []string) {
	for _, line := range lines {
		if wording := d.Wording(line); wording != "" && !slices.Contains(wordings, wording) && len(wordings) < mostSaid {
			wordings = append(wordings, wording)
		}
	}
	return wordings
}

// IsWorded reports whether any line of a text has a wording.
func (d Data) IsWorded(text, wording string) bool {
	// Cutting a long page into words is slow, so only the lines that have the wording's longest word are.
	longest := []rune(slices.MaxFunc(strings.Split(wording, " "), func(a, b string) int { return len(a) - len(b) }))
	stem := string(longest[:max(len(longest)-2, 0)])
	return slices.ContainsFunc(Lines(text), func(line string) bool {
		return strings.Contains(match.Fold(line), stem) && d.fits(line, wording)
	})
}

// fits reports whether a line has a wording, with only data in its gaps.
func (d Data) fits(line, wording string) bool {
	words, isData := d.marked(line)
	counts := strings.Contains(wording, gap) && strings.ContainsFunc(line, unicode.IsDigit)
	// reached[n] says that the wording so far can be the line's first n words.
	reached := make([]bool, len(words)+1)
	reached[0] = true
	for wanted := range strings.FieldsSeq(wording) {
		next := make([]bool, len(reached))
		for n := range next {
			if wanted == gap {
				next[n] = reached[n] || n > 0 && next[n-1] && isData[n-1]
			} else {
				next[n] = n > 0 && reached[n-1] && (words[n-1] == wanted || counts && isOtherNumber(words[n-1], wanted))
			}
		}
		reached = next
	}
	return reached[len(words)]
}

// isOtherNumber reports whether two words may be the singular and the plural of one.
func isOtherNumber(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) > 2 && len(b)-len(a) <= 2 && strings.HasPrefix(b, a)
}

// IsTelling reports whether a value is unlikely to be on a page by chance.
func IsTelling(value string) bool {
	return len(value) >= 3 && strings.ContainsFunc(value, unicode.IsLetter)
}

// isSentence reports whether a line has several words, and ends as a sentence does.
func isSentence(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(line)
	return unicode.Is(unicode.Sentence_Terminal, last) && len(wordsIn(line)) > 2
}
