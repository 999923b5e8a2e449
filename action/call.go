package action

import (
	"context"
	"fmt"
	"time"
)

// Role is what a caller's token allows.
type Role string

const (
	// Owner is the person: Studio and the CLI.
	Owner Role = "owner"
	// Agent is a program working for them.
	Agent Role = "agent"
)

// Caller is who sent a request. It comes from the token, never from the request.
type Caller struct {
	Role Role `json:"role"`
	// Client names the program, such as "claude-ai" or "cli".
	Client string `json:"client"`
	// Session is used by requests that name none. A Bound caller reaches no other.
	Session string `json:"session"`
	Bound   bool   `json:"bound,omitempty"`
	// Token is the id of the issued token that it holds, if it holds one.
	Token string `json:"token,omitempty"`
	// ReadOnly lets it only open and read: it changes no page and nothing that the daemon stores,
	// and calls no other MCP server.
	ReadOnly bool `json:"read_only,omitempty"`
	// Sites, if there are any, are the only ones that it may open, with their subdomains.
	Sites []string `json:"sites,omitempty"`
	// SeesTabs opens the person's own tabs to it, as the policy's share_tabs does to every agent.
	SeesTabs bool `json:"-"`
	// Attended says that the person is put each question directly, so it cannot pass on their yes.
	Attended bool `json:"-"`
	// Asks says that its front end puts a refusal's question to the person, so the daemon need not wait for them.
	Asks bool `json:"asks,omitempty"`
	// Browser is what the front end's command line and environment asked for.
	Browser BrowserChoice `json:"browser,omitzero"`
}

// BrowserChoice says which browser a session should use. What is left empty comes from the config.
type BrowserChoice struct {
	// Mode is managed, attach or extension.
	Mode        string `json:"mode,omitempty"`
	Profile     string `json:"profile,omitempty"`
	ChromePath  string `json:"chrome_path,omitempty"`
	UserDataDir string `json:"user_data_dir,omitempty"`
	// Address is the CDP URL or port of a browser that is already running.
	Address string `json:"address,omitempty"`
	// Pool is set for a browser of a pool, and names the connection to it, which no other work shares.
	Pool string `json:"pool,omitempty"`
	// Window is one of the Window constants.
	Window string `json:"window,omitempty"`
	// Display holds the front end's DISPLAY, WAYLAND_DISPLAY and the like as NAME=value, since the
	// daemon may have been started by a program that had none.
	Display []string `json:"display,omitempty"`
}

// The values of [BrowserChoice.Window]. Empty means headless, unless the config says otherwise.
const (
	// WindowVisible needs a window, and relaunches a headless browser to get one.
	WindowVisible = "visible"
	// WindowHeadless starts the browser without a window.
	WindowHeadless = "headless"
	// WindowPreferred starts the browser with a window where there is a display.
	WindowPreferred = "preferred"
)

// Call is one run of an action, as the dispatcher's hooks and the handler see it.
type Call struct {
	Spec    *Spec
	Caller  Caller
	Session string
	// Params are checked, and under their declared names.
	Params    map[string]any
	RequestID string
	// Parent is the call of which this is a step.
	Parent  *Call
	Started time.Time
	// Timeout is what the caller asked for, or zero.
	Timeout time.Duration

	// ID is the call's number in the journal, set by [Journal.Begin].
	ID int64
	// Turn is what [Turns.Take] leaves for the handler, and Tab and URL where the call happens.
	Turn any
	Tab  string
	URL  string
	// Target is what the call acted on, such as `button "Save"`. It is journaled, so it never
	// holds typed text.
	Target string
	// Refused is the address of a page that the call led to, and that the policy kept closed.
	Refused string
	// Generalise takes a run's values out of the targets of this call's steps, before they are journaled. It may be nil.
	Generalise func(target string) string
	// Reveals is set by a handler whose caller has been allowed to see the site's secrets.
	Reveals bool

	dispatcher *Dispatcher
	notes      []string
	// depth counts this call, the calls around it, and the requests that were forwarded to them.
	depth int
}

// Note adds a sentence to the start of the reply's text.
func (c *Call) Note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

// Step runs another action as a part of this call: same caller, same session, same turn.
func (c *Call) Step(ctx context.Context, name string, params any) Reply {
	return c.dispatcher.execute(ctx, c.Caller, Request{Action: name, Params: params, Session: c.Session}, c, nil)
}

// Perform is Step for an action that is in no list.
func (c *Call) Perform(ctx context.Context, unlisted Action, params any) Reply {
	return c.dispatcher.execute(ctx, c.Caller, Request{Params: params, Session: c.Session}, c, &unlisted)
}

// CheckStep finds the faults of a step that can be known without running it.
func (c *Call) CheckStep(name string, params any) error {
	step, _, err := c.dispatcher.resolve(c.Caller, Request{Action: name, Params: params, Session: c.Session}, c, nil)
	if err != nil {
		return err
	}
	return step.allowed()
}

func (c *Call) forwarded() Request {
	request := Request{Params: c.Params["params"], Session: c.Session, RequestID: c.RequestID}
	if request.Action, _ = c.Params["action"].(string); c.Timeout != 0 {
		request.Timeout = c.Timeout.String()
	}
	return request
}

func (c *Call) allowed() error {
	if c.Spec.Effect != OwnerOnly {
		return nil
	}
	if c.Caller.Role != Owner {
		return Errorf(Forbidden, "Only the person can use %s.", c.Spec.Name).WithHint("Ask them to do it in Studio.")
	}
	if c.Parent != nil {
		return Errorf(Forbidden, "%s cannot be a step of another action.", c.Spec.Name).WithHint("Call it directly.")
	}
	return nil
}

// InBackground reports whether the call is part of a run, where no agent reads its reply.
func (c *Call) InBackground() bool {
	if c.Parent != nil {
		return c.Parent.InBackground()
	}
	return c.Spec.Group == "" // Only an action that is in no list has none.
}
