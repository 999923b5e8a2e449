package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
)

type frameID = protocol.FrameID

// stage is how far a frame's navigation has come.
type stage int

const (
	loaded stage = iota
	requested
	navigating
	parsing
	parsed
)

// frame is a tab's top document or an iframe. All are driven alike.
type frame struct {
	id       protocol.FrameID
	tab      *Tab
	parent   *frame
	children []*frame
	session  cdp.Session
	url      string
	origin   string
	// mimeType is the document's. pdfText is the text of one that is a PDF, once it has been read.
	mimeType, pdfText string
	// title is as the page last said. The browser's own word of it comes late.
	title string
	// loader names the document. failed is set when that is the browser's error page.
	loader protocol.LoaderID
	failed bool
	stage  stage
	// revisiting says that the latest navigation is a reload, or a move through the history.
	revisiting bool
	// since is when the stage was reached, and epoch the action during which the navigation began.
	since time.Time
	epoch int
	world *world
	// context is the unique id of the page's own world.
	context string
	// extensions marks a document with an extension's rights, which an empty page has if ours opened it.
	extensions bool
	// shown are the children that were visible at the last look.
	shown []*frame
	// stuckUntil spares each action the wait for a frame that does not answer.
	stuckUntil time.Time
}

func (f *frame) reach(next stage) {
	if f == nil {
		return
	}
	if f.stage == loaded && f.tab.acting || next == requested {
		f.epoch = f.tab.epoch
	}
	f.stage, f.since = next, time.Now()
}

// site is the frame's address or, for one without a site of its own, that of whoever made it.
func (f *frame) site() string {
	switch {
	case strings.HasPrefix(f.url, "http"):
		return f.url
	case strings.HasPrefix(f.origin, "http"):
		return f.origin
	case f.parent != nil:
		return f.parent.site()
	case f.tab.openedBy != "" && isBlank(f.url) && !f.extensions:
		return f.tab.openedBy
	}
	return cmp.Or(f.url, "about:blank")
}

// clear forgets the frame's document.
func (f *frame) clear() {
	for _, child := range slices.Clone(f.children) {
		child.remove()
	}
	if f.world != nil {
		maps.DeleteFunc(f.tab.refs, func(_ int, known element) bool { return known.world == f.world })
	}
	f.world, f.shown, f.title, f.stuckUntil = nil, nil, "", time.Time{}
}

func (f *frame) remove() {
	f.clear()
	delete(f.tab.browser.frames, f.id)
	if f.parent != nil {
		isThis := func(other *frame) bool { return other == f }
		f.parent.children = slices.DeleteFunc(f.parent.children, isThis)
		f.parent.shown = slices.DeleteFunc(slices.Clone(f.parent.shown), isThis)
	}
}

// withShown is the frame and the visible frames below it.
func (f *frame) withShown() []*frame {
	all := []*frame{f}
	for _, child := range f.shown {
		all = append(all, child.withShown()...)
	}
	return all
}

func (s source) frameFor(id, parentID protocol.FrameID) *frame {
	f, parent := s.browser.frames[id], s.browser.frames[parentID]
	if f == nil && parent != nil {
		f = &frame{id: id, tab: s.Tab, parent: parent, session: s.session}
		s.browser.frames[id], parent.children = f, append(parent.children, f)
	}
	return f
}

// learnFrames takes in the frames that were there before we listened.
func (s source) learnFrames(ctx context.Context, asked *cdp.Pending) {
	var answer page.GetFrameTreeResult
	if s.await(ctx, asked, &answer) != nil {
		return
	}
	var learn func(*page.FrameTree)
	learn = func(tree *page.FrameTree) {
		if f := s.frameFor(tree.Frame.ID, tree.Frame.ParentID); f != nil && f.loader == "" {
			s.commit(f, tree.Frame)
			// A popup's first navigation began before we attached.
			if f.parent == nil && s.opener != nil && tree.Frame.URL == ":" {
				f.reach(requested)
			}
		}
		for _, child := range tree.ChildFrames {
			learn(child)
		}
	}
	s.browser.update(func() { learn(answer.FrameTree) })
}

