package match

import "slices"

// Without is the target less the texts that must not be kept. Those that say which element it is
// cannot be spared, so they stay, and clean reports whether none of them is private.
func (t Target) Without(isPrivate func(string) bool) (rest Target, clean bool) {
	for _, texts := range []*[]string{&t.Details, &t.Rivals, &t.Elsewhere, &t.Looks.Near, &t.Looks.Fellows, &t.Looks.Marks} {
		*texts = slices.DeleteFunc(slices.Clone(*texts), isPrivate)
	}
	l := &t.Looks
	wordings := []*string{&t.Under, &t.Besides, &l.Text, &l.Label, &l.Placeholder, &l.Title}
	for _, text := range append(wordings, &l.Href, &l.Query, &l.ID, &l.TestID, &l.Path) {
		if isPrivate(*text) {
			*text = ""
		}
	}
	return t, !slices.ContainsFunc(slices.Concat(t.Row, t.Outer, []string{t.Name, t.Within}), isPrivate)
}
