package engine

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
	"architect-tool/engine/pagejs"
)

// WordPress calls a method of the migration's script in the top document, and decodes its result.
// The script's requests carry the person's login, so the caller must have checked those that write.
func (p *Page) WordPress(ctx context.Context, method string, argument, result any) error {
	encoded, err := json.Marshal(argument)
	if err = cmp.Or(err, p.awaitDocument(ctx)); err != nil {
		return p.explain(err)
	}
	own := locked(p.Tab, func() *world { return &world{frame: p.main, session: p.main.session, unique: p.main.context} })
	if own.unique == "" {
		return fail(NotInteractable, "Try again.", "The page runs no scripts just now.")
	}
	answer, err := own.run(ctx, runtime.CallFunctionOnParams{FunctionDeclaration: pagejs.WordPress(method), Arguments: []*runtime.CallArgument{asText(encoded)}})
	if err != nil {
		return p.explain(err)
	}
	text, err := cdp.Decode[string](answer.Value)
	return cmp.Or(err, json.Unmarshal([]byte(text), result))
}
