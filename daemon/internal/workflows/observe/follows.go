package observe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// valuesBehind are the earlier values that an element may follow. One that it shows by chance is left out,
// or a replay with another value would go to another record.
func (w *draft) valuesBehind(i int, s engine.Sight) []match.Value {
	texts := textsAt(s)
	return slices.DeleteFunc(slices.Clone(w.values), func(v match.Value) bool {
		return slices.ContainsFunc(texts, v.IsIn) && !w.leadsTo(v, i, s, slices.Concat(texts, s.Looks.Fellows))
	})
}

// textsAt are an element's own, and those that may name its record.
func textsAt(s engine.Sight) []string {
	texts := slices.Concat([]string{s.Name}, s.Looks.Near, s.Captions, match.RecordOf(s))
	for _, level := range s.Levels {
		texts = append(texts, level.Runs...)
	}
	return texts
}

// findsNext reports whether a deed is a search, and the next is on a record that shows what was sought.
func (w *draft) findsNext(i int) bool {
	d := w.deeds[i]
	if !d.submit || d.writes > 0 || len(d.Values) != 1 || i+1 == len(w.deeds) {
		return false
	}
	s, sought := sightOf(w.deeds[i+1]), match.Value{Text: d.Values[0]}
	return slices.ContainsFunc(slices.Concat([]string{s.Name}, match.RecordOf(s)), sought.IsIn) && w.searched(i, i+1)
}

func (w *draft) leadsTo(v match.Value, i int, s engine.Sight, texts []string) bool {
	at := w.entered[v.Name]
	wasChosen, isName := w.deeds[at].kind() == "choice" || w.deeds[at].isPress(), match.Fold(s.Name) == match.Fold(v.Text)
	isAnswer := w.isChoice(i) && v.IsIn(s.Name)
	between := w.deeds[at+1 : i]
	switch {
	case wasChosen && isAnswer:
		return false // Two questions may have the same answer.
	case v.Names(s) && !isAnswer:
		return true
	case wasChosen && isName && (s.Role == "button" || s.Kind == "check"):
		return len(s.Levels) > 0 && !s.Dialog && !match.IsInEachRow(s) && !w.stoodBefore(v, i, texts)
	case w.searched(at, i):
		return true
	case isAnswer && s.Kind != "radio" && !slices.ContainsFunc(between, func(d *deed) bool { return d.isPress() || d.Type == "fill" }):
		return true // Typing offered it.
	case isAnswer && !isName && !slices.ContainsFunc(w.deeds[at:i], (*deed).sent):
		return false
	}
	return !w.stoodBefore(v, i, texts)
}

// wasOffered reports whether typing the value that a target is named by has listed it, as a search or a type-ahead does.
func (w *draft) wasOffered(i int, target *match.Target) bool {
	at, isEntered := w.entered[strings.Trim(target.Name, "{}")]
	return isEntered && (w.searched(at, i) || !slices.ContainsFunc(w.deeds[at+1:i], (*deed).isPress) && w.deeds[at].writes == 0)
}

var searchPattern = regexp.MustCompile(`(?i)search|filter|query|look ?up|\bfind\b|\bq\b`)

func isSearchBox(s engine.Sight) bool {
	return searchPattern.MatchString(strings.Join([]string{s.Role, s.Name, s.Looks.Label, s.Looks.Placeholder, s.Looks.Field, s.Looks.ID}, " "))
}

// searched reports whether entering a value narrowed the page down, on the way to a later deed.
func (w *draft) searched(entry, later int) bool {
	s, target := sightOf(w.deeds[entry]), w.Steps[entry].Target
	if isSearchBox(s) {
		return true
	}
	// A search may have more fields, and then the button that starts it.
	end := entry + 1
	for end < later && !w.deeds[end-1].submit && (end-1 == entry || !w.deeds[end-1].isPress() || w.isChoice(end-1) || w.isChoice(end)) {
		end++
	}
	wrote := slices.ContainsFunc(w.deeds[entry:end], func(d *deed) bool { return d.writes > 0 })
	if s.Dialog != sightOf(w.deeds[later]).Dialog || wrote && target != nil && len(target.Row) > 0 {
		return false // That edited a record.
	}
	added, removed := workflow.Difference(w.linesBefore(w.startOf(entry)), w.linesBefore(end))
	return len(removed) > len(added) && (!wrote || len(removed) > 2*len(added))
}

