package kit

import (
	"bufio"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// ServeHTTP runs `mcp --http` on loopback until the test ends, and returns the address of /mcp.
func (in *Install) ServeHTTP(args ...string) string {
	in.T.Helper()
	cmd := in.Command(in.Program, append([]string{"mcp", "--http", "127.0.0.1:0"}, args...)...)
	out, _ := cmd.StdoutPipe()
	cmd.Stderr = os.Stderr
	Background(in.T, cmd)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		in.T.Fatal("mcp --http did not start:", err)
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "Serving MCP at"))
}

// Configure replaces the home's config.
func (in *Install) Configure(jsonc string) {
	in.T.Helper()
	_ = in.Home.Ensure() // The write tells of it.
	if err := os.WriteFile(in.Home.Path("config.jsonc"), []byte(jsonc), 0o600); err != nil {
		in.T.Fatal(err)
	}
}

// FreePort is one on loopback, for a server that cannot choose its own.
func FreePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// Tool is the path of something that build/setup.sh installed.
func Tool(parts ...string) string {
	return filepath.Join(append([]string{Root(), ".tools"}, parts...)...)
}

// WithProgram is the TestMain of a package that drives the built program, whose path it sets.
func WithProgram(m *testing.M, program *string) {
	dir, err := Isolate()
	if *program = filepath.Join(dir, "bin", "architect-tool"); err == nil {
		err = Build(*program)
	}
	if err != nil {
		panic(err)
	}
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}
