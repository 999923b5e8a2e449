package run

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
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/home"
)

// How many runs are kept before the oldest are pruned.
const maxBackground, maxStepwise = 300, 100

// Runner holds the runs.
type Runner struct {
	Home       home.Dir
	Store      *store.Store
	Policy     *policy.Policy
	Sessions   *session.Manager
	Dispatcher *action.Dispatcher
	Events     *events.Hub
	Log        *slog.Logger

	life  context.Context
	kinds map[string]*Kind

	mu sync.Mutex
	// handles are in the order in which the runs began.
	handles []*Handle
}

// Open takes up the runs that the last daemon left. Work goes on until ctx ends.
func (r *Runner) Open(ctx context.Context, kinds ...Kind) {
	r.life, r.kinds = ctx, map[string]*Kind{}
	for _, kind := range kinds {
		r.kinds[kind.Name] = &kind
	}
	r.load()
	stored := r.all()
	for _, kind := range kinds {
		if kind.Upgrade == nil {
			continue
		}
		if err := kind.Upgrade(); err != nil {
			r.Log.Error("earlier runs could not be brought up to date", "kind", kind.Name, "error", err)
		}
	}
	for _, h := range stored {
		h.job = h.kind.Restore(h)
	}
}

func (r *Runner) load() {
	records, err := store.All[Record](r.Store, recordPrefix)
	if err != nil {
		r.Log.Error("runs could not be read", "error", err)
	}
	slices.SortFunc(records, func(a, b Record) int { return a.Time.Compare(b.Time) })
	for _, record := range records {
		record.Kind = kindOf(record.Run)
		if kind := r.kinds[record.Kind]; kind != nil {
			r.handles = append(r.handles, r.newHandle(kind, record))
		} else {
			r.Log.Warn("a run of an unknown kind was left alone", "run", record.ID, "kind", record.Kind)
		}
	}
}

// kindOf tells a run that an earlier release stored, with no kind, by its fields.
func kindOf(stored Run) string {
	switch {
	case stored.Kind != "":
		return stored.Kind
	case stored.Workflow == "":
		return "handover"
	case stored.Total > 0:
		return "bulk"
	case stored.IsWork:
		return "bridge"
	}
	return "replay"
}

// NewRecord begins a run of a caller's in a session. run has its kind, and whatever else is known of it.
func (r *Runner) NewRecord(caller action.Caller, session string, run Run) Record {
	prefix := "r"
	if r.kinds[run.Kind].Stepwise {
		prefix = "k"
	}
	run.ID, run.Status, run.Time = prefix+strings.ToLower(rand.Text()[:8]), Running, time.Now()
	run.Client, run.Session = caller.Client, session
	return Record{Run: run}
}

// Start makes a run of a call, and starts its job.
func (r *Runner) Start(call *action.Call, run Run, newJob func(*Handle) Job) (*Handle, error) {
	h := r.newHandle(r.kinds[run.Kind], r.NewRecord(call.Caller, call.Session, run))
	h.job = newJob(h)
	h.control.Lock()
	defer h.control.Unlock()
	r.add(h)
	if err := h.job.Start(); err != nil {
		h.Conclude(Outcome{Status: Failed, Code: action.Internal, Reason: "It could not be saved."})
		return nil, err
	}
	return h, nil
}

// Import adds a run that was not started here, as if the last daemon had left it. One that is known already is left alone.
func (r *Runner) Import(record Record) error {
	if slices.ContainsFunc(r.all(), func(h *Handle) bool { return h.ID == record.ID }) {
		return nil
	}
	h := r.newHandle(r.kinds[record.Kind], record)
	h.job = h.kind.Restore(h)
	r.add(h)
	h.mu.Lock()
	defer h.mu.Unlock()
	defer h.announce(false)
	return h.save()
}

func (r *Runner) add(h *Handle) {
	r.mu.Lock()
	defer r.mu.Unlock()
	peers := slices.DeleteFunc(slices.Clone(r.handles), func(other *Handle) bool { return other.kind.Stepwise != h.kind.Stepwise })
	if surplus := surplusOf(peers, h.kind.Stepwise); surplus != nil {
		r.handles = slices.DeleteFunc(r.handles, func(other *Handle) bool { return other == surplus })
		r.forget(surplus)
	}
	r.handles = append(r.handles, h)
}

// surplusOf is the run that makes room for another, or nil: the oldest that is over, or else the least used stepwise one.
func surplusOf(peers []*Handle, stepwise bool) *Handle {
	isOver := func(h *Handle) bool { return h.Record().IsOver() }
	if stepwise && len(peers) >= maxStepwise {
		slices.SortFunc(peers, func(a, b *Handle) int { return a.Record().lastUse().Compare(b.Record().lastUse()) })
		return peers[max(0, slices.IndexFunc(peers, isOver))]
	}
	if stepwise || len(peers) < maxBackground {
		return nil
	}
	if oldest := slices.IndexFunc(peers, isOver); oldest >= 0 {
		return peers[oldest]
	}
	return nil
}

func (r *Runner) forget(h *Handle) {
	_ = r.Store.Put(recordPrefix+h.ID, nil) // What stays is pruned after the next start.
	_ = os.Remove(h.PicturePath())
	if h.kind.Forget != nil {
		h.kind.Forget(h.ID)
	}
}

// StopAllOf ends every background run that a caller reaches, paused ones too.
func (r *Runner) StopAllOf(ctx context.Context, caller action.Caller, reason string) {
	for _, h := range r.Select(func(run Record) bool { return !run.IsOver() && caller.Reaches(run.Session) }) {
		h.Stop(ctx, reason)
	}
}
