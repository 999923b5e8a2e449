package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

// unreadTokens is the size of a reply that nobody reads.
const unreadTokens = 400

// step does one step, unless it was sent before, and checks it.
func (p *Player) step(ctx context.Context, call *action.Call, index int, sent bool, told guidance) error {
	step, earlier := p.Flow.Steps[index], p.watch
	earlier.end()
	p.watch = &watch{off: told.asItIs}
	if asksPerson(step) {
		return p.ask(step, told)
	}
	// The step may have to be reached anew, so the yes is kept at once.
	if told.asItIs && earlier.hasHeld() {
		p.learnHeld(index, earlier, told.teacher)
	}
	return p.unlessHeld(step, p.carryOut(ctx, call, index, sent, told))
}

func (p *Player) carryOut(ctx context.Context, call *action.Call, index int, sent bool, told guidance) error {
	step := p.Flow.Steps[index]
	defer p.endTurn()
	if p.wasPassed = false; !sent {
		p.previewList(ctx, call, index)
		if sent, err := p.attempt(ctx, call, step, told); !sent {
			p.wasPassed = true
			return err
		}
	}
	reply := p.reply
	if err := p.errorPage(index, reply); err != nil {
		return cmp.Or(p.wall(ctx, call, step), err)
	}
	step.Expect = checksOf(step, reply)
	if err := p.bounced(ctx, call, index, reply); err != nil {
		return err
	}
	if err := p.judge(ctx, call, step, reply); err != nil {
		return err
	}
	if step.Download != nil {
		return p.keepDownload(ctx, call, step)
	}
	return p.keep(step, reply)
}

// judge gives the verdict on a step that was sent. What the page says of a refusal tells more than its answer does.
func (p *Player) judge(ctx context.Context, call *action.Call, step workflow.Step, reply action.Reply) error {
	e, checks := p.evidenceOf(step, reply)
	// A message may come and go meanwhile. What cannot be read now is read again afterwards.
	against := p.awaitSent(ctx, step, func() {
		if p.gather(ctx, call, step, e, checks) == nil {
			e.troubled = e.trouble(checks)
		}
	})
	if against != nil && action.AsError(against).Code == action.OutcomeUnknown {
		_ = p.markSent() // It has left, whether or not that can be saved.
		return against
	}
	unmet := p.verify(ctx, call, step, e, checks)
	if unmet != nil {
		p.otherAnswer = nil
	}
	return p.doubt(step, cmp.Or(unmet, against))
}

// attempt sends a step, again if it was refused and that may pass. Without an error, a step that was not sent is skipped.
func (p *Player) attempt(ctx context.Context, call *action.Call, step workflow.Step, told guidance) (bool, error) {
	for attempt, until := 0, time.Now().Add(p.Timeout); ; attempt++ {
		params, err := p.aim(ctx, call, step, told, until)
		if params == nil {
			return false, err
		}
		reply, err := p.sendWatched(ctx, call, step, params)
		if err != nil {
			return false, err
		}
		p.reply = withResult(reply)
		code := cmp.Or(reply.Error, &action.Error{}).Code
		if code == "" || code == action.OutcomeUnknown && len(step.Expect) > 0 && ctx.Err() == nil {
			p.noteOpener(step, params)
			p.noteTyping(step, params)
			return true, nil
		}
		if p.Sent && (!wasRefused(code) || !p.isUndone(step, code)) {
			return false, p.doubt(step, reply.Error)
		}
		_ = p.setSent(false) // If that is not saved, the step only counts as unsure.
		if step.Optional && wasRefused(code) {
			return false, nil
		}
		if time.Now().After(until) || !p.isWorthRetrying(ctx, call, step, code, attempt) {
			return false, cmp.Or(p.wall(ctx, call, step), error(reply.Error))
		}
	}
}

// sendWatched first notes all that the step will be judged against.
func (p *Player) sendWatched(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) (action.Reply, error) {
	if err := p.recallLists(ctx, step); err != nil {
		return action.Reply{}, err
	}
	p.noteHeld(ctx, call, step, params)
	p.noteData(ctx, call, step)
	p.watchWrites(step)
	p.watchDownloads(step)
	if tab := p.engines[p.tabID(step.Tab)]; tab != nil && step.Awaits != nil {
		tab.HearAside()
	}
	p.sentAt, p.quoted = time.Now(), ""
	return p.send(ctx, call, step, params)
}

// withResult takes no word of the page's reaction to mean that there was none.
func withResult(reply action.Reply) action.Reply {
	if reply.Result == nil {
		reply.Result = []byte(`{"unchanged":true}`)
	}
	return reply
}

// checksOf are a step's checks. One that was written by hand has none, but a write that is under way or refused still counts.
func checksOf(step workflow.Step, reply action.Reply) []workflow.Check {
	report, _ := decode[engine.Report](reply)
	isHandWritten := step.Target == nil && len(step.Expect) == 0 && step.Action != "navigate"
	if isHandWritten && (len(report.Pending) > 0 || slices.ContainsFunc(report.Consequences, isFailedRequest)) {
		return []workflow.Check{{Kind: "no_request_fails"}}
	}
	return step.Expect
}

func isFailedRequest(c engine.Consequence) bool {
	return c.Type == outline.Network && !c.Earlier && (c.Status >= 400 || c.Status == 0)
}

