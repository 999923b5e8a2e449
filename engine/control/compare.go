package control

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Holds reports whether a field that reads got has taken want. It may write the text otherwise, but only in a way
// that keeps its meaning: in another case, with other quotes, or as the same number, date or code.
func Holds(got, want string) bool {
	if got, want = trimmed(got), trimmed(want); strings.EqualFold(plainSigns.Replace(got), plainSigns.Replace(want)) {
		return true
	}
	if want == "" || strings.Contains(got+want, "\n") {
		return want == "" && Significant(got) == ""
	}
	// 12.34 and 1234 have the same digits, and are not the same amount.
	if readings, wanted := amounts(got), amounts(want); len(readings) > 0 && len(wanted) > 0 {
		return slices.Contains(readings, wanted[0]) && keepsUnit(got, want) &&
			(want[0] != '0' || strings.ContainsAny(want, ".,") || wanted[0] == 0)
	}
	if readings, wanted := ParseMoment(got, nil), ParseMoment(want, nil); len(readings) > 0 && len(wanted) > 0 {
		return wanted[0].within(readings[0]) && len(readings) == len(wanted)
	}
	return isSameCode(got, want)
}

var (
	plainSigns = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'", "…", "...", "\u00a0", " ", "\u200b", "", "\ufeff", "")
	lineEnds   = regexp.MustCompile(`(?m)[ \t\x{a0}]+$`)
	codeShape  = regexp.MustCompile(`^[\pL\d ()./+:_-]*\d[\pL\d ()./+:_-]*$`)
	separators = strings.NewReplacer(" ", "", "(", "", ")", "", ".", "", "/", "", "-", "", ":", "", "_", "")
)

// trimmed is a text without the white space that cannot be seen. The indentation of several lines can.
func trimmed(text string) string {
	if text = strings.TrimRight(lineEnds.ReplaceAllString(text, ""), "\n"); strings.Contains(text, "\n") {
		return text
	}
	return strings.TrimSpace(text)
}

// keepsUnit reports whether an amount is still of the same thing. A field may take its currency for granted.
func keepsUnit(got, want string) bool {
	unit := func(amount string) string { return strings.Trim(amount, "0123456789.,- ") }
	return unit(want) == "" || unit(got) == unit(want) || unit(got) == "" && unit(want) != "%"
}

// leastCode is the fewest digits of a code that is the same without its separators. 10-12 is not 1012.
const leastCode = 6

// isSameCode reports whether a mask has only set out a telephone number, a card's or a postcode in its own groups.
func isSameCode(got, want string) bool {
	if !codeShape.MatchString(got) || !codeShape.MatchString(want) || strings.HasPrefix(want, got) {
		return false
	}
	// One point between digits marks decimals.
	if strings.Count(want, ".") == 1 && !strings.Contains(got, ".") {
		return false
	}
	bare, wanted := strings.ToLower(separators.Replace(got)), strings.ToLower(separators.Replace(want))
	digits := len(wanted) - len(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, wanted))
	if len(wanted) < len(strings.ReplaceAll(want, " ", "")) && digits < leastCode {
		return false
	}
	// A telephone mask may put a country's code in front.
	extra, ends := strings.CutSuffix(bare, wanted)
	return ends && (extra == "" || len(extra) <= 4 && extra[0] == '+')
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
