package kit

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// OwnBrowser is Chromium as a person starts it, with the extension in a folder loaded and no debugging switch.
func OwnBrowser(display, dataDir, extension string, more ...string) *exec.Cmd {
	args := []string{"--user-data-dir=" + dataDir, "--load-extension=" + extension, "--no-first-run", "--no-default-browser-check", "--password-store=basic", "--window-size=1280,890"}
	for _, quiet := range strings.Split(os.Getenv("ARCHITECT_TOOL_BROWSER_ARGS"), " --") {
		args = append(args, "--"+strings.TrimPrefix(quiet, "--"))
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	return On(display, "chromium", append(args, more...)...)
}

// End asks a program that was started to end, and waits until it has.
func End(cmd *exec.Cmd) {
	_ = cmd.Process.Signal(syscall.SIGTERM)
	defer time.AfterFunc(5*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
}
