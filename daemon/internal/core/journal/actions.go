package journal

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
)

const mostListed = 5000

type logQuery struct {
	Limit  int   `json:"limit,omitempty" doc:"How many of the latest; 20 by default."`
	Before int64 `json:"before,omitempty" doc:"Only entries with a lower id." is:"rare"`
	filter
}

type filter struct {
	Search string `json:"search,omitempty" doc:"Words in the action, site, target, client or error." is:"rare"`
	Status string `json:"status,omitempty" enum:"ok,error" is:"rare"`
	Client string `json:"client,omitempty" is:"rare"`
	Mine   bool   `json:"this_session,omitempty" doc:"Leave out the other sessions that the caller may see." is:"rare"`
}

func (f filter) where(call *action.Call) (condition string, values []any) {
	condition, values = "id != ?", []any{call.ID}
	add := func(applies bool, more string, value any) {
		if applies {
			condition, values = condition+" AND "+more, append(values, value)
		}
	}
	add(call.Caller.Bound || f.Mine, "session = ?", call.Session)
	add(call.Caller.Token != "", "instr(session, ?) = 1", call.Caller.Own(""))
	add(f.Status != "", "status = ?", f.Status)
	add(f.Client != "", "client = ?", f.Client)
	for _, word := range strings.Fields(f.Search) {
		add(len(values) < 20, "instr(lower(action || ' ' || site || ' ' || target || ' ' || client || ' ' || code || ' ' || message), lower(?))", word)
	}
	return condition, values
}

type logResult struct {
	Entries []Entry `json:"entries" doc:"Oldest first."`
}

func (r *logResult) Text() string {
	const most = 100
	var lines []string
	if len(r.Entries) > most {
		lines = append(lines, fmt.Sprintf("(%d earlier entries are in the result only; before: %d gives them)", len(r.Entries)-most, r.Entries[len(r.Entries)-most].ID))
	}
	for _, e := range r.Entries[max(0, len(r.Entries)-most):] {
		parts := []string{fmt.Sprint("#", e.ID), e.Time.Format(time.TimeOnly), e.Client, e.Action, e.Target, e.Site, cmp.Or(string(e.Code), e.Status), fmt.Sprint(e.Duration, "ms"), e.Message}
		lines = append(lines, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
	}
	return cmp.Or(strings.Join(lines, "\n"), "No actions yet.")
}

// Actions reads the journal.
func (j *Journal) Actions() []action.Action {
	return []action.Action{
		action.New(action.Spec{
			Name: "get_action_log", Group: "daemon", Effect: action.Reads, Listed: true, WhileStopped: true,
			Summary: "Recent actions and how each ended. Use it after a lost reply.",
			Detail:  "The owner sees every session; an AI app sees its own.",
		}, j.list),
		action.New(action.Spec{
			Name: "watch_action_log", Group: "studio", Effect: action.OwnerOnly, Quiet: true, WhileStopped: true,
			Summary: "Read the action log without adding to it.",
		}, j.list),
		action.New(action.Spec{
			Name: "export_action_log", Group: "daemon", Effect: action.OwnerOnly, Quiet: true, WhileStopped: true,
			Summary: "Save the action log as CSV.",
		}, j.export),
	}
}

func (j *Journal) list(_ context.Context, call *action.Call, in logQuery) (*logResult, error) {
	if in.Limit < 0 || in.Limit > mostListed {
		return nil, action.Errorf(action.BadRequest, "limit is at most %d.", mostListed).WithHint("Use before to read further back.")
	}
	condition, values := in.where(call)
	entries, err := j.read(condition+" AND id < ? ORDER BY id DESC LIMIT ?", append(values, cmp.Or(in.Before, math.MaxInt64), cmp.Or(in.Limit, 20))...)
	slices.Reverse(entries)
	return &logResult{entries}, err
}
