//go:build linux

package install

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"architect-tool/controlapi/client"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

// A person is a user who is not root, with an empty home whose name is hard to quote.
type person struct {
	t        *testing.T
	home     string
	uid, gid int
	env      []string
	// become goes before each of their commands.
	become []string
	site   *kit.Site
}

func newPerson(t *testing.T) *person {
	p := &person{t: t, home: filepath.Join(openFolder(t), `Zoë "O'Neil" $HOME 100%`), uid: os.Getuid(), gid: os.Getgid()}
	if p.uid == 0 {
		const nobody = 65534
		p.uid, p.gid = nobody, nobody
		p.become = p.setpriv()
	}
	check(t, os.Mkdir(p.home, 0o755), os.Chown(p.home, p.uid, p.gid))
	p.env = []string{
		"HOME=" + p.home, "PATH=" + p.path(".local/bin") + ":/usr/bin:/bin", "LANG=C.UTF-8",
		"ARCHITECT_TOOL_BROWSER_ARGS=" + os.Getenv("ARCHITECT_TOOL_BROWSER_ARGS"),
	}
	p.site = kit.NewSite(t, map[string]string{
		"/":   `<input aria-label=Name><button onclick="document.cookie = 'user=' + this.previousSibling.value + '; max-age=9999'; this.after('Welcome')">Sign in</button>`,
		"/me": `<script>document.write('cookie: ' + document.cookie)</script>`,
	})
	t.Cleanup(func() {
		if err := client.Stop(context.Background(), p.data()); err != nil && !errors.Is(err, client.ErrNotRunning) {
			t.Error(err)
		}
		kit.Eventually(t, "their programs end", func() bool { return len(kit.Processes(p.home)) == 0 })
	})
	return p
}

func (p *person) setpriv() []string {
	return []string{"setpriv", fmt.Sprint("--reuid=", p.uid), fmt.Sprint("--regid=", p.gid), "--clear-groups"}
}

func (p *person) path(name string) string { return filepath.Join(p.home, name) }

func (p *person) data() home.Dir { return home.Dir(p.path(".architect-tool")) }

// command runs in a folder that is neither their home nor the program's. It may start with NAME=value pairs.
func (p *person) command(command ...string) *exec.Cmd {
	words := slices.Concat(p.become, []string{"env", "-i", "-C", scratch}, p.env, command)
	return exec.Command(words[0], words[1:]...)
}

func (p *person) run(command ...string) kit.Said {
	p.t.Helper()
	return expect(p.t, 0, p.command(command...))
}

func (p *person) fail(command ...string) kit.Said {
	p.t.Helper()
	return expect(p.t, 1, p.command(command...))
}

// typing runs a command that must succeed, with an input.
func (p *person) typing(input string, command ...string) kit.Said {
	p.t.Helper()
	cmd := p.command(command...)
	cmd.Stdin = strings.NewReader(input)
	return expect(p.t, 0, cmd)
}

// converse starts a program that answers each line with a line, and keeps it running as an AI app would.
func (p *person) converse(command ...string) (ask func(line string) kit.Said) {
	cmd := p.command(command...)
	requests, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	kit.Background(p.t, cmd)
	replies := bufio.NewReader(out)
	return func(line string) kit.Said {
		fmt.Fprintln(requests, line)
		reply, _ := replies.ReadString('\n')
		return kit.Said{T: p.t, Text: reply}
	}
}

func (p *person) write(name, text string) {
	p.t.Helper()
	p.typing(text, "sh", "-c", `mkdir -p "$(dirname "$1")" && cat >"$1"`, "sh", p.path(name))
}

// files lists all but the folders under their home.
func (p *person) files() (names []string) {
	check(p.t, fs.WalkDir(os.DirFS(p.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func (p *person) daemon() home.Daemon {
	p.t.Helper()
	daemon, err := client.Find(context.Background(), p.data())
	check(p.t, err)
	return daemon
}

// signIn is the program's main job: it drives a real browser through a form, as this user.
func (p *person) signIn(program string) {
	p.t.Helper()
	p.run(program, "navigate", p.site.URL).Has(`textbox "Name"`, `button "Sign in"`)
	p.run(program, "type", "label=Name", "zoe")
	p.run(program, "click", "text=Sign in").Has("Welcome")
	p.isSignedIn(program)
	read(p.t, "/proc", strconv.Itoa(p.daemon().PID), "status").Has(fmt.Sprintf("Uid:\t%d\t", p.uid)).Lacks("Uid:\t0\t")
}

func (p *person) isSignedIn(program string) {
	p.t.Helper()
	p.run(program, "navigate", p.site.URL+"/me").Has("cookie: user=zoe")
}

const cursorSettings = "{\n  // mine\n  \"mcpServers\": { \"other\": { \"command\": \"other\" } }\n}\n"

// moveIn gives them all that an upgrade must keep, and returns the check that it has.
func (p *person) moveIn() (isKept func()) {
	p.t.Helper()
	p.signIn("architect-tool")
	p.write(".cursor/mcp.json", cursorSettings)
	p.run("architect-tool", "connect", "cursor")
	p.write(".architect-tool/internal/config.jsonc", `{"timeout": "41s"} // mine`)
	p.write(".architect-tool/scripts/mine.json", `{"name": "mine", "steps": [{"action": "tabs"}]}`)
	kept := map[string]string{}
	for _, name := range []string{".cursor/mcp.json", ".architect-tool/internal/config.jsonc", ".architect-tool/scripts/mine.json"} {
		kept[name] = read(p.t, p.path(name)).Text
	}
	return func() {
		p.t.Helper()
		p.isSignedIn("architect-tool")
		p.run("architect-tool", "doctor").Has("Set up for Cursor")
		for name, text := range kept {
			if now := read(p.t, p.path(name)).Text; now != text {
				p.t.Errorf("%s is now:\n%s", name, now)
			}
		}
	}
}

// openStudio starts a desktop entry as a desktop would, and closes the window that this opens.
func (p *person) openStudio(entry string) (openedBy string) {
	p.t.Helper()
	p.run("desktop-file-validate", entry)
	display := kit.Display(p.t)
	check(p.t, p.command(display, "gio", "launch", entry).Run())
	var window []byte
	kit.Eventually(p.t, "Studio's window", func() bool {
		window, _ = kit.On(display, "xdotool", "search", "--onlyvisible", "--name", "^Architect Tool$", "getwindowpid").Output()
		return len(window) > 0
	})
	process := filepath.Join("/proc", strings.TrimSpace(string(window)))
	openedBy = read(p.t, process, "cmdline").Text
	expect(p.t, 0, kit.On(display, "xdotool", "search", "--onlyvisible", "--name", "^Architect Tool$", "windowactivate", "--sync", "key", "--window", "0", "alt+F4"))
	kit.Eventually(p.t, "Studio's end", func() bool {
		command, _ := os.ReadFile(filepath.Join(process, "cmdline"))
		return len(command) == 0
	})
	return openedBy
}
