package workflow

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"architect-tool/engine/control"
)

// A page writes a number in its own way: 1200.5 may be "1.200,50 €", and 7.5 hours "7:30".

var (
	wholeNumber = regexp.MustCompile(`[1-9]\d*`)
	duration    = regexp.MustCompile(`(\d+):([0-5]\d)`)
	timeOfDay   = regexp.MustCompile(`(?i)\d\d?[:h]\d\d(\pZ?[ap]m)?`)
	// A space between digits may group them, or part two numbers.
	figurePatterns = []*regexp.Regexp{regexp.MustCompile(`\d([\d.,'’]*\d)?`), regexp.MustCompile(`\d{1,3}(\pZ\d{3})+([.,]\d+)?`)}
)

// NumbersIn are those of a text, without their leading zeros.
func NumbersIn(text string) []string { return wholeNumber.FindAllString(text, -1) }

// readingsOf are the sizes that a text may mean. "1,200" has two, and what is no number has none.
func readingsOf(text string) (sizes []float64) {
	const longest = 15
	plain, err := control.ParseNumber(text)
	readings := []string{plain}
	if errors.Is(err, control.ErrAmbiguous) {
		readings = []string{strings.ReplaceAll(text, ",", "."), strings.NewReplacer(",", "", ".", "").Replace(text)}
	}
	for _, reading := range readings {
		if size, err := strconv.ParseFloat(reading, 64); err == nil && len(reading) <= longest {
			sizes = append(sizes, math.Abs(size))
		}
	}
	return sizes
}

func figuresIn(text string) (sizes []float64) {
	const most = 200
	for _, pattern := range figurePatterns {
		for _, figure := range pattern.FindAllString(text, most) {
			sizes = append(sizes, readingsOf(figure)...)
		}
	}
	for _, parts := range duration.FindAllStringSubmatch(text, most) {
		hours, _ := strconv.ParseFloat(parts[1], 64) // The pattern has only digits.
		minutes, _ := strconv.ParseFloat(parts[2], 64)
		sizes = append(sizes, math.Round((hours+minutes/60)*100)/100)
	}
	return sizes
}

func hasFigure(text string, sizes []float64) bool {
	return slices.ContainsFunc(figuresIn(text), func(size float64) bool { return slices.Contains(sizes, size) })
}

// MovedBy is a new line in which a number has gone up or down by an amount, or "".
func MovedBy(before, after []string, amount string) string {
	added, gone := Difference(before, after)
	var wanted []float64
	for _, was := range figuresIn(strings.Join(gone, "\n")) {
		for _, by := range readingsOf(amount) {
			wanted = append(wanted, math.Round((was+by)*100)/100, math.Round(math.Abs(was-by)*100)/100)
		}
	}
	if at := slices.IndexFunc(added, func(line string) bool { return hasFigure(line, wanted) }); at >= 0 {
		return added[at]
	}
	return ""
}
