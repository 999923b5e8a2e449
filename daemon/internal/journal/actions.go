package journal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
)

const mostListed = 5000

type logQuery struct {
	Limit  int    `json:"limit,omitempty" doc:"How many of the latest; 20 by default."`
	Before int64  `json:"before,omitempty" doc:"Only entries with a lower id." is:"rare"`
	Search string `json:"search,omitempty" doc:"Text in the action, site, target, client or error." is:"rare"`
	Status string `json:"status,omitempty" enum:"ok,error" is:"rare"`
	Mine   bool   `json:"this_session,omitempty" doc:"Leave out the other sessions that the caller may see." is:"rare"`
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
	}
}

func (j *Journal) list(_ context.Context, call *action.Call, in logQuery) (*logResult, error) {
	if in.Limit < 0 || in.Limit > mostListed {
		return nil, action.Errorf(action.BadRequest, "limit is at most %d.", mostListed).WithHint("Use before to read further back.")
	}
	conditions, values := []string{"id != ?"}, []any{call.ID}
	add := func(applies bool, condition string, value any) {
		if applies {
			conditions, values = append(conditions, condition), append(values, value)
		}
	}
	add(call.Caller.Bound || in.Mine, "session = ?", call.Session)
	add(in.Before > 0, "id < ?", in.Before)
	add(in.Status != "", "status = ?", in.Status)
	add(in.Search != "", "instr(lower(action || ' ' || site || ' ' || target || ' ' || client || ' ' || code || ' ' || message), lower(?))", in.Search)
	entries, err := j.read(strings.Join(conditions, " AND ")+" ORDER BY id DESC LIMIT ?", append(values, cmp.Or(in.Limit, 20))...)
	slices.Reverse(entries)
	return &logResult{entries}, err
}
