package bulk

import (
	"bytes"
	"database/sql"
	"encoding/json"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/schema"
)

// encodePlan is a plan as it is stored, with no key to a browser in the clear.
func (s *Bulk) encodePlan(p plan) (string, error) {
	sealed, err := p.withAddresses(s.Vault.SealAddress)
	return string(schema.Encode(sealed)), err
}

// insert saves a new batch.
func (b *batch) insert() error {
	encoded, err := b.encodePlan(b.plan)
	if err != nil {
		return err
	}
	return b.Store.Do(func(db *sql.DB) error {
		_, err := db.Exec("REPLACE INTO bulks VALUES (?, ?, ?)", b.ID, encoded, b.lines)
		return err
	})
}

// transact makes all of a change, or none.
func (s *Bulk) transact(change func(*sql.Tx) error) error {
	return s.Store.Do(func(db *sql.DB) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // After the commit it does nothing.
		if err := change(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}

// saveResumption saves a changed plan, and that some items are to be done again.
func (b *batch) saveResumption(p plan, again []int) error {
	encoded, err := b.encodePlan(p)
	if err != nil {
		return err
	}
	return b.transact(func(tx *sql.Tx) error {
		for _, index := range again {
			if err := b.saveOutcome(tx, index, run.ItemResult{Item: index + 1, Status: pending}); err != nil {
				return err
			}
		}
		_, err := tx.Exec("UPDATE bulks SET plan = ? WHERE run = ?", encoded, p.ID)
		return err
	})
}

func (b *batch) saveOutcome(tx *sql.Tx, index int, result run.ItemResult) error {
	if _, err := tx.Exec("REPLACE INTO outcomes VALUES (?, ?, ?)", b.ID, index, string(schema.Encode(result))); err != nil {
		return err
	}
	return b.remember(tx, index, result)
}

func (s *Bulk) deleteBatch(id string) {
	_ = s.Store.Do(func(db *sql.DB) error {
		_, err := db.Exec("DELETE FROM bulks WHERE run = ?1; DELETE FROM outcomes WHERE run = ?1", id)
		return err
	})
}

// loadBatch reads a run's items and their results. An item that was sending when they were last at hand is unknown from now on.
func (s *Bulk) loadBatch(h *run.Handle) (*batch, error) {
	var encoded, lines []byte
	var results []run.ItemResult
	err := s.Store.Do(func(db *sql.DB) (err error) {
		if err := db.QueryRow("SELECT plan, items FROM bulks WHERE run = ?", h.ID).Scan(&encoded, &lines); err != nil {
			return err
		}
		results, err = readResults(db, h.ID)
		return err
	})
	var p plan
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		err = decoder.Decode(&p)
	}
	if err != nil {
		return nil, action.Errorf(action.Internal, "The items of that run cannot be read: %v.", err).
			WithHint("Its results file says how far it got.")
	}
	p.followRename(h.Record().Workflow)
	b := s.newBatch(h, p, lines)
	for _, result := range results {
		if result.Status == sending {
			result.Status, result.Code, result.Message = unknown, action.OutcomeUnknown, "The daemon ended after it was sent."
		}
		b.results[result.Item-1], b.seq = result, max(b.seq, result.Seq)
	}
	return b, nil
}

func readResults(db *sql.DB, id string) (results []run.ItemResult, err error) {
	rows, err := db.Query("SELECT result FROM outcomes WHERE run = ?", id)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var encoded []byte
		var result run.ItemResult
		if err := rows.Scan(&encoded); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(encoded, &result); err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, rows.Err()
}
