package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/outline"
)

// A script with the page's own rights can leave timers, promises, listeners and workers behind, in its
// document and in that one's frames. They cannot be told from the page's own, and end only with the document.

const (
	// purityWait bounds the trial run that shows a script to have no side effect, in milliseconds.
	purityWait = 200
	endingWait = 5 * time.Second

	reloadedNote = "The page was reloaded, to end what a script had left running there."
	emptiedNote  = "The page was emptied, to end what a script had left running there. It was the answer to a form, which was not sent again."
	leftNote     = "The tab has left the page, to end a script that ran there. reload goes back to it."
	runningNote  = "The page did not answer, so a script may still be running there. Close the tab to end it."

	standInPage = `<!doctype html><title>Stopped</title><body style="font: 16px/1.5 system-ui; margin: 15vh auto; max-width: 32em">` +
		`<h1>Stopped</h1><p>This page was closed, to end a script that was running in it.`
	standInForm = ` It was the answer to a form. Reloading it would send that form a second time.`
)

// scripts is what a tab knows of those that ran in its top document.
type scripts struct {
	// epoch is the last action that ran one which may have left something behind, or 0.
	epoch int
	// ending is set while the document is being replaced, and posted once it has turned out to answer a form.
	ending, posted bool

	// turn lets one caller at a time end them, and guards note, which says how that last went.
	turn sync.Mutex
	note string
}

// runScript is act for input that is a script. If it is cancelled, the script is ended too.
func (p *Page) runScript(ctx context.Context, input func() error) (*Report, error) {
	r, err := p.act(ctx, input)
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Kind != OutcomeUnknown || !p.mayLinger {
		return r, err
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return r, fail(OutcomeUnknown, failure.Hint, "The script was cut short, and what it did until then is not known. %s", p.endScripts())
	}
	return r, fail(OutcomeUnknown, failure.Hint+" The script may still be running: leaving the page ends it.", "%s", failure.Message)
}

// markScripted notes that a script which may outlast its call is about to run.
func (p *Page) markScripted() {
	p.scripts.turn.Lock()
	defer p.scripts.turn.Unlock()
	p.mayLinger, p.scripts.note = true, ""
	p.browser.update(func() { p.scripts.epoch = p.epoch })
}

// isPure has V8 try a script with all side effects forbidden. One that gets through can leave nothing behind.
func (p *Page) isPure(ctx context.Context, source, document string) bool {
	trial := runtime.EvaluateParams{UniqueContextID: document, ThrowOnSideEffect: new(true), Timeout: purityWait}
	_, err := p.evaluate(ctx, p.session, source, trial)
	return err == nil
}

// staysWithOpener reports whether a popup's first document is one that its opener's scripts can reach.
func (t *Tab) staysWithOpener(document *protocol.Frame) bool {
	if t.opener == nil || !isBlank(t.main.url) {
		return false
	}
	return document.URL == ":" || isBlank(document.URL) || document.SecurityOrigin == t.opener.main.origin
}

// EndScripts ends all that scripts have left running in any tab, and returns when it has.
func (b *Browser) EndScripts() {
	var ending sync.WaitGroup
	b.update(func() {
		for _, tab := range b.tabs {
			ending.Go(func() { tab.endScripts() })
		}
	})
	ending.Wait()
}

// endScripts replaces a document in which a script has run, and says how. An empty stand-in takes
// its place at once, so that the script does not go on while the site takes its time to answer.
func (t *Tab) endScripts() (note string) {
	t.scripts.turn.Lock()
	defer t.scripts.turn.Unlock()
	if locked(t, func() bool { return t.scripts.epoch == 0 || t.session.ID == "" }) {
		return t.scripts.note
	}
	ctx, cancel := context.WithTimeout(context.Background(), endingWait)
	defer cancel()
	switch replaced := t.empty(ctx); {
	case !replaced:
		note = runningNote
	case t.Info().URL == recoveryURL:
		note = leftNote
	case locked(t, func() bool { return t.scripts.posted }):
		note = emptiedNote
	default:
		note = reloadedNote
		_ = t.session.Call(ctx, t.browser.reloadMethod(), page.ReloadParams{}, nil) // If that fails, the stand-in says what happened.
	}
	t.scripts.note = note
	t.browser.update(func() { t.tell(happening{Consequence: Consequence{Type: outline.Changed, Text: note}}) })
	return note
}

// empty puts the stand-in in the top document's place, and says whether that document has gone.
func (t *Tab) empty(ctx context.Context) bool {
	setEnding := func(ending bool) {
		t.browser.update(func() {
			t.scripts.ending = ending
			// Without scripts the page can neither go on meanwhile, nor ask whether to leave.
			send(t.session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: ending})
		})
	}
	from := locked(t, func() protocol.LoaderID { return t.main.loader })
	t.browser.update(func() { t.scripts.posted = false })
	setEnding(true)
	defer setEnding(false)
	t.DismissDialog(ctx)
	defer t.unstick(ctx)()
	// Unlike leaving, reloading keeps the document out of the back/forward cache. This kind passes service workers by.
	t.session.Send(t.browser.reloadMethod(), page.ReloadParams{IgnoreCache: new(true)})
	err := t.waitUntil(ctx, time.Time{}, func() bool { return t.main.loader != from && t.main.stage == loaded })
	return locked(t, func() bool {
		gone := err == nil || t.main.loader != from || t.fate != Alive
		if gone {
			t.scripts.epoch = 0
		}
		return gone
	})
}

// standIn answers the reload that ends a script, without asking the site. No other document loads meanwhile.
func (s source) standIn(e pausedRequest) {
	s.request(e.Network).withheld = true
	if e.Frame != s.main.id || !s.main.revisiting {
		s.abort(e)
		return
	}
	answer := Answer{Status: 200, ContentType: "text/html; charset=utf-8", Body: standInPage}
	s.scripts.posted = e.Request.Method != "GET"
	if s.scripts.posted {
		answer.Body += standInForm
	}
	s.answer(e, answer)
}
