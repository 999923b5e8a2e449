package workflow

import (
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
)

// NewRowOf finds the row that has what a shown write stored, or gives nil. lists are those of the page that it brought up,
// and added its new lines.
func NewRowOf(stored []match.Value, lists [][]string, added []string) (*NewRow, Listing) {
	fresh := FreshLists(lists, added)
	isListed := func(v match.Value) bool { return slices.ContainsFunc(slices.Concat(fresh...), Showing(v.Text)) }
	row := &NewRow{Doubtful: !slices.ContainsFunc(stored, isListed)}
	if row.Doubtful {
		lists = [][]string{{strings.Join(added, "\n")}}
		fresh, stored = lists, slices.DeleteFunc(slices.Clone(stored), func(v match.Value) bool { return !IsTelling(v.Text) })
	}
	var texts []string
	for _, v := range ownValues(fresh, stored) {
		row.Shows, texts = append(row.Shows, "{{"+v.Name+"}}"), append(texts, v.Text)
	}
	found := ListingOf(lists, texts)
	if len(texts) == 0 || len(found.Own) == 0 {
		return nil, Listing{}
	}
	row.Places = found.Places()
	return row, found
}

// MayBeFound reports whether the rows may be what a search has found: several have the values, or all.
// leadsOn says that the task goes on with them.
func (l Listing) MayBeFound(leadsOn bool) bool {
	isAll, isSeveral := len(l.Others()) == 0, len(l.Own) > 1 && len(l.Lists[l.Own[0].List]) > 1
	return isAll && isSeveral || leadsOn && (isAll || isSeveral)
}

// FreshLists are those that have any of a page's new lines. A row may have nothing but a choice that the form had too.
func FreshLists(lists [][]string, added []string) [][]string {
	isAdded := setOf(added)
	return slices.DeleteFunc(slices.Clone(lists), func(rows []string) bool {
		return !slices.ContainsFunc(Lines(strings.Join(rows, "\n")), func(cell string) bool { return isAdded[cell] })
	})
}

// ownValues are those of the row that shows most of what a write has stored. A receipt that gives each a row of its own has none.
func ownValues(lists [][]string, stored []match.Value) (shown []match.Value) {
	var list []string
	var tests []func(string) bool
	for _, v := range stored {
		tests = append(tests, Showing(v.Text))
	}
	for _, rows := range lists {
		for _, row := range rows {
			if !slices.ContainsFunc(tests, func(shows func(string) bool) bool { return shows(row) }) {
				continue
			}
			if own := valuesIn(row, stored); weightOf(own) > weightOf(shown) {
				shown, list = own, rows
			}
		}
	}
	isElsewhere := func(v match.Value) bool {
		return IsTelling(v.Text) && !slices.ContainsFunc(shown, func(own match.Value) bool { return own.Name == v.Name })
	}
	if slices.ContainsFunc(valuesIn(strings.Join(list, "\n"), stored), isElsewhere) {
		return nil
	}
	return shown
}

// valuesIn are those of some values that a row shows. A short one among others must have a cell to itself, but for a unit.
func valuesIn(row string, values []match.Value) []match.Value {
	const short = 3
	return slices.DeleteFunc(slices.Clone(values), func(v match.Value) bool {
		shows := Showing(v.Text)
		if IsTelling(v.Text) || len(v.Text) > short || len(values) == 1 {
			return !shows(row)
		}
		return !slices.ContainsFunc(Lines(row), func(cell string) bool { return len(strings.Fields(cell)) <= 2 && shows(cell) })
	})
}

// weightOf is how well some values tell a row from others.
func weightOf(values []match.Value) (weight int) {
	for _, v := range values {
		weight += len(v.Text)
	}
	return weight
}
