package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
	"architect-tool/engine/pagejs"
)

// Tools is what a page offers through WebMCP. All of it is the page's own word.
type Tools struct {
	Native, Polyfill, Secure bool
	Count                    int
	Tools                    []Tool

	// document is the one that was asked, so that a tool is never run in the next.
	document *world
}

// Tool is one of a page's tools. Schema is the JSON Schema of its input, as text.
type Tool struct{ Name, Description, Schema, Origin string }

// inPage calls the WebMCP script in a document's own world.
func inPage[T any](ctx context.Context, w *world, method string, argument arguments) (value T, err error) {
	encoded, _ := json.Marshal(argument) // It holds only texts and flags.
	answer, err := w.run(ctx, runtime.CallFunctionOnParams{FunctionDeclaration: pagejs.WebMCP(method), Arguments: []*runtime.CallArgument{asText(encoded)}})
	if err != nil {
		return value, err
	}
	text, err := cdp.Decode[string](answer.Value)
	err = cmp.Or(err, json.Unmarshal([]byte(text), &value))
	return value, err
}

// Tools lists the tools of the top document, and of the frames that share them with it.
func (p *Page) Tools(ctx context.Context) (Tools, error) {
	if err := p.awaitDocument(ctx); err != nil {
		return Tools{}, p.explain(err)
	}
	own := locked(p.Tab, func() *world { return &world{frame: p.main, session: p.main.session, unique: p.main.context} })
	if own.unique == "" {
		return Tools{}, nil
	}
	tools, err := inPage[Tools](ctx, own, "list", nil)
	if tools.document = own; err != nil && KindOf(err) == "" && ctx.Err() == nil {
		return tools, fail(NotInteractable, "Use the page's controls instead.", "The page's WebMCP does not work: %s.", quote(clip(err.Error(), 200)))
	}
	return tools, p.explain(err)
}

// RunTool runs one of the tools that were listed, with input as JSON, and reports what that caused.
func (p *Page) RunTool(ctx context.Context, listed Tools, tool Tool, input []byte) (r *Report, output string, err error) {
	var outcome struct {
		Output             *string
		Failure            string
		Cut, Gone, Waiting bool
	}
	p.Target = "tool " + quote(tool.Name)
	r, err = p.runScript(ctx, func() error {
		top, err := p.worldOf(ctx, p.main)
		if err = cmp.Or(err, p.permit(p.main)); err == nil && strings.HasPrefix(tool.Origin, "http") {
			err = p.rules.Input(tool.Origin)
		}
		if err != nil {
			return err
		}
		waits, err := ask[bool](ctx, p, top, "toolForm", arguments{"name": tool.Name, "blocked": p.rules.Blocked()})
		if err != nil {
			return err
		}
		if locked(p.Tab, func() bool { return p.main.context != listed.document.unique }) {
			return errReplaced
		}
		p.markScripted()
		p.sent, p.silent = true, true
		answer, err := inPage[json.RawMessage](ctx, listed.document, "run", arguments{"name": tool.Name, "origin": tool.Origin, "input": string(input), "waits": waits})
		if err == nil {
			err = json.Unmarshal(answer, &outcome)
		}
		if outcome.Gone {
			p.sent = false
			return fail(NotFound, "list_webmcp_tools shows what is there now.", "The page has just withdrawn that tool.")
		}
		return err
	})
	failed := outcome.Failure
	if outcome.Output != nil {
		if text, isError := toolText(*outcome.Output); isError {
			failed = cmp.Or(text, "no reason given")
		} else {
			output = text
		}
	}
	switch {
	case err != nil:
	case failed != "":
		err = fail(ValueRejected, "Check the input, and what has changed on the page, before you repeat it.", "The tool failed: %s.", quote(clip(failed, 500)))
	case outcome.Waiting:
		r.Say("The form is filled in, and has NOT been submitted. Click its button to submit it.")
	case outcome.Output == nil:
		r.Say("The tool was started, and this came instead of its answer. Judge by that whether it worked.")
	case output == "":
		r.Say("The tool ran, and returned nothing.")
	default:
		body := &outline.Body{Entries: outline.Split(output), Fenced: true}
		if outcome.Cut {
			body.Heading = "Only the first million characters of its answer:"
		}
		p.addResult(r, body)
	}
	return r, output, err
}

// toolText unwraps an answer in MCP's form. Any other is given as it is.
func toolText(output string) (text string, isError bool) {
	var wrapped struct {
		Content []struct{ Type, Text string }
		IsError bool
	}
	if json.Unmarshal([]byte(output), &text) == nil {
		return text, false
	}
	_ = json.Unmarshal([]byte(output), &wrapped) // What does not fit stays empty.
	var texts []string
	for _, block := range wrapped.Content {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	if len(texts) == 0 || len(texts) < len(wrapped.Content) {
		return output, wrapped.IsError
	}
	return strings.Join(texts, "\n"), wrapped.IsError
}
