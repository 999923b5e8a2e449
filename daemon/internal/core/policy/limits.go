package policy

import "architect-tool/action"

// limitAt is the most that the site rules let agents do at an address, and the rule that says so.
// A rule only takes away: what is left still needs the person's answer.
func (p *Policy) limitAt(address string) (limit Mode, rule string) {
	limit = Scripts
	for _, definition := range p.Sites.Now().At(address) {
		if mode := Mode(definition.InteractionMode); mode == Denied || mode == Input && limit == Scripts {
			limit, rule = mode, definition.ID
		}
	}
	return limit, rule
}

// withinRules refuses what a site rule rules out, without asking the person in vain.
func (p *Policy) withinRules(caller action.Caller, address string, need Mode) error {
	if caller.Role == action.Owner {
		return nil
	}
	limit, rule := p.limitAt(address)
	if limit == Scripts || limit == need {
		return nil
	}
	allowed := "real input but no scripts"
	if limit == Denied {
		allowed = "reading but no input"
	}
	return action.Errorf(action.Forbidden, "The site rule %s allows %s here.", rule, allowed).
		WithHint("Only the person can change that, with a file of that id in their rules folder.")
}
