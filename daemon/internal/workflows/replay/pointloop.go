package replay

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/schema"
)

// The person corrects a loop by pointing at a row of the right list, or at the way to its next page.

type pointInput struct {
	workflow.Named
	Step int    `json:"step" doc:"The loop, from 1."`
	At   string `json:"at" enum:"rows,next"`
}

func (pointInput) Waits() time.Duration { return action.MaxTimeout }

func (r *Replays) pointLoop(ctx context.Context, call *action.Call, in pointInput) (*action.Done, error) {
	call.Target = in.Name
	tab := session.Of(call).CurrentTab()
	session.Of(call).Yield()
	actor := run.Actor{Dispatcher: r.Dispatcher, Caller: call.Caller, Session: call.Session, Timeout: action.DefaultTimeout}
	text := map[string]string{"rows": "Click one of the rows.", "next": "Click what leads to the next page."}[in.At]
	ref := r.askToPoint(ctx, actor, tab, engine.Banner{Text: text, Buttons: [][2]string{{"cancel", "Cancel"}}, Picking: "control"})
	pointed, err := engine.ParseSelector(ref)
	if err != nil {
		return nil, action.Errorf(action.NotFound, "Nothing was pointed at, so the loop is as it was.")
	}
	var met engine.Encounter
	if err := r.Pages.Look(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
		met, _, err = page.Encounter(ctx, pointed, "")
		return err
	}); err != nil {
		return nil, err
	}
	_, err = r.Library.Edit(in.Name, func(w *workflow.Workflow) (string, error) {
		if in.Step < 1 || in.Step > len(w.Steps) || w.Steps[in.Step-1].ForEach == nil {
			return "", action.Errorf(action.BadRequest, "Step %d of %s is no loop.", in.Step, w.Name)
		}
		return correctLoop(w.Steps[in.Step-1].ForEach, in, met.Sight)
	})
	return &action.Done{Message: "The loop is corrected."}, err
}

func correctLoop(loop *workflow.Loop, in pointInput, pointed engine.Sight) (note string, err error) {
	if in.At == "next" {
		loop.Next, err = pagerSelector(pointed)
		return fmt.Sprintf("Pointed at the way to the next page, for step %d", in.Step), err
	}
	if pointed.Row == nil {
		return "", action.Errorf(action.BadRequest, "That is no row of a list.").WithHint("Click a link or a text in one of the rows.")
	}
	loop.Rows, loop.Columns = schema.Encode(pointed.Row.List), loop.CellNames(pointed.Row.Headings, len(pointed.Row.Cells))
	return fmt.Sprintf("Pointed at the rows for step %d", in.Step), nil
}

// pagerSelector leaves numbered pages to be found, since the next has another number each time.
func pagerSelector(s engine.Sight) (string, error) {
	attribute := func(name, operator, value string) string {
		return fmt.Sprintf("[%s%s%s]", name, operator, strconv.Quote(value))
	}
	switch hasRole := s.Role == "link" || s.Role == "button"; {
	case s.Name != "" && !strings.ContainsFunc(s.Name, func(r rune) bool { return !unicode.IsDigit(r) }):
		return listing.Auto, nil
	case s.Name != "" && hasRole:
		return "role=" + s.Role + attribute("name", "=", s.Name), nil
	case s.Name != "":
		return "text=" + strconv.Quote(s.Name), nil
	case s.Looks.ID != "":
		return attribute("id", "=", s.Looks.ID), nil
	case len(s.Looks.Marks) > 0:
		return attribute("class", "*=", s.Looks.Marks[0]), nil
	}
	return "", action.Errorf(action.BadRequest, "Nothing tells that control from the others, so it would not be found again.")
}
