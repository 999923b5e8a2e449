package forms

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"architect-tool/internal/words"
)

// wording is a label in the forms in which labels are compared.
type wording struct {
	// exact is its words, and plain those that carry meaning.
	exact, plain string
	// meaning is plain with each synonym replaced by the name of what it asks for.
	meaning string
}

// pattern compiles when it is first used, to keep the program's start short.
func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	// asides are what a label says beside its question: a number, an example, a format.
	asides = pattern(`(?i)^\s*\d{1,2}\s*[.)→]\s*|\((optional|required|if any|if applicable|e\.?g\b[^)]*|(for example|we|with|including|incl|as (it|on|shown|written)|max|pdf|used)\b[^)]*)\)|` + dateFormat + `|['’]s\b`)
	// leads start a label without changing what it asks.
	leads   = pattern(`^((please|kindly|enter|re enter|retype|repeat|confirm|provide|select|choose|pick|upload|attach|tell us|let us know|type|give|share|add|and|what|whats|which|is|are|how many|do you have|(can|could|may) (we|i) (have|get)) )+| do you (have|live in)$`)
	fillers = []string{"your", "my", "the", "an", "please", "here", "again", "optional", "required", "ihr", "ihre", "votre"}
)

// wordsOf drops case, accents and punctuation. The signs that tell C from C++ and C# stay.
func wordsOf(text string) []string { return words.Split(words.Unaccented(text)) }

func folded(text string) string { return strings.Join(wordsOf(text), " ") }

// plainWords are those that carry meaning, with "date of birth" turned into "birth date".
func plainWords(label string) []string {
	asked := leads().ReplaceAllString(folded(asides().ReplaceAllString(label, " ")), "")
	words := slices.DeleteFunc(strings.Fields(strings.TrimPrefix(asked, "a ")), func(word string) bool { return slices.Contains(fillers, word) })
	if of := slices.Index(words, "of"); of > 0 {
		return slices.Concat(words[of+1:], words[:of])
	}
	return words
}

// synonyms maps plain phrases to the names of what they ask for.
var synonyms = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, group := range words.Synonyms(words.Fields) {
		for _, phrase := range group {
			names[strings.Join(plainWords(phrase), " ")] = group[0]
		}
	}
	return names
})

const longestPhrase = 6

// ownContacts are the person's own as a whole label, though not after "emergency".
var ownContacts = map[string]string{"contact email": "email", "contact tel": "tel", "contact number": "tel", "contact mobile": "mobile"}

var (
	// qualifiers leave the things in qualified what they are.
	qualifiers = pattern(`^((primary|main|personal|best|preferred|current|valid|daytime|full) )+| (confirmation|confirm)$`)
	qualified  = []string{"email", "tel", "mobile", "street-address", "address-level2", "country", "postal-code", "password"}
	topicEdges = pattern(`^about |( (details?|information|info|section|street-address|name))+$`)
)

func wordingOf(label string) wording {
	words := plainWords(label)
	w := wording{exact: folded(label), plain: strings.Join(words, " ")}
	var meanings []string
	for len(words) > 0 {
		meaning, length := words[0], 1
		for n := 1; n <= min(len(words), longestPhrase); n++ {
			if name := synonyms()[strings.Join(words[:n], " ")]; name != "" {
				meaning, length = name, n
			}
		}
		meanings, words = append(meanings, meaning), words[length:]
	}
	w.meaning = strings.Join(meanings, " ")
	if bare := qualifiers().ReplaceAllString(w.meaning, ""); bare != w.meaning && slices.Contains(qualified, cmp.Or(ownContacts[bare], bare)) {
		w.meaning = bare
	}
	w.meaning = cmp.Or(ownContacts[w.meaning], w.meaning)
	return w
}

// topic is whom or what a heading is about.
func (w wording) topic() string { return topicEdges().ReplaceAllString(w.meaning, "") }

// isKnown reports whether it asks for one of the things that have synonyms.
func (w wording) isKnown() bool { return w.meaning != "" && synonyms()[folded(w.meaning)] == w.meaning }
