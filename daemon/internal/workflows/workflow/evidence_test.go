package workflow

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"architect-tool/daemon/internal/workflows/match"
)

func TestAnAmountIsFoundHoweverAPagePrintsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		amount := float64(random.IntN(2_000_000_000)-1_000_000_000) / []float64{1, 10, 100}[random.IntN(3)]
		typed, other := fmt.Sprintf("%.12g", amount), fmt.Sprintf("%.12g", amount+1)
		for _, place := range []language.Tag{language.English, language.German, language.French} {
			page := message.NewPrinter(place).Sprintf("Total: %.2f EUR", amount)
			if words := match.Words(page); Occurrences(words, typed) != 1 || Occurrences(words, other) != 0 {
				t.Fatalf("%q should show %s once, and %s never", page, typed, other)
			}
		}
	}
}

func TestASiteIsARegisteredName(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"shop.example.co.uk", "api.example.co.uk"}: true, {"shop.example.com", "example.com"}: true, {"localhost:1", "localhost:2"}: true,
		{"shop.co.uk", "tracker.co.uk"}: false, {"ada.github.io", "bob.github.io"}: false, {"10.0.0.1", "10.1.0.1"}: false,
	} {
		if IsSameSite("https://"+pair[0], "https://"+pair[1]) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}
