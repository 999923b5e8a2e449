package bulk

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
)

type resultsQuery struct {
	ID    string `json:"run_id,omitempty" doc:"The latest dispatch by default." is:"positional"`
	After int    `json:"after,omitempty" doc:"The next of the last reply."`
	Limit int    `json:"limit,omitempty" doc:"50 by default, and at most 2,000."`
}

type stream struct {
	ID     string `json:"run_id"`
	Status string `json:"status" enum:"running,done,paused,failed,stopped"`
	run.Tally
	Results []run.ItemResult `json:"results"`
	Next    int              `json:"next"`
}

func (s *stream) Text() string {
	lines := []string{fmt.Sprintf(`%s is %s. %s For later results, give "after":%d.`, s.ID, s.Status, s.Summary(), s.Next)}
	for _, result := range s.Results {
		lines = append(lines, lineOf(result))
	}
	return strings.Join(lines, "\n")
}

// batchOf finds a dispatch, by default the caller's latest.
func (s *Bulk) batchOf(caller action.Caller, id string) (*batch, error) {
	for _, h := range slices.Backward(s.Runner.OfKind(kindName)) {
		if (id == "" || id == h.ID) && caller.Reaches(h.Record().Session) {
			return h.Job().(*job).batch()
		}
	}
	return nil, action.Errorf(action.NotFound, "There is no such dispatch.").WithHint("list_runs lists the runs, and dispatch starts one.")
}

func (s *Bulk) results(_ context.Context, call *action.Call, in resultsQuery) (*stream, error) {
	b, err := s.batchOf(call.Caller, in.ID)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	record := b.handle.Record()
	page := &stream{ID: record.ID, Status: record.Status, Tally: record.Tally, Results: []run.ItemResult{}, Next: in.After}
	later := slices.DeleteFunc(slices.Collect(maps.Keys(b.results)), func(index int) bool { return b.results[index].Seq <= max(in.After, 0) })
	slices.SortFunc(later, func(one, other int) int { return b.results[one].Seq - b.results[other].Seq })
	for _, index := range later[:min(len(later), cmp.Or(max(in.Limit, 0), 50), maxListed)] {
		page.Results, page.Next = append(page.Results, b.resultOf(index)), b.results[index].Seq
	}
	return page, nil
}

func (s *Bulk) failures(_ context.Context, call *action.Call, in run.Named) (*run.Tally, error) {
	b, err := s.batchOf(call.Caller, in.ID)
	if err != nil {
		return nil, err
	}
	return &run.Tally{Unfinished: b.unfinished(run.Run{Status: run.Running})}, nil
}
