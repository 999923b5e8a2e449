package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// Stepper aims, sends and checks steps as a run does, for a caller that chooses each next one and
// keeps its own record. One call uses it at a time.
type Stepper struct{ p *replay }

// Attempt is a step that was sent, with what is needed to check it, now or later.
type Attempt struct {
	Reply  action.Reply
	before moment
}

// Stepper works in tabs, which steps name by their places in the list.
func (r *Runner) Stepper(tabs []string) *Stepper {
	// A job with no status counts as over, so the runner neither saves nor announces it.
	return &Stepper{&replay{Runner: r, job: newJob(progress{Tabs: slices.Clone(tabs)})}}
}

// Use sets the variables and the timeout for the steps of one call.
func (s *Stepper) Use(call *action.Call, variables []workflow.Variable, values workflow.Values) {
	s.p.Flow, s.p.Values, s.p.Timeout = &workflow.Workflow{Variables: variables}, values, cmp.Or(call.Timeout, action.DefaultTimeout)
}

// Tabs are the ids of its tabs, with those that they have opened.
func (s *Stepper) Tabs() []string { return slices.Clone(s.p.job.Tabs) }

// TabID is the id of the tab of that number.
func (s *Stepper) TabID(number int) string { return s.p.tabID(number) }

// TabNumber is the number by which steps name a tab.
func (s *Stepper) TabNumber(id string) int {
	if s.p.findPopups(); !slices.Contains(s.p.job.Tabs, id) {
		s.p.job.Tabs = append(s.p.job.Tabs, id)
	}
	return slices.Index(s.p.job.Tabs, id)
}

// WasDisturbed reports, once, that a tab was lost and opened again.
func (s *Stepper) WasDisturbed() bool {
	was := s.p.disturbed
	if was {
		s.Forget()
	}
	return was
}

// Forget takes the tabs as they now are, after the browser may have been opened again.
func (s *Stepper) Forget() { s.p.engines, s.p.disturbed = nil, false }

// With lends a page.
func (s *Stepper) With(ctx context.Context, call *action.Call, tab int, use func(context.Context, *engine.Page) error) error {
	return s.p.with(ctx, call, tab, use)
}

// Look surveys a page.
func (s *Stepper) Look(ctx context.Context, call *action.Call, tab int) (engine.Survey, error) {
	now, err := s.p.look(ctx, call, tab, nil, nil)
	return now.Survey, err
}

// Aim gives a step's parameters, with its variables filled and its targets found. It gives none for
// a step that is passed over, and with an error the elements that come nearest.
func (s *Stepper) Aim(ctx context.Context, call *action.Call, step workflow.Step) (map[string]any, []Candidate, error) {
	s.p.candidates = nil
	params, err := s.p.aim(ctx, call, step, guidance{}, time.Now().Add(s.p.Timeout))
	return params, s.p.candidates, err
}

// Send runs a step that has been aimed.
func (s *Stepper) Send(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) Attempt {
	reply, err := s.p.send(ctx, call, step, params)
	if err != nil {
		reply = action.Failure(nil, err)
	}
	if chosen, _ := decode[struct{ Tab string }](reply); step.Action == "tabs" && chosen.Tab != "" {
		s.p.job.Tabs[0] = chosen.Tab
	}
	return Attempt{reply, s.p.before}
}

// Verify waits until the checks of a step that was sent hold.
func (s *Stepper) Verify(ctx context.Context, call *action.Call, step workflow.Step, sent Attempt) error {
	s.p.before, step.Expect = sent.before, checksOf(step, sent.Reply)
	return s.p.verify(ctx, call, step, sent.Reply)
}

// Check waits until checks hold on a page as it stands.
func (s *Stepper) Check(ctx context.Context, call *action.Call, step workflow.Step) error {
	now, err := s.p.look(ctx, call, step.Tab, nil, nil)
	if err != nil {
		return err
	}
	return s.Verify(ctx, call, step, Attempt{before: now})
}

// Rewind is the step to go on from when what had been entered may be gone. lost says that some of it
// cannot be entered again.
func Rewind(steps []workflow.Step, index int) (to int, lost bool) {
	return (&replay{plan: plan{Flow: &workflow.Workflow{Steps: steps}}}).rewind(index)
}

// IsRepeatable reports whether doing a step twice is the same as doing it once.
func IsRepeatable(step workflow.Step) bool { return onlySets(step) || step.Action == "navigate" }

// WasRefused reports whether a step failed before any of it could take effect.
func (s *Stepper) WasRefused(step workflow.Step, sent Attempt) bool {
	return sent.Reply.Error != nil && wasRefused(sent.Reply.Error.Code) && s.p.isUndone(step, sent.Reply.Error.Code)
}

// WallOf is the error for a page that asks for the person, unless the step expects that.
func WallOf(page engine.Survey, step workflow.Step) error { return wallOf(page, step) }
