package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

// replay is the working state of a workflow's run.
type replay struct {
	*Runner
	plan
	job *job

	// engines are the run's tabs as they were, so that a reopened one is not taken for the old.
	engines map[string]*engine.Tab
	// earlierPopups is how many the first tab had opened before the run.
	earlierPopups int
	// disturbed says that what was entered into the page may be gone.
	disturbed bool
	// outdated are the indexes of the steps that entered a value which has been corrected since.
	outdated []int
	// unsent is the number of each tab's last request before the run first sent something.
	unsent map[*engine.Tab]int
	// before is the page before the step in hand, and lesson what was pointed out for it.
	before moment
	lesson *lesson
	// reply is what the step in hand answered when it was sent.
	reply      action.Reply
	candidates []Candidate
}

// lesson is an element that someone supplied, to be kept once its step has worked.
type lesson struct {
	target  match.Target
	teacher action.Caller
}

// moment is a page at one time.
type moment struct {
	engine.Survey
	// requests is the number of the tab's latest request.
	requests int
}

func unsure(format string, args ...any) *action.Error {
	return action.Errorf(action.RunHalted, format, args...)
}

// play runs the steps from where the run stands.
func (p *replay) play(ctx context.Context, call *action.Call, told guidance) error {
	at, _ := p.snapshot(p.job)
	index, sent := at.Step-1, at.Sent && !told.retry && told.selector == ""
	if !sent || told.skip {
		p.lesson = nil // It has not worked.
	}
	if told.skip {
		index, sent, told = index+1, false, guidance{}
	}
	if p.disturbed {
		p.engines, p.disturbed, p.outdated = nil, false, nil
		var lost bool
		if index, lost = p.rewind(index); lost {
			_ = p.update(p.job, func() { p.job.Step, p.job.Sentence, p.job.Sent = index+1, p.sentence(p.Flow.Steps[index]), false })
			return unsure("The page was loaded anew, and what earlier steps entered cannot safely be entered again. See that the form is complete before it goes on.")
		}
	}
	for ; index < len(p.Flow.Steps); index, sent, told = index+1, false, (guidance{}) {
		step := p.Flow.Steps[index]
		if err := p.update(p.job, func() { p.job.Step, p.job.Sentence, p.job.Sent = index+1, p.sentence(step), sent }); err != nil {
			return err
		}
		if err := p.reenter(ctx, call); err != nil {
			return err
		}
		if err := p.step(ctx, call, index, sent, told); err != nil {
			// After a write, what the person does to sign in would pass for its effect.
			if at, _ := p.snapshot(p.job); at.Sent && action.AsError(err).Code == action.NeedsHuman {
				p.disturbed = p.job.keep == nil && p.wrote(ctx, call, step)
			}
			// An item of many has no picture of its own.
			if p.job.keep == nil {
				p.photograph(ctx, call, step)
			}
			return err
		}
		p.learn(index)
	}
	return nil
}

func (p *replay) sentence(step workflow.Step) string {
	shown := workflow.Values{}
	for name, value := range p.Values {
		if !p.Flow.Variable(name).Secret {
			shown[name] = value
		}
	}
	// What is typed stays out of the history, as it does out of the journal.
	named := step.With(shown)
	named.Params = step.Params
	return named.Sentence()
}

// step does one step, unless it was sent before, and checks it.
func (p *replay) step(ctx context.Context, call *action.Call, index int, sent bool, told guidance) error {
	step, until := p.Flow.Steps[index], time.Now().Add(p.Timeout)
	if asksPerson(step) {
		return p.ask(step, told)
	}
	reply := p.reply
	for attempt := 0; !sent; attempt++ {
		params, err := p.aim(ctx, call, step, told, until)
		if params == nil {
			return err
		}
		if reply, err = p.send(ctx, call, step, params); err != nil {
			return err
		}
		// With no word of the page's reaction, there was none.
		if p.reply = reply; reply.Result == nil {
			reply.Result = []byte(`{"unchanged":true}`)
			p.reply = reply
		}
		code := cmp.Or(reply.Error, &action.Error{}).Code
		if sent = code == "" || code == action.OutcomeUnknown && len(step.Expect) > 0 && ctx.Err() == nil; sent {
			break
		}
		if at, _ := p.snapshot(p.job); at.Sent && (!wasRefused(code) || !p.isUndone(step, code)) {
			return p.doubt(step, reply.Error)
		}
		_ = p.update(p.job, func() { p.job.Sent = false })
		if step.Optional && wasRefused(code) {
			return nil
		}
		if !p.isWorthRetrying(ctx, call, step, code, attempt, until) {
			return cmp.Or(p.wall(ctx, call, step), error(reply.Error))
		}
	}
	if err := p.errorPage(index, reply); err != nil {
		return cmp.Or(p.wall(ctx, call, step), err)
	}
	step.Expect = checksOf(step, reply)
	if err := p.bounced(ctx, call, index, reply); err != nil {
		return err
	}
	if err := p.doubt(step, p.verify(ctx, call, step, reply)); err != nil {
		return err
	}
	return p.keep(step, reply)
}

