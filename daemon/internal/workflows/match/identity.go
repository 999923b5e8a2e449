package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"architect-tool/engine"
)

// hooksOf are the attributes by which an author names an element.
func hooksOf(l engine.Looks) [4]string {
	return [4]string{lasting(l.ID), lasting(l.Field), lasting(l.TestID), lasting(l.Href)}
}

// hooked reports whether a sight has one of the target's hooks. Those of data mean nothing for other data.
func (t Target) hooked(s engine.Sight) bool {
	theirs := hooksOf(s.Looks)
	for i, hook := range hooksOf(t.Looks) {
		if hook != "" && hook == theirs[i] && !t.nameVaries && (i != 1 || t.Kind != "radio") {
			return true
		}
	}
	return false
}

func wordings(name string, l engine.Looks) []string {
	return slices.DeleteFunc([]string{name, l.Label, l.Text, l.Placeholder, l.Title}, isNameless)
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

// means says how surely a sight is for the same purpose as the target. sole says that it has no
// rival of its kind in its row or on the page.
func (t Target) means(s engine.Sight, sole bool) agreement {
	if t.Kind == "press" && t.Role != "generic" && s.Role == "generic" && (t.Role != "clickable" || s.Looks.Tag != t.Looks.Tag) && !t.hooked(s) {
		return differs
	}
	// A dropdown's label has its wording, and so may the box around both.
	if t.IsDropdown() && !s.Looks.Opens && !t.hooked(s) {
		return differs
	}
	if t.Kind == "text" && (t.Looks.Type == "password") != (s.Looks.Type == "password") && !t.hooked(s) && t.Wall == "" {
		return differs
	}
	if t.Cell {
		if s.Column == "" {
			return differs
		}
		s.Name = s.Column
	}
	ours, theirs := wordings(t.Name, t.Looks), wordings(s.Name, s.Looks)
	switch {
	case t.nameVaries:
		return t.showsValue(s)
	case t.Kind == "check" && len(ours) == 0 && len(t.Row) > 0:
		// It is its row's checkbox, if the row has no other.
		s.Name, s.Looks.Label = "", ""
		return max(t.signalled(s), when(sole, reworded))
	case len(ours) == 0 || len(theirs) == 0:
		return cmp.Or(t.signalled(s), when(sole && t.Kind != "press" && len(ours)+len(theirs) == 0 && s.Looks.Type == t.Looks.Type, contains))
	}
	given := meaning(strings.Join(slices.Concat(t.Row, t.Details, []string{t.Within}), " "))
	best := compare(ours[0], theirs[0], given)
	if best == same {
		return same
	}
	if slices.ContainsFunc(t.Rivals, func(rival string) bool { return compare(rival, s.Name, nil) == same }) && compare(t.Name, s.Name, nil) != same {
		return differs
	}
	for _, other := range ours[1:] {
		best = max(best, min(reworded, compare(other, theirs[0], given)))
	}
	for _, other := range theirs[1:] {
		best = max(best, min(reworded, compare(ours[0], other, given)))
	}
	return cmp.Or(best, t.renamed(s, ours[0], theirs[0], sole))
}

func when(holds bool, level agreement) agreement {
	if holds {
		return level
	}
	return differs
}

// renamed allows the few changes of wording that leave a control what it was.
func (t Target) renamed(s engine.Sight, was, now string, sole bool) agreement {
	one, other := strings.Join(meaning(was), " "), strings.Join(meaning(now), " ")
	if t.Dialog && s.Dialog && t.Kind == "press" && (one == "ok" && affirming[other] || other == "ok" && affirming[one]) {
		return reworded
	}
	digitless := func(text string) []string { return slices.DeleteFunc(Words(text), hasDigit) }
	isHint := was == t.Looks.Placeholder || now == s.Looks.Placeholder
	// A dropdown shows its value, a badge its count, and a placeholder an example.
	changes := t.Looks.Opens && s.Looks.Opens && t.Kind == "press" || hasLetter(was) && slices.Equal(digitless(was), digitless(now)) || isHint && sole
	return when(changes && t.hooked(s), contains)
}

// showsValue compares a name that is data.
func (t Target) showsValue(s engine.Sight) agreement {
	names := []string{s.Name, s.Looks.Text, s.Looks.Label}
	if slices.ContainsFunc(names, func(name string) bool { return fits(name, t.Name, "") }) {
		return same
	}
	if len(t.Row) > 0 {
		return when(compare(t.Name, s.Name, meaning(strings.Join(t.Row, " "))) >= reworded, reworded)
	}
	// "Add Bob" and "No results for Bob" are not Bob.
	others := without(meaning(s.Name), meaning(t.Name))
	commands := slices.ContainsFunc(others, func(word string) bool { return deeds[word] || word == "no" || word == "search" || word == "results" })
	if t.Fit == "" || commands || !fits(s.Name, t.Name, t.Fit) {
		return differs
	}
	return reworded
}

// signalled compares controls of which at least one has no wording, by their icons and attributes.
func (t Target) signalled(s engine.Sight) agreement {
	says := func(name string, l engine.Looks) []string {
		if all := wordings(name, l); len(all) > 0 {
			return without(meaning(all[0]), meaning(strings.Join(t.Row, " ")))
		}
		return nil
	}
	ours, theirs := says(t.Name, t.Looks), says(s.Name, s.Looks)
	ourSigns, theirSigns := signsOf(t.Name, t.Looks), signsOf(s.Name, s.Looks)
	named, signs, marks := slices.Concat(ours, theirs), slices.Concat(ourSigns, t.Looks.Marks), likeness(t.Looks.Marks, s.Looks.Marks)
	if len(ours) > 0 {
		signs = slices.Concat(theirSigns, s.Looks.Marks)
	}
	// A sign that is written as text is a picture too.
	sameIcon := t.Looks.Icon != "" && t.Looks.Icon == s.Looks.Icon || t.Name != "" && t.Name == s.Name
	switch {
	case len(named) > 0 && len(without(named, signs)) == 0:
		return reworded
	case len(named) > 0 && t.Kind == "press":
		// A wording that the icon does not bear out may be another command under the same picture.
		return when(t.hooked(s) || marks == 1 && len(ourSigns)+len(theirSigns) == 0, contains)
	case len(named) > 0:
		return when(t.hooked(s) || marks > 0.5, contains)
	case len(ourSigns) > 0 && len(theirSigns) > 0 && !slices.Equal(ourSigns, theirSigns) && !isCross(ourSigns, theirSigns, t.Row):
		return differs
	case t.hooked(s) || marks > 0.5 && (sameIcon || t.Looks.Icon == s.Looks.Icon):
		return same
	case marks > 0.5 || sameIcon || len(ourSigns) > 0 && len(theirSigns) > 0:
		return reworded
	}
	return differs
}

// isCross allows for the cross at the end of a row, which deletes it.
func isCross(a, b, row []string) bool {
	both := slices.Sorted(slices.Values(slices.Concat(a, b)))
	return len(row) > 0 && slices.Equal(both, []string{"close", "delete"})
}

// shows reports whether runs of text hold a key. Markup may have cut it into several.
func shows(runs []string, key, fit string) bool {
	for start := range runs {
		spaced, joined := "", ""
		for _, run := range runs[start:min(len(runs), start+5)] {
			spaced, joined = strings.TrimSpace(spaced+" "+run), joined+run
			if fits(spaced, key, fit) || fits(joined, key, fit) || fit == "" && Fold(strings.TrimRight(spaced, " *:")) == Fold(strings.TrimRight(key, " *:")) {
				return true
			}
			if fit != "" {
				break
			}
		}
	}
	return false
}

// inRecord says how surely a sight belongs to the target's record.
func (t Target) inRecord(s engine.Sight) agreement {
	if len(t.Row) == 0 {
		return same
	}
	own := ownRow(s)
	// A redesign may draw a row's menu at the end of the page. It is known there by its other items.
	if t.InMenu && len(s.Levels) == 0 && !s.Hidden && !s.Dialog && likeness(t.Looks.Fellows, s.Looks.Fellows) > 0.5 {
		return contains
	}
	var runs, outer []string
	for i, level := range s.Levels {
		// With no row of its own, what is further out than its nearest text may be the whole list.
		if i == own || own < 0 && i == 0 && len(s.Looks.Near) > 0 && !slices.ContainsFunc(s.Looks.Near, func(run string) bool { return !isVolatile(run) }) {
			runs = level.Runs
		} else if i > own {
			outer = append(outer, level.Runs...)
		}
	}
	if own < 0 {
		runs = slices.Concat(runs, s.Looks.Near)
	}
	// What was one of several like sections may now stand alone under its heading.
	if own < 0 || t.Kind == "text" || t.Kind == "choice" {
		runs = slices.Concat(runs, s.Captions[:min(1, len(s.Captions))])
	}
	runs = slices.Concat(runs, []string{s.Looks.Label, s.Name})
	all := func(keys, runs []string, fit string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return !shows(runs, key, fit) })
	}
	switch {
	case !all(t.Outer, slices.Concat(outer, s.Captions), "words"), own >= 0 && t.isInOtherColumn(s.Levels[own].Cells):
		return differs
	case all(t.Row, runs, ""):
		return when(t.rowVaries || !t.contradicted(runs), same)
	case t.Fit != "" && all(t.Row, runs, t.Fit):
		return reworded
	}
	// A redesign may run a row's texts together, but then adds no words to them.
	known := Words(strings.Join(slices.Concat(t.Row, t.Details), " "))
	merged := slices.ContainsFunc(runs, func(run string) bool {
		return all(t.Row, []string{run}, "words") && len(without(Words(run), known)) == 0
	})
	return when(merged && len(t.Details) > 0 && !t.contradicted(runs), reworded)
}