// errorPage fails a step that opened one. Some apps are served as one, so an element that is sought next decides instead.
func (p *Player) errorPage(index int, reply action.Reply) error {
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

// isWorthRetrying reports whether a refusal may pass: the element was replaced or is moving, or the page is still at work.
func (p *Player) isWorthRetrying(ctx context.Context, call *action.Call, step workflow.Step, code action.Code, attempt int) bool {
	// An earlier run may have ended on a question, which is about the page that this one leaves.
	isFirst := p.Step == 1 && len(p.callers) == 0 && p.around == nil
	if code == action.DialogOpen && step.Action == "navigate" && isFirst && attempt == 0 {
		return call.Step(ctx, "handle_dialog", map[string]any{"accept": false, "tab": p.tabID(step.Tab)}).Error == nil
	}
	if !slices.Contains([]action.Code{action.RefStale, action.NotInteractable, action.NotFound}, code) || step.Action == "navigate" {
		return false
	}
	now, err := p.look(ctx, call, step.Tab)
	return err == nil && (now.Busy || code != action.NotFound && attempt < 3) && pause(ctx) == nil
}

// send runs a step's action. That it was sent is on the disk first, in case the daemon ends.
func (p *Player) send(ctx context.Context, call *action.Call, step workflow.Step, params map[string]any) (action.Reply, error) {
	spec, err := action.Lookup(p.Dispatcher.Specs(), step.Action)
	if err == nil && spec.Page && params["tab"] == nil {
		params["tab"] = p.tabID(step.Tab)
		if step.Returns == "" && params["max_tokens"] == nil {
			params["max_tokens"] = unreadTokens
		}
	}
	// Opening a row sends nothing, so after a restart the row is simply begun again.
	if err != nil || spec.Effect == action.ChangesPage && !onlySets(step) && (p.row() == nil || !step.LeadsOn || !isHarmless(step)) {
		if err := p.markSent(); err != nil {
			return action.Reply{}, err
		}
	}
	call.Generalise = p.generaliser(step)
	reply := p.runStep(secret.Within(ctx, p.secretsOf(step)), call, step, params)
	// A step of its own may choose another tab for those after it.
	if err == nil && spec.Name == "tabs" && reply.Error == nil {
		var chosen struct{ Tab string }
		_ = json.Unmarshal(reply.Result, &chosen)
		p.Tabs[0] = chosen.Tab
		_ = p.Save(p.Position) // The next step saves it again.
	}
	return reply, nil
}

// secretsOf are the stored secrets that the step's own text asks for. No value can add to them.
func (p *Player) secretsOf(step workflow.Step) secret.Scope {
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
func (p *Player) storedFor(name string) string {
	variable := p.Flow.Variable(name)
	if variable == nil || !variable.Secret {
		return ""
	}
	if _, given := p.Values[variable.Name]; given {
		return ""
	}
	return p.replays.Vault.Stored(variable.Name)
}

func (p *Player) paramsOf(step workflow.Step) map[string]any {
	values := workflow.Values{}
	for _, name := range step.Placeholders() {
		if stored := p.storedFor(name); stored != "" {
			values[name] = "{{secret." + stored + "}}"
		} else if variable := p.Flow.Variable(name); variable != nil {
			values[name] = p.Values[variable.Name]
		} else if read, isRead := p.known().Get(name); isRead {
			values[name] = read
		}
	}
	return values.Params(step.Params)
}

// ask pauses for the person, and is done when the run is told to go on.
func (p *Player) ask(step workflow.Step, told guidance) error {
	if told.teacher.Role != "" {
		return nil
	}
	return action.Errorf(action.NeedsHuman, "%v", p.paramsOf(step)["message"])
}

// keep notes what a step returns.
func (p *Player) keep(step workflow.Step, reply action.Reply) error {
	if step.Returns == "" {
		return nil
	}
	var output any = reply.Text
	if action.Fold(step.Action) == "extract" {
		got, _ := decode[struct {
			run.List
			Text string
			Rows [][]string
			More bool
		}](reply)
		if got.More && step.Params["limit"] == nil {
			return action.Errorf(action.BadRequest, "The list has more than the %d rows that were read.", len(got.Rows)).
				WithHint("Give the step a limit.")
		}
		if output = got.Text; isSet(step, "list") || got.Rows != nil {
			output, p.Lists[step.Returns] = append([][]string{}, got.Rows...), got.List
		}
	}
	if text, isText := output.(string); isText && len(step.Between) == 2 {
		part, isClear := workflow.PartBetween(text, step.Between[0], step.Between[1])
		if output = part; !isClear {
			return unsure("The text is %.200q, so it is not clear which part of it is meant.", text)
		}
	}
	p.output(step.Returns, output)
	return p.Save(p.Position)
}

// learn adds what was pointed out to the workflow's file.
func (p *Player) learn(index int) {
	taught := p.correction
	if p.correction = nil; taught == nil {
		return
	}
	p.teach(taught.teacher, index, func(w *workflow.Workflow) string {
		w.LearnTarget(index, taught.target)
		if taught.byModel {
			return fmt.Sprintf("A model proposed the element of step %d, and the step worked", index+1)
		}
		return fmt.Sprintf("Learned the element of step %d", index+1)
	})
	// Its later steps may use the same control.
	if p.Flow.Steps[index].Target != nil {
		p.Flow.LearnTarget(index, taught.target)
	}
}

// teach changes the workflow's file, if that still has the step and the teacher may. change gives a note for the history.
func (p *Player) teach(teacher action.Caller, index int, change func(*workflow.Workflow) string) {
	if p.replays.Library.MayChange(teacher, p.Flow.Name) != nil {
		return
	}
	_, err := p.replays.Library.Edit(p.Flow.Name, func(w *workflow.Workflow) (string, error) {
		if index >= len(w.Steps) || w.Steps[index].Sentence() != p.Flow.Steps[index].Sentence() {
			return "", fmt.Errorf("step %d has been edited since", index+1)
		}
		w.SignedBy(teacher)
		return change(w), nil
	})
	if err != nil {
		p.replays.Log.Warn("a workflow did not learn from its run", "workflow", p.Flow.Name, "error", err)
	}
}
