package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
)

// lane is one tab of a run of many items.
type lane struct {
	*bulk
	place
	scope *scope
	tab   string
	// browser is set in a pool, and breaks is how often in a row it has broken off.
	browser *engine.Browser
	breaks  int
	// overtaken says that another run has sent the item in hand.
	overtaken bool
	// strayed is the refusal of an address outside the scope, during the item in hand.
	strayed atomic.Pointer[action.Error]
}

// worker takes items until none is left. It then ends needed, so that nobody waits on for a browser.
func (l *lane) worker(ctx, needed context.Context, enough func()) func() {
	return func() {
		for l.connect(needed) {
			index, it, ok := l.next(ctx)
			if !ok {
				enough()
				return
			}
			result, unspent, halt := l.see(ctx, index, it)
			if result.Browser, l.breaks = l.number, l.breaks+1; !result.orphaned {
				l.breaks = 0
			}
			l.finish(index, it, result, unspent, halt)
		}
	}
}

// see takes an item as far as it safely goes. unspent is the steps that it did not come to.
func (l *lane) see(ctx context.Context, index int, it item) (result ItemResult, unspent int, halt *action.Error) {
	for tries := 0; ; tries++ {
		p, sent, err := l.try(ctx, index, it)
		failure, steps := action.AsError(err), len(p.Flow.Steps)
		if l.overtaken {
			return skippedAs(unknown), steps - p.job.Step, nil
		}
		result, unspent = ItemResult{Status: done, Sent: sent, Outputs: p.job.Outputs}, steps-p.job.Step
		if failure == nil {
			return result, unspent, nil
		}
		result.Status, result.Code = failed, failure.Code
		if result.Message = l.Policy.Hide(strings.SplitN(failure.Message, "\n", 2)[0]); p.job.Step > 0 {
			result.Message = fmt.Sprintf("Step %d, %s: %s", p.job.Step, p.job.Sentence, result.Message)
		}
		interrupted := ctx.Err() != nil || slices.Contains([]action.Code{action.Stopped, action.NeedsHuman, action.ConfirmationRequired, action.Internal}, failure.Code)
		lost := p.disturbed || slices.Contains([]action.Code{action.BrowserUnavailable, action.TabClosed, action.DialogOpen}, failure.Code)
		brokeOff := l.brokeOff(ctx)
		if lost || brokeOff {
			l.Sessions.CloseTabs(ctx, l.session, l.tab)
			l.tab = ""
		}
		if brokeOff {
			return orphaned(sent), unspent, nil
		}
		if interrupted && ctx.Err() == nil {
			halt = failure
		}
		if failure.Code == action.NeedsHuman && !lost {
			l.mu.Lock()
			l.walled = p
			l.mu.Unlock()
		}
		result.Refused = sent && p.wasTurnedDown()
		switch {
		case sent && (interrupted || lost || isInconclusive(failure.Code) || p.lostAnAnswer()):
			result.Status, result.Code = unknown, action.OutcomeUnknown
		case interrupted:
			result = ItemResult{Status: pending}
		case !sent && failure.Code != action.Forbidden && failure.Code != action.BadRequest && (tries < *l.Pace.Retries || lost && tries < 2) && l.spend(steps-unspent):
			continue
		}
		return result, unspent, halt
	}
}

