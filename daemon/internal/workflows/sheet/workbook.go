package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// readWorkbook gives cells as the spreadsheet shows them, formats applied. Columns with no heading are left out.
func readWorkbook(data []byte, o Options, each func(Row) error) error {
	book, err := openWorkbook(data)
	if err != nil {
		return err
	}
	chosen, header, err := book.pick(o)
	if err != nil {
		return err
	}
	t, places, wanted := table{header: header.cells, each: each}, map[int]int{}, map[int]string{}
	book.typed = map[int]bool{}
	for at, column := range header.columns {
		places[column] = at
		if o.wants(header.cells[at]) {
			wanted[column] = header.cells[at]
		}
		book.typed[column] = Options{Headings: o.Typed}.wants(header.cells[at])
	}
	book.merged, book.text = nil, 0
	err = book.rows(chosen, func(row sparseRow) (bool, error) {
		if row.line <= header.line || !row.reaches(places) {
			return true, nil
		}
		if err := row.check(wanted); err != nil {
			return false, err
		}
		return true, t.take(row.line, row.under(places))
	})
	if err != nil {
		return err
	}
	return checkMerged(book.merged, header.line, wanted)
}

// reaches reports whether the row has a value under some heading.
func (r sparseRow) reaches(places map[int]int) bool {
	for i, column := range r.columns {
		if _, named := places[column]; named && strings.TrimSpace(r.cells[i]) != "" {
			return true
		}
	}
	return false
}

// check refuses a row whose meaning is unclear. wanted has the headings of the columns that are used.
func (r sparseRow) check(wanted map[int]string) error {
	if r.hidden {
		return fmt.Errorf("row %d is hidden, so it is unclear whether it is meant; show it or delete it", r.line)
	}
	for i, cell := range r.cells {
		if heading, used := wanted[r.columns[i]]; used && isFailed(cell) {
			return fmt.Errorf("row %d has a formula with no result (%s) under %q; open the file, correct it and save it", r.line, cell, heading)
		}
	}
	return nil
}

func checkMerged(spans []string, headerLine int, wanted map[int]string) error {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	for _, span := range spans {
		from, to, _ := strings.Cut(span, ":")
		first, last := strings.TrimLeft(from, letters), strings.TrimLeft(to, letters)
		line, _ := strconv.Atoi(first)
		if heading, used := wanted[columnOf([]byte(from))-1]; used && first != last && line > headerLine {
			return fmt.Errorf("rows %s to %s share one cell under %q; unmerge it, and give each its value", first, last, heading)
		}
	}
	return nil
}

func (o Options) wants(heading string) bool {
	key := Key(heading)
	return slices.ContainsFunc(o.Headings, func(wanted string) bool { return wanted != "" && Key(wanted) == key })
}

func isFailed(cell string) bool {
	return strings.HasPrefix(cell, "#") && slices.Contains([]string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}, cell)
}

// mayBe reports whether a sheet is one to look at: the one that is named, or else any that shows.
func (o Options) mayBe(sheet worksheet) bool {
	if o.Sheet != "" {
		return strings.EqualFold(sheet.Name, o.Sheet)
	}
	return !strings.Contains(strings.ToLower(sheet.State), "hidden")
}

// headerOf finds a sheet's header, and scores it as [headerAmong] does.
func (w *workbook) headerOf(sheet worksheet, headings []string) (header sparseRow, score int, err error) {
	var rows []sparseRow
	var cells [][]string
	err = w.rows(sheet, func(row sparseRow) (bool, error) {
		rows, cells = append(rows, row), append(cells, row.cells)
		return len(rows) < headerWithin, nil
	})
	if err != nil || rows == nil {
		return header, 0, err
	}
	index, score := headerAmong(cells, headings)
	return rows[index], score, nil
}

// pick finds the sheet with the headings, and its header.
func (w *workbook) pick(o Options) (chosen worksheet, header sparseRow, err error) {
	var best int
	var names, equals []string
	for _, sheet := range w.sheets {
		names = append(names, sheet.Name)
		if !o.mayBe(sheet) {
			continue
		}
		own, score, err := w.headerOf(sheet, o.Headings)
		switch {
		case err != nil:
			return chosen, header, err
		case score/1000 > best/1000 || best == 0 && score > 0:
			chosen, header, best, equals = sheet, own, score, nil
		case score >= 1000 && score/1000 == best/1000:
			equals = append(equals, sheet.Name)
		}
	}
	switch {
	case best == 0 && o.Sheet != "":
		err = fmt.Errorf("it has no sheet %q with values; it has %.300s", o.Sheet, strings.Join(names, ", "))
	case best == 0:
		err = errors.New("it has no rows of values")
	case equals != nil:
		err = fmt.Errorf("the sheets %s and %.300s have the same columns; say which with sheet", chosen.Name, strings.Join(equals, ", "))
	}
	return chosen, header, err
}
