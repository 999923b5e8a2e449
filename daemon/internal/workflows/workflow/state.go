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

// Pick is a row of a list, as it was when something in it was used.
type Pick struct {
	Name  string
	Texts []string
	// Page is the text of the whole page then.
	Page string
}

// Among gives the cells of those of a page's records that are most like the row. Of several with its name, a whole cell of that
// counts most, and then each of its other texts.
func (p Pick) Among(records string) (rows [][]string) {
	var most []int
	for _, cells := range p.namesakes(records) {
		likeness := []int{len(Among([]string{p.Name}, cells)), len(Among(p.Texts, cells))}
		if order := slices.Compare(likeness, most); order > 0 {
			rows, most = [][]string{cells}, likeness
		} else if order == 0 {
			rows = append(rows, cells)
		}
	}
	return rows
}

// namesakes are the records with the row's name, but for those that were another row then and are still as they were.
func (p Pick) namesakes(records string) (rows [][]string) {
	folded := match.Fold(p.Name)
	for record := range strings.SplitSeq(records, "\f") {
		if p.Name != "" && strings.Contains(match.Fold(record), folded) && hasWords(Unglued(record), Unglued(p.Name)) {
			rows = append(rows, Lines(record))
		}
	}
	if len(rows) < 2 {
		return rows
	}
	page := Lines(p.Page)
	return slices.DeleteFunc(rows, func(cells []string) bool {
		isLacking := func(text string) bool {
			return !strings.Contains(match.Fold(strings.Join(cells, " ")), match.Fold(text))
		}
		return match.Count(page, cells) > 0 && slices.ContainsFunc(p.Texts, isLacking)
	})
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
	// Texts are those that it had then.
	Texts []string
	// Rows are those that are most like it, and States what the first has come to show.
	Rows   [][]string
	States []string
	// IsAsItWas says that one of them has nothing new.
	IsAsItWas bool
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
