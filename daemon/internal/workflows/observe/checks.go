package observe

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

const (
	mostSigns = 4
	// shortNews is the most lines that only tell how a step went.
	shortNews = 3
)

// Some icon fonts draw a picture in place of its name, such as check_box.
var iconPattern = regexp.MustCompile(`^[a-z]+(_[a-z]+)+$`)

func sightOf(d *deed) engine.Sight {
	if d.Encounter == nil {
		return engine.Sight{}
	}
	return d.Sight
}

// checksOf is what the demonstration showed to hold after a step. What happened to the person's own
// data must happen again. The page's own wording may be redesigned, so it gives only signs.
func (w *draft) checksOf(i int) []workflow.Check {
	d, next := w.deeds[i], &deed{}
	if i+1 < len(w.deeds) {
		next = w.deeds[i+1]
	}
	if len(d.drafts) > 0 {
		return []workflow.Check{{Kind: "no_request_fails"}}
	}
	// Entering a value is checked by reading it back, and a question by being asked.
	onlyEnters := d.isUnsentFill() && !d.Caret && d.writes == 0
	if slices.Contains([]string{"navigate", "hover", "point", "copy"}, d.Type) || onlyEnters || w.Steps[i].Optional || next.Type == "dialog" {
		return nil
	}
	// What the pointer brought up on its way to the next step is no effect of this one.
	if next.Type == "hover" && d.writes == 0 && !d.moved() {
		d.hovered = slices.Concat(d.added, d.removed)
	} else if next.Type == "hover" && i+2 < len(w.deeds) {
		name := sightOf(w.deeds[i+2]).Name
		d.hovered = slices.Concat(d.hovered, d.removed, slices.DeleteFunc(slices.Clone(d.added), func(line string) bool {
			return !strings.Contains(line, name) && !strings.Contains(line, next.Sight.Name)
		}))
	}
	// Which options a list offers, and so takes away again, differs from day to day.
	if w.isChoice(i) {
		d.hovered = slices.Concat(d.hovered, w.deeds[i-1].added)
	}
	var checks []workflow.Check
	opensList := next.Encounter != nil && sightOf(d).Role == "combobox" && w.isChoice(i+1)
	// That a list offers what was typed elsewhere is chance.
	// A field is read back. Whether its value shows elsewhere too may wait for the focus to leave.
	if isReadBack := d.isUnsentFill() && !d.Caret; !isReadBack && (!opensList || !d.isPress() || d.writes > 0) {
		checks = w.dataChecks(i)
	}
	signs, isTold := w.signsOf(i, next)
	// Where a list is loaded anew with other rows, the picked one may have gone by chance.
	told, namesRecord := w.linkChecks(i)
	if namesRecord && len(workflow.Without(d.listed, d.removed)) > 0 {
		checks = slices.DeleteFunc(checks, func(c workflow.Check) bool { return c.Kind == "text_disappears" })
	}
	sets := d.Type == "check" || d.Type == "upload" || d.isUnsentFill()
	switch outcomes := w.Steps[i].Outcomes; {
	case len(told) > 0:
		checks = append(checks, told...)
	case d.writes > 0 && len(outcomes) > 0 && (len(outcomes[0].Says) > 0 || outcomes[0].Proved):
		// Its outcome is the proof.
	case len(outcomes) > 0 && (len(outcomes[0].Row) > 0 || outcomes[0].MovesNumber()) && !isTold:
		// So it is where the row tells, and the rest of the page is other rows'.
	case d.writes == 0 && d.moved() && len(checks) == 0 && w.soughtBy(i) != "":
		// The rest of the page is the record's.
		checks = []workflow.Check{{Kind: "text_present", Value: w.soughtBy(i)}}
	case isTold && !slices.ContainsFunc(checks, func(c workflow.Check) bool { return c.Sign }):
		checks = append(checks, signs...)
	case len(checks) > 0 || sets:
	case strings.HasSuffix(d.Key, "Tab") && d.writes == 0 && !d.moved():
		// What leaving a field closes, a run may never have opened.
	case (next.Fresh || opensList) && d.writes == 0 && !d.moved() && next.Type != "hover":
		// The next step's target is the proof.
	case w.findsNext(i):
		// So it is after a search, which takes other rows away for each value.
	case len(signs) > 0 && (d.writes == 0 || signs[0].Kind != "text_disappears"):
		// That words went is no proof of a write: a form goes away when it is dropped too.
		checks = signs
	case d.writes > 0:
		checks = []workflow.Check{{Kind: "request_succeeds"}}
	case d.reacted() && sightOf(d).Role != "generic" && (d.changedText() || !w.isChoice(i)):
		checks = []workflow.Check{{Kind: "page_reacts"}}
	}
	if d.writes > 0 {
		checks = append(checks, workflow.Check{Kind: "no_request_fails"})
	}
	return checks
}

