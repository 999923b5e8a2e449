package forms

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/pages/browse"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

const (
	// mostRounds bounds the looks at one page, each of which may show fields that an answer has brought up.
	mostRounds = 8
	mostPages  = 100
	// turnWait is how long a page may take to turn, and ownTurnWait how long a choice may take to turn it.
	turnWait    = 5 * time.Second
	ownTurnWait = 1500 * time.Millisecond
)

type autofillInput struct {
	Submit   bool   `json:"submit,omitempty" doc:"Then send the form, unless a required field is left."`
	Selector string `json:"selector,omitempty" doc:"Fill only what is within this." alias:"ref,form"`
	browse.OnPage
}

// filling is one call of autofill.
type filling struct {
	*Forms
	call    *action.Call
	in      autofillInput
	answers []*answer
	advice  advice
	earlier map[string]bool
	result  autofillResult
	// main is the form of the latest page that is to be sent.
	main mainForm
	// address is the page's at the latest look.
	address string
	// moved says that a step made the page load anew, and strayed that the form was then gone.
	moved, strayed bool
}

func (f *Forms) autofill(ctx context.Context, call *action.Call, in autofillInput) (*autofillResult, error) {
	answers, err := f.answers()
	if err != nil {
		return nil, err
	}
	job := &filling{Forms: f, call: call, in: in, answers: answers, earlier: map[string]bool{}, result: autofillResult{Filled: []Filled{}, Left: []Left{}}}
	job.advice = advice{asked: map[string]bool{}, given: map[*answer]bool{}}
	if len(answers) == 0 {
		call.Note("There are no answers yet. The person adds them under Answers in Studio, or in %s.", f.Home.Path(answersFile))
	}
	if err = job.fillPages(ctx); err == nil && in.Submit {
		err = job.submit(ctx)
	}
	if err != nil && len(job.result.Filled)+len(job.result.Left) == 0 {
		return nil, err
	}
	return &job.result, err
}

func (f *filling) step(ctx context.Context, name string, params map[string]any) action.Reply {
	params["tab"] = f.call.Tab
	return f.call.Step(ctx, name, params)
}

func (f *filling) look(ctx context.Context) (page engine.Forms, err error) {
	err = f.Browse.Look(ctx, f.call, f.call.Tab, func(ctx context.Context, p *engine.Page) error {
		page, err = f.read(ctx, p, f.in.Selector)
		f.address, _, _ = strings.Cut(p.Info().URL, "#")
		return err
	})
	return page, err
}

// identity tells a page of a form from the next.
func identity(page engine.Forms) string {
	var labels []string
	for _, form := range page.Forms {
		for _, field := range form.Fields {
			labels = append(labels, field.Section+field.Label)
		}
	}
	return strings.Join(labels, "\n")
}

// awaitTurn looks until the page is another one with fields, or complains. One without fields must last out the time.
func (f *filling) awaitTurn(ctx context.Context, from engine.Forms, most time.Duration) (page engine.Forms, turned bool, err error) {
	for until := time.Now().Add(most); ; {
		page, err = f.look(ctx)
		turned = identity(page) != identity(from) || len(page.Forms) == 0 && page.Next != from.Next
		if err != nil || turned && len(page.Forms) > 0 || page.Complaint != "" || time.Now().After(until) {
			return page, turned, err
		}
		select {
		case <-ctx.Done():
			return page, false, ctx.Err()
		case <-time.After(40 * time.Millisecond):
		}
	}
}

func (f *filling) fillPages(ctx context.Context) error {
	page, err := f.look(ctx)
	if err == nil && len(page.Forms) == 0 && page.Next == "" {
		return action.Errorf(action.NotFound, "The page shows no form.").WithHint("Open the form first.")
	}
	for n := 0; err == nil && n < mostPages; n++ {
		turned := false
		if page, turned, err = f.fillPage(ctx, page); turned || err != nil {
			continue
		}
		if f.result.MorePages = page.MorePages; !page.MorePages {
			return nil
		}
		if len(f.main.missing) > 0 || page.Next == "" {
			f.result.ending = "The form has more pages. Answer what this one needs, then call autofill again."
			return nil
		}
		if err = f.step(ctx, "click", map[string]any{"selector": page.Next}).Err(); err == nil {
			page, turned, err = f.awaitTurn(ctx, page, turnWait)
		}
		if err == nil && !turned {
			f.result.ending = strings.TrimSuffix(fmt.Sprintf("The form did not go on to its next page. It says: %q", page.Complaint), ` It says: ""`)
			return nil
		}
	}
	if err == nil {
		f.result.MorePages, f.result.ending = true, fmt.Sprintf("It stopped after %d pages. Call autofill again to go on.", mostPages)
	}
	return err
}

