// Package export writes a workflow as a file: as it is stored, or as a Playwright test.
package export

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/internal/home"
	"architect-tool/internal/system"
)

// Exports is what export_workflow works with.
type Exports struct {
	Library *workflow.Library
	Policy  *policy.Policy
	// WithSchedule gives a workflow's file with its schedule, which is the person's to see.
	WithSchedule func(name string) (exactName string, file []byte, err error)
}

type input struct {
	workflow.Named
	Format string `json:"format,omitempty" enum:"json,playwright" doc:"json by default." is:"positional"`
	Output string `json:"output,omitempty" doc:"A new file. By default one in Downloads, or for an agent in media." alias:"path" is:"path"`
}

type exported struct {
	Path string `json:"path"`

	hint string
}

func (e *exported) Text() string { return "Written to " + e.Path + e.hint }

// Actions is export_workflow.
func (e *Exports) Actions() []action.Action {
	return []action.Action{action.New(action.Spec{
		Name: "export_workflow", Group: "workflows", Effect: action.Manages, WhileStopped: true,
		Summary: "Save a workflow as a new file: its JSON, or a Playwright test.",
	}, e.export)}
}

func (e *Exports) export(_ context.Context, call *action.Call, in input) (*exported, error) {
	w, err := e.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	call.Target = w.Name
	result, extension, file := &exported{}, ".json", w.Encode()
	if in.Format == "playwright" {
		extension, result.hint = ".spec.js", "\n`npx playwright test` runs it. Its first lines say how to give it a login and other values."
		file, err = Playwright(w)
	} else if call.Caller.Role == action.Owner {
		_, file, err = e.WithSchedule(w.Name)
	}
	if err == nil {
		result.Path, err = e.pathFor(call.Caller, in.Output, w.Name, extension)
	}
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(result.Path), 0o700), home.WriteFile(result.Path, file)); err != nil {
		return nil, action.Errorf(action.BadRequest, "The file could not be saved: %v.", err).WithHint("Check the folder and the free space.")
	}
	return result, nil
}

func (e *Exports) pathFor(caller action.Caller, given, name, extension string) (string, error) {
	folder := e.Policy.MediaOf(caller)
	if caller.Role == action.Owner {
		folder = system.Downloads()
	}
	path, err := e.Policy.FileToWrite(caller, cmp.Or(given, home.UnusedPath(filepath.Join(folder, filepath.Base(name)), extension)))
	if _, absent := os.Lstat(path); err == nil && absent == nil {
		return "", action.Errorf(action.BadRequest, "%s is there already.", path).WithHint("Name a new file.")
	}
	return path, err
}
