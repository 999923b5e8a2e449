package replay

import (
	"cmp"
	"context"
	"maps"
	"time"
	"unicode"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// A type-ahead may offer "Add Bob" where it has no Bob. In any language, it offers the same for a text that no record has.

// decoyFor is such a text, in the shape of a value, so that a field with a mask or a limit takes it.
func decoyFor(value string) string {
	decoy := []rune(value)
	for i, sign := range decoy {
		switch {
		case unicode.IsLetter(sign):
			decoy[i] = rune("qzx"[i%3])
		case sign == '9':
			decoy[i] = '7'
		case unicode.IsDigit(sign):
			decoy[i] = '9'
		}
	}
	return string(decoy)
}

// typing is a step that has typed a text, and left the caret in its field.
type typing struct {
	template any
	params   map[string]any
}

// noteTyping is told of each step that has been sent.
func (p *Player) noteTyping(step workflow.Step, params map[string]any) {
	if step.Action == "type" && setsValue(step) && !isSet(step, "leave") {
		p.typing = &typing{step.Params["text"], params}
	} else if step.Action != "hover" {
		p.typing = nil
	}
}

// hasTyped reports whether the step before typed the value that a target is named by.
func (p *Player) hasTyped(target match.Target) bool {
	return p.typing != nil && p.typing.template == any(target.Name)
}

// searchPastEchoes searches, and where an echo may be what fits, tells the targets of those and searches again.
func (p *Player) searchPastEchoes(ctx context.Context, call *action.Call, step workflow.Step, targets []match.Target) (found, error) {
	best, err := p.search(ctx, call, step.Tab, targets, p.stakes(step))
	if err != nil || !best.MayBeEcho || !p.hasTyped(targets[0]) {
		return best, err
	}
	if err := p.noteEchoes(ctx, call, step.Tab, targets); err != nil {
		return best, err
	}
	return p.search(ctx, call, step.Tab, targets, p.stakes(step))
}

// noteEchoes types a decoy, and then the value again. It tells the targets what the page has made of the decoy.
func (p *Player) noteEchoes(ctx context.Context, call *action.Call, tab int, targets []match.Target) error {
	typed, sought := p.typing.params, p.filled(targets[0])
	sought.Name = decoyFor(sought.Name)
	decoy := maps.Clone(typed)
	decoy["text"] = sought.Name
	var page engine.Survey
	err := call.Step(ctx, "type", decoy).Err()
	if err == nil {
		page, err = p.atRest(ctx, sought.Wanted(), func(use pageUse) error { return p.With(ctx, call, tab, use) })
	}
	// The decoy must not stay, even if the run is being stopped.
	lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), p.Timeout)
	defer cancel()
	if err = cmp.Or(call.Step(lasting, "type", typed).Err(), err); err != nil {
		return err
	}
	for i := range targets {
		targets[i].NoteEchoes(page, sought.Name)
	}
	return nil
}

// atRest surveys a page once it has nothing more to bring. Some pages always have a timer, so that is not awaited for long.
func (p *Player) atRest(ctx context.Context, wanted *engine.Wanted, lend func(pageUse) error) (page engine.Survey, err error) {
	for began := time.Now(); ; {
		err = lend(func(ctx context.Context, in *engine.Page) (err error) {
			page, err = in.Survey(ctx, wanted)
			return err
		})
		isAwaited := page.Working && time.Since(began) < p.Timeout || page.Busy && time.Since(began) < stillFor
		if err != nil || !isAwaited || pause(ctx) != nil {
			return page, cmp.Or(err, ctx.Err())
		}
	}
}

// unlearnEcho keeps a choice of "Add Bob" to this run, or each mistyped name would make a record. It gives the element's new ref.
func (p *Player) unlearnEcho(ctx context.Context, call *action.Call, step workflow.Step, chosen, literal match.Target) (string, error) {
	knowing := []match.Target{chosen}
	if err := p.noteEchoes(ctx, call, step.Tab, knowing); err != nil {
		return "", err
	}
	if knowing[0].IsEcho() {
		p.correction = nil
	}
	return p.find(ctx, call, step, []match.Target{literal}, p.deadline())
}
