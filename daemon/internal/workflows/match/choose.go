package match

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"architect-tool/engine"
)

const (
	// margin is the lead in looks that one of several must have. Place alone never gives it.
	margin         = 1.4
	mostCandidates = 5
)

// Verdict is what became of a search for a target.
type Verdict struct {
	// Found is nil unless the match is sure. It may be hidden.
	Found *engine.Sight
	// Reason says why there is none, and Candidates are the nearest misses.
	Reason     string
	Candidates []engine.Sight
	// Absent says that nothing has the target's identity, as opposed to too many things.
	Absent bool
}

type judged struct {
	engine.Sight
	meaning, record agreement
	misplaced       string
	looks, place    float64
}

func (j judged) agrees() bool { return j.meaning > differs && j.record > differs && j.misplaced == "" }
func (j judged) rank() int    { return int(j.record)*4 + int(j.meaning) }

// Choose finds a target, whose variables have been filled, among what a survey saw.
func (t Target) Choose(page engine.Survey) Verdict {
	all := t.judge(page)
	agreeing := slices.DeleteFunc(slices.Clone(all), func(j judged) bool { return !j.agrees() })
	if slices.ContainsFunc(agreeing, func(j judged) bool { return !j.Hidden }) {
		agreeing = slices.DeleteFunc(agreeing, func(j judged) bool { return j.Hidden })
	}
	// A login page has an Email field too.
	if page.Wall != "" && t.Wall == "" && len(t.Row) == 0 {
		agreeing = slices.DeleteFunc(agreeing, func(j judged) bool { return j.Guarded || likeness(t.Looks.Fellows, j.Looks.Fellows) <= 0.5 })
	}
	if len(agreeing) == 0 {
		// The same control of another record is no candidate.
		inRecord := slices.DeleteFunc(slices.Clone(all), func(j judged) bool { return j.record == differs && ownRow(j.Sight) >= 0 })
		return Verdict{Reason: t.whyAbsent(all), Candidates: nearest(inRecord), Absent: true}
	}
	best := agreeing[0]
	equals := slices.DeleteFunc(slices.Clone(agreeing), func(j judged) bool { return j.rank() < best.rank() })
	if t.Apart == "order" && len(t.Order) == 2 {
		if len(equals) != t.Order[1] || t.Order[0] < 0 || t.Order[0] >= len(equals) {
			return Verdict{Reason: fmt.Sprintf("It was one of %d that look the same, and there are now %d.", t.Order[1], len(equals)), Candidates: nearest(equals)}
		}
		slices.SortFunc(equals, func(a, b judged) int { return byPlace(a.Sight, b.Sight) })
		if len(without(t.Details, runsAround(equals[t.Order[0]].Sight))) > 0 {
			return Verdict{Reason: "It was known by its place among others that look the same, and another now has that place.", Candidates: nearest(equals)}
		}
		return Verdict{Found: &equals[t.Order[0]].Sight}
	}
	for _, other := range equals[1:] {
		if !t.leads(best, other) {
			return Verdict{Reason: fmt.Sprintf("%d elements fit it, and none clearly best.", len(equals)), Candidates: nearest(equals)}
		}
	}
	if at := slices.IndexFunc(all, func(other judged) bool { return t.disputes(best, other) }); at >= 0 {
		return Verdict{Reason: "One element has its wording and another its attributes, so the two may have been swapped.", Candidates: []engine.Sight{best.Sight, all[at].Sight}}
	}
	if t.Looks.Pressed == "false" && best.Looks.Pressed == "true" || t.Looks.Pressed == "true" && best.Looks.Pressed == "false" {
		return Verdict{Reason: "It is already as this step would leave it, so a press would undo that.", Candidates: []engine.Sight{best.Sight}}
	}
	return Verdict{Found: &best.Sight}
}

// judge weighs every sight, and puts the likeliest first.
func (t Target) judge(page engine.Survey) []judged {
	words := Words(page.Text)
	all := make([]judged, len(page.Sights))
	inRecord := 0
	for i, s := range page.Sights {
		if all[i] = (judged{Sight: s, record: t.inRecord(s), misplaced: t.misplaced(s, words)}); all[i].record > differs && !s.Hidden {
			inRecord++
		}
	}
	for i := range all {
		j := &all[i]
		j.looks, j.place = t.resemblance(j.Sight)
		if j.meaning = t.means(j.Sight, inRecord == 1 && !j.Hidden); j.meaning > differs && !t.borneOut(*j) {
			j.meaning = differs
		}
	}
	slices.SortStableFunc(all, func(a, b judged) int { return cmp.Or(b.rank()-a.rank(), cmp.Compare(b.looks+b.place, a.looks+a.place)) })
	return all
}

