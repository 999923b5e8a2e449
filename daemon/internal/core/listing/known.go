package listing

import (
	"maps"
	"slices"
)

// Two rows are one record if they have an id in common and differ in none, or else if they show the same.
// A kind of id that two records have shared is that of something else, and tells nothing.

// These stand among the kinds of id for the marks that can be shared too.
const figuresKind, uncountedKind Mark = 1, 2

// Set is some records of one list. Its zero value is empty.
type Set struct {
	marks map[Mark]bool
	byID  map[ID][][]ID
	// bare are the figures of those that had no id.
	bare map[Mark]bool
	// shared are the kinds that two of them have in common.
	shared map[Mark]bool
	// lapsed are the marks that the list has been seen without. A row that has one again may be another.
	lapsed map[Mark]bool
	// became has the whole mark that a row got when it was done, by the one that it had.
	became map[Mark]Mark
}

// Add takes in a record that it does not have.
func (s *Set) Add(print Print) {
	s.make()
	for _, id := range print.IDs {
		s.shared[id.Kind] = s.shared[id.Kind] || len(s.byID[id]) > 0
	}
	s.shared[figuresKind] = s.shared[figuresKind] || print.Figures != 0 && s.marks[print.Figures]
	s.Alias(print)
}

// Alias takes in another look of a record.
func (s *Set) Alias(print Print) {
	s.make()
	for _, mark := range print.marks() {
		s.marks[mark] = true
		delete(s.lapsed, mark)
	}
	if len(print.IDs) == 0 && print.Figures != 0 {
		s.bare[print.Figures] = true
	}
	for _, id := range print.IDs {
		// A kind that is shared is never looked up, and its lists would only grow.
		if !s.shared[id.Kind] && !slices.ContainsFunc(s.byID[id], func(ids []ID) bool { return slices.Equal(ids, print.IDs) }) {
			s.byID[id] = append(s.byID[id], print.IDs)
		}
	}
}

func (s *Set) make() {
	if s.marks == nil {
		s.marks, s.byID, s.bare, s.shared = map[Mark]bool{}, map[ID][][]ID{}, map[Mark]bool{}, map[Mark]bool{}
		s.lapsed, s.became = map[Mark]bool{}, map[Mark]Mark{}
	}
}

// Forget gives up some marks, which now belong to other rows if to any.
func (s *Set) Forget(marks ...Mark) {
	for _, mark := range marks {
		delete(s.marks, mark)
		delete(s.bare, mark)
		delete(s.lapsed, mark)
	}
}

// Lapse notes that the list has been seen without some marks.
func (s *Set) Lapse(marks ...Mark) {
	s.make()
	for _, mark := range marks {
		s.lapsed[mark] = true
	}
}

// Change notes how a row changed when it was done.
func (s *Set) Change(was, is Mark) {
	s.make()
	s.became[was] = is
}

// Missing are its marks, and those of some other sets, that have not been shown and that it does not yet know to have lapsed.
func (s *Set) Missing(shown map[Mark]bool, others ...*Set) (missing []Mark) {
	for _, set := range append(others, s) {
		missing = slices.AppendSeq(missing, maps.Keys(set.marks))
	}
	return slices.DeleteFunc(missing, func(mark Mark) bool { return mark == 0 || shown[mark] || s.lapsed[mark] })
}

// MayBeAnother reports whether the row that had a record's marks has gone, or is among the shown ones with another look.
func (s *Set) MayBeAnother(print Print, shown map[Mark]bool) bool {
	if later := s.became[print.Whole]; later != 0 && shown[later] {
		return true
	}
	at := slices.IndexFunc(print.marks(), func(mark Mark) bool { return mark != 0 && (s.marks[mark] || s.lapsed[mark]) })
	return at >= 0 && s.lapsed[print.marks()[at]]
}

// IsEmpty reports whether it has never had a record.
func (s *Set) IsEmpty() bool { return s.marks == nil }

// Exact is a print that only a row with the same ids or the same text matches.
func (p Print) Exact() Print {
	p.Figures = 0
	return p
}

// Knower knows the rows of one list, by what its pages have shown of their ids.
type Knower struct {
	shared map[Mark]bool
	// isCount says that the number which leads each row has turned out to be only its place.
	isCount bool
}

// Study learns from a page of the list. known are the records that have been met before.
func (k *Knower) Study(records []Record, known ...*Set) {
	var page Set
	uncounted := map[Mark]bool{}
	for _, record := range records {
		page.Add(record.Print)
		page.shared[uncountedKind] = page.shared[uncountedKind] || record.Uncounted != 0 && uncounted[record.Uncounted]
		uncounted[record.Uncounted] = true
	}
	if k.shared == nil {
		k.shared = map[Mark]bool{}
	}
	for kind, isShared := range page.shared {
		k.shared[kind] = k.shared[kind] || isShared
	}
	isNew := func(set *Set) bool {
		return !set.IsEmpty() && !set.marks[records[0].Kin] && !set.marks[records[0].Whole]
	}
	k.isCount = k.isCount || len(records) > 0 && records[0].IsFirst && slices.ContainsFunc(known, isNew)
}

