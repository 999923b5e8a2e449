package outline

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// keptRows is how many rows of a long list are shown beyond the viewport before it is folded.
	keptRows = 3
	inDialog = "dialog"
)

// Arrange puts dialogs first and then the viewport. A page that fits keeps its reading order from the first line in view
// to the last, so that columns side by side are not mixed. When it will not fit, long lists give way to what comes after them.
func Arrange(entries []Entry, modal bool, budget int) []Entry {
	cost := 0
	for _, e := range entries {
		if line := e.Line.folded(); !line.Covered {
			cost += 7 + Tokens(line.Name+line.Row+line.State)
		}
	}
	isIn := func(place string) func(Entry) bool { return func(e Entry) bool { return e.Line.Place == place } }
	arranged := filter(entries, isIn(inDialog))
	page := slices.DeleteFunc(slices.Clone(entries), isIn(inDialog))
	var above, inView, below, folded []Entry
	if cost <= budget {
		above, inView, below = trim(page)
	} else {
		inView = filter(page, isIn(""))
		below, folded = fold(placed(page, "below"), folded)
		above, folded = fold(placed(page, "above"), folded)
	}
	section := func(title string, entries []Entry) {
		if len(entries) > 0 && title != "" {
			arranged = append(arranged, Entry{Text: "[" + title + "]"})
		}
		arranged = append(arranged, entries...)
	}
	if modal && len(arranged) > 0 {
		section("behind the dialog", inView)
	} else {
		section("", inView)
	}
	section("below the viewport", below)
	section("above the viewport", above)
	section("folded rows", folded)
	return arranged
}

// trim parts a page at the first line that is not above the viewport, and after the last that is not below it.
func trim(page []Entry) (above, rest, below []Entry) {
	start, end := 0, len(page)
	for start < end && page[start].Line.Place == "above" {
		start++
	}
	for end > start && page[end-1].Line.Place == "below" {
		end--
	}
	return page[:start], page[start:end], page[end:]
}

func filter(entries []Entry, keep func(Entry) bool) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !keep(e) })
}

// placed gives the lines of one place. Where they are from several columns, a note says what each part follows.
func placed(page []Entry, place string) (entries []Entry) {
	var starts []int
	for i, e := range page {
		if e.Line.Place == place && (i == 0 || page[i-1].Line.Place != place) {
			starts = append(starts, i)
		}
	}
	for i, e := range page {
		if i > 0 && len(starts) > 1 && slices.Contains(starts, i) {
			entries = append(entries, Entry{Text: "[after " + Quote(Clip(page[i-1].Line.Name, 40)) + "]"})
		}
		if e.Line.Place == place {
			entries = append(entries, e)
		}
	}
	return entries
}

// fold moves all but the first rows of each long list to folded, and leaves a note in their place.
func fold(entries, folded []Entry) (kept, _ []Entry) {
	first, last := map[int]int{}, map[int]int{}
	for _, e := range filter(entries, func(e Entry) bool { return e.Line != nil }) {
		first[e.Line.List] = cmp.Or(first[e.Line.List], e.Line.Nth)
		last[e.Line.List] = e.Line.Nth
	}
	noted := map[int]bool{}
	for _, e := range entries {
		if e.Line == nil {
			kept = append(kept, e)
			continue
		}
		list := e.Line.List
		hidden := last[list] - first[list] + 1 - keptRows
		if list == 0 || hidden < 2*keptRows || e.Line.Nth < first[list]+keptRows {
			kept = append(kept, e)
			continue
		}
		if !noted[list] {
			noted[list], kept = true, append(kept, Entry{Text: fmt.Sprintf("[… %d more rows like these, folded]", hidden)})
		}
		folded = append(folded, e)
	}
	return kept, folded
}
