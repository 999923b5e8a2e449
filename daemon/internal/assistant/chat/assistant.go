// Package chat is the chat in Studio and in the side panel: it hands the person's message to an
// agent, lends that agent the actions for one turn, and keeps what was said and done.
package chat

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/assistant/model"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

// Parts are what an Assistant works with.
type Parts struct {
	// Life ends with the daemon.
	Life       context.Context
	Home       home.Dir
	Store      *store.Store
	Policy     *policy.Policy
	Sessions   *session.Manager
	Pages      session.Pages
	Runner     *run.Runner
	Models     *model.Models
	Dispatcher *action.Dispatcher
	Events     *events.Hub
	Log        *slog.Logger
	// Tell receives what the person should know.
	Tell func(notice string)
}

// Assistant runs one turn at a time, since all conversations work in the same tabs.
type Assistant struct {
	Parts
	archive  *archive
	previews *lru.Cache[string, engine.Preview]
	// resting holds an agent's program that has been kept for the next turn.
	resting resting
	// lending is held while the person's tabs change hands.
	lending sync.Mutex

	// mu guards latest, and all that changes in a turn and its conversation.
	mu     sync.Mutex
	latest *turn
}

// New starts and reads nothing.
func New(parts Parts) *Assistant {
	a := &Assistant{Parts: parts, archive: &archive{home: parts.Home, tell: parts.Tell, hide: parts.Policy.Hide}}
	a.previews, _ = lru.New[string, engine.Preview](mostPreviews) // The size is above zero.
	return a
}

// Close waits for the turn, which ends with the daemon's life, and ends the agents' programs.
func (a *Assistant) Close() {
	a.mu.Lock()
	latest := a.latest
	a.mu.Unlock()
	if latest != nil {
		latest.cancel(errClosing)
		<-latest.tidied
	}
	a.resting.put(nil)
	a.archive.close()
	if folder, err := a.workPath(); err == nil && latest != nil {
		_ = os.Remove(folder) // It stays if an agent has put something in it.
	}
}

// live is the turn that is going on, or nil. The caller holds the lock.
func (a *Assistant) live() *turn {
	if a.latest == nil || a.latest.isOver {
		return nil
	}
	return a.latest
}

// find is a conversation as it stands. The caller holds the lock.
func (a *Assistant) find(id string) (*conversation, error) {
	if a.latest != nil && a.latest.talk.ID == id && !a.latest.talk.deleted {
		return a.latest.talk, nil
	}
	talk, err := a.archive.load(id)
	if err != nil {
		return nil, err
	}
	if last := talk.parts[len(talk.parts)-1]; last.Kind != kindEnd {
		talk.Link = link{}
		talk.end(Part{Status: failed, Text: errClosing.Message})
		err = a.archive.save(talk)
	}
	return talk, err
}

// workPath is where agents are started. It is empty, so that they find no project's settings in it, and
// outside the home, since they also look in the folders above for such files as .env.
func (a *Assistant) workPath() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, fmt.Sprintf("architect-assistant-%.4x", sha256.Sum256([]byte(a.Home)))), err
}

func (a *Assistant) workFolder() (string, error) {
	folder, err := a.workPath()
	if err != nil {
		return "", err
	}
	return folder, os.MkdirAll(folder, 0o700)
}

const optionsKey = "assistant:options"

type options struct {
	ApproveBrowser bool `json:"approve_browser" doc:"Agents' requests to use a browser action get no card. A site's own permission is still asked for."`
}

func (a *Assistant) options() options {
	saved, _ := store.All[options](a.Store, optionsKey) // What cannot be read approves nothing.
	return append(saved, options{})[0]
}
