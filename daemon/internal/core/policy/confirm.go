package policy

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
)

// answerWait ends before an AI app gives up on a call, which many do after a minute.
const answerWait = 40 * time.Second

type modeChoice struct {
	Domain string `json:"domain" is:"positional"`
	Mode   Mode   `json:"mode" enum:"cdp_only,js_first,denied,unset" is:"positional"`
}

func (m *modeChoice) Text() string { return fmt.Sprintf("%s is %s.", m.Domain, m.Mode) }

type confirmInput struct {
	modeChoice
	Wait *float64 `json:"wait,omitempty" doc:"Seconds for which an agent waits for the person's answer; 40 by default." is:"rare"`
}

func (in confirmInput) Waits() time.Duration {
	if in.Wait == nil {
		return answerWait
	}
	return time.Duration(min(*in.Wait, action.MaxTimeout.Seconds()) * float64(time.Second))
}

func (p *Policy) confirmAction() action.Action {
	return action.New(action.Spec{
		Name: "confirm_interaction_mode", Group: "policy", Effect: action.Manages, WhileStopped: true, Listed: true,
		Summary: "Ask the person to allow a site, and wait for their answer. cdp_only allows clicks and typing.",
		Detail: "js_first also allows scripts, cookie values and answering requests. From the person it records their answer: " +
			"denied is a refusal, which covers subdomains, and unset forgets the answer. " +
			"With approvals set to agent, it records the cdp_only or denied that they told the agent.",
	}, p.confirm)
}

func (p *Policy) confirm(ctx context.Context, call *action.Call, in confirmInput) (*modeChoice, error) {
	domain, err := ParseDomain(in.Domain)
	if err != nil {
		return nil, err
	}
	call.URL, call.Target = "https://"+domain, string(in.Mode)
	if !action.Covers(call.Caller.Sites, domain) {
		return nil, errOffSites(call.Caller.Sites, domain)
	}
	asked := modeChoice{domain, in.Mode}
	if call.Caller.Role == action.Owner {
		err = p.record(asked)
	} else {
		asked.Mode, err = p.request(ctx, call, asked, in.Waits())
	}
	if err != nil {
		return nil, err
	}
	return &asked, nil
}

// record saves the person's own answer, which settles every question about the site.
func (p *Policy) record(answer modeChoice) error {
	if err := p.change(func(s *State) { s.answer(answer.Domain, answer.Mode) }); err != nil {
		return err
	}
	p.withdraw(func(c Card) bool { return c.isAboutSite() && c.Domain == answer.Domain })
	return nil
}

// request is an agent's call. It changes no answer that the person has given.
func (p *Policy) request(ctx context.Context, call *action.Call, asked modeChoice, wait time.Duration) (Mode, error) {
	state := p.State()
	current, _ := state.modeOf(asked.Domain)
	switch {
	case state.Stopped:
		return "", errStopped()
	case current == asked.Mode || current.allows(asked.Mode):
		return current, nil
	case current == Denied:
		return "", p.errDenied(asked.Domain)
	case current == Unset && asked.Mode != Scripts && p.mayRelay(call.Caller):
		return p.relay(asked)
	case !asked.Mode.allows(Input):
		return "", action.Errorf(action.Forbidden, "Only the person can set %s for %s. Nothing was changed.", asked.Mode, asked.Domain).
			WithHint("They can do it under Sites in Studio.")
	}
	if err := p.couldAllow(call.Caller, call.URL, asked.Mode); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	return p.askAndWait(ctx, call.Caller, asked)
}

// mayRelay reports whether the person has chosen to let a caller pass on what they told it.
func (p *Policy) mayRelay(caller action.Caller) bool {
	return p.State().Approvals == agentApproves && !caller.Attended
}

