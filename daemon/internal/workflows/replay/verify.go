package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

func decode[T any](reply action.Reply) (result T, err error) {
	return result, json.Unmarshal(reply.Result, &result)
}

// mislaid says in words on which side of its goal a dragged thing should be, unless it is.
func (p *Player) mislaid(step workflow.Step, page engine.Survey) string {
	if step.Target == nil || step.To == nil || step.To.Lands == "" {
		return ""
	}
	thing, goal := p.known().Text(step.Target.Text()), p.known().Text(step.To.Text())
	text := match.Fold(page.Text)
	at, goalAt := strings.Index(text, match.Fold(thing)), strings.Index(text, match.Fold(goal))
	if at >= 0 && goalAt >= 0 && at < goalAt == (step.To.Lands == "before") {
		return ""
	}
	return fmt.Sprintf("“%s” stands %s “%s”", thing, step.To.Lands, goal)
}

const controls = "a[href], button, input, select, textarea, [role=button], [role=link], [contenteditable]"

// evidenceOf is what a step's own reply tells, with its checks for this run.
func (p *Player) evidenceOf(step workflow.Step, reply action.Reply) (e *evidence, checks []workflow.Check) {
	e = &evidence{before: p.before.Survey, counts: map[string]int{}, outcomes: step.Outcomes, values: p.namedValues(), data: p.dataWords()}
	e.opensList = step.Target != nil && step.Target.IsDropdown() && step.Action == "click"
	e.report, _ = decode[engine.Report](reply) // Not every action has one.
	e.blocked = e.readReport()
	for _, check := range step.Expect {
		checks = append(checks, p.known().Check(check))
	}
	return e, checks
}

// verify waits until a step's checks hold.
func (p *Player) verify(ctx context.Context, call *action.Call, step workflow.Step, e *evidence, checks []workflow.Check) error {
	if len(checks)+len(step.Outcomes) == 0 && (step.To == nil || step.To.Lands == "") && (e.blocked == "" || onlySets(step)) {
		return nil
	}
	err := p.awaitChecks(ctx, call, step, e, checks)
	if err == nil && p.outcome != nil && isJudged(step) {
		p.noteWritten(step.Outcomes[0], e.now, p.outcome.Seen)
	}
	return err
}

func (p *Player) awaitChecks(ctx context.Context, call *action.Call, step workflow.Step, e *evidence, checks []workflow.Check) error {
	for wait := p.patience(p.deadline()); ; {
		if err := p.gather(ctx, call, step, e, checks); err != nil {
			// A popup that closes has done its work.
			if code := action.AsError(err).Code; code == action.TabClosed && step.Tab > 0 {
				return nil
			}
			return err
		}
		unmet, trouble := cmp.Or(e.unmet(checks), p.mislaid(step, e.now)), e.trouble(checks)
		if unmet+trouble+e.unlike == "" && (e.blocked == "" || len(checks) > 0 && len(e.news) > 0) {
			return nil
		}
		if wall := WallOf(e.now, step); wall != nil && !e.now.Busy {
			return wall
		}
		if refusal := cmp.Or(trouble, e.blocked); refusal != "" || !wait.wait(ctx, e.now) {
			return cmp.Or(ctx.Err(), p.unverified(refusal, e, unmet))
		}
	}
}

// unverified is why a step that was done does not count. Only an outcome that is merely unlike the shown one is kept, to be learned.
func (p *Player) unverified(refusal string, e *evidence, unmet string) error {
	if refusal != "" || e.unlike == "" {
		p.outcome = nil
	}
	p.quoted = e.quote()
	if trouble := cmp.Or(refusal, e.unlike); trouble != "" {
		return unsure("%s", trouble)
	}
	return unsure("It was done, but this did not follow: %s.%s", unmet, p.quoted)
}

func (p *Player) gather(ctx context.Context, call *action.Call, step workflow.Step, e *evidence, checks []workflow.Check) error {
	err := p.With(ctx, call, step.Tab, func(ctx context.Context, page *engine.Page) (err error) {
		if e.now, err = page.Survey(ctx, nil); err != nil {
			return err
		}
		isPoll := openPolls(page.Requests(), p.before.requests)
		e.writes = slices.DeleteFunc(page.Requests(), func(r engine.Request) bool {
			return r.Number <= p.before.requests || !step.Writes(r, e.before.URL) || p.watch.isHeldDraft(r) || isPoll(r)
		})
		e.isReloaded = slices.ContainsFunc(page.Requests(), func(r engine.Request) bool {
			return r.Number > p.before.requests && r.HasLoadedPage()
		})
		if slices.ContainsFunc(checks, func(c workflow.Check) bool { return c.Kind == "row_changes" }) {
			e.rowHasChanged, err = p.hasRowChanged(ctx, page)
		}
		if err == nil && slices.ContainsFunc(checks, func(c workflow.Check) bool { return c.Kind == "page_says" }) {
			var data engine.Data
			data, err = page.Data(ctx)
			e.data.Add(data.Dates...)
			e.notices = workflow.Lines(data.Notices)
		}
		return cmp.Or(err, e.countVisible(ctx, page, checks))
	})
	// What a step brings up in a tab that it opens is its effect too.
	if p.FindPopups(); err == nil && p.tabID(step.Tab+1) != p.tabID(step.Tab) {
		if opened, unread := p.look(ctx, call, step.Tab+1); unread == nil && slices.ContainsFunc(e.report.Consequences,
			func(c engine.Consequence) bool { return c.Type == outline.TabChanged }) {
			e.now.Text, e.now.Busy = e.now.Text+"\n"+opened.Text, e.now.Busy || opened.Busy
		}
	}
	if e.noteNewText(); err != nil || len(step.Outcomes) == 0 {
		return err
	}
	return p.With(ctx, call, step.Tab, func(ctx context.Context, page *engine.Page) (err error) {
		e.unlike, err = p.compare(ctx, page, step, e, checks)
		return err
	})
}
