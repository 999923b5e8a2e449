package replay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// Position is where a player stands in its workflow.
type Position struct {
	// Step is the one in hand, from 1, and Sentence that step in plain words.
	Step     int
	Sentence string
	// Sent says that the step may have changed something.
	Sent bool
	// Tabs are the ids of its tabs, by their numbers in the steps.
	Tabs    []string
	Outputs map[string]any
	Nesting
}

// Player plays the steps of a workflow. One goroutine uses it at a time.
type Player struct {
	run.Actor
	Flow   *workflow.Workflow
	Values workflow.Values
	Position
	// Save is given each new position. If it fails, the step that it is for is not begun, or not sent.
	Save func(Position) error
	// Confine is given each tab that the player opens for a look of its own, before it loads anything. It may be nil.
	Confine func(*engine.Page)

	replays *Replays
	// onFailure is told of a step that failed, within the call that plays it. It may be nil.
	onFailure func(context.Context, *action.Call, *Player, workflow.Step, *action.Error)
	// onSight is told when the page is worth a picture.
	onSight func(context.Context, *action.Call, *Player, workflow.Step)
	// around runs each step's action, for whoever wants its reply. It may be nil.
	around  func(ctx context.Context, number int, row, name string, params map[string]any) action.Reply
	options options
	// callees are the workflows that steps run, and callers those that wait for the one in hand.
	callees map[string]*workflow.Workflow
	callers []binding
	// ledger is nil for a run with no loop.
	ledger *ledger
	walks  map[listing.Mark]*walk
	count  run.RowCount
	// insists says that a row which lacks its control is a reason to pause.
	insists bool
	// retired are the tabs that finished rows had opened, and downloads how many the tab had begun before the step in hand.
	retired   []string
	downloads int
	// engines are the tabs as they were, so that a reopened one is not taken for the old.
	engines map[string]*engine.Tab
	// earlierPopups is how many the first tab had opened before the run.
	earlierPopups int
	// pageLost says that what was entered into the page may be gone.
	pageLost bool
	// outdated are the indexes of the steps that entered a value which has been corrected since.
	outdated []int
	// unsent is the number of each tab's last request before the run first sent something.
	unsent map[*engine.Tab]int
	// firstInput is when that was.
	firstInput time.Time
	// sentAt is when the step in hand was sent.
	sentAt time.Time
	// quoted is what the page has said to it, if that was not as it should be.
	quoted      string
	otherAnswer *otherAnswer
	watch       *watch
	opener      *opener
	typing      *typing
	pick        *pick
	// wasPassed says that the step in hand was optional, and not done.
	wasPassed bool
	// bold says that the element of the step in hand was taken on one witness's word.
	bold bool
	// before is the page before the step in hand, and correction what was pointed out for it.
	before     pageState
	correction *correction
	// reply is what the step in hand answered when it was sent.
	reply      action.Reply
	candidates []run.Candidate
	// reworded are the elements that differ from the target that is missing only in their wording.
	reworded []run.Candidate
	// outcome is what came of the step in hand, if nothing is wrong with that but that it is new.
	outcome *ending
	// read are the texts of earlier pages, and picked those of the rows that steps were in.
	read, picked []string
	// views are the pages that it has seen, and told what its writes have brought up on them.
	views     []view
	told      []string
	previewed preview
	tallies   tallies
	// held is what the fields of the form in hand had before they were set, by the numbers of their steps.
	held map[int]string
	// dataBefore is the page's as the step in hand was sent, if that is judged against it.
	dataBefore *engine.Data
}

// correction is an element that someone supplied, to be kept once its step has worked.
type correction struct {
	target  match.Target
	teacher action.Caller
	byModel bool
}

// guidance is what a paused run is told.
type guidance struct {
	selector    string
	retry, skip bool
	// leftOut is why the row in hand is given up.
	leftOut   string
	mayBeDone bool
	// asItIs lets out a write that was held.
	asItIs bool
	// teacher is who named the element, or let a model do so.
	teacher action.Caller
	byModel bool
}

// pageState is a page at one time.
type pageState struct {
	engine.Survey
	// requests is the number of the tab's latest request.
	requests int
}

