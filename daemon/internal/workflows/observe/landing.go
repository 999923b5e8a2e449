package observe

import (
	"net/http"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// lists reports whether a deed has brought up a row with a value.
func (d *deed) lists(v match.Value) bool {
	return slices.ContainsFunc(d.listed, func(line string) bool { return v.IsIn(line) || workflow.Occurrences(match.Words(line), v.Text) > 0 })
}

// landingOf is the list with one of the values to which a write led, if that is a page which can be opened by itself.
func (w *draft) landingOf(i int) *workflow.Landing {
	d := w.deeds[i]
	isItsAnswer := func(post event) bool {
		return workflow.IsSamePage(post.URL, d.arrived) && post.Status < http.StatusMultipleChoices
	}
	if !d.moved() || slices.ContainsFunc(d.posts, isItsAnswer) || !slices.ContainsFunc(w.values, d.lists) {
		return nil
	}
	var seen []string
	for _, earlier := range w.deeds[:i+1] {
		seen = append(seen, earlier.URL)
	}
	// One that is only a stage on the way, such as a review, may be out of reach before.
	isStage := i+1 < len(w.deeds) && w.deeds[i+1].writes > 0
	if isStage && !slices.ContainsFunc(seen, func(address string) bool { return workflow.IsViewOf(address, d.arrived) }) {
		return nil
	}
	return w.dataAt(i).LandingAt(d.arrived, seen)
}

// viewsAt are the lines of the page to which a deed led, at each earlier deed there.
func (w *draft) viewsAt(i int) (views [][]string) {
	for at := 1; at <= i; at++ {
		if w.deeds[at].Tab == w.deeds[i].Tab && workflow.IsViewOf(w.deeds[at].URL, w.deeds[i].arrived) {
			views = append(views, w.linesBefore(at))
		}
	}
	return views
}

// hasGained reports whether a write's list came to show a value of its form, more often than in any earlier view.
func (w *draft) hasGained(i int, v match.Value) bool {
	times := func(lines []string) int { return workflow.Occurrences(match.Words(strings.Join(lines, "\n")), v.Text) }
	hadIt := func(view []string) bool { return times(view) >= times(w.linesBefore(i+1)) }
	return w.isOfFormAt(i, v) && w.deeds[i].lists(v) && !slices.ContainsFunc(w.viewsAt(i), hadIt)
}

// addedBy are the variables whose values a write's list has gained.
// Of a list that was not seen before, that is taken for what was typed: a choice may well be there by chance.
func (w *draft) addedBy(i int, isList bool) (placeholders []string) {
	wasSeen := len(w.viewsAt(i)) > 0
	for _, v := range w.values {
		entry := w.deeds[w.entered[v.Name]]
		if isTelling(v.Text) && entry.Type == "fill" && (wasSeen || isList && entry.kind() == "text") && w.hasGained(i, v) {
			placeholders = append(placeholders, "{{"+v.Name+"}}")
		}
	}
	return placeholders
}

// lengthens reports whether the last write made a list longer, by a row with a value of its form.
// A list that was not seen before must show all of them, since one may be there by chance.
func (w *draft) lengthens(i int, isList bool) bool {
	views, hasGained := w.viewsAt(i), func(v match.Value) bool { return w.hasGained(i, v) }
	if !slices.ContainsFunc(w.values, hasGained) || slices.ContainsFunc(w.deeds[i+1:], func(later *deed) bool { return later.writes > 0 }) {
		return false
	} else if len(views) > 0 {
		return !slices.ContainsFunc(views, func(view []string) bool { return len(view) >= len(w.linesBefore(i+1)) })
	}
	return isList && !slices.ContainsFunc(w.values, func(v match.Value) bool { return w.isOfFormAt(i, v) && !hasGained(v) })
}

// isOfFormAt reports whether a value was entered for a write, and not to find a record or for an earlier write.
func (w *draft) isOfFormAt(i int, v match.Value) bool {
	entry := w.entered[v.Name]
	hasSent := func(d *deed) bool {
		return d.submit || d.moved() || d.isPress() && d.hasSent([]string{w.deeds[entry].Node})
	}
	return entry == i || !isSearchBox(sightOf(w.deeds[entry])) && !slices.ContainsFunc(w.deeds[entry:i], hasSent)
}
