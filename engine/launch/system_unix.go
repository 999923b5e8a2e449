//go:build unix

package launch

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func (s *System) findFolders() { s.Settings, _ = os.UserConfigDir() }

// group is a browser with its helpers: a process group, named by its leader.
type group int

func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = groupAttributes()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return group(cmd.Process.Pid), nil
}

// quit is like choosing Quit. SIGTERM would take the hasty path of a log-out.
func (g group) quit() { _ = syscall.Kill(int(g), syscall.SIGINT) }

func (g group) kill() { _ = syscall.Kill(-int(g), syscall.SIGKILL) }

// passPipes makes the two ends descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, in, out *os.File) error {
	cmd.ExtraFiles = []*os.File{in, out}
	return nil
}

// profileIsOpen asks the socket on which a browser listens for second
// launches. The lock's process id alone proves nothing, since ids are reused.
func profileIsOpen(dir string) bool {
	socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket"))
	if err != nil {
		return false
	}
	conn, err := net.DialTimeout("unix", socket, time.Second)
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}

// removeStaleLock clears a lock whose owner is gone. The browser does so
// itself, except after the computer's name has changed.
func removeStaleLock(dir string) {
	owner, err := os.Readlink(filepath.Join(dir, "SingletonLock"))
	if err != nil {
		return
	}
	host, _ := os.Hostname()
	if id, here := strings.CutPrefix(owner, host+"-"); here {
		if pid, err := strconv.Atoi(id); err == nil && pid > 0 && syscall.Kill(pid, 0) == nil {
			return // Perhaps a browser with a private /tmp: the new one will judge.
		}
	}
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		_ = os.Remove(filepath.Join(dir, name))
	}
}
