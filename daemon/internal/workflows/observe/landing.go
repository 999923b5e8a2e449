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
	rows := slices.Concat(append(workflow.FreshLists(d.stored.Lists, d.added), d.listed)...)
	return slices.ContainsFunc(rows, v.IsIn) || slices.ContainsFunc(rows, workflow.Showing(v.Text))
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
	// A stage on the way, such as a review, may be out of reach before.
	seen := w.addressesTo(i)
	if w.isStage(i) && !slices.ContainsFunc(seen, func(address string) bool { return workflow.IsViewOf(address, d.arrived) }) {
		return nil
	}
	return w.dataAt(i).LandingAt(d.arrived, seen)
}

// isStage reports whether the page to which a write led is sent on at once.
func (w *draft) isStage(i int) bool { return i+1 < len(w.deeds) && w.deeds[i+1].writes > 0 }

// addressesTo are those of the deeds up to one.
func (w *draft) addressesTo(i int) (seen []string) {
	for _, d := range w.deeds[:i+1] {
		seen = append(seen, d.URL)
	}
	return seen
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

// hasGained reports whether a write's list came to show a value, more often than in any earlier view.
func (w *draft) hasGained(i int, v match.Value) bool {
	times := func(lines []string) int { return workflow.Occurrences(match.Words(strings.Join(lines, "\n")), v.Text) }
	hadIt := func(view []string) bool { return times(view) >= times(w.linesBefore(i+1)) }
	return w.deeds[i].lists(v) && !slices.ContainsFunc(w.viewsAt(i), hadIt)
}

// addedBy are the variables whose values a write's list has gained.
// Of a list that was not seen before, that is taken for what was typed: a choice may well be there by chance.
func (w *draft) addedBy(i int, isList bool) (placeholders []string) {
	wasSeen := len(w.viewsAt(i)) > 0
	for _, v := range w.values {
		entry := w.deeds[w.entered[v.Name]]
		isCountable := workflow.IsTelling(v.Text) && entry.Type == "fill" && (wasSeen || isList && entry.kind() == "text")
		if isCountable && w.isOfFormAt(i, v) && w.hasGained(i, v) {
			placeholders = append(placeholders, "{{"+v.Name+"}}")
		}
	}
	return placeholders
}

// lengthens reports whether the last write made a list longer: by a row with a value that it stored, or by any row where the task
// has no record to change. A list that was not seen before must show all of those values, since one may be there by chance.
func (w *draft) lengthens(i int, isList, isCounted bool) bool {
	if slices.ContainsFunc(w.deeds[i+1:], func(later *deed) bool { return later.writes > 0 }) {
		return false
	}
	views, stored, now := w.viewsAt(i), w.storedBy(i), w.linesBefore(i+1)
	lacking := slices.DeleteFunc(slices.Clone(stored), func(v match.Value) bool { return w.hasGained(i, v) })
	if len(views) == 0 {
		return isList && !isCounted && len(stored) > 0 && len(lacking) == 0
	}
	hasNoMore := func(view []string) bool {
		added, _ := workflow.Difference(view, now)
		return len(view) >= len(now) || len(workflow.Among(added, w.deeds[i].listed)) == 0
	}
	return !slices.ContainsFunc(views, hasNoMore) && (!isCounted && len(lacking) < len(stored) || !w.seeksRecord(i))
}

// seeksRecord reports whether a task has picked or searched for a record, up to a step.
func (w *draft) seeksRecord(i int) bool {
	for at, step := range w.Steps[:i+1] {
		if t := step.Target; t != nil && (t.PicksRow() || t.Varies() && !w.isChoice(at) || isSearchBox(sightOf(w.deeds[at]))) {
			return true
		}
	}
	return false
}

// storedBy are the values of a write's form or, if it only confirms, those that the pages before it have posted.
func (w *draft) storedBy(i int) []match.Value {
	own := slices.DeleteFunc(slices.Clone(w.values), func(v match.Value) bool { return w.entered[v.Name] > i || !w.isOfFormAt(i, v) })
	// The button of a review stands beside the values, and picks nothing by them.
	if target := w.Steps[i].Target; len(own) > 0 || w.seeksRecord(i-1) || target != nil && !target.Beside && w.seeksRecord(i) {
		return own
	}
	return slices.DeleteFunc(slices.Clone(w.values), func(v match.Value) bool {
		return !slices.ContainsFunc(w.deeds[:i], func(d *deed) bool { return d.hasSent([]string{w.deeds[w.entered[v.Name]].Node}) })
	})
}

// isOfFormAt reports whether a value was entered for a write, and not to find a record or for an earlier write.
func (w *draft) isOfFormAt(i int, v match.Value) bool {
	entry := w.entered[v.Name]
	hasSent := func(d *deed) bool {
		return d.submit || d.moved() || d.isPress() && d.hasSent([]string{w.deeds[entry].Node})
	}
	return entry == i || !w.onlyFinds(entry, i) && !slices.ContainsFunc(w.deeds[entry:i], hasSent)
}
