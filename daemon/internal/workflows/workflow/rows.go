package workflow

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine/control"
)

// A row may write a value in its own way.

var wholeNumber = regexp.MustCompile(`[1-9]\d*`)

// NumbersIn are those of a text, without their leading zeros.
func NumbersIn(text string) []string { return wholeNumber.FindAllString(text, -1) }

// Showing gives a test of whether a row has a value: spelled as a page may, cut short, or as a date in any order.
func Showing(value string) func(row string) bool {
	spellings, dates := Spellings(value), control.ParseMoment(value, nil)
	isItsStart := func(cell string) bool {
		start := strings.TrimRight(cell, " .…")
		return len(cell)-len(start) >= len("...") && start != "" && strings.HasPrefix(match.Fold(value), match.Fold(start))
	}
	isItsDate := func(cell string) bool {
		return slices.ContainsFunc(dates, func(date control.Moment) bool { return date.Day > 0 && mayBeDate(cell, date) })
	}
	return func(row string) bool {
		// Cutting a row into words is slow, and most rows have nothing of the value.
		folded := match.Fold(row)
		mayHaveIt := slices.ContainsFunc(spellings, func(gist []string) bool { return len(gist) > 0 && strings.Contains(folded, gist[0]) })
		if mayHaveIt && !IsTelling(value) {
			row = listing.WithoutAges(row)
		}
		if mayHaveIt && Occurrences(match.Words(row), value)+Occurrences(match.Words(Unglued(row)), value) > 0 {
			return true
		}
		isCut := strings.Contains(row, "…") || strings.Contains(row, "...")
		return isCut && slices.ContainsFunc(Lines(row), isItsStart) || len(dates) > 0 && slices.ContainsFunc(Lines(row), isItsDate)
	}
}

// mayBeDate reports whether a cell has a date's day, and nothing against its month and its year. Not each name of a month is known.
func mayBeDate(cell string, date control.Moment) bool {
	if !strings.Contains(cell, strconv.Itoa(date.Day)) {
		return false
	}
	if readings := control.ParseMoment(cell, nil); len(readings) > 0 {
		return slices.ContainsFunc(readings, func(m control.Moment) bool {
			return m.Year == date.Year && m.Month == date.Month && m.Day == date.Day
		})
	}
	numbers := NumbersIn(cell)
	has := func(number int) bool { return slices.Contains(numbers, strconv.Itoa(number)) }
	if !has(date.Year) {
		return has(date.Day) && has(date.Month) && !slices.ContainsFunc(numbers, func(number string) bool { return len(number) == 4 })
	}
	return has(date.Day) && (has(date.Month) || strings.ContainsFunc(cell, unicode.IsLetter))
}

// Listing is a page's lists, with the rows that have all of a write's values.
type Listing struct {
	Lists  [][]string
	Values []string
	Own    []RowAt
}

// RowAt is where a row stands: in which list, and at which index.
type RowAt struct{ List, Index int }

// ListingOf finds some values in some lists.
func ListingOf(lists [][]string, values []string) Listing {
	var tests []func(string) bool
	for _, value := range values {
		tests = append(tests, Showing(value))
	}
	found := Listing{Lists: lists, Values: values}
	for list, rows := range lists {
		for index, row := range rows {
			if !slices.ContainsFunc(tests, func(shows func(string) bool) bool { return !shows(row) }) {
				found.Own = append(found.Own, RowAt{list, index})
			}
		}
	}
	return found
}

// Row is the text of one.
func (l Listing) Row(at RowAt) string { return l.Lists[at.List][at.Index] }

// Others are the rows that lack the values, in the lists that have them.
func (l Listing) Others() (others []string) {
	isOwn, hasOwn := map[RowAt]bool{}, map[int]bool{}
	for _, at := range l.Own {
		isOwn[at], hasOwn[at.List] = true, true
	}
	for list, rows := range l.Lists {
		for index, row := range rows {
			if hasOwn[list] && !isOwn[RowAt{list, index}] {
				others = append(others, row)
			}
		}
	}
	return others
}

// IsNewTo reports whether a page has any of its own rows more often than an earlier text had.
func (l Listing) IsNewTo(earlier, now string) bool {
	was, is := Lines(listing.WithoutAges(earlier)), Lines(listing.WithoutAges(now))
	return slices.ContainsFunc(l.Own, func(at RowAt) bool {
		cells := Lines(listing.WithoutAges(l.Row(at)))
		return match.Count(is, cells) > match.Count(was, cells)
	})
}

// placesOf are a row's distances from both ends of its list: 0 is first, and -1 last.
func (l Listing) placesOf(at RowAt) []int { return []int{at.Index, at.Index - len(l.Lists[at.List])} }

// Places are those of its own rows that are nearest to an end, since that is where a list grows.
func (l Listing) Places() (nearest []int) {
	distance := func(place int) int { return max(place, -1-place) }
	for _, at := range l.Own {
		for _, place := range l.placesOf(at) {
			if len(nearest) == 0 || distance(place) < distance(nearest[0]) {
				nearest = []int{place}
			} else if distance(place) == distance(nearest[0]) && !slices.Contains(nearest, place) {
				nearest = append(nearest, place)
			}
		}
	}
	return nearest
}
