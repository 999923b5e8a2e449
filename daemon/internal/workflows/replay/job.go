package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/schema"
)

// job is one run of a workflow.
type job struct {
	replays *Replays
	handle  *run.Handle
	// player is dropped when the run ends, with its values. While the run is running, only its work uses it.
	player atomic.Pointer[Player]
	// withheld are the variables whose values are not in the saved plan.
	withheld []string
	hasLoop  bool
	// delivered is how many lines of its results are in their file.
	delivered int
}

// state is what a record keeps of a job, beside what callers see.
type state struct {
	Nesting
	// Step is the one in hand, in whichever workflow that is.
	Step, Delivered int
}

func (r *Replays) newJob(h *run.Handle, p plan, at Position) *job {
	j := &job{replays: r, handle: h, withheld: p.Withheld}
	player := r.NewPlayer(run.Actor{Dispatcher: r.Dispatcher, Caller: p.Caller, Session: h.Record().Session, Timeout: p.Timeout}, p.Flow)
	player.Position, player.options, player.callees = at, p.options, p.Callees
	player.Save, player.onFailure, player.onSight = j.save, j.noteFailure, j.keepPicture
	player.rebind(p.Values)
	j.hasLoop = p.hasLoop()
	j.player.Store(player)
	return j
}

// restore pauses a run that a restart cut short.
func (r *Replays) restore(h *run.Handle) run.Job {
	record := h.Record()
	if record.IsOver() {
		return &job{replays: r, handle: h}
	}
	p, _ := run.LoadPlan[plan](h)
	if p.Flow == nil {
		h.Conclude(run.Outcome{
			Status: run.Failed, Code: action.Internal, Reason: "Its steps were lost in a restart.", Hint: "Check the site, then run it again.",
		})
		return &job{replays: r, handle: h}
	}
	saved := state{Step: record.Step, Nesting: newNesting()}
	_ = json.Unmarshal(record.State, &saved) // A run with no block has none.
	j := r.newJob(h, p, Position{saved.Step, record.Sentence, record.Sent, record.Tabs, record.Outputs, saved.Nesting})
	j.player.Load().pageLost, j.delivered = true, saved.Delivered
	switch {
	case record.Sent:
		h.Conclude(j.pause(action.OutcomeUnknown, "The daemon ended after this step was sent, so whether it took effect is not known."))
	case record.Status == run.Running || record.Code == action.NeedsHuman:
		h.Conclude(j.pause(action.RunHalted, run.Interrupted))
	default:
		_ = h.Update(func(r *run.Record) { r.Candidates, r.Pointing = nil, false }) // Refs do not outlast their page.
	}
	return j
}

func (j *job) plan(p *Player) plan {
	own := p.outermost()
	return plan{
		Flow: own.flow, Values: own.values, Caller: p.Caller, Timeout: p.Timeout, Callees: p.callees, options: p.options, Withheld: j.withheld,
	}
}

// save puts the player's position in the run.
func (j *job) save(at Position) error {
	return j.handle.Update(func(r *run.Record) {
		r.Step, r.Sentence, r.Sent, r.Tabs, r.Outputs = at.outermostStep(), at.Sentence, at.Sent, slices.Clone(at.Tabs), maps.Clone(at.Outputs)
		r.State = schema.Encode(state{at.Nesting, at.Step, j.delivered})
		if p := j.player.Load(); p != nil && p.ledger != nil {
			count := p.count
			count.Done, count.LeftOut, count.Dry = p.ledger.outer, p.ledger.leftOut, p.options.Dry
			r.Rows = &count
		}
	})
}

// openLedger reads what has been finished, which another run may have added to during a pause.
func (j *job) openLedger(p *Player) (err error) {
	if j.hasLoop {
		p.ledger, err = openLedger(j.replays.Runner.Store, j.handle.ID, p.outermost().flow.Name)
	}
	return err
}

// conclude delivers the results. A run whose file cannot be written is not done.
func (j *job) conclude(p *Player, outcome run.Outcome) run.Outcome {
	isDone := outcome.Status == run.Done
	if row := p.row(); row != nil && outcome.Status == run.Paused {
		outcome.InRow, outcome.Hint = row.Row.Name, outcome.Hint+` "skip_row":true leaves this row out.`
	}
	if outcome.IsFinal() && !isDone {
		p.abandonRow()
	}
	if p.ledger != nil {
		_ = j.save(p.Position) // It has only the latest counts to add.
	}
	if err := j.deliver(p, isDone); err != nil && isDone {
		return run.Outcome{Status: run.Failed, Code: action.BadRequest, Reason: "All its steps were done, but " + err.Error() + ".",
			Hint: "Do not run it again for that."}
	}
	if isDone && p.options.Notify {
		news := j.newsOf(p)
		_ = j.handle.Update(func(r *run.Record) { r.News = news })
	}
	return outcome
}

func (j *job) Start() (err error) {
	p := j.player.Load()
	if j.withheld, err = j.replays.savePlan(j.handle, j.plan(p)); err != nil {
		j.player.Store(nil)
		return err
	}
	_ = j.save(p.Position) // The first step says so if it cannot be saved.
	j.launch(p, guidance{})
	return nil
}

