package engine

import (
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"architect-tool/engine/cdp"
)

// Every document that a tab asks for stops here first, and so do requests that are intercepted.

const mostInterceptions = 50

// Interception blocks or answers the requests whose address fits a pattern (see [MatchURL]).
type Interception struct {
	Pattern string
	// Answer is nil to block.
	Answer *Answer
}

// Answer stands in for a server's response.
type Answer struct {
	Status            int
	ContentType, Body string
	// May decides, for each request, whether the site that would take the answer in may get it.
	May func(site string) bool
}

var documents = []*fetch.RequestPattern{{URLPattern: "*", ResourceType: network.ResourceTypeDocument}}

func (t *Tab) pauseRequests(session cdp.Session) {
	patterns := documents
	if len(t.interceptions) > 0 {
		patterns = []*fetch.RequestPattern{{URLPattern: "*"}}
	}
	send(session, fetch.Enable, fetch.EnableParams{Patterns: patterns})
}

func (t *Tab) sessions() (all []cdp.Session) {
	for id, tab := range t.browser.sessions {
		if tab == t {
			all = append(all, t.browser.conn.Session(id))
		}
	}
	return all
}

// BypassCache has the tab fetch its documents afresh. The browser's cache lets only one tab at a time
// wait for an address, which would make tabs that work on one form take turns.
func (t *Tab) BypassCache() { t.browser.update(func() { t.uncached = true }) }

// Confine holds the documents of the tab, and of those that it opens, to a rule beside its owner's.
func (t *Tab) Confine(rule func(url string, framed bool) error) {
	t.browser.update(func() { t.confinement = rule })
}

func (t *Tab) mayOpen(url string, framed bool) error {
	if rule := locked(t, func() func(string, bool) error { return t.confinement }); rule != nil {
		if err := rule(url, framed); err != nil {
			return err
		}
	}
	return t.owner.MayOpen(url)
}

// GuardPopups stops a popup's first request too, which leaves before we can attach. That routes
// every document of the browser through us, so it is on only when it is needed.
func (b *Browser) GuardPopups(on bool) {
	if on {
		send(b.root, fetch.Enable, fetch.EnableParams{Patterns: documents})
	} else {
		b.root.Send(fetch.Disable.Method, nil)
	}
}

type pausedRequest struct {
	ID      fetch.RequestID `json:"requestId"`
	Request sentRequest     `json:"request"`
	Frame   frameID         `json:"frameId"`
	Type    string          `json:"resourceType"`
}

func (b *Browser) onDocumentPaused(e pausedRequest) {
	if f := b.frames[e.Frame]; f != nil {
		source{f.tab, b.root}.decide(e, nil)
		return
	}
	send(b.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
}

func (s source) onRequestPaused(e pausedRequest) { s.decide(e, s.interceptions) }

func (s source) decide(e pausedRequest, interceptions []Interception) {
	url, framed := e.Request.URL, e.Frame != s.main.id
	site := url
	if f := s.browser.frames[e.Frame]; f != nil && e.Type != "Document" {
		site = f.site()
	}
	var headers []*fetch.HeaderEntry
	if s.uncached && e.Type == "Document" && e.Request.Method == "GET" {
		headers = []*fetch.HeaderEntry{{Name: "Pragma", Value: "no-cache"}}
		for name, value := range e.Request.Headers {
			headers = append(headers, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	s.browser.later(func() {
		if e.Type == "Document" {
			if err := s.mayOpen(url, framed); err != nil {
				s.browser.update(func() { s.refused(url, framed, err) })
				// Aborted leaves the page as it was, where any other reason shows an error page.
				send(s.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonAborted})
				return
			}
		}
		for _, rule := range slices.Backward(interceptions) {
			switch {
			case !MatchURL(rule.Pattern, url):
			case rule.Answer == nil:
				send(s.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonBlockedByClient})
				return
			case rule.Answer.May(site):
				headers := []*fetch.HeaderEntry{{Name: "Content-Type", Value: rule.Answer.ContentType}, {Name: "Access-Control-Allow-Origin", Value: "*"}}
				send(s.session, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: e.ID, ResponseCode: int64(rule.Answer.Status), ResponseHeaders: headers, Body: []byte(rule.Answer.Body)})
				return
			}
		}
		send(s.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID, Headers: headers})
	})
}

// refused tells that a document was not loaded. A popup that never showed one is closed, and its
// opener is told.
func (t *Tab) refused(url string, framed bool, reason error) {
	told := t
	if !framed && t.opener != nil && t.seen == "" {
		told = t.opener
		t.discard()
	}
	if !framed {
		told.refusal, told.refusalEpoch = reason, told.epoch
	}
	url = clip(withoutQuery(url), mostURL)
	told.tell(happening{Consequence: Consequence{Type: Failed, URL: url, Text: fmt.Sprintf("blocked: %s was not opened. %v", url, reason)}})
}

// Intercept adds a rule, in the place of one with the same pattern.
func (t *Tab) Intercept(rule Interception) (err error) {
	t.changeInterceptions(func(rules []Interception) []Interception {
		if len(rules) >= mostInterceptions {
			err = fail(BadRequest, "Clear some first.", "A tab has at most %d interceptions.", mostInterceptions)
			return rules
		}
		return append(slices.DeleteFunc(rules, func(old Interception) bool { return old.Pattern == rule.Pattern }), rule)
	})
	return err
}

// StopIntercepting removes the rule with a pattern, or all of them for "".
func (t *Tab) StopIntercepting(pattern string) {
	t.changeInterceptions(func(rules []Interception) []Interception {
		return slices.DeleteFunc(rules, func(old Interception) bool { return pattern == "" || old.Pattern == pattern })
	})
}

// Interceptions lists the tab's rules.
func (t *Tab) Interceptions() []Interception {
	return locked(t, func() []Interception { return t.interceptions })
}

func (t *Tab) changeInterceptions(change func([]Interception) []Interception) {
	t.browser.update(func() {
		t.interceptions = change(slices.Clone(t.interceptions))
		for _, session := range t.sessions() {
			t.pauseRequests(session)
		}
	})
}
