package workflow

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine/control"
)

// A record's page has each of its values after a label.

// longLabel is the most words of a text that names a value.
const longLabel = 4

// LabelProof has the words after which a value shows in a page's lines, if that is in one of its news.
// field is the label of the value's own.
func (d Data) LabelProof(value, field string, lines, news []string) (proof Proof) {
	isNew, shows := setOf(news), Showing(value)
	for at, line := range lines {
		if !isNew[line] || !shows(line) {
			continue
		}
		label, rest, isInLine := strings.Cut(strings.ReplaceAll(line, "：", ":"), ":")
		if !isInLine || !shows(rest) {
			label, rest = strings.TrimRight(lines[max(at-1, 0)], ":："), line
		}
		label = strings.TrimSpace(label)
		isPlain := strings.ContainsFunc(label, unicode.IsLetter) && len(strings.Fields(label)) <= longLabel && !d.isIn(label)
		if !isPlain || len(match.Words(rest)) > len(match.Words(value))+2 {
			continue
		}
		if Writing(value)(rest) && slices.Equal(match.Words(field), match.Words(label)) {
			return Proof{Kind: "labelled", Texts: []string{label}}
		} else if proof.Kind == "" && len(value) > 2 {
			proof = Proof{Kind: "beside", Texts: []string{label}}
		}
	}
	return proof
}

// Writing is like [Showing], for a place that has nothing but the value. A site may write a long number with other separators.
func Writing(value string) func(text string) bool {
	const long = 5
	wordsOf := func(text string) []string { return Without(match.Words(text), []string{"http", "https"}) }
	first := strings.SplitN(strings.TrimSpace(value), "\n", 2)[0]
	digitsOf := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	shows, digits, words := Showing(first), strings.TrimLeft(digitsOf(first), "0"), wordsOf(first)
	isWords := IsTelling(first) && len(words) <= len(Gist(first)) && len(control.ParseMoment(first, nil)) == 0
	return func(text string) bool {
		if isWords {
			return slices.Equal(wordsOf(strings.SplitN(text, "\n", 2)[0]), words) || CutShort(text, first) > 0
		}
		return shows(text) || len(digits) >= long && strings.HasSuffix(digitsOf(text), digits) && !strings.ContainsAny(first+text, ".,")
	}
}

// after are the texts that follow a label: the rest of its line, or else the next.
func after(lines []string, label string) (texts []string) {
	for at, line := range lines {
		rest, isIts := strings.CutPrefix(line, label)
		if rest = strings.Trim(rest, " :："); isIts && rest == "" && at+1 < len(lines) {
			texts = append(texts, lines[at+1])
		} else if isIts && rest != "" && !unicode.IsLetter([]rune(line[len(label):])[0]) {
			texts = append(texts, rest)
		}
	}
	return texts
}

// againstLabel is sure of a label that is the field's own. Another line may have stood before the value by chance.
func (p Proof) againstLabel(lines []string, value string) string {
	label := strings.Join(p.Texts, " ")
	texts := after(lines, label)
	switch {
	case label == "", len(texts) == 0, slices.ContainsFunc(texts, Writing(value)):
		return ""
	case p.Kind == "beside" && slices.ContainsFunc(lines, Showing(value)):
		return ""
	case p.Kind == "beside":
		return fmt.Sprintf("The page shows %.80q, and not %.80q.", texts[0], value)
	}
	return fmt.Sprintf("At %.80q the page shows %.80q, and not %.80q.", label, texts[0], value)
}
