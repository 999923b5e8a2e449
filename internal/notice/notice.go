// Package notice keeps what happened to the daemon's own files in front of the person, until they have read it.
package notice

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/internal/home"
	"architect-tool/internal/versioned"
)

// They are in a file of their own, since it may be the database that they are about.
const fileName = "notices.json"

const formatVersion = 1

// Notice is one thing that the person should know.
type Notice struct {
	Text string    `json:"text"`
	Time time.Time `json:"time"`
}

type file struct {
	Version int      `json:"version"`
	Notices []Notice `json:"notices"`
}

// Board holds the notices that have not been dismissed.
type Board struct {
	home   home.Dir
	events *events.Hub
	log    *slog.Logger

	mu      sync.Mutex
	notices []Notice
	// untold are the texts that no caller of a role has had yet.
	untold map[action.Role][]string
}

// Open takes up the notices that the last daemon left.
func Open(dir home.Dir, hub *events.Hub, log *slog.Logger) *Board {
	return &Board{home: dir, events: hub, log: log, notices: Read(dir), untold: map[action.Role][]string{}}
}

// Read gives a home's notices, with no daemon.
func Read(dir home.Dir) []Notice {
	var saved file
	_ = versioned.Read(dir.Path(fileName), formatVersion, &saved) // The daemon's log has them too.
	return saved.Notices
}

// Add posts a notice.
func (b *Board) Add(text string) {
	b.log.Warn(text)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, role := range []action.Role{action.Owner, action.Agent} {
		b.untold[role] = append(b.untold[role], text)
	}
	b.notices = append(b.notices, Notice{text, time.Now()})
	_ = b.save() // It still shows for as long as this daemon runs.
}

// All are those that the person has not dismissed.
func (b *Board) All() []Notice {
	b.mu.Lock()
	defer b.mu.Unlock()
	return append([]Notice{}, b.notices...)
}

// Take gives the texts that are new to a role. An agent has them to pass on, and takes none from the person.
func (b *Board) Take(role action.Role) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	texts := b.untold[role]
	delete(b.untold, role)
	if role == action.Agent && texts != nil {
		return slices.Concat([]string{"Tell the person:"}, texts)
	}
	return texts
}

// Actions lets the person dismiss them.
func (b *Board) Actions() []action.Action {
	spec := action.Spec{
		Name: "dismiss_notices", Group: "studio", Effect: action.OwnerOnly, Quiet: true, WhileStopped: true,
		Summary: "Say that the notices of damaged files have been read.",
	}
	return []action.Action{action.New(spec, func(context.Context, *action.Call, action.None) (*action.Done, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.notices = nil
		clear(b.untold)
		return &action.Done{Message: "Dismissed."}, b.save()
	})}
}

func (b *Board) save() error {
	defer b.events.Publish("cards", "", nil)
	data, _ := json.Marshal(file{Version: formatVersion, Notices: b.notices}) // It has only texts and times.
	return home.WriteFile(b.home.Path(fileName), data)
}
