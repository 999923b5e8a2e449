package extension

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/home"
)

const (
	lookEvery = 200 * time.Millisecond
	// retryAfter is the pause after a daemon has refused, or could not be started.
	retryAfter = 2 * time.Second
)

// fromBrowser has one of Hello, CDP and Request.
type fromBrowser struct {
	Hello *hello          `json:"hello"`
	CDP   json.RawMessage `json:"cdp"`
	// Link is the number of the link that CDP is meant for.
	Link    int      `json:"link"`
	Request *request `json:"request"`
}

type hello struct {
	Browser string `json:"browser"`
	Claim   string `json:"claim"`
}

// request is a call of the control API by one of the extension's pages.
type request struct {
	ID   int             `json:"id"`
	Path string          `json:"path"`
	Body json.RawMessage `json:"body"`
}

// link is how the host stands with the daemon, as the extension is told.
type link struct {
	State      string `json:"state"`
	Reason     string `json:"reason,omitempty"`
	Number     int    `json:"number"`
	BrowserPID int    `json:"browser_pid"`

	socket *websocket.Conn
}

type host struct {
	client.Options
	port
	api  http.Handler
	link atomic.Pointer[link]
}

// Host carries messages between the extension, on in and out, and the daemon, until the browser
// closes in. caller is the origin that the browser named.
func Host(ctx context.Context, o client.Options, caller string, in io.Reader, out io.Writer) error {
	if caller != origin() {
		return action.Errorf(action.Forbidden, "Only the Architect Tool extension may connect.").WithHint("A browser runs this command by itself.")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	o.Role, o.Session, o.Passing, o.Browser = action.Owner, "extension", true, action.BrowserChoice{Mode: "extension"}
	owner, err := client.New(o)
	if err != nil {
		return err
	}
	defer owner.Close()
	h := &host{Options: o, port: port{in: bufio.NewReader(in), out: out}, api: owner.Proxy()}
	h.link.Store(&link{})
	if changed, err := unpack(o.Home); changed && err == nil {
		h.say("reload", true)
	}
	ended := make(chan error, 1)
	go func() { ended <- h.listen(ctx) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (h *host) listen(ctx context.Context) error {
	for {
		data, err := h.receive()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var message fromBrowser
		if err := json.Unmarshal(data, &message); err != nil {
			return err
		}
		switch now := h.link.Load(); {
		case message.Hello != nil:
			go h.keepLinked(ctx, *message.Hello)
		case message.Request != nil:
			go h.answer(ctx, *message.Request)
		case now.socket != nil && message.Link == now.Number:
			_ = now.socket.Write(ctx, websocket.MessageText, message.CDP) // The reader sees it end.
		}
	}
}

func (h *host) answer(ctx context.Context, asked request) {
	var body json.RawMessage
	method := http.MethodGet
	if asked.Body != nil {
		method = http.MethodPost
	}
	// Only Connect starts a daemon that the person has quit.
	if call, err := http.NewRequestWithContext(ctx, method, asked.Path, bytes.NewReader(asked.Body)); err == nil && !wasQuit(h.Home) && strings.HasPrefix(asked.Path, "/") {
		response := httptest.NewRecorder()
		if h.api.ServeHTTP(response, call); json.Valid(response.Body.Bytes()) {
			body = response.Body.Bytes()
		}
	}
	h.say("answer", map[string]any{"id": asked.ID, "body": body})
}

// wasQuit tells a daemon that was stopped from one that crashed, which leaves its file behind.
func wasQuit(dir home.Dir) bool {
	_, err := os.Stat(dir.DaemonFile())
	return err != nil
}

func (h *host) tell(next link) {
	last := h.link.Load()
	if next.Number, next.BrowserPID = last.Number+1, os.Getppid(); next.socket != nil || next.State != last.State {
		h.link.Store(&next)
		h.say("link", next)
	}
}

// keepLinked links the browser to one daemon after another.
func (h *host) keepLinked(ctx context.Context, from hello) {
	for first := true; ctx.Err() == nil; first = false {
		pause := lookEvery
		if !first && wasQuit(h.Home) {
			h.tell(link{State: "waiting"})
		} else if socket, status, err := h.dial(ctx, from); err == nil {
			from.Claim = ""
			h.relay(ctx, socket)
		} else if pause = retryAfter; status == http.StatusConflict {
			from.Claim = "" // A later chance must not move agents to this browser unasked.
			h.tell(link{State: "elsewhere"})
		} else {
			h.tell(link{State: "failed", Reason: err.Error()})
		}
		time.Sleep(pause)
	}
}

func (h *host) dial(ctx context.Context, from hello) (_ *websocket.Conn, status int, _ error) {
	daemon, err := client.Start(ctx, h.Options)
	if err != nil {
		return nil, 0, err
	}
	address := daemon.URL + "/extension?" + url.Values{"browser": {from.Browser}, "claim": {from.Claim}}.Encode()
	socket, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{
		HTTPHeader: http.Header{"Authorization": {"Bearer " + daemon.OwnerToken}},
		HTTPClient: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, // No proxy may see the token.
	})
	if response != nil {
		status = response.StatusCode
	}
	return socket, status, err
}

func (h *host) relay(ctx context.Context, socket *websocket.Conn) {
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(-1)
	h.tell(link{State: "connected", socket: socket})
	defer h.tell(link{State: "connecting"})
	for {
		_, command, err := socket.Read(ctx)
		if err != nil {
			return
		}
		h.send(slices.Concat([]byte(`{"cdp":`), command, []byte("}")))
	}
}
