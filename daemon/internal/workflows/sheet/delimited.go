package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

var (
	separatorPattern = regexp.MustCompile(`^"?sep=(.)"?\r?\n`)
	// This is how a CSV keeps Excel from dropping leading zeros.
	keptPattern = regexp.MustCompile(`^="([^"]*)"$`)
)

func readerOf(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	// A lone quotation mark is an inch sign. One that is never closed is caught by what it swallows.
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

func readDelimited(text []byte, o Options, each func(Row) error) error {
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	separators := []rune{',', ';', '\t', '|'}
	if named := separatorPattern.FindSubmatch(text); named != nil {
		separators, text = []rune(string(named[1])), text[len(named[0])-1:]
	}
	var separator rune
	var skip, best int
	for _, candidate := range separators {
		var first [][]string
		for r := readerOf(text, candidate); len(first) < headerWithin; {
			cells, err := r.Read()
			if err != nil {
				break
			}
			first = append(first, cells)
		}
		if index, score := headerAmong(first, o.Headings); score > best {
			separator, skip, best = candidate, index, score
		}
	}
	if best == 0 {
		return nil
	}
	// Counted first, a file that is too long is refused before any row is looked at.
	if bytes.Count(text, []byte("\n")) > MostRows {
		if err := readRecords(text, separator, skip, limited(new(0), func(Row) error { return nil })); err != nil {
			return err
		}
	}
	return readRecords(text, separator, skip, each)
}

func readRecords(text []byte, separator rune, skip int, each func(Row) error) error {
	r, t := readerOf(text, separator), table{each: each}
	for n, start := 0, int64(0); ; n, start = n+1, r.InputOffset() {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		if n <= skip {
			t.header = cells
			continue
		}
		if record := text[start:r.InputOffset()]; !isQuotedWell(record, separator, cells) {
			return fmt.Errorf("row %d has a quotation mark that is not closed where its cell ends", line)
		}
		if filled(cells[min(len(cells), len(t.header)):]) > 0 {
			return fmt.Errorf("row %d has %d cells where the header has %d; a value with %q in it needs quotation marks", line, len(cells), len(t.header), separator)
		}
		for i, cell := range cells {
			if strings.HasPrefix(cell, `="`) {
				cells[i] = keptPattern.ReplaceAllString(cell, "$1")
			}
		}
		if err := t.take(line, cells); err != nil {
			return err
		}
	}
}

// isQuotedWell reports whether a record's quoted cells end as they should. Marks inside a bare cell may stay.
func isQuotedWell(record []byte, separator rune, cells []string) bool {
	if !bytes.Contains(record, []byte(`"`)) {
		return true
	}
	strict := readerOf(record, separator)
	strict.LazyQuotes = false
	_, err := strict.Read()
	return err == nil || errors.Is(err, csv.ErrBareQuote) && !strings.Contains(strings.Join(cells, ""), "\n")
}
