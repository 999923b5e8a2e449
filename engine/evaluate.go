package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
	"architect-tool/engine/pagejs"
)

// mostResult bounds a script's result, in bytes of JSON.
const mostResult = 4 << 20

// ErrNotReadOnly is the failure of a read-only script that would change something or read a secret.
var ErrNotReadOnly = errors.New("the script is not read-only")

// ReadOnly runs an expression in the top document where it can change nothing, and where it sees
// neither the page's variables, nor cookies, storage or sensitive fields.
func (p *Page) ReadOnly(ctx context.Context, expression string) (r *Report, value json.RawMessage, err error) {
	r, err = p.look(ctx, func() (*outline.Body, error) {
		w, err := p.isolate(ctx, p.main, p.browser.channel+"-sandbox")
		if err == nil {
			err = p.permit(p.main)
		}
		if err != nil {
			return nil, err
		}
		sealed := send(w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: pagejs.Sandbox(locked(p.Tab, func() []string { return p.secrets })), UniqueContextID: w.unique})
		var seal runtime.EvaluateResult
		defer send(w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "architectRestore()", UniqueContextID: w.unique})
		if err := p.await(ctx, sealed, &seal); err != nil || seal.ExceptionDetails != nil {
			return nil, cmp.Or(replacedIfRefused(err), ErrNotReadOnly)
		}
		value, err = p.evaluate(ctx, w.session, expression, runtime.EvaluateParams{UniqueContextID: w.unique, ThrowOnSideEffect: new(true)})
		return resultText(value), err
	})
	return r, value, err
}

// Evaluate runs a script in the top document, as the page's own.
func (p *Page) Evaluate(ctx context.Context, expression string) (r *Report, value json.RawMessage, err error) {
	var failure error
	r, err = p.runScript(ctx, func() error {
		// The script is tied to the document that is checked, in case another is on its way.
		var site, document string
		p.browser.update(func() { site, document = p.main.site(), p.main.context })
		if err := p.rules.Scripts(site); err != nil {
			return err
		}
		if document == "" {
			return fail(NotInteractable, "Try again.", "The page runs no scripts just now.")
		}
		if !p.isPure(ctx, expression, document) {
			p.markScripted()
		}
		p.sent, p.silent = true, true
		value, failure = p.evaluate(ctx, p.session, expression, runtime.EvaluateParams{UniqueContextID: document, UserGesture: new(true), AllowUnsafeEvalBlockedByCSP: new(true)})
		return failure
	})
	if r != nil && failure == nil {
		p.addResult(r, resultText(value))
	}
	return r, value, err
}

func resultText(value json.RawMessage) *outline.Body {
	if value == nil {
		return nil
	}
	return &outline.Body{Entries: outline.Split(string(value))}
}

// evaluate takes an expression, statements, a function to call, or a function's body.
func (p *Page) evaluate(ctx context.Context, session cdp.Session, source string, params runtime.EvaluateParams) (json.RawMessage, error) {
	readOnly := params.ThrowOnSideEffect != nil
	params.ObjectGroup, params.AwaitPromise = objectGroup, new(!readOnly)
	params.Timeout = cmp.Or(params.Timeout, runtime.TimeDelta(time.Until(within(ctx, time.Hour)).Milliseconds()))
	defer send(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})

	// The block keeps declarations local, which V8 would otherwise count as a side effect.
	forms := []string{"(\n" + source + "\n)", "{\n" + source + "\n}", "(() => {\n" + source + "\n})()"}
	if !readOnly {
		forms = append(forms, "(async () => (\n"+source+"\n))()", "(async () => {\n"+source+"\n})()")
	}
	var answer, first runtime.EvaluateResult
	var err error
	for i, form := range forms {
		params.Expression = form
		// Only a script that did not compile, and so did not run, is tried in the next form.
		if answer, err = call(ctx, p.Tab, session, runtime.Evaluate, params); err != nil || !failedToCompile(answer.ExceptionDetails) {
			break
		}
		if i == 1 {
			first = answer
		} else if i == len(forms)-1 {
			answer = first
		}
	}
	apply := func(function string) {
		var called runtime.CallFunctionOnResult
		called, err = call(ctx, p.Tab, session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: function, ObjectID: answer.Result.ObjectID, AwaitPromise: params.AwaitPromise, ThrowOnSideEffect: params.ThrowOnSideEffect, ObjectGroup: objectGroup,
		})
		answer = runtime.EvaluateResult(called)
	}
	succeeded := func() bool { return err == nil && answer.ExceptionDetails == nil }
	if succeeded() && answer.Result.Type == "function" && isFunctionLiteral(source) {
		apply("function () { return this() }")
	}
	isObject := succeeded() && answer.Result.ObjectID != ""
	if isObject {
		apply(toJSON)
	}
	if !succeeded() {
		return nil, scriptFailure(err, answer.ExceptionDetails, readOnly)
	}
	return valueOf(answer.Result, isObject)
}

