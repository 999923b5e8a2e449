package match

import (
	"slices"
	"strings"

	"architect-tool/engine"
)

// A row is found by one of its texts, and opened by another: its number, or its name. That link has other words in each row.

// proofAsRecordsLink says how surely a sight is that link, in the row that a variable has picked.
// A command that only one row has may look the same, so a wording with no number is only likely.
func (t Target) proofAsRecordsLink(s engine.Sight) proof {
	row := t.Shown
	if !t.rowVaries || t.nameVaries || t.Role != "link" || row == nil || row.HasTwin || row.Column < 1 || row.Column > len(row.Cells) {
		return unproved
	}
	isBuiltAlike := s.Role == t.Role && s.Looks.Path == t.Looks.Path && addressShape(t.Name, t.Looks) == addressShape(s.Name, s.Looks)
	if !isBuiltAlike || Fold(row.Cells[row.Column-1].Text) != Fold(t.Name) || IsInEachRow(s) || t.isRival(s) || leadsNowhere(s.Looks.Href) {
		return unproved
	}
	const leading = 2
	switch isCode := func(name string) bool { return hasDigit(name) && !strings.Contains(name, " ") }; {
	case isCode(t.Name) && isCode(s.Name):
		return sure
	case row.Column <= leading && strings.HasSuffix(strings.TrimRight(addressShape(t.Name, t.Looks), "/"), "*"):
		return likely
	}
	return unproved
}

// addressShape is where a link leads, without the parts that have a number or its own name.
func addressShape(name string, l engine.Looks) string {
	parts := strings.Split(l.Href, "/")
	for i, part := range parts {
		if hasDigit(part) || len(Words(name)) > 1 && slices.Equal(Words(part), Words(name)) {
			parts[i] = "*"
		}
	}
	return strings.Join(parts, "/")
}
