package match

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"architect-tool/internal/words"
)

// A count or a shortcut in brackets is no part of what a control means.
var asidePattern = regexp.MustCompile(`(?i)\(\s*(\d+|(ctrl|cmd|alt|shift|meta|⌘|⇧)[^)]*|optional|required)\s*\)`)

// Fold is [words.Fold].
func Fold(text string) string { return words.Fold(text) }

// Words is [words.Split].
func Words(text string) []string { return words.Split(text) }

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
func hasDigit(text string) bool  { return strings.ContainsFunc(text, unicode.IsDigit) }

// Count is how often the words of part stand together in words.
func Count(words, part []string) (n int) {
	for at := 0; len(part) > 0 && at+len(part) <= len(words); at++ {
		if slices.Equal(words[at:at+len(part)], part) {
			n++
		}
	}
	return n
}

func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}

// meanings maps wordings and icons to the names of their groups.
var meanings = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for _, group := range slices.Concat(words.Synonyms(words.Fields), words.Synonyms(words.Commands)) {
		for _, member := range group {
			all[cmp.Or(strings.Join(Words(member), " "), member)] = group[0]
		}
	}
	return all
})

var (
	filler   = set("the a an your my our this please now here changes button icon click to enter type choose select new")
	statuses = set("open closed pending paid unpaid active inactive done draft new sent shipped failed overdue " +
		"online offline approved rejected complete completed cancelled yes no today yesterday")
)

// meaning is a wording's words with each synonym under its group's name.
func meaning(text string) (meant []string) {
	words := Words(asidePattern.ReplaceAllString(text, " "))
	if sign := strings.Trim(Fold(text), "\ufe0f\ufe0e"); len(words) == 0 && meanings()[sign] != "" {
		return []string{meanings()[sign]}
	}
	for at := 0; at < len(words); at++ {
		word := words[at]
		for length := min(3, len(words)-at); length > 0; length-- {
			if group := meanings()[strings.Join(words[at:at+length], " ")]; group != "" {
				word, at = group, at+length-1
				break
			}
		}
		if !filler[word] {
			meant = append(meant, word)
		}
	}
	if len(meant) == 0 {
		return words
	}
	return meant
}

// agreement is how surely two things mean the same.
type agreement int

const (
	differs agreement = iota
	// contains is one wording inside the other, which takes more proof.
	contains
	// silent is for what has no wording to compare.
	silent
	// reworded is the same but for synonyms, filler and what the surroundings say anyway.
	reworded
	same
)

func when(holds bool, level agreement) agreement {
	if holds {
		return level
	}
	return differs
}

// differInNumbers allows the word after a number another ending, as in "1 entry" and "2 entries".
func differInNumbers(a, b string) bool {
	const stem = 3
	uncounted := func(text string) []string {
		all := Words(text)
		for i, word := range all {
			if letters := []rune(word); i > 0 && hasDigit(all[i-1]) && !hasDigit(word) {
				all[i] = string(letters[:min(stem, len(letters))])
			}
		}
		return slices.DeleteFunc(all, hasDigit)
	}
	return hasLetter(a) && slices.Equal(uncounted(a), uncounted(b))
}

func without(words, other []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(other, word) })
}

// compare says whether two wordings mean the same. given are words that the surroundings supply.
func compare(a, b string, given []string) agreement {
	plain := func(text string) []string { return Words(asidePattern.ReplaceAllString(text, " ")) }
	if Fold(a) == "" || Fold(b) == "" {
		return differs
	}
	if Fold(a) == Fold(b) || len(plain(a)) > 0 && slices.Equal(plain(a), plain(b)) {
		return same
	}
	one, other := meaning(a), meaning(b)
	if len(one) > len(other) {
		one, other = other, one
	}
	extra := without(other, one)
	switch {
	case len(one) == 0 || len(without(one, other)) > 0:
		return differs
	case len(extra) == 0 && !slices.Equal(slices.Compact(one), slices.Compact(other)):
		return differs // "Copy A to B" is not "Copy B to A".
	case !slices.ContainsFunc(extra, func(word string) bool { return !slices.Contains(given, word) && !slices.Contains(given, word+"s") }):
		return reworded
	}
	return contains
}

// overlap is the part of the shorter list that is in the other.
func overlap(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	shared := 0
	for _, one := range a {
		if slices.ContainsFunc(b, func(other string) bool { return Fold(one) == Fold(other) }) {
			shared++
		}
	}
	return min(1, float64(shared)/float64(min(len(a), len(b))))
}

// likeness is the part of two lists' members that they share.
func likeness(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	return overlap(a, b) * float64(min(len(a), len(b))) / float64(max(len(a), len(b)))
}

var volatilePattern = regexp.MustCompile(`(?i)^[\d\s.,:%\p{Sc}+-]{1,2}$|\p{Sc}|\d:\d\d|\d[.,]\d\d?$|\d+[-/.]\d+[-/.]\d+|\bago\b|^\d+ \pL+s?$`)

// isVolatile reports whether a run may change while its record stays the same: a status, a count, a time or a price.
func isVolatile(run string) bool { return statuses[Fold(run)] || volatilePattern.MatchString(run) }

// isKey reports whether a run looks made to tell records apart: a number or an address.
func isKey(run string) bool { return !isVolatile(run) && (hasDigit(run) || strings.Contains(run, "@")) }

var madeUpPattern = regexp.MustCompile(`\d|^[:_«]|^#?$|^javascript:|^[^aeiouy]{5,}$`)

// lasting is an attribute's value, or "" if it looks made up for one page load or one place in a list.
func lasting(value string) string {
	if madeUpPattern.MatchString(value) {
		return ""
	}
	return value
}
