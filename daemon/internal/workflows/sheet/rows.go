package sheet

import (
	"bufio"
	"cmp"
	"io"
	"strconv"
	"strings"
)

const mostColumns = 16384

// sparseRow has only the cells with a value, so that one far to the right costs no more than any other.
type sparseRow struct {
	line   int
	hidden bool
	// columns says where each cell is, from 0 and in rising order.
	columns []int
	cells   []string
}

// under gives the row's cells in a header's columns. places says where in the header each of those is.
func (r sparseRow) under(places map[int]int) []string {
	cells := make([]string, len(places))
	for i, column := range r.columns {
		if at, named := places[column]; named {
			cells[at] = r.cells[i]
		}
	}
	return cells
}

// rawCell is the cell that is being read.
type rawCell struct {
	column, style               int
	kind                        string
	value                       []byte
	formula, unworked, phonetic bool
}

// take notes what a tag inside the cell says.
func (c *rawCell) take(s *scanner) {
	switch s.name {
	case "f", "v":
		c.formula, c.unworked = c.formula || s.name == "f", s.name == "f"
	case "rPh", "/rPh":
		c.phonetic = s.name == "rPh" && !s.isEmpty()
	case "/v", "/t":
		if !c.phonetic {
			c.value = append(c.value, s.value()...)
		}
	}
}

// rows gives each row that has a value, for as long as take wants more.
func (w *workbook) rows(sheet worksheet, take func(sparseRow) (more bool, err error)) error {
	return w.with(sheet.part, mostUnpacked, func(in io.Reader) error {
		s := &scanner{in: bufio.NewReaderSize(in, 64<<10)}
		for row := w.nextRow(s, 0); row.cells != nil; row = w.nextRow(s, row.line) {
			if more, err := take(row); !more || err != nil {
				return err
			}
		}
		return unreadable(s.failure())
	})
}

// nextRow reads on to the end of the next row with a value. At the sheet's end, or on a failure, it has no cells.
func (w *workbook) nextRow(s *scanner, after int) sparseRow {
	row, cell := sparseRow{line: after}, rawCell{}
	for s.next() {
		switch s.name {
		case "row":
			hidden := string(s.attribute("hidden"))
			row, cell.column = sparseRow{line: cmp.Or(s.number("r"), row.line+1), hidden: hidden == "1" || hidden == "true"}, -1
		case "c":
			column := cmp.Or(columnOf(s.attribute("r")), cell.column+2) - 1
			cell = rawCell{column: column, kind: string(s.attribute("t")), style: s.number("s"), value: cell.value[:0]}
		case "/c":
			s.err = w.add(&row, cell)
		case "mergeCell":
			w.merged = append(w.merged, string(s.attribute("ref")))
		case "/row":
			if row.cells != nil {
				return row
			}
		default:
			cell.take(s)
		}
	}
	return sparseRow{}
}

func (w *workbook) add(row *sparseRow, cell rawCell) error {
	text := w.shown(cell)
	inOrder := len(row.columns) == 0 || cell.column > row.columns[len(row.columns)-1]
	if text != "" && inOrder && cell.column < mostColumns {
		row.columns, row.cells = append(row.columns, cell.column), append(row.cells, text)
	}
	w.text += len(text)
	if w.text > mostText {
		return errTooMuchText
	}
	return nil
}

// columnOf is the number, from 1, of the column in a reference such as C7.
func columnOf(reference []byte) (n int) {
	for _, letter := range reference {
		if letter >= 'A' && letter <= 'Z' && n <= mostColumns {
			n = n*26 + int(letter-'A') + 1
		}
	}
	return n
}

func (w *workbook) shown(cell rawCell) string {
	value, kind := string(cell.value), cell.kind
	number, err := strconv.ParseFloat(value, 64)
	switch {
	case value == "" && (cell.unworked || cell.formula && kind != "str"):
		return "#N/A" // A program wrote the formula, and no spreadsheet has worked it out.
	case value == "":
		return ""
	case kind == "s" && number >= 0 && number < float64(len(w.texts)):
		return w.texts[int(number)]
	case kind == "b":
		return map[bool]string{true: "TRUE", false: "FALSE"}[value == "1"]
	case kind == "d":
		return strings.TrimSuffix(strings.TrimSuffix(value, "Z"), "T00:00:00")
	case kind != "" && kind != "n" || err != nil:
		return value
	case cell.style >= 0 && cell.style < len(w.formats) && w.typed[cell.column]:
		return formatNumber(number, plainFormat(w.formats[cell.style], number), w.from1904)
	case cell.style >= 0 && cell.style < len(w.formats):
		return formatNumber(number, w.formats[cell.style], w.from1904)
	default:
		return general(number)
	}
}
