package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
	"architect-tool/engine/pagejs"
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

// speculation adds to documents what may fetch one in advance: a link's prefetch, and the rules that a header names.
var speculation = []*fetch.RequestPattern{
	{URLPattern: "*", ResourceType: network.ResourceTypeFetch},
	{URLPattern: "*", ResourceType: network.ResourceTypeOther, RequestStage: fetch.RequestStageResponse},
}

// isStrict reports whether the gate has something to refuse, so that the ways around it must be closed.
func (t *Tab) isStrict() bool { return t.browser.guarded || len(t.interceptions) > 0 }

// openGate has a session's requests stop at the gate, as the tab's rules now need.
func (t *Tab) openGate(session cdp.Session) {
	patterns := documents
	if len(t.interceptions) > 0 {
		patterns = []*fetch.RequestPattern{{URLPattern: "*"}}
	}
	if t.writeRule != nil {
		patterns = slices.Concat(patterns, scriptRequests)
	}
	if t.browser.options.Relayed {
		patterns = slices.Concat(patterns, documentAnswers)
	}
	if t.isStrict() {
		patterns = slices.Concat(patterns, speculation)
	}
	send(session, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(t.login != nil)})
	// A service worker answers a navigation with no request for us to stop.
	send(session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: t.browser.guarded})
	if t.isStrict() && session == t.session && !t.unspeculative {
		t.unspeculative = true
		t.addScript(session, pagejs.NoSpeculation)
	}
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

// GuardPopups closes the ways by which a document could load before the gate sees it: a popup's first
// request, which leaves before we can attach, a service worker's answer, and a fetch in advance. That
// routes every document of the browser through us, so it is on only when it is needed.
func (b *Browser) GuardPopups(on bool) {
	b.update(func() {
		if b.guarded == on {
			return
		}
		b.guarded = on
		b.openOuterGate()
		hold := target.SetAutoAttachParams{AutoAttach: on, WaitForDebuggerOnStart: on, Flatten: new(true)}
		if on {
			hold.Filter = target.Filter{{Type: "page"}}
		}
		send(b.root, target.SetAutoAttach, hold)
		for id, tab := range b.sessions {
			tab.openGate(b.conn.Session(id))
		}
	})
}

// openOuterGate has the documents of every tab stop at the gate, if a popup or a stray may need that. The caller holds the lock.
func (b *Browser) openOuterGate() {
	switch {
	case b.options.Strayed != nil:
		// A service worker asks for a stray's page in a request of its own, sooner than a pattern for just that could be set.
		send(b.root, fetch.Enable, fetch.EnableParams{Patterns: slices.Concat(documents, scriptRequests)})
	case b.guarded:
		send(b.root, fetch.Enable, fetch.EnableParams{Patterns: documents})
	default:
		b.root.Send(fetch.Disable.Method, nil)
	}
}

