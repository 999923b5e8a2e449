package trigger

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/schema"
)

const (
	scheduleTick = 5 * time.Second
	// maxUnsettled is how many of a schedule's runs wait for the person at once, each in a tab and with a card.
	maxUnsettled = 3
)

// Executor runs a request as a front end's is run, with the daemon's browser flags and settings.
type Executor func(context.Context, action.Caller, action.Request) action.Reply

// Schedule says when a workflow runs by itself, by this computer's clock.
type Schedule struct {
	Every   string         `json:"every" enum:"hour,day,weekday,week,never"`
	At      string         `json:"at,omitempty" doc:"The time, such as 09:30. For every hour only its minutes count."`
	On      string         `json:"on,omitempty" enum:"monday,tuesday,wednesday,thursday,friday,saturday,sunday" doc:"For every week."`
	Vars    map[string]any `json:"vars,omitempty" is:"secret"`
	OnlyNew *bool          `json:"only_new,omitempty" doc:"Skip the rows that earlier runs finished; true by default."`
	Output  string         `json:"output,omitempty" doc:"Add each run's results to this .csv, .xlsx or .json file." is:"path"`
	Notify  bool           `json:"notify,omitempty" doc:"Show a notification when something is new or changed."`
	Next    time.Time      `json:"next,omitzero" doc:"When it runs next. It is worked out, and need not be given."`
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
		if next.After(now) && s.runsOn(next.Weekday()) {
			return next, nil
		}
	}
}

func (s Schedule) runsOn(day time.Weekday) bool {
	switch s.Every {
	case "weekday":
		return day != time.Saturday && day != time.Sunday
	case "week":
		return strings.EqualFold(day.String(), cmp.Or(s.On, "monday"))
	}
	return true
}

func (t *Triggers) schedule(_ context.Context, call *action.Call, in scheduleInput) (*Settings, error) {
	w, err := t.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	call.Target = w.Name
	if in.Every == "never" {
		return t.edit(w.Name, func(s *Settings) { s.Schedule, s.Spare = nil, nil })
	}
	values, err := w.Resolve(in.Vars, t.Vault.Stored)
	if err != nil {
		return nil, err
	}
	for name, value := range values {
		if w.Variable(name).Secret || t.Policy.IsSecret(value) {
			return nil, action.Errorf(action.BadRequest, "A schedule keeps its values in the clear, so it cannot take %s.", name).
				WithHint("Keep it as a secret of that name, and leave it out here.")
		}
	}
	if in.Output != "" {
		if err := table.CheckPath(in.Output); err != nil {
			return nil, err
		}
	}
	if in.Next, err = in.after(time.Now()); err != nil {
		return nil, err
	}
	if in.Output != "" && in.skipsFinished() {
		if err := t.Replays.StartFile(call.Caller, w.Name, in.Output); err != nil {
			return nil, err
		}
	}
	return t.edit(w.Name, func(s *Settings) { s.Schedule = &in.Schedule })
}

// FollowEdit keeps a schedule's values with their variables when a workflow changes. The value of a variable
// that has gone is set aside, since the change may be undone.
func (t *Triggers) FollowEdit(before, after *workflow.Workflow) {
	if t.settingsOf(after.Name).Schedule == nil {
		return
	}
	renamed := workflow.Renamed(before, after)
	_, err := t.edit(after.Name, func(s *Settings) {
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
		t.Log.Warn("a schedule's values could not follow an edit", "workflow", after.Name, "error", err)
	}
}

// KeepSchedules starts each run when it is due, until ctx ends.
func (t *Triggers) KeepSchedules(ctx context.Context, execute Executor) {
	ticker := time.NewTicker(scheduleTick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			t.startDue(ctx, now, execute)
		}
	}
}

// startDue starts what is due. Times that passed while the computer was off come to one run.
func (t *Triggers) startDue(ctx context.Context, now time.Time, execute Executor) {
	for _, settings := range t.all() {
		due := settings.Schedule
		if due == nil || due.Next.After(now) {
			continue
		}
		// The next time is on the disk first, so that a crash cannot make it run twice.
		if _, err := t.edit(settings.Name, func(s *Settings) {
			if s.Schedule != nil {
				s.Schedule.Next, _ = s.Schedule.after(now)
			}
		}); err != nil {
			t.Log.Warn("a scheduled run was left out", "workflow", settings.Name, "error", err)
			continue
		}
		t.startScheduled(ctx, settings, execute)
	}
}

// startScheduled starts one run of a schedule. If it cannot, the workflow's history says why.
func (t *Triggers) startScheduled(ctx context.Context, settings Settings, execute Executor) {
	caller := action.Caller{Role: action.Owner, Client: replay.ScheduleClient, Session: "schedule: " + settings.Name}
	caller.Browser.Window = action.WindowPreferred
	leaveOut := func(code action.Code, reason string) {
		record := t.Runner.NewRecord(caller, caller.Session, run.Run{Kind: replay.KindName, Workflow: settings.Name})
		record.Conclude(run.Outcome{Status: run.Failed, Code: code, Reason: reason})
		_ = t.Runner.Import(record) // It is in the history until a restart.
	}
	if len(t.Runner.Select(func(own run.Record) bool { return own.Session == caller.Session && own.Status == run.Running })) > 0 {
		leaveOut(action.RunHalted, "It was left out, because the run before it was still going.")
		return
	}
	unsettled := t.Runner.Select(func(own run.Record) bool { return own.Session == caller.Session && replay.IsUnsettled(own.Run) })
	for _, h := range unsettled[:max(0, len(unsettled)+1-maxUnsettled)] {
		h.Stop(ctx, "It made room for later runs of its schedule.")
	}
	due := settings.Schedule
	params := map[string]any{
		"name": settings.Name, "vars": due.Vars, "wait": 0, "only_new": due.skipsFinished(), "notify": due.Notify,
	}
	if due.Output != "" {
		params["output"], params["append"] = due.Output, true
	}
	reply := execute(ctx, caller, action.Request{Action: "run_workflow", Params: params})
	if reply.Error != nil && reply.Result == nil {
		leaveOut(reply.Error.Code, reply.Error.Message+" "+reply.Error.Hint)
	}
}

// ScheduledFile is the one that a workflow's schedule adds its new rows to, or "", with the schedule's values.
func (t *Triggers) ScheduledFile(name string) (file string, vars map[string]any) {
	if due := t.settingsOf(name).Schedule; due != nil && due.skipsFinished() {
		return due.Output, due.Vars
	}
	return "", nil
}

func (s Schedule) skipsFinished() bool { return s.OnlyNew == nil || *s.OnlyNew }

// Export gives a workflow as its file holds it, with its exact name. Its schedule goes with it, for the person to switch on.
func (t *Triggers) Export(name string) (exactName string, file []byte, err error) {
	w, err := t.Library.Load(name)
	if err != nil {
		return "", nil, err
	}
	if own := t.settingsOf(w.Name).Schedule; own != nil {
		own.Next = time.Time{}
		w.Schedule = schema.Encode(own)
	}
	return w.Name, w.Encode(), nil
}
