// Package store is the daemon's SQLite databases. It opens and migrates them, keeps a recent copy of
// those that cannot be made again, and replaces one that is damaged.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"architect-tool/action"
	"architect-tool/internal/home"
)

// Schema is what a database holds.
type Schema struct {
	File string
	// Holds names its content for the person, such as "the agents' notes".
	Holds string
	// Migrations bring it from one version to the next. Released ones never change.
	Migrations []string
	// Precious marks what cannot be made again. Each change is on the disk before its call returns,
	// and a recent copy is kept.
	Precious bool
	// migrating is called before a database of an earlier version is migrated. It may be nil.
	migrating func(s *Store, version int) error
	// restored mends a copy that lacks the latest changes of some keys, and says what is lost. It may be nil.
	restored func(db *sql.DB, changed []string) (lost []string, err error)
}

// Store is an open database. One connection serves all callers, in turn.
type Store struct {
	Schema
	path string
	// tell receives what the person should know.
	tell func(string)

	mu sync.Mutex
	db *sql.DB
	// backup is nil unless the database is precious.
	backup *backup
}

// Open opens or creates a database in the home folder.
func Open(dir home.Dir, schema Schema, tell func(notice string)) (*Store, error) {
	s := &Store{path: dir.Path(schema.File), Schema: schema, tell: tell}
	s.mu.Lock()
	defer s.mu.Unlock()
	found, missing := os.Stat(s.path)
	if schema.Precious {
		s.backup = newBackup(dir.Path("backups", schema.File), s.UpdateCopy)
	}
	err := s.open()
	// SQLite takes a file that has gone, or was cut to nothing, for a new database.
	isNew := missing != nil || found.Size() == 0
	if isDamage(err) || err == nil && isNew && s.backup.exists() {
		err = s.replace()
	}
	if err != nil {
		_ = s.db.Close()
		return nil, err
	}
	if !isNew {
		s.backup.resume()
	}
	return s, nil
}

func (s *Store) open() error {
	// NORMAL is safe from a crash of the daemon. Only FULL, with macOS's own flush, outlasts a power cut.
	settings := "_pragma=busy_timeout(2000)&_pragma=journal_mode(WAL)&_pragma=journal_size_limit(4000000)&_pragma=fullfsync(1)"
	level := map[bool]string{true: "FULL", false: "NORMAL"}[s.Precious]
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.path), "/")}
	address.RawQuery = settings + "&_pragma=synchronous(" + level + ")"
	s.db, _ = sql.Open("sqlite", address.String()) // The driver is there, and nothing is opened yet.
	s.db.SetMaxOpenConns(1)
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(s.Migrations) {
		return fmt.Errorf("%s was written by a newer architect-tool; update this program", s.path)
	}
	if version == len(s.Migrations) {
		return nil
	}
	if s.migrating != nil {
		if err := s.migrating(s, version); err != nil {
			return err
		}
	}
	due := strings.Join(s.Migrations[version:], ";")
	_, err := s.db.Exec(fmt.Sprintf("BEGIN; %s; PRAGMA user_version = %d; COMMIT", due, len(s.Migrations)))
	if err != nil {
		_, _ = s.db.Exec("ROLLBACK")
	}
	return err
}

func codeOf(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func isDamage(err error) bool {
	return codeOf(err) == codes.SQLITE_CORRUPT || codeOf(err) == codes.SQLITE_NOTADB
}

// Do runs work on the database, and once more on its replacement if this one proves damaged.
func (s *Store) Do(work func(*sql.DB) error) error { return s.do(tables, work) }

// DoDurably is Do for a change that must outlast a power cut, in a database where not all do.
func (s *Store) DoDurably(work func(*sql.DB) error) error {
	if s.Precious {
		return s.Do(work)
	}
	return s.Do(func(db *sql.DB) error {
		if _, err := db.Exec("PRAGMA synchronous = FULL"); err != nil {
			return err
		}
		defer func() { _, _ = db.Exec("PRAGMA synchronous = NORMAL") }() // At worst it stays slow.
		return work(db)
	})
}

// do is Do for work whose changes, if it makes any, are to a key.
func (s *Store) do(key string, work func(*sql.DB) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.watched(key, work)
	if isDamage(err) {
		if err = s.replace(); err == nil {
			err = s.watched(key, work)
		}
	}
	if code := codeOf(err); code == codes.SQLITE_FULL || code == codes.SQLITE_IOERR {
		return action.Errorf(action.Internal, "The disk is full or cannot be written, so nothing can be recorded, and nothing was done.").
			WithHint("Free some space where %s is, then try again.", filepath.Dir(s.path))
	}
	return err
}

// watched runs work, and tells the backup if that changed anything.
func (s *Store) watched(key string, work func(*sql.DB) error) error {
	if s.backup == nil {
		return work(s.db)
	}
	before := s.changes()
	err := work(s.db)
	if s.changes() != before {
		s.backup.note(key)
	}
	return err
}

func (s *Store) changes() (rows int64) {
	_ = s.db.QueryRow("SELECT total_changes()").Scan(&rows) // It reads no page, and a closed database has none.
	return rows
}

// Close brings the copy up to date, and closes the database.
func (s *Store) Close() error {
	s.UpdateCopy()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backup.stop()
	s.backup = nil
	return s.db.Close()
}
