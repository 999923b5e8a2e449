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

// Arrange puts dialogs first and then the viewport. When the page will not fit, long lists give way
// to what comes after them.
func Arrange(entries []Entry, modal bool, budget int) []Entry {
	at := func(place string) []Entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Line.Place != place })
	}
	cost := 0
	for _, e := range entries {
		cost += 7 + Tokens(e.Line.Name+e.Line.Row+e.Line.State)
	}
	below, above := at("below"), at("above")
	var folded []Entry
	if cost > budget {
		below, folded = fold(below, folded)
		above, folded = fold(above, folded)
	}
	arranged := at(inDialog)
	section := func(title string, entries []Entry) {
		if len(entries) > 0 && title != "" {
			arranged = append(arranged, Entry{Text: "[" + title + "]"})
		}
		arranged = append(arranged, entries...)
	}
	if modal && len(arranged) > 0 {
		section("behind the dialog", at(""))
	} else {
		section("", at(""))
	}
	section("below the viewport", below)
	section("above the viewport", above)
	section("folded rows", folded)
	return arranged
}

// fold moves all but the first rows of each long list to folded, and leaves a note in their place.
func fold(entries, folded []Entry) (kept, _ []Entry) {
	first, last := map[int]int{}, map[int]int{}
	for _, e := range entries {
		first[e.Line.List] = cmp.Or(first[e.Line.List], e.Line.Nth)
		last[e.Line.List] = e.Line.Nth
	}
	noted := map[int]bool{}
	for _, e := range entries {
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
