package workflow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine/control"
)

// A row may write a value in its own way.

// Showing gives a test of whether a row has a value: spelled as a page may, cut short, or as a date in any order.
func Showing(value string) func(row string) bool {
	gist, dates, sizes := Gist(value), control.ParseMoment(value, nil), readingsOf(value)
	if len(sizes) > 0 && !IsTelling(value) {
		// Reading a row's numbers is slow, and most rows have nothing of this one.
		lead := fmt.Sprintf("%.1s", strings.Join(NumbersIn(value), "")+"0")
		return func(row string) bool {
			return strings.ContainsAny(row, lead+":") && hasFigure(row, sizes) && hasFigure(listing.WithoutAges(row), sizes)
		}
	}
	isItsDate := func(cell string) bool {
		return slices.ContainsFunc(dates, func(date control.Moment) bool { return mayBeDate(cell, date) })
	}
	return func(row string) bool {
		mayHaveIt := len(gist) > 0 && strings.Contains(match.Fold(row), gist[0])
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
// Of a time of day it must have that.
func mayBeDate(cell string, date control.Moment) bool {
	if date.Day == 0 {
		return date.Clock != "" && slices.ContainsFunc(append(timeOfDay.FindAllString(cell, -1), cell), func(text string) bool {
			isItsTime := func(m control.Moment) bool { return m.Clock == date.Clock }
			return slices.ContainsFunc(control.ParseMoment(strings.Replace(text, "h", ":", 1), nil), isItsTime)
		})
	} else if !strings.Contains(cell, strconv.Itoa(date.Day)) {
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

// CellsWithValues counts those of its first own row that show any.
func (l Listing) CellsWithValues() int {
	return len(slices.DeleteFunc(Lines(l.Row(l.Own[0])), func(cell string) bool {
		return !slices.ContainsFunc(l.Values, func(value string) bool { return Showing(value)(cell) })
	}))
}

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
	// Rows that are alike are counted once, and only those with a cell that has come.
	isCounted := map[string]bool{}
	for _, at := range l.Own {
		if !isCounted[l.Row(at)] {
			isCounted[l.Row(at)], rows = true, append(rows, Lines(l.Row(at)))
		}
	}
	for _, text := range earlier {
		view := Lines(text)
		added, _ := Difference(view, now)
		isAdded := setOf(added)
		rows = slices.DeleteFunc(rows, func(cells []string) bool {
			hasCome := slices.ContainsFunc(cells, func(cell string) bool { return isAdded[cell] })
			return !hasCome || match.Count(view, cells) >= match.Count(now, cells)
		})
	}
	return rows
}

// HasGained reports whether a page has a row with the values that an earlier text had not.
// An older one may have changed by itself, so a value must have come, or the row must stand where none with them stood.
func (l Listing) HasGained(earlier string, now []string) bool {
	was, fresh := Lines(earlier), l.NewTo([]string{earlier}, now)
	added, gone := Difference(was, now)
	hasCome := func(value string) bool {
		return len(ListingOf([][]string{added}, []string{value}).Own) > len(ListingOf([][]string{gone}, []string{value}).Own)
	}
	hasMoved := func(cells []string) bool {
		at := placeOf(now, cells)
		return at >= 0 && !ShowsAll(strings.Join(was[at:at+len(cells)], "\n"), l.Values)
	}
	return len(fresh) > 0 && (slices.ContainsFunc(l.Values, hasCome) || len(was) == len(now) && slices.ContainsFunc(fresh, hasMoved))
}

// ShowsAll reports whether a text shows all of some values.
func ShowsAll(text string, values []string) bool {
	return len(ListingOf([][]string{{text}}, values).Own) > 0
}

func placeOf(lines, cells []string) int {
	for at := 0; at+len(cells) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(cells)], cells) {
			return at
		}
	}
	return -1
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
