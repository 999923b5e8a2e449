package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
	"architect-tool/engine/pagejs"
)

const (
	popupWait = 500 * time.Millisecond
	mostNews  = 40
)

// Fate says how a tab ended.
type Fate int

// The fates of a tab.
const (
	Alive Fate = iota
	Closed
	Crashed
	// Lost tabs went with their browser.
	Lost
	// Withdrawn tabs are still open, but on a page that the browser lets no extension drive.
	Withdrawn
)

// Tab is a browser tab that works for an owner. It runs one action at a time, through a [Page].
type Tab struct {
	ID          string
	browser     *Browser
	target      target.ID
	owner       Owner
	opener      *Tab
	popups      []string
	uncached    bool
	revalidates bool
	confinement func(url string, framed bool) error
	// borrowed marks one of the person's own, in which they may go on working.
	borrowed bool
	// recording is set while a demonstration is followed here.
	recording *Recording
	// openedBy is the site of the frame that opened it, as it was then.
	openedBy string
	// attached is closed once session is set.
	attached chan struct{}
	session  cdp.Session

	fate    Fate
	changed chan struct{}
	main    *frame
	// contexts are our worlds, as last announced.
	contexts map[contextKey]worldContext
	refs     map[int]element
	// news has not been told yet.
	news []happening
	// wasSteered says that the person has used the tab from its live view.
	wasSteered bool
	// epoch counts actions. What starts while acting belongs to the current one.
	epoch    int
	acting   bool
	actedAt  time.Time
	front    front
	popupDue time.Time
	// frontTakers counts the clicks and openings whose taking of the focus is still being undone.
	frontTakers  int
	ignoresInput bool
	// seen is the document whose outline was last given.
	seen protocol.LoaderID

	dialog        *Dialog
	alerted       bool
	printing      bool
	login         *Login
	intercepting  *time.Timer
	drawing       *time.Timer
	chooser       *chooser
	dragged       *input.DragData
	console       []ConsoleMessage
	requests      []*Request
	writeRule     func(Request) bool
	lastMessage   time.Time
	aside         aside
	requested     int
	departed      map[string]time.Time
	interceptions []Interception
	// refusal is why the last top document was stopped.
	refusal       error
	refusedURL    string
	refusalEpoch  int
	downloadEpoch int
	timerEpoch    int
	// downloads counts those that have begun, and lastDownload is the latest.
	downloads    int
	lastDownload *download
	cursors      []cursor

	// unspeculative says that the top document's speculation rules are being taken out.
	unspeculative bool
	// released says that the tab is past its first request, which the extension may hold.
	released bool
	// revisitor is the action whose rules decide just now whether a form may be sent again. revisited is where the last one led.
	revisitor *Page
	revisited protocol.LoaderID
	scripts   scripts
	landings  []landing
	emulated  emulated
	// menus are those that its reader knows.
	menus outline.Menus
}

// happening is something to tell that is not a change of the outline.
type happening struct {
	Consequence
	epoch int
	popup *Tab
}

func (b *Browser) newTab(targetID target.ID, id string, owner Owner) *Tab {
	t := &Tab{
		ID: id, browser: b, target: targetID, owner: owner, attached: make(chan struct{}), changed: make(chan struct{}),
		contexts: map[contextKey]worldContext{}, refs: map[int]element{},
	}
	// A tab's top frame has the id of its target.
	t.main = &frame{id: protocol.FrameID(targetID), tab: t}
	b.frames[t.main.id] = t.main
	return t
}

