package engine

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Condition is what to wait for: any of a selector, a text and an address.
type Condition struct {
	Selector  *Selector
	Text, URL string
	// State is visible, hidden, attached, detached or enabled.
	State string
}

func (c Condition) absent() bool { return c.State == "hidden" || c.State == "detached" }

// WaitFor waits until the condition holds, and reports what happened meanwhile. If it never does,
// the report is the page as it stands.
func (p *Page) WaitFor(ctx context.Context, condition Condition, timeout time.Duration) (*Report, error) {
	until := within(ctx, timeout)
	p.silent = true
	for {
		bounded, cancel := context.WithDeadline(ctx, until.Add(min(timeout/4, 500*time.Millisecond)))
		seen, holds, err := p.check(bounded, condition)
		late := bounded.Err() != nil
		cancel()
		if err != nil && (!late || ctx.Err() != nil) {
			return p.report(nil, nil), p.explain(err)
		}
		if holds {
			return p.waited(ctx, seen)
		}
		if time.Now().After(until) {
			break
		}
		if err := pause(ctx, 50*time.Millisecond); err != nil {
			return nil, err
		}
	}
	message := fmt.Sprintf("What was awaited did not come about in %s.", timeout)
	if p.unsearched > 0 {
		message = fmt.Sprintf("What was awaited was not seen in %s. %s", timeout, p.unsearchedNote())
	}
	p.budget = min(p.budget, 600)
	bounded, cancel := context.WithDeadline(ctx, within(ctx, 2*time.Second))
	defer cancel()
	instead, _ := p.Read(bounded, nil, false)
	return instead, fail(Timeout, "This is what the page shows instead:", "%s", message)
}

func (p *Page) waited(ctx context.Context, seen string) (*Report, error) {
	outline, err := p.lookAfter(ctx, nil)
	r := p.report(outline, nil)
	r.Say("%s", seen)
	return r, p.explain(err)
}

func (p *Page) check(ctx context.Context, c Condition) (seen string, holds bool, err error) {
	if err := p.awaitDocument(ctx); err != nil {
		return "", false, err
	}
	if url := p.Info().URL; c.URL != "" && MatchURL(c.URL, url) == c.absent() {
		return "", false, nil
	} else if c.URL != "" {
		seen = "The tab is at " + clip(url, mostURL)
	}
	if c.Text != "" {
		shown, err := askShown[bool](ctx, p, "showsText", arguments{"text": c.Text})
		if err != nil || slices.ContainsFunc(shown, func(a answered[bool]) bool { return a.value }) == c.absent() {
			return "", false, err
		}
		if c.absent() && p.unsearched > 0 {
			return "", false, nil
		}
		if seen = "The text is on the page."; c.absent() {
			seen = "The text is not on the page."
		}
	}
	if c.Selector == nil {
		return seen, true, nil
	}
	return p.checkElement(ctx, *c.Selector, c.State)
}

func (p *Page) checkElement(ctx context.Context, selector Selector, state string) (seen string, holds bool, err error) {
	var found matches
	if !selector.IsRef() {
		found, err = p.search(ctx, selector)
	} else if target, unknown := p.elementOf(selector.ref); unknown == nil {
		var now described
		if now, err = ask[described](ctx, p, target.world, "describe", arguments{"id": target.id}); KindOf(err) == RefStale {
			err = p.catchUp(ctx, "refresh")
			if now, _ = ask[described](ctx, p, target.world, "describe", arguments{"id": target.id}); now.Line.ID == 0 {
				now = described{}
			}
		}
		if now.Line.Bounds = nil; now.Visible {
			found = matches{visible: 1, firstVisible: []match{{target, now.Line}}}
		} else if now.Line.ID != 0 {
			found.hidden = 1
		}
	}
	switch state {
	case "hidden":
		holds = found.visible+p.unsearched == 0
	case "detached":
		holds = found.visible+found.hidden+p.unsearched == 0
	case "attached":
		holds = found.visible+found.hidden > 0
	case "enabled":
		holds = slices.ContainsFunc(found.firstVisible, func(m match) bool {
			return !m.line.HasState("disabled")
		})
	default:
		state, holds = "visible", found.visible > 0
	}
	if !holds || err != nil {
		return "", false, err
	}
	return fmt.Sprintf("%s is %s.%s", selector, state, p.candidates(found.firstVisible[:min(len(found.firstVisible), 3)])), true, nil
}

// MatchURL reports whether an address contains the pattern or, if that has a *, fits it.
func MatchURL(pattern, url string) bool {
	if !strings.Contains(pattern, "*") {
		return strings.Contains(url, pattern)
	}
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `([?#].*)?$`
	matched, _ := regexp.MatchString(expression, url)
	return matched
}
