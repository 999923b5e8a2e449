package forms

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"architect-tool/engine"
)

// mostLines is how many fields of each kind the text of a reply names. The result has them all.
const mostLines = 80

type autofillResult struct {
	Filled    []Filled `json:"filled"`
	Left      []Left   `json:"left"`
	Missing   []string `json:"missing,omitempty" doc:"The required fields that are still open."`
	Pages     int      `json:"pages" doc:"How many pages with fields it saw."`
	MorePages bool     `json:"more_pages,omitempty" doc:"It stopped before the last page."`
	Submitted bool     `json:"submitted"`

	// ending says how it stopped, or what sending the form caused.
	ending string
	// mayBeSent says that something happened after which "Not submitted" could be untrue.
	mayBeSent bool
}

func (r *autofillResult) Text() string {
	var filled, had []string
	for _, one := range r.Filled {
		line := fmt.Sprintf("%s %.80q = %.80q", one.Ref, one.Label, one.Value)
		if one.Source == "model" {
			line += fmt.Sprintf(" (the model chose the answer %q: check it)", one.Answer)
		}
		if len(one.NotOffered) > 0 {
			line += fmt.Sprintf(" (it does not offer %.120q)", strings.Join(one.NotOffered, ", "))
		}
		filled = append(filled, line)
	}
	var left []string
	for _, one := range r.Left {
		switch {
		case one.Reason == filledAlready:
			had = append(had, fmt.Sprintf("%.60q", one.Label))
		case one.Required:
			left = append(left, fmt.Sprintf("%s %.120q required: %s", one.Ref, one.Label, one.Reason))
		default:
			left = append(left, fmt.Sprintf("%s %.120q: %s", one.Ref, one.Label, one.Reason))
		}
	}
	lines := slices.Concat([]string{fmt.Sprintf("Filled %d:", len(filled))}, some(filled))
	if len(filled) == 0 {
		lines = []string{"Filled nothing."}
	}
	if len(left) > 0 {
		lines = slices.Concat(lines, []string{fmt.Sprintf("Left %d:", len(left))}, some(left))
	}
	if len(had) > 0 {
		lines = append(lines, "Left as they were filled already: "+strings.Join(some(had), ", "))
	}
	if !r.Submitted && !r.mayBeSent {
		lines = append(lines, "Not submitted.")
	}
	return strings.TrimSpace(strings.Join(append(lines, r.ending), "\n"))
}

func (r *autofillResult) noteMissing(field *decision) {
	if field.Required && !field.form.Aside {
		r.Missing = append(r.Missing, field.title())
	}
}

func some(lines []string) []string {
	if len(lines) > mostLines {
		return append(lines[:mostLines:mostLines], fmt.Sprintf("… and %d more", len(lines)-mostLines))
	}
	return lines
}

// mainForm is the form of a page that got the most answers, or else had the most already.
type mainForm struct {
	// ref and selector are those of the form, or of a field in it.
	ref, selector string
	// missing are the required fields that it lacks.
	missing   []string
	isUnclear bool
}

// record adds a page to the result. last is the latest look at it, which is stale if it came before the last attempt.
func (f *filling) record(last, tried []*decision, stale bool) {
	weights := map[*engine.Form]int{}
	var open []*decision
	for _, now := range last {
		attempt := find(tried, now)
		f.earlier[now.rival] = now.rival != ""
		isRefused := attempt != nil && !stale && now.Invalid != ""
		switch {
		case isRefused:
			now.reason = fmt.Sprintf("It now holds the answer, which the page refuses: %q", now.Invalid)
		case attempt != nil && !stale && attempt.wasReplacedIn(now):
			now.reason = fmt.Sprintf("The page changed it to %.80q.", now.Value)
		case attempt != nil && attempt.reason == "" && (stale || now.mayHoldAnswer()), attempt != nil && now.Filled && now.Value == attempt.shown:
			attempt.Ref = now.Ref
			f.result.Filled = append(f.result.Filled, attempt.filled())
			weights[now.form] += len(last)
			continue
		case attempt != nil:
			now.reason = cmp.Or(attempt.reason, "The page emptied it again.")
		case now.Filled:
			weights[now.form]++
		default:
			now.reason = cmp.Or(now.reason, "The page kept changing before it could be filled.")
		}
		f.result.Left = append(f.result.Left, now.left())
		if isRefused || attempt != nil && attempt.isRefused || now.Required && !now.Locked && !now.Filled {
			open = append(open, now)
			f.result.noteMissing(now)
		}
	}
	// What has gone from the page since it was filled has still had its answer.
	for _, attempt := range tried {
		if attempt.reason == "" && find(last, attempt) == nil {
			f.result.Filled = append(f.result.Filled, attempt.filled())
		}
	}
	if f.main = (mainForm{}); len(last) > 0 {
		f.result.Pages++
		f.main = mainOf(last, open, weights)
	}
}

// wasReplacedIn reports whether the field now has another of its options than the one that was chosen.
func (d *decision) wasReplacedIn(now *decision) bool {
	isOption := func(label string) bool {
		return slices.ContainsFunc(now.Options, func(o engine.FormOption) bool { return o.Label == label })
	}
	return d.reason == "" && now.Value != d.shown && isOption(now.Value) && isOption(d.shown)
}

// mayHoldAnswer is true of a filled field, and of one whose answer may look just like none.
func (d *decision) mayHoldAnswer() bool {
	switch d.Type {
	case "select":
		return d.Value != ""
	case "checkbox":
		return d.Filled || d.shown != "true"
	}
	return d.Filled || d.Clicks || d.Type == "range" || d.Type == "color" || d.Type == "file"
}

func mainOf(all, open []*decision, weights map[*engine.Form]int) mainForm {
	if central := slices.DeleteFunc(slices.Clone(all), func(d *decision) bool { return d.form.Aside }); len(central) > 0 {
		all = central
	}
	best := slices.MaxFunc(all, func(a, b *decision) int { return weights[a.form] - weights[b.form] })
	// Of "Sign in" and "Register", the one that takes more answers need not be the one that is meant.
	isRival := func(d *decision) bool {
		isAnswered := d.answer != nil || d.Filled && d.wording.isKnown()
		isAlike := d.form.Ref != "" && d.form.Frame == best.form.Frame && (isAnswered || len(d.form.Fields) > len(best.form.Fields))
		return d.form != best.form && (isAlike || weights[d.form] == weights[best.form])
	}
	main := mainForm{ref: cmp.Or(best.form.Ref, best.Ref), selector: cmp.Or(best.form.Selector, best.Selector, best.Ref), isUnclear: best.form.Aside || slices.ContainsFunc(all, isRival)}
	for _, d := range open {
		if d.form == best.form {
			main.missing = append(main.missing, fmt.Sprintf("%.80q", d.title()))
		}
	}
	return main
}