func (t *Tab) attach(ctx context.Context) error {
	b := t.browser
	joined, err := cdp.Call(ctx, b.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: t.target, Flatten: new(true)})
	if err != nil {
		return err
	}
	var tree *cdp.Pending
	b.update(func() {
		t.session = b.conn.Session(string(joined.SessionID))
		t.main.session = t.session
		// A tab in the background gets neither frames nor input without this.
		send(t.session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		t.ignoreInput(t.frontTakers > 0)
		tree = t.enable(t.session)
	})
	defer close(t.attached)
	// A page that is stuck must not keep its tab from being reloaded or closed.
	ctx, cancel := context.WithDeadline(ctx, within(ctx, 3*time.Second))
	defer cancel()
	t.keepDrawing()
	t.wake(ctx)
	source{t, t.session}.learnFrames(ctx, tree)
	return nil
}

func (t *Tab) awaitAttached(ctx context.Context) error {
	select {
	case <-t.attached:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// enable readies the session of a tab or of a frame in another process, and asks for its frames.
func (t *Tab) enable(session cdp.Session) *cdp.Pending {
	t.browser.sessions[session.ID] = t
	send(session, page.Enable, page.EnableParams{})
	t.addScript(session, pagejs.Early)
	// A page that is rendered in advance would take the tab's place without passing the gate.
	send(session, page.SetPrerenderingAllowed, page.SetPrerenderingAllowedParams{})
	send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pagejs.Tracker(t.browser.channel), RunImmediately: new(true)})
	send(session, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{Enabled: true})
	traffic := network.EnableParams{MaxTotalBufferSize: new(int64(16 << 20)), MaxPostDataSize: new(int64(longestSent))}
	send(session, network.Enable, traffic)
	// A page that moves on when its write is answered would take that answer with it. This second call may take effect late.
	// Network.configureDurableMessages would lose each answer that passes a service worker.
	traffic.EnableDurableMessages = new(true)
	send(session, network.Enable, traffic)
	t.openGate(session)
	session.Send(runtime.Enable.Method, nil)
	session.Send(log.Enable.Method, nil)
	send(session, runtime.AddBinding, runtime.AddBindingParams{Name: "architectReport", ExecutionContextName: t.browser.channel})
	t.recording.inject(session)
	t.override(session, Emulation{})
	// Chromium holds a new worker for the debugger even if the filter leaves workers out, so they must be heard of to be let go.
	held := target.Filter{{Type: "iframe"}, {Type: "worker"}, {Type: "worklet"}}
	send(session, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: held})
	return session.Send(page.GetFrameTree.Method, nil)
}

// addScript runs a script in our world of each of a session's documents, before the page's own.
func (t *Tab) addScript(session cdp.Session, source string) *cdp.Pending {
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: t.browser.channel, RunImmediately: new(true)}
	return send(session, page.AddScriptToEvaluateOnNewDocument, params)
}

// removeScript keeps one that was added from running in later documents.
func removeScript(session cdp.Session, added *cdp.Pending) {
	var script page.AddScriptToEvaluateOnNewDocumentResult
	if added.Wait(context.Background(), &script) == nil {
		send(session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(script))
	}
}

