package sheet

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	utf "golang.org/x/text/encoding/unicode"
)

var wanted = Options{Headings: []string{"item_code", "title"}}

// all gives the wanted columns of each row, or the error.
func all(data []byte, o Options) string {
	var rows []string
	err := read(data, o, func(row Row) error {
		var cells []string
		for _, heading := range o.Headings {
			if at := slices.IndexFunc(row.Header, func(h string) bool { return Key(strings.TrimPrefix(h, "vars.")) == Key(heading) }); at >= 0 && at < len(row.Cells) {
				cells = append(cells, row.Cells[at])
			}
		}
		rows = append(rows, strings.Join(cells, "|"))
		return nil
	})
	if err != nil {
		return err.Error()
	}
	return strings.Join(rows, " / ")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain, want = "item_code,title\n007,\"Café, large\"\n010,5\" nail\n", `007|Café, large / 010|5" nail`
	wide := func(order utf.Endianness, bom utf.BOMPolicy) string {
		text, _ := utf.UTF16(order, bom).NewEncoder().String("item_code\ttitle\r\n007\tCafé, large\r\n010\t5\" nail\r\n")
		return text
	}
	for name, text := range map[string]string{
		"plain": plain, "BOM": "\uFEFF" + plain, "old Mac": strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16": wide(utf.LittleEndian, utf.UseBOM), "UTF-16BE": wide(utf.BigEndian, utf.UseBOM),
		"title and gaps":  "Stock, March, by shelf;;\n\n Item Code ;Shelf;TITLE;\n;;\n007;B1;Café, large;\n\n Item Code ;Shelf;TITLE;\n010;B2;5\" nail\n;;;\n",
		"named separator": "sep=|\nitem-code|title\n=\"007\"|Café, large\n010|5\" nail",
		"JSON":            `[{"item_code": "007", "title": "Café, large"}, {"vars": {"Item Code": "010", "title": "5\" nail"}}]`,
		"JSON Lines":      "{\"item_code\": \"007\", \"title\": \"Café, large\"}\r\n\r\n{\"item_code\": \"010\", \"title\": \"5\\\" nail\"}",
		"wrapped JSON":    `{"items": [{"item_code": "007", "title": "Café, large"}, {"item_code": "010", "title": "5\" nail"}]}`,
	} {
		if got := all([]byte(text), wanted); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
	for encoding, text := range map[string]string{
		"windows-1252": strings.ReplaceAll(plain, "é", "\xe9"), "macintosh": strings.ReplaceAll(plain, "é", "\x8e"),
		"utf-16le": wide(utf.LittleEndian, utf.IgnoreBOM), "utf-16be": wide(utf.BigEndian, utf.IgnoreBOM),
	} {
		if got := all([]byte(text), wanted); !strings.Contains(got, "is not UTF-8") {
			t.Errorf("%s was guessed: %s", encoding, got)
		}
		if got := all([]byte(text), Options{Headings: wanted.Headings, Encoding: encoding}); got != want {
			t.Errorf("%s: %s", encoding, got)
		}
	}
}

func TestWhatIsAmbiguousIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"item_code,title\n1,a\n2,b,c\n":                      "row 3 has 3 cells",
		"item_code,title\n1,\"a\n2,b\n":                      "row 2 has a quotation mark",
		"item_code,title\n1,caf\xe9\n2,café\n":               "line 2 is not UTF-8",
		"item_code,title\n1,\xb2\xe2\xca\xd4\n":              "line 2 is not UTF-8",
		"[{\"title\": \"a\"},\n{\"title\": }]":               "line 2 is not valid JSON",
		"{\"items\": [\n{\"title\": \"a\"},\n1]}":            "line 3 is not an object",
		"[{\"title\": \"a\"}":                                "",
		"title,price\na,1\nb,2\nTotal,\n":                    "row 4 looks like a total",
		"title,weight\n,kg\na,1\n":                           "row 2 looks like units",
		"title,qty\na,1\nb,2\ntitle,item_code,note\nc,3,x\n": "row 4 has 3 cells",
		"[\"a\"]":          "not an object",
		"PK\x03\x04broken": "not an Excel workbook",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1 legacy": "old or a password-protected",
	} {
		err := read([]byte(text), wanted, func(Row) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
	path := filepath.Join(t.TempDir(), "long.csv")
	_ = os.WriteFile(path, []byte("title\n"+strings.Repeat("a\n", MostRows+1)), 0o600)
	if err := Read(path, wanted, func(Row) error { return errors.New("a row was looked at") }); !errors.Is(err, ErrTooLarge) {
		t.Error(err)
	}
}

func saved(book *excelize.File) []byte {
	data, _ := book.WriteToBuffer()
	return data.Bytes()
}

func TestAWorkbookIsReadAsItIsShown(t *testing.T) {
	day := time.Date(2026, 3, 4, 15, 7, 9, 0, time.UTC)
	for _, c := range []struct {
		value  any
		format string
		want   string
	}{
		{7, "00000", "00007"}, {"007", "@", "007"}, {1234567890123456, "", "1234567890123460"}, {0.1 + 0.2, "", "0.3"}, {true, "", "TRUE"}, {"a & <b>\n_x0041_", "", "a & <b>\nA"},
		{1234.565, "#,##0.00", "1,234.57"}, {-1234.5, `#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]`, "-1,234.50 €"}, {-5, `"$"0.00`, "-$5.00"}, {0.256, "0.0%", "25.6%"}, {0.5, "#.##", ".5"},
		{0, `_($* #,##0_);_($* (#,##0);_($* "-"_)`, "$-"}, {5551234567, `(000)\ 000\-0000`, "(555) 123-4567"}, {5551234567, `[<=9999999]###\-####;\(###\)\ ###\-####`, "(555) 123-4567"}, {12345.678, "0.00E+00", "1.23E+04"}, {3, `General" kg"`, "3 kg"},
		{day, "dd/mm/yyyy", "04/03/2026"}, {day, "dd.mm.yy hh:mm", "04.03.26 15:07"}, {day, "d mmmm yyyy;@", "4 March 2026"}, {day, "h:mm:ss AM/PM", "3:07:09 PM"}, {1.5, "[h]:mm", "36:00"},
	} {
		book := excelize.NewFile()
		_ = book.SetSheetRow("Sheet1", "B3", &[]any{"Title"})
		_ = book.SetCellValue("Sheet1", "A1", "Stock")
		_ = book.SetCellValue("Sheet1", "B5", c.value)
		if c.format != "" {
			style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
			_ = book.SetCellStyle("Sheet1", "B5", "B5", style)
		}
		if got := all(saved(book), wanted); got != c.want {
			t.Errorf("%v as %s is %q, want %q", c.value, c.format, got, c.want)
		}
	}
}

func TestAWorkbookThatIsUnclearIsRefused(t *testing.T) {
	book := excelize.NewFile()
	for _, name := range []string{"March", "April"} {
		_, _ = book.NewSheet(name)
		_ = book.SetSheetCol(name, "A1", &[]any{"title", name, "hidden"})
	}
	_ = book.SetRowVisible("March", 3, false)
	for sheet, want := range map[string]string{"": "March and April have the same columns", "march": "row 3 is hidden", "April": "April / hidden", "May": "it has Sheet1, March, April"} {
		if got := all(saved(book), Options{Headings: wanted.Headings, Sheet: sheet}); !strings.Contains(got, want) {
			t.Errorf("sheet %q: %s", sheet, got)
		}
	}
	_ = book.MergeCell("April", "A2", "A3")
	if got := all(saved(book), Options{Headings: wanted.Headings, Sheet: "April"}); !strings.Contains(got, "rows 2 to 3 share one cell") {
		t.Error(got)
	}
	_ = book.SetCellFormula("April", "A4", "1/0")
	if got := all(saved(book), Options{Headings: wanted.Headings, Sheet: "April"}); !strings.Contains(got, "row 4 has a formula with no result") {
		t.Error(got)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"title\na", "sep=;\n\"a\"\"\";b\r", `[{"vars":{"title":1}}]`, "\xff\xfet\x00", "[", "{}]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = read(data, wanted, func(row Row) error {
			if row.Line < 1 || row.IsObject && len(row.Cells) != len(row.Header) {
				t.Errorf("%+v", row)
			}
			return nil
		})
	})
}

