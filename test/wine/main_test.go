//go:build linux

// Package wine runs the Windows build under Wine, as a person whose name has a space and is not ASCII.
// The tests share one Windows, so none is parallel.
package wine

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/charset"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

const (
	user    = `C:\users\Zoë 李`
	ourHome = user + `\.architect-tool`
	// program and newer are two versions, as they lie after a download.
	program     = user + `\Desktop (old) & new\1\architect-tool.exe`
	newer       = user + `\Desktop (old) & new\2\architect-tool.exe`
	windowBuild = `C:\architect-tool-studio.exe`
	standIn     = `C:\standin.exe`
	edge        = `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`
)

type P = kit.P

var prefix string

// onLinux is the path of a file on drive C.
func onLinux(path string) string {
	return filepath.Join(prefix, "drive_c", strings.ReplaceAll(strings.TrimPrefix(path, `C:`), `\`, "/"))
}

func TestMain(m *testing.M) {
	scratch, err := kit.Isolate()
	prefix = filepath.Join(scratch, "windows")
	// Without Mono and Gecko, Wine offers no download. Its menu builder would write to the desktop's menus.
	for name, value := range map[string]string{
		"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
		"USER": filepath.Base(onLinux(user)), "LC_ALL": "C.UTF-8",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	server := exec.Command("wineserver", "--foreground", "--persistent")
	if err = cmp.Or(err, os.Mkdir(prefix, 0o700), server.Start()); err != nil {
		log.Fatal(err)
	}
	status := 1
	if err := setUp(); err != nil {
		log.Print(err)
	} else {
		status = m.Run()
	}
	_ = server.Process.Signal(os.Interrupt) // It ends the programs that it serves.
	_ = server.Wait()
	_ = os.RemoveAll(scratch)
	os.Exit(status)
}

func setUp() error {
	time.Sleep(time.Second) // A program that found no server would start one of its own.
	for _, cmd := range []*exec.Cmd{
		wine("wineboot", "--init"),
		wine("reg", "add", `HKCU\Software\Wine\Drivers`, "/v", "Graphics", "/d", "null"), // Windows can then be made with no display.
		wine("winecfg", "-v", "win10"),
		exec.Command("x86_64-w64-mingw32-gcc", "-shared", "-Wl,--image-base,0x180000000,--disable-dynamicbase",
			"-o", onLinux(`C:\windows\system32\bcryptprimitives.dll`), "testdata/bcryptprimitives.c"),
		forWindows("build", "-o", onLinux(standIn), "./test/wine/standin"),
		forWindows("build", "-tags", "desktop,production", "-ldflags", "-s -w -H windowsgui", "-o", onLinux(windowBuild), "."),
		buildVersion(program, "1.0.0"), buildVersion(newer, "2.0.0"),
	} {
		if out, err := outputOf(cmd); err != nil {
			return fmt.Errorf("%s: %w\n%s", cmd, err, out)
		}
	}
	return nil
}

func wine(command ...string) *exec.Cmd { return exec.Command("wine", command...) }

func forWindows(verb string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", append([]string{verb, "-buildvcs=false"}, args...)...)
	cmd.Dir, cmd.Env = kit.Root(), append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	return cmd
}

func buildVersion(path, version string) *exec.Cmd {
	return forWindows("build", "-ldflags", "-s -w -X architect-tool/internal/version.number="+version, "-o", onLinux(path), ".")
}

// outputOf uses a file. Wine gives every process Linux's stderr, whatever Windows handles it gets, so a pipe would outlive the command.
func outputOf(cmd *exec.Cmd) (string, error) {
	file, err := os.CreateTemp(prefix, "output-")
	if err != nil {
		return "", err
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	if err = cmd.Start(); err == nil {
		defer time.AfterFunc(15*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
		err = cmd.Wait()
	}
	out, _ := os.ReadFile(file.Name())
	return string(out), err
}

// pc is the Windows of one test, which leaves no daemon and no home.
type pc struct {
	*testing.T
	home home.Dir
}

func newPC(t *testing.T) pc {
	p := pc{t, home.Dir(onLinux(ourHome))}
	t.Cleanup(func() {
		p.run(program, "daemon", "stop")
		kit.Eventually(t, "the home go", func() bool { return os.RemoveAll(string(p.home)) == nil })
	})
	return p
}

func (p pc) exits(status int, cmd *exec.Cmd) kit.Said {
	p.Helper()
	out, err := outputOf(cmd)
	if cmd.ProcessState.ExitCode() != status {
		p.Fatalf("%s: want the status %d, got %v:\n%s", cmd, status, err, out)
	}
	return kit.Said{T: p.T, Text: out}
}

func (p pc) run(command ...string) kit.Said {
	p.Helper()
	return p.exits(0, wine(command...))
}

func (p pc) read(path string) kit.Said {
	data, _ := os.ReadFile(onLinux(path))
	return kit.Said{T: p.T, Text: string(data)}
}

func (p pc) exists(path string) bool {
	_, err := os.Stat(onLinux(path))
	return err == nil
}

// write makes a file for the length of the test.
func (p pc) write(path, text string) {
	p.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(onLinux(path)), 0o700), os.WriteFile(onLinux(path), []byte(text), 0o700)); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { _ = os.Remove(onLinux(path)) })
}

// registry is all below a key, or nothing. `reg query` would print it in a code page.
func (p pc) registry(key string) kit.Said {
	const file = `C:\exported.reg`
	defer os.Remove(onLinux(file))
	_, _ = outputOf(wine("reg", "export", key, file, "/y"))
	text := string(charset.Unmark([]byte(p.read(file).Text)))
	return kit.Said{T: p.T, Text: strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(text)}
}

// daemon is the one that is running, or the zero one.
func (p pc) daemon() home.Daemon {
	found, err := client.Find(context.Background(), p.home)
	if err != nil {
		return home.Daemon{}
	}
	return found
}

// person calls a daemon that is running.
func (p pc) person() kit.Caller {
	return kit.NewCaller(p.T, client.Options{Home: p.home, Program: "/none", Role: action.Owner, Session: "person"})
}

// chromium starts Linux's, and returns its debugging port.
func (p pc) chromium() string {
	dir, _ := os.MkdirTemp(prefix, "chromium-") // Its helpers write there for a moment after it has ended.
	kit.Background(p.T, kit.OwnBrowser("DISPLAY=", dir, "", "--headless=new", "--remote-debugging-port=0", "about:blank"))
	var port string
	kit.Eventually(p.T, "Chromium start", func() (found bool) {
		text, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		port, _, found = strings.Cut(string(text), "\n")
		return found
	})
	return port
}

// installBrowser puts the stand-in at a path, with a Chromium behind it.
func (p pc) installBrowser(path string) {
	p.write(path, p.read(standIn).Text)
	p.write(`C:\chromium-port`, p.chromium())
}

// runShell runs a copy of the stand-in as the desktop's shell, for the length of the test.
func (p pc) runShell(path string) {
	shell := wine(path, "shell")
	input, _ := shell.StdinPipe()
	output, _ := shell.StdoutPipe()
	if err := shell.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { _, _ = input.Close(), shell.Wait() })
	if line, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		p.Fatalf("the shell did not start: %s (%v)", line, err)
	}
}
