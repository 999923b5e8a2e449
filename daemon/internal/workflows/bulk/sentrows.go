package bulk

import (
	"database/sql"
	"fmt"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/workflow"
)

// The rows that each workflow has sent. They are kept as digests, and outlast the runs that sent them.

// The values of repeat, beside "none".
const repeatUnsure, repeatAll = "unsure", "all"

func describeRepeats(r run.Repeats) string {
	return fmt.Sprintf("Of %s, this workflow has sent some before: %d done already, %d sent with an unknown outcome, and %d new.",
		action.Count(r.Done+r.Unsure+r.New, "item"), r.Done, r.Unsure, r.New)
}

const repeatHint = `Ask the person, and then give the parameter repeat: "none" runs only the new items, ` +
	`"unsure" also those with an unknown outcome, and "all" sends every one again.`

// isTracked reports whether a workflow's rows are remembered. Reading again does no harm, and a task's own steps have no name.
func (s *Bulk) isTracked(flow *workflow.Workflow) bool {
	return !strings.Contains(flow.Name, ":") && flow.ChangesPages(s.Dispatcher.Specs())
}

// sentRow is one sending. It answers for one item, so a row that a file has twice needs two.
type sentRow struct {
	status string
	taken  bool
}

type sentKey struct{ values, secrets int64 }

// anySecrets finds the rows that had secrets for an item that has none. No digest is negative.
const anySecrets = -1

// sentRows are a workflow's, with those that are done first.
type sentRows map[sentKey][]*sentRow

func (s *Bulk) sentRowsOf(name string, upTo int64) (sent sentRows, err error) {
	err = s.Store.Do(func(db *sql.DB) error {
		rows, err := db.Query(`SELECT by_name, by_place, secrets, status FROM sent_rows
			WHERE workflow = ? AND id <= ? AND status != ? ORDER BY status`, strings.ToLower(name), upTo, skipped)
		if err != nil {
			return err
		}
		defer rows.Close()
		for sent = (sentRows{}); rows.Next(); {
			var key rowKey
			var row sentRow
			if err := rows.Scan(&key.byName, &key.byPlace, &key.secrets, &row.status); err != nil {
				return err
			}
			sent.add(key, key.secrets, &row)
			if key.secrets != 0 {
				sent.add(key, anySecrets, &row)
			}
		}
		return rows.Err()
	})
	return sent, err
}

func (s sentRows) add(key rowKey, secrets int64, row *sentRow) {
	for _, at := range []sentKey{{key.byName, secrets}, {key.byPlace, secrets}} {
		s[at] = append(s[at], row)
	}
}

// take gives the status of a sending of these values that no other item has taken, or "".
func (s sentRows) take(key rowKey) string {
	var other int64
	if key.secrets == 0 {
		other = anySecrets
	}
	for _, at := range []sentKey{{key.byName, key.secrets}, {key.byPlace, key.secrets}, {key.byName, other}, {key.byPlace, other}} {
		for len(s[at]) > 0 {
			row := s[at][0]
			s[at] = s[at][1:]
			if !row.taken {
				row.taken = true
				return row.status
			}
		}
	}
	return ""
}

func (s *Bulk) lastSentRow() (id int64, err error) {
	err = s.Store.Do(func(db *sql.DB) error { return db.QueryRow("SELECT coalesce(max(id), 0) FROM sent_rows").Scan(&id) })
	return id, err
}

// recall counts an item among the repeats, and reports whether it is left out.
func (k *loader) recall(flow *workflow.Workflow, it item) (isLeftOut bool, err error) {
	status, err := k.earlierStatus(flow, it)
	switch {
	case err != nil:
		return false, err
	case status == done:
		k.repeats.Done++
	case status == unknown:
		k.repeats.Unsure++
	default:
		k.repeats.New++
		return false, nil
	}
	if k.in.Repeat == "" || k.in.Repeat == repeatAll || k.in.Repeat == repeatUnsure && status == unknown {
		return false, nil
	}
	k.plan.Skipped[k.count] = status
	return true, nil
}

