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

// RowsLike are the cells of those of a page's records that have a row's name, and of these the most of its earlier texts.
func RowsLike(records, name string, earlier []string) (rows [][]string) {
	most, folded, words := 0, match.Fold(name), match.Words(Unglued(name))
	for record := range strings.SplitSeq(records, "\f") {
		if name == "" || !strings.Contains(match.Fold(record), folded) || match.Count(match.Words(Unglued(record)), words) == 0 {
			continue
		}
		cells := Lines(record)
		if kept := len(Among(earlier, cells)); kept > most {
			rows, most = [][]string{cells}, kept
		} else if kept == most {
			rows = append(rows, cells)
		}
	}
	return rows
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
	// Name is "" if the person picked it for the run.
	Name string
	// Rows are those that are most like it, and States what the first has come to show.
	Rows   [][]string
	States []string
}

// unlikeRow says how the picked row differs from the one that was shown, or gives "".
func (o Outcome) unlikeRow(seen Seen) string {
	row, lacksState := seen.Picked, func(cells []string) bool { return !hasAll(cells, o.Row) }
	switch {
	case len(o.Row) == 0, len(row.Rows) > 0 && !slices.ContainsFunc(row.Rows, lacksState):
		return ""
	case len(row.States) > 0 && len(row.Rows) == 1:
		return fmt.Sprintf("The row of %.80q now shows %.80q, and not %q as when it was shown.", row.Name, row.States[0], o.Row[0])
	// What is left of a list may be too little to pass for one, and a message tells of a row that is on another page.
	case len(row.Rows) == 0 && (len(o.Says) > 0 || seen.RowIsDone || strings.Contains(seen.Text, row.Name) && hasAll(seen.News, o.Row)):
		return ""
	case row.Name == "":
		return fmt.Sprintf("No row has come to show %q, as one did when it was shown.", o.Row[0])
	}
	return fmt.Sprintf("No row of %.80q shows %q, as one did when it was shown.", row.Name, o.Row[0])
}
