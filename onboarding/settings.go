package onboarding

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

var byteOrderMark = []byte("\xef\xbb\xbf")

// settings is one of the person's files, as it was read.
type settings struct {
	file    string
	missing bool
	raw     []byte
	text    []byte // raw without a byte order mark
	doc     map[string]any
}

func readSettings(file string, f format) (settings, *Error) {
	raw, err := robustio.ReadFile(file)
	s := settings{file: file, raw: raw, text: bytes.TrimPrefix(raw, byteOrderMark), missing: errors.Is(err, fs.ErrNotExist)}
	if err != nil && !s.missing {
		return s, unreadable(file, err)
	}
	if bytes.IndexByte(raw[:min(len(raw), 4)], 0) >= 0 {
		return s, unreadable(file, &syntaxError{1, "the file must be saved as UTF-8, and it is UTF-16 or not text"})
	}
	if s.doc, err = f.decode(s.text); err != nil {
		return s, unreadable(file, err)
	}
	return s, nil
}

// checkEdit is the last guard before a write: text must parse, and mean what
// the file meant in everything but the entry at path.
func (s settings) checkEdit(f format, text []byte, path []string) *Error {
	doc, err := f.decode(text)
	if err == nil && equal(without(doc, path), without(s.doc, path)) {
		return nil
	}
	return &Error{Kind: UnreadableFile, File: s.file, cause: err,
		Message: s.file + " is laid out in a way that cannot be edited safely.",
		Hint:    "Make the change by hand in a text editor. The file was not changed."}
}

// without is doc less the value at path, and less the parents that this empties.
func without(doc map[string]any, path []string) map[string]any {
	doc = maps.Clone(doc)
	child, _ := doc[path[0]].(map[string]any)
	delete(doc, path[0])
	if len(path) > 1 {
		if child = without(child, path[1:]); len(child) > 0 {
			doc[path[0]] = child
		}
	}
	return doc
}

// equal compares decoded values as printed, by which TOML's nan equals itself.
func equal(a, b any) bool { return fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b) }

var (
	errChanged  = errors.New("another program is changing it")
	errReadOnly = errors.New("it is read-only")
)

// unchanged fails if another program has saved the file since it was read.
func (s settings) unchanged() error {
	now, err := robustio.ReadFile(s.file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(now, s.raw) {
		return errChanged
	}
	return nil
}

// replace writes text in place of what was read, and reads it back.
func (s settings) replace(text []byte) error {
	if err := writeAtomically(followLinks(s.file), text, s.unchanged); err != nil {
		return err
	}
	s.raw = text
	return s.unchanged()
}

func (s settings) delete() error {
	if err := s.unchanged(); err != nil {
		return err
	}
	return os.Remove(followLinks(s.file))
}

// followLinks is filepath.EvalSymlinks for a file that may not exist yet.
func followLinks(file string) string {
	for range 40 {
		target, err := os.Readlink(file)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		file = target
	}
	return file
}

// writeAtomically keeps an existing file's permissions; a new one is private.
// If lastCheck is given, it runs just before the file is replaced.
func writeAtomically(file string, text []byte, lastCheck func() error) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), "."+filepath.Base(file)+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(text)
	if old, statErr := os.Stat(file); statErr == nil && err == nil {
		keepOwner(temp, old)
		if err = temp.Chmod(old.Mode().Perm()); old.Mode().Perm()&0o200 == 0 {
			err = errReadOnly
		}
	}
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil && lastCheck != nil {
		err = lastCheck()
	}
	if err != nil {
		return err
	}
	return robustio.Rename(temp.Name(), file)
}
