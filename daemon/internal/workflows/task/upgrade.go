package task

import (
	"encoding/json"

	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/store"
)

// earlierPrefix begins the keys under which tasks were stored before they were runs.
const earlierPrefix = "task:"

// upgrade makes runs of the tasks of an earlier release.
func (ts *Tasks) upgrade() error {
	stored, err := store.All[json.RawMessage](ts.Store, earlierPrefix)
	if err != nil {
		return err
	}
	for _, encoded := range stored {
		var earlier struct {
			State
			Tabs []string `json:"tabs"`
			Sent bool     `json:"sent"`
		}
		if json.Unmarshal(encoded, &earlier) != nil {
			continue // That release would not have read it either.
		}
		// The rest has the names that progress has.
		record := run.Record{Tabs: earlier.Tabs, State: encoded, Used: earlier.Updated, Run: run.Run{
			ID: earlier.ID, Kind: kindName, Status: run.Running, Session: earlier.Session, Time: earlier.Updated, Halt: run.Halt{Sent: earlier.Sent},
		}}
		switch earlier.Status {
		case "paused":
			record.Conclude(pauseFor(earlier.Pause, earlier.Reason))
		case "done":
			record.Conclude(completion)
		case "cancelled":
			record.Conclude(cancellation)
		}
		if err := ts.Runner.Import(record); err != nil {
			return err
		}
		if err := ts.Store.Put(earlierPrefix+earlier.ID, nil); err != nil {
			return err
		}
	}
	return nil
}
