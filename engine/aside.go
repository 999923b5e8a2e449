package engine

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"architect-tool/engine/cdp"
)

// A page may also write with a message on a socket, or from a worker. No action can be told to have caused those,
// and they can be many, so they are kept aside from its requests, and only for a tab that is recorded or replayed in.

// OnSocket is the method of a message, and these are the channels by which a request may go other than the page's own.
const (
	OnSocket = "SEND"

	BySocket = "socket"
	ByWorker = "worker"
	ByBeacon = "beacon"
)

const (
	mostAside = 100
	// mostReplies is how many of a socket's next messages count as the answer to one.
	mostReplies = 3
	// sentTogether is how close messages are that share their replies.
	sentTogether = 100 * time.Millisecond
)

// aside is what a tab knows of them.
type aside struct {
	isHeard bool
	sent    []*Request
	// sockets are the addresses of those that are open, by id.
	sockets map[string]string
}

type socketEvent struct {
	ID      string `json:"requestId"`
	URL     string `json:"url"`
	Message struct {
		Text string `json:"payloadData"`
	} `json:"response"`
}

var workerEvents = withSockets(map[string]handler[source]{
	network.RequestWillBeSent.Method: on(source.onWorkerRequest),
	network.ResponseReceived.Method:  on(source.onResponse),
	network.DataReceived.Method:      on(source.onData),
	network.LoadingFinished.Method:   on(source.onRequestEnded),
	network.LoadingFailed.Method:     on(source.onRequestEnded),
})

// withSockets adds the events that a document and a worker both have.
func withSockets(events map[string]handler[source]) map[string]handler[source] {
	events[network.WebSocketCreated.Method] = on(source.onSocketOpened)
	events[network.WebSocketClosed.Method] = on(source.onSocketClosed)
	events[network.WebSocketFrameSent.Method] = source.onSocketMessage
	events[network.WebSocketFrameReceived.Method] = whileHeard(on(source.onReply))
	return events
}

// HearAside has the tab keep those from now on.
func (t *Tab) HearAside() { t.browser.update(t.hearAside) }

func (t *Tab) hearAside() {
	if t.aside.isHeard {
		return
	}
	t.aside.isHeard = true
	for id, tab := range t.browser.workers {
		if tab == t {
			t.hearWorker(t.browser.conn.Session(id))
		}
	}
}

func (t *Tab) hearWorker(worker cdp.Session) {
	if t.browser.workers[worker.ID] = t; t.aside.isHeard {
		const most = 1 << 20
		send(worker, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(most)), MaxPostDataSize: new(int64(longestSent))})
	}
}

func whileHeard(handle handler[source]) handler[source] {
	return func(s source, params []byte) error {
		if !s.aside.isHeard {
			return nil
		}
		return handle(s, params)
	}
}

func (a *aside) keep(request *Request) {
	request.started = time.Now()
	a.sent = append(a.sent[max(0, len(a.sent)+1-mostAside):], request)
}

func (s source) onWorkerRequest(e requestEvent) {
	request := &Request{
		Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(e.Type), RequestBody: e.Request.Body,
		id: e.ID, session: s.session, channel: ByWorker,
	}
	if request.IsPosted() && e.Redirect == nil {
		s.aside.keep(request)
	}
}

func (s source) onSocketOpened(e socketEvent) {
	if s.aside.sockets == nil {
		s.aside.sockets = map[string]string{}
	}
	s.aside.sockets[e.ID] = "http" + strings.TrimPrefix(e.URL, "ws")
}

func (s source) onSocketClosed(e socketEvent) { delete(s.aside.sockets, e.ID) }

func (s source) onSocketMessage(params []byte) error {
	s.lastMessage = time.Now()
	return whileHeard(on(func(s source, e socketEvent) {
		text := e.Message.Text[:min(len(e.Message.Text), longestSent)]
		s.aside.keep(&Request{Method: OnSocket, URL: cmp.Or(s.aside.sockets[e.ID], s.main.url), RequestBody: text, id: e.ID, channel: BySocket})
	}))(s, params)
}

// LastMessage is when the tab last sent anything on a socket.
func (t *Tab) LastMessage() time.Time { return locked(t, func() time.Time { return t.lastMessage }) }

// onReply cannot know which message is answered, so it is the socket's latest, and any that had no reply yet.
func (s source) onReply(e socketEvent) {
	var latest time.Time
	for _, message := range slices.Backward(s.aside.sent) {
		if message.id != e.ID {
			continue
		}
		if latest = cmp.Or(latest, message.started); message.Replies > 0 && latest.Sub(message.started) > sentTogether {
			return
		} else if message.Replies == mostReplies {
			continue
		}
		if message.Replies++; message.Replies == 1 {
			message.Status, message.answered = http.StatusOK, time.Now()
			s.witnessRequest(message)
		}
		message.replyFlags = slices.Concat(message.replyFlags, replyFlags(e.Message.Text))
		s.witness(Observed{Type: "answer", Time: message.started, Flags: message.replyFlags, Replies: message.Replies})
	}
}

// replyKind is the word by which a reply says what it is: its first, or that of its type.
var replyKind = regexp.MustCompile(`(^\[?"?|^\{[^{]*"(?:type|event|kind)"\s*:\s*")(\w{3,40})("|$)`)

// replyFlags are only those that judge, since a reply may be about something else. Some libraries put a number before the JSON.
func replyFlags(text string) []string {
	if len(text) > longestUntyped {
		return nil
	}
	text = strings.Trim(text, "0123456789\x1e")
	if kind := replyKind.FindStringSubmatch(text); kind != nil && troubleKey.MatchString(kind[2]) {
		return []string{Trouble + kind[2]}
	}
	return slices.DeleteFunc(flagsOf(text), func(flag string) bool {
		return strings.HasPrefix(flag, InnerVerdict+"=") || !strings.HasPrefix(flag, InnerVerdict) && !strings.HasPrefix(flag, Trouble)
	})
}

// SentSince is all that the tab has sent since a time, by any channel.
func (t *Tab) SentSince(since time.Time) (sent []Request) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	for _, request := range slices.Concat(t.requests, t.aside.sent) {
		if request.started.After(since) {
			sent = append(sent, *request)
		}
	}
	return sent
}