func (j *job) launch(p *Player, told guidance) {
	j.handle.Launch(func(ctx context.Context) run.Outcome {
		err := p.Perform(ctx, "replay", func(ctx context.Context, call *action.Call) error {
			call.Target = p.outermost().flow.Name
			if err := j.openLedger(p); err != nil {
				return err
			}
			defer j.record(ctx, call, p)()
			return p.play(ctx, call, told)
		})
		// The next daemon goes on from what was last saved.
		if j.handle.IsShuttingDown() && err != nil {
			return run.Outcome{Status: run.Stopped}
		}
		outcome := j.conclude(p, j.outcomeOf(ctx, p, action.AsError(err)))
		if outcome.IsFinal() {
			p.watch.end()
			j.player.Store(nil)
		}
		return outcome
	})
}

// noteFailure looks at the page on which a step failed, while the run still has its turn there.
func (j *job) noteFailure(ctx context.Context, call *action.Call, p *Player, step workflow.Step, failure *action.Error) {
	// After a write, what the person does to sign in would pass for its effect.
	if p.Sent && failure.Code == action.NeedsHuman {
		p.pageLost = p.wrote(ctx, call, step)
	}
	j.keepPicture(ctx, call, p, step)
}

func (j *job) keepPicture(ctx context.Context, call *action.Call, p *Player, step workflow.Step) {
	if path := j.handle.PicturePath(); p.photograph(ctx, call, step, path) == nil {
		_ = j.handle.Update(func(r *run.Record) { r.Screenshot = path })
	}
}

// leadingRef is how an action names the element that has refused it. The step has named it already.
var leadingRef = regexp.MustCompile(`^@\w+( [a-z]+(,| [^"]))`)

func (j *job) outcomeOf(ctx context.Context, p *Player, failure *action.Error) run.Outcome {
	switch {
	case failure == nil:
		return run.Outcome{Status: run.Done}
	case failure.Code == action.Stopped || ctx.Err() != nil:
		return run.Outcome{Status: run.Stopped, Code: action.Stopped, Reason: failure.Message}
	case failure.Code == action.Forbidden || failure.Code == action.BadRequest:
		return run.Outcome{Status: run.Failed, Code: failure.Code, Reason: strings.TrimSpace(failure.Message + " " + failure.Hint)}
	}
	outcome := j.pause(run.PauseCode(failure.Code), leadingRef.ReplaceAllString(failure.Message, "It$1"))
	// The hint names the options that there are.
	if failure.Code == action.NotFound && p.current().Action == "select" {
		outcome.Reason = strings.TrimSpace(failure.Message + " " + failure.Hint)
	}
	outcome.Candidates, p.candidates = p.candidates, nil
	if outcome.Asks = !p.Sent && p.errQuestion(p.current()) != nil; outcome.Asks {
		outcome.Hint = fmt.Sprintf(
			`Nothing was done in this step. Ask the person, then use resume_run {"run_id":%q,"follows":true}, or false.`, j.handle.ID)
	}
	if outcome.Unlike = p.Sent && (p.outcome != nil || p.otherAnswer != nil) && outcome.Code == action.RunHalted; outcome.Unlike {
		outcome.Hint += ` If that is how the site now tells of success, add "worked":true to skip, and later runs will know it.`
	}
	if outcome.Held = p.watch.hasHeld() && !p.Sent; outcome.Held {
		outcome.Hint = fmt.Sprintf(`Nothing was sent in this step. Put the page right, then use resume_run {"run_id":%q}. `+
			`If the person wants it sent as it is, add "anyway":true.`, j.handle.ID)
	}
	if len(p.count.Beside) > 0 {
		outcome.Hint = fmt.Sprintf(`If one leads to more rows, use resume_run {"run_id":%q,"selector":…}. `+
			`If none does, give "whole":true instead. The workflow remembers either.`, j.handle.ID)
	}
	switch outcome.Code {
	case action.ConfirmationRequired:
		outcome.Hint = strings.Replace(failure.Hint, "repeat this", "use resume_run", 1)
	case action.NeedsHuman:
		p.Show(ctx, p.tabID(p.current().Tab))
		if !asksPerson(p.current()) {
			p.pageLost = p.pageLost || !p.Sent
			outcome.Watch = j.loginWatcher(p)
		}
	}
	return outcome
}

func (j *job) pause(code action.Code, reason string) run.Outcome {
	outcome := run.Outcome{Status: run.Paused, Code: code, Reason: reason}
	call := fmt.Sprintf(`resume_run {"run_id":%q`, j.handle.ID)
	switch {
	case code == action.NeedsHuman:
		outcome.Hint = run.PersonHint(j.handle.ID)
	case j.handle.Record().Sent:
		outcome.Hint = "The step was sent, and is not repeated unasked. Look at the page. " +
			call + `,"skip":true} goes on if it worked, and "retry":true does it again.`
	default:
		outcome.Hint = "This step was not done. " +
			call + `} tries it again; add "selector" to say which element is meant, or "point":true to let the person show it.`
	}
	return outcome
}

func (j *job) Stop(context.Context) string {
	p := j.player.Load()
	if p != nil && j.handle.Record().Held {
		p.watch.end()
	}
	// A restart may have come between its last row and its file.
	if p != nil && j.handle.Record().Status == run.Paused && j.openLedger(p) == nil {
		p.abandonRow()
		_ = j.deliver(p, false) // The results stay with the run.
	}
	j.player.Store(nil)
	return ""
}

func (j *job) Report(r run.Run) (*run.Run, error) {
	if r.Rows != nil && r.Status != run.Running {
		if all, err := j.replays.tableOf(r.ID, true); err == nil && len(all.Rows) > 0 {
			r.Table = &table.Table{Headings: all.Headings, Rows: all.Rows[:min(len(all.Rows), mostRowsInReply)]}
		}
	}
	return run.ReportSteps(r)
}