// toJSON runs under the script's own limits, so a getter in the result can do no more than it could.
const toJSON = `function () {
	const plain = (value, depth) => {
		if (typeof value === 'bigint' || typeof value === 'function' || typeof value === 'symbol' || value instanceof Error) return String(value);
		if (value === null || typeof value !== 'object') return value;
		if (depth > 12 || value === window) return '[object]';
		if (value instanceof Node) return '<' + value.nodeName.toLowerCase() + '>';
		if (typeof value.toJSON === 'function') return value.toJSON();
		if (Symbol.iterator in value) return [...value].map((item) => plain(item, depth + 1));
		if (path.includes(value)) return '[circular]';
		path.push(value);
		const copy = {};
		for (const key of Object.keys(value)) copy[key] = plain(value[key], depth + 1);
		path.pop();
		return copy;
	};
	const path = [];
	return JSON.stringify(plain(this, 0));
}`

func failedToCompile(thrown *runtime.ExceptionDetails) bool {
	return thrown != nil && thrown.Exception != nil && thrown.Exception.ClassName == "SyntaxError" && thrown.StackTrace == nil &&
		!strings.Contains(thrown.Exception.Description, "\n    at ") && !strings.Contains(thrown.Text, "in promise")
}

func isFunctionLiteral(source string) bool {
	return strings.Contains(source, "=>") || strings.Contains(source, "function")
}

func scriptFailure(err error, thrown *runtime.ExceptionDetails, readOnly bool) error {
	if isRefusal(err) && strings.Contains(err.Error(), "terminated") {
		return fail(Timeout, "Make it shorter, or allow a longer timeout.", "The script ran too long, and was stopped.")
	}
	if err != nil {
		return replacedIfRefused(err)
	}
	text, _, _ := strings.Cut(exceptionText(thrown), "\n    at ")
	if readOnly && (strings.Contains(text, "Possible side-effect") || strings.Contains(text, "architect-forbidden")) {
		return ErrNotReadOnly
	}
	hint := "Correct the script."
	if readOnly && strings.HasPrefix(text, "ReferenceError") {
		hint = "A read-only script sees the DOM, but not the page's own variables."
	}
	return fail(BadRequest, hint, "The script threw %s.", quote(clip(text, 500)))
}

func valueOf(result *runtime.RemoteObject, isJSON bool) (json.RawMessage, error) {
	text, notText := cdp.Decode[string](result.Value)
	value := json.RawMessage(result.Value)
	switch {
	case isJSON && json.Valid([]byte(text)):
		value = []byte(text)
	case result.UnserializableValue != "":
		value = []byte(quote(string(result.UnserializableValue)))
	case len(value) == 0:
		value = []byte("null")
	case notText == nil && result.Type == "string":
		value = []byte(quote(text))
	}
	if len(value) > mostResult {
		return nil, fail(BadRequest, "Return less.", "The script ran, but its result is larger than %d MB.", mostResult>>20)
	}
	return value, nil
}
