package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
)

const mostColumns = 16384

var errNoWorkbook = errors.New("it is not an Excel workbook that can be read; save it as .xlsx or CSV")

// workbook is what is needed to show a sheet's cells.
type workbook struct {
	archive *zip.Reader
	sheets  []worksheet
	texts   []string
	// formats are by the number of a cell's style.
	formats  []string
	from1904 bool
	// merged are the ranges, such as A2:A5, of the sheet that was last read to its end.
	merged []string
}

type worksheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// readWorkbook gives cells as the spreadsheet shows them, formats applied.
func readWorkbook(data []byte, o Options, each func(Row) error) error {
	book, err := openWorkbook(data)
	if err != nil {
		return err
	}
	chosen, headerLine, err := book.pick(o)
	if err != nil {
		return err
	}
	t := table{each: each}
	book.merged = nil
	err = book.rows(chosen, func(line int, cells []string, hidden bool) (bool, error) {
		if line <= headerLine {
			t.header = cells
			return true, nil
		}
		if hidden && filled(cells) > 0 {
			return false, fmt.Errorf("row %d is hidden, so it is unclear whether it is meant; show it or delete it", line)
		}
		for at, cell := range cells[:min(len(cells), len(t.header))] {
			if isFailed(cell) && o.wants(t.header[at]) {
				return false, fmt.Errorf("row %d has a formula with no result (%s) under %q; open the file, correct it and save it", line, cell, t.header[at])
			}
		}
		// A workbook leaves out the empty cells at the end of a row.
		return true, t.take(line, append(cells, make([]string, max(0, len(t.header)-len(cells)))...))
	})
	for _, span := range book.merged {
		from, to, _ := strings.Cut(span, ":")
		first, last, column := strings.TrimLeft(from, letters), strings.TrimLeft(to, letters), columnOf([]byte(from))-1
		line, _ := strconv.Atoi(first)
		if err == nil && first != last && line > headerLine && column >= 0 && column < len(t.header) && o.wants(t.header[column]) {
			err = fmt.Errorf("rows %s to %s share one cell under %q; unmerge it, and give each its value", first, last, t.header[column])
		}
	}
	return err
}

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

func (o Options) wants(heading string) bool {
	return slices.ContainsFunc(o.Headings, func(wanted string) bool { return wanted != "" && Key(wanted) == Key(heading) })
}

func isFailed(cell string) bool {
	return strings.HasPrefix(cell, "#") && slices.Contains([]string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}, cell)
}

// with opens a part. One that is missing is empty.
func (w *workbook) with(part string, use func(io.Reader) error) error {
	at := slices.IndexFunc(w.archive.File, func(file *zip.File) bool { return strings.EqualFold(file.Name, part) })
	if at < 0 {
		return nil
	}
	if w.archive.File[at].UncompressedSize64 > 10*MostBytes {
		return fmt.Errorf("%w: it unpacks to over %d MB", ErrTooLarge, 10*MostBytes>>20)
	}
	file, err := w.archive.File[at].Open()
	if err != nil {
		return errNoWorkbook
	}
	defer file.Close()
	return use(file)
}

func (w *workbook) decode(part string, into any) error {
	return w.with(part, func(in io.Reader) error { return xml.NewDecoder(in).Decode(into) })
}

func openWorkbook(data []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errNoWorkbook
	}
	w := &workbook{archive: archive}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var about struct {
		Sheets  []worksheet `xml:"sheets>sheet"`
		Options struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Parts []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
		Own    []format `xml:"numFmts>numFmt"`
		Styles []format `xml:"cellXfs>xf"`
	}
	if errors.Join(w.decode("xl/workbook.xml", &about), w.decode("xl/_rels/workbook.xml.rels", &about), w.decode("xl/styles.xml", &about)) != nil || len(about.Sheets) == 0 {
		return nil, errNoWorkbook
	}
	w.sheets, w.from1904 = about.Sheets, about.Options.From1904
	for _, part := range about.Parts {
		if at := slices.IndexFunc(w.sheets, func(s worksheet) bool { return s.ID == part.ID }); at >= 0 {
			if w.sheets[at].part = path.Join("xl", part.Target); path.IsAbs(part.Target) {
				w.sheets[at].part = part.Target[1:]
			}
		}
	}
	for _, style := range about.Styles {
		code := builtInFormat(style.ID)
		if at := slices.IndexFunc(about.Own, func(own format) bool { return own.ID == style.ID }); at >= 0 {
			code = about.Own[at].Code
		}
		w.formats = append(w.formats, code)
	}
	return w, w.with("xl/sharedStrings.xml", w.readTexts)
}

