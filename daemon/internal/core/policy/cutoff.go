package policy

import "architect-tool/action"

// switchedOff refuses a caller whose AI app the person has switched off. An issued token is a connection of its own.
func (p *Policy) switchedOff(caller action.Caller) error {
	if caller.Token != "" || !p.IsSwitchedOff(caller.Client) {
		return nil
	}
	return action.Errorf(action.Stopped, "The person has switched this AI app off.").
		WithHint("Only they can switch it on again, under AI apps in Studio.")
}

// CutOff ends the calls of the AI apps that are switched off, and withdraws their questions.
func (p *Policy) CutOff() {
	p.mu.Lock()
	for _, running := range p.running {
		if err := p.switchedOff(running.caller); err != nil {
			running.cancel(err)
		}
	}
	p.mu.Unlock()
	p.withdraw(func(c Card) bool { return p.IsSwitchedOff(c.Client) })
}
