package journal

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"architect-tool/action"
	"architect-tool/internal/csvsafe"
	"architect-tool/internal/system"
)

type exportQuery struct {
	Output string `json:"output,omitempty" doc:"By default a new file in the person's Downloads folder." is:"path,positional"`
	filter
}

type exported struct {
	Path    string `json:"path"`
	Entries int    `json:"entries"`
}

func (e *exported) Text() string { return fmt.Sprintf("Saved %d entries to %s", e.Entries, e.Path) }

func (j *Journal) export(_ context.Context, call *action.Call, in exportQuery) (*exported, error) {
	result := &exported{Path: in.Output}
	if in.Output == "" {
		result.Path = filepath.Join(system.Downloads(), "architect-tool-activity-"+time.Now().Format("20060102-150405")+".csv")
	}
	err := os.MkdirAll(filepath.Dir(result.Path), 0o700)
	var file *os.File
	if err == nil {
		file, err = os.OpenFile(result.Path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	if err == nil {
		result.Entries, err = j.writeCSV(bufio.NewWriter(file), call, in.filter)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "The log could not be saved: %v.", err).WithHint("Check the folder and the free space.")
	}
	return result, nil
}

// writeCSV reads in parts, so that actions are not held up meanwhile.
func (j *Journal) writeCSV(out *bufio.Writer, call *action.Call, only filter) (count int, err error) {
	_, _ = out.WriteString("\uFEFF") // Spreadsheets take this to mean UTF-8.
	rows := csv.NewWriter(out)
	_ = rows.Write([]string{"time", "duration_ms", "client", "session", "action", "site", "target", "outcome", "message"})
	condition, values := only.where(call)
	for after := int64(0); ; {
		entries, err := j.read(condition+" AND id > ? ORDER BY id LIMIT 2000", append(values[:len(values):len(values)], after)...)
		if err != nil || len(entries) == 0 {
			rows.Flush()
			return count, cmp.Or(err, rows.Error(), out.Flush())
		}
		for _, e := range entries {
			row := []string{e.Time.Format(time.RFC3339), fmt.Sprint(e.Duration), e.Client, e.Session, e.Action, e.Site, e.Target, cmp.Or(string(e.Code), e.Status), e.Message}
			for i, cell := range row {
				row[i] = csvsafe.Cell(cell)
			}
			_ = rows.Write(row) // Its error is kept for the end.
			after, count = e.ID, count+1
		}
	}
}
