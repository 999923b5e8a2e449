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
		return CutShort(row, value) > 0 || len(dates) > 0 && slices.ContainsFunc(Lines(row), isItsDate)
	}
}

// CutShort counts the cells of a text that have only the start of a value, and dots for the rest.
func CutShort(text, value string) (count int) {
	const shortest = 6
	if len(value) <= shortest || !strings.Contains(text, "…") && !strings.Contains(text, "...") {
		return 0
	}
	for _, cell := range Lines(text) {
		start := strings.TrimRight(cell, " .…")
		isCut := len(cell)-len(start) >= len("...") && len(start) >= shortest && len(start) < len(value)
		if isCut && strings.HasPrefix(match.Fold(value), match.Fold(start)) {
			count++
		}
	}
	return count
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

// NewTo are the cells of those of its own rows that a page has more often than each of its earlier texts.
func (l Listing) NewTo(earlier []string, now []string) (rows [][]string) {
	var views [][]string
	for _, text := range earlier {
		views = append(views, Lines(text))
	}
	for _, at := range l.Own {
		cells := Lines(l.Row(at))
		if !slices.ContainsFunc(views, func(view []string) bool { return match.Count(view, cells) >= match.Count(now, cells) }) {
			rows = append(rows, cells)
		}
	}
	return rows
}

// HasGained reports whether a page has a row with the values that an earlier text had not.
// An older one may have changed by itself, so a value must have come, or the row must stand where none has gone.
func (l Listing) HasGained(earlier string, now []string) bool {
	was := Lines(earlier)
	added, gone := Difference(was, now)
	if len(added) == 0 || len(l.NewTo([]string{earlier}, now)) == 0 {
		return false
	}
	hasCome := func(value string) bool {
		lacks := func(line string) bool { return !Showing(value)(line) }
		return len(slices.DeleteFunc(slices.Clone(added), lacks)) > len(slices.DeleteFunc(slices.Clone(gone), lacks))
	}
	hasMoved := func(cells []string) bool {
		return placeOf(now, cells) >= 0 && !l.stoodAt(was, placeOf(now, cells), len(cells))
	}
	return slices.ContainsFunc(l.Values, hasCome) || len(was) == len(now) && slices.ContainsFunc(l.NewTo([]string{earlier}, now), hasMoved)
}

func placeOf(lines, cells []string) int {
	for at := 0; at+len(cells) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(cells)], cells) {
			return at
		}
	}
	return -1
}

// stoodAt reports whether so many lines from an index on had the values.
func (l Listing) stoodAt(lines []string, at, count int) bool {
	return len(ListingOf([][]string{{strings.Join(lines[at:at+count], "\n")}}, l.Values).Own) > 0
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
