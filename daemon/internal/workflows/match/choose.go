package match

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"architect-tool/engine"
)

// MostCandidates is how many elements a pause offers.
const MostCandidates = 5

// Stakes say how much proof a choice needs. The zero value asks for the most.
type Stakes struct {
	// Harmless says that the step wrote nothing when it was shown, and that any write of its can be held.
	Harmless bool
	// OtherData says that a variable has led to the page, so that its text may be another record's.
	OtherData bool
}

// Verdict is what became of a search for a target.
type Verdict struct {
	// Found is nil unless there is proof enough. It may be hidden.
	Found *engine.Sight
	// Bold says that the proof is enough only for a harmless step.
	Bold bool
	// MayBeEcho says that what fits has a variable's value among other words.
	MayBeEcho bool
	// Reason says why there is none, and Candidates are the nearest misses.
	Reason     string
	Candidates []engine.Sight
	// Absent says that nothing fits the target, as opposed to too many things.
	Absent bool
	// Reworded are then those that would, if their wording meant what the target's did.
	Reworded []engine.Sight
}

// proof is how well the witnesses bear an element out.
type proof int

const (
	unproved proof = iota
	likely
	sure
)

// candidate is an element with what is said of it.
type candidate struct {
	engine.Sight
	witnesses
	record, wording agreement
	proof           proof
	misplaced       string
}

func (c candidate) isInScope() bool { return c.record > differs && c.misplaced == "" }

// outranks compares by the record, and then by the wording.
func (c candidate) outranks(other candidate) int {
	return cmp.Or(int(c.record-other.record), int(c.wording-other.wording))
}

// hearing is the search for a target, whose variables have been filled, on one state of a page.
type hearing struct {
	Target
	Stakes
	page  engine.Survey
	words func() []string
}

func (t Target) hearing(page engine.Survey, stakes Stakes) hearing {
	return hearing{t, stakes, page, sync.OnceValue(func() []string { return Words(page.Text) })}
}

func (h hearing) isOnPage(text string) bool { return Count(h.words(), Words(text)) > 0 }

// Choose finds a target, whose variables have been filled, among what a survey saw.
func (t Target) Choose(page engine.Survey, stakes Stakes) Verdict {
	if t.Itself && t.held > 0 && len(page.Sights) == 1 {
		return Verdict{Found: &page.Sights[0]}
	}
	h := t.hearing(page, stakes)
	all := h.candidates()
	fitting := h.fitting(all)
	if len(fitting) == 0 {
		// The same control of another record is no candidate.
		inRecord := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.record == differs && ownRow(c.Sight) >= 0 })
		return Verdict{Reason: t.whyAbsent(all), Candidates: nearest(inRecord), Absent: true, Reworded: h.reworded(all)}
	}
	best := fitting[0]
	equals := slices.DeleteFunc(fitting, func(c candidate) bool { return best.outranks(c) > 0 })
	verdict := t.among(equals, all)
	verdict.MayBeEcho = t.mayBeEcho(equals)
	return verdict
}

// among chooses from the candidates that have the best record and wording.
func (t Target) among(equals, all []candidate) Verdict {
	best := equals[0]
	if t.Apart == "order" && len(t.Order) == 2 {
		return t.byOrder(equals)
	}
	if slices.ContainsFunc(equals[1:], func(other candidate) bool { return !t.leads(best, other) }) {
		return Verdict{Reason: fmt.Sprintf("%d elements fit it, and none clearly best.", len(equals)), Candidates: nearest(equals)}
	}
	if at := slices.IndexFunc(all, func(other candidate) bool { return t.pointsTo(other, best) }); at >= 0 {
		const reason = "One element has its wording and another its attributes, so the two may have been swapped."
		return Verdict{Reason: reason, Candidates: []engine.Sight{best.Sight, all[at].Sight}}
	}
	if states := t.Looks.Pressed + best.Looks.Pressed; states == "truefalse" || states == "falsetrue" {
		return Verdict{Reason: "It is already as this step would leave it, so a press would undo that.", Candidates: []engine.Sight{best.Sight}}
	}
	return Verdict{Found: &best.Sight, Bold: best.proof < sure}
}

// candidates hears the witnesses on every sight, and puts the likeliest first.
func (h hearing) candidates() []candidate {
	all, inRecord := make([]candidate, len(h.page.Sights)), 0
	for i, s := range h.page.Sights {
		all[i] = candidate{Sight: s, witnesses: h.witnessesFor(s), record: h.inRecord(s), wording: h.wordingOf(s)}
		if all[i].misplaced = h.misplaced(all[i]); all[i].record > differs && !s.Hidden {
			inRecord++
		}
	}
	for i, c := range all {
		if h.canBe(c) {
			all[i].proof = max(h.proofOf(c, inRecord == 1 && !c.Hidden), h.proofAsRecordsLink(c.Sight))
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(b.outranks(a), b.count()-a.count()) })
	return all
}

