package installer

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// fill makes p a copy of the program and the files around it. Everything is written under other names
// first, so a full disk leaves the old version whole, and a running program is never written into.
func (p place) fill(program string) error {
	sources, targets := placeOf(program).files(), p.files()
	sources[0] = program // A plain binary has its system in its name.
	drafts := map[string]string{}
	defer func() {
		for _, draft := range drafts {
			_ = os.Remove(draft) // Only a failure leaves any.
		}
		p.removeEmptyFolders()
	}()
	for i, target := range targets {
		data, err := os.ReadFile(sources[i])
		if errors.Is(err, fs.ErrNotExist) && sources[i] != program {
			// The Start menu's entry is the installer's, and points at that build.
			if runtime.GOOS == "windows" && !p.isApp() && target == p.studio() && exists(target) {
				return errors.New("it was put there by the installer, so upgrade it with the installer too")
			}
			continue
		}
		mode := fs.FileMode(0o644)
		if target == p.program() || target == p.studio() {
			mode = 0o755
		}
		if drafts[target] = target + ".new-" + rand.Text(); err == nil {
			err = write(drafts[target], data, mode)
		}
		if err != nil {
			return err
		}
	}
	for _, target := range targets {
		var err error
		if draft, shipped := drafts[target]; shipped {
			err = replace(target, draft)
		} else {
			err = discard(target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// empty removes the copy in p, and p with it unless it holds something else.
func (p place) empty() error {
	// The program goes last, so that it can be asked again after a failure.
	for _, file := range slices.Backward(p.files()) {
		if err := discard(file); err != nil {
			return err
		}
	}
	p.removeEmptyFolders()
	return nil
}

func (p place) removeEmptyFolders() {
	for _, file := range p.files() {
		for folder := filepath.Dir(file); strings.HasPrefix(folder, string(p)) && os.Remove(folder) == nil; {
			folder = filepath.Dir(folder)
		}
	}
}

func write(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func replace(target, draft string) error {
	err := os.Rename(draft, target)
	if err != nil && runtime.GOOS == "windows" && discard(target) == nil {
		return robustio.Rename(draft, target) // A virus scanner may have the new program open.
	}
	return err
}

// discard removes a file, if it is there. Windows removes no program that is running, and an AI app may
// keep ours running for days, but it lets one be moved.
func discard(path string) error {
	err := os.Remove(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if runtime.GOOS == "windows" {
		// The temporary folder is cleared from time to time, but may be on another drive.
		for _, folder := range []string{os.TempDir(), filepath.Dir(path)} {
			if os.Rename(path, filepath.Join(folder, filepath.Base(path)+".old-"+rand.Text())) == nil {
				return nil
			}
		}
	}
	return err
}
