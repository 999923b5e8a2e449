package match

import (
	"cmp"
	"slices"
	"strings"

	"architect-tool/engine"
)

// witnesses is a set of the signals, other than its wording, that speak for an element. None weighs more than another.
type witnesses uint

const (
	// attribute is an id, a name, a test id or an address, and marks are the words of its classes.
	attribute witnesses = 1 << iota
	marks
	icon
	// build is its role, its tag and its type, and hints are its wordings other than its name.
	build
	hints
	// section, fellows, near and form are its neighbourhood. form says that it is in that of the step before.
	section
	fellows
	near
	form
)

// has reports whether any of some are among the witnesses.
func (w witnesses) has(some witnesses) bool { return w&some != 0 }

// outnumber reports whether they are all of the others, and more.
func (w witnesses) outnumber(others witnesses) bool { return w != others && w&others == others }

func (t Target) witnessesFor(s engine.Sight) (all witnesses) {
	// A target that was written by hand does not say what its element lacks.
	a, b, wasSeen := t.Looks, s.Looks, t.Looks.Tag != ""
	for witness, agrees := range map[witnesses]bool{
		attribute: len(t.sharedHooks(s)) > 0,
		marks:     t.isMarkedLike(s),
		icon:      a.Icon != "" && a.Icon == b.Icon,
		build:     t.Role == s.Role && (!wasSeen || a.Tag == b.Tag && a.Type == b.Type),
		hints:     wasSeen && slices.Equal(wordings("", a), wordings("", b)),
		section:   t.Dialog == s.Dialog && (t.underCaption(s) >= reworded || wasSeen && t.Within == "" && len(s.Captions) == 0),
		fellows:   likeness(a.Fellows, b.Fellows) > 0.5,
		near:      likeness(a.Near, b.Near) > 0.5,
		form:      a.Follows && b.Follows,
	} {
		if agrees {
			all |= witness
		}
	}
	return all
}

// hookNames are the attributes by which an author names an element, as [engine.Looks] calls them.
var hookNames = [...]string{"id", "field", "test_id", "href"}

// hooksOf are the values of those, where they last.
func hooksOf(l engine.Looks) [len(hookNames)]string {
	return [...]string{lasting(l.ID), lasting(l.Field), lasting(l.TestID), lasting(l.Href)}
}

// sharedHooks names those that a sight has as the target did. Those of data mean nothing for other data.
func (t Target) sharedHooks(s engine.Sight) (names []string) {
	theirs := hooksOf(s.Looks)
	for i, hook := range hooksOf(t.Looks) {
		isGroups := hookNames[i] == "field" && t.Kind == "radio"
		leadsElsewhere := hookNames[i] == "href" && t.Looks.Query != "" && (t.Looks.Query != s.Looks.Query || hasDigit(s.Looks.Query))
		if hook != "" && hook == theirs[i] && !t.nameVaries && !isGroups && !leadsElsewhere {
			names = append(names, hookNames[i])
		}
	}
	return names
}

// isSingledOut reports whether a sight has an attribute that only the target had on its page.
func (t Target) isSingledOut(s engine.Sight) bool {
	return overlap(t.sharedHooks(s), t.Looks.Unique) > 0
}

// isMarkedLike allows an icon to have lost some marks, since which of them count depends on its fellows.
func (t Target) isMarkedLike(s engine.Sight) bool {
	keepsItsSign := overlap(signsOf(t.Name, t.Looks), signsOf(s.Name, s.Looks)) == 1
	return likeness(t.Looks.Marks, s.Looks.Marks) > 0.5 || isNameless(t.Name) && keepsItsSign && overlap(t.Looks.Marks, s.Looks.Marks) == 1
}