// try runs an item's steps once. sent says that they may have changed something.
func (l *lane) try(ctx context.Context, index int, it item) (p *replay, sent bool, err error) {
	l.mu.Lock()
	flow, given := startingAt(l.Flows[it.Script], it.URL), map[string]any{}
	for _, values := range []map[string]string{it.Vars, l.job.secrets[index]} {
		for name, value := range values {
			if variable := flow.Variable(name); variable != nil {
				given[variable.Name] = value
			}
		}
	}
	l.Policy.Learn(slices.Collect(maps.Values(l.job.secrets[index]))...)
	l.mu.Unlock()

	p = l.as()
	p.Flow, p.Caller, p.job = flow, rightsFor(flow, l.Caller), newJob(progress{Run: Run{Status: running, Session: l.session}})
	if l.number > 0 {
		p.Caller.Session, p.Caller.Browser = l.session, l.choice
	}
	if err := l.take(index, ItemResult{}); err != nil {
		return p, false, err
	}
	// No stored secret or default may stand in for a value that was given.
	if p.Values, err = flow.Resolve(given, l.Vault.Stored); err != nil || slices.ContainsFunc(it.Withheld, func(name string) bool { return given[name] == nil }) {
		return p, false, action.Errorf(action.BadRequest, "Its secret values did not outlast the restart. Give them to resume_run as vars, with retry.")
	}
	// That the item is sending is on the disk before each write, and is taken back only if the first was refused.
	firstWrite := 0
	p.job.keep = func() error {
		switch {
		case p.job.Sent && firstWrite == 0:
			if err := l.take(index, ItemResult{Status: sending, Sent: true}); err != nil {
				return err
			}
			firstWrite = p.job.Step
		case !p.job.Sent && firstWrite == p.job.Step && firstWrite > 0:
			firstWrite = 0
			return l.mark(index, ItemResult{Status: pending})
		}
		if strayed := l.strayed.Load(); strayed != nil && !p.job.Sent {
			return strayed
		}
		return nil
	}
	l.strayed.Store(nil)
	err = p.perform(ctx, "item", false, func(ctx context.Context, call *action.Call) error {
		call.Target = flow.Name
		if err := l.ready(ctx, call, p); err != nil {
			return err
		}
		p.job.Step = 1
		return p.play(ctx, call, guidance{})
	})
	if p.findPopups(); len(p.job.Tabs) > 1 {
		l.Sessions.CloseTabs(ctx, l.session, p.job.Tabs[1:]...)
	}
	if strayed := l.strayed.Load(); strayed != nil {
		err = strayed
	}
	return p, firstWrite > 0, err
}

// take claims the item in hand, or ends its steps if another run has sent it.
func (l *lane) take(index int, state ItemResult) error {
	isOurs, err := l.claim(index, state)
	l.overtaken = !isOurs && err == nil
	if l.overtaken {
		return unsure("Another run has sent it.")
	}
	return err
}

func (l *lane) mark(index int, result ItemResult) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.record(index, result)
}

// ready gives an item the lane's tab, with nothing left in it that would hold up the first step.
func (l *lane) ready(ctx context.Context, call *action.Call, p *replay) (err error) {
	if l.tab == "" {
		if l.tab, err = session.Of(call).OpenBehind(ctx); err != nil {
			l.tab = ""
			return err
		}
		_ = l.update(l.job, func() { l.job.Tabs = append(l.job.Tabs, l.tab) })
	}
	p.job.Tabs = []string{l.tab}
	return p.with(ctx, call, 0, func(ctx context.Context, page *engine.Page) error {
		page.DismissDialog(ctx)
		page.BypassCache()
		if l.scope.locked {
			page.Confine(func(address string, framed bool) error {
				if l.scope.covers(address, framed) {
					return nil
				}
				refusal := action.Errorf(action.Forbidden, "%.200s is outside the scope lock.", strings.SplitN(address, "?", 2)[0]).WithHint("Leave scope_lock out if the script must go there.")
				if !framed {
					l.strayed.Store(refusal)
				}
				return refusal
			})
		}
		return nil
	})
}

// scope is where the tabs of a run may go.
type scope struct {
	locked  bool
	origins []string
	// pages are the queries of the items' addresses, by origin and path.
	pages   map[string][]url.Values
	release func()
}

func (b *bulk) scope() *scope {
	s := &scope{locked: b.Pace.ScopeLock, origins: b.Origins, pages: map[string][]url.Values{}, release: func() {}}
	if !s.locked {
		return s
	}
	for index := range b.items {
		if address := b.item(index).URL; address != "" {
			page, query := pageOf(address)
			s.pages[page] = append(s.pages[page], query)
		}
	}
	s.release = b.Sessions.GuardPopups()
	return s
}

func pageOf(address string) (string, url.Values) {
	parsed, err := url.Parse(address)
	if err != nil {
		return address, nil
	}
	return originOf(address) + cmp.Or(strings.TrimSuffix(parsed.Path, "/"), "/"), parsed.Query()
}

// covers reports whether a document may be loaded. A page may add to an item's query, and frame its own site.
func (s *scope) covers(address string, framed bool) bool {
	if !strings.HasPrefix(address, "http") {
		return true
	}
	if len(s.pages) == 0 || framed {
		return slices.Contains(s.origins, originOf(address))
	}
	page, query := pageOf(address)
	return slices.ContainsFunc(s.pages[page], func(wanted url.Values) bool {
		for name, values := range wanted {
			if !slices.Equal(query[name], values) {
				return false
			}
		}
		return true
	})
}