func (w *workbook) readTexts(in io.Reader) error {
	s, text, phonetic := &scanner{in: bufio.NewReader(in)}, "", false
	for s.next() {
		switch {
		case s.name == "rPh" || s.name == "/rPh":
			phonetic = s.name == "rPh" && !s.isEmpty()
		case s.name == "/t" && !phonetic:
			text += s.value()
		case s.name == "/si" || s.name == "si" && s.isEmpty():
			w.texts, text = append(w.texts, text), ""
		}
	}
	return s.failure()
}

// rows gives each row that has cells.
func (w *workbook) rows(sheet worksheet, take func(line int, cells []string, hidden bool) (more bool, err error)) error {
	return w.with(sheet.part, func(in io.Reader) error {
		s := &scanner{in: bufio.NewReaderSize(in, 64<<10)}
		var cells []string
		var kind, value string
		var line, column, style int
		var hidden, formula, unworked, phonetic bool
		for s.next() {
			switch s.name {
			case "row":
				shown := string(s.attribute("hidden"))
				line, column, cells, hidden = cmp.Or(s.number("r"), line+1), -1, nil, shown == "1" || shown == "true"
			case "c":
				column, kind, style, value, formula, unworked = cmp.Or(columnOf(s.attribute("r")), column+2)-1, string(s.attribute("t")), s.number("s"), "", false, false
			case "f", "v":
				formula, unworked = formula || s.name == "f", s.name == "f"
			case "rPh", "/rPh":
				phonetic = s.name == "rPh" && !s.isEmpty()
			case "/v", "/t":
				if !phonetic {
					value += s.value()
				}
			case "/c":
				if value == "" && (unworked || formula && kind != "str") {
					kind, value = "e", "#N/A" // A program wrote the formula, and no spreadsheet has worked it out.
				}
				if value != "" && column >= len(cells) && column < mostColumns {
					cells = append(append(cells, make([]string, column-len(cells))...), w.shown(value, kind, style))
				}
			case "mergeCell":
				w.merged = append(w.merged, string(s.attribute("ref")))
			case "/row":
				if more, err := take(line, cells, hidden); !more || err != nil {
					return err
				}
			}
		}
		if s.failure() != nil {
			return errNoWorkbook
		}
		return nil
	})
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

func (w *workbook) shown(value, kind string, style int) string {
	switch number, err := strconv.ParseFloat(value, 64); {
	case kind == "s" && number >= 0 && number < float64(len(w.texts)):
		return w.texts[int(number)]
	case kind == "b":
		return map[bool]string{true: "TRUE", false: "FALSE"}[value == "1"]
	case kind == "d":
		return strings.TrimSuffix(strings.TrimSuffix(value, "Z"), "T00:00:00")
	case kind != "" && kind != "n" || err != nil:
		return value
	case style >= 0 && style < len(w.formats):
		return formatNumber(number, w.formats[style], w.from1904)
	default:
		return general(number)
	}
}

// pick finds the sheet with the headings, and the line of its header.
func (w *workbook) pick(o Options) (chosen worksheet, headerLine int, err error) {
	var best int
	var names, equals []string
	for _, sheet := range w.sheets {
		if names = append(names, sheet.Name); o.Sheet == "" && strings.Contains(strings.ToLower(sheet.State), "hidden") || o.Sheet != "" && !strings.EqualFold(sheet.Name, o.Sheet) {
			continue
		}
		var first [][]string
		var lines []int
		if err := w.rows(sheet, func(line int, cells []string, _ bool) (bool, error) {
			first, lines = append(first, cells), append(lines, line)
			return len(first) < headerWithin, nil
		}); err != nil {
			return chosen, 0, err
		}
		if index, score := headerAmong(first, o.Headings); score/1000 > best/1000 || best == 0 && score > 0 {
			chosen, headerLine, best, equals = sheet, lines[index], score, nil
		} else if score >= 1000 && score/1000 == best/1000 {
			equals = append(equals, sheet.Name)
		}
	}
	switch {
	case best == 0 && o.Sheet != "":
		err = fmt.Errorf("it has no sheet %q with values; it has %s", o.Sheet, strings.Join(names, ", "))
	case best == 0:
		err = errors.New("it has no rows of values")
	case equals != nil:
		err = fmt.Errorf("the sheets %s and %s have the same columns; say which with sheet", chosen.Name, strings.Join(equals, ", "))
	}
	return chosen, headerLine, err
}
