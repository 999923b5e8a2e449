package observe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// A variable is called what the person read at its control, and never after data.

var (
	asidePattern = regexp.MustCompile(`(^|\s)[(\[].*|（.*`)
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
	if name == "" && s.Role == "searchbox" {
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
	if len(s.Looks.ID) < 3 {
		return cmp.Or(name, s.Looks.Label, inWords(s.Looks.Field))
	}
	return cmp.Or(name, s.Looks.Label, inWords(s.Looks.Field), inWords(s.Looks.ID))
}

// isLabelledByRow is for a table of fields, where the row says more than the column does. A cell that is edited in place is a record's.
func isLabelledByRow(d *deed, target *match.Target) bool {
	if len(target.Row) == 0 || workflow.HasPlaceholder(target.Row[0]) {
		return false
	}
	s := d.Sight
	isInPlace := d.Fresh && (s.Looks.Label != "" || s.Row != nil && s.Row.Column == 1)
	return !isInPlace && (s.Name == "" || strings.HasPrefix(s.Name, target.Row[0]))
}

// labelOfChoice takes what a dropdown shows for its label, if no choice replaces that. A count beside it is none.
func (w *draft) labelOfChoice(i int) string {
	d, opener := w.deeds[i], sightOf(w.deeds[w.startOf(i)])
	group := d.Sight.Group
	if group == d.Sight.Looks.Field {
		group = inWords(group)
	}
	if d.kind() == "radio" || !opener.Looks.Opens && group != "" {
		return group
	}
	if slices.Contains(d.removed, opener.Shows) {
		opener.Shows = ""
	}
	return cmp.Or(slices.DeleteFunc([]string{opener.Looks.Label, group, opener.Name, opener.Shows}, countPattern.MatchString)...)
}
