package store

import (
	"os"

	"architect-tool/internal/home"
)

const (
	keysTable   = `CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;`
	itemsTables = `
	CREATE TABLE bulks (run TEXT PRIMARY KEY, plan TEXT NOT NULL, items BLOB NOT NULL);
	CREATE TABLE outcomes (run TEXT NOT NULL, item INTEGER NOT NULL, result TEXT NOT NULL, PRIMARY KEY (run, item)) WITHOUT ROWID;`
)

// State is what the person set up, and what was sent.
var State = Schema{
	File: "state.db", Precious: true, restored: dropStale,
	Holds: "your schedules, workflows that are tools, runs, tasks, names of ChatGPT conversations and WordPress rollback data",
	Migrations: []string{keysTable + itemsTables + `
	CREATE TABLE sent_rows (
		id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, item INTEGER NOT NULL, workflow TEXT NOT NULL,
		by_name INTEGER NOT NULL, by_place INTEGER NOT NULL, secrets INTEGER NOT NULL, status TEXT NOT NULL,
		UNIQUE (run, item)
	);
	CREATE INDEX sent_rows_by_name ON sent_rows (workflow, by_name);
`, `
	CREATE TABLE loop_rows (id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, row TEXT NOT NULL);
	CREATE INDEX loop_rows_by_run ON loop_rows (run);
	CREATE TABLE finished_rows (id INTEGER PRIMARY KEY AUTOINCREMENT, workflow TEXT NOT NULL, sighting TEXT NOT NULL);
	CREATE INDEX finished_rows_by_workflow ON finished_rows (workflow);
`},
}

// Log is what changes with every action, and can be done without.
var Log = Schema{
	File:  "architect.db",
	Holds: "the list of past activity, the tabs that were open, and the shortcuts that AI apps had learned",
	Migrations: []string{keysTable + `
	CREATE TABLE actions (
		id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
		role TEXT NOT NULL, client TEXT NOT NULL, session TEXT NOT NULL, action TEXT NOT NULL,
		site TEXT NOT NULL, tab TEXT NOT NULL, target TEXT NOT NULL,
		status TEXT NOT NULL, code TEXT NOT NULL, message TEXT NOT NULL,
		parent INTEGER NOT NULL, request_id TEXT NOT NULL
	);
	CREATE INDEX actions_by_request ON actions (session, request_id) WHERE request_id != '';
	CREATE INDEX actions_running ON actions (id) WHERE status = 'running';
`, itemsTables, `
	PRAGMA secure_delete = ON;
	DROP TABLE bulks; DROP TABLE outcomes; DELETE FROM state WHERE NOT ` + isLogKey + `;
	PRAGMA secure_delete = OFF;
`},
}

const isLogKey = `(key GLOB 'session:*' OR key GLOB 'counter:*' OR key GLOB 'intent:*' OR key = 'trail')`

// OpenBoth opens the state and the log.
func OpenBoth(dir home.Dir, tell func(notice string)) (state, log *Store, err error) {
	schema := Log
	if _, err := os.Stat(dir.Path(State.File)); err != nil {
		schema.Holds += ", and " + State.Holds // Until they have moved, they are in the log's file.
	}
	if state, err = Open(dir, State, tell); err != nil {
		return nil, nil, err
	}
	schema.migrating = func(log *Store, version int) error { return moveState(log, version, state) }
	if log, err = Open(dir, schema, tell); err != nil {
		_ = state.Close()
		return nil, nil, err
	}
	log.Holds = Log.Holds
	return state, log, nil
}

// moveState copies the state out of version 2 of the log's file, which held both.
func moveState(log *Store, version int, state *Store) error {
	if version != 2 {
		return nil
	}
	if _, err := log.db.Exec("ATTACH ? AS new", state.path); err != nil {
		return err
	}
	_, err := log.db.Exec(`PRAGMA new.synchronous = FULL;
		INSERT OR IGNORE INTO new.state SELECT * FROM main.state WHERE NOT ` + isLogKey + `;
		INSERT OR IGNORE INTO new.bulks SELECT * FROM main.bulks;
		INSERT OR IGNORE INTO new.outcomes SELECT * FROM main.outcomes;
		DETACH new`)
	if err != nil {
		return err
	}
	log.Holds = Log.Holds
	state.mu.Lock()
	defer state.mu.Unlock()
	state.backup.note(tables)
	return nil
}
