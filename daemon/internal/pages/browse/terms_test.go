package browse

import (
	"slices"
	"strings"
	"testing"
)

func TestSearchTerms(t *testing.T) {
	for description, want := range map[string]struct{ words, synonym string }{
		"the Sign in button": {"sign button", "login"},
		"Prénom":             {"prenom", "first name"},
		"the × of a dialog":  {"× dialog", "close"},
		"to the":             {"to the", "to"},
	} {
		terms := searchTerms(description)
		var own []string
		for _, term := range terms {
			own = append(own, term[0])
		}
		if strings.Join(own, " ") != want.words || !slices.Contains(terms[0], want.synonym) {
			t.Errorf("%q gave %q", description, terms)
		}
	}
	if terms := searchTerms("sign the contract"); len(terms[0]) != 1 {
		t.Errorf("a part of a phrase has its synonyms: %q", terms)
	}
}
