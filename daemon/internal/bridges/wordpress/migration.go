package wordpress

import (
	"context"
	"fmt"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/store"
)

const formatVersion = 1

// The states of a migration. Those that end in -ing are saved before the write that they name.
const (
	previewing = "previewing"
	previewed  = "previewed"
	writing    = "publishing"
	published  = "published"
	rolledBack = "rolled_back"
)

// record is what is kept of a post's migration.
type record struct {
	Version int    `json:"version"`
	State   string `json:"state"`
	// Before is the post as it was gathered, and the way back.
	Before snapshot `json:"before"`
	Plan   *plan    `json:"plan"`
	// Template is the one that the migrated post has.
	Template string  `json:"template"`
	Preview  preview `json:"preview"`
	// Blocks is the content that was published.
	Blocks string `json:"blocks,omitempty"`
	// Revision is WordPress's of the post before that, if it keeps one.
	Revision int `json:"revision,omitempty"`
}

// preview is the draft that holds the blocks.
type preview struct {
	// Slug finds it again, also when the answer to its creation was lost.
	Slug string `json:"slug,omitempty"`
	ID   int    `json:"id,omitempty"`
	// Written is a digest of what was put in it, which tells whether anyone has edited it since.
	// It is empty while the draft is being written.
	Written string `json:"written,omitempty"`
}

// job is one of the commands. admit refuses before there is a run.
type job struct {
	admit  func(*migration, context.Context) error
	stages []stage
	// restarts says that after a pause it begins again, since its first stage guards the others.
	restarts bool
}

type stage struct {
	sentence string
	do       func(*migration, context.Context) error
}

// migration is one command's work on one post. It outlasts a pause, and knows how far it has come.
type migration struct {
	*site
	record
	job      job
	id       int
	route    string
	mapping  mapping
	template string

	progress *hub.Progress
	next     int
	// source is the post as it was gathered, with its fields, and draft what is to become of them.
	source snapshot
	fields []*field
	draft  *plan
	// screen is the post's edit screen as it was last read, and editor the one that had the block editor.
	screen editScreen
	editor string
	// judged is the markup that the block editor last saw, with what it said.
	judged    string
	judgments []judgment
	// verified is the markup that was last checked, and verifiedFrom the fingerprint of its source.
	verified, verifiedFrom string
	report                 report
}

func (m *migration) name() string { return fmt.Sprintf("post %d", m.id) }

func (m *migration) key() string { return fmt.Sprintf("migration:%s %d ", m.base, m.id) }

func (m *migration) routeOf(id int) string { return fmt.Sprintf("%s/%d", m.route, id) }

func (m *migration) load() error {
	found, err := store.All[record](m.Store, m.key())
	if m.record = (record{}); len(found) > 0 {
		m.record = found[0]
	}
	if m.Version > formatVersion {
		return action.Errorf(action.BadRequest, "This migration was begun by a newer architect-tool.").WithHint("Update this program.")
	}
	return err
}

func (m *migration) save(state string) error {
	m.Version, m.State = formatVersion, state
	return m.Store.Put(m.key(), m.record)
}

// isLive reports whether the post has had the blocks. After a write that got no answer, the post itself says.
func (m *migration) isLive(now post) bool {
	return m.State == published || m.State == writing && now.Content.Raw == m.Blocks
}

func (m *migration) do(ctx context.Context, call *action.Call, progress *hub.Progress) error {
	m.call, m.progress = call, progress
	err := m.Bridge.Track(ctx, call, m.runStages)
	if failure := action.AsError(err); failure != nil && failure.Code == action.NeedsHuman && m.visit(ctx, m.loginURL()) == nil {
		progress.Tab(m.tab)
	} else {
		m.closeTab(ctx)
	}
	return err
}

func (m *migration) runStages(ctx context.Context) error {
	if _, isBusy := m.busy.LoadOrStore(m.key(), true); isBusy {
		return action.Errorf(action.BadRequest, "Another run is at work on post %d.", m.id).WithHint("Repeat this when it has ended; list_runs shows it.")
	}
	defer m.busy.Delete(m.key())
	// Another run may have moved it on during a pause.
	if err := m.load(); err != nil {
		return err
	}
	if m.job.restarts {
		m.next = 0
	}
	for ; m.next < len(m.job.stages); m.next++ {
		m.progress.Step(m.next+1, m.job.stages[m.next].sentence)
		if err := m.job.stages[m.next].do(m, ctx); err != nil {
			return err
		}
	}
	return nil
}

// isSignedIn asks only while the tab is at the site, since the person may be signing in elsewhere.
func (m *migration) isSignedIn(ctx context.Context, call *action.Call) bool {
	watcher := site{WordPress: m.WordPress, call: call, tab: m.tab, base: m.base}
	var at arrival
	return watcher.script(ctx, "arrival", nil, &at) == nil && sameOrigin(at.URL, m.base) != "" && watcher.signIn(ctx) == nil
}
