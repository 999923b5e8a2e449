package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// A list that comes only as the answer to its form is compared with how it last came, to any run or demonstration.

// mostTallies is how many lists are kept in mind for one kind of write, such as those of several projects.
const mostTallies = 8

// tallies are those of the lists that the step in hand may bring up, the latest first: from before it was sent, and since.
type tallies struct {
	key           string
	earlier, next []workflow.Tally
	// release lets another run send the same write. It may be nil.
	release func()
}

func tallyKey(caller action.Caller, form string, writes []workflow.Write) string {
	var paths []string
	for _, write := range writes {
		paths = append(paths, write.Path)
	}
	return fmt.Sprintf("tally:%x/", listing.ScopeOf(caller.Browser.Profile, policy.Domain(form), paths))
}

func (r *Replays) talliesAt(key string) ([]workflow.Tally, error) {
	kept, err := store.All[[]workflow.Tally](r.Tallies, key)
	return slices.Concat(kept...), err
}

// withLatest puts a tally in the place of the earlier ones of its form.
func withLatest(earlier []workflow.Tally, now workflow.Tally) []workflow.Tally {
	others := slices.DeleteFunc(slices.Clone(earlier), func(one workflow.Tally) bool { return one.Form == now.Form })
	return slices.Insert(others[:min(len(others), mostTallies-1)], 0, now)
}

// NoteTaught remembers what a demonstration has shown of its site.
func (r *Replays) NoteTaught(caller action.Caller, flow *workflow.Workflow, answers []workflow.Answer) error {
	for _, answer := range answers {
		key := tallyKey(caller, answer.Form, answer.Writes)
		earlier, err := r.talliesAt(key)
		if err = cmp.Or(err, r.Tallies.Put(key, withLatest(earlier, answer.Tally))); err != nil {
			return err
		}
	}
	return r.noteSignIn(caller, flow)
}

// recallLists reads the tallies before a step is sent. Runs take turns at such a step, so that each knows the rows of the others.
func (p *Player) recallLists(ctx context.Context, step workflow.Step) (err error) {
	p.endTurn()
	if p.tallies = (tallies{}); len(step.Outcomes) == 0 || step.Outcomes[0].NewRow == nil {
		return nil
	}
	key := tallyKey(p.Caller, p.before.URL, step.Outcomes[0].Writes)
	if p.tallies.earlier, err = p.replays.talliesAt(key); err != nil {
		return err
	}
	// What may be no list at all holds nobody up, until it has come as one.
	isList := slices.ContainsFunc(p.tallies.earlier, func(one workflow.Tally) bool { return len(one.Rows) > 1 && !one.IsReceipt })
	if p.tallies.key = key; !isList && step.Outcomes[0].NewRow.Doubtful {
		return nil
	}
	found, _ := p.replays.turns.LoadOrStore(key, make(chan struct{}, 1))
	turn := found.(chan struct{})
	select {
	case turn <- struct{}{}:
		p.tallies.release = func() { <-turn }
	case <-ctx.Done():
		return ctx.Err()
	}
	p.tallies.earlier, err = p.replays.talliesAt(key)
	return err
}

// endTurn keeps the step's tally however that has ended, since a write that was in doubt may have been taken.
func (p *Player) endTurn() {
	if p.tallies.key != "" && p.tallies.next != nil {
		if err := p.replays.Tallies.Put(p.tallies.key, p.tallies.next); err != nil {
			p.replays.Log.Warn("a list was not kept in mind", "workflow", p.Flow.Name, "error", err)
		}
	}
	if p.tallies.release != nil {
		p.tallies.release()
	}
	// A step that is checked again later has nothing newer to tell.
	p.tallies = tallies{earlier: p.tallies.earlier}
}

// weighNewRow notes whether such a list proves the write, if the page has one.
func (p *Player) weighNewRow(seen *workflow.Seen, shown workflow.Outcome) {
	values := seen.ValuesOf(cmp.Or(shown.NewRow, &workflow.NewRow{}).Shows)
	if len(values) == 0 {
		return
	}
	found := workflow.ListingOf(seen.Stored.Lists, values)
	if len(found.Own) == 0 && shown.NewRow.Doubtful {
		return
	}
	now := found.Tally(p.before.URL)
	var last *workflow.Tally
	if at := found.Earlier(p.tallies.earlier, now); at >= 0 {
		last = &p.tallies.earlier[at]
		now.IsReceipt = now.Replaces(*last)
	}
	if seen.IsTallied = true; len(found.Own) > 0 {
		p.tallies.next = withLatest(p.tallies.earlier, now)
	}
	isTold := shown.IsToldBy(*seen)
	isNamed := func(value string) bool {
		return workflow.IsTelling(value) && slices.ContainsFunc(seen.Lasting, workflow.Showing(value))
	}
	switch views := p.viewsWith(found.Others(), shown.NewRow.Shows); {
	case isTold && slices.ContainsFunc(values, isNamed):
	case len(views) == 0:
		seen.Unadded = shown.NewRow.Unproved(found, now, last, isTold)
	case !p.heldAll(values) && slices.ContainsFunc(views, func(view string) bool { return !found.HasGained(view, seen.Stored.Lines) }):
		seen.Unadded = fmt.Sprintf("The page shows %.80q no more often than it did before.", values[0])
	}
	seen.IsProved = seen.Unadded == ""
}

// viewsWith are the texts of the earlier pages that had most of a list's rows, at whatever address.
func (p *Player) viewsWith(rows, shows []string) (texts []string) {
	const sampled = 20
	rows = rows[:min(len(rows), sampled)]
	isTyped := slices.ContainsFunc(p.Flow.Steps, func(step workflow.Step) bool {
		return step.Action == "type" && slices.Contains(shows, fmt.Sprint(step.Params["text"]))
	})
	for _, v := range append(slices.Clone(p.views), view{p.before.URL, p.before.Text}) {
		lines := workflow.Lines(v.text)
		lacking := slices.DeleteFunc(slices.Clone(rows), func(row string) bool {
			// A row with nothing but a choice is like an option of the form's.
			cells := workflow.Lines(row)
			return (isTyped || len(cells) > 1) && match.Count(lines, cells) > 0
		})
		if 2*len(lacking) < len(rows) {
			texts = append(texts, v.text)
		}
	}
	return texts
}

// heldAll reports whether the form came with some values, so that nothing had to change.
func (p *Player) heldAll(values []string) bool {
	held := slices.Collect(maps.Values(p.held))
	return !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(held, match.Fold(value)) })
}
