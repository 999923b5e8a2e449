package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/match"
)

// Compares reports whether a check is of a value, and not of the page.
func (c Check) Compares() bool {
	return slices.Contains([]string{"equals", "contains", "more", "less", "before", "after"}, c.Kind)
}

// Notations say how the two sides of a comparison are written.
type Notations struct{ Of, Value table.Notation }

// Compare judges such a check, whose variables have been filled. It fails where the answer would be a guess.
func (c Check) Compare(notation Notations) (holds bool, err error) {
	of, value := match.Fold(c.Of), match.Fold(c.Value)
	var order int
	switch c.Kind {
	case "contains":
		holds = strings.Contains(of, value)
	case "equals":
		holds = of == value || isSameAmount(c.Of, c.Value, notation)
	case "more", "less":
		order, err = compareNumbers(c.Of, c.Value, notation)
	default:
		order, err = compareDates(c.Of, c.Value, notation)
	}
	if order != 0 {
		holds = order > 0 == (c.Kind == "more" || c.Kind == "after")
	}
	return holds != c.Not, err
}

// isSameAmount takes 12.50 for 12.5, and a date for itself however it is written. A code such as 007 is not 7.
func isSameAmount(a, b string, notation Notations) bool {
	if order, err := compareDates(a, b, notation); err == nil && !isBlank(a) {
		return order == 0
	}
	isCode := func(text string) bool {
		return len(text) > 1 && text[0] == '0' && !strings.ContainsAny(text, ".,") || len(text) > 15
	}
	order, err := compareNumbers(a, b, notation)
	return err == nil && order == 0 && !isBlank(a) && !isCode(a) && !isCode(b)
}

// isBlank is true of an empty cell, and of one with only a dash. That is neither more nor less than anything.
func isBlank(text string) bool { return len(match.Words(text)) == 0 }

func compareNumbers(of, value string, notation Notations) (int, error) {
	if isBlank(of) {
		return 0, nil
	}
	number := func(text string, notation table.Notation) (float64, error) {
		plain, err := notation.Number(text)
		if err != nil {
			return 0, fmt.Errorf("%.80q cannot be compared as a number, since %w", text, err)
		}
		return strconv.ParseFloat(plain, 64)
	}
	a, errA := number(of, notation.Of)
	b, errB := number(value, notation.Value)
	return cmp.Compare(a, b), cmp.Or(errA, errB)
}

// compareDates compares whole days, unless both have a time. The value may be "today".
func compareDates(of, value string, notation Notations) (int, error) {
	if isBlank(of) {
		return 0, nil
	}
	if match.Fold(value) == "today" {
		value = time.Now().Format(time.DateOnly)
	}
	var orders []int
	for _, a := range notation.Of.Dates(of) {
		for _, b := range notation.Value.Dates(value) {
			shared := min(len(a.ISO()), len(b.ISO()))
			orders = append(orders, strings.Compare(a.ISO()[:shared], b.ISO()[:shared]))
		}
	}
	switch orders = slices.Compact(orders); {
	case len(orders) == 0:
		return 0, fmt.Errorf("%.80q and %.80q are not both dates with a year", of, value)
	case len(orders) > 1:
		return 0, fmt.Errorf("whether %.80q is before %.80q depends on whether the day or the month comes first", of, value)
	}
	return orders[0], nil
}
