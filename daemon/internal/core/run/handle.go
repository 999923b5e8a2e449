package run

import (
	"context"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/store"
)

// The keys of a run in the database.
const recordPrefix, planPrefix = "run:", "plan:"

func errOver() error {
	return action.Errorf(action.Stopped, "The run has ended.").WithHint("run_status says how.")
}

// Handle is a run in memory. Its job reads, changes and saves the run through it.
type Handle struct {
	ID string

	runner *Runner
	kind   *Kind
	job    Job
	// control lets one start, resumption or stop follow another. It is taken before mu.
	control sync.Mutex
	// turn is held by the call that has a stepwise run to itself.
	turn chan struct{}

	mu      sync.Mutex
	record  Record
	changed chan struct{}
	// releaseSession ends the run's hold on its session.
	releaseSession func()
	// cancel interrupts whatever acts for the run: its work, a watcher or a turn.
	cancel context.CancelFunc
	// idle is closed when no work is under way.
	idle chan struct{}
}

func (r *Runner) newHandle(kind *Kind, record Record) *Handle {
	h := &Handle{
		ID: record.ID, runner: r, kind: kind, record: record, releaseSession: func() {}, cancel: func() {},
		turn: make(chan struct{}, 1), changed: make(chan struct{}), idle: make(chan struct{}),
	}
	close(h.idle)
	h.holdSession()
	return h
}

// holdSession keeps the session's tabs open until the run is over.
func (h *Handle) holdSession() {
	if !h.record.IsOver() && !h.kind.Stepwise {
		h.releaseSession = h.runner.Sessions.Hold(h.record.Session, h.record.Client)
	}
}

// Job is the run's work.
func (h *Handle) Job() Job { return h.job }

// Record is a copy of the run as it stands.
func (h *Handle) Record() Record {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.record.clone()
}

// Update changes the run, saves it and tells whoever waits. The change holds even if it cannot be saved.
// A run that is over stays as it is. change must not use the handle.
func (h *Handle) Update(change func(*Record)) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.update(change)
}

// update is Update for a caller that holds the lock.
func (h *Handle) update(change func(*Record)) error {
	if h.record.IsOver() {
		return errOver()
	}
	wasPaused := h.record.Status == Paused
	change(&h.record)
	if h.record.IsOver() {
		h.cancel()
		h.releaseSession()
		_ = h.runner.Store.Put(planPrefix+h.ID, nil) // Its values are of no more use.
	}
	err := h.save()
	h.announce(wasPaused)
	return err
}

func (h *Handle) save() error {
	r, hide := &h.record, h.runner.Policy.Hide
	r.Reason, r.Sentence = hide(r.Reason), hide(r.Sentence)
	r.countUnknown()
	return h.runner.Store.Put(recordPrefix+h.ID, r)
}

func (h *Handle) announce(wasPaused bool) {
	close(h.changed)
	h.changed = make(chan struct{})
	if h.kind.Stepwise {
		return
	}
	r := &h.record
	h.runner.Events.Publish("run", r.Session, map[string]any{
		"run_id": r.ID, "status": r.Status, "workflow": r.Workflow, "step": r.Step, "steps": r.Steps, "total": r.Total, "pending": r.Pending,
	})
	if h.kind.AsksPerson || wasPaused || r.Status == Paused || r.News != "" {
		h.runner.Events.Publish("cards", "", nil)
	}
}

// SavePlan saves what the job needs after a restart and is too large to write at each change. It is deleted when the run ends.
func (h *Handle) SavePlan(plan any) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.record.IsOver() {
		return errOver()
	}
	return h.runner.Store.Put(planPrefix+h.ID, plan)
}

// LoadPlan reads what [Handle.SavePlan] saved.
func LoadPlan[T any](h *Handle) (plan T, found bool) {
	plans, _ := store.All[T](h.runner.Store, planPrefix+h.ID) // What cannot be read is not found.
	if len(plans) == 0 {
		return plan, false
	}
	return plans[0], true
}

// Reopen makes a run that has ended a paused one, for a job that can go on with what is left.
func (h *Handle) Reopen() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.record.IsOver() {
		h.record.Status, h.record.Ended = Paused, time.Time{}
		h.holdSession()
	}
}

// Rename gives the work of a run that has ended another name.
func (h *Handle) Rename(name string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.record.Workflow = name
	return h.save()
}

// PicturePath is where the picture of the page is kept on which the run could not go on.
func (h *Handle) PicturePath() string { return h.runner.Home.Path("media", "runs", h.ID+".jpg") }
