package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"architect-tool/internal/home"
)

const (
	// A copy follows a change after this long, or later if the last took so long that copying would take over a share of the time.
	copyAfter = 2 * time.Second
	copyShare = 50
	// tables stands for a change to anything but a key.
	tables = ""
)

// backup is a recent copy of a database, with the list of what has changed since. Its store's lock guards it.
// A nil one does nothing.
type backup struct {
	path string
	// changed are the keys in which the copy is behind. They are in a file too, since they matter after a crash.
	changed []string
	isDue   bool
	delay   time.Duration
	timer   *time.Timer
	onDue   func()
}

func newBackup(path string, onDue func()) *backup {
	b := &backup{path: path, delay: copyAfter, onDue: onDue}
	if listed, err := os.ReadFile(b.listPath()); err == nil && json.Unmarshal(listed, &b.changed) != nil {
		b.changed = []string{tables}
	}
	return b
}

func (b *backup) listPath() string { return b.path + ".behind" }

func (b *backup) exists() bool {
	if b == nil {
		return false
	}
	_, err := os.Stat(b.path)
	return err == nil
}

// resume catches up with what the last daemon did not copy.
func (b *backup) resume() {
	if b != nil && (len(b.changed) > 0 || !b.exists()) {
		b.schedule()
	}
}

// note records that the copy is behind in a key, before the caller acts on the change.
func (b *backup) note(key string) {
	if !slices.Contains(b.changed, key) {
		b.changed = append(b.changed, key)
		listed, _ := json.Marshal(b.changed) // They are strings.
		if errors.Join(os.MkdirAll(filepath.Dir(b.path), 0o700), home.WriteFile(b.listPath(), listed)) != nil {
			_ = os.Remove(b.path) // A copy that passes for current could have something sent twice.
		}
	}
	b.schedule()
}

func (b *backup) schedule() {
	if !b.isDue {
		b.isDue, b.timer = true, time.AfterFunc(b.delay, b.onDue)
	}
}

func (b *backup) stop() {
	if b != nil && b.timer != nil {
		b.timer.Stop()
	}
}

// write replaces the copy. SQLite reads every row for it, so a damaged database never replaces a good copy.
func (b *backup) write(db *sql.DB) error {
	started, draft := time.Now(), b.path+".new"
	b.isDue = false
	defer os.Remove(draft)
	if err := errors.Join(os.MkdirAll(filepath.Dir(draft), 0o700), os.WriteFile(draft, nil, 0o600)); err != nil {
		return err
	}
	if _, err := db.Exec("VACUUM INTO ?", draft); err != nil {
		return err
	}
	if err := home.Promote(draft, b.path); err != nil {
		return err
	}
	b.changed, b.delay = nil, max(copyAfter, copyShare*time.Since(started))
	return os.RemoveAll(b.listPath())
}

// UpdateCopy makes the copy that is due, if one is. After a failure, the next change has it tried again.
func (s *Store) UpdateCopy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.backup == nil || !s.backup.isDue {
		return
	}
	s.backup.stop()
	if isDamage(s.backup.write(s.db)) {
		_ = s.replace() // If that fails, so does the next use, which says why.
	}
}