func (c candidate) count() int { return bits.OnesCount(uint(c.witnesses)) }

// fitting are the candidates with proof enough. Those that show come before any that is hidden.
func (h hearing) fitting(all []candidate) []candidate {
	fitting := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		// A login page has an Email field too.
		isWalls := h.page.Wall != "" && h.Wall == "" && len(h.Row) == 0 && (c.Guarded || !c.has(fellows))
		return isWalls || !c.isInScope() || c.proof == unproved || c.proof == likely && !h.Harmless
	})
	// A guess does not stand in for what is only hidden, as a row's commands are until the pointer comes.
	for _, isBetter := range []func(candidate) bool{
		func(c candidate) bool { return c.proof == sure || c.wording == same },
		func(c candidate) bool { return !c.Hidden },
		// What was shown held more than its record's name, so another sort of thing with just that name is no better.
		func(c candidate) bool { return !h.nameVaries || h.Fit == "" || c.Role == h.Role },
		func(c candidate) bool {
			return !slices.ContainsFunc(all, func(inner candidate) bool { return h.wraps(c, inner) })
		},
	} {
		if slices.ContainsFunc(fitting, isBetter) {
			fitting = slices.DeleteFunc(fitting, func(c candidate) bool { return !isBetter(c) })
		}
	}
	return fitting
}

// wraps reports whether an element is only the box around a control of the target's role.
func (t Target) wraps(box, control candidate) bool {
	const padding = 8
	a, b := box.Looks.At, control.Looks.At
	isAround := len(a) == 2 && len(b) == 2 && min(b[0]-a[0], b[1]-a[1]) >= 0 && max(b[0]-a[0], b[1]-a[1]) <= padding
	isOfItsRole := control.Role == t.Role && t.Role != "clickable" && control.proof > unproved
	return isAround && isOfItsRole && box.Role == "clickable" && box.Name == control.Name
}

func (h hearing) reworded(all []candidate) []engine.Sight {
	if h.nameVaries || h.page.Wall != h.Wall {
		return nil
	}
	return nearest(slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		isKnown := h.isRival(c.Sight) || overlap([]string{c.Name}, h.Looks.Fellows) > 0
		return isKnown || isNameless(c.Name+c.Looks.Label) || !c.isInScope() || !h.canBe(c) || !c.has(attribute) && !h.isInPlace(c)
	}))
}

// proofOf is sure where one witness names the element and a second agrees. isSole says that its record has no other of its kind.
func (t Target) proofOf(c candidate, isSole bool) proof {
	isNamed, isWritten := t.isNamed(c, isSole), t.Looks.Tag == ""
	isSeconded := t.isInPlace(c) || c.has(attribute|marks) && (c.wording >= reworded || c.has(icon)) || c.has(icon) && c.wording >= reworded
	switch {
	// The list of synonyms only keeps a wording from speaking against a command. Its author must name it.
	case isNamed && isSeconded && !isWritten && t.restsOnSynonyms(c) && !c.has(attribute|marks|icon):
		return likely
	case isNamed && (isSeconded || t.nameVaries || isWritten):
		return sure
	case t.nameVaries || t.isRival(c.Sight):
		return unproved
	case c.wording == same, isNamed && c.wording < reworded, t.isSingledOut(c.Sight), t.isLeftOver(c):
		return likely
	case c.wording == contains && (c.has(attribute) || c.has(marks) && t.Kind == "press"):
		return likely
	}
	return unproved
}

// isNamed reports whether an element's wording is the target's, or else cannot speak and another witness does.
// A command with a word more or less is another command, in any language.
func (t Target) isNamed(c candidate, isSole bool) bool {
	areNameless := len(wordings(t.Name, t.Looks))+len(wordings(c.Name, c.Looks)) == 0
	switch {
	case c.wording >= reworded:
		return true
	case areNameless && isBare(t.Looks) && isBare(c.Looks) && c.has(build) && c.has(section) && (c.has(fellows|near) || t.isAloneLike(c)):
		return true
	case c.wording == silent && t.Kind != "press":
		return c.has(attribute|marks) || isSole && (t.isRowsCheckbox() || areNameless && c.Looks.Type == t.Looks.Type)
	case c.wording == silent && areNameless:
		return c.has(attribute | marks | icon)
	case c.wording == silent:
		// A wording that the icon does not bear out may be another command under the same picture.
		return c.has(attribute) || c.has(marks) && c.has(icon)
	}
	return c.has(attribute) && !t.isRival(c.Sight) && (t.showsState(c.Sight, isSole) || c.wording == contains && t.Kind != "press")
}

// isBare reports whether only its neighbourhood can speak for an element with no wording.
func isBare(l engine.Looks) bool {
	return hooksOf(l) == hooksOf(engine.Looks{}) && len(l.Marks) == 0 && l.Icon == ""
}

