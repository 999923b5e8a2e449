package replay

import (
	"context"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// How a loop gets to its list, and back to it. A list that was searched or filtered may come back unfiltered, and its other
// rows are not the loop's. So unless its address says all, rows that are new are trusted only if the tab has not left the page.

// readerOf reads the list of a loop, in the row of the loop around it if such lists are in rows.
func (p *Player) readerOf(call *action.Call, w *walk) listing.Reader {
	tab := p.Flow.Steps[w.index].Tab
	read := func(ctx context.Context, use func(*engine.Page, engine.List) error) (list engine.List, err error) {
		err = p.With(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
			if list, err = p.readList(ctx, page, w); err != nil || use == nil {
				return err
			}
			return use(page, list)
		})
		return list, err
	}
	return listing.Reader{
		Call: call, Tab: p.tabID(tab), Read: read, Next: w.loop.Next, NotNext: w.loop.NotNext, Timeout: p.Timeout, Paging: &w.paging,
	}
}

func (p *Player) readList(ctx context.Context, page *engine.Page, w *walk) (engine.List, error) {
	source, err := w.loop.Source(p.known())
	if err != nil {
		return engine.List{}, action.Errorf(action.BadRequest, "Its rows are not a valid selector: %v", err)
	}
	isAround := func(frame Frame) bool { return frame.Index == p.Flow.Steps.LoopAround(w.index) }
	if outer := slices.IndexFunc(p.rows(), isAround); outer >= 0 {
		if source.Within, _, err = p.placeOf(ctx, page, p.rows()[outer]); err != nil {
			return engine.List{}, err
		}
		if source.Within == 0 && w.page.Confined {
			return engine.List{}, nil // The other rows' lists are not this one.
		}
	}
	list, err := page.List(ctx, source)
	for _, row := range list.Rows {
		for i, cell := range row.Cells {
			row.Cells[i].Text, row.Cells[i].Link = p.replays.Policy.Hide(cell.Text), p.replays.Policy.Hide(cell.Link)
		}
	}
	return list, err
}

// gone is the place of a row that its list no longer has.
const gone = -1

// placeOf is where a row in hand is in its list, from 1, with the row as it is now. It is 0 if the page is not the list's.
func (p *Player) placeOf(ctx context.Context, page *engine.Page, frame Frame) (int, *listing.Record, error) {
	w := p.walkAt(frame.Index)
	list, err := p.readList(ctx, page, w)
	if err != nil && action.AsError(err).Code != action.Ambiguous {
		return 0, nil, err
	}
	records := listing.RecordsOf(list)
	if at := w.Find(*frame.Row, records); at >= 0 {
		return at + 1, &records[at], nil
	}
	if w.strangers(records) < len(records) || len(records) > 0 && w.met.IsEmpty() && list.URL == frame.URL {
		return gone, nil, nil
	}
	return 0, nil, nil
}

// reach reads the list's page in hand, or reports that the way there must be gone again.
func (p *Player) reach(ctx context.Context, call *action.Call, w *walk) (bool, error) {
	reader := p.readerOf(call, w)
	switch {
	case w.isLost:
		return false, nil
	case !w.hasArrived:
		return true, p.arrive(ctx, reader, w)
	case !w.isStale:
		return true, nil
	}
	list, err := reader.Read(ctx, nil)
	if err == nil && list.URL != w.page.URL {
		if w.hasLeft, err = true, p.open(ctx, call, w.index, w.page.URL); err == nil {
			list, err = reader.Arrive(ctx)
		}
	} else if err == nil && list.Found && len(list.Rows) == 0 {
		list, err = reader.Arrive(ctx)
	}
	if err != nil || !list.Found || len(list.Rows) == 0 && !p.isBeyondRedoing(w) {
		return false, err
	}
	strangers, hasLeft := w.strangers(listing.RecordsOf(list)), w.hasLeft || list.Document != w.page.Document
	// One may be the row that was done, and one may have moved up from the next page.
	if p.Starts[w.scope] == "" && (strangers > 0 && hasLeft || strangers > 2 && !p.isBeyondRedoing(w)) {
		return false, nil
	}
	return true, p.take(w, list)
}

// arrive reads the first page.
func (p *Player) arrive(ctx context.Context, reader listing.Reader, w *walk) error {
	list, err := reader.Arrive(ctx)
	switch last := p.Last[w.scope]; {
	case err != nil:
		return err
	// Many a list is not drawn at all once its last row has gone.
	case !list.Found && (last.Whole == 0 || last.Above+last.Below != 0):
		return unsure("The list is not on the page, or looks quite different now.").WithHint("If it is only empty, use skip.")
	}
	if p.Starts[w.scope] == "" && p.isAddressed(w.index, list.URL) {
		p.Starts[w.scope] = list.URL
	}
	if list.Found && reader.Next != "" && reader.Next != listing.Scroll {
		if list, err = reader.FirstPage(ctx); err != nil {
			return err
		}
	}
	w.hasArrived = true
	return p.take(w, list)
}

