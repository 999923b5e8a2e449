package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// What a run is inside of: the rows in hand of its loops, and the workflows that its steps have called.

// Frame is one of those.
type Frame struct {
	// Index is that of its step, in the workflow around it.
	Index int
	// Outputs and Firm are the player's from before.
	Outputs map[string]any
	Firm    int
	// Row is nil for a call. The rest is about it.
	Row      *listing.Record
	Scope    listing.Mark
	Headings []string
	// URL is that of the page which had it, and Tabs how many the run had then.
	URL  string
	Tabs int
	// Acted says that a step has been done for it, and IsCutShort that a loop in it has left rows undone.
	Acted, IsCutShort bool
}

// Finished is a row that has been entered in the ledger. Lasts says that later runs know of it.
type Finished struct {
	listing.Record
	Lasts bool
}

// Nesting is the part of a position that loops and calls add.
type Nesting struct {
	Within []Frame
	// Firm is the number of the latest step that must not be done again.
	Firm int
	// Starts are the addresses that bring up the first pages of lists, by their scopes.
	Starts map[listing.Mark]string
	// Last has the row that each loop has just finished, until that has been seen again.
	Last map[listing.Mark]Finished
	// Lists belong to those among the outputs.
	Lists map[string]run.List
}

func newNesting() Nesting {
	return Nesting{Starts: map[listing.Mark]string{}, Last: map[listing.Mark]Finished{}, Lists: map[string]run.List{}}
}

// rows are the frames of the workflow in hand, outermost first.
func (p *Player) rows() []Frame {
	first := len(p.Within)
	for first > 0 && p.Within[first-1].Row != nil {
		first--
	}
	return p.Within[first:]
}

// row is the innermost of them, or nil.
func (p *Player) row() *Frame {
	if rows := p.rows(); len(rows) > 0 {
		return &rows[len(rows)-1]
	}
	return nil
}

func (p *Player) loopOf(frame Frame) workflow.Loop { return *p.Flow.Steps[frame.Index].ForEach }

func (p *Player) rowValues() workflow.Values {
	values := workflow.Values{}
	for _, frame := range p.rows() {
		maps.Copy(values, p.loopOf(frame).Values(frame.Headings, *frame.Row))
	}
	return values
}

func (p *Player) push(frame Frame) {
	frame.Outputs, frame.Firm = maps.Clone(p.Outputs), p.Firm
	p.Within = append(p.Within, frame)
}

func (p *Player) pop() Frame {
	frame := p.Within[len(p.Within)-1]
	p.Within, p.Outputs, p.Firm = p.Within[:len(p.Within)-1], frame.Outputs, frame.Firm
	return frame
}

func (p *Player) output(name string, value any) {
	if p.Outputs == nil {
		p.Outputs = map[string]any{}
	}
	p.Outputs[name] = value
}

// binding is a workflow with the values of one run of it.
type binding struct {
	flow   *workflow.Workflow
	values workflow.Values
}

// outermost is the run's own workflow.
func (p *Player) outermost() binding {
	return append(slices.Clone(p.callers), binding{p.Flow, p.Values})[0]
}

// outermostStep is the number of the step in hand there.
func (at Position) outermostStep() int {
	if call := slices.IndexFunc(at.Within, func(frame Frame) bool { return frame.Row == nil }); call >= 0 {
		return at.Within[call].Index + 1
	}
	return at.Step
}

// call goes into the workflow that a step runs.
func (p *Player) call(index int) error {
	if err := p.errUnread(p.Flow.Steps[index]); err != nil {
		return err
	}
	callee, err := p.bind(index)
	if err == nil {
		p.push(Frame{Index: index})
		p.enter(callee)
		p.Outputs, p.Firm = nil, 0
	}
	return err
}

func (p *Player) bind(index int) (binding, error) {
	step, known := p.Flow.Steps[index], p.given()
	callee, given := p.callees[step.Callee()], map[string]any{}
	for name, template := range step.Arguments() {
		value := known.Text(fmt.Sprint(template))
		// A secret that was not given is a stored one, which the other workflow asks for by its own name.
		if variable := callee.Variable(name); !variable.Secret || !workflow.HasPlaceholder(value) {
			given[name] = value
		}
	}
	values, err := callee.Resolve(given, p.replays.Vault.Stored)
	return binding{callee, values}, err
}

