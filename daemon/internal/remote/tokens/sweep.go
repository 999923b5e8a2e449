package tokens

import (
	"context"
	"errors"
	"time"

	"architect-tool/internal/tokenstore"
)

// Sweep clears up after tokens that expire, or are revoked on another machine, until ctx ends.
// inUse names those that have tabs or runs here.
func (t *Tokens) Sweep(ctx context.Context, inUse func() []string) {
	ticker := time.NewTicker(recheck)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for _, id := range inUse() {
			if t.hasEnded(id) {
				t.Ended(ctx, id)
			}
		}
	}
}

// hasEnded is false while the database cannot be reached, so that an outage loses nobody's work.
func (t *Tokens) hasEnded(id string) bool {
	token, err := t.find(context.Background(), tokenstore.ID, id)
	return errors.Is(err, tokenstore.ErrNotFound) || err == nil && isPast(token.Expires)
}
