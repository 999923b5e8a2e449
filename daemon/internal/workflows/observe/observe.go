// Package observe records a person's demonstration, and makes a workflow of it with no model.
package observe

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

// mostCompared is how many earlier runs are asked what varies.
const mostCompared = 5

// Observer holds each session's demonstration.
type Observer struct {
	Home     home.Dir
	Policy   *policy.Policy
	Sessions *session.Manager
	Pages    session.Pages
	Library  *workflow.Library
	Events   *events.Hub
	Log      *slog.Logger
	// OnTaught is told of each workflow before it is saved.
	OnTaught func(action.Caller, *workflow.Workflow, []workflow.Answer) error

	lessons sync.Map
}

type startInput struct {
	Task        string `json:"task" doc:"The name of the workflow." alias:"name,task_name" is:"positional"`
	Instruction string `json:"instruction,omitempty" doc:"Shown to the person." is:"secret"`
	TotalRuns   int    `json:"total_runs,omitempty" doc:"How often it will be shown. Several runs tell constants from variables." is:"rare"`
	URL         string `json:"url,omitempty" doc:"Open this first." is:"url,rare"`
	Start       bool   `json:"start,omitempty" doc:"For the owner: do not wait for Start." is:"rare"`
}

type statusInput struct {
	Wait float64 `json:"wait,omitempty" doc:"Seconds to wait for Done or Cancel."`
}

func (in statusInput) Waits() time.Duration {
	return time.Duration(min(max(in.Wait, 0), action.MaxTimeout.Seconds()) * float64(time.Second))
}

type stopInput struct {
	Discard bool `json:"discard,omitempty" doc:"Keep nothing." alias:"cancel"`
}

// Status is how a demonstration stands.
type Status struct {
	Status     string   `json:"status" enum:"idle,observing,done_received,cancelled"`
	Task       string   `json:"task,omitempty" doc:"Empty when there is no demonstration."`
	Session    string   `json:"session,omitempty"`
	Tab        string   `json:"tab,omitempty"`
	EventCount int      `json:"event_count"`
	Gaps       []string `json:"gaps" doc:"What could not be recorded."`
	Steps      []string `json:"steps" doc:"The steps so far, in plain words."`
	Recovered  bool     `json:"recovered,omitempty" doc:"The daemon ended before it was saved, so the person should say whether to keep it."`
}

// Text says what to do next.
func (s *Status) Text() string {
	if s.Task == "" {
		return "idle: nothing is being recorded. observe_start puts a banner on the tab."
	}
	next := map[string]string{
		idle:         `Ask the person to press Start on the banner, do the task and press Done. observe_status {"wait":50} waits for that.`,
		observing:    `observe_status {"wait":50} waits for Done.`,
		doneReceived: "observe_stop saves it.",
		cancelled:    "Nothing was kept.",
	}[s.Status]
	if s.Recovered {
		next = fmt.Sprintf(`The daemon ended before %q was saved. Ask the person: observe_stop saves it, and {"discard":true} drops it.`, s.Task)
	}
	return strings.Join(append([]string{fmt.Sprintf("%s, %s. %s", s.Status, action.Count(s.EventCount, "event"), next)}, prefixed("Gap: ", s.Gaps)...), "\n")
}

func prefixed(prefix string, lines []string) (all []string) {
	for _, line := range lines {
		all = append(all, prefix+line)
	}
	return all
}

func (l *lesson) describe() *Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := &Status{l.status, l.trace.Task, l.session, l.tab, l.trace.EventCount, append([]string{}, l.trace.Gaps...), []string{}, l.recovered}
	if l.trace.EventCount > 0 {
		hide := l.hide(&l.observer.Policy.Redactor)
		live := draftOf(&l.trace, nil)
		examples := workflow.Values{}
		for _, v := range live.Variables {
			if examples[v.Name] = v.Example; v.Secret {
				delete(examples, v.Name)
			}
		}
		for _, step := range live.Steps {
			s.Steps = append(s.Steps, hide("", step.With(examples).Sentence()))
		}
	}
	return s
}

// All lists the demonstrations that have not been saved or discarded.
func (o *Observer) All() []Status {
	all := []Status{}
	for _, l := range o.lessons.Range {
		all = append(all, *l.(*lesson).describe())
	}
	slices.SortFunc(all, func(a, b Status) int { return strings.Compare(a.Session, b.Session) })
	return all
}

