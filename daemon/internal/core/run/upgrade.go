package run

import (
	"database/sql"
	"slices"

	"architect-tool/daemon/internal/core/store"
)

const upgradedKey = "runs-upgraded"

// upgrade takes over, once, the runs that were saved before sent rows were remembered and addresses sealed.
func (r *Runner) upgrade() error {
	if marks, err := store.All[bool](r.Store, upgradedKey); err != nil || len(marks) > 0 {
		return err
	}
	hadKeys, err := r.upgradeReplays()
	if err != nil {
		return err
	}
	for _, j := range r.jobsThat(func(j *job) bool { return j.Total > 0 }) {
		b, err := r.bulkOf(j)
		if err != nil {
			continue // Its items are lost, which whoever asks for them is told.
		}
		hadKeys = hadKeys || slices.ContainsFunc(b.Pace.Pool, mayHoldKey) || mayHoldKey(b.Caller.Browser.Address)
		if err := b.upgrade(); err != nil {
			return err
		}
	}
	if hadKeys {
		// What was overwritten stays in the file's free pages until then.
		if err := r.Store.Do(func(db *sql.DB) error {
			_, err := db.Exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
			return err
		}); err != nil {
			return err
		}
	}
	return r.Store.Put(upgradedKey, true)
}

func (r *Runner) upgradeReplays() (hadKeys bool, err error) {
	plans, err := store.All[plan](r.Store, planPrefix)
	for i := 0; err == nil && i < len(plans); i++ {
		if plans[i].Flow != nil && mayHoldKey(plans[i].Caller.Browser.Address) {
			hadKeys, err = true, r.savePlan(&plans[i])
		}
	}
	return hadKeys, err
}

func (b *bulk) upgrade() (err error) {
	if b.Known, err = b.lastSentRow(); err != nil {
		return err
	}
	plan, err := b.encodePlan(b.bulkPlan)
	if err != nil {
		return err
	}
	return b.transact(func(tx *sql.Tx) error {
		for index, result := range b.results {
			if err := b.remember(tx, index, result); err != nil {
				return err
			}
		}
		_, err := tx.Exec("UPDATE bulks SET plan = ? WHERE run = ?", plan, b.ID)
		return err
	})
}
