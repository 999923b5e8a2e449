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

type rowsQuery struct {
	run.Named
	Status string `json:"status,omitempty" enum:"done,failed,unknown,pending,skipped"`
	Search string `json:"search,omitempty" doc:"Only rows with these letters in a value or in their reason." is:"secret"`
}

type someRows struct {
	Rows  []run.ItemResult `json:"rows" doc:"The first 200, those that need the person first."`
	Count int              `json:"count"`
}

func (s *Bulk) rows(_ context.Context, call *action.Call, in rowsQuery) (*someRows, error) {
	const most = 200
	b, err := s.batchOf(call.Caller, in.ID)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	var troubled, others []int
	for index := range b.items {
		switch status := cmp.Or(b.results[index].Status, pending); {
		case in.Status != "" && status != in.Status || in.Search != "" && !b.mentions(index, in.Search):
		case status == failed || status == unknown:
			troubled = append(troubled, index)
		default:
			others = append(others, index)
		}
	}
	found := &someRows{Rows: []run.ItemResult{}, Count: len(troubled) + len(others)}
	for _, index := range append(troubled, others...)[:min(found.Count, most)] {
		found.Rows = append(found.Rows, b.resultOf(index))
	}
	return found, nil
}

func (b *batch) mentions(index int, text string) bool {
	texts := append(slices.Collect(maps.Values(b.item(index).Vars)), b.results[index].Message)
	return strings.Contains(strings.ToLower(strings.Join(texts, "\n")), strings.ToLower(text))
}
