package bulk

import (
	"database/sql"
	"slices"

	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/store"
)

const upgradedKey = "runs-upgraded"

// upgrade takes over, once, the runs that were saved before sent rows were remembered and addresses sealed.
func (s *Bulk) upgrade() error {
	if marks, err := store.All[bool](s.Store, upgradedKey); err != nil || len(marks) > 0 {
		return err
	}
	hadKeys, err := s.Replays.SealPlans()
	if err != nil {
		return err
	}
	for _, h := range s.Runner.OfKind(kindName) {
		b, err := s.loadBatch(h)
		if err != nil {
			continue // Its items are lost, which whoever asks for them is told.
		}
		hadKeys = hadKeys || slices.ContainsFunc(b.Options.Pool, secret.MayHoldKey) || secret.MayHoldKey(b.Caller.Browser.Address)
		if err := b.upgrade(); err != nil {
			return err
		}
	}
	if hadKeys {
		// What was overwritten stays in the file's free pages until then.
		if err := s.Store.Do(func(db *sql.DB) error {
			_, err := db.Exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
			return err
		}); err != nil {
			return err
		}
	}
	return s.Store.Put(upgradedKey, true)
}

func (b *batch) upgrade() (err error) {
	if b.Known, err = b.lastSentRow(); err != nil {
		return err
	}
	encoded, err := b.encodePlan(b.plan)
	if err != nil {
		return err
	}
	return b.transact(func(tx *sql.Tx) error {
		for index, result := range b.results {
			if err := b.remember(tx, index, result); err != nil {
				return err
			}
		}
		_, err := tx.Exec("UPDATE bulks SET plan = ? WHERE run = ?", encoded, b.ID)
		return err
	})
}
