// Package handover lets an agent hand its tab to the person, for a login, a challenge or a choice.
package handover

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/journal"
	"architect-tool/daemon/internal/session"
)

const (
	defaultWait = 40 * time.Second
	mostPending = 20
	mostKept    = 200
	mostMessage = 1000
)

// Run is one request to the person.
type Run struct {
	ID      string    `json:"run_id"`
	Status  string    `json:"status" enum:"running,done,paused,failed,stopped"`
	Message string    `json:"message"`
	Answer  string    `json:"answer,omitempty" doc:"What the person wrote, if anything."`
	Client  string    `json:"client"`
	Session string    `json:"session"`
	Site    string    `json:"site,omitempty"`
	Time    time.Time `json:"time"`

	ended   chan struct{}
	release func()
}

// Text says how the request stands.
func (r *Run) Text() string {
	switch r.Status {
	case "paused":
		return fmt.Sprintf(`Waiting for the person. run_status {"run_id":%q} waits on; if they tell you that they are done, resume_run ends the wait.`, r.ID)
	case "done":
		return strings.TrimSpace("The person is done. read_page shows what they did. " + r.Answer)
	}
	return "The run is " + r.Status + "."
}

// Desk holds the requests.
type Desk struct {
	Events *events.Hub

	mu   sync.Mutex
	runs []*Run
}

type waiting struct {
	Wait *float64 `json:"wait,omitempty" doc:"Seconds to wait before returning; 40 by default." is:"rare"`
}

func (w waiting) Waits() time.Duration {
	if w.Wait == nil {
		return defaultWait
	}
	return time.Duration(min(*w.Wait, action.MaxTimeout.Seconds()) * float64(time.Second))
}

type request struct {
	Message string `json:"message" is:"secret,positional"`
	Tab     string `json:"tab,omitempty" is:"rare"`
	waiting
}

type runID struct {
	ID string `json:"run_id" is:"positional"`
}

type statusQuery struct {
	runID
	waiting
}

type resumption struct {
	runID
	Answer string `json:"answer,omitempty" doc:"The person's words for the agent." is:"secret"`
}

// Actions start and follow hand-overs.
func (d *Desk) Actions() []action.Action {
	spec := func(name string, effect action.Effect, summary string) action.Spec {
		return action.Spec{Name: name, Group: "runs", Effect: effect, Summary: summary}
	}
	ask := spec("ask_human", action.Manages, "Show the tab to the person and wait while they sign in, solve a challenge or decide.")
	stop := spec("stop_run", action.Manages, "End a run.")
	ask.Listed, stop.WhileStopped = true, true
	return []action.Action{
		action.New(ask, d.ask),
		action.New(spec("run_status", action.Reads, "How a run stands, after waiting for it to end."),
			func(ctx context.Context, call *action.Call, in statusQuery) (*Run, error) {
				return d.await(ctx, call.Caller, in.ID, in.Waits())
			}),
		action.New(spec("resume_run", action.Manages, "Go on with a paused run. For ask_human, say that the person is done."),
			func(_ context.Context, call *action.Call, in resumption) (*Run, error) {
				return d.end(call.Caller, in.ID, "done", in.Answer)
			}),
		action.New(stop, func(_ context.Context, call *action.Call, in runID) (*Run, error) {
			return d.end(call.Caller, in.ID, "stopped", "")
		}),
	}
}

func (d *Desk) ask(ctx context.Context, call *action.Call, in request) (*Run, error) {
	if strings.TrimSpace(in.Message) == "" || len(in.Message) > mostMessage {
		return nil, action.Errorf(action.BadRequest, "The message is from 1 to %d bytes long.", mostMessage).WithHint("Say in a sentence what the person should do.")
	}
	if len(d.Pending()) >= mostPending {
		return nil, action.Errorf(action.TooLarge, "%d requests are already waiting for the person.", mostPending).WithHint("Wait for those, or end them with stop_run.")
	}
	turn := session.Of(call)
	if err := turn.HandOver(ctx, in.Tab); ctx.Err() != nil || err != nil && action.AsError(err).Code == action.Forbidden {
		return nil, cmp.Or(err, ctx.Err())
	} else if err != nil {
		call.Note("The tab could not be shown (%s) The request is in Studio.", action.AsError(err).Message)
	}
	run := &Run{
		ID: "r" + strings.ToLower(rand.Text()[:8]), Status: "paused", Message: in.Message, Client: call.Caller.Client, Session: call.Session,
		Site: journal.SiteOf(call.URL), Time: time.Now(), ended: make(chan struct{}), release: turn.Session.Hold(),
	}
	d.mu.Lock()
	if d.runs = append(d.runs, run); len(d.runs) > mostKept {
		oldest := slices.IndexFunc(d.runs, func(r *Run) bool { return r.Status != "paused" })
		d.runs = slices.Delete(d.runs, oldest, oldest+1)
	}
	d.mu.Unlock()
	d.Events.Publish("cards", "", nil)
	return d.await(ctx, call.Caller, run.ID, in.Waits())
}

// find is the run of an id. The caller holds the lock.
func (d *Desk) find(caller action.Caller, id string) (*Run, error) {
	for _, run := range d.runs {
		if run.ID == id && caller.Reaches(run.Session) {
			return run, nil
		}
	}
	return nil, action.Errorf(action.NotFound, "There is no run %.40q.", id).WithHint("A request to the person does not outlast a restart. Ask again.")
}

func (d *Desk) await(ctx context.Context, caller action.Caller, id string, wait time.Duration) (*Run, error) {
	d.mu.Lock()
	run, err := d.find(caller, id)
	d.mu.Unlock()
	if err != nil {
		return nil, err
	}
	select {
	case <-run.ended:
	case <-time.After(wait):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if run.Status == "stopped" {
		return new(*run), action.Errorf(action.Stopped, "The request was ended without being done.").WithHint("Ask the person how to go on.")
	}
	return new(*run), nil
}

func (d *Desk) end(caller action.Caller, id, status, answer string) (*Run, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	run, err := d.find(caller, id)
	if err != nil {
		return nil, err
	}
	if run.Status == "paused" {
		run.Status, run.Answer = status, answer
		run.release()
		close(run.ended)
		d.Events.Publish("cards", "", nil)
	}
	if run.Status != status {
		return new(*run), action.Errorf(action.BadRequest, "That run is %s already.", run.Status)
	}
	return new(*run), nil
}

// Pending lists the requests that are waiting for the person.
func (d *Desk) Pending() []Run {
	d.mu.Lock()
	defer d.mu.Unlock()
	pending := []Run{}
	for _, run := range d.runs {
		if run.Status == "paused" {
			pending = append(pending, *run)
		}
	}
	return pending
}
