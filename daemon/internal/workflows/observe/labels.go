package observe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// A variable is called what the person read at its control, and never after data.

var (
	asidePattern = regexp.MustCompile(`(^|\s)[(\[].*|（.*`)
	codePattern  = regexp.MustCompile(`^(\pL{1,3}\d+|\pL)$`)
	countPattern = regexp.MustCompile(`\s\d+\s\pL`)
)

// withoutAsides is a label up to its first bracket, such as that of "(required)" or of a shortcut.
func withoutAsides(label string) string {
	return strings.TrimSpace(asidePattern.ReplaceAllString(label, ""))
}

// inWords is the end of an author's name for a field, which starts with what it is a part of: "domain" of mailbox[domain].
func inWords(attribute string) string {
	const most = 2
	parts := strings.FieldsFunc(attribute, func(r rune) bool { return r == '[' || r == ']' })
	for _, part := range slices.Backward(parts) {
		words := slices.DeleteFunc(match.Words(strings.ReplaceAll(workflow.Unglued(part), "_", " ")), isNumber)
		if len(words) > 0 {
			return strings.Join(words[max(0, len(words)-most):], " ")
		}
	}
	return ""
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

func labelOf(d *deed, target *match.Target) string {
	s := d.Sight
	name := s.Name
	if s.Looks.Placeholder != "" && strings.HasSuffix(name, s.Looks.Placeholder) && len(target.Row) == 0 {
		name = cmp.Or(s.Looks.Label, name)
	}
	if withoutAsides(name) == "" {
		name = cmp.Or(s.Looks.Placeholder, name)
	}
	if isLabelledByRow(d, target) {
		name = target.Row[0]
	}
	if name == "" && isSearchBox(s) {
		name = cmp.Or(s.Looks.Label, "search")
	}
	// An editor's id is its maker's word, and says nothing of what is written in it.
	if s.Looks.Tag != "input" && s.Looks.Tag != "select" {
		section := target.Within
		if workflow.HasPlaceholder(section) {
			section = ""
		}
		return cmp.Or(name, s.Looks.Label, section, inWords(s.Looks.Field), "text")
	}
	return cmp.Or(name, s.Looks.Label, authorsName(s))
}

// authorsName is a field's in the markup. The only text beside it, such as its unit, says more than a code like f4.
func authorsName(s engine.Sight) string {
	for _, attribute := range []string{s.Looks.Field, s.Looks.ID} {
		if name := inWords(attribute); name != "" && !codePattern.MatchString(name) {
			return name
		}
	}
	near := s.Looks.Near
	if len(near) > 0 && !isRecordsName(s) && len(match.Words(near[0])) == 1 && strings.ContainsFunc(near[0], unicode.IsLetter) {
		return near[0]
	}
	return ""
}

// isRecordsName reports whether a field leads its row, in a list whose rows begin otherwise. What follows it is that record's data.
func isRecordsName(s engine.Sight) bool {
	return s.Kind == "text" && s.Row != nil && s.Row.Column == 1 && len(s.Row.Variety) > 0 && s.Row.Variety[0] > 2
}

// isLabelledByRow is for a table of fields, where the row says more than the column does. A cell that is edited in place is a record's.
func isLabelledByRow(d *deed, target *match.Target) bool {
	if len(target.Row) == 0 || workflow.HasPlaceholder(target.Row[0]) || !strings.ContainsFunc(target.Row[0], unicode.IsLetter) {
		return false
	}
	s := d.Sight
	isInPlace := d.Fresh && (s.Looks.Label != "" || s.Row != nil && s.Row.Column == 1) || isRecordsName(s)
	return !isInPlace && (s.Name == "" || strings.HasPrefix(s.Name, target.Row[0]))
}

// labelOfChoice takes what a dropdown shows for its label, if no choice replaces that. A count beside it is none.
func (w *draft) labelOfChoice(i int) string {
	d, opener := w.deeds[i], sightOf(w.deeds[w.startOf(i)])
	group := d.Sight.Group
	if group == d.Sight.Looks.Field {
		group = cmp.Or(rowHeadingOf(d.Sight), inWords(group))
	}
	if d.kind() == "radio" || !opener.Looks.Opens && group != "" {
		return group
	}
	if slices.Contains(d.removed, opener.Shows) {
		opener.Shows = ""
	}
	return cmp.Or(slices.DeleteFunc([]string{opener.Looks.Label, group, opener.Name, opener.Shows}, countPattern.MatchString)...)
}

// rowHeadingOf is the first of the two cells of a form's row.
func rowHeadingOf(s engine.Sight) string {
	if s.Row == nil || len(s.Row.Cells) != 2 || s.Row.Column != 2 {
		return ""
	}
	return s.Row.Cells[0].Text
}
