package home

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// WriteFile replaces a file in one step, so that a reader or a crash finds the old content or the
// new and nothing between. Only the user can read it. A symbolic link is written through.
// Windows replaces no file while anyone has it open, so readers are waited out.
func WriteFile(path string, data []byte) error { return replace(path, data, (*os.File).Sync) }

func replace(path string, data []byte, flush func(*os.File) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, flush(draft), draft.Close()); err == nil {
		err = robustio.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// Promote puts a finished draft in a file's place, once the draft is on the disk.
func Promote(draft, path string) error {
	file, err := os.OpenFile(draft, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return robustio.Rename(draft, path)
}

// SetAside renames a damaged file to a name that is not in use, and returns that name.
func SetAside(path string) (newPath string, err error) {
	stem := path + ".damaged-" + time.Now().Format("20060102-150405")
	newPath = stem
	for n := 2; ; n++ {
		if _, err := os.Lstat(newPath); err != nil {
			return newPath, robustio.Rename(path, newPath)
		}
		newPath = fmt.Sprintf("%s-%d", stem, n)
	}
}

// UnusedPath is one at which there is no file, with a number before its extension if need be.
func UnusedPath(stem, extension string) string {
	path := stem + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = stem + " (" + strconv.Itoa(n) + ")" + extension
	}
}
