package replay

import (
	"context"
	"regexp"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// WallOf is the error for a page that asks for the person, where the demonstration's did not.
func WallOf(page engine.Survey, step workflow.Step) error {
	switch {
	case page.Wall == "" || step.Target != nil && step.Target.Wall == page.Wall:
		return nil
	case page.Wall == "login":
		return action.Errorf(action.NeedsHuman, "The site wants a sign-in.")
	}
	return action.Errorf(action.NeedsHuman, "The site wants to check that a person is there.")
}

func (p *Player) wall(ctx context.Context, call *action.Call, step workflow.Step) error {
	now, _ := p.look(ctx, call, step.Tab) // A page that cannot be read shows no wall.
	return WallOf(now.Survey, step)
}

var accountPattern = regexp.MustCompile(`(?i)(log|sign)[ _-]?(in|on|out|off|up)|regist|passw|account`)

// leadsToWall reports whether the first of some steps is meant to end on a login page, as signing out does.
// Only where no demonstration has told, as for steps written by hand, do their words decide.
func leadsToWall(steps []workflow.Step) bool {
	if len(steps) > 1 && steps[1].Target != nil && steps[1].Target.Wall != "" {
		return true
	}
	if shown := steps[0].Outcomes; len(shown) > 0 && shown[0].Walled != nil {
		return *shown[0].Walled
	}
	isAboutAccount := func(step workflow.Step) bool { return accountPattern.MatchString(step.Sentence()) }
	return slices.ContainsFunc(steps[:min(2, len(steps))], isAboutAccount)
}

// wrote reports whether the site has been sent a write since the step in hand began.
func (p *Player) wrote(ctx context.Context, call *action.Call, step workflow.Step) (wrote bool) {
	_ = p.With(ctx, call, step.Tab, func(_ context.Context, page *engine.Page) error {
		wrote = slices.ContainsFunc(page.Requests(), func(r engine.Request) bool {
			return r.Number > p.before.requests && step.Writes(r, p.before.URL)
		})
		return nil
	})
	return wrote
}

// bounced finds a write that was answered with a login page. Many a check would take that for success.
func (p *Player) bounced(ctx context.Context, call *action.Call, index int, reply action.Reply) error {
	step := p.Flow.Steps[index]
	report, _ := decode[engine.Report](reply)
	hasLeft := report.URL != "" && report.URL != p.before.URL && step.Action != "navigate"
	if !hasLeft || leadsToWall(p.Flow.Steps[index:]) || !p.wrote(ctx, call, step) {
		return nil
	}
	return p.wall(ctx, call, step)
}
