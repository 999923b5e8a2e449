package mcpproxy

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"architect-tool/controlapi/client"
)

// mostClients bounds what clients leave behind that never end their sessions. The longest quiet goes first.
const mostClients = 200

// clients are the connections to the daemon, one for each MCP client.
type clients struct {
	*lru.Cache[string, *client.Client]
	adding sync.Mutex
}

func newClients() *clients {
	cache, _ := lru.NewWithEvict(mostClients, func(_ string, gone *client.Client) { gone.Close() }) // Only a size below one is refused.
	return &clients{Cache: cache}
}

func (c *clients) get(key string, options func() client.Options) (*client.Client, error) {
	c.adding.Lock()
	defer c.adding.Unlock()
	if known, ok := c.Get(key); ok {
		return known, nil
	}
	added, err := client.New(options())
	if err == nil {
		c.Add(key, added)
	}
	return added, err
}
