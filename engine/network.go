package engine

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"

	"architect-tool/engine/cdp"
)

const (
	mostRequests = 400
	longestSent  = 64 << 10
	// streamSilence ends the wait for a response that arrives in parts.
	streamSilence = 500 * time.Millisecond
)

// Request is one of a tab's latest requests.
type Request struct {
	Number          int               `json:"id"`
	Method          string            `json:"method"`
	URL             string            `json:"url"`
	Type            string            `json:"type"`
	Status          int               `json:"status,omitempty"`
	Error           string            `json:"error,omitempty"`
	RequestHeaders  map[string]string `json:"request_headers,omitempty"`
	ResponseHeaders map[string]string `json:"response_headers,omitempty"`
	RequestBody     string            `json:"request_body,omitempty"`
	// SentTwice marks a write that the browser sent again by itself, so that the site may have it twice.
	SentTwice bool `json:"sent_twice,omitempty"`
	// Replies counts those to a message on a socket, and replyFlags are theirs.
	Replies    int `json:"-"`
	replyFlags []string

	id      string
	session cdp.Session
	frame   frameID
	// loader is its own document, and shown the one that the tab showed as it left.
	loader, shown string
	// epoch is the action that caused it, or 0. loading marks one that a new document made.
	epoch                int
	loading, ended, told bool
	started, lastData    time.Time
	departed, answered   time.Time
	protocol             string
	// repeated marks a form that a reload or the history asked for again, and cached an answer that the browser had kept.
	repeated, cached bool
	// withheld marks a document that the gate did not let out.
	withheld bool
	// opens marks the request for the tab's next page.
	opens bool
	// channel is the way by which it went, if that is not the page's own.
	channel string
	// received is the size of its answer so far.
	received int
}

// These name only what is needed of events that are many and large.
type (
	sentRequest struct {
		URL     string            `json:"url"`
		Method  string            `json:"method"`
		Headers map[string]string `json:"headers"`
		Body    string            `json:"postData"`
	}
	response struct {
		Status   int               `json:"status"`
		Headers  map[string]string `json:"headers"`
		Cached   bool              `json:"fromDiskCache"`
		Protocol string            `json:"protocol"`
		Timing   timing            `json:"timing"`
	}
	requestEvent struct {
		clock
		ID       string      `json:"requestId"`
		Loader   string      `json:"loaderId"`
		Frame    frameID     `json:"frameId"`
		Type     string      `json:"type"`
		Request  sentRequest `json:"request"`
		Response *response   `json:"response"`
		Redirect *response   `json:"redirectResponse"`
		Error    string      `json:"errorText"`
		Size     int         `json:"dataLength"`
	}
)

func (t *Tab) request(id string) *Request {
	for _, requests := range [][]*Request{t.requests, t.aside.sent} {
		for _, request := range slices.Backward(requests) {
			if request.id == id {
				return request
			}
		}
	}
	return &Request{} // One from before we listened.
}

func (s source) onRequest(e requestEvent) {
	if !strings.HasPrefix(e.Request.URL, "http") {
		return
	}
	s.requested++
	request := &Request{
		Number: s.requested, Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(e.Type),
		RequestHeaders: e.Request.Headers, RequestBody: e.Request.Body,
		id: e.ID, session: s.session, frame: e.Frame, loader: e.Loader, loading: s.seen != s.main.loader, started: time.Now(),
		departed: s.departed[e.ID], shown: string(s.main.loader), opens: e.Type == "Document" && e.Frame == s.main.id,
	}
	if delete(s.departed, e.ID); request.Type == "ping" {
		request.channel = ByBeacon
	}
	s.browser.syncClock(e.clock)
	request.repeated = s.repeatsForm(e.Frame, e.Type, e.Request.Method)
	if s.acting {
		request.epoch = s.epoch
	}
	if e.Redirect != nil {
		first := s.request(e.ID)
		first.Status, first.cached, first.ended, request.epoch = e.Redirect.Status, e.Redirect.Cached, true, first.epoch
		first.ResponseHeaders, first.answered, first.protocol = e.Redirect.Headers, time.Now(), e.Redirect.Protocol
		s.browser.noteRetry(first, e.Redirect)
		s.witnessRequest(first)
	}
	if len(s.requests) >= mostRequests {
		// The latest action's writes go last, or a page full of pictures would hide one that was refused.
		oldest := max(slices.IndexFunc(s.requests, func(old *Request) bool { return old.Method == "GET" || old.epoch != s.epoch }), 0)
		s.requests = slices.Delete(s.requests, oldest, oldest+1)
	}
	s.requests = append(s.requests, request)
}

func (s source) onResponse(e requestEvent) {
	request := s.request(e.ID)
	request.Status, request.ResponseHeaders, request.session = e.Response.Status, e.Response.Headers, s.session
	request.cached, request.answered, request.protocol = e.Response.Cached, time.Now(), e.Response.Protocol
	s.browser.noteRetry(request, e.Response)
	s.witnessRequest(request)
	s.witnessUnread(request)
}

func (s source) onData(e requestEvent) {
	request := s.request(e.ID)
	request.lastData, request.received = time.Now(), request.received+e.Size
}

func (s source) onRequestEnded(e requestEvent) {
	request := s.request(e.ID)
	// The error page that follows a failure ends the same request once more.
	request.ended, request.Error = true, cmp.Or(e.Error, request.Error)
	if request.Status == 0 {
		s.witnessRequest(request)
	}
	s.witnessAnswer(*request)
}

