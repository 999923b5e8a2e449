package observe

import (
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// ownRow finds the row with most of the values that a write has stored. A receipt that gives each a row of its own has none.
func ownRow(lists [][]string, stored []match.Value) (shown []match.Value, found workflow.Found) {
	for _, row := range slices.Concat(lists...) {
		if own := valuesIn(row, stored); weightOf(own) > weightOf(shown) {
			shown = own
		}
	}
	if len(shown) == 0 {
		return nil, found
	}
	var texts []string
	for _, v := range shown {
		texts = append(texts, v.Text)
	}
	found = workflow.FindAmong(lists, texts)
	isElsewhere := func(v match.Value) bool { return workflow.IsTelling(v.Text) && !slices.Contains(texts, v.Text) }
	if slices.ContainsFunc(valuesIn(strings.Join(found.Rows, "\n"), stored), isElsewhere) {
		return nil, workflow.Found{}
	}
	return shown, found
}

// valuesIn are those of some values that a row shows. A short one is in many a cell by chance, so it must begin its own.
func valuesIn(row string, values []match.Value) []match.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v match.Value) bool {
		leads := func(cell string) bool {
			words := match.Words(cell)
			return slices.ContainsFunc(workflow.Spellings(v.Text), func(gist []string) bool {
				return len(words) <= len(gist)+1 && match.Count(words, gist) > 0
			})
		}
		const short = 3
		isShort := !workflow.IsTelling(v.Text) && len(v.Text) <= short
		return !workflow.RowShows(row, v.Text) || isShort && len(values) > 1 && !slices.ContainsFunc(workflow.Lines(row), leads)
	})
}

// weightOf is how well some values tell a row from others.
func weightOf(values []match.Value) (weight int) {
	for _, v := range values {
		weight += len(v.Text)
	}
	return weight
}

// newRowOf is the row that a write put in a list which a run cannot look at beforehand, or nil, with that list.
func (w *draft) newRowOf(i int, leadsOn bool) (*workflow.NewRow, workflow.Found) {
	d := w.deeds[i]
	stored := slices.DeleteFunc(w.storedBy(i), func(v match.Value) bool { return isSearchBox(sightOf(w.deeds[w.entered[v.Name]])) })
	shown, found := ownRow(d.freshLists(), stored)
	isDoubtful := !slices.ContainsFunc(stored, d.lists)
	if isDoubtful {
		typed := slices.DeleteFunc(stored, func(v match.Value) bool { return !workflow.IsTelling(v.Text) })
		shown, found = ownRow([][]string{{strings.Join(d.added, "\n")}}, typed)
	}
	// Rows that all have the values may be what a search has found, and a page that is sent on is a review.
	isOnTheWay := leadsOn && !found.HasOthers() || w.isStage(i)
	isRecordsPage := w.dataAt(i).LandingAt(d.arrived, w.addressesTo(i)) == nil
	if len(shown) == 0 || isOnTheWay || isRecordsPage || w.hasSeenList(i, found) {
		return nil, found
	}
	row := &workflow.NewRow{Places: found.Places(), Doubtful: isDoubtful, Shown: found.Tally(nil), Form: d.URL}
	for _, v := range shown {
		row.Shows = append(row.Shows, "{{"+v.Name+"}}")
	}
	return row, found
}

// hasSeenList reports whether the page to which a write led had its list before, and not just the form in its place.
func (w *draft) hasSeenList(i int, found workflow.Found) bool {
	_, gone := workflow.Difference(w.linesBefore(i), w.linesBefore(i+1))
	form := slices.DeleteFunc(gone, func(line string) bool {
		return !slices.ContainsFunc(w.deeds[1:i+1], func(d *deed) bool { return d.uses([]string{line}) })
	})
	var others []string
	for at, row := range found.Rows {
		if !slices.Contains(found.At, at) {
			others = append(others, workflow.Lines(row)...)
		}
	}
	return slices.ContainsFunc(w.viewsAt(i), func(view []string) bool {
		if len(others) > 0 {
			return 2*len(workflow.Among(others, view)) > len(others)
		}
		return len(form) == 0 || len(workflow.Without(form, view)) > 0 || sightOf(w.deeds[i]).Dialog
	})
}
