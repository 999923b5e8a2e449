package observe

import (
	"cmp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// A press that picks one of a control's values is a variable, whatever the page has made its items of.

// isChoice reports whether a deed is one. Its markup says so, or that of what opened its list, or its wording stays on show.
func (w *draft) isChoice(i int) bool {
	d := w.deeds[i]
	if d.Encounter == nil || match.IsOption(d.Sight) {
		return d.Encounter != nil
	}
	if d.isChoice == nil {
		at := w.openerOf(i)
		d.isChoice = new(at > 0 && (sightOf(w.deeds[at]).Role == "combobox" || w.deeds[at].writes == 0 && w.isKept(at, i)))
	}
	return *d.isChoice
}

// openerOf is the press that brought up a deed's item, or 0. Several may be picked from a list that stays open.
func (w *draft) openerOf(i int) int {
	item := w.deeds[i]
	for at := i - 1; at > 0 && item.Type == "click" && w.deeds[at].isPress(); at-- {
		if w.deeds[at].broughtUp(item) {
			return at
		}
		if slices.Contains(w.deeds[at].removed, item.Sight.Name) || !w.isChoice(at) {
			break
		}
	}
	return 0
}

func (d *deed) broughtUp(item *deed) bool {
	s := item.Sight
	// The wording of any button that stays is kept. One of a list takes the others with it.
	isItem := s.Role != "button" || item.keepsWording(item) && len(workflow.Among(s.Looks.Fellows, item.removed)) > 0
	return isItem && !d.moved() && (slices.Contains(d.added, cmp.Or(s.Looks.Text, s.Name)) || slices.Contains(d.added, s.Name))
}

// offered reports whether a press brought up an item of a list, which the markup does not call an option.
func (d *deed) offered(item *deed) bool {
	isItem := slices.Contains([]string{"treeitem", "clickable", "generic"}, item.Sight.Role) || item.keepsWording(item)
	return item.Type == "click" && isItem && d.broughtUp(item)
}

// isKept reports whether an item's wording outlasts its list. If the press on it changed nothing, a later one closes that.
func (w *draft) isKept(opener, i int) bool {
	item := w.deeds[i]
	for _, d := range w.deeds[i:] {
		if d.changedText() || d.moved() {
			closes := len(workflow.Among(w.deeds[opener].added, d.removed)) > 0
			return (d == item || closes && d.writes == 0 && !w.deeds[opener].broughtUp(d)) && d.keepsWording(item)
		}
	}
	return false
}

// keepsWording reports whether a deed closed a list, and left an item's wording on show, as a choice does and a command does not.
func (d *deed) keepsWording(item *deed) bool {
	name := item.Sight.Name
	added, removed := workflow.Difference(d.removed, d.added)
	stays := !slices.Contains(removed, name) && len(added) == 0 || len(added) == 1 && strings.Contains(added[0], name) && d.writes == 0
	return name != "" && len(removed) > 0 && stays && workflow.IsSamePage(d.URL, cmp.Or(d.arrived, d.URL))
}

// choose makes a variable of a choice.
func (w *draft) choose(i int, d *deed, target *match.Target) {
	choice := workflow.Variable{Label: cmp.Or(w.labelOfChoice(i), "choice"), Example: target.Name, Kind: "choice"}
	target.Name, target.Rivals, target.InMenu = w.variable(i, d, choice), nil, d.kind() != "radio"
	// Nothing in its markup sets such an item apart from the same words elsewhere on the page.
	if at := w.openerOf(i); at > 0 && !match.IsOption(d.Sight) && !d.Scrolled {
		w.Steps[at].Expect = append(w.Steps[at].Expect, workflow.Check{Kind: "text_appears", Value: target.Name})
	}
}
