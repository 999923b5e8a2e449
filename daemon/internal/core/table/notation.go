package table

import (
	"regexp"
	"strings"

	"architect-tool/engine/control"
)

// Notation is how a column writes its numbers and dates. The cells that can be read in one way only decide for the rest.
type Notation struct {
	DecimalPoint, DecimalComma bool
	DayFirst, MonthFirst       bool
}

// groupOrFraction is a number whose one mark may stand before its thousands or before its decimals.
var groupOrFraction = regexp.MustCompile(`^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*$`)

var swappedMarks = strings.NewReplacer(".", "", ",", ".")

// NotationOf is that of some cells.
func NotationOf(cells ...string) (n Notation) {
	for _, cell := range cells {
		n.See(cell)
	}
	return n
}

// See takes in one more cell.
func (n *Notation) See(cell string) {
	mark := strings.LastIndexAny(cell, ".,")
	if plain, err := control.ParseNumber(cell); err == nil && mark >= 0 && !groupOrFraction.MatchString(cell) {
		isPoint := (cell[mark] == '.') == strings.Contains(plain, ".")
		n.DecimalPoint, n.DecimalComma = n.DecimalPoint || isPoint, n.DecimalComma || !isPoint
	}
	if found := numericDate.FindStringSubmatch(cell); found != nil && found[1] != found[2] {
		if readings := control.ParseMoment(cell, nil); len(readings) == 1 {
			isDayFirst := readings[0].Day > 12 && len(found[1]) == 2 && found[1] > "12"
			n.DayFirst, n.MonthFirst = n.DayFirst || isDayFirst, n.MonthFirst || !isDayFirst && readings[0].Day > 12
		}
	}
}

var numericDate = regexp.MustCompile(`^\s*(\d\d?)[-./ ]+(\d\d?)[-./ ]+\d{4}`)

// WithMark settles the decimal mark, "." or ",", unless the cells have.
func (n Notation) WithMark(mark string) Notation {
	if !n.DecimalPoint && !n.DecimalComma {
		n.DecimalPoint, n.DecimalComma = mark == ".", mark == ","
	}
	return n
}

// Number gives a cell with a decimal point and no groups. Its errors are those of [control.ParseNumber].
func (n Notation) Number(cell string) (string, error) {
	switch isAmbiguous := groupOrFraction.MatchString(cell); {
	case isAmbiguous && n.DecimalPoint && n.DecimalComma:
		return "", control.ErrAmbiguous
	case isAmbiguous && n.DecimalComma:
		cell = swappedMarks.Replace(cell)
	case isAmbiguous && n.DecimalPoint:
		cell = strings.ReplaceAll(cell, ",", "")
	}
	return control.ParseNumber(cell)
}

// Dates are the ways in which a cell can be read.
func (n Notation) Dates(cell string) []control.Moment {
	switch readings := control.ParseMoment(cell, nil); {
	case len(readings) < 2 || n.DayFirst == n.MonthFirst:
		return readings
	case n.DayFirst:
		return readings[:1]
	default:
		return readings[1:]
	}
}
