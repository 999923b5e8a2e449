package observe

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/internal/home"
	"architect-tool/internal/versioned"
	"architect-tool/schema"
)

const (
	// No task's name starts with a dot.
	unsavedFolder = ".unsaved"
	// draftRest is the least time between two writes, since each key that is typed changes the draft.
	draftRest = 150 * time.Millisecond
)

// unsaved is a demonstration as far as it has come, without its secrets, for when the daemon ends during it.
type unsaved struct {
	Version   int         `json:"version"`
	Session   string      `json:"session"`
	Client    string      `json:"client"`
	Role      action.Role `json:"role"`
	TotalRuns int         `json:"total_runs,omitempty"`
	Driven    bool        `json:"driven,omitempty"`
	Finished  bool        `json:"finished,omitempty"`
	Meta      meta        `json:"meta"`
	Events    []event     `json:"events"`
	Requests  []event     `json:"requests"`
}

func (o *Observer) draftPath(session string) string {
	sum := sha256.Sum256([]byte(session))
	return o.Home.Path("traces", unsavedFolder, fmt.Sprintf("%x.json", sum[:8]))
}

// touch has the draft brought up to date.
func (l *lesson) touch() {
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// keepDraft writes the lesson to the disk as it changes, until it has ended.
func (l *lesson) keepDraft() {
	for isOver := false; !isOver; time.Sleep(draftRest) {
		select {
		case <-l.changed:
		case <-l.ended:
			isOver = true
		}
		if err := l.writeDraft(); err != nil {
			l.observer.Log.Warn("a demonstration would not outlast a restart", "error", err)
		}
	}
}

func (l *lesson) writeDraft() error {
	l.drafting.Lock()
	defer l.drafting.Unlock()
	if current, _ := l.observer.lessons.Load(l.session); current != l {
		return nil
	}
	path, draft := l.observer.draftPath(l.session), l.draft()
	if draft == nil {
		return os.RemoveAll(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return home.WriteFile(path, schema.Encode(draft))
}

// draft is nil while there is nothing to keep. It leaves out the snapshots, which are large, and which no step needs.
func (l *lesson) draft() *unsaved {
	l.mu.Lock()
	if l.status == cancelled || l.trace.EventCount == 0 {
		l.mu.Unlock()
		return nil
	}
	// A password may be half typed. The daemon must not learn that half, which could be an ordinary word.
	hideOwn := l.hide(&policy.Redactor{})
	hide := func(key, text string) string { return hideOwn(key, l.observer.Policy.Hide(text)) }
	described, events, requests := l.trace.meta, slices.Clone(l.trace.events), slices.Clone(l.trace.requests)
	draft := &unsaved{
		Version: formatVersion, Session: l.session, Client: l.caller.Client, Role: l.caller.Role,
		TotalRuns: l.totalRuns, Driven: l.driven, Finished: l.isOver(),
	}
	l.mu.Unlock()
	for i := range events {
		events[i].HTML = ""
	}
	draft.Meta, draft.Events, draft.Requests = hideIn(described, hide), hideIn(events, hide), hideIn(requests, hide)
	return draft
}

// Recover offers again the demonstrations that the last daemon left unsaved.
func (o *Observer) Recover() {
	files, _ := os.ReadDir(o.Home.Path("traces", unsavedFolder)) // With no folder there are none.
	for _, file := range files {
		path := o.Home.Path("traces", unsavedFolder, file.Name())
		if !strings.HasSuffix(path, ".json") {
			_ = os.Remove(path) // A write that was cut short left it.
			continue
		}
		var draft unsaved
		if err := versioned.Read(path, formatVersion, &draft); err != nil {
			o.Log.Warn("an unsaved demonstration cannot be read", "path", path, "error", err)
			continue
		}
		o.lessons.Store(draft.Session, o.lessonOf(draft))
	}
}

func (o *Observer) lessonOf(draft unsaved) *lesson {
	l := o.newLesson(action.Caller{Role: draft.Role, Client: draft.Client}, draft.Session, draft.TotalRuns)
	l.trace, l.driven, l.recovered = trace{draft.Meta, draft.Events, draft.Requests}, draft.Driven, true
	l.release = o.Sessions.Hold(draft.Session, draft.Client)
	if !draft.Finished {
		l.gap("Architect Tool closed before Done was pressed, so the last steps may be missing.")
	}
	l.end(doneReceived)
	return l
}