// isAddressed reports whether a list's address is all that led to it: the step before opened it, and none had set a value.
func (p *Player) isAddressed(index int, address string) bool {
	steps := p.Flow.Steps
	way := slices.DeleteFunc(slices.Clone(steps[max(p.approachOf(index), steps.LoopAround(index))+1:index]), func(step workflow.Step) bool {
		return step.SignsIn || step.IsBlock() || step.Returns != ""
	})
	if len(way) == 0 {
		return p.approachOf(index) >= 0 || len(p.Within) == 0
	}
	return p.before.URL != address && !slices.ContainsFunc(way, func(step workflow.Step) bool {
		return step.Action != "click" || commits(step)
	})
}

// isBeyondRedoing reports whether the way to a list cannot be gone again.
func (p *Player) isBeyondRedoing(w *walk) bool {
	from := p.approachOf(w.index)
	if from < 0 && p.row() != nil {
		from = p.row().Index + 1
	}
	return p.Starts[w.scope] == "" && (from < 0 || p.Firm > from)
}

// startOver sets out for the list's first page, and gives the index of the step to do next.
func (p *Player) startOver(ctx context.Context, call *action.Call, w *walk) (int, error) {
	w.hasArrived, w.isLost, w.hasDone, w.mayHaveShifted = false, false, false, false
	w.forgetPages()
	clear(w.shown)
	switch from := p.approachOf(w.index); {
	case p.Starts[w.scope] != "":
		err := p.open(ctx, call, w.index, p.Starts[w.scope])
		w.isLost = err != nil
		return w.index, err
	case p.isBeyondRedoing(w):
		return w.index, unsure("The loop must get back to its list, and the steps that led there cannot safely be done again. " +
			"Bring up the list's first page as it was, and then go on.")
	case from >= 0:
		return from, nil
	}
	outer := p.row().Index
	p.dropRow(ctx, call)
	return outer, nil
}

// open loads an address in a step's tab.
func (p *Player) open(ctx context.Context, call *action.Call, index int, address string) error {
	tab := p.tabID(p.Flow.Steps[index].Tab)
	name, params := "navigate", map[string]any{"url": address}
	// Opening the very same address would only scroll to its fragment.
	if known := p.engines[tab]; known != nil && known.Info().URL == address && strings.Contains(address, "#") {
		name, params = "reload", map[string]any{}
	}
	_, err := listing.Reader{Call: call, Tab: tab}.Step(ctx, name, params)
	return err
}

// isHarmless reports whether a step is known to change nothing on its site, or to be a search or a sign-in.
func isHarmless(step workflow.Step) bool {
	isProved := len(step.Outcomes) > 0 && step.Outcomes[0].Proved
	looks := step.If != nil || slices.Contains([]string{"scroll", "back", "read_page", "get_page_text"}, step.Action)
	return step.Download == nil && (IsRepeatable(step) || looks || step.SignsIn || isProved || step.LeadsOn && !commits(step))
}

// isRedoable also takes a step that has only been seen to fetch something.
func (p *Player) isRedoable(step workflow.Step) bool {
	tab := p.engines[p.tabID(step.Tab)]
	if isHarmless(step) || commits(step) || step.Download != nil || tab == nil {
		return isHarmless(step)
	}
	return tab.Requested() > p.before.requests && !slices.ContainsFunc(requestsAfter(tab, p.before.requests), isPosted)
}

// afterLostPage gives the index to go on with. A row for which nothing has been sent yet is begun again.
func (p *Player) afterLostPage(ctx context.Context, call *action.Call, index int) (to int, lost bool) {
	steps, from := p.Flow.Steps, 0
	if index < len(steps) && steps[index].ForEach != nil {
		p.walkAt(index)
	}
	for _, frame := range p.rows() {
		p.walkAt(frame.Index)
	}
	for _, w := range p.walks {
		w.isLost = true
	}
	if index < len(steps) && steps[index].ForEach != nil {
		return index, false
	}
	if row := p.row(); row != nil {
		if from = row.Index + 1; !slices.ContainsFunc(steps[from:index], func(step workflow.Step) bool { return !isHarmless(step) }) {
			p.dropRow(ctx, call)
			return from - 1, false
		}
	}
	// Steps in a branch that was not taken are never gone back to.
	for i := from; i < min(index, len(steps)); i++ {
		if steps[i].IsBlock() || steps[i].Depth != steps[min(index, len(steps)-1)].Depth ||
			steps[i].InElse != steps[min(index, len(steps)-1)].InElse {
			from = i + 1
		}
	}
	to, lost = Rewind(steps[from:], index-from)
	return from + to, lost
}
