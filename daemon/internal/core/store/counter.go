package store

import "sync"

// Counter gives numbers that are never given again, across restarts and crashes. It reserves them
// in blocks, so most cost no write.
type Counter struct {
	store *Store
	key   string
	block int

	mu             sync.Mutex
	last, reserved int
}

// Counter opens the counter of a name.
func (s *Store) Counter(name string, block int) *Counter {
	c := &Counter{store: s, key: "counter:" + name + ":", block: block}
	if saved, _ := All[int](s, c.key); len(saved) > 0 {
		c.last, c.reserved = saved[0], saved[0]
	}
	return c
}

// Next is the next number.
func (c *Counter) Next() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A block that could not be reserved is tried again at the next number.
	if c.last++; c.last > c.reserved && c.store.Put(c.key, c.last+c.block) == nil {
		c.reserved = c.last + c.block
	}
	return c.last
}

// Close gives back what is left of the block, to keep numbers short.
func (c *Counter) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.store.Put(c.key, c.last) == nil {
		c.reserved = c.last
	}
}

// Last is the highest number that may have been given.
func (c *Counter) Last() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.last
}
