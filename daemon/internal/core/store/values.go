package store

import (
	"database/sql"
	"encoding/json"
)

// Put stores a value as JSON under a key. nil removes the key.
func (s *Store) Put(key string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.do(key, func(db *sql.DB) error {
		if value == nil {
			_, err = db.Exec("DELETE FROM state WHERE key = ?", key)
		} else {
			// An unchanged value is not written, and so waits for no disk.
			_, err = db.Exec("INSERT INTO state VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2", key, string(encoded))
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
