package studio

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/internal/csvsafe"
	"architect-tool/internal/home"
	"architect-tool/internal/system"
)

type attachment struct {
	Name string `json:"name" doc:"The file's name, with no folder."`
	Data string `json:"data" doc:"Its bytes, in base64." is:"secret"`
}

type namedRun struct {
	ID string `json:"run_id" is:"positional"`
}

type written struct {
	Path string `json:"path"`
}

// fileActions do for Studio what a web view cannot: save a file, and name one by its path.
func (s *Setup) fileActions() []action.Action {
	return []action.Action{
		action.New(owners("export_results", "Save the results of a run over many items as a new file in Downloads.", false), s.exportResults),
		action.New(owners("export_activity", "Save rows of the activity as a CSV file in Downloads.", true), s.exportActivity),
		action.New(owners("keep_attachment", "Keep a copy of a file for a workflow to attach, and give its path.", true), s.keep),
	}
}

func (s *Setup) exportResults(_ context.Context, call *action.Call, in namedRun) (*written, error) {
	found := s.Runner.Runs(func(one run.Run) bool { return one.ID == in.ID })
	if len(found) == 0 || found[0].ResultsFile == "" {
		return nil, action.Errorf(action.NotFound, "That run has no results.").WithHint("A run over many rows has them once it has paused or ended.")
	}
	call.Target = found[0].Workflow
	data, err := os.ReadFile(found[0].ResultsFile)
	if err != nil {
		return nil, action.Errorf(action.NotFound, "The results cannot be read: %v.", err).WithHint("Their file may have been moved or deleted.")
	}
	return download(resultsName(found[0]), filepath.Ext(found[0].ResultsFile), bytes.NewReader(data))
}

// resultsName allows for a script's name, which can be a path.
func resultsName(of run.Run) string { return filepath.Base(cmp.Or(of.Workflow, "Run")) + " results" }

// download writes a file in Downloads, under a name that no other there has.
func download(name, extension string, content io.Reader) (*written, error) {
	path := home.UnusedPath(filepath.Join(system.Downloads(), name), extension)
	err := cmp.Or(os.MkdirAll(system.Downloads(), 0o700), pour(path, os.O_CREATE|os.O_EXCL, content))
	if err == nil {
		return &written{path}, nil
	}
	if !errors.Is(err, fs.ErrExist) {
		_ = os.Remove(path) // Half a file would pass for the whole.
	}
	return nil, errUnsaved(err)
}

func pour(path string, flags int, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func errUnsaved(err error) error {
	return action.Errorf(action.BadRequest, "The file could not be saved: %v.", err).WithHint("Check the folder and the free space.")
}

type activityRows struct {
	Rows [][]string `json:"rows"`
	Path string     `json:"path,omitempty" doc:"The file that an earlier call began, for more rows than fit one request."`
}

// exportActivity saves the log in Studio's own words, which only Studio has.
func (s *Setup) exportActivity(_ context.Context, _ *action.Call, in activityRows) (*written, error) {
	const name = "Architect Tool activity "
	var text bytes.Buffer
	for _, row := range in.Rows {
		for i, cell := range row {
			row[i] = csvsafe.Cell(cell)
		}
	}
	_ = csv.NewWriter(&text).WriteAll(in.Rows) // A buffer does not fail.
	if in.Path == "" {
		// Spreadsheets take the mark to mean UTF-8.
		return download(name+time.Now().Format(time.DateOnly), ".csv", io.MultiReader(strings.NewReader("\uFEFF"), &text))
	}
	if filepath.Dir(in.Path) != system.Downloads() || !strings.HasPrefix(filepath.Base(in.Path), name) {
		return nil, action.Errorf(action.BadRequest, "That is not an export of the activity.").WithHint("Leave path out to begin one.")
	}
	if err := pour(in.Path, os.O_APPEND, &text); err != nil {
		return nil, errUnsaved(err)
	}
	return &written{in.Path}, nil
}

func (s *Setup) keep(_ context.Context, _ *action.Call, in attachment) (*written, error) {
	data, err := base64.StdEncoding.DecodeString(in.Data)
	if err != nil || !filepath.IsLocal(in.Name) || filepath.Base(in.Name) != in.Name || in.Name == "." {
		return nil, action.Errorf(action.BadRequest, "That file cannot be kept.").WithHint("Give a name with no folder, and its bytes in base64.")
	}
	// The site sees the file's own name, and the same file is kept only once.
	return write(s.Home.Path("media", "attachments", fmt.Sprintf("%.6x", sha256.Sum256(data)), in.Name), data)
}

func write(path string, data []byte) (*written, error) {
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), home.WriteFile(path, data)); err != nil {
		return nil, errUnsaved(err)
	}
	return &written{path}, nil
}