// IsIn reports whether a record is one of a set.
func (k *Knower) IsIn(set *Set, record Record) bool {
	isOwn := func(kind Mark) bool { return !k.shared[kind] && !set.shared[kind] }
	ids := slices.DeleteFunc(slices.Clone(record.IDs), func(id ID) bool { return !isOwn(id.Kind) })
	for _, id := range ids {
		if slices.ContainsFunc(set.byID[id], func(theirs []ID) bool { return !conflict(ids, theirs) }) {
			return true
		}
	}
	hasFigures := len(ids) == 0 && record.Figures != 0 && set.marks[record.Figures] || set.bare[record.Figures]
	return set.marks[record.Whole] || hasFigures && isOwn(figuresKind) ||
		k.isCount && record.Uncounted != 0 && isOwn(uncountedKind) && set.marks[record.Uncounted]
}

// MayBeIn reports whether that cannot be told. isFollowed says that what is done for a row is to follow the link on its name.
func (k *Knower) MayBeIn(set *Set, record Record, isFollowed bool) bool {
	if k.IsIn(set, record) {
		return record.IsLinked && !isFollowed && record.Figures != 0 && !set.marks[record.Whole] && !set.marks[record.Figures]
	}
	// Of twins that only their ages tell apart, any may be the one that is known.
	return record.HasAge && k.HasOnlyText(record) && set.marks[record.Twin]
}

// Disown notes that an id has turned out to be that of something else.
func (k *Knower) Disown(id ID) { k.shared[id.Kind] = true }

// conflict reports whether two rows have a kind of id, and no value of it in common.
func conflict(ours, theirs []ID) bool {
	return slices.ContainsFunc(ours, func(id ID) bool {
		isOfKind := func(other ID) bool { return other.Kind == id.Kind }
		return slices.ContainsFunc(theirs, isOfKind) &&
			!slices.ContainsFunc(ours, func(other ID) bool { return isOfKind(other) && slices.Contains(theirs, other) })
	})
}

// HasYielded reports whether a record's whole mark has passed to a row that looks just the same, since there are now fewer such.
func (r Record) HasYielded(now []Record) bool {
	at := slices.IndexFunc(now, func(other Record) bool { return other.Twin == r.Twin })
	return at >= 0 && now[at].Twins < r.Twins
}

// WasBeside reports whether another row was next to it.
func (r Record) WasBeside(other Record) bool { return other.Twin == r.Above || other.Twin == r.Below }

// Find is the index of a record in a later reading, or -1. Something may have been done to it since, so its text may be another.
func (k *Knower) Find(record Record, now []Record) int {
	var own Set
	if own.Add(record.Exact()); record.HasYielded(now) {
		own.Forget(record.Whole)
	}
	isUntold := func(other Record) bool { return other.Twin != record.Twin && !k.conflicts(record, other) }
	for _, isIt := range []func(Record) bool{
		func(other Record) bool { return own.marks[other.Whole] },
		func(other Record) bool { return k.IsIn(&own, other) },
		func(other Record) bool {
			return k.keepsPlace(record, other) && (isUntold(other) || k.sharesID(record, other))
		},
		// One that has moved up from the next page stands last.
		func(other Record) bool {
			return isUntold(other) && other.Kin == record.Kin && record.Kins+other.Kins == 2 && (other.Below != 0 || other.Figures != 0)
		},
	} {
		if at := slices.IndexFunc(now, isIt); at >= 0 {
			return at
		}
	}
	return -1
}

func (k *Knower) ownIDs(record Record) []ID {
	return slices.DeleteFunc(slices.Clone(record.IDs), func(id ID) bool { return k.shared[id.Kind] })
}

// HasOnlyText reports whether nothing else tells a record from others.
func (k *Knower) HasOnlyText(record Record) bool { return len(k.ownIDs(record)) == 0 }

func (k *Knower) conflicts(a, b Record) bool { return conflict(k.ownIDs(a), b.IDs) }

func (k *Knower) sharesID(a, b Record) bool {
	return slices.ContainsFunc(k.ownIDs(a), func(id ID) bool { return slices.Contains(b.IDs, id) })
}

// keepsPlace reports whether a row is between the same neighbours. At the end of a page it must have the same name too.
func (k *Knower) keepsPlace(was, is Record) bool {
	return was.Above == is.Above && was.Below == is.Below &&
		(was.Below != 0 || was.Name == is.Name && k.sharesID(was, is) || was.Kin == is.Kin)
}
