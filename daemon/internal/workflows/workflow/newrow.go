package workflow

import (
	"fmt"
	"slices"

	"architect-tool/daemon/internal/core/listing"
)

// A list that comes only as the answer to its form cannot be looked at beforehand. A write's row is then told from an older one
// by its place, and by what the list had when it last came.

// NewRow is the row that a write put in such a list.
type NewRow struct {
	Shows    []string `json:"shows" doc:"The variables whose values it had."`
	Places   []int    `json:"places" doc:"Where it stood: 0 is first, and -1 last."`
	Doubtful bool     `json:"doubtful,omitempty" doc:"They showed in no list. That may have been a first row, so a run's list counts."`
}

// Tally is what is kept of a page's lists after a write. It has only digests.
type Tally struct {
	// Form is the address from which the write was sent.
	Form listing.Mark
	Rows []listing.Mark
	// Own are the rows with the write's values. Entry is those values with the numbers in these rows, which a new state leaves alone.
	Own           []listing.Mark
	Values, Entry listing.Mark
	// IsReceipt says that the write's row takes the place of the last one's, so that no row is an older one.
	IsReceipt bool
}

// Answer is the tally of a demonstration's write.
type Answer struct {
	Form   string
	Writes []Write
	Tally
}

// markOf leaves out a row's age, which changes by itself.
func markOf(row string) listing.Mark { return listing.ScopeOf(Lines(listing.WithoutAges(row))) }

func marksOf(rows []string) (marks []listing.Mark) {
	for _, row := range rows {
		marks = append(marks, markOf(row))
	}
	return marks
}

// Tally is that of the answer to the form at an address.
func (l Listing) Tally(form string) Tally {
	tally := Tally{Form: listing.ScopeOf(WithoutCredentials(form)), Values: listing.ScopeOf(l.Values)}
	tally.Rows = marksOf(slices.Concat(l.Lists...))
	var numbers []string
	for _, at := range l.Own {
		tally.Own = append(tally.Own, markOf(l.Row(at)))
		numbers = append(numbers, fmt.Sprint(NumbersIn(listing.WithoutAges(l.Row(at)))))
	}
	tally.Entry = listing.ScopeOf(l.Values, numbers)
	return tally
}

// Earlier is the index of the first of some tallies that is of the same list as now, or -1. Several forms may lead to one list.
func (l Listing) Earlier(tallies []Tally, now Tally) int {
	others := marksOf(l.Others())
	return slices.IndexFunc(tallies, func(earlier Tally) bool {
		fresh, _ := Difference(earlier.Rows, others)
		return earlier.Form == now.Form || 2*len(fresh) < len(others)
	})
}

// Replaces reports whether a page is a receipt: its own row has taken the place of the last one's, and at first nothing else has changed.
func (t Tally) Replaces(last Tally) bool {
	if t.Values == last.Values {
		return last.IsReceipt && len(t.Rows) == len(last.Rows)
	} else if len(t.Own) != 1 || len(last.Own) != 1 || slices.Contains(t.Rows, last.Own[0]) {
		return false
	}
	fresh, gone := Difference(last.Rows, t.Rows)
	return last.IsReceipt || len(fresh) == 1 && len(gone) == 1 && slices.Index(t.Rows, t.Own[0]) == slices.Index(last.Rows, last.Own[0])
}

// Unproved says why a page is not known to have a new row, or gives "". last is how it last came, or nil.
// Where the site has given the message that it gave when it was shown, the row may stand anywhere, and alone it is a receipt's.
func (n NewRow) Unproved(l Listing, now Tally, last *Tally, isTold bool) string {
	if len(l.Own) == 0 {
		return noRowShows(l.Values)
	}
	fresh := now.Rows
	if last != nil && !now.IsReceipt {
		if fresh, _ = Difference(last.Rows, now.Rows); now.Entry == last.Entry {
			fresh = nil
		}
	}
	var isNew, isInPlace bool
	for i, at := range l.Own {
		if slices.Contains(fresh, now.Own[i]) {
			isNew = true
			isInPlace = isInPlace || slices.ContainsFunc(l.placesOf(at), func(place int) bool { return slices.Contains(n.Places, place) })
		}
	}
	switch {
	case isInPlace, isNew && (isTold || last != nil && len(fresh) == 1), isTold && len(l.Others()) == 0:
		return ""
	case isNew:
		return fmt.Sprintf("The list shows %.80q, but not where the new row stood when it was shown, so that may be an older row.", l.Values[0])
	}
	return fmt.Sprintf("The list shows %.80q no more often than when this form was last sent.", l.Values[0])
}
