package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
	"architect-tool/engine/pagejs"
)

const (
	recordBinding = "architectRecord"
	// lastEffects is how long the end of a recording waits for what the last press started.
	lastEffects = 3 * time.Second
)

// Observed is one thing that happened during a recording.
type Observed struct {
	// Type is one of the person's deeds: click, right_click, middle_click, check, fill, key, hover,
	// upload, copy, point, navigate or dialog. Or it amends the last press: double, drag, landed, lost or undo.
	// Or it is about the page: page, alert, stirred, picker, download, request, answer, closed, gap or banner.
	Type string    `json:"type"`
	Time time.Time `json:"time"`
	// Tab counts the recording's tabs from 0. URL is that tab's, or a request's.
	Tab   int    `json:"tab,omitempty"`
	URL   string `json:"url,omitempty"`
	Frame string `json:"frame,omitempty"`
	// Node is the same for all events on one element.
	Node string `json:"node,omitempty"`
	*Encounter
	To *Encounter `json:"to,omitempty"`
	// Fresh says that the deed before brought the element up, and Scrolled that scrolling did.
	Fresh    bool `json:"fresh,omitempty"`
	Scrolled bool `json:"scrolled,omitempty"`
	// Hovered says that a page's text changed only with the place of the pointer.
	Hovered bool `json:"hovered,omitempty"`

	Values []string `json:"values,omitempty"`
	Secret bool     `json:"secret,omitempty"`
	// Repeats says that another sensitive field holds the same.
	Repeats bool   `json:"repeats,omitempty"`
	Append  bool   `json:"append,omitempty"`
	Prepend bool   `json:"prepend,omitempty"`
	Checked bool   `json:"checked,omitempty"`
	Key     string `json:"key,omitempty"`
	// Caret says that the text went in at the caret of an editor whose value cannot be read.
	Caret bool `json:"caret,omitempty"`
	// Text is a page's text, a dialog's message, a gap's explanation, a banner's button or the side on which a drag landed.
	Text   string `json:"text,omitempty"`
	HTML   string `json:"html,omitempty"`
	Method string `json:"method,omitempty"`
	Status int    `json:"status,omitempty"`
	// Opens says that a request is for the tab's next page, and Document names the one that it showed at the time.
	Opens    bool   `json:"opens,omitempty"`
	Document string `json:"document,omitempty"`
	// Channel is the way by which a request went, if that is not the page's own.
	Channel string `json:"channel,omitempty"`
	// Took is how long its answer did, Flags are that answer's, and Replies counts those to a message.
	Took    time.Duration `json:"took,omitempty"`
	Flags   []string      `json:"flags,omitempty"`
	Replies int           `json:"replies,omitempty"`
	Data
	// Walled says whether a page asks who the person is.
	Walled *bool `json:"walled,omitempty"`
	// Parts are the nodes whose presses gave a control its value, and Calendar says that they were in one.
	Parts    []string `json:"parts,omitempty"`
	Calendar bool     `json:"calendar,omitempty"`
	// Backdrop says that a press was on nothing but the room between things, in the "page" or in a "dialog".
	Backdrop string `json:"backdrop,omitempty"`
	Pasted   bool   `json:"pasted,omitempty"`
	// Around is the text before and after what was copied, in the same element.
	Around []string `json:"around,omitempty"`
	// Driven says that an action was running, so that it may not have been the person.
	Driven bool `json:"driven,omitempty"`

	// Secrets are what the page's sensitive fields hold.
	Secrets []string `json:"-"`
	// Sent is a request's address and body.
	Sent string `json:"-"`

	pointed func(context.Context) (string, error)
}

// Ref is the ref of the element of a point.
func (o Observed) Ref(ctx context.Context) (string, error) { return o.pointed(ctx) }

// Banner is what the person is shown during a recording.
type Banner struct {
	Text string `json:"text"`
	// Buttons are pairs of id and label.
	Buttons   [][2]string `json:"buttons"`
	Recording bool        `json:"recording,omitempty"`
	// Picking keeps the next press from the page, and reports it as a point: value, list or control.
	Picking string `json:"picking,omitempty"`
}

