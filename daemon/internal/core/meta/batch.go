package meta

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
)

const mostSteps = 100

// Player plays steps in the format of workflows within a call, in a tab, and has each run their actions.
type Player func(ctx context.Context, call *action.Call, tab string, steps []any, each StepRunner) (Played, error)

// StepRunner runs the action of a step, which is numbered from 1 as the steps read. row names the row in hand of a loop.
type StepRunner = func(ctx context.Context, number int, row, name string, params map[string]any) action.Reply

// Played is how far a [Player] came. Step is 0 if it did not begin.
type Played struct {
	Step, Steps int
	Outputs     map[string]any
	// Summary says what its loops did.
	Summary string
}

// Batches is what batch works with.
type Batches struct {
	Dispatcher *action.Dispatcher
	Pages      session.Pages
	Play       Player
}

type step struct {
	Action   string         `json:"action,omitempty" alias:"name"`
	Params   map[string]any `json:"params,omitempty" alias:"arguments"`
	Quiet    bool           `json:"quiet,omitempty" doc:"Say only what goes wrong."`
	Optional bool           `json:"optional,omitempty" doc:"Skip it if its element is missing."`
	If       map[string]any `json:"if,omitempty" doc:"{kind: text_present|locator_visible|equals…, value, of, not}"`
	ForEach  map[string]any `json:"for_each,omitempty" doc:"{rows: selector, next}. Selectors keep to the row; {{row.heading}} is a cell."`
	Steps    []any          `json:"steps,omitempty"`
	Else     []any          `json:"else,omitempty"`
	Expect   []any          `json:"expect,omitempty" doc:"Checks, as in a workflow." is:"rare"`
	Returns  string         `json:"returns,omitempty" doc:"A name for what it reads, which later steps use as {{name}}." is:"rare"`
	Target   map[string]any `json:"target,omitempty" doc:"As in a workflow." is:"rare"`
}

// isPlain reports whether a step is only an action.
func (s step) isPlain() bool {
	return s.Action != "" && s.If == nil && s.ForEach == nil && s.Target == nil && len(s.Steps)+len(s.Else)+len(s.Expect)+len(s.Returns) == 0
}

type batchInput struct {
	Steps     []step `json:"steps" is:"positional"`
	Tab       string `json:"tab,omitempty" doc:"For all steps." alias:"tab_id"`
	MaxTokens int    `json:"max_tokens,omitempty" doc:"The size of the whole reply." is:"rare"`
}

// batch is one call of that action.
type batch struct {
	*Batches
	call   *action.Call
	series engine.Series
	result outcomes
}

func (b *Batches) declared() action.Action {
	return action.New(action.Spec{
		Name: "batch", Group: "browse", Effect: action.ChangesPage, Listed: true, Steps: true, WhileReadOnly: true,
		Summary: "Run several actions in one call, and get their net change and what they read. Stops at the first failure.",
		Detail: fmt.Sprintf("Up to %d steps. All are checked before the first runs, and no other call uses their tab in between. "+
			"if, else, for_each, expect and returns are as in a workflow.", mostSteps),
	}, b.run)
}

func (b *Batches) run(ctx context.Context, call *action.Call, in batchInput) (*outcomes, error) {
	if len(in.Steps) == 0 || len(in.Steps) > mostSteps {
		return nil, action.Errorf(action.BadRequest, "A batch has from 1 to %d steps.", mostSteps).WithHint("Split it.")
	}
	one := &batch{Batches: b, call: call, result: outcomes{Consequences: []json.RawMessage{}}}
	play := one.playPlain
	if slices.ContainsFunc(in.Steps, func(s step) bool { return !s.isPlain() }) {
		play = one.playFlow
	}
	err := play(engine.WithSeries(ctx, &one.series), in)
	if len(one.result.Steps) == 0 && err != nil {
		return nil, err
	}
	one.conclude(engine.WithSeries(ctx, nil), in, err != nil)
	return &one.result, err
}

func (b *batch) playPlain(ctx context.Context, in batchInput) error {
	for i, step := range in.Steps {
		in.Steps[i].Params = b.inTab(step.Action, step.Params, in.Tab)
		if failure := action.AsError(b.call.CheckStep(step.Action, in.Steps[i].Params)); failure != nil {
			return action.Errorf(failure.Code, "Step %d: %s No step was run.", i+1, failure.Message).WithHint("%s", failure.Hint)
		}
	}
	for i, step := range in.Steps {
		reply := b.do(ctx, i+1, "", step)
		if reply.Error != nil && b.result.Steps[i].Status != skipped {
			return failureAt(i+1, len(in.Steps), reply.Error, i)
		}
	}
	return nil
}

