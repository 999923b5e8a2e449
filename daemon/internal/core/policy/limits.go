package policy

import (
	"cmp"

	"architect-tool/action"
)

// limitAt is the most that the site rules let agents do at an address.
// A rule only takes away: what is left still needs the person's answer.
func (p *Policy) limitAt(address string) Mode {
	return cmp.Or(Mode(p.Sites.Now().CeilingAt(address).Mode), Scripts)
}

// withinRules refuses what a site rule rules out, without asking the person in vain.
func (p *Policy) withinRules(caller action.Caller, address string, need Mode) error {
	if caller.Role == action.Owner {
		return nil
	}
	ceiling := p.Sites.Now().CeilingAt(address)
	if ceiling.Mode == "" || Mode(ceiling.Mode).allows(need) {
		return nil
	}
	allowed := "real input but no scripts"
	if Mode(ceiling.Mode) == Denied {
		allowed = "reading but no input"
	}
	if ceiling.IsBroken {
		return action.Errorf(action.Forbidden,
			"The site rules in %s cannot be read, and until that is mended they allow %s here.", ceiling.Rule, allowed).
			WithHint("Only the person can mend it. Health in Studio says what is wrong.")
	}
	return action.Errorf(action.Forbidden, "The site rule %s allows %s here.", ceiling.Rule, allowed).
		WithHint("Only the person can change that, with a file of that id in their rules folder.")
}
