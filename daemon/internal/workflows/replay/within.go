package replay

import (
	"cmp"
	"context"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/meta"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/workflow"
)

// PlayWithin plays steps as a part of a call, and keeps nothing: where a run would pause, it fails. It implements [meta.Player].
func (r *Replays) PlayWithin(ctx context.Context, call *action.Call, tab string, steps []any, each meta.StepRunner) (meta.Played, error) {
	flow, err := workflow.FromObject(map[string]any{"name": "the batch", "steps": steps})
	if err == nil && slices.ContainsFunc(flow.Steps, workflow.Step.Calls) {
		return meta.Played{}, action.Errorf(action.BadRequest, "A batch with conditions or loops cannot run a workflow. No step was run.").
			WithHint("Call run_workflow apart.")
	} else if err != nil {
		return meta.Played{}, action.Errorf(action.BadRequest, "That batch is not valid: %v. No step was run.", err).
			WithHint(`A block looks like {"if":{"kind":"text_present","value":"…"},"steps":[…]} or {"for_each":{"rows":"table"},"steps":[…]}.`)
	}
	if err := flow.CheckSteps(call, workflow.Values{}); err != nil {
		return meta.Played{}, err
	}
	timeout := cmp.Or(call.Timeout, action.DefaultTimeout)
	p := r.NewPlayer(run.Actor{Dispatcher: r.Dispatcher, Caller: call.Caller, Session: call.Session, Timeout: timeout}, flow)
	p.Tabs, p.around, p.Values = []string{tab}, each, workflow.Values{}
	if flow.Steps.FirstLoop() >= 0 {
		p.ledger = newLedger()
	}
	err = p.Play(ctx, call)
	p.watch.end()
	played := meta.Played{Step: p.Step, Steps: len(flow.Steps), Outputs: p.Outputs}
	if p.ledger != nil {
		p.count.Done = p.ledger.outer
		played.Summary = p.count.Summary()
	}
	return played, err
}

func (p *Player) runStep(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) action.Reply {
	if p.around == nil {
		return call.Step(ctx, step.Action, params)
	}
	// Its reply is read after all.
	if step.Params["max_tokens"] == nil {
		delete(params, "max_tokens")
	}
	row := ""
	if p.row() != nil {
		row = p.row().Row.Name
	}
	return p.around(ctx, p.Step, row, step.Action, params)
}

// keepsToPage reports whether a loop is a batch's over one page, which must not be loaded again: it may hold what is not saved yet.
func (p *Player) keepsToPage(w *walk) bool { return p.around != nil && w.loop.Next == "" }
