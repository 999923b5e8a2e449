// Package policy holds the guards that an agent cannot loosen: which sites it may open and act on,
// which files it may touch, what it may be shown, and the emergency stop.
package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/internal/home"
	"architect-tool/internal/sitedata"
	"architect-tool/internal/versioned"
)

const (
	fileName      = "policy.json"
	formatVersion = 2
)

// Who may record the person's yes to input.
const (
	ownerApproves = "owner"
	agentApproves = "agent"
)

// Mode is how far agents may go on a site.
type Mode string

// The modes. A site with none may be opened and read.
const (
	Unset   Mode = "unset"
	Denied  Mode = "denied"
	Input   Mode = "cdp_only"
	Scripts Mode = "js_first"
)

// allows reports whether a mode lets an agent go as far as another.
func (m Mode) allows(need Mode) bool {
	return m == Scripts && need == Scripts || (m == Scripts || m == Input) && need == Input
}

// State is the whole policy. It has a file of its own, so that a damaged database cannot loosen it.
type State struct {
	Version          int             `json:"version"`
	Allowlist        []string        `json:"allowlist"`
	BlockedSelectors []string        `json:"blocked_selectors"`
	ReadOnly         bool            `json:"read_only"`
	Approvals        string          `json:"approvals" enum:"agent,owner"`
	EverySite        bool            `json:"every_site" doc:"A site with no mode has cdp_only."`
	FileRoots        []string        `json:"file_roots"`
	ShareTabs        bool            `json:"share_tabs"`
	Stopped          bool            `json:"stopped"`
	Modes            map[string]Mode `json:"modes" doc:"Each site's interaction mode."`
}

// Text has a line for each guard, under the name that set_policy takes, and then one for each site.
func (s *State) Text() string {
	list := func(items []string, empty string) string { return cmp.Or(strings.Join(items, ", "), empty) }
	lines := []string{
		"allowlist: " + list(s.Allowlist, "any site"),
		"blocked_selectors: " + list(s.BlockedSelectors, "none"),
		fmt.Sprint("read_only: ", s.ReadOnly),
		"approvals: " + s.Approvals,
		fmt.Sprint("every_site: ", s.EverySite),
		"file_roots: " + list(s.FileRoots, "none"),
		fmt.Sprint("share_tabs: ", s.ShareTabs),
		fmt.Sprint("stopped: ", s.Stopped),
	}
	for _, domain := range slices.Sorted(maps.Keys(s.Modes)) {
		lines = append(lines, (&modeChoice{domain, s.Modes[domain]}).Text())
	}
	return strings.Join(lines, "\n")
}

// Policy implements [action.Policy].
type Policy struct {
	Redactor
	// Changed is called after each change.
	Changed func()
	// HoldToken gives a context that ends when an issued token no longer holds.
	HoldToken func(ctx context.Context, id string) (context.Context, context.CancelFunc, error)
	// IsSwitchedOff reports whether the person has switched off the AI app with a client's name.
	IsSwitchedOff func(client string) bool
	// ShowCards brings the cards before the person, and reports whether there was a way to.
	ShowCards func(context.Context, action.Caller) bool
	// Sites hold the rules that restrict a site further.
	Sites *sitedata.Library

	home   home.Dir
	events *events.Hub
	// controlPort is the control API's, which no tab may open.
	controlPort string
	// ownPages is the host and port of the documents, which the allowlist does not keep closed.
	ownPages atomic.Value

	mu      sync.Mutex
	state   State
	running map[*action.Call]runningCall
	asked   []Card
}

// Open reads the policy. One that cannot be read is set aside, and everything stays stopped until
// the person has looked.
func Open(dir home.Dir, hub *events.Hub, controlPort string, tell func(notice string)) (*Policy, error) {
	fresh := func() State {
		return State{
			Version: formatVersion, Allowlist: []string{}, BlockedSelectors: []string{}, Approvals: ownerApproves,
			FileRoots: []string{dir.Path("downloads"), dir.Path("media")}, Modes: map[string]Mode{},
		}
	}
	p := &Policy{
		Changed: func() {}, IsSwitchedOff: func(string) bool { return false },
		Sites: &sitedata.Library{Home: dir}, home: dir, events: hub, controlPort: controlPort,
		state: fresh(), running: map[*action.Call]runningCall{},
	}
	err := versioned.Read(dir.Path(fileName), formatVersion, &p.state)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.restoreCards()
		return p, nil
	case errors.Is(err, versioned.ErrNewer):
		return nil, fmt.Errorf("%s was written by a newer architect-tool; update this program", dir.Path(fileName))
	case err != nil && !errors.Is(err, versioned.ErrDamaged):
		return nil, err
	}
	if _, invalid := parseBlocked(p.state.BlockedSelectors); err == nil && invalid == nil {
		p.state.migrate()
		p.restoreCards()
		return p, nil
	}
	aside, err := home.SetAside(dir.Path(fileName))
	if err != nil {
		return nil, err
	}
	tell(fmt.Sprintf("The permissions file was damaged, and has been set aside as %s. Everything is stopped until the permissions have been checked under Sites.", aside))
	p.state = fresh()
	return p, p.change(func(s *State) { s.Stopped = true })
}

// migrate brings a policy of version 1 up to date. That wrote "agent" whether or not the person had chosen it,
// and let a site's two names, with and without www, have opposite answers.
func (s *State) migrate() {
	if s.Version == formatVersion {
		return
	}
	s.Version, s.Approvals = formatVersion, ownerApproves
	maps.DeleteFunc(s.Modes, func(domain string, mode Mode) bool { return mode != Denied && s.Modes[twinOf(domain)] == Denied })
}

// State is the policy now. Callers must not change its lists.
func (p *Policy) State() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

// change saves an edited policy and puts it in force. A stop takes effect first, and even if it
// cannot be saved.
func (p *Policy) change(edit func(*State)) error {
	defer p.Changed()
	p.mu.Lock()
	defer p.mu.Unlock()
	next := p.state
	next.Modes = map[string]Mode{}
	maps.Copy(next.Modes, p.state.Modes)
	edit(&next)
	if next.Stopped {
		p.state.Stopped = true
		for call, running := range p.running {
			if !call.Spec.WhileStopped {
				running.cancel(errStopped())
			}
		}
	}
	data, err := json.MarshalIndent(next, "", "  ")
	if err == nil {
		err = home.WriteFile(p.home.Path(fileName), append(data, '\n'))
	}
	if err == nil {
		p.state = next
	}
	if slices.ContainsFunc(p.asked, p.state.settles) {
		p.setCards(p.asked)
	}
	p.events.Publish("policy", "", p.state)
	if err != nil {
		return action.Errorf(action.Internal, "The permissions could not be saved: %v.", err).WithHint("Free some disk space, then try again.")
	}
	return nil
}

func errStopped() *action.Error {
	return action.Errorf(action.Stopped, "The emergency stop is on.").WithHint("Only the person can end it: Resume in Studio, or `architect-tool clear-emergency-stop`.")
}
