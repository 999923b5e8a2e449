// Package hub is what all bridges share. A bridge is a group of ordinary actions that reach
// something other than the page in hand, with a health check, rules, activity, a rate limit and a cache.
package hub

import (
	"context"
	"math"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
)

// The states of a bridge.
const (
	// Ready has been seen to work.
	Ready = "ready"
	// Idle starts when it is needed.
	Idle = "idle"
	// Failing did not work when it was last tried.
	Failing = "failing"
)

// Health is how a bridge stands.
type Health struct {
	Status string `json:"status" enum:"ready,idle,failing"`
	Detail string `json:"detail,omitempty"`
}

// Service is what a bridge leads to.
type Service interface {
	// Check may start the service. It sends nothing in the person's name.
	Check(ctx context.Context) Health
	// Rules say how an agent should use it.
	Rules() []string
	Specs() []action.Spec
	// Stop ends what it holds for a caller. alone says that no other caller is using it.
	Stop(ctx context.Context, call *action.Call, alone bool)
}

// Bridge guards the calls to one service.
type Bridge struct {
	Name, Summary string
	Service       Service
	Cache         Cache

	hub     *Hub
	limiter *rate.Limiter

	mu     sync.Mutex
	flying map[*action.Call]context.CancelCauseFunc
}

// New makes a bridge that takes so many calls a minute.
func (h *Hub) New(name, summary string, perMinute int, service Service) *Bridge {
	return &Bridge{
		Name: name, Summary: summary, Service: service, hub: h,
		limiter: rate.NewLimiter(rate.Limit(perMinute)/60, perMinute), flying: map[*action.Call]context.CancelCauseFunc{},
	}
}

// Admit counts a call against the rate limit.
func (b *Bridge) Admit(call *action.Call) error {
	if b.limiter.Allow() {
		return nil
	}
	wait := math.Ceil((1 - b.limiter.Tokens()) / float64(b.limiter.Limit()))
	refusal := action.Errorf(action.TooLarge, "The %s bridge takes %d calls a minute, and has had them. Nothing was done.", b.Name, b.limiter.Burst()).
		WithHint("Try again in %.0f s.", max(wait, 1))
	b.hub.record(b, call, time.Now(), refusal)
	return refusal
}

// Brief starts a reply with the bridge's rules, the first time in a session.
func (b *Bridge) Brief(call *action.Call) {
	if rules := strings.Join(b.Service.Rules(), " "); rules != "" && session.Of(call).IsNews(b.Name+rules) {
		call.Note("Rules of the %s bridge: %s", b.Name, clipRules(rules))
	}
}

// Track runs work so that it shows in the activity, and so that stop_bridge can end it.
func (b *Bridge) Track(ctx context.Context, call *action.Call, work func(context.Context) error) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	b.mu.Lock()
	b.flying[call] = cancel
	b.mu.Unlock()
	b.hub.Events.Publish("bridge", call.Session, Activity{Time: time.Now(), Bridge: b.Name, Action: call.Spec.Name, Session: call.Session, Status: "started"})
	defer func(started time.Time) {
		b.mu.Lock()
		delete(b.flying, call)
		b.mu.Unlock()
		b.hub.record(b, call, started, err)
	}(time.Now())
	if err = work(ctx); err != nil && context.Cause(ctx) == errStopped {
		return errStopped
	}
	return err
}

var errStopped = action.Errorf(action.Stopped, "The bridge was stopped during this call, which may have taken effect.").WithHint("Check before you repeat it.")

// Use is all of that, for a call that does its work at once.
func Use[Out any](ctx context.Context, b *Bridge, call *action.Call, work func(context.Context) (*Out, error)) (out *Out, err error) {
	if err := b.Admit(call); err != nil {
		return nil, err
	}
	defer b.Brief(call) // A service may know its rules only once it has started.
	err = b.Track(ctx, call, func(ctx context.Context) (err error) { out, err = work(ctx); return err })
	return out, err
}

// stop ends the calls that a caller reaches, and says how many, and how many others go on.
func (b *Bridge) stop(ctx context.Context, by *action.Call) (ended, others int) {
	b.mu.Lock()
	for call, cancel := range b.flying {
		if by.Caller.Reaches(call.Session) {
			ended++
			cancel(errStopped)
		} else {
			others++
		}
	}
	b.mu.Unlock()
	b.Cache.Clear()
	b.Service.Stop(ctx, by, others == 0)
	return ended, others
}

const mostRuleBytes = 800

func clipRules(rules string) string {
	if rules = strings.Join(strings.Fields(rules), " "); len(rules) <= mostRuleBytes {
		return rules
	}
	return strings.ToValidUTF8(rules[:mostRuleBytes], "") + "… (list_bridges with its name has the rest)"
}

// SpecsOf are the specs of a bridge's own actions.
func SpecsOf(actions []action.Action) (specs []action.Spec) {
	for _, declared := range actions {
		specs = append(specs, declared.Spec)
	}
	return specs
}