// borneOut asks more proof of a wording, the more it has changed.
func (t Target) borneOut(j judged) bool {
	hooked, company := t.hooked(j.Sight), overlap(t.Looks.Fellows, j.Looks.Fellows)
	// Which marks count depends on the fellows, so an icon may have lost some and still be called what it was.
	signs := signsOf(t.Name, t.Looks)
	marked := likeness(t.Looks.Marks, j.Looks.Marks) > 0.5 || isNameless(t.Name) && overlap(t.Looks.Marks, j.Looks.Marks) == 1 && overlap(signs, signsOf(j.Name, j.Looks)) == 1
	switch {
	case j.meaning == same || t.nameVaries:
		return true
	case j.meaning == contains && t.Kind == "press":
		return hooked || marked && len(t.Looks.Marks) > 0 && t.Looks.Icon != "" && t.Looks.Icon == j.Looks.Icon || t.isSameArrow(j.Sight)
	case j.meaning == contains:
		return hooked || isNameless(t.Name) && t.Looks.Label == ""
	}
	return hooked || marked || company >= 0.5 || len(t.Row) > 0 || t.underCaption(j.Sight) >= contains || len(t.Looks.Fellows)+len(j.Looks.Fellows) == 0 || overlap(t.Looks.Near, j.Looks.Near) >= 0.5 || t.Looks.Text != "" || j.Looks.Text != ""
}

// isSameArrow allows "Next" to become "Next month", while the author's word for both is only "next".
func (t Target) isSameArrow(s engine.Sight) bool {
	way := meaning(t.Name)
	isArrow := func(l engine.Looks) bool { return l.Icon != "" && slices.Equal(signsOf("", l), way) }
	return len(way) == 1 && (way[0] == "next" || way[0] == "back") && isArrow(t.Looks) && isArrow(s.Looks) &&
		slices.Equal(without(meaning(s.Name), way), []string{"month"}) && !slices.Contains(s.Looks.Marks, "month")
}

// resemblance weighs looks and place. The weights start from those tuned for Similo (Nass et al.).
func (t Target) resemblance(s engine.Sight) (looks, place float64) {
	a, b := t.Looks, s.Looks
	equal := func(one, other string) float64 {
		if one != "" && Fold(one) == Fold(other) {
			return 1
		}
		return 0
	}
	is := func(holds bool) float64 { return equal("true", fmt.Sprint(holds)) }
	looks = 2.85*equal(lasting(a.Field), b.Field) + 2.8*equal(cmp.Or(a.Text, t.Name), cmp.Or(b.Text, s.Name)) + 2.75*equal(a.Type, b.Type) +
		1.85*equal(a.Icon, b.Icon) + 1.8*likeness(a.Marks, b.Marks) + 1.45*likeness(a.Near, b.Near) + 0.95*equal(lasting(a.Href), b.Href) +
		0.9*equal(t.Name, s.Name) + 0.8*equal(a.Tag, b.Tag) + 0.5*equal(a.ID, b.ID) + 2*is(t.hooked(s)) +
		0.5*equal(t.Role, s.Role) + 1.5*equal(a.Label, b.Label) + equal(a.Placeholder, b.Placeholder) + 0.9*equal(a.Title, b.Title) +
		2*likeness(a.Fellows, b.Fellows) + 1.5*is(t.underCaption(s) >= reworded) + 1.5*is(t.Dialog == s.Dialog) + 1.5*is(a.Follows && b.Follows)
	if place = 0.1 * equal(a.Path, b.Path); len(a.At) == 2 && len(b.At) == 2 {
		place += 1.2 * max(0, 1-math.Hypot(float64(a.At[0]-b.At[0]), float64(a.At[1]-b.At[1]))/400)
	}
	return looks, place
}

