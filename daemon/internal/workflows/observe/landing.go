package observe

import (
	"net/http"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// landingOf is the list with one of the values to which a write led, if that is a page which can be opened by itself.
func (w *draft) landingOf(i int, leadsOn bool) *workflow.Landing {
	d := w.deeds[i]
	isItsAnswer := func(post event) bool { return workflow.IsSamePage(post.URL, d.arrived) && post.Status < http.StatusMultipleChoices }
	isListed := func(v match.Value) bool { return slices.ContainsFunc(d.listed, v.IsIn) }
	if !d.moved() || slices.ContainsFunc(d.posts, isItsAnswer) || !slices.ContainsFunc(w.values, isListed) {
		return nil
	}
	var seen []string
	for _, earlier := range w.deeds[:i+1] {
		seen = append(seen, earlier.URL)
	}
	// One that is only a stage on the way, such as a review, may be out of reach before.
	if leadsOn && !slices.ContainsFunc(seen, func(address string) bool { return workflow.IsViewOf(address, d.arrived) }) {
		return nil
	}
	return w.dataAt(i).LandingAt(d.arrived, seen)
}

// addedBy are the variables whose values a write's page came to show more often than it had.
// Of a list that was not seen before, that is taken for what was typed: a choice may well be there by chance.
func (w *draft) addedBy(i int, isList bool) (placeholders []string) {
	d, wordsBefore := w.deeds[i], func(at int) []string { return match.Words(strings.Join(w.linesBefore(at), "\n")) }
	var views [][]string
	for at := 1; at <= i; at++ {
		if w.deeds[at].Tab == d.Tab && workflow.IsViewOf(w.deeds[at].URL, d.arrived) {
			views = append(views, wordsBefore(at))
		}
	}
	now := wordsBefore(i + 1)
	for _, v := range w.values {
		times := workflow.Occurrences(now, v.Text)
		hadIt := func(view []string) bool { return workflow.Occurrences(view, v.Text) >= times }
		entry := w.deeds[w.entered[v.Name]]
		wasSought := entry != d && (entry.submit || isSearchBox(sightOf(entry)))
		isKnown := entry.Type == "fill" && !wasSought && (len(views) > 0 || isList && entry.kind() == "text")
		if isTelling(v.Text) && isKnown && slices.ContainsFunc(d.listed, v.IsIn) && !slices.ContainsFunc(views, hadIt) {
			placeholders = append(placeholders, "{{"+v.Name+"}}")
		}
	}
	return placeholders
}
