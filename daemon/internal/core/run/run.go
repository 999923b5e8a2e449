// Package run is the one runner of long work: workflows, and requests to the person. Its state is in
// the database, so a run outlasts the daemon.
package run

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/pages/browse"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/internal/home"
	"architect-tool/schema"
)

// The states of a run.
const (
	running = "running"
	done    = "done"
	paused  = "paused"
	failed  = "failed"
	stopped = "stopped"
)

const (
	runPrefix, planPrefix = "run:", "plan:"
	mostKept              = 300
)

// Run is how a piece of long work stands.
type Run struct {
	ID     string `json:"run_id"`
	Status string `json:"status" enum:"running,done,paused,failed,stopped"`
	// Workflow is empty for a request to the person, which has a Message instead.
	Workflow string         `json:"workflow,omitempty"`
	Step     int            `json:"step,omitempty" doc:"The step that it is at, from 1."`
	Steps    int            `json:"steps,omitempty"`
	Sentence string         `json:"sentence,omitempty" doc:"That step in plain words."`
	Outputs  map[string]any `json:"outputs,omitempty" doc:"The values and lists that it returns."`
	IsWork   bool           `json:"work,omitempty" doc:"It is a bridge's, and has no steps to point at or to skip."`
	Halt
	Tally
	Repeats *Repeats  `json:"repeats,omitempty" doc:"For a dispatch that is refused or dry: what its workflow has sent of it before."`
	Message string    `json:"message,omitempty"`
	Answer  string    `json:"answer,omitempty" doc:"What the person wrote, or what a chat answered."`
	Report  string    `json:"report,omitempty" doc:"The outcome of work that is no workflow, in words."`
	Client  string    `json:"client"`
	Session string    `json:"session"`
	Site    string    `json:"site,omitempty"`
	Time    time.Time `json:"time"`
	Ended   time.Time `json:"ended,omitzero"`

	picture []byte
}

// Halt is why a run does not go on.
type Halt struct {
	Code       action.Code `json:"code,omitempty"`
	Reason     string      `json:"reason,omitempty"`
	Candidates []Candidate `json:"candidates,omitempty" doc:"The elements that come nearest."`
	Screenshot string      `json:"screenshot,omitempty" doc:"The path of a picture of the page."`
	Sent       bool        `json:"sent,omitempty" doc:"The step's input was sent, so it is not repeated unasked."`
	Pointing   bool        `json:"pointing,omitempty" doc:"The person is being asked to point at the element."`
	Since      time.Time   `json:"since,omitzero"`
	Hint       string      `json:"hint,omitempty"`
}

// Candidate is an element that could be meant.
type Candidate struct {
	Ref   string `json:"ref"`
	Role  string `json:"role"`
	Name  string `json:"name"`
	Place string `json:"place,omitempty" doc:"Its row or section."`
}

func (r *Run) isOver() bool { return r.Status != running && r.Status != paused }

// Images is the page as it was when the run paused.
func (r *Run) Images() []action.Image {
	if r.picture == nil {
		return nil
	}
	return []action.Image{{MIMEType: "image/jpeg", Data: r.picture}}
}

// Text says how the run stands. Why it does not go on is in its error.
func (r *Run) Text() string {
	var lines []string
	switch {
	case r.Total > 0 && r.Report == "":
		return r.bulkText()
	case r.Workflow == "" && r.Status == running:
		return fmt.Sprintf(`Waiting for the person. run_status {"run_id":%q} waits on; if they tell you that they are done, resume_run ends the wait.`, r.ID)
	case r.Workflow == "" && r.Status == done:
		return strings.TrimSpace("The person is done. read_page shows what they did. " + r.Answer)
	case r.Status == running:
		return fmt.Sprintf(`Running step %d of %d. run_status {"run_id":%q} waits on, and stop_run ends it.`, r.Step, r.Steps, r.ID)
	case (r.Status == done || r.IsWork) && r.Report != "":
		return r.Report
	case r.Status == done:
		lines = []string{fmt.Sprintf("Done: all %d steps of %q.", r.Steps, r.Workflow)}
		if r.Steps == 1 {
			lines[0] = fmt.Sprintf("Done: the one step of %q.", r.Workflow)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Outputs)) {
		value := string(schema.Encode(r.Outputs[name]))
		if len(value) > 8000 {
			value = strings.ToValidUTF8(value[:8000], "") + "… (cut; result.outputs has all of it)"
		}
		lines = append(lines, name+": "+value)
	}
	for _, c := range r.Candidates {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s %q %q", c.Ref, c.Role, c.Name, c.Place), ` ""`))
	}
	return strings.Join(lines, "\n")
}

