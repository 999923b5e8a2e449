package replay

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/schema"
)

// A run's results are a table with a line for each record: for each row of its innermost loop, and for each row of a list that it read.

const mostRowsInReply = 2000

// listOf gives an output that is a list as its rows, whether or not it has been through JSON.
func listOf(output any) (rows [][]string, isList bool) {
	if _, isText := output.(string); isText {
		return nil, false
	}
	err := json.Unmarshal(schema.Encode(output), &rows)
	return rows, err == nil
}

// Lines are the lines of a table for some outputs, each beginning with the same fields.
func Lines(start []table.Field, names []string, outputs map[string]any, about map[string]run.List) [][]table.Field {
	var lists [][]table.Field
	for _, name := range names {
		rows, isList := listOf(outputs[name])
		if outputs[name] != nil && !isList {
			start = joined(start, []table.Field{{Heading: name, Text: fmt.Sprint(outputs[name])}})
		}
		for i, texts := range rows {
			var links []string
			if i < len(about[name].Links) {
				links = about[name].Links[i]
			}
			lists = append(lists, fieldsOf(name, about[name].Headings, texts, links))
		}
	}
	if len(lists) == 0 && len(start) > 0 {
		return [][]table.Field{start}
	}
	return prefixed(start, lists)
}

// DecimalMarkOf is that of any of some lists, or "".
func DecimalMarkOf(lists map[string]run.List) (mark string) {
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		mark = cmp.Or(mark, lists[name].DecimalMark)
	}
	return mark
}

func fieldsOf(list string, headings, texts, links []string) []table.Field {
	cells := make([]engine.Shown, max(len(texts), len(links)))
	for i, link := range links {
		cells[i].Link = link
	}
	for i, text := range texts {
		if cells[i].Text = text; i >= len(headings) {
			headings = append(slices.Clip(headings), fmt.Sprint(list, " ", i+1))
		}
	}
	return listing.FieldsOf(headings, cells)
}

// joined keeps the fields of two parts of a line apart, though they have the same heading.
func joined(first, second []table.Field) []table.Field {
	all, taken := slices.Clone(first), []string{}
	for _, field := range first {
		taken = append(taken, field.Heading)
	}
	for _, field := range second {
		field.Heading = table.Distinct(field.Heading, taken)
		all, taken = append(all, field), append(taken, field.Heading)
	}
	return all
}

// namesOf are those of some outputs, in the order of the steps that return them.
func namesOf(outputs map[string]any, steps []workflow.Step) []string {
	place := func(name string) int {
		return slices.IndexFunc(append(slices.Clip(steps), workflow.Step{Returns: name}),
			func(step workflow.Step) bool { return step.Returns == name })
	}
	return slices.SortedFunc(maps.Keys(outputs), func(a, b string) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b)) })
}

// entryOf is a row in hand with what its steps have returned. With a reason, it is left out.
func (p *Player) entryOf(frame Frame, reason string) *entry {
	one := &entry{sighting: sighting{Scope: frame.Scope, Print: frame.Row.Exact()}, Key: frame.Row.Key(), LeftOut: reason != ""}
	one.Rehearsed = p.options.Rehearse
	if w := p.walks[frame.Scope]; w != nil {
		one.DecimalMark = w.page.DecimalMark
	}
	for _, outer := range p.Within[:len(p.Within)-1] {
		if outer.Row != nil {
			one.Parent, one.Outer = outer.Row.Key(), joined(one.Outer, listing.FieldsOf(outer.Headings, outer.Row.Cells))
		}
	}
	body := p.Flow.Steps[frame.Index:p.Flow.Steps.End(frame.Index)]
	names := slices.DeleteFunc(namesOf(p.Outputs, body), func(name string) bool {
		return frame.Outputs[name] != nil && !slices.ContainsFunc(body, func(step workflow.Step) bool { return step.Returns == name })
	})
	fields := listing.FieldsOf(frame.Headings, frame.Row.Cells)
	if reason != "" {
		fields = joined(fields, []table.Field{{Heading: "Left out", Text: reason}})
	}
	one.Results = Lines(fields, names, p.Outputs, p.Lists)
	return one
}

// tableOf is what a run's loops have finished. The lines of an inner loop begin with those of its outer row, once that is finished too.
// withPassing adds the rows that a later run may come to again.
func (r *Replays) tableOf(id string, withPassing bool) (*table.Table, error) {
	var finished []entry
	err := eachEntry(r.Runner.Store, id, func(one entry) {
		if one.IsAlias || (one.LeftOut || one.Rehearsed) && !withPassing {
			return
		}
		first := len(finished)
		for first > 0 && finished[first-1].Parent == one.Key && len(one.Results) > 0 {
			first--
		}
		if start := one.Results; first < len(finished) {
			one.Results = nil
			for _, inner := range finished[first:] {
				one.Results = append(one.Results, prefixed(start[0], inner.Results)...)
			}
		}
		finished = append(finished[:first], one)
	})
	all := &table.Table{}
	for _, one := range finished {
		all.DecimalMark = cmp.Or(all.DecimalMark, one.DecimalMark)
		for _, line := range prefixed(one.Outer, one.Results) {
			all.Add(line)
		}
	}
	return all, err
}

