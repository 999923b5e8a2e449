package workflow

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine/control"
)

// A site shows what it has stored: beside a label, in a field, in a row or in a total. A run reads its own values back from there.

// Proof is one place in which a write showed.
type Proof struct {
	Kind   string   `json:"kind" enum:"labelled,beside,field,row,picked,state,usual,total,gone"`
	Values []string `json:"values,omitempty" doc:"The variables that it is about."`
	Texts  []string `json:"texts,omitempty" doc:"The label before the value, or the other cells of the row."`
}

// Stored is what a page shows after a write.
type Stored struct {
	Lists [][]string `json:"lists,omitempty"`
	Lines []string   `json:"lines,omitempty"`
	// Filled are the values of its fields.
	Filled []string `json:"filled,omitempty"`
}

// Against says what a page shows that speaks against the proof, or gives "". A place that is no longer there says nothing.
func (p Proof) Against(seen Seen) string {
	values := seen.ValuesOf(p.Values)
	if len(values) == 0 && p.Kind != "gone" {
		return ""
	}
	switch p.Kind {
	case "labelled", "beside":
		return p.againstLabel(seen.Stored.Lines, values[0])
	case "field":
		if len(seen.Stored.Filled) > 0 && !slices.ContainsFunc(seen.Stored.Filled, Writing(values[0])) {
			return fmt.Sprintf("The form has come back without %.80q.", values[0])
		}
	case "row":
		isLone := len(ListingOf([][]string{{strings.Join(seen.Lasting, "\n")}}, values).Own) > 0
		if !isLone && !seen.MayBeOnAnotherPage && len(ListingOf(seen.Stored.Lists, values).Own) == 0 {
			return noRowShows(values)
		}
	case "picked":
		if rows := seen.Picked.Rows; len(rows) > 0 && len(ListingOf([][]string{joined(rows)}, values).Own) == 0 {
			return fmt.Sprintf("The row of %.80q does not show %.80q.", seen.Picked.Name, strings.Join(values, ", "))
		}
	case "state", "usual":
		return p.againstState(seen, values)
	case "total":
		if slices.ContainsFunc(seen.Views, func(view string) bool { return !HasMovedBy(Lines(view), seen.Stored.Lines, values[0]) }) {
			return fmt.Sprintf("No number on the page has changed by %.80s, as one did when it was shown.", values[0])
		}
	case "gone":
		if seen.Picked.IsAsItWas {
			return fmt.Sprintf("The row of %.80q is still there.", seen.Picked.Name)
		}
	}
	return ""
}

func noRowShows(values []string) string {
	return fmt.Sprintf("No row of the list shows %.80q.", strings.Join(values, ", "))
}

func joined(rows [][]string) (texts []string) {
	for _, cells := range rows {
		texts = append(texts, strings.Join(cells, "\n"))
	}
	return texts
}

// Writing is like [Showing], for a place that is known to be the value's. A site may write a long number with other separators.
func Writing(value string) func(text string) bool {
	const long = 5
	first := strings.TrimSpace(strings.SplitN(strings.TrimSpace(value), "\n", 2)[0])
	digitsOf := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	shows, digits := Showing(first), strings.TrimLeft(digitsOf(first), "0")
	return func(text string) bool {
		if IsTelling(first) {
			return strings.Contains(match.Fold(text), match.Fold(first)) || shows(text)
		}
		return shows(text) || len(digits) >= long && strings.HasSuffix(digitsOf(text), digits)
	}
}

// After are the texts that follow a label: the rest of its line, or else the next.
func After(lines []string, label string) (texts []string) {
	for at, line := range lines {
		rest, isIts := strings.CutPrefix(line, label)
		if rest = strings.Trim(rest, " :："); isIts && rest == "" && at+1 < len(lines) {
			texts = append(texts, lines[at+1])
		} else if isIts && rest != "" && !unicode.IsLetter([]rune(line[len(label):])[0]) {
			texts = append(texts, rest)
		}
	}
	return texts
}

// againstLabel is sure of a label that is the field's own. Another line may have stood before the value by chance.
func (p Proof) againstLabel(lines []string, value string) string {
	label := strings.Join(p.Texts, " ")
	texts := After(lines, label)
	if label == "" || len(texts) == 0 || slices.ContainsFunc(texts, Writing(value)) {
		return ""
	} else if p.Kind == "beside" && slices.ContainsFunc(lines, Writing(value)) {
		return ""
	}
	return fmt.Sprintf("At %.80q the page shows %.80q, and not %.80q.", label, texts[0], value)
}

// againstState finds a new row that has another state than the shown one had.
// Where rows differed in that cell, one that others have is data.
func (p Proof) againstState(seen Seen, values []string) string {
	found := ListingOf(seen.Stored.Lists, values)
	var others []string
	if p.Kind == "usual" {
		others = Lines(strings.Join(found.Others(), "\n"))
	}
	var unlike string
	for _, cells := range found.NewTo(seen.Views, seen.Stored.Lines) {
		states := Without(seen.Data.States(Without(cells, p.Texts)), others)
		if hasAll(cells, p.Texts) || len(states) == 0 {
			return ""
		}
		unlike = fmt.Sprintf("The new row shows %.80q, and not %.80q as when it was shown.", states[len(states)-1], Without(p.Texts, cells)[0])
	}
	return unlike
}

var figurePattern = regexp.MustCompile(`-?\d([\d.,']*\d)?`)

// HasMovedBy reports whether a number among some lines has gone up or down by an amount.
func HasMovedBy(before, after []string, amount string) bool {
	const mostFigures = 200
	figuresIn := func(lines ...string) (figures []float64) {
		for _, figure := range figurePattern.FindAllString(strings.Join(lines, "\n"), mostFigures) {
			plain, _ := control.ParseNumber(figure) // One that cannot be read is left out below.
			if number, err := strconv.ParseFloat(plain, 64); err == nil {
				figures = append(figures, number)
			}
		}
		return figures
	}
	added, gone := Difference(before, after)
	by, was := figuresIn(amount), figuresIn(gone...)
	return len(by) == 1 && slices.ContainsFunc(figuresIn(added...), func(is float64) bool {
		return slices.ContainsFunc(was, func(old float64) bool { return math.Abs(math.Abs(is-old)-math.Abs(by[0])) < 1e-6 })
	})
}
