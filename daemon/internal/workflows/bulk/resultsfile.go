package bulk

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/internal/csvsafe"
	"architect-tool/internal/home"
	"architect-tool/schema"
)

// outcomeColumns begin a results file. The script, the url and the items' values follow.
var outcomeColumns = []string{"item", "row", "status", "code", "message"}

// saveResults writes the results file and gives its path, or "" if it could not be written.
func (b *batch) saveResults() string {
	if err := b.writeResults(); err != nil {
		b.Log.Warn("results were not written", "error", err)
		return ""
	}
	return b.Options.Output
}

// writeResults saves every item with its outcome.
func (b *batch) writeResults() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !strings.EqualFold(filepath.Ext(b.Options.Output), ".json") {
		return b.table().Write(b.Options.Output)
	}
	var out bytes.Buffer
	for index := range b.items {
		out.WriteString(map[bool]string{true: "[\n", false: ",\n"}[index == 0])
		out.Write(schema.Encode(b.resultOf(index)))
	}
	out.WriteString("\n]\n")
	return errors.Join(os.MkdirAll(filepath.Dir(b.Options.Output), 0o700), home.WriteFile(b.Options.Output, out.Bytes()))
}

// columns are the names of the values that items are given, and of those that they return.
func (p *plan) columns() (variables, returns []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Flows)) {
		for _, variable := range p.Flows[name].Variables {
			if !variable.Secret && variable.Name != "url" && !slices.Contains(variables, variable.Name) {
				variables = append(variables, variable.Name)
			}
		}
		for _, step := range p.Flows[name].Steps {
			if step.Returns != "" && !slices.Contains(returns, step.Returns) {
				returns = append(returns, step.Returns)
			}
		}
	}
	return variables, returns
}

// table has a line for each item, or for each row of the lists that it returned. Its values can be dispatched again as they were.
func (b *batch) table() *table.Table {
	variables, returns := b.columns()
	given := slices.Concat(outcomeColumns, []string{"script", "url"}, variables)
	var starts [][]string
	var outputs table.Table
	for index := range b.items {
		r := b.resultOf(index)
		row := strings.TrimPrefix(fmt.Sprint(r.Row), "0")
		cells := []string{fmt.Sprint(r.Item), row, r.Status, string(r.Code), r.Message, r.Script, cmp.Or(r.URL, r.Vars["url"])}
		for _, name := range variables {
			cells = append(cells, r.Vars[name])
		}
		lines := replay.Lines(nil, returns, r.Outputs, r.Lists)
		outputs.DecimalMark = cmp.Or(outputs.DecimalMark, replay.DecimalMarkOf(r.Lists))
		for _, line := range append(lines, nil)[:max(len(lines), 1)] {
			starts = append(starts, cells)
			outputs.Add(line)
		}
	}
	all := &table.Table{Headings: append(given, outputs.Headings...), Verbatim: len(given), DecimalMark: outputs.DecimalMark}
	for i, start := range starts {
		all.Rows = append(all.Rows, slices.Concat(start, outputs.Rows[i]))
	}
	return all
}

// asItems passes on the rows of a file, and those of a results file as the items that they were.
func (k *loader) asItems(each func(sheet.Row) error) func(sheet.Row) error {
	own, firstScript, lastItem := append(slices.Clip(outcomeColumns), "script"), "", ""
	return func(row sheet.Row) error {
		if row.IsObject || len(row.Cells) < len(own) || !slices.Equal(row.Header[:min(len(row.Header), len(own))], own) {
			return each(row)
		}
		// An item that returned a list has a line for each of its rows.
		if row.Cells[0] == lastItem && lastItem != "" {
			return nil
		}
		start := len(outcomeColumns)
		lastItem = row.Cells[0]
		// The script that was named counts, since the file's may have been renamed, or may have made input for this one.
		if k.in.Script != "" {
			firstScript = cmp.Or(firstScript, row.Cells[start])
			if !strings.EqualFold(row.Cells[start], firstScript) {
				return action.Errorf(action.BadRequest, "The file holds the results of several workflows. Nothing was run.").
					WithHint("Keep only this workflow's rows in it, or leave script out.")
			}
			start++
		}
		row.Header, row.Cells = row.Header[start:], slices.Clone(row.Cells[start:])
		for i, cell := range row.Cells {
			row.Cells[i] = csvsafe.Bare(cell)
		}
		return each(row)
	}
}
