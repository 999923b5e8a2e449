package bulk

import (
	"errors"
	"regexp"

	"golang.org/x/text/width"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine/control"
)

// A column is read as its variable's kind before any row runs, and all of its cells in one way.

// notations say what the cells themselves cannot.
type notations struct {
	DateOrder   string `json:"date_order,omitempty" enum:"day_first,month_first" doc:"For a column that does not tell, as of 03/04/2026."`
	DecimalMark string `json:"decimal_mark,omitempty" enum:"point,comma" doc:"For a column that does not tell, as of 1,234."`
}

// unclear is the refusal of a cell that one of those would settle.
type unclear struct {
	error
	parameter string
}

func (u unclear) Unwrap() error { return u.error }

func isTyped(variable workflow.Variable) bool {
	return variable.Kind == "date" || variable.Kind == "number"
}

// typedHeadings are those that the columns of such variables may have.
func (k *loader) typedHeadings() (headings []string) {
	flow := k.plan.Flows[k.in.Script]
	for i := 0; flow != nil && i < len(flow.Variables); i++ {
		if isTyped(flow.Variables[i]) {
			headings = append(headings, namesOf(flow.Variables[i], k.in.Columns)...)
		}
	}
	return headings
}

// study notes how a row writes its numbers and dates.
func (k *loader) study(row sheet.Row) error {
	for at, heading := range row.Header[:min(len(row.Header), len(row.Cells))] {
		if len(row.Cells[at]) < longestTyped {
			notation := k.notations[heading]
			notation.See(plain(row.Cells[at]))
			k.notations[heading] = notation
		}
	}
	return nil
}

// owed is a negative amount as accounts write it: (20.25) or 20.25-.
var owed = regexp.MustCompile(`^\(([^()-]+)\)$|^([^()-]+)-$`)

// plain is a cell with the usual digits and the usual minus.
func plain(cell string) string { return owed.ReplaceAllString(width.Fold.String(cell), "-$1$2") }

// longestTyped is longer than any date or number.
const longestTyped = 60

func (k *loader) notationOf(heading string) table.Notation {
	notation := k.notations[heading].WithMark(map[string]string{"point": ".", "comma": ","}[k.in.DecimalMark])
	if k.in.DateOrder != "" && !notation.DayFirst && !notation.MonthFirst {
		notation.DayFirst, notation.MonthFirst = k.in.DateOrder == "day_first", k.in.DateOrder == "month_first"
	}
	return notation
}

// typed is a cell in the form that every control of its variable's kind takes.
func typed(variable workflow.Variable, heading, cell string, notation table.Notation) (string, error) {
	refusal := func(cause, hint string) error {
		return action.Errorf(action.BadRequest, "%.80q under %.80q %s.", cell, heading, cause).WithHint("%s", hint)
	}
	undecided := func(doubt, parameter string) error {
		return unclear{refusal(doubt+", and its column does not tell", "Say which with "+parameter+"."), parameter}
	}
	if cell == "" || !isTyped(variable) {
		return cell, nil
	}
	if variable.Kind == "number" {
		switch number, err := notation.Number(plain(cell)); {
		case err == nil:
			return number, nil
		case errors.Is(err, control.ErrAmbiguous) && !notation.DecimalPoint:
			return "", undecided("may have thousands or decimals", "decimal_mark")
		case variable.Example != "" && !isNumber(variable.Example):
			return cell, nil // Its control showed words too, as some sliders do.
		}
		return "", refusal("is not a number, or not written as the others in its column are", "Correct that cell.")
	}
	switch readings := notation.Dates(plain(cell)); {
	case len(readings) == 1:
		return readings[0].ISO(), nil
	case len(readings) == 0:
		return "", refusal("is not a date with its year in full", "Write it like 2026-03-31 or 31/03/2026.")
	case notation.DayFirst:
		return "", refusal("is unclear, since its column has dates with the day first and with the month first", "Write them all in one way.")
	}
	return "", undecided("may have the day or the month first", "date_order")
}

func isNumber(text string) bool {
	_, err := control.ParseNumber(text)
	return !errors.Is(err, control.ErrUnreadable)
}