func prefixed(start []table.Field, lines [][]table.Field) (all [][]table.Field) {
	for _, line := range lines {
		all = append(all, joined(start, line))
	}
	return all
}

func (r *Replays) ownResultsFile(id string) string {
	return r.Runner.Home.Path("media", "runs", id+".xlsx")
}

func (r *Replays) forget(id string) {
	_ = os.Remove(r.ownResultsFile(id)) // It may have none.
	_ = r.Runner.Store.Do(func(db *sql.DB) error {
		_, err := db.Exec("DELETE FROM loop_rows WHERE run = ?", id)
		return err
	})
}

// results are a run's so far. One with no loop has them when it is done.
func (j *job) results(p *Player, isDone bool) (*table.Table, error) {
	if p.ledger != nil {
		return j.replays.tableOf(j.handle.ID, !p.options.Append)
	}
	all := &table.Table{DecimalMark: DecimalMarkOf(p.Lists)}
	for _, line := range Lines(nil, namesOf(p.Outputs, p.Flow.Steps), p.Outputs, p.Lists) {
		if isDone {
			all.Add(line)
		}
	}
	return all, nil
}

// deliver writes the results wherever a run halts, since its finished rows are not done again by the next.
func (j *job) deliver(p *Player, isDone bool) error {
	if p.options.Dry || p.ledger == nil && (p.options.Output == "" || !isDone) {
		return nil
	}
	all, err := j.results(p, isDone)
	if err != nil || len(all.Rows) == 0 && (p.options.Output == "" || p.options.Append || !isDone) {
		return err
	}
	path := cmp.Or(p.options.Output, j.replays.ownResultsFile(j.handle.ID))
	if p.options.Append {
		fresh := *all
		fresh.Rows = all.Rows[min(j.delivered, len(all.Rows)):]
		path, err = appendBeside(&fresh, path)
	} else {
		err = all.Write(path)
	}
	if err == nil {
		j.delivered = len(all.Rows)
	} else if own := j.replays.ownResultsFile(j.handle.ID); all.Write(own) == nil {
		path, err = own, fmt.Errorf("%s cannot be written (%w), so the results are in %s", path, err, own)
	}
	if path != j.replays.ownResultsFile(j.handle.ID) {
		j.replays.Runner.NoteFile(run.File{Path: path, IsResults: true})
	}
	_ = j.handle.Update(func(r *run.Record) { r.ResultsFile = path })
	return cmp.Or(err, j.save(p.Position))
}

// appendBeside goes on to "name 2", and so on, where a file has other columns.
func appendBeside(rows *table.Table, path string) (string, error) {
	ending := filepath.Ext(path)
	for n, next := 2, path; ; n++ {
		if err := rows.Append(next); !errors.Is(err, table.ErrOtherColumns) {
			return next, err
		}
		next = fmt.Sprintf("%s %d%s", strings.TrimSuffix(path, ending), n, ending)
	}
}

// newsOf is what a run that is done has found that the one before had not, or "".
func (j *job) newsOf(p *Player) string {
	own := j.handle.Record()
	earlier := j.replays.Runner.Runs(func(r run.Run) bool { return r.Session == own.Session && r.Status == run.Done })
	found := func(r run.Run) []byte {
		rows, _ := j.replays.tableOf(r.ID, false) // What cannot be read counts as changed.
		return schema.Encode([]any{r.Outputs, rows})
	}
	switch {
	case p.ledger != nil && p.options.OnlyNew && len(p.ledger.done) > 0:
		rows, _ := j.replays.tableOf(own.ID, false)
		return action.Count(len(rows.Rows), "new row") + "."
	case p.ledger != nil && p.options.OnlyNew, p.ledger == nil && len(own.Outputs) == 0:
		return ""
	case len(earlier) > 0 && bytes.Equal(found(earlier[0]), found(own.Run)):
		return ""
	}
	return "Its results have changed."
}

// StartFile makes the file that a schedule is to add to, with the rows that earlier runs have finished. Those will not come again.
func (r *Replays) StartFile(caller action.Caller, name, file string) error {
	path, err := r.Policy.FileToWrite(caller, file)
	if _, missing := os.Stat(path); err != nil || missing == nil {
		return err
	}
	all, has := &table.Table{}, map[string]bool{}
	for _, one := range slices.Backward(r.Runner.Runs(func(one run.Run) bool { return one.Kind == KindName && one.Workflow == name })) {
		rows, err := r.tableOf(one.ID, false)
		if err != nil {
			return err
		}
		// A run that did not skip them has the same rows again.
		earlier := maps.Clone(has)
		for _, row := range rows.Rows {
			line := make([]table.Field, len(row))
			for i, text := range row {
				line[i] = table.Field{Heading: rows.Headings[i], Text: text}
			}
			if key := fmt.Sprint(line); !earlier[key] {
				has[key], all.DecimalMark = true, rows.DecimalMark
				all.Add(line)
			}
		}
	}
	if len(all.Rows) == 0 {
		return nil
	}
	r.Runner.NoteFile(run.File{Path: path, IsResults: true})
	return all.Write(path)
}
