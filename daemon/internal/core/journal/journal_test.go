package journal

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/home"
)

func open(t *testing.T) *Journal {
	dir := home.Dir(filepath.Join(t.TempDir(), oddName()))
	if err := dir.Ensure(); err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(dir, store.Log, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return Open(db, events.NewHub(), slog.Default(), func(text string) string { return text })
}

func TestTheOldestEntriesGo(t *testing.T) {
	j := open(t)
	j.most = 300
	for range 1050 {
		j.Record(Entry{Action: "click"})
	}
	if kept, err := j.read("true ORDER BY id"); err != nil || len(kept) > 300 || len(kept) < 200 || kept[len(kept)-1].ID != 1050 {
		t.Fatalf("%d entries (%v)", len(kept), err)
	}
}

func TestExportedTextStaysText(t *testing.T) {
	j, path := open(t), filepath.Join(t.TempDir(), "log.csv")
	j.Record(Entry{Client: "=1+1", Target: "a,\"b\"\nc", Site: "100%"})
	j.Record(Entry{Site: "1000"})
	_, err := j.export(t.Context(), &action.Call{}, exportQuery{Output: path, filter: filter{Search: "0%"}})
	if text, _ := os.ReadFile(path); err != nil || !strings.Contains(string(text), ",'=1+1,") || !strings.Contains(string(text), "\"a,\"\"b\"\"\nc\"") || strings.Contains(string(text), ",1000,") {
		t.Fatalf("%v: %s", err, text)
	}
}

// oddName has the signs that mean something in a database's address, as far as the system allows them.
func oddName() string {
	if runtime.GOOS == "windows" {
		return "odd #% name"
	}
	return "odd ?#% name"
}