// checksOf are a step's checks. One that was written by hand has none, but a write that is under way or refused still counts.
func checksOf(step workflow.Step, reply action.Reply) []workflow.Check {
	if report, _ := decode[engine.Report](reply); step.Target == nil && len(step.Expect) == 0 && step.Action != "navigate" && (len(report.Pending) > 0 || slices.ContainsFunc(report.Consequences, isFailedRequest)) {
		return []workflow.Check{{Kind: "no_request_fails"}}
	}
	return step.Expect
}

func isFailedRequest(c engine.Consequence) bool {
	return c.Type == outline.Network && !c.Earlier && (c.Status >= 400 || c.Status == 0)
}

// errorPage fails a step that opened one. Some apps are served as one, so an element that is sought next decides instead.
func (p *replay) errorPage(index int, reply action.Reply) error {
	step, rest := p.Flow.Steps[index], p.Flow.Steps[index+1:]
	if step.Action != "navigate" || len(step.Expect) > 0 || len(rest) > 0 && (rest[0].Target != nil || rest[0].Params["selector"] != nil) {
		return nil
	}
	report, _ := decode[engine.Report](reply)
	for _, c := range report.Consequences {
		if isFailedRequest(c) && c.URL == strings.SplitN(strings.SplitN(report.URL, "#", 2)[0], "?", 2)[0] {
			return unsure("The site answered with an error (status %d).", c.Status)
		}
	}
	return nil
}

// isWorthRetrying reports whether a refusal may pass: the element was replaced, or the page is still at work.
func (p *replay) isWorthRetrying(ctx context.Context, call *action.Call, step workflow.Step, code action.Code, attempt int, until time.Time) bool {
	if time.Now().After(until) || code != action.RefStale && code != action.NotInteractable && code != action.NotFound || step.Action == "navigate" {
		return false
	}
	now, err := p.look(ctx, call, step.Tab, nil, nil)
	return err == nil && (now.Busy && pause(ctx) == nil || code == action.RefStale && attempt < 3)
}

// send runs a step's action. That it was sent is on the disk first, in case the daemon ends.
func (p *replay) send(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) (action.Reply, error) {
	spec, err := action.Lookup(p.Dispatcher.Specs(), step.Action)
	if err == nil && spec.Page && params["tab"] == nil {
		params["tab"] = p.tabID(step.Tab)
		// Nobody reads the reply.
		if step.Returns == "" && params["max_tokens"] == nil {
			params["max_tokens"] = 400
		}
	}
	if err != nil || spec.Effect == action.ChangesPage && !onlySets(step) {
		if err := p.markSent(); err != nil {
			return action.Reply{}, err
		}
	}
	call.Generalise = p.generaliser(step)
	reply := call.Step(secret.Within(ctx, p.secretsOf(step)), step.Action, params)
	// A step of its own may choose another tab for those after it.
	if err == nil && spec.Name == "tabs" && reply.Error == nil {
		var chosen struct{ Tab string }
		_ = json.Unmarshal(reply.Result, &chosen)
		_ = p.update(p.job, func() { p.job.Tabs[0] = chosen.Tab })
	}
	return reply, nil
}

// secretsOf are the stored secrets that the step's own text asks for. No value can add to them.
func (p *replay) secretsOf(step workflow.Step) secret.Scope {
	scope := secret.Scope{}
	for _, name := range step.Placeholders() {
		if stored, asked := strings.CutPrefix(name, "secret."); asked {
			scope[stored] = true
		} else if stored := p.storedFor(name); stored != "" {
			scope[stored] = true
		}
	}
	return scope
}

