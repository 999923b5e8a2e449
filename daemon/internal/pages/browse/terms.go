package browse

import (
	"slices"
	"strings"

	"architect-tool/internal/words"
)

var fillers = strings.Fields("the a an to for of on in at with that this which is and or my its named called labelled labeled")

// searchTerms are the words of a description that carry meaning. Each is followed by the wordings that would do in its place.
func searchTerms(description string) (terms [][]string) {
	all := wordsAndSigns(description)
	meant := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(fillers, word) })
	if len(meant) == 0 {
		meant = all
	}
	sentence := " " + strings.Join(all, " ") + " "
	synonyms := map[string][]string{}
	for _, group := range slices.Concat(words.Synonyms(words.Commands), words.Synonyms(words.Fields)) {
		for _, wording := range group {
			phrase := wordsAndSigns(wording)
			if !strings.Contains(sentence, " "+strings.Join(phrase, " ")+" ") {
				continue
			}
			for _, word := range phrase {
				synonyms[word] = append(synonyms[word], group...)
			}
		}
	}
	for _, word := range meant {
		terms = append(terms, append([]string{word}, synonyms[word]...))
	}
	return terms
}

// wordsAndSigns keeps a sign that stands alone, since it may be all that a button shows.
func wordsAndSigns(text string) (found []string) {
	for field := range strings.FieldsSeq(words.Unaccented(text)) {
		split := words.Split(field)
		if len(split) == 0 {
			split = []string{field}
		}
		found = append(found, split...)
	}
	return found
}
