package charset

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// Reading is a row of a file as one encoding shows it.
type Reading struct {
	Encoding string `json:"encoding"`
	Label    string `json:"label" doc:"The languages that it is for."`
	Row      string `json:"row"`
}

// likely are the encodings in which spreadsheets save CSV, the commonest first.
var likely = []Reading{
	{Encoding: "windows-1252", Label: "Western European"},
	{Encoding: "windows-1250", Label: "Central European"},
	{Encoding: "macintosh", Label: "Western European, from a Mac"},
	{Encoding: "windows-1251", Label: "Cyrillic"},
	{Encoding: "windows-1254", Label: "Turkish"},
	{Encoding: "windows-1257", Label: "Baltic"},
	{Encoding: "windows-1253", Label: "Greek"},
	{Encoding: "windows-1255", Label: "Hebrew"},
	{Encoding: "windows-1256", Label: "Arabic"},
	{Encoding: "windows-874", Label: "Thai"},
	{Encoding: "shift_jis", Label: "Japanese"},
	{Encoding: "gb18030", Label: "Simplified Chinese"},
	{Encoding: "big5", Label: "Traditional Chinese"},
	{Encoding: "euc-kr", Label: "Korean"},
	{Encoding: "ibm850", Label: "Western European, from MS-DOS"},
	{Encoding: "utf-16le", Label: "Unicode"},
	{Encoding: "utf-16be", Label: "Unicode, from an older Mac"},
}

const (
	// sampled is how much of a file is compared, from the row where it stops being UTF-8.
	sampled  = 64 << 10
	rowShown = 80
)

// Readings shows a file that is not Unicode in each likely encoding that can read it, for the person to pick from.
// The one that they chose before, if any, comes first. Encodings that read the file alike are listed once.
func Readings(data []byte, chosen string) (readings []Reading) {
	if Check(Unmark(data)) == nil {
		return nil
	}
	sample := sampleOf(data)
	var texts [][]string
	for _, reading := range likelyAfter(chosen) {
		rows := rowsIn(sample, reading.Encoding, len(sample) == sampled)
		if len(rows) == 0 || slices.ContainsFunc(texts, func(other []string) bool { return slices.Equal(other, rows) }) {
			continue
		}
		texts, readings = append(texts, rows), append(readings, reading)
	}
	for i, row := range tellingRows(texts) {
		readings[i].Row = row
	}
	return readings
}

func likelyAfter(chosen string) []Reading {
	if _, err := Lookup(chosen); err != nil {
		return likely
	}
	first := Reading{Encoding: chosen, Label: chosen}
	if at := slices.IndexFunc(likely, func(r Reading) bool { return r.Encoding == chosen }); at >= 0 {
		first = likely[at]
	}
	return append([]Reading{first}, likely...)
}

func sampleOf(data []byte) []byte {
	first := bytes.IndexFunc(data, func(r rune) bool { return r == 0 || r > unicode.MaxASCII })
	start := bytes.LastIndexAny(data[:max(first, 0)], "\r\n") + 1
	return data[start:min(start+sampled, len(data))]
}

// rowsIn is the sample's rows in an encoding, or nil if it cannot be text in that one.
func rowsIn(sample []byte, name string, isCut bool) []string {
	if strings.HasPrefix(name, "utf-16") != bytes.Contains(sample, []byte{0}) {
		return nil
	}
	named, _ := Lookup(name) // It is among the likely ones.
	text, _ := named.NewDecoder().Bytes(sample)
	rows := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\r' || r == '\n' })
	if isCut && len(rows) > 1 {
		rows = rows[:len(rows)-1]
	}
	if strings.ContainsAny(strings.Join(rows, ""), "\x00\uFFFD") {
		return nil
	}
	return rows
}

// tellingRows picks, for each text, its first row and then the first that tells it from each text that looks the same so far.
func tellingRows(texts [][]string) []string {
	shown := make([]string, len(texts))
	for i, rows := range texts {
		picked := []int{0}
		for _, other := range texts {
			differs := func(at int) bool { return at >= len(other) || other[at] != rows[at] }
			for at := 0; at < len(rows) && !slices.ContainsFunc(picked, differs); at++ {
				if differs(at) {
					picked = append(picked, at)
				}
			}
		}
		var parts []string
		for _, at := range picked {
			parts = append(parts, aroundAccents(rows[at]))
		}
		shown[i] = strings.Join(parts, " … ")
	}
	return shown
}

// aroundAccents shortens a long row to its words that are not plain ASCII.
func aroundAccents(row string) string {
	if len([]rune(row)) <= rowShown {
		return row
	}
	words := strings.FieldsFunc(row, func(r rune) bool { return strings.ContainsRune(" \t,;|", r) })
	accented := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII })
	})
	if len(accented) > 0 {
		words = accented
	}
	short := []rune(strings.Join(words, " "))
	return string(short[:min(len(short), rowShown)])
}
