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

// sighting is how a finished row looked, in the list of a scope.
type sighting struct {
	Scope listing.Mark
	listing.Print
	// IsAlias says that it is another look of a row that is known. Yields is a whole mark that has passed to another row.
	IsAlias bool         `json:",omitempty"`
	Yields  listing.Mark `json:",omitempty"`
	// Was is the whole mark that it had before it was done.
	Was listing.Mark `json:",omitempty"`
	// Lapsed are marks that the list has stopped showing, and Spent those among them that the loop itself took off it.
	Lapsed, Spent []listing.Mark `json:",omitempty"`
}

// sets are records, by the scopes of their lists.
type sets map[listing.Mark]*listing.Set

func (s sets) of(scope listing.Mark) *listing.Set {
	if s[scope] == nil {
		s[scope] = &listing.Set{}
	}
	return s[scope]
}

func (s sets) note(seen sighting) {
	if seen.IsAlias {
		s.of(seen.Scope).Alias(seen.Print)
	} else {
		s.of(seen.Scope).Add(seen.Print)
	}
	if seen.Was != 0 {
		s.of(seen.Scope).Change(seen.Was, seen.Whole)
	}
	s.of(seen.Scope).Lapse(seen.Lapsed...)
	s.of(seen.Scope).Forget(append(seen.Spent, seen.Yields)...)
}

// entry is a row that a run's loop is through with, or another look of one.
type entry struct {
	sighting
	// Key is its record's, and Parent that of the row around its list, or 0.
	Key, Parent        listing.Mark
	LeftOut, Rehearsed bool `json:",omitempty"`
	// Results are its lines in the run's table. Outer are the fields of the rows around it.
	Results [][]table.Field `json:",omitempty"`
	Outer   []table.Field   `json:",omitempty"`
	// DecimalMark is that of its page's language.
	DecimalMark string `json:",omitempty"`
}

// ledger is the rows that a run has finished, and those that any run of its workflow has. It is only ever added to.
type ledger struct {
	store         *store.Store
	run, workflow string
	own, earlier  sets
	// done counts the run's own by their list, and parents has the keys of the rows that they were in.
	done           map[listing.Mark]int
	parents        map[listing.Mark]bool
	outer, leftOut int
}

func eachEntry(s *store.Store, run string, take func(entry)) error {
	return eachRow(s, "SELECT row FROM loop_rows WHERE run = ? ORDER BY id", run, take)
}

// eachRow decodes the JSON that a query gives.
func eachRow[T any](s *store.Store, query, argument string, take func(T)) error {
	return s.Do(func(db *sql.DB) error {
		rows, err := db.Query(query, argument)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var encoded []byte
			var value T
			if err := rows.Scan(&encoded); err != nil {
				return err
			}
			if err := json.Unmarshal(encoded, &value); err != nil {
				return err
			}
			take(value)
		}
		return rows.Err()
	})
}

func newLedger() *ledger {
	return &ledger{own: sets{}, earlier: sets{}, done: map[listing.Mark]int{}, parents: map[listing.Mark]bool{}}
}

func openLedger(s *store.Store, run, workflow string) (*ledger, error) {
	l := newLedger()
	l.store, l.run, l.workflow = s, run, strings.ToLower(workflow)
	if err := eachEntry(s, run, l.note); err != nil {
		return nil, err
	}
	return l, eachRow(s, "SELECT sighting FROM finished_rows WHERE workflow = ? ORDER BY id", l.workflow, l.earlier.note)
}

func (l *ledger) note(one entry) {
	switch l.own.note(one.sighting); {
	case one.IsAlias:
	case one.LeftOut:
		l.leftOut++
	case one.Parent == 0:
		l.done[one.Scope], l.outer = l.done[one.Scope]+1, l.outer+1
	default:
		l.done[one.Scope], l.parents[one.Parent] = l.done[one.Scope]+1, true
	}
}

// add puts an entry on the disk, with what later runs are to know. Either may be nil.
func (l *ledger) add(one *entry, lasting *sighting) error {
	err := l.write(one, lasting)
	if err == nil && one != nil {
		l.note(*one)
	}
	return err
}

// write does nothing for a ledger that is only in memory.
func (l *ledger) write(one *entry, lasting *sighting) error {
	if l.store == nil {
		return nil
	}
	return l.store.Do(func(db *sql.DB) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // After the commit it does nothing.
		if one != nil {
			_, err = tx.Exec("INSERT INTO loop_rows VALUES (NULL, ?, ?)", l.run, string(schema.Encode(one)))
		}
		if lasting != nil && err == nil {
			_, err = tx.Exec("INSERT INTO finished_rows VALUES (NULL, ?, ?)", l.workflow, string(schema.Encode(lasting)))
		}
		if err != nil {
			return err
		}
		return tx.Commit()
	})
}

// RenameFinishedRows keeps what a workflow's loops have finished under its new name.
func (r *Replays) RenameFinishedRows(old, name string) error {
	return r.Runner.Store.Do(func(db *sql.DB) error {
		_, err := db.Exec("UPDATE finished_rows SET workflow = ? WHERE workflow = ?", strings.ToLower(name), strings.ToLower(old))
		return err
	})
}