// isInOtherColumn reports whether the column that names the target's record names another in this row.
func (t Target) isInOtherColumn(cells []engine.Cell) bool {
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell engine.Cell) bool { return Fold(cell.Heading) != Fold(t.Under) })
	return len(cells) > 0 && !slices.ContainsFunc(cells, func(cell engine.Cell) bool {
		return len(cell.Runs) == 0 || shows(cell.Runs, t.Row[0], "") || shows(cell.Runs, t.Row[0], cmp.Or(t.Fit, "words"))
	})
}

// contradicted reports whether a row with the right name has another's details: a namesake.
func (t Target) contradicted(runs []string) bool {
	strange := slices.DeleteFunc(slices.Clone(runs), func(run string) bool {
		return run == "" || isVolatile(run) || shows(slices.Concat(t.Row, t.Details, t.Looks.Near, t.Looks.Fellows, t.Rivals, []string{t.Name, t.Looks.Label}), run, "")
	})
	return slices.ContainsFunc(t.Details, func(detail string) bool {
		replaced := slices.ContainsFunc(strange, func(run string) bool { return isKey(run) == isKey(detail) })
		return replaced && !shows(runs, detail, "words") && (isKey(detail) || !slices.ContainsFunc(t.Row, isKey))
	})
}

// underCaption says how surely a sight is under the target's caption.
func (t Target) underCaption(s engine.Sight) (best agreement) {
	for i, caption := range s.Captions {
		if i > 0 && t.Apart == "caption" && slices.ContainsFunc(t.Elsewhere, func(other string) bool { return Fold(other) == Fold(s.Captions[0]) }) {
			break
		}
		level := compare(t.Within, caption, nil)
		if t.withinVaries {
			level = when(fits(caption, t.Within, "words"), reworded)
		} else if digitless := func(text string) []string { return slices.DeleteFunc(Words(text), hasDigit) }; hasLetter(caption) && slices.Equal(digitless(caption), digitless(t.Within)) {
			level = max(level, contains)
		}
		best = max(best, level)
	}
	return best
}

