// Package store is the daemon's SQLite database: it opens and migrates it, and sets it aside when
// it is damaged.
package store

import (
	"database/sql"
	"encoding/json"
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

// migrations bring the database from one version to the next. Released ones never change.
var migrations = []string{`
	CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
	CREATE TABLE actions (
		id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
		role TEXT NOT NULL, client TEXT NOT NULL, session TEXT NOT NULL, action TEXT NOT NULL,
		site TEXT NOT NULL, tab TEXT NOT NULL, target TEXT NOT NULL,
		status TEXT NOT NULL, code TEXT NOT NULL, message TEXT NOT NULL,
		parent INTEGER NOT NULL, request_id TEXT NOT NULL
	);
	CREATE INDEX actions_by_request ON actions (session, request_id) WHERE request_id != '';
	CREATE INDEX actions_running ON actions (id) WHERE status = 'running';
`, `
	CREATE TABLE bulks (run TEXT PRIMARY KEY, plan TEXT NOT NULL, items BLOB NOT NULL);
	CREATE TABLE outcomes (run TEXT NOT NULL, item INTEGER NOT NULL, result TEXT NOT NULL, PRIMARY KEY (run, item)) WITHOUT ROWID;
`, `
	CREATE TABLE sent_rows (
		id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, item INTEGER NOT NULL, workflow TEXT NOT NULL,
		by_name INTEGER NOT NULL, by_place INTEGER NOT NULL, secrets INTEGER NOT NULL, status TEXT NOT NULL,
		UNIQUE (run, item)
	);
	CREATE INDEX sent_rows_by_name ON sent_rows (workflow, by_name);
`}

// Schema is what a database holds.
type Schema struct {
	// Holds names it for the person, such as "the action log".
	Holds      string
	Migrations []string
}

// Store is the open database. One connection serves all callers, in turn.
type Store struct {
	path string
	Schema
	// tell receives what the next caller should know.
	tell func(string)

	mu sync.Mutex
	db *sql.DB
}

// Open opens or creates the database.
func Open(path string, tell func(notice string)) (*Store, error) {
	return OpenOther(path, Schema{"the action log", migrations}, tell)
}

// OpenOther is Open for a database that a feature has to itself.
func OpenOther(path string, schema Schema, tell func(notice string)) (*Store, error) {
	s := &Store{path: path, Schema: schema, tell: tell}
	err := s.open()
	if isDamage(err) {
		err = s.replace()
	}
	if err != nil && s.db != nil {
		_ = s.db.Close()
	}
	return s, err
}

func (s *Store) open() error {
	// A commit is safe from a crash of the daemon as soon as it returns, without waiting for the disk.
	settings := "_pragma=busy_timeout(2000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(4000000)"
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.path), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	s.db = db
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(s.Migrations) {
		return fmt.Errorf("%s was written by a newer architect-tool; update this program", s.path)
	}
	for ; version < len(s.Migrations); version++ {
		if _, err := db.Exec(fmt.Sprintf("BEGIN; %s; PRAGMA user_version = %d; COMMIT", s.Migrations[version], version+1)); err != nil {
			_, _ = db.Exec("ROLLBACK")
			return err
		}
	}
	return nil
}

func (s *Store) replace() error {
	// Closing would fold the write-ahead log into the damaged file, so a copy of it is kept first.
	log, noLog := os.ReadFile(s.path + "-wal")
	_ = s.db.Close()
	aside, err := home.SetAside(s.path)
	if err != nil {
		return err
	}
	if noLog == nil && len(log) > 0 {
		_ = os.WriteFile(aside+"-wal", log, 0o600)
	}
	_, _ = os.Remove(s.path+"-wal"), os.Remove(s.path+"-shm")
	s.tell(fmt.Sprintf("The database was damaged. It has been set aside as %s, and %s starts afresh.", aside, s.Holds))
	return s.open()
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

// Do runs work on the database, and once more on a new one if this one proves damaged.
func (s *Store) Do(work func(*sql.DB) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := work(s.db)
	if isDamage(err) {
		if err = s.replace(); err == nil {
			err = work(s.db)
		}
	}
	if code := codeOf(err); code == codes.SQLITE_FULL || code == codes.SQLITE_IOERR {
		return action.Errorf(action.Internal, "The disk is full or cannot be written, so nothing can be recorded, and nothing was done.").
			WithHint("Free some space where %s is, then try again.", filepath.Dir(s.path))
	}
	return err
}

// Close closes the database.
func (s *Store) Close() error { return s.Do((*sql.DB).Close) }

// Put stores a value as JSON under a key. nil removes the key.
func (s *Store) Put(key string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.Do(func(db *sql.DB) error {
		if value == nil {
			_, err = db.Exec("DELETE FROM state WHERE key = ?", key)
		} else {
			_, err = db.Exec("REPLACE INTO state VALUES (?, ?)", key, string(encoded))
		}
		return err
	})
}

// All reads the values whose keys start with a prefix.
func All[T any](s *Store, prefix string) (values []T, err error) {
	err = s.Do(func(db *sql.DB) error {
		values = nil
		rows, err := db.Query("SELECT value FROM state WHERE substr(key, 1, length(?1)) = ?1", prefix)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var encoded []byte
			var value T
			if rows.Scan(&encoded) == nil && json.Unmarshal(encoded, &value) == nil {
				values = append(values, value)
			}
		}
		return rows.Err()
	})
	return values, err
}
