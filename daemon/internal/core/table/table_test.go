package table

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"
)

func columnOf(cells ...string) *Table {
	all := &Table{}
	for _, cell := range cells {
		all.Add([]Field{{"A", cell}})
	}
	return all
}

func written(t *testing.T, all *Table, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := all.Write(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAColumnIsReadInOneWay(t *testing.T) {
	for cells, want := range map[string]string{
		"-333.50|12|n/a":        "-333.50|12|n/a",
		"1,234|5.5":             "1234|5.5",
		"1.234|5,5":             "1234|5.5",
		"1,234|950":             `"1,234"|950`,
		"007|12":                "007|12",
		"+44 20 7946 0000|5":    "'+44 20 7946 0000|5",
		"=1+1|@x|-2+3":          "'=1+1|'@x|'-2+3",
		"-£5.00|£7":             "-£5.00|£7",
		"4111111111111111|-1,5": `4111111111111111|"'-1,5"`,
	} {
		text, _ := os.ReadFile(written(t, columnOf(strings.Split(cells, "|")...), "a.csv"))
		if got := strings.Join(strings.Split(strings.TrimSpace(string(text)), "\n")[1:], "|"); got != want {
			t.Errorf("%s became %s", cells, got)
		}
	}
}

func TestAWorkbookHasTypesAndCanBeAddedTo(t *testing.T) {
	all := &Table{Headings: []string{"Name", "Amount", "Day"},
		Rows: [][]string{{"=SUM(A1)", "-333.50", "31/01/2026"}, {"a<b", "1,200", "03/04/2026"}}}
	path := written(t, all, "a.xlsx")
	// The person has saved it since, with a column and a sheet of their own.
	book, err := excelize.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = book.NewSheet("Mine")
	if err := errors.Join(book.InsertCols("Results", "B", 1), book.SetCellStr("Results", "B1", "Note"),
		book.SetCellStr("Results", "B4", "next"), book.SetRowHeight("Results", 90, 30), book.Save()); err != nil {
		t.Fatal(err)
	}
	if err := (&Table{Headings: []string{"Day", "Name", "Amount"}, Rows: [][]string{{"2026-05-06", "c", "7"}}}).Append(path); err != nil {
		t.Fatal(err)
	}
	book, _ = excelize.OpenFile(path)
	rows, _ := book.GetRows("Results", excelize.Options{RawCellValue: true})
	want := [][]string{{"Name", "Note", "Amount", "Day"}, {"=SUM(A1)", "", "-333.50", "46053"}, {"a<b", "", "1200", "46115"},
		{"c", "next", "7", "46148"}}
	if formula, _ := book.GetCellFormula("Results", "A2"); !slices.EqualFunc(rows, want, slices.Equal) || formula != "" ||
		book.SheetCount != 2 {
		t.Errorf("%q, with the formula %q", rows, formula)
	}
	if err := columnOf("x").Append(path); !errors.Is(err, ErrOtherColumns) {
		t.Errorf("a column that it lacks: %v", err)
	}
}

func TestAnyTextIsWrittenWhole(t *testing.T) {
	dir, text := t.TempDir(), rapid.StringOfN(rapid.RuneFrom([]rune("ab=<&\"' ,é保_x\n")), 1, 12, -1)
	rapid.Check(t, func(t *rapid.T) {
		cell := "a" + text.Draw(t, "cell")
		book, list := filepath.Join(dir, "a.xlsx"), filepath.Join(dir, "a.json")
		if err := errors.Join(columnOf(cell).Write(book), columnOf(cell).Write(list), columnOf("1").Append(list)); err != nil {
			t.Fatal(err)
		}
		var records []map[string]any
		encoded, _ := os.ReadFile(list)
		opened, err := excelize.OpenFile(book)
		if err = errors.Join(err, json.Unmarshal(encoded, &records)); err != nil {
			t.Fatal(err)
		}
		if back, _ := opened.GetCellValue("Results", "A2"); back != cell || records[0]["A"] != cell || records[1]["A"] != 1.0 {
			t.Fatalf("%q and %v", back, records)
		}
	})
}
