//go:build linux

// Package install makes a release, looks into its packages, and installs those that run on Linux.
package install

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"architect-tool/test/kit"
)

const (
	version, olderVersion = "9.8.7", "0.0.1"

	linux = "architect-tool-linux-" + runtime.GOARCH
)

// scratch is open to every user, unlike a test's own folder.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = kit.Isolate(); err == nil {
		err = os.Chmod(scratch, 0o755)
	}
	if err != nil {
		log.Fatal(err)
	}
	status := m.Run()
	_ = os.RemoveAll(scratch)
	os.Exit(status)
}

// makeRelease runs `make release` with no settings but those given.
func makeRelease(dist string, settings ...string) (string, error) {
	cmd := exec.Command("make", "release")
	cmd.Dir = kit.Root()
	cmd.Env = append(append(os.Environ(), "MAKEFLAGS=", "DIST="+dist, "VERSION=", "TARGETS=", "WINDOWS_SIGN_PFX=", "WINDOWS_TIMESTAMP_URL=", "MACOS_SIGN_IDENTITY=", "MACOS_NOTARY_PROFILE="), settings...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// shared gives the path of a file in a release, which is made when it is first needed.
func shared(name string, settings ...string) func(t *testing.T, file string) string {
	made := sync.OnceValues(func() (string, error) { return makeRelease(filepath.Join(scratch, name), settings...) })
	return func(t *testing.T, file string) string {
		t.Helper()
		if out, err := made(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return filepath.Join(scratch, name, file)
	}
}

var (
	release      = shared(`the "new" reléase's $folder [1]`, "VERSION="+version)
	olderRelease = shared("older", "VERSION="+olderVersion, "TARGETS=linux-"+runtime.GOARCH)
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, status int, cmd *exec.Cmd) kit.Said {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%q: want status %d, got %v:\n%s", cmd.Args, status, err, out)
	}
	return kit.Said{T: t, Text: string(out)}
}

// tool runs a command that must succeed.
func tool(t *testing.T, command ...string) kit.Said {
	t.Helper()
	return expect(t, 0, exec.Command(command[0], command[1:]...))
}

func read(t *testing.T, path ...string) kit.Said {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return kit.Said{T: t, Text: string(data)}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// openFolder is a folder that every user can read, for the length of a test.
func openFolder(t *testing.T) string {
	folder, err := os.MkdirTemp(scratch, "")
	check(t, err, os.Chmod(folder, 0o755))
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

// only is a folder for the PATH that holds these programs and no others.
func only(t *testing.T, programs ...string) string {
	folder := openFolder(t)
	for _, name := range programs {
		path, err := exec.LookPath(name)
		check(t, err, os.Symlink(path, filepath.Join(folder, name)))
	}
	return folder
}
