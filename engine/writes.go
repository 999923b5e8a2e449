package engine

import (
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// What a tab sends to change something can be checked at the gate before it leaves.

var scriptRequests = []*fetch.RequestPattern{
	{URLPattern: "*", ResourceType: network.ResourceTypeXHR},
	{URLPattern: "*", ResourceType: network.ResourceTypeFetch},
}

// CheckWrites lets out only the writes that mayLeave allows, until done is called or the tab leaves its page.
func (t *Tab) CheckWrites(mayLeave func(Request) bool) (done func()) {
	set := func(rule func(Request) bool) { t.changeGate(func() { t.writeRule = rule }) }
	set(mayLeave)
	return func() { set(nil) }
}

// heldWrite fails a write that the rule refuses, and says whether it did.
func (s source) heldWrite(e pausedRequest, mayLeave func(Request) bool) bool {
	write := Request{Method: e.Request.Method, URL: e.Request.URL, RequestBody: e.Request.Body}
	if mayLeave == nil || !write.IsPosted() || mayLeave(write) {
		return false
	}
	s.browser.update(func() { s.request(e.Network).withheld = true })
	if e.Type == "Document" {
		s.abort(e)
	} else {
		s.block(e)
	}
	return true
}

// WasHeld reports whether the request was kept from leaving.
func (r *Request) WasHeld() bool { return r.withheld || strings.Contains(r.Error, "BLOCKED_BY_CLIENT") }

// Remembers reports whether [Tab.Requests] still has all those after the numbered one.
func (t *Tab) Remembers(number int) bool {
	return locked(t, func() bool {
		first := slices.IndexFunc(t.requests, func(r *Request) bool { return r.Number > number })
		return t.requested == number || first >= 0 && len(t.requests)-first == t.requested-number
	})
}

// IsUnprompted reports whether the page made the request by itself, and not for an action.
func (r *Request) IsUnprompted() bool { return r.epoch == 0 }

// IsNextPages reports whether a script of the page that the action led to made the request, as that page loaded.
func (r *Request) IsNextPages() bool { return r.loading && r.Type != "document" }

// HasLoadedPage reports whether the request has brought the tab a page.
func (r *Request) HasLoadedPage() bool { return r.opens && r.Status == http.StatusOK }

// HasSent reports whether any of the action's input may have arrived.
func (p *Page) HasSent() bool { return p.sent }

// Writes are those that the action made.
func (p *Page) Writes() (writes []Request) {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	for _, request := range p.requests {
		if p.sent && request.epoch == p.epoch && request.IsPosted() && !request.loading {
			writes = append(writes, *request)
		}
	}
	return writes
}
