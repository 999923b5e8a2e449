package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
	"architect-tool/engine/pagejs"
)

const objectGroup = "architect"

// world is our script in one document, where the page can neither see nor change it.
type world struct {
	frame   *frame
	session cdp.Session
	id      runtime.ExecutionContextID
	// unique is never reused, unlike id, so a late call cannot run in the next document.
	unique string
	// refs maps the script's ids to the refs that have been shown.
	refs map[int]int
	// owners maps child frames to the ids of their elements.
	owners    map[*frame]int
	listeners map[protocol.BackendNodeID]bool
	document  runtime.RemoteObjectID
}

// element is an element as the script in its document knows it.
type element struct {
	world *world
	id    int
}

type contextKey struct {
	session string
	id      runtime.ExecutionContextID
}

// worldContext is an isolated world as the browser announced it. ours tells the script's from a sandbox.
type worldContext struct {
	unique string
	frame  frameID
	ours   bool
}

type arguments = map[string]any

func (s source) onContext(e runtime.EventExecutionContextCreated) {
	about, _ := cdp.Decode[struct {
		Frame     frameID `json:"frameId"`
		IsDefault bool    `json:"isDefault"`
	}](e.Context.AuxData)
	if strings.HasPrefix(e.Context.Name, s.browser.channel) {
		s.contexts[contextKey{s.session.ID, e.Context.ID}] = worldContext{e.Context.UniqueID, about.Frame, e.Context.Name == s.browser.channel}
	}
	if f := s.browser.frames[about.Frame]; f != nil && about.IsDefault {
		f.context, f.extensions = e.Context.UniqueID, strings.HasPrefix(e.Context.Origin, "chrome-extension:")
	}
}

func (s source) onContextGone(e runtime.EventExecutionContextDestroyed) {
	maps.DeleteFunc(s.contexts, func(_ contextKey, known worldContext) bool { return known.unique == e.ExecutionContextUniqueID })
}

func (t *Tab) forgetContexts(session string) {
	maps.DeleteFunc(t.contexts, func(key contextKey, _ worldContext) bool { return key.session == session })
}

func (s source) onBinding(e runtime.EventBindingCalled) {
	if e.Name == recordBinding {
		s.onRecorded(e)
		return
	}
	for _, f := range s.browser.frames {
		if f.world != nil && f.world.session == s.session && f.world.id == e.ExecutionContextID {
			site := f.site()
			s.browser.later(func() { s.owner.SyntheticInput(s.Tab, site, e.Payload) })
		}
	}
}

// isolate opens a named world in a frame's document.
func (t *Tab) isolate(ctx context.Context, f *frame, name string) (*world, error) {
	w := &world{frame: f, session: locked(t, func() cdp.Session { return f.session })}
	created, err := call(ctx, t, w.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: name})
	if err != nil {
		return nil, replacedIfRefused(err)
	}
	w.id = created.ExecutionContextID
	if w.unique = locked(t, func() string { return t.contexts[contextKey{w.session.ID, w.id}].unique }); w.unique == "" {
		return nil, errReplaced
	}
	return w, nil
}

// worldOf puts our script into a frame's document, the first time that it is needed.
func (t *Tab) worldOf(ctx context.Context, f *frame) (*world, error) {
	if w := locked(t, func() *world { return f.world }); w != nil {
		return w, nil
	}
	loader := locked(t, func() protocol.LoaderID { return f.loader })
	w, err := t.isolate(ctx, f, t.browser.channel)
	if err != nil {
		return nil, err
	}
	w.refs, w.owners, w.listeners = map[int]int{}, map[*frame]int{}, map[protocol.BackendNodeID]bool{}
	script := runtime.EvaluateParams{Expression: pagejs.World(t.browser.channel), UniqueContextID: w.unique}
	t.browser.update(func() {
		if f.world == nil && f.loader == loader {
			f.world = w
			send(w.session, runtime.Evaluate, script) // Once, though two may have asked.
		}
		w = f.world
	})
	if w == nil {
		return nil, errReplaced
	}
	return w, nil
}

// prepareWorld has our script compiled while a new document waits for its own.
func (t *Tab) prepareWorld() {
	if locked(t, func() bool { return t.main.stage == parsing }) {
		go t.inWorld(t.main, func(ctx context.Context, w *world) error {
			_, err := w.pagesDocument(ctx)
			return err
		})
	}
}

func replacedIfRefused(err error) error {
	if isRefusal(err) || errors.Is(err, cdp.ErrDetached) {
		return errReplaced
	}
	return err
}

