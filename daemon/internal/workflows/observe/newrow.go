package observe

import (
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// newRowOf is the row that a write put in a list which a run cannot look at beforehand, or nil.
func (w *draft) newRowOf(i int, leadsOn bool) (*workflow.NewRow, workflow.Listing) {
	d := w.deeds[i]
	stored := slices.DeleteFunc(w.storedBy(i), func(v match.Value) bool { return isSearchBox(sightOf(w.deeds[w.entered[v.Name]])) })
	lists, fresh, isDoubtful := d.answered, d.freshLists(), !slices.ContainsFunc(stored, d.lists)
	if isDoubtful {
		lists = [][]string{{strings.Join(d.added, "\n")}}
		fresh, stored = lists, slices.DeleteFunc(stored, func(v match.Value) bool { return !workflow.IsTelling(v.Text) })
	}
	row := &workflow.NewRow{Doubtful: isDoubtful}
	var texts []string
	for _, v := range ownValues(fresh, stored) {
		row.Shows, texts = append(row.Shows, "{{"+v.Name+"}}"), append(texts, v.Text)
	}
	if len(texts) == 0 {
		return nil, workflow.Listing{}
	}
	found := workflow.ListingOf(lists, texts)
	mayBeSearch := len(found.Others()) == 0 && (leadsOn || len(found.Lists[found.Own[0].List]) > 1)
	isRecordsPage := w.dataAt(i).LandingAt(d.arrived, w.addressesTo(i)) == nil
	if mayBeSearch || isRecordsPage || w.hasSeenList(i, found) {
		return nil, workflow.Listing{}
	}
	row.Places = found.Places()
	return row, found
}

// ownValues are those of the row that shows most of what a write has stored. A receipt that gives each a row of its own has none.
func ownValues(lists [][]string, stored []match.Value) (shown []match.Value) {
	var list []string
	for _, rows := range lists {
		for _, row := range rows {
			if own := valuesIn(row, stored); weightOf(own) > weightOf(shown) {
				shown, list = own, rows
			}
		}
	}
	isElsewhere := func(v match.Value) bool {
		return workflow.IsTelling(v.Text) && !slices.ContainsFunc(shown, func(own match.Value) bool { return own.Name == v.Name })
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
		shows := workflow.Showing(v.Text)
		if workflow.IsTelling(v.Text) || len(v.Text) > short || len(values) == 1 {
			return !shows(row)
		}
		return !slices.ContainsFunc(workflow.Lines(row), func(cell string) bool { return len(strings.Fields(cell)) <= 2 && shows(cell) })
	})
}

// weightOf is how well some values tell a row from others.
func weightOf(values []match.Value) (weight int) {
	for _, v := range values {
		weight += len(v.Text)
	}
	return weight
}

// hasSeenList reports whether the page to which a write led had its list before, and not just the form in its place.
func (w *draft) hasSeenList(i int, found workflow.Listing) bool {
	_, gone := workflow.Difference(w.linesBefore(i), w.linesBefore(i+1))
	form := slices.DeleteFunc(gone, func(line string) bool {
		return !slices.ContainsFunc(w.deeds[1:i+1], func(d *deed) bool { return d.uses([]string{line}) })
	})
	others := workflow.Lines(strings.Join(found.Others(), "\n"))
	return slices.ContainsFunc(w.viewsAt(i), func(view []string) bool {
		if len(others) > 0 {
			return 2*len(workflow.Among(others, view)) > len(others)
		}
		return len(form) == 0 || len(workflow.Without(form, view)) > 0 || sightOf(w.deeds[i]).Dialog
	})
}

// noteAnswer keeps the tally of such a list.
// A page that is sent on with a control of its own is taken for a review, until a run shows otherwise.
func (w *draft) noteAnswer(i int, writes []workflow.Write, found workflow.Listing) {
	tally := found.Tally(w.deeds[i].URL)
	tally.IsReceipt = w.isStage(i) && !w.deeds[i+1].uses(w.linesBefore(i))
	w.answers = append(w.answers, workflow.Answer{Form: w.deeds[i].URL, Writes: writes, Tally: tally})
}