// onTabHeld lets a new tab start. A popup of ours starts without service workers.
func (b *Browser) onTabHeld(e target.EventAttachedToTarget) {
	if !e.WaitingForDebugger {
		return
	}
	held, tab := b.conn.Session(string(e.SessionID)), b.tabs[e.TargetInfo.TargetID]
	if tab != nil {
		send(held, network.Enable, network.EnableParams{})
		send(held, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	}
	started := held.Send(runtime.RunIfWaitingForDebugger.Method, nil)
	go func() {
		<-started.Done()
		if tab != nil {
			_ = tab.waitUntil(context.Background(), time.Time{}, func() bool { return tab.session.ID != "" }) // Or until it has closed.
		}
		send(b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
	}()
}

// isHeld reports whether the tab is a popup whose first request the extension has failed, to start it again behind the gate.
func (t *Tab) isHeld() bool {
	return t.browser.options.Relayed && t.browser.guarded && t.opener != nil && t.main.failed && !t.released
}

type pausedRequest struct {
	ID      fetch.RequestID `json:"requestId"`
	Request sentRequest     `json:"request"`
	Frame   frameID         `json:"frameId"`
	Type    string          `json:"resourceType"`
	// Network is its id in the tab's list of requests.
	Network string `json:"networkId"`
	// Status or Failure is set, and Headers with the first, once the server has been asked.
	Status  int                  `json:"responseStatusCode"`
	Failure string               `json:"responseErrorReason"`
	Headers []*fetch.HeaderEntry `json:"responseHeaders"`
}

func (e pausedRequest) isSpeculative() bool {
	return strings.HasPrefix(e.Request.Headers["Sec-Purpose"], "prefetch") || e.answerHas("Content-Type", "speculationrules")
}

func (e pausedRequest) answerHas(header, part string) bool {
	return slices.ContainsFunc(e.Headers, func(h *fetch.HeaderEntry) bool {
		return strings.EqualFold(h.Name, header) && strings.Contains(strings.ToLower(h.Value), part)
	})
}

func (b *Browser) onDocumentPaused(e pausedRequest) {
	if f := b.frames[e.Frame]; f != nil && b.guarded && e.Type == "Document" {
		source{f.tab, b.root}.decide(e, nil)
	} else if f != nil || !b.withhold(e) {
		send(b.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
	}
}

func (s source) onRequestPaused(e pausedRequest) {
	switch {
	case s.isStrict() && e.isSpeculative():
		s.abort(e)
	case s.wouldLoseTab(e):
		s.download(e)
	case e.Status != 0 || e.Failure != "":
		send(s.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
	case s.scripts.ending && e.Type == "Document":
		s.standIn(e)
	default:
		s.decide(e, s.interceptions)
	}
}

// abort leaves the page as it was, where any other reason for a failure shows an error page.
func (s source) abort(e pausedRequest) {
	send(s.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonAborted})
}

func (s source) block(e pausedRequest) {
	send(s.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonBlockedByClient})
}

func (s source) answer(e pausedRequest, answer Answer) {
	headers := []*fetch.HeaderEntry{{Name: "Content-Type", Value: answer.ContentType}, {Name: "Access-Control-Allow-Origin", Value: "*"}}
	send(s.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: e.ID, ResponseCode: int64(answer.Status), ResponseHeaders: headers, Body: []byte(answer.Body),
	})
}

func (s source) decide(e pausedRequest, interceptions []Interception) {
	url, framed := e.Request.URL, e.Frame != s.main.id
	site := url
	if f := s.browser.frames[e.Frame]; f != nil && e.Type != "Document" {
		site = f.site()
	}
	headers, mayResend, writeRule := s.headersFor(e), s.resendRule(e), s.writeRule
	s.browser.later(func() {
		var err error
		if e.Type == "Document" {
			err = s.mayOpen(url, framed)
		}
		if err == nil && mayResend != nil {
			err = mayResend(url)
		}
		if err != nil {
			s.browser.update(func() {
				s.request(e.Network).withheld = true
				s.refused(url, framed, err)
			})
			s.abort(e)
		} else if !s.heldWrite(e, writeRule) && !s.intercepted(e, interceptions, site) {
			send(s.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID, Headers: headers})
		}
	})
}

// headersFor gives the headers that a request must have in the place of its own, if any.
func (t *Tab) headersFor(e pausedRequest) []*fetch.HeaderEntry {
	if !t.uncached && !t.revalidates || e.Type != "Document" || e.Request.Method != "GET" {
		return nil
	}
	headers := []*fetch.HeaderEntry{{Name: "Pragma", Value: "no-cache"}}
	for name, value := range e.Request.Headers {
		headers = append(headers, &fetch.HeaderEntry{Name: name, Value: value})
	}
	return headers
}

// intercepted applies the latest rule that fits a request, and says whether there was one.
func (s source) intercepted(e pausedRequest, interceptions []Interception, site string) bool {
	for _, rule := range slices.Backward(interceptions) {
		switch {
		case !MatchURL(rule.Pattern, e.Request.URL):
		case rule.Answer == nil:
			s.block(e)
			return true
		case rule.Answer.May(site):
			s.answer(e, *rule.Answer)
			return true
		}
	}
	return false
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
		told.refusal, told.refusedURL, told.refusalEpoch = reason, url, told.epoch
	}
	url = clip(withoutQuery(url), mostURL)
	told.tell(happening{Consequence: Consequence{Type: outline.Failed, URL: url, Text: fmt.Sprintf("blocked: %s was not opened. %v", url, reason)}})
}

// Refused is the address of a page that this action led to, and that was not opened. It is "" if there was none.
func (p *Page) Refused() string {
	return locked(p.Tab, func() string {
		if p.refusalEpoch <= p.epochBefore {
			return ""
		}
		return p.refusedURL
	})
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
	t.changeGate(func() { t.interceptions = change(slices.Clone(t.interceptions)) })
}

// changeGate changes what the gate must see, and tells the browser.
func (t *Tab) changeGate(change func()) {
	t.browser.update(func() {
		change()
		for _, session := range t.sessions() {
			t.openGate(session)
		}
	})
}
