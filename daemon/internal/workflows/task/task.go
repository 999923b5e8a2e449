// Package task keeps an agent honest on unfamiliar ground: each step is watched, a task is done only
// when a check has passed, and one that goes nowhere pauses. The steps run on the runner's parts.
package task

import (
	"context"
	"crypto/rand"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/internal/home"
)

// The states of a task.
const (
	active    = "active"
	paused    = "paused"
	done      = "done"
	cancelled = "cancelled"
)

const (
	taskPrefix = "task:"
	mostTasks  = 100
)

// State is how a task stands.
type State struct {
	ID     string `json:"task_id"`
	Goal   string `json:"goal"`
	Status string `json:"status" enum:"active,paused,done,cancelled"`
	Pause  string `json:"pause,omitempty" enum:"repeating,no_progress,login,person" doc:"Why it is paused."`
	Reason string `json:"reason,omitempty"`
	Steps  int    `json:"steps" doc:"How many it has taken."`
	// Passed is also the index of the plan's next step.
	Planned int       `json:"planned,omitempty" doc:"How many steps its plan has."`
	Passed  int       `json:"passed_steps,omitempty" doc:"How many of those have passed."`
	Next    string    `json:"next,omitempty" doc:"The objective of the next one."`
	Session string    `json:"session"`
	Updated time.Time `json:"updated"`
}

func (s State) isOver() bool { return s.Status == done || s.Status == cancelled }