// soughtBy is the variable by which a deed opened a page that shows it, whether it sent the value or pressed it. It may be "".
func (w *draft) soughtBy(i int) string {
	d, target := w.deeds[i], w.Steps[i].Target
	for _, v := range slices.Backward(w.values) {
		placeholder, at := "{{"+v.Name+"}}", w.entered[v.Name]
		isSent := at == i && d.submit || at == i-1 && d.Key == "Enter"
		isPressed := target != nil && (target.Text() == placeholder || target.Role != "button" && strings.Contains(target.Name, placeholder))
		if (isSent || isPressed) && workflow.IsTelling(v.Text) && slices.ContainsFunc(w.linesBefore(i+1), v.IsIn) {
			return placeholder
		}
	}
	return ""
}

// dataChecks are about the values that were entered, and the row that was picked.
func (w *draft) dataChecks(i int) (checks []workflow.Check) {
	d := w.deeds[i]
	added, removed := match.Words(strings.Join(d.added, "\n")), match.Words(strings.Join(d.removed, "\n"))
	growth := func(text string) int {
		return workflow.Occurrences(added, text) - workflow.Occurrences(removed, text)
	}
	stays := workflow.IsSamePage(d.URL, d.arrived) && !w.isChoice(i) && !w.takesSuggestion(i)
	var shown []workflow.Check
	for _, v := range w.values {
		// A short number is on many a page, and a longer one is often printed another way.
		// But what is typed at the caret cannot be read back, so nothing else shows that it was taken.
		entry := w.deeds[w.entered[v.Name]]
		if !workflow.IsTelling(v.Text) && !entry.Caret || entry.kind() != "text" && entry.Type != "dialog" {
			continue
		}
		check := workflow.Check{Kind: "text_present", Value: "{{" + v.Name + "}}"}
		// What a search finds may be drawn, and drawn anew, during any step after it.
		isFound := d.writes == 0 && i+1 < len(w.deeds) && w.entered[v.Name] <= i && w.searched(w.entered[v.Name], i+1) &&
			slices.ContainsFunc(w.linesBefore(i+1), v.IsIn)
		if n := growth(v.Text); n < 0 && stays && w.wasListed(v, i) && !w.writesCell(i) && (!isFound || !w.Steps[i].LeadsOn) {
			checks = append(checks, workflow.Check{Kind: "text_disappears", Value: check.Value, By: -n})
		} else if n > 0 && !w.comesBack(v, i) {
			mayHaveShown := func(d *deed) bool { return d.submit || d.Type == "click" && d.kind() == "press" && d.hadEffect() }
			if stays && !isFound && !slices.ContainsFunc(w.deeds[w.entered[v.Name]:i], mayHaveShown) {
				check.Kind = "text_appears"
			}
			if check.Kind == "text_appears" && w.onlyAddsRow(i) {
				check.By = 1
			}
			shown = append(shown, check)
		}
	}
	// A redesign may show fewer of a record's fields.
	for _, check := range shown {
		check.Sign = len(shown) > 1
		checks = append(checks, check)
	}
	for _, step := range w.Steps[max(i-1, 0) : i+1] {
		if t := step.Target; t != nil && len(t.Row) > 0 && t.Picked() != "" && stays && growth(t.Row[0]) < 0 && !w.editsInPlace(i) &&
			(!t.Layout || t == w.Steps[i].Target) {
			return append(checks, workflow.Check{Kind: "text_disappears", Value: t.Row[0], By: -growth(t.Row[0])})
		}
	}
	return checks
}

// onlyAddsRow reports whether a write showed by nothing but a longer list, in which an older row may have the same value.
func (w *draft) onlyAddsRow(i int) bool {
	added, removed := workflow.Difference(w.deeds[i].removed, w.deeds[i].added)
	outcomes := w.Steps[i].Outcomes
	// Tags stand in one line.
	_, lost := workflow.Difference(match.Words(strings.Join(removed, "\n")), match.Words(strings.Join(added, "\n")))
	return len(outcomes) > 0 && len(outcomes[0].Says) == 0 && (len(added) > len(removed) || len(lost) == 0)
}

// comesBack reports whether a write showed a value only in lines that had been read before it was entered, and so by chance.
func (w *draft) comesBack(v match.Value, i int) bool {
	d := w.deeds[i]
	news := workflow.Without(d.added, w.readBefore(w.entered[v.Name]))
	return d.writes > 0 && d.moved() && !slices.ContainsFunc(news, v.IsIn)
}