// NewPlayer makes a player that has no tab yet, and saves nothing.
func (r *Replays) NewPlayer(actor run.Actor, flow *workflow.Workflow) *Player {
	return &Player{
		Actor: actor, Flow: flow, Position: Position{Nesting: newNesting()}, Save: func(Position) error { return nil },
		replays: r, walks: map[listing.Mark]*walk{},
	}
}

// Play runs all steps, in a call that the player's actor performs.
func (p *Player) Play(ctx context.Context, call *action.Call) error {
	p.Step = 1
	return p.play(ctx, call, guidance{})
}

// HasLostPage reports whether a tab was lost and opened again, with what had been entered in it.
func (p *Player) HasLostPage() bool { return p.pageLost }

// given are the run's values, with the texts that its steps have returned.
func (p *Player) given() workflow.Values {
	known := p.rowValues()
	for name, output := range p.Outputs {
		if text, isText := output.(string); isText && p.Flow.Variable(name) == nil {
			known[name] = text
		}
	}
	maps.Copy(known, p.Values)
	return known
}

// known are those as a page has them, which knows a file only by its name.
func (p *Player) known() workflow.Values {
	known := p.given()
	for _, variable := range p.Flow.Variables {
		if path := known[variable.Name]; variable.File && path != "" {
			known[variable.Name] = filepath.Base(path)
		}
	}
	return known
}

func (p *Player) current() workflow.Step { return p.Flow.Steps[max(p.Step-1, 0)] }

func (p *Player) moveTo(index int, sent bool) error {
	p.Step, p.Sentence, p.Sent = index+1, p.sentence(p.Flow.Steps[index]), sent
	return p.Save(p.Position)
}

func (p *Player) setSent(sent bool) error {
	p.Sent = sent
	return p.Save(p.Position)
}

func unsure(format string, args ...any) *action.Error {
	return action.Errorf(action.RunHalted, format, args...)
}

func (p *Player) deadline() time.Time { return time.Now().Add(p.Timeout) }

// play runs the steps from where the player stands.
func (p *Player) play(ctx context.Context, call *action.Call, told guidance) error {
	sent := p.Sent && !told.retry && told.selector == "" && !told.skip && told.leftOut == ""
	if !sent {
		p.correction = nil // It has not worked.
	}
	p.count.Beside = nil
	index, err := p.takeUp(ctx, call, told)
	if told.skip || index != p.Step-1 {
		told = guidance{}
	}
	isPageMeant := index != p.Step-1 && p.namesAddress(p.Step-1)
	for ; err == nil && (index < p.end() || len(p.callers) > 0); sent, told = false, (guidance{}) {
		if err = p.awaitHandBack(ctx, call, index, sent, isPageMeant); err == nil {
			// Asked now, since the step may lead into another workflow's steps.
			isPageMeant = p.namesAddress(index)
			index, err = p.advance(ctx, call, index, sent, told)
		}
	}
	return err
}

// namesAddress reports whether there is a step at the index which opens a page, or waits for one.
func (p *Player) namesAddress(index int) bool {
	return index >= 0 && index < len(p.Flow.Steps) && p.Flow.Steps[index].Params["url"] != nil
}

// awaitHandBack pauses before a step that would act on whatever page the person has left in the tab.
func (p *Player) awaitHandBack(ctx context.Context, call *action.Call, index int, sent, isPageMeant bool) error {
	wasTaken, hasMoved := session.Of(call).AwaitHandBack(ctx, isPageMeant)
	if wasTaken {
		p.outdateLists()
	}
	if !hasMoved || index == len(p.Flow.Steps) || p.Flow.Steps[index].Action == "navigate" || p.Flow.Steps[index].ForEach != nil {
		return nil
	}
	return cmp.Or(p.moveTo(index, sent), error(unsure("The person took the tab over, and handed it back on another page.")))
}

// outdateLists is for when the person may have used the tab.
func (p *Player) outdateLists() {
	for _, w := range p.walks {
		w.isStale, w.hasLeft = true, true
		clear(w.pages)
	}
}

// end is the index at which the run is done. A dry one never gets past its first loop.
func (p *Player) end() int {
	if p.options.Dry {
		return p.Flow.Steps.FirstLoop() + 1
	}
	return len(p.Flow.Steps)
}

