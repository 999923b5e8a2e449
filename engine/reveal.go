package engine

import (
	"context"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
)

// Two things are hidden from every script, and shown to the debugger: closed shadow roots and
// event listeners. This file tells our script about them.

const (
	mostReveals   = 40
	mostListeners = 300
)

func (w *world) revealRoots(ctx context.Context) error {
	answer, err := w.run(ctx, runtime.CallFunctionOnParams{
		FunctionDeclaration: "() => architect.suspects()",
		SerializationOptions: &runtime.SerializationOptions{
			Serialization: "deep", MaxDepth: new(int64(1)), AdditionalParameters: []byte(`{"includeShadowTree":"all","maxNodeDepth":0}`),
		},
	})
	if err != nil || answer.DeepSerializedValue == nil {
		return err
	}
	type root struct {
		Value struct {
			Node protocol.BackendNodeID `json:"backendNodeId"`
			Mode string                 `json:"mode"`
		} `json:"value"`
	}
	hosts, err := cdp.Decode[[]struct {
		Value struct {
			Root root `json:"shadowRoot"`
		} `json:"value"`
	}](answer.DeepSerializedValue.Value)
	var closed []protocol.BackendNodeID
	for _, host := range hosts {
		if found := host.Value.Root.Value; found.Mode == "closed" {
			closed = append(closed, found.Node)
		}
	}
	if len(closed) == 0 {
		w.release()
		return err
	}
	_, err = w.withNodes(ctx, "adopt", closed...)
	return err
}

var pressEvents = []string{"click", "dblclick", "mousedown", "pointerdown", "contextmenu"}

func (w *world) revealListeners(ctx context.Context) error {
	t := w.frame.tab
	document, err := w.pagesDocument(ctx)
	if err != nil {
		return replacedIfRefused(err)
	}
	// Asked from our world, or with pierce, Chromium 156 gives a world the other's prototypes for
	// each node that has a listener. So this is asked as the page, and stops at shadow roots.
	found, err := call(ctx, t, w.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: document, Depth: new(int64(-1))})
	if err != nil {
		return replacedIfRefused(err)
	}
	var nodes []protocol.BackendNodeID
	t.browser.update(func() {
		for _, listener := range found.Listeners {
			if node := listener.BackendNodeID; slices.Contains(pressEvents, listener.Type) && !w.listeners[node] && len(nodes) < mostListeners {
				w.listeners[node], nodes = true, append(nodes, node)
			}
		}
	})
	if len(nodes) == 0 {
		return nil
	}
	_, err = w.withNodes(ctx, "listen", nodes...)
	return err
}

// pagesDocument is the document as the page's own scripts have it. It is in no group, and so lasts as long as the world.
func (w *world) pagesDocument(ctx context.Context) (runtime.RemoteObjectID, error) {
	if known := locked(w.frame.tab, func() runtime.RemoteObjectID { return w.document }); known != "" {
		return known, nil
	}
	ours, err := w.run(ctx, runtime.CallFunctionOnParams{FunctionDeclaration: "() => document"})
	if err != nil {
		return "", err
	}
	described, err := call(ctx, w.frame.tab, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: ours.ObjectID, Depth: new(int64(0))})
	if err != nil {
		return "", err
	}
	theirs, err := call(ctx, w.frame.tab, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID})
	if err != nil {
		return "", err
	}
	w.frame.tab.browser.update(func() { w.document = theirs.Object.ObjectID })
	return theirs.Object.ObjectID, nil
}