// takesSuggestion reports whether a step picks what typing offered. Whether that then shows as text is up to the field.
func (w *draft) takesSuggestion(i int) bool {
	typed, target := w.deeds[i-1], w.Steps[i].Target
	return typed.isUnsentFill() && w.deeds[i].writes == 0 && target != nil && len(target.Row) == 0 && target.Varies()
}

// wasListed reports whether a value became part of the page through a step, and not by being typed into an editor.
func (w *draft) wasListed(v match.Value, before int) bool {
	entry := w.deeds[w.entered[v.Name]]
	return (entry.Encounter == nil || entry.Sight.Looks.Tag == "input" || entry.Sight.Looks.Tag == "textarea" || entry.submit) && w.entered[v.Name] < before && !w.editsInPlace(before)
}

// editsInPlace reports whether a step only moved a text into a field, which a redesign may do otherwise.
func (w *draft) editsInPlace(i int) bool {
	return i+1 < len(w.deeds) && w.deeds[i+1].Type == "fill" && w.deeds[i+1].Fresh && w.deeds[i].writes == 0
}

// messageOf is the line by which the page told how a deed went, or "". It may have gone again by the next.
func (w *draft) messageOf(i int, next *deed) string {
	d := w.deeds[i]
	if d.writes == 0 && (len(d.added) > shortNews || d.Type == "check") {
		return ""
	}
	var marked []string
	// A list that has been opened or filtered may announce its count, and a count that has changed is no message.
	if d.writes > 0 || !next.Fresh && !w.isChoice(i) && !w.findsNext(i) && (d.submit || d.isPress() && sightOf(d).Role == "button") {
		marked = w.dataAt(i).WithoutRestated(workflow.Without(d.noticed, d.hovered), workflow.Without(d.removed, d.added))
	}
	// Words only say which line is worth keeping. A run must bring up that line.
	for _, line := range slices.Backward(d.added) {
		isMessage := slices.Contains(marked, line) && !workflow.IsPassing(line) || workflow.IsConfirmation(line)
		if isMessage && !strings.Contains(line, "[hidden]") {
			return line
		}
	}
	return ""
}

// signsOf are the page's own words and address after a deed. isTold says that they are its message.
func (w *draft) signsOf(i int, next *deed) (signs []workflow.Check, isTold bool) {
	d, values := w.deeds[i], w.values
	sign := func(kind, value string) {
		check := workflow.Check{Kind: kind, Value: value, Sign: true}
		if !slices.Contains(signs, check) && len(signs) < mostSigns {
			signs = append(signs, check)
		}
	}
	own := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			// "Norway" is data too, where it was found by typing "Norw".
			isData := listing.IsAge(line) || slices.ContainsFunc(values, func(v match.Value) bool {
				return len(v.Text) >= 3 && strings.Contains(match.Fold(line), match.Fold(v.Text))
			})
			return isData || len(line) > 80 || len(line) < 3 || strings.ContainsFunc(line, unicode.IsDigit) || !strings.ContainsFunc(line, unicode.IsLetter) ||
				match.Generalise(line, values) != line || strings.Contains(line, "{{") || strings.Contains(line, "[hidden]") || iconPattern.MatchString(line) || workflow.IsPassing(line) || slices.Contains(d.hovered, line)
		})
	}
	added, removed := workflow.Difference(d.removed, d.added)
	place := newPlace(d.URL, d.arrived, values)
	if message := w.messageOf(i, next); w.dataAt(i).Wording(message) != "" {
		sign("page_says", w.dataAt(i).Wording(message))
		// One that goes with its page may be gone before a run can read it.
		if place != "" && slices.Contains(d.removed, message) {
			sign("url_includes", place)
		}
		return signs, true
	}
	if place != "" {
		sign("url_includes", place)
	}
	for _, line := range own(added) {
		sign("text_present", line)
	}
	// An error page takes the old words away too, so these count only where there is nothing else.
	if len(signs) == 0 {
		for _, line := range own(removed) {
			sign("text_disappears", line)
		}
	}
	return signs, false
}

// newPlace is the last word of the new address that the old one lacks and that is not data.
func newPlace(from, to string, values []match.Value) string {
	for _, word := range slices.Backward(strings.FieldsFunc(to, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '%' })) {
		isData := slices.ContainsFunc(values, func(v match.Value) bool { return strings.Contains(match.Fold(v.Text), match.Fold(word)) })
		if len(word) > 2 && !strings.ContainsFunc(word, unicode.IsDigit) && !isData && !strings.Contains(strings.ToLower(from), strings.ToLower(word)) {
			return word
		}
	}
	return ""
}