func (r *Run) bulkText() string {
	lines := []string{r.summary()}
	if r.Status == running {
		lines[0] += fmt.Sprintf(` run_status {"run_id":%q} waits on, agent_status gives results, and stop_run ends it.`, r.ID)
	} else if r.ResultsFile != "" {
		lines[0] += " The results are in " + r.ResultsFile
	}
	for i, result := range r.Unfinished {
		if i == 25 || result.Status == pending && r.Pending > 5 {
			return strings.Join(append(lines, "… agent_status and the results file have the rest."), "\n")
		}
		lines = append(lines, result.line())
	}
	return strings.Join(lines, "\n")
}

// err is the error that goes with a run that is neither running nor done.
func (r *Run) err() error {
	switch {
	case r.Status == running || r.Status == done:
		return nil
	case r.Total > 0:
		return action.Errorf(r.Code, "%s", strings.TrimSpace(fmt.Sprintf("The run %s %s. %s", r.ID, map[string]string{paused: "paused", stopped: "was stopped", failed: "ended with items that are not done"}[r.Status], r.Reason))).WithHint("%s", r.Hint)
	case r.Workflow == "":
		return action.Errorf(action.Stopped, "The request was ended without being done.").WithHint("Ask the person how to go on.")
	}
	return action.Errorf(r.Code, "%q %s at step %d of %d: %s. %s", r.Workflow, r.Status, r.Step, r.Steps, r.Sentence, r.Reason).WithHint("%s", r.Hint)
}

// progress is what is saved of a run at each step, and plan what is saved once.
type (
	progress struct {
		Run
		// Tabs are the ids of the run's tabs, by their numbers in the steps.
		Tabs []string `json:"tabs,omitempty"`
	}
	plan struct {
		ID      string             `json:"run_id"`
		Flow    *workflow.Workflow `json:"workflow"`
		Values  workflow.Values    `json:"values"`
		Caller  action.Caller      `json:"caller"`
		Timeout time.Duration      `json:"timeout"`
		// Withheld are the variables whose values are secret, and so were not saved.
		Withheld []string `json:"withheld,omitempty"`
	}
)

// job is a run in memory. Its fields are under the runner's lock, but for those of its replay,
// which belong to whoever has set it running.
type job struct {
	progress
	replay *replay
	worker *worker
	bulk   *bulk
	// secrets are the values of a bulk's items that are not saved. They are under the bulk's lock.
	secrets map[int]workflow.Values
	// keep stands in for saving, in the job of one item of many.
	keep    func() error
	changed chan struct{}
	release func()
	// interrupt ends what works for it: the replay, or a watch for a login or a pointing.
	interrupt context.CancelFunc
	// idle is closed when no replay is working for it.
	idle chan struct{}
}

// Runner holds the runs.
type Runner struct {
	Home       home.Dir
	Store      *store.Store
	Policy     *policy.Policy
	Vault      *secret.Vault
	Sessions   *session.Manager
	Browse     *browse.Browse
	Library    *workflow.Library
	Dispatcher *action.Dispatcher
	Events     *events.Hub
	Log        *slog.Logger

	life context.Context
	mu   sync.Mutex
	jobs []*job
	// opening lets one run at a time choose its tab.
	opening sync.Mutex
	// arranging lets one change of a standing follow another.
	arranging sync.Mutex
	// claiming lets one item at a time see that no other run has sent its values, and send them.
	claiming sync.Mutex
	// key gives the key with which runs hide what they must keep.
	key runKey
}

// Start takes up the runs that the last daemon left. They work until ctx ends.
func (r *Runner) Start(ctx context.Context) {
	r.life = ctx
	saved, err := store.All[progress](r.Store, runPrefix)
	if err != nil {
		r.Log.Error("runs could not be read", "error", err)
	}
	slices.SortFunc(saved, func(a, b progress) int { return a.Time.Compare(b.Time) })
	for _, one := range saved {
		r.jobs = append(r.jobs, newJob(one))
	}
	if err := r.upgrade(); err != nil {
		r.Log.Error("earlier runs could not be brought up to date", "error", err)
	}
	for _, j := range r.jobs {
		if !j.isOver() {
			j.release = r.Sessions.Hold(j.Session, j.Client)
			r.recover(j)
		}
	}
}

func newJob(p progress) *job {
	j := &job{progress: p, changed: make(chan struct{}), release: func() {}, interrupt: func() {}, idle: make(chan struct{})}
	close(j.idle)
	return j
}

// recover pauses a workflow that a restart cut short.
func (r *Runner) recover(j *job) {
	if j.Workflow == "" {
		return
	}
	if j.Total > 0 {
		r.recoverBulk(j)
		return
	}
	if j.IsWork {
		r.abandon(j)
		return
	}
	plans, _ := store.All[plan](r.Store, planPrefix+j.ID)
	_ = r.update(j, func() {
		if len(plans) == 0 || plans[0].Flow == nil {
			j.Status, j.Halt = failed, Halt{Code: action.Internal, Reason: "Its steps were lost in a restart.", Hint: "Check the site, then run it again."}
			return
		}
		j.replay = &replay{Runner: r, job: j, plan: plans[0], disturbed: true}
		if j.Candidates, j.Pointing = nil, false; j.Status == running || j.Code == action.NeedsHuman {
			j.Status, j.Halt = paused, haltOf(j, action.RunHalted, "The daemon ended during the run.")
		}
		if j.Sent {
			j.Halt = haltOf(j, action.OutcomeUnknown, "The daemon ended after this step was sent, so whether it took effect is not known.")
		}
	})
}

