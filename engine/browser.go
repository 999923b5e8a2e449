// Package engine drives the tabs of a Chromium browser: it reads pages, sends real input, waits for
// what that input caused, and reports it.
package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
	"architect-tool/engine/pdf"
)

// Options are what a Browser needs from its user.
type Options struct {
	// NextRef and NextTab give numbers and ids that have never been given before.
	NextRef func() int
	NextTab func() string
	// DownloadDir receives the files that driven tabs download.
	DownloadDir string
	// SharedDir, if set, is the only folder from which the browser can read files to upload.
	SharedDir string
	// Elsewhere says that the browser may be on another machine.
	Elsewhere bool
	// Launched says that the browser was started for us, so that its first blank tab is free.
	Launched bool
	// Headless says that nobody is looking, so that no focus needs keeping.
	Headless bool
	// Relayed says that the browser is reached through the extension.
	Relayed bool
	// Spare starts a browser with an empty profile, for work that this one cannot keep apart. end removes it.
	Spare func(context.Context) (transport cdp.Transport, end func(), err error)
	PDFs  pdf.Reader
	// Strayed, if set, gets each tab that another program has the browser open. It may wait.
	Strayed func(*Browser, Stray)
	// TabsChanged is called when the extension says that a tab, a window or the focus has changed.
	TabsChanged func()
	Log         *slog.Logger
}

// Owner is whoever a tab works for. Its methods are called as events arrive, and must not wait for
// the browser.
type Owner interface {
	// MayOpen decides whether the tab, or a frame in it, may load a document.
	MayOpen(url string) error
	// Opened hands over a tab that one of the owner's tabs opened.
	Opened(popup *Tab)
	// Changed says that a tab has a new address, or has ended.
	Changed(tab *Tab)
	// SyntheticInput says that a script sent an input event while no action was running.
	SyntheticInput(tab *Tab, url, event string)
}

// Browser is one connection to a browser. It attaches only to the tabs that it is asked to.
type Browser struct {
	options Options
	conn    *cdp.Conn
	root    cdp.Session
	// channel names our world in a page, and the DOM event between our two scripts there. It is new
	// for each connection, so that what an earlier one left in a tab is not taken up.
	channel string
	// isMac is of the browser's machine, which need not be ours.
	isMac bool

	// showing guards shown: the tabs that Show has opened, which would pass for strays.
	showing sync.Mutex
	shown   map[target.ID]bool

	// mu guards all that events change: the fields below, and those of every tab and frame.
	mu        sync.Mutex
	targets   map[target.ID]*target.Info
	tabs      map[target.ID]*Tab
	sessions  map[string]*Tab
	workers   map[string]*Tab
	frames    map[protocol.FrameID]*frame
	downloads map[string]*download
	spare     target.ID
	// arrivals are the new tabs that may be strays.
	arrivals map[target.ID]*arrival
	// clockZero is when the clock of its network events began.
	clockZero time.Time
	// guarded says that some tabs are kept to certain sites or pages.
	guarded bool
	// opener is a tab that has just asked for a new one, which will not name it as its opener.
	opener      *Tab
	openerURL   string
	openerUntil time.Time
	// deferred are calls to owners, made once the lock is released.
	deferred []func()
}

// Connect takes over a transport.
func Connect(ctx context.Context, transport cdp.Transport, options Options) (*Browser, error) {
	b := &Browser{
		options: options, channel: rand.Text(),
		targets: map[target.ID]*target.Info{}, tabs: map[target.ID]*Tab{}, sessions: map[string]*Tab{}, workers: map[string]*Tab{},
		frames: map[protocol.FrameID]*frame{}, downloads: map[string]*download{}, shown: map[target.ID]bool{},
		arrivals: map[target.ID]*arrival{},
	}
	b.mu.Lock()
	b.conn = cdp.NewConn(transport, b.onEvent)
	b.root = b.conn.Session("")
	b.mu.Unlock()

	send(b.root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "default", EventsEnabled: new(true)})
	version := b.root.Send(browser.GetVersion.Method, nil)
	discover := target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "page"}}}
	if _, err := cdp.Call(ctx, b.root, target.SetDiscoverTargets, discover); err != nil {
		_ = b.conn.Close()
		return nil, err
	}
	if b.isMac = runsOnMac(ctx, version); options.Strayed != nil {
		b.update(b.openOuterGate)
	}
	if options.Elsewhere {
		go b.takePulse()
	}
	go func() {
		<-b.conn.Done()
		b.update(func() {
			for _, tab := range b.tabs {
				tab.end(Lost)
			}
		})
	}()
	return b, nil
}