// takeUp gives the index of the step with which a run begins, or goes on after a pause.
func (p *Player) takeUp(ctx context.Context, call *action.Call, told guidance) (index int, err error) {
	p.forgetViews(told)
	switch index = p.Step - 1; {
	case told.leftOut != "":
		index, err = p.leaveOut(ctx, call, told.leftOut, told.mayBeDone)
	case told.skip:
		if p.noteActed(); p.Sent {
			p.Firm = index + 1
		}
		index = p.Flow.Steps.Next(index)
	}
	p.outdateLists()
	if err != nil || !p.pageLost {
		return index, err
	}
	p.engines, p.pageLost, p.outdated = nil, false, nil
	index, lost := p.afterLostPage(ctx, call, index)
	if lost {
		_ = p.moveTo(index, false) // It pauses in any case.
		return index, unsure("The page was loaded anew, and what earlier steps entered cannot safely be entered again. " +
			"See that the form is complete before it goes on.")
	}
	return index, nil
}

// advance does the step at an index, and gives the index of the next.
func (p *Player) advance(ctx context.Context, call *action.Call, index int, sent bool, told guidance) (next int, err error) {
	if index == len(p.Flow.Steps) {
		return p.comeBack(), nil
	}
	if step := p.Flow.Steps[index]; step.IsBlock() || step.Calls() {
		return p.steer(ctx, call, index, told)
	}
	if !sent && told.selector == "" {
		if next, err = p.pastSignIn(ctx, call, index); err != nil || next != index {
			return next, err
		}
	}
	mayBeStuck := told.asItIs && p.isUntouched()
	err = p.playStep(ctx, call, index, sent, told)
	if _, lacks := errors.AsType[lack](err); lacks {
		return p.passOver(ctx, call), nil
	}
	if mayBeStuck && p.wasNotOffered(err) {
		if from := p.harmlessWayTo(index); from >= 0 {
			return from, nil
		}
	}
	return p.Flow.Steps.Next(index), err
}

// steer does a step that only says which is next.
func (p *Player) steer(ctx context.Context, call *action.Call, index int, told guidance) (next int, err error) {
	step, holds := p.Flow.Steps[index], false
	if err = cmp.Or(ctx.Err(), p.moveTo(index, false)); err != nil {
		return index, err
	}
	switch {
	case step.ForEach != nil && told.selector != "":
		next, err = index, p.learnPager(ctx, call, told)
	case step.ForEach != nil:
		next, err = p.loop(ctx, call, index)
	case step.If != nil:
		holds, err = p.holds(ctx, call, step)
		next = p.Flow.Steps.Branch(index, holds)
	default:
		err = p.call(index)
	}
	if err != nil && p.onFailure != nil {
		p.onFailure(ctx, call, p, step, action.AsError(err))
	}
	return next, err
}

func (p *Player) playStep(ctx context.Context, call *action.Call, index int, sent bool, told guidance) error {
	if err := p.moveTo(index, sent); err != nil {
		return err
	}
	if err := p.reenter(ctx, call); err != nil {
		return err
	}
	err := p.step(ctx, call, index, sent, told)
	if proposal, exists := p.proposal(ctx, err); exists {
		err = p.step(ctx, call, index, false, proposal)
	}
	if err != nil {
		if _, lacks := errors.AsType[lack](err); p.onFailure != nil && !lacks {
			p.onFailure(ctx, call, p, p.Flow.Steps[index], action.AsError(err))
		}
		return err
	}
	if step := p.Flow.Steps[index]; !p.wasPassed && step.Action != "hover" {
		if p.noteActed(); !p.isRedoable(step) {
			p.Firm = index + 1
		}
	}
	p.learn(index)
	return nil
}

func (p *Player) sentence(step workflow.Step) string {
	shown := p.rowValues()
	for name, value := range p.Values {
		if !p.Flow.Variable(name).Secret {
			shown[name] = value
		}
	}
	// What is typed stays out of the history, as it does out of the journal.
	named := step.With(shown)
	named.Params = step.Params
	return named.Sentence()
}
