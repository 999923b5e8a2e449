package charset

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func saved(t *testing.T, text, name string) []byte {
	t.Helper()
	named, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	data, err := named.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestUnicodeNeedsNoNameAndWinsOverOne(t *testing.T) {
	const text = "name\nWałęsa\n"
	for _, data := range [][]byte{[]byte(text), []byte("\uFEFF" + text), saved(t, "\uFEFF"+text, "utf-16le"), saved(t, "\uFEFF"+text, "utf-16be")} {
		for _, legacy := range []string{"", "windows-1252"} {
			if got, err := Decode(data, legacy); string(got) != text || err != nil || Readings(data, "") != nil {
				t.Errorf("%q as %q: %q (%v)", data, legacy, got, err)
			}
		}
	}
}

func TestAnyOtherEncodingMustBeNamed(t *testing.T) {
	for name, word := range map[string]string{
		"windows-1250": "Wałęsa", "MacRoman": "Café", "cp1252": "Café", "Shift_JIS": "山田", "windows-1251": "Пётр", "cp850": "Müller", "utf-16le": "Ann",
	} {
		text := "name\n" + word + "\n"
		data := saved(t, text, name)
		if _, err := Decode(data, ""); !errors.As(err, new(*Error)) {
			t.Errorf("%s was guessed: %v", name, err)
		}
		if got, err := Decode(data, name); string(got) != text || err != nil {
			t.Errorf("%s: %q (%v)", name, got, err)
		}
		if offered := Readings(data, ""); !slices.ContainsFunc(offered, func(r Reading) bool {
			got, _ := Decode(data, r.Encoding)
			return string(got) == text && strings.Contains(text, r.Row)
		}) {
			t.Errorf("%s is not among %v", name, offered)
		}
	}
}

func TestAFaultNamesItsLine(t *testing.T) {
	for legacy, want := range map[string]string{"": "line 3 is not UTF-8", "windows-1250": "line 3 is neither UTF-8 nor windows-1250", "klingon": "no encoding"} {
		if _, err := Decode([]byte("a\nb\n\x81\n"), legacy); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", legacy, err)
		}
	}
}

func TestReadingsCanBeToldApart(t *testing.T) {
	long := strings.Repeat("plain words, ", 20)
	seen := map[string]string{}
	for _, reading := range Readings(saved(t, "name\nCafé\nAnn\n"+long+"Wałęsa\n", "windows-1250"), "") {
		if twin, taken := seen[reading.Row]; taken {
			t.Errorf("%s and %s both show %q", twin, reading.Encoding, reading.Row)
		}
		seen[reading.Row] = reading.Encoding
	}
	if seen["Café … Wałęsa"] != "windows-1250" {
		t.Error(seen)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\n\xe9", "\xff\xfea", "\xef\xbb\xbf\xe9", "\x00\n", "\n\n\x81"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, reading := range append(Readings(data, ""), Reading{}) {
			if text, err := Decode(data, reading.Encoding); err == nil && !utf8.Valid(text) || !utf8.ValidString(reading.Row) {
				t.Errorf("%+v gives %q", reading, text)
			}
		}
	})
}
