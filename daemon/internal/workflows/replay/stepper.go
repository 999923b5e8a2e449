package replay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// Stepper aims, sends and checks steps as a run does, for a caller that chooses each next one and
// keeps its own record. One call uses it at a time.
type Stepper struct{ p *Player }

// Attempt is a step that was sent, with what is needed to check it, now or later.
type Attempt struct {
	Reply  action.Reply
	before pageState
}

// Stepper works in tabs, which steps name by their places in the list.
func (r *Replays) Stepper(tabs []string) *Stepper {
	p := r.NewPlayer(run.Actor{Dispatcher: r.Dispatcher}, nil)
	p.Tabs = slices.Clone(tabs)
	return &Stepper{p}
}

// Use sets the variables and the timeout for the steps of one call.
func (s *Stepper) Use(call *action.Call, variables []workflow.Variable, values workflow.Values) {
	s.p.Flow, s.p.Values, s.p.Timeout = &workflow.Workflow{Variables: variables}, values, cmp.Or(call.Timeout, action.DefaultTimeout)
}

// Tabs are the ids of its tabs, with those that they have opened.
func (s *Stepper) Tabs() []string { return slices.Clone(s.p.Tabs) }

// TabID is the id of the tab of that number.
func (s *Stepper) TabID(number int) string { return s.p.tabID(number) }

// TabNumber is the number by which steps name a tab.
func (s *Stepper) TabNumber(id string) int {
	s.p.FindPopups()
	if !slices.Contains(s.p.Tabs, id) {
		s.p.Tabs = append(s.p.Tabs, id)
	}
	return slices.Index(s.p.Tabs, id)
}

// HasLostPage reports, once, that a tab was lost and opened again.
func (s *Stepper) HasLostPage() bool {
	was := s.p.pageLost
	if was {
		s.Forget()
	}
	return was
}

// Forget takes the tabs as they now are, after the browser may have been opened again.
func (s *Stepper) Forget() { s.p.engines, s.p.pageLost = nil, false }

// With lends a page.
func (s *Stepper) With(ctx context.Context, call *action.Call, tab int, use func(context.Context, *engine.Page) error) error {
	return s.p.With(ctx, call, tab, use)
}

// Look surveys a page.
func (s *Stepper) Look(ctx context.Context, call *action.Call, tab int) (engine.Survey, error) {
	now, err := s.p.look(ctx, call, tab)
	return now.Survey, err
}

// Aim gives a step's parameters, with its variables filled and its targets found. It gives none for
// a step that is passed over, and with an error the elements that come nearest.
func (s *Stepper) Aim(ctx context.Context, call *action.Call, step workflow.Step) (map[string]any, []run.Candidate, error) {
	s.p.candidates = nil
	params, err := s.p.aim(ctx, call, step, guidance{}, time.Now().Add(s.p.Timeout))
	return params, s.p.candidates, err
}

// Send runs a step that has been aimed.
func (s *Stepper) Send(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) Attempt {
	first := s.p.Tabs[0]
	reply, err := s.p.send(ctx, call, step, params)
	if err != nil {
		reply = action.Failure(nil, err)
	}
	s.p.Tabs[0] = cmp.Or(s.p.Tabs[0], first) // A step on the tabs that chose none leaves it as it was.
	if reply.Error == nil {
		_ = s.p.keep(step, reply) // A step that needs what was not kept says so.
	}
	return Attempt{reply, s.p.before}
}

// Verify waits until the checks of a step that was sent hold.
func (s *Stepper) Verify(ctx context.Context, call *action.Call, step workflow.Step, sent Attempt) error {
	s.p.before, step.Expect = sent.before, checksOf(step, sent.Reply)
	e, checks := s.p.evidenceOf(step, sent.Reply)
	return s.p.verify(ctx, call, step, e, checks)
}

// Check waits until checks hold on a page as it stands.
func (s *Stepper) Check(ctx context.Context, call *action.Call, step workflow.Step) error {
	now, err := s.p.look(ctx, call, step.Tab)
	if err != nil {
		return err
	}
	return s.Verify(ctx, call, step, Attempt{before: now})
}

// WasRefused reports whether a step failed before any of it could take effect.
func (s *Stepper) WasRefused(step workflow.Step, sent Attempt) bool {
	return sent.Reply.Error != nil && wasRefused(sent.Reply.Error.Code) && s.p.isUndone(step, sent.Reply.Error.Code)
}
