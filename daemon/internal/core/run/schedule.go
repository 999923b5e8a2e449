package run

import (
	"cmp"
	"context"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

const scheduleTick = 5 * time.Second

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
		return r.arrange(w.Name, func(s *Standing) { s.Schedule = nil })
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

func (r *Runner) keepSchedules(ctx context.Context) {
	ticker := time.NewTicker(scheduleTick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			r.startDue(ctx, now)
		}
	}
}

// startDue starts what is due. Times that passed while the computer was off come to one run.
func (r *Runner) startDue(ctx context.Context, now time.Time) {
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
		caller := action.Caller{Role: action.Owner, Client: "schedule", Session: "schedule: " + standing.Name, Browser: action.BrowserChoice{Window: action.WindowPreferred}}
		if len(r.Runs(func(run Run) bool {
			return run.Session == caller.Session && (run.Status == running || run.Status == paused && run.Sent)
		})) > 0 {
			continue // The last one has not been seen to.
		}
		reply := r.Dispatcher.Execute(ctx, caller, action.Request{Action: "run_workflow", Params: map[string]any{"name": standing.Name, "vars": due.Vars, "wait": 0}})
		if reply.Error != nil && reply.Result == nil {
			j := r.add(&action.Call{Caller: caller, Session: caller.Session}, Run{Workflow: standing.Name})
			_ = r.update(j, func() { j.end(failed, reply.Error.Code, reply.Error.Message+" "+reply.Error.Hint) })
		}
	}
}
