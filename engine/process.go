package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
	"architect-tool/engine/pagejs"
)

const (
	processCap = 30 * time.Second
	mostCopy   = 32 << 20
)

// processInFrame runs in a blank tab. The frame has an origin of its own, and inherits a content
// policy that lets it load nothing and go nowhere.
const processInFrame = `(async (runner, copy, code) => {
	const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
	document.head.append(make('meta', { httpEquiv: 'Content-Security-Policy',
		content: "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; form-action 'none'" }));
	const frame = make('iframe', { sandbox: 'allow-scripts', width: 1280, height: 800, srcdoc: '<script>' + runner + '</script>' });
	await new Promise((loaded) => document.body.append(Object.assign(frame, { onload: loaded })));
	const { port1, port2 } = new MessageChannel();
	frame.contentWindow.postMessage({ copy, code }, '*', [port2]);
	return new Promise((resolve) => {
		port1.onmessage = ({ data }) => resolve(data);
		frame.onload = () => resolve({ thrown: 'Error: a copy of a page cannot go to another address' });
	});
})(...%s)`

// Process runs a function's body on a copy of the top document, in a scratch tab that is then closed.
// hide takes secrets out of the copy, since the script could disguise them in its result.
func (p *Page) Process(ctx context.Context, code string, hide func(string) string) (r *Report, value json.RawMessage, err error) {
	r, err = p.look(ctx, func() (*outline.Body, error) {
		var copied string
		if err := p.inTop(ctx, func(w *world) (err error) { copied, err = ask[string](ctx, p, w, "copy", nil); return err }); err != nil {
			return nil, err
		}
		if len(copied) > mostCopy {
			return nil, fail(BadRequest, "Use query or find.", "The page is too large to copy: over %d MB.", mostCopy>>20)
		}
		value, err = p.browser.process(ctx, hide(copied), code)
		body := resultText(value)
		if body != nil {
			body.Fenced = true
		}
		return body, err
	})
	return r, value, err
}

func (b *Browser) process(ctx context.Context, copied, code string) (json.RawMessage, error) {
	until := within(ctx, processCap)
	ctx, cancel := context.WithDeadline(ctx, until)
	defer cancel()
	scratch, discard, err := b.sealedTab(ctx)
	defer discard()
	var answer runtime.EvaluateResult
	if err == nil {
		given, _ := json.Marshal([]string{pagejs.Process, copied, code}) // Strings always encode.
		answer, err = cdp.Call(ctx, scratch, runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf(processInFrame, given), AwaitPromise: new(true), ReturnByValue: new(true)})
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fail(Timeout, fmt.Sprintf("Make it shorter: it has %v at most.", processCap), "The script ran too long, and was stopped. The page is as it was.")
	case err != nil:
		return nil, err
	case answer.ExceptionDetails != nil:
		return nil, fmt.Errorf("the page could not be copied: %s", exceptionText(answer.ExceptionDetails))
	}
	outcome, err := cdp.Decode[struct {
		JSON   string `json:"json"`
		Thrown string `json:"thrown"`
	}](answer.Result.Value)
	switch {
	case err != nil || !json.Valid([]byte(outcome.JSON)):
		return nil, fail(BadRequest, "Correct the script. It has the DOM, but no network, cookies, storage or variables of the page's.", "The script threw %s.", quote(clip(outcome.Thrown, 500)))
	case len(outcome.JSON) > mostResult:
		return nil, fail(BadRequest, "Return less.", "The script ran, but its result is larger than %d MB.", mostResult>>20)
	}
	return json.RawMessage(outcome.JSON), nil
}

// sealedTab is a scratch tab in this browser or, since an extension cannot make a profile, in a spare one.
func (b *Browser) sealedTab(ctx context.Context) (session cdp.Session, discard func(), err error) {
	if session, discard, err = scratchTab(ctx, b.conn); err == nil || ctx.Err() != nil || b.options.Spare == nil {
		return session, discard, err
	}
	discard()
	transport, end, err := b.options.Spare(ctx)
	if err != nil {
		return session, func() {}, fail(Unavailable, "Use query or find.", "The script needs a browser of its own, which did not start: %v", err)
	}
	conn := cdp.NewConn(transport, func(cdp.Event) {})
	session, _, err = scratchTab(ctx, conn)
	return session, func() { _ = conn.Close(); end() }, err
}

// scratchTab opens a blank tab that no owner has. It is in a profile of
// its own whose proxy is no address, which also stops the early connections that no content policy does.
func scratchTab(ctx context.Context, conn *cdp.Conn) (session cdp.Session, discard func(), err error) {
	root := conn.Session("")
	var made target.CreateTargetResult
	apart, err := cdp.Call(ctx, root, target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true), ProxyServer: "127.0.0.1:0", ProxyBypassList: "<-loopback>"})
	discard = func() {
		if made.TargetID != "" {
			send(root, target.CloseTarget, target.CloseTargetParams(made))
		}
		if apart.BrowserContextID != "" {
			send(root, target.DisposeBrowserContext, target.DisposeBrowserContextParams(apart))
		}
	}
	if err != nil {
		return session, discard, err
	}
	blank := target.CreateTargetParams{URL: "about:blank", BrowserContextID: apart.BrowserContextID, Background: new(true), Hidden: new(true)}
	if made, err = cdp.Call(ctx, root, target.CreateTarget, blank); err != nil {
		blank.Hidden = nil // Older browsers have no hidden tabs.
		made, err = cdp.Call(ctx, root, target.CreateTarget, blank)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return session, discard, err
	}
	joined, err := cdp.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: made.TargetID, Flatten: new(true)})
	return conn.Session(string(joined.SessionID)), discard, err
}

// Edit is a change to an element.
type Edit struct {
	Text       *string           `json:"text,omitempty"`
	HTML       *string           `json:"html,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	// Without names the attributes to take away.
	Without []string `json:"without,omitempty"`
	Remove  bool     `json:"remove,omitempty"`
}

// Edit changes an element, which takes the right to run scripts in its frame.
func (p *Page) Edit(ctx context.Context, selector Selector, change Edit) (*Report, error) {
	r, err := p.act(ctx, func() error {
		return p.withElement(ctx, selector, func(found element) error {
			if err := p.rules.Scripts(locked(p.Tab, found.world.frame.site)); err != nil {
				return err
			}
			line, err := ask[Line](ctx, p, found.world, "edit", arguments{"id": found.id, "change": change, "blocked": p.rules.Blocked()})
			p.Target, p.silent, p.sent = line.Label(), true, err == nil || ctx.Err() != nil || KindOf(err) == DialogOpen
			return err
		})
	})
	if err == nil {
		r.Say("Edited %s. A reload undoes it.", p.Target)
	}
	return r, err
}
