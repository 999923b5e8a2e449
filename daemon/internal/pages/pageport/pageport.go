// Package pageport is the second loopback port. It serves what agents may open, and has no API.
package pageport

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"architect-tool/daemon/internal/core/store"
)

const portKey = "studio:practice-port"

// Server listens from when its port is first asked for.
type Server struct {
	// Port starts the server if need be. It is 0 if no port could be had.
	Port func() int
}

// Open readies the server. Once a daemon has used it, every later one starts it on the same port,
// so that addresses that were copied keep working. listening is told the port.
func Open(ctx context.Context, kept *store.Store, pages http.Handler, listening func(port int)) *Server {
	earlier, _ := store.All[int](kept, portKey)
	s := &Server{Port: sync.OnceValue(func() int {
		for _, port := range append(earlier, 0) {
			listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
			if err != nil {
				continue
			}
			port = listener.Addr().(*net.TCPAddr).Port
			_ = kept.Put(portKey, port) // Without it, the next daemon takes another port.
			server := &http.Server{Handler: pages, ReadHeaderTimeout: 10 * time.Second}
			context.AfterFunc(ctx, func() { _ = server.Close() })
			go func() { _ = server.Serve(listener) }()
			listening(port)
			return port
		}
		return 0
	})}
	if len(earlier) > 0 {
		s.Port()
	}
	return s
}
