package outline

import "slices"

// Net is what several changes come to: what has come and gone again is left out, and what has changed twice is said once.
type Net []Entry

// IsNetted reports whether an entry is a change to a line that is part of the page. A message is told when it comes.
func (e Entry) IsNetted() bool {
	c := e.Change
	if c == nil || c.Line == nil || c.Type == Validation {
		return false
	}
	return c.Type == Disappeared || !c.Line.Notice
}

// Add takes in the changes of one look.
func (n *Net) Add(entries []Entry) {
	var fresh Net
	for _, e := range entries {
		if !e.IsNetted() {
			continue
		}
		change, line := *e.Change, *e.Change.Line
		change.Line, e.Change = &line, &change
		if at := slices.IndexFunc(*n, e.undoes); at < 0 {
			fresh = append(fresh, e)
		} else if n.unfold((*n)[at]); !(*n)[at].Change.absorb(change) {
			*n = slices.Delete(*n, at, at+1)
		}
	}
	*n = append(*n, fresh...)
}

// undoes reports whether a change is to the line of an earlier one. A text is known by what it said.
func (e Entry) undoes(earlier Entry) bool {
	was, now := earlier.Change, e.Change
	before := now.Line
	if now.Before != nil {
		before = now.Before
	}
	if earlier.Document != e.Document || (was.Type == Disappeared) != (now.Type == Appeared) {
		return false
	}
	isOtherText := (was.Type == Changed || now.Type == Changed) && was.Line.Holder != before.Holder
	return was.Line.ID == before.ID && (before.ID != 0 || was.Line.Name == before.Name && !isOtherText)
}

// absorb makes one change of two, and says whether anything is left of them.
func (c *Change) absorb(later Change) bool {
	switch {
	case c.Type == Appeared:
		later.Line.Covered, later.Line.Note, c.Line = false, "", later.Line
		return later.Type != Disappeared
	case later.Type == Disappeared:
		*c = Change{Type: Disappeared, Line: c.Before}
		return true
	case c.Type == Disappeared:
		c.Before = c.Line
	}
	later.Line.Covered, later.Line.Note = false, ""
	c.Type, c.Line = Changed, later.Line
	return c.Before.Name != c.Line.Name || c.Before.State != c.Line.State
}

// unfold gives each part of a folded row its own line again, since one of them is about to change.
func (n Net) unfold(part Entry) {
	row := *part.Change.Line
	if !row.Covered && row.Note == "" {
		return
	}
	for _, e := range n {
		if line := e.Change.Line; e.Document == part.Document && line.List == row.List && line.Nth == row.Nth {
			line.Covered, line.Note = false, ""
		}
	}
}
