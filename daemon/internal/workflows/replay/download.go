package replay

import (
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
	p.output(cmp.Or(step.Returns, table.Distinct("file", slices.Collect(maps.Keys(p.Outputs)))), path)
	return p.Save(p.Position)
}

// file never replaces a file, and a value cannot lead out of the folder.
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
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", errors.Unwrap(err)
	}
	return engine.MoveInto(folder, path, name)
}

// watchDownloads notes the files that a step's tab had before it.
func (p *Player) watchDownloads(step workflow.Step) {
	if tab := p.engines[p.tabID(step.Tab)]; tab != nil {
		p.downloads = tab.Downloads()
	}
}
