package onboarding

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"architect-tool/internal/versioned"
)

const (
	connectionVersion = 1
	backupsKept       = 20 // for each app, besides those that an origin needs
	backupFolder      = "backups"
	backupSuffix      = ".bak"
)

// connection is what is remembered about an app between Connect and Disconnect.
type connection struct {
	Version int               `json:"version"`
	Program string            `json:"program"` // set once the entry is in place
	Files   map[string]origin `json:"files"`
	Skill   *skillFile        `json:"skill,omitempty"`
}

// origin is the way back to a file as it was before it had the entry. Cutting
// the entry out can leave scaffolding, such as an empty "mcpServers". If what
// is left still has the digest Residue, nothing else has changed since, and
// the backup can take its place.
type origin struct {
	Residue string   `json:"residue,omitempty"`
	Backup  string   `json:"backup,omitempty"`
	Created []string `json:"created,omitempty"` // the file and its new folders, innermost first
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

func (c connection) created(path string) bool {
	for _, o := range c.Files {
		if slices.Contains(o.Created, path) {
			return true
		}
	}
	return false
}

// missingPaths lists what writing file would create, innermost first.
func missingPaths(file string) []string {
	var paths []string
	for path := followLinks(file); !exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		paths = append(paths, path)
	}
	return paths
}

func (m Machine) connectionFile(a app) string {
	return filepath.Join(m.BackupDir, a.id, "connection.json")
}

// recall treats a lost or damaged record as none: the app's own files decide
// whether it is connected.
func (m Machine) recall(a app) connection {
	var c connection
	if versioned.Read(m.connectionFile(a), connectionVersion, &c) != nil || c.Files == nil {
		return connection{Version: connectionVersion, Files: map[string]origin{}}
	}
	return c
}

func (m Machine) remember(a app, c connection) error {
	text, err := json.MarshalIndent(c, "", "  ")
	if err == nil {
		err = writeAtomically(m.connectionFile(a), text, nil)
	}
	if err != nil {
		return writeFailed(m.connectionFile(a), err)
	}
	return nil
}

func (m Machine) forget(a app) error {
	if err := os.Remove(m.connectionFile(a)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writeFailed(m.connectionFile(a), err)
	}
	return nil
}

// backUp copies the file, if there is one, and returns the copy's name.
func (m Machine) backUp(a app, s settings, c connection) (string, error) {
	if s.missing {
		return "", nil
	}
	folder := filepath.Join(m.BackupDir, a.id)
	pruneBackups(folder, c)
	// The digest tells apart files of one name that are saved in one clock tick.
	name := time.Now().UTC().Format("20060102-150405.000000-") + digest(s.raw)[:8] + "-" + filepath.Base(s.file) + backupSuffix
	if err := writeAtomically(filepath.Join(folder, name), s.raw, nil); err != nil {
		return "", writeFailed(filepath.Join(folder, name), err)
	}
	return name, nil
}

func pruneBackups(folder string, c connection) {
	entries, _ := os.ReadDir(folder) // sorted by name, so oldest first
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		for _, o := range c.Files {
			if o.Backup == e.Name() {
				return true
			}
		}
		return filepath.Ext(e.Name()) != backupSuffix
	})
	for _, old := range entries[:max(0, len(entries)-backupsKept+1)] {
		_ = os.Remove(filepath.Join(folder, old.Name())) // One too many does no harm.
	}
}

// original returns the file as it was before Connect, if residue shows that
// only the entry has changed since, and otherwise residue itself.
func (m Machine) original(a app, o origin, residue []byte) (text []byte, wasMissing bool) {
	if o.Residue != digest(residue) {
		return residue, false
	}
	if o.Backup == "" {
		return nil, true
	}
	backup, err := os.ReadFile(filepath.Join(m.BackupDir, a.id, o.Backup))
	if err != nil {
		return residue, false
	}
	return bytes.TrimPrefix(backup, byteOrderMark), false
}
