package e2e

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"architect-tool/action"
)

func TestAColumnIsReadAsItsVariablesKind(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.script("book", `{"variables": [{"name": "day", "kind": "date"}, {"name": "sum", "kind": "number"}], "steps": [
		{"action": "navigate", "params": {"url": "SITE/form"}},
		{"action": "type", "params": {"selector": "input", "text": "{{day}}/{{sum}}"}},
		{"action": "click", "params": {"selector": "button"}}]}`)
	from := func(text string) P { return P{"script": "book", "items_file": d.file("rows.csv", text)} }
	for text, cause := range map[string]string{
		"day;sum\n03/04/2026;5\n":                       "date_order",
		"day;sum\n2026-04-03;1,234\n":                   "decimal_mark",
		"day;sum\n2026-04-03;5\n2026-04-04; \n":         `Row 3 of rows.csv: It has nothing under "sum"`,
		"day;sum\n31/02/2026;5\n":                       "not a date",
		"day;sum\n2026-04-03;many\n":                    "not a number",
		`[{"day": "2026-04-03", "sum": null}]`:          "nothing under",
		"day;sum\n13/1/2026;1\n1/13/2026;1\n1/2/2026;1": "day first and with the month first",
	} {
		d.c.Fail(action.BadRequest, "dispatch", from(text)).Has(cause, "Nothing was run")
	}
	d.c.Do("dispatch", from("Day;Sum\n 03/04/2026 ;1.234\n31/01/2026; 12,5\n"))
	told := from("day,sum\n05/06/2026,(７)\n")
	told["date_order"] = "month_first"
	d.c.Do("dispatch", told)

	book, path := excelize.NewFile(), filepath.Join(d.User, "rows.xlsx")
	shown, _ := book.NewStyle(&excelize.Style{CustomNumFmt: new("dd/mm/yyyy")})
	grouped, _ := book.NewStyle(&excelize.Style{CustomNumFmt: new("#,##0")})
	if err := errors.Join(
		book.SetSheetRow("Sheet1", "A1", &[]any{"day", "sum"}),
		book.SetSheetRow("Sheet1", "A2", &[]any{time.Date(2026, 8, 7, 0, 0, 0, 0, time.UTC), 2500}),
		book.SetCellStyle("Sheet1", "A2", "A2", shown), book.SetCellStyle("Sheet1", "B2", "B2", grouped), book.SaveAs(path),
	); err != nil {
		t.Fatal(err)
	}
	d.c.Do("dispatch", P{"script": "book", "items_file": path})
	d.expectArrived("2026-01-31/12.5:1 2026-04-03/1234:1 2026-05-06/-7:1 2026-08-07/2500:1")
}