// Recording follows a tab and its popups. Its fields are under the browser's lock.
type Recording struct {
	first   *Tab
	tabs    []*Tab
	see     func(Observed)
	banner  *Banner
	scripts map[cdp.Session]*cdp.Pending
	// lastDeed is when the person last did something on a page.
	lastDeed time.Time
}

// Record tells see, in order, what happens in the tab. see must not wait for the browser.
func (t *Tab) Record(ctx context.Context, banner Banner, see func(Observed)) (*Recording, error) {
	r := &Recording{first: t, see: see, banner: &banner, scripts: map[cdp.Session]*cdp.Pending{}}
	var taken bool
	t.browser.update(func() {
		if taken = t.recording != nil; !taken {
			r.follow(t)
			for _, session := range t.sessions() {
				r.inject(session)
			}
		}
	})
	if taken {
		return nil, fail(BadRequest, "End that first, with observe_stop.", "Tab %s is being recorded already.", t.ID)
	}
	var hears bool
	err := t.Use(nil, 0).inTop(ctx, func(w *world) error {
		answer, err := w.run(ctx, runtime.CallFunctionOnParams{FunctionDeclaration: "() => " + locked(t, r.state)})
		hears = err == nil && string(answer.Value) == "true"
		return err
	})
	if err == nil && !hears {
		err = fail(NotInteractable, "Open a web page in the tab first.", "The recorder cannot run on this page, so nothing would be recorded.")
	}
	if err != nil {
		r.Stop()
		return nil, t.Use(nil, 0).explain(err)
	}
	go r.beat()
	return r, nil
}

func (r *Recording) follow(t *Tab) {
	if r != nil {
		t.recording, r.tabs = r, append(r.tabs, t)
		t.hearAside()
	}
}

// inject has the recorder start with each document of a session, before the page's own scripts.
func (r *Recording) inject(session cdp.Session) {
	if r == nil {
		return
	}
	channel := r.first.browser.channel
	send(session, runtime.AddBinding, runtime.AddBindingParams{Name: recordBinding, ExecutionContextName: channel})
	send(session, page.Enable, page.EnableParams{EnableFileChooserOpenedEvent: new(true)})
	r.scripts[session] = r.first.addScript(session, pagejs.World(channel)+";architect.arrive()")
}

// state is the script that brings a document up to date.
func (r *Recording) state() string {
	var banner *Banner
	if r != nil {
		banner = r.banner
	}
	encoded, _ := json.Marshal(banner) // It has only strings.
	return "globalThis.architect?.record(" + string(encoded) + ")"
}

// everywhere runs a script in our world of each document.
func (r *Recording) everywhere(script string) (pending []*cdp.Pending) {
	for _, t := range r.tabs {
		for key, known := range t.contexts {
			if t.fate == Alive && known.ours {
				pending = append(pending, send(t.browser.conn.Session(key.session), runtime.Evaluate, runtime.EvaluateParams{Expression: script, UniqueContextID: known.unique}))
			}
		}
	}
	return pending
}

// Show changes the banner.
func (r *Recording) Show(banner Banner) {
	r.first.browser.update(func() {
		if r.banner != nil {
			r.banner = &banner
			r.everywhere(r.state())
		}
	})
}

// Flush waits for the effects of the last deed, and has each document tell what it has not told yet.
func (r *Recording) Flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lastEffects+frameWait)
	defer cancel()
	busy := func() bool {
		return time.Since(r.lastDeed) < 150*time.Millisecond || slices.ContainsFunc(r.tabs, func(t *Tab) bool { return t.fate == Alive && (t.isFetching() || t.main.isArriving()) })
	}
	for until := time.Now().Add(lastEffects); locked(r.first, busy) && time.Now().Before(until) && pause(ctx, 50*time.Millisecond) == nil; {
	}
	for _, pending := range locked(r.first, func() []*cdp.Pending { return r.everywhere("globalThis.architect?.flush()") }) {
		_ = pending.Wait(ctx, nil) // A document that does not answer has told what it could.
	}
}

// Stop takes the recorder and its banner away.
func (r *Recording) Stop() {
	r.first.browser.update(func() {
		if r.banner == nil {
			return
		}
		r.banner = nil
		r.everywhere(r.state())
		for _, t := range r.tabs {
			t.recording = nil
		}
		for session, added := range r.scripts {
			go removeScript(session, added)
		}
	})
}

