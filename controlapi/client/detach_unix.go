//go:build !windows

package client

import (
	"os/exec"
	"syscall"
)

// startDetached keeps a terminal's signals, and an app that ends its children as a group, from the daemon.
func startDetached(command func() *exec.Cmd) (*exec.Cmd, error) {
	cmd := command()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, cmd.Start()
}
