package engine

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
)

// source is where an event came from: a tab, and the session of its top document or of a frame.
type source struct {
	*Tab
	session cdp.Session
}

type handler[S any] func(S, []byte) error

func on[S, E any](handle func(S, E)) handler[S] {
	return func(from S, params []byte) error {
		event, err := cdp.Decode[E](params)
		if err == nil {
			handle(from, event)
		}
		return err
	}
}

var browserEvents = map[string]handler[*Browser]{
	target.TargetCreated.Method:     on((*Browser).onTargetCreated),
	target.TargetInfoChanged.Method: on((*Browser).onTargetChanged),
	target.TargetDestroyed.Method: on(func(b *Browser, e target.EventTargetDestroyed) {
		delete(b.targets, e.TargetID)
		b.tabs[e.TargetID].end(Closed)
	}),
	target.TargetCrashed.Method:      on(func(b *Browser, e target.EventTargetCrashed) { b.tabs[e.TargetID].end(Crashed) }),
	target.DetachedFromTarget.Method: on(func(b *Browser, e target.EventDetachedFromTarget) { b.sessions[string(e.SessionID)].end(Closed) }),
	target.AttachedToTarget.Method:   on((*Browser).onTabHeld),
	browser.DownloadWillBegin.Method: on((*Browser).onDownloadBegun),
	browser.DownloadProgress.Method:  on((*Browser).onDownloadProgress),
	fetch.RequestPaused.Method:       on((*Browser).onDocumentPaused),
	eventWithdrawn:                   on(func(b *Browser, e target.EventTargetDestroyed) { b.tabs[e.TargetID].end(Withdrawn) }),
	eventTabsChanged: on(func(b *Browser, _ protocol.Empty) {
		if b.options.TabsChanged != nil {
			b.later(b.options.TabsChanged)
		}
	}),
}

var tabEvents = withSockets(map[string]handler[source]{
	target.AttachedToTarget.Method:           on(source.onFrameProcess),
	target.DetachedFromTarget.Method:         on(source.onFrameProcessGone),
	page.FrameAttached.Method:                on(func(s source, e page.EventFrameAttached) { s.frameFor(e.FrameID, e.ParentFrameID) }),
	page.FrameDetached.Method:                on(source.onFrameDetached),
	page.FrameRequestedNavigation.Method:     on(source.onNavigationRequested),
	page.FrameStartedNavigating.Method:       on(source.onNavigationStarted),
	page.FrameNavigated.Method:               on(source.onNavigated),
	page.NavigatedWithinDocument.Method:      on(source.onNavigatedWithin),
	page.LifecycleEvent.Method:               on(source.onLifecycle),
	page.FrameStoppedLoading.Method:          on(func(s source, e page.EventFrameStoppedLoading) { s.browser.frames[e.FrameID].reach(loaded) }),
	page.JavascriptDialogOpening.Method:      on(source.onDialog),
	page.JavascriptDialogClosed.Method:       on(source.onDialogClosed),
	page.FileChooserOpened.Method:            on(source.onFileChooser),
	page.WindowOpen.Method:                   on(func(s source, _ protocol.Empty) { s.expectPopup() }),
	inspector.TargetCrashed.Method:           on(source.onNoProcess),
	input.DragIntercepted.Method:             on(func(s source, e input.EventDragIntercepted) { s.dragged = e.Data }),
	runtime.ExecutionContextCreated.Method:   on(source.onContext),
	runtime.ExecutionContextDestroyed.Method: on(source.onContextGone),
	runtime.ExecutionContextsCleared.Method:  on(func(s source, _ protocol.Empty) { s.forgetContexts(s.session.ID) }),
	runtime.BindingCalled.Method:             on(source.onBinding),
	runtime.ConsoleAPICalled.Method:          on(source.onConsole),
	runtime.ExceptionThrown.Method:           on(source.onException),
	log.EntryAdded.Method:                    on(source.onLogEntry),
	network.RequestWillBeSent.Method:         on(source.onRequest),
	network.ResponseReceived.Method:          on(source.onResponse),
	fetch.AuthRequired.Method:                on(source.onAuthRequired),
	network.DataReceived.Method:              on(source.onData),
	network.LoadingFinished.Method:           on(source.onRequestEnded),
	network.LoadingFailed.Method:             on(source.onRequestEnded),
	fetch.RequestPaused.Method:               on(source.onRequestPaused),

	network.RequestWillBeSentExtraInfo.Method: on(source.onDeparture),
})

func (b *Browser) onEvent(event cdp.Event) {
	var err error
	b.update(func() {
		if handle := browserEvents[event.Method]; handle != nil && event.SessionID == "" {
			err = handle(b, event.Params)
		} else if handle, tab := tabEvents[event.Method], b.sessions[event.SessionID]; handle != nil && tab != nil {
			err = handle(source{tab, b.conn.Session(event.SessionID)}, event.Params)
			tab.notify()
		} else if handle, tab := workerEvents[event.Method], b.workers[event.SessionID]; handle != nil && tab != nil {
			err = handle(source{tab, b.conn.Session(event.SessionID)}, event.Params)
		}
	})
	if err != nil {
		b.options.Log.Warn("unreadable event", "method", event.Method, "error", err)
	}
}

func (b *Browser) onTargetCreated(e target.EventTargetCreated) {
	info := e.TargetInfo
	if info.Type != "page" || info.Subtype != "" {
		return
	}
	b.targets[info.TargetID] = info
	if b.options.Launched && b.spare == "" {
		b.spare = info.TargetID
	}
	opener := b.tabs[info.OpenerID]
	if opener == nil && info.OpenerID == "" && time.Now().Before(b.openerUntil) && (info.URL == "" || info.URL == b.openerURL) {
		opener = b.opener
	}
	if opener == nil {
		if b.options.Strayed != nil && info.OpenerID == "" && info.URL != "about:blank" {
			b.arrivals[info.TargetID] = &arrival{url: strings.SplitN(info.URL, "#", 2)[0]}
			go b.judge(info.TargetID)
		}
		return
	}
	if opener.isPersonsNow() {
		b.letGo(info.TargetID)
		return
	}
	popup := b.newTab(info.TargetID, b.options.NextTab(), opener.owner)
	b.tabs[info.TargetID], popup.opener, opener.popupDue = popup, opener, time.Time{}
	popup.openedBy, b.openerUntil = cmp.Or(b.frames[info.OpenerFrameID], opener.main).site(), time.Time{}
	opener.popups, popup.confinement = append(opener.popups, popup.ID), opener.confinement
	if opener.scripts.epoch == opener.epoch {
		popup.scripts.epoch = opener.epoch
	}
	opener.recording.follow(popup)
	opener.undoPopup(popup)
	opener.tell(happening{popup: popup})
	b.later(func() {
		popup.owner.Opened(popup)
		go func() { _ = popup.attach(context.Background()) }() // It fails only when the popup has closed again.
	})
}

func (t *Tab) expectPopup() {
	wait := popupWait
	if t.browser.options.Relayed {
		wait *= 6 // The extension tells of a popup only once it has attached to it.
	}
	t.popupDue = time.Now().Add(wait)
}

func (b *Browser) onTargetChanged(e target.EventTargetInfoChanged) {
	if id := e.TargetInfo.TargetID; b.targets[id] != nil {
		b.targets[id] = e.TargetInfo
	}
}
