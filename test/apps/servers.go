//go:build soak && unix

package apps

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"architect-tool/test/kit"
)

// here is a path in this package's folder.
func here(parts ...string) string {
	return filepath.Join(append([]string{kit.Root(), "test", "apps"}, parts...)...)
}

// bed is the folder and the address of one server.
type bed struct {
	t                 testing.TB
	dir, port, origin string
	env               []string
	// authorization goes with each request that the test sends.
	authorization string
}

// newBed does not use t.TempDir, whose path can be too long for a socket.
func newBed(t testing.TB) *bed {
	t.Helper()
	dir, err := os.MkdirTemp("", "app-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	port := kit.FreePort(t)
	b := &bed{t: t, dir: dir, port: port, origin: "http://127.0.0.1:" + port}
	b.env = []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "HOME=" + dir, "TMPDIR=" + dir, "APP_DIR=" + dir, "APP_PORT=" + port}
	return b
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *bed) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bed) write(name, text string) {
	b.t.Helper()
	must(b.t, os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	must(b.t, os.WriteFile(b.path(name), []byte(text), 0o644))
}

// read gives nothing for a file that is not there.
func (b *bed) read(name string) string {
	text, _ := os.ReadFile(b.path(name))
	return string(text)
}

func (b *bed) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = b.dir, b.env
	return cmd
}

// unprivileged is a command line for a program that refuses to run as root.
func (b *bed) unprivileged(line ...string) []string {
	if os.Geteuid() != 0 {
		return line
	}
	b.run("chown", "-R", "nobody", b.dir)
	return slices.Concat([]string{"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"}, line)
}

// run is for a step that must succeed.
func (b *bed) run(name string, args ...string) {
	b.t.Helper()
	if out, err := b.command(name, args...).CombinedOutput(); err != nil {
		b.t.Fatalf("%s: %v; `make bench-apps` installs what is needed\n%.3000s", name, err, out)
	}
}

// ask gives what a program prints, its complaints included.
func (b *bed) ask(name string, args ...string) string {
	out, _ := b.command(name, args...).CombinedOutput()
	return strings.TrimSpace(string(out))
}

// serve runs a server and its children until the test ends, and waits for it to listen at a port or a socket's path.
func (b *bed) serve(at, name string, args ...string) {
	b.t.Helper()
	logName := filepath.Base(name) + ".log"
	log, err := os.Create(b.path(logName))
	must(b.t, err)
	defer log.Close()
	cmd := b.command(name, args...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	must(b.t, cmd.Start())
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	b.t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); <-ended })
	for late := time.After(3 * time.Minute); !listens(at); {
		select {
		case <-ended:
			b.t.Fatalf("%s ended:\n%.3000s", name, b.read(logName))
		case <-late:
			b.t.Fatalf("%s never listened:\n%.3000s", name, b.read(logName))
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func listens(at string) bool {
	network, address := "tcp", "127.0.0.1:"+at
	if filepath.IsAbs(at) {
		network, address = "unix", at
	}
	conn, err := net.Dial(network, address)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// get gives the server's answer for a path.
func (b *bed) get(path string) string { return b.send(http.MethodGet, path, "") }

func (b *bed) send(method, path, json string) string {
	request, err := http.NewRequest(method, b.origin+path, strings.NewReader(json))
	if err != nil {
		return err.Error()
	}
	request.Header.Set("Content-Type", "application/json")
	if b.authorization != "" {
		request.Header.Set("Authorization", b.authorization)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}