// abandonRequests ends those of a frame's last document, of which the browser says no more.
func (t *Tab) abandonRequests(f *frame) {
	for _, request := range t.requests {
		if (request.frame == f.id || f.parent == nil) && request.loader != string(f.loader) && request.Type != "document" {
			request.ended = true
		}
	}
}

// disown takes from the action the requests that something already running made.
func (t *Tab) disown(urls []string) {
	for _, request := range t.requests {
		if request.epoch == t.epoch && slices.Contains(urls, request.URL) {
			request.epoch = 0
		}
	}
}

// disownLate takes from the action what scripts requested after it had settled, such as the next poll.
func (p *Page) disownLate() {
	for _, request := range p.requests {
		if p.quietAt > 0 && request.Number > p.quietAt && request.epoch == p.epoch && request.feedsScripts() {
			request.epoch = 0
		}
	}
}

// causedSince reports whether the action has made a request that matters after the numbered one.
func (t *Tab) causedSince(number int) bool {
	return slices.ContainsFunc(t.requests, func(r *Request) bool { return r.Number > number && r.epoch == t.epoch && r.feedsScripts() })
}

// Pending reports whether the request still waits for its answer.
func (r *Request) Pending() bool { return r.Status == 0 && !r.ended }

// Times are when the request was made, how long its answer took to begin, and how long to arrive after that.
func (r *Request) Times() (started time.Time, wait, receive time.Duration) {
	if r.answered.IsZero() {
		return r.started, 0, 0
	}
	return r.started, r.answered.Sub(r.started), max(r.lastData.Sub(r.answered), 0)
}

// Protocol is that of the answer, such as http/1.1 or h2.
func (r *Request) Protocol() string { return r.protocol }

func (r *Request) feedsScripts() bool {
	return r.Type == "fetch" || r.Type == "xhr" || r.Type == "script" || r.Type == "stylesheet"
}

func (r *Request) isAwaited() bool {
	// A worker's script belongs to no document, and only the worker hears of its end.
	if r.ended || !r.feedsScripts() || r.loader == "" {
		return false
	}
	// A fetch's body may never be read. When it is read whole, the page says so.
	return r.Type != "fetch" || r.Status == 0 || time.Since(r.lastData) < streamSilence
}

// isNews leaves out what every page load does.
func (r *Request) isNews() bool {
	if r.wantsLogin() {
		return true
	}
	if r.repeated {
		return r.wasResent()
	}
	if r.Type == "document" {
		return r.Method != "GET" || r.Status >= 400 || r.Status == 0 && r.Error != "" && !strings.Contains(r.Error, "ABORTED")
	}
	return (r.Type == "fetch" || r.Type == "xhr") && (!r.loading || r.Status >= 500)
}

// label names the request, without its query, and without its site when that is the page's.
func (r *Request) label(page string) string {
	address := withoutQuery(r.URL)
	if base, err := url.Parse(page); err == nil && strings.HasPrefix(address, base.Scheme+"://"+base.Host+"/") {
		address = strings.TrimPrefix(address, base.Scheme+"://"+base.Host)
	}
	return r.Method + " " + clip(address, 120)
}

func (r *Request) outcome() string {
	switch {
	case r.SentTwice:
		return strconv.Itoa(r.Status) + " (the site may have it twice: the connection broke, and the browser sent it again)"
	case r.Status != 0:
		return strconv.Itoa(r.Status)
	case r.ended:
		return "failed (" + cmp.Or(strings.TrimPrefix(r.Error, "net::"), "no answer was seen") + ")"
	}
	return "pending"
}

// Line is the request in a list.
func (r Request) Line() string {
	return "#" + strconv.Itoa(r.Number) + " " + r.Method + " " + clip(r.URL, 200) + " " + r.outcome() + " " + r.Type
}

func withoutQuery(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		return address[:end]
	}
	return address
}

// Requested is the number of the tab's latest request.
func (t *Tab) Requested() int { return locked(t, func() int { return t.requested }) }

// Requests lists the tab's latest requests, oldest first.
func (t *Tab) Requests() []Request {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	all := make([]Request, len(t.requests))
	for i, request := range t.requests {
		all[i] = *request
	}
	return all
}

// Body is the response to a request if it is text and the browser still has it, and otherwise says why not.
func (t *Tab) Body(ctx context.Context, request Request) (string, error) {
	text, _, err := t.ResponseText(ctx, request)
	return text, err
}

// ResponseText is [Tab.Body], and also says whether the text is the response itself.
func (t *Tab) ResponseText(ctx context.Context, request Request) (text string, isBody bool, err error) {
	const none = "(the browser has no body for this request)"
	// A redirect shares its id with the request that it led to.
	if request.Status/100 == 3 && Header(request.ResponseHeaders, "Location") != "" {
		return none, false, nil
	}
	var answer struct {
		Body   string `json:"body"`
		Base64 bool   `json:"base64Encoded"`
	}
	asked := network.GetResponseBodyParams{RequestID: network.RequestID(request.id)}
	if err = t.await(ctx, send(request.session, network.GetResponseBody, asked), &answer); isRefusal(err) {
		return none, false, nil
	}
	if err != nil || !answer.Base64 {
		return answer.Body, err == nil, err
	}
	data, err := base64.StdEncoding.DecodeString(answer.Body)
	if err == nil && !utf8.Valid(data) {
		return "(" + strconv.Itoa(len(data)) + " bytes that are not text)", false, nil
	}
	return string(data), err == nil, err
}

// Header looks a header up, in whichever case the site wrote its name.
func Header(headers map[string]string, name string) string {
	for written, value := range headers {
		if strings.EqualFold(written, name) {
			return value
		}
	}
	return ""
}
