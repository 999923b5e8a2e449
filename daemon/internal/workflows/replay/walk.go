package replay

import (
	"slices"
	"strings"

	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/engine/control"
)

// walk is what a run remembers of a list between rows. None of it is needed after a restart.
type walk struct {
	listing.Knower
	scope listing.Mark
	index int
	loop  *workflow.Loop
	// onlyLeadsOn says that its rows are only the way to other loops, which may have new rows at any time.
	onlyLeadsOn bool
	// page and records are the latest reading of the list's page in hand.
	page    engine.List
	records []listing.Record
	// hasArrived is false until the first page has been read, and isLost says that the tab can no longer be trusted to show it.
	hasArrived, isLost bool
	// isStale says that a step has been done since the reading, and hasLeft that one led to another page.
	isStale, hasLeft bool
	// met are all the rows that it has read, and passed those with nothing to do. pages are those read since a row was done.
	met, passed listing.Set
	// taught has the row that the person changed when they showed the task.
	taught listing.Set
	pages  map[listing.Mark]bool
	// above are the marks of the rows on those pages, and gone those of the rows that left their page when they were done.
	above, gone map[listing.Mark]bool
	// These are about the pass in hand: it has done a row, and the list may have shifted under it.
	hasDone, mayHaveShifted bool
	paging                  listing.Paging
	// shown are the marks that the pass in hand has read, and spent those that rows lost when they were done.
	shown, spent map[listing.Mark]bool
	// growth is how many rows running have each added another.
	growth int
	// lacking are the rows that were passed over for want of a control, unless that was known of them.
	lacking []listing.Record
	// doubtful are those that cannot be told from one that is done, until they are in the ledger.
	doubtful []listing.Record
}

func (p *Player) walkAt(index int) *walk {
	var scope listing.Mark
	if at := slices.IndexFunc(p.rows(), func(frame Frame) bool { return frame.Index == index }); at >= 0 {
		scope = p.rows()[at].Scope
	} else {
		scope = p.scopeOf(index)
	}
	if p.walks[scope] == nil {
		p.walks[scope] = &walk{
			scope: scope, index: index, loop: p.Flow.Steps[index].ForEach, onlyLeadsOn: onlyLeadsOn(p.Flow.Steps, index),
			pages: map[listing.Mark]bool{}, above: map[listing.Mark]bool{}, gone: map[listing.Mark]bool{},
			shown: map[listing.Mark]bool{}, spent: map[listing.Mark]bool{},
		}
		if shown := p.walks[scope].loop.Shown; shown != nil {
			p.walks[scope].taught.Add(*shown)
		}
	}
	return p.walks[scope]
}

func (w *walk) forgetPages() {
	clear(w.pages)
	clear(w.above)
}

// scopeOf sets a list apart by its loop, the address and the values that lead to it, and the row or the call that it belongs to.
func (p *Player) scopeOf(index int) listing.Mark {
	steps := p.Flow.Steps
	earlierLoops := slices.DeleteFunc(slices.Clone(steps[:index]), func(step workflow.Step) bool { return step.ForEach == nil })
	parts := []any{len(earlierLoops)}
	if from := p.approachOf(index); from >= 0 {
		parts = append(parts, steps[from].Params["url"])
	}
	var used []string
	for i, step := range steps[:index] {
		if around := steps.LoopAround(i); around < 0 || steps.End(around) > index {
			used = append(used, step.Uses()...)
		}
	}
	// A date only moves a window over the same list.
	for _, variable := range p.Flow.Variables {
		leadsThere := len(p.callers) > 0 || slices.Contains(used, variable.Name)
		if leadsThere && !variable.Secret && control.ParseMoment(p.Values[variable.Name], nil) == nil {
			parts = append(parts, p.Values[variable.Name])
		}
	}
	for _, frame := range p.Within {
		if frame.Row != nil {
			parts = append(parts, frame.Row.Key())
		}
	}
	if len(p.callers) > 0 {
		parts = append(parts, strings.ToLower(p.Flow.Name))
	}
	return listing.ScopeOf(parts...)
}

// approachOf is the index of the step that opens the way to a loop's list, within the loop around it, or -1.
func (p *Player) approachOf(index int) int {
	steps := p.Flow.Steps
	for from, depth := index-1, steps[index].Depth; from > steps.LoopAround(index); from-- {
		if depth = min(depth, steps[from].Depth); steps[from].Action == "navigate" && steps[from].Depth == depth {
			return from
		}
	}
	return -1
}

// strangers is how many of some rows the walk has not met.
func (w *walk) strangers(records []listing.Record) (n int) {
	for _, record := range records {
		if !w.IsIn(&w.met, record) {
			n++
		}
	}
	return n
}

