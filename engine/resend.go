package engine

import (
	"errors"
	"fmt"
	"strings"
)

// A page that answers a form is loaded again by sending the form again, which is a write like a click.

// ErrWouldResend is wrapped around the rules' refusal of a reload, or of a move through the history.
var ErrWouldResend = errors.New("it would send a form again")

func (t *Tab) repeatsForm(id frameID, kind, method string) bool {
	f := t.browser.frames[id]
	return f != nil && f.revisiting && kind == "Document" && method != "GET"
}

// guardResends holds any form that the tab sends again to the action's rules, until done is called.
func (p *Page) guardResends() (done func()) {
	p.browser.update(func() { p.revisitor = p })
	return func() {
		p.browser.update(func() {
			if p.revisitor == p { // A reload does not wait its turn, and may have taken over.
				p.revisitor, p.revisited = nil, p.main.loader
			}
		})
	}
}

// resendRule decides on a request that repeats a form. It is nil for any other, and for one that the person or the page asked for.
func (t *Tab) resendRule(e pausedRequest) func(url string) error {
	if !t.repeatsForm(e.Frame, e.Type, e.Request.Method) {
		return nil
	}
	if p := t.revisitor; p != nil {
		return func(url string) error {
			if err := p.rules.Input(url); err != nil {
				return fmt.Errorf("%w: %w", ErrWouldResend, err)
			}
			return nil
		}
	}
	// A frame that gets its history back after the action has ended has nobody to ask.
	if f := t.browser.frames[e.Frame]; f.parent != nil && isBlank(f.url) && t.revisited == t.main.loader {
		return func(string) error { return ErrWouldResend }
	}
	return nil
}

// wasResent reports whether a form may have reached the site again.
func (r *Request) wasResent() bool {
	return r.repeated && !r.cached && !r.withheld && !strings.Contains(r.Error, "CACHE_MISS")
}

// noteResent names the form that the action has sent again, if it has, as what it acted on.
func (p *Page) noteResent() (resent bool) {
	p.browser.update(func() {
		for _, request := range p.requests {
			if request.epoch == p.epoch && request.wasResent() {
				p.Target, resent = "form sent again: "+request.label(p.main.url), true
			}
		}
	})
	return resent
}
