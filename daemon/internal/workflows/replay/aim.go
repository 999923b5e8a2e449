package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

const (
	// stillFor is how long a page that is not at work, and does not change, is given to come round.
	stillFor    = 2500 * time.Millisecond
	pollEvery   = 40 * time.Millisecond
	mostScrolls = 300
)

func pause(ctx context.Context) error {
	select {
	case <-time.After(pollEvery):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// patience waits for a page for as long as it is at work, up to a step's timeout.
type patience struct {
	until, stillSince time.Time
	still             time.Duration
	lines             int
}

func (p *Player) patience(until time.Time) *patience {
	return &patience{until: until, stillSince: time.Now(), still: min(stillFor, p.Timeout/3)}
}

// wait pauses, or reports that there is no more to wait for.
func (w *patience) wait(ctx context.Context, page engine.Survey) bool {
	if lines := len(workflow.Lines(page.Text)); page.Busy || lines != w.lines {
		w.stillSince, w.lines = time.Now(), lines
	}
	return time.Now().Before(w.until) && time.Since(w.stillSince) < w.still && pause(ctx) == nil
}

// tabID is the id of the run's tab of that number. A popup that has not come is the tab before it,
// since a redesign may show in place what it showed in a window.
func (p *Player) tabID(number int) string {
	return p.Tabs[min(number, len(p.Tabs)-1)]
}

// FindPopups adds the tabs that the run's own have opened.
func (p *Player) FindPopups() {
	known := len(p.Tabs)
	for i := 0; i < len(p.Tabs); i++ {
		if tab := p.engines[p.Tabs[i]]; tab != nil {
			for n, id := range tab.Popups() {
				if (i > 0 || n >= p.earlierPopups) && !slices.Contains(p.Tabs, id) && !slices.Contains(p.retired, id) {
					p.Tabs = append(p.Tabs, id)
				}
			}
		}
	}
	if len(p.Tabs) > known {
		_ = p.Save(p.Position) // So that no other run takes them. The next step saves them again.
	}
}

type pageUse = func(context.Context, *engine.Page) error

// With lends one of the run's pages.
func (p *Player) With(ctx context.Context, call *action.Call, tab int, use pageUse) error {
	p.FindPopups()
	return p.replays.Pages.Look(ctx, call, p.tabID(tab), func(ctx context.Context, page *engine.Page) error {
		if p.engines == nil {
			p.engines, p.earlierPopups = map[string]*engine.Tab{}, len(page.Popups())
		}
		if known := p.engines[page.ID]; known != nil && known != page.Tab {
			p.pageLost = true
			return unsure("The tab was lost and opened again, so what had been entered is gone.")
		}
		p.engines[page.ID] = page.Tab
		return use(ctx, page)
	})
}

// look surveys a page.
func (p *Player) look(ctx context.Context, call *action.Call, tab int) (now pageState, err error) {
	err = p.With(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
		now.requests = page.Requested()
		now.Survey, err = page.Survey(ctx, nil)
		return err
	})
	return now, err
}

// aim gives a step's parameters, with the elements that it means. It gives none for a step that is passed over.
func (p *Player) aim(
	ctx context.Context, call *action.Call, step workflow.Step, told guidance, until time.Time,
) (params map[string]any, err error) {
	params, p.outcome, p.otherAnswer, p.bold, p.reworded = p.paramsOf(step), nil, nil, told.byModel, nil
	if step.Target != nil && step.Target.PicksRow() {
		p.pick = nil // If the person does this step, an earlier row must not answer for theirs.
	}
	if err := p.errUnread(step); err != nil {
		return nil, err
	}
	defer p.noteRead()
	switch {
	case told.selector != "":
		params["selector"], err = p.study(ctx, call, step, told)
	case p.errQuestion(step) != nil:
		return nil, p.errQuestion(step)
	case step.Target != nil && step.Target.Kind == "dialog":
		err = p.awaitQuestion(ctx, call, step, until)
	case step.Target != nil:
		params["selector"], err = p.find(ctx, call, step, slices.Concat([]match.Target{*step.Target}, step.Learned), until)
	case len(step.Expect)+len(step.Outcomes) == 0 && step.Action != "navigate":
		// Only its requests will be looked at.
		if unread := p.With(ctx, call, step.Tab, func(_ context.Context, page *engine.Page) error {
			p.before = pageState{engine.Survey{URL: page.Info().URL}, page.Requested()}
			return nil
		}); p.pageLost {
			err = unread
		}
	case len(step.Expect)+len(step.Outcomes) > 0:
		if now, unread := p.look(ctx, call, step.Tab); unread == nil {
			p.before = now
		} else if p.pageLost {
			err = unread
		}
	}
	if err == nil && told.selector == "" {
		err = p.keepToRow(ctx, call, step, params)
	}
	if err == nil && step.To != nil {
		params["to"], err = p.find(ctx, call, step, []match.Target{*step.To}, until)
		p.candidates, p.reworded = nil, nil // One that is chosen would be dragged, and not be the goal.
	}
	if err != nil && step.Optional && action.AsError(err).Code == action.RunHalted && !p.pageLost {
		p.candidates = nil
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return params, nil
}

// found is the outcome of one search.
type found struct {
	match.Verdict
	target    match.Target
	ref, host string
	// rowIsGone says that it is sought in a loop's row, which the page does not have.
	rowIsGone bool
	// reworded are those that a model may choose from.
	candidates, reworded []run.Candidate
}

func (f found) candidate() run.Candidate {
	return run.Candidate{Ref: f.ref, Role: f.Found.Role, Name: f.Found.Name, Place: match.Place(*f.Found)}
}

func listed(page *engine.Page, sights []engine.Sight) (all []run.Candidate) {
	for _, s := range sights {
		all = append(all, run.Candidate{Ref: page.Ref(s), Role: s.Role, Name: s.Name, Place: match.Place(s)})
	}
	return all
}

// search tries each look that a target is known by. They must not disagree.
func (p *Player) search(
	ctx context.Context, call *action.Call, tab int, targets []match.Target, stakes match.Stakes,
) (best found, err error) {
	for i, target := range targets {
		one, err := p.searchFor(ctx, call, tab, target, stakes)
		if err != nil {
			return best, err
		}
		if best.Found != nil && one.Found != nil && best.ref != one.ref && best.Bold == one.Bold {
			both := []run.Candidate{best.candidate(), one.candidate()}
			return found{Verdict: match.Verdict{Reason: "One element is like the one that was shown, and another like the one that was learned."}, candidates: both}, nil
		}
		if i == 0 || one.Found != nil && (best.Found == nil || best.Bold) {
			best = one
		}
	}
	return best, nil
}

// filled is a target with the run's values, and with the records that they have picked.
func (p *Player) filled(target match.Target) match.Target {
	if target = target.Fill(p.known().Text); target.Kind != "dialog" && target.Question == "" {
		return target
	}
	var shown, cells []string
	now := slices.Clone(p.picked)
	for _, v := range p.Flow.Variables {
		shown, now = append(shown, v.Example), append(now, p.Values[v.Name])
	}
	for _, step := range p.Flow.Steps {
		if t := step.Target; t != nil && t.Shown != nil && t.Varies() {
			for _, cell := range t.Shown.Cells {
				// A question may well have the word of the command that brought it up.
				if len(t.Row) == 0 || cell.Text != t.Name {
					cells = append(cells, cell.Text)
				}
			}
		}
	}
	return target.About(shown, cells, now)
}

func (p *Player) searchFor(ctx context.Context, call *action.Call, tab int, target match.Target, stakes match.Stakes) (found, error) {
	one := found{target: p.filled(target)}
	err := p.With(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
		p.before = pageState{requests: page.Requested()}
		if holder := p.holderOf(&target); holder != nil {
			place, _, err := p.placeOf(ctx, page, *holder)
			if one.target, one.rowIsGone = one.target.HeldTo(place), place <= 0; err != nil || one.rowIsGone {
				one.Reason = fmt.Sprintf("The row of %.80q is no longer on the page.", holder.Row.Name)
				p.before.Survey, _ = page.Survey(ctx, nil) // A page that cannot be read shows no wall.
				return err
			}
		}
		if p.before.Survey, err = page.Survey(ctx, one.target.Wanted()); err != nil {
			return err
		}
		if one.Verdict = one.target.Choose(p.before.Survey, stakes); one.Found != nil {
			one.ref, one.host = page.Ref(*one.Found), page.HostRef(*one.Found)
		}
		for _, s := range one.Candidates {
			one.host = cmp.Or(one.host, page.HostRef(s))
		}
		one.candidates, one.reworded = listed(page, one.Candidates), listed(page, one.Reworded)
		return nil
	})
	return one, err
}

// find waits for a target, reveals it if need be, and gives its ref.
func (p *Player) find(ctx context.Context, call *action.Call, step workflow.Step, targets []match.Target, until time.Time) (string, error) {
	wait, tried := p.patience(until), uncovering{hovered: map[string]bool{}, until: until}
	restBy := time.Now().Add(wait.still)
	if step.Optional {
		wait.still /= 5
	}
	for holder, hasSought := p.holderOf(&targets[0]), false; ; {
		best, err := p.searchPastEchoes(ctx, call, step, targets)
		switch {
		case err != nil:
			return "", err
		case best.rowIsGone && !hasSought && holder != nil && p.before.URL != holder.URL:
			// The tab has left the page of the row in hand.
			if err := p.open(ctx, call, holder.Index, holder.URL); err != nil {
				return "", err
			}
			hasSought = true
			continue
		case holder != nil && best.Absent && !p.before.Busy && p.mayPassOver(step):
			return "", lack{unsure("%s", best.Reason)}
		case p.before.Unsearched:
			best.Reason = "A frame of the page did not answer, so it could not be searched."
		case p.isTooSoon(step, best, restBy) && wait.wait(ctx, p.before.Survey):
			continue
		case best.Found != nil && (!best.Found.Hidden || worksHidden(best.target.Kind, best.Found.Looks.Tag)):
			p.notePick(best.target, *best.Found)
			p.bold = p.bold || best.Bold
			return best.ref, nil
		case p.uncover(ctx, call, step, best, &tried):
			wait.stillSince = time.Now()
			continue
		case best.Found != nil:
			best.Reason = "It is on the page, but hidden."
		}
		if err := WallOf(p.before.Survey, step); err != nil && !p.before.Busy {
			return "", err
		}
		if wait.wait(ctx, p.before.Survey) {
			continue
		}
		if !p.reopen(ctx, call, best) {
			p.candidates, p.reworded = best.candidates, best.reworded
			return "", cmp.Or(ctx.Err(), WallOf(p.before.Survey, step), error(unsure("%s", best.Reason)))
		}
		wait = p.patience(p.deadline())
	}
}

// isTooSoon reports whether a page that is at work should have its turn first. The real element may be on its way, and what
// comes meanwhile would be taken for a write's doing.
func (p *Player) isTooSoon(step workflow.Step, best found, restBy time.Time) bool {
	return best.Bold && p.before.Busy || best.Found != nil && p.before.Working && isJudged(step) && time.Now().Before(restBy)
}

// awaitQuestion waits for the dialog that a step answers. Another question is not answered.
func (p *Player) awaitQuestion(ctx context.Context, call *action.Call, step workflow.Step, until time.Time) error {
	expected := p.filled(*step.Target)
	recordVaries := slices.ContainsFunc(p.Flow.Steps, func(s workflow.Step) bool {
		return s.Target != nil && s.Target.Kind != "dialog" && s.Target.Varies()
	})
	for wait := p.patience(until); ; {
		var message string
		var open bool
		err := p.With(ctx, call, step.Tab, func(_ context.Context, page *engine.Page) error {
			message, open = page.Asking()
			return nil
		})
		if err == nil && open && !expected.Asks(message, recordVaries) {
			err = unsure("The page asks %q instead.", message)
		}
		if err != nil || open {
			return err
		}
		if page, _ := p.look(ctx, call, step.Tab); step.Optional || !wait.wait(ctx, page.Survey) {
			return unsure("The page did not ask that.")
		}
	}
}

// study describes the element that someone has named for a step, and gives its ref.
func (p *Player) study(ctx context.Context, call *action.Call, step workflow.Step, told guidance) (ref string, err error) {
	kind := ""
	if step.Target != nil && (step.Target.Kind == "value" || step.Target.Kind == "list") {
		kind = step.Target.Kind
	}
	met, ref, err := p.encounter(ctx, call, step.Tab, told.selector, kind)
	if err != nil {
		return "", err
	}
	var values []match.Value
	for _, variable := range p.Flow.Variables {
		if !variable.Secret {
			values = append(values, match.Value{Name: variable.Name, Text: p.Values[variable.Name]})
		}
	}
	literal := match.Describe(met, nil, true)
	p.notePick(literal, met.Sight)
	target := match.Describe(met, values, true)
	if p.holderOf(step.Target) != nil {
		target = p.heldLike(step.Target, target)
	}
	// An element that stood in for this run's data would be wrong for the next run's.
	if step.Target == nil || !step.Target.Varies() || target.Varies() {
		p.correction = &correction{target, told.teacher, told.byModel}
	}
	if target.Besides != "" && p.hasTyped(target) {
		return p.unlearnEcho(ctx, call, step, target, literal)
	}
	p.before, err = p.look(ctx, call, step.Tab)
	return ref, err
}
