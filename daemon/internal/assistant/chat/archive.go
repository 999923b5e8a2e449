package chat

import (
	"database/sql"
	"encoding/json"
	"errors"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/home"
)

var archiveSchema = store.Schema{File: "chats.db", Precious: true, Holds: "your conversations with the assistant", Migrations: []string{`
	CREATE TABLE conversations (id TEXT PRIMARY KEY, updated INTEGER NOT NULL, state TEXT NOT NULL) WITHOUT ROWID;
	CREATE TABLE parts (conversation TEXT NOT NULL, place INTEGER NOT NULL, part TEXT NOT NULL, PRIMARY KEY (conversation, place));
`}}

// archive keeps the conversations in a database of their own, which is opened when it is first needed.
type archive struct {
	home home.Dir
	tell func(string)
	// hide removes known passwords and card numbers.
	hide func(string) string

	mu    sync.Mutex
	store *store.Store
}

func (a *archive) do(work func(*sql.Tx) error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.store == nil {
		opened, err := store.Open(a.home, archiveSchema, a.tell)
		if err != nil {
			return err
		}
		a.store = opened
	}
	return a.store.Do(func(db *sql.DB) error {
		// SQLite would otherwise leave the text of a deleted conversation in the file.
		if _, err := db.Exec("PRAGMA secure_delete = ON"); err != nil {
			return err
		}
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		if err := work(tx); err != nil {
			_ = tx.Rollback()
			return err
		}
		return tx.Commit()
	})
}

func (a *archive) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.store != nil {
		_ = a.store.Close() // All was committed as it happened.
	}
}

func encoded(value any) string {
	text, _ := json.Marshal(value) // Only plain data is given.
	return string(text)
}

// save writes what has changed since the last time.
func (a *archive) save(talk *conversation) error {
	if talk.saved == talk.Revision || talk.deleted {
		return nil
	}
	err := a.do(func(tx *sql.Tx) error {
		for _, part := range talk.since(talk.saved) {
			part.Text, part.URL, part.Title, part.Detail = a.hide(part.Text), a.hide(part.URL), a.hide(part.Title), ""
			if _, err := tx.Exec("REPLACE INTO parts VALUES (?, ?, ?)", talk.ID, part.Index, encoded(part)); err != nil {
				return err
			}
		}
		_, err := tx.Exec("REPLACE INTO conversations VALUES (?, ?, ?)", talk.ID, talk.Updated.UnixMicro(), encoded(talk))
		return err
	})
	if err == nil {
		talk.saved = talk.Revision
	}
	return err
}

// column reads a query's one column of JSON.
func column[T any](tx *sql.Tx, query string, args ...any) ([]T, error) {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	values := []T{}
	for rows.Next() {
		var text []byte
		var value T
		if err := errors.Join(rows.Scan(&text), json.Unmarshal(text, &value)); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

func (a *archive) load(id string) (talk *conversation, err error) {
	err = a.do(func(tx *sql.Tx) error {
		found, err := column[*conversation](tx, "SELECT state FROM conversations WHERE id = ?", id)
		if err != nil || len(found) == 0 {
			return err
		}
		talk, found[0].saved = found[0], found[0].Revision
		talk.parts, err = column[*Part](tx, "SELECT part FROM parts WHERE conversation = ? ORDER BY place", id)
		return err
	})
	if err == nil && (talk == nil || len(talk.parts) == 0) {
		return nil, action.Errorf(action.NotFound, "There is no conversation %.40q.", id).WithHint("list_chats names them.")
	}
	return talk, err
}

func (a *archive) list() (headings []Heading, err error) {
	err = a.do(func(tx *sql.Tx) (err error) {
		headings, err = column[Heading](tx, "SELECT state FROM conversations ORDER BY updated DESC")
		return err
	})
	return headings, err
}

func (a *archive) delete(id string) error {
	err := a.do(func(tx *sql.Tx) error {
		_, err := tx.Exec("DELETE FROM parts WHERE conversation = ?", id)
		if err == nil {
			_, err = tx.Exec("DELETE FROM conversations WHERE id = ?", id)
		}
		return err
	})
	if err != nil {
		return err
	}
	a.store.UpdateCopy()
	return a.store.Do(func(db *sql.DB) error {
		_, err := db.Exec("PRAGMA wal_checkpoint(TRUNCATE)") // The log holds its earlier states.
		return err
	})
}
