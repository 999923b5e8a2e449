package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// How rows are added to a workbook that the person may have worked in.

// richText is a text that a workbook may keep in runs.
type richText struct {
	Whole string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (r richText) String() string { return r.Whole + strings.Join(r.Runs, "") }

type storedCell struct {
	Place  string   `xml:"r,attr"`
	Style  int      `xml:"s,attr"`
	Kind   string   `xml:"t,attr"`
	Value  string   `xml:"v"`
	Inline richText `xml:"is"`
}

func (c storedCell) column() (column int) {
	for _, letter := range strings.TrimRight(c.Place, "0123456789") {
		column = column*26 + int(letter-'A') + 1
	}
	return column - 1
}

// storedSheet is the first of a workbook that a spreadsheet may have saved since.
type storedSheet struct {
	Rows []storedRow `xml:"sheetData>row"`
}

type storedRow struct {
	Number int          `xml:"r,attr"`
	Cells  []storedCell `xml:"c"`
}

func partOf(archive *zip.Reader, name string) []byte {
	file, err := archive.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, largestPart)) // What is cut short is not valid XML.
	return data
}

func (s storedSheet) headings(archive *zip.Reader) (headings []string) {
	var shared struct {
		Texts []richText `xml:"si"`
	}
	_ = xml.Unmarshal(partOf(archive, "xl/sharedStrings.xml"), &shared) // It may have none.
	const mostColumns = 16384
	for _, cell := range s.Rows[0].Cells {
		text := cell.Inline.String()
		if at, err := strconv.Atoi(cell.Value); cell.Kind == "s" && err == nil && at >= 0 && at < len(shared.Texts) {
			text = shared.Texts[at].String()
		}
		if gap := cell.column() - len(headings); gap >= 0 && cell.column() < mostColumns {
			headings = append(append(headings, make([]string, gap)...), text)
		}
	}
	return headings
}

// numberStyles are, for each column, the style of its last number.
func (s storedSheet) numberStyles() map[int]int {
	styles := map[int]int{}
	for _, row := range s.Rows {
		for _, cell := range row.Cells {
			if cell.Value != "" && (cell.Kind == "" || cell.Kind == "n") {
				styles[cell.column()] = cell.Style
			}
		}
	}
	return styles
}

var (
	dimension   = regexp.MustCompile(`<dimension [^>]*/>`)
	rowElement  = regexp.MustCompile(`(?s)<row\b[^>]*?(/>|>.*?</row>)`)
	cellElement = regexp.MustCompile(`(?s)<c\b[^>]*?(/>|>.*?</c>)`)
)

// lastFilled is the index of the last row with a value in one of the table's columns. Those below may have formats, or formulas beside.
func (t *Table) lastFilled(sheet storedSheet, headings []string) (last int) {
	for i, row := range sheet.Rows {
		if slices.ContainsFunc(row.Cells, func(cell storedCell) bool {
			column := cell.column()
			return cell.Value+cell.Inline.String() != "" && column >= 0 && column < len(headings) && slices.Contains(t.Headings, headings[column])
		}) {
			last = i
		}
	}
	return last
}

// filled is a row with some values put in. text is how it was stored, or "".
func (r storedRow) filled(text string, values []value, styles map[int]int) string {
	cells := map[int]string{}
	for i, cell := range cellElement.FindAllString(text, len(r.Cells)) {
		cells[r.Cells[i].column()] = cell
	}
	for column, one := range values {
		// Without a style of its column's, a date would show as a number.
		if styles[column] == plainStyle {
			one.date = nil
		}
		cells[column] = cmp.Or(cellXML(r.Number, column, styles[column], one), cells[column])
	}
	var out strings.Builder
	for _, column := range slices.Sorted(maps.Keys(cells)) {
		out.WriteString(cells[column])
	}
	start, _, _ := strings.Cut(cmp.Or(text, fmt.Sprintf(`<row r="%d"`, r.Number)), ">")
	return strings.TrimSuffix(start, "/") + ">" + out.String() + "</row>"
}

// extendWorkbook changes nothing but the end of the first sheet, so the person's own columns, sheets and formats stay.
func (t *Table) extendWorkbook(old []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(old), int64(len(old)))
	if err != nil {
		return nil, ErrOtherColumns
	}
	var sheet storedSheet
	text := partOf(archive, sheetPart)
	before, after, isPlain := strings.Cut(string(dimension.ReplaceAll(text, nil)), "</sheetData>")
	stored := rowElement.FindAllString(before, -1)
	if xml.Unmarshal(text, &sheet) != nil || len(sheet.Rows) == 0 || len(sheet.Rows) != len(stored) || !isPlain {
		return nil, ErrOtherColumns
	}
	headings := sheet.headings(archive)
	rows, err := t.under(headings)
	if err != nil {
		return nil, err
	}
	last, styles := t.lastFilled(sheet, headings), sheet.numberStyles()
	head, _, _ := strings.Cut(before, stored[0])
	parts, next := append([]string{head}, stored[:last+1]...), last+1
	for i, values := range rows {
		row, was := storedRow{Number: sheet.Rows[last].Number + 1 + i}, ""
		if next < len(stored) && sheet.Rows[next].Number == row.Number {
			row, was, next = sheet.Rows[next], stored[next], next+1
		}
		parts = append(parts, row.filled(was, values, styles))
	}
	return withSheet(archive, []byte(strings.Join(slices.Concat(parts, stored[next:], []string{"</sheetData>", after}), "")))
}

func withSheet(archive *zip.Reader, sheet []byte) ([]byte, error) {
	var out bytes.Buffer
	copied := zip.NewWriter(&out)
	for _, file := range archive.File {
		if file.Name == sheetPart {
			part, _ := copied.Create(sheetPart) // A buffer takes all.
			_, _ = part.Write(sheet)
		} else if err := copied.Copy(file); err != nil {
			return nil, err
		}
	}
	err := copied.Close()
	return out.Bytes(), err
}
