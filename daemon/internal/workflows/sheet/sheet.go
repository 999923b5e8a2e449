// Package sheet reads tables as people really save them.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"architect-tool/internal/charset"
)

// The limits of a file.
const (
	MostRows  = 200_000
	MostBytes = 50 << 20
	// mostCells bounds rows times columns, since a short row under a wide header costs the header's width.
	mostCells = 20_000_000
	// longestHeading is in bytes. A longer cell is never compared as a heading.
	longestHeading = 1000
	// headerWithin is how far down a header is looked for.
	headerWithin = 30
)

// Row is one record. Line is its row or line in the file, from 1.
type Row struct {
	Line int
	// Header is the same slice for all rows of a table. In JSON, what is under vars starts with "vars.".
	Header, Cells []string
	// IsObject says that it came from JSON, where each record has keys of its own.
	IsObject bool
	// Nulls are the places of the cells that are empty for that reason.
	Nulls []int
}

// Options say what is looked for.
type Options struct {
	// Headings are the names by which a header is known among titles and notes.
	Headings []string
	// Typed are those of them under which a workbook's real dates and numbers are given plainly, and not as it shows them.
	Typed []string
	// Sheet names one of a workbook's.
	Sheet string
	// Encoding is that of a text file which is not Unicode.
	Encoding string
}

// ErrTooLarge is wrapped by the error for a file that is past a limit.
var ErrTooLarge = errors.New("it is too large")

var errTooManyRows = fmt.Errorf("%w: it has more than %d rows", ErrTooLarge, MostRows)

// Key is a heading as it is compared: its letters and digits, whatever their case.
func Key(heading string) string {
	if len(heading) > longestHeading {
		return heading
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(heading))
}

// Read gives each record of a CSV, TSV, xlsx, JSON or JSON Lines file. What it is, its content says.
func Read(path string, o Options, each func(Row) error) error {
	data, err := load(path)
	if err != nil {
		return err
	}
	rows := 0
	if err = read(data, o, limited(&rows, each)); err == nil && rows == 0 {
		return errors.New("it has no rows of values")
	}
	return err
}

// Readings shows a row of a text file that is not Unicode in the likely encodings. Any other file has none.
func Readings(path, chosen string) []charset.Reading {
	data, _ := load(path) // Read says what is wrong with it.
	if bytes.HasPrefix(data, zipMark) || bytes.HasPrefix(data, oldExcelMark) {
		return nil
	}
	return charset.Readings(data, chosen)
}

func load(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, fs.ErrNotExist
	case info.Size() > MostBytes:
		return nil, fmt.Errorf("%w: it is over %d MB", ErrTooLarge, MostBytes>>20)
	}
	return os.ReadFile(path)
}

var zipMark, oldExcelMark = []byte("PK\x03\x04"), []byte("\xd0\xcf\x11\xe0")

func limited(rows *int, each func(Row) error) func(Row) error {
	return func(row Row) error {
		if *rows++; *rows > MostRows {
			return errTooManyRows
		}
		return each(row)
	}
}

func read(data []byte, o Options, each func(Row) error) error {
	switch {
	case bytes.HasPrefix(data, zipMark):
		return readWorkbook(data, o, each)
	case bytes.HasPrefix(data, oldExcelMark):
		return errors.New("it is an old or a password-protected Excel file; save it as .xlsx or CSV")
	}
	text, err := charset.Decode(data, o.Encoding)
	if err != nil {
		return err
	}
	if start := bytes.TrimSpace(text); len(start) > 0 && (start[0] == '{' || start[0] == '[' && !bytes.ContainsFunc(start[1:min(len(start), 2)], unicode.IsLetter)) {
		return readJSON(text, each)
	}
	return readDelimited(text, o, each)
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// headerAmong picks the header from the first rows: the one with the most of the headings, and
// among those the widest. It gives its index and that score.
func headerAmong(rows [][]string, headings []string) (index, score int) {
	keys := make([]string, len(headings))
	for i, heading := range headings {
		keys[i] = Key(heading)
	}
	for i, cells := range rows {
		known := map[string]bool{}
		for _, cell := range cells {
			if key := Key(cell); key != "" && slices.Contains(keys, key) {
				known[key] = true
			}
		}
		// Once rows follow a header, a later one that looks like it is among the values.
		if score >= 1000 && i > index+1 && filled(rows[index+1]) >= max(filled(rows[index]), 2)-1 && len(rows[index+1]) <= len(rows[index]) {
			break
		}
		if own := len(known)*1000 + min(filled(cells), 999); own > score && (len(known) > 0 || score < 2) {
			index, score = i, own
		}
	}
	return index, score
}

// table passes on the rows below a header.
type table struct {
	header []string
	each   func(Row) error
	// first is the row under the header, until the next has shown whether it holds values.
	first *Row
	taken bool
	cells int
}

var totals = []string{"total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "totaal", "totale", "合计", "总计", "合計"}

func (t *table) take(line int, cells []string) error {
	count := filled(cells)
	if count == 0 || slices.Equal(cells, t.header) {
		return nil
	}
	t.cells += len(t.header)
	if t.cells > mostCells {
		return fmt.Errorf("%w: it has more than %d cells", ErrTooLarge, mostCells)
	}
	if count < filled(t.header) {
		if lead := cells[slices.IndexFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })]; slices.Contains(totals, Key(lead)) {
			return fmt.Errorf("row %d looks like a total, and not an item; delete it, or fill all its cells", line)
		}
	}
	if t.first != nil && areUnits(t.first.Cells, cells) {
		return fmt.Errorf("row %d looks like units, and not an item; delete it", t.first.Line)
	}
	row := Row{Line: line, Header: t.header, Cells: cells}
	if t.first = nil; !t.taken {
		t.first, t.taken = &row, true
	}
	return t.each(row)
}

// areUnits reports whether a row has only short words, each above a number.
func areUnits(row, below []string) bool {
	for i, cell := range row {
		isAboveNumber := i < len(below) && strings.ContainsFunc(below[i], unicode.IsDigit) && !strings.ContainsFunc(below[i], unicode.IsLetter)
		if cell != "" && (!isAboveNumber || len(cell) > 8 || strings.ContainsFunc(cell, unicode.IsDigit)) {
			return false
		}
	}
	return filled(row) < filled(below)
}
