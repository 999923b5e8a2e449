package engine

import (
	"context"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
)

const pickerReturns = time.Second

// Dialog is a confirm, prompt or beforeunload box that a page is waiting on.
type Dialog struct {
	kind, message, preset string
	site                  string
	session               cdp.Session
}

func (d *Dialog) String() string {
	if d.kind == "beforeunload" {
		return "beforeunload dialog, which asks whether to leave with unsaved changes"
	}
	return d.kind + " dialog " + quote(clip(d.message, 500))
}

func (s source) onDialog(e page.EventJavascriptDialogOpening) {
	if e.Type == page.DialogTypeConfirm && e.Message == printQuestion {
		s.onPrintAsked()
		return
	}
	dialog := &Dialog{kind: string(e.Type), message: e.Message, preset: e.DefaultPrompt, site: e.URL, session: s.session}
	if f := s.browser.frames[e.FrameID]; f != nil {
		dialog.site = f.site()
	}
	// An alert has one answer, so it is given at once. Anything else is a decision.
	text := dialog.String() + " is open; answer it with handle_dialog"
	if e.Type == page.DialogTypeAlert && s.recording != nil && !s.acting {
		s.witness(Observed{Type: "alert", Text: e.Message})
		return // It is for the person to read.
	}
	if e.Type == page.DialogTypeAlert {
		send(s.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		text, s.alerted = dialog.String()+" (dismissed)", true
	} else {
		s.dialog, s.alerted = dialog, false
	}
	s.tell(happening{Consequence: Consequence{Type: outline.DialogShown, Name: e.Message, Role: dialog.kind, Text: text}})
}

func (s source) onDialogClosed(e page.EventJavascriptDialogClosed) {
	if s.dialog != nil {
		answer := Observed{Type: "dialog", Key: s.dialog.kind, Text: s.dialog.message, Checked: e.Result}
		if s.dialog.kind == "prompt" && e.Result {
			answer.Values = []string{e.UserInput}
		}
		s.witness(answer)
	}
	if s.dialog != nil && s.dialog.kind == "beforeunload" {
		if e.Result {
			s.main.reach(max(s.main.stage, requested))
		} else {
			s.main.reach(loaded)
		}
	}
	// The action that brought it up could not tell the page of its end, and what follows is the person's.
	if s.dialog = nil; !s.acting {
		for _, f := range s.main.withShown() {
			if w := f.world; w != nil {
				send(w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "architect('rest')", UniqueContextID: w.unique})
			}
		}
	}
}

// AnswerDialog accepts or dismisses the open dialog, and reports what the page then did.
func (p *Page) AnswerDialog(ctx context.Context, accept bool, text *string) (*Report, error) {
	dialog := locked(p.Tab, func() *Dialog { return p.dialog })
	if dialog == nil && locked(p.Tab, func() bool { return p.alerted }) {
		return p.Tell("The alert was dismissed when it appeared.", "", false), nil
	}
	if dialog == nil {
		return nil, fail(NotFound, "A dialog that is drawn by the page itself is answered with click.", "No dialog is open.")
	}
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: dialog.preset}
	var err error
	// Saying no, and leaving a page, are always allowed.
	if accept && dialog.kind != "beforeunload" {
		err = p.rules.Input(dialog.site)
	}
	if err == nil && text != nil {
		params.PromptText, err = p.rules.Resolve(*text, dialog.site)
	}
	if err != nil {
		return nil, err
	}
	p.noteFront(false)
	p.setActing(true)
	defer p.setActing(false)
	// The page may be asking before a reload, which goes on with this answer.
	defer p.guardResends()()
	defer p.noteResent()
	p.Target, p.sent = dialog.kind+" dialog", true
	if _, err = cdp.Call(ctx, dialog.session, page.HandleJavaScriptDialog, params); err == nil {
		for until := time.Now().Add(time.Second); locked(p.Tab, func() bool { return p.dialog == dialog }) && time.Now().Before(until) && err == nil; {
			err = pause(ctx, 2*time.Millisecond)
		}
	}
	return p.conclude(ctx, err)
}

// DismissDialog says no to an open dialog, so that the page can be left.
func (t *Tab) DismissDialog(ctx context.Context) {
	t.browser.update(func() { t.printing = false })
	dialog := locked(t, func() *Dialog { return t.dialog })
	if dialog == nil {
		return
	}
	_, _ = cdp.Call(ctx, dialog.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{}) // It may have closed by itself.
	t.browser.update(func() {
		t.dialog = nil
		t.tell(happening{Consequence: Consequence{Type: outline.DialogShown, Text: dialog.String() + " (dismissed)"}})
	})
}

// chooser is a file picker that the page asked for, and that was not shown.
type chooser struct {
	session  cdp.Session
	node     protocol.BackendNodeID
	frame    *frame
	multiple bool
}

// interceptFiles keeps the system's file picker, which no agent could close, from opening while
// actions run. Soon after the last one, the person gets it back.
func (t *Tab) interceptFiles() {
	set := func(enabled bool) {
		for _, session := range t.sessions() {
			send(session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: enabled})
		}
	}
	t.browser.update(func() {
		if t.intercepting != nil && t.intercepting.Reset(pickerReturns) && len(t.main.children) == 0 {
			return
		}
		if set(true); t.intercepting != nil {
			return
		}
		t.intercepting = time.AfterFunc(pickerReturns, func() {
			t.browser.update(func() {
				if t.acting {
					t.intercepting.Reset(pickerReturns)
				} else {
					set(false)
				}
			})
		})
	})
}

func (s source) onFileChooser(e page.EventFileChooserOpened) {
	if s.recording != nil && !s.acting {
		s.witnessPicker(e)
		return
	}
	s.chooser = &chooser{s.session, e.BackendNodeID, s.browser.frames[e.FrameID], e.Mode == page.FileChooserOpenedModeSelectMultiple}
	s.tell(happening{Consequence: Consequence{Type: outline.DialogShown, Role: "file", Text: "the page asks for a file; give it with set_files on the same element"}})
}