// run calls a function in the world.
func (w *world) run(ctx context.Context, params runtime.CallFunctionOnParams) (*runtime.RemoteObject, error) {
	t := w.frame.tab
	params.UniqueContextID, params.AwaitPromise, params.ObjectGroup = w.unique, new(true), objectGroup
	answer, err := call(ctx, t, w.session, runtime.CallFunctionOn, params)
	if err = replacedIfRefused(err); errors.Is(err, errReplaced) {
		t.browser.update(func() {
			if w.frame.world == w {
				w.frame.world = nil
			}
		})
	}
	if err != nil {
		return nil, err
	}
	if thrown := answer.ExceptionDetails; thrown != nil {
		return nil, fmt.Errorf("the page could not be read: %s", exceptionText(thrown))
	}
	return answer.Result, nil
}

// pageFailure is how the script says no.
type pageFailure struct {
	Code          Kind
	Message, Hint string
	Lines         []Line
	Transient     bool
}

// asText is how JSON is passed too: the extension's API would drop an object's nulls.
func asText(text []byte) *runtime.CallArgument {
	quoted, _ := json.Marshal(string(text)) // Strings always encode.
	return &runtime.CallArgument{Value: quoted}
}

// ask calls one of the script's methods.
func ask[T any](ctx context.Context, p *Page, w *world, method string, argument arguments) (T, error) {
	var reply struct {
		Value   T
		Failure *pageFailure
		Secrets []string
		Title   string
	}
	encoded, err := json.Marshal(argument)
	if err != nil {
		return reply.Value, err
	}
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: "(method, argument) => architect(method, JSON.parse(argument) ?? {})",
		Arguments:           []*runtime.CallArgument{asText([]byte(method)), asText(encoded)},
	}
	for range mostReveals {
		answer, err := w.run(ctx, params)
		if err != nil {
			return reply.Value, err
		}
		text, err := cdp.Decode[string](answer.Value)
		reply.Failure = nil
		if err = cmp.Or(err, json.Unmarshal([]byte(text), &reply)); err != nil {
			return reply.Value, err
		}
		p.rules.Sensitive(reply.Secrets...)
		if reply.Failure == nil {
			p.browser.update(func() { w.frame.title, p.secrets = reply.Title, append(p.secrets, reply.Secrets...) })
			return reply.Value, nil
		}
		if reply.Failure.Code != "REVEAL" {
			break
		}
		if err := w.revealRoots(ctx); err != nil {
			return reply.Value, err
		}
	}
	return reply.Value, p.errorOf(reply.Failure, w)
}

func (p *Page) errorOf(failure *pageFailure, w *world) *Error {
	message := strings.ReplaceAll(failure.Message, "{target}", cmp.Or(p.subject, "The element"))
	for _, line := range failure.Lines {
		message += "\n" + w.describe(line)
	}
	if failure.Code == "REVEAL" {
		failure.Code = Timeout
	}
	return &Error{Kind: failure.Code, Message: message, Hint: failure.Hint, Transient: failure.Transient}
}

// withNodes calls one of the script's functions on DOM nodes that the browser has named.
func (w *world) withNodes(ctx context.Context, function string, nodes ...protocol.BackendNodeID) (*runtime.RemoteObject, error) {
	defer w.release()
	var resolving []*cdp.Pending
	for _, node := range nodes {
		resolving = append(resolving, send(w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.id, ObjectGroup: objectGroup}))
	}
	params := runtime.CallFunctionOnParams{FunctionDeclaration: "(...nodes) => nodes.length && architect." + function + "(...nodes)"}
	for _, pending := range resolving {
		var resolved dom.ResolveNodeResult
		// A node that has gone in the meantime is left out.
		if w.frame.tab.await(ctx, pending, &resolved) == nil && resolved.Object != nil && resolved.Object.ObjectID != "" {
			params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
		}
	}
	return w.run(ctx, params)
}

func (w *world) release() {
	send(w.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
}

// ownerOf is the id of the element that holds a child frame.
func (w *world) ownerOf(ctx context.Context, child *frame, refresh bool) (int, error) {
	t := w.frame.tab
	if id := locked(t, func() int { return w.owners[child] }); id != 0 && !refresh {
		return id, nil
	}
	owner, err := call(ctx, t, w.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: child.id})
	if err != nil {
		return 0, replacedIfRefused(err)
	}
	answer, err := w.withNodes(ctx, "idOf", owner.BackendNodeID)
	if err != nil {
		return 0, err
	}
	id, err := cdp.Decode[int](answer.Value)
	t.browser.update(func() { w.owners[child] = id })
	return id, err
}
