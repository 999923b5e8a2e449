package match

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"architect-tool/engine"
)

// A wording that has a value among other words may be a record's, as "Bob Ray" is, or a command that says the value back,
// as "Add Bob" does. No word can tell these apart in every language, but how the page makes them can.

// otherWords are those of a wording that are not the value's.
func otherWords(wording, value string) string {
	return strings.Join(Words(strings.Replace(Fold(wording), Fold(value), " ", 1)), " ")
}

// isWordedLikeItsFellows reports whether the controls beside a sight all have its other words, as "Add Ann" has those of "Add Bob".
func isWordedLikeItsFellows(s engine.Sight, value string) bool {
	frame := strings.Fields(otherWords(s.Name, value))
	lacksSome := func(fellow string) bool { return len(without(frame, Words(fellow))) > 0 }
	// One that has the value too is of the same record.
	others := slices.DeleteFunc(slices.Clone(s.Looks.Fellows), func(fellow string) bool { return fits(fellow, value, "words") })
	return len(others) > 0 && len(frame) > 0 && !slices.ContainsFunc(others, lacksSome)
}

// holdsValue reports whether a sight has the target's value among other words, and is the same sort of thing.
func (t Target) holdsValue(s engine.Sight) bool {
	if t.Fit == "" || !fits(s.Name, t.Name, t.Fit) || !t.keepsEdges([]string{s.Name}, t.Name) {
		return false
	}
	others := otherWords(s.Name, t.Name)
	if others == t.Besides {
		return true
	}
	return !slices.Contains(t.echoes, others) && !slices.Contains(t.echoes, t.Besides) && t.isMadeLike(s)
}

var (
	joinedBefore = regexp.MustCompile(`[\pL\pN]-?$`)
	joinedAfter  = regexp.MustCompile(`^-?[\pL\pN]`)
)

// edgesIn says whether a value starts a word in some texts, and whether it ends one. "Lang" ends none in "Lang-Meier".
func edgesIn(texts []string, value string) (starts, ends, isThere bool) {
	parts := strings.Split(Fold(strings.Join(texts, " | ")), Fold(value))
	for i := 1; i < len(parts); i++ {
		starts, ends = starts || !joinedBefore.MatchString(parts[i-1]), ends || !joinedAfter.MatchString(parts[i])
	}
	return starts, ends, len(parts) > 1
}

// noteEdges keeps how much of a word the value was that a target only holds.
func (t *Target) noteEdges(s engine.Sight, values []Value) {
	if len(t.Row) > 0 && t.Fit != "" {
		t.Starts, t.Ends, _ = edgesIn(slices.Concat(RecordOf(s), s.Looks.Near), fillIn(t.Row[0], values))
	} else if t.Fit != "" {
		t.Starts, t.Ends, _ = edgesIn(append([]string{s.Name}, RecordOf(s)...), fillIn(t.Name, values))
	}
}

func (t Target) keepsEdges(texts []string, value string) bool {
	starts, ends, isThere := edgesIn(texts, value)
	return !isThere || (starts || !t.Starts) && (ends || !t.Ends)
}

// isMadeLike reports whether a sight is built into its page as the target was, and leads to the same sort of address.
func (t Target) isMadeLike(s engine.Sight) bool {
	if t.Looks.Tag == "" || IsOption(s) {
		return true
	}
	ours, theirs := t.Looks, s.Looks
	endsInNumber := func(l engine.Looks) bool { return hasDigit(path.Base(l.Href)) && !hasLetter(path.Base(l.Href)) }
	leadsAlike := endsInNumber(ours) == endsInNumber(theirs) && len(ours.Query) > 1 == (len(theirs.Query) > 1)
	return leadsAlike && (ours.Path == theirs.Path || t.Role == s.Role && strings.Count(ours.Href, "/") == strings.Count(theirs.Href, "/"))
}

// mayBeEcho reports whether the likeliest candidates fit by holding the value, so that one of them may only say it back.
func (t Target) mayBeEcho(best []candidate) bool {
	isAsShown := len(best) == 1 && otherWords(best[0].Name, t.Name) == t.Besides
	return t.echoes == nil && t.nameVaries && t.Fit != "" && !t.ByCell && len(t.Row) == 0 && best[0].wording < same && !isAsShown
}

// NoteEchoes takes in what a page has made of a text that names no record.
func (t *Target) NoteEchoes(page engine.Survey, text string) {
	t.echoes = []string{}
	for _, s := range page.Sights {
		if others := otherWords(s.Name, text); others != "" && fits(s.Name, text, "part") {
			t.echoes = append(t.echoes, others)
		}
	}
}

// KeepWording has a target that only held a value need its other words too, as a command does.
func (t *Target) KeepWording(s engine.Sight, values []Value) {
	pattern := Generalise(s.Name, values)
	if t.Besides != "" && pattern != s.Name && !IsOption(s) && !hasDigit(t.Besides) && leadsNowhere(s.Looks.Href) {
		t.Name, t.Fit, t.Besides = pattern, "", ""
	}
}

// IsEcho reports whether the target was made of an element that only says a value back.
func (t Target) IsEcho() bool { return slices.Contains(t.echoes, t.Besides) }
