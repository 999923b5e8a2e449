package gateway_test

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/daemon"
	"architect-tool/gateway"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

type (
	P       = kit.P
	headers = map[string]string
)

// shared is the home of a daemon that runs in this process, where the race detector can see it.
var shared home.Dir

func TestMain(m *testing.M) {
	dir, err := kit.Isolate()
	if err != nil {
		log.Fatal(err)
	}
	shared = home.Dir(filepath.Join(dir, "home"))
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := daemon.Serve(ctx, client.ServeOptions{Home: shared}); err != nil {
			log.Fatal(err)
		}
	}()
	for _, err := client.Find(ctx, shared); err != nil; _, err = client.Find(ctx, shared) {
		time.Sleep(5 * time.Millisecond)
	}
	status := m.Run()
	stop()
	<-stopped
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// door is a gateway, with the person behind it.
type door struct {
	t      *testing.T
	url    string
	person kit.Caller
	http   *http.Client
}

func open(t *testing.T, o gateway.Options) *door {
	o.Address, o.MCP.Client.Home = "127.0.0.1:0", shared
	ready, ended := make(chan string, 1), make(chan error, 1)
	go func() { ended <- gateway.Serve(t.Context(), o, func(local, _ string) { ready <- local }) }()
	d := &door{t: t, person: kit.NewCaller(t, client.Options{Home: shared, Role: action.Owner, Session: "person"})}
	d.http = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	select {
	case local := <-ready:
		d.url = strings.TrimSuffix(local, "/mcp")
	case err := <-ended:
		t.Fatal(err)
	}
	return d
}

// issue makes a token that is revoked when the test ends.
func (d *door) issue(label string, limits P) string {
	params := P{"label": label}
	for name, value := range limits {
		params[name] = value
	}
	d.t.Cleanup(func() { d.person.Try("tokens_revoke", P{"id": label}) })
	return d.person.Do("tokens_issue", params).Text
}

func bearer(token string) headers { return headers{"Authorization": "Bearer " + token} }

// begin sends a request to a route such as "GET /events", or to one with a whole address.
func (d *door) begin(route, body string, all ...headers) *http.Response {
	d.t.Helper()
	method, address, _ := strings.Cut(route, " ")
	if strings.HasPrefix(address, "/") {
		address = d.url + address
	}
	request, _ := http.NewRequestWithContext(d.t.Context(), method, address, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for _, some := range all {
		for name, value := range some {
			request.Header.Set(name, value)
		}
	}
	request.Host = request.Header.Get("Host")
	response, err := d.http.Do(request)
	if err != nil {
		d.t.Fatal(route, err)
	}
	return response
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (d *door) try(route, body string, all ...headers) answer {
	d.t.Helper()
	response := d.begin(route, body, all...)
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(content)}
}

func (d *door) expect(status int, route, body string, all ...headers) answer {
	d.t.Helper()
	got := d.try(route, body, all...)
	if got.status != status {
		d.t.Fatalf("%s with %v: want %d, got %d %s", route, all, status, got.status, got.body)
	}
	return got
}

func (a answer) field(name string) string {
	var fields map[string]any
	_ = json.Unmarshal([]byte(a.body), &fields)
	text, _ := fields[name].(string)
	return text
}

func encode(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"twin","version":"1"}}}`

// agent is an MCP session.
type agent struct {
	*door
	headers headers
}

func (d *door) connect(token string) agent {
	d.t.Helper()
	a := agent{d, bearer(token)}
	a.headers["Mcp-Session-Id"] = d.expect(200, "POST /mcp", initialize, a.headers).header.Get("Mcp-Session-Id")
	return a
}

// use calls a tool, whose reply must hold a text.
func (a agent) use(tool string, arguments P, wanted string) string {
	a.t.Helper()
	got := a.expect(200, "POST /mcp", encode(P{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": P{"name": tool, "arguments": arguments}}), a.headers)
	if !strings.Contains(got.body, wanted) {
		a.t.Fatalf("%s: no %q in %s", tool, wanted, got.body)
	}
	return got.body
}
