//go:build soak

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"architect-tool/action"
)

// These are the benchmark of bulk work. Each logs its figures, and fails if it misses its goal.

func TestRowsAtFullSize(t *testing.T) {
	for _, kills := range []int{0, 5} {
		started := time.Now()
		unknown := newDepot(t).enterThroughKills(1000, kills)
		t.Logf("1,000 rows with %d kills: %s, %d reported as unknown", kills, time.Since(started).Round(time.Second), unknown)
	}
}

func TestTabsAtFullSize(t *testing.T) {
	d := newDepot(t)
	d.c.Go(d.site.URL + "/form")
	d.with(func() { d.delay = 200 * time.Millisecond })
	took := map[int]time.Duration{}
	for _, tabs := range []int{1, 8} {
		started := time.Now()
		d.c.Do("dispatch", P{"script": "enter", "items_file": d.rows(80), "concurrency": tabs, "repeat": "all", "wait": 600}).Has("80 of 80")
		took[tabs] = time.Since(started).Round(100 * time.Millisecond)
	}
	ratio := took[1].Seconds() / took[8].Seconds()
	if t.Logf("80 rows, 200 ms a request: 1 tab %s, 8 tabs %s, %.1f times as fast", took[1], took[8], ratio); ratio < 4 {
		t.Error("the goal is 4 times")
	}
}

func TestFilesAtFullSize(t *testing.T) {
	for _, kind := range []string{"csv", "xlsx"} {
		d := newDepot(t)
		file := d.rows(100_000)
		if kind == "xlsx" {
			file = workbook(t, 100_000)
		}
		started := time.Now()
		d.c.Do("dispatch", P{"script": "enter", "items_file": file, "wait": 0}).Has("of 100000")
		took := time.Since(started).Round(10 * time.Millisecond)
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.Daemon().PID))
		peak, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
		if t.Logf("100,000 rows of %s: accepted in %s, with the daemon at %d MB at most", kind, took, peak>>10); took > 2*time.Second || peak>>10 > 100 {
			t.Error("the goals are 2 s and 100 MB")
		}
		d.c.Do("emergency_stop", nil)
	}
	d := newDepot(t)
	file, started := d.rows(200_001), time.Now()
	d.c.Fail(action.TooLarge, "dispatch", P{"script": "enter", "items_file": file})
	t.Logf("200,001 rows: refused in %s", time.Since(started).Round(10*time.Millisecond))
}

// workbook has its texts in a shared table, as Excel saves them.
func workbook(t *testing.T, rows int) string {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "rows.xlsx")
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"Title", "Shelf", "Supplier", "Due", "Price"})
	for n := range rows {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", n+2), &[]any{fmt.Sprint("crate ", n+1), fmt.Sprint("B", n%40), "Harbour Freight", time.Date(2026, 3, n%28+1, 0, 0, 0, 0, time.UTC), float64(n%900) + 0.5})
	}
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	return path
}
