// Package table writes results as CSV, xlsx or JSON, with numbers as numbers and all other text as text.
package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"architect-tool/action"
	"architect-tool/engine/control"
	"architect-tool/internal/csvsafe"
	"architect-tool/internal/home"
	"architect-tool/schema"
)

// Table has a row for each record. No two headings are the same.
type Table struct {
	Headings []string   `json:"headings"`
	Rows     [][]string `json:"rows"`
	// DecimalMark decides in a column whose numbers do not. It may be "".
	DecimalMark string `json:"-"`
	// Verbatim is how many of its first columns must read back just as they are.
	Verbatim int `json:"-"`
}

// Field is a record's text under one heading.
type Field struct {
	Heading string `json:"h"`
	Text    string `json:"t"`
}

// Add takes a record. A heading that is new adds a column.
func (t *Table) Add(record []Field) {
	row := make([]string, len(t.Headings))
	for _, field := range record {
		at := slices.Index(t.Headings, field.Heading)
		if at < 0 {
			at, t.Headings, row = len(row), append(t.Headings, field.Heading), append(row, "")
			for i := range t.Rows {
				t.Rows[i] = append(t.Rows[i], "")
			}
		}
		row[at] = field.Text
	}
	t.Rows = append(t.Rows, row)
}

// Distinct is a heading that is not yet among some.
func Distinct(heading string, taken []string) string {
	name := heading
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprintf("%s %d", heading, n)
	}
	return name
}

// value is a cell as what it is: a number, a date, or else text.
type value struct {
	text, number, currency string
	date                   *control.Moment
}

var (
	// identifier has digits that are no amount: a code, a telephone number, or more than a spreadsheet keeps.
	identifier = regexp.MustCompile(`^0\d|^\+[\d ]{7,}$|\d{16}|\d[eE][+-]?\d`)
	currency   = regexp.MustCompile(`\p{Sc}`)
)

// valuesOf reads a column. It has numbers or dates only if most of its cells are such.
func (t *Table) valuesOf(column int) []value {
	texts := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		texts[i] = row[column]
	}
	notation, hasCodes := NotationOf(texts...).WithMark(t.DecimalMark), slices.ContainsFunc(texts, identifier.MatchString)
	values, typed, untyped := make([]value, len(texts)), 0, 0
	for i, text := range texts {
		values[i].text = text
		if number, err := notation.Number(text); column < t.Verbatim && (number != text || hasCodes) {
			continue
		} else if err == nil && !hasCodes {
			values[i].number, values[i].currency, typed = withLeadingZero(number), currency.FindString(text), typed+1
		} else if dates := notation.Dates(text); len(dates) == 1 && dates[0].Day > 0 && dates[0].Year > 1900 {
			values[i].date, typed = &dates[0], typed+1
		} else if strings.ContainsFunc(text, unicode.IsDigit) {
			untyped++
		}
	}
	for i := 0; untyped*2 > typed && i < len(values); i++ {
		values[i] = value{text: texts[i]}
	}
	return values
}

func withLeadingZero(number string) string {
	if whole, _, _ := strings.Cut(number, "."); whole == "" || whole == "-" {
		return strings.Replace(number, ".", "0.", 1)
	}
	return number
}

func (t *Table) values() [][]value {
	rows := make([][]value, len(t.Rows))
	for column := range t.Headings {
		for i, one := range t.valuesOf(column) {
			rows[i] = append(rows[i], one)
		}
	}
	return rows
}

func formatOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckPath refuses a file of a kind that cannot be written.
func CheckPath(path string) error {
	if !slices.Contains([]string{".csv", ".xlsx", ".json"}, formatOf(path)) {
		return action.Errorf(action.BadRequest, "%s is not a .csv, .xlsx or .json file.", filepath.Base(path)).
			WithHint("End its name with one of those.")
	}
	return nil
}

// Write saves the table in the format that the path's ending names.
func (t *Table) Write(path string) error {
	switch formatOf(path) {
	case ".xlsx":
		return save(path, t.workbook())
	case ".json":
		return save(path, jsonList(t.jsonRecords()))
	}
	return save(path, slices.Concat([]byte(byteOrderMark), csvLines(append([][]value{headingRow(t.Headings)}, t.values()...))))
}

// ErrOtherColumns says that a file has no column for something that is to be added.
var ErrOtherColumns = errors.New("it has other columns")

// Append adds the rows to a file, each value under its heading there. All that the file has stays as it is.
func (t *Table) Append(path string) error {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(old) == 0 {
		return t.Write(path)
	} else if err != nil || len(t.Rows) == 0 {
		return err
	}
	extend := map[string]func([]byte) ([]byte, error){".xlsx": t.extendWorkbook, ".json": t.extendJSON, ".csv": t.extendCSV}[formatOf(path)]
	extended, err := extend(old)
	if err != nil {
		return err
	}
	return save(path, extended)
}

func save(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return home.WriteFile(path, data)
}

// under gives the rows with their values under a file's headings.
func (t *Table) under(headings []string) ([][]value, error) {
	rows := t.values()
	for i, row := range rows {
		rows[i] = make([]value, len(headings))
		for column, one := range row {
			if at := slices.Index(headings, t.Headings[column]); at >= 0 {
				rows[i][at] = one
			} else if one.text != "" {
				return nil, ErrOtherColumns
			}
		}
	}
	return rows, nil
}

func headingRow(headings []string) (row []value) {
	for _, heading := range headings {
		row = append(row, value{text: heading})
	}
	return row
}

// byteOrderMark tells spreadsheets that the text is UTF-8.
const byteOrderMark = "\uFEFF"

func csvCells(rows [][]value) [][]string {
	all := make([][]string, len(rows))
	for i, row := range rows {
		for _, one := range row {
			switch {
			case one.number == "":
				all[i] = append(all[i], csvsafe.Cell(one.text))
			case one.currency == "":
				all[i] = append(all[i], one.number)
			default:
				all[i] = append(all[i], one.text)
			}
		}
	}
	return all
}

func csvLines(rows [][]value) []byte {
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(csvCells(rows)) // A buffer takes all.
	return out.Bytes()
}

func (t *Table) extendCSV(old []byte) ([]byte, error) {
	headings, _ := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(old, []byte(byteOrderMark)))).Read() // With none, nothing fits.
	for i, heading := range headings {
		headings[i] = csvsafe.Bare(heading)
	}
	rows, err := t.under(headings)
	if !bytes.HasSuffix(old, []byte("\n")) {
		old = append(old, '\n')
	}
	return append(old, csvLines(rows)...), err
}

// jsonRecords keeps the order of the columns, which a map would not.
func (t *Table) jsonRecords() (records []json.RawMessage) {
	for _, row := range t.values() {
		members := make([]string, len(row))
		for i, one := range row {
			encoded := string(schema.Encode(one.text))
			if one.number != "" && one.currency == "" && json.Valid([]byte(one.number)) {
				encoded = one.number
			}
			members[i] = string(schema.Encode(t.Headings[i])) + ": " + encoded
		}
		records = append(records, json.RawMessage("{"+strings.Join(members, ", ")+"}"))
	}
	return records
}

func jsonList(records []json.RawMessage) []byte {
	list := []byte("[")
	for i, record := range records {
		if i > 0 {
			list = append(list, ',')
		}
		list = append(append(list, '\n'), record...)
	}
	return append(list, "\n]\n"...)
}

func (t *Table) extendJSON(old []byte) ([]byte, error) {
	var records []json.RawMessage
	if json.Unmarshal(old, &records) != nil {
		return nil, ErrOtherColumns
	}
	return jsonList(append(records, t.jsonRecords()...)), nil
}
