package hub

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const mostCached = 64

// Cache keeps the latest answers for a while. The zero value is ready.
//
// The library's own expiring cache would keep a timer running in an idle daemon.
type Cache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[string, cached]
	// era grows with each Clear, so that an answer from before one is not kept after it.
	era int
}

type cached struct {
	value any
	time  time.Time
}

// Clear forgets everything. Call it after whatever may have changed an answer.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries, c.era = nil, c.era+1
}

// Cached gives the answer for a key if it is younger than keep, and otherwise fetches it. since is
// when a kept answer was fetched, and zero for a fresh one. Failures are never kept.
func Cached[T any](c *Cache, key string, keep time.Duration, fetch func() (T, error)) (value T, since time.Time, err error) {
	c.mu.Lock()
	if c.entries == nil {
		c.entries, _ = simplelru.NewLRU[string, cached](mostCached, nil) // It fails only for a size below 1.
	}
	kept, found := c.entries.Get(key)
	era := c.era
	c.mu.Unlock()
	if found && time.Since(kept.time) < keep {
		return kept.value.(T), kept.time, nil
	}
	value, err = fetch()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && keep > 0 && era == c.era {
		c.entries.Add(key, cached{value, time.Now()})
	}
	return value, time.Time{}, err
}