func FuzzFormat(f *testing.F) {
	for _, format := range []string{"#,##0.00;(0)", "[h]:mm", `"a`, "[", "0.0.0,,%", `\`, "mm", ".0e"} {
		f.Add(1234.5, format)
	}
	f.Fuzz(func(t *testing.T, number float64, format string) {
		if shown := formatNumber(number, format, false); strings.Contains(shown, "%!") && !strings.Contains(format, "%") {
			t.Error(fmt.Sprint(number, format, shown))
		}
	})
}

func TestAWorkbookAsText(t *testing.T) {
	book := excelize.NewFile()
	_, _ = book.NewSheet("Notes")
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"Name", nil, "Town", "Sum"})
	_ = book.SetSheetRow("Sheet1", "A3", &[]any{"King, Ada", nil, nil, 12.5})
	_ = book.SetCellValue("Notes", "XFD9", "far")
	const want = "[sheet \"Sheet1\"]\nName,Town,Sum\n\"King, Ada\",,12.5\n[sheet \"Notes\"]\nfar\n"
	if text, _, err := WorkbookText(saved(book)); text != want || err != nil {
		t.Errorf("%q (%v)", text, err)
	}
	if _, isWorkbook, _ := WorkbookText([]byte("a,b")); isWorkbook {
		t.Error("CSV was taken for a workbook")
	}
}
