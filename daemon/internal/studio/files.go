package studio

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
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
	// A script's name can be a path.
	return download(filepath.Base(found[0].Workflow)+" results", filepath.Ext(found[0].ResultsFile), data)
}

// download writes a file in Downloads, under a name that no other there has.
func download(name, extension string, data []byte) (*written, error) {
	return write(home.UnusedPath(filepath.Join(system.Downloads(), name), extension), data)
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
		return nil, action.Errorf(action.BadRequest, "The file could not be saved: %v.", err).WithHint("Check the folder and the free space.")
	}
	return &written{path}, nil
}
