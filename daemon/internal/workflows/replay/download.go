package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

// keepDownload waits for the file of a step, puts it where the step says, and returns its path.
func (p *Player) keepDownload(ctx context.Context, call *action.Call, step workflow.Step) error {
	tab := p.engines[p.tabID(step.Tab)]
	if step.Download == nil || tab == nil {
		return nil
	}
	for wait := p.patience(p.deadline()); tab.Downloads() == p.downloads; {
		now, err := p.look(ctx, call, step.Tab)
		if err != nil || !wait.wait(ctx, now.Survey) {
			return cmp.Or(err, ctx.Err(), WallOf(now.Survey, step), error(unsure("It was done, but no file came.")))
		}
	}
	ending, err := tab.AwaitDownload(ctx, time.Now().Add(action.MaxTimeout))
	switch {
	case err != nil:
		return cmp.Or(ctx.Err(), error(unsure("The tab was lost while its file was coming.")))
	case ending == nil || ending.Type != outline.Downloaded:
		return unsure("The download did not get to its end.")
	case ending.Path == "":
		return nil // It is on the browser's own machine.
	}
	path, err := p.file(*ending, *step.Download)
	if err != nil {
		return unsure("The file is at %s, and could not be moved: %v", ending.Path, err)
	}
	if step.Download.Folder != "" {
		p.replays.Runner.NoteFile(run.File{Path: path})
	}
	p.output(cmp.Or(step.Returns, table.Distinct("file", slices.Collect(maps.Keys(p.Outputs)))), path)
	return p.Save(p.Position)
}

// file never replaces a file, nor makes a twin of one, and a value cannot lead out of the folder.
func (p *Player) file(came engine.Consequence, wish workflow.Download) (_ string, err error) {
	path := came.Path
	if wish == (workflow.Download{}) {
		return path, nil
	}
	folder, name, ending := filepath.Dir(path), strings.TrimSpace(p.known().Text(wish.Name)), filepath.Ext(path)
	if name == "" {
		name = came.Name
	} else if !strings.EqualFold(filepath.Ext(name), ending) {
		name = strings.ToValidUTF8(name[:min(len(name), 200)], "") + ending
	}
	if wish.Folder != "" {
		if folder, err = p.replays.Policy.FileToWrite(p.Caller, strings.TrimSpace(wish.Folder)); err != nil {
			return "", err
		}
	}
	if filepath.Join(folder, name) == path {
		return path, nil
	}
	if kept := filepath.Join(folder, filepath.Base(name)); areSame(kept, path) {
		return kept, os.Remove(path)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", errors.Unwrap(err)
	}
	return engine.MoveInto(folder, path, name)
}

// areSame reports whether two files have the same bytes. Large ones are taken to differ.
func areSame(one, other string) bool {
	const largest = 50 << 20
	var contents [2][]byte
	var found [2]os.FileInfo
	for i, path := range []string{one, other} {
		var err error
		if found[i], err = os.Stat(path); err != nil || found[i].Size() > largest {
			return false
		}
		if contents[i], err = os.ReadFile(path); err != nil {
			return false
		}
	}
	return !os.SameFile(found[0], found[1]) && bytes.Equal(contents[0], contents[1])
}

// onlyFetches reports whether the steps of a workflow's loops are known to do nothing but read and download.
func onlyFetches(steps workflow.Steps) bool {
	for i, step := range steps {
		fetches := isHarmless(step) || step.ForEach != nil || step.Download != nil && !commits(step)
		if steps.LoopAround(i) >= 0 && !fetches {
			return false
		}
	}
	return true
}

// watchDownloads notes the files that a step's tab had before it.
func (p *Player) watchDownloads(step workflow.Step) {
	if tab := p.engines[p.tabID(step.Tab)]; tab != nil {
		p.downloads = tab.Downloads()
	}
}