// record is what is saved of a task. It holds no typed text.
type record struct {
	State
	Tabs []string `json:"tabs"`
	// Tab is the number of the one in use.
	Tab         int          `json:"tab,omitempty"`
	Log         []Evidence   `json:"log"`
	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`
	// OpenWall is the login page on which the task has been told to go on.
	OpenWall string `json:"open_wall,omitempty"`

	Plan []planned `json:"plan,omitempty"`
	// Sent says that the plan's next step may have taken effect, and has not passed.
	Sent bool `json:"sent,omitempty"`
	// ByAgent says that steps which the person did not write are among its own.
	ByAgent bool `json:"by_agent,omitempty"`

	// Flow is what has been done, as a workflow. Literals are its variables that stand in for text
	// which was given outright, and Gap is why it would not repeat the task.
	Flow     workflow.Workflow `json:"flow"`
	Literals []string          `json:"literals,omitempty"`
	Gap      string            `json:"gap,omitempty"`
}

// task is a task in memory. It belongs to the call that has its turn.
type task struct {
	record
	turn    chan struct{}
	stepper *run.Stepper
	values  workflow.Values
	// exact is the plan's steps as they were given, where Plan has lost their typed text.
	exact   []workflow.Step
	attempt *run.Attempt
	// rewinds says that what the plan had entered may be gone from the page.
	rewinds bool
	rut     rut

	// These are under the lock of Tasks. shown is the record as it was last saved.
	shown     record
	interrupt context.CancelFunc
}

// Parts are what tasks work with.
type Parts struct {
	Home       home.Dir
	Store      *store.Store
	Policy     *policy.Policy
	Library    *workflow.Library
	Runner     *run.Runner
	Dispatcher *action.Dispatcher
	Log        *slog.Logger
}

// Tasks holds the tasks.
type Tasks struct {
	Parts
	mu  sync.Mutex
	all []*task
}

// Open takes up the tasks that earlier daemons left.
func Open(parts Parts) *Tasks {
	ts := &Tasks{Parts: parts}
	saved, err := store.All[record](ts.Store, taskPrefix)
	if err != nil {
		ts.Log.Error("tasks could not be read", "error", err)
	}
	for _, one := range saved {
		t := ts.taskOf(one)
		t.rewinds, ts.all = true, append(ts.all, t)
	}
	return ts
}

func (ts *Tasks) taskOf(r record) *task {
	t := &task{record: r, turn: make(chan struct{}, 1), stepper: ts.Runner.Stepper(r.Tabs), values: workflow.Values{}, interrupt: func() {}}
	t.show()
	return t
}

// show copies what readers get while the task is at work.
func (t *task) show() {
	t.shown = record{State: t.State, Log: slices.Clone(t.Log), Checkpoints: slices.Clone(t.Checkpoints), Plan: t.Plan}
}

// add makes a task in a tab. Where there are too many, the one that is over or least used goes.
func (ts *Tasks) add(call *action.Call, goal, tab string) *task {
	state := State{ID: "k" + strings.ToLower(rand.Text()[:8]), Goal: ts.Policy.Hide(goal), Status: active, Session: call.Session, Updated: time.Now()}
	t := ts.taskOf(record{State: state, Tabs: []string{tab}})
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if len(ts.all) >= mostTasks {
		slices.SortFunc(ts.all, func(a, b *task) int { return a.shown.Updated.Compare(b.shown.Updated) })
		oldest := max(0, slices.IndexFunc(ts.all, func(t *task) bool { return t.shown.isOver() }))
		_, _ = ts.Store.Put(taskPrefix+ts.all[oldest].shown.ID, nil), os.RemoveAll(ts.pictures(ts.all[oldest].shown.ID))
		ts.all = slices.Delete(ts.all, oldest, oldest+1)
	}
	ts.all = append(ts.all, t)
	return t
}

func (ts *Tasks) save(t *task) error {
	if t.Tabs, t.Updated, t.Planned, t.Next = t.stepper.Tabs(), time.Now(), len(t.Plan), ""; t.Passed < len(t.Plan) {
		t.Next = t.Plan[t.Passed].Objective
	}
	ts.mu.Lock()
	t.show()
	ts.mu.Unlock()
	return ts.Store.Put(taskPrefix+t.ID, t.record)
}

// find gives the task of an id or, without one, the session's latest.
func (ts *Tasks) find(call *action.Call, id string) (found *task, shown record, err error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	var open []string
	for _, t := range ts.all {
		if t.shown.ID == id && call.Caller.Reaches(t.shown.Session) {
			return t, t.shown, nil
		}
		if id != "" || t.shown.Session != call.Session {
			continue
		}
		if !t.shown.isOver() {
			found, open = t, append(open, t.shown.ID)
		} else if found == nil || open == nil && t.shown.Updated.After(found.shown.Updated) {
			found = t
		}
	}
	switch {
	case len(open) > 1:
		return nil, shown, action.Errorf(action.Ambiguous, "This session has %d open tasks: %s.", len(open), strings.Join(open, ", ")).WithHint("Give task_id.")
	case found != nil:
		return found, found.shown, nil
	case id == "":
		return nil, shown, action.Errorf(action.NotFound, "This session has no task.").WithHint("start_task starts one.")
	}
	return nil, shown, action.Errorf(action.NotFound, "There is no task %.40q.", id).WithHint("list_tasks lists them.")
}

// work is one call's turn at a task.
type work struct {
	*task
	ts *Tasks
	// call is the caller's, in the task's session.
	call  *action.Call
	reply *Reply
}

// on gives a call the task's turn, and saves what it did. The reply comes with an error too.
func (ts *Tasks) on(ctx context.Context, call *action.Call, id string, do func(context.Context, *work) error) (*Reply, error) {
	t, _, err := ts.find(call, id)
	if err != nil {
		return nil, err
	}
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-time.After(action.DefaultTimeout):
		return nil, action.Errorf(action.Timeout, "The task is still busy with an earlier call, so this one was not started.").WithHint("Try again, or use cancel_task.")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ts.mu.Lock()
	t.interrupt = cancel
	ts.mu.Unlock()
	w := &work{task: t, ts: ts, call: new(*call), reply: &Reply{}}
	w.call.Session, call.Target = t.Session, t.ID
	t.stepper.Use(call, t.Flow.Variables, t.values)
	err = do(ctx, w)
	t.rewinds = t.stepper.WasDisturbed() || t.rewinds
	if unsaved := ts.save(t); unsaved != nil {
		call.Note("The task could not be saved, and would not outlast a restart.")
	}
	w.reply.State = t.State
	return w.reply, err
}
