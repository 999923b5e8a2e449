package run

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

const (
	scheduleTick   = 5 * time.Second
	scheduleClient = "schedule"
	// mostUnsettled is how many of a schedule's runs wait for the person at once, each in a tab and with a card.
	mostUnsettled = 3
)

// Executor runs a request as a front end's is run, with the daemon's browser flags and settings.
type Executor func(context.Context, action.Caller, action.Request) action.Reply

// Schedule says when a workflow runs by itself, by this computer's clock.
type Schedule struct {
	Every string         `json:"every" enum:"hour,day,weekday,week,never"`
	At    string         `json:"at,omitempty" doc:"The time, such as 09:30. For every hour only its minutes count."`
	On    string         `json:"on,omitempty" enum:"monday,tuesday,wednesday,thursday,friday,saturday,sunday" doc:"For every week."`
	Vars  map[string]any `json:"vars,omitempty" is:"secret"`
	Next  time.Time      `json:"next,omitzero" doc:"When it runs next. It is worked out, and need not be given."`
}

type scheduleInput struct {
	workflow.Named
	Schedule
}

// after is the first time that is due after another.
func (s Schedule) after(now time.Time) (time.Time, error) {
	at, err := time.Parse("15:04", cmp.Or(s.At, "09:00"))
	if err != nil {
		return now, action.Errorf(action.BadRequest, "at is a time of day.").WithHint("Write it like 09:30 or 17:00.")
	}
	if s.Every == "hour" {
		next := now.Truncate(time.Minute).Add(time.Duration(at.Minute()-now.Minute()) * time.Minute)
		if !next.After(now) {
			next = next.Add(time.Hour)
		}
		return next, nil
	}
	for days := 0; ; days++ {
		next := time.Date(now.Year(), now.Month(), now.Day()+days, at.Hour(), at.Minute(), 0, 0, now.Location())
		weekend := next.Weekday() == time.Saturday || next.Weekday() == time.Sunday
		if next.After(now) && (s.Every != "weekday" || !weekend) && (s.Every != "week" || strings.EqualFold(next.Weekday().String(), cmp.Or(s.On, "monday"))) {
			return next, nil
		}
	}
}

func (r *Runner) schedule(_ context.Context, call *action.Call, in scheduleInput) (*Standing, error) {
	w, err := r.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	if call.Target = w.Name; in.Every == "never" {
		return r.arrange(w.Name, func(s *Standing) { s.Schedule, s.Spare = nil, nil })
	}
	values, err := w.Resolve(in.Vars, r.Vault.Stored)
	if err != nil {
		return nil, err
	}
	for name, value := range values {
		if w.Variable(name).Secret || r.Policy.IsSecret(value) {
			return nil, action.Errorf(action.BadRequest, "A schedule keeps its values in the clear, so it cannot take %s.", name).WithHint("Keep it as a secret of that name, and leave it out here.")
		}
	}
	if in.Next, err = in.after(time.Now()); err != nil {
		return nil, err
	}
	return r.arrange(w.Name, func(s *Standing) { s.Schedule = &in.Schedule })
}

// FollowEdit keeps a schedule's values with their variables when a workflow changes. The value of a variable
// that has gone is set aside, since the change may be undone.
func (r *Runner) FollowEdit(before, after *workflow.Workflow) {
	if r.standingOf(after.Name).Schedule == nil {
		return
	}
	renamed := workflow.Renamed(before, after)
	_, err := r.arrange(after.Name, func(s *Standing) {
		if s.Schedule == nil {
			return
		}
		all := map[string]any{}
		maps.Copy(all, s.Spare)
		for name, value := range s.Schedule.Vars {
			all[cmp.Or(renamed[action.Fold(name)], name)] = value
		}
		s.Schedule.Vars, s.Spare = map[string]any{}, map[string]any{}
		for name, value := range all {
			if variable := after.Variable(name); variable == nil {
				s.Spare[name] = value
			} else if !variable.Secret {
				s.Schedule.Vars[variable.Name] = value
			}
		}
	})
	if err != nil {
		r.Log.Warn("a schedule's values could not follow an edit", "workflow", after.Name, "error", err)
	}
}

// KeepSchedules starts each run when it is due, until ctx ends.
func (r *Runner) KeepSchedules(ctx context.Context, execute Executor) {
	ticker := time.NewTicker(scheduleTick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			r.startDue(ctx, now, execute)
		}
	}
}

// startDue starts what is due. Times that passed while the computer was off come to one run.
func (r *Runner) startDue(ctx context.Context, now time.Time, execute Executor) {
	for _, standing := range r.standings() {
		due := standing.Schedule
		if due == nil || due.Next.After(now) {
			continue
		}
		// The next time is on the disk first, so that a crash cannot make it run twice.
		if _, err := r.arrange(standing.Name, func(s *Standing) {
			if s.Schedule != nil {
				s.Schedule.Next, _ = s.Schedule.after(now)
			}
		}); err != nil {
			r.Log.Warn("a scheduled run was left out", "workflow", standing.Name, "error", err)
			continue
		}
		r.startScheduled(ctx, standing, execute)
	}
}

// startScheduled starts one run of a schedule. If it cannot, the workflow's history says why.
func (r *Runner) startScheduled(ctx context.Context, standing Standing, execute Executor) {
	caller := action.Caller{Role: action.Owner, Client: scheduleClient, Session: "schedule: " + standing.Name}
	caller.Browser.Window = action.WindowPreferred
	leaveOut := func(code action.Code, reason string) {
		j := r.add(&action.Call{Caller: caller, Session: caller.Session}, Run{Workflow: standing.Name})
		_ = r.update(j, func() { j.end(failed, code, reason) })
	}
	if len(r.Runs(func(run Run) bool { return run.Session == caller.Session && run.Status == running })) > 0 {
		leaveOut(action.RunHalted, "It was left out, because the run before it was still going.")
		return
	}
	unsettled := r.jobsThat(func(j *job) bool { return j.Session == caller.Session && j.isUnsettled() })
	for _, j := range unsettled[:max(0, len(unsettled)+1-mostUnsettled)] {
		r.halt(ctx, j, "It made room for later runs of its schedule.")
	}
	params := map[string]any{"name": standing.Name, "vars": standing.Schedule.Vars, "wait": 0}
	reply := execute(ctx, caller, action.Request{Action: "run_workflow", Params: params})
	if reply.Error != nil && reply.Result == nil {
		leaveOut(reply.Error.Code, reply.Error.Message+" "+reply.Error.Hint)
	}
}

// isUnsettled reports whether a run that nobody watched waits to be told if its step worked. The caller holds the lock.
func (j *job) isUnsettled() bool { return j.Client == scheduleClient && j.Status == paused && j.Sent }
