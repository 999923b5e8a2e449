package task

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

// Why a task pauses.
const (
	repeating  = "repeating"
	noProgress = "no_progress"
	atLogin    = "login"
	forPerson  = "person"
)

const mostRepeats, mostIdleSteps = 3, 5

// stallCounter counts the steps since the page last changed.
type stallCounter struct {
	steps int
	// times is how often each action was among them.
	times map[string]int
}

// A clock on the page is no progress.
var clockPattern = regexp.MustCompile(`\b\d{1,2}:\d{2}:\d{2}\b`)

// fingerprint stands for a page's address, title and text. It is empty for one that was not read.
func fingerprint(page engine.Survey) string {
	if page.URL == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(page.URL + "\x00" + clockPattern.ReplaceAllString(page.Title+"\x00"+page.Text, "")))
	return hex.EncodeToString(sum[:8])
}

// hasChanged also goes by the action's report, since a control's state is not in the page's text.
func hasChanged(before, after engine.Survey, reply action.Reply) bool {
	var result struct {
		Consequences []engine.Consequence
		Position     engine.Position
	}
	_ = json.Unmarshal(reply.Result, &result) // Not every action has a report.
	return fingerprint(before) != fingerprint(after) || result.Position.Moved != 0 || slices.ContainsFunc(result.Consequences, func(c engine.Consequence) bool {
		return !c.Earlier && (c.Ref != "" && c.Type != outline.Validation || c.Type == outline.TabChanged || c.Type == outline.Downloaded)
	})
}

// count pauses a task whose steps lead nowhere. what is the same for identical actions.
func (w *work) count(ctx context.Context, what string, changed bool, page engine.Survey) error {
	if changed || w.stalls.times == nil {
		w.stalls = stallCounter{times: map[string]int{}}
	}
	if changed || w.run.Status != run.Running {
		return nil
	}
	w.stalls.steps++
	switch w.stalls.times[what]++; {
	case w.stalls.times[what] >= mostRepeats:
		return w.pause(ctx, repeating, fmt.Sprintf("The same action was tried %d times on a page that did not change.", mostRepeats), page)
	case w.stalls.steps >= mostIdleSteps:
		return w.pause(ctx, noProgress, fmt.Sprintf("The last %d steps changed nothing.", mostIdleSteps), page)
	}
	return nil
}

// pauseFor is the outcome of a task that pauses.
func pauseFor(why, reason string) run.Outcome {
	outcome := run.Outcome{Status: run.Paused, Code: action.NeedsHuman, Reason: reason}
	switch why {
	case atLogin:
		outcome.Hint = `Ask the person to see to it in the tab, then use resume_task. If the page is part of the task, add "on_this_page":true.`
	case forPerson:
		outcome.Hint = "Use resume_task once the person has done that."
	default:
		outcome.Code, outcome.Hint = action.RunHalted, "Look with observe_task, then use resume_task and try another way."
	}
	return outcome
}

func (w *work) pause(ctx context.Context, why, reason string, page engine.Survey) error {
	w.Pause = why
	w.run.Conclude(pauseFor(why, w.redact(reason)))
	w.note(ctx, "Pause", "", page, w.refusal())
	if why == atLogin || why == forPerson {
		show := func(ctx context.Context, call *action.Call, _ action.None) (*action.None, error) {
			return nil, session.Of(call).Show(ctx, w.stepper.TabID(w.Tab))
		}
		shown := w.call.Perform(ctx, action.New(action.Spec{Name: "show", Effect: action.Manages}, show), nil)
		w.stepper.Forget()
		if shown.Text != "" {
			w.reply.say("%s", shown.Text)
		}
		// What the person does to sign in must not pass for the effect of a step.
		w.rewinds, w.attempt = w.rewinds || why == atLogin, nil
	}
	return w.refusal()
}

// refusal is why the task takes no step, or nil.
func (w *work) refusal() error {
	switch {
	case w.run.IsOver():
		return action.Errorf(action.BadRequest, "Task %s is %s already.", w.run.ID, statusOf(w.run.Status)).WithHint("start_task starts another.")
	case w.run.Status == run.Paused:
		return action.Errorf(w.run.Code, "Task %s is paused. %s", w.run.ID, w.run.Reason).WithHint("%s", w.run.Hint)
	}
	return nil
}

// wallOn is the error for a page that asks for the person, unless the task or one of the steps expects it.
func (w *work) wallOn(page engine.Survey, steps ...workflow.Step) *action.Error {
	if page.Wall == "login" && withoutQuery(page.URL) == w.OpenWall {
		return nil
	}
	if w.Passed < len(w.Plan) {
		for _, ahead := range w.Plan[w.Passed:min(len(w.Plan), w.Passed+2)] {
			steps = append(steps, ahead.Step)
		}
	}
	if slices.ContainsFunc(steps, func(step workflow.Step) bool { return replay.WallOf(page, step) == nil }) {
		return nil
	}
	return action.AsError(replay.WallOf(page, workflow.Step{}))
}

// stopAtWall pauses a task that has come to a login page or a challenge.
func (w *work) stopAtWall(ctx context.Context, page engine.Survey, steps ...workflow.Step) error {
	wall := w.wallOn(page, steps...)
	if wall == nil || w.run.IsOver() {
		return nil
	} else if w.Pause == atLogin {
		return w.refusal()
	}
	return w.pause(ctx, atLogin, wall.Message, page)
}

// ready refuses a task that is not active. One that waits at a login goes on once that has gone.
func (w *work) ready(ctx context.Context) error {
	if w.Pause == atLogin {
		if page, err := w.stepper.Look(ctx, w.call, w.Tab); err == nil && w.wallOn(page) == nil {
			w.goOn(ctx, page)
		}
	}
	return w.refusal()
}

func (w *work) goOn(ctx context.Context, page engine.Survey) {
	w.run.Continue()
	w.Pause, w.stalls = "", stallCounter{}
	w.note(ctx, "Resume", "ok", page, nil)
}

func (w *work) resume(ctx context.Context, onThisPage bool) error {
	if w.run.IsOver() {
		return w.refusal()
	}
	w.stepper.Forget()
	page, err := w.stepper.Look(ctx, w.call, w.Tab)
	if err != nil && w.Pause == atLogin {
		return err
	}
	if onThisPage && page.Wall == "login" {
		w.OpenWall = withoutQuery(page.URL)
	}
	if err := w.stopAtWall(ctx, page); err != nil {
		return err
	}
	if w.Pause == forPerson {
		w.Passed++
	}
	w.goOn(ctx, page)
	w.reply.say("The task is active.")
	w.concludePlan(ctx, page)
	return nil
}

// The two ways in which a task ends.
var (
	completion   = run.Outcome{Status: run.Done}
	cancellation = run.Outcome{Status: run.Stopped, Code: action.Stopped, Reason: "It was cancelled."}
)

func (w *work) end(ctx context.Context, outcome run.Outcome, page engine.Survey) {
	w.run.Conclude(outcome)
	w.Pause = ""
	w.note(ctx, "End", statusOf(outcome.Status), page, nil)
	w.reply.say("The task is %s.", statusOf(outcome.Status))
}