// runsOnMac takes a browser that does not say, as through the extension, to be on this machine.
func runsOnMac(ctx context.Context, version *cdp.Pending) bool {
	var said browser.GetVersionResult
	if version.Wait(ctx, &said) != nil || said.UserAgent == "" {
		return runtime.GOOS == "darwin"
	}
	return strings.Contains(said.UserAgent, "Macintosh")
}

// Done is closed when the browser has gone.
func (b *Browser) Done() <-chan struct{} { return b.conn.Done() }

// Disconnect leaves the browser as it is.
func (b *Browser) Disconnect() { _ = b.conn.Close() }

// Quit asks the browser to save its profile and end.
func (b *Browser) Quit() { b.root.Send(browser.Close.Method, nil) }

func (b *Browser) update(change func()) {
	b.mu.Lock()
	change()
	deferred := b.deferred
	b.deferred = nil
	b.mu.Unlock()
	for _, call := range deferred {
		call()
	}
}

func (b *Browser) later(call func()) { b.deferred = append(b.deferred, call) }

// awaitSpare waits for the first tab of a browser that was started for us. It comes late where a session is restored,
// and that is still sooner than a second one would.
func (b *Browser) awaitSpare(ctx context.Context) {
	isDue := b.options.Launched
	for until := within(ctx, time.Second); isDue && time.Now().Before(until); {
		if b.update(func() { isDue = b.spare == "" }); isDue && pause(ctx, time.Millisecond) != nil {
			return
		}
	}
}

// NewTab opens a blank tab in the background.
func (b *Browser) NewTab(ctx context.Context, id string, owner Owner) (*Tab, error) {
	var made target.ID
	b.awaitSpare(ctx)
	b.update(func() {
		if info := b.targets[b.spare]; info != nil && b.tabs[b.spare] == nil && isBlank(info.URL) {
			made, b.tabs[b.spare] = b.spare, b.newTab(b.spare, id, owner)
		}
	})
	// While a browser is starting, or has no window left, it refuses a tab in the background.
	for attempt := 0; made == ""; attempt++ {
		params := target.CreateTargetParams{URL: "about:blank", Background: new(true), NewWindow: new(attempt > 2)}
		created, err := cdp.Call(ctx, b.root, target.CreateTarget, params)
		if made = created.TargetID; err != nil && (attempt == 10 || !isRefusal(err) || pause(ctx, 50*time.Millisecond) != nil) {
			return nil, err
		}
	}
	return b.Attach(ctx, string(made), id, owner)
}

// Attach takes a tab that is already open.
func (b *Browser) Attach(ctx context.Context, targetID, id string, owner Owner) (*Tab, error) {
	var tab *Tab
	b.update(func() {
		if tab = b.tabs[target.ID(targetID)]; tab == nil {
			tab = b.newTab(target.ID(targetID), id, owner)
			b.tabs[tab.target] = tab
		}
	})
	if err := tab.attach(ctx); err != nil {
		b.update(func() { tab.end(Closed) })
		return nil, err
	}
	return tab, nil
}

// TargetInfo describes a tab without waking it.
type TargetInfo struct {
	Target, URL, Title string
}

// Others lists the tabs that no owner has.
func (b *Browser) Others() []TargetInfo {
	b.mu.Lock()
	defer b.mu.Unlock()
	var others []TargetInfo
	for id, info := range b.targets {
		if b.tabs[id] == nil && (id != b.spare || !isBlank(info.URL)) {
			others = append(others, TargetInfo{string(id), info.URL, info.Title})
		}
	}
	slices.SortFunc(others, func(a, b TargetInfo) int { return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Target, b.Target)) })
	return others
}

// CloseOther closes a tab that no owner has, if it is still there.
func (b *Browser) CloseOther(ctx context.Context, targetID string) {
	if slices.ContainsFunc(b.Others(), func(other TargetInfo) bool { return other.Target == targetID }) {
		_, _ = cdp.Call(ctx, b.root, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(targetID)}) // It may just have gone.
		b.update(func() { delete(b.targets, target.ID(targetID)) })
	}
}

// Show opens an address, or the start page, for the person, in front, in a tab that no owner has.
func (b *Browser) Show(ctx context.Context, url string) error {
	b.showing.Lock()
	defer b.showing.Unlock()
	var unused target.ID
	b.update(func() {
		if info := b.targets[b.spare]; info != nil && b.tabs[b.spare] == nil && isBlank(info.URL) {
			unused, b.spare = b.spare, "taken"
		}
	})
	created, err := cdp.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: cmp.Or(url, "chrome://newtab/")})
	if err != nil {
		return err
	}
	b.shown[created.TargetID] = true
	send(b.root, target.ActivateTarget, target.ActivateTargetParams(created))
	if unused != "" {
		send(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: unused})
	}
	return nil
}

func isBlank(url string) bool { return url == "" || url == "about:blank" }
