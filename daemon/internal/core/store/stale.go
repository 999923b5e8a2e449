package store

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// kinds says what a key is to the person. Work that goes on from an old state could send something twice, and a
// schedule may have been ended, so those are dropped. The rest go back to what the copy has.
var kinds = []struct {
	prefix, words string
	isDropped     bool
}{
	{"standing:", "the schedule and tool setting of “%s”, which you can set again", true},
	{"run:", "%s, so look at the site before you run that again", true},
	{"plan:", "", false},
	{"file:", "", false},
	{"task:", "an AI app's task %s", true},
	{"migration:", "the latest WordPress rollback data of %s", false},
	{"conversation:", "the latest name of the conversation %s", false},
}

// dropStale removes from a restored [State] the work that has changed since the copy was made, and says what is lost.
func dropStale(db *sql.DB, changed []string) (lost []string, err error) {
	if slices.Contains(changed, tables) {
		// The outcomes of items are in a table, so any run that was under way may be further on.
		var running sql.NullString
		query := "SELECT group_concat(key, ' ') FROM state WHERE key GLOB 'run:*' AND value ->> 'status' = 'running'" +
			" AND value ->> 'kind' IS NOT 'task'"
		if err := db.QueryRow(query).Scan(&running); err != nil {
			return nil, err
		}
		changed = slices.Concat(changed, strings.Fields(running.String))
	}
	for _, key := range changed {
		words, err := drop(db, key)
		if err != nil {
			return nil, err
		}
		if words != "" && !slices.Contains(lost, words) {
			lost = append(lost, words)
		}
	}
	_, err = db.Exec(`DELETE FROM bulks WHERE 'run:' || run NOT IN (SELECT key FROM state);
		DELETE FROM outcomes WHERE run NOT IN (SELECT run FROM bulks);
		DELETE FROM state WHERE key GLOB 'plan:*' AND 'run:' || substr(key, 6) NOT IN (SELECT key FROM state)`)
	return lost, err
}

// drop deals with one stale key, and says what is lost with it.
func drop(db *sql.DB, key string) (words string, err error) {
	if key == tables {
		return "which rows of spreadsheets and lists were done after that", nil
	}
	for _, kind := range kinds {
		name, isKind := strings.CutPrefix(key, kind.prefix)
		if !isKind {
			continue
		}
		if kind.prefix == "run:" {
			name = runName(db, key)
		}
		if kind.isDropped {
			_, err = db.Exec("DELETE FROM state WHERE key = ?", key)
		}
		return strings.Replace(kind.words, "%s", strings.TrimSpace(name), 1), err
	}
	return "a choice that you made after that", nil
}

func runName(db *sql.DB, key string) string {
	var kind, workflow sql.NullString
	_ = db.QueryRow("SELECT value ->> 'kind', value ->> 'workflow' FROM state WHERE key = ?", key).Scan(&kind, &workflow) // It may be new.
	switch {
	case kind.String == "task":
		return "an AI app's task " + strings.TrimPrefix(key, "run:")
	case workflow.Valid:
		return fmt.Sprintf("a run of “%s”", workflow.String)
	}
	return "a run from after that"
}
