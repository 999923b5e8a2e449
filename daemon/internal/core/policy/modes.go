package policy

import (
	"cmp"
	"maps"
	"strings"

	"golang.org/x/net/publicsuffix"

	"architect-tool/action"
)

// siteOf is a host name without its www, which no person means as another site.
func siteOf(domain string) string {
	bare := strings.TrimPrefix(domain, "www.")
	if suffix, _ := publicsuffix.PublicSuffix(bare); suffix == bare {
		return domain // www.gov.uk is one of many sites under gov.uk.
	}
	return bare
}

// twinOf is the site's other name, with or without www.
func twinOf(domain string) string {
	if site := siteOf(domain); site != domain {
		return site
	}
	if www := "www." + domain; siteOf(www) == domain {
		return www
	}
	return domain
}

// modeOf is the answer that holds on a host, and the name under which it was given. The most specific
// one decides. Only a refusal reaches subdomains, and scripts are allowed on one host alone.
func (s *State) modeOf(domain string) (mode Mode, entry string) {
	if own, found := s.Modes[domain]; found {
		return own, domain
	}
	if twin := twinOf(domain); s.Modes[twin].allows(Input) {
		return Input, twin
	}
	for parent := domain; parent != ""; _, parent, _ = strings.Cut(parent, ".") {
		for _, name := range []string{parent, twinOf(parent)} {
			if s.Modes[name] == Denied {
				return Denied, name
			}
		}
	}
	if s.EverySite {
		return Input, ""
	}
	return Unset, ""
}

// answer records what the person chose for a site, in place of what they chose before. A refusal
// takes back the permissions beneath it, which they can give again one by one.
func (s *State) answer(domain string, mode Mode) {
	if mode == Unset {
		delete(s.Modes, domain)
		return
	}
	maps.DeleteFunc(s.Modes, func(name string, earlier Mode) bool {
		contradicts := (earlier == Denied) != (mode == Denied)
		isBeneath := strings.HasSuffix(name, "."+domain)
		return contradicts && (name == twinOf(domain) || mode == Denied && isBeneath)
	})
	s.Modes[domain] = mode
}

// ModeOf is the person's answer that holds on a host, whatever its rules say.
func (p *Policy) ModeOf(domain string) Mode {
	mode, _ := new(p.State()).modeOf(domain)
	return mode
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
	mode := p.ModeOf(domain)
	if mode == Scripts {
		mode = p.limitAt(address)
	}
	return mode
}

// Require checks that a caller may go this far at an address, and otherwise asks the person.
func (p *Policy) Require(caller action.Caller, address string, need Mode) error {
	if err := p.couldAllow(caller, address, need); err != nil {
		return err
	}
	mode, domain := p.ModeFor(caller, address), Domain(address)
	switch {
	case mode.allows(need):
		return nil
	case mode == Denied:
		return p.errDenied(domain)
	case domain == "":
		return action.Errorf(action.Forbidden, "This needs the js_first mode, which only a site can have.").WithHint("Open the site first.")
	}
	refusal := action.Errorf(action.ConfirmationRequired, "The person has not yet allowed input on %s.", domain)
	if need == Scripts {
		refusal = action.Errorf(action.Forbidden,
			"On %s this needs the js_first mode, which lets scripts change the site and see its secrets.", domain)
	}
	refusal.Question = p.askAboutSite(caller, domain, need)
	return refusal.WithHint("%s", p.howToAsk(caller, domain, need))
}

// couldAllow refuses what no answer of the person's would allow, so that they are not asked in vain.
func (p *Policy) couldAllow(caller action.Caller, address string, need Mode) error {
	return cmp.Or(p.MayOpen(address), p.WithinSites(caller.Sites, address), p.withinRules(caller, address, need))
}

func (p *Policy) errDenied(domain string) error {
	_, entry := new(p.State()).modeOf(domain)
	where := cmp.Or(entry, domain)
	if where != domain {
		where += ", which covers " + domain
	}
	return action.Errorf(action.Forbidden, "The person has refused input on %s. It can still be read.", where).
		WithHint("Only they can change that, under Sites in Studio.")
}
