// Package journal records every action: when, who, where and how it ended. It never records typed
// text, scripts, or the query of an address.
package journal

import (
	"database/sql"
	"log/slog"
	"net/url"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/store"
)

// MostEntries is how many entries are kept. The oldest go first.
const MostEntries = 200_000

const statusRunning = "running"

// Entry is one action.
type Entry struct {
	ID        int64       `json:"id"`
	Time      time.Time   `json:"time"`
	Duration  int64       `json:"duration_ms"`
	Role      action.Role `json:"role"`
	Client    string      `json:"client"`
	Session   string      `json:"session"`
	Action    string      `json:"action"`
	Site      string      `json:"site,omitempty"`
	Tab       string      `json:"tab,omitempty"`
	Target    string      `json:"target,omitempty"`
	Status    string      `json:"status" enum:"running,ok,error"`
	Code      action.Code `json:"code,omitempty" doc:"With the status ok, FORBIDDEN says that it led to a page which was blocked."`
	Message   string      `json:"message,omitempty"`
	Parent    int64       `json:"parent,omitempty" doc:"The action of which this was a step."`
	RequestID string      `json:"request_id,omitempty"`
}

// Journal implements [action.Journal].
type Journal struct {
	store    *store.Store
	events   *events.Hub
	log      *slog.Logger
	redact   func(string) string
	most     int64
	claims   claims
	contacts contacts
}

// Open marks the actions that a crash cut short. redact removes secrets from a text.
func Open(db *store.Store, hub *events.Hub, log *slog.Logger, redact func(string) string) *Journal {
	j := &Journal{store: db, events: hub, log: log, redact: redact, most: MostEntries}
	err := db.Do(func(db *sql.DB) error {
		_, err := db.Exec("UPDATE actions SET status = 'error', code = ?, message = ? WHERE status = 'running'",
			action.OutcomeUnknown, "The daemon ended while this ran, so whether it took effect is not known.")
		return err
	})
	if err != nil {
		log.Error("interrupted actions could not be marked", "error", err)
	}
	return j
}

// Begin records that a call is about to run. What is needed to stop runs even on a full disk.
func (j *Journal) Begin(call *action.Call) error {
	entry := j.entryOf(call)
	if err := j.write(&entry); err != nil && !call.Spec.WhileStopped {
		return err
	}
	call.ID = entry.ID
	j.events.Publish("action", call.Session, entry)
	return nil
}

// End records how a call ended.
func (j *Journal) End(call *action.Call, reply action.Reply) {
	entry := j.entryOf(call)
	entry.Status, entry.Duration = reply.Status, time.Since(call.Started).Milliseconds()
	if reply.Error != nil {
		entry.Code, entry.Message = reply.Error.Code, j.messageOf(entry, reply.Error)
	}
	if call.Refused != "" {
		entry.noteRefusal(SiteOf(call.Refused), call.Spec.Effect)
	}
	// The news of a lost tab is an outcome too: a repeat must not act on the page that replaced it.
	acted := (call.ID != 0 || call.Tab != "") && (entry.Code != action.ConfirmationRequired || call.Spec.Steps)
	if !acted {
		entry.RequestID = "" // It may be sent again.
	}
	if entry.Role == action.Agent {
		j.noteContact(entry, reply.Error)
	}
	j.Record(entry)
	j.claims.settle(call, reply, acted)
}

// Record adds or updates an entry, and announces it.
func (j *Journal) Record(entry Entry) {
	if err := j.write(&entry); err != nil {
		j.log.Error("an action could not be recorded", "action", entry.Action, "error", err)
	}
	j.events.Publish("action", entry.Session, entry)
}

func (j *Journal) entryOf(call *action.Call) Entry {
	entry := Entry{
		ID: call.ID, Time: call.Started, Role: call.Caller.Role, Client: call.Caller.Client, Session: call.Session, Action: call.Spec.Name,
		Site: SiteOf(call.URL), Tab: call.Tab, Target: j.targetOf(call), Status: statusRunning, RequestID: call.RequestID,
	}
	if call.Parent != nil {
		entry.Parent = call.Parent.ID
	}
	return entry
}

// SiteOf is the host name of an address.
func SiteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

func (j *Journal) write(e *Entry) error {
	do := j.store.Do
	if e.RequestID != "" && e.Status == statusRunning {
		do = j.store.DoDurably // It is all that keeps a repeat of the request from acting again.
	}
	return do(func(db *sql.DB) error {
		id := sql.NullInt64{Int64: e.ID, Valid: e.ID != 0}
		result, err := db.Exec("REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			id, e.Time.UnixMilli(), e.Duration, e.Role, e.Client, e.Session, e.Action, e.Site, e.Tab, e.Target, e.Status, e.Code, e.Message, e.Parent, e.RequestID)
		if err != nil || id.Valid {
			return err
		}
		if e.ID, err = result.LastInsertId(); err == nil && e.ID%100 == 0 {
			_, err = db.Exec("DELETE FROM actions WHERE id <= ?", e.ID-j.most+100)
		}
		return err
	})
}

// read returns the entries that fit a condition, in its order.
func (j *Journal) read(condition string, values ...any) (entries []Entry, err error) {
	err = j.store.Do(func(db *sql.DB) error {
		entries = []Entry{}
		rows, err := db.Query("SELECT * FROM actions WHERE "+condition, values...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var e Entry
			var at int64
			if err := rows.Scan(&e.ID, &at, &e.Duration, &e.Role, &e.Client, &e.Session, &e.Action, &e.Site, &e.Tab, &e.Target, &e.Status, &e.Code, &e.Message, &e.Parent, &e.RequestID); err != nil {
				return err
			}
			e.Time = time.UnixMilli(at)
			entries = append(entries, e)
		}
		return rows.Err()
	})
	return entries, err
}
