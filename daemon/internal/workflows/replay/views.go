package replay

import (
	"context"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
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

// noteWritten is told of the page on which a write has ended well, which outdates what was seen there.
func (p *Player) noteWritten(page engine.Survey, seen workflow.Seen) {
	p.views = slices.DeleteFunc(p.views, func(v view) bool { return workflow.IsViewOf(v.url, page.URL) })
	p.noteView(page)
	if p.held, p.previewed = nil, ""; len(seen.Views) > 0 {
		p.told = append(workflow.Without(p.told[max(0, len(p.told)-mostTold):], seen.Lasting), seen.Lasting...)
	}
}

// viewsOf are the texts that the page at an address had before the step in hand, without what earlier writes brought up.
func (p *Player) viewsOf(address string) (texts []string) {
	for _, v := range slices.Compact(append(slices.Clone(p.views), view{p.before.URL, p.before.Text})) {
		if v.text != "" && workflow.IsViewOf(v.url, address) {
			texts = append(texts, strings.Join(workflow.Without(workflow.Lines(v.text), p.told), "\n"))
		}
	}
	return texts
}

// nextWrite is the index of the step that next writes, with its outcome as it was shown.
func (p *Player) nextWrite(index int) (int, workflow.Outcome) {
	for at, step := range p.Flow.Steps[index:] {
		if len(step.Outcomes) > 0 && !setsValue(step) {
			return index + at, step.Outcomes[0]
		}
	}
	return index, workflow.Outcome{}
}

// preview looks, in a tab of its own, at the list to which the next write will lead. It does so before the form is loaded
// where it can, since a site may void a form's token with each page that it serves.
func (p *Player) preview(ctx context.Context, call *action.Call, index int) {
	at, outcome := p.nextWrite(index)
	if outcome.Landing == nil || at > index && leadByValue(p.Flow.Steps[:at]) {
		return
	}
	list := outcome.Landing.List
	if tab := p.engines[p.tabID(p.Flow.Steps[at].Tab)]; at == index && tab != nil {
		list = outcome.Landing.ListFor(tab.Info().URL)
	}
	opensIt := func(step workflow.Step) bool { return step.Params["url"] == list }
	if list == p.previewed || slices.ContainsFunc(p.views, func(v view) bool { return v.url == list }) ||
		slices.ContainsFunc(p.Flow.Steps[max(index-1, 0):at], opensIt) {
		return
	}
	p.previewed = list
	// A list that cannot be read is only not known.
	if page, err := p.readAside(ctx, call, list); err == nil {
		p.noteView(page)
	}
}

func (p *Player) readAside(ctx context.Context, call *action.Call, address string) (page engine.Survey, err error) {
	tab, err := session.Of(call).OpenBehind(ctx)
	if err != nil {
		return page, err
	}
	defer call.Step(context.WithoutCancel(ctx), "tabs", map[string]any{"op": "close", "tab": tab})
	if err := call.Step(ctx, "navigate", map[string]any{"url": address, "tab": tab, "max_tokens": unreadTokens}).Err(); err != nil {
		return page, err
	}
	return p.atRest(ctx, nil, func(use pageUse) error { return p.replays.Pages.Look(ctx, call, tab, use) })
}

// noteHeld keeps what a field holds before a step sets it. A value that was there already need not come to show.
func (p *Player) noteHeld(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) {
	ref, _ := params["selector"].(string)
	selector, err := engine.ParseSelector(ref)
	if _, outcome := p.nextWrite(max(p.Step-1, 0)); err != nil || len(outcome.Adds) == 0 || step.Action != "type" && step.Action != "select" {
		return
	}
	_ = p.With(ctx, call, step.Tab, func(ctx context.Context, page *engine.Page) error { // What cannot be read is taken to be new.
		held, err := page.Extract(ctx, selector)
		p.held = append(p.held, match.Fold(held))
		return err
	})
}

// isHeld reports whether the form had a value before the run entered it.
func (p *Player) isHeld(value string) bool { return value == "" || slices.Contains(p.held, match.Fold(value)) }

// growth tells what a page has more often than it had in any earlier view. What its messages name does not count.
type growth struct {
	now      engine.Survey
	views    []string
	messages []string
}

func (g growth) has(text string) bool {
	times := count(g.now, text) - count(engine.Survey{Text: strings.Join(g.messages, "\n")}, text)
	return len(g.views) > 0 && !slices.ContainsFunc(g.views, func(view string) bool { return count(engine.Survey{Text: view}, text) >= times })
}

// unadded is a value that the shown write added to its page, if this one has added none of its own.
func (p *Player) unadded(shown workflow.Outcome, grown growth) string {
	for _, placeholder := range shown.Adds {
		if value := p.known().Text(placeholder); len(grown.views) > 0 && !p.isHeld(value) {
			if slices.ContainsFunc(p.namedValues(), func(v match.Value) bool { return grown.has(v.Text) }) {
				break
			}
			return value
		}
	}
	return ""
}
