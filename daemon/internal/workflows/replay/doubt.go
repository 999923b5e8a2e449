package replay

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// When it cannot be known whether a write took effect.

// markSent saves that the step in hand may change something.
func (p *Player) markSent() error {
	if p.unsent == nil {
		p.unsent, p.firstInput = map[*engine.Tab]int{}, time.Now()
		for _, tab := range p.engines {
			p.unsent[tab] = tab.Requested()
		}
	}
	return p.setSent(true)
}

// IsInconclusive reports whether a failure leaves open what became of the input that was sent before it.
func IsInconclusive(code action.Code) bool {
	return slices.Contains([]action.Code{action.OutcomeUnknown, action.Timeout, action.TabClosed, action.BrowserUnavailable}, code)
}

// mayCarryInput reports whether a request could have stored something. A link or a form may do so with GET.
func mayCarryInput(r engine.Request) bool {
	return (r.Type == "document" || r.IsPosted()) && !r.WasHeld()
}

// isUnanswered reports whether a request may have arrived, and nothing says what came of it. A server or a gateway can
// fail after the record is stored. Even a refused connection proves nothing, because the browser sends a request
// again by itself when a connection that it had used before breaks.
func isUnanswered(r engine.Request) bool {
	if r.WasHeld() || strings.Contains(r.Error, "NAME_NOT_RESOLVED") {
		return false
	}
	return r.Status == 0 || r.Status >= http.StatusInternalServerError || r.SentTwice
}

func isAccepted(r engine.Request) bool { return r.Status > 0 && r.Status < http.StatusBadRequest }

// requestsAfter are those of a tab, after the numbered one, that could have stored something.
// It needs no turn and no browser, so it also works after Stop.
func requestsAfter(tab *engine.Tab, number int) []engine.Request {
	if tab == nil {
		return nil
	}
	return slices.DeleteFunc(tab.Requests(), func(r engine.Request) bool { return r.Number <= number || !mayCarryInput(r) })
}

// doubt is the verdict on a step that was carried out, or OUTCOME_UNKNOWN where the site's answer is missing.
func (p *Player) doubt(step workflow.Step, verdict error) error {
	if step.Action == "navigate" {
		return verdict
	}
	tab := p.engines[p.tabID(step.Tab)]
	requests := requestsAfter(tab, p.before.requests)
	if tab != nil {
		requests = slices.DeleteFunc(requests, openPolls(tab.Requests(), p.before.requests))
	}
	if slices.ContainsFunc(requests, func(r engine.Request) bool { return r.SentTwice && step.Writes(r, p.before.URL) }) {
		_ = p.markSent() // It has left, whether or not that can be saved.
		return action.Errorf(action.OutcomeUnknown, "The connection broke and the browser sent it again, so the site may have it twice.").
			WithHint("Look on the site before you go on.")
	}
	failure := action.AsError(verdict)
	if failure == nil || !p.Sent {
		// Only the site's own writes speak against a step that passed, or that just sets a value.
		requests = slices.DeleteFunc(requests, func(r engine.Request) bool { return !step.Writes(r, p.before.URL) })
	}
	switch {
	case failure == nil && (!restsOnAnswer(step) || slices.ContainsFunc(requests, isAccepted)):
		return nil
	case failure != nil && failure.Code != action.RunHalted && !IsInconclusive(failure.Code):
		return verdict
	}
	if lost := slices.IndexFunc(requests, isUnanswered); lost >= 0 {
		_ = p.markSent() // It has left, whether or not that can be saved.
		return unknownOutcome(silenceOf(requests[lost]) + p.quoted)
	}
	if failure != nil && p.Sent && failure.Code != action.OutcomeUnknown && (IsInconclusive(failure.Code) || p.pageLost) {
		return unknownOutcome(failure.Message)
	}
	return verdict
}

// restsOnAnswer reports whether the site's answer is all that could show a step to have worked.
func restsOnAnswer(step workflow.Step) bool {
	return len(step.Expect) == 1 && step.Expect[0].Kind == "no_request_fails"
}

func silenceOf(r engine.Request) string {
	if r.Status == 0 {
		return "The site did not answer."
	}
	return fmt.Sprintf("The site answered with an error of its own (status %d).", r.Status)
}

func unknownOutcome(cause string) error {
	return action.Errorf(action.OutcomeUnknown, "%s It may or may not have taken effect.", cause).
		WithHint("Look on the site before you repeat it.")
}

// sentSince is what the run's tabs have sent that could have stored something, since it first did so.
func (p *Player) sentSince() (all []engine.Request) {
	for _, tab := range p.engines {
		all = append(all, requestsAfter(tab, p.unsent[tab])...)
	}
	return all
}

// LostAnAnswer reports whether the site left a write of any step unanswered. It may be a later step that fails for it.
func (p *Player) LostAnAnswer() bool { return lostAnAnswer(p.sentSince(), p.before.URL, p.Values) }

// WasTurnedDown reports whether the site refused what the run posted, and nothing else can have stored it.
func (p *Player) WasTurnedDown() bool { return wasTurnedDown(p.sentSince(), p.before.URL) }

func lostAnAnswer(sent []engine.Request, page string, values workflow.Values) bool {
	return slices.ContainsFunc(sent, func(r engine.Request) bool {
		return r.IsPosted() && isUnanswered(r) && isOwn(r, page, values)
	})
}

// isOwn tells a request that is the run's doing from a page's statistics.
func isOwn(r engine.Request, page string, values workflow.Values) bool {
	return workflow.IsSameSite(r.URL, page) || slices.ContainsFunc(slices.Collect(maps.Values(values)), workflow.CarriedBy(r.RequestBody))
}

// mayHaveStored counts an address with a query, since a link or a form may store with GET.
func mayHaveStored(r engine.Request) bool {
	return (r.IsPosted() || strings.Contains(r.URL, "?")) && (isAccepted(r) || isUnanswered(r))
}

func wasTurnedDown(sent []engine.Request, page string) bool {
	isRefusal := func(r engine.Request) bool {
		return r.IsPosted() && workflow.IsSameSite(r.URL, page) && r.Status >= http.StatusBadRequest && !isUnanswered(r)
	}
	return slices.ContainsFunc(sent, isRefusal) && !slices.ContainsFunc(sent, mayHaveStored)
}