// isAloneLike reports whether neither has any neighbour, and both are built into their page in one way, as an editor is into its frame.
func (t Target) isAloneLike(c candidate) bool {
	a, b := t.Looks, c.Looks
	return len(slices.Concat(a.Fellows, a.Near, b.Fellows, b.Near)) == 0 && a.Path == b.Path
}

// isLeftOver reports whether an element is the one new button of a dialog whose others are all as they were.
func (t Target) isLeftOver(c candidate) bool {
	isNew := !isNameless(c.Name) && overlap([]string{c.Name}, t.Looks.Fellows) == 0
	was, now := t.Looks.Fellows, c.Looks.Fellows
	keepsCompany := len(was) > 0 && len(without(was, now))+len(without(now, was)) == 0
	return t.Kind == "press" && t.Dialog && c.Dialog && t.Role == c.Role && isNew && keepsCompany
}

func (t Target) byOrder(equals []candidate) Verdict {
	at, of := t.Order[0], t.Order[1]
	if len(equals) != of || at < 0 || at >= of {
		const reason = "It was one of %d that look the same, and there are now %d."
		return Verdict{Reason: fmt.Sprintf(reason, of, len(equals)), Candidates: nearest(equals)}
	}
	slices.SortFunc(equals, func(a, b candidate) int { return byPlace(a.Sight, b.Sight) })
	if len(without(t.Details, runsAround(equals[at].Sight))) > 0 {
		const reason = "It was known by its place among others that look the same, and another now has that place."
		return Verdict{Reason: reason, Candidates: nearest(equals)}
	}
	return Verdict{Found: &equals[at].Sight, Bold: equals[at].proof < sure}
}

// leads reports whether one of two that have the target's record and wording is clearly the one.
func (t Target) leads(best, other candidate) bool {
	isOneRecord := slices.Equal(RecordOf(best.Sight), RecordOf(other.Sight))
	isOneLink := best.Leads != "" && best.Leads == other.Leads
	switch {
	case isOneLink && (best.Name == other.Name && isOneRecord || ownRow(best.Sight) < 0 && best.has(attribute)):
		return true
	// How a row looks says nothing of whose it is.
	case t.nameVaries && best.Role == other.Role, len(t.Row) > 0 && !isOneRecord:
		return false
	case len(t.Row) > 0 && best.Name == other.Name && slices.Equal(best.Looks.Marks, other.Looks.Marks):
		return false
	}
	return best.outnumber(other.witnesses)
}

// pointsTo reports whether a witness that named the target is now with another element than the best.
func (t Target) pointsTo(other, best candidate) bool {
	if t.nameVaries || other.Hidden != best.Hidden || other.record < best.record {
		return false
	}
	moved := other.witnesses &^ best.witnesses
	if moved.has(attribute) {
		return true
	}
	if other.misplaced != "" {
		return false
	}
	isPeer := t.isRival(other.Sight) || overlap([]string{other.Name}, t.Looks.Fellows) > 0 || isNameless(t.Name)
	if t.Kind != "press" {
		return isPeer && t.Looks.Type != "" && t.Looks.Type != "text" && other.Looks.Type == t.Looks.Type && best.Looks.Type != t.Looks.Type
	}
	isWired := t.Looks.Command != "" && other.Looks.Command == t.Looks.Command && best.Looks.Command != t.Looks.Command
	isMarked := moved.has(marks) && isPeer && other.Role == best.Role && overlap(t.Looks.Marks, best.Looks.Marks) == 0
	return (isWired || isMarked) && !best.has(attribute) && other.wording < reworded || moved.has(icon) && isNameless(t.Name)
}

func (t Target) whyAbsent(all []candidate) string {
	for _, c := range all {
		if c.proof > unproved && c.record > differs && c.misplaced != "" {
			return "The only one like it " + c.misplaced + "."
		}
	}
	if at := slices.IndexFunc(all, func(c candidate) bool { return c.proof == likely && c.isInScope() && !c.Hidden }); at >= 0 {
		return fmt.Sprintf("%.80q may be it, but has changed too much for a step that sends something.", all[at].Name)
	}
	if len(t.Row) > 0 && !slices.ContainsFunc(all, func(c candidate) bool { return c.record > differs }) {
		if slices.ContainsFunc(all, func(c candidate) bool { return !t.rowVaries && t.isNamesakes(c.Sight) }) {
			return fmt.Sprintf("The row of %q no longer shows %q, so it may be another of that name.", t.Row[0], strings.Join(t.Details, ", "))
		}
		return fmt.Sprintf("No row shows %q.", strings.Join(t.Row, ", "))
	}
	return "It is not on the page, or is now called something else."
}

// nearest are those for which the most speaks.
func nearest(all []candidate) (sights []engine.Sight) {
	support := func(c candidate) int { return c.count() + int(c.record+c.wording) + int(c.proof) }
	for _, c := range slices.SortedStableFunc(slices.Values(all), func(a, b candidate) int { return support(b) - support(a) }) {
		if !c.Hidden && len(sights) < MostCandidates {
			sights = append(sights, c.Sight)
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
