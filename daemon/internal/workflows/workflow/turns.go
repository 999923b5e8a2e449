package workflow

import (
	"slices"
	"strings"
)

// A write may turn one part of a line, as "Star" into "Unstar". The rest is its neighbours' wording, which a redesign may change.

// Turn is the words that a line lost, and those that took their place.
type Turn struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// turnTo is the turn by which a wording came of an earlier one, of which it has kept more than it has changed.
func turnTo(wording string, earlier []string) (Turn, bool) {
	for _, before := range earlier {
		was, is := strings.Fields(before), strings.Fields(wording)
		all := len(is)
		for len(was) > 0 && len(is) > 0 && was[0] == is[0] {
			was, is = was[1:], is[1:]
		}
		for len(was) > 0 && len(is) > 0 && was[len(was)-1] == is[len(is)-1] {
			was, is = was[:len(was)-1], is[:len(is)-1]
		}
		if len(was) > 0 && len(is) > 0 && 2*max(len(was), len(is)) < all {
			return Turn{strings.Join(was, " "), strings.Join(is, " ")}, true
		}
	}
	return Turn{}, false
}

// Turns are those by which some wordings came of lines that have gone.
func (d Data) Turns(wordings, gone []string) map[string]Turn {
	turns, earlier := map[string]Turn{}, d.Wordings(gone)
	for _, wording := range wordings {
		// What a value has replaced is data too.
		if turn, isTurned := turnTo(wording, earlier); isTurned && !strings.Contains(turn.To, gap) {
			turns[wording] = turn
		}
	}
	return turns
}

// Turning is the outcome with those lines of a run's in the place of its own that have taken the same turn.
func (o Outcome) Turning(seen Seen) Outcome {
	o.Says = slices.Clone(o.Says)
	for wording, turn := range seen.Data.Turns(seen.Data.Wordings(seen.Lasting), seen.Gone) {
		if at := slices.IndexFunc(o.Says, func(shown string) bool { return o.Turns[shown] == turn }); at >= 0 {
			o.Says[at] = wording
		}
	}
	return o
}

// isUnturned reports whether a page still has the line that a wording came of. A count may turn to none, and its noun with it.
func (o Outcome) isUnturned(wording string, seen Seen) bool {
	turn, isTurned := o.Turns[wording]
	before := strings.TrimSpace(strings.Replace(" "+wording+" ", " "+turn.To+" ", " "+turn.From+" ", 1))
	isOfCount := strings.Contains(turn.From, gap) || strings.Contains(wording, gap+" "+turn.To)
	return isTurned && !isOfCount && seen.Data.IsWorded(seen.Text, before)
}