// isInPlace reports whether anything around an element is as it was around the target.
func (t Target) isInPlace(c candidate) bool {
	isAlone, hasItsPath := len(t.Looks.Fellows)+len(c.Looks.Fellows) == 0, t.Looks.Path != "" && t.Looks.Path == c.Looks.Path
	return len(t.Row) > 0 || c.has(form) || t.underCaption(c.Sight) >= contains || isAlone || hasItsPath ||
		overlap(t.Looks.Fellows, c.Looks.Fellows) >= 0.5 || overlap(t.Looks.Near, c.Looks.Near) >= 0.5
}

// canBe reports whether an element is of a sort that could do what the target did.
func (t Target) canBe(c candidate) bool {
	switch {
	case t.Cell:
		return c.Column != ""
	case c.has(attribute):
		return true
	case t.isBlankCell():
		return c.Looks.Label != "" // The heading over it has its wording too.
	case t.IsDropdown() && !c.Looks.Opens:
		return false // Its label has its wording, and so may the box around both.
	case t.Kind == "press" && c.Role == "generic":
		return t.Role == "generic" || t.Role == "clickable" && c.Looks.Tag == t.Looks.Tag
	}
	return t.Kind != "text" || t.Wall != "" || (t.Looks.Type == "password") == (c.Looks.Type == "password")
}

// isBlankCell reports whether the target is known only by the words over it.
func (t Target) isBlankCell() bool {
	return t.Kind == "press" && t.Name == "" && t.Looks.Label != "" && (t.Role == "clickable" || t.Role == "generic")
}

func wordings(name string, l engine.Looks) []string {
	return slices.DeleteFunc([]string{name, l.Label, l.Text, l.Placeholder, l.Title}, isNameless)
}

// isRowsCheckbox reports whether the target is known only as the checkbox of its row, whatever a release calls that.
func (t Target) isRowsCheckbox() bool {
	return t.Kind == "check" && len(t.Row) > 0 && len(wordings(t.Name, t.Looks)) == 0
}

// wordingOf is the testimony of what a person reads on an element.
func (t Target) wordingOf(s engine.Sight) agreement {
	if t.Cell {
		s.Name = s.Column
	} else if t.isRowsCheckbox() {
		s.Name, s.Looks.Label = "", ""
	}
	ours, theirs := wordings(t.Name, t.Looks), wordings(s.Name, s.Looks)
	switch {
	case t.nameVaries:
		return t.showsValue(s)
	case len(ours) == 0 || len(theirs) == 0:
		return t.compareSigns(s, slices.Concat(ours, theirs))
	}
	given := meaning(strings.Join(slices.Concat(t.Row, t.Details, []string{t.Within}), " "))
	best := compare(ours[0], theirs[0], given)
	if best < same && t.isRival(s) {
		return differs
	}
	if best < reworded && t.showsOtherFigures(s) {
		return reworded
	}
	for _, other := range ours[1:] {
		best = max(best, min(reworded, compare(other, theirs[0], given)))
	}
	for _, other := range theirs[1:] {
		best = max(best, min(reworded, compare(ours[0], other, given)))
	}
	return best
}

// restsOnSynonyms reports whether a command agrees with the target though no word on the one is on the other.
func (t Target) restsOnSynonyms(c candidate) bool {
	wordsOn := func(name string, l engine.Looks) []string {
		return append(Words(strings.Join(slices.Concat(wordings(name, l), l.Marks), " ")), name)
	}
	shared := slices.ContainsFunc(wordsOn(t.Name, t.Looks), func(word string) bool {
		return word != "" && !filler[word] && slices.Contains(wordsOn(c.Name, c.Looks), word)
	})
	return t.Kind == "press" && !t.nameVaries && !t.IsDropdown() && c.wording == reworded && !shared
}

// showsOtherFigures reports whether a link leads where the target did, and only a count or a balance on it has changed.
func (t Target) showsOtherFigures(s engine.Sight) bool {
	isSameAddress := !leadsNowhere(t.Looks.Href) && t.Looks.Href == s.Looks.Href && t.Looks.Query == s.Looks.Query && !hasDigit(s.Looks.Query)
	return isSameAddress && slices.Contains(t.Looks.Unique, "href") && len(t.Row) == 0 && differInNumbers(t.Name, s.Name)
}

