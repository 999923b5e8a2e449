package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// mostTextCells bounds rows times columns of a workbook that is written out whole.
const mostTextCells = 2_000_000

// WorkbookText gives each sheet that shows as CSV, under its name. Rows and columns with no value are left out.
// It is false for a file that is no workbook.
func WorkbookText(data []byte) (text string, isWorkbook bool, err error) {
	if bytes.HasPrefix(data, oldExcelMark) {
		return "", true, errors.New("it is an old or a password-protected Office file; save it as .xlsx, CSV or PDF")
	}
	if !bytes.HasPrefix(data, zipMark) {
		return "", false, nil
	}
	book, err := openWorkbook(data)
	if err != nil {
		return "", true, err
	}
	var all strings.Builder
	for _, sheet := range slices.DeleteFunc(slices.Clone(book.sheets), func(s worksheet) bool { return !Options{}.mayBe(s) }) {
		fmt.Fprintf(&all, "[sheet %q]\n", sheet.Name)
		if err := book.write(sheet, &all); err != nil {
			return "", true, err
		}
	}
	return all.String(), true, nil
}

func (w *workbook) write(sheet worksheet, to *strings.Builder) error {
	var rows []sparseRow
	places, size := map[int]int{}, to.Len()
	err := w.rows(sheet, func(row sparseRow) (bool, error) {
		for i, column := range row.columns {
			places[column], size = 0, size+len(row.cells[i])
		}
		if rows = append(rows, row); len(rows)*len(places) > mostTextCells || size > MostBytes {
			return false, fmt.Errorf("%w: it has over %d cells in a sheet, or %d MB of text", ErrTooLarge, mostTextCells, MostBytes>>20)
		}
		return true, nil
	})
	if err != nil {
		return err
	}
	for at, column := range slices.Sorted(maps.Keys(places)) {
		places[column] = at
	}
	writer := csv.NewWriter(to)
	for _, row := range rows {
		_ = writer.Write(row.under(places)) // Error tells of it.
	}
	writer.Flush()
	return writer.Error()
}
