package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/internal/home"
)

const (
	historyFolder = ".history"
	mostVersions  = 50
)

// Library is the files in scripts/. It reads them afresh each time, so a hand's edit counts at once.
type Library struct {
	Home   home.Dir
	Policy *policy.Policy
	Events *events.Hub
	// Deleting is asked before a workflow is deleted, and may refuse.
	Deleting func(ctx context.Context, call *action.Call, name string) error
	// Edited is told when one version of a workflow has taken the place of another.
	Edited func(before, after *Workflow)
	// Arranged reports whether the person has scheduled a workflow, or made a tool of it.
	Arranged func(name string) bool
	// ByHand makes a workflow of the last actions in the caller's tab or, for 0, of those since its last navigate.
	ByHand func(call *action.Call, last int) (*Workflow, error)

	mu sync.Mutex
}

// Names lists the workflows, whether or not they can be read.
func (l *Library) Names() (names []string) {
	files, _ := os.ReadDir(l.Home.Path("scripts")) // With no folder there are none.
	for _, file := range files {
		if name, isJSON := strings.CutSuffix(file.Name(), ".json"); isJSON && !file.IsDir() && name != "" && name[0] != '.' {
			names = append(names, name)
		}
	}
	return names
}

// find is the name of the file that answers to a name, or "".
func (l *Library) find(name string) string {
	names := l.Names()
	if slices.Contains(names, name) {
		return name
	}
	if at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); at >= 0 {
		return names[at]
	}
	return ""
}

func (l *Library) path(name string) string { return l.Home.Path("scripts", name+".json") }

// Load reads a workflow. Its name is its file's.
func (l *Library) Load(name string) (*Workflow, error) {
	found := l.find(name)
	if found == "" {
		if w := preset(name); w != nil {
			return w, nil
		}
		failure := action.Errorf(action.NotFound, "There is no workflow %.90q.", name).WithHint("observe_start teaches one.")
		if strings.HasPrefix(strings.ToLower(name), "preset") {
			failure = failure.WithHint("The presets are %s.", strings.Join(l.Presets(), ", "))
		} else if names := l.Names(); len(names) > 0 {
			failure = failure.WithHint("The nearest is %q; list_workflows lists them.", action.Nearest(name, names))
		}
		return nil, failure
	}
	w, err := readFile(l.path(found))
	if err == nil {
		w.Name = found
	}
	return w, err
}

func readFile(path string) (*Workflow, error) {
	var w *Workflow
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > mostBytes) {
		err = fmt.Errorf("it is not a file of at most %d MB", mostBytes>>20)
	}
	var data []byte
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if err == nil {
		w, err = Parse(data)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, action.Errorf(action.NotFound, "There is no file %s.", path).WithHint("Check the path.")
	} else if err != nil {
		return nil, action.Errorf(action.BadRequest, "%s is not a valid workflow: %v.", filepath.Base(path), err).WithHint("Correct the file %s.", path)
	}
	return w, nil
}

// Encode is the workflow as its file holds it.
func (w *Workflow) Encode() []byte {
	w.Version = formatVersion
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(w) // It came from JSON, or from plain values.
	return []byte(out.String())
}

// Save writes a workflow, and keeps the version that it replaces. note says what made this one.
func (l *Library) Save(w *Workflow, note string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.save(w, note)
}

func (l *Library) save(w *Workflow, note string) error {
	if found := l.find(w.Name); found != "" {
		w.Name = found
	} else if err := CheckName(w.Name); err != nil {
		return err
	}
	w.Note = note
	w.dropSecretExamples()
	data := w.Encode()
	if _, err := Parse(data); err != nil {
		return action.Errorf(action.BadRequest, "The workflow is not valid: %v.", err).WithHint("Nothing was saved.")
	}
	defer l.announce()
	if err := l.shelve(w.Name); err != nil {
		return err
	}
	return l.replace(w.Name, func() error { return home.WriteFile(l.path(w.Name), data) })
}

// replace changes a workflow's file, and tells of the change.
func (l *Library) replace(name string, write func() error) error {
	before, _ := l.Load(name) // There is none if it is new or damaged.
	if err := write(); err != nil {
		return err
	}
	if after, err := l.Load(name); err == nil && l.Edited != nil {
		l.Edited(cmp.Or(before, &Workflow{}), after)
	}
	return nil
}

// MayChange keeps an agent from a workflow that the person has put their name to.
func (l *Library) MayChange(caller action.Caller, name string) error {
	if caller.Role != action.Owner && l.Arranged(name) {
		return action.Errorf(action.Forbidden, "The person has scheduled %q or made a tool of it, so only they can change it.", name).WithHint("Save it under another name, or ask them.")
	}
	return policy.MayStore(caller)
}

