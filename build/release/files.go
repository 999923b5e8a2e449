package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	readable fs.FileMode = 0o644
	runnable fs.FileMode = 0o755

	checksumsName = "SHA256SUMS"
)

// A file goes into a package under a name and with a mode, whatever those of its source.
type file struct {
	name, source string
	mode         fs.FileMode
}

func (f file) named(name string) file { return file{name, f.source, f.mode} }

// within is the files as they are named inside a folder.
func within(folder string, files ...file) (moved []file) {
	for _, f := range files {
		moved = append(moved, f.named(folder+"/"+f.name))
	}
	return moved
}

// filled is a template of the repository with each ${NAME} replaced, given pairs of name and value.
func (r release) filled(template string, pairs ...string) (file, error) {
	data, err := os.ReadFile(template)
	if err != nil {
		return file{}, err
	}
	text := string(data)
	for i := 0; i < len(pairs); i += 2 {
		text = strings.ReplaceAll(text, "${"+pairs[i]+"}", pairs[i+1])
	}
	return r.made(filepath.Base(template), []byte(text))
}

func (r release) made(name string, data []byte) (file, error) {
	f := file{name, filepath.Join(r.work, name), readable}
	return f, os.WriteFile(f.source, data, f.mode)
}

// create writes a file, and its folder if need be.
func create(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	return errors.Join(write(out), out.Close())
}

// pour writes each file to where open says.
func pour(files []file, open func(f file, size int) (io.Writer, error)) error {
	for _, f := range files {
		data, err := os.ReadFile(f.source)
		if err != nil {
			return err
		}
		out, err := open(f, len(data))
		if err == nil {
			_, err = out.Write(data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyFiles(folder string, files ...file) error {
	for _, f := range files {
		if err := create(filepath.Join(folder, f.name), f.mode, func(out io.Writer) error {
			return pour([]file{f}, func(file, int) (io.Writer, error) { return out, nil })
		}); err != nil {
			return err
		}
	}
	return nil
}

func writeZip(path string, files []file) error {
	return create(path, readable, func(out io.Writer) error {
		archive := zip.NewWriter(out)
		return errors.Join(pour(files, func(f file, _ int) (io.Writer, error) {
			header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: time.Now()}
			header.SetMode(f.mode)
			return archive.CreateHeader(header)
		}), archive.Close())
	})
}

func writeTarball(path string, files []file) error {
	return create(path, readable, func(out io.Writer) error {
		compressed := gzip.NewWriter(out)
		archive := tar.NewWriter(compressed)
		return errors.Join(pour(files, func(f file, size int) (io.Writer, error) {
			return archive, archive.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(size), ModTime: time.Now().Truncate(time.Second)})
		}), archive.Close(), compressed.Close())
	})
}

// filesIn lists all that is in a folder, by name.
func filesIn(folder string) (files []file, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files = append(files, file{name, filepath.Join(folder, name), info.Mode().Perm()})
		}
		return err
	})
	return files, err
}

// writeChecksums writes the list that `sha256sum -c` and the install scripts read.
func writeChecksums(folder string) error {
	files, err := filesIn(folder)
	if err != nil {
		return err
	}
	var list strings.Builder
	for _, f := range files {
		data, err := os.ReadFile(f.source)
		if err != nil {
			return err
		}
		if f.name != checksumsName {
			fmt.Fprintf(&list, "%x  %s\n", sha256.Sum256(data), f.name)
		}
	}
	return os.WriteFile(filepath.Join(folder, checksumsName), []byte(list.String()), readable)
}

// publish replaces the release in dist. Only what that release listed is removed.
func publish(out, dist string) error {
	files, err := filesIn(out)
	if err != nil {
		return err
	}
	earlier, _ := os.ReadFile(filepath.Join(dist, checksumsName)) // There may be none.
	for line := range strings.Lines(string(earlier)) {
		if _, name, _ := strings.Cut(strings.TrimSpace(line), "  "); strings.HasPrefix(name, programName) {
			_ = os.Remove(filepath.Join(dist, filepath.Base(name))) // One that is gone is as good.
		}
	}
	if err := copyFiles(dist, files...); err != nil {
		return err
	}
	log.Printf("wrote %d files to %s", len(files), dist)
	return nil
}
