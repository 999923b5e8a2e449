package engine

import (
	"context"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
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
	document, err := w.run(ctx, runtime.CallFunctionOnParams{FunctionDeclaration: "() => document"})
	if err != nil {
		return err
	}
	found, err := call(ctx, t, w.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: document.ObjectID, Depth: new(int64(-1)), Pierce: new(true)})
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
	_, err = w.withNodes(ctx, "listen", nodes...)
	return err
}