// fillPage fills a page, and again as long as that brings up more. turned says that a choice led to the next page.
func (f *filling) fillPage(ctx context.Context, page engine.Forms) (now engine.Forms, turned bool, err error) {
	var tried, decisions []*decision
	for round := 0; ; round++ {
		decisions = decide(page, f.answers, f.earlier)
		f.placeSecrets(decisions)
		if round == mostRounds {
			break
		}
		tried = slices.DeleteFunc(tried, func(d *decision) bool { return d.hasNewOptions(find(decisions, d)) })
		untried := slices.DeleteFunc(slices.Clone(decisions), func(d *decision) bool { return find(tried, d) != nil })
		due := withInputs(untried)
		if len(due) == 0 {
			f.consult(ctx, untried)
			due = withInputs(untried)
		}
		if len(due) == 0 {
			break
		}
		from := f.address
		f.moved = false
		err = f.enter(ctx, due)
		// A field that was drawn anew under the attempt is tried again.
		tried = append(tried, slices.DeleteFunc(slices.Clone(due), func(d *decision) bool { return d.reason == redrawn })...)
		if err != nil {
			// Some fields may have been set before it broke off.
			if now, unread := f.look(ctx); unread == nil {
				decisions = decide(now, f.answers, f.earlier)
			}
			break
		}
		if slices.ContainsFunc(due, func(d *decision) bool { return d.Clicks && d.Type == "radio" && d.reason == "" }) {
			now, turned, err = f.awaitTurn(ctx, page, ownTurnWait)
		} else {
			now, err = f.look(ctx)
		}
		wentElsewhere := !page.MorePages && (f.moved || f.address != from)
		if turned || err != nil || wentElsewhere && f.hasStrayed(now, due) {
			break
		}
		if page, err = f.takeBackRefused(ctx, now, due); err != nil {
			break
		}
	}
	f.record(decisions, tried, turned || err != nil || f.strayed)
	if turned {
		return now, true, err
	}
	return page, false, err
}

// takeBackRefused empties the fields whose own rule the answer breaks, and gives the page as it then is.
func (f *filling) takeBackRefused(ctx context.Context, page engine.Forms, entered []*decision) (engine.Forms, error) {
	isChanged := false
	for _, now := range decide(page, nil, nil) {
		attempt := find(entered, now)
		if now.Invalid == "" || attempt == nil || attempt.reason != "" {
			continue
		}
		if f.step(ctx, "type", map[string]any{"selector": now.Ref, "text": ""}).Error == nil {
			attempt.reason = fmt.Sprintf("The answer breaks its rule, and was taken out again: %q", now.Invalid)
			attempt.isRefused, isChanged = true, true
		}
	}
	if !isChanged {
		return page, nil
	}
	return f.look(ctx)
}

// hasStrayed tells of a page that went elsewhere as it was filled. If it came back with the same fields, the work goes on.
func (f *filling) hasStrayed(now engine.Forms, entered []*decision) bool {
	address, _, _ := strings.Cut(f.address, "?")
	shown := decide(now, nil, nil)
	f.strayed = slices.ContainsFunc(entered, func(d *decision) bool { return find(shown, d) == nil })
	f.result.mayBeSent = true
	f.result.ending = fmt.Sprintf("No button was pressed, but the page went to %s by itself as it was filled, and may have sent what it had.", address)
	return f.strayed
}

