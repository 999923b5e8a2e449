package replay

import (
	"context"
	"errors"
	"fmt"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// Where nothing shows a list to be whole, the run asks once which control leads on, or whether none does.

// noteUnended offers the controls of such a list as candidates. A dry run names them with its count, and so does not pause.
func (p *Player) noteUnended(err error) error {
	unended, isUnended := errors.AsType[listing.UnendedError](err)
	if !isUnended {
		return err
	}
	if p.count.Beside = unended.Names(); p.options.Dry {
		return nil
	}
	for _, control := range unended.Controls[:min(len(unended.Controls), match.MostCandidates)] {
		p.candidates = append(p.candidates, run.Candidate{Ref: control.Ref, Role: control.Role, Name: control.Name})
	}
	return err
}

// learnEnd keeps that none of some controls leads on.
func (p *Player) learnEnd(teacher action.Caller, names []string) {
	p.changeLoop(teacher, "Learned where the list of step %d ends", func(loop *workflow.Loop) {
		loop.NotNext = append(loop.NotNext, names...)
	})
}

// learnPager keeps the control that someone has named as the way on.
func (p *Player) learnPager(ctx context.Context, call *action.Call, told guidance) error {
	met, _, err := p.encounter(ctx, call, p.current().Tab, told.selector, "")
	if err != nil {
		return err
	}
	next, err := pagerSelector(met.Sight)
	if err != nil {
		return unsure("%s", action.AsError(err).Message)
	}
	p.changeLoop(told.teacher, "Learned the way to the next page, for step %d", func(loop *workflow.Loop) { loop.Next = next })
	return nil
}

// changeLoop changes the loop in hand, for this run and in the workflow's file.
func (p *Player) changeLoop(teacher action.Caller, note string, change func(*workflow.Loop)) {
	p.teach(teacher, p.Step-1, func(w *workflow.Workflow) string {
		change(w.Steps[p.Step-1].ForEach)
		return fmt.Sprintf(note, p.Step)
	})
	change(p.current().ForEach)
}

// encounter describes an element that someone has named, and gives its ref.
func (p *Player) encounter(ctx context.Context, call *action.Call, tab int, named, kind string) (
	met engine.Encounter, ref string, err error,
) {
	selector, _ := engine.ParseSelector(named) // resume_run has checked it.
	if err = p.With(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
		met, ref, err = page.Encounter(ctx, selector, kind)
		return err
	}); err != nil {
		return met, "", unsure("The element that was given cannot be used: %s", action.AsError(err).Message)
	}
	return met, ref, nil
}
