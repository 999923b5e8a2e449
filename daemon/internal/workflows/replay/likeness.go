package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// mostRead is how many earlier states of its pages a run keeps, to know a record's text when it comes again.
const mostRead = 8

// noteRead keeps the text of the page before a step.
func (p *Player) noteRead() {
	p.noteView(p.before.Survey)
	if text := p.before.Text; text != "" && !slices.Contains(p.read, text) {
		p.read = append(p.read[max(0, len(p.read)+1-mostRead):], text)
	}
}

// dataWords are those of the run's values and of the rows that it has picked. The examples' may be missing from a wording.
func (p *Player) dataWords() workflow.Data {
	data := workflow.Data{}
	data.Add(p.picked...)
	for _, value := range p.namedValues() {
		data.Add(value.Text)
	}
	for _, variable := range p.Flow.Variables {
		data.Add(variable.Example)
	}
	return data
}

// compare says how what has come of a step differs from each of its good outcomes, or gives "".
func (p *Player) compare(ctx context.Context, page *engine.Page, step workflow.Step, e *evidence, checks []workflow.Check) (string, error) {
	seen := workflow.Seen{
		Text: e.now.Text, News: e.news, Alerts: slices.Concat(e.now.Alerts, e.now.Complaints, e.alerted), Data: p.dataWords(),
		Left: !workflow.IsSamePage(e.before.URL, e.now.URL), MayBeIdle: setsValue(step), PicksRecord: p.picksRecord(step),
		Views: p.viewsOf(e.now.URL), OpensForm: p.Step > 0 && p.Step < len(p.Flow.Steps) && setsValue(p.Flow.Steps[p.Step]),
	}
	seen.IsAtRest, seen.OpensTab = !e.now.Busy, step.Target != nil && step.Target.Role == "tab"
	for _, request := range ownPosts(page.Requests(), p.before.requests) {
		write := seen.Data.WriteTo(request.Method, request.URL, e.before.URL)
		seen.Writes = append(seen.Writes, seen.Data.Answered(write, request.Status, page.Flags(ctx, request)))
		seen.Sent = append(seen.Sent, workflow.NamesIn(request.RequestBody)...)
	}
	lines := workflow.Lines(e.now.Text)
	added, gone := workflow.Difference(workflow.Lines(e.before.Text), lines)
	seen.Gone = gone
	shown := step.Outcomes[0]
	readsRows := slices.ContainsFunc(step.Outcomes, func(good workflow.Outcome) bool { return len(good.Row)+len(good.Proofs) > 0 })
	var data engine.Data
	if len(added) > 0 || readsRows || shown.NewRow != nil {
		var err error
		if data, err = page.Data(ctx); err != nil {
			return "", err
		}
		if seen.Data.Add(data.Dates...); readsRows {
			seen.Picked = p.pickedRow(data)
		}
		rows := workflow.Among(added, workflow.Lines(data.Records))
		known := slices.Concat(rows, workflow.Repeated(added, rows), workflow.Lines(strings.Join(slices.Concat(p.read, seen.Views), "\n")))
		added = workflow.Without(added, workflow.Without(known, seen.Alerts))
	}
	if seen.Held = p.heldByVariable(); p.dataBefore != nil {
		seen.Filled, seen.Signs = p.dataBefore.Filled, seen.Data.NewSigns(p.dataBefore.Signs, data.Signs)
	}
	seen.Stored, seen.ValuesOf = workflow.Stored{Lists: data.Lists(), Lines: lines, Filled: data.Filled}, p.valuesOf
	seen.Lasting = slices.DeleteFunc(seen.Data.WithoutRestated(append(added, e.alerted...), gone), func(line string) bool {
		return seen.Data.Wording(line) == "" || workflow.IsPassing(line)
	})
	if p.weighNewRow(&seen, shown); !seen.IsTallied {
		if seen.Unadded = p.unadded(shown, seen, data.Records); seen.Unadded == "" {
			p.weighValues(&seen, shown, e, checks)
		}
	}
	if slices.ContainsFunc(shown.Proofs, func(proof workflow.Proof) bool { return proof.MayBePaged }) && shown.Told && shown.IsToldBy(seen) {
		seen.MayBeOnAnotherPage, _ = page.IsPaged(ctx) // A list that cannot be read is taken to be whole.
	}
	e.mayBeOnAnotherPage = seen.MayBeOnAnotherPage
	e.data, p.outcome = seen.Data, &ending{seen, page.Requested()}
	if unlike := unlikeAll(step.Outcomes, seen); unlike == "" || p.row() == nil {
		return unlike, nil
	}
	// A list says other things of itself on its last page, and when it is empty.
	var err error
	seen.RowIsDone, err = p.isRowDone(ctx, page)
	return unlikeAll(step.Outcomes, seen), err
}

// valuesOf leaves out what has no words to look for, and secrets, since a reason quotes only the start of a value.
func (p *Player) valuesOf(placeholders []string) (values []string) {
	for _, placeholder := range placeholders {
		value := p.known().Text(placeholder)
		if len(workflow.Gist(value)) > 0 && !workflow.HasPlaceholder(value) && p.replays.Policy.Hide(value) == value {
			values = append(values, value)
		}
	}
	return values
}

