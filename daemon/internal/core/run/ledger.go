package run

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/internal/home"
	"architect-tool/schema"
)

// The states of an item, beside done and failed. One that is sending may have changed something.
const (
	pending = "pending"
	sending = "sending"
	unknown = "unknown"
	// skipped is for an item that another run has sent.
	skipped = "skipped"
)

const mostListed = 2000

// Tally is how a run of many items stands.
type Tally struct {
	Total   int `json:"total,omitempty" doc:"How many items it has."`
	Done    int `json:"done,omitempty"`
	Failed  int `json:"failed,omitempty"`
	Unknown int `json:"unknown,omitempty" doc:"Items that were sent, and may or may not have taken effect. It is 1 for a single run whose step is such."`
	Pending int `json:"pending,omitempty"`
	Skipped int `json:"skipped,omitempty" doc:"Items that were left out, since another run had sent them."`
	// Spent is how many steps have been taken.
	Spent       int          `json:"actions_used,omitempty"`
	ResultsFile string       `json:"results_file,omitempty"`
	Lost        []string     `json:"lost_browsers,omitempty" doc:"The browsers of a pool that were given up on, and why."`
	Unfinished  []ItemResult `json:"unfinished,omitempty" doc:"The items that are not done, up to 2,000. The results file has all."`
}

func (t Tally) summary() string {
	text := fmt.Sprintf("%d of %d items are done", t.Done, t.Total)
	for _, part := range []struct {
		count int
		words string
	}{
		{t.Skipped, "skipped as sent before"}, {t.Failed, "failed"}, {t.Unknown, "may or may not have taken effect"}, {t.Pending, "are left"},
	} {
		if part.count > 0 {
			text += fmt.Sprintf(", %d %s", part.count, part.words)
		}
	}
	return strings.Join(append([]string{text + "."}, t.Lost...), " ")
}

// ItemResult is what became of an item.
type ItemResult struct {
	Item    int             `json:"item" doc:"Its number, from 1."`
	Row     int             `json:"row,omitempty" doc:"Its row or line in the file."`
	Status  string          `json:"status" enum:"pending,sending,done,failed,unknown,skipped"`
	Code    action.Code     `json:"code,omitempty"`
	Message string          `json:"message,omitempty"`
	Sent    bool            `json:"sent,omitempty" doc:"It may have changed something, so it is not tried again unasked."`
	Refused bool            `json:"refused,omitempty" doc:"The site turned down all that it sent."`
	Script  string          `json:"script,omitempty"`
	URL     string          `json:"url,omitempty"`
	Vars    workflow.Values `json:"vars,omitempty"`
	Outputs map[string]any  `json:"outputs,omitempty"`
	Seq     int             `json:"seq,omitempty" doc:"The order in which results came."`
	Browser int             `json:"browser,omitempty" doc:"Which of a pool's had it, from 1."`

	// orphaned says that its browser was lost, which is no fault of its own.
	orphaned bool
}

func (i ItemResult) line() string {
	text := fmt.Sprint("item ", i.Item)
	if i.Row > 0 {
		text += fmt.Sprintf(" (row %d)", i.Row)
	}
	if text += " " + cmp.Or(string(i.Code), i.Status); len(i.Outputs) > 0 {
		text += fmt.Sprintf(" %.1000s", schema.Encode(i.Outputs))
	}
	return strings.TrimSpace(fmt.Sprintf("%s %.200s", text, i.Message))
}

// encodePlan is a plan as it is stored, with no key to a browser in the clear.
func (r *Runner) encodePlan(p bulkPlan) (string, error) {
	sealed, err := p.withAddresses(r.seal)
	return string(schema.Encode(sealed)), err
}

func (r *Runner) saveBulk(p bulkPlan, items []byte) error {
	plan, err := r.encodePlan(p)
	if err != nil {
		return err
	}
	return r.Store.Do(func(db *sql.DB) error {
		_, err := db.Exec("REPLACE INTO bulks VALUES (?, ?, ?)", p.ID, plan, items)
		return err
	})
}

