package kit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/home"
)

// Build compiles the program to a path.
func Build(path string, flags ...string) error {
	build := exec.Command("go", append(append([]string{"build", "-buildvcs=false", "-o", path}, flags...), ".")...)
	build.Dir = Root()
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// Install is the built program with an empty home, on a machine of a person who has no files yet.
type Install struct {
	T       testing.TB
	Program string
	User    string
	Home    home.Dir
	Env     []string
}

// NewInstall stops the home's daemon when the test ends.
func NewInstall(t testing.TB, program string) *Install {
	user := t.TempDir()
	in := &Install{T: t, Program: program, User: user, Home: home.Dir(filepath.Join(user, ".architect-tool")), Env: append(os.Environ(), "HOME="+user)}
	t.Cleanup(func() {
		if err := client.Stop(context.Background(), in.Home); err != nil && !errors.Is(err, client.ErrNotRunning) {
			t.Error(err)
		}
		Eventually(t, "every browser end", func() bool { return len(Processes("--user-data-dir="+user)) == 0 })
	})
	return in
}

// Command is a program that runs as this person.
func (in *Install) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = in.Env, in.User
	return cmd
}

// Try runs the program, and returns what it printed and its exit status.
func (in *Install) Try(stdin string, args ...string) (stdout, stderr string, status int) {
	var out, problems bytes.Buffer
	cmd := in.Command(in.Program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &problems
	_ = cmd.Run()
	return out.String(), problems.String(), cmd.ProcessState.ExitCode()
}

// Run runs the program, which must exit with a status and print each of the wanted parts.
func (in *Install) Run(status int, args []string, wanted ...string) string {
	in.T.Helper()
	stdout, stderr, got := in.Try("", args...)
	for _, part := range append(wanted, "") {
		if got != status || !strings.Contains(stdout+stderr, part) {
			in.T.Fatalf("%q: want status %d and %q, got %d:\n%s%s", args, status, part, got, stdout, stderr)
		}
	}
	return stdout
}

// Caller connects as a program would.
func (in *Install) Caller(role action.Role, session string) Caller {
	return NewCaller(in.T, client.Options{Home: in.Home, Program: in.Program, Role: role, Session: session})
}

// Daemon is the one that is running.
func (in *Install) Daemon() home.Daemon {
	in.T.Helper()
	daemon, err := client.Find(context.Background(), in.Home)
	if err != nil {
		in.T.Fatal(err)
	}
	return daemon
}