func (s source) onFrameProcess(e target.EventAttachedToTarget) {
	inner := source{s.Tab, s.browser.conn.Session(string(e.SessionID))}
	if e.TargetInfo.Type == "worker" {
		s.hearWorker(inner.session)
		inner.session.Send(runtime.RunIfWaitingForDebugger.Method, nil)
		return
	} else if e.TargetInfo.Type != "iframe" {
		started := inner.session.Send(runtime.RunIfWaitingForDebugger.Method, nil)
		go func() {
			<-started.Done()
			send(s.session, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
		}()
		return
	}
	if f := inner.frameFor(protocol.FrameID(e.TargetInfo.TargetID), cmp.Or(e.TargetInfo.ParentFrameID, s.main.id)); f != nil {
		f.clear()
		f.session, f.loader = inner.session, ""
	}
	tree := s.enable(inner.session)
	inner.session.Send(runtime.RunIfWaitingForDebugger.Method, nil)
	if !e.WaitingForDebugger {
		go inner.learnFrames(context.Background(), tree)
	}
}

func (s source) onFrameProcessGone(e target.EventDetachedFromTarget) {
	delete(s.browser.sessions, string(e.SessionID))
	delete(s.browser.workers, string(e.SessionID))
	s.forgetContexts(string(e.SessionID))
}

func (s source) onFrameDetached(e page.EventFrameDetached) {
	// "swap" is a move to another process, which announces the frame itself.
	if f := s.browser.frames[e.FrameID]; f != nil && e.Reason != page.FrameDetachedReasonSwap {
		f.remove()
	}
}

func (s source) onNavigationRequested(e page.EventFrameRequestedNavigation) {
	if scheme, _, _ := strings.Cut(e.URL, ":"); !slices.Contains(pageSchemes, scheme) {
		s.tellPrompt("program", "the page asks to open "+quote(clip(e.URL, 200))+" in another program, which is for the person to allow")
		return
	}
	switch f := s.browser.frames[e.FrameID]; e.Disposition {
	case page.ClientNavigationDispositionCurrentTab:
		if f != nil && f.stage != navigating {
			f.reach(requested)
		}
	case page.ClientNavigationDispositionNewTab, page.ClientNavigationDispositionNewWindow:
		s.expectPopup()
		s.browser.opener, s.browser.openerURL, s.browser.openerUntil = s.Tab, e.URL, s.popupDue
	}
}

func (s source) onNavigationStarted(e page.EventFrameStartedNavigating) {
	s.witnessNavigation(e)
	f := s.browser.frames[e.FrameID]
	if f == nil || strings.Contains(strings.ToLower(string(e.NavigationType)), "samedocument") {
		return
	}
	f.revisiting = e.NavigationType != page.FrameStartedNavigatingNavigationTypeDifferentDocument && !s.isHeld()
	s.released = s.released || s.isHeld()
	f.reach(navigating)
}

func (s source) onNavigated(e page.EventFrameNavigated) {
	f := s.frameFor(e.Frame.ID, e.Frame.ParentID)
	if f == nil {
		return
	}
	f.clear()
	s.commit(f, e.Frame)
	f.reach(parsing)
	if e.Type == page.NavigationTypeBackForwardCacheRestore {
		f.reach(loaded)
		go s.learnFrames(context.Background(), s.session.Send(page.GetFrameTree.Method, nil))
	}
}

func (s source) commit(f *frame, document *protocol.Frame) {
	if f.parent == nil && !s.staysWithOpener(document) {
		s.scripts.epoch = 0
	}
	f.session, f.loader, f.origin, f.failed = s.session, document.LoaderID, document.SecurityOrigin, document.UnreachableURL != ""
	f.url = cmp.Or(document.UnreachableURL, strings.TrimPrefix(document.URL, ":")+document.URLFragment)
	f.mimeType, f.pdfText = document.MimeType, ""
	s.abandonRequests(f)
	if f.parent != nil {
		return
	}
	s.dialog, s.chooser, s.cursors, s.writeRule, s.alerted, s.printing = nil, nil, nil, nil, false, false
	s.released = s.released || !f.failed && !isBlank(f.url)
	url, failed := f.url, f.failed
	s.browser.later(func() {
		// A page from the back/forward cache, or one fetched before a limit was set, made no request for us to stop.
		if err := s.mayOpen(cmp.Or(url, "about:blank"), false); err != nil && !failed {
			send(s.session, page.Navigate, page.NavigateParams{URL: "about:blank"})
			s.browser.update(func() { s.refused(url, false, err) })
		}
		s.owner.Changed(s.Tab)
	})
}

func (s source) onNavigatedWithin(e page.EventNavigatedWithinDocument) {
	f := s.browser.frames[e.FrameID]
	if f == nil {
		return
	}
	if f.stage == requested {
		f.reach(loaded)
	}
	if f.url != e.URL && f.parent == nil {
		s.forgetMoves()
		s.tell(happening{Consequence: Consequence{Type: outline.Navigated, URL: e.URL, Text: "url: " + clip(e.URL, mostURL)}})
		s.browser.later(func() { s.owner.Changed(s.Tab) })
	}
	f.url = e.URL
}

// forgetMoves drops the news of an address that has been told, or has changed again.
func (t *Tab) forgetMoves() {
	t.news = slices.DeleteFunc(t.news, func(old happening) bool { return old.Type == outline.Navigated })
}

func (s source) onLifecycle(e page.EventLifecycleEvent) {
	f := s.browser.frames[e.FrameID]
	switch {
	case f == nil || f.loader != e.LoaderID || f.stage < parsing:
	case e.Name == "DOMContentLoaded":
		f.reach(parsed)
	case e.Name == "load":
		f.reach(loaded)
	}
}