func (b *batch) playFlow(ctx context.Context, in batchInput) error {
	given, _ := b.call.Params["steps"].([]any)
	steps, marks := withoutQuiet(given, nil)
	tab := in.Tab
	// This opens the session's first tab, if it has none.
	if err := b.Pages.Look(ctx, b.call, tab, func(_ context.Context, page *engine.Page) error { tab = page.ID; return nil }); err != nil {
		return err
	}
	each := func(ctx context.Context, number int, row, name string, params map[string]any) action.Reply {
		mark := marks[number-1]
		return b.do(ctx, number, row, step{Action: name, Params: b.inTab(name, params, in.Tab), Quiet: mark.Quiet, Optional: mark.Optional})
	}
	played, err := b.Play(ctx, b.call, tab, steps, each)
	b.result.Outputs, b.result.summary = played.Outputs, played.Summary
	if err != nil && played.Step > 0 {
		done := slices.DeleteFunc(slices.Clone(b.result.Steps), func(one outcome) bool { return one.Status != action.StatusOK })
		return failureAt(played.Step, played.Steps, action.AsError(err), len(done))
	}
	return err
}

// withoutQuiet gives steps as a workflow has them, and adds how each was marked to marks, in the order in which they read.
func withoutQuiet(steps []any, marks []step) ([]any, []step) {
	plain := make([]any, len(steps))
	for i, given := range steps {
		members, _ := given.(map[string]any)
		members = maps.Clone(members)
		marks = append(marks, step{Quiet: members["quiet"] == true, Optional: members["optional"] == true})
		delete(members, "quiet")
		for _, branch := range []string{"steps", "else"} {
			if inner, isList := members[branch].([]any); isList {
				members[branch], marks = withoutQuiet(inner, marks)
			}
		}
		plain[i] = members
	}
	return plain, marks
}

// inTab gives a step the batch's tab, unless it names one or works on none.
func (b *batch) inTab(name string, params map[string]any, tab string) map[string]any {
	spec, err := action.Lookup(b.Dispatcher.Specs(), name)
	namesTab := func(key string) bool { return action.Fold(key) == "tab" || action.Fold(key) == "tabid" }
	if err != nil || tab == "" || slices.ContainsFunc(slices.Collect(maps.Keys(params)), namesTab) {
		return params
	}
	given := map[string]any{}
	maps.Copy(given, params)
	if inner, _ := params["params"].(map[string]any); spec.Forwards {
		given["params"] = b.inTab(fmt.Sprint(params["action"]), inner, tab)
	} else if spec.Name != "tabs" && slices.ContainsFunc(spec.Params, func(field action.Field) bool { return field.Name == "tab" }) {
		given["tab"] = tab
	}
	return given
}

// do runs a step, and notes its outcome.
func (b *batch) do(ctx context.Context, number int, row string, s step) action.Reply {
	b.series.Quiet, b.series.Optional = s.Quiet, s.Optional
	reply := b.call.Step(ctx, s.Action, s.Params)
	b.series.Optional = false
	b.result.add(number, row, s, reply, s.Optional && b.isMissing(s, reply.Error))
	return reply
}

// isMissing reports whether a step failed for want of its element, and before any of it was done.
func (b *batch) isMissing(s step, failure *action.Error) bool {
	spec, err := action.Lookup(b.Dispatcher.Specs(), s.Action)
	if err != nil || failure == nil || !spec.Page || spec.Effect == action.Navigates {
		return false
	}
	if fields, _ := s.Params["fields"].([]any); len(fields) > 1 || spec.Name == "click_and_wait" && failure.Code == action.Timeout {
		return false
	}
	missing := []action.Code{action.NotFound, action.RefStale, action.NotInteractable}
	return slices.Contains(missing, failure.Code) || spec.Name == "wait_for" && failure.Code == action.Timeout
}

func failureAt(number, all int, cause *action.Error, done int) error {
	failure := action.Errorf(cause.Code, "Step %d of %d: %s", number, all, cause.Message)
	// A question leads a front end to repeat the whole call, which is safe only if nothing has run.
	if failure.Hint = cause.Hint; done == 0 {
		failure.Question = cause.Question
	} else {
		failure.Hint = strings.TrimSpace(fmt.Sprintf("%s The %d before it are done: do not send them again.", failure.Hint, done))
	}
	return failure
}