// leads reports whether one of two whose identity agrees is clearly the one.
func (t Target) leads(best, other judged) bool {
	// Two links to one address are one choice.
	if href := best.Looks.Href; len(href) > 1 && !strings.HasPrefix(href, "javascript:") && href == other.Looks.Href && ownRow(best.Sight) < 0 && t.hooked(best.Sight) {
		return true
	}
	if best.Leads != "" && best.Leads == other.Leads && best.Name == other.Name && slices.Equal(RecordOf(best.Sight), RecordOf(other.Sight)) {
		return true
	}
	// How a row looks says nothing of whose it is.
	areTwins := slices.Equal(best.Looks.Marks, other.Looks.Marks) && best.Name == other.Name
	if t.nameVaries && best.Role == other.Role || len(t.Row) > 0 && (areTwins || !slices.Equal(RecordOf(best.Sight), RecordOf(other.Sight))) {
		return false
	}
	return best.looks-other.looks >= margin
}

// disputes reports whether another element has what named the target, while the best has only its wording.
func (t Target) disputes(best, other judged) bool {
	if t.nameVaries || other.Hidden != best.Hidden || other.record < best.record {
		return false
	}
	if t.Kind == "press" && other.misplaced == "" && t.isWiredLike(other.Sight) && !t.isWiredLike(best.Sight) && !t.hooked(best.Sight) && !t.looksLike(other.Sight) {
		return true
	}
	if other.agrees() && other.rank() == best.rank() {
		return false
	}
	if t.hooked(other.Sight) && !t.hooked(best.Sight) {
		return true
	}
	if t.Kind != "press" || other.misplaced != "" {
		return t.Looks.Type != "" && t.Looks.Type != "text" && other.Looks.Type == t.Looks.Type && best.Looks.Type != t.Looks.Type && overlap([]string{other.Name}, t.Rivals) > 0 && other.misplaced == ""
	}
	// Its author's own word for it, or its picture, is now on the other.
	telling := slices.DeleteFunc(slices.Clone(t.Looks.Marks), func(mark string) bool {
		return overlap(meaning(mark), slices.Concat(meaning(t.Name), signsOf(t.Name, t.Looks))) == 0
	})
	hasIt := func(j judged) bool {
		return len(telling) > 0 && overlap(telling, j.Looks.Marks) > 0 || isNameless(t.Name) && t.Looks.Icon != "" && j.Looks.Icon == t.Looks.Icon
	}
	iconMoved := isNameless(t.Name) && t.Looks.Icon != "" && other.Looks.Icon == t.Looks.Icon && best.Looks.Icon != t.Looks.Icon
	// A swap is between two of a kind. Many an unrelated link has "link" in its class.
	isPeer := other.Role == best.Role || overlap([]string{other.Name}, slices.Concat(t.Rivals, t.Looks.Fellows)) > 0
	return isPeer && hasIt(other) && !hasIt(best) && overlap(telling, meaning(other.Name)) == 0 || iconMoved
}

// isWiredLike reports whether a sight gives the page's script the target's command.
func (t Target) isWiredLike(s engine.Sight) bool {
	return t.Looks.Command != "" && t.Looks.Command == s.Looks.Command
}

// looksLike reports whether a person would see the target in a sight: its wording, or else its picture.
func (t Target) looksLike(s engine.Sight) bool {
	if isNameless(t.Name) {
		return t.Looks.Icon == s.Looks.Icon
	}
	return compare(t.Name, s.Name, nil) >= reworded
}

func (t Target) whyAbsent(all []judged) string {
	for _, j := range all {
		if j.meaning > differs && j.record > differs && j.misplaced != "" {
			return "The only one like it " + j.misplaced + "."
		}
	}
	if len(t.Row) > 0 && !slices.ContainsFunc(all, func(j judged) bool { return j.record > differs }) {
		return fmt.Sprintf("No row shows %q.", strings.Join(t.Row, ", "))
	}
	return "It is not on the page, or is now called something else."
}

func nearest(all []judged) (sights []engine.Sight) {
	score := func(j judged) float64 { return j.looks + j.place + 2*float64(j.meaning+j.record) }
	for _, j := range slices.SortedStableFunc(slices.Values(all), func(a, b judged) int { return cmp.Compare(score(b), score(a)) }) {
		if !j.Hidden && len(sights) < mostCandidates {
			sights = append(sights, j.Sight)
		}
	}
	return sights
}

// Place says where a sight is, for a list of candidates.
func Place(s engine.Sight) string {
	if own := ownRow(s); own >= 0 {
		return strings.Join(s.Levels[own].Runs[:min(3, len(s.Levels[own].Runs))], " ")
	}
	return cmp.Or(append(slices.Clone(s.Captions), s.Looks.Label)...)
}
