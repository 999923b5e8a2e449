// Package sheet reads tables as people really save them, and writes cells that stay text.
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
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// The limits of a file.
const (
	MostRows  = 200_000
	MostBytes = 50 << 20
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
}

// Options say what is looked for.
type Options struct {
	// Headings are the names by which a header is known among titles and notes.
	Headings []string
	// Sheet names one of a workbook's.
	Sheet string
}

// ErrTooLarge is wrapped by the error for a file that is past a limit.
var ErrTooLarge = errors.New("it is too large")

var errTooManyRows = fmt.Errorf("%w: it has more than %d rows", ErrTooLarge, MostRows)

// Key is a heading as it is compared: its letters and digits, whatever their case.
func Key(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(heading))
}

// Text keeps a spreadsheet from running a cell as a formula.
func Text(cell string) string {
	if strings.IndexAny(strings.TrimLeft(cell, " \n"), "=+-@\t\r") == 0 {
		return "'" + cell
	}
	return cell
}

// Read gives each record of a CSV, TSV, xlsx, JSON or JSON Lines file. What it is, its content says.
func Read(path string, o Options, each func(Row) error) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return fs.ErrNotExist
	case info.Size() > MostBytes:
		return fmt.Errorf("%w: it is over %d MB", ErrTooLarge, MostBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	rows := 0
	if err = read(data, o, limited(&rows, each)); err == nil && rows == 0 {
		return errors.New("it has no rows of values")
	}
	return err
}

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
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data, o, each)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("it is an old or a password-protected Excel file; save it as .xlsx or CSV")
	}
	text, err := decode(data)
	if err != nil {
		return err
	}
	if start := bytes.TrimSpace(text); len(start) > 0 && (start[0] == '{' || start[0] == '[' && !bytes.ContainsFunc(start[1:min(len(start), 2)], unicode.IsLetter)) {
		return readJSON(text, each)
	}
	return readDelimited(text, o, each)
}

// decode turns a file's bytes into UTF-8.
func decode(data []byte) (text []byte, err error) {
	var from encoding.Encoding
	switch head := data[:min(len(data), 200)]; {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")), bytes.IndexByte(head, 0)%2 == 1:
		from = utf.UTF16(utf.LittleEndian, utf.UseBOM)
	case bytes.IndexByte(head, 0) >= 0:
		from = utf.UTF16(utf.BigEndian, utf.UseBOM)
	case !utf8.Valid(data):
		// Bytes that are mostly UTF-8 would be garbled as Windows-1252, and so would Chinese or Japanese ones.
		if line := mixedLine(data); line > 0 {
			return nil, fmt.Errorf("line %d is in an encoding that cannot be told; save the file as CSV UTF-8", line)
		}
		from = charmap.Windows1252
	}
	if text = data; from != nil {
		text, err = from.NewDecoder().Bytes(data)
	}
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not a table; save it as .xlsx or CSV")
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), nil
}

// mixedLine is the first line that Western text in Windows-1252 could hardly be, or 0.
func mixedLine(data []byte) int {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		run := 0
		for _, b := range line {
			if run++; b < utf8.RuneSelf {
				run = 0
			} else if run >= 4 || run == 2 && utf8.Valid(line) {
				return number
			}
		}
	}
	return 0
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
}

var totals = []string{"total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "totaal", "totale", "合计", "总计", "合計"}

func (t *table) take(line int, cells []string) error {
	count := filled(cells)
	if count == 0 || slices.Equal(cells, t.header) {
		return nil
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
