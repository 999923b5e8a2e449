package bulk

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/schema"
)

// Resume goes on with what is left, also of a run that has ended.
func (j *job) Resume(_ context.Context, call *action.Call, in run.Resumption) error {
	switch record := j.handle.Record(); {
	case record.Status == run.Running:
		return in.NotPaused(record.Run)
	case record.Status == run.Done:
		return action.Errorf(action.BadRequest, "That run is done already.").WithHint("Start another with dispatch.")
	case in.Selector != "" || in.Point || in.SkipRow || in.Skip && len(in.Items) == 0:
		return action.Errorf(action.BadRequest, "A dispatch takes no element, and skips nothing.").
			WithHint("Run the workflow once by itself to teach it, and then resume this with retry.")
	}
	b, err := j.batch()
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	caller, err := run.ResumedBy(call.Caller, b.Caller)
	if err != nil {
		return err
	}
	for _, number := range in.Items {
		if status := b.results[number-1].Status; status != failed && status != unknown {
			return action.Errorf(action.BadRequest, "Item %d has not failed.", number).WithHint("run_status lists those that have.")
		}
	}
	if in.Skip {
		return j.markDone(b, in.Items)
	}
	if in.Vars, err = b.correct(in); err != nil {
		return err
	}
	b.secrets = j.secrets
	if err := b.accept(caller, in); err != nil {
		return err
	}
	j.secrets = b.secrets
	j.live.Store(b)
	j.handle.Reopen()
	j.launch(b)
	return nil
}

// markDone takes the word of someone who has looked on the site. No other item is begun. The caller holds the batch's lock.
func (j *job) markDone(b *batch, items []int) error {
	b.tally = j.handle.Record().Tally
	b.recount()
	for _, number := range items {
		if err := b.record(number-1, run.ItemResult{Status: done, Sent: true, Message: "It was marked as done."}); err != nil {
			return err
		}
	}
	was := j.handle.Record()
	b.mu.Unlock()
	defer b.mu.Lock()
	b.tally.ResultsFile = b.saveResults()
	j.handle.Reopen()
	return j.handle.Update(func(r *run.Record) {
		if r.Tally, r.Status, r.Ended = b.tally, was.Status, was.Ended; r.Done+r.Skipped == r.Total {
			r.Status = run.Paused
			r.Conclude(run.Outcome{Status: run.Done})
		}
	})
}

// correct changes the values of the one item that is to be done again, and gives the secret ones that are left.
func (b *batch) correct(in run.Resumption) (rest map[string]any, err error) {
	if len(in.Items) != 1 || len(in.Vars) == 0 || len(b.item(in.Items[0]-1).Vars) == 0 {
		return in.Vars, nil
	}
	index, rest := in.Items[0]-1, map[string]any{}
	it := b.item(index)
	for name, value := range in.Vars {
		variable, text := b.Flows[it.Script].Variable(name), strings.TrimSpace(fmt.Sprint(value))
		if variable == nil || variable.Secret || slices.Contains(it.Withheld, variable.Name) || b.Policy.IsSecret(text) {
			rest[name] = value
		} else if text == "" && variable.Default == nil && it.Vars[variable.Name] != "" {
			return nil, action.Errorf(action.BadRequest, "%s needs a value.", cmp.Or(variable.Label, variable.Name)).WithHint("Nothing was changed.")
		} else if it.Vars[variable.Name], err = typed(*variable, variable.Name, text, table.Notation{}); err != nil {
			return nil, err
		}
	}
	items := slices.Clone(b.items)
	items[index] = append(schema.Encode(it), '\n')
	lines := bytes.Join(items, nil)
	if err := b.transact(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE bulks SET items = ?2 WHERE run = ?1; DELETE FROM sent_rows WHERE run = ?1 AND item = ?3", b.ID, lines, index)
		return err
	}); err != nil {
		return nil, err
	}
	b.items, b.lines = items, lines
	return rest, nil
}

// accept takes what a resumption changes, once all of it is saved. The caller holds the batch's lock.
func (b *batch) accept(caller action.Caller, in run.Resumption) error {
	secrets, err := b.secretsWith(in)
	if err != nil {
		return err
	}
	next := b.plan
	next.Caller = caller
	next, err = next.withAddresses(b.Vault.UnsealAddress)
	if err != nil {
		return err
	}
	next.Options.Budget = cmp.Or(max(in.Budget, 0), next.Options.Budget)
	if in.Retry {
		next.Flows = b.refreshedScripts()
	}
	next.Insisted = map[int]bool{}
	maps.Copy(next.Insisted, b.Insisted)
	for _, number := range in.Items {
		next.Insisted[number-1] = true
	}
	var again []int
	for index, result := range b.results {
		if in.Retry && result.Status == failed && !result.Sent || slices.Contains(in.Items, index+1) {
			again = append(again, index)
		}
	}
	if err := b.saveResumption(next, again); err != nil {
		return err
	}
	for _, index := range again {
		b.note(index, run.ItemResult{Item: index + 1, Status: pending})
	}
	b.Caller, b.Options, b.Flows, b.Insisted = next.Caller, next.Options, next.Flows, next.Insisted
	b.secrets, b.left = secrets, -1
	return nil
}

// secretsWith are the items' secret values, with those that a restart had lost. No other value can be changed.
func (b *batch) secretsWith(in run.Resumption) (map[int]workflow.Values, error) {
	secrets := map[int]workflow.Values{}
	for index, values := range b.secrets {
		secrets[index] = maps.Clone(values)
	}
	for name, value := range in.Vars {
		differs := slices.Contains(b.Differing, name)
		if differs && len(in.Items) != 1 {
			return nil, action.Errorf(action.BadRequest, "The items had different values for %s.", name).
				WithHint("Give it for one item at a time, or dispatch the rest anew.")
		}
		taken := false
		for index := range b.items {
			if differs && in.Items[0] != index+1 || !slices.Contains(b.item(index).Withheld, name) {
				continue
			}
			if secrets[index] == nil {
				secrets[index] = workflow.Values{}
			}
			secrets[index][name], taken = fmt.Sprint(value), true
		}
		if !taken {
			return nil, action.Errorf(action.BadRequest, "A dispatch takes back only its secret values, and %.64s is none.", name).
				WithHint("To correct an item, name that one alone in items.")
		}
	}
	return secrets, nil
}

// refreshedScripts are the scripts with what they have learned since the run began, and no other change.
func (b *batch) refreshedScripts() map[string]*workflow.Workflow {
	flows := map[string]*workflow.Workflow{}
	for name, was := range b.Flows {
		flow := *was
		flow.Steps, flows[name] = slices.Clone(was.Steps), &flow
		now, err := b.Library.Load(flow.Name)
		for i := 0; err == nil && len(now.Steps) == len(flow.Steps) && i < len(flow.Steps); i++ {
			if len(now.Steps[i].Learned) > 0 && now.Steps[i].Sentence() == flow.Steps[i].Sentence() {
				flow.Steps[i].Learned, flow.Author = now.Steps[i].Learned, cmp.Or(now.Author, flow.Author)
			}
		}
	}
	return flows
}