// Edit changes a workflow as it now stands.
func (l *Library) Edit(name string, change func(*Workflow) (note string, err error)) (*Workflow, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	w, err := l.Load(name)
	if err != nil {
		return nil, err
	}
	note, err := change(w)
	if err != nil {
		return nil, err
	}
	return w, l.save(w, note)
}

func (l *Library) announce() { l.Events.Publish("workflows", events.Everyone, nil) }

// versions are the paths of a workflow's earlier files, oldest first.
func (l *Library) versions(name string) (paths []string) {
	folder := l.Home.Path("scripts", historyFolder, strings.ToLower(name))
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if strings.HasSuffix(file.Name(), ".json") {
			paths = append(paths, filepath.Join(folder, file.Name()))
		}
	}
	return paths
}

// shelve copies a workflow's file, if it has one, into its history.
func (l *Library) shelve(name string) error {
	data, err := os.ReadFile(l.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	earlier, number := l.versions(name), 0
	if len(earlier) > 0 {
		_, _ = fmt.Sscanf(filepath.Base(earlier[len(earlier)-1]), "%d", &number)
	}
	path := l.Home.Path("scripts", historyFolder, strings.ToLower(name), fmt.Sprintf("%06d.json", number+1))
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	// However often an agent saves, the person's last version stays.
	for _, old := range earlier[:max(0, len(earlier)+1-mostVersions)] {
		if isAgents(old) || slices.ContainsFunc(earlier[slices.Index(earlier, old)+1:], func(later string) bool { return !isAgents(later) }) {
			_ = os.Remove(old)
		}
	}
	return home.WriteFile(path, data)
}

// CopyHistory gives a new name all the versions of a workflow, the present one too, in the place of any that it had.
func (l *Library) CopyHistory(old, name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if strings.EqualFold(old, name) {
		return nil
	}
	folder := l.Home.Path("scripts", historyFolder, strings.ToLower(name))
	err := cmp.Or(os.RemoveAll(folder), os.MkdirAll(folder, 0o700))
	for i, path := range append(l.versions(old), l.path(old)) {
		err = cmp.Or(err, copyVersion(path, filepath.Join(folder, fmt.Sprintf("%06d.json", i+1))))
	}
	return err
}

// copyVersion keeps the time, which says when it was replaced.
func copyVersion(from, to string) error {
	data, unread := os.ReadFile(from)
	info, unseen := os.Stat(from)
	if err := cmp.Or(unread, unseen); err != nil {
		return err
	}
	return cmp.Or(home.WriteFile(to, data), os.Chtimes(to, time.Time{}, info.ModTime()))
}

func isAgents(path string) bool {
	w, err := readFile(path)
	return err == nil && w.Author == ByAgent
}

// Version is an earlier state of a workflow.
type Version struct {
	Note     string    `json:"note" doc:"What made it."`
	Replaced time.Time `json:"replaced"`
}

func (l *Library) history(name string) []Version {
	versions := []Version{}
	for _, path := range slices.Backward(l.versions(name)) {
		var version Version
		if data, err := os.ReadFile(path); err == nil {
			_ = json.Unmarshal(data, &version) // One written by hand has no note.
		}
		if info, err := os.Stat(path); err == nil {
			version.Replaced = info.ModTime()
		}
		versions = append(versions, version)
	}
	return versions
}

// undo puts the version before the present one back, also of a workflow that was deleted.
func (l *Library) undo(caller action.Caller, name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if found := l.find(name); found != "" {
		if name = found; caller.Role != action.Owner && !isAgents(l.path(name)) {
			return action.Errorf(action.Forbidden, "The last change to %q was the person's, so only they can take it back.", name).WithHint("Ask them to do it in Studio.")
		}
	} else if err := CheckName(name); err != nil {
		return err
	}
	earlier := l.versions(name)
	if len(earlier) == 0 {
		return action.Errorf(action.NotFound, "%s has no earlier version.", name).WithHint("get_workflow shows its history.")
	}
	defer l.announce()
	return l.replace(name, func() error { return robustio.Rename(earlier[len(earlier)-1], l.path(name)) })
}

func (l *Library) delete(ctx context.Context, call *action.Call, name string) error {
	found := l.find(name)
	if found == "" {
		_, err := l.Load(name)
		return cmp.Or(err, error(action.Errorf(action.BadRequest, "%s is built in.", name).WithHint("Save one of that name to replace it.")))
	}
	// This waits for the workflow's runs, which may need the lock to end.
	if err := l.Deleting(ctx, call, found); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.announce()
	if err := l.shelve(found); err != nil {
		return err
	}
	return os.Remove(l.path(found))
}
