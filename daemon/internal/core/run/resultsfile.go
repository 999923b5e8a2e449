package run

import (
	"cmp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/sheet"
)

// outcomeColumns begin a results file. The script, the url and the items' values follow.
var outcomeColumns = []string{"item", "row", "status", "code", "message"}

// asItems passes on the rows of a file, and those of a results file as the items that they were.
func (k *intake) asItems(each func(sheet.Row) error) func(sheet.Row) error {
	own, firstScript := append(slices.Clip(outcomeColumns), "script"), ""
	return func(row sheet.Row) error {
		if row.IsObject || len(row.Cells) < len(own) || !slices.Equal(row.Header[:min(len(row.Header), len(own))], own) {
			return each(row)
		}
		start := len(outcomeColumns)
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
			// The mark that keeps a spreadsheet from running a cell is no part of the value.
			if bare := strings.TrimPrefix(cell, "'"); sheet.Text(bare) == cell {
				row.Cells[i] = bare
			}
		}
		return each(row)
	}
}