func (p *Player) enter(callee binding) {
	p.callers = append(p.callers, binding{p.Flow, p.Values})
	p.Flow, p.Values = callee.flow, callee.values
}

// comeBack ends a call, and gives the index to go on with. What the other workflow returned is the caller's now.
func (p *Player) comeBack() int {
	returned, isFirm, caller := p.Outputs, p.Firm > 0, p.callers[len(p.callers)-1]
	index := p.pop().Index
	p.Flow, p.Values, p.callers = caller.flow, caller.values, p.callers[:len(p.callers)-1]
	for name, value := range returned {
		if wanted := p.Flow.Steps[index].Returns; len(returned) == 1 {
			name = cmp.Or(wanted, name)
		}
		p.output(name, value)
	}
	if isFirm {
		p.Firm = index + 1
	}
	p.noteActed()
	return p.Flow.Steps.Next(index)
}

// rebind gives the run's own workflow some values, and goes into the calls that it stands in again.
func (p *Player) rebind(values workflow.Values) {
	frames, outputs := p.Within, p.Outputs
	p.Flow, p.Values, p.callers = p.outermost().flow, values, nil
	for i, frame := range frames {
		if p.Within, p.Outputs = frames[:i], frame.Outputs; frame.Row == nil {
			callee, _ := p.bind(frame.Index) // What a restart has lost is asked for when the run is resumed.
			p.enter(callee)
		}
	}
	p.Within, p.Outputs = frames, outputs
}

// holds judges the condition of a step, on the page as it stands once it is at rest.
func (p *Player) holds(ctx context.Context, call *action.Call, step workflow.Step) (bool, error) {
	if err := p.errUnread(step); err != nil {
		return false, err
	}
	check := p.known().Check(*step.If)
	if check.Compares() {
		holds, err := check.Compare(p.notationsOf(*step.If))
		if err != nil {
			return false, unsure("It cannot tell whether that is so: %v.", err)
		}
		return holds, nil
	}
	e := &evidence{counts: map[string]int{}}
	for wait := p.patience(p.deadline()); ; {
		if err := p.gather(ctx, call, step, e, []workflow.Check{check}); err != nil {
			return false, err
		}
		if !e.now.Busy || !wait.wait(ctx, e.now) {
			break
		}
	}
	if err := cmp.Or(ctx.Err(), WallOf(e.now, step), p.countInRow(ctx, call, step, check, e)); err != nil {
		return false, err
	}
	return e.holds(check), nil
}

// countInRow has a condition's selector count only in the row in hand, if it is one for rows.
func (p *Player) countInRow(ctx context.Context, call *action.Call, step workflow.Step, check workflow.Check, e *evidence) error {
	if !strings.HasPrefix(check.Kind, "locator_") {
		return nil
	}
	ref, err := p.refInRow(ctx, call, step, check.Value)
	switch failure := action.AsError(err); {
	case failure == nil && ref != "":
		return p.With(ctx, call, step.Tab, func(ctx context.Context, page *engine.Page) (err error) {
			e.counts[check.Value], err = page.CountVisible(ctx, ref)
			return err
		})
	case failure != nil && failure.Code == action.NotFound:
		e.counts[check.Value] = 0
	case failure != nil && failure.Code != action.Ambiguous:
		return err
	}
	return nil
}

// notationsOf takes a value that stands in the workflow to be written like what it is compared with.
func (p *Player) notationsOf(check workflow.Check) workflow.Notations {
	of := p.notationOf(check.Of)
	if !workflow.HasPlaceholder(check.Value) {
		return workflow.Notations{Of: of, Value: of}
	}
	value := p.notationOf(check.Value)
	value.DecimalComma = value.DecimalComma || of.DecimalComma
	return workflow.Notations{Of: of, Value: value}
}

// notationOf is that of the column which a template is a cell of, on the page of the row in hand.
// One of the run's own values may be written as the site writes, or as programs do.
func (p *Player) notationOf(template string) (notation table.Notation) {
	for _, frame := range p.rows() {
		if w := p.walks[frame.Scope]; w != nil {
			for _, record := range w.records {
				notation.See(w.loop.Values(frame.Headings, record).Text(template))
			}
			notation = notation.WithMark(w.page.DecimalMark)
		}
	}
	if p.Values.Text(template) != template {
		return table.Notation{DecimalPoint: true, DecimalComma: notation.DecimalComma}
	}
	return notation
}
