package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// packed is a workbook of the given rows and shared texts, in XML.
func packed(rows, texts string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" id="r1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="r1" Target="s.xml"/></Relationships>`,
		"xl/sharedStrings.xml":       "<sst>" + texts + "</sst>",
		"xl/s.xml":                   "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
	} {
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(content))
	}
	_ = archive.Close()
	return data.Bytes()
}

func inline(column, text string) string {
	return fmt.Sprintf(`<c r="%s" t="inlineStr"><is><t>%s</t></is></c>`, column, text)
}

// cost reads a file, and says how many rows it gave and how many megabytes that allocated.
func cost(data []byte) (rows int, megabytes uint64, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err = read(data, wanted, func(Row) error { rows++; return nil })
	runtime.ReadMemStats(&after)
	return rows, (after.TotalAlloc - before.TotalAlloc) >> 20, err
}

func TestAFarCellCostsNoMoreThanAnother(t *testing.T) {
	row := "<row>" + inline("A", "a") + inline("XFD", "far") + "</row>"
	for _, header := range []string{inline("A", "title"), inline("A", "title") + inline("XFD", "note")} {
		if rows, megabytes, err := cost(packed("<row>"+header+"</row>"+strings.Repeat(row, 5000), "")); rows != 5000 || megabytes > 20 || err != nil {
			t.Errorf("%d rows took %d MB (%v)", rows, megabytes, err)
		}
	}
}

func TestWhatASmallFileStandsForIsBounded(t *testing.T) {
	header := "<row>" + inline("A", "title") + inline("B", "note") + "</row>"
	shared := strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 10_000)
	for name, data := range map[string][]byte{
		"one long text in every row": packed(header+shared, "<si><t>"+strings.Repeat("Long text. ", 3000)+"</t></si>"),
		"one long gap in every row":  packed(header+shared, "<si><t>"+strings.Repeat(" ", 31_000)+"</t></si>"),
		"short rows, a wide header":  []byte("title" + strings.Repeat(",x", 100_000) + "\n" + strings.Repeat("a\n", 10_000)),
		"one vast record":            []byte(`{"title": [` + strings.Repeat("0,", longestRecord/2) + "0]}"),
	} {
		if _, megabytes, err := cost(data); !errors.Is(err, ErrTooLarge) || megabytes > 100 {
			t.Errorf("%s took %d MB: %v", name, megabytes, err)
		}
	}
}

func TestOnlyALoneObjectWrapsItems(t *testing.T) {
	if got := all([]byte("{\"title\": \"a\"}\n{\"title\": \"b\", \"items\": [{\"title\": \"c\"}]}"), wanted); got != "a / b" {
		t.Error(got)
	}
}
