package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
)

// A site shows what it has stored: beside a label, in a field, in a row or in a total. A run reads its own values back from there.

// Proof is one place in which a write showed.
type Proof struct {
	Kind       string   `json:"kind" enum:"labelled,beside,field,kept,box,row,picked,group,state,usual,receipt,total,gone,said,whole,named,sign,moved"`
	Values     []string `json:"values,omitempty" doc:"The variables that it is about."`
	Texts      []string `json:"texts,omitempty" doc:"The page's words at that place, such as a label or a row's state."`
	Cell       int      `json:"cell,omitempty" doc:"Which cell of the picked row had the value, from 0."`
	Cells      int      `json:"cells,omitempty" doc:"How many that row had or, in a receipt, how many had a value."`
	MayBePaged bool     `json:"may_be_paged,omitempty" doc:"The row was not the first, so a longer list may have it on another page."`
}

// Stored is what a page shows after a write.
type Stored struct {
	Lists [][]string `json:"lists,omitempty"`
	Lines []string   `json:"lines,omitempty"`
	// Filled are the values of its fields.
	Filled []string `json:"filled,omitempty"`
}

// MovesNumber reports whether a number in the picked row changed by one of the values.
func (o Outcome) MovesNumber() bool {
	return slices.ContainsFunc(o.Proofs, func(proof Proof) bool { return proof.Kind == "moved" })
}

// Against says what a page shows that speaks against the proof, or gives "". A place that is no longer there says nothing.
func (p Proof) Against(seen Seen) string {
	values := seen.ValuesOf(p.Values)
	if len(values) == 0 && !slices.Contains([]string{"gone", "box", "whole", "sign"}, p.Kind) {
		return ""
	}
	switch p.Kind {
	case "sign":
		return p.againstSigns(seen)
	case "said":
		return p.againstSaid(seen, values[0])
	case "whole":
		return p.againstWhole(seen)
	case "named":
		return againstName(seen, values)
	case "labelled", "beside":
		return p.againstLabel(seen.Stored.Lines, values[0])
	case "field", "kept":
		return p.againstField(seen, values[0])
	case "box":
		return p.againstBox(seen)
	case "group":
		groups := GroupsOf(seen.Picked.Name, p.Texts, seen.Stored.Lines)
		if len(groups) > 0 && slices.ContainsFunc(p.Texts, Writing(values[0])) && !slices.ContainsFunc(groups, Writing(values[0])) {
			return fmt.Sprintf("%.80q stands under %.80q, and not under %.80q.", seen.Picked.Name, groups[0], values[0])
		}
	case "row":
		return p.againstRow(seen, values)
	case "picked":
		if len(seen.Picked.Rows) > 0 && !p.isInPicked(seen) {
			return fmt.Sprintf("The row of %.80q does not show %.80q.", seen.Picked.Name, strings.Join(values, ", "))
		}
	case "state", "usual", "receipt":
		return p.againstState(seen, values)
	case "total":
		if slices.ContainsFunc(seen.Views, func(view string) bool { return !p.hasMoved(Lines(view), seen.Stored.Lines, values[0]) }) {
			return fmt.Sprintf("No total on the page has changed by %.80s, as one did when it was shown.", values[0])
		}
	case "moved":
		hasMoved := func(cells []string) bool { return MovedBy(seen.Picked.Texts, cells, values[0]) != "" }
		if len(seen.Picked.Rows) > 0 && len(NumbersIn(values[0])) > 0 && !slices.ContainsFunc(seen.Picked.Rows, hasMoved) {
			return fmt.Sprintf("No number in the row of %.80q has changed by %.80s.", seen.Picked.Name, values[0])
		}
	case "gone":
		if seen.Picked.IsAsItWas {
			return fmt.Sprintf("The row of %.80q is still there.", seen.Picked.Name)
		}
	}
	return ""
}

func (p Proof) againstRow(seen Seen, values []string) string {
	found, isLone := ListingOf(seen.Stored.Lists, values), ShowsAll(strings.Join(seen.Lasting, "\n"), values)
	if len(found.Own) == 0 && !isLone && !seen.MayBeOnAnotherPage {
		return noRowShows(values)
	}
	if len(found.Own) == 1 && len(found.Others()) == 0 && len(values) == len(p.Values) && found.CellsWithValues() < p.Cells {
		return fmt.Sprintf("The new row has another value in one of its cells: %.200q.", strings.Join(Lines(found.Row(found.Own[0])), ", "))
	}
	return ""
}

// isInPicked looks at the whole of a row that has other cells than the shown one.
func (p Proof) isInPicked(seen Seen) bool {
	return p.Kind == "picked" && slices.ContainsFunc(seen.Picked.Rows, func(cells []string) bool {
		if len(cells) == p.Cells && p.Cell >= 0 && p.Cell < p.Cells {
			cells = cells[p.Cell : p.Cell+1]
		}
		return ShowsAll(strings.Join(cells, "\n"), seen.ValuesOf(p.Values))
	})
}

