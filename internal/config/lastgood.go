package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"architect-tool/internal/home"
)

// A copy of the last config file that loaded is kept, so that a person who cannot mend a broken one can go back.

func lastGoodPath(dir home.Dir) string { return dir.Path("backups", "config.last-good.jsonc") }

// KeepIfGood copies the config file if it loads. A copy that cannot be made leaves the one before.
func KeepIfGood(dir home.Dir) {
	writing.Lock()
	defer writing.Unlock()
	doc, err := readDocument(dir.Path(FileName))
	if err == nil {
		_, err = doc.decode(dir)
	}
	if err != nil {
		return
	}
	if _, err := os.Stat(doc.path); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(lastGoodPath(dir))
		return
	}
	text := bytes.ReplaceAll(doc.text, []byte("\n"), []byte(doc.newline))
	if kept, _ := os.ReadFile(lastGoodPath(dir)); !bytes.Equal(kept, text) {
		_ = backUp(lastGoodPath(dir), text)
	}
}

func backUp(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return home.WriteFile(path, text)
}

// HasGoodCopy reports whether there is one to go back to.
func HasGoodCopy(dir home.Dir) bool {
	_, err := os.Stat(lastGoodPath(dir))
	return err == nil
}

// Restore puts the last good config file, or the defaults, in the place of a broken one. It returns where that is kept.
func Restore(dir home.Dir) (broken string, err error) {
	writing.Lock()
	defer writing.Unlock()
	text, err := os.ReadFile(dir.Path(FileName))
	if err != nil {
		return "", err
	}
	good, err := os.ReadFile(lastGoodPath(dir))
	if errors.Is(err, fs.ErrNotExist) {
		good = firstFile()
	} else if err != nil {
		return "", err
	}
	broken = dir.Path("backups", "config.broken-"+time.Now().Format("20060102-150405")+".jsonc")
	if err := backUp(broken, text); err != nil {
		return "", err
	}
	return broken, home.WriteFile(dir.Path(FileName), good)
}
