package workflow

import (
	"slices"
	"testing"
)

func TestFieldsOfEachKindOfBody(t *testing.T) {
	want := []Field{{"clerk", "Front desk"}}
	for _, body := range []string{
		"clerk=Front+desk&seats=2&note=far+too+many+words",
		`{"clerk":"Front desk","seats":2,"guest":{"name":"Ada"}}`,
		"--x\r\nContent-Disposition: form-data; name=\"clerk\"\r\n\r\nFront desk\r\n--x--",
	} {
		if got := NamesIn(body); !slices.Equal(got, want) {
			t.Errorf("%q has %v", body, got)
		}
	}
}

func FuzzEchoing(f *testing.F) {
	f.Add("clerk=Front+desk", `{"clerk":"Porter"}`)
	f.Fuzz(func(t *testing.T, shown, sent string) {
		outcome := Outcome{Says: []string{"goes to front desk"}}
		outcome.Echoes = Echoed(NamesIn(shown), outcome.Says)
		if !outcome.Echoing(NamesIn(sent)).IsUsable() || outcome.Says[0] != "goes to front desk" {
			t.Errorf("%q, and then %q, left %q", shown, sent, outcome.Says)
		}
	})
}