// hasNewOptions reports whether a list is open to be answered with other options than it had, as states are once a country is chosen.
func (d *decision) hasNewOptions(now *decision) bool {
	isSame := func(a, b engine.FormOption) bool { return a.Label == b.Label }
	return now != nil && d.Type == "select" && len(now.inputs) > 0 && len(now.Options) > 0 && !slices.EqualFunc(d.Options, now.Options, isSame)
}

func find(among []*decision, like *decision) *decision {
	if at := slices.IndexFunc(among, func(d *decision) bool { return d.key == like.key }); at >= 0 {
		return among[at]
	}
	return nil
}

func withInputs(decisions []*decision) []*decision {
	return slices.DeleteFunc(slices.Clone(decisions), func(d *decision) bool { return len(d.inputs) == 0 })
}

const redrawn = "The page replaced it as it was being filled."

// reasonFrom puts a failure in one line that does not start with the field's ref.
func (d *decision) reasonFrom(skipped browse.Skipped) string {
	reason := strings.ReplaceAll(skipped.Reason, "\n", " ")
	if rest, isNamed := strings.CutPrefix(reason, d.Ref+" "); isNamed {
		return "It " + rest
	}
	return reason
}

// enter runs the steps for some decisions, and gives each one that failed its reason.
func (f *filling) enter(ctx context.Context, due []*decision) error {
	steps := stepsFor(due, false)
	var respelled []*decision
	for i, one := range steps {
		reply := f.step(ctx, one.Action, one.Params)
		var told struct {
			engine.Report
			Skipped []browse.Skipped
		}
		_ = json.Unmarshal(reply.Result, &told) // Only fill_form skips any.
		f.moved = f.moved || len(caused(&told.Report, outline.Navigated)) > 0
		for _, skipped := range told.Skipped {
			d := one.sets[skipped.Index]
			if d.reason = d.reasonFrom(skipped); skipped.Code == string(action.RefStale) {
				d.reason = redrawn
			} else if len(d.spare) > 0 && (skipped.Code == string(action.NotFound) || d.Type == "combobox" && skipped.Reason != engine.ErrFilled.Message) {
				d.shown, d.reason, d.inputs[0].values, d.spare = d.spare[0], "", d.spare[:1], d.spare[1:]
				respelled = append(respelled, d)
			}
		}
		if reply.Error == nil || reply.Error.Code == action.ValueRejected && len(told.Skipped) > 0 {
			continue
		}
		// A file that is missing or not allowed is one field's trouble.
		if one.Action == "set_files" && reply.Error.Question == nil && ctx.Err() == nil {
			one.sets[0].reason = reply.Error.Message
			continue
		}
		for _, rest := range steps[i:] {
			for _, d := range rest.sets {
				d.reason = cmp.Or(d.reason, reply.Error.Message)
			}
		}
		return reply.Error
	}
	if len(respelled) > 0 {
		return f.enter(ctx, respelled)
	}
	return nil
}

func (f *filling) submit(ctx context.Context) error {
	refusal := func(why string) *action.Error {
		return action.Errorf(action.ValueRejected, "The form was not sent: %s.", why)
	}
	switch {
	case f.strayed:
		return action.Errorf(action.OutcomeUnknown, "The page left the form before it could be submitted.").WithHint("See where it is with read_page.")
	case len(f.main.missing) > 0:
		return refusal("it still needs " + strings.Join(f.main.missing, ", ")).WithHint("Ask the person, fill that in, and call autofill again.")
	case f.result.MorePages:
		return refusal("it has more pages").WithHint("See what the page asks for with read_page.")
	case f.main.isUnclear:
		return refusal("it is not clear which form is meant").WithHint("Give it to submit_form as selector.")
	}
	reply := f.step(ctx, "submit_form", map[string]any{"selector": f.main.ref})
	var told sent
	_ = json.Unmarshal(reply.Result, &told) // A failure may have no result.
	f.result.Submitted, f.result.MorePages = told.Submitted, told.MorePages
	if reply.Error == nil {
		f.result.ending = reply.Text
	}
	f.result.mayBeSent = f.result.mayBeSent || reply.Error == nil || reply.Error.Code == action.OutcomeUnknown
	return reply.Err()
}
