package bulk

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/daemon/internal/core/run"
	"architect-tool/schema"
)

// The states of an item. One that is sending may have changed something.
const (
	pending = "pending"
	sending = "sending"
	done    = "done"
	failed  = "failed"
	unknown = "unknown"
	// skipped is for an item that another run has sent.
	skipped = "skipped"
)

const maxListed = 2000

func lineOf(i run.ItemResult) string {
	text := fmt.Sprint("item ", i.Item)
	if i.Row > 0 {
		text += fmt.Sprintf(" (row %d)", i.Row)
	}
	text += " " + cmp.Or(string(i.Code), i.Status)
	if len(i.Outputs) > 0 {
		text += fmt.Sprintf(" %.1000s", schema.Encode(i.Outputs))
	}
	return strings.TrimSpace(fmt.Sprintf("%s %.200s", text, i.Message))
}

// record saves what became of an item. The caller holds the batch's lock.
func (b *batch) record(index int, result run.ItemResult) error {
	result.Item = index + 1
	if result.Status != sending && result.Status != pending {
		b.seq++
		result.Seq = b.seq
	}
	err := b.transact(func(tx *sql.Tx) error { return b.saveOutcome(tx, index, result) })
	// On a full disk an outcome is still known, but nothing is sent.
	if err == nil || result.Status != sending {
		b.note(index, result)
	}
	return err
}

func (b *batch) note(index int, result run.ItemResult) {
	b.count(b.results[index].Status, -1)
	b.count(result.Status, +1)
	b.results[index] = result
}

func (b *batch) count(status string, by int) {
	switch status {
	case done:
		b.tally.Done += by
	case failed:
		b.tally.Failed += by
	case unknown:
		b.tally.Unknown += by
	case skipped:
		b.tally.Skipped += by
	default:
		b.tally.Pending += by
	}
}

func (b *batch) recount() {
	b.tally.Total, b.tally.Pending = len(b.items), len(b.items)-len(b.results)
	b.tally.Done, b.tally.Failed, b.tally.Unknown, b.tally.Skipped = 0, 0, 0, 0
	for _, result := range b.results {
		b.count(result.Status, +1)
	}
}

// resultOf is an item's outcome with what it was given. The caller holds the batch's lock.
func (b *batch) resultOf(index int) run.ItemResult {
	result, it := b.results[index], b.item(index)
	result.Item, result.Row, result.Status = index+1, it.Line, cmp.Or(result.Status, pending)
	result.Script, result.URL, result.Vars = it.Script, it.URL, it.Vars
	return result
}

// unfinished lists the items that are not done. Those that were not begun come last, with the run's own code.
func (b *batch) unfinished(r run.Run) (results []run.ItemResult) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, index := range slices.Sorted(maps.Keys(b.results)) {
		if status := b.results[index].Status; (status == failed || status == unknown) && len(results) < maxListed {
			results = append(results, b.resultOf(index))
		}
	}
	for index := 0; index < len(b.items) && len(results) < maxListed && r.Status != run.Running; index++ {
		if cmp.Or(b.results[index].Status, pending) == pending {
			result := b.resultOf(index)
			result.Code = r.Code
			results = append(results, result)
		}
	}
	return results
}