func inTable(l engine.Looks) bool { return slices.Contains(strings.Split(l.Path, "/"), "td") }

// misplaced says why a sight is in the wrong part of the page, or "". words are the page's.
func (t Target) misplaced(s engine.Sight, words []string) string {
	host := func(frame string) string { return strings.SplitN(frame, "/", 2)[0] }
	path := func(frame string) string { return strings.TrimPrefix(frame, host(frame)) }
	captioned, hooked := t.underCaption(s), t.hooked(s)
	company := overlap(t.Looks.Fellows, s.Looks.Fellows)
	switch {
	case host(t.Frame) != host(s.Frame) && (t.Frame == "" || path(t.Frame) != path(s.Frame) || len(path(t.Frame)) < 2):
		return "is in another site's frame"
	case t.asksOtherwise(s):
		return fmt.Sprintf("answers another question: %q", questionsAt(s)[0])
	case t.Dialog != s.Dialog && captioned < contains && !hooked && (company < 0.6 || len(t.Row) == 0 && ownRow(s) >= 0):
		return "is in another part of the page"
	case t.Apart == "caption" && (t.Within != "" && captioned < reworded || len(s.Captions) > 0 && overlap(s.Captions[:1], t.Elsewhere) > 0 && captioned < same):
		return "is under another heading"
	case t.Apart == "label" && compare(t.Looks.Label, s.Looks.Label, nil) < reworded && compare(t.Looks.Label, s.Name, nil) < reworded, t.Apart == "attribute" && !hooked:
		return "is one of the others that look the same"
	case len(t.Row) == 0 && !t.nameVaries && t.Apart == "" && t.Kind == "press" && !hooked && ownRow(s) >= 0 && s.Levels[ownRow(s)].Twin && company == 0 && !isFormItem(s):
		return "belongs to a row of a list"
	case t.InMenu && t.nameVaries && !IsOption(s) && inTable(s.Looks) && !inTable(t.Looks):
		return "is in a table, and not in the list that was opened"
	case t.InMenu && t.nameVaries && s.Role != t.Role && (s.Role == "button" || s.Role == "link" && !leadsNowhere(s.Looks.Href)):
		return "is no item of the list that was opened"
	case captioned >= contains:
		return ""
	case t.Within != "" && len(s.Captions) == 0:
		// Its section may have lost its title, but not while that still stands elsewhere.
		if Count(words, Words(t.Within)) > 0 && !hooked && company == 0 && len(t.Row) == 0 {
			return "is outside its section"
		}
	case t.Within != "":
		// "Billing address" to "Shipping address" is another section, where a wholly new title may be the same.
		swapped := overlap(meaning(t.Within), meaning(s.Captions[0])) > 0
		if !hooked && (len(t.Row) == 0 || t.rowVaries && t.Kind != "check") || swapped || t.Dialog || Count(words, Words(t.Within)) > 0 {
			return "is under another heading"
		}
	case len(s.Captions) > 0 && !hooked && company == 0 && len(t.Row) == 0 && !t.nameVaries && len(t.Looks.Fellows) > 0:
		return "is in another section"
	}
	return ""
}
