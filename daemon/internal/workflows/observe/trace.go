package observe

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/home"
	"architect-tool/internal/versioned"
	"architect-tool/schema"
)

const (
	formatVersion = 1
	// A snapshot that is opened from the disk must run nothing and fetch nothing.
	snapshotHead = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'">`
)

// event is a line of a trace. One of type page holds how the text of a document changed.
type event struct {
	engine.Observed
	Added    []string `json:"added,omitempty"`
	Removed  []string `json:"removed,omitempty"`
	Snapshot string   `json:"snapshot,omitempty"`
	// Listed are those of the added lines that are in a list's rows, and Noticed those that are marked as messages.
	Listed  []string `json:"listed,omitempty"`
	Noticed []string `json:"noticed,omitempty"`
	// Marked and Unmarked are the signs that came and went.
	Marked   []string `json:"marked,omitempty"`
	Unmarked []string `json:"unmarked,omitempty"`
	// Stored is the whole page, as the last write has left it. Of its fields it has only what the person entered.
	Stored workflow.Stored `json:"stored,omitzero"`
	// Picked are the cells of the row in which the person pressed last.
	Picked []string `json:"picked,omitempty"`
	// Carried are the nodes of the fields whose values a request had.
	Carried []string `json:"carried,omitempty"`
	// Verbatim are those whose values it had just as they were typed, under their own names.
	Verbatim []string `json:"verbatim,omitempty"`
	// Echoes are those of its own fields that the page went on to show. No other is kept.
	Echoes []workflow.Field `json:"echoes,omitempty"`
	fields []workflow.Field
	// records is the text of a page's rows.
	records string
}

// meta is meta.json.
type meta struct {
	Version     int       `json:"version"`
	Task        string    `json:"task"`
	Run         int       `json:"run"`
	Instruction string    `json:"instruction,omitempty"`
	StartURL    string    `json:"start_url"`
	Started     time.Time `json:"started"`
	Ended       time.Time `json:"ended"`
	EventCount  int       `json:"event_count"`
	Gaps        []string  `json:"gaps"`
}

// trace is one demonstration.
type trace struct {
	meta
	events, requests []event
}

// hideIn passes every string of a value through hide.
func hideIn[T any](value T, hide func(key, text string) string) (clean T) {
	var walk func(key string, node any) any
	walk = func(key string, node any) any {
		switch node := node.(type) {
		case string:
			// These are the trace's own words, of which a weak password could be a part.
			if !slices.Contains([]string{"type", "kind", "role", "tag", "time", "started", "ended", "node", "task", "snapshot", "wall", "method"}, key) {
				return hide(key, node)
			}
		case []any:
			for i := range node {
				node[i] = walk(key, node[i])
			}
		case map[string]any:
			for key := range node {
				node[key] = walk(key, node[key])
			}
		}
		return node
	}
	var tree any
	_ = json.Unmarshal(schema.Encode(value), &tree) // What was just encoded decodes.
	_ = json.Unmarshal(schema.Encode(walk("", tree)), &clean)
	return clean
}

func runFolders(dir home.Dir, task string) (folders []string) {
	entries, _ := os.ReadDir(dir.Path("traces", task))
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), "run_") {
			folders = append(folders, dir.Path("traces", task, entry.Name()))
		}
	}
	slices.SortStableFunc(folders, func(a, b string) int { return len(a) - len(b) })
	return folders
}

// write saves the trace as the task's next run, whole or not at all.
func (t *trace) write(dir home.Dir) (folder string, err error) {
	if earlier := runFolders(dir, t.Task); len(earlier) > 0 {
		_, _ = fmt.Sscanf(filepath.Base(earlier[len(earlier)-1]), "run_%d", &t.Run)
	}
	t.Version, t.Run = formatVersion, t.Run+1
	folder = dir.Path("traces", t.Task, fmt.Sprintf("run_%03d", t.Run))
	draft := filepath.Join(filepath.Dir(folder), ".draft")
	defer os.RemoveAll(draft)
	err = os.MkdirAll(draft, 0o700)
	put := func(name string, data []byte) {
		err = errors.Join(err, os.WriteFile(filepath.Join(draft, name), data, 0o600))
	}
	lines := func(events []event) (data []byte) {
		for i, e := range events {
			if e.HTML != "" {
				e.Snapshot = fmt.Sprintf("snapshot_%04d.html", i+1)
				put(e.Snapshot, []byte(snapshotHead+e.HTML))
			}
			e.HTML = ""
			data = append(append(data, schema.Encode(e)...), '\n')
		}
		return data
	}
	put("trace.jsonl", lines(t.events))
	put("network.jsonl", lines(t.requests))
	described, _ := json.MarshalIndent(t.meta, "", "  ")
	if put("meta.json", described); err != nil {
		return "", err
	}
	return folder, robustio.Rename(draft, folder)
}

func readTrace(folder string) (*trace, error) {
	t := &trace{}
	err := versioned.Read(filepath.Join(folder, "meta.json"), formatVersion, &t.meta)
	if err == nil {
		t.events, err = readEvents(filepath.Join(folder, "trace.jsonl"))
		t.requests, _ = readEvents(filepath.Join(folder, "network.jsonl")) // The steps stand without them.
	}
	return t, err
}

func readEvents(path string) (events []event, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 16<<20)
	for n := 1; lines.Scan(); n++ {
		var e event
		if line := bytes.TrimSpace(lines.Bytes()); len(line) == 0 {
			continue
		} else if json.Unmarshal(line, &e) != nil {
			return nil, fmt.Errorf("line %d of %s is damaged", n, filepath.Base(path))
		}
		events = append(events, e)
	}
	return events, lines.Err()
}
