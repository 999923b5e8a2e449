package client

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"architect-tool/action"
	"architect-tool/controlapi/events"
)

// FollowTools gives the actions that are known only at run time, now and whenever they may have
// changed. It returns when its connection ends, and does not start the daemon again.
func (c *Client) FollowTools(ctx context.Context, take func([]action.Spec)) error {
	l, err := c.connected(ctx)
	page := events.Page{Next: events.Now}
	for first := true; err == nil; first = false {
		err = fetch(l.ended, http.MethodGet, fmt.Sprintf("%s/events?after=%d", l.url, page.Next), l.token, &page)
		if err == nil && (first || page.Missed || slices.ContainsFunc(page.Events, func(e events.Event) bool { return e.Session == events.Everyone })) {
			var specs []action.Spec
			if err = fetch(l.ended, http.MethodGet, l.url+"/tools", l.token, &specs); err == nil {
				take(specs)
			}
		}
		page = events.Page{Next: page.Next}
	}
	return err
}
