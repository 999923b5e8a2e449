package workflow

import (
	"fmt"
	"slices"
	"strings"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
)

// Many a list tells of a write only in the row that was picked, where "Due" becomes "Paid". Other rows say "Paid" too.

const (
	mostStates = 3
	longState  = 4
)

// RowsWith are the cells of each of a page's records that has all of some texts. Those that have them as whole cells come alone.
func RowsWith(records string, keys []string) [][]string {
	var whole, partly [][]string
	for record := range strings.SplitSeq(records, "\f") {
		folded := match.Fold(record)
		if len(keys) == 0 || slices.ContainsFunc(keys, func(key string) bool { return !strings.Contains(folded, match.Fold(key)) }) {
			continue
		}
		if cells := Lines(record); hasAll(cells, keys) {
			whole = append(whole, cells)
		} else {
			partly = append(partly, cells)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return partly
}

func hasAll(cells, texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool {
		return !slices.ContainsFunc(cells, func(cell string) bool { return match.Fold(cell) == match.Fold(text) })
	})
}

// States are those of a row's new cells that have no data, and so would come in any row. More than a few are an editor.
func (d Data) States(cells []string) []string {
	states := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool {
		wording := d.Wording(cell)
		return wording == "" || strings.Contains(wording, gap) || len(strings.Fields(cell)) > longState || listing.IsAge(cell) || IsPassing(cell)
	})
	if len(states) > mostStates {
		return nil
	}
	return states
}

// Picked is how the row stands that a run picked last.
type Picked struct {
	// Name is "" if no row was picked.
	Name string
	// Rows are those that have its texts, and States what the first has come to show.
	Rows   [][]string
	States []string
}

// unlikeRow says how the picked row differs from the one that was shown, or gives "".
func (o Outcome) unlikeRow(seen Seen) string {
	row := seen.Picked
	switch {
	case len(o.Row) == 0 || row.Name == "", slices.ContainsFunc(row.Rows, func(cells []string) bool { return hasAll(cells, o.Row) }):
		return ""
	case len(row.States) > 0:
		return fmt.Sprintf("The row of %.80q now shows %.80q, and not %q as when it was shown.", row.Name, row.States[0], o.Row[0])
	// What is left of a list may be too little to pass for one, and a message tells of a row that is on another page.
	case len(row.Rows) == 0 && (len(o.Says) > 0 || seen.RowIsDone || strings.Contains(seen.Text, row.Name) && hasAll(seen.News, o.Row)):
		return ""
	}
	return fmt.Sprintf("No row of %.80q shows %q, as one did when it was shown.", row.Name, o.Row[0])
}
