package tokens

import (
	"testing"
	"time"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func TestTheWaysToWriteAnExpiry(t *testing.T) {
	for text, want := range map[string]time.Duration{"90m": 90 * time.Minute, "1.5d": 36 * time.Hour, "2w": 336 * time.Hour, "2030-01-01T14:00:00+01:00": time.Hour} {
		if got, err := parseExpiry(text, noon); err != nil || got.Sub(noon) != want {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
}

func FuzzAnExpiryIsAheadOrRefused(f *testing.F) {
	for _, seed := range []string{"0", "-1d", "NaNd", "Infw", "1e300d", "9999-01-01", "2020-01-01", "30", "d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if end, err := parseExpiry(text, noon); err == nil && (!end.After(noon) || end.Sub(noon) > longestLife) {
			t.Fatalf("%q gave %v", text, end)
		}
	})
}
