// Package client finds, starts and calls the daemon. With package action it is the supported Go API.
//
//	c, err := client.New(client.Options{Name: "my-agent"})
//	…
//	defer c.Close()
//	reply := c.Execute(ctx, action.Request{Action: "navigate", Params: map[string]any{"url": "example.com"}})
package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/internal/home"
)

// Home is the path of a home folder.
type Home = home.Dir

// Options say who is calling. The zero value is an agent in the session "default".
type Options struct {
	// Home is by default the usual one.
	Home Home
	// Program is the architect-tool that is started as the daemon; by default the one on the PATH.
	// ServeArgs are its further arguments.
	Program   string
	ServeArgs []string

	Name    string
	Role    action.Role
	Session string
	Browser action.BrowserChoice
	// Bound keeps the caller to its session, and Distinct gives it another while a twin has that one.
	Bound, Distinct bool
	// ReadOnly and Sites limit the caller, as in [action.Caller].
	ReadOnly bool
	Sites    []string
	// Token is the id of the issued token for whose holder it calls.
	Token string
	// Asks is for a caller that puts a refusal's question to the person itself.
	Asks bool
	// Passing is for a caller that leaves after each call, whose session is not idle for that.
	Passing bool
}

// Client calls the daemon, and starts it again whenever it has gone. It is safe for concurrent use.
type Client struct {
	options Options

	mu   sync.Mutex
	link *link
}

// link is a connection to one run of the daemon.
type link struct {
	url, token string
	ended      context.Context
	end        context.CancelFunc
}

// New makes a client. It connects at its first call.
func New(o Options) (*Client, error) {
	var err error
	if o.Home == "" {
		o.Home, err = home.Find()
	}
	o.Name, o.Role, o.Session = cmp.Or(o.Name, "api"), cmp.Or(o.Role, action.Agent), cmp.Or(o.Session, "default")
	return &Client{options: o}, err
}

// Close disconnects. The daemon lives on.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link != nil {
		c.link.end()
	}
}

// Connect starts the daemon if need be, and joins it. Calls do that by themselves.
func (c *Client) Connect(ctx context.Context) error {
	_, err := c.connected(ctx)
	return err
}

func (c *Client) connected(ctx context.Context) (*link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	// A daemon can end between being found and being joined.
	for attempt := 0; attempt < 3 && (c.link == nil || c.link.ended.Err() != nil); attempt++ {
		var daemon home.Daemon
		if daemon, err = Start(ctx, c.options); err != nil {
			return nil, err
		}
		if c.link, err = c.join(daemon); err == nil {
			break
		}
	}
	return c.link, err
}

func (c *Client) join(daemon home.Daemon) (*link, error) {
	o := &c.options
	body, err := json.Marshal(map[string]any{
		"role": o.Role, "client": o.Name, "session": o.Session, "bound": o.Bound, "browser": o.Browser, "present": !o.Passing, "distinct": o.Distinct,
		"read_only": o.ReadOnly, "sites": o.Sites, "token": o.Token, "asks": o.Asks,
	})
	if err != nil {
		return nil, err
	}
	l := &link{url: daemon.URL}
	l.ended, l.end = context.WithCancel(context.Background())
	var granted struct{ Token, Session string }
	response, err := send(l.ended, http.MethodPost, l.url+"/join", daemon.OwnerToken, body)
	if err == nil {
		err = decode(response, &granted)
	}
	if err != nil {
		l.end()
		return nil, err
	}
	l.token, o.Session = granted.Token, granted.Session
	go func() {
		defer l.end()
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
	}()
	return l, nil
}

// Execute runs an action. Every failure, of the connection too, is a reply with an error.
func (c *Client) Execute(ctx context.Context, request action.Request) action.Reply {
	body, err := json.Marshal(request)
	if err != nil {
		return action.Failure(request.ID, action.Errorf(action.BadRequest, "The parameters are not JSON: %v.", err))
	}
	if len(body) > action.MaxRequestBytes {
		return action.Failure(request.ID, action.ErrTooLarge())
	}
	for attempt := 0; ; attempt++ {
		l, err := c.connected(ctx)
		if err != nil {
			return action.Failure(request.ID, err)
		}
		var reply action.Reply
		response, err := send(ctx, http.MethodPost, l.url+"/execute", l.token, body)
		if err == nil {
			err = errors.Join(json.NewDecoder(response.Body).Decode(&reply), response.Body.Close())
		}
		if ctx.Err() != nil && err != nil {
			return action.Failure(request.ID, ctx.Err())
		}
		if err == nil && (reply.Error == nil || reply.Error.Code != action.Unauthorized) {
			reply.ID = request.ID
			return reply
		}
		// Only what never arrived, or what cannot act twice, is sent again.
		l.end()
		failure, isNetwork := errors.AsType[*net.OpError](err)
		neverRan := err == nil || isNetwork && failure.Op == "dial"
		if attempt == 2 || !neverRan && request.RequestID == "" && !onlyReads(request.Action) {
			return action.Failure(request.ID, action.Errorf(action.OutcomeUnknown, "The daemon ended during the call, so whether it took effect is not known.").
				WithHint("The next call starts it again. Check get_action_log and the page before you repeat this."))
		}
	}
}

func onlyReads(name string) bool {
	spec, err := action.Lookup(action.Catalogue(), name)
	return err == nil && spec.Effect == action.Reads
}

// Events waits for the events after a number, for up to 25 seconds.
func (c *Client) Events(ctx context.Context, after int64) (page events.Page, err error) {
	l, err := c.connected(ctx)
	if err == nil {
		err = fetch(ctx, http.MethodGet, fmt.Sprintf("%s/events?after=%d", l.url, after), l.token, &page)
	}
	return page, err
}

// StudioLink is an address that opens Studio once. Only the owner gets one.
func (c *Client) StudioLink(ctx context.Context) (string, error) {
	l, err := c.connected(ctx)
	if err != nil {
		return "", err
	}
	var issued struct{ Code string }
	err = fetch(ctx, http.MethodPost, l.url+"/studio/code", l.token, &issued)
	return l.url + "/studio/#code=" + issued.Code, err
}

// Proxy passes requests to the daemon as this caller. Whoever can reach it has the caller's rights,
// so it is for a window's own asset server, never for a port.
func (c *Client) Proxy() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { c.Pass(w, r, r.URL.Path, "", nil) })
}