// isRival reports whether a sight is called as another control was when the task was shown.
func (t Target) isRival(s engine.Sight) bool {
	isIts := func(name string) bool { return compare(name, s.Name, nil) == same }
	return slices.ContainsFunc(t.Rivals, isIts) && !isIts(t.Name)
}

// showsValue compares a name that is data.
func (t Target) showsValue(s engine.Sight) agreement {
	if t.ByCell {
		return t.inCells(*cmp.Or(s.Itself, &engine.Level{}))
	}
	if slices.ContainsFunc([]string{s.Name, s.Looks.Text, s.Looks.Label}, func(name string) bool { return fits(name, t.Name, "") }) {
		return same
	}
	if len(t.Row) > 0 {
		return when(compare(t.Name, s.Name, meaning(strings.Join(t.Row, " "))) >= reworded, reworded)
	}
	return when(t.holdsValue(s), reworded)
}

// inCells says how surely a row has the target's name, in its column if the row has that.
func (t Target) inCells(row engine.Level) agreement {
	if slices.ContainsFunc(t.Outer, func(text string) bool { return !shows(row.Runs, text, t.Fit) }) {
		return differs
	}
	isIts := func(cell engine.Cell) bool { return t.Under != "" && Fold(cell.Heading) == Fold(t.Under) }
	if at := slices.IndexFunc(row.Cells, isIts); at >= 0 {
		row.Runs = row.Cells[at].Runs
	}
	return max(when(shows(row.Runs, t.Name, ""), same), when(shows(row.Runs, t.Name, t.Fit) && t.keepsEdges(row.Runs, t.Name), reworded))
}

// signsOf is what the icon and the attributes of a control suggest that it does.
func signsOf(name string, l engine.Looks) (signs []string) {
	for _, mark := range slices.Concat(l.Marks, []string{name, l.Icon}) {
		if meant := meanings()[strings.Trim(Fold(mark), "\ufe0f")]; meant != "" {
			signs = append(signs, meant)
		}
	}
	// A cross that its author calls "delete" deletes.
	if slices.Contains(signs, "delete") {
		signs = without(signs, []string{"close"})
	}
	return slices.Compact(slices.Sorted(slices.Values(signs)))
}

// compareSigns is for two controls of which at least one has no wording. worded are those of the other.
func (t Target) compareSigns(s engine.Sight, worded []string) agreement {
	ours, theirs := signsOf(t.Name, t.Looks), signsOf(s.Name, s.Looks)
	if len(worded) > 0 {
		shown := slices.Concat(theirs, s.Looks.Marks)
		if len(wordings(t.Name, t.Looks)) == 0 {
			shown = slices.Concat(ours, t.Looks.Marks)
		}
		said := without(meaning(worded[0]), meaning(strings.Join(t.Row, " ")))
		return max(silent, when(len(said) > 0 && len(without(said, shown)) == 0, reworded))
	}
	// The cross at the end of a row deletes it.
	isCross := len(t.Row) > 0 && slices.Equal(slices.Sorted(slices.Values(slices.Concat(ours, theirs))), []string{"close", "delete"})
	switch {
	case len(ours) > 0 && len(theirs) > 0:
		return when(slices.Equal(ours, theirs) || isCross, reworded)
	case t.Name != "" && t.Name == s.Name:
		return reworded
	}
	return silent
}

// showsState reports whether two wordings may differ only in what is no identity: a dropdown's value, a count or an example.
func (t Target) showsState(s engine.Sight, isSole bool) bool {
	ours, theirs := wordings(t.Name, t.Looks), wordings(s.Name, s.Looks)
	if len(ours) == 0 || len(theirs) == 0 {
		return false
	}
	isExample := isSole && (ours[0] == t.Looks.Placeholder || theirs[0] == s.Looks.Placeholder)
	return t.Kind == "press" && t.Looks.Opens && s.Looks.Opens || differInNumbers(ours[0], theirs[0]) || isExample
}
