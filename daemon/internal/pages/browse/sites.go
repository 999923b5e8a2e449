package browse

import (
	"context"

	"architect-tool/action"
	"architect-tool/engine"
)

// OnPage is part of the input of every action that [Declare] makes.
type OnPage = onPage

// Declare lets another feature declare an action on a tab, under the same guards as those here.
func Declare[In interface{ budget() int }, Out any](b *Browse, spec action.Spec, handle func(context.Context, *action.Call, *engine.Page, In) (*Out, error)) action.Action {
	return page(b, spec, func(ctx context.Context, v *visit, in In) (*Out, error) { return handle(ctx, v.call, v.Page, in) })
}

// Walls are the signs of a login or a challenge that are known for a site.
func (v *visit) Walls(url string) (walls []engine.Wall) {
	for _, definition := range v.browse.Sites.Now().On(url) {
		for _, wall := range definition.Walls {
			walls = append(walls, engine.Wall(wall))
		}
	}
	return walls
}
