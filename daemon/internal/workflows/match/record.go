package match

import (
	"cmp"
	"slices"
	"strings"

	"architect-tool/engine"
)

// Which row, card or the like an element belongs to. No witness can make up for the wrong one.

// shows reports whether runs of text hold a key. Markup may have cut it into several.
func shows(runs []string, key, fit string) bool {
	for start := range runs {
		spaced, joined := "", ""
		for _, run := range runs[start:] {
			spaced, joined = strings.TrimSpace(spaced+" "+run), joined+run
			if fits(spaced, key, fit) || fits(joined, key, fit) || fit == "" && Fold(strings.TrimRight(spaced, " *:")) == Fold(strings.TrimRight(key, " *:")) {
				return true
			}
			if fit != "" || len(joined) > len(key) {
				break
			}
		}
	}
	return false
}

// inRecord says how surely a sight belongs to the target's record.
func (t Target) inRecord(s engine.Sight) agreement {
	if len(t.Row) == 0 || t.held > 0 {
		return same
	}
	own := ownRow(s)
	// A redesign may draw a row's menu at the end of the page. It is known there by its other items.
	if t.InMenu && len(s.Levels) == 0 && !s.Hidden && !s.Dialog && likeness(t.Looks.Fellows, s.Looks.Fellows) > 0.5 {
		return contains
	}
	var runs, outer []string
	for i, level := range s.Levels {
		// With no row of its own, what is further out than its nearest text may be the whole list.
		if i == own || own < 0 && i == 0 && len(s.Looks.Near) > 0 && !slices.ContainsFunc(s.Looks.Near, func(run string) bool { return !isVolatile(run) }) {
			runs = level.Runs
		} else if i > own {
			outer = append(outer, level.Runs...)
		}
	}
	if own < 0 {
		runs = slices.Concat(runs, s.Looks.Near)
	}
	// What was one of several like sections may now stand alone under its heading.
	if own < 0 || t.Kind == "text" || t.Kind == "choice" {
		runs = slices.Concat(runs, s.Captions[:min(1, len(s.Captions))])
	}
	runs = slices.Concat(runs, []string{s.Looks.Label, s.Name})
	all := func(keys, runs []string, fit string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return !shows(runs, key, fit) })
	}
	switch {
	case !all(t.Outer, slices.Concat(outer, s.Captions), "words"), own >= 0 && t.isInOtherColumn(s.Levels[own].Cells):
		return differs
	case all(t.Row, runs, ""):
		return when(t.rowVaries || !t.contradicted(runs), same)
	case t.Fit != "" && all(t.Row, runs, t.Fit) && t.keepsEdges(runs, t.Row[0]):
		return reworded
	}
	// A redesign may run a row's texts together, but then adds no words to them.
	known := Words(strings.Join(slices.Concat(t.Row, t.Details), " "))
	merged := slices.ContainsFunc(runs, func(run string) bool {
		return all(t.Row, []string{run}, "words") && len(without(Words(run), known)) == 0
	})
	return when(merged && len(t.Details) > 0 && !t.contradicted(runs), reworded)
}

// isInOtherColumn reports whether the column that names the target's record names another in this row.
func (t Target) isInOtherColumn(cells []engine.Cell) bool {
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell engine.Cell) bool { return Fold(cell.Heading) != Fold(t.Under) })
	return len(cells) > 0 && !slices.ContainsFunc(cells, func(cell engine.Cell) bool {
		return len(cell.Runs) == 0 || shows(cell.Runs, t.Row[0], "") || shows(cell.Runs, t.Row[0], cmp.Or(t.Fit, "words"))
	})
}

// contradicted reports whether a row with the right name has another's details: a namesake.
func (t Target) contradicted(runs []string) bool {
	strange := slices.DeleteFunc(slices.Clone(runs), func(run string) bool {
		return run == "" || isVolatile(run) || shows(slices.Concat(t.Row, t.Details, t.Looks.Near, t.Looks.Fellows, t.Rivals, []string{t.Name, t.Looks.Label}), run, "")
	})
	return slices.ContainsFunc(t.Details, func(detail string) bool {
		replaced := slices.ContainsFunc(strange, func(run string) bool { return isKey(run) == isKey(detail) })
		return replaced && !shows(runs, detail, "words") && (isKey(detail) || !slices.ContainsFunc(t.Row, isKey))
	})
}

// isNamesakes reports whether only its details keep a sight's row from being the target's.
func (t Target) isNamesakes(s engine.Sight) bool {
	t.Details = nil
	return t.inRecord(s) > differs
}

// PicksRow reports whether a press on the target says which record the steps after it are about.
func (t Target) PicksRow() bool {
	isRecords := !t.Layout && !t.Continues && (!t.Beside || t.rowVaries || t.Varies())
	return len(t.Row) > 0 && isRecords && (t.Kind == "press" || t.Kind == "check")
}

// NewAt are those of a row's cells that it had not when a sight in it was taken.
func NewAt(s engine.Sight, cells []string) []string {
	earlier := append([]string{s.Name}, TextsAround(s)...)
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return shows(earlier, cell, "") })
}

// TextsAround are those of a sight's record, even where no other shows beside it, so that it is not known for one.
func TextsAround(s engine.Sight) []string {
	if runs := RecordOf(s); runs != nil || len(s.Levels) == 0 {
		return runs
	}
	return s.Levels[0].Runs
}