func (k *loader) earlierStatus(flow *workflow.Workflow, it item) (status string, err error) {
	if len(k.sent) == 0 {
		if k.plan.Known, err = k.lastSentRow(); err != nil {
			return "", err
		}
	}
	name := strings.ToLower(flow.Name)
	sent, loaded := k.sent[name]
	if !loaded && k.isTracked(flow) {
		if sent, err = k.sentRowsOf(name, k.plan.Known); err != nil {
			return "", err
		}
	}
	k.sent[name] = sent
	if len(sent) == 0 {
		return "", nil
	}
	if key, ok := keyOf(flow, it); ok {
		return sent.take(key), nil
	}
	return "", nil
}

// skippedAs is the result of an item that is left out, given what became of it before.
func skippedAs(earlier string) run.ItemResult {
	if earlier == done {
		return run.ItemResult{Status: skipped, Message: "An earlier run has done it."}
	}
	return run.ItemResult{Status: skipped, Message: "Another run has sent it, and that run's results say what came of it."}
}

// rowOf is how an item is remembered, if it is. The caller holds the batch's lock.
func (b *batch) rowOf(index int) (name string, key rowKey, ok bool) {
	it := b.item(index)
	if !b.tracked[it.Script] {
		return "", key, false
	}
	flow := b.Flows[it.Script]
	key, ok = keyOf(flow, it)
	return strings.ToLower(flow.Name), key, ok
}

// remember keeps an item among the sent rows for as long as the site may have it.
func (b *batch) remember(tx *sql.Tx, index int, result run.ItemResult) error {
	name, key, ok := b.rowOf(index)
	if !ok {
		return nil
	}
	status := result.Status
	if status != done && status != skipped {
		status = unknown
	}
	if status == unknown && (!result.Sent || result.Refused) {
		_, err := tx.Exec("DELETE FROM sent_rows WHERE run = ? AND item = ?", b.ID, index)
		return err
	}
	_, err := tx.Exec("INSERT INTO sent_rows VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET status = excluded.status",
		b.ID, index, name, key.byName, key.byPlace, key.secrets, status)
	return err
}

// isOvertaken reports whether another run has sent an item's values since this one was checked, as when a file is
// dropped again while its first run is paused. Each such sending answers for one item. The caller holds the batch's lock.
func (b *batch) isOvertaken(index int) (bool, error) {
	name, key, ok := b.rowOf(index)
	if !ok || b.Options.Repeat == repeatAll || b.Insisted[index] {
		return false, nil
	}
	var surplus float64
	err := b.Store.Do(func(db *sql.DB) error {
		return db.QueryRow(`SELECT total(run != ?1 AND status != ?2) - total(run = ?1 AND status = ?2) FROM sent_rows
			WHERE workflow = ?3 AND by_name = ?4 AND id > ?5 AND (?6 IN (secrets, 0) OR secrets = 0)`,
			b.ID, skipped, name, key.byName, b.Known, key.secrets).Scan(&surplus)
	})
	return surplus > 0, err
}

// claim saves that an item is in a state, unless another run has overtaken it: then it is saved as skipped.
// An empty state only asks.
func (b *batch) claim(index int, state run.ItemResult) (isOurs bool, err error) {
	b.claiming.Lock()
	defer b.claiming.Unlock()
	b.mu.Lock()
	defer b.mu.Unlock()
	overtaken, err := b.isOvertaken(index)
	switch {
	case err != nil:
		return false, err
	case overtaken:
		return false, b.record(index, skippedAs(unknown))
	case state.Status == "":
		return true, nil
	}
	return true, b.record(index, state)
}

// RenameSentRows keeps what a workflow has sent with it, under its new name.
func (s *Bulk) RenameSentRows(old, name string) error {
	return s.Store.Do(func(db *sql.DB) error {
		_, err := db.Exec("UPDATE sent_rows SET workflow = ? WHERE workflow = ?", strings.ToLower(name), strings.ToLower(old))
		return err
	})
}