// add makes a run of a call, which holds its session open until it is over.
func (r *Runner) add(call *action.Call, run Run) *job {
	run.ID, run.Status, run.Time, run.Client, run.Session = "r"+strings.ToLower(rand.Text()[:8]), running, time.Now(), call.Caller.Client, call.Session
	j := newJob(progress{Run: run})
	j.release = r.Sessions.Hold(call.Session, call.Caller.Client)
	r.mu.Lock()
	defer r.mu.Unlock()
	if oldest := slices.IndexFunc(r.jobs, (*job).isOver); len(r.jobs) >= mostKept && oldest >= 0 {
		_ = r.Store.Put(runPrefix+r.jobs[oldest].ID, nil)
		r.dropBulk(r.jobs[oldest].ID)
		_ = os.Remove(r.picturePath(r.jobs[oldest].ID))
		r.jobs = slices.Delete(r.jobs, oldest, oldest+1)
	}
	r.jobs = append(r.jobs, j)
	return j
}

func (r *Runner) picturePath(id string) string { return r.Home.Path("media", "runs", id+".jpg") }

// update changes a run, saves it and tells whoever waits. One that is over stays as it is.
func (r *Runner) update(j *job, change func()) error {
	if j.keep != nil {
		change()
		return j.keep()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.isOver() {
		return nil
	}
	was := j.Status
	if change(); j.isOver() {
		j.Ended, j.Pointing, j.replay, j.worker, j.bulk = time.Now(), false, nil, nil, nil
		j.release()
		_ = r.Store.Put(planPrefix+j.ID, nil) // Its values are of no more use.
	}
	if j.Total == 0 {
		j.Unknown = j.unknownWrites()
	}
	j.Reason, j.Sentence = r.Policy.Hide(j.Reason), r.Policy.Hide(j.Sentence)
	saved := j.progress
	if j.Workflow == "" {
		saved.Answer = "" // It may be a code that the person was sent.
	}
	err := r.Store.Put(runPrefix+j.ID, saved)
	close(j.changed)
	j.changed = make(chan struct{})
	r.Events.Publish("run", j.Session, map[string]any{"run_id": j.ID, "status": j.Status, "workflow": j.Workflow, "step": j.Step, "steps": j.Steps, "total": j.Total, "pending": j.Pending})
	if j.Workflow == "" || was == paused || j.Status == paused {
		r.Events.Publish("cards", "", nil)
	}
	return err
}

func (r *Runner) find(caller action.Caller, id string) (*job, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.jobs {
		if j.ID == id && caller.Reaches(j.Session) {
			return j, nil
		}
	}
	return nil, action.Errorf(action.NotFound, "There is no run %.40q.", id).WithHint("list_runs lists them.")
}

// jobsThat lists those that fit, oldest first. fits runs under the lock.
func (r *Runner) jobsThat(fits func(*job) bool) []*job {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool { return !fits(j) })
}

func (r *Runner) snapshot(j *job) (Run, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	run := j.Run
	run.Outputs = maps.Clone(run.Outputs)
	return run, j.changed
}

// await waits while a run is running and, if patient, while the person is at it.
func (r *Runner) await(ctx context.Context, j *job, wait time.Duration, patient bool) (*Run, error) {
	limit := time.After(wait)
	for isLate := false; ; {
		run, changed := r.snapshot(j)
		if isLate || run.Status != running && (run.Status != paused || !patient || run.Code != action.NeedsHuman && !run.Pointing) {
			if run.Screenshot != "" && run.Status == paused {
				run.picture, _ = os.ReadFile(run.Screenshot) // The reason stands without it.
			}
			if run.Total > run.Done {
				if b, err := r.bulkOf(j); err == nil {
					run.Unfinished = b.unfinished(run)
				}
			}
			return &run, run.err()
		}
		select {
		case <-changed:
		case <-limit:
			isLate = true
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Runs lists those that fit, latest first.
func (r *Runner) Runs(fits func(Run) bool) []Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	runs := []Run{}
	for _, j := range slices.Backward(r.jobs) {
		if run := j.Run; fits(run) {
			run.Outputs = maps.Clone(run.Outputs)
			runs = append(runs, run)
		}
	}
	return runs
}

// Handovers are the requests that wait for the person.
func (r *Runner) Handovers() []Run {
	return r.Runs(func(run Run) bool { return run.Workflow == "" && !run.isOver() })
}

// Live are the workflows that are running or paused.
func (r *Runner) Live() []Run {
	return r.Runs(func(run Run) bool { return run.Workflow != "" && !run.isOver() })
}
