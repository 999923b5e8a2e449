package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"architect-tool/engine/cdp"
)

const attachHint = "Start the browser with --remote-debugging-port and a --user-data-dir of its own, and check the address. " + consentHint

// Attach connects to a running browser. address is a port, host:port, an
// http(s):// address or a ws(s):// one. The browser is never ended from here.
func Attach(ctx context.Context, address string) (cdp.Transport, error) {
	endpoint, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(endpoint.Scheme, "http") {
		if endpoint, err = discover(ctx, endpoint); err != nil {
			return nil, err
		}
	}
	return dial(ctx, endpoint)
}

// AttachEveryday connects to a browser in which the person has switched on
// remote debugging (Chrome 144 and later). An empty userDataDir means the
// default folders. The browser asks for consent to each connection, so this
// makes one attempt, and blocks until the person answers or ctx ends.
func AttachEveryday(ctx context.Context, userDataDir string) (cdp.Transport, error) {
	dirs := []string{userDataDir}
	if userDataDir == "" {
		dirs = nil
		for _, b := range brands {
			dirs = append(dirs, b.everydayDirs(ThisSystem())...)
		}
	}
	for _, dir := range dirs {
		endpoint, ok := activeEndpoint(dir)
		if !ok {
			continue
		}
		transport, err := cdp.DialWebSocket(ctx, endpoint.String())
		switch {
		case err == nil:
			return transport, nil
		case ctx.Err() != nil:
			return nil, &Error{"The browser is still waiting for you to allow the connection.", "Try again, and choose Allow in the browser's window."}
		case !unreachable(err): // The file can outlive its browser; then the next folder is tried.
			return nil, &Error{"The browser did not allow the connection.", "Try again, and choose Allow in the browser's window."}
		}
	}
	return nil, &Error{"No running browser has remote debugging switched on.", consentHint + " This needs version 144 or later."}
}

// Place is the host and port of an address, which is the same however the address is written.
func Place(address string) string {
	endpoint, err := parseAddress(address)
	if err != nil || endpoint.RawQuery != "" {
		return address
	}
	return strings.Replace(endpoint.Host, "localhost", "127.0.0.1", 1)
}

// HostOf is the part of an address that holds no key. It is empty for one that is not valid.
func HostOf(address string) string {
	endpoint, err := parseAddress(address)
	if err != nil {
		return ""
	}
	return endpoint.Host
}

// IsElsewhere reports whether an address is beyond this machine's loopback.
func IsElsewhere(address string) bool {
	endpoint, err := parseAddress(address)
	return err == nil && !strings.EqualFold(endpoint.Hostname(), "localhost") && !net.ParseIP(endpoint.Hostname()).IsLoopback()
}

func parseAddress(address string) (*url.URL, error) {
	full := strings.TrimSpace(address)
	if _, err := strconv.Atoi(full); err == nil {
		full = "127.0.0.1:" + full
	}
	if !strings.Contains(full, "://") {
		full = "http://" + full
	}
	u, err := url.Parse(full)
	if err == nil && u.Hostname() != "" && (u.Port() == "" || isPort(u.Port())) {
		switch u.Scheme {
		case "http", "https", "ws", "wss":
			return u, nil
		}
	}
	// The address is not repeated, since it may hold a key.
	return nil, &Error{"The browser's address is not valid.", "Give a port from 1 to 65535, http://host:port, or a ws:// address."}
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port > 0
}

// discover asks a debugging port for its WebSocket address.
func discover(ctx context.Context, base *url.URL) (*url.URL, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("json", "version").String(), nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, noBrowserAt(base)
	}
	defer func() { _ = response.Body.Close() }()

	// The host that was asked is kept: behind a tunnel the browser names one
	// that cannot be reached from here.
	socket := *base
	socket.Scheme = strings.Replace(base.Scheme, "http", "ws", 1)
	if response.StatusCode == http.StatusNotFound {
		socket.Path = "/devtools/browser" // A browser that asks for consent serves nothing else.
		return &socket, nil
	}
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version)
	named, err := url.Parse(version.Socket)
	if err != nil || named.Host == "" {
		return nil, &Error{fmt.Sprintf("The program at %s is not a browser's debugging port.", base.Host), attachHint}
	}
	socket.Path = named.Path
	if named.RawQuery != "" {
		socket.RawQuery = named.RawQuery
	}
	return &socket, nil
}

func dial(ctx context.Context, endpoint *url.URL) (cdp.Transport, error) {
	transport, err := cdp.DialWebSocket(ctx, endpoint.String())
	switch {
	case err == nil:
		return transport, nil
	case unreachable(err):
		return nil, noBrowserAt(endpoint)
	}
	return nil, &Error{fmt.Sprintf("The program at %s refused the connection, or is no browser.", endpoint.Host), attachHint}
}

func noBrowserAt(endpoint *url.URL) error {
	return &Error{fmt.Sprintf("No browser answers at %s.", endpoint.Host), attachHint}
}

func unreachable(err error) bool {
	var failed *net.OpError
	return errors.As(err, &failed) && failed.Op == "dial"
}

// activeEndpoint reads the file in which a browser notes its debugging port and path.
func activeEndpoint(dir string) (*url.URL, bool) {
	data, err := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
	fields := strings.Fields(string(data))
	if err != nil || len(fields) != 2 || !isPort(fields[0]) || !strings.HasPrefix(fields[1], "/") {
		return nil, false
	}
	return &url.URL{Scheme: "ws", Host: "127.0.0.1:" + fields[0], Path: fields[1]}, true
}
