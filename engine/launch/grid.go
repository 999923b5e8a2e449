package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"architect-tool/engine/cdp"
)

const newSession = `{"capabilities": {"alwaysMatch": {"browserName": "chrome"}}}`

// longestQueue is a little more than a Grid keeps a request by default.
const longestQueue = 6 * time.Minute

// AttachPooled is [Attach] for an address that may also be a Selenium Grid's. A Grid is asked for a
// browser, which is handed back when the transport is closed.
func AttachPooled(ctx context.Context, address string) (cdp.Transport, error) {
	grid, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(grid.Scheme, "http") || askGrid(ctx, http.MethodGet, grid.JoinPath("status"), "").Ready == nil {
		return Attach(ctx, address)
	}
	session := requestSession(ctx, grid)
	if session.SessionID == "" {
		reason, _, _ := strings.Cut(session.Message, "\n")
		return nil, &Error{strings.TrimSpace(fmt.Sprintf("The Grid at %s gave no browser. %.200s", grid.Host, reason)), "See that it has a free slot for Chrome."}
	}
	handBack := sync.OnceFunc(func() { endSession(grid, session.SessionID) })
	transport, err := dialSession(ctx, *grid, session.Capabilities.CDP)
	if err != nil {
		handBack()
		return nil, err
	}
	return borrowed{transport, handBack}, nil
}

// requestSession gives up with its context. A Grid keeps the request in its queue all the same,
// so a browser that comes late is handed back.
func requestSession(ctx context.Context, grid *url.URL) gridAnswer {
	answered := make(chan gridAnswer)
	go func() {
		queued, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestQueue)
		defer cancel()
		session := askGrid(queued, http.MethodPost, grid.JoinPath("session"), newSession)
		select {
		case answered <- session:
		case <-ctx.Done():
			endSession(grid, session.SessionID)
		}
	}()
	select {
	case session := <-answered:
		return session
	case <-ctx.Done():
		return gridAnswer{Message: "No slot came free in time."}
	}
}

func endSession(grid *url.URL, id string) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if id != "" {
		askGrid(ctx, http.MethodDelete, grid.JoinPath("session", url.PathEscape(id)), "") // Failing that, the Grid ends it once it is idle.
	}
}

// dialSession keeps the host that was asked, since a Grid in a container names one that is its own.
func dialSession(ctx context.Context, grid url.URL, named string) (cdp.Transport, error) {
	socket, err := url.Parse(named)
	if err != nil || socket.Host == "" {
		return nil, &Error{fmt.Sprintf("The Grid at %s offers no CDP connection.", grid.Host), "It needs Selenium 4, with CDP switched on."}
	}
	grid.Scheme, grid.Path, grid.RawPath = strings.Replace(grid.Scheme, "http", "ws", 1), socket.Path, ""
	return dial(ctx, &grid)
}

// gridAnswer is what is of use in WebDriver's answers. It is empty for a failure that gave no reason.
type gridAnswer struct {
	Ready        *bool
	Message      string
	SessionID    string
	Capabilities struct {
		CDP string `json:"se:cdp"`
	}
}

func askGrid(ctx context.Context, method string, address *url.URL, body string) gridAnswer {
	var answer struct{ Value gridAnswer }
	request, err := http.NewRequestWithContext(ctx, method, address.String(), strings.NewReader(body))
	if err != nil {
		return answer.Value
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	if response, err := http.DefaultClient.Do(request); err == nil {
		defer response.Body.Close()
		_ = json.NewDecoder(io.LimitReader(response.Body, 8<<20)).Decode(&answer)
	}
	return answer.Value
}

type borrowed struct {
	cdp.Transport
	handBack func()
}

func (b borrowed) Close() error {
	defer b.handBack()
	return b.Transport.Close()
}