// witness passes an event to the tab's recording, if it has one.
func (t *Tab) witness(event Observed) {
	r := t.recording
	if r == nil {
		return
	}
	if event.Time.IsZero() {
		event.Time = time.Now()
	}
	if event.Tab, event.Driven = slices.Index(r.tabs, t), t.acting; event.URL == "" {
		event.URL = t.main.url
	}
	t.browser.later(func() { r.see(event) })
}

func (s source) onRecorded(e runtime.EventBindingCalled) {
	known := s.contexts[contextKey{s.session.ID, e.ExecutionContextID}]
	var told struct {
		Observed
		Secrets []string
		Element int
		// Ago is for a deed that could be told only some milliseconds later.
		Ago time.Duration
	}
	if json.Unmarshal([]byte(e.Payload), &told) != nil {
		return
	}
	f, event := s.browser.frames[known.frame], told.Observed
	if f == nil {
		f = s.main // The frame's end can overtake its last words.
	}
	switch event.Type {
	case "ready":
		send(s.session, runtime.Evaluate, runtime.EvaluateParams{Expression: s.recording.state(), UniqueContextID: known.unique})
		return
	case "roots":
		go s.inWorld(f, func(ctx context.Context, w *world) error { return w.revealRoots(ctx) })
		return
	case "point":
		event.pointed = func(ctx context.Context) (string, error) {
			w, err := s.worldOf(ctx, f)
			if err != nil {
				return "", err
			}
			return w.Ref(told.Element), nil
		}
	}
	event.Time = time.Now().Add(-told.Ago * time.Millisecond)
	if event.Secrets = told.Secrets; f.parent != nil {
		event.Frame = string(f.id)
	}
	for _, met := range []*Encounter{event.Encounter, event.To} {
		if met != nil {
			met.inFrame(f.foreignName())
			met.Sight.Looks.Framed = f.parent != nil
		}
	}
	if s.recording != nil && (event.Encounter != nil || event.Type == "key") {
		s.recording.lastDeed = time.Now()
	}
	s.witness(event)
}

func (t *Tab) inWorld(f *frame, use func(context.Context, *world) error) {
	ctx, cancel := context.WithTimeout(context.Background(), frameWait)
	defer cancel()
	if w, err := t.worldOf(ctx, f); err == nil {
		_ = use(ctx, w) // The document has gone, and so has the need.
	}
}

// witnessPicker notes that a press has opened the system's file picker.
func (s source) witnessPicker(e page.EventFileChooserOpened) {
	s.witness(Observed{Type: "picker"})
	if f := s.browser.frames[e.FrameID]; f != nil && e.BackendNodeID != 0 {
		go s.inWorld(f, func(ctx context.Context, w *world) error {
			_, err := w.withNodes(ctx, "watchPicker", e.BackendNodeID)
			return err
		})
	}
}

// witnessNavigation notes a navigation that no page asked for: the address bar, a bookmark or Back.
func (s source) witnessNavigation(e page.EventFrameStartedNavigating) {
	r := s.recording
	if r == nil || e.FrameID != s.main.id || s.main.stage == requested || s.main.stage == navigating || s.opener != nil && isBlank(s.main.url) {
		return
	}
	// A page's own Back button gives no notice either.
	if strings.Contains(string(e.NavigationType), "history") && time.Since(r.lastDeed) < 300*time.Millisecond {
		return
	}
	if !strings.HasPrefix(e.URL, "http") && !isBlank(e.URL) {
		s.witness(Observed{Type: "gap", Text: fmt.Sprintf("%s is no web page, so it is left out.", clip(withoutQuery(e.URL), 80))})
		return
	}
	s.witness(Observed{Type: "navigate", URL: e.URL, Text: string(e.NavigationType)})
}

func (r *Request) isWitnessed() bool {
	return r.Type == "document" || r.Type == "fetch" || r.Type == "xhr" || r.channel != ""
}

func (t *Tab) witnessRequest(request *Request) {
	if request.isWitnessed() {
		t.witness(Observed{
			Type: "request", Time: request.started, Method: request.Method, URL: withoutQuery(request.URL), Status: request.Status,
			Sent: request.URL + " " + request.RequestBody, Opens: request.opens, Document: request.shown,
			Channel: request.channel, Took: time.Since(request.started),
		})
	}
}