// againstField takes a form that was not loaded anew to have lost a value only if it has the old one again, or one other.
func (p Proof) againstField(seen Seen, value string) string {
	old := seen.Held[p.Values[0]]
	filled := slices.DeleteFunc(slices.Clone(seen.Stored.Filled), engine.IsBox)
	if len(filled) == 0 || slices.ContainsFunc(filled, Writing(value)) {
		return ""
	}
	others, _ := Difference(seen.Filled, Without(filled, []string{""}))
	hasOld, hasAnother := old != "" && slices.ContainsFunc(filled, Writing(old)), len(seen.Filled) > 0 && len(others) == 1
	if p.Kind == "kept" && !hasOld && !hasAnother {
		return ""
	}
	return fmt.Sprintf("The form has come back without %.80q.", value)
}

func (p Proof) againstBox(seen Seen) string {
	for _, state := range []bool{true, false} {
		sent, other := engine.Ticked(strings.Join(p.Texts, " "), state), engine.Ticked(strings.Join(p.Texts, " "), !state)
		hasOnly := func(filled []string, one, not string) bool {
			return slices.Contains(filled, one) && !slices.Contains(filled, not)
		}
		if hasOnly(seen.Filled, sent, other) && hasOnly(seen.Stored.Filled, other, sent) {
			return fmt.Sprintf("The form has come back with %.80q.", other)
		}
	}
	return ""
}

// NewSigns are those that a page has more often than before, and that have no data.
func (d Data) NewSigns(before, after []string) []string {
	added, _ := Difference(before, after)
	signs := append([]string{}, slices.DeleteFunc(added, d.isIn)...)
	slices.Sort(signs)
	return slices.Compact(signs)
}

// againstSigns finds another sign in the place of one that was shown, or a row's cell that the page has never had.
func (p Proof) againstSigns(seen Seen) string {
	lacking, others := Without(p.Texts, seen.Signs), Without(seen.Signs, p.Texts)
	if len(seen.Views) > 0 && seen.Signs != nil && len(lacking) > 0 {
		cells := Among(seen.News, Lines(strings.Join(slices.Concat(seen.Stored.Lists...), "\n")))
		novel := slices.DeleteFunc(Without(cells, Lines(strings.Join(seen.Views, "\n"))), func(cell string) bool {
			return strings.ContainsFunc(cell, unicode.IsDigit)
		})
		others = append(others, seen.Data.States(novel)...)
	}
	if len(lacking) == 0 || len(others) == 0 {
		return ""
	}
	return fmt.Sprintf("The page marks it with %.80q, and not with %.80q as when it was shown.", others[0], lacking[0])
}

// GroupsOf are those of some headings under which a record stands. A heading may have a count.
func GroupsOf(record string, headings, lines []string) (groups []string) {
	byWords, group, shows := map[string]string{}, "", Showing(record)
	for _, heading := range headings {
		byWords[match.Fold(heading)] = heading
	}
	for _, line := range lines {
		if heading := cmp.Or(byWords[match.Fold(line)], byWords[Unnumbered(line)]); heading != "" {
			group = heading
		} else if group != "" && shows(line) {
			groups = append(groups, group)
		}
	}
	return groups
}

func noRowShows(values []string) string {
	return fmt.Sprintf("No row of the list shows %.80q.", strings.Join(values, ", "))
}

// Unnumbered is a line's words without its numbers.
func Unnumbered(line string) string {
	return strings.Join(strings.FieldsFunc(match.Fold(line), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// hasMoved takes any other number in a total that has words to be known by, since others may have moved it too.
func (p Proof) hasMoved(before, after []string, amount string) bool {
	added, _ := Difference(before, after)
	words := strings.Fields(strings.Join(p.Texts, " "))
	isIts := func(line string) bool { return slices.EqualFunc(strings.Fields(Unnumbered(line)), words, isSameWord) }
	return len(words) > 0 && slices.ContainsFunc(added, isIts) || MovedBy(before, after, amount) != ""
}

func isSameWord(a, b string) bool { return a == b || isOtherNumber(a, b) }

// againstState finds a new row that has another state than the shown one had. Where rows differed in that cell, one that others
// have is data. A row that was alone is known to have a state only while it is.
func (p Proof) againstState(seen Seen, values []string) (unlike string) {
	found := ListingOf(seen.Stored.Lists, values)
	others := Lines(strings.Join(found.Others(), "\n"))
	if p.Kind == "receipt" && len(others) > 0 {
		return ""
	}
	for _, cells := range found.NewTo(seen.Views, seen.Stored.Lines) {
		states := seen.Data.States(Without(cells, p.Texts))
		if novel := Without(states, others); len(novel) > 0 || p.Kind == "usual" {
			states = novel
		}
		if at := slices.IndexFunc(cells, IsPassing); at >= 0 && !seen.Data.isIn(cells[at]) {
			states = cells[at:]
		}
		if hasAll(cells, p.Texts) || len(states) == 0 {
			return ""
		}
		unlike = fmt.Sprintf("The new row shows %.80q, and not %.80q as when it was shown.", states[0], Without(p.Texts, cells)[0])
	}
	return unlike
}