// storedFor is the stored secret that stands in for a secret variable with no value, or "".
func (p *replay) storedFor(name string) string {
	variable := p.Flow.Variable(name)
	if variable == nil || !variable.Secret {
		return ""
	}
	if _, given := p.Values[variable.Name]; given {
		return ""
	}
	return p.Vault.Stored(variable.Name)
}

func (p *replay) paramsOf(step workflow.Step) map[string]any {
	values := workflow.Values{}
	for _, name := range step.Placeholders() {
		if stored := p.storedFor(name); stored != "" {
			values[name] = "{{secret." + stored + "}}"
		} else if variable := p.Flow.Variable(name); variable != nil {
			values[name] = p.Values[variable.Name]
		}
	}
	return values.Params(step.Params)
}

// ask pauses for the person, and is done when the run is told to go on.
func (p *replay) ask(step workflow.Step, told guidance) error {
	if told.teacher.Role != "" {
		return nil
	}
	return action.Errorf(action.NeedsHuman, "%v", p.paramsOf(step)["message"])
}

// keep notes what a step returns.
func (p *replay) keep(step workflow.Step, reply action.Reply) error {
	if step.Returns == "" {
		return nil
	}
	var output any = reply.Text
	if action.Fold(step.Action) == "extract" {
		var got engine.Extracted
		_ = json.Unmarshal(reply.Result, &got)
		if output = got.Text; isSet(step, "list") {
			output = append([][]string{}, got.Rows...)
		}
	}
	return p.update(p.job, func() {
		if p.job.Outputs == nil {
			p.job.Outputs = map[string]any{}
		}
		p.job.Outputs[step.Returns] = output
	})
}

// learn adds what was pointed out to the workflow's file, if that still has the step.
func (p *replay) learn(index int) {
	taught := p.lesson
	if p.lesson = nil; taught == nil || p.Library.MayChange(taught.teacher, p.Flow.Name) != nil {
		return
	}
	_, err := p.Library.Edit(p.Flow.Name, func(w *workflow.Workflow) (string, error) {
		if index >= len(w.Steps) || w.Steps[index].Sentence() != p.Flow.Steps[index].Sentence() {
			return "", fmt.Errorf("step %d has been edited since", index+1)
		}
		step := &w.Steps[index]
		if w.SignedBy(taught.teacher); step.Target == nil {
			delete(step.Params, "selector")
			step.Target = &taught.target
		} else {
			step.Learned = append([]match.Target{taught.target}, step.Learned[:min(len(step.Learned), 4)]...)
		}
		return fmt.Sprintf("Learned the element of step %d", index+1), nil
	})
	if err != nil {
		p.Log.Warn("a workflow did not learn an element", "workflow", p.Flow.Name, "error", err)
	}
}

// pauseCode is the code of a run that a failure has paused.
func pauseCode(cause action.Code) action.Code {
	if slices.Contains([]action.Code{action.NeedsHuman, action.OutcomeUnknown, action.ConfirmationRequired}, cause) {
		return cause
	}
	return action.RunHalted
}

// conclude records how a stretch of the run ended.
func (p *replay) conclude(ctx context.Context, err error) {
	if p.life.Err() != nil || ctx.Err() != nil && err != nil {
		return // The next daemon, or whoever stopped it, says how it stands.
	}
	j, failure := p.job, action.AsError(err)
	if failure != nil && failure.Code == action.NeedsHuman {
		p.disturbed = p.disturbed || !asksPerson(p.Flow.Steps[j.Step-1]) && !j.Sent
		_ = p.perform(ctx, "show", false, func(ctx context.Context, call *action.Call) error { return p.show(ctx, call) })
	}
	_ = p.update(j, func() {
		switch {
		case failure == nil:
			j.Status, j.Halt, j.Sentence = done, Halt{}, ""
		case failure.Code == action.Stopped:
			j.end(stopped, failure.Code, failure.Message)
		case failure.Code == action.Forbidden || failure.Code == action.BadRequest:
			j.end(failed, failure.Code, strings.TrimSpace(failure.Message+" "+failure.Hint))
		default:
			code := pauseCode(failure.Code)
			j.Status, j.Halt = paused, haltOf(j, code, failure.Message)
			if j.Candidates, p.candidates = p.candidates, nil; code == action.ConfirmationRequired {
				j.Hint = strings.Replace(failure.Hint, "repeat this", "use resume_run", 1)
			}
			if code == action.NeedsHuman && !asksPerson(p.Flow.Steps[j.Step-1]) {
				p.watch(j, p.awaitLogin)
			}
		}
	})
}
