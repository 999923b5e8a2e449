package workflow

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/match"
)

// A demonstration and a replay must read a page in the same way, so both use these.

var (
	troublePattern = regexp.MustCompile(`(?i)\b(error|failed|failure|invalid|unable|denied|forbidden|rejected|went wrong|try again|sorry|oops|is required|already (exists|taken|in use)|out of stock|no such|(could|can|was|were|is|has|did) ?n[o'’]t|cannot|not (been )?(saved|sent|allowed|found|valid))\b|失败|错误|失敗|エラー|できません|fehler|fehlgeschlagen|erreur|échec|échoué|ошибка`)
	passingPattern = regexp.MustCompile(`(?i)(…|\.\.\.)$|^(loading|saving|sending|please wait)\b`)
	negatedPattern = regexp.MustCompile(`(?i)\b(no|not|nothing|never|will|be|once|when|if|nicht|nichts|keine?|pas|non|aucune?|não|niet|nie)\b|[未不没]|ません|(^|\s)не\s`)
	gluedPattern   = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})`)
)

func isNegated(line string) bool { return negatedPattern.MatchString(strings.SplitN(line, ".", 2)[0]) }

// Says reports whether a page's text has a wording as whole words, on a line that does not deny it.
func Says(text, wording string) bool {
	words, folded := match.Words(wording), match.Fold(wording)
	return slices.ContainsFunc(Lines(text), func(line string) bool {
		if !strings.Contains(match.Fold(line), folded) || isNegated(line) && !isNegated(wording) {
			return false
		}
		return len(words) == 0 || match.Count(match.Words(line), words) > 0 || match.Count(match.Words(Unglued(line)), words) > 0
	})
}

// Unglued parts the cells that a page's text runs together, as it does those of one line with no table around them.
func Unglued(text string) string { return gluedPattern.ReplaceAllString(text, "$1 $2") }

// IsTrouble reports whether a line tells of a failure.
func IsTrouble(line string) bool { return len(line) <= 200 && troublePattern.MatchString(line) }

// IsPassing reports whether a line only says that something is under way.
func IsPassing(line string) bool { return passingPattern.MatchString(line) }

// Lines are a page's text as lines and cells that are not empty.
func Lines(text string) (lines []string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\t' }) {
		if line := strings.Join(strings.Fields(part), " "); line != "" {
			lines = append(lines, strings.ToValidUTF8(line[:min(len(line), 600)], ""))
		}
	}
	return lines
}

// Gist is the words by which a text is looked for. A page may cut a long one short.
func Gist(text string) []string {
	words := match.Words(text)
	return words[:min(len(words), 8)]
}

var amountPattern = regexp.MustCompile(`^(-?)(\d+)(?:[.,](\d+))?$`)

// Spellings are the gists by which a text may show. A page may group a number's digits, and fill up its cents.
func Spellings(text string) [][]string {
	spellings := [][]string{Gist(text)}
	parts := amountPattern.FindStringSubmatch(text)
	if parts == nil {
		return spellings
	}
	sign, grouped, cents := parts[1], parts[2], parts[3]
	for at := len(grouped) - 3; at > 0; at -= 3 {
		grouped = grouped[:at] + " " + grouped[at:]
	}
	spellings = append(spellings, Gist(sign+grouped+" "+cents))
	if len(cents) == 1 {
		spellings = append(spellings, Gist(text+"0"), Gist(sign+grouped+" "+cents+"0"))
	}
	return spellings
}

// Occurrences is how often a text shows among a page's words.
func Occurrences(words []string, text string) (most int) {
	for _, gist := range Spellings(text) {
		most = max(most, match.Count(words, gist))
	}
	return most
}

// IsSameSite reports whether two addresses are under one name, such as example.com.
func IsSameSite(a, b string) bool {
	site := func(address string) string {
		host := policy.Domain(address)
		if _, notIP := netip.ParseAddr(host); notIP == nil {
			return host
		}
		if registered, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
			return registered
		}
		return host
	}
	return site(a) == site(b)
}

// Difference is the lines that only the one or the other has, as often as it has them.
func Difference[T comparable](before, after []T) (added, removed []T) {
	surplus := map[T]int{}
	for _, line := range before {
		surplus[line]++
	}
	for _, line := range after {
		if surplus[line]--; surplus[line] < 0 {
			added = append(added, line)
		}
	}
	for _, line := range before {
		if surplus[line]--; surplus[line] >= 0 {
			removed = append(removed, line)
		}
	}
	return added, removed
}

// Among are those of some lines that are also among others.
func Among(lines, others []string) []string { return sifted(lines, others, true) }

// Repeated are those of some lines whose words stand in several rows that came with them, as a record's name does. A count aside.
func Repeated(lines, rows []string) []string {
	folded := match.Fold(strings.Join(rows, " | "))
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		name := strings.TrimFunc(match.Fold(line), func(r rune) bool { return !unicode.IsLetter(r) })
		return !strings.Contains(name, " ") || strings.Count(folded, name) < 2
	})
}

// Without is the opposite of [Among].
func Without(lines, others []string) []string { return sifted(lines, others, false) }

func setOf(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}

func sifted(lines, others []string, keepsKnown bool) []string {
	known := setOf(others)
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return known[line] != keepsKnown })
}

// IsSamePage reports whether two addresses differ only in their query or their hash.
func IsSamePage(a, b string) bool {
	one, errOne := url.Parse(a)
	other, errOther := url.Parse(b)
	return errOne == nil && errOther == nil && one.Host == other.Host && one.Path == other.Path
}