func (o *Observer) of(call *action.Call) *lesson {
	found, _ := o.lessons.Load(call.Session)
	l, _ := found.(*lesson)
	return l
}

// Actions start, follow and end demonstrations.
func (o *Observer) Actions() []action.Action {
	spec := func(name, command string, effect action.Effect, summary string) action.Spec {
		return action.Spec{Name: name, Command: command, Group: "workflows", Effect: effect, Summary: summary, Listed: name == "observe_start", WhileStopped: name != "observe_start"}
	}
	return []action.Action{
		action.New(spec("observe_start", "observe start", action.Manages, "Let the person show a task once in this tab, to make a workflow of it."), o.start),
		action.New(spec("observe_status", "observe status", action.Reads, "How the demonstration stands, and what could not be recorded."), o.status),
		action.New(spec("observe_stop", "observe stop", action.Manages, "End the demonstration, and save it as a workflow."), o.stop),
		action.New(spec("analyze_traces", "observe analyze", action.Reads, "What a task's demonstrations share. It needs no browser."), o.analyze),
	}
}

func (o *Observer) start(ctx context.Context, call *action.Call, in startInput) (*Status, error) {
	call.Target = strings.TrimSpace(in.Task)
	if err := o.mayStart(call, in); err != nil {
		return nil, err
	}
	turn := session.Of(call)
	if in.URL != "" {
		if err := call.Step(ctx, "navigate", map[string]any{"url": in.URL}).Err(); err != nil {
			return nil, err
		}
	}
	if err := turn.Show(ctx, ""); err != nil {
		return nil, err
	}
	l := o.newLesson(call.Caller, call.Session, in.TotalRuns)
	l.trace.meta = meta{Task: call.Target, Instruction: in.Instruction, Gaps: []string{}}
	if err := o.Pages.Look(ctx, call, "", func(ctx context.Context, page *engine.Page) error {
		recording, err := page.Record(ctx, l.banner(), l.see)
		if err != nil {
			return err
		}
		recording.Flush(ctx)
		url := page.Info().URL
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.recording, l.tab, call.Tab, call.URL = recording, page.ID, page.ID, url; in.Start {
			l.begin(url)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	l.release = o.Sessions.Hold(call.Session, call.Caller.Client)
	if earlier, replaced := o.lessons.Swap(call.Session, l); replaced {
		earlier.(*lesson).release()
	}
	go l.keepDraft()
	l.show()
	l.announce()
	return l.describe(), nil
}

func (o *Observer) newLesson(caller action.Caller, session string, totalRuns int) *lesson {
	return &lesson{
		observer: o, caller: caller, session: session, totalRuns: totalRuns, status: idle,
		ended: make(chan struct{}), changed: make(chan struct{}, 1), pages: map[string]event{}, secrets: map[string]bool{},
	}
}

func (o *Observer) mayStart(call *action.Call, in startInput) error {
	if in.Start && call.Caller.Role != action.Owner {
		return action.Errorf(action.Forbidden, "Only the person starts a recording.").WithHint("Leave start out, and ask them to press Start on the banner.")
	}
	if len(in.Instruction) > 500 || in.TotalRuns < 0 || in.TotalRuns > 20 {
		return action.Errorf(action.BadRequest, "instruction is at most 500 bytes, and total_runs at most 20.").WithHint("Say it in a sentence.")
	}
	if l := o.of(call); l != nil {
		// One that holds nothing gives way.
		if s := l.describe(); s.EventCount > 0 && s.Status != cancelled {
			return action.Errorf(action.BadRequest, "The demonstration of %q has not been saved.", s.Task).WithHint(`observe_stop saves it, and observe_stop {"discard":true} drops it.`)
		}
		o.forget(l, cancelled)
	}
	return cmp.Or(workflow.CheckName(call.Target), o.Library.MayChange(call.Caller, call.Target))
}

func (o *Observer) forget(l *lesson, status string) {
	l.mu.Lock()
	l.end(status)
	l.mu.Unlock()
	l.show()
	l.release()
	l.drafting.Lock()
	if o.lessons.CompareAndDelete(l.session, l) {
		_ = os.Remove(o.draftPath(l.session)) // There may be none.
	}
	l.drafting.Unlock()
	l.announce()
}

func (o *Observer) status(ctx context.Context, call *action.Call, in statusInput) (*Status, error) {
	l := o.of(call)
	if l == nil {
		return &Status{Status: idle, Gaps: []string{}, Steps: []string{}}, nil
	}
	select {
	case <-l.ended:
	case <-time.After(in.Waits()):
	case <-ctx.Done():
	}
	return l.describe(), nil
}

type saved struct {
	*workflow.Shown
	Status     string   `json:"status" enum:"done_received,cancelled"`
	Trace      string   `json:"trace,omitempty" doc:"The folder of this run."`
	Run        int      `json:"run,omitempty"`
	EventCount int      `json:"event_count"`
	Gaps       []string `json:"gaps"`
}

func (s *saved) Text() string {
	if s.Shown == nil {
		return "The demonstration was dropped."
	}
	return strings.Join(append([]string{"Saved, for run_workflow: " + s.Shown.Text()}, prefixed("Gap: ", s.Gaps)...), "\n")
}

func (o *Observer) stop(ctx context.Context, call *action.Call, in stopInput) (*saved, error) {
	l := o.of(call)
	if l == nil {
		return nil, action.Errorf(action.NotFound, "Nothing is being recorded in this session.").WithHint("observe_start begins a demonstration.")
	}
	if l.describe().Status == observing && !in.Discard {
		l.recording.Flush(ctx)
	}
	l.mu.Lock()
	status := l.status
	l.end(doneReceived)
	t, driven, loops := l.clean(), l.driven, l.loops
	l.mu.Unlock()
	if call.Target = t.Task; in.Discard || status == cancelled {
		o.forget(l, cancelled)
		return &saved{Status: cancelled, Gaps: []string{}}, nil
	}
	earlier := runFolders(o.Home, t.Task)
	traces, _ := o.tracesOf(earlier[max(0, len(earlier)-mostCompared):]) // analyze_traces names those that are damaged.
	w := compile(t, traces, l.totalRuns > 1)
	if len(w.Steps) < 2 && t.EventCount == 0 || !slices.ContainsFunc(w.Steps, func(s workflow.Step) bool { return s.Action != "navigate" || s.Params["url"] != t.StartURL }) {
		o.forget(l, cancelled)
		why := map[bool]string{true: "Start was never pressed", false: "nothing was done on the page"}[status == idle]
		return nil, action.Errorf(action.NotFound, "Nothing was recorded, since %s. No workflow was saved. %s", why, strings.Join(t.Gaps, " ")).WithHint("Use observe_start again.")
	}
	if driven {
		w.SignedBy(l.caller)
	}
	// Until both are on the disk the demonstration is kept, so that this can be tried again.
	l.show()
	folder, err := t.write(o.Home)
	if err != nil {
		return nil, action.Errorf(action.Internal, "The demonstration could not be written: %v.", err).WithHint("Free some space, then use observe_stop again.")
	}
	if err := o.OnTaught(l.caller, w, draftOf(t, nil).answers); err != nil {
		return nil, err
	}
	if err := o.Library.Save(w, fmt.Sprintf("Taught (demonstration %d)", t.Run)); err != nil {
		return nil, err
	}
	if loops {
		w, t.Gaps = o.looped(w, t.Gaps)
	}
	if o.forget(l, doneReceived); l.totalRuns > 1 && t.Run%l.totalRuns != 0 {
		call.Note("That was run %d of %d. observe_start with the same task begins the next.", t.Run%l.totalRuns, l.totalRuns)
	}
	return &saved{o.Library.Show(w), doneReceived, folder, t.Run, t.EventCount, t.Gaps}, nil
}

// looped makes a loop from the first step that picked a row. It is a version of its own, so that it can be undone.
func (o *Observer) looped(w *workflow.Workflow, gaps []string) (*workflow.Workflow, []string) {
	looped, err := o.Library.Edit(w.Name, func(w *workflow.Workflow) (string, error) {
		picked := slices.IndexFunc(w.Sentences(), func(s workflow.Sentence) bool { return s.CanLoop })
		return w.MakeLoop(workflow.Looping{Step: picked + 1})
	})
	if err != nil {
		return w, append(gaps, "It was saved for the one row only. "+action.AsError(err).Message)
	}
	return looped, gaps
}
