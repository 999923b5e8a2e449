// Package control sets the value of any control on a page, and checks that it was taken.
package control

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Holds reports whether a field that reads got has taken want. A mask may reformat it, but may not
// lose or change any of it.
func Holds(got, want string) bool {
	got, want = Spaced(got), Spaced(want)
	if got == want {
		return true
	}
	// 12.34 and 1234 have the same digits, and are not the same amount.
	if readings, wanted := amounts(got), amounts(want); len(readings) > 0 && len(wanted) > 0 {
		return slices.Contains(readings, wanted[0]) && (want[0] != '0' || strings.ContainsAny(want, ".,") || wanted[0] == 0)
	}
	if want == "" {
		return Significant(got) == ""
	}
	if strings.HasPrefix(want, got) || Significant(want) == "" {
		return false
	}
	// A telephone mask may put a country's code in front.
	extra, ends := strings.CutSuffix(Significant(got), Significant(want))
	return ends && (extra == "" || len(extra) <= 3 && strings.HasPrefix(got, "+"))
}

func Spaced(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }), " ")
}

// Significant is what no mask may touch: letters, digits and pictures, whatever their case.
func Significant(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || unicode.Is(unicode.So, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

var (
	amountPattern = regexp.MustCompile(`^(-?)\p{Sc}? ?(-?)([\d.,]+) ?[\p{Sc}%]?$`)
	numberPattern = regexp.MustCompile(`^(\d{0,15}|\d{1,3}(,\d{2,3})*,\d{3})(\.\d*)?$`)
	otherNotation = strings.NewReplacer(".", ",", ",", ".")
)

// amounts reads text as a number with a decimal point and with a decimal comma, where either fits.
func amounts(text string) (readings []float64) {
	found := amountPattern.FindStringSubmatch(text)
	if found == nil {
		return nil
	}
	for _, written := range []string{found[3], otherNotation.Replace(found[3])} {
		number, err := strconv.ParseFloat(found[1]+found[2]+strings.ReplaceAll(written, ",", ""), 64)
		if err == nil && numberPattern.MatchString(written) {
			readings = append(readings, number)
		}
	}
	return readings
}
