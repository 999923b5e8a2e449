package gateway

import (
	"net"
	"testing"
)

// Nothing listens here: the address is only judged.
func TestBeyondLoopbackNeedsTLSOrAProxy(t *testing.T) {
	for _, c := range []struct{ address, public, want string }{
		{"8080", "", "127.0.0.1:8080"}, {":8080", "", "127.0.0.1:8080"}, {"localhost", "", "localhost:7421"}, {"[::1]:1", "", "[::1]:1"},
		{"http://127.0.0.1:9/mcp", "", "127.0.0.1:9"}, {"0.0.0.0:8080", "https://tunnel.example", "0.0.0.0:8080"},
		{"0.0.0.0:8080", "", ""}, {"[::]:8080", "", ""}, {"192.0.2.1", "", ""}, {"host.example:1", "", ""}, {"0.0.0.0:1", "http://localhost", ""},
		{"1", "http://tunnel.example", ""}, {"1", "https://tunnel.example/path", ""}, {"99999", "", ""},
	} {
		got := ""
		if f, err := frontOf(Options{Address: c.address, PublicURL: c.public}); err == nil {
			got = f.address
		}
		if got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func FuzzAnAddressWithoutTLSIsOnLoopback(f *testing.F) {
	for _, seed := range []string{"", ":", ":0", "+1", "0", "[]", "[]:1", "::", "::1", "0.0.0.0", "LOCALHOST:1", "[::ffff:127.0.0.1]:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if front, err := frontOf(Options{Address: address}); err == nil {
			if host, _, _ := net.SplitHostPort(front.address); !isLoopback(host) {
				t.Fatalf("%q would listen on %s", address, front.address)
			}
		}
	})
}
