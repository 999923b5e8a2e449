package match

import (
	"slices"

	"architect-tool/engine"
)

// A target is tried with the replay's own code on the page on which it was made. What fails there would fail in every run.

// IsProved reports whether the target gives the element that was met, and no other.
func (t Target) IsProved(met engine.Encounter, values []Value) bool {
	found := t.withValues(values).Choose(surveyOf(met), Stakes{}).Found
	return found != nil && byPlace(*found, met.Sight) == 0
}

func (t Target) withValues(values []Value) Target {
	return t.Fill(func(text string) string { return fillIn(text, values) })
}

func surveyOf(met engine.Encounter) engine.Survey {
	return engine.Survey{Sights: append([]engine.Sight{met.Sight}, met.Rivals...), Wall: met.Wall}
}

// proved is the target, with its place among its like if nothing else tells it from them. A record is never known by its place.
func (t Target) proved(met engine.Encounter, values []Value) Target {
	if t.Varies() || t.Kind == "press" && len(t.Row) > 0 || t.IsProved(met, values) {
		return t
	}
	h := t.withValues(values).hearing(surveyOf(met), Stakes{})
	alike := h.fitting(h.candidates())
	before := slices.DeleteFunc(slices.Clone(alike), func(c candidate) bool { return byPlace(c.Sight, met.Sight) >= 0 })
	ordered := t
	ordered.Apart, ordered.Order, ordered.Details = "order", []int{len(before), len(alike)}, nil
	// What has its name may be another sort of thing, such as its dialog's title.
	if len(alike) == 1 {
		ordered.Apart, ordered.Order = "", nil
	}
	if (len(alike) > 1 || t.Apart == "order") && ordered.IsProved(met, values) {
		return ordered
	}
	return t
}