// take makes a reading the page in hand, and notes what has become of the row that was last finished.
func (p *Player) take(w *walk, list engine.List) error {
	records := listing.RecordsOf(list)
	w.Study(records, p.ledger.own.of(w.scope), p.ledger.earlier.of(w.scope))
	strangers := w.strangers(records)
	for _, record := range records {
		w.met.Alias(record.Exact())
		record.Into(w.shown)
	}
	w.page, w.records, w.isStale, w.hasLeft = list, records, false, false
	p.doubtTwins(w, records, w.gone)
	last, isSought := p.Last[w.scope]
	if !isSought {
		return nil
	}
	at, after := w.Find(last.Record, records), sighting{Scope: w.scope, IsAlias: true}
	if last.HasYielded(records) {
		after.Yields = last.Whole
	} else if at < 0 && slices.ContainsFunc(records, last.WasBeside) {
		w.gone[last.Whole] = true
	}
	if at >= 0 && records[at].Whole != last.Whole {
		after.Print, after.Was, strangers = records[at].Print, last.Whole, strangers-1
	}
	if at < 0 || after.Whole != 0 {
		last.Into(w.spent)
	}
	if w.growth++; strangers <= 0 || at < 0 {
		w.growth = 0
	}
	if w.mayHaveShifted = w.mayHaveShifted || at < 0; at >= 0 || after.Yields != 0 {
		delete(p.Last, w.scope)
	}
	if after.Whole == 0 && after.Yields == 0 {
		return nil
	}
	own := after
	if own.Print = after.Exact(); !last.Lasts {
		return p.ledger.add(&entry{sighting: own}, nil)
	}
	return p.ledger.add(&entry{sighting: own}, &after)
}

// noteAbsences tells later runs what a whole pass has not shown, since a row known only by that could be a new one.
// It is, if the last such row left by the loop's own doing.
func (p *Player) noteAbsences(w *walk) error {
	seen := sighting{Scope: w.scope, IsAlias: true}
	seen.Lapsed = p.ledger.earlier.of(w.scope).Missing(w.shown, p.ledger.own.of(w.scope), &w.taught)
	for mark := range w.spent {
		if !w.shown[mark] {
			seen.Spent = append(seen.Spent, mark)
		}
	}
	if len(seen.Lapsed)+len(seen.Spent) == 0 {
		return nil
	}
	return p.ledger.add(nil, &seen)
}

// leaveOutDoubtful puts in the results the rows that may have been done. They are neither done again nor passed over in silence.
func (p *Player) leaveOutDoubtful(w *walk) error {
	for ; len(w.doubtful) > 0; w.doubtful = w.doubtful[1:] {
		other := listing.Record{Print: listing.Print{Whole: listing.ScopeOf(w.doubtful[0].Whole, "other")}, Cells: w.doubtful[0].Cells}
		if w.IsIn(p.ledger.own.of(w.scope), other) {
			continue
		}
		p.push(Frame{Index: w.index, Row: &other, Scope: w.scope, Headings: w.page.Headings})
		left := p.entryOf(*p.row(), "It cannot be told from a row that was done, so look on the site.")
		p.pop()
		if err := p.ledger.add(left, nil); err != nil {
			return err
		}
	}
	return nil
}

// takeNext makes the next page the one in hand, and learns from what it has in common with those above it.
func (p *Player) takeNext(w *walk, turned listing.Turned) error {
	before := w.records
	for _, record := range before {
		if w.above[record.Whole] = true; record.IsLinked {
			w.above[listing.ScopeOf(record.IDs)] = true
		}
	}
	err := p.take(w, turned.List)
	fresh := turned.Beyond(before, w.records)
	// On a page that has only grown, a row may just have changed.
	isAnother := !turned.Scrolled && !slices.ContainsFunc(w.records, func(record listing.Record) bool { return w.above[record.Whole] })
	for _, record := range fresh {
		if record.IsLinked && isAnother && w.above[listing.ScopeOf(record.IDs)] {
			w.Disown(record.IDs[0])
		}
	}
	p.doubtTwins(w, fresh, w.above)
	return err
}

// doubtTwins notes each row that shows just the same as one that was done and is elsewhere. It may be that very row, moved.
func (p *Player) doubtTwins(w *walk, records []listing.Record, elsewhere map[listing.Mark]bool) {
	for _, record := range records {
		if elsewhere[record.Whole] && w.HasOnlyText(record) && w.IsIn(p.ledger.own.of(w.scope), record) {
			w.doubtful = append(w.doubtful, record)
		}
	}
}

func onlyLeadsOn(steps workflow.Steps, loop int) (hasLoop bool) {
	for i := loop + 1; i < steps.End(loop); i++ {
		if steps[i].ForEach != nil {
			hasLoop, i = true, steps.End(i)-1
		} else if !isHarmless(steps[i]) {
			return false
		}
	}
	return hasLoop
}
