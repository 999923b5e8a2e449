package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// A list that comes only as the answer to its form is compared with how it last came, to any run or demonstration.

// tallies are those of the list that the step in hand brings up: from before it was sent, and since.
type tallies struct {
	key       string
	last, now *workflow.Tally
}

func newRowOf(step workflow.Step) *workflow.NewRow {
	if len(step.Outcomes) == 0 {
		return nil
	}
	return step.Outcomes[0].NewRow
}

func tallyKey(caller action.Caller, form string, step workflow.Step) string {
	var paths []string
	for _, write := range step.Outcomes[0].Writes {
		paths = append(paths, write.Path)
	}
	return fmt.Sprintf("tally/%x/", listing.ScopeOf(caller.Browser.Profile, workflow.WithoutCredentials(form), paths))
}

// NoteTaught remembers what a demonstration has shown of its site.
func (r *Replays) NoteTaught(caller action.Caller, flow *workflow.Workflow) error {
	err := r.noteSignIn(caller, flow)
	for _, step := range flow.Steps {
		if row := newRowOf(step); row != nil {
			err = cmp.Or(err, r.Runner.Store.Put(tallyKey(caller, row.Form, step), row.Shown))
		}
	}
	return err
}

// recallList reads the last tally before a step is sent, since another run's may have this one's row later.
func (p *Player) recallList(step workflow.Step) error {
	if p.tallies = (tallies{}); newRowOf(step) == nil {
		return nil
	}
	p.tallies.key = tallyKey(p.Caller, p.before.URL, step)
	last, err := store.All[*workflow.Tally](p.replays.Runner.Store, p.tallies.key)
	p.tallies.last = cmp.Or(last...)
	return err
}

// keepTally does so however the step has ended, since a write that was in doubt may have been taken.
func (p *Player) keepTally() error {
	if p.tallies.key == "" || p.tallies.now == nil {
		return nil
	}
	return p.replays.Runner.Store.Put(p.tallies.key, p.tallies.now)
}

// weighNewRow notes whether such a list proves the write.
func (p *Player) weighNewRow(ctx context.Context, page *engine.Page, seen *workflow.Seen, shown workflow.Outcome) error {
	if shown.NewRow == nil {
		return nil
	}
	var values []string
	for _, placeholder := range shown.NewRow.Shows {
		if value := p.known().Text(placeholder); strings.TrimSpace(value) != "" && !workflow.HasPlaceholder(value) {
			values = append(values, value)
		}
	}
	lists, err := page.Lists(ctx)
	if err != nil || len(values) == 0 {
		return err
	}
	found := workflow.FindAmong(lists, values)
	if len(found.At) > 0 {
		p.tallies.now = found.Tally(p.tallies.last)
	} else if shown.NewRow.Doubtful {
		return nil
	}
	seen.IsTallied = true
	isTold := shown.IsToldBy(*seen)
	namesValue := func(line string) bool {
		return slices.ContainsFunc(values, func(value string) bool { return workflow.IsTelling(value) && workflow.RowShows(line, value) })
	}
	if !isTold || !slices.ContainsFunc(seen.Lasting, namesValue) {
		seen.Unadded = shown.NewRow.Unproved(found, p.tallies.last, isTold)
	}
	seen.IsProved = seen.Unadded == ""
	return nil
}