// transact makes all of a change, or none.
func (r *Runner) transact(change func(*sql.Tx) error) error {
	return r.Store.Do(func(db *sql.DB) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // After the commit it does nothing.
		if err := change(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}

// saveResumption saves a changed plan, and that some items are to be done again.
func (b *bulk) saveResumption(p bulkPlan, again []int) error {
	plan, err := b.encodePlan(p)
	if err != nil {
		return err
	}
	return b.transact(func(tx *sql.Tx) error {
		for _, index := range again {
			if err := b.saveOutcome(tx, index, ItemResult{Item: index + 1, Status: pending}); err != nil {
				return err
			}
		}
		_, err := tx.Exec("UPDATE bulks SET plan = ? WHERE run = ?", plan, p.ID)
		return err
	})
}

func (b *bulk) saveOutcome(tx *sql.Tx, index int, result ItemResult) error {
	if _, err := tx.Exec("REPLACE INTO outcomes VALUES (?, ?, ?)", b.ID, index, string(schema.Encode(result))); err != nil {
		return err
	}
	return b.remember(tx, index, result)
}

func (r *Runner) dropBulk(id string) {
	_ = r.Store.Do(func(db *sql.DB) error {
		_, err := db.Exec("DELETE FROM bulks WHERE run = ?1; DELETE FROM outcomes WHERE run = ?1", id)
		return err
	})
}

// bulkOf is a run's items and their outcomes, from the database if they are not at hand. An item that
// was sending when they were last at hand is unknown from now on.
func (r *Runner) bulkOf(j *job) (*bulk, error) {
	r.mu.Lock()
	b, name := j.bulk, j.Workflow
	r.mu.Unlock()
	if b != nil {
		return b, nil
	}
	err := r.Store.Do(func(db *sql.DB) error {
		var plan, items []byte
		var p bulkPlan
		if err := db.QueryRow("SELECT plan, items FROM bulks WHERE run = ?", j.ID).Scan(&plan, &items); err != nil {
			return err
		}
		decoder := json.NewDecoder(bytes.NewReader(plan))
		decoder.UseNumber()
		rows, err := db.Query("SELECT result FROM outcomes WHERE run = ?", j.ID)
		if err != nil {
			return err
		}
		defer rows.Close()
		if err := decoder.Decode(&p); err != nil {
			return err
		}
		p.followRename(name)
		for b = r.newBulk(j, p, items); rows.Next(); {
			var result ItemResult
			if err := rows.Scan(&plan); err != nil {
				return err
			}
			if err := json.Unmarshal(plan, &result); err != nil {
				return err
			}
			if result.Status == sending {
				result.Status, result.Code, result.Message = unknown, action.OutcomeUnknown, "The daemon ended after it was sent."
			}
			b.results[result.Item-1], b.seq = result, max(b.seq, result.Seq)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, action.Errorf(action.Internal, "The items of that run cannot be read: %v.", err).WithHint("Its results file says how far it got.")
	}
	return b, nil
}

// record saves what became of an item. The caller holds the bulk's lock.
func (b *bulk) record(index int, result ItemResult) error {
	if result.Item = index + 1; result.Status != sending && result.Status != pending {
		b.seq++
		result.Seq = b.seq
	}
	err := b.transact(func(tx *sql.Tx) error { return b.saveOutcome(tx, index, result) })
	// On a full disk an outcome is still known, but nothing is sent.
	if err == nil || result.Status != sending {
		b.note(index, result)
	}
	return err
}

func (b *bulk) note(index int, result ItemResult) {
	b.count(b.results[index].Status, -1)
	b.count(result.Status, +1)
	b.results[index] = result
}

func (b *bulk) count(status string, by int) {
	switch status {
	case done:
		b.tally.Done += by
	case failed:
		b.tally.Failed += by
	case unknown:
		b.tally.Unknown += by
	case skipped:
		b.tally.Skipped += by
	default:
		b.tally.Pending += by
	}
}

func (b *bulk) recount() {
	b.tally.Total, b.tally.Pending = len(b.items), len(b.items)-len(b.results)
	b.tally.Done, b.tally.Failed, b.tally.Unknown, b.tally.Skipped = 0, 0, 0, 0
	for _, result := range b.results {
		b.count(result.Status, +1)
	}
}

// resultOf is an item's outcome with what it was given. The caller holds the bulk's lock.
func (b *bulk) resultOf(index int) ItemResult {
	result, it := b.results[index], b.item(index)
	result.Item, result.Row, result.Status, result.Script, result.URL, result.Vars = index+1, it.Line, cmp.Or(result.Status, pending), it.Script, it.URL, it.Vars
	return result
}

// unfinished lists the items that are not done. Those that were not begun come last, with the run's own code.
func (b *bulk) unfinished(run Run) (results []ItemResult) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, index := range slices.Sorted(maps.Keys(b.results)) {
		if status := b.results[index].Status; (status == failed || status == unknown) && len(results) < mostListed {
			results = append(results, b.resultOf(index))
		}
	}
	for index := 0; index < len(b.items) && len(results) < mostListed && run.Status != running; index++ {
		if cmp.Or(b.results[index].Status, pending) == pending {
			result := b.resultOf(index)
			result.Code = run.Code
			results = append(results, result)
		}
	}
	return results
}

// writeResults saves every item with its outcome, as CSV or JSON.
func (b *bulk) writeResults() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var out bytes.Buffer
	if strings.EqualFold(filepath.Ext(b.Pace.Output), ".json") {
		for index := range b.items {
			out.WriteString(map[bool]string{true: "[\n", false: ",\n"}[index == 0])
			out.Write(schema.Encode(b.resultOf(index)))
		}
		out.WriteString("\n]\n")
	} else {
		b.writeCSV(&out)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(b.Pace.Output), 0o700), home.WriteFile(b.Pace.Output, out.Bytes()))
}

func (b *bulk) writeCSV(out *bytes.Buffer) {
	var variables, returns []string
	for _, name := range slices.Sorted(maps.Keys(b.Flows)) {
		for _, variable := range b.Flows[name].Variables {
			if !variable.Secret && variable.Name != "url" && !slices.Contains(variables, variable.Name) {
				variables = append(variables, variable.Name)
			}
		}
		for _, step := range b.Flows[name].Steps {
			if step.Returns != "" && !slices.Contains(returns, step.Returns) {
				returns = append(returns, step.Returns)
			}
		}
	}
	out.WriteString("\uFEFF") // Spreadsheets take this to mean UTF-8.
	rows := csv.NewWriter(out)
	write := func(cells []string) {
		for i := range cells {
			cells[i] = sheet.Text(cells[i])
		}
		_ = rows.Write(cells) // A buffer takes all.
	}
	write(slices.Concat(outcomeColumns, []string{"script", "url"}, variables, returns))
	for index := range b.items {
		r := b.resultOf(index)
		cells := []string{fmt.Sprint(r.Item), strings.TrimPrefix(fmt.Sprint(r.Row), "0"), r.Status, string(r.Code), r.Message, r.Script, cmp.Or(r.URL, r.Vars["url"])}
		for _, name := range variables {
			cells = append(cells, r.Vars[name])
		}
		for _, name := range returns {
			text, isText := r.Outputs[name].(string)
			if !isText && r.Outputs[name] != nil {
				text = string(schema.Encode(r.Outputs[name]))
			}
			cells = append(cells, text)
		}
		write(cells)
	}
	rows.Flush()
}

type resultsQuery struct {
	ID    string `json:"run_id,omitempty" doc:"The latest dispatch by default." is:"positional"`
	After int    `json:"after,omitempty" doc:"The next of the last reply."`
	Limit int    `json:"limit,omitempty" doc:"50 by default, and at most 2,000."`
}

type stream struct {
	ID     string `json:"run_id"`
	Status string `json:"status" enum:"running,done,paused,failed,stopped"`
	Tally
	Results []ItemResult `json:"results"`
	Next    int          `json:"next"`
}

func (s *stream) Text() string {
	lines := []string{fmt.Sprintf(`%s is %s. %s For later results, give "after":%d.`, s.ID, s.Status, s.summary(), s.Next)}
	for _, result := range s.Results {
		lines = append(lines, result.line())
	}
	return strings.Join(lines, "\n")
}

func (r *Runner) results(_ context.Context, call *action.Call, in resultsQuery) (*stream, error) {
	runs := r.Runs(func(run Run) bool {
		return run.Total > 0 && call.Caller.Reaches(run.Session) && cmp.Or(in.ID, run.ID) == run.ID
	})
	if len(runs) == 0 {
		return nil, action.Errorf(action.NotFound, "There is no such dispatch.").WithHint("list_runs lists the runs, and dispatch starts one.")
	}
	j, err := r.find(call.Caller, runs[0].ID)
	if err != nil {
		return nil, err
	}
	b, err := r.bulkOf(j)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s := &stream{ID: j.ID, Status: runs[0].Status, Tally: runs[0].Tally, Results: []ItemResult{}, Next: in.After}
	later := slices.DeleteFunc(slices.Collect(maps.Keys(b.results)), func(index int) bool { return b.results[index].Seq <= max(in.After, 0) })
	slices.SortFunc(later, func(one, other int) int { return b.results[one].Seq - b.results[other].Seq })
	for _, index := range later[:min(len(later), cmp.Or(max(in.Limit, 0), 50), mostListed)] {
		s.Results, s.Next = append(s.Results, b.resultOf(index)), b.results[index].Seq
	}
	return s, nil
}
