// Package kit is what the tests that use a real browser share: local sites, a display, and callers
// whose replies are easy to check.
package kit

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
)

// P is an action's parameters.
type P = map[string]any

// Root is the module's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// OfflineSwitches keep a browser to this machine.
const OfflineSwitches = "--disable-background-networking --disable-component-update --no-proxy-server " +
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost"

// Isolate keeps a test run away from the person's files, desktop and network. It returns the folder
// that stands in for their home.
func Isolate() (dir string, err error) {
	if dir, err = os.MkdirTemp("", "architect-test-"); err != nil {
		return "", err
	}
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOPATH", "GOENV").Output()
	for i, name := range []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOENV"} {
		if values := strings.Split(string(caches), "\n"); i < len(values) {
			_ = os.Setenv(name, values[i])
		}
	}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "ARCHITECT_TOOL_") || strings.HasPrefix(name, "XDG_") || strings.HasSuffix(name, "DISPLAY") || name == "DBUS_SESSION_BUS_ADDRESS" {
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv("HOME", dir)
	_ = os.Setenv("ARCHITECT_TOOL_BROWSER_ARGS", OfflineSwitches)
	return dir, err
}

// Slow leaves a test to `make test-all`.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

// Site is a local web server. It is two sites to a browser: URL is on 127.0.0.1, and Other on localhost.
type Site struct {
	*http.ServeMux
	URL, Other string

	mu   sync.Mutex
	hits map[string]int
}

// NewSite serves pages by path. In them, OTHER and SELF stand for the two addresses.
func NewSite(t testing.TB, pages map[string]string) *Site {
	s := &Site{ServeMux: http.NewServeMux(), hits: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.hits[r.URL.Path]++
		s.mu.Unlock()
		page, ok := pages[r.URL.Path]
		if !ok {
			s.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, "<!doctype html>"+strings.NewReplacer("OTHER", s.Other, "SELF", s.URL).Replace(page))
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		go server.Close() // It waits for handlers, and a page may keep asking.
	})
	s.URL, s.Other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

// Hits is how many requests a path has had.
func (s *Site) Hits(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hits[path]
}

// Hold makes a path answer only once release has been called. arrived gets each request's arrival.
func (s *Site) Hold(path, body string) (arrived <-chan struct{}, release func()) {
	came, open := make(chan struct{}, 100), make(chan struct{})
	s.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		came <- struct{}{}
		select {
		case <-open:
			fmt.Fprint(w, body)
		case <-r.Context().Done():
		}
	})
	return came, sync.OnceFunc(func() { close(open) })
}

// Caller sends actions, and fails its test on an unexpected reply.
type Caller struct {
	*client.Client
	T testing.TB
}

// NewCaller connects for the length of a test.
func NewCaller(t testing.TB, o client.Options) Caller {
	c, err := client.New(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return Caller{c, t}
}

// Reply is an action's reply.
type Reply struct {
	action.Reply
	t    testing.TB
	call string
}

// Try runs an action, whatever comes of it.
func (c Caller) Try(name string, params P) Reply {
	return Reply{c.Execute(context.Background(), action.Request{Action: name, Params: params}), c.T, fmt.Sprintf("%s %.200v", name, params)}
}

// Do runs an action that must succeed.
func (c Caller) Do(name string, params P) Reply {
	c.T.Helper()
	reply := c.Try(name, params)
	if reply.Error != nil {
		c.T.Fatalf("%s failed:\n%s", reply.call, reply.Text)
	}
	return reply
}

// Fail runs an action that must fail with a code, and give a next step.
func (c Caller) Fail(code action.Code, name string, params P) Reply {
	c.T.Helper()
	reply := c.Try(name, params)
	if reply.Error == nil || reply.Error.Code != code || reply.Error.Hint == "" {
		c.T.Fatalf("%s: want %s with a hint, got:\n%s", reply.call, code, reply.Text)
	}
	return reply
}

// Go navigates.
func (c Caller) Go(url string) Reply {
	c.T.Helper()
	return c.Do("navigate", P{"url": url})
}

// Click clicks.
func (c Caller) Click(selector string) Reply {
	c.T.Helper()
	return c.Do("click", P{"selector": selector})
}

// Type types.
func (c Caller) Type(selector, text string) Reply {
	c.T.Helper()
	return c.Do("type", P{"selector": selector, "text": text})
}

// Is checks the JSON value of an expression.
func (c Caller) Is(expression, want string) {
	c.T.Helper()
	if got := string(Result[struct{ Value json.RawMessage }](c.Do("evaluate", P{"expr": expression})).Value); got != want {
		c.T.Fatalf("%s is %s, want %s", expression, got, want)
	}
}

// Has checks that the reply's text holds each part.
func (r Reply) Has(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.Text, part) {
			r.t.Fatalf("%s: no %q in:\n%.3000s", r.call, part, r.Text)
		}
	}
	return r
}

// Lacks checks that no part is anywhere in the reply.
func (r Reply) Lacks(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.Text+string(r.Result), part) {
			r.t.Fatalf("%s: %q should not be in:\n%.3000s\n%.1000s", r.call, part, r.Text, r.Result)
		}
	}
	return r
}

// Ref is the ref at the start of the first line that goes on with a pattern.
func (r Reply) Ref(pattern string) string {
	r.t.Helper()
	return r.Find(`(@e\d+) ` + pattern)
}

// Find is the first group of a pattern in the reply's text.
func (r Reply) Find(pattern string) string {
	r.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(r.Text)
	if found == nil {
		r.t.Fatalf("%s: nothing fits %s in:\n%.3000s", r.call, pattern, r.Text)
	}
	return found[1]
}

// Result decodes a reply's result.
func Result[T any](r Reply) (result T) {
	r.t.Helper()
	if err := json.Unmarshal(r.Result, &result); err != nil {
		r.t.Fatalf("%s: %v in %s", r.call, err, r.Result)
	}
	return result
}

// Eventually waits for something that happens outside any call.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for until := time.Now().Add(45 * time.Second); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(until) {
			t.Fatalf("never saw %s", what)
		}
	}
}

// Background runs a program until the test ends.
func Background(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { End(cmd) })
}

// Display starts a virtual screen with a window manager, and returns its DISPLAY=… pair.
func Display(t testing.TB) string {
	t.Helper()
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
	out, _ := screen.StdoutPipe()
	Background(t, screen)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	display := "DISPLAY=:" + strings.TrimSpace(number)
	Background(t, On(display, "openbox"))
	Eventually(t, "the window manager", func() bool { return On(display, "xdotool", "get_num_desktops").Run() == nil })
	return display
}

// On is a command on a display.
func On(display, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), display)
	return cmd
}