// weighValues notes what the run's own values prove, by how they have come and gone.
func (p *Player) weighValues(seen *workflow.Seen, shown workflow.Outcome, e *evidence, checks []workflow.Check) {
	now := p.untold(e.now.Text)
	for _, c := range checks {
		// A refusal may name the value too.
		namesIt := func(line string) bool { return count(engine.Survey{Text: line}, c.Value) > 0 }
		if !c.Data || !e.holds(c) || slices.ContainsFunc(seen.Lasting, namesIt) {
			continue
		}
		isCounted, mayBeOlder := hasGained(now, seen.Views, c.Value), len(seen.Views) > 0 || shown.Landing != nil
		if c.Kind == "text_disappears" {
			isCounted, mayBeOlder = count(e.now, c.Value) < count(e.before, c.Value), false
		}
		seen.IsCounted, seen.IsProved = seen.IsCounted || isCounted, seen.IsProved || isCounted || !mayBeOlder
	}
}

// ownPosts are those after the numbered request, but for the next page's own and for polls.
// Many a site takes its polls at the path of a step's write, with another query, and answers them otherwise.
func ownPosts(all []engine.Request, after int) []engine.Request {
	isPoll := openPolls(all, after)
	posts := slices.DeleteFunc(all, func(r engine.Request) bool { return r.Number <= after || !r.IsPosted() || r.WasHeld() || isPoll(r) })
	pathOf := func(r engine.Request) string { return strings.SplitN(r.URL, "?", 2)[0] }
	return slices.DeleteFunc(slices.Clone(posts), func(r engine.Request) bool {
		return (r.IsUnprompted() || r.IsNextPages()) && slices.ContainsFunc(posts, func(own engine.Request) bool {
			return !own.IsUnprompted() && !own.IsNextPages() && pathOf(own) == pathOf(r) && (own.URL != r.URL || r.IsNextPages())
		})
	})
}

// openPolls tells the posts that still wait for their answers, and that the page had sent alike before the numbered request.
// A site may keep one open at all times, at the very address of a step's write.
func openPolls(all []engine.Request, after int) func(engine.Request) bool {
	shapeOf := func(r engine.Request) string { return r.URL + " " + workflow.Unnumbered(r.RequestBody) }
	earlier := map[string]bool{}
	for _, r := range all {
		if r.Number <= after && r.IsPosted() && r.IsUnprompted() && r.RequestBody != "" {
			earlier[shapeOf(r)] = true
		}
	}
	return func(r engine.Request) bool {
		return r.Pending() && r.IsUnprompted() && len(earlier) > 0 && earlier[shapeOf(r)]
	}
}

// unlikeAll says how what was seen differs from the first of some outcomes, unless it is like any.
func unlikeAll(outcomes []workflow.Outcome, seen workflow.Seen) string {
	if slices.ContainsFunc(outcomes, func(good workflow.Outcome) bool {
		return good.Unlike(seen) == "" || len(good.Echoes) > 0 && good.Echoing(seen.Sent).Unlike(seen) == "" ||
			len(good.Turns) > 0 && good.Turning(seen).Unlike(seen) == ""
	}) {
		return ""
	}
	return outcomes[0].Unlike(seen)
}

// picksRecord reports whether a variable chooses the element of a step, or that of the next.
func (p *Player) picksRecord(step workflow.Step) bool {
	varies := func(step workflow.Step) bool { return step.Target != nil && step.Target.Varies() }
	return varies(step) || p.Step > 0 && p.Step < len(p.Flow.Steps) && varies(p.Flow.Steps[p.Step])
}

// ending is what came of a step, up to the numbered request.
type ending struct {
	workflow.Seen
	requests int
}

// learnOutcome keeps what came of the step in hand, which someone has said is good. If more has been sent since,
// they have put it right by hand, and what was seen was no success.
func (p *Player) learnOutcome(teacher action.Caller) {
	tab := p.engines[p.tabID(p.current().Tab)]
	if p.outcome == nil || len(p.current().Outcomes) == 0 || slices.ContainsFunc(requestsAfter(tab, p.outcome.requests), isPosted) {
		return
	}
	seen := p.outcome.Seen
	for _, lines := range []*[]string{&seen.Lasting, &seen.Picked.States} {
		*lines = slices.DeleteFunc(slices.Clone(*lines), func(line string) bool { return p.replays.Policy.Hide(line) != line })
	}
	good := seen.Outcome()
	shown := p.current().Outcomes[0]
	good.Proofs = slices.DeleteFunc(slices.Clone(shown.Proofs), func(proof workflow.Proof) bool { return proof.Against(seen) != "" })
	if seen.Unadded == "" {
		good.Adds, good.Lengthens, good.NewRow = shown.Adds, shown.Lengthens, shown.NewRow
	}
	p.teach(teacher, p.Step-1, func(w *workflow.Workflow) string {
		w.Steps[p.Step-1].Learn(good)
		return fmt.Sprintf("Learned another way in which step %d ends well", p.Step)
	})
}
