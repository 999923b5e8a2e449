package learn

import (
	"cmp"
	"slices"
)

const (
	leastRepeats    = 3
	longestSequence = 50
	mostSequences   = 20
)

// sequence is the times that the same steps were done, oldest first.
type sequence [][]deed

// repeatsIn finds the sequences that were done often enough. The one that accounts for most deeds
// comes first and uses them up, so that its parts and its rotations are not found as well.
func repeatsIn(trail []deed) (found []sequence) {
	deeds := byLane(trail)
	for len(found) < mostSequences {
		starts, length := widestRepeat(deeds)
		if starts == nil {
			break
		}
		var times sequence
		for _, start := range starts {
			times = append(times, slices.Clone(deeds[start:start+length]))
			clear(deeds[start : start+length])
		}
		found = append(found, times)
	}
	return found
}

// byLane puts each lane's deeds together, with a shapeless one between two lanes.
func byLane(trail []deed) (deeds []deed) {
	var order []string
	lanes := map[string][]deed{}
	for _, d := range trail {
		if lanes[d.Lane] == nil {
			order = append(order, d.Lane)
		}
		lanes[d.Lane] = append(lanes[d.Lane], d)
	}
	for _, lane := range order {
		deeds = append(append(deeds, lanes[lane]...), deed{})
	}
	return deeds
}

// widestRepeat grows every repeated run of shapes by a step at a time, and keeps the best.
func widestRepeat(deeds []deed) (best []int, bestLength int) {
	groups := [][]int{make([]int, len(deeds))}
	for i := range deeds {
		groups[0][i] = i
	}
	for length := 1; length <= longestSequence && len(groups) > 0; length++ {
		var grown [][]int
		for _, starts := range groups {
			byNext := map[string][]int{}
			for _, start := range starts {
				if shape := deeds[start+length-1].Shape; shape != "" {
					byNext[shape] = append(byNext[shape], start)
				}
			}
			for _, starts := range byNext {
				times := apart(starts, length)
				if len(times) < leastRepeats {
					continue
				}
				grown = append(grown, starts)
				if isWorthAScript(deeds[times[0]:][:length]) && (best == nil || cmp.Or(len(times)*length-len(best)*bestLength, bestLength-length, best[0]-times[0]) > 0) {
					best, bestLength = times, length
				}
			}
		}
		groups = grown
	}
	return best, bestLength
}

// apart leaves out the times that overlap an earlier one.
func apart(starts []int, length int) (kept []int) {
	for _, start := range starts {
		if len(kept) == 0 || start >= kept[len(kept)-1]+length {
			kept = append(kept, start)
		}
	}
	return kept
}

// isWorthAScript leaves out mere browsing, and one button pressed again and again.
func isWorthAScript(deeds []deed) bool {
	acts := slices.ContainsFunc(deeds, func(d deed) bool { return d.Step.Target != nil || d.Step.Params["selector"] != nil })
	varied := slices.ContainsFunc(deeds, func(d deed) bool { return d.Shape != deeds[0].Shape })
	return acts && varied && deeds[len(deeds)-1].Step.Action != "navigate"
}
