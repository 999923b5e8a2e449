package words

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"  Save\u00a0DRAFT… ": "save draft",
		"C, C++ or C#?":       "c c++ or c#",
		"E-mail: -5 of $10":   "e mail -5 of $ 10",
		"电子邮件":                "电 子 邮 件",
		"Ｐｒénom 🗑":            "prénom",
	} {
		if got := strings.Join(Split(text), " "); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestUnaccentedKeepsOtherScriptsWhole(t *testing.T) {
	if got := Unaccented("Téléphone が 한국"); got != "Telephone が 한국" {
		t.Error(got)
	}
}

func TestNoWordingHasTwoMeanings(t *testing.T) {
	meanings := map[string]string{}
	for _, group := range slices.Concat(Synonyms(Fields), Synonyms(Commands)) {
		for _, wording := range group {
			if other, taken := meanings[wording]; taken || wording == "" {
				t.Errorf("%q is under both %s and %s", wording, other, group[0])
			}
			meanings[wording] = group[0]
		}
	}
	if meanings["surname"] != "family-name" || meanings["🗑"] != "delete" {
		t.Error("a topic is missing")
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Prénom -5 C++ 电子")
	f.Fuzz(func(t *testing.T, text string) {
		for _, one := range Split(text) {
			if !strings.Contains(Fold(text), one) || len(strings.Fields(one)) != 1 {
				t.Errorf("%q is no word of %q", one, text)
			}
		}
	})
}
