package store

import (
	"bytes"
	"database/sql"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"architect-tool/internal/home"
)

// databases are a home's state and log, with what they have told the person.
type databases struct {
	*testing.T
	dir        home.Dir
	state, log *Store
	told       []string
}

func opened(t *testing.T) *databases {
	d := &databases{T: t, dir: home.Dir(t.TempDir())}
	d.open()
	t.Cleanup(d.close)
	return d
}

func (d *databases) open() {
	d.Helper()
	var err error
	if d.state, d.log, err = OpenBoth(d.dir, func(notice string) { d.told = append(d.told, notice) }); err != nil {
		d.Fatal(err)
	}
}

func (d *databases) close() { _, _ = d.state.Close(), d.log.Close() }

// crash ends as a kill does, with no last copy.
func (d *databases) crash() {
	d.state.mu.Lock()
	d.state.backup.isDue = false
	d.state.mu.Unlock()
	d.close()
}

func (d *databases) put(s *Store, key string, value any) {
	d.Helper()
	if err := s.Put(key, value); err != nil {
		d.Fatal(err)
	}
}

func (d *databases) column(s *Store, query string) string {
	d.Helper()
	var found sql.NullString
	if err := s.Do(func(db *sql.DB) error { return db.QueryRow(query).Scan(&found) }); err != nil {
		d.Fatal(err)
	}
	return found.String
}

func (d *databases) hasKeys(s *Store, want string) {
	d.Helper()
	if got := d.column(s, "SELECT group_concat(key, ' ') FROM state"); got != want {
		d.Errorf("%s has %q, want %q", s.File, got, want)
	}
}

func (d *databases) hasTold(parts ...string) {
	d.Helper()
	if len(d.told) != 1 || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(d.told[0], part) }) {
		d.Errorf("told %q, want one notice with %q", d.told, parts)
	}
}

func garble(path string) error {
	return os.WriteFile(path, []byte("not a database, but a long enough text"), 0o600)
}

var damages = map[string]func(path string) error{
	"header": garble,
	"pages": func(path string) error {
		whole, _ := os.ReadFile(path)
		return os.WriteFile(path, append(whole[:4096], bytes.Repeat([]byte{0xff}, len(whole)-4096)...), 0o600)
	},
	"emptied": func(path string) error { return os.Truncate(path, 0) },
	"gone":    os.Remove,
}

func TestWhatWasSentOutlastsAPowerCut(t *testing.T) {
	const normal, full = "1", "2"
	d := opened(t)
	if got := d.column(d.state, "PRAGMA synchronous"); got != full {
		t.Errorf("the state's commits wait for the disk at level %s", got)
	}
	var during string
	_ = d.log.DoDurably(func(db *sql.DB) error { return db.QueryRow("PRAGMA synchronous").Scan(&during) })
	if after := d.column(d.log, "PRAGMA synchronous"); during != full || after != normal {
		t.Errorf("the log is at level %s for a durable change, and at %s after it", during, after)
	}
}

func TestADamagedLogTakesNoStateWithIt(t *testing.T) {
	d := opened(t)
	d.put(d.state, "standing:order", true)
	d.crash()
	_ = garble(d.dir.Path(Log.File))
	d.open()
	d.hasKeys(d.state, "standing:order")
	d.hasTold("Lost: " + Log.Holds + ". Nothing else")
}

func TestDamagedStateComesBackFromItsCopy(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			d := opened(t)
			d.put(d.state, "standing:order", true)
			d.close()
			if err := damage(d.dir.Path(State.File)); err != nil {
				t.Fatal(err)
			}
			d.open()
			d.hasKeys(d.state, "standing:order")
			d.hasTold("schedules", "Nothing was lost.")
		})
	}
}

func TestACopyFollowsAChangeByItself(t *testing.T) {
	d := opened(t)
	d.state.backup.delay = time.Millisecond
	d.put(d.state, "standing:order", true)
	for until := time.Now().Add(time.Minute); !d.state.backup.exists() && time.Now().Before(until); {
		time.Sleep(time.Millisecond)
	}
	d.crash()
	_ = garble(d.dir.Path(State.File))
	d.open()
	d.hasKeys(d.state, "standing:order")
	d.hasTold("Nothing was lost.")
}

func TestWorkNeverGoesOnFromACopyThatIsBehind(t *testing.T) {
	d := opened(t)
	for id, status := range map[string]string{"resumed": "paused", "untouched": "paused", "rows": "running"} {
		d.put(d.state, "run:"+id, map[string]string{"status": status, "workflow": id})
		d.put(d.state, "plan:"+id, true)
	}
	d.put(d.state, "standing:ended", true)
	d.put(d.state, "standing:kept", true)
	d.state.UpdateCopy()

	d.put(d.state, "run:resumed", map[string]string{"status": "running"})
	d.put(d.state, "standing:ended", nil)
	d.column(d.state, "INSERT INTO outcomes VALUES ('rows', 1, 'sending') RETURNING run")
	d.crash()
	_ = garble(d.dir.Path(State.File))
	d.open()
	d.hasKeys(d.state, "plan:untouched run:untouched standing:kept")
	d.hasTold("a copy made at", "a run of “resumed”", "a run of “rows”", "the schedule and tool setting of “ended”")
}

func TestWithNoUsableCopyAllThatIsLostIsNamed(t *testing.T) {
	d := opened(t)
	d.put(d.state, "standing:order", true)
	d.close()
	_, _ = garble(d.dir.Path(State.File)), damages["pages"](d.dir.Path("backups", State.File))
	d.open()
	d.hasKeys(d.state, "")
	d.hasTold("Lost: " + State.Holds)
}

// withOneFile is a home from when the state was in the log's file.
func withOneFile(t *testing.T) *databases {
	d := &databases{T: t, dir: home.Dir(t.TempDir())}
	old, err := Open(d.dir, Schema{File: Log.File, Migrations: Log.Migrations[:2]}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"counter:ref:", "intent:a", "migration:a 1 ", "run:r1", "session:cli", "standing:order", "trail"} {
		d.put(old, key, true)
	}
	d.column(old, "INSERT INTO bulks VALUES ('r1', 'plan', 'items') RETURNING run")
	d.column(old, "INSERT INTO outcomes VALUES ('r1', 0, 'done') RETURNING run")
	_ = old.Close()
	return d
}

func TestTheStateMovesOutOfTheLogsFile(t *testing.T) {
	d := withOneFile(t)
	d.open()
	d.close()
	_ = garble(d.dir.Path(State.File))
	d.open()
	defer d.close()
	d.hasTold("Nothing was lost.")
	d.hasKeys(d.log, "counter:ref: intent:a session:cli trail")
	d.hasKeys(d.state, "migration:a 1  run:r1 standing:order")
	if got := d.column(d.state, "SELECT items || ' ' || result FROM bulks JOIN outcomes USING (run)"); got != "items done" {
		t.Error(got)
	}
}

func TestStateThatIsDamagedBeforeItMovesIsSaidToBeLost(t *testing.T) {
	d := withOneFile(t)
	_ = damages["pages"](d.dir.Path(Log.File))
	d.open()
	defer d.close()
	d.hasTold(Log.Holds, State.Holds)
}