// end is safe on a nil tab, since most of the browser's events are about tabs that are not ours.
func (t *Tab) end(fate Fate) {
	if t == nil || t.fate != Alive {
		return
	}
	b := t.browser
	t.fate = fate
	t.witness(Observed{Type: "closed"})
	t.main.remove()
	delete(b.tabs, t.target)
	for _, sessions := range []map[string]*Tab{b.sessions, b.workers} {
		maps.DeleteFunc(sessions, func(_ string, tab *Tab) bool { return tab == t })
	}
	if fate == Crashed && !t.borrowed {
		delete(b.targets, t.target)
		send(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
	}
	if t.opener != nil && fate == Closed {
		t.opener.tell(happening{Consequence: Consequence{Type: outline.TabChanged, Tab: t.ID, Text: fmt.Sprintf("tab %s closed", t.ID)}})
	}
	t.notify()
	b.later(func() { t.owner.Changed(t) })
}

// discard closes a popup that came to nothing, without a word about it.
func (t *Tab) discard() {
	t.opener.news = slices.DeleteFunc(t.opener.news, func(news happening) bool { return news.popup == t })
	t.opener = nil
	send(t.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
	t.end(Closed)
}

func (t *Tab) notify() {
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *Tab) tell(news happening) {
	if t.acting {
		news.epoch = t.epoch
	}
	if t.news = append(t.news, news); len(t.news) > mostNews {
		t.news = slices.Delete(t.news, 0, 1)
	}
	t.notify()
}

// watch returns a channel that closes at the next event, and what keeps the page from answering.
func (t *Tab) watch() (<-chan struct{}, error) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	switch {
	case t.fate == Lost:
		return nil, errLost()
	case t.fate == Crashed:
		return nil, fail(TabClosed, "The next call opens it again.", "Tab %s crashed.", t.ID)
	case t.fate == Withdrawn && t.main.isPDF():
		return nil, fail(Unavailable, "Ask the person to save it, and use read_file. navigate goes elsewhere.",
			"Tab %s shows a PDF, and the browser lets no extension into its viewer.", t.ID)
	case t.fate == Withdrawn:
		return nil, fail(Unavailable, "Go elsewhere with navigate, or hand this page to the person.", "Tab %s is on a page that the browser lets no extension drive: one of its own, or one that holds another extension's frame.", t.ID)
	case t.fate == Closed:
		return nil, fail(TabClosed, "tabs lists the others; navigate opens a new one.", "Tab %s was closed.", t.ID)
	case t.printing:
		return t.changed, errPrinting()
	case t.dialog != nil:
		return t.changed, fail(DialogOpen, "Answer it with handle_dialog.", "The page is waiting on a %s.", t.dialog)
	}
	return t.changed, nil
}

func errLost() *Error {
	return fail(Unavailable, "The next call starts it again, with your tabs.", "The browser has ended.")
}

// locked reads state that events may be changing.
func locked[T any](t *Tab, read func() T) T {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return read()
}

// Fate is Alive until the tab ends.
func (t *Tab) Fate() Fate {
	if t.browser.conn.Err() != nil {
		t.browser.update(func() { t.end(Lost) })
	}
	return locked(t, func() Fate { return t.fate })
}

// Info describes the tab without asking its page.
func (t *Tab) Info() TargetInfo { return locked(t, t.info) }

func (t *Tab) info() TargetInfo {
	info := TargetInfo{Target: string(t.target), URL: t.main.url}
	if known := t.browser.targets[t.target]; known != nil {
		info.URL, info.Title = cmp.Or(info.URL, known.URL), cmp.Or(t.main.title, known.Title)
	}
	info.URL = cmp.Or(info.URL, "about:blank")
	return info
}

// Site is the address whose site's rules apply to the tab's top document.
func (t *Tab) Site() string { return locked(t, t.main.site) }

// HasFrames reports whether the page holds any iframe.
func (t *Tab) HasFrames() bool { return locked(t, func() bool { return len(t.main.children) > 0 }) }

// Close closes the tab without asking its page.
func (t *Tab) Close(ctx context.Context) error {
	b := t.browser
	// A browser ends with its last window, and would take the person's unsaved cookies with it.
	if locked(t, func() bool { return len(b.targets) == 1 && b.options.Launched && t.fate == Alive }) {
		b.update(func() { b.spare = "" })
		_, _ = cdp.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Background: new(true)})
	}
	_, err := cdp.Call(ctx, b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
	if ctx.Err() != nil {
		return err
	}
	b.update(func() {
		delete(b.targets, t.target)
		t.end(Closed)
	})
	return nil
}

// Borrow marks the tab as the person's: what it opens or downloads outside any action stays theirs.
func (t *Tab) Borrow() { t.browser.update(func() { t.borrowed = true }) }

func (t *Tab) isPersonsNow() bool { return t.borrowed && !t.acting && t.recording == nil }

// Release lets go of the tab, and leaves it open.
func (t *Tab) Release() {
	t.browser.update(func() {
		send(t.browser.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: target.SessionID(t.session.ID)})
		t.end(Closed)
	})
}
