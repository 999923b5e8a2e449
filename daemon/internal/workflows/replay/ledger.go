package replay

import (
	"database/sql"
	"encoding/json"
	"strings"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/schema"
)

// entry is a row that a run's loop is through with.
type entry struct {
	// Scope is its list's, Key its own whole mark, and Parent that of the row around that list, or 0.
	Scope, Key, Parent listing.Mark
	// Marks are those that it had before its steps, and after them.
	Marks   []listing.Mark
	LeftOut bool `json:",omitempty"`
	// Results are its lines in the run's table.
	Results [][]table.Field

	id int64
}

// ledger is the rows that a run has finished, and those that any run of its workflow has.
type ledger struct {
	store         *store.Store
	run, workflow string
	own, earlier  listing.Set
	// done counts the run's own by their list, and leftOut those that it gave up in all.
	done           map[listing.Mark]int
	outer, leftOut int
}

func eachEntry(s *store.Store, run string, take func(entry)) error {
	return eachRow(s, "SELECT row FROM loop_rows WHERE run = ? ORDER BY id", run, func(encoded []byte) error {
		var one entry
		err := json.Unmarshal(encoded, &one)
		take(one)
		return err
	})
}

func eachRow[T any](s *store.Store, query, argument string, take func(T) error) error {
	return s.Do(func(db *sql.DB) error {
		rows, err := db.Query(query, argument)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var value T
			if err := rows.Scan(&value); err != nil {
				return err
			}
			if err := take(value); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func openLedger(s *store.Store, run, workflow string) (*ledger, error) {
	l := &ledger{store: s, run: run, workflow: strings.ToLower(workflow), own: listing.Set{}, earlier: listing.Set{}}
	l.done = map[listing.Mark]int{}
	if err := eachEntry(s, run, l.note); err != nil {
		return nil, err
	}
	return l, eachRow(s, "SELECT mark FROM finished_rows WHERE workflow = ?", l.workflow, func(mark listing.Mark) error {
		l.earlier[mark] = true
		return nil
	})
}

func (l *ledger) note(one entry) {
	for _, mark := range one.Marks {
		l.own[mark] = true
	}
	if one.LeftOut {
		l.leftOut++
		return
	}
	if l.done[one.Scope]++; one.Parent == 0 {
		l.outer++
	}
}

// add puts a row on the disk.
func (l *ledger) add(one *entry) error {
	err := l.write(one, 0)
	if err == nil {
		l.note(*one)
	}
	return err
}

// remark gives a finished row the marks that it now has, and takes away one that has passed to another row.
func (l *ledger) remark(one *entry, marks []listing.Mark, passed listing.Mark) error {
	one.Marks = marks
	for _, mark := range marks {
		l.own[mark] = true
	}
	delete(l.own, passed)
	delete(l.earlier, passed)
	return l.write(one, passed)
}

func (l *ledger) write(one *entry, passed listing.Mark) error {
	return l.store.Do(func(db *sql.DB) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // After the commit it does nothing.
		const keep = "INSERT OR REPLACE INTO loop_rows VALUES (nullif(?, 0), ?, ?) RETURNING id"
		if err := tx.QueryRow(keep, one.id, l.run, string(schema.Encode(one))).Scan(&one.id); err != nil {
			return err
		}
		const finish = `DELETE FROM finished_rows WHERE workflow = ?1 AND mark = ?2;
			INSERT OR IGNORE INTO finished_rows SELECT ?1, value FROM json_each(?3) WHERE NOT ?4`
		if _, err := tx.Exec(finish, l.workflow, passed, string(schema.Encode(one.Marks)), one.LeftOut); err != nil {
			return err
		}
		return tx.Commit()
	})
}

// RenameFinishedRows keeps what a workflow's loops have finished under its new name.
func (r *Replays) RenameFinishedRows(old, name string) error {
	return r.Runner.Store.Do(func(db *sql.DB) error {
		_, err := db.Exec("UPDATE OR REPLACE finished_rows SET workflow = ? WHERE workflow = ?", strings.ToLower(name), strings.ToLower(old))
		return err
	})
}
