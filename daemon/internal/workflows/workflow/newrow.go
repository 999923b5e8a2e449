package workflow

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine/control"
)

// A list that comes only as the answer to its form cannot be looked at beforehand. A write's row is then told from an older one
// by its place, and by what the list had when it last came.

// NewRow is the row that a write put in such a list.
type NewRow struct {
	Shows    []string `json:"shows" doc:"The variables whose values it had."`
	Places   []int    `json:"places" doc:"Where it stood: 0 is first, and -1 last."`
	Doubtful bool     `json:"doubtful,omitempty" doc:"The values showed in no list. They may have been its first row, so it counts if a run has one."`
	// Shown is the list in the demonstration, and Form the address from which that was sent. They stay on this machine.
	Shown *Tally `json:"-"`
	Form  string `json:"-"`
}

// Tally is what is kept of a list: how often it had each word, by the word's digest.
type Tally struct {
	Rows  int
	Words map[listing.Mark]int
	// Own are the words that it had from the write's values.
	Own []listing.Mark
	// IsReceipt says that they took the place of an earlier write's, so that no row is an older one.
	IsReceipt bool
}

// Found is a list that has a write's values.
type Found struct {
	Rows, Values []string
	// At are the indexes of the rows that have them all.
	At []int
}

var wholeNumber = regexp.MustCompile(`[1-9]\d*`)

// NumbersIn are those of a text, without their leading zeros.
func NumbersIn(text string) []string { return wholeNumber.FindAllString(text, -1) }

// RowShows reports whether a row has a value. It may cut a text short, and write a date in any order, with a name for its month.
func RowShows(row, value string) bool {
	if !IsTelling(value) {
		row = listing.WithoutAges(row)
	}
	isItsStart := func(cell string) bool {
		start := strings.TrimRight(cell, " .…")
		return len(cell)-len(start) >= len("...") && start != "" && strings.HasPrefix(match.Fold(value), match.Fold(start))
	}
	isItsDate := func(date control.Moment) bool {
		lacking := Without(NumbersIn(fmt.Sprint(date.Year, date.Month, date.Day)), NumbersIn(row))
		return date.Day > 0 && len(lacking) <= 1 && !slices.Contains(lacking, strconv.Itoa(date.Day))
	}
	return Occurrences(match.Words(row), value) > 0 || Occurrences(match.Words(Unglued(row)), value) > 0 ||
		slices.ContainsFunc(Lines(row), isItsStart) || slices.ContainsFunc(table.Notation{}.Dates(value), isItsDate)
}

// wordsOf leaves out a row's age, which changes by itself.
func wordsOf(row string) []string { return match.Words(listing.WithoutAges(row)) }

// FindAmong gives the longest of some lists that has a row with all of some values.
func FindAmong(lists [][]string, values []string) Found {
	found := Found{Values: values}
	for _, rows := range lists {
		var at []int
		for i, row := range rows {
			if !slices.ContainsFunc(values, func(value string) bool { return !RowShows(row, value) }) {
				at = append(at, i)
			}
		}
		if len(at) > 0 && len(rows) > len(found.Rows) {
			found.Rows, found.At = rows, at
		}
	}
	return found
}

// HasOthers reports whether some row lacks the values.
func (f Found) HasOthers() bool { return len(f.At) < len(f.Rows) }

// Places are those of its rows that are nearest to an end.
func (f Found) Places() (places []int) {
	above, below := f.At[0], len(f.Rows)-1-f.At[len(f.At)-1]
	if above <= below {
		places = append(places, above)
	}
	if below <= above {
		places = append(places, -1-below)
	}
	return places
}

// Tally counts the list. last is the one before, or nil.
func (f Found) Tally(last *Tally) *Tally {
	words := wordsOf(strings.Join(f.Rows, "\n"))
	tally := &Tally{Rows: len(f.Rows), Words: map[listing.Mark]int{}}
	for _, word := range words {
		tally.Words[listing.ScopeOf(word)]++
	}
	entered := strings.Join(f.Values, " ")
	own := wordsOf(f.Rows[f.At[0]])
	// A row may have a value only in a spelling of its own.
	if shared := Among(own, append(match.Words(entered), NumbersIn(entered)...)); len(shared) > 0 {
		own = shared
	}
	for _, word := range own {
		tally.Own = append(tally.Own, listing.ScopeOf(word))
	}
	if last != nil && last.Rows == tally.Rows {
		hasGone := func(word listing.Mark) bool { return tally.Words[word] == 0 }
		tally.IsReceipt = slices.ContainsFunc(last.Own, hasGone) || last.IsReceipt
	}
	return tally
}

// Unproved says why a list is not known to have a new row, or gives "". last is how it last came, or nil.
// A message that the site gave when it was shown leaves only a list of others' rows in doubt, which has plainly not gained the values.
func (n NewRow) Unproved(f Found, last *Tally, isTold bool) string {
	if len(f.At) == 0 && isTold {
		return ""
	} else if len(f.At) == 0 {
		return fmt.Sprintf("No row of the list shows %.80q.", strings.Join(f.Values, ", "))
	}
	now, isCounted := f.Tally(last), last != nil && !last.IsReceipt
	gained := slices.DeleteFunc(slices.Clone(now.Own), func(word listing.Mark) bool { return isCounted && now.Words[word] <= last.Words[word] })
	isInPlace := slices.ContainsFunc(f.At, func(at int) bool { return slices.Contains(n.Places, at) || slices.Contains(n.Places, at-len(f.Rows)) })
	isTheOnlyNew := last != nil && now.Rows <= last.Rows+1 && len(gained) == len(now.Own)
	switch {
	case len(gained) == 0 && (!isTold || f.HasOthers()):
		return fmt.Sprintf("The list shows %.80q no more often than when this form was last sent.", f.Values[0])
	case isTold, isInPlace, isTheOnlyNew:
		return ""
	}
	return fmt.Sprintf("The list shows %.80q, but not where the new row stood when it was shown, so that may be an older row.", f.Values[0])
}
