package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// A write is judged against the page that it leads to, as that was before.

// A run keeps so many of its pages in mind, and so many lines of their messages.
const mostViews, mostTold = 8, 40

// view is the text of the page at an address.
type view struct{ url, text string }

// noteView keeps the fullest state of a page, since a list may be filtered or half loaded when a step begins.
func (p *Player) noteView(page engine.Survey) {
	fullest := view{page.URL, page.Text}
	if at := slices.IndexFunc(p.views, func(v view) bool { return v.url == page.URL }); at >= 0 {
		if len(p.views[at].text) > len(page.Text) {
			fullest = p.views[at]
		}
		p.views = slices.Delete(p.views, at, at+1)
	}
	p.views = append(p.views[max(0, len(p.views)+1-mostViews):], fullest)
}

// noteWritten is told of a write that has ended well. One that had a value may have put it on any page.
func (p *Player) noteWritten(shown workflow.Outcome, page engine.Survey, seen workflow.Seen) {
	hadValue := !shown.Proved && shown.HasValues()
	p.views = slices.DeleteFunc(p.views, func(v view) bool { return hadValue || workflow.IsViewOf(v.url, page.URL) })
	p.noteView(page)
	p.held, p.previewed = nil, preview{}
	if len(seen.Views) > 0 {
		p.told = append(workflow.Without(p.told[max(0, len(p.told)-mostTold):], seen.Lasting), seen.Lasting...)
	}
}

// forgetViews is for a pause, in which the person may have signed in, or made the write themselves.
func (p *Player) forgetViews(told guidance) {
	if told.skip && isJudged(p.current()) {
		p.views, p.held = nil, nil
	}
	if isChecked := p.Sent && isJudged(p.current()) && !told.retry && !told.skip; !isChecked {
		p.previewed = preview{}
	}
}

// untold is a page's text without what earlier writes brought up.
func (p *Player) untold(text string) string {
	if len(p.told) == 0 {
		return text
	}
	return strings.Join(workflow.Without(workflow.Lines(text), p.told), "\n")
}

// viewsOf are the texts that the page at an address had before the step in hand.
func (p *Player) viewsOf(address string) (texts []string) {
	for _, v := range slices.Compact(append(slices.Clone(p.views), view{p.before.URL, p.before.Text})) {
		if v.text != "" && workflow.IsViewOf(v.url, address) {
			texts = append(texts, p.untold(v.text))
		}
	}
	return texts
}

// nextWrite is the index of the step that next writes, with its outcome as it was shown.
func (p *Player) nextWrite(index int) (int, workflow.Outcome) {
	for at, step := range p.Flow.Steps[index:] {
		if isJudged(step) {
			return index + at, step.Outcomes[0]
		}
	}
	return index, workflow.Outcome{}
}

// noteHeld keeps what a field holds before a step first sets it. A value that was there already need not come to show.
func (p *Player) noteHeld(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) {
	_, outcome := p.nextWrite(max(p.Step-1, 0))
	_, isKnown := p.held[p.Step]
	isKept := slices.ContainsFunc(outcome.Proofs, func(proof workflow.Proof) bool { return proof.Kind == "kept" })
	matters := len(outcome.Adds) > 0 || outcome.NewRow != nil || isKept || step.NeedsAwaited()
	if isKnown || !matters || step.Action != "type" && step.Action != "select" {
		return
	}
	var held string
	if selector, err := engine.ParseSelector(fmt.Sprint(params["selector"])); err == nil {
		_ = p.With(ctx, call, step.Tab, func(ctx context.Context, page *engine.Page) (err error) { // What cannot be read is taken to be new.
			held, err = page.Extract(ctx, selector)
			return err
		})
	}
	if p.held == nil {
		p.held = map[int]string{}
	}
	p.held[p.Step] = match.Fold(held)
}

func (p *Player) heldByVariable() map[string]string {
	held := map[string]string{}
	for number, old := range p.held {
		if number > 0 && number <= len(p.Flow.Steps) {
			held[enteredBy(p.Flow.Steps[number-1])] = old
		}
	}
	return held
}

// noteData keeps how a form's fields and a page's signs stand as a write is sent, if it is to be judged by them.
func (p *Player) noteData(ctx context.Context, call *action.Call, step workflow.Step) {
	needsIt := func(proof workflow.Proof) bool { return slices.Contains([]string{"box", "kept", "sign"}, proof.Kind) }
	p.dataBefore = nil
	if len(step.Outcomes) == 0 || !slices.ContainsFunc(step.Outcomes[0].Proofs, needsIt) || step.Action == "handle_dialog" {
		return
	}
	_ = p.With(ctx, call, step.Tab, func(ctx context.Context, page *engine.Page) error { // What cannot be read speaks against nothing.
		data, err := page.Data(ctx)
		if err == nil {
			p.dataBefore = &data
		}
		return err
	})
}

// hasGained reports whether a page has a text more often than in each of its earlier views.
func hasGained(now string, views []string, text string) bool {
	times := count(engine.Survey{Text: now}, text)
	return len(views) > 0 && !slices.ContainsFunc(views, func(view string) bool { return count(engine.Survey{Text: view}, text) >= times })
}

// owed are the values that a list should gain, as it did when the write was shown.
func (p *Player) owed(shown workflow.Outcome) []string {
	return slices.DeleteFunc(p.valuesOf(shown.Adds), func(value string) bool { return p.heldAll([]string{value}) })
}

// hasNewRow reports whether a page is longer than an earlier view, or has a row that pushed another out. An age changes by itself.
func hasNewRow(now, records, view string) bool {
	added, gone := workflow.Difference(workflow.Lines(view), workflow.Lines(now))
	return len(added) > len(gone) || slices.ContainsFunc(workflow.Among(added, workflow.Lines(records)), func(line string) bool {
		return !listing.IsAge(line)
	})
}

// unadded says why a list is not known to have gained what the shown write added, or gives "".
// One value is enough, since a new row may push out an older one, but the others must be there.
func (p *Player) unadded(shown workflow.Outcome, seen workflow.Seen, records string) string {
	values, now, views := p.owed(shown), p.untold(seen.Text), seen.Views
	// A list may cut a long text short.
	missing := slices.IndexFunc(values, func(value string) bool {
		start := fmt.Sprintf("%.8s", match.Fold(value))
		return !strings.Contains(match.Fold(now), start) && count(engine.Survey{Text: now}, value)+workflow.CutShort(now, value) == 0
	})
	switch {
	case len(values) == 0 && !shown.Lengthens, len(views) == 0 && !p.previewed.failed:
		return ""
	case missing >= 0:
		return fmt.Sprintf("The page does not show %.80q.", values[missing])
	case len(views) == 0:
		return "The list could not be read beforehand, so a new row cannot be told from an older one."
	case len(values) == 0 && slices.ContainsFunc(views, func(view string) bool { return !hasNewRow(now, records, view) }):
		return "The list has no new row, as it had when it was shown."
	case len(values) == 0, slices.ContainsFunc(values, func(value string) bool { return hasGained(now, views, value) }):
		return ""
	}
	// The new row may have pushed out one with the same value.
	found := workflow.ListingOf(seen.Stored.Lists, values)
	if !slices.ContainsFunc(views, func(view string) bool { return !found.HasGained(view, workflow.Lines(now)) }) {
		return ""
	}
	return fmt.Sprintf("The page shows %.80q no more often than it did before.", values[0])
}