// relay records an answer that an agent passes on, unless the person has just given their own.
func (p *Policy) relay(answer modeChoice) (mode Mode, err error) {
	err = p.change(func(s *State) {
		mode, _ = s.modeOf(answer.Domain)
		if mode == Unset {
			mode, s.Modes[answer.Domain] = answer.Mode, answer.Mode
		}
	})
	return mode, err
}

func (p *Policy) askAndWait(ctx context.Context, caller action.Caller, asked modeChoice) (Mode, error) {
	unanswered := action.Errorf(action.ConfirmationRequired, "The person has not answered for %s yet.", asked.Domain)
	unanswered.Question = p.askAboutSite(caller, asked.Domain, asked.Mode)
	if caller.Attended || caller.Asks {
		return "", unanswered.WithHint("%s", howToAnswer(asked.Domain, asked.Mode))
	}
	hint := "The question stays open, on a card in Studio. Tell them so, and call this again to go on waiting."
	if p.ShowCards(ctx, caller) {
		p.awaitAnswer(ctx, asked)
	} else {
		hint = "There is no display to ask them on. " + howToAnswer(asked.Domain, asked.Mode)
	}
	state := p.State()
	switch mode, _ := state.modeOf(asked.Domain); {
	case mode.allows(asked.Mode):
		return mode, nil
	case state.Stopped:
		return "", errStopped()
	case mode == Denied:
		return "", p.errDenied(asked.Domain)
	case asked.Mode == Scripts && !p.isAsking(asked):
		return "", action.Errorf(action.Forbidden, "The person said no to scripts on %s.", asked.Domain).WithHint("Do not ask again.")
	}
	return "", unanswered.WithHint("%s", hint)
}

func (p *Policy) awaitAnswer(ctx context.Context, asked modeChoice) {
	owner := action.Caller{Role: action.Owner}
	after := p.events.Wait(ctx, owner, events.Now).Next
	for ctx.Err() == nil && p.isAsking(asked) && !p.State().Stopped {
		after = p.events.Wait(ctx, owner, after).Next
	}
}

// howToAsk is an agent's next step on a site where it may not yet go this far.
func (p *Policy) howToAsk(caller action.Caller, domain string, need Mode) string {
	call := fmt.Sprintf(`confirm_interaction_mode {"domain":%q,"mode":%q}`, domain, need)
	if caller.Client == "cli" { // The person is running steps that have an agent's rights.
		return fmt.Sprintf("Allow it with `architect-tool confirm-interaction-mode %s %s`. Then repeat this.", domain, need)
	}
	if need == Input && p.mayRelay(caller) {
		return "Ask them. If they agree, call " + call + " and repeat this."
	}
	return call + " asks them and waits for their answer. Then repeat this."
}

func howToAnswer(domain string, mode Mode) string {
	return fmt.Sprintf("Only they can allow it: on the card in Studio, or by running `architect-tool confirm-interaction-mode %s %s`. "+
		"Tell them so, and do not run it for them.", domain, mode)
}

func siteQuestion(domain string, mode, current Mode) action.Question {
	choice := func(label string, mode Mode, refuses bool) action.Choice {
		params := map[string]any{"domain": domain, "mode": mode}
		return action.Choice{Label: label, Action: "confirm_interaction_mode", Params: params, Refuses: refuses}
	}
	if mode == Scripts {
		return action.Question{
			Text: "May your AI app run scripts on " + domain + "? " +
				"Scripts can change anything there, and can see the site's secrets: its cookies, stored data and passwords.",
			Choices: []action.Choice{choice("Allow scripts", Scripts, false), choice("No scripts", cmp.Or(current, Unset), true)},
		}
	}
	everySite := action.Choice{Label: "Allow on every site", Action: "set_policy", Params: map[string]any{"every_site": true}}
	return action.Question{
		Text:    "May your AI app click and type on " + domain + ", as you, while you are signed in?",
		Choices: []action.Choice{choice("Allow", Input, false), choice("Don't allow", Denied, true), everySite},
	}
}