// startOf is the deed with which an entry began: for a choice, the press that opened its list.
func (w *draft) startOf(entry int) int {
	for entry > 1 && w.isChoice(entry) && w.deeds[entry].kind() != "radio" {
		entry--
	}
	return entry
}

// stoodBefore reports whether an element's texts showed a value already before that was entered.
func (w *draft) stoodBefore(v match.Value, i int, texts []string) bool {
	d, from := w.deeds[i], w.startOf(w.entered[v.Name])
	for from > 0 && (!workflow.IsSamePage(w.deeds[from].URL, d.URL) || sightOf(w.deeds[from]).Dialog != sightOf(d).Dialog) {
		from--
	}
	if from == 0 {
		return false
	}
	words := match.Words(strings.Join(texts, "\n"))
	// A total or a message may show the value too, in words that are not the element's.
	isElements := func(line string) bool {
		if !v.IsIn(line) {
			return false
		}
		rest := match.Words(strings.ReplaceAll(match.Fold(line), match.Fold(v.Text), " "))
		return len(rest) == 0 || slices.ContainsFunc(rest, func(word string) bool {
			// Texts that stand side by side may have no space between them.
			return slices.ContainsFunc(words, func(own string) bool { return own == word || len(own) > 3 && strings.Contains(word, own) })
		})
	}
	before := w.linesBefore(from)
	added, _ := workflow.Difference(before, w.linesBefore(i))
	// A select's text has its options.
	if at := slices.Index(before, v.Text); at >= 0 && w.deeds[from].kind() == "choice" {
		before = slices.Delete(before, at, at+1)
	}
	return slices.ContainsFunc(before, isElements) && !slices.ContainsFunc(added, isElements)
}

// linesBefore are the lines of text that were showing when a deed began.
func (w *draft) linesBefore(i int) []string {
	var came, gone []string
	end := len(w.events)
	if i < len(w.deeds) {
		end = w.deeds[i].position
	}
	for _, e := range w.events[:end] {
		came, gone = append(came, e.Added...), append(gone, e.Removed...)
	}
	showing, _ := workflow.Difference(gone, came)
	return showing
}

// forgetChangedDetails keeps a record from being known by what the task itself changes in it.
func (w *draft) forgetChangedDetails() {
	last, lines := w.deeds[len(w.deeds)-1], w.linesBefore(len(w.deeds))
	isShown := func(text string) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	}
	for i, step := range w.Steps {
		t := step.Target
		if t == nil || len(t.Row) == 0 || !slices.Contains(lines, t.Row[0]) ||
			!workflow.IsSamePage(w.deeds[i].URL, cmp.Or(last.arrived, last.URL)) {
			continue
		}
		// A page that shows none of several is not the list.
		kept := slices.DeleteFunc(slices.Clone(t.Details), func(text string) bool { return !isShown(text) })
		if len(kept) > 0 || len(t.Details) == 1 {
			t.Details = kept
		}
	}
}

// forgetChangedTitles keeps a control from being known by a heading that the task itself replaces with a value.
func (w *draft) forgetChangedTitles() {
	for i, write := range w.deeds {
		if write.writes == 0 || write.moved() {
			continue
		}
		before, after := w.linesBefore(i), w.linesBefore(i+1)
		added, gone := workflow.Difference(before, after)
		showsValue := slices.ContainsFunc(w.values, func(v match.Value) bool { return slices.Contains(added, v.Text) })
		for _, step := range w.Steps[:i+1] {
			t := step.Target
			// A form that has gone has taken its heading with it.
			hasStayed := t != nil && t.Name != "" && !t.Dialog && write.uses(after)
			if showsValue && hasStayed && t.Apart != "caption" && slices.Contains(gone, t.Within) {
				t.Within = ""
			}
		}
	}
}

// onlyFinds reports whether a value was entered in a search box on the way to a deed. A field that is called so may be a quantity's.
func (w *draft) onlyFinds(entry, later int) bool {
	acted := func(d *deed) bool { return d.submit || d.hadEffect() }
	return isSearchBox(sightOf(w.deeds[entry])) && (entry >= later || slices.ContainsFunc(w.deeds[entry:later], acted))
}
