package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"architect-tool/action"
)

const mostCards = 20

// Card is a question that is waiting for the person in Studio.
type Card struct {
	// Subject is set on a question about one deed, and not about a site's mode.
	Subject  string          `json:"subject,omitempty"`
	Domain   string          `json:"domain"`
	Mode     Mode            `json:"mode"`
	Client   string          `json:"client"`
	Time     time.Time       `json:"time"`
	Question action.Question `json:"question"`
}

// ModeFor is how far a caller may go at an address. The owner is not asked.
func (p *Policy) ModeFor(caller action.Caller, address string) Mode {
	domain := Domain(address)
	switch {
	case caller.Role == action.Owner:
		return Scripts
	case domain == "":
		return Input // A blank page holds nothing of anyone's.
	}
	mode := cmp.Or(p.State().Modes[domain], Unset)
	if mode == Scripts {
		mode, _ = p.limitAt(address)
	}
	return mode
}

// Require checks that a caller may go this far at an address, and otherwise asks the person.
func (p *Policy) Require(caller action.Caller, address string, need Mode) error {
	if err := cmp.Or(p.MayOpen(address), p.WithinSites(caller.Sites, address), p.withinRules(caller, address, need)); err != nil {
		return err
	}
	mode, domain := p.ModeFor(caller, address), Domain(address)
	switch {
	case mode == Scripts || mode == need:
		return nil
	case mode == Denied:
		return errDenied(domain)
	case domain == "":
		return action.Errorf(action.Forbidden, "This needs the js_first mode, which only a site can have.").WithHint("Open the site first.")
	case need == Scripts:
		return p.ask(caller, domain, Scripts, action.Errorf(action.Forbidden, "On %s this needs the js_first mode, which lets scripts change the site and see its secrets.", domain))
	}
	refusal := p.ask(caller, domain, Input, action.Errorf(action.ConfirmationRequired, "The person has not yet allowed input on %s.", domain))
	if p.State().Approvals == "agent" && !caller.Attended {
		return refusal.WithHint(`Ask them. If they agree, call confirm_interaction_mode {"domain":%q,"mode":"cdp_only"} and repeat this.`, domain)
	}
	return refusal
}

func errDenied(domain string) error {
	return action.Errorf(action.Forbidden, "The person has refused input on %s. It can still be read.", domain).WithHint("Only they can change that, under Sites in Studio.")
}

// ask puts a question to the person: as a card in Studio, and on the refusal for front ends that can ask.
func (p *Policy) ask(caller action.Caller, domain string, mode Mode, refusal *action.Error) *action.Error {
	choice := func(label string, mode Mode) action.Choice {
		return action.Choice{Label: label, Action: "confirm_interaction_mode", Params: map[string]any{"domain": domain, "mode": mode}}
	}
	current := cmp.Or(p.State().Modes[domain], Unset)
	question := action.Question{
		Text:    fmt.Sprintf("May your AI app click and type on %s, as you, while you are signed in?", domain),
		Choices: []action.Choice{choice("Allow", Input), choice("Don't allow", Denied)},
	}
	if mode == Scripts {
		question = action.Question{
			Text:    fmt.Sprintf("May your AI app run scripts on %s? Scripts can change anything there, and can see the site's secrets: its cookies, stored data and passwords.", domain),
			Choices: []action.Choice{choice("Allow scripts", Scripts), choice("No scripts", current)},
		}
	}
	question.Choices[1].Refuses = true
	p.editCards(func(cards []Card) []Card {
		if slices.ContainsFunc(cards, func(c Card) bool { return c.Domain == domain && c.Mode == mode }) {
			return cards
		}
		return append(cards[max(0, len(cards)+1-mostCards):], Card{"", domain, mode, caller.Client, time.Now(), question})
	})
	refusal.Question = &question
	return refusal.WithHint("Only the person can allow it: on the card in Studio, or with `architect-tool confirm-interaction-mode %s %s`. Then repeat this.", domain, mode)
}

// Ask shows a card about one deed, in place of any with its subject. Its choices are the owner's actions.
func (p *Policy) Ask(caller action.Caller, subject, address string, question action.Question) {
	p.editCards(func(cards []Card) []Card {
		cards = slices.DeleteFunc(cards, func(c Card) bool { return c.Subject == subject })
		return append(cards[max(0, len(cards)+1-mostCards):], Card{subject, Domain(address), Unset, caller.Client, time.Now(), question})
	})
}

// Withdraw takes such a card away.
func (p *Policy) Withdraw(subject string) {
	p.editCards(func(cards []Card) []Card {
		return slices.DeleteFunc(cards, func(c Card) bool { return c.Subject == subject })
	})
}

// Cards are the questions that are waiting.
func (p *Policy) Cards() []Card {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]Card{}, p.asked...)
}

func (p *Policy) editCards(edit func([]Card) []Card) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked = edit(slices.Clone(p.asked))
	p.events.Publish("cards", "", len(p.asked))
}

// setMode records an answer. An agent can only relay a yes to input, and only where it may.
func (p *Policy) setMode(caller action.Caller, domain string, mode Mode) (Mode, error) {
	var refusal error
	agent := caller.Role != action.Owner
	allowed := func(s *State) bool {
		switch current := s.Modes[domain]; {
		case !agent:
			return true
		case current == mode || current == Scripts && mode == Input:
			mode = current
		case current == Denied:
			refusal = errDenied(domain)
		case mode == Denied && current != Scripts, mode == Input && s.Approvals == "agent" && !caller.Attended:
			return true
		default:
			refusal = action.Errorf(action.Forbidden, "Only the person can set %s for %s.", mode, domain).WithHint("They can do it under Sites in Studio.")
		}
		return false
	}
	err := p.change(func(s *State) {
		if !allowed(s) {
			return
		}
		if s.Modes[domain] = mode; mode == Unset {
			delete(s.Modes, domain)
		}
	})
	if refusal != nil && (mode == Input || mode == Scripts) && p.State().Modes[domain] != Denied {
		return mode, p.ask(caller, domain, mode, action.AsError(refusal))
	}
	if err = cmp.Or(refusal, err); err == nil {
		p.editCards(func(cards []Card) []Card {
			return slices.DeleteFunc(cards, func(c Card) bool { return c.Subject == "" && c.Domain == domain && (!agent || c.Mode == Input) })
		})
	}
	return mode, err
}
